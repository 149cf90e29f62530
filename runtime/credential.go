package runtime

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// A Session is the secret of a browser auth entry.
type Session struct {
	Cookies net.Jar `json:"cookies,omitempty"`
	Query   string  `json:"query,omitempty"` // the value of a query: session
}

// Encode returns s as the value of a secret.
func (s Session) Encode() string {
	data, _ := json.Marshal(s) // strings and times always marshal
	return string(data)
}

// sessionOf reads what Encode wrote, or what a person put in a variable: a
// Cookie header, or a query session's value.
func sessionOf(a *spec.Auth, value string, scope *url.URL) Session {
	var s Session
	if strings.HasPrefix(value, "{") && json.Unmarshal([]byte(value), &s) == nil {
		return s
	}
	kind, key := a.Source()
	switch {
	case kind == "query":
		return Session{Query: strings.TrimPrefix(value, key+"=")}
	case kind == "cookie" && !strings.Contains(strings.TrimRight(value, "="), "="):
		value = key + "=" + value
	}
	return Session{Cookies: net.ParseJar(strings.TrimPrefix(value, "Cookie:"), scope)}
}

// NewSecret binds value to where a sends it, so that a definition which is later
// pointed elsewhere does not inherit it.
func NewSecret(s *spec.Spec, a *spec.Auth, value string) vault.Secret {
	secret := vault.Secret{Value: value, Expires: jwtExpiry(value)}
	if scope, err := address.Parse(s.ScopeOf(a)); err == nil && a.Kind == spec.AuthBrowser {
		secret.Scope = address.Site(scope)
	} else if err == nil {
		secret.Scope = address.Origin(scope)
	}
	return secret
}

// jwtExpiry returns when token runs out, if it is a JWT that says so.
func jwtExpiry(token string) time.Time {
	var claims struct{ Exp float64 }
	if parts := strings.Split(token, "."); len(parts) == 3 {
		payload, _ := base64.RawURLEncoding.DecodeString(strings.TrimRight(parts[1], "="))
		if json.Unmarshal(payload, &claims) == nil && claims.Exp > 0 && claims.Exp < 1<<37 {
			return time.Unix(int64(claims.Exp), 0).UTC()
		}
	}
	return time.Time{}
}

// Credential turns the secret of an auth entry into what a request carries.
func (p *Parts) Credential(s *spec.Spec, a *spec.Auth, account string, secret vault.Secret) (*net.Credential, net.Jar, error) {
	signedOut := func(format string, args ...any) (*net.Credential, net.Jar, error) {
		return nil, nil, types.Errorf(types.AuthRequired, format, args...).
			Fix("sign in again: %s", remedy.Login(s.Site.Name, account))
	}
	scope, err := address.Parse(s.ScopeOf(a))
	if err != nil {
		return nil, nil, err
	}
	now, bound := p.Clock.Now(), NewSecret(s, a, secret.Value)
	switch {
	case !secret.FromEnv && secret.Scope != bound.Scope:
		return signedOut("the stored %s was given for %s, and the definition now sends it to %s", a.Secret(), secret.Scope, bound.Scope)
	case !bound.Expires.IsZero() && bound.Expires.Before(now):
		return signedOut("the sign-in to %s expired at %s", s.Site.Name, bound.Expires.Format(time.RFC3339))
	case !httpguts.ValidHeaderFieldValue(secret.Value):
		return signedOut("the %s for %s holds a line break or a control character", a.Secret(), s.Site.Name)
	}
	credential := &net.Credential{Account: account, Revision: secret.Revision, Scope: scope}
	if a.Kind == spec.AuthHeader {
		credential.Header, credential.Value = a.Header, a.Prefix+strings.TrimPrefix(secret.Value, a.Prefix)
		if a.Scheme == "basic" {
			credential.Value = "Basic " + base64.StdEncoding.EncodeToString([]byte(secret.Value))
		}
		return credential, nil, nil
	}
	session := sessionOf(a, secret.Value, scope)
	if kind, key := a.Source(); kind == "query" && session.Query != "" {
		credential.QueryKey, credential.Value = key, session.Query
	}
	cookies := session.Cookies.Within(scope, now)
	if len(cookies) == 0 && credential.Value == "" {
		return signedOut("the session for %s has no cookie left", s.Site.Name)
	}
	return credential, cookies, nil
}

// signIn finds the call's credential, and teaches the redactor the account's secrets.
func (c *call) signIn(ctx context.Context) error {
	own := c.spec.AuthOf(c.op)
	c.hideSiteSecrets(ctx)
	if own == nil {
		return nil
	}
	secret, found, err := c.secret(ctx, own)
	switch {
	case err != nil:
		return err
	case !found && own.Optional && c.account() == types.DefaultAccount:
		return nil
	case !found:
		return types.Errorf(types.AuthRequired, "%s needs a sign-in, and account %s has no %s", c.op.Name, c.account(), own.Secret()).
			Fix("%s, or set %s", remedy.Login(c.spec.Site.Name, c.account()), c.key(own).Variable())
	}
	c.record.Account = c.account()
	c.credential, c.cookies, err = c.Credential(c.spec, own, c.account(), secret)
	return err
}

func (c *call) key(a *spec.Auth) vault.Key {
	return vault.Key{Site: c.spec.Site.Name, Account: c.account(), Name: a.Secret()}
}

func (c *call) secret(ctx context.Context, a *spec.Auth) (secret vault.Secret, found bool, err error) {
	if secret, found = c.unsaved[a.Secret()]; !found {
		secret, found, err = c.Vault.Get(ctx, c.key(a))
	}
	if found {
		c.hideSecret(a, secret.Value)
	}
	return secret, found, err
}
