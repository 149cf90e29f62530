package setup_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock/clocktest"
	"github.com/itda-go/itda/types/jsontree"
)

// An office is a site behind a sign-in, whose answers a test sets by their paths.
type office struct {
	*setup.Manager
	t   *testing.T
	url string

	mu       sync.Mutex
	answers  map[string]string
	received []string
}

func listPage(title, column string) string {
	page := fmt.Sprintf("<title>%[1]s</title><h1>%[1]s</h1><table><tr><th>Name<th>%[2]s<th>Floor", title, column)
	for i := range 5 {
		page += fmt.Sprintf("<tr><td>%s number %d<td>%d<td>2", title, i, 10+i)
	}
	return page
}

func (o *office) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.received = append(o.received, r.Method+" "+r.URL.RequestURI())
	answer, exists := o.answers[r.URL.Path]
	_, signedOut := r.Cookie("session")
	isJSON := !strings.HasPrefix(answer, "<") && r.URL.Path != "/login"
	w.Header().Set("Content-Type", map[bool]string{true: "application/json", false: "text/html"}[isJSON])
	switch {
	case r.URL.Path == "/login" && r.Method == http.MethodPost:
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "4f9a1c7e22b04d6e8a55"})
		http.Redirect(w, r, "/rooms", http.StatusSeeOther)
	case r.URL.Path == "/login":
		_, _ = fmt.Fprint(w, `<title>Sign in</title><form method=post><input name=user><input name=password type=password></form>`)
	case !exists:
		http.NotFound(w, r)
	case signedOut != nil && isJSON:
		w.WriteHeader(http.StatusUnauthorized)
	case signedOut != nil:
		http.Redirect(w, r, "/login", http.StatusFound)
	default:
		_, _ = fmt.Fprint(w, answer)
	}
}

// newOffice sets the site up from /rooms. more has paths and their answers.
func newOffice(t *testing.T, more ...string) *office {
	o := &office{t: t, answers: map[string]string{"/rooms": listPage("Rooms", "Seats")}}
	o.set(more...)
	server := httptest.NewServer(o)
	t.Cleanup(server.Close)
	m, err := setup.Open(setup.Config{Runtime: runtime.Config{
		Home: t.TempDir(), AllowLocal: true, Clock: &clocktest.Clock{},
		Secrets: vault.Config{Store: vault.StoreFile, Passphrase: "open sesame"},
	}})
	o.must(err)
	t.Cleanup(func() { _ = m.Close() })
	o.Manager, o.url = m, server.URL
	password := func(context.Context, string) (string, error) { return "paper-lantern", nil }
	_, err = m.Setup(t.Context(), setup.Options{
		URL: o.url + "/rooms", Name: "office", Window: setup.Never, Template: setup.NoTemplate,
		Consent: person.Consent{Yes: true}, Answers: setup.Answers{User: "mina", Read: password},
	}, &listener{})
	o.must(err)
	return o
}

func (o *office) must(err error) {
	o.t.Helper()
	if err != nil {
		o.t.Fatal(err)
	}
}

func (o *office) set(pairs ...string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for pair := range slices.Chunk(pairs, 2) {
		o.answers[pair[0]] = pair[1]
	}
}

func (o *office) file(name string) string { return filepath.Join(o.Sites().Dir("office"), name) }

func (o *office) definition() string {
	data, err := os.ReadFile(o.file("spec.yaml"))
	o.must(err)
	return string(data)
}

// extend returns the names of the actions that were added.
func (o *office) extend(include string, sources ...string) string {
	o.t.Helper()
	e := setup.Extension{Site: "office", Sources: sources, Include: include, Consent: person.Consent{Yes: true}}
	extended, err := o.Extend(o.t.Context(), e, &listener{})
	o.must(err)
	var names []string
	for _, action := range extended.Added {
		names = append(names, action.Name)
	}
	return strings.Join(names, " ")
}

// refresh returns the lines of the difference that it wrote.
func (o *office) refresh() string {
	o.t.Helper()
	plan, err := o.PlanRefresh(o.t.Context(), "office", person.Consent{Yes: true}, &listener{})
	o.must(err)
	_, err = o.ApplyRefresh(o.t.Context(), plan, nil)
	o.must(err)
	return strings.Join(plan.Lines, "\n")
}

func (o *office) call(action string, inputs map[string]any) string {
	o.t.Helper()
	result, err := o.Runtime().Call(o.t.Context(), runtime.Request{Action: "office." + action, Inputs: inputs})
	o.must(err)
	return jsontree.Text(result.Data)
}

func (o *office) want(what, got string, parts ...string) {
	o.t.Helper()
	for _, part := range parts {
		if absent, isAbsent := strings.CutPrefix(part, "!"); strings.Contains(got, absent) == isAbsent {
			o.t.Errorf("%s: want %q in\n%s", what, part, got)
		}
	}
}

// describing returns an OpenAPI document of an API that takes a bearer token.
func describing(server, paths string) string {
	return `{"openapi": "3.0.0", "servers": [{"url": "` + server + `"}], "security": [{"token": []}],
		"components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}}, "paths": {` + paths + `}}`
}

const shipPaths = `"/ships": {"get": {"operationId": "listShips"}, "post": {"operationId": "createShip"}},
	"/ships/{id}": {"parameters": [{"name": "id", "in": "path", "required": true}],
		"get": {"operationId": "getShip"}, "delete": {"operationId": "removeShip"}}`

func TestExtendAddsPagesSignedInAndRefreshCoversThem(t *testing.T) {
	o := newOffice(t, "/desks", listPage("Desks", "Width"), "/annex/rooms", listPage("Rooms", "Beds"))
	before := o.definition() + "# My own note.\n"
	o.must(os.WriteFile(o.file("spec.yaml"), []byte(before), 0o600))

	added := strings.Fields(o.extend("", o.url+"/desks", "/annex/rooms"))
	if len(added) != 2 {
		t.Fatalf("added %q", added)
	}
	o.want("the definition", o.definition(), strings.TrimSuffix(before, "# My own note.\n"), "# My own note.")
	o.want("the first page", o.call(added[0], nil), "Desks number 4")
	o.want("a second list of rooms", o.call(added[1], nil), "beds")
	o.want("the first list of rooms", o.call("list-rooms", nil), "seats")
	if again := o.extend("", "/desks") + o.refresh(); again != "" {
		t.Errorf("the same again gave %q", again)
	}

	o.set("/annex/rooms", listPage("Rooms", "Cots"))
	o.want("the refresh", o.refresh(), "~ "+added[1]+" changed", "!+ ", "!~ list-rooms changed")
	o.want("the refreshed page", o.call(added[1], nil), "cots")
}

func TestExtendTakesADocumentForThisSite(t *testing.T) {
	o := newOffice(t, "/api/ships", `[{"id": 7, "name": "Tern"}]`)
	file := filepath.Join(t.TempDir(), "api.json")
	o.must(os.WriteFile(file, []byte("\ufeff"+describing("https://demo.vendor.test/api", shipPaths)), 0o600))
	o.want("with --include", o.extend("list", file), "list-ships", "!create-ship")
	o.want("with the site's session", o.call("list-ships", nil), "Tern")
	o.want("the rest", o.extend("", file), "create-ship get-ship remove-ship")
	o.want("the definition", o.definition(), "!vendor.test", "!Bearer")

	o.must(os.Remove(file))
	if lines := o.refresh(); lines != "" {
		t.Errorf("without the file, a refresh gave %q", lines)
	}
}

func TestAFoundDocumentGivesAllButItsDeletes(t *testing.T) {
	o := newOffice(t, "/openapi.json", describing("/api", shipPaths), "/api/ships", `[{"id": 7, "name": "Tern"}]`)
	o.want("the definition", o.definition(), "name: create-ship", "!remove-ship")
	o.want("signed in", o.call("list-ships", nil), "Tern")
	o.want("a refresh", o.refresh(), "!remove-ship")
	o.want("asked for by name", o.extend("remove-ship", "/openapi.json"), "remove-ship")
	o.want("what the site got", strings.Join(o.received, "\n"), "!DELETE", "!POST /api")
}

func TestRefreshKeepsTheNamesOfActionsAndInputs(t *testing.T) {
	o := newOffice(t, "/openapi.json", describing("/api", shipPaths), "/api/ships", `[]`, "/api/ships/7", `{"id": 7}`)
	const deleted, next = "  - name: create-ship", "  - name: get-ship"
	before, rest, _ := strings.Cut(o.definition(), deleted)
	_, after, _ := strings.Cut(rest, next)
	o.must(os.WriteFile(o.file("spec.yaml"), []byte(before+next+after), 0o600))

	o.set("/openapi.json", describing("/api", `"/ships": {"get": {"operationId": "getShip"}, "post": {"operationId": "launch"}},
		"/ships/{hull}": {"get": {"operationId": "showVessel", "parameters": [
			{"name": "hull", "in": "path", "required": true}, {"name": "id", "in": "query"}]}}`))
	o.want("the refresh", o.refresh(), "~ get-ship changed", "!+ ")
	o.call("list-ships", nil)
	o.call("get-ship", map[string]any{"id": "7"})
	if last := o.received[len(o.received)-2:]; !slices.Equal(last, []string{"GET /api/ships", "GET /api/ships/7"}) {
		t.Errorf("the site received %q", last)
	}
}

func TestExtendRefusesWhatIsNotTheSites(t *testing.T) {
	o, other := newOffice(t), newOffice(t)
	notes := filepath.Join(t.TempDir(), "notes.txt")
	o.must(os.WriteFile(notes, []byte("milk"), 0o600))
	before := o.definition()
	for _, c := range []struct {
		source  string
		byAgent bool
		want    types.Code
	}{
		{other.url + "/login", false, types.BadURL},
		{other.url + "/rooms", true, types.BadURL},
		{"/nowhere", false, types.NotFound},
		{"missing.har", false, types.NotFound},
		{notes, false, types.DataInvalid},
		{notes, true, types.NotFound}, // for an agent it is a path on the site
	} {
		_, err := o.Extend(t.Context(), setup.Extension{Site: "office", Sources: []string{c.source}, ByAgent: c.byAgent}, &listener{})
		if types.CodeOf(err) != c.want || o.definition() != before {
			t.Errorf("%s: got %v, want %s", c.source, err, c.want)
		}
	}
}

// itda 0.1.0 sent a form without reading it, named things otherwise, and kept no signatures.
func TestRefreshReplacesAnOldDraftInPlace(t *testing.T) {
	o := newOffice(t, "/rooms", listPage("Rooms", "Seats")+
		`</table><form method=post action=/rooms/add><label>Name <input name="room[name]"></label><button>Add room</button></form>`)
	old, err := install.NewCandidate([]byte(`site: {name: office, base_url: "` + o.url + `"}
auth:
  - {name: session, kind: browser, value_from: "cookie:session", login: {path: /login, user: user, password: password}}
operations:
  - name: post-add
    method: POST
    path: /rooms/add
    auth: session
    effect: write
    body: {form: {what: {wire: "room[name]"}}}
`))
	o.must(err)
	sources := install.Sources{Pages: []string{o.url + "/rooms"}, Auth: "session", Drafted: install.DraftedHashes(old.YAML, old.Spec)}
	o.must(os.WriteFile(o.file("spec.yaml"), old.YAML, 0o600))
	o.must(os.WriteFile(o.file("sources.json"), sources.Encode(o.Now()), 0o600))

	o.want("the refresh", o.refresh(), "~ post-add changed", "!no longer takes", "![POST /rooms/add]")
	o.want("the definition", o.definition(), "form: {page: /rooms", "what: {")
}

func TestACopyOfADocumentThatNamesNoServerGivesWayToTheMountedOne(t *testing.T) {
	bare := strings.Replace(describing("", shipPaths), `"servers": [{"url": ""}], `, "", 1)
	o := newOffice(t, "/openapi.json", bare, "/api/openapi.json", describing("/api", shipPaths), "/api/ships", `[{"id": 7, "name": "Tern"}]`)
	o.want("the list", o.call("list-ships", nil), "Tern")
}

func TestADocumentsChangesTakeThePagesTokenAlongWithTheSession(t *testing.T) {
	o := newOffice(t, "/rooms", `<meta name=csrf-token content=9f8e7d6c5b4a3f2e>`+listPage("Rooms", "Seats"),
		"/openapi.json", describing("/api", shipPaths), "/api/ships", `[{"id": 7, "name": "Tern"}]`)
	installed, err := o.Sites().Load("office")
	o.must(err)
	o.want("a change", string(installed.Spec.Operation("create-ship").YAML()),
		"path: /api/ships\n", "path: /rooms\n", "meta[name=csrf-token]@content", `X-CSRF-Token: "{{step.page.csrf}}"`, "!9f8e7d")
	o.want("a read", string(installed.Spec.Operation("list-ships").YAML()), "!csrf")
	o.want("a refresh", o.refresh(), "!create-ship")
}
