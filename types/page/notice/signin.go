package notice

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/words"
)

var signInDemands = words.NewList(`login_required log_in_required sign_in_required authentication_required
	must_be_logged_in must_be_signed_in must_log_in must_sign_in need_to_log_in need_to_sign_in
	please_log_in please_login please_sign_in log_in_to_see sign_in_to_see log_in_to_view sign_in_to_view
	log_in_to_continue sign_in_to_continue session_has_expired session_expired session_timed_out session_has_timed_out
	sitzung_abgelaufen sitzung_ist_abgelaufen session_a_expiré sesión_ha_expirado
	로그인이_필요 로그인_후 로그인하세요 로그인해_주 ログインしてください ログインが必要 请先登录`)

// AsksToSignIn reports whether p is a sign-in page, or says no more than that
// the visitor must sign in. A page that changes a password is not one, and nor
// is a page of content with a sign-in box at its side.
func AsksToSignIn(p *page.Page) bool {
	if box := signInBox(p); box != nil {
		return isAboutSignIn(p, box)
	}
	if words.Of(heading(p)).Is(signInDemands) {
		return measure(p.Root, isFrame).text < littleText
	}
	if measure(p.Root, nothing).text >= noText || isApplication(p) {
		return false
	}
	return words.Of(page.Text(p.Root)).Has(signInDemands) || scriptAsksToSignIn(p)
}

// signInBox returns p's sign-in form, or the lone password box of a page whose
// scripts sign in without a form.
func signInBox(p *page.Page) *html.Node {
	forms := form.All(p)
	for _, f := range forms {
		if f.Purpose() == form.SignIn && !page.IsHidden(f.Node) && !isWithin(f.Node, page.IsHidden) {
			return f.Node
		}
	}
	var passwords []*html.Node
	for n := range page.Visible(p.Root) {
		if page.Is(n, atom.Input) && strings.EqualFold(page.Attr(n, "type"), "password") {
			passwords = append(passwords, n)
		}
	}
	guardsPost := len(p.Elements(atom.Textarea)) > 0
	if len(passwords) == 1 && len(forms) == 0 && !guardsPost {
		return passwords[0]
	}
	return nil
}

// isAboutSignIn reports whether box is what p is for.
func isAboutSignIn(p *page.Page, box *html.Node) bool {
	if isWithin(box, isFrame) { // as on every page of the site, until one signs in
		return measure(p.Root, func(n *html.Node) bool { return n == box }).isBare()
	}
	if address.IsSignIn(p.URL) || words.Of(p.Title(), heading(p)).Has(words.SignIn) {
		return true
	}
	return measure(p.Root, func(n *html.Node) bool { return n == box || isFrame(n) }).isBare()
}

// scriptAsksToSignIn recognises the answer of many older sites: a line of script
// that shows an alert, or moves on to the sign-in page.
func scriptAsksToSignIn(p *page.Page) bool {
	script := strings.Join(p.Scripts(), " ")
	if len(script) >= noText {
		return false
	}
	said := words.Of(script)
	if said.Has(signInDemands) {
		return true
	}
	alwaysMoves := strings.Contains(script, "location") && !strings.Contains(string(said), " if ")
	return alwaysMoves && slices.ContainsFunc(quotedIn(script), func(quoted string) bool {
		target := p.Resolve(quoted)
		return target != nil && address.IsSignIn(target)
	})
}

func quotedIn(script string) []string {
	var quoted []string
	for i, piece := range strings.Split(strings.ReplaceAll(script, "'", `"`), `"`) {
		if i%2 == 1 && piece != "" {
			quoted = append(quoted, piece)
		}
	}
	return quoted
}

var providerButtons = words.NewList(`continue_with`, words.SignIn)

// HasContent reports whether p is a page in its own right, though its address is
// like a sign-in's: a wiki may have a page called SSO.
func HasContent(p *page.Page) bool {
	const fewWords = 20 // characters, as in "Redirecting…"
	own := measure(p.Root, isFrame)
	switch box := signInBox(p); {
	case box != nil && !isWithin(box, isFrame):
		return false
	case own.text > littleText:
		return true
	case own.text < fewWords || isApplication(p) || words.Of(page.Text(p.Root)).Has(signInDemands):
		return false
	case own.isBare() && words.Of(p.Title(), heading(p)).Has(words.SignIn):
		return false
	}
	for n := range page.Visible(p.Root) {
		leadsOn := page.Is(n, atom.A, atom.Button, atom.Input) &&
			words.Of(page.Text(n), page.Attr(n, "value")).Has(providerButtons)
		if leadsOn && !isWithin(n, isFrame) {
			return false
		}
	}
	return true
}
