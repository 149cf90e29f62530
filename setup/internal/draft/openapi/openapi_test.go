package openapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/drafttest"
	"github.com/itda-go/itda/setup/internal/draft/openapi"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
)

const pilots = "http://pilots.test:3000/docs/swagger.json?key=private"

func drafted(t testing.TB, data []byte, source string, opts draft.Options) (*spec.Spec, string) {
	t.Helper()
	d, err := openapi.Draft(data, source, opts)
	if err != nil {
		t.Fatal(err)
	}
	written := drafttest.Finish(t, d)
	return d.Spec, written
}

func TestDraft(t *testing.T) {
	for file, source := range map[string]string{"harbour.yaml": "/home/someone/harbour.txt", "swagger.json": pilots} {
		data := drafttest.Read(t, "testdata/"+file)
		_, clean := drafted(t, data, source, draft.Options{})
		drafttest.Golden(t, file+".golden", clean)
		for way, saved := range drafttest.AsSaved(data) {
			if _, got := drafted(t, saved, source, draft.Options{}); got != clean || !openapi.Is(saved) {
				t.Errorf("%s drafts differently with %s", file, way)
			}
		}
	}
}

func TestRequests(t *testing.T) {
	harbour, _ := drafted(t, drafttest.Read(t, "testdata/harbour.yaml"), "harbour.yaml", draft.Options{})
	swagger, _ := drafted(t, drafttest.Read(t, "testdata/swagger.json"), pilots, draft.Options{})
	const eu, local = "https://eu.harbour.test/v1", "http://pilots.test:3000/api/v1"
	for _, c := range []struct {
		spec               *spec.Spec
		action, args, want string
	}{
		{harbour, "list-berths", `{}`, "GET " + eu + "/berths"},
		{harbour, "list-berths", `{"ids": [1, 2], "uids": ["a", "b"], "a_b": true, "filter_state": "free"}`,
			"GET " + eu + "/berths?ids=1%2C2&uids%5B%5D=a&uids%5B%5D=b&a%3Cb=true&filter%5Bstate%5D=free"},
		{harbour, "create-berth", `{"name": "N", "neighbour": {"name": "S"}}`, "POST " + eu + `/berths {"name":"N","neighbour":{"name":"S"}}`},
		{harbour, "update-berths", `{"items": [3, 4]}`, "PUT " + eu + "/berths [3,4]"},
		{harbour, "berth", `{"id": 9007199254740993, "id_2": "x"}`, "PATCH " + eu + `/berths/9007199254740993 {"berth":{"id":"x"}}`},
		{harbour, "berth-2", `{"id": 7}`, "DELETE " + eu + "/berths/7"},
		{harbour, "get-plan", `{"id": "7"}`, "GET https://files.harbour.test/berths/7/plan"},
		{harbour, "get-update-history", `{}`, "GET " + eu + "/ships?view=full"},
		{harbour, "create-ship", `{"kind": "ferry", "home_port": "Busan"}`, "POST " + eu + "/ships kind=ferry&home%5Bport%5D=Busan"},
		{swagger, "list-pilots", `{"ports": [1, 2], "rank": ["a", "b"]}`, "GET " + local + "/pilots?ports=1%2C2&rank=a&rank=b"},
		{swagger, "create-pilot", `{"name": "N", "ports": [1]}`, "POST " + local + `/pilots {"name":"N","ports":[1]}`},
		{swagger, "post-pilot-licence", `{"name": "a/b", "year": 2026}`, "POST " + local + "/pilots/a%2Fb/licence year=2026"},
		{swagger, "get-chart", `{"file": "north/1.png"}`, "GET " + local + "/charts/north/1.png"},
	} {
		if got := drafttest.Request(t, c.spec, c.action, c.args); got != c.want {
			t.Errorf("%s %s:\n got %s\nwant %s", c.action, c.args, got, c.want)
		}
	}
}

func document(rest string) []byte {
	return []byte("openapi: 3.0.3\npaths: {/ships: {get: {}}}\n" + rest)
}

func TestBaseAddress(t *testing.T) {
	const web = "https://port.test/docs/api.yaml"
	for _, c := range []struct{ servers, source, given, want string }{
		{"[]", web, "", "https://port.test"},
		{"[{url: /v2/}]", web, "", "https://port.test/v2"},
		{"[{url: ../v2}]", web, "", "https://port.test/v2"},
		{"[{url: 'http://localhost:8000/v2'}]", web, "", "https://port.test/v2"},
		{"[{url: 'http://port.test/v2'}]", web, "", "https://port.test/v2"},
		{"[{url: 'https://{host}/v2'}]", web, "", "https://port.test/v2"},
		{"[{url: 'https://other.test'}, {url: 'https://port.test/v2'}]", web, "", "https://port.test/v2"},
		{"[{url: api.port.test/v2}]", "api.yaml", "", "https://api.port.test/v2"},
		{"[{url: /v2}]", "api.yaml", "port.test", "https://port.test/v2"},
		{"[{url: /v2}]", "api.yaml", "https://port.test/proxy/", "https://port.test/proxy"},
		{"[{url: 'https://other.test/v2'}]", "api.yaml", "http://127.0.0.1:9", "http://127.0.0.1:9"},
	} {
		if s, _ := drafted(t, document("servers: "+c.servers), c.source, draft.Options{BaseURL: c.given}); s.Site.BaseURL != c.want {
			t.Errorf("%+v: got %s", c, s.Site.BaseURL)
		}
	}
}

func TestSchemes(t *testing.T) {
	header := func(prose string) string {
		return fmt.Sprintf("{type: apiKey, in: header, name: Authorization, description: %q}", prose)
	}
	for scheme, want := range map[string]string{
		"{type: http, scheme: Bearer}":                                    "Authorization|Bearer ||store:port/api-key",
		"{type: http, scheme: basic}":                                     "Authorization||basic|store:port/api-key",
		"{type: apiKey, in: header, name: X-Key, description: a bearer}":  "X-Key|||store:port/api-key",
		"{type: http, scheme: Digest}":                                    "Authorization||digest|store:port/api-key",
		"{type: apiKey, in: cookie, name: sid}":                           "|||cookie:sid",
		"{type: apiKey, in: query, name: apikey}":                         "apikey|||store:port/api-key",
		header(`Token-based authentication with required prefix "Token"`): "Authorization|Token ||store:port/api-key",
		header("JWT in the bearer scheme"):                                "Authorization|Bearer ||store:port/api-key",
		header("Example: `Authorization: SSWS {key}`"):                    "Authorization|SSWS ||store:port/api-key",
		header("The token is used to authenticate requests."):             "Authorization|||store:port/api-key",
	} {
		s, _ := drafted(t, document("components: {securitySchemes: {s: "+scheme+"}}"), "https://port.test/api.yaml", draft.Options{})
		a := s.AuthOf(&s.Operations[0])
		if got := strings.Join([]string{a.Header + a.Key, a.Prefix, a.Scheme, a.ValueFrom}, "|"); got != want || !a.Optional {
			t.Errorf("%s: got %s, optional %v", scheme, got, a.Optional)
		}
	}
}

func TestOAuthFlows(t *testing.T) {
	const code = "authorizationCode: {authorizationUrl: 'https://id.test/allow', tokenUrl: 'https://id.test/token'}"
	for scheme, want := range map[string]string{
		"flows: {" + code + "}":                                                         "code https://id.test/token https://id.test/allow [berths]",
		"flows: {" + code + ", password: {tokenUrl: token}}":                            "password https://port.test/token [berths]",
		"flows: {clientCredentials: {tokenUrl: /oauth/token}}":                          "client https://port.test/oauth/token [berths]",
		"flows: {deviceAuthorization: {deviceAuthorizationUrl: /device, tokenUrl: /t}}": "device https://port.test/t https://port.test/device [berths]",
		"flow: application, tokenUrl: 'https://id.test/token'":                          "client https://id.test/token [berths]",
		"flows: {implicit: {authorizationUrl: /allow}}":                                 "Authorization []",
		"flows: {password: {tokenUrl: 'http://id.test/token'}}":                         "Authorization []",
		"flows: {password: {tokenUrl: 'https://{tenant}.id.test/token'}}":               "Authorization []",
	} {
		source := document("security: [{s: [berths]}, {s: [everything]}]\ncomponents: {securitySchemes: {s: {type: oauth2, " + scheme + "}}}")
		s, _ := drafted(t, source, "https://port.test/api.yaml", draft.Options{})
		a := s.AuthOf(&s.Operations[0])
		got := strings.Join(strings.Fields(fmt.Sprintln(a.Header, a.Flow, a.TokenURL, a.AuthorizeURL, a.DeviceURL, a.Scopes)), " ")
		if got != want || a.Secret() != draft.StoredKey {
			t.Errorf("%s: got %s, stored as %s", scheme, got, a.Secret())
		}
	}
}

func TestAKeyThatIsDeclaredAsAQueryParameter(t *testing.T) {
	const source = `{"openapi": "3.0.0", "paths": {"/tides": {"get": {"parameters": [
		{"name": "api_key", "in": "query", "required": true}, {"name": "port", "in": "query"}]}}}}`
	s, _ := drafted(t, []byte(source), "https://port.test/api.json", draft.Options{})
	op := &s.Operations[0]
	if a := s.AuthOf(op); a == nil || a.Key != "api_key" || a.Optional || len(op.Query) != 1 {
		t.Errorf("got the entry %+v and the query %+v", a, op.Query)
	}
}

func TestInclude(t *testing.T) {
	for include, want := range map[string]string{"Mooring": "list-berths", "getPlan, /ships": "get-plan get-update-history create-ship"} {
		s, _ := drafted(t, drafttest.Read(t, "testdata/harbour.yaml"), "a", draft.Options{Include: include})
		if got := strings.Join(s.OperationNames(), " "); got != want {
			t.Errorf("--include %q kept %s", include, got)
		}
	}
	_, err := openapi.Draft(drafttest.Read(t, "testdata/harbour.yaml"), "a", draft.Options{Include: "zeppelin"})
	if types.CodeOf(err) != types.NoActions || !strings.Contains(types.AsError(err).Remedy, "--include") {
		t.Errorf("an --include that keeps nothing gives %v", err)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		data, cause string
		code        types.Code
	}{
		{`{"error": "not found"}`, "not an OpenAPI document", types.DataInvalid},
		{"<!doctype html>\n<p>a: b: c</p>", "not an OpenAPI document", types.DataInvalid},
		{`{"log": {"entries": []}}`, "browser recording", types.DataInvalid},
		{"openapi: 3.0.0\npaths:\n\t- x", "line 3", types.DataInvalid},
		{"openapi: 3.0.0\nx: " + strings.Repeat("[", 20_000), "levels deep", types.DataInvalid},
		{strings.Repeat(" ", openapi.MaxBytes+1), "larger than", types.DataInvalid},
		{string(document("")), "which server", types.BadURL},
		{"openapi: 3.0.0\nservers: [{url: 'https://port.test'}]", "no operation", types.NoActions},
	} {
		d, err := openapi.Draft([]byte(c.data), "api.yaml", draft.Options{})
		if err == nil {
			_, err = d.Finish()
		}
		if types.CodeOf(err) != c.code || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%.40q: got %v, want %s about %q", c.data, err, c.code, c.cause)
		}
	}
	if openapi.Is([]byte(`{"error": "not found"}`)) || openapi.Is([]byte(`<script>x = {"openapi": "3.0.0"}</script>`)) {
		t.Error("Is took something else for a description")
	}
}

func TestFoundDescriptions(t *testing.T) {
	many := "openapi: 3.0.0\nservers: [{url: /api}]\npaths:\n  /board: {get: {}}\n  /ships: {get: {}}\n"
	many += "  /berths: {post: {}, delete: {}}\n"
	for _, c := range []struct{ data, paths, note string }{
		{many, "/api/board /api/ships /api/berths /api/berths", "delete-berths"},
		{string(document("servers: [{url: 'https://other.test'}]")), "/api/board", "is of another server"},
		{"<html>", "/api/board", "not an OpenAPI document"},
	} {
		d, _ := draft.New("https://port.test", "", draft.Options{})
		d.Add(spec.Operation{Name: "get-board", Path: "/api/board", Effect: types.Read})
		if found := openapi.Found(d, []byte(c.data), "https://port.test/openapi.json", draft.Options{}); found != nil {
			d.Merge(found)
		}
		said := strings.Join(append(d.Notes, d.Deletes...), " ")
		var paths []string
		for _, op := range d.Spec.Operations {
			paths = append(paths, op.Path)
		}
		if strings.Join(paths, " ") != c.paths || !strings.Contains(said, c.note) {
			t.Errorf("got %v and %q, want %s and %q", paths, said, c.paths, c.note)
		}
	}
}

// Schemas that each refer to the next many times must not be expanded in full.
func TestReferenceBomb(t *testing.T) {
	const ref = "{$ref: '#/s/%d'}"
	text := "openapi: 3.0.0\npaths: {/a: {get: {responses: {200: &c {content: {application/json: {schema: {$ref: '#/s/0'}}}}}}, post: {requestBody: *c}}}\ns:\n"
	for i := range 60 {
		next := fmt.Sprintf(ref, i+1)
		text += strings.ReplaceAll("  - {oneOf: [{allOf: [N], properties: {b: N}}, {allOf: [N], properties: {c: N}}, {properties: {a: N}}]}\n", "N", next)
	}
	if s, _ := drafted(t, []byte(text+"  - {}\n"), "https://port.test/", draft.Options{}); len(s.Operations) != 2 {
		t.Errorf("got %v", s.OperationNames())
	}
}

func FuzzDraft(f *testing.F) {
	f.Add(drafttest.Read(f, "testdata/harbour.yaml"))
	f.Add(drafttest.Read(f, "testdata/swagger.json"))
	f.Fuzz(func(t *testing.T, data []byte) {
		d, err := openapi.Draft(data, pilots, draft.Options{})
		if err != nil {
			return
		}
		if _, err := d.Finish(); err != nil && types.CodeOf(err) != types.NoActions {
			t.Errorf("the draft is not valid: %v", err)
		}
	})
}

func ExampleDraft() {
	const description = `
openapi: 3.0.3
paths:
  /ships:
    get: {summary: List the ships in port}
    post: {parameters: [$ref: '#/nowhere']}`
	d, _ := openapi.Draft([]byte(description), "https://port.test/openapi.yaml", draft.Options{})
	_, _ = d.Finish()
	fmt.Println(d.Spec.Site.Name, d.Spec.OperationNames())
	fmt.Println(d.Notes[0])
	// Output:
	// port [get-ships]
	// Left out POST /ships: the reference #/nowhere leads nowhere.
}
