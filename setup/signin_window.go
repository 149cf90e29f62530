package setup

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/itda-go/itda/browser/window"
	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

func (s *signIn) inWindow(ctx context.Context) (string, error) {
	scope, _ := address.Parse(s.spec.ScopeOf(s.auth)) // the definition was validated
	open, err := address.Typed(cmp.Or(s.URL, s.spec.Site.SourceURL, s.spec.Site.BaseURL))
	if strings.HasPrefix(s.URL, "/") {
		open, err = scope.Parse(s.URL)
	}
	if err != nil || s.Read == nil && !address.SameSite(open, scope) { // an agent may not send the person elsewhere to sign in
		return "", types.Errorf(types.BadURL, "that is not a page of %s", address.Site(scope)).Fix("give the address of the site's sign-in page, or leave it out")
	}
	waiting, stop := context.WithCancel(ctx)
	defer stop()
	var first *window.Session
	visit := window.Visit{Open: open, Site: scope, Enter: person.Enter(waiting, s.person), Opened: func() {
		person.Tell(s.person, "Sign in to %s in the browser window that just opened.", s.Site)
		s.person.Tell("If itda does not notice when you are signed in, press Enter here or close the window.")
	}}
	session, err := window.SignIn(ctx, s.home.Config.Browser, visit, func(now window.Session) bool {
		first = cmp.Or(first, &now)
		if value := secretIn(now, s.auth); value == "" || now.Away || address.IsSignIn(now.Page) {
			return false
		} else if s.verifyingRead() != "" {
			return s.verify(ctx, value) == nil
		}
		// Most sites set their cookie before the sign-in, so it has to change.
		return markIn(now, s.auth) != markIn(*first, s.auth)
	})
	if err != nil {
		return "", withoutWindow(err, s.otherWay())
	}
	value := secretIn(session, s.auth)
	if value == "" || gaveUp(session, first, s.auth) {
		return "", types.Errorf(types.AuthRequired, "the window held no session of %s", s.Site).Fix("run it again, and finish signing in before you close the window")
	}
	return value, nil
}

// gaveUp reports whether a visit ended short of the site, with only what the
// site hands anyone. That must not replace a session that works.
func gaveUp(last window.Session, first *window.Session, a *spec.Auth) bool {
	return last.Page == nil || address.IsSignIn(last.Page) && (first == nil || secretIn(last, a) == secretIn(*first, a))
}

// otherWay says how to sign in without a window.
func (s *signIn) otherWay() string {
	if hasForm(*s.auth) {
		return fmt.Sprintf("sign in through the site's form: %s", remedy.Login(s.Site, s.Account).With("--user").Blank("name"))
	}
	held := "the Cookie header"
	if kind, _ := s.auth.Source(); kind == "storage" {
		held = "the token"
	}
	return fmt.Sprintf("set %s to %s of a browser that is signed in", vault.Key{Site: s.Site, Account: s.Account, Name: s.auth.Secret()}.Variable(), held)
}

// withoutWindow adds another way to the remedy of a computer that has no browser or no display.
func withoutWindow(err error, instead string) error {
	if e := types.AsError(err); e.Code == types.BadRequest {
		return e.Fix("%s. Without a window, %s", e.Remedy, instead)
	}
	return err
}

// markIn returns the one value that shows a sign-in by a, or "".
func markIn(session window.Session, a *spec.Auth) string {
	switch kind, key := a.Source(); {
	case kind == "cookie":
		return session.Cookies.Value(key)
	case kind == "query" && session.Page != nil:
		return session.Page.Query().Get(key)
	case kind == "storage":
		return session.Storage[key]
	}
	return ""
}

// secretIn returns the secret that a window holds for a, or "".
func secretIn(session window.Session, a *spec.Auth) string {
	switch kind, _ := a.Source(); {
	case kind == "storage", kind != "" && markIn(session, a) == "":
		return markIn(session, a)
	case kind == "query":
		return credential.Session{Cookies: session.Cookies, Query: markIn(session, a)}.Encode()
	case len(session.Cookies) == 0:
		return ""
	}
	return credential.Session{Cookies: session.Cookies}.Encode()
}
