package recording

import (
	"cmp"
	"encoding/base64"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/pagetoken"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// looksLikeSignIn reports whether c signs in or out, or renews a token.
func (c *call) looksLikeSignIn() bool {
	last, _ := route.CutExtension(strings.ToLower(path.Base(c.url.Path)))
	named := func(words string) bool {
		return slices.Contains(strings.Fields(words), text.Fold(last))
	}
	if named("logout logoff signout") {
		return true
	}
	found := false
	c.sent(func(name, _ string) {
		found = found || redact.IsPasswordName(name) || name == "grant_type" || name == "SAMLResponse"
	})
	renews := named("token refresh") && strings.Contains(strings.ToLower(c.url.Path), "auth") || named("refreshtoken session sessions")
	return c.Request.Method == "POST" && renews || !c.isGET() && (found || address.IsSignIn(c.url))
}

func (r *capture) sendsPassword(c *call) bool {
	return slices.ContainsFunc(c.form, func(p har.Param) bool { return r.controls[p.Name] == "password" })
}

// token returns the credential that c's headers carry, or nil.
func (c *call) token() *pagetoken.Token { return pagetoken.In(c.Request.Header) }

// secretOf returns t as a person would give it to itda.
func secretOf(t *pagetoken.Token) string {
	if decoded, err := base64.StdEncoding.DecodeString(t.Value); err == nil && t.IsBasic() {
		return string(decoded)
	}
	return t.Value
}

// findSessions works out what carried the session, and marks the calls that had it.
func (r *capture) findSessions() {
	signIn := slices.IndexFunc(r.calls, func(c *call) bool { return c.signsIn && !c.isGET() })
	r.cookie, r.queryKey = r.findCookie(signIn), r.findQueryKey(signIn)
	if r.cookie != "" && !redact.IsSessionName(r.queryKey) { // beside a cookie, it is likelier a tenant or a trace
		r.queryKey = ""
	}
	held := len(r.calls) > 0 && r.carries(r.calls[0]) != ""
	r.optional = signIn < 0 && !held
	for i, c := range r.calls {
		// Most sites set the cookie before anyone signs in.
		c.session = r.carries(c) != "" && (i > signIn || held && !address.IsSignIn(r.calls[0].url))
	}
}

// carries returns the session's value in c, or "".
func (r *capture) carries(c *call) string {
	carried, name := c.query, r.queryKey
	if name == "" {
		carried, name = cookies(c.Request.Header, "Cookie"), r.cookie
	}
	for _, p := range carried {
		if p.Name == name && name != "" {
			return p.Value
		}
	}
	return ""
}

// findCookie prefers a cookie that the sign-in set, whatever it is called.
func (r *capture) findCookie(signIn int) string {
	issued := map[string]bool{}
	for i := signIn; i >= 0 && i < len(r.calls) && (i == signIn || r.calls[i].signsIn); i++ {
		for _, p := range cookies(r.calls[i].Response.Header, "Set-Cookie") {
			issued[p.Name] = isOpaque(p.Value) && !redact.IsFormToken(p.Name)
		}
	}
	best, name := 0, ""
	for _, c := range r.calls[signIn+1:] {
		for _, p := range cookies(c.Request.Header, "Cookie") {
			rank := redact.SessionRank(p.Name)
			if issued[p.Name] {
				rank += 3
			}
			if rank > best {
				best, name = rank, p.Name
			}
		}
	}
	return name
}

func isOpaque(value string) bool { return value == hidden || redact.Opaque(value) }

// findQueryKey returns the key that the sign-in handed out, if every call after it has it.
func (r *capture) findQueryKey(signIn int) string {
	if signIn < 0 {
		return ""
	}
	later := slices.DeleteFunc(slices.Clone(r.calls[signIn+1:]), func(c *call) bool { return c.signsIn || address.IsSignIn(c.url) })
	if len(later) == 0 {
		return ""
	}
	landing := later[0]
	var handed []har.Param
	if to := r.calls[signIn].location(); to != nil {
		handed = pairs(to.RawQuery)
	}
	if landing.page != nil {
		for n := range landing.page.root.Descendants() {
			if to := landing.page.Resolve(attr(n, "href")); to != nil && address.SameOrigin(to, landing.url) {
				handed = append(handed, pairs(to.RawQuery)...)
			}
		}
		if len(later) > 1 {
			later = later[1:] // it hands the key out, and may have come without it
		}
	}
	for _, p := range handed {
		if isOpaque(p.Value) && !slices.ContainsFunc(later, func(c *call) bool { return !slices.Contains(c.query, p) }) {
			return p.Name
		}
	}
	return ""
}

// A carrier is how a token travels.
type carrier struct{ origin, header, prefix string }

func (c *call) carrier(t *pagetoken.Token) carrier {
	return carrier{address.Origin(c.url), t.Header, t.Prefix}
}

// storedTokens returns the storage key behind each carrier that has one. Storage
// holds only the latest token, and earlier calls may have sent one since renewed.
func (v *sortedCalls) storedTokens() map[carrier]string {
	keys := map[carrier]string{}
	for _, c := range v.calls {
		if t := c.token(); t != nil {
			keys[c.carrier(t)] = cmp.Or(pagetoken.PlaceOf(v.storage, t.Value), keys[c.carrier(t)])
		}
	}
	return keys
}

func (v *sortedCalls) keepsUnsentToken() bool {
	sent := map[string]bool{}
	for _, c := range v.calls {
		if t := c.token(); t != nil {
			key, _, _ := strings.Cut(pagetoken.PlaceOf(v.storage, t.Value), "#/")
			sent[key] = true
		}
	}
	for key, value := range v.storage {
		if !sent[key] && (redact.LooksSecret(value) || redact.IsCredentialName(key) && redact.Opaque(value)) {
			return true
		}
	}
	return false
}

// secrets returns the last value seen of each of s's credentials, from a call in its scope.
func (v *sortedCalls) secrets(s *spec.Spec) map[string]string {
	found := map[string]string{}
	for i := range s.Auth {
		a := &s.Auth[i]
		scope, err := address.Parse(s.ScopeOf(a))
		for _, c := range v.calls {
			switch t := c.token(); {
			case err != nil || c.signsIn:
			case a.Kind == spec.AuthHeader && t != nil && t.Header == a.Header && address.SameOrigin(c.url, scope):
				found[a.Name] = secretOf(t)
			case a.Kind == spec.AuthBrowser && c.session && v.queryKey != "":
				found[a.Name] = v.carries(c)
			case a.Kind == spec.AuthBrowser && c.session && address.SameSite(c.url, scope):
				found[a.Name] = strings.Join(c.Request.Header.Values("Cookie"), "; ")
			}
		}
	}
	maps.DeleteFunc(found, func(_, value string) bool { return strings.Contains(value, strings.TrimSuffix(hidden, ">")) })
	return found
}

// authOf returns the name of the auth entry for a call like c, or "".
func (r *drafter) authOf(c *call) string {
	t := c.token()
	if t == nil {
		return r.sessionOf(c)
	}
	a := spec.Auth{Name: "key", Kind: spec.AuthHeader, Header: t.Header, Prefix: t.Prefix}
	if key, stored := strings.CutPrefix(t.Value, hiddenInStorage); stored {
		a.Name, a.ValueFrom = "session", "storage:"+strings.TrimSuffix(key, ">")
	} else if t.IsBasic() {
		a.Name, a.Prefix, a.Scheme = "basic", "", spec.SchemeBasic
	}
	return r.addAuthFor(c, a)
}

// sessionOf returns the name of the auth entry for c's session, or "" if it had none.
func (r *drafter) sessionOf(c *call) string {
	if !c.session {
		return ""
	}
	a := spec.Auth{Name: "session", Kind: spec.AuthBrowser, ValueFrom: "cookie:" + r.cookie, Optional: r.optional}
	if r.queryKey != "" {
		a.ValueFrom = "query:" + r.queryKey
	}
	return r.addAuthFor(c, a)
}

func (r *drafter) addAuthFor(c *call, a spec.Auth) string {
	if a.Reach(c.url) != a.Reach(r.base) {
		a.Origin = address.Origin(c.url)
	}
	return r.AddAuth(a)
}
