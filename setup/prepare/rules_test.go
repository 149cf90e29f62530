package prepare_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/itda-go/itda/setup/internal/preparetest"
	"github.com/itda-go/itda/setup/prepare"
	"github.com/itda-go/itda/types"
)

func TestWhatIsKept(t *testing.T) {
	site := preparetest.New(t)
	site.Serve("/api/v10/users/@me", "application/json", `{"id": 1}`)
	site.Serve("/catalogue", "application/pdf", "%PDF-1.7 canary")
	a, _ := reconDone(t, site)
	a.must(prepare.Call{Op: prepare.Read, URL: "/api/v10/users/@me"})
	a.must(prepare.Call{Op: prepare.Read, URL: site.URL + "/catalogue"})

	const records = `response: {format: html, html: {items: .seed, fields: {title: {selector: h3}}}}`
	cases := []struct{ operation, why string }{
		{`path: /api/v2/seeds`, ""},
		{`path: "/api/v2/seeds/{slug}", params: {slug: {}}`, ""},
		{`path: /api/v2/seeds/42`, ""},
		{`path: /api/v2/growers, auth: key`, ""},
		{`path: /users/@me, base_url: "` + site.URL + `/api/v10"`, ""},
		{`path: /users/@me`, ""},
		{`path: /, ` + records, ""},
		{`path: /catalogue, response: {format: file, media_types: [application/pdf]}`, ""},
		{`path: /api/v2/seed`, "not a route"},
		{`path: /api/v2/seeds/secrets`, "not a route"},
		{`path: /admin/seeds`, "not a route"},
		{`path: "/{a}/{b}", params: {a: {}, b: {}}`, "not a route"},
		{`path: /api/v2/harvests, method: POST`, "not a route"},
		{`path: /api/v10/users/@me, method: DELETE`, "not a route"},
		{`path: /seeds, base_url: "` + preparetest.Empty(t).URL + `"`, "not a server"},
		{`path: /docs/api, response: {format: html, required_html_fields: [{selector: h1}]}`, "nothing to return"},
		{`path: /docs/growers`, "nothing to return"},
		{`path: /catalogue, query: {v: {}}`, "format: file"},
		{`path: /api/v2/me, auth: session`, "read with the session"},
		{`path: /api/v2/swaps, preflight: [{name: s, path: /admin, extract: {v: body}}]`, "also opens /admin"},
		{`path: /api/v2/harvests, preflight: [{name: s, op: get-8, extract: {v: body}}]`, "not valid without"},
	}
	var operations []string
	for i, c := range cases {
		operations = append(operations, fmt.Sprintf("{name: get-%d, effect: read, %s}", i, c.operation))
	}
	var r *prepare.Result
	a.quietly(func() { r = a.must(a.proposal(operations...)) })
	for i, c := range cases {
		got := r.Operations[slices.IndexFunc(r.Operations, func(op prepare.Operation) bool { return op.Name == fmt.Sprint("get-", i) })]
		if (got.Status == prepare.Kept) != (c.why == "") || !strings.Contains(got.Why, c.why) {
			t.Errorf("%s is %s: %s", c.operation, got.Status, got.Why)
		}
	}
}

func TestRefusedProposalsCostNoRound(t *testing.T) {
	a, _ := reconDone(t, preparetest.New(t))
	a.must(a.proposal(`{name: list-seeds, path: /api/v2/seeds, effect: read}`))
	const home = `{name: get-home, path: /, effect: read, response: {format: html, required_html_fields: [{selector: title}]}}`
	a.refused(a.proposal(home), types.NoActions)
	a.refused(prepare.Call{Op: prepare.Propose}, types.BadRequest)
	a.refused(prepare.Call{Op: prepare.Propose, Spec: "site: ["}, types.DataInvalid)
	r, err := a.do(a.proposal(`{name: list-seeds, pth: /api/v2/seeds, query: {token: {}}}`))
	if err == nil || len(err.Issues) < 2 || r.Budgets.RepairRounds != 2 || next(r).Op != prepare.Propose {
		t.Errorf("got %+v and %+v", err, r)
	}
	same(t, "the last good proposal", outcomes(a.must(verify())), "list-seeds ok")
}

func TestAnswersThatDoNotCount(t *testing.T) {
	for answer, want := range map[string]types.Code{
		`{}`: types.EmptyAnswer, `[]`: types.EmptyAnswer, `null`: types.EmptyAnswer,
		`{"errors": [{"message": "canary"}], "data": null}`: types.SiteRejected,
		`{"ok": false, "message": "canary"}`:                types.SiteRejected,
		`{"status": "error", "code": 7}`:                    types.SiteRejected,
		`canary`:                                            types.ResponseMismatch,
		`{"error": null, "items": []}`:                      types.OK,
		`{"error": "canary", "id": 7}`:                      types.OK,
		`{"status": "green"}`:                               types.OK,
	} {
		site := preparetest.Empty(t)
		site.Serve("/{$}", "text/plain", "GET /api/things")
		site.Serve("/api/things", "application/json", answer)
		a, _ := reconDone(t, site)
		a.must(a.proposal(`{name: list-things, path: /api/things, effect: read}`))
		same(t, answer, outcomes(a.must(verify())), "list-things "+string(want))
	}
}

func TestResultInputs(t *testing.T) {
	a, _ := reconDone(t, preparetest.New(t))
	proposal := a.proposal(`{name: list-seeds, path: /api/v2/seeds, effect: read, model: seed, response: {format: json, extract_pointer: /seeds}}`,
		`{name: get-seed, path: "/api/v2/seeds/{id}", effect: read, params: {id: {}}, query: {page: {type: int}, kind: {enum: [bean]}}}`)
	proposal.Spec += "\nmodels: {seed: {code: {path: id}}}"
	a.must(proposal)
	const code = "$result:list-seeds:/0/code"
	a.quietly(func() {
		same(t, "too early", outcomes(a.must(verify(check("get-seed", "id", code)))), "get-seed bad_request")
	})
	same(t, "a list's pointers", a.must(verify(check("list-seeds"))).Checks[0].RequiredPointers)
	a.quietly(func() {
		r := a.must(verify(check("get-seed", "id", "$result:list-seeds:/0/id"), check("get-seed", "id", "$result:list-seeds"),
			check("get-seed", "id", "1", "page", code), check("get-seed", "id", "1", "kind", code)))
		same(t, "misfits", slices.Compact(outcomes(r)), "get-seed bad_request")
		a.refused(verify(check("get-sed")), types.NotFound)
		a.refused(verify(slices.Repeat([]prepare.Check{check("list-seeds")}, 7)...), types.BadRequest)
	})
	r := a.must(verify(check("get-seed", "id", code), check("get-seed", "id", "$result:list-seeds:/1/code")))
	same(t, "through the model", outcomes(r), "get-seed ok", "get-seed not_found")
	if r = a.must(prepare.Call{Op: prepare.Install}); len(r.Actions) != 2 {
		t.Errorf("a read that worked once was removed: %+v", r.Removed)
	}
}

const description = `{"openapi": "3.0.3", "info": {"title": "Plots", "version": "1"}, "servers": [{"url": "/v1"}],
"components": {"securitySchemes": {
  "key": {"type": "apiKey", "in": "header", "name": "X-Api-Key"},
  "sso": {"type": "oauth2", "flows": {}}}},
"paths": {
  "/plots": {"get": {"summary": "Lists canary plots", "parameters": [{"name": "bed", "in": "query", "example": "canary"}], "responses": {}},
             "post": {"security": [{"key": []}], "responses": {}}},
  "/rents": {"get": {"security": [{"sso": []}], "responses": {}}},
  "/keys": {"get": {"security": [{"sso": []}, {"key": []}], "responses": {}}}}}`

const schema = `{"data": {"__schema": {"queryType": {"name": "Query"}, "types": [
  {"kind": "OBJECT", "name": "Query", "fields": [{"name": "rainfall", "args": [], "type": {"kind": "SCALAR", "name": "Int"}}]}]}}}`

func TestDescriptionsSchemasAndScripts(t *testing.T) {
	site := preparetest.Empty(t)
	site.Serve("/{$}", "text/html", `<title>Plots</title><link rel=service-desc href=/meta/plots.json><script src=/app.js></script><div data-url="/graphql"></div>`)
	site.Serve("/meta/plots.json", "application/json", description)
	site.Serve("POST /graphql", "application/json", schema)
	site.Serve("/app.js", "text/javascript", "const key = 'canary'; http.put(`/tools/${tool.id}`); link('/about')")
	a, r := reconDone(t, site)
	same(t, "requests", site.Requests(), "GET /", "GET /meta/plots.json", "POST /graphql")
	same(t, "candidates", each(r.Candidates, func(c prepare.Candidate) string { return c.Method + " " + c.Path }), "GET /v1/plots", "GET /v1/keys", "POST /graphql")

	proposal := a.proposal(
		`{name: list-rents, path: /v1/rents, effect: read, auth: key}`,
		`{name: list-keys, path: /v1/keys, effect: read}`,
		`{name: create-plot, method: POST, path: /v1/plots, effect: write, auth: key}`,
		`{name: update-tool, method: PUT, path: "/tools/{id}", effect: write, params: {id: {}}}`,
		`{name: get-rain, method: POST, path: /graphql, effect: read, body: {json: {query: {const: "mutation { water }"}}}}`)
	r = a.must(proposal)
	same(t, "verdicts", verdicts(r), "list-rents dropped", "list-keys dropped", "update-tool dropped", "create-plot kept", "get-rain kept")
	if why := r.Operations[0].Why; !strings.Contains(why, "sign-in which itda cannot use") {
		t.Errorf("list-rents: %s", why)
	}
	a.quietly(func() { same(t, "a mutation", outcomes(a.must(verify(check("get-rain")))), "get-rain bad_request") })

	a.must(prepare.Call{Op: prepare.Recon, Bundles: true})
	if got := verdicts(a.must(proposal)); !slices.Contains(got, "update-tool kept") {
		t.Errorf("with the script read: %q", got)
	}
}

func TestLargeDocsGiveSmallResults(t *testing.T) {
	var page strings.Builder
	for i := range 1400 {
		name := fmt.Sprintf("%c%c%cs", 'a'+i%26, 'a'+i/26%26, 'a'+i/676)
		fmt.Fprintf(&page, `<h2>All about the %s of the library</h2><p><a href="/docs/%[1]s">more</a></p><pre>GET /api/%[1]s/{id}/parts?sort=1</pre>`, name)
	}
	site := preparetest.Empty(t)
	site.Serve("/{$}", "text/html", page.String())
	a, r := reconDone(t, site)
	if r.Omitted == 0 || len(r.Routes) == 0 || len(r.Candidates) == 0 {
		t.Errorf("%d routes, %d candidates, %d omitted", len(r.Routes), len(r.Candidates), r.Omitted)
	}
	same(t, "a route that was cut", routes(a.must(prepare.Call{Op: prepare.Search, Q: "zzbs"})), "GET /api/zzbs/{id}/parts")
	a.must(prepare.Call{Op: prepare.Review})
	a.must(prepare.Call{Op: prepare.Propose, UseRecon: true})
	a.must(prepare.Call{Op: prepare.Install})
}
