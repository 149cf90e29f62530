package login

import (
	"cmp"
	"context"
	"net/http"
	"net/url"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/screen"
	"github.com/itda-go/itda/types/spec"
)

// A Site is one that has no definition yet.
type Site struct {
	// Request is for the page that the person wants, with the definition's Name.
	// The password goes only to that page's site.
	Request net.Request
	// Answer is what the page answered without a sign-in, and Refusal what that amounts to.
	Answer  *net.Response
	Refusal error
	// PasswordFlow, if set, returns the OAuth entry that the site's description of
	// its API gives for the password flow, or nil. It is asked when there is no form.
	PasswordFlow func(context.Context) *spec.Auth
}

// A Way is a sign-in that worked, and how a definition repeats it.
type Way struct {
	Auth   spec.Auth
	Origin string       // where the credential goes
	Secret vault.Secret // not stored yet
	// Landing is the page that the site showed once signed in, or nil.
	Landing *url.URL
	// Beside are the other frames, if that page is the first of a frameset.
	Beside []*url.URL
	// Storage and Cookies are what else an application needs to see that it is signed in.
	// They are never stored.
	Storage screen.Storage
	Cookies net.Jar
}

// Discover finds where site asks for a password, and signs the person in there.
func Discover(ctx context.Context, h *home.Home, site Site, answers Answers, p person.Person) (*Way, error) {
	if err := h.Vault.Ready(ctx); err != nil {
		return nil, err
	}
	byHand := remedy.Record(install.Shareable(site.Request.URL)).With("--install")
	a := &attempt{Answers: answers, home: h, person: p, name: site.Request.Name, instead: byHand}
	way, err := a.discover(ctx, site)
	if err != nil {
		return nil, err
	}
	way.Secret.User = a.User
	if a.User == "" { // the site asks only for a password
		p.Tell("Signed in.")
	} else {
		person.Tell(p, "Signed in as %s.", a.User)
	}
	return way, nil
}

func (a *attempt) discover(ctx context.Context, site Site) (*Way, error) {
	t := a.newTab(site.Request, nil)
	found, obstacle := t.findPrompt(ctx, t.show(site.Answer, site.Refusal))
	switch {
	case found != nil && found.form != nil:
		return t.discoverForm(ctx, found, site)
	case found != nil:
		// An API beside an application may ask too, for a password that the application itself does not go by.
		if isGuess(found.URL) && found.page == nil && site.Refusal == nil && t.scriptedPages != nil {
			if way, err := t.discoverScripted(ctx, t.scriptedPages[0]); way != nil || err != nil {
				return way, err
			}
		}
		return t.discoverScheme(ctx, found)
	case obstacle != nil && !Wanted(obstacle):
		return nil, obstacle
	}
	if site.PasswordFlow != nil {
		if auth := site.PasswordFlow(ctx); auth != nil {
			return t.discoverFlow(ctx, auth)
		}
	}
	for _, u := range t.scriptedPages {
		if way, err := t.discoverScripted(ctx, u); way != nil || err != nil {
			return way, err
		}
	}
	if types.CodeOf(site.Refusal) == types.NotFound {
		return nil, cmp.Or(obstacle, site.Refusal)
	}
	if obstacle == nil && site.Refusal == nil {
		return nil, types.AsError(t.noForm()).
			Fix("leave out --user to draft what anyone can see; or sign in yourself, in a browser window: %s", t.instead)
	}
	return nil, cmp.Or(obstacle, t.noForm())
}

// identity returns auth as a definition of the site at u would have it.
func (t *tab) identity(auth *spec.Auth, u *url.URL) credential.Identity {
	definition := &spec.Spec{Site: spec.Site{Name: t.name, BaseURL: address.Origin(u)}}
	return credential.Identity{Spec: definition, Auth: auth, Account: types.DefaultAccount}
}

func wayOf(id credential.Identity, value string) *Way {
	return &Way{Auth: *id.Auth, Origin: id.Spec.Site.BaseURL, Secret: id.NewSecret(value)}
}

// pathOf returns u's path and query, without what may be a secret.
func pathOf(u *url.URL) string {
	shareable, _ := url.Parse(install.Shareable(u)) // it was a URL a moment ago
	return shareable.RequestURI()
}

func (t *tab) discoverForm(ctx context.Context, found *prompt, site Site) (*Way, error) {
	t.site = found.URL
	if isLeftToScripts(found.form) && found.page.HasScripts() {
		if way, err := t.discoverScripted(ctx, found.URL); way != nil || err != nil {
			return way, err
		}
	}
	f := &formSignIn{tab: t, wasRefused: Wanted(site.Refusal)}
	witness := site.Request.URL
	if address.IsSignIn(witness) { // it may show its form to anyone
		witness = witness.ResolveReference(&url.URL{Path: "/"})
	}
	landing, err := f.run(ctx, found, witness)
	if err != nil && f.wentNowhere { // the page's scripts send it somewhere else
		t.Read = func(context.Context, string) (string, error) { return f.password, nil }
		if way, failure := t.discoverScripted(ctx, found.URL); way != nil || failure != nil {
			return way, failure
		}
	}
	if err != nil {
		return nil, err
	}
	f.fields.Path = pathOf(found.URL)
	auth := &spec.Auth{Name: spec.SessionSecret, Kind: spec.AuthBrowser, Login: &f.fields}
	session := credential.Session{Cookies: f.cookies()}
	if cookie := f.newCookie(); cookie != "" {
		auth.ValueFrom = "cookie:" + cookie
	} else if key, value := f.sessionInAddresses(landing, isSessionKey); key != "" {
		auth.ValueFrom, session.Query = "query:"+key, value
	}
	way := wayOf(t.identity(auth, found.URL), session.Encode())
	if landing.Status == http.StatusOK && landing.page != nil && f.trail != nil && t.isOwn(landing.URL) {
		way.Landing, way.Beside = landing.URL, f.frames[min(len(f.frames), 1):]
	}
	return way, nil
}

func (t *tab) discoverScheme(ctx context.Context, found *prompt) (*Way, error) {
	way, landing, err := t.answerScheme(ctx, found)
	if err != nil {
		return nil, err
	}
	f := &formSignIn{tab: t, before: t.next.Cookies}
	if f.goesOnBySession(ctx, found, landing) {
		auth := &spec.Auth{Name: spec.SessionSecret, Kind: spec.AuthBrowser, Login: way.Auth.Login}
		if cookie := f.newCookie(); cookie != "" {
			auth.ValueFrom = "cookie:" + cookie
		}
		way = wayOf(t.identity(auth, found.URL), credential.Session{Cookies: t.cookies()}.Encode())
	}
	if landing.Status == http.StatusOK && address.SameOrigin(landing.URL, found.URL) {
		way.Landing = landing.URL
	}
	return way, nil
}

// answerScheme opens a page that asks by Basic or Digest with the person's password.
func (t *tab) answerScheme(ctx context.Context, found *prompt) (*Way, *net.Response, error) {
	value, err := t.askUserAndPassword(ctx, found.URL)
	if err != nil {
		return nil, nil, err
	}
	id := t.identity(t.schemeAuth(found.scheme), found.URL)
	id.Auth.Login = &spec.Login{Path: pathOf(found.URL)}
	req := t.next
	req.URL = found.URL
	landing, err := t.openWith(ctx, id, value, req)
	return wayOf(id, value), landing, err
}

func (t *tab) schemeAuth(scheme string) *spec.Auth {
	return &spec.Auth{
		Name: scheme, Kind: spec.AuthHeader, Header: "Authorization", Scheme: scheme, ValueFrom: "store:" + t.name + "/password",
	}
}

// goesOnBySession reports whether the site asks for the password only at its
// sign-in page, and knows the person by a cookie from there on.
func (f *formSignIn) goesOnBySession(ctx context.Context, found *prompt, landing *net.Response) bool {
	f.next.Cookies = landing.Cookies
	if !address.IsSignIn(found.URL) || len(f.cookies()) == 0 {
		return false
	}
	witness := landing.URL
	if address.IsSignIn(witness) {
		witness = witness.ResolveReference(&url.URL{Path: "."})
	}
	v, err := f.open(ctx, witness)
	return err == nil && f.standingOn(v) == signedIn
}

func (t *tab) discoverFlow(ctx context.Context, auth *spec.Auth) (*Way, error) {
	tokenURL, err := address.Parse(auth.TokenURL)
	if err != nil {
		return nil, err
	}
	if isDowngrade := t.site.Scheme == "https" && tokenURL.Scheme != "https"; isDowngrade || !t.isOwn(tokenURL) {
		return nil, t.signsInElsewhere(tokenURL)
	}
	value, err := t.runFlow(ctx, auth, t.next)
	if err != nil {
		return nil, err
	}
	return wayOf(t.identity(auth, t.site), value), nil
}
