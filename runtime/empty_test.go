package runtime_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime"
)

const searchable = `
auth:
  - {name: session, kind: browser}
  - {name: key, kind: header, header: X-Key, value_from: "store:s/key", verify: me}
operations:
  - {name: me, path: /me, effect: read, auth: key}
  - {name: mine, path: /x, effect: read, auth: key}
  - {name: api, path: /x, effect: read, query: {q: {}}, response: {required_pointers: [/items]}}
  - name: list
    path: /x
    effect: read
    auth: session
    query: {q: {}, page: {type: int}}
    response: {required_html_fields: [{selector: table}], html: {items: tr.row, fields: {id: {}}}}
    pagination: {style: page, send: {query: page}}`

func TestAnEmptyListNeedsEvidence(t *testing.T) {
	const table = "<table><tr><th>Title<th>Failed</table>"
	w := newWorld(t, searchable, nil)
	w.login("session", "", "sid=abcdef0123456789")
	for name, c := range map[string]struct{ action, body, want string }{
		"a silent table":              {"list", table, "0 whole"},
		"no results, beside scripts":  {"list", `<script>fetch("/ping")</script><p>No results found</p>` + table, "0 whole"},
		"no results, in red":          {"list", `<p class=error>No matching notes</p>` + table, "0 whole"},
		"a count of 0":                {"list", `<script src=/app.js></script><p>0 results</p>` + table, "0 whole"},
		"the query in a heading":      {"list", `<h1>Search for database error</h1>` + table, "0 whole"},
		"a failure in words":          {"list", `<p>Search failed</p>` + table, "0 request_failed"},
		"a failure in markup":         {"list", `<div class="alert alert-danger">Index is rebuilding</div>` + table, "0 request_failed"},
		"a failure and no results":    {"list", `<p>Search failed</p><p>No results</p>` + table, "0 incomplete"},
		"a script that fetches":       {"list", table + `<script>fetch("/rows").then(draw)</script>`, "0 response_mismatch"},
		"a placeholder":               {"list", table + `<p>Loading…</p>`, "0 response_mismatch"},
		"a script that might":         {"list", table + `<script src=/app.js></script>`, "0 incomplete"},
		"a page for guests":           {"list", `<nav><a href=/login>Log in</a></nav>` + table, "0 incomplete"},
		"JSON":                        {"api", `{"items":[],"error":null}`, "0 whole"},
		"JSON with an error":          {"api", `{"items":[],"error":"Search failed"}`, "0 request_failed"},
		"JSON that asks to sign in":   {"api", `{"items":[],"error":"login_required"}`, "0 auth_required"},
		"JSON with records elsewhere": {"api", `{"items":[],"total":30}`, "0 incomplete"},
	} {
		t.Run(name, func(t *testing.T) {
			w.serve(answer(200, c.body))
			equal(t, "the ending", ending(w, runtime.Request{Action: c.action, Inputs: inputs{"q": "database error"}}), c.want)
			equal(t, "the number of requests", len(w.take()), 1)
		})
	}
}

func TestAnEmptySecondPageNeedsEvidence(t *testing.T) {
	content := strings.Repeat("<p>All that is going on in the harbour this week, and in the next.", 30)
	w := newWorld(t, searchable, nil)
	w.login("session", "", "sid=abcdef0123456789")
	for second, want := range map[string]string{
		"<table></table>":                         "2 whole",
		"<p>No more entries found":                "2 whole",
		signInForm:                                "2 auth_required",
		"<p>Please log in to continue." + content: "2 auth_required",
		"<h1>Service unavailable</h1>":            "2 request_failed",
		content:                                   "2 incomplete",
	} {
		w.serve(byNumber(func(page int, _ *http.Request) http.HandlerFunc {
			return answer(200, []string{"<table><tr class=row><td>1<tr class=row><td>2</table>", second}[page-1])
		}))
		equal(t, "the ending after "+second[:15], ending(w, runtime.Request{Action: "list"}), want)
	}
}

func TestAnEmptyListIsVerified(t *testing.T) {
	w := newWorld(t, searchable, nil)
	w.login("key", "", "k3y-Zq81xw77Lm42")
	for _, c := range []struct {
		list     string
		me       int
		want     string
		requests int
	}{
		{`[]`, 200, "0 whole", 2},
		{`[]`, 401, "0 auth_required", 2},
		{`[]`, 500, "0 incomplete", 2},
		{`[{"id":1}]`, 401, "1 whole", 1},
		{`{"name":"Mina","teams":[]}`, 401, "0 whole", 1},
	} {
		w.serve(routes(map[string]http.HandlerFunc{"/x": answer(200, c.list), "/me": answer(c.me, "{}")}))
		equal(t, "the ending of "+c.list, ending(w, runtime.Request{Action: "mine"}), c.want)
		equal(t, "the number of requests", len(w.take()), c.requests)
	}
}

func TestTextIsReadInItsEncoding(t *testing.T) {
	padding := strings.Repeat(" ", 1100)
	w := newWorld(t, `operations:
  - {name: text, path: /x, effect: read, response: {format: text}}
  - {name: page, path: /x, effect: read, response: {charset: euc-kr, html: {page: {text: {selector: p}}}}}`, nil)
	for _, c := range []struct{ action, contentType, body string }{
		{"text", "text/plain", padding + "한글"},
		{"text", "text/plain; charset=euc-kr", padding + "\xc7\xd1\xb1\xdb"},
		{"page", "text/html", padding + "<p>\xc7\xd1\xb1\xdb"},
		{"page", "text/html; charset=utf-8", padding + "<p>한글"},
	} {
		w.serve(answer(200, c.body, "Content-Type", c.contentType))
		contains(t, c.contentType, data(w.ok(runtime.Request{Action: c.action})), "한글")
	}
}
