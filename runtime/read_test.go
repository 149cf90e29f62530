package runtime_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

const (
	signInPage    = `<title>Sign in</title><form method=post><input name=user><input type=password name=pw></form>`
	challengePage = `<html><script>document.cookie="pass=1";location.reload()</script></html>`
)

func TestDataIsToldFromARefusal(t *testing.T) {
	t.Parallel()
	const definition = `
operations:
  - {name: list, path: /x, effect: read, response: {required_pointers: [/items]}}
  - {name: any, path: /x, effect: read}
  - {name: page, path: /x, effect: read, response: {required_html_fields: [{selector: html}]}}
  - {name: rows, path: /x, effect: read, response: {html: {items: li, fields: {title: {}}}}}
  - {name: text, path: /x, effect: read, response: {format: text}}
  - {name: graph, method: POST, path: /graphql, effect: read, body: {json: {query: {const: "{ me { id } }"}}}}
  - name: ruled
    path: /x
    effect: read
    response: {fails_when: [{pointer: /error/code, equals: missing, status: not_found}, {pointer: /error}]}`
	article := "<title>Notes</title><h1>On forms</h1><p>" + strings.Repeat("A captcha says just a moment; please log in. ", 40)
	var bomb bytes.Buffer
	zip := gzip.NewWriter(&bomb)
	_, _ = zip.Write(make([]byte, 9<<20))
	must(t, zip.Close())
	w := newWorld(t, definition, nil)
	for _, c := range []struct {
		name, action string
		site         http.HandlerFunc
		want         types.Code
		status       int
	}{
		{"script-only challenge", "page", answer(200, challengePage), types.BlockedBySite, 200},
		{"challenge for JSON", "list", answer(200, challengePage), types.BlockedBySite, 200},
		{"challenge for text", "text", answer(200, challengePage), types.BlockedBySite, 200},
		{"challenge title", "page", answer(200, "<title>Just a moment...</title>"), types.BlockedBySite, 200},
		{"challenge header", "list", answer(403, "", "Cf-Mitigated", "challenge"), types.BlockedBySite, 403},
		{"captcha under 403", "list", answer(403, "<p>Solve the captcha to go on"), types.BlockedBySite, 403},
		{"article about captchas", "page", answer(200, article), types.OK, 200},
		{"page with a bot manager's script", "page", answer(200, article+`<script src="https://js.captcha-delivery.com/t.js"></script>`), types.OK, 200},
		{"article with a sign-in box", "page", answer(200, article+`<input type=password>`), types.OK, 200},
		{"guest book", "page", answer(200, `<h1>Guests</h1><form method=post><input type=password><textarea></textarea></form>`), types.OK, 200},
		{"list beside a sign-in box", "rows", answer(200, signInPage+"<li>a<li>b"), types.OK, 200},
		{"Retry-After 0 on data", "list", answer(200, `{"items":[]}`, "Retry-After", "0"), types.OK, 200},
		{"past Retry-After on data", "list", answer(200, `{"items":[]}`, "Retry-After", "Wed, 21 Oct 2015 07:28:00 GMT"), types.OK, 200},
		{"GraphQL errors", "graph", answer(200, `{"data":null,"errors":[{"message":"x"}]}`), types.QueryFailed, 200},
		{"no GraphQL errors", "graph", answer(200, `{"data":{},"errors":[]}`), types.OK, 200},
		{"a list of errors as data", "any", answer(200, `{"errors":[{"line":3}]}`), types.OK, 200},
		{"sign-in form", "page", answer(200, signInPage), types.AuthRequired, 200},
		{"sign-in form for JSON", "any", answer(200, signInPage), types.AuthRequired, 200},
		{"login required", "page", answer(200, "<h1>Login required</h1>"), types.AuthRequired, 200},
		{"login required in JSON", "list", answer(200, `{"error":"login_required"}`), types.AuthRequired, 200},
		{"login required in unchecked JSON", "any", answer(200, `{"error":{"code":"login_required"}}`), types.AuthRequired, 200},
		{"a record called Login required", "any", answer(200, `{"id":7,"title":"Login required"}`), types.OK, 200},
		{"such a record where a list belongs", "list", answer(200, `[{"title":"Session expired"}]`), types.ResponseMismatch, 200},
		{"alert and leave", "page", answer(200, `<script>alert("로그인이 필요합니다");location.href="/"</script>`), types.AuthRequired, 200},
		{"sign-in on another origin", "list", answer(302, "", "Location", "http://127.0.0.1:1/sso/login"), types.AuthRequired, 302},
		{"sign-in with a credential-like key", "list", answer(302, "", "Location", "/wp-login.php?reauth=1&redirect_to=/x"), types.AuthRequired, 302},
		{"another origin", "list", answer(301, "", "Location", "http://127.0.0.1:1/x"), types.UnsafeTarget, 301},
		{"redirect to a change", "list", answer(302, "", "Location", "/x/delete"), types.UnsafeTarget, 302},
		{"redirect to a mutation", "list", answer(302, "", "Location", "/q?query=mutation%7Ba%7D"), types.UnsafeTarget, 302},
		{"401", "list", answer(401, ""), types.AuthRequired, 401},
		{"403", "list", answer(403, `{"message":"go away"}`), types.APIDenied, 403},
		{"403 for the session", "list", answer(403, `{"error":{"status":"UNAUTHENTICATED"}}`), types.AuthRequired, 403},
		{"404", "list", answer(404, "go away"), types.NotFound, 404},
		{"422", "list", answer(422, "go away"), types.SiteRejected, 422},
		{"500", "list", answer(500, "go away"), types.RequestFailed, 500},
		{"other JSON", "list", answer(200, `{"rows":["go away"]}`), types.ResponseMismatch, 200},
		{"other page", "rows", answer(200, article), types.ResponseMismatch, 200},
		{"first rule", "ruled", answer(200, `{"error":{"code":"missing"}}`), types.NotFound, 200},
		{"second rule", "ruled", answer(200, `{"error":"go away"}`), types.SiteRejected, 200},
		{"compression bomb", "any", answer(200, bomb.String(), "Content-Encoding", "gzip"), types.TooLarge, 200},
		{"deep JSON", "any", answer(200, strings.Repeat("[", 100_000)), types.TooLarge, 200},
		{"silence", "any", stall, types.Timeout, 0},
		{"dropped line", "any", hangUp, types.RequestFailed, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			w.Net.Close() // a kept connection that drops is tried again
			w.define(impatientFor(c.name) + definition)
			w.serve(c.site)
			_, err := w.call(runtime.Request{Action: c.action})
			equal(t, "the outcome", types.CodeOf(err), c.want)
			equal(t, "the number of requests", len(w.take()), 1)
			equal(t, "the logged outcome", w.lastRecord().Outcome, string(c.want))
			if e := types.AsError(err); e != nil {
				equal(t, "upstream_status", e.UpstreamStatus, c.status)
				if e.Remedy == "" || strings.Contains(e.Message+e.Remedy, "go away") {
					t.Errorf("no remedy, or the site's words: %+v", e)
				}
			}
		})
	}
	pauses, err := w.Net.Gate.Pauses(t.Context())
	must(t, err)
	equal(t, "the number of pauses", len(pauses), 0)
}

func TestInputsReachTheSiteAsGiven(t *testing.T) {
	w := newWorld(t, `
operations:
  - name: get
    path: /items/{id}
    effect: read
    params: {id: {}}
    query: {n: {type: int}, b: {type: bool}, q: {}, tag: {list: true}, "f[ids]": {type: int, list: true, join: ","}}
  - {name: file, path: "/raw/{path}", effect: read, params: {path: {slashes: true}}}
  - name: search
    method: POST
    path: /search
    effect: read
    body: {json: {id: {type: int}, on: {type: bool}, where: {type: json}, v: {const: 2}}}`, answer(200, `{"id":9007199254740993,"n":1234567,"f":1.10}`))
	for _, c := range []struct {
		action     string
		in         inputs
		line, body string // no line: bad_request
	}{
		{"get", inputs{"id": 1234567, "n": int64(9007199254740993)}, "GET /items/1234567?n=9007199254740993", ""},
		{"get", inputs{"id": "a", "n": "2", "b": "false", "q": nil}, "GET /items/a?n=2&b=false", ""},
		{"get", inputs{"id": "a?b#c/d%2F 회"}, "GET /items/a%3Fb%23c%2Fd%252F%20%ED%9A%8C", ""},
		{"get", inputs{"id": "a", "q": "{{step.form.csrf}}&n=1"}, "GET /items/a?q=%7B%7Bstep.form.csrf%7D%7D%26n%3D1", ""},
		{"get", inputs{"id": "a", "tag": []string{"x", "y"}, "f_ids": "1,2"}, "GET /items/a?tag=x&tag=y&f%5Bids%5D=1%2C2", ""},
		{"get", inputs{"id": "../admin"}, "", ""},
		{"get", inputs{"id": ""}, "", ""},
		{"get", inputs{"id": "a", "n": 1.5}, "", ""},
		{"get", inputs{"id": "a", "m": 1}, "", ""},
		{"get", nil, "", ""},
		{"file", inputs{"path": "docs/a b.md"}, "GET /raw/docs/a%20b.md", ""},
		{"file", inputs{"path": "docs/%2e%2e/x"}, "", ""},
		{"search", nil, "POST /search", `{"v":2}`},
		{"search", inputs{"id": jsontree.Number("9007199254740993"), "where": `{"a":[1]}`}, "POST /search", `{"id":9007199254740993,"where":{"a":[1]},"v":2}`},
	} {
		req := runtime.Request{Action: c.action, Inputs: c.in}
		if c.line == "" {
			w.fails(req, types.BadRequest)
			w.saw()
			continue
		}
		equal(t, "the data", data(w.ok(req)), `{"id":9007199254740993,"n":1234567,"f":1.10}`)
		got := w.saw(c.line)[0]
		equal(t, "the body", got.body, c.body)
		equal(t, "the client", got.header.Get("User-Agent")+" "+got.header.Get("Accept-Language"), "itda/"+types.Version+" *")
	}
}

func TestLegacyCharsetsGoBothWays(t *testing.T) {
	for charset, c := range map[string]struct{ word, sent string }{
		"euc-kr": {"회의", "%C8%B8%C0%C7"}, "shift_jis": {"会議", "%89%EF%8Bc"}, "windows-1251": {"Да", "%C4%E0"},
	} {
		encoding, _ := htmlindex.Get(charset)
		page, _ := encoding.NewEncoder().String("<li>" + c.word)
		w := newWorld(t, fmt.Sprintf(`
operations:
  - {name: search, path: /s, effect: read, query: {q: {}}, body: {charset: %s}, response: {html: {items: li, fields: {title: {}}}}}
  - {name: post, method: POST, path: /p, body: {charset: %[1]s, form: {q: {}}}}`, charset), answer(200, page, "Content-Type", "text/html; charset="+charset))
		equal(t, "the data", data(w.ok(runtime.Request{Action: "search", Inputs: inputs{"q": c.word}})), `{"items":[{"title":"`+c.word+`"}]}`)
		w.ok(w.approved(runtime.Request{Action: "post", Inputs: inputs{"q": c.word}}))
		equal(t, "the form", w.saw("GET /s?q="+c.sent, "POST /p")[1].body, "q="+c.sent)
	}
}

const oneRead = `operations: [{name: get, path: /x, effect: read}]`

var get = runtime.Request{Action: "get"}

func TestRedirectsArePacedAndBounded(t *testing.T) {
	w := newWorld(t, oneRead, routes(map[string]http.HandlerFunc{
		"/x": answer(302, "", "Location", "/y?q=a b", "Set-Cookie", "hop=1"), "/y": answer(200, "1"),
	}))
	w.ok(get)
	equal(t, "the cookie", w.saw("GET /x", "GET /y?q=a%20b")[1].header.Get("Cookie"), "hop=1")
	if w.clock.Skipped() == 0 {
		t.Error("the second request did not wait")
	}
	w.serve(answer(302, "", "Location", "/x"))
	w.fails(get, types.RequestFailed)
	equal(t, "the number of requests", len(w.take()), 5)
}

func TestWaitsThatTheSiteAsksFor(t *testing.T) {
	w := newWorld(t, oneRead, answer(429, "", "Retry-After", "5"))
	equal(t, "retry_after", w.fails(get, types.SiteRateLimited).RetryAfter, 5)
	w.saw("GET /x", "GET /x")
	if waited := w.clock.Skipped(); waited < 3*time.Second {
		t.Errorf("the second try came after %v", waited)
	}

	w.serve(answer(429, "", "Retry-After", "120"))
	e := w.fails(get, types.SiteRateLimited)
	equal(t, "the details", fmt.Sprint(e.RetryAfter, e.UpstreamStatus, *e.Paused, e.UpstreamOrigin), "120 429 false"+w.server.URL)
	w.saw("GET /x")

	w.serve(answer(200, "1"))
	must(t, w.Net.Forget(t.Context(), "s", ""))
	w.Parts = w.open()
	w.fails(get, types.SiteRateLimited)
	w.saw()
	w.clock.Advance(2 * time.Minute)
	w.ok(get)
}

func TestABlockPausesOnlyDirectMode(t *testing.T) {
	w := newWorld(t, oneRead, answer(403, challengePage), func(c *runtime.Config) { c.DirectOnly = true })
	equal(t, "paused", *w.fails(get, types.BlockedBySite).Paused, true)
	contains(t, "the remedy", w.fails(get, types.BlockedBySite).Remedy, "itda resume s")
	w.saw("GET /x")
	must(t, w.Net.Forget(t.Context(), "s", ""))
	w.fails(get, types.BlockedBySite)
	w.saw("GET /x")

	w.config.DirectOnly = false
	w.Parts = w.open()
	equal(t, "paused", *w.fails(get, types.BlockedBySite).Paused, false)
	w.fails(get, types.BlockedBySite)
	w.saw("GET /x", "GET /x")
}

func TestResultEnvelope(t *testing.T) {
	w := newWorld(t, `
models: {row: {id: {type: int}, by: {path: user.name}}}
operations: [{name: get, path: /x, effect: read, model: row}]`, answer(200, `[{"id":1,"user":{"name":"a"}},{"id":2,"user":{"name":"b"}}]`))
	result := w.ok(get)
	result.Meta.DurationMS = 0
	envelope, err := jsontree.Marshal(result)
	must(t, err)
	equal(t, "the envelope", string(envelope), `{"status":"ok","site":"s","action":"get","effect":"read","data":[{"id":1,"by":"a"},{"id":2,"by":"b"}],`+
		`"meta":{"http_status":200,"duration_ms":0},"untrusted":true,"note":"`+runtime.Note+`"}`)
	equal(t, "the picked data", data(w.ok(runtime.Request{Action: "get", Fields: []string{"by"}})), `[{"by":"a"},{"by":"b"}]`)
	w.fails(runtime.Request{Action: "get", Fields: []string{"nope"}}, types.BadRequest)
	contains(t, "the message", w.fails(runtime.Request{Action: "gte"}, types.NotFound).Message, `did you mean "get"`)
}
