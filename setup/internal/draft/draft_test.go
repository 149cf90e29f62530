package draft_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/drafttest"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

func start(t *testing.T, base string, opts draft.Options) *draft.Draft {
	t.Helper()
	d, err := draft.New(base, "", opts)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func read(name, path string, query ...spec.Input) spec.Operation {
	return spec.Operation{Name: name, Path: path, Effect: types.Read, Query: query}
}

func shape(t *testing.T, s string) jsontree.Value {
	t.Helper()
	v, err := jsontree.Parse([]byte(s))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestNames(t *testing.T) {
	site := func(host string) string { return draft.SiteName(&url.URL{Host: host}) }
	for _, c := range [][2]string{
		{site("issues.apache.org"), "issues-apache"},
		{site("www.example.co.kr"), "example"},
		{site("127.0.0.1:3000"), "local-3000"},
		{site("10.0.0.5"), "site-10-0-0-5"},
		{site("37signals.com"), "site-37-signals"},
		{site("itda.dev"), "site-itda"},
		{draft.ID("listOAuth2Apps"), "list-oauth2-apps"},
		{draft.ID("repos/get Café_IDs"), "repos-get-cafe-ids"},
		{draft.ID("공지"), ""},
		{draft.NameOf("GET", "/api/v2/notices", true), "list-notices"},
		{draft.NameOf("GET", "/notices/{id}.json", false), "get-notice"},
		{draft.NameOf("POST", "/categories/{id}/entries", false), "create-category-entry"},
		{draft.NameOf("POST", "/issues/{id}/approve", false), "approve-issue"},
		{draft.NameOf("GET", "/pets/findByTag", true), "find-pets-by-tag"},
		{draft.NameOf("GET", "/users/search", true), "search-users"},
		{draft.Sentence("<p>Lists [open](http://x) `issues`, e.g. bugs. See below.</p>"), "Lists open issues, e.g. bugs"},
		{draft.Sentence("## Title\u202e\n\nMore"), "Title"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func FuzzID(f *testing.F) {
	f.Add("get " + strings.Repeat("X9", 60))
	f.Fuzz(func(t *testing.T, s string) {
		if id := draft.ID(s); id != "" && !spec.IsID(id) || !spec.IsID(draft.NameOf("GET", s, false)) {
			t.Errorf("%q gave %q and %q", s, id, draft.NameOf("GET", s, false))
		}
		if desc := draft.Sentence(s); len([]rune(desc)) > 120 || strings.ContainsAny(desc, "\r\n") {
			t.Errorf("%q gave %q", s, desc)
		}
	})
}

func TestAddKeepsOneOfEachAction(t *testing.T) {
	d := start(t, "example.com", draft.Options{})
	action := func(value string) spec.Input { return spec.Input{Name: "action", Const: jsontree.String(value)} }
	got := []string{
		d.Add(read("get", "/a/{id}")), d.Add(read("other", "/a/{number}", spec.Input{Name: "q"})),
		d.Add(read("get", "/a", action("list"))), d.Add(read("get", "/a", action("view"))), d.Add(read("x", "/a", action("list"))),
	}
	if want := []string{"get", "get", "get-2", "get-3", "get-2"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAddSettlesTheEffect(t *testing.T) {
	for _, c := range []struct {
		op   spec.Operation
		want string
	}{
		{read("get-update-history", "/history"), "get-update-history read"},
		{read("list-delete", "/bin"), "list-items read"},
		{read("repoGetCommit", "/commit"), "get-repo-commit read"},
		{read("list-users", "/users", spec.Input{Name: "delete"}), "list-users read"},
		{read("list-users", "/users", spec.Input{Name: "delete", Required: true}), "list-users write"},
		{read("get-session", "/logout"), "get-session write"},
		{read("reset-cache", "/cache"), "reset-cache write"},
		{read("delete-list", "/lists"), "delete-list write"},
		{read("get-or-create-user", "/user"), "get-or-create-user write"},
	} {
		d := start(t, "example.com", draft.Options{})
		if op := d.Spec.Operation(d.Add(c.op)); op.Name+" "+string(op.Effect) != c.want {
			t.Errorf("%s %s became %s %s, want %s", c.op.Name, c.op.Path, op.Name, op.Effect, c.want)
		}
	}
}

func TestMergeKeepsAddressesAndReferences(t *testing.T) {
	d := start(t, "https://example.com", draft.Options{Lang: "ko"})
	d.Add(read("list", "/board"))
	for _, base := range []string{"https://example.com/api", "https://api.other.test"} {
		other := start(t, base, draft.Options{})
		list := read("list", "/notes")
		list.Auth = other.AddAuth(spec.Auth{Kind: spec.AuthHeader, Header: "X-Key", Verify: "list"})
		list.Model = other.AddModel(spec.Model{Name: "note", Fields: []spec.ModelField{{Name: "title", Path: base[8:11]}}})
		list.Response = &spec.Response{Format: spec.FormatJSON}
		other.Add(list)
		other.Add(spec.Operation{
			Name: "post", Method: "POST", Path: "/notes/new", Effect: types.Write, Body: &spec.Body{Form: []spec.Input{{Name: "title"}}},
			Preflight: []spec.Step{{Name: "a", Path: "/form"}, {Name: "b", Op: "list"}},
		})
		other.Notef("One note.")
		d.Merge(other)
	}
	drafttest.Golden(t, "merged.golden", drafttest.Finish(t, d))
}

func TestConfirm(t *testing.T) {
	for _, c := range []struct{ list, post, want string }{
		{"/notes", "/notes", "/items/*/title []"},
		{"/notes", "/notes/new", "/items/*/title []"},
		{"/b/{board}/notes", "/b/{b}/notes", "/items/*/title [{board {{b}}}]"},
		{"/notes", "/notes/{id}/comments", ""},
		{"/notes", "/notebooks", ""},
	} {
		d := start(t, "example.com", draft.Options{})
		list := read("list", c.list)
		list.Response = &spec.Response{RequiredPointers: []string{"/items/0/by", "/items/0/title"}}
		for _, op := range []spec.Operation{list, {Name: "post", Method: "POST", Path: c.post, Body: &spec.Body{JSON: []spec.Input{{Name: "by"}, {Name: "title"}}}}} {
			for _, name := range spec.PathPlaceholders(op.Path) {
				op.Params = append(op.Params, spec.Input{Name: name})
			}
			d.Add(op)
		}
		drafttest.Finish(t, d)
		got := ""
		if confirm := d.Spec.Operation("post").Confirm; confirm != nil {
			got = fmt.Sprint(confirm.Match.Pointer, " ", confirm.Args)
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestPaginate(t *testing.T) {
	for _, c := range []struct{ inputs, answer, want string }{
		{"page:int", `[{"next": ""}]`, "page page  "},
		{"page per_page", `{"links": {"next": ""}, "meta": {"total": 0}}`, "page page /links/next /meta/total"},
		{"page:int", `{"files": [], "stats": {"total": 0}}`, "page page  "},
		{"page:int", `{"total_count": 0, "filtered_count": 0}`, "page page  /filtered_count"},
		{"page", `{}`, ""},
		{"start:int", `[]`, ""},
		{"start:int rows:int", `[]`, "offset start  "},
		{"pageToken", `{"nextPageToken": ""}`, "cursor pageToken /nextPageToken "},
		{"offset", `{"next_page": {"offset": ""}}`, "cursor offset /next_page/offset "},
		{"after", `{"items": []}`, ""},
	} {
		op := read("list", "/")
		for _, declared := range strings.Fields(c.inputs) {
			name, typ, _ := strings.Cut(declared, ":")
			op.Query = append(op.Query, spec.Input{Name: name, Type: typ})
		}
		got := ""
		if draft.Paginate(&op, shape(t, c.answer), nil); op.Pagination != nil {
			got = strings.Join([]string{op.Pagination.Style, op.Pagination.Send.Query, op.Pagination.Next, op.Pagination.Total}, " ")
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestChecks(t *testing.T) {
	for answer, want := range map[string]string{
		`[{"body": "", "title": "", "id": 0}]`:  "/0/id /0/title",
		`{"total": 0, "items": []}`:             "/items /total",
		`{"id": 0, "labels": [{"name": ""}]}`:   "/id",
		`{"a/b": 0, "b": 0, "c": 0, "last": 0}`: "/a~1b /b /c",
	} {
		if got := strings.Join(draft.Checks(shape(t, answer)), " "); got != want {
			t.Errorf("%s: got %s, want %s", answer, got, want)
		}
	}
}

func TestFinishFailsWithNothingLeft(t *testing.T) {
	for _, c := range []struct {
		opts  draft.Options
		code  types.Code
		cause string
	}{
		{draft.Options{}, types.NoActions, "named like a credential"},
		{draft.Options{Include: "ships"}, types.NoActions, "--include"},
		{draft.Options{Name: "my site"}, types.BadRequest, "cannot be a site's name"},
	} {
		d := start(t, "example.com", c.opts)
		d.Add(read("get", "/a", spec.Input{Name: "api_key"}))
		if _, err := d.Finish(); types.CodeOf(err) != c.code || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func ExampleDraft_Finish() {
	d, _ := draft.New("https://issues.example.org", "", draft.Options{})
	d.Add(spec.Operation{Name: "listIssues", Path: "/issues", Effect: types.Read})
	d.Add(spec.Operation{Name: "getFile", Path: "/files/../secret", Effect: types.Read})
	yaml, _ := d.Finish()
	fmt.Print(string(yaml), d.Notes[0])
	// Output:
	// spec_version: 1
	// site:
	//   name: issues-example
	//   base_url: https://issues.example.org
	// operations:
	//   - name: list-issues
	//     method: GET
	//     path: /issues
	//     effect: read
	// Left out GET /files/../secret: path must not hold . or .. as a segment, or a control character.
}
