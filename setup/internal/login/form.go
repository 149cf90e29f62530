package login

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/reading"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
)

const (
	maxForms    = 4 // a name, a password, a one-time code, and the relay to the application
	maxLandings = 4 // redirects through addresses that look like a sign-in
)

// A formSignIn sends a site's sign-in forms, one after the other.
type formSignIn struct {
	*tab
	fields   spec.Login // the names under which the user and the password went
	sentCode bool
	unfilled []string // fields in view that nobody had an answer for
	hidden   redact.Redactor

	password string
	// wentNowhere says that the password's form, on a page with scripts, went to an
	// address that takes none. It has then not been tried.
	wentNowhere bool

	before net.Jar    // the cookies from before the password
	trail  []*url.URL // where the site has redirected to since the last form
	frames []*url.URL // of the answer to the last form, which has no address of its own

	// wasRefused says that the page which settles a doubt did not open before.
	wasRefused bool
	// hasFixedMenu says that the site offers signing out to those who have not
	// signed in, and leaves it to scripts which entry shows.
	hasFixedMenu bool
}

// byForm signs in through the form that the definition names, or that the site leads to.
func (s *signIn) byForm(ctx context.Context) (string, error) {
	s.recallUser(ctx)
	auth := s.id.Auth
	if auth.HasScriptedLogin() {
		return s.byScriptedForm(ctx)
	}
	start, err := s.loginPage(ctx)
	if err != nil {
		return "", err
	}
	if auth.Login == nil {
		start.URL = s.id.Scope()
	} else if auth.Login.User != "" {
		if err := s.needUser(ctx); err != nil {
			return "", err
		}
	}
	t := s.newTab(*start, auth.Login)
	first, err := t.open(ctx, start.URL)
	if err != nil {
		return "", err
	}
	found, err := t.findPrompt(ctx, first)
	if err != nil {
		return "", err
	}
	if found == nil {
		return "", t.noForm()
	}
	if found.form == nil {
		return t.renewByScheme(ctx, found)
	}
	f := &formSignIn{tab: t}
	landing, err := f.run(ctx, found, s.id.Scope())
	if err != nil {
		return "", err
	}
	session := credential.Session{Cookies: f.cookies()}
	if source, key := auth.Source(); source == "query" {
		_, session.Query = f.sessionInAddresses(landing, func(name, _ string) bool { return name == key })
	}
	return session.Encode(), nil
}

// renewByScheme returns the session of a site whose sign-in page asks by Basic or Digest.
func (t *tab) renewByScheme(ctx context.Context, found *prompt) (string, error) {
	if !address.IsSignIn(found.URL) {
		return "", t.noForm()
	}
	_, landing, err := t.answerScheme(ctx, found)
	if err != nil {
		return "", err
	}
	f := &formSignIn{tab: t}
	if !f.goesOnBySession(ctx, found, landing) {
		return "", t.cannot(types.AuthRequired, "%s took the password, but shows no sign of a session", t.site.Host)
	}
	return credential.Session{Cookies: t.cookies()}.Encode(), nil
}

func (t *tab) noForm() error {
	return t.cannot(types.AuthRequired, "%s shows no sign-in form that itda can fill in", address.Bare(t.site))
}

// run sends first, and each further form that the site asks for. It returns the
// page where that lands. If that page leaves a doubt, witness is opened to settle it.
func (f *formSignIn) run(ctx context.Context, first *prompt, witness *url.URL) (*view, error) {
	at, next := first.view, first.form
	f.hasFixedMenu = offersSignOut(first.page)
	for range maxForms {
		landing, err := f.send(ctx, at, next)
		if err != nil {
			return nil, f.hidden.Error(err)
		}
		at, next = landing, f.furtherForm(landing)
		if next == nil {
			return f.judge(ctx, landing, witness)
		}
	}
	return nil, f.cannot(types.AuthRequired, "%s asks more than %d questions", f.site.Host, maxForms)
}

func (f *formSignIn) sentPassword() bool { return f.fields.Password != "" }

// furtherForm returns the form on v that goes on with the sign-in, or nil.
func (f *formSignIn) furtherForm(v *view) *form.Form {
	switch {
	case v.page == nil || !f.isOwn(v.URL):
		return nil
	case f.sentPassword() && relayForm(v.page) != nil:
		return relayForm(v.page)
	case f.sentPassword() && !f.sentCode:
		return codeForm(v.page)
	case f.sentPassword():
		return nil
	}
	if next := f.signInForm(v.page); next != nil && next.Has("password") {
		return next
	}
	return nil
}

// send fills in one form, sends it once, and follows the site to its next page.
func (f *formSignIn) send(ctx context.Context, at *view, blank *form.Form) (*view, error) {
	target := blank.Target(blank.MainButton()).URL
	isDowngrade := at.URL.Scheme == "https" && target.Scheme != "https"
	if !f.isOwn(target) || isDowngrade {
		return nil, f.cannot(types.UnsafeTarget, "the sign-in form posts to %s, not to %s itself, so itda will not fill it in",
			address.Origin(target), address.Site(f.site))
	}
	filled, err := f.fill(ctx, blank, target)
	if err != nil {
		return nil, err
	}
	submission, err := filled.Submit(filled.MainButton())
	if err != nil {
		return nil, err
	}
	rendered, req := submission.Request(), f.next
	req.Method, req.URL, req.Body, req.Trial = rendered.Method, rendered.URL, rendered.Body, true
	req.Header = http.Header{"Referer": {address.Bare(at.URL)}}
	maps.Copy(req.Header, f.next.Header)
	maps.Copy(req.Header, rendered.Header)
	resp, err := f.home.Net.SendOnce(ctx, &net.Change{Request: req})
	f.trace(req.Method, req.URL, resp, "sent, as it is the sign-in form")
	switch code := types.CodeOf(err); {
	case code == types.OutcomeUnknown:
		return nil, f.cannot(types.RequestFailed, "%s failed to answer the sign-in", target.Host)
	case resp == nil || code == types.BlockedBySite || code == types.SiteRateLimited:
		return nil, err
	}
	takesNone := resp.Status == http.StatusNotFound || resp.Status == http.StatusMethodNotAllowed
	mayGoByScript := strings.Trim(page.Attr(blank.Node, "action"), "# ") == "" && at.page.HasScripts()
	f.wentNowhere = takesNone && mayGoByScript && blank.Has("password")
	return f.land(ctx, f.show(resp, err)), nil
}

// land follows v's redirects within the site, also those that a page makes. A page
// that does not open leaves the sign-in standing.
func (f *formSignIn) land(ctx context.Context, v *view) *view {
	f.trail, f.frames = nil, framesOf(v)
	for range maxLandings {
		target := v.Location()
		if target == nil && f.trail == nil && v.page != nil && complaintOn(v.page) == "" {
			target = cmp.Or(reading.Refresh(v.page), cmp.Or(f.frames...))
		}
		if target == nil || !f.isOwn(target) {
			break
		}
		f.trail = append(f.trail, target)
		next, err := f.open(ctx, target)
		if err != nil {
			break
		}
		v = next
	}
	return v
}

// framesOf returns the frames of an answer that is a frameset.
func framesOf(v *view) []*url.URL {
	if v.page == nil {
		return nil
	}
	var frames []*url.URL
	for _, frame := range v.page.Elements(atom.Frame) {
		if u := v.page.Resolve(page.Attr(frame, "src")); u != nil && address.SameOrigin(u, v.URL) {
			frames = append(frames, u)
		}
	}
	return frames
}
