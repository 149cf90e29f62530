package login

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// schemeFor returns the scheme with which to answer resp, or "". Digest keeps the
// password off an open line; under HTTPS, Basic saves a request.
func schemeFor(resp *net.Response) string {
	preferred := []string{spec.SchemeDigest, spec.SchemeBasic}
	if resp.URL.Scheme == "https" {
		slices.Reverse(preferred)
	}
	for _, scheme := range preferred {
		if resp.Status == http.StatusUnauthorized && slices.Contains(resp.AuthSchemes(), scheme) {
			return scheme
		}
	}
	return ""
}

// askUserAndPassword returns user:password, for Basic or Digest at u.
func (a *attempt) askUserAndPassword(ctx context.Context, u *url.URL) (string, error) {
	if err := a.needUser(ctx); err != nil {
		return "", err
	}
	if strings.Contains(a.User, ":") {
		return "", types.Errorf(types.BadRequest, "a user name for HTTP sign-in cannot hold a colon").
			Fix("give --user the name alone, and the password when it is asked for")
	}
	reason := "since"
	if address.IsSignIn(u) { // it may go on by a session
		reason = "if"
	}
	password, err := a.askPassword(ctx, "stored, "+reason+" "+address.Origin(u)+" asks for it with every request")
	return a.User + ":" + password, err
}

// openWith opens req with a user:password for id, and fails if the site refuses that.
func (a *attempt) openWith(ctx context.Context, id credential.Identity, value string, req net.Request) (*net.Response, error) {
	var err error
	unsaved := credential.Unsaved{id.Auth.Secret(): id.NewSecret(value)}
	if req.Credential, err = a.home.Credentials.Require(ctx, id, unsaved); err != nil {
		return nil, err
	}
	resp, err := a.home.Fetch(ctx, req)
	switch {
	case resp == nil:
		return nil, err
	case resp.Status == http.StatusUnauthorized:
		return nil, types.Errorf(types.AuthRequired, "%s did not accept that user name and password (HTTP 401)", req.URL.Host).
			Fix("check them; some sites want an application password or a token in the password's place").
			With(types.Details{UpstreamStatus: resp.Status})
	}
	return resp, nil
}

func (s *signIn) byScheme(ctx context.Context) (string, error) {
	s.userLabel, s.passwordLabel = text.Line(s.id.Auth.UserLabel, maxLabel), text.Line(s.id.Auth.PasswordLabel, maxLabel)
	value, err := s.askUserAndPassword(ctx, s.id.Scope())
	if err != nil {
		return "", err
	}
	return s.tryScheme(ctx, value)
}

// tryScheme returns value, unless the page that asks for it refuses it.
func (s *signIn) tryScheme(ctx context.Context, value string) (string, error) {
	if s.id.Auth.Login == nil || s.verifyingRead() != "" {
		return value, nil
	}
	page, err := s.loginPage(ctx)
	if err == nil {
		_, err = s.openWith(ctx, s.id, value, *page)
	}
	return value, err
}
