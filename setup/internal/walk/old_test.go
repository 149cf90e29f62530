package walk_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/itda-go/itda/setup/internal/draft/webpage"
)

func TestASiteThatChoosesItsPagesInGerman(t *testing.T) {
	menu := `<a href="/?seite=start">Start</a><a href="/?seite=boote">Boote</a>`
	s := (&fakeSite{menu: menu, answer: func(_ string, query url.Values) string {
		switch id := query.Get("id"); {
		case query.Get("aktion") == "anzeigen":
			return recordPage(id, "")
		case query.Get("aktion") == "bearbeiten":
			return recordForm("/?seite=boote&id="+id, title(id))
		case query.Get("seite") == "boote":
			const row = `<td><a href="/?seite=boote&aktion=anzeigen&id=@">TITLE</a><td>frei<td><a href="/?seite=boote&aktion=bearbeiten&id=@">Bearbeiten</a>`
			return table("Boote", row, nil)
		}
		return "<h1>Willkommen</h1>"
	}}).draft(t)
	wantActions(t, s, "list-bootes get-boote update-boote")
}

func TestAnOffsetThatCountsFromOne(t *testing.T) {
	s := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
		if path != "/tasks" {
			return "<h1>Welcome</h1>"
		}
		page := map[string]string{"": "1", "1": "1", "11": "2"}[query.Get("StartRow")]
		if page == "" {
			return "<p>Nothing here.</p>"
		}
		return table("tasks", taskRow, url.Values{"page": {page}}) + `<form method=post><input type=hidden name=StartRow value=1></form>`
	}).draft(t)
	wantIn(t, s, "list-tasks", "style: offset", "default: 1")
}

func TestASearchOnAPageOfItsOwnThatLeadsToTheList(t *testing.T) {
	s := withTasks(`<a href=/tasks>Tasks</a><a href=/find>Search</a>`, func(path string, query url.Values) string {
		switch path {
		case "/find":
			return `<form method=post action=/tasks><label>Words <input name=q></label><button name=go>Search</button></form>`
		case "/tasks":
			return table("tasks", taskRow, query)
		}
		return "<h1>Welcome</h1>"
	}).draft(t)
	wantActions(t, s, "list-tasks get-task search-tasks")
}

func TestAPageThatAsksWhichTypeToAdd(t *testing.T) {
	site := yard(`<a href=/boats/add>Add boat</a>`, "")
	answer := site.answer
	site.answer = func(path string, query url.Values) string {
		switch {
		case path == "/boats/add":
			return `<ul><li><a href=/boats/add/article>Article</a><li><a href=/boats/add/event>Event</a></ul>`
		case strings.HasPrefix(path, "/boats/add/"):
			return recordForm(path, "")
		}
		return answer(path, query)
	}
	wantIn(t, site.draft(t), "create-boat", `page: "/boats/add/{type}"`, "article", "event")
}

func TestAFormsFieldsAreNamedAndDescribed(t *testing.T) {
	site := yard(`<a href=/boats/new>New boat</a>`, "")
	answer := site.answer
	site.answer = func(path string, query url.Values) string {
		const more = `<p><input name="insured[value]" type=checkbox><p><label for=d>Built</label> <input id=d name=built> (dd/mm/yyyy)<p><button>`
		return strings.Replace(answer(path, query), "<button>", more, 1)
	}
	wantIn(t, site.draft(t), "create-boat", "insured: {", "built: {desc: as dd/mm/yyyy}")
}

func TestARecordsNameMayStandInThePagesHeader(t *testing.T) {
	site := tasksWith(`<dl><dt>Berth<dd>North @</dl>`)
	answer := site.answer
	site.answer = func(path string, query url.Values) string {
		return strings.NewReplacer("<h1>Harbour", "</main><header><h2>Harbour", "</h1><dl>", "</h2></header><main><dl>").Replace(answer(path, query))
	}
	wantIn(t, site.draft(t), "get-task", "headline:")
}

func TestTheLinksThatSortATableOpenNoRecord(t *testing.T) {
	const sorters = `<th><a href="/tasks?by[k]=name+asc">Name</a><th><a href="/tasks?by[k]=state+asc">State</a><th><a href="/tasks?by[k]=due+asc">Due</a>`
	s := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
		if path != "/tasks" {
			return "<h1>Welcome</h1>"
		}
		_, rows, _ := strings.Cut(table("tasks", taskRow, query), "</thead>")
		return `<form><input type=search name=q></form><table><thead><tr>` + sorters + `</thead>` + rows + `</table>`
	}).draft(t)
	wantActions(t, s, "list-tasks get-task")
}

func TestAHeadingOverABoxAndATitleNamesTheTitle(t *testing.T) {
	s := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
		if path != "/tasks" {
			return "<h1>Welcome</h1>"
		}
		return strings.Replace(table("Title", `<td><input type=checkbox name=ids[] value=@>`+taskRow, query), "<th>Title", "<th colspan=2>Title", 1)
	}).draft(t)
	wantIn(t, s, "list-tasks", "title: {column: 2")
}

func TestAHiddenFieldThatSwitchesSearchingOnIsSent(t *testing.T) {
	s := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
		if path != "/tasks" {
			return "<h1>Welcome</h1>"
		}
		asked := url.Values{}
		if query.Has("query") {
			asked.Set("q", query.Get("name"))
		}
		const box = `<form><input type=hidden name=query value=true><input type=search name=name><button>Search</button></form>`
		return box + `<a href="/tasks?query=true&sort=name">Sort</a>` + table("tasks", taskRow, asked)
	}).draft(t)
	if text := string(s.YAML()); !strings.Contains(text, `query: {const: "true"}`) {
		t.Errorf("no action sends it:\n%s", text)
	}
}

func TestAFormThatOnlyAScriptSendsIsNoGET(t *testing.T) {
	site := &fakeSite{answer: func(string, url.Values) string {
		return `<script src=/a.js></script><h1>Boats</h1><p>All that the yard has.<form><input name=name><textarea name=notes></textarea><button>Save</button></form>`
	}}
	found, _ := site.newWalk(t, "/boats", webpage.Chosen).Run(t.Context())
	if text := string(draftOf(t, found).YAML()); strings.Contains(text, "effect: write") {
		t.Errorf("the form is drafted:\n%s", text)
	}
}
