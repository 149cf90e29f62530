package login

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"io"
	"log"
	stdnet "net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"golang.org/x/oauth2"

	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
)

const (
	defaultRedirect = "http://127.0.0.1/"
	consentWait     = 10 * time.Minute
)

// codeFlow sends the person's own browser to the provider, and waits for it to
// come back to this computer with a code (RFC 8252, with PKCE).
func (a *attempt) codeFlow(ctx context.Context, auth *spec.Auth) (credential.TokenRequest, error) {
	listener, redirect, err := listenAt(ctx, cmp.Or(auth.RedirectURL, defaultRedirect))
	if err != nil {
		return nil, err
	}
	back := callback{state: rand.Text(), answers: make(chan url.Values, 1)}
	server := &http.Server{Handler: back, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = server.Serve(listener) }()
	defer server.Close()

	verifier := oauth2.GenerateVerifier()
	consent := oauth2.Config{
		ClientID: auth.ClientID, Scopes: auth.Scopes, RedirectURL: redirect,
		Endpoint: oauth2.Endpoint{AuthURL: auth.AuthorizeURL},
	}
	a.sendTo(consent.AuthCodeURL(back.state, oauth2.S256ChallengeOption(verifier)))

	var answer url.Values
	select {
	case answer = <-back.answers:
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(consentWait):
		return nil, types.Errorf(types.Unanswered, "the browser did not come back within %v", consentWait).
			Fix("check that the client %s may redirect to %s", auth.ClientID, cmp.Or(auth.RedirectURL, defaultRedirect))
	}
	if answer.Get("code") == "" {
		provider, _ := address.Parse(auth.AuthorizeURL) // the definition was validated
		return nil, credential.OAuthRefusal(address.Origin(provider), answer.Get("error"))
	}
	return func(ctx context.Context, config *oauth2.Config) (*oauth2.Token, error) {
		config.RedirectURL = redirect
		return config.Exchange(ctx, answer.Get("code"), oauth2.VerifierOption(verifier))
	}, nil
}

// sendTo shows the person an address, and opens it in their browser.
func (a *attempt) sendTo(consent string) {
	person.Tell(a.person, "Sign in, in your browser. If it does not open, go to %s", consent)
	if open := a.home.Config.OpenInBrowser; open != nil {
		go open(consent) // it may not return until the browser is closed
	}
}

// listenAt listens at a loopback address, on any free port unless that names one.
func listenAt(ctx context.Context, written string) (listener stdnet.Listener, redirect string, err error) {
	u, err := url.Parse(written)
	if err != nil {
		return nil, "", err
	}
	host := u.Hostname()
	if host == "localhost" { // a name might resolve elsewhere
		host = "127.0.0.1"
	}
	listener, err = new(stdnet.ListenConfig).Listen(ctx, "tcp", stdnet.JoinHostPort(host, cmp.Or(u.Port(), "0")))
	if err != nil {
		return nil, "", types.Errorf(types.RequestFailed, "cannot wait for the browser at %s: %w", written, err).
			Fix("stop the program that uses that port, or change the auth entry's redirect_url")
	}
	u.Host = stdnet.JoinHostPort(u.Hostname(), strconv.Itoa(listener.Addr().(*stdnet.TCPAddr).Port))
	return listener, u.String(), nil
}

// A callback takes the provider's answer from the browser. Any page can make a
// browser ask this computer, so only a request that knows the state counts.
type callback struct {
	state   string
	answers chan url.Values
}

func (c callback) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	answer := r.URL.Query()
	if subtle.ConstantTimeCompare([]byte(answer.Get("state")), []byte(c.state)) != 1 {
		http.Error(w, "This is not the sign-in that itda is waiting for.", http.StatusBadRequest)
		return
	}
	const page = "itda has the site's answer. You can close this tab, and go back to the terminal.\n"
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(len(page)))
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.WriteString(w, page)
	_ = http.NewResponseController(w).Flush() // the server closes as soon as it has the answer
	select {
	case c.answers <- answer:
	default:
	}
}
