package login

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"golang.org/x/oauth2"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// byOAuth runs the entry's flow. With no client to run it as, it takes a token
// that the person got from the site.
func (s *signIn) byOAuth(ctx context.Context) (string, error) {
	auth := *s.id.Auth
	if hasPasswordFlow(&auth) {
		s.recallUser(ctx)
	}
	auth.ClientID = cmp.Or(strings.TrimSpace(s.options.ClientID), auth.ClientID, s.recallClient(ctx))
	if t, canAsk := s.person.(person.Terminal); canAsk && auth.ClientID == "" && !hasPasswordFlow(&auth) {
		typed, err := t.Ask(ctx, "OAuth client id for "+s.name+" (or Enter, to give a token that you have)")
		if err != nil {
			return "", err
		}
		auth.ClientID = typed
	}
	needsNoClient := hasPasswordFlow(&auth) && (s.User != "" || !s.options.Piped)
	if auth.ClientID == "" && !needsNoClient {
		return s.typed(ctx)
	}
	like, err := s.loginPage(ctx)
	if err != nil {
		return "", err
	}
	return s.runFlow(ctx, &auth, *like)
}

// recallClient returns the client id of the last sign-in, or "". What is piped in
// for an entry that names no client is a token, whatever came before.
func (s *signIn) recallClient(ctx context.Context) string {
	if s.options.Piped {
		return ""
	}
	last, _, _ := s.home.Vault.Get(ctx, s.id.Key()) // without it, the person is asked
	return credential.GrantOf(last.Value).Client.ID
}

// runFlow gets a first token, and returns it as a secret's value.
func (a *attempt) runFlow(ctx context.Context, auth *spec.Auth, like net.Request) (string, error) {
	tokenURL, err := address.Parse(auth.TokenURL)
	if err != nil {
		return "", err
	}
	origin := address.Origin(tokenURL)
	person.Tell(a.person, "Tokens for %s come from %s. A password or client secret goes only there.", a.name, origin)
	provider := &credential.Provider{Sender: a.home.Credentials.Sender, Like: like, Client: credential.NewClient(auth)}
	askSecret := func(ctx context.Context) (string, error) {
		secret, err := a.Read(ctx, fmt.Sprintf("Secret of the client %s (stored, and sent only to %s)", auth.ClientID, origin))
		return strings.TrimSpace(secret), err
	}
	if auth.ClientID != "" {
		provider.AskSecret = askSecret
	}
	var request credential.TokenRequest
	switch auth.Flow {
	case spec.FlowClient:
		request = credential.ClientCredentials
		if provider.Client.Secret, err = askSecret(ctx); err == nil && provider.Client.Secret == "" {
			err = types.Errorf(types.BadRequest, "no client secret was given").
				Fix("type it at the prompt, or pipe it in as the first line")
		}
	case spec.FlowPassword:
		request, err = a.passwordFlow(ctx, origin)
	case spec.FlowDevice:
		request = a.deviceFlow(auth.DeviceURL, tokenURL)
	case spec.FlowCode:
		request, err = a.codeFlow(ctx, auth)
	}
	if err != nil {
		return "", err
	}
	grant, err := provider.Grant(ctx, request)
	if err != nil {
		return "", err
	}
	return grant.Encode(), nil
}

func (a *attempt) passwordFlow(ctx context.Context, origin string) (credential.TokenRequest, error) {
	if err := a.needUser(ctx); err != nil {
		return nil, err
	}
	password, err := a.askPassword(ctx, "sent to "+origin+" for a token, never saved")
	return func(ctx context.Context, config *oauth2.Config) (*oauth2.Token, error) {
		return config.PasswordCredentialsToken(ctx, a.User, password)
	}, err
}

// deviceFlow shows a code to enter on any device, and waits until the person has (RFC 8628).
func (a *attempt) deviceFlow(deviceURL string, tokenURL *url.URL) credential.TokenRequest {
	var code *oauth2.DeviceAuthResponse // kept, should the provider ask for the client's secret only later
	return func(ctx context.Context, config *oauth2.Config) (*oauth2.Token, error) {
		if code == nil {
			start := *config
			start.Endpoint.DeviceAuthURL = deviceURL
			if u, err := address.Parse(deviceURL); err != nil || !address.SameOrigin(u, tokenURL) {
				start.ClientSecret = ""
			}
			issued, err := start.DeviceAuth(ctx)
			if err != nil {
				return nil, err
			}
			code = issued
			person.Tell(a.person, "Open %s and enter the code %s",
				text.Line(code.VerificationURI, 200), text.Line(code.UserCode, 40))
		}
		return config.DeviceAccessToken(ctx, code)
	}
}
