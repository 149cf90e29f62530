package net

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/address"
)

// A Credential signs a request in, by a header, by a key in its query, or by
// the request's Cookies alone.
type Credential struct {
	Account  string
	Revision string   // changes with the secret, and is safe to store
	Scope    *url.URL // a header goes only to its origin, a query key only to its site

	Header   string
	QueryKey string
	Value    string
}

// Apply adds c to a request for u, if u is within its scope, and returns the
// address to ask for. A nil Credential adds nothing.
func (c *Credential) Apply(u *url.URL, header http.Header) *url.URL {
	switch {
	case c == nil:
	case c.Header != "" && address.SameOrigin(c.Scope, u):
		header.Set(c.Header, c.Value)
	case c.QueryKey != "" && address.SameSite(c.Scope, u) && (u.Scheme == "https" || c.Scope.Scheme != "https"):
		key := url.QueryEscape(c.QueryKey) + "="
		pairs := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(pair string) bool { return pair == "" || strings.HasPrefix(pair, key) })
		signed := *u
		signed.RawQuery = strings.Join(append(pairs, key+url.QueryEscape(c.Value)), "&")
		return &signed
	}
	return u
}
