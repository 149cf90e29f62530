package runtime_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/types"
)

// A provider rotates its refresh token, and accepts only its latest access token.
type provider struct {
	*world
	api *world

	mu     sync.Mutex
	issued int
	life   string // the answer's expires_in member, or ""
	during func() // runs while a token is being issued
}

func newProvider(t *testing.T, flow string) *provider {
	p := &provider{life: `"expires_in":3600,`, during: func() {}}
	p.world = newWorld(t, oneRead, p.token)
	p.api = newWorld(t, p.entry(flow, p.server.URL), func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if r.Header.Get("Authorization") != fmt.Sprint("Bearer acce55-", p.issued) {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		answer(200, fmt.Sprintf(`"acce55-%d refre5h-%[1]d client-5ecret"`, p.issued))(w, r)
	})
	return p
}

func (p *provider) entry(flow, origin string) string {
	return withAuth(fmt.Sprintf(`kind: oauth, flow: %s, client_id: itda, token_url: "%s/token"`, flow, origin))
}

func (p *provider) token(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, secret, _ := r.BasicAuth()
	switch refresh := r.FormValue("refresh_token"); {
	case secret != "client-5ecret":
		answer(401, `{"error":"invalid_client"}`)(w, r)
	case r.FormValue("grant_type") != "client_credentials" && refresh != fmt.Sprint("refre5h-", p.issued):
		answer(400, `{"error":"invalid_grant","error_description":"not `+refresh+`"}`)(w, r)
	default:
		p.issued++
		p.during()
		answer(200, fmt.Sprintf(`{%s"access_token":"acce55-%d","refresh_token":"refre5h-%[2]d"}`, p.life, p.issued))(w, r)
	}
}

// signIn stores the provider's first tokens, which are renewed at renewAt.
func (p *provider) signIn(renewAt time.Time) {
	client := credential.Client{Flow: "password", TokenURL: p.server.URL + "/token", ID: "itda", Secret: "client-5ecret"}
	grant := credential.Grant{Client: client, Access: "acce55-0", Refresh: "refre5h-0", RenewAt: renewAt}
	p.api.login("a", "", grant.Encode())
}

func TestATokenIsRenewedOnceAcrossProcesses(t *testing.T) {
	p := newProvider(t, "password")
	p.signIn(p.api.clock.Now().Add(2 * time.Minute))
	change := p.api.approved(saveAs)
	p.api.ok(get)
	p.saw()
	p.api.clock.Advance(3 * time.Minute)
	p.api.race(5, runtime.Request{Action: "s.get"})
	renewal := p.saw("POST /token")[0]
	equal(t, "the renewal's Origin and cookies", renewal.header.Get("Origin")+renewal.header.Get("Cookie"), "")
	p.api.ok(change)
	equal(t, "the requests", len(p.api.take()), 7)

	p.api.clock.Advance(2 * time.Hour)
	equal(t, "the data", data(p.api.ok(get)), `"[private] [private] [private]"`)
	p.saw("POST /token")
	for place, content := range filesIn(t, p.api.config.Home) {
		if strings.Contains(content, "refre5h") || strings.Contains(content, "acce55") {
			t.Errorf("%s holds a token", place)
		}
	}
}

func TestARotatedRefreshTokenOutlivesACancelledCall(t *testing.T) {
	p := newProvider(t, "password")
	p.signIn(p.api.clock.Now())
	ctx, cancel := context.WithCancel(t.Context())
	p.during = cancel
	if _, err := p.api.Runtime().Call(ctx, runtime.Request{Action: "s.get"}); err == nil {
		t.Fatal("the call was not cancelled")
	}
	p.api.clock.Advance(2 * time.Hour)
	p.api.ok(get)
}

func TestATokenThatDiesEarly(t *testing.T) {
	p := newProvider(t, "password")
	revoke := func() {
		p.api.take()
		p.api.serve(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") == "Bearer acce55-0" {
				w.WriteHeader(http.StatusUnauthorized)
			}
			_, _ = w.Write([]byte("1"))
		})
	}
	revoke()
	p.signIn(p.api.clock.Now().Add(time.Hour))
	contains(t, "the remedy", p.api.fails(p.api.approved(saveAs), types.AuthRequired).Remedy, "ask for a new approval")
	p.api.saw("POST /x") // a change has no second try
	p.api.ok(p.api.approved(saveAs))
	p.api.saw("POST /x")

	p.issued = 0
	p.signIn(p.api.clock.Now().Add(time.Hour))
	p.api.ok(get)
	p.api.saw("GET /x", "GET /x")

	p.issued = 0
	p.signIn(time.Time{}) // with no expiry to go by, a change gets a new token first
	p.api.ok(p.api.approved(saveAs))
	p.api.saw("POST /x")
}

func TestARenewalThatFails(t *testing.T) {
	for name, c := range map[string]struct {
		provider http.HandlerFunc
		code     types.Code
	}{
		"the grant has ended":  {answer(400, `{"error":"invalid_grant","error_description":"refre5h-0"}`), types.AuthRequired},
		"the provider is down": {answer(503, "refre5h-0"), types.RequestFailed},
		"it redirects":         {answer(307, "", "Location", "/elsewhere"), types.RequestFailed},
		"it shows a page":      {answer(200, "<p>refre5h-0"), types.RequestFailed},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProvider(t, "password")
			p.signIn(p.api.clock.Now())
			p.serve(c.provider)
			change := p.api.approved(saveAs)
			e := p.api.fails(change, c.code)
			equal(t, "sent", *e.Sent, false)
			equal(t, "a token in the message", strings.Contains(e.Message, "refre5h"), false)
			p.saw("POST /token")
			p.api.saw()
			p.serve(p.token)
			p.api.ok(change)
		})
	}
}

func TestAClientSecretInAVariable(t *testing.T) {
	p := newProvider(t, "client")
	p.api.env["ITDA_SECRET__S__DEFAULT__OAUTH"] = "client-5ecret"
	p.api.ok(get)
	equal(t, "the data", data(p.api.ok(get)), `"[private] [private] [private]"`)
	p.saw("POST /token")

	elsewhere := newWorld(t, oneRead, answer(200, "1"))
	p.api.define(p.entry("client", elsewhere.server.URL))
	p.api.Parts = p.api.open()
	p.api.fails(get, types.AuthRequired)
	elsewhere.saw()
}

func TestAnEditedDefinitionGetsNoSecretOfAGrant(t *testing.T) {
	p, elsewhere := newProvider(t, "password"), newWorld(t, oneRead, answer(200, "1"))
	p.signIn(p.api.clock.Now())
	for _, edited := range []string{
		p.entry("password", elsewhere.server.URL),
		withAuth(`kind: header, header: X-Key, value_from: "store:s/oauth"`),
		withAuth(`kind: query, key: k, value_from: "store:s/oauth"`),
	} {
		p.api.define(edited)
		p.api.fails(get, types.AuthRequired)
	}
	p.api.defineAt(elsewhere.server.URL, p.entry("password", p.server.URL))
	p.api.fails(get, types.AuthRequired)
	elsewhere.saw()
	p.api.saw()
	p.saw()
}
