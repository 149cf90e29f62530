package recording_test

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/itda-go/itda/setup/internal/draft/drafttest"
	"github.com/itda-go/itda/setup/internal/draft/recording"
	"github.com/itda-go/itda/types/har"
)

// In these recordings, everything secret or typed holds the word "canary".
const (
	site    = "https://board.port.test"
	session = "canary0session1a2b3c4d5e6f"
	csrf    = "canary0csrf9f8e7d6c5b4a3a2b1c"
	bearer  = "eyJcanaryhbGci.eyJcanaryzdWIi.c2ln"

	form     = "> Content-Type: application/x-www-form-urlencoded"
	json     = "> Content-Type: application/json"
	cookie   = "> Cookie: lang=en; _ga=GA1.2.canary1234567; JSESSIONID=" + session
	withAuth = "> Authorization: Bearer " + bearer
)

// entry makes an entry of "METHOD address [status]". Among the lines, "> " starts
// a request's header and "< " an answer's; ">> " starts the request's body, and
// any other line is the answer's.
func entry(request string, lines ...string) har.Entry {
	e := har.Entry{Request: har.Request{Header: http.Header{}}, Response: har.Response{Status: 200, Header: http.Header{}}}
	_, _ = fmt.Sscan(request, &e.Request.Method, &e.Request.URL, &e.Response.Status)
	if strings.HasPrefix(e.Request.URL, "/") {
		e.Request.URL = site + e.Request.URL
	}
	for _, line := range lines {
		mark, rest, _ := strings.Cut(line, " ")
		switch name, value, _ := strings.Cut(rest, ": "); mark {
		case ">":
			e.Request.Header.Add(name, value)
		case "<":
			e.Response.Header.Add(name, value)
		case ">>":
			e.Request.Body.Data = []byte(rest)
		default:
			e.Response.Body = har.Body{Type: "application/json", Data: []byte(line)}
			if strings.HasPrefix(line, "<") {
				e.Response.Body.Type = "text/html"
			}
		}
	}
	e.Request.Body.Type = e.Request.Header.Get("Content-Type")
	e.Response.Body.Type = cmp.Or(e.Response.Header.Get("Content-Type"), e.Response.Body.Type)
	return e
}

func html(head, body string) string {
	return "<!doctype html><html><head>" + head + "</head><body><main>" + body + "</main></body></html>"
}

func board(suffix string) string {
	rows := ""
	for i := 41; i < 46; i++ {
		rows += fmt.Sprintf(`<tr><td>%d</td><td><a href="/notices/%[1]d%s">Notice about berth %[1]d</a></td><td>2026-01-02</td></tr>`, i, suffix)
	}
	return `<h1>Notices</h1><table><thead><tr><th>No</th><th>Title</th><th>Date</th></tr></thead><tbody>` + rows + `</tbody></table>`
}

var signInPage = html("<title>Sign in</title>", `<form method=post action=/login><input name=who><input type=password name=word><button>Sign in</button></form>`)

func serverRendered() []har.Entry {
	const multipart = ">> --b\r\nContent-Disposition: form-data; name=\"memo\"\r\n\r\ncanary memo\r\n--b\r\n" +
		"Content-Disposition: form-data; name=\"upload\"; filename=\"canary.csv\"\r\n\r\ncanary,1\r\n--b--\r\n"
	return []har.Entry{
		entry("GET /login", signInPage, "< Set-Cookie: JSESSIONID=canary0before1a2b3c; Path=/"),
		entry("POST /login 302", form, ">> who=canarymina&word=canary+pass", "< Location: /notices", "< Set-Cookie: JSESSIONID="+session),
		entry("GET /notices", cookie, html(`<title>Notices</title><meta name="csrf-token" content="`+csrf+`"><script>var me = {name: "canarymina", apiKey: 'canary1key2only3here'}</script>`,
			`<form action=/notices><input name=q></form>`+board("")+`<a href="/feed?key=canary1feed2key3a4b5c6d7e8f">Feed</a><a href="/wiki/canary%20title">Wiki</a><!-- `+session+` -->`)),
		entry("GET /notices?q=canary+%EA%B2%80%EC%83%89", cookie, html("<title>Search: canary 검색</title>", `<form action=/notices><input name=q value="canary 검색"></form>`+
			board("")+`<a rel=next href="/notices?q=canary%20%EA%B2%80%EC%83%89&amp;page=2">Next</a>`)),
		entry("GET /notices/new", cookie, html("<title>Write</title>", `<form method=post action=/notices><input type=hidden name=_csrf value=`+csrf+
			`><input type=hidden name=board value=free><input name=title><textarea name=body>canary draft</textarea><input type=checkbox name=pinned><input type=submit name=go value=Post></form>`)),
		entry("POST /notices 303", cookie, form, ">> _csrf="+csrf+"&board=free&title=canary+title&body=canary%0Aline&pinned=on&go=Post", "< Location: /notices/46-canary-title"),
		entry("POST /notices/42 302", cookie, form, ">> _method=delete&authenticity_token="+csrf, "< Location: /notices"),
		entry("POST /notices/42/attach", cookie, "> X-CSRF-Token: "+csrf, "> X-Requested-With: XMLHttpRequest", "> Accept: application/json, */*", "> Content-Type: multipart/form-data; boundary=b", multipart, `{"ok": true}`),
		entry("POST /notices/42/photo", cookie, "> Content-Type: multipart/form-data; boundary=b", "> Content-Length: 900", `{}`),
		entry("GET /files/7/canary.csv", cookie, "< Content-Type: text/csv", `< Content-Disposition: attachment; filename="canary.csv"`, "canary,1"),
		entry("GET /wiki/canary%20title", cookie, html("<title>canary title</title>", "")),
		entry("GET /api/canary/9 404", cookie, `{}`),
		entry("GET /logout 302", cookie, "< Location: /login"),
	}
}

func singlePage() []har.Entry {
	const api = "https://api.port.test"
	entries := []har.Entry{
		entry("GET /", html("<title>Port</title>", "<div id=app></div>")),
		entry("POST "+api+"/v2/auth/login", json, `>> {"user": {"email": "canary@port.test", "password": "canary pass"}}`, `{"access_token": "`+bearer+`"}`),
		entry("GET "+api+"/v2/users/me", withAuth, "> X-Tenant: canary", `{"id": 7, "login": "canarymina", "api_key": "canary1key2a3b4c"}`),
		entry("GET "+api+"/v2/users/canarymina", withAuth, `{"id": 7, "login": "canarymina"}`),
		entry("GET "+api+"/v2/oauth2/apps?page=0&per_page=20&_=1767225600000", withAuth, "< Link: <"+api+`/v2/oauth2/apps?page=1&sig=canary>; rel="next"`, "< X-Total-Count: 31",
			`[{"id": 1, "name": "canary", "note": "x"}, {"id": 2, "name": "b"}]`),
		entry("GET "+api+"/v2/ships?q=canary&kind[]=tug&kind[]=canary", withAuth, `{"items": [{"id": "a", "title": "canary"}], "next_cursor": "canary2"}`),
		entry("GET "+api+"/v2/ships?q=2026&cursor=canary2&deep=true", withAuth, `)]}',`+"\n"+`{"items": []}`),
		entry("POST "+api+"/v2/ships 201", withAuth, form, `>> {"ship": {"title": "canary", "tons": 1.5, "crew": [3], "home": {"port": "canary"}, "secret": "canary"}}`, `{"id": "a"}`),
		entry("PATCH "+api+"/v2/ships/0b9f3c1e-5a77-4c0d-9e55-canary000001", withAuth, json, `>> {"title": "canary"}`, `{}`),
		entry("POST "+api+"/v2/ships/search", withAuth, json, `>> {"text": "canary", "offset": 0}`, `{"total": 0, "hits": []}`),
		entry("POST "+api+"/v2/todos/5/check", withAuth, `{}`),
		entry("GET "+api+"/v2/stock", withAuth, `{"canary one": 1, "canary@port.test": 2}`),
		entry("GET "+api+"/rpc?action=list&format=json&mode=canary99x9", withAuth, "< Content-Type: application/json"),
		entry("GET "+api+"/rpc?action=purge&id=4", withAuth, `{"done": true}`),
		entry("POST "+api+"/graphql", withAuth, json, `>> [{"operationName": "exploreProjects", "variables": {"first": 5, "filter": {"text": "canary"}},
			"query": "query exploreProjects($first: Int, $after: String, $filter: Where) { projects(first: $first, after: $after, filter: $filter, by: \"canary\") { nodes { id } pageInfo { endCursor hasNextPage } } }"},
			{"variables": {"id": 7}, "query": "mutation starProject($id: ID!) { star(id: $id) }"}]`,
			`[{"data": {"projects": {"nodes": [], "pageInfo": {"endCursor": "canary", "hasNextPage": true}}}}, {"data": {"star": true}}]`),
		entry("GET "+api+"/graphql?query=%7Bviewer%7Bid%7D%7D", withAuth, `{"data": {"viewer": {"id": "canary"}}}`),
		entry("POST "+api+"/graphql", withAuth, json, `>> {"operationName": "Stored", "extensions": {"persistedQuery": {}}}`, `{"data": {}}`),
	}
	for i := range 30 {
		entries = append(entries, entry(fmt.Sprintf("POST https://events.spy.test/e%d", i), json, "> X-Api-Key: canary1spy2key3", `>> {"who": "canary"}`, `{"ok": 1}`))
	}
	return entries
}

func sessionInAddress() []har.Entry {
	return []har.Entry{
		entry("GET /login", signInPage),
		entry("POST /login 302", form, ">> who=canarymina&word=canary+pass", "< Location: /notices?s_id="+session),
		entry("GET /notices?s_id="+session, html("<title>Notices</title>", board("?s_id="+session))),
		entry("GET /api/inbox?folder=canary&s_id="+session, `[{"id": 1}]`),
	}
}

func drafted(t testing.TB, entries []har.Entry, opts recording.Options) (*recording.Result, string) {
	t.Helper()
	r, err := recording.Draft(entries, opts)
	if err != nil {
		t.Fatal(err)
	}
	return r, drafttest.Finish(t, r.Draft)
}

// definition cuts the notes from what drafted wrote.
func definition(written string) string {
	yaml, _, _ := strings.Cut(written, "# note: ")
	return yaml
}
