package login

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/text"
)

const maxComplaint = 300 // characters of a site's reason

// judge returns the page to go on from, if the sign-in worked.
func (f *formSignIn) judge(ctx context.Context, landing *view, witness *url.URL) (*view, error) {
	away := landing.Location()
	if away != nil && !f.isOwn(away) && (!f.sentPassword() || address.IsSignIn(away)) {
		return nil, f.signsInElsewhere(away)
	}
	queryKey, _ := f.sessionInAddresses(landing, isSessionKey)
	var (
		standing      = f.standingOn(landing)
		wasRedirected = f.trail != nil
		wasTurnedDown = !wasRedirected && landing.Status >= http.StatusBadRequest
		hasNoSession  = len(f.cookies()) == 0 && queryKey == ""
		hasComplaint  = complaintOn(landing.page) != ""
		hasNewCookie  = f.newCookie() != ""
	)
	switch {
	case !f.sentPassword(), standing == signedOut, wasTurnedDown, hasNoSession:
		return nil, f.refusal(landing)
	case standing == signedIn, hasNewCookie && wasRedirected && !hasComplaint:
		return landing, nil
	case queryKey != "" && !hasNewCookie: // the witness would be opened without it
		return landing, nil
	}
	second, err := f.open(ctx, witness)
	if err != nil {
		return nil, err
	}
	seemedToWork := !hasComplaint && (hasNewCookie || wasRedirected)
	opens := second.refusal == nil && (seemedToWork || f.wasRefused)
	if standing := f.standingOn(second); standing == signedIn || standing == unclear && opens {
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

func (t *tab) cookies() net.Jar {
	return t.next.Cookies.Within(t.site, t.home.Clock.Now())
}

// newCookie names the cookie that most likely shows the sign-in, or returns "".
func (f *formSignIn) newCookie() string { return newCookie(f.before, f.cookies()) }

func newCookie(before, now net.Jar) string {
	changed := slices.DeleteFunc(slices.Clone(now), func(c net.Cookie) bool { return before.Value(c.Name) == c.Value })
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
