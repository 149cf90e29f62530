package credential

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
)

// A Client is itda as an OAuth provider knows it. It is stored with its tokens, so
// an edit of the definition cannot send its secrets elsewhere.
type Client struct {
	Flow     string   `json:"flow"`
	TokenURL string   `json:"token_url"`
	ID       string   `json:"id,omitempty"`
	Secret   string   `json:"secret,omitempty"`
	Scopes   []string `json:"scopes,omitempty"`
	InForm   bool     `json:"in_form,omitempty"` // the provider takes Secret in the form, not by Basic
}

// NewClient returns the client that a describes, without a secret.
func NewClient(a *spec.Auth) Client {
	return Client{Flow: a.Flow, TokenURL: a.TokenURL, ID: a.ClientID, Scopes: a.Scopes}
}

// A Provider is an OAuth 2 server, reached through the gate and the address guard.
type Provider struct {
	Sender
	Like   net.Request // gives its requests their name, pace and certificate
	Client Client
	// AskSecret, if set, is called once if the provider refuses a client that has
	// no secret. It returns "" if there is none.
	AskSecret func(context.Context) (string, error)
}

// A TokenRequest asks for a token, by one of config's methods.
type TokenRequest func(ctx context.Context, config *oauth2.Config) (*oauth2.Token, error)

// ClientCredentials is the [TokenRequest] of the client flow.
func ClientCredentials(ctx context.Context, c *oauth2.Config) (*oauth2.Token, error) {
	flow := clientcredentials.Config{
		ClientID: c.ClientID, ClientSecret: c.ClientSecret, Scopes: c.Scopes,
		TokenURL: c.Endpoint.TokenURL, AuthStyle: c.Endpoint.AuthStyle,
	}
	return flow.Token(ctx)
}

// Grant returns what request gets from the provider.
func (p *Provider) Grant(ctx context.Context, request TokenRequest) (*Grant, error) {
	issued, err := p.token(ctx, request)
	if err != nil {
		return nil, err
	}
	g := &Grant{Client: p.Client}
	g.take(issued, p.Clock.Now())
	return g, nil
}

func (p *Provider) renew(ctx context.Context, refresh string) (*oauth2.Token, error) {
	if p.Client.Flow == spec.FlowClient {
		return p.token(ctx, ClientCredentials)
	}
	return p.token(ctx, func(ctx context.Context, config *oauth2.Config) (*oauth2.Token, error) {
		return config.TokenSource(ctx, &oauth2.Token{RefreshToken: refresh}).Token()
	})
}

// token runs request. It runs it again only after the provider has refused the
// client, which spends no code and counts as no wrong password.
func (p *Provider) token(ctx context.Context, request TokenRequest) (*oauth2.Token, error) {
	ctx = context.WithValue(ctx, oauth2.HTTPClient, &http.Client{Transport: transport{p}})
	issued, err := request(ctx, p.config())
	if refusesClient(err) && p.Client.Secret == "" && p.AskSecret != nil {
		var unanswered error
		if p.Client.Secret, unanswered = p.AskSecret(ctx); unanswered != nil {
			return nil, unanswered
		}
		if p.Client.Secret != "" {
			issued, err = request(ctx, p.config())
		}
	}
	if refusesClient(err) && p.Client.Secret != "" && !p.Client.InForm {
		p.Client.InForm = true
		issued, err = request(ctx, p.config())
	}
	return issued, p.explain(err)
}

func (p *Provider) config() *oauth2.Config {
	c := p.Client
	endpoint := oauth2.Endpoint{TokenURL: c.TokenURL, AuthStyle: oauth2.AuthStyleInHeader}
	if c.Secret == "" || c.InForm {
		endpoint.AuthStyle = oauth2.AuthStyleInParams
	}
	return &oauth2.Config{ClientID: c.ID, ClientSecret: c.Secret, Scopes: c.Scopes, Endpoint: endpoint}
}

// refusesClient reports whether err is about the client. Providers differ on the
// code for that, but they all use the word.
func refusesClient(err error) bool {
	refusal, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok || refusal.ErrorCode == "invalid_grant" {
		return false
	}
	return strings.Contains(strings.ToLower(refusal.ErrorCode+refusal.ErrorDescription), "client")
}

// oauthErrors says what the codes of RFC 6749 and RFC 8628 mean. No other word of
// a provider's refusal is passed on.
var oauthErrors = map[string]string{
	"access_denied":          "says that the request was declined",
	"expired_token":          "says that the code ran out before it was entered",
	"invalid_client":         "does not accept that client id and secret",
	"invalid_grant":          "does not accept that sign-in, or has ended it",
	"invalid_request":        "finds something missing from the request",
	"invalid_scope":          "does not offer those scopes",
	"unauthorized_client":    "does not accept that client, or its sign-in",
	"unsupported_grant_type": "does not offer that flow",
}

// OAuthRefusal returns the error for an OAuth error code from the provider at origin.
func OAuthRefusal(origin, code string) *types.Error {
	err := types.Errorf(types.AuthRequired, "%s refused to give a token", origin)
	if meaning, known := oauthErrors[code]; known {
		err = types.Errorf(types.AuthRequired, "%s %s (%s)", origin, meaning, code)
	}
	return err.Fix("check what you gave, and the auth entry's flow, client_id and scopes")
}

func (p *Provider) explain(err error) error {
	if err == nil {
		return nil
	}
	origin := originOf(p.Client.TokenURL)
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return OAuthRefusal(origin, refusal.ErrorCode)
	}
	if own, ok := errors.AsType[*types.Error](err); ok {
		return own
	}
	if errors.Is(err, context.DeadlineExceeded) { // the device flow's own time limit
		return OAuthRefusal(origin, "expired_token")
	}
	if errors.Is(err, context.Canceled) {
		return context.Canceled
	}
	return types.Errorf(types.RequestFailed, "%s did not answer with a token", origin).
		Fix("check the auth entry's token_url")
}

// A transport sends each of the library's requests once, and follows no redirect.
type transport struct{ provider *Provider }

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	defer r.Body.Close()
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	header := r.Header.Clone()
	header.Set("Accept", "application/json")
	header.Set("User-Agent", "itda/"+types.Version)
	like := t.provider.Like
	resp, err := t.provider.Net.SendOnce(r.Context(), &net.Change{NoOrigin: true, Request: net.Request{
		Method: r.Method, URL: r.URL, Header: header, Body: body, Trial: true,
		Name: like.Name, Interval: like.Interval, Timeout: like.Timeout,
		Certificate: like.Certificate, PublicOnly: like.PublicOnly,
	}})
	if !isVerdict(resp, err) {
		return nil, noVerdict(r.URL.Host, resp, err)
	}
	return &http.Response{
		StatusCode: resp.Status,
		Header:     resp.Header,
		Body:       io.NopCloser(bytes.NewReader(resp.Body)),
	}, nil
}

// isVerdict reports whether an answer gives a token or refuses one.
func isVerdict(resp *net.Response, err error) bool {
	switch types.CodeOf(err) {
	case types.OK, types.AuthRequired, types.APIDenied, types.SiteRejected:
		return resp != nil && resp.Status/100 != 3
	}
	return false
}

// noVerdict words a failure without the talk of a change that SendOnce gives it.
func noVerdict(host string, resp *net.Response, err error) error {
	e := types.AsError(err)
	switch {
	case resp != nil && (resp.Status/100 == 3 || resp.Status == http.StatusNotFound):
		return types.Errorf(types.RequestFailed, "%s gives no tokens at that address (HTTP %d)", host, resp.Status).
			Fix("correct the auth entry's token_url")
	case e.Code == types.OutcomeUnknown:
		return types.Errorf(types.RequestFailed, "%s failed to answer the request for a token", host).
			Fix("try again later")
	}
	e.Message, e.Sent = strings.TrimSuffix(e.Message, net.NotSentSuffix), nil
	return e
}
