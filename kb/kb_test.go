package kb_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"

	"github.com/itda-go/itda/kb"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/store"
)

const (
	head  = "site: {name: board, base_url: 'https://board.example'}\noperations:\n"
	board = head + `
- {name: list-notices, path: /api/notices, effect: read}
- {name: get-notice, path: '/api/notices/{notice_id}', effect: read, params: {notice_id: {type: int}}}
- {name: post-notice, method: POST, path: /api/notices, effect: write}
`
	notices = `{"total": 1, "items": [{"id": 7, "title": "canary", "votes": {"canary": 1}}]}`
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal(t testing.TB, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// A site is a knowledge base with one definition installed.
type site struct {
	*kb.Base
	t   testing.TB
	db  *store.DB
	def *spec.Spec
}

func install(t testing.TB, yaml string) *site {
	db, err := store.Open(t.TempDir())
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	s := &site{t: t, db: db}
	s.Base, err = kb.Open(db, func(op *spec.Operation) types.Effect { return op.Effect })
	must(t, err)
	must(t, os.MkdirAll(s.file(""), 0o700))
	s.edit(yaml)
	s.learn()
	return s
}

func (s *site) file(name string) string { return filepath.Join(s.db.Home(), "specs", "board", name) }

func (s *site) edit(yaml string) {
	s.t.Helper()
	var err error
	s.def, err = spec.Parse([]byte(yaml))
	must(s.t, err)
	must(s.t, os.WriteFile(s.file("spec.yaml"), []byte(yaml), 0o600))
}

func (s *site) learn() { must(s.t, s.Learn(s.t.Context(), s.def)) }

func (s *site) answer(action, json string) {
	s.Record(s.t.Context(), types.Try{Site: "board", Action: action, Stage: types.StageCall, Code: types.OK, Attempted: true, Data: parse(json)})
}

// try records one try for each letter: a pass, a timeout, a mismatch, signed
// out, held for approval, failed while preparing, or passed in a refresh.
func (s *site) try(action, letters string) {
	for _, letter := range letters {
		try := map[rune]types.Try{
			'.': {Code: types.OK}, 't': {Code: types.Timeout}, 'm': {Code: types.ResponseMismatch}, 's': {Code: types.AuthRequired},
			'h': {Code: types.ApprovalRequired}, 'p': {Code: types.Timeout, Stage: types.StagePrepare}, 'r': {Code: types.OK, Stage: types.StageRefresh},
		}[letter]
		try.Site, try.Action, try.Attempted = "board", action, letter != 'h'
		s.Record(s.t.Context(), try)
	}
}

// gaps returns the gaps whose subject starts with prefix, each as a line.
func (s *site) gaps(prefix string) string {
	gaps, err := s.Gaps(s.t.Context(), "board", s.def)
	must(s.t, err)
	var lines []string
	for _, g := range gaps {
		if strings.HasPrefix(g.Subject, prefix) {
			lines = append(lines, fmt.Sprintf("%d %s: %s > %s", g.Priority, g.Rule, g.Reason, g.Remedy.Command))
		}
	}
	return strings.Join(lines, "\n")
}

func TestGapsOfANewSite(t *testing.T) {
	s := install(t, board)
	s.try("post-notice", "h")
	equal(t, s.gaps(""), `2 endpoint_untried: list-notices has never been tried > itda check board
2 read_needs_input: get-notice needs notice_id; list-notices gives it > itda call board.list-notices --json
3 endpoint_untried: post-notice has never been tried > itda describe board.post-notice`)

	s.answer("list-notices", notices)
	s.answer("list-notices", `{"total": 0, "items": []}`)
	s.try("post-notice", "t")
	equal(t, s.gaps(""), "2 read_needs_input: get-notice needs notice_id; list-notices gives it at /items/0/id > itda call board.list-notices --json")
}

func TestAnUntriedSearchIsRoutine(t *testing.T) {
	s := install(t, `
site: {name: board, base_url: "https://board.example"}
operations:
  - {name: search, path: /search, effect: read, query: {q: {required: true}}}
  - {name: get-file, path: "/files/{id}", effect: read, params: {id: {}}}
`)
	gaps, err := s.Gaps(t.Context(), "board", s.def)
	must(t, err)
	routine := map[string]bool{}
	for _, gap := range gaps {
		routine[gap.Subject] = gap.Routine
	}
	equal(t, fmt.Sprint(routine), "map[get-file:false search:true]")
}

func TestGapsOfARead(t *testing.T) {
	for tries, want := range map[string]string{
		"hp":       "2 endpoint_untried: list-notices has never been tried > itda check board",
		".t":       "",
		".pphh":    "",
		"tt......": "",
		"tt.....":  "1 flapping_read: list-notices failed 2 of its last 7 tries > itda check board",
		".tttttt":  "1 flapping_read: list-notices failed 6 of its last 7 tries > itda check board",
		".ttttttm": "1 read_failing: list-notices failed every recent try (7), last with response_mismatch > itda refresh board",
		"s":        "1 read_failing: list-notices failed every recent try (1), last with auth_required > itda login board",
	} {
		s := install(t, board)
		s.try("list-notices", tries)
		equal(t, tries+" "+s.gaps("list-notices"), tries+" "+want)
	}
}

func TestAMendedReadStartsAfresh(t *testing.T) {
	s := install(t, board)
	s.try("list-notices", "..mmr")
	s.edit(strings.Replace(board, "list-notices,", "list-notices, desc: Reworded,", 1))
	s.learn()
	equal(t, strings.Fields(s.gaps("list-notices"))[1], "flapping_read:")
	s.edit(strings.Replace(board, "/api/notices", "/v2/notices", 1))
	s.learn()
	equal(t, s.gaps("list-notices"), "")
}

func TestGapsOfFiles(t *testing.T) {
	s := install(t, board)
	must(t, os.WriteFile(s.file("check.json"), []byte("{}"), 0o600))
	s.learn()
	equal(t, s.gaps("spec")+s.gaps("check"), "")
	s.edit(board + "# mine\n")
	must(t, os.Remove(s.file("check.json")))
	equal(t, s.gaps("spec"), "1 artifact_changed: spec.yaml has changed since itda last wrote or checked it > itda check board")
	equal(t, s.gaps("check"), "1 artifact_missing: check.json is gone > itda check board")

	s.learn()
	must(t, os.RemoveAll(s.file("")))
	s.def = nil
	equal(t, s.gaps(""), "1 artifact_missing: spec.yaml is gone; put it back, or remove what is left of the site > itda remove board")
}

func TestDanglingEdges(t *testing.T) {
	for want, change := range map[string]func(*site){
		"which is gone":                     func(s *site) { s.edit(strings.Replace(board, "list-notices", "list-all", 1)) },
		"but is gone":                       func(s *site) { s.edit(strings.ReplaceAll(board, "notice_id", "id")) },
		"which no longer gives /items/0/id": func(s *site) { s.answer("list-notices", `{"items": [{"uuid": "a"}]}`) },
	} {
		s := install(t, board)
		s.answer("list-notices", notices)
		s.learn()
		equal(t, s.gaps("get-notice."), "")
		change(s)
		equal(t, s.gaps("get-notice."), "3 dangling_edge: get-notice.notice_id came from list-notices, "+want+" > itda check board")
		s.learn()
		equal(t, s.gaps("get-notice."), "")
	}
}

func TestNotes(t *testing.T) {
	s := install(t, board)
	note := kb.Note{Subject: "GET /tags", Text: "needs a\nsign-in"}
	must(t, s.Note(t.Context(), "board", note))
	equal(t, s.gaps("GET"), "3 finding_without_evidence: GET /tags has a note with no evidence: needs a sign-in > itda describe board")
	note.Evidence = "/docs?token=a1b2c3d4e5"
	must(t, s.Note(t.Context(), "board", note))
	equal(t, s.gaps("GET"), "")
	notes, err := s.Notes(t.Context(), "board")
	must(t, err)
	equal(t, notes, []kb.Note{{"GET /tags", "needs a sign-in", "/docs?token=[private]"}})
}

func TestHealth(t *testing.T) {
	s := install(t, board)
	s.try("list-notices", strings.Repeat("t", 50)+strings.Repeat(".", 197)+"tt."+strings.Repeat("hp", 150))
	s.try("post-notice", ".tt")
	s.try("not-in-the-definition", "t")
	got, err := s.Health(t.Context(), s.def)
	must(t, err)
	equal(t, got, kb.Health{Verified: 1, PassRate: new(0.98), Unstable: []string{"list-notices"}, Actions: map[string]kb.ActionHealth{
		"list-notices": {Verified: true, PassRate: new(0.99)}, "get-notice": {}, "post-notice": {PassRate: new(0.333)},
	}})
}

func TestFeeds(t *testing.T) {
	s := install(t, head+`
- {name: list-users, path: /users, effect: read, response: {required_pointers: [/0/id, /0/team_id]}}
- {name: list-issues, path: '/{repo}/issues.json', effect: read, params: {repo: {}}, model: issue}
- {name: get-issue, path: '/{repo}/issues/{index}.json', effect: read, params: {repo: {}, index: {}}}
- {name: read-home, path: /board, effect: read, response: {format: html, html: {items: tr, fields: {id: {selector: td}}}}}
- {name: get-thing, path: '/board/{id}', effect: read, params: {id: {}}}
- {name: list-posts, path: /, effect: read, response: {format: html, html: {items: li, fields: {id: {attribute: href, part: '/p/{id}'}}}}}
- {name: get-entry, path: '/p/{id}', effect: read, params: {id: {}}}
- {name: get-team, path: /team, effect: read, query: {teamId: {required: true}}}
- {name: get-user, path: /who, effect: read, query: {id: {required: true}}}
- {name: get-invoice, path: '/invoices/{id}', effect: read, params: {id: {}}}
- {name: get-any-issue, path: /issue, effect: read, query: {number: {required: true}}}
- {name: drop-user, method: DELETE, path: '/users/{id}', params: {id: {}}}
models: {issue: {id: {}, number: {}}}`)
	feeds, err := s.Suppliers(t.Context(), s.def)
	must(t, err)
	equal(t, feeds, []kb.Supplier{
		{"list-issues", "/0/number", "get-issue", "index"},
		{"read-home", "/items/0/id", "get-thing", "id"},
		{"list-posts", "/items/0/id", "get-entry", "id"},
		{"list-users", "/0/team_id", "get-team", "teamId"},
		{"list-users", "/0/id", "get-user", "id"},
	})
}

func TestNeeds(t *testing.T) {
	s := install(t, head+`
- {name: find, path: /search, effect: read, query: {q: {required: true}}}
- {name: search-code, path: /search/code, effect: read, query: {q: {required: true}}}
- {name: list-shelf-books, path: '/shelves/{id}/books', effect: read, params: {id: {}}}
- {name: list-books, path: /books/popular, effect: read}
- {name: list-shelves, path: '/top/{kind}', effect: read, params: {kind: {enum: [shelves, rooms]}}}
- {name: list-sequels, path: '/books/{book_id}/books', effect: read, params: {book_id: {}}}
- {name: list-loans, path: /loans, effect: read, response: {required_pointers: [/0/id, /0/title]}}
- {name: edit-loan, method: PUT, path: '/loans/{id}', params: {id: {}}, body: {json: {title: {required: true}}}}
- {name: lend, method: POST, path: /loans, body: {json: {book_ids: {required: true}, shelf_id: {}}}}`)
	needs, err := s.Needs(t.Context(), s.def)
	must(t, err)
	books := []kb.Source{{Action: "find"}, {Action: "list-books"}, {Action: "list-shelf-books"}}
	equal(t, needs["list-sequels"], []kb.Need{{"book_id", "book", books}})
	equal(t, needs["lend"], []kb.Need{{"book_ids", "book", books}})
	equal(t, needs["edit-loan"], []kb.Need{{"id", "loan", []kb.Source{{"list-loans", "/0/id"}, {Action: "find"}}}})
	equal(t, needs["list-shelf-books"][0].Sources, []kb.Source{{Action: "list-shelves"}, {Action: "find"}})
	equal(t, len(needs["list-shelves"]), 0)
}

func TestOnlyShapesAreKept(t *testing.T) {
	s, ctx := install(t, board+`
- {name: read-board, path: /board, effect: read, response: {format: html, required_html_fields: [{selector: h1}, {selector: nav}],
    html: {items: li, fields: {title: {selector: a}}, page: {headline: {selector: h1}, author: {selector: address}}}}}`), t.Context()
	s.answer("list-notices", notices)
	u, _ := url.Parse("https://board.example/board;jsessionid=canary?q=canary")
	doc, _ := html.Parse(strings.NewReader(`<h1>canary</h1><li class=canary><a>canary</a><li><a>canary</a>
		<input name=notice[title] value=canary><input name="pick[canary@example.com]">`))
	must(t, s.LearnPage(ctx, s.def, u, doc))

	for _, asked := range []string{"/board", "https://BOARD.example/board?q=other"} {
		page, err := s.PageShape(ctx, "board", asked)
		must(t, err)
		equal(t, page, kb.Page{"https://board.example/board?q", map[string]int{"h1": 1, "li": 2}, []string{"title", "headline"}, []string{"notice[title]"}})
	}
	_, err := s.PageShape(ctx, "board", "/boa")
	equal(t, types.AsError(err).Remedy, "name one of https://board.example/board?q")
	seen, err := s.ActionShape(ctx, "board", "list-notices")
	must(t, err)
	equal(t, seen, shape.Of(parse(notices)))

	files, _ := filepath.Glob(filepath.Join(s.db.Home(), "itda.db*"))
	var stored []byte
	for _, file := range files {
		data, _ := os.ReadFile(file)
		stored = slices.Concat(stored, data)
	}
	if strings.Contains(string(stored), "canary") || !strings.Contains(string(stored), "headline") {
		t.Error("the database must hold names, and no values")
	}
}

func TestForget(t *testing.T) {
	s, ctx := install(t, board), t.Context()
	before := s.gaps("")
	s.answer("list-notices", notices)
	sites, _ := s.Sites(ctx)
	equal(t, sites, []string{"board"})
	must(t, s.Forget(ctx, "board"))
	sites, _ = s.Sites(ctx)
	_, err := s.ActionShape(ctx, "board", "list-notices")
	equal(t, []any{len(sites), types.CodeOf(err), s.gaps("")}, []any{0, types.NotFound, before})
}

func BenchmarkRecord(b *testing.B) {
	s := install(b, board)
	record := `{"id": 1, "title": "a", "user": {"id": 1, "login": "a"}, "labels": [{"name": "a", "color": "b"}]}`
	try := types.Try{Site: "board", Action: "list-notices", Code: types.OK, Attempted: true, Data: parse("[" + strings.Repeat(record+",", 99) + record + "]")}
	for b.Loop() {
		s.Record(b.Context(), try)
	}
}

func BenchmarkLearnAndGaps(b *testing.B) {
	for _, n := range []int{500, 5000} {
		b.Run(fmt.Sprint(n, " actions"), func(b *testing.B) {
			var yaml strings.Builder
			for i := range n / 2 {
				fmt.Fprintf(&yaml, `- {name: list-%[1]d, path: /%[1]d, effect: read, response: {required_pointers: [/0/id]}}
- {name: get-%[1]d, path: '/%[1]d/{id}', effect: read, params: {id: {}}}`+"\n", i)
			}
			s := install(b, head+yaml.String())
			for b.Loop() {
				s.learn()
				s.gaps("none")
			}
		})
	}
}

func parse(json string) jsontree.Value {
	v, err := jsontree.Parse([]byte(json))
	if err != nil {
		panic(err)
	}
	return v
}
