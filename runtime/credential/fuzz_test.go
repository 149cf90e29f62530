package credential

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
)

func identityOf(auth spec.Auth) Identity {
	return Identity{Spec: &spec.Spec{Site: spec.Site{Name: "s", BaseURL: "https://example.com"}}, Auth: &auth}
}

func newRequest() *net.Request {
	return &net.Request{URL: &url.URL{Scheme: "https", Host: "example.com", Path: "/"}, Credential: &net.Credential{}}
}

// Whatever a person pastes is refused, or fits in a header.
func FuzzParse(f *testing.F) {
	f.Add("e30.eyJleHAiOjE5MDAwMDAwMDB9.c2ln")
	f.Add("ann:pass\r\nword")
	f.Add("sid=1; theme=dark")
	f.Add(`{"access_token":"a","refresh_token":"r","expiry":"2030-01-01T00:00:00Z"}`)
	f.Fuzz(func(t *testing.T, value string) {
		for _, auth := range []spec.Auth{
			{Kind: spec.AuthHeader, Header: "X-Key"},
			{Kind: spec.AuthHeader, Header: "Authorization", Scheme: spec.SchemeBasic},
			{Kind: spec.AuthOAuth},
			{Kind: spec.AuthBrowser},
		} {
			c, req := Parse(identityOf(auth), value), newRequest()
			c.Hide(&redact.Redactor{})
			c.Expires()
			if c.Apply(req, time.Time{}) == nil && !httpguts.ValidHeaderFieldValue(req.Credential.Value) {
				t.Errorf("as %s, it would send %q", auth.Kind, req.Credential.Value)
			}
		}
	})
}

// A Digest challenge is passed over, or gets an answer that fits in a header.
func FuzzDigestChallenge(f *testing.F) {
	f.Add(`Basic realm="a", Digest realm="b\"", nonce="n", qop="auth, auth-int", algorithm=SHA-256, opaque="o"`)
	f.Fuzz(func(t *testing.T, line string) {
		d := &digestPassword{password: "ann:secret", id: identityOf(spec.Auth{Header: "Authorization"})}
		challenged := &net.Response{Header: http.Header{"Www-Authenticate": {line}}}
		if !httpguts.ValidHeaderFieldValue(line) || !d.take(challenged) {
			return
		}
		req := newRequest()
		if err := d.Apply(req, time.Time{}); err != nil || !httpguts.ValidHeaderFieldValue(req.Credential.Value) {
			t.Errorf("the answer is %q: %v", req.Credential.Value, err)
		}
	})
}
