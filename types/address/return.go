package address

import (
	"net/url"
	"strings"
)

// IsSignInFor reports whether u asks for a sign-in on behalf of a request for
// from. That takes more than a name: u must say where to come back to, or speak
// OAuth or SAML.
func IsSignInFor(u, from *url.URL) bool {
	query := u.Query()
	if query.Has("SAMLRequest") || query.Has("client_id") && query.Has("response_type") {
		return true
	}
	if !IsSignIn(u) {
		return false
	}
	for _, values := range query {
		back, err := from.Parse(values[0])
		if err == nil && strings.Contains(values[0], "/") && back.Path == from.Path {
			return true
		}
	}
	return false
}
