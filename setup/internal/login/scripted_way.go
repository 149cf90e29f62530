package login

import (
	"context"
	"encoding/base64"
	"maps"
	"net/url"
	"slices"

	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/setup/internal/pagetoken"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// token returns the one that the page has sent to its own origin since the password, or nil.
func (s *scriptedSignIn) token() *pagetoken.Token {
	for _, call := range slices.Backward(slices.Concat(s.page.Unsent, s.calls)) {
		u, err := address.Parse(call.Request.URL)
		t := pagetoken.In(call.Request.Header)
		if err == nil && t != nil && !s.known[t.Value] && address.SameOrigin(u, s.page.URL) {
			return t
		}
	}
	return nil
}

// storage returns both of the page's stores as one.
func (s *scriptedSignIn) storage() map[string]string {
	both := map[string]string{}
	maps.Copy(both, s.page.Storage.Session)
	maps.Copy(both, s.page.Storage.Local)
	return both
}

var isDeviceWord = text.Set(`browser client device fingerprint`)

// device returns the header by which the page names its browser, if it keeps that name.
func (s *scriptedSignIn) device() (header, value string) {
	for _, call := range s.calls {
		for _, name := range slices.Sorted(maps.Keys(call.Request.Header)) {
			value := call.Request.Header.Get(name)
			if isDeviceWord(text.Words(name)...) && route.IsID(value) && pagetoken.PlaceOf(s.storage(), value) != "" {
				return name, value
			}
		}
	}
	return "", ""
}

// secretFor returns what auth sends, or "".
func (s *scriptedSignIn) secretFor(auth *spec.Auth) string {
	if auth.SendsCookies() {
		session := credential.Session{Cookies: s.page.Cookies}
		session.Header, session.Device = s.device()
		return session.Encode()
	}
	if token := s.token(); token != nil && !token.IsBasic() {
		return token.Value
	}
	return ""
}

// discoverScripted signs in at u, if its scripts ask for a password. Otherwise it returns nil.
func (t *tab) discoverScripted(ctx context.Context, u *url.URL) (*Way, error) {
	s, err := t.byScripts(ctx, u)
	if s == nil || err != nil {
		return nil, err
	}
	auth := &spec.Auth{Name: spec.SessionSecret, Login: &spec.Login{Path: pathOf(u), Scripted: true}}
	switch token := s.token(); {
	case token == nil:
		auth.Kind = spec.AuthBrowser
		if cookie := newCookie(s.before, s.page.Cookies); cookie != "" {
			auth.ValueFrom = "cookie:" + cookie
		}
	case token.IsBasic():
		return s.keepPassword(ctx, token)
	default:
		auth.Kind, auth.Header, auth.Prefix = spec.AuthHeader, token.Header, token.Prefix
		auth.ValueFrom = "store:" + t.name + "/token"
		if place := pagetoken.PlaceOf(s.storage(), token.Value); place != "" {
			auth.ValueFrom = "storage:" + place
		}
	}
	return s.wayOf(auth, s.secretFor(auth)), nil
}

// keepPassword returns the way in to a site whose scripts send the password with
// each call. The person gave that as one that is never saved, so they are asked.
func (s *scriptedSignIn) keepPassword(ctx context.Context, token *pagetoken.Token) (*Way, error) {
	pair, err := base64.StdEncoding.DecodeString(token.Value)
	if err != nil {
		return nil, s.cannot(types.AuthRequired, "the scripts of %s send a password that itda cannot read", s.site.Host)
	}
	person.Tell(s.person, "%s needs the password itself with each call, so it has to be stored.", s.site.Host)
	if err := person.Proceed(ctx, s.person, false, "Store it?", false); err != nil {
		return nil, err
	}
	return s.wayOf(s.schemeAuth(spec.SchemeBasic), string(pair)), nil
}

func (s *scriptedSignIn) wayOf(auth *spec.Auth, secret string) *Way {
	way := wayOf(s.identity(auth, s.page.URL), secret)
	way.Storage = s.page.Storage
	if !auth.SendsCookies() {
		way.Cookies = s.page.Cookies
	}
	if !address.IsSignIn(s.page.URL) {
		way.Landing = new(*s.page.URL)
		way.Landing.Fragment, way.Landing.RawFragment = "", ""
	}
	return way
}

// byScriptedForm signs in at the page that the definition names.
func (s *signIn) byScriptedForm(ctx context.Context) (string, error) {
	start, err := s.loginPage(ctx)
	if err != nil {
		return "", err
	}
	t := s.newTab(*start, nil)
	done, err := t.byScripts(ctx, start.URL)
	switch {
	case err != nil:
		return "", err
	case done == nil:
		return "", t.cannot(types.AuthRequired, "%s shows no sign-in form in the hidden browser, or there is no browser",
			address.Bare(start.URL))
	}
	secret := done.secretFor(s.id.Auth)
	if secret == "" {
		return "", t.cannot(types.AuthRequired, "%s answered the sign-in, but its page sends no token", t.site.Host)
	}
	return secret, nil
}
