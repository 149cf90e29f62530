package login

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const (
	maxForms     = 4 // a name, a password, a one-time code, and one to spare
	maxLandings  = 4 // redirects through addresses that look like a sign-in
	maxComplaint = 300
)

// A formSignIn sends a site's sign-in forms, one after the other.
type formSignIn struct {
	*tab
	fields     spec.Login // the names under which the user and the password went
	before     net.Jar    // the cookies from before the password
	hidden     redact.Redactor
	sentCode   bool
	wasRefused bool       // the witness did not open before the sign-in
	unfilled   []string   // fields in view that nobody had an answer for
	trail      []*url.URL // where the site has redirected to since the last form
}

// byForm signs in through the form that the definition names, or that the site leads to.
func (s *signIn) byForm(ctx context.Context) (string, error) {
	s.recallUser(ctx)
	auth := s.id.Auth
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
	if found == nil || found.form == nil {
		return "", t.noForm()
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

func (t *tab) noForm() error {
	return t.cannot(types.AuthRequired, "%s shows no sign-in form that itda can fill in", address.Bare(t.site))
}

// run sends first, and each further form that the site asks for. It returns the
// page where that lands. If that page leaves a doubt, witness is opened to settle it.
func (f *formSignIn) run(ctx context.Context, first *prompt, witness *url.URL) (*view, error) {
	at, next := first.view, first.form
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
	switch code := types.CodeOf(err); {
	case code == types.OutcomeUnknown:
		return nil, f.cannot(types.RequestFailed, "%s failed to answer the sign-in", target.Host)
	case resp == nil || code == types.BlockedBySite || code == types.SiteRateLimited:
		return nil, err
	}
	return f.land(ctx, f.show(resp, err)), nil
}

// land follows v's redirects within the site. A page that does not open leaves
// the sign-in standing.
func (f *formSignIn) land(ctx context.Context, v *view) *view {
	f.trail = nil
	for range maxLandings {
		target := v.Location()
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

// judge returns the page to go on from, if the sign-in worked.
func (f *formSignIn) judge(ctx context.Context, landing *view, witness *url.URL) (*view, error) {
	if away := landing.Location(); away != nil && !f.isOwn(away) && (!f.sentPassword() || address.IsSignIn(away)) {
		return nil, f.signsInElsewhere(away)
	}
	wasTurnedDown := f.trail == nil && landing.Status >= http.StatusBadRequest
	standing := f.standingOn(landing)
	if !f.sentPassword() || wasTurnedDown || standing == signedOut {
		return nil, f.refusal(landing)
	}
	key, _ := f.sessionInAddresses(landing, isSessionKey)
	if len(f.cookies()) == 0 && key == "" {
		return nil, f.refusal(landing)
	}
	gaveSession := f.newCookie() != "" || key != ""
	hasComplaint := complaintOn(landing.page) != ""
	if standing == signedIn || key != "" && f.newCookie() == "" || gaveSession && f.trail != nil && !hasComplaint {
		return landing, nil
	}
	second, err := f.open(ctx, witness)
	if err != nil {
		return nil, err
	}
	standing = f.standingOn(second)
	seemedToWork := !hasComplaint && (gaveSession || f.trail != nil)
	if standing == signedIn || standing == unclear && second.refusal == nil && (seemedToWork || f.wasRefused) {
		return second, nil
	}
	return nil, f.refusal(landing)
}

// refusal says what the site did, and gives no reason that the site did not.
func (f *formSignIn) refusal(v *view) error {
	host := f.site.Host
	var what string
	switch complaint := text.Line(f.hidden.Text(complaintOn(v.page)), maxComplaint); {
	case complaint != "":
		what = fmt.Sprintf("%s did not accept the sign-in, and says: %q", host, complaint)
	case v.Status >= http.StatusBadRequest:
		what = fmt.Sprintf("%s did not accept the sign-in (HTTP %d)", host, v.Status)
	case !f.sentPassword():
		what = host + " took the user name, and then asked for no password"
	case f.standingOn(v) == signedOut:
		what = host + " did not accept the sign-in: it asks for one again, and gives no reason"
	default:
		what = host + " answered the sign-in, but shows no sign of a session"
	}
	check := "check what you gave"
	if len(f.unfilled) > 0 {
		check += fmt.Sprintf("; the form also has the field %q, which --field <name>=<value> fills", f.unfilled[0])
	}
	return types.Errorf(types.AuthRequired, "%s", what).
		Fix("%s; or sign in yourself, in a browser window: %s", check, f.instead)
}

func (f *formSignIn) cookies() net.Jar {
	return f.next.Cookies.Within(f.site, f.home.Clock.Now())
}

// newCookie names the cookie that most likely shows the sign-in, or returns "".
func (f *formSignIn) newCookie() string {
	changed := slices.DeleteFunc(f.cookies(), func(c net.Cookie) bool { return f.before.Value(c.Name) == c.Value })
	if len(changed) == 0 {
		return ""
	}
	likeliest := slices.IndexFunc(changed, func(c net.Cookie) bool { return c.HTTPOnly && redact.Opaque(c.Value) })
	return changed[max(likeliest, 0)].Name
}

var queryPair = text.Pattern(`[?&;]([\w.-]+)=([^&;#\s"'<>]+)`)

// sessionInAddresses finds a session that travels in the site's addresses.
func (f *formSignIn) sessionInAddresses(landing *view, isSession func(key, value string) bool) (key, value string) {
	addresses := landing.URL.String() + " " + string(landing.Body)
	for _, u := range slices.Backward(f.trail) {
		addresses = u.String() + " " + addresses
	}
	for _, pair := range queryPair().FindAllStringSubmatch(addresses, -1) {
		if value, err := url.QueryUnescape(pair[2]); err == nil && isSession(pair[1], value) {
			return pair[1], value
		}
	}
	return "", ""
}

func isSessionKey(key, value string) bool {
	return redact.IsSessionName(key) && redact.Opaque(value)
}
