package setup

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/itda-go/itda/browser/window"
	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup/login"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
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
func (m *Manager) Login(ctx context.Context, in SignIn, p Person) (*SignedIn, error) {
	in.Account = cmp.Or(in.Account, types.DefaultAccount)
	if err := spec.CheckAccount(in.Account); err != nil {
		return nil, err
	}
	site, err := m.Sites.Load(in.Site)
	if err != nil {
		return nil, err
	}
	s := &signIn{Manager: m, SignIn: in, spec: site.Spec, person: p}
	obtain, err := s.choose()
	if err != nil {
		return nil, err
	}
	if err := m.Vault.Ready(ctx); err != nil {
		return nil, err
	}
	value, err := obtain(ctx)
	if err != nil {
		return nil, err
	}
	secret := runtime.NewSecret(s.spec, s.auth, value)
	_, cookies, err := m.Credential(s.spec, s.auth, in.Account, secret)
	if err != nil {
		return nil, err
	}
	if err := s.verify(ctx, value); types.CodeOf(err) == types.AuthRequired {
		return nil, err
	} else if err != nil {
		tell(p, "It could not be tried: %s.", err)
	}
	key := vault.Key{Site: in.Site, Account: in.Account, Name: s.auth.Secret()}
	return &SignedIn{in.Site, in.Account, len(cookies), key.Name}, m.remember(ctx, key, in.Label, secret, p)
}

// remember stores a secret, and ends all that rested on the one before.
func (m *Manager) remember(ctx context.Context, key vault.Key, label string, secret vault.Secret, p Person) error {
	if err := m.Vault.Put(ctx, key, label, secret); err != nil {
		return err
	}
	if used, _, _ := m.Vault.Get(ctx, key); used.FromEnv {
		tell(p, "Warning: %s is set, and calls will use it in place of what was just stored.", key.Variable())
	}
	if err := m.reset(ctx, key.Site, key.Account); err != nil { // the secret is stored all the same
		tell(p, "Warning: %s. Once that is mended, run `itda resume %s`.", err, key.Site)
	}
	return nil
}

// A signIn is one run of Login.
type signIn struct {
	*Manager
	SignIn
	spec   *spec.Spec
	auth   *spec.Auth
	person Person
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
			Fix("run `%s --secret %s` in a terminal", types.LoginCommand(s.Site, s.Account), secrets[0])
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
			Fix("type it at the prompt, or pipe it in: echo \"$KEY\" | %s", types.LoginCommand(s.Site, s.Account))
	}
	return value, err
}

func (s *signIn) byForm(ctx context.Context) (string, error) {
	if t, ok := s.person.(Terminal); ok && s.User == "" && s.auth.Login.User != "" {
		var err error
		if s.User, err = t.Ask(ctx, "User name on "+s.Site); err != nil {
			return "", err
		}
	}
	if s.User == "" && s.auth.Login.User != "" {
		return "", types.Errorf(types.BadRequest, "the sign-in form of %s needs a user name", s.Site).Fix("add --user <name>")
	}
	page, err := s.formPage()
	if err != nil {
		return "", err
	}
	form, err := login.Find(ctx, s.Runtime, *page, s.auth.Login)
	if err != nil {
		return "", err
	}
	queryKey := ""
	if kind, key := s.auth.Source(); kind == "query" {
		queryKey = key
	}
	outcome, err := submit(ctx, form, s.User, s.Site, queryKey, s.Read)
	if err != nil {
		return "", err
	}
	return outcome.Encode(), nil
}

// formPage returns the request for the page that login.path names.
func (s *signIn) formPage() (*net.Request, error) {
	op := &spec.Operation{}
	if base, scope := s.spec.Site.BaseURL, s.spec.ScopeOf(s.auth); !sameOrigin(base, scope) {
		u, _ := address.Parse(scope) // the definition was validated
		op.BaseURL = address.Origin(u)
	}
	page, err := s.spec.RenderStep(spec.Values{Op: op}, spec.Step{Path: s.auth.Login.Path})
	if err != nil {
		return nil, err
	}
	return &net.Request{URL: page.URL, Header: page.Header, Name: s.Site, Interval: s.spec.Defaults.Interval, Timeout: s.spec.Defaults.Timeout}, nil
}

func sameOrigin(a, b string) bool {
	first, err := address.Parse(a)
	second, otherErr := address.Parse(b)
	return err == nil && otherErr == nil && address.SameOrigin(first, second)
}

// submit asks for the password and sends the form.
func submit(ctx context.Context, form *login.Form, user, site, queryKey string, read SecretReader) (*login.Outcome, error) {
	password, err := read(ctx, fmt.Sprintf("Password for %s on %s (sent once to the form at %s, never saved)", user, site, form.Page.Host))
	if err != nil {
		return nil, err
	}
	if password == "" {
		return nil, types.Errorf(types.BadRequest, "no password was given").Fix("type it at the prompt, or pipe it in as the first line")
	}
	return form.Submit(ctx, user, password, queryKey)
}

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
	visit := window.Visit{Open: open, Site: scope, Enter: enter(waiting, s.person), Opened: func() {
		tell(s.person, "Sign in to %s in the browser window that just opened.", s.Site)
		s.person.Tell("If itda does not notice when you are signed in, press Enter here or close the window.")
	}}
	session, err := window.SignIn(ctx, s.browser, visit, func(now window.Session) bool {
		first = cmp.Or(first, &now)
		if value := secretIn(now, s.auth); value == "" || now.Page == nil || address.IsSignIn(now.Page) {
			return false
		} else if s.verifyingRead() != "" {
			return s.verify(ctx, value) == nil
		}
		// Most sites set their cookie before the sign-in, so it has to change.
		return markIn(now, s.auth) != markIn(*first, s.auth)
	})
	value := secretIn(session, s.auth)
	if err == nil && value == "" {
		err = types.Errorf(types.AuthRequired, "the window held no session of %s", s.Site).Fix("run it again, and finish signing in before you close the window")
	}
	return value, err
}

// markIn returns the one value that shows a sign-in by a, or "".
func markIn(session window.Session, a *spec.Auth) string {
	switch kind, key := a.Source(); {
	case kind == "cookie":
		return session.Cookies.Value(key)
	case kind == "query" && session.Page != nil:
		return session.Page.Query().Get(key)
	case kind == "storage":
		if quoted, err := jsontree.Parse([]byte(session.Storage[key])); err == nil && jsontree.Kind(quoted) == "string" {
			return jsontree.Text(quoted)
		}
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
		return runtime.Session{Cookies: session.Cookies, Query: markIn(session, a)}.Encode()
	case len(session.Cookies) == 0:
		return ""
	}
	return runtime.Session{Cookies: session.Cookies}.Encode()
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
	secret := runtime.NewSecret(s.spec, s.auth, value)
	switch r := s.try(ctx, runtime.Trial{
		Request: runtime.Request{Action: read, Account: s.Account}, Spec: s.spec, Stage: types.StageSetup,
		Secrets: map[string]vault.Secret{s.auth.Secret(): secret},
	}); {
	case r.Status == types.AuthRequired:
		return types.Errorf(types.AuthRequired, "%s does not accept that %s, so it was not stored", s.Site, s.auth.Secret()).
			Fix("check it, and run `%s` again", types.LoginCommand(s.Site, s.Account)).With(types.Details{UpstreamStatus: r.UpstreamStatus})
	case r.err != nil:
		return r.err
	}
	return nil
}
