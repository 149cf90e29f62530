package walk_test

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/types/har"
)

func TestAMenuThatOnlyScriptsDrawIsFollowed(t *testing.T) {
	site := withTasks("", func(path string, query url.Values) string {
		if path == "/tasks" {
			return table("tasks", taskRow, query)
		}
		return `<script src=/menu.js></script><h1>Welcome</h1><p>` + strings.Repeat("The tide comes in at noon. ", 5) +
			`See <a href=/a>this</a>, <a href=/b>that</a> and <a href=/c>the other</a>.`
	})
	w := site.newWalk(t, "/", webpage.Front)
	w.Open = func(ctx context.Context, l explore.Lead) (*net.Response, error) {
		if site.menu = ""; l.Kind == explore.Forms {
			site.menu = `<a href=/tasks>Tasks</a><a href=/logout>Log out</a>`
		}
		return site.open(ctx, l)
	}
	if preview := w.Preview(true); !slices.Contains(preview, "the menu that the page's scripts draw") {
		t.Errorf("the person is told only of %q", preview)
	}
	found, _ := w.Run(t.Context())
	wantActions(t, draftOf(t, found), "list-tasks get-task")
	site.wantNeverAsked(t, "logout")
}

func TestASearchThatAScriptSendsIsDrafted(t *testing.T) {
	const box = `<script src=/a.js></script><meta name=csrf-token content=9f8e7d6c5b4a3f2e1d0c><input placeholder="Filter tasks">`
	rows := func(word string) string { return table("tasks", taskRow, url.Values{"q": {word}}) }
	for name, c := range map[string]struct {
		request, action string
		want            []string
	}{
		"in a path":       {"GET /find/tasks/WORD", "search-tasks", []string{"path: /find/tasks/{q}", "part: "}},
		"by a key":        {"GET /tasks?needle=WORD", "list-tasks", []string{"needle:"}},
		"that is ignored": {"GET /tasks?other=WORD", "", nil},
		"by POST": {"POST /filter words=WORD&kind=task&_token=9f8e7d6c5b4a3f2e1d0c", "search-tasks",
			[]string{"method: POST", "words: {required: true}", "const: task", "css:meta[name=csrf-token]@content", "{{step.form.token1}}"}},
	} {
		t.Run(name, func(t *testing.T) {
			site := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
				if word, isSearch := strings.CutPrefix(path, "/find/tasks/"); isSearch {
					return box + rows(word)
				} else if path == "/tasks" {
					return box + rows(query.Get("needle"))
				}
				return "<h1>Welcome</h1>"
			})
			w := site.newWalk(t, "/", webpage.Front)
			w.Type = func(_ context.Context, _ *url.URL, words ...string) (calls []har.Entry) {
				for _, word := range words {
					sent := append(strings.Fields(strings.Replace(c.request, "WORD", word, 1)), "")
					request := har.Request{Method: sent[0], URL: "https://example.com" + sent[1], Body: har.Body{Data: []byte(sent[2])}}
					calls = append(calls, har.Entry{Request: request, Response: har.Response{Body: har.Body{Data: []byte(rows(word))}}})
				}
				return calls
			}
			found, _ := w.Run(t.Context())
			s := draftOf(t, found)
			if c.action != "" {
				wantIn(t, s, c.action, c.want...)
			} else if text := string(s.YAML()); strings.Contains(text, "other") {
				t.Errorf("the search is drafted:\n%s", text)
			}
		})
	}
}

func TestAListWithPlaceholdersIsReadAsScriptsLeaveIt(t *testing.T) {
	for drawn, isScripted := range map[string]bool{"Crew @": true, "No owner": false, "Nobody": false} {
		owner := "No owner"
		site := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
			if path != "/tasks" {
				return "<h1>Welcome</h1>"
			}
			return `<script src=/a.js></script>` + table("tasks", `<td><a href=/tasks/@>TITLE</a><td>`+owner+`<td>`, query)
		})
		w := site.newWalk(t, "/", webpage.Front)
		w.Open = func(ctx context.Context, l explore.Lead) (*net.Response, error) {
			if owner = "No owner"; l.Kind == explore.Forms {
				owner = drawn
			}
			return site.open(ctx, l)
		}
		found, _ := w.Run(t.Context())
		if got := draftOf(t, found).Operation("list-tasks").Response.HTML.Scripted; got != isScripted {
			t.Errorf("with %q drawn, scripted is %t", drawn, got)
		}
	}
}

func TestRowsThatOnlyAScriptOpensGetTheirIDs(t *testing.T) {
	for row, want := range map[string]string{
		`<td data-key=@>TITLE<td>new<td>`:                        `id: {selector: "td[data-key]", attribute: data-key}`,
		`<td>TITLE<td>new<td><b onclick="show('@', 0)">&gt;</b>`: `part: "show('{id}"`,
		`<td data-rank=7@>TITLE<td>new<td>`:                      "",
	} {
		site := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
			if path != "/tasks" {
				return "<h1>Welcome</h1>"
			}
			return `<script src=/a.js></script>` + table("tasks", row, query)
		})
		w := site.newWalk(t, "/", webpage.Front)
		w.Press = func(_ context.Context, at *url.URL, title string) *url.URL {
			return at.JoinPath(strings.TrimPrefix(title, "Harbour note "))
		}
		found, _ := w.Run(t.Context())
		if s := draftOf(t, found); want == "" {
			wantActions(t, s, "list-tasks")
		} else {
			wantActions(t, s, "list-tasks get-task")
			wantIn(t, s, "list-tasks", want)
		}
	}
}

func TestARecordThatIsFetchedIntoATab(t *testing.T) {
	const pane = `<script src=/a.js></script><div class="tab-pane active">`
	site := tasksWith(pane + `</div>`)
	w, plain := site.newWalk(t, "/", webpage.Front), site.answer
	w.Open = func(ctx context.Context, l explore.Lead) (*net.Response, error) {
		site.answer = plain
		if id, isTask := strings.CutPrefix(l.URL.Path, "/tasks/"); isTask && l.Kind == explore.Forms {
			site.answer = tasksWith(pane + "<p>Due at noon.</p>" + recordForm(l.URL.Path, title(id)) + `</div>`).answer
		}
		return site.open(ctx, l)
	}
	found, _ := w.Run(t.Context())
	s := draftOf(t, found)
	wantIn(t, s, "get-task", "scripted: true")
	wantIn(t, s, "update-task", "scripted: true")
}

func TestAFormIsOpenedByTheLinkThatLedToIt(t *testing.T) {
	site := &fakeSite{menu: `<a href="/?view=tasks">Tasks</a>`, answer: func(_ string, query url.Values) string {
		switch query.Get("view") {
		case "tasks":
			return table("tasks", `<td><a href="/?task=edit&id=@">TITLE</a><td>open<td>`, query)
		case "form":
			return recordForm("/", title(query.Get("id")))
		}
		return "<h1>Welcome</h1>"
	}}
	w := site.newWalk(t, "/", webpage.Front)
	w.Open = func(ctx context.Context, l explore.Lead) (*net.Response, error) {
		if query := l.URL.Query(); query.Has("task") {
			l.URL = l.URL.ResolveReference(&url.URL{RawQuery: "view=form&id=" + query.Get("id")})
		}
		return site.open(ctx, l)
	}
	found, _ := w.Run(t.Context())
	wantIn(t, draftOf(t, found), "update-task", `page: "/?task=edit&id={id}"`)
}
