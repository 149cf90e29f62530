package walk_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
)

func TestEachCategoryHasAPageOfItsOwn(t *testing.T) {
	const menu = `<a href=/tasks>Tasks</a><a href=/categories>Categories</a>`
	s := withTasks(menu, func(path string, query url.Values) string {
		switch path {
		case "/tasks":
			return table("tasks", taskRow, query) + `<a href="?page=2">Next</a>`
		case "/categories":
			var b strings.Builder
			for i, name := range strings.Fields("Deck Galley Rigging") {
				fmt.Fprintf(&b, `<li><a href=/category/%d/tasks>%s</a> <span>Work on the %[2]s, by its own crew</span>`, i+1, name)
			}
			return "<ul>" + b.String() + "</ul>"
		case "/category/1/tasks":
			return firstRows(4)
		case "/category/2/tasks", "/category/3/tasks":
			return firstRows(6)
		}
		return "<h1>Welcome</h1>"
	}).draft(t)
	if s.Operation("list-tasks-by-category") == nil {
		t.Fatalf("got\n%s", s.YAML())
	}
	wantIn(t, s, "list-tasks", "path: /tasks\n")
	wantIn(t, s, "list-tasks-by-category", "/category/{category}/tasks", "Rigging")
}

func TestAListOfOneStateHasAnActionOfItsOwn(t *testing.T) {
	const menu = `<a href=/tasks>Tasks</a><a href=/starred>Starred</a><a href=/latest>Latest</a>`
	s := withTasks(menu, func(path string, query url.Values) string {
		switch path {
		case "/tasks":
			return table("tasks", taskRow, query) + nextPager
		case "/starred":
			return firstRows(4)
		case "/latest":
			return firstRows(6)
		}
		return "<h1>Welcome</h1>"
	}).draft(t)
	if s.Operation("list-starred-tasks") == nil || s.Operation("list-latest-tasks") != nil {
		t.Fatalf("got\n%s", s.YAML())
	}
	wantIn(t, s, "list-starred-tasks", "path: /starred\n", "under “Starred”")
}

func TestRecordsLieWithinOneWhoseAddressHasAnotherVerb(t *testing.T) {
	site := &fakeSite{menu: `<a href=/crew/crews>Crews</a>`, answer: func(path string, query url.Values) string {
		switch parts := append(strings.Split(path, "/"), "", "", ""); parts[2] {
		case "crews":
			return `<table><tr><th>Crew<th>Lead<tr><td><a href=/crew/show/dock>Dock</a><td>Ann
				<tr><td><a href=/crew/show/pier>Pier</a><td>Bo<tr><td><a href=/crew/show/yard>Yard</a><td>Cy</table>`
		case "show":
			return "<h1>" + parts[3] + "</h1><dl><dt>Lead<dd>Lead of " + parts[3] + "</dl>" +
				"<ul class=tabs><li><a href=/crew/members/" + parts[3] + ">Members</a></ul>"
		case "members":
			return table("members", `<td><a href="/crew/member/`+parts[3]+`?id=@">TITLE</a><td>open<td>`, query)
		case "member":
			return recordPage(query.Get("id"), "")
		}
		return "<h1>Welcome</h1>"
	}}
	s := site.draft(t)
	wantActions(t, s, "list-members get-member list-crews get-crew")
	wantIn(t, s, "list-members", "path: /crew/members/{crew}")
}

func TestASearchWithAnAddressOfItsOwnTurnsPagesAsItsListDoes(t *testing.T) {
	const search = `<form action=/tasks-found><input type=search name=q><label><input type=radio name=state value="" checked>All</label>
		<label><input type=radio name=state value=open>Open</label><button>Search</button></form>`
	s := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
		switch path {
		case "/tasks":
			return search + table("tasks", taskRow, query) + nextPager
		case "/tasks-found":
			return table("tasks", taskRow, query)
		}
		return "<h1>Welcome</h1>"
	}).draft(t)
	wantIn(t, s, "search-tasks", "pagination:", "state:")
	wantNotIn(t, s, "search-tasks", "q: {required: true")
}
