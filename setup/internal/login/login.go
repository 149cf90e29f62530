// Package login gets a credential from a person.
//
// [Run] signs in to an installed site, in the way that its definition and the
// person's choices call for. [Discover] finds out how a site with no definition
// takes a password.
//
// A sign-in is the only change that itda sends without an approval: the person
// has just typed the password for it. That password is tried once.
package login

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/setup/internal/trial"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// Options say how to sign an account in. With none of User, Secret, Browser and
// Certificate, the definition decides.
type Options struct {
	Site, Account, Label string

	Answers
	Secret      string // store the secret of this name
	Browser     bool   // sign in by hand, in a window
	URL         string // the page that the window opens at
	ClientID    string // for OAuth, in place of the definition's
	Certificate string // store the client certificate in this PEM file

	Piped bool // Read takes its secret from a pipe, so that is most likely a key
}

// A Result says what a sign-in stored.
type Result struct {
	Site    string `json:"site"`
	Account string `json:"account"`
	Cookies int    `json:"cookies"`
	Secret  string `json:"-"` // its name
}

// A signIn is one [Run].
type signIn struct {
	attempt
	options Options
	id      credential.Identity
	unsaved credential.Unsaved // the secret being tried, as the site has renewed it
	tried   string             // the value that it was made from, once the site has accepted that
}

// A method gets a secret's value.
type method func(context.Context) (string, error)

// Run gets a credential from the person, tries it if the definition says how, and
// stores it. A credential that the site refuses replaces nothing.
func Run(ctx context.Context, h *home.Home, o Options, p person.Person) (*Result, error) {
	o.Account = cmp.Or(o.Account, types.DefaultAccount)
	if err := spec.CheckAccount(o.Account); err != nil {
		return nil, err
	}
	site, err := h.Sites.Load(o.Site)
	if err != nil {
		return nil, err
	}
	s := &signIn{
		attempt: attempt{
			Answers: o.Answers, home: h, person: p, name: o.Site,
			instead: remedy.Login(o.Site, o.Account).With("--browser"),
		},
		options: o, id: credential.Identity{Spec: site.Spec, Account: o.Account}, unsaved: credential.Unsaved{},
	}
	if o.Certificate != "" {
		return s.storeCertificate(ctx)
	}
	obtain, err := s.choose()
	if err != nil {
		return nil, err
	}
	if err := h.Vault.Ready(ctx); err != nil {
		return nil, err
	}
	value, err := obtain(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.verify(ctx, value); types.CodeOf(err) == types.AuthRequired {
		return nil, err
	} else if err != nil {
		person.Tell(p, "It could not be tried: %s.", err)
	}
	return s.store(ctx)
}

func (s *signIn) store(ctx context.Context) (*Result, error) {
	key := s.id.Key()
	secret := s.unsaved[key.Name]
	secret.User = s.User
	cookies := credential.CookiesOf(s.id, secret.Value)
	result := &Result{Site: key.Site, Account: key.Account, Cookies: len(cookies), Secret: key.Name}
	return result, s.home.StoreSecret(ctx, key, s.options.Label, secret, s.person)
}

func hasForm(a *spec.Auth) bool         { return a.SendsCookies() && a.Login != nil || a.HasScriptedLogin() }
func hasScheme(a *spec.Auth) bool       { return a.Scheme != "" }
func hasFlow(a *spec.Auth) bool         { return a.Flow != "" }
func hasPasswordFlow(a *spec.Auth) bool { return a.Flow == spec.FlowPassword }
func isKey(a *spec.Auth) bool           { return a.IsStored() && !hasFlow(a) }

// pick makes the first auth entry that is wanted the one to sign in by.
func (s *signIn) pick(wanted func(*spec.Auth) bool) bool {
	for i := range s.id.Spec.Auth {
		if a := &s.id.Spec.Auth[i]; wanted(a) {
			s.id.Auth = a
			return true
		}
	}
	return false
}

// choose picks the auth entry, and the way to get its secret.
func (s *signIn) choose() (method, error) {
	r := s.options
	switch {
	case r.Browser || r.URL != "" || r.Read == nil:
		if s.pick((*spec.Auth).IsSession) {
			return s.inWindow, nil
		}
		return nil, s.lacks("session to take from a browser")
	case r.Secret != "":
		if s.pick(func(a *spec.Auth) bool { return a.HasSecret() && (a.Secret() == r.Secret || a.Name == r.Secret) }) {
			return s.typed, nil
		}
		return nil, s.lacks(fmt.Sprintf("secret called %q%s", r.Secret, text.DidYouMean(r.Secret, s.secretNames())))
	case r.ClientID != "":
		if s.pick(hasFlow) {
			return s.byOAuth, nil
		}
		return nil, s.lacks("OAuth sign-in")
	case r.User != "":
		return s.chooseForPassword()
	case r.Piped && s.pick(isKey) && !hasForm(s.id.Auth):
		return s.typed, nil
	case s.pick(func(a *spec.Auth) bool { return a.ClientID != "" }):
		return s.byOAuth, nil
	case s.pick(hasForm):
		return s.byForm, nil
	case s.pick((*spec.Auth).IsSession):
		return s.inWindow, nil
	case s.pick(isKey):
		return s.typed, nil
	case s.pick(hasFlow):
		return s.byOAuth, nil
	}
	return nil, s.lacks("")
}

func (s *signIn) chooseForPassword() (method, error) {
	switch {
	case s.pick(hasForm):
		return s.byForm, nil
	case s.pick(hasPasswordFlow):
		return s.byOAuth, nil
	case s.pick(hasScheme):
		return s.byScheme, nil
	case s.pick((*spec.Auth).SendsCookies):
		return s.byForm, nil
	}
	return nil, s.lacks("sign-in by password in its definition")
}

func (s *signIn) secretNames() []string {
	var names []string
	for _, a := range s.id.Spec.Auth {
		if a.HasSecret() && !slices.Contains(names, a.Secret()) {
			names = append(names, a.Secret())
		}
	}
	return names
}

// lacks reports that the definition has nothing for the way that the person chose.
func (s *signIn) lacks(what string) error {
	login := remedy.Login(s.name, s.id.Account)
	names := s.secretNames()
	if names == nil {
		again := remedy.Setup(s.id.Spec.Site.BaseURL).With("--name", s.name, "--force", "--user").Blank("name")
		return types.Errorf(types.BadRequest, "%s has no way to sign in", s.name).
			Fix("add an auth entry to its definition, or %s", again)
	}
	if s.options.Secret != "" || !s.pick(hasFlow) {
		login = login.With("--secret", names[0])
	}
	return types.Errorf(types.BadRequest, "%s has no %s", s.name, what).Fix("%s in a terminal", login)
}

// recallUser goes on with the user name of the last sign-in, unless one was given.
func (s *signIn) recallUser(ctx context.Context) {
	if s.User == "" {
		last, _, _ := s.home.Vault.Get(ctx, s.id.Key()) // without it, the person is asked
		s.User = last.User
	}
}

// loginPage returns the request for the page that asks for the password.
func (s *signIn) loginPage(ctx context.Context) (*net.Request, error) {
	req, err := s.id.LoginPage()
	if err != nil {
		return nil, err
	}
	certificate, err := s.home.Credentials.Certificate(ctx, s.name, s.id.Account, s.id.Scope(), nil)
	req.Certificate = certificate.For
	return req, err
}

func (s *signIn) verifyingRead() string { return s.id.Spec.VerifyOf(s.id.Auth) }

// verify makes value the secret to store, and tries it with the definition's
// verify read, if it has one. It tries no value twice, since the first try may
// have rotated it.
func (s *signIn) verify(ctx context.Context, value string) error {
	if value == s.tried {
		return nil
	}
	name := s.id.Auth.Secret()
	s.unsaved[name] = s.id.NewSecret(value)
	if _, err := s.home.Credentials.Require(ctx, s.id, s.unsaved); err != nil {
		return types.AsError(err).Fix("get a new one from the site")
	}
	read := s.verifyingRead()
	if read == "" {
		return nil
	}
	result := trial.Read(ctx, s.home, runtime.Trial{
		Request: runtime.Request{Action: read, Account: s.id.Account},
		Spec:    s.id.Spec, Stage: types.StageSetup, Secrets: s.unsaved,
	})
	switch {
	case result.Status == types.AuthRequired:
		return types.Errorf(types.AuthRequired, "%s does not accept that %s, so it was not stored", s.name, name).
			Fix("check that it is whole, and has not run out or been revoked").
			With(types.Details{UpstreamStatus: result.UpstreamStatus})
	case result.Err != nil:
		return result.Err
	}
	s.tried = value
	return nil
}
