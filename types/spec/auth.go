package spec

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/itda-go/itda/types/address"
)

// The kinds of [Auth].
const (
	AuthNone    = "none"
	AuthHeader  = "header"
	AuthQuery   = "query"
	AuthBody    = "body"
	AuthBrowser = "browser"
	AuthOAuth   = "oauth"
)

// The schemes of a header that carries a user name and a password.
const (
	SchemeBasic  = "basic"
	SchemeDigest = "digest"
)

// The flows of OAuth 2.
const (
	FlowCode     = "code"
	FlowDevice   = "device"
	FlowClient   = "client"
	FlowPassword = "password"
)

// The names under which secrets are stored, unless value_from gives another.
const (
	SessionSecret = "session"
	OAuthSecret   = "oauth"
	// No key can have a dot in its name, so no definition can have this sent.
	CertificateSecret = "certificate.pem"
)

// An Auth is one way to sign in.
type Auth struct {
	Name          string `yaml:"name,required"`
	Kind          string `yaml:"kind,required" enum:"none header query body browser oauth"`
	Header        string `yaml:"header" doc:"the header that carries the secret"`
	Prefix        string `yaml:"prefix" doc:"text ahead of the secret"`
	Scheme        string `yaml:"scheme" enum:"basic digest" doc:"the secret is user:password"`
	HeaderFor     []Pair `yaml:"header_for,flow" doc:"other headers, each with the pattern of the secrets that go in it"`
	UserLabel     string `yaml:"user_label" doc:"what the site calls the user name of a scheme"`
	PasswordLabel string `yaml:"password_label" doc:"what it calls the password"`
	Key           string `yaml:"key" doc:"the key in the query or the body that carries the secret"`
	ValueFrom     string `yaml:"value_from" doc:"store:<site>/<key>, storage:<key>, cookie:<name> or query:<key>"`

	Flow         string   `yaml:"flow" enum:"code device client password" doc:"how OAuth gets its first token"`
	ClientID     string   `yaml:"client_id"`
	Scopes       []string `yaml:"scopes,flow"`
	TokenURL     string   `yaml:"token_url"`
	AuthorizeURL string   `yaml:"authorize_url" doc:"for the code flow"`
	RedirectURL  string   `yaml:"redirect_url" doc:"the loopback address that the code flow returns to"`
	DeviceURL    string   `yaml:"device_url" doc:"for the device flow"`

	Origin   string `yaml:"origin" doc:"where the credential goes, if not to the site's own origin"`
	Login    *Login `yaml:"login,flow" doc:"the page where the site asks for a password"`
	Optional bool   `yaml:"optional" doc:"go anonymous when there is no credential"`
	Verify   string `yaml:"verify" doc:"a read that fails when the credential is dead"`
}

// Login says where a site asks for a password.
type Login struct {
	Path     string `yaml:"path,required" doc:"the page that asks"`
	User     string `yaml:"user" doc:"the user name's field in its form"`
	Password string `yaml:"password" doc:"the password's field in its form"`
	Scripted bool   `yaml:"scripted" doc:"scripts draw or send the form, so it is filled in the hidden browser"`
}

// AuthOf returns the way op signs in, or nil if it is anonymous.
func (s *Spec) AuthOf(op *Operation) *Auth {
	return find(s.Auth, func(a *Auth) bool { return a.Name == op.Auth && a.HasSecret() })
}

// VerifyOf returns the read that tries a's secret, which another entry with that
// secret may declare, or "".
func (s *Spec) VerifyOf(a *Auth) string {
	for _, other := range s.Auth {
		if a.Verify == "" && other.Verify != "" && other.Secret() == a.Secret() {
			return other.Verify
		}
	}
	return a.Verify
}

// ScopeOf returns an address that a's credential may go to; see [Auth.Reach].
func (s *Spec) ScopeOf(a *Auth) string {
	if a.SendsCookies() {
		return cmp.Or(a.Origin, s.Site.SourceURL, s.Site.BaseURL)
	}
	return cmp.Or(a.Origin, s.Site.BaseURL)
}

// Reach returns how far a credential that was given for u goes: cookies to its
// site, and anything else to its origin.
func (a *Auth) Reach(u *url.URL) string {
	if a.SendsCookies() {
		return address.Site(u)
	}
	return address.Origin(u)
}

// HasScriptedLogin reports whether a's secret comes from a form that needs a browser.
func (a *Auth) HasScriptedLogin() bool { return a.Login != nil && a.Login.Scripted }

// HasSecret reports whether a signs in at all.
func (a *Auth) HasSecret() bool { return a.Kind != AuthNone }

// SendsCookies reports whether a's secret is the site's cookies.
func (a *Auth) SendsCookies() bool { return a.Kind == AuthBrowser }

// IsSession reports whether a's secret is what a browser holds after a sign-in:
// cookies, or a token in a page's storage.
func (a *Auth) IsSession() bool {
	source, _ := a.Source()
	return a.SendsCookies() || source == "storage"
}

// IsStored reports whether a's secret has a name of its own in the vault.
func (a *Auth) IsStored() bool { return a.HasSecret() && !a.IsSession() }

// Source splits ValueFrom into its kind (store, storage, cookie or query) and the rest.
func (a *Auth) Source() (kind, key string) {
	kind, key, _ = strings.Cut(a.ValueFrom, ":")
	return kind, key
}

// Secret returns the name under which a's credential is stored.
func (a *Auth) Secret() string {
	if kind, key := a.Source(); kind == "store" {
		return key[strings.Index(key, "/")+1:]
	}
	if a.Kind == AuthOAuth {
		return OAuthSecret
	}
	return SessionSecret
}

func (a *Auth) normalize() {
	trim(&a.Name, &a.Header, &a.Key, &a.ValueFrom, &a.Verify)
	trim(&a.ClientID, &a.TokenURL, &a.AuthorizeURL, &a.RedirectURL, &a.DeviceURL)
	a.Origin = strings.TrimRight(strings.TrimSpace(a.Origin), "/")
}
