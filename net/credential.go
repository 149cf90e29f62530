package net

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
)

// A Credential signs a request in, by a header, by a key in its query, or by
// the request's Cookies alone.
type Credential struct {
	Account string
	// Revision tells one sign-in from the next, and is safe to store. A renewal
	// does not change it.
	Revision string
	Scope    *url.URL // the origin that Value goes to
	SiteWide bool     // Value is a session, and goes to all of Scope's site

	Header   string
	QueryKey string
	Value    string

	Keeper Keeper // nil for a credential that never changes
}

// A Keeper keeps a credential current. Sign and Observe run while the site's turn
// is held, so each request carries what the one before it was given, whichever
// process sent that.
type Keeper interface {
	// Renew runs before req waits for its turn, so it may send requests of its own.
	Renew(ctx context.Context, req *Request, effect types.Effect) error
	// Sign sets the Credential and adds to the Cookies of req, which is a copy.
	Sign(ctx context.Context, req *Request) error
	// Observe is given the answer to a request that Sign has signed. It reports
	// whether that is a refusal which the next Renew or Sign will mend.
	Observe(ctx context.Context, sent Jar, resp *Response) (mendable bool)
}

// Apply adds c to a request for u, if u is within its scope, and returns the
// address to ask for. A nil Credential adds nothing.
func (c *Credential) Apply(u *url.URL, header http.Header) *url.URL {
	switch {
	case c == nil || c.Value == "" || !c.reaches(u):
	case c.Header != "":
		header.Set(c.Header, c.Value)
	case c.QueryKey != "":
		return withQueryKey(u, c.QueryKey, c.Value)
	}
	return u
}

func (c *Credential) reaches(u *url.URL) bool {
	if !c.SiteWide {
		return address.SameOrigin(c.Scope, u)
	}
	isDowngrade := c.Scope.Scheme == "https" && u.Scheme != "https"
	return address.SameSite(c.Scope, u) && !isDowngrade
}

func withQueryKey(u *url.URL, key, value string) *url.URL {
	start := url.QueryEscape(key) + "="
	pairs := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(pair string) bool {
		return pair == "" || strings.HasPrefix(pair, start)
	})
	signed := *u
	signed.RawQuery = strings.Join(append(pairs, start+url.QueryEscape(value)), "&")
	return &signed
}

// keeper returns the Keeper of r's credential, or one that does nothing.
func (r *Request) keeper() Keeper {
	if r.Credential == nil || r.Credential.Keeper == nil {
		return unchanging{}
	}
	return r.Credential.Keeper
}

type unchanging struct{}

func (unchanging) Renew(context.Context, *Request, types.Effect) error { return nil }
func (unchanging) Sign(context.Context, *Request) error                { return nil }
func (unchanging) Observe(context.Context, Jar, *Response) bool        { return false }

// AuthSchemes returns the schemes that r's WWW-Authenticate header offers, in
// lower case.
func (r *Response) AuthSchemes() []string {
	var schemes []string
	for _, challenge := range r.AuthChallenges() {
		scheme, _, _ := strings.Cut(challenge, " ")
		schemes = append(schemes, strings.ToLower(scheme))
	}
	return schemes
}

// UnsupportedScheme returns an error if r asks for a Windows sign-in, and for none
// that itda can give.
func (r *Response) UnsupportedScheme() error {
	names := map[string]string{"ntlm": "NTLM", "negotiate": "Negotiate (Kerberos)"}
	var asked []string
	for _, scheme := range r.AuthSchemes() {
		name, isWindows := names[scheme]
		if !isWindows {
			return nil
		}
		asked = append(asked, name)
	}
	if asked == nil || r.Status != http.StatusUnauthorized {
		return nil
	}
	how := strings.Join(slices.Compact(asked), " or ")
	err := refused(r, types.AuthRequired, "%s asks for a Windows sign-in by %s, which itda does not support", r.URL.Host, how).
		Fix("ask the site's owner for a token, or to allow Basic sign-in over HTTPS")
	err.Paused = new(false)
	return err
}

// AuthChallenges returns each challenge of r's WWW-Authenticate header, with its
// parameters. One line may hold several (RFC 9110, 11.6.1).
func (r *Response) AuthChallenges() []string {
	var challenges [][]string
	for _, part := range splitOutsideQuotes(strings.Join(r.Header.Values("WWW-Authenticate"), ",")) {
		word, rest, _ := strings.Cut(part, " ")
		isParameter := strings.Contains(word, "=") || strings.HasPrefix(strings.TrimSpace(rest), "=")
		if last := len(challenges) - 1; isParameter && last >= 0 {
			challenges[last] = append(challenges[last], part)
		} else if part != "" {
			challenges = append(challenges, []string{part})
		}
	}
	joined := make([]string, len(challenges))
	for i, parts := range challenges {
		joined[i] = strings.Join(parts, ", ")
	}
	return joined
}

func splitOutsideQuotes(list string) []string {
	var parts []string
	start, quoted := 0, false
	for i := 0; i < len(list); i++ {
		switch {
		case quoted && list[i] == '\\':
			i++
		case list[i] == '"':
			quoted = !quoted
		case list[i] == ',' && !quoted:
			parts = append(parts, strings.TrimSpace(list[start:i]))
			start = i + 1
		}
	}
	return append(parts, strings.TrimSpace(list[start:]))
}
