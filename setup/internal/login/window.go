package login

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/itda-go/itda/browser/window"
	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/setup/internal/pagetoken"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// inWindow has the person sign in by hand, and takes the session from the window.
func (s *signIn) inWindow(ctx context.Context) (string, error) {
	auth := s.id.Auth
	open, err := s.windowPage()
	if err != nil {
		return "", err
	}
	waiting, stop := context.WithCancel(ctx)
	defer stop()
	visit := window.Visit{Open: open, Site: s.id.Scope(), Enter: person.Enter(waiting, s.person), Opened: func() {
		person.Tell(s.person, "Sign in to %s in the browser window that just opened.", s.name)
		s.person.Tell("If itda does not notice when you are signed in, press Enter here or close the window.")
	}}
	var first *window.Session
	last, err := window.SignIn(ctx, s.home.Config.Browser, visit, func(now window.Session) bool {
		first = cmp.Or(first, &now)
		value := SecretIn(now, auth)
		switch {
		case value == "" || now.Away || address.IsSignIn(now.Page):
			return false
		case s.verifyingRead() != "":
			return s.verify(ctx, value) == nil
		}
		// Most sites set their cookie before the sign-in, so it has to change.
		return markIn(now, auth) != markIn(*first, auth)
	})
	if err != nil {
		return "", WithoutWindow(err, s.otherWay())
	}
	value := SecretIn(last, auth)
	if value == "" || gaveUp(last, first, auth) {
		return "", types.Errorf(types.AuthRequired, "the window held no session of %s", s.name).
			Fix("finish signing in before you close the window")
	}
	return value, nil
}

// windowPage returns the page that the window opens at.
func (s *signIn) windowPage() (*url.URL, error) {
	scope, site, given := s.id.Scope(), s.id.Spec.Site, s.options.URL
	open, err := address.Typed(cmp.Or(given, site.SourceURL, site.BaseURL))
	if strings.HasPrefix(given, "/") {
		open, err = scope.Parse(given)
	}
	isAgent := s.Read == nil // which may not send the person elsewhere to sign in
	if err != nil || isAgent && !address.SameSite(open, scope) {
		return nil, types.Errorf(types.BadURL, "that is not a page of %s", address.Site(scope)).
			Fix("give the address of the site's sign-in page, or leave it out")
	}
	return open, nil
}

// gaveUp reports whether a visit ended short of the site, with only what the
// site hands anyone. That must not replace a session that works.
func gaveUp(last window.Session, first *window.Session, a *spec.Auth) bool {
	isUnchanged := first == nil || SecretIn(last, a) == SecretIn(*first, a)
	return last.Page == nil || address.IsSignIn(last.Page) && isUnchanged
}

// otherWay says how to sign in without a window.
func (s *signIn) otherWay() string {
	if hasForm(s.id.Auth) {
		byForm := remedy.Login(s.name, s.id.Account).With("--user").Blank("name")
		return "sign in through the site's form: " + byForm.String()
	}
	held := "the Cookie header"
	if !s.id.Auth.SendsCookies() {
		held = "the token"
	}
	return fmt.Sprintf("set %s to %s of a browser that is signed in", s.id.Key().Variable(), held)
}

// WithoutWindow adds another way to the remedy of a computer that has no browser or no display.
func WithoutWindow(err error, instead string) error {
	if e := types.AsError(err); e.Code == types.BadRequest {
		return e.Fix("%s. Without a window, %s", e.Remedy, instead)
	}
	return err
}

// markIn returns the one value that shows a sign-in by a, or "".
func markIn(session window.Session, a *spec.Auth) string {
	switch source, key := a.Source(); {
	case source == "cookie":
		return session.Cookies.Value(key)
	case source == "query" && session.Page != nil:
		return session.Page.Query().Get(key)
	case source == "storage":
		return pagetoken.At(session.Storage, key)
	}
	return ""
}

// SecretIn returns the secret that a window holds for a, or "".
func SecretIn(session window.Session, a *spec.Auth) string {
	source, _ := a.Source()
	mark := markIn(session, a)
	switch {
	case !a.SendsCookies(), source != "" && mark == "":
		return mark
	case source == "query":
		return credential.Session{Cookies: session.Cookies, Query: mark}.Encode()
	case len(session.Cookies) == 0:
		return ""
	}
	return credential.Session{Cookies: session.Cookies}.Encode()
}
