package setup

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup/internal/trial"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// A SecretReader gets one secret from the person, without showing it.
type SecretReader func(ctx context.Context, prompt string) (string, error)

// A SignIn says how to sign an account in. With none of User, Secret and Browser,
// the definition decides.
type SignIn struct {
	Site, Account, Label string

	User    string // sign in through the site's own form
	Secret  string // store the secret of this name
	Browser bool   // sign in by hand, in a window
	URL     string // the page that the window opens at

	Read  SecretReader // nil where no secret may be taken
	Piped bool         // Read takes it from a pipe, so it is most likely a key
}

// SignedIn says what a sign-in stored.
type SignedIn struct {
	Site    string `json:"site"`
	Account string `json:"account"`
	Cookies int    `json:"cookies"`
	Secret  string `json:"-"` // its name
}

// Login gets a credential from the person, tries it if the definition says how,
// and stores it. A credential that the site refuses replaces nothing.
func (m *Manager) Login(ctx context.Context, in SignIn, p person.Person) (*SignedIn, error) {
	in.Account = cmp.Or(in.Account, types.DefaultAccount)
	if err := spec.CheckAccount(in.Account); err != nil {
		return nil, err
	}
	site, err := m.home.Sites.Load(in.Site)
	if err != nil {
		return nil, err
	}
	s := &signIn{Manager: m, SignIn: in, spec: site.Spec, person: p}
	obtain, err := s.choose()
	if err != nil {
		return nil, err
	}
	if err := m.home.Vault.Ready(ctx); err != nil {
		return nil, err
	}
	value, err := obtain(ctx)
	if err != nil {
		return nil, err
	}
	id := credential.Identity{Spec: s.spec, Auth: s.auth, Account: in.Account}
	secret := id.NewSecret(value)
	_, err = m.home.Credentials.Require(ctx, id, credential.Unsaved{s.auth.Secret(): secret})
	if err != nil {
		return nil, err
	}
	if err := s.verify(ctx, value); types.CodeOf(err) == types.AuthRequired {
		return nil, err
	} else if err != nil {
		person.Tell(p, "It could not be tried: %s.", err)
	}
	key := vault.Key{Site: in.Site, Account: in.Account, Name: s.auth.Secret()}
	return &SignedIn{in.Site, in.Account, len(credential.CookiesOf(id, value)), key.Name}, m.home.StoreSecret(ctx, key, in.Label, secret, p)
}

// A signIn is one run of Login.
type signIn struct {
	*Manager
	SignIn
	spec   *spec.Spec
	auth   *spec.Auth
	person person.Person
}

func isKey(a spec.Auth) bool { return a.Kind == spec.AuthHeader && !isSession(a) }
func isSession(a spec.Auth) bool {
	return a.Kind != spec.AuthNone && !strings.HasPrefix(a.ValueFrom, "store:")
}
func hasForm(a spec.Auth) bool { return a.Login != nil }

// choose picks the auth entry, and the way to get its secret.
func (s *signIn) choose() (obtain func(context.Context) (string, error), err error) {
	pick := func(wanted func(spec.Auth) bool) bool {
		if i := slices.IndexFunc(s.spec.Auth, wanted); i >= 0 {
			s.auth = &s.spec.Auth[i]
		}
		return s.auth != nil
	}
	var secrets []string
	for _, a := range s.spec.Auth {
		if a.Kind != spec.AuthNone && !slices.Contains(secrets, a.Secret()) {
			secrets = append(secrets, a.Secret())
		}
	}
	lacks := func(what string) error {
		if secrets == nil {
			return types.Errorf(types.BadRequest, "%s has no way to sign in", s.Site).Fix("add an auth entry to its definition")
		}
		return types.Errorf(types.BadRequest, "%s has no %s", s.Site, what).
			Fix("%s", remedy.Login(s.Site, s.Account).With("--secret", secrets[0]))
	}
	switch {
	case s.Browser || s.URL != "" || s.Read == nil:
		if !pick(isSession) {
			return nil, lacks("session to take from a browser")
		}
		return s.inWindow, nil
	case s.User != "":
		if !pick(hasForm) {
			return nil, lacks("login form in its definition")
		}
		return s.byForm, nil
	case s.Secret != "":
		if !pick(func(a spec.Auth) bool {
			return a.Kind != spec.AuthNone && (a.Secret() == s.Secret || a.Name == s.Secret)
		}) {
			return nil, lacks(fmt.Sprintf("secret called %q%s", s.Secret, text.DidYouMean(s.Secret, secrets)))
		}
		return s.typed, nil
	case s.Piped && pick(isKey):
		return s.typed, nil
	case pick(hasForm):
		return s.byForm, nil
	case pick(isSession):
		return s.inWindow, nil
	case pick(isKey):
		return s.typed, nil
	}
	return nil, lacks("")
}

func (s *signIn) typed(ctx context.Context) (string, error) {
	prompt := fmt.Sprintf("%s for %s/%s", s.auth.Secret(), s.Site, s.Account)
	if s.auth.Scheme == "basic" {
		prompt += ", as user:password"
	}
	value, err := s.Read(ctx, prompt)
	if value = strings.TrimSpace(value); err == nil && (value == "" || s.auth.Scheme == "basic" && !strings.Contains(value, ":")) {
		err = types.Errorf(types.BadRequest, "no %s was given", prompt).
			Fix("type it at the prompt, or pipe it in: echo \"$KEY\" | %s", remedy.Login(s.Site, s.Account).Command())
	}
	return value, err
}

func (s *signIn) verifyingRead() string {
	for _, a := range s.spec.Auth {
		if a.Verify != "" && a.Secret() == s.auth.Secret() {
			return a.Verify
		}
	}
	return ""
}

// verify tries value with the definition's verify read, if it has one.
func (s *signIn) verify(ctx context.Context, value string) error {
	read := s.verifyingRead()
	if read == "" {
		return nil
	}
	secret := credential.Identity{Spec: s.spec, Auth: s.auth}.NewSecret(value)
	switch r := trial.Read(ctx, s.home, runtime.Trial{
		Request: runtime.Request{Action: read, Account: s.Account}, Spec: s.spec, Stage: types.StageSetup,
		Secrets: map[string]vault.Secret{s.auth.Secret(): secret},
	}); {
	case r.Status == types.AuthRequired:
		return types.Errorf(types.AuthRequired, "%s does not accept that %s, so it was not stored", s.Site, s.auth.Secret()).
			Fix("check it, and %s again", remedy.Login(s.Site, s.Account)).With(types.Details{UpstreamStatus: r.UpstreamStatus})
	case r.Err != nil:
		return r.Err
	}
	return nil
}
