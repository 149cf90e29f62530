// Package credential signs requests in, and keeps a sign-in alive.
//
// A [Credential] is one secret as its kind understands it: a key, a user name and
// password for Basic or Digest, a [Session], or an OAuth [Grant]. [Parse] picks
// the kind for an auth entry.
//
// To send requests, ask a [Store] for the [net.Credential] of an [Identity]. It
// stores what the site renews, and renews what runs out, once across processes.
package credential

import (
	"context"
	"fmt"
	"net/url"
	"time"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// A Credential is a secret in use.
type Credential interface {
	// Apply fills in req.Credential, and adds to req.Cookies. It fails if the
	// secret cannot be sent at now.
	Apply(req *net.Request, now time.Time) error
	// Hide teaches r the values that must never be shown.
	Hide(r *redact.Redactor)
	// Encode returns the credential as the value of a secret.
	Encode() string
	// Expires returns when the person must sign in again, or zero if that is not known.
	Expires() time.Time
}

// A rotating credential is renewed by the site's answers.
type rotating interface {
	// absorb takes in the cookies that an answer set, and reports whether that is
	// worth storing.
	absorb(sent, now net.Jar, at time.Time) bool
}

// A renewable credential is renewed by a request of itda's own.
type renewable interface {
	// due reports whether it must be renewed before a request with this effect.
	due(effect types.Effect, now time.Time) bool
	// renew sends that request, with the name, pace and certificate of like.
	renew(ctx context.Context, via Sender, like *net.Request) error
	// refused notes a 401, and reports whether sending again may get past it.
	refused(resp *net.Response, now time.Time) bool
}

// An Identity is one account's use of one auth entry.
type Identity struct {
	Spec    *spec.Spec // a validated definition
	Auth    *spec.Auth
	Account string
}

// Parse reads value, which is what Encode wrote or what a person gave.
func Parse(id Identity, value string) Credential {
	switch a := id.Auth; {
	case a.Kind == spec.AuthBrowser:
		return parseSession(id, value)
	case a.Kind == spec.AuthOAuth:
		return parseGrant(id, value)
	case a.Kind == spec.AuthQuery:
		return queryKey{token(value), a.Key}
	case a.Kind == spec.AuthBody:
		return bodyKey{token(value)}
	case a.Scheme == spec.SchemeBasic && IsWholeHeader(value):
		return headerKey{token(value), a.Header, ""}
	case a.Scheme == spec.SchemeBasic:
		return basic{password(value), a.Header}
	case a.Scheme == spec.SchemeDigest:
		return &digestPassword{password: password(value), id: id}
	default:
		return headerKey{token(value), a.HeaderOf(value), a.Prefix}
	}
}

// Key returns where id's secret is stored.
func (id Identity) Key() vault.Key {
	return vault.Key{Site: id.Spec.Site.Name, Account: id.Account, Name: id.Auth.Secret()}
}

// Scope returns an address that id's credential may go to.
func (id Identity) Scope() *url.URL {
	scope, _ := address.Parse(id.Spec.ScopeOf(id.Auth)) // the definition was validated
	return scope
}

// NewSecret binds value to where id sends it, so that a definition which is later
// pointed elsewhere does not inherit it.
func (id Identity) NewSecret(value string) vault.Secret {
	return vault.Secret{Value: value, Scope: id.Auth.Reach(id.Scope()), Expires: Parse(id, value).Expires()}
}

// Describe says what id's secret is and where it goes, for a person to review.
func (id Identity) Describe() string {
	a := id.Auth
	reach := a.Reach(id.Scope())
	switch a.Kind {
	case spec.AuthBrowser:
		return "your session, sent to " + reach
	case spec.AuthOAuth:
		return fmt.Sprintf("an OAuth token from %s, sent to %s", originOf(a.TokenURL), reach)
	case spec.AuthBody:
		return fmt.Sprintf("your %s, sent as %s in the body of changes to %s", a.Secret(), a.Key, reach)
	case spec.AuthQuery:
		return fmt.Sprintf("your %s, sent as ?%s= to %s", a.Secret(), a.Key, reach)
	default:
		return fmt.Sprintf("your %s, sent as %s to %s", a.Secret(), a.Header, reach)
	}
}

// LoginPage returns the request for the page that login.path names, or else for
// the definition's base.
func (id Identity) LoginPage() (*net.Request, error) {
	s, op, path := id.Spec, &spec.Operation{}, "/"
	if id.Auth.Login != nil {
		path = id.Auth.Login.Path
	}
	if base, err := address.Parse(s.Site.BaseURL); err != nil || !address.SameOrigin(base, id.Scope()) {
		op.BaseURL = address.Origin(id.Scope())
	}
	page, err := s.RenderStep(spec.Values{Op: op}, spec.Step{Path: path})
	if err != nil {
		return nil, err
	}
	return &net.Request{
		URL: page.URL, Header: page.Header,
		Name: s.Site.Name, Interval: s.Defaults.Interval, Timeout: s.Defaults.Timeout,
	}, nil
}

// signedOut reports a secret that cannot be used, for a reason that follows its name.
func (id Identity) signedOut(format string, args ...any) error {
	args = append([]any{id.Auth.Secret(), id.Spec.Site.Name}, args...)
	return types.Errorf(types.AuthRequired, "the %s for %s "+format, args...).
		Fix("to sign in again, %s", remedy.Login(id.Spec.Site.Name, id.Account))
}
