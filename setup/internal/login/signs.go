package login

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/notice"
	"github.com/itda-go/itda/types/words"
)

const (
	maxLinksTried = 3
	maxLabelWords = 4 // as in "Log in or register"
)

var (
	goOnWords = words.NewList(`next continue proceed weiter fortfahren suivant continuer siguiente continuar avanti continua
		volgende dalej далее продолжить 다음 계속 次へ 続ける 下一步 继续`)
	codeWords = words.NewList(`otp* *otp 2fa 2_fa mfa two_factor twofactor twofa passcode one_time_code verification_code
		security_code authentication_code authenticator`)
	plainCodeWords = words.NewList(`code token pin`)
	captchaWords   = words.NewList(`*captcha* turnstile`)
)

// signInForm returns the form of p that signs in, or nil. One in view comes before
// one that a script would show, and one that asks only for a name comes last.
func (t *tab) signInForm(p *page.Page) *form.Form {
	if p == nil {
		return nil
	}
	forms := form.All(p)
	isKnown := func(f *form.Form) bool { return t.known != nil && f.Field(t.known.Password) != nil && posts(f) }
	isInView := func(f *form.Form) bool { return takesPassword(f) && !isOutOfView(p, f) }
	for _, fits := range []func(*form.Form) bool{
		func(f *form.Form) bool { return isKnown(f) && isInView(f) },
		isInView, isKnown, takesPassword,
		func(f *form.Form) bool { return asksWhoIsThere(p, f) },
	} {
		if i := slices.IndexFunc(forms, fits); i >= 0 {
			return forms[i]
		}
	}
	return nil
}

func posts(f *form.Form) bool {
	target := f.Target(f.MainButton())
	return target.URL != nil && target.Method == http.MethodPost
}

func takesPassword(f *form.Form) bool {
	_, password := f.Credentials()
	return password != nil && posts(f) && f.Purpose() == form.SignIn
}

// isLeftToScripts reports whether a script sends the password of f in its own way. A
// browser sends no form of two fields that lacks a button.
func isLeftToScripts(f *form.Form) bool {
	hasOnlyHandler := page.HasAttr(f.Node, "onsubmit") && !page.HasAttr(f.Node, "action")
	return takesPassword(f) && (len(f.Buttons) == 0 || hasOnlyHandler)
}

// isOutOfView reports whether f, or its password, waits for a script to show it.
func isOutOfView(p *page.Page, f *form.Form) bool {
	_, password := f.Credentials()
	isHidden := p.Hides(f.Node) || slices.ContainsFunc(slices.Collect(f.Node.Ancestors()), p.Hides)
	return isHidden || password != nil && password.Unseen
}

// asksWhoIsThere reports whether f is the first step of two, which takes a name alone.
func asksWhoIsThere(p *page.Page, f *form.Form) bool {
	user, password := f.Credentials()
	button := f.MainButton()
	target := f.Target(button).URL
	if user == nil || password != nil || target == nil || button == nil || isCode(user) {
		return false
	}
	isAboutSignIn := address.IsSignIn(target) || address.IsSignIn(p.URL) || words.Of(p.Title()).Has(words.SignIn)
	takesUserName := strings.Contains(page.Attr(user.Node, "autocomplete"), "username")
	label := words.Of(button.Label)
	return f.Purpose() == form.SignIn || (isAboutSignIn || takesUserName) && (label.Has(goOnWords) || label.Is(words.SignIn))
}

// codeForm returns the form of p that asks for a one-time code and nothing else, or
// nil. A page for those signed in may ask for a product's code, so a field that is
// only called "code" counts only on a page that is about one-time codes.
func codeForm(p *page.Page) *form.Form {
	if p == nil {
		return nil
	}
	isAboutCodes := address.IsSignIn(p.URL) || words.Of(p.Title(), p.URL.Path).Has(codeWords)
	for _, f := range form.All(p) {
		typed := slices.DeleteFunc(slices.Clone(f.Fields), func(field *form.Field) bool { return !isTyped(field) })
		if len(typed) != 1 || !posts(f) {
			continue
		}
		if field := typed[0]; isCode(field) || isAboutCodes && words.Of(field.Name, field.Label).Has(plainCodeWords) {
			return f
		}
	}
	return nil
}

// relayForm returns the form by which a page hands a finished sign-in to the
// application, as SAML, WS-Federation and OpenID Connect do, or nil.
func relayForm(p *page.Page) *form.Form {
	for _, f := range form.All(p) {
		has := func(name string) bool { return f.Field(name) != nil }
		carriesProof := has("SAMLResponse") || has("wresult") || has("id_token") || has("code") && has("state")
		asksNothing := !slices.ContainsFunc(f.Fields, func(field *form.Field) bool { return !field.Hidden })
		if carriesProof && asksNothing && posts(f) {
			return f
		}
	}
	return nil
}

func isCode(field *form.Field) bool {
	return words.Of(field.Name, field.Label, page.Attr(field.Node, "autocomplete")).Has(codeWords)
}

func isCaptcha(field *form.Field) bool { return words.Of(field.Name, field.Label).Has(captchaWords) }

// isTyped reports whether a person would see field, and type a line into it.
func isTyped(field *form.Field) bool {
	isLine := slices.Contains([]string{"text", "email", "tel", "number", "password"}, field.Type)
	return isLine && !field.Hidden && !field.Unseen && !field.ReadOnly
}

func hasPasswordBox(p *page.Page) bool {
	return notice.AsksToSignIn(p) && slices.ContainsFunc(p.Elements(atom.Input), func(n *html.Node) bool {
		return strings.EqualFold(page.Attr(n, "type"), "password")
	})
}

// linksToSignIn returns where p's links and frames lead to a sign-in, the likeliest first.
func linksToSignIn(p *page.Page) []*url.URL {
	if p == nil {
		return nil
	}
	var certain, likely []*url.URL
	for _, link := range p.Evidence() {
		byLabel, byAddress := saysSignIn(link), address.IsSignIn(link.URL)
		switch {
		case link.Handler != "" || isSamePage(link.URL, p.URL) || saysSignOut(link.Label, link.URL):
		case byLabel && byAddress:
			certain = append(certain, link.URL)
		case byLabel, byAddress && address.SameSite(link.URL, p.URL):
			likely = append(likely, link.URL)
		}
	}
	for _, frame := range slices.Concat(p.Elements(atom.Iframe), p.Elements(atom.Frame)) {
		if u := p.Resolve(page.Attr(frame, "src")); u != nil && address.IsSignIn(u) && !isSamePage(u, p.URL) {
			likely = append(likely, u)
		}
	}
	links := slices.CompactFunc(append(certain, likely...), isSamePage)
	return links[:min(len(links), maxLinksTried)]
}

func isSamePage(a, b *url.URL) bool {
	return address.Bare(a) == address.Bare(b) && a.RawQuery == b.RawQuery
}

// saysSignIn goes by a link's label. A record may be called "Login fails".
func saysSignIn(link page.Evidence) bool {
	label := words.Of(link.Label)
	if link.Role == page.Record || link.Role == page.Prose {
		return label.Is(words.SignIn) && link.Role == page.Prose
	}
	return label.Has(words.SignIn) && len(strings.Fields(link.Label)) <= maxLabelWords
}

func saysSignOut(label string, target *url.URL) bool {
	return words.Of(label).Is(words.SignOut) || target != nil && words.Of(target.Path, target.RawQuery).Has(words.SignOut)
}

// A standing is what a page shows of whether its visitor is signed in.
type standing int

const (
	unclear standing = iota
	signedIn
	signedOut
)

func (f *formSignIn) standingOn(v *view) standing {
	linksTell := v.page != nil && !f.hasFixedMenu
	switch {
	case codeForm(v.page) != nil: // which may offer to sign out too
		return signedOut
	case linksTell && offersSignOut(v.page):
		return signedIn
	case types.CodeOf(v.refusal) == types.AuthRequired:
		return signedOut
	case v.page == nil:
		return unclear
	case notice.AsksToSignIn(v.page), linksTell && (f.showsSignInForm(v.page) || notice.OffersSignIn(v.page)):
		return signedOut
	}
	return unclear
}

// showsSignInForm leaves out a form that waits, hidden, for the session to end.
func (t *tab) showsSignInForm(p *page.Page) bool {
	f := t.signInForm(p)
	return f != nil && !isOutOfView(p, f)
}

func offersSignOut(p *page.Page) bool {
	byLink := slices.ContainsFunc(p.Evidence(), func(link page.Evidence) bool {
		return link.Role != page.Record && saysSignOut(link.Label, link.URL)
	})
	return byLink || slices.ContainsFunc(form.All(p), func(f *form.Form) bool {
		signsOut := func(b *form.Button) bool { return words.Of(b.Label).Is(words.SignOut) }
		return f.Purpose() != form.SignIn && slices.ContainsFunc(f.Buttons, signsOut)
	})
}

// complaintOn returns the error that p shows, or "".
func complaintOn(p *page.Page) string {
	if p == nil {
		return ""
	}
	for _, alert := range notice.Alerts(p) {
		if alert.Kind == notice.Error {
			return alert.Text
		}
	}
	return ""
}
