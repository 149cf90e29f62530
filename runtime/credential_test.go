package runtime_test

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/types"
)

const canary = "c4n/ary+S3CRET=9x&q"

// withAuth returns a read and a change that sign in by the given entry.
func withAuth(entry string) string {
	return `
auth: [{name: a, ` + entry + `}]
operations:
  - {name: get, path: /x, effect: read, auth: a}
  - {name: open, path: /x, effect: read}
  - {name: save-as, method: POST, path: /x, auth: a}
  - {name: fetch, path: /x, effect: read, auth: a, response: {media_types: ["*/*"]}}`
}

const headerKey = `kind: header, header: X-Key, value_from: "store:s/api-key"`

func TestEachKindOfSecretIsSentAndNeverShown(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ entry, variable, secret, header, sent string }{
		"key":                {headerKey, "API_KEY", canary, "X-Key", canary},
		"bearer":             {`kind: header, header: Authorization, prefix: "Bearer ", value_from: "storage:token"`, "SESSION", canary, "Authorization", "Bearer " + canary},
		"basic":              {`kind: header, header: Authorization, scheme: basic, value_from: "store:s/k"`, "K", "mina:" + canary, "Authorization", "Basic " + base64.StdEncoding.EncodeToString([]byte("mina:"+canary))},
		"a key in the query": {`kind: query, key: api_key, value_from: "store:s/api-key"`, "API_KEY", canary, "", "GET /x?api_key=" + url.QueryEscape(canary)},
		"oauth":              {`kind: oauth, flow: password, token_url: "http://127.0.0.1:1/token"`, "OAUTH", canary, "Authorization", "Bearer " + canary},
		"cookies":            {`kind: browser`, "SESSION", "lang=en; app=" + canary, "Cookie", "lang=en; app=" + canary},
		"query":              {`kind: browser, value_from: "query:s"`, "SESSION", canary, "", "GET /x?s=" + url.QueryEscape(canary)},
	} {
		for _, source := range []string{"vault", "variable"} {
			t.Run(name+" from the "+source, func(t *testing.T) {
				w := newWorld(t, withAuth(c.entry), nil)
				contains(t, "the remedy", w.fails(get, types.AuthRequired).Remedy, "itda login s", "ITDA_SECRET__S__DEFAULT__"+c.variable)
				w.saw()
				if source == "vault" {
					w.login("a", "", c.secret)
				} else {
					w.env["ITDA_SECRET__S__DEFAULT__"+c.variable] = c.secret
				}
				w.serve(answer(200, `"en"`))
				result := w.ok(get)
				equal(t, "the data and account", data(result)+result.Account, `"en"default`)
				got := w.take()[0]
				equal(t, "what was sent", map[bool]string{true: got.line, false: got.header.Get(c.header)}[c.header == ""], c.sent)
				w.ok(runtime.Request{Action: "open"})
				equal(t, "the credentials of an anonymous call", w.saw("GET /x")[0].header.Get(c.header), "")
				checkEchoes(t, w, c.sent)
			})
		}
	}
}

// checkEchoes has the site repeat the secret wherever it can.
func checkEchoes(t *testing.T, w *world, sent string) {
	escaped, encoded := url.QueryEscape(canary), base64.StdEncoding.EncodeToString([]byte("as "+canary))
	quoted, _ := json.Marshal(canary)
	echo, _ := json.Marshal(map[string]any{canary: []string{canary, sent, escaped, url.QueryEscape(escaped), string(quoted), html.EscapeString(canary), encoded}})
	var shown strings.Builder
	for _, site := range []http.HandlerFunc{
		answer(200, string(echo), "Content-Disposition", `attachment; filename="`+escaped+`"`),
		answer(302, "", "Location", "/done?s="+escaped),
		answer(422, string(echo)),
		answer(200, "<p>"+canary),
		hangUp,
	} {
		w.serve(site)
		for _, req := range []runtime.Request{get, {Action: "get", Fields: []string{"S3"}}, {Action: "fetch", Out: t.TempDir()}, w.approved(runtime.Request{Action: "save-as"})} {
			result, err := w.call(req)
			must(t, json.NewEncoder(&shown).Encode([]any{result, types.AsError(err)}))
		}
	}
	contains(t, "the output", shown.String(), "[private]")
	places := filesIn(t, w.config.Home)
	places["the output"] = shown.String()
	for place, content := range places {
		for _, trace := range []string{"S3CRET", encoded[8:20], sent} {
			if strings.Contains(content, trace) {
				t.Errorf("%s holds %q", place, trace)
			}
		}
	}
}

func TestSecretsOfTheSitesOwnAreHidden(t *testing.T) {
	w := newWorld(t, `
models: {me: {k: {path: api_key}, feed: {}, session: {}, total_tokens: {}}}
operations: [{name: get, path: /x, effect: read, model: me}]`,
		answer(200, `{"api_key":"0f3a9c2e77b1","feed":"/a.atom?page=2&key=91ac07d3e5","session":"Keynote","total_tokens":12}`))
	equal(t, "the data", data(w.ok(get)), `{"k":"[private]","feed":"/a.atom?page=2&key=[private]","session":"Keynote","total_tokens":12}`)
}

func TestARefusedCredentialPausesItsAccount(t *testing.T) {
	for name, c := range map[string]struct {
		entry  string
		site   http.HandlerFunc
		code   types.Code
		paused bool
	}{
		"401":                       {headerKey, answer(401, ""), types.AuthRequired, true},
		"403 for the session":       {headerKey, answer(403, `{"reason":"session_expired"}`), types.AuthRequired, true},
		"403 for the request":       {headerKey, answer(403, `{"error":"insufficient_scope"}`), types.APIDenied, false},
		"a session sent to sign in": {"kind: browser", answer(302, "", "Location", "/login"), types.AuthRequired, true},
		"a key sent to sign in":     {headerKey, answer(302, "", "Location", "/login"), types.AuthRequired, false},
		"a sign-in form under 200":  {"kind: browser", answer(200, signInPage), types.AuthRequired, false},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, withAuth(c.entry), c.site)
			w.login("a", "", "sid=first-secret")
			w.login("a", "work", "sid=work-secret")
			e := w.fails(get, c.code)
			equal(t, "provider_reason", e.ProviderReason, map[types.Code]string{types.APIDenied: "insufficient_scope"}[c.code])
			w.serve(answer(200, "1"))
			w.ok(runtime.Request{Action: "get", Account: "work"})
			w.ok(runtime.Request{Action: "open"})
			w.take()
			if c.paused {
				equal(t, "upstream_status", w.fails(get, types.AuthRequired).UpstreamStatus, e.UpstreamStatus)
				equal(t, "sent", *w.fails(w.approved(runtime.Request{Action: "save-as"}), types.AuthRequired).Sent, false)
				w.saw()
				w.login("a", "", "sid=second-secret")
			}
			w.ok(get)
		})
	}
}

func TestAFailureRuleForTheSignInPausesNothing(t *testing.T) {
	w := newWorld(t, `
auth: [{name: a, `+headerKey+`}]
operations: [{name: get, path: /x, effect: read, auth: a, response: {fails_when: [{pointer: /denied, status: auth_required}]}}]`, answer(200, `{"denied":true}`))
	w.login("a", "", canary)
	for range 2 {
		equal(t, "upstream_status", w.fails(get, types.AuthRequired).UpstreamStatus, 200)
		w.saw("GET /x")
	}
}

func TestOptionalAuth(t *testing.T) {
	w := newWorld(t, withAuth(headerKey+", optional: true"), answer(401, ""))
	contains(t, "the remedy", w.fails(get, types.AuthRequired).Remedy, "itda login s")
	w.serve(answer(200, "1"))
	equal(t, "the account", w.ok(get).Account, "")
	w.fails(runtime.Request{Action: "get", Account: "typo"}, types.AuthRequired)
	w.login("a", "", canary)
	w.ok(get)
	got := w.saw("GET /x", "GET /x", "GET /x")
	equal(t, "the keys sent", got[1].header.Get("X-Key")+got[2].header.Get("X-Key"), canary)
}

func TestAnExpiredTokenIsNotSent(t *testing.T) {
	w := newWorld(t, withAuth(`kind: header, header: Authorization, prefix: "Bearer ", value_from: "storage:token"`), answer(200, "1"))
	claims := fmt.Appendf(nil, `{"exp":%d}`, w.clock.Now().Add(time.Hour).Unix())
	w.login("a", "", "eyJhbGciOiJub25lIn0."+base64.RawURLEncoding.EncodeToString(claims)+".sig")
	w.ok(get)
	w.clock.Advance(2 * time.Hour)
	contains(t, "the message", w.fails(get, types.AuthRequired).Message, "expired")
	w.saw("GET /x")
}

func TestASecretStaysWithItsOrigin(t *testing.T) {
	for _, entry := range []string{headerKey, "kind: browser", `kind: browser, value_from: "query:sid"`, `kind: query, key: k, value_from: "store:s/k"`, digestEntry} {
		w, elsewhere := newWorld(t, withAuth(entry), answer(200, "1")), newWorld(t, oneRead, answer(200, "1"))
		w.login("a", "", "sid="+canary)
		w.serve(answer(307, "", "Location", elsewhere.server.URL+"/x"))
		w.fails(get, types.UnsafeTarget)
		w.defineAt(elsewhere.server.URL, withAuth(entry))
		contains(t, "the message", w.fails(get, types.AuthRequired).Message, w.server.URL)
		elsewhere.saw()
	}
}

func TestASessionsCookiesKeepTheirAttributes(t *testing.T) {
	w := newWorld(t, withAuth("kind: browser"), answer(200, "1"))
	w.login("a", "", credential.Session{Cookies: net.Jar{
		{Name: "here", Value: `{"a":1}`, Domain: "127.0.0.1", Path: "/", Expires: w.clock.Now().Add(time.Hour)},
		{Name: "admin", Value: "2", Domain: "127.0.0.1", Path: "/admin", Expires: w.clock.Now().Add(time.Hour)},
		{Name: "foreign", Value: "3", Domain: ".example.com", Path: "/"},
	}}.Encode())
	w.ok(get)
	w.clock.Advance(2 * time.Hour)
	w.fails(get, types.AuthRequired)
	equal(t, "the cookies", w.saw("GET /x")[0].header.Get("Cookie"), `here={"a":1}`)
}

func TestAPrivateHostNeedsAGrant(t *testing.T) {
	w := newWorld(t, oneRead, answer(200, "1"), func(c *runtime.Config) { c.AllowLocal = false })
	host := strings.TrimPrefix(w.server.URL, "http://")
	must(t, w.Net.Grants.Add(t.Context(), net.Grant{Site: "another", Host: host}))
	must(t, w.Net.Grants.Add(t.Context(), net.Grant{Site: "s", Host: "127.0.0.1:1"}))
	contains(t, "the remedy", w.fails(get, types.LocalTarget).Remedy, "itda allow s "+host)
	for _, host := range []string{host, "127.0.0.1"} {
		must(t, w.Net.Grants.Add(t.Context(), net.Grant{Site: "s", Host: host}))
		w.ok(get)
		must(t, w.Net.Grants.Revoke(t.Context(), net.Grant{Site: "s", Host: host}))
		w.fails(get, types.LocalTarget) // though the connection is still open
		w.saw("GET /x")
	}
}

func TestAPrivateAuthority(t *testing.T) {
	w := newWorld(t, oneRead, answer(200, "1"))
	secure := httptest.NewUnstartedServer(w)
	secure.Config.ErrorLog = quiet
	secure.StartTLS()
	defer secure.Close()
	w.defineAt(secure.URL, oneRead)
	contains(t, "the remedy", w.fails(get, types.RequestFailed).Remedy, "ITDA_CA_FILE")

	w.config.CAFile = filepath.Join(t.TempDir(), "ca.pem")
	must(t, os.WriteFile(w.config.CAFile, []byte("not a certificate"), 0o600))
	w.Parts = w.open()
	contains(t, "the message", w.fails(get, types.BadRequest).Message, "ITDA_CA_FILE")

	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})
	must(t, os.WriteFile(w.config.CAFile, []byte("\ufeff"+strings.ReplaceAll(string(certificate), "\n", "\r\n")), 0o600))
	w.Parts = w.open()
	w.ok(get)
	w.saw("GET /x")
}
