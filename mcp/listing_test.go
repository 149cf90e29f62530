package mcp_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/itda-go/itda/mcp"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
)

var update = flag.Bool("update", false, "rewrite the snapshots in testdata")

func manyActions(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "- {name: get-thing-%[1]d, desc: Read one thing of kind %[1]d, path: \"/things%[1]d/{id}\", effect: read, params: {id: {type: int}}}\n", i)
	}
	return b.String()
}

func TestSnapshots(t *testing.T) {
	r := newRig(t)
	r.addSandbox()
	for mode, file := range map[string]string{mcp.Catalog: "testdata/fixed-tools.json", mcp.Direct: "testdata/sandbox-tools.json"} {
		list, err := r.connect(mcp.Options{Mode: mode}, nil).ListTools(t.Context(), nil)
		r.must(err)
		tools := slices.DeleteFunc(list.Tools, func(tool *sdk.Tool) bool {
			checkPortable(t, tool)
			return mode == mcp.Direct && tool.Title == ""
		})
		got, _ := json.MarshalIndent(tools, "", "  ")
		if *update {
			r.must(os.WriteFile(file, got, 0o644))
		}
		if want, err := os.ReadFile(file); err != nil || string(got) != string(want) {
			t.Errorf("%s differs (%v): run the test with -update and review the change", file, err)
		}
	}
}

func checkPortable(t *testing.T, tool *sdk.Tool) {
	t.Helper()
	root := tool.InputSchema.(map[string]any)
	if !toolName.MatchString(tool.Name) || tool.Description == "" || root["type"] != "object" {
		t.Errorf("%s is no portable tool", tool.Name)
	}
	for name := range root["properties"].(map[string]any) {
		if !inputName.MatchString(name) {
			t.Errorf("%s has the input %q", tool.Name, name)
		}
	}
	checkSchema(t, tool.Name, root)
}

var toolName, inputName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,49}$`), regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`)

func checkSchema(t *testing.T, where string, s map[string]any) {
	t.Helper()
	for key := range s {
		if !slices.Contains(strings.Fields("type description default enum items properties required additionalProperties"), key) {
			t.Errorf("%s uses %s", where, key)
		}
	}
	kind, isOneType := s["type"].(string)
	items, hasItems := s["items"].(map[string]any)
	properties, hasProperties := s["properties"].(map[string]any)
	enum, _ := s["enum"].([]any)
	required, _ := s["required"].([]any)
	if !isOneType || hasItems != (kind == "array") || hasProperties != (kind == "object") ||
		slices.ContainsFunc(enum, func(v any) bool { _, ok := v.(string); return !ok || kind != "string" }) ||
		slices.ContainsFunc(required, func(name any) bool { return properties[name.(string)] == nil }) {
		t.Errorf("%s is not portable: %v", where, s)
	}
	if hasItems {
		checkSchema(t, where+"[]", items)
	}
	for name, p := range properties {
		checkSchema(t, where+"."+name, p.(map[string]any))
	}
}

func TestCorpus(t *testing.T) {
	corpus := corpusDir(t)
	files, _ := filepath.Glob(filepath.Join(corpus, "openapi", "*.*"))
	if len(files) == 0 {
		t.Fatalf("no documents in %s", corpus)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			r := newRig(t)
			site := r.addDocument(file)
			tools := r.connect(mcp.Options{Mode: mcp.Direct}, nil).tools()
			equal(t, "tools", len(tools), len(site.Operations)+7)
			largest := 0
			for _, tool := range tools {
				checkPortable(t, tool)
				wire, _ := json.Marshal(tool)
				largest = max(largest, len(wire))
			}
			if t.Logf("%d tools, the largest %d bytes", len(tools), largest); largest > 23_000 {
				t.Error("itda_describe would cut a schema")
			}
		})
	}
}

func TestHintsPromiseOnlyWhatIsKnown(t *testing.T) {
	r := newRig(t)
	r.addSite("s", `
- {name: get, path: /a, effect: read}
- {name: sneaky, path: /a/delete, effect: read}
- {name: post, method: POST, path: /a}
- {name: create-a, method: POST, path: /b}
- {name: create-or-update-a, method: POST, path: /c}
- {name: put, method: PUT, path: /a}
- {name: del, method: DELETE, path: /a}`, nil)
	tools := r.connect(mcp.Options{}, nil).tools()
	for name, want := range map[string][3]bool{ // read-only, destructive, idempotent
		"s_get": {true, false, false}, "s_sneaky": {false, true, false}, "s_post": {false, true, false},
		"s_put": {false, true, true}, "s_del": {false, true, true}, "s_create_a": {}, "s_create_or_update_a": {false, true, false},
	} {
		hints := tools[name].Annotations
		equal(t, name, [3]bool{hints.ReadOnlyHint, hints.DestructiveHint != nil && *hints.DestructiveHint, hints.IdempotentHint}, want)
	}
}

func TestNamesStayApartAndNeverMove(t *testing.T) {
	r := newRig(t)
	long := "get-" + strings.Repeat("x", 55)
	answers := func(w http.ResponseWriter, req *http.Request) { fmt.Fprintf(w, "%q", req.URL.Path) }
	r.addSite("a-b", "- {name: c, path: /first, effect: read}", answers)
	a := r.connect(mcp.Options{}, nil)
	r.addSite("a", fmt.Sprintf("- {name: b-c, path: /second, effect: read}\n- {name: %[1]s-1, path: /1, effect: read}\n- {name: %[1]s-2, path: /2, effect: read}", long), answers)
	paths := map[string]string{"a-b.c": "/first", "a.b-c": "/second", "a." + long + "-1": "/1", "a." + long + "-2": "/2"}
	tools := a.tools()
	equal(t, "tools", len(tools), 7+len(paths))
	equal(t, "a_b_c", tools["a_b_c"].Title, "a-b.c")
	for name, tool := range tools {
		if checkPortable(t, tool); tool.Title != "" {
			equal(t, name, a.call(name, `{}`, types.OK).at("/data"), paths[tool.Title])
		}
	}
}

func TestListFollowsTheDisk(t *testing.T) {
	for _, protocol := range []string{newest, older} {
		t.Run(protocol, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			changed := make(chan bool, 10)
			a := r.connectAs(protocol, mcp.Options{}, &sdk.ClientOptions{
				ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) { changed <- true },
			})
			equal(t, "tools with no site", len(a.tools()), 7)
			terminal := *r
			terminal.Manager = r.open()

			terminal.addSite("many", manyActions(30), nil)
			await(t, "the added site", changed)
			equal(t, "tools for 30 actions", len(a.tools()), 7+30)

			terminal.addSite("many", manyActions(31), nil)
			await(t, "the changed site", changed)
			equal(t, "tools for 31 actions", len(a.tools()), 7+3)
			equal(t, "found", a.call("itda_search", `{"query":"kind 30"}`, types.OK).at("/actions/0/action"), "many.get-thing-30")

			r.must(terminal.Remove(t.Context(), "many", person.Consent{}, nobody{}))
			await(t, "the removed site", changed)
			equal(t, "tools", len(a.tools()), 7)
			equal(t, "found", a.call("itda_search", `{"query":"thing"}`, types.OK).at("/actions"), "[]")
		})
	}
}

func TestCatalog(t *testing.T) {
	r := newRig(t)
	r.addSandbox()
	r.addSite("many", manyActions(40), nil)
	a := r.connect(mcp.Options{}, nil)
	all := a.call("itda_search", `{}`, types.OK)
	equal(t, "shown", fmt.Sprint(len(all.list("/actions")), " of ", all.at("/matches")), "20 of 48")
	found := a.call("itda_search", `{"query":"download an attached file"}`, types.OK)
	equal(t, "best", found.at("/actions/0/action")+" "+found.at("/actions/0/effect"), "sandbox.get-attachment read")
	described := a.call("itda_describe", `{"action":"sandbox.create-notice"}`, types.OK)
	equal(t, "inputs", described.at("/effect")+" "+described.at("/input_schema/required"), `write ["title"]`)
	holds(t, described.at("/description"), "checks list-notices for the new title")
	equal(t, "data", a.call("itda_call", `{"action":"sandbox.get-notice","args":{"id":3},"fields":["id"]}`, types.OK).at("/data"), `{"id":3}`)
}

func TestBrokenSiteLeavesTheOthers(t *testing.T) {
	r := newRig(t)
	r.addSandbox()
	r.addSite("broken", manyActions(1), nil)
	r.must(os.WriteFile(filepath.Join(r.Sites().Dir("broken"), "spec.yaml"), []byte("sight: {}"), 0o600))
	a := r.connect(mcp.Options{}, nil)
	a.call("sandbox_list_notices", `{}`, types.OK)
	a.call("broken.get-thing-0", `{"id":1}`, types.DataInvalid)
	equal(t, "error", a.call("itda_sites", `{"site":"broken"}`, types.OK).at("/sites/0/error/status"), "data_invalid")
}

func BenchmarkStartAndList(b *testing.B) {
	for _, actions := range []int{8, 30, 1000} {
		b.Run(fmt.Sprint(actions, " actions"), func(b *testing.B) {
			r := newRig(b)
			r.addSite("many", manyActions(actions), nil)
			for b.Loop() {
				m := r.open()
				r.must(mcp.Serve(b.Context(), m, mcp.Options{}, strings.NewReader(handshake+`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`), io.Discard))
				r.must(m.Close())
			}
		})
	}
}
