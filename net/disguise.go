package net

import (
	"bytes"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"

	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
)

const (
	inspected  = 512 << 10 // bytes; a larger answer is no mere refusal
	shortError = 4 << 10   // the same for JSON that comes with a 2xx status
	// Characters of visible text. A page with more has content of its own,
	// whatever script or sign-in box it also carries.
	littleText = 1200
	noText     = 200
)

var (
	challengeTitles = []string{
		"just a moment", "attention required", "checking your browser", "verify you are human", "are you a robot",
		"are you a human", "human verification", "bot verification", "pardon our interruption", "ddos-guard",
		"security check", "one more step", "captcha", "access to this page has been denied", "making sure you're not a bot",
	}
	challengeMarks = []struct{ mark, by string }{
		{"_cf_chl_opt", "a Cloudflare challenge"}, {"cf-browser-verification", "a Cloudflare challenge"},
		{"cf-error-details", "a Cloudflare block"}, {"captcha-delivery.com", "a bot manager's challenge"},
		{"px-captcha", "a bot manager's challenge"}, {"incapsula incident", "a bot manager's challenge"},
		{"awswafintegration", "a bot manager's challenge"}, {"errors.edgesuite.net", "a bot manager's block"},
		{"sucuri_cloudproxy_js", "a bot manager's challenge"},
	}
	errorKeys   = strings.Fields(`error errors error_code errorcode code reason message msg`)
	signInWords = []string{
		"log in", "login", "log on", "logon", "sign in", "sign-in", "signin", "로그인", "ログイン", "登录", "登入", "anmeld", "connexion", "iniciar sesión", "вход",
	}
	signInDemands = []string{
		"login required", "log in required", "sign in required", "sign-in required", "authentication required", "must be logged in",
		"must be signed in", "must log in", "must sign in", "need to log in", "need to sign in", "please log in", "please login",
		"please sign in", "log in to see", "sign in to see", "log in to view", "sign in to view", "log in to continue",
		"sign in to continue", "session has expired", "session expired", "로그인이 필요", "로그인 후", "로그인하세요", "로그인해 주", "ログインしてください", "ログインが必要", "请先登录",
	}
)

// Disguise returns the refusal that an answer is in spite of its status: a
// challenge page as blocked_by_site, or a request to sign in as auth_required.
// It goes by looks, so ask only when the answer has not proved itself data.
func (r *Response) Disguise() error {
	page := r.look()
	if r.isSignInError() || !address.IsSignIn(r.URL) && page.asksToSignIn(r.URL) {
		return signInNeeded(r, "asks for a sign-in")
	}
	if by := r.challengeIn(page); by != "" {
		return blocked(r, by)
	}
	return nil
}

// isSignInError reports whether r is a JSON error that asks for a sign-in. A
// record that is called "Login required" is not.
func (r *Response) isSignInError() bool {
	object, _ := r.json(shortError).(jsontree.Object)
	if _, isRecord := object.Get("id"); isRecord {
		return false
	}
	return slices.ContainsFunc(object, func(m jsontree.Member) bool {
		return slices.Contains(errorKeys, strings.ToLower(m.Key)) && reasonIn(m.Value, sessionReasons) != ""
	})
}

// challenge names the kind of challenge or block that r is, or returns "".
func (r *Response) challenge() string { return r.challengeIn(r.look()) }

func (r *Response) challengeIn(page look) string {
	switch {
	case r.Header.Get("Cf-Mitigated") == "challenge":
		return "a Cloudflare challenge"
	case r.Header.Get("X-Amzn-Waf-Action") != "":
		return "a bot manager's challenge"
	case !page.isHTML || page.size > littleText && r.Status/100 == 2:
		return ""
	}
	source := strings.ToLower(string(r.Body))
	refusing := r.Status == http.StatusForbidden || r.Status == http.StatusServiceUnavailable
	for _, m := range challengeMarks {
		if strings.Contains(source, m.mark) && (refusing || page.size < noText) {
			return m.by
		}
	}
	titled := slices.ContainsFunc(challengeTitles, func(title string) bool {
		rest, found := strings.CutPrefix(page.title, title)
		return found && (refusing || !strings.ContainsFunc(rest, func(r rune) bool { return 'a' <= r && r <= 'z' }) || page.size < noText)
	})
	bare := page.size < noText && page.links <= 2
	switch {
	case page.hasPassword:
		return ""
	case strings.Contains(source, "captcha") && (titled || refusing && page.size < littleText):
		return "a captcha"
	case titled, bare && strings.Contains(page.scripts, "document.cookie") && strings.Contains(page.scripts, "location") && !page.hasApp:
		return "a challenge page"
	}
	return ""
}

// A look is the little that telling a refusal from a page takes, in lower case.
type look struct {
	isHTML, hasPassword  bool
	hasTextArea          bool // a password beside one guards a guest's post
	hasApp               bool // it loads scripts, as an application does
	title, heading       string
	text, scripts        string
	size, links, entries int
}

func (r *Response) look() look {
	contentType := r.Header.Get("Content-Type")
	if contentType == "" {
		contentType = http.DetectContentType(r.Body)
	}
	if len(r.Body) > inspected || !strings.Contains(strings.ToLower(contentType), "html") {
		return look{}
	}
	decoded, err := charset.NewReader(bytes.NewReader(r.Body), contentType)
	if err != nil {
		return look{}
	}
	page := look{isHTML: true}
	var text, scripts strings.Builder
	var within atom.Atom
	for tokens := html.NewTokenizer(decoded); tokens.Next() != html.ErrorToken; {
		switch token := tokens.Token(); token.Type {
		case html.StartTagToken, html.SelfClosingTagToken:
			page.open(token)
			if within != atom.H1 {
				within = token.DataAtom
			}
		case html.EndTagToken:
			if token.DataAtom == within {
				within = 0
			}
		case html.TextToken:
			switch words := strings.ToLower(strings.Join(strings.Fields(token.Data), " ")); {
			case words == "" || within == atom.Style || within == atom.Noscript:
			case within == atom.Script:
				scripts.WriteString(words)
			case within == atom.Title && page.title == "":
				page.title = words
			case within == atom.H1 && page.heading == "":
				page.heading = words
				fallthrough
			default:
				text.WriteString(words + " ")
			}
		}
	}
	page.text, page.scripts = text.String(), scripts.String()
	page.size = utf8.RuneCountInString(page.text)
	return page
}

func (page *look) open(tag html.Token) {
	has := func(key, value string) bool {
		return slices.ContainsFunc(tag.Attr, func(a html.Attribute) bool {
			return a.Key == key && (value == "" || strings.EqualFold(a.Val, value))
		})
	}
	switch tag.DataAtom {
	case atom.Input:
		page.hasPassword = page.hasPassword || has("type", "password")
	case atom.Textarea:
		page.hasTextArea = true
	case atom.Script:
		page.hasApp = page.hasApp || has("type", "module")
	case atom.Div:
		page.hasApp = page.hasApp || has("id", "root") || has("id", "app")
	case atom.A:
		page.links++
	case atom.Tr, atom.Li, atom.Article:
		page.entries++
	}
}

func (page look) asksToSignIn(u *url.URL) bool {
	containsAny := func(s string, phrases []string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(s, phrase) })
	}
	switch {
	case page.hasPassword:
		return containsAny(page.title+"\n"+page.heading, signInWords) || page.size < noText && page.entries < 6 && !page.hasTextArea
	case slices.Contains(signInDemands, strings.TrimRight(page.heading, ".!")):
		return true
	case page.size >= noText || page.hasApp:
		return false
	}
	// Older sites answer with a script that shows an alert and moves on.
	for i, quoted := range strings.FieldsFunc(page.scripts, func(r rune) bool { return r == '"' || r == '\'' }) {
		if target, err := u.Parse(quoted); i%2 == 1 && len(page.scripts) < noText && err == nil && address.IsSignIn(target) {
			return strings.Contains(page.scripts, "location") && !strings.Contains(page.scripts, "if")
		}
	}
	return containsAny(page.text, signInDemands) || len(page.scripts) < noText && containsAny(page.scripts, signInDemands)
}
