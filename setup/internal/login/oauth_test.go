package login_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup/internal/login"
	"github.com/itda-go/itda/types"
)

const endpoints = `token_url: "$SITE/token", authorize_url: "$SITE/authorize", device_url: "$SITE/device", scopes: [read, write]`

// A provider runs the four flows, and serves /me to its latest token.
type provider struct {
	secret string // that the client must give, in the form; "" for a public one
	denies bool

	mu      sync.Mutex
	consent url.Values
	polls   int
	issued  int
}

func (p *provider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	switch r.URL.Path {
	case "/authorize":
		p.consent = r.URL.Query()
		answer := map[bool]string{false: "code=c0de", true: "error=access_denied"}[p.denies]
		http.Redirect(w, r, p.consent.Get("redirect_uri")+"?"+answer+"&state="+p.consent.Get("state"), http.StatusFound)
	case "/device":
		_, _ = fmt.Fprint(w, `{"device_code":"d","user_code":"WDJB-MJHT","verification_uri":"https://id.test/device","interval":1,"expires_in":60}`)
	case "/token":
		if refusal := p.judge(r); refusal != "" {
			w.WriteHeader(http.StatusBadRequest)
			_, _ = fmt.Fprintf(w, `{"error":%q}`, refusal)
			return
		}
		p.issued++
		_, _ = fmt.Fprintf(w, `{"access_token":"access-%d","refresh_token":"refresh-%[1]d","expires_in":3600}`, p.issued)
	case "/me":
		if r.Header.Get("Authorization") != fmt.Sprint("Bearer access-", p.issued) {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = fmt.Fprint(w, "{}")
	}
}

// judge returns the error code for a token request, or "".
func (p *provider) judge(r *http.Request) string {
	if r.FormValue("client_id") != "itda" || r.FormValue("client_secret") != p.secret {
		return "invalid_client"
	}
	hash := sha256.Sum256([]byte(r.FormValue("code_verifier")))
	isRight := map[string]bool{
		"authorization_code": r.FormValue("code") == "c0de" && r.FormValue("redirect_uri") == p.consent.Get("redirect_uri") &&
			base64.RawURLEncoding.EncodeToString(hash[:]) == p.consent.Get("code_challenge"),
		"client_credentials": r.FormValue("scope") == "read write",
		"password":           r.FormValue("username") == "mina" && r.FormValue("password") == password,
		"refresh_token":      r.FormValue("refresh_token") == fmt.Sprint("refresh-", p.issued),
	}
	if r.FormValue("device_code") == "d" {
		p.polls++
		return map[bool]string{true: "authorization_pending"}[p.polls == 1]
	}
	return map[bool]string{false: "invalid_grant"}[isRight[r.FormValue("grant_type")]]
}

// browse plays the person's browser. A forged answer arrives ahead of the real one.
func (r *rig) browse(consent string) {
	u, _ := url.Parse(consent)
	for _, address := range []string{u.Query().Get("redirect_uri") + "?code=forged&state=guess", consent} {
		resp, err := http.Get(address)
		if err != nil {
			r.t.Error(err)
			return
		}
		_ = resp.Body.Close()
	}
}

func TestEachFlowOutlivesItsToken(t *testing.T) {
	for name, c := range map[string]struct {
		flow, secret, user string
		lines              []string
	}{
		"code":                   {flow: "code"},
		"code, with a secret":    {flow: "code", secret: "client-5ecret", lines: []string{"client-5ecret"}},
		"device":                 {flow: "device"},
		"client":                 {flow: "client", secret: "client-5ecret", lines: []string{" client-5ecret "}},
		"password":               {flow: "password", user: "mina", lines: []string{password}},
		"password, and a secret": {flow: "password", user: "mina", secret: "client-5ecret", lines: []string{password, "client-5ecret"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := &provider{secret: c.secret}
			r := newRig(t, p)
			r.home.Config.OpenInBrowser = r.browse
			r.define("kind: oauth, client_id: itda, flow: " + c.flow + ", " + endpoints)
			r.must(r.login(login.Options{Answers: login.Answers{User: c.user, Read: piped(c.lines...)}, Piped: true}))
			for range 3 {
				r.must(r.callMe())
				r.clock.Advance(2 * time.Hour)
			}
			told := strings.Join(r.told, "\n")
			if p.issued != 3 || !strings.Contains(told, "come from "+r.site.URL) || strings.Contains(told, "WDJB-MJHT") != (c.flow == "device") {
				t.Errorf("%d tokens were issued, and the person was told: %s", p.issued, told)
			}
			stored, _, err := r.home.Vault.Get(t.Context(), vault.Key{Site: "s", Account: "default", Name: "oauth"})
			if err != nil || strings.Contains(stored.Value, "s3cret") {
				t.Errorf("the password was stored: %v", err)
			}
		})
	}
}

func TestARefusedFlowStoresNothing(t *testing.T) {
	for flow, want := range map[string]string{"code": "declined", "password": "invalid_grant", "client": "client id and secret"} {
		r := newRig(t, &provider{denies: true})
		r.home.Config.OpenInBrowser = r.browse
		r.define("kind: oauth, client_id: itda, flow: " + flow + ", " + endpoints)
		user := map[string]string{"password": "mina"}[flow]
		err := r.login(login.Options{Answers: login.Answers{User: user, Read: piped("wrong")}, Piped: true})
		if types.CodeOf(err) != types.AuthRequired || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", flow, err)
		}
		if accounts, _ := r.home.Vault.Accounts(t.Context(), "s"); len(accounts) > 0 || flow == "password" && len(r.posts) != 1 {
			t.Errorf("%s: stored %v after %d requests", flow, accounts, len(r.posts))
		}
	}
}

func TestAnEntryWithoutAClientTakesATokenOrAClientID(t *testing.T) {
	r := newRig(t, &provider{secret: "client-5ecret"})
	r.define(`kind: oauth, flow: client, value_from: "store:s/api-key", ` + endpoints)
	r.must(r.login(login.Options{Answers: login.Answers{Read: piped("access-0")}, Piped: true}))
	r.must(r.callMe())
	r.posted()
	r.must(r.login(login.Options{Answers: login.Answers{Read: piped("client-5ecret")}, ClientID: "itda", Piped: true}))
	r.clock.Advance(2 * time.Hour)
	r.must(r.callMe())
}
