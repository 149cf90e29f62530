package walk_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
)

const (
	taskRow   = `<td><a href=/tasks/@>TITLE</a><td>open<td>`
	nextPager = `<div class=pagination><a rel=next href="?page=2">Next</a></div>`
)

// withTasks answers the page of each task, and leaves the rest to answer.
func withTasks(menu string, answer func(path string, query url.Values) string) *fakeSite {
	return &fakeSite{menu: menu, answer: func(path string, query url.Values) string {
		if id, isTask := strings.CutPrefix(path, "/tasks/"); isTask {
			return recordPage(id, "")
		}
		return answer(path, query)
	}}
}

func firstRows(n int) string {
	rows := strings.SplitAfter(table("tasks", taskRow, nil), "<tr>")
	return strings.Join(rows[:n+2], "") + "</table>"
}

func TestASiteThatRoutesByTheKeyPage(t *testing.T) {
	site := &fakeSite{menu: `<a href="/?page=equip">Equipment</a>`, answer: func(_ string, query url.Values) string {
		switch query.Get("page") {
		case "equip":
			return `<form><input type=hidden name=page value=equip><input name=q><button>Search</button></form>` +
				table("items", `<td><a href="/?page=equip_view&id=@">TITLE</a><td>new<td>`, query)
		case "equip_view":
			return recordPage(query.Get("id"), "")
		}
		return "<h1>Intranet</h1>"
	}}
	s := site.draft(t)
	wantActions(t, s, "list-equipment get-equipment")
	wantIn(t, s, "list-equipment", "page: {const: equip}", "q: {")
	wantIn(t, s, "get-equipment", "page: {const: equip_view}")
}

func TestTheListOfAKindIsItsFullest(t *testing.T) {
	for name, c := range map[string]struct{ menu, front, want string }{
		"a filter in the menu's link": {`<a href="/tasks?owner=me">Tasks</a>`, "<h1>Welcome</h1>", "path: /tasks\n"},
		"a few on the front page":     {`<a href=/tasks>Backlog</a>`, firstRows(4), "path: /tasks\n"},
		"a front page with another's pager": {
			"", table("tasks", taskRow, nil) + `<b>1</b> <a href="/tasks?queue=1&page=2">2</a> <a href="/tasks?queue=1&page=3">3</a>`,
			"path: /tasks\n",
		},
		"only a part": {`<a href=/mine>My tasks</a>`, "<h1>Welcome</h1>", "List the tasks under “My tasks”"},
	} {
		t.Run(name, func(t *testing.T) {
			s := withTasks(c.menu, func(path string, query url.Values) string {
				switch {
				case path == "/":
					return c.front
				case path == "/mine", query.Has("owner"):
					return firstRows(5)
				}
				return table("tasks", taskRow, query) + nextPager
			}).draft(t)
			wantActions(t, s, "list-tasks get-task")
			wantIn(t, s, "list-tasks", c.want)
			if _, owner := s.Operation("list-tasks").Input("owner"); owner != nil && owner.Preset() != nil {
				t.Errorf("the list is only of %v", owner.Preset())
			}
		})
	}
}

func TestAListThatOnlyASearchLeadsTo(t *testing.T) {
	s := withTasks(`<a href=/find>Find tasks</a>`, func(path string, query url.Values) string {
		switch path {
		case "/find":
			return `<form action=/tasks><label>Name <input name=name></label><button>Find</button></form>`
		case "/tasks":
			return table("tasks", taskRow, url.Values{"q": {query.Get("name")}})
		}
		return "<h1>Welcome</h1>"
	}).draft(t)
	wantActions(t, s, "list-tasks get-task")
	wantIn(t, s, "list-tasks", "search them with name", "No tasks found")
}

func TestFiltersAboveTheColumnsCountIfTheSiteHeedsThem(t *testing.T) {
	const filters = `<tr><td><input name="Find[name]"><td><select name="Find[state]"><option><option>open<option>done</select><td></thead>`
	for _, heeds := range []bool{true, false} {
		s := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
			if path == "/" {
				return "<h1>Welcome</h1>"
			}
			if heeds {
				query.Set("q", query.Get("Find[name]"))
			}
			return strings.Replace(table("tasks", taskRow, query), "</thead>", filters, 1)
		}).draft(t)
		if _, state := s.Operation("list-tasks").Input("state"); (state != nil) != heeds {
			t.Errorf("heeded %t:\n%s", heeds, s.YAML())
		}
	}
}

func TestAPagerWithoutLinksIsGuessedAndTried(t *testing.T) {
	for name, c := range map[string]struct{ pager, key, second, want string }{
		"a form":               {`<form method=post><input type=hidden name=pos value=10><button>&gt;</button></form>`, "pos", "10", "style: offset"},
		"pages from 0":         {`<form method=post><input type=hidden name=pageIndex value=0></form>`, "pageIndex", "1", "default: 0"},
		"more on scrolling":    {"<p>Showing 1-10 of 30</p>", "page", "2", "style: page"},
		"more by an attribute": {`<div hx-get="/tasks?start=10" hx-trigger=revealed></div>`, "start", "10", "style: offset"},
		"no more":              {"<p>Showing 1-10 of 30</p>", "never", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
				switch {
				case path == "/":
					return "<h1>Welcome</h1>"
				case query.Has(c.key) && query.Get(c.key) == c.second:
					return table("tasks", taskRow, url.Values{"page": {"2"}})
				}
				return table("tasks", taskRow, nil) + c.pager
			}).draft(t)
			wantIn(t, s, "list-tasks", c.want)
			if isPaged := s.Operation("list-tasks").Pagination != nil; isPaged != (c.want != "") {
				t.Errorf("paged: %t", isPaged)
			}
		})
	}
}

func TestANextLinkThatTheLastPageDisables(t *testing.T) {
	s := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
		if path == "/" {
			return "<h1>Welcome</h1>"
		}
		return table("tasks", taskRow, query) + `<a class=disabled href="?page=0">Previous</a><a rel=next href="?page=2">Next</a>`
	}).draft(t)
	wantIn(t, s, "list-tasks", "a[rel~=next]:not(.disabled)@href")
}

func TestAPageNumberAmidThePath(t *testing.T) {
	s := withTasks(`<a href=/crew>Crew</a>`, func(path string, _ url.Values) string {
		if path == "/" {
			return "<h1>Welcome</h1>"
		}
		return table("crew", taskRow, nil) + `<a href=/crew/2/25/name>Next page</a>`
	}).draft(t)
	wantIn(t, s, "list-tasks", "path: /crew/{page}/25/name", "first: /crew")
}

func TestWhichLinkOpensARecord(t *testing.T) {
	for name, c := range map[string]struct{ row, want string }{
		"View, beside a link to its owner": {
			`<td>TITLE<td><a href=/owners/%d>Harbour Authority of the North %[1]d</a><td><a href=/tasks/@>View task</a>`, "path: /tasks/{id}",
		},
		"an id and its parent's": {
			`<td><a href="/show?task_id=@&project_id=%d">TITLE</a><td>open<td>`, "project_id: {required: true}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
				if path != "/tasks" {
					return recordPage(query.Get("task_id"), "")
				}
				list := "<table><tr><th>Task<th>Owner<th>"
				for n := 1; n <= 7; n++ {
					id := fmt.Sprint(n)
					list += "<tr>" + strings.NewReplacer("@", id, "TITLE", title(id)).Replace(fmt.Sprintf(c.row, n%3+100))
				}
				return list + "</table>"
			}).draft(t)
			wantIn(t, s, "get-task", c.want)
			if listed := string(s.Operation("list-tasks").YAML()); strings.Contains(listed, "column_3") {
				t.Errorf("the buttons are a field:\n%s", listed)
			}
		})
	}
}

func TestAListOnEveryPageGivesWayToThePagesOwn(t *testing.T) {
	var news, tasks string
	for n := range 20 {
		news += fmt.Sprintf("<div class=tip><h3>The tip of day %d is a long one</h3><p>Keep the lines of berth %[1]d dry.</div>", n)
	}
	for n := range 4 {
		tasks += fmt.Sprintf("<li class=task><a href=/tasks/%d>%s</a> is open", n+1, title(fmt.Sprint(n+1)))
	}
	s := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, _ url.Values) string {
		if path == "/" {
			return "<div>" + news + "</div>"
		}
		return "<div>" + news + "</div><ul>" + tasks + "</ul>"
	}).draft(t)
	wantIn(t, s, "get-task", "path: /tasks/{id}")
}

func TestASwitchOnARecordsPageIsNotOpened(t *testing.T) {
	site := &fakeSite{menu: `<a href=/topics>Topics</a> <a href="/post-new.php?type=polls">Poll</a>`, answer: func(path string, query url.Values) string {
		id := query.Get("t")
		switch path {
		case "/topics":
			return table("topics", `<td><a href="/view.php?t=@">TITLE</a><td>open<td>`, query)
		case "/view.php":
			return recordPage(id, `<ul class=menu><li><a href="/view.php?t=`+id+`&merken=1">Lesezeichen topics</a></ul>`)
		}
		return "<h1>Welcome</h1>"
	}}
	wantActions(t, site.draft(t), "list-topics get-topic")
	site.wantNeverAsked(t, "merken", "post-new")
}

func TestATableIsKnownByItsHeaderAndNotByItsPlace(t *testing.T) {
	s := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
		if path == "/" {
			return "<h1>Welcome</h1>"
		}
		other := `<table><tr><td class=tdheader>Crew<td class=tdheader>Shift<tr><td><a href=/tasks/1>Ann</a><td>early</table>`
		return "<div>" + other + "</div><div>" + table("tasks", taskRow, query) + "</div>"
	}).draft(t)
	if listed := string(s.Operation("list-tasks").YAML()); strings.Contains(listed, "nth-of-type") {
		t.Errorf("a message above the table would break:\n%s", listed)
	}
}

func TestWhatIsUnreadStaysSo(t *testing.T) {
	site := withTasks(`<a href=/unread>Unread</a>`, func(path string, query url.Values) string {
		if path == "/" {
			return "<h1>Welcome</h1>"
		}
		return table("tasks", taskRow, query)
	})
	s := site.draft(t)
	wantActions(t, s, "list-tasks get-task")
	wantIn(t, s, "get-task", "may then mark it as read")
	site.wantNeverAsked(t, "/tasks/")
}

func TestAListOfRecentRecordsSaysThatItIsNotAll(t *testing.T) {
	for caption, want := range map[string]string{"Recent tasks": "desc: List some of the tasks, not all", "Tasks": "desc: List the tasks"} {
		s := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, _ url.Values) string {
			if path == "/" {
				return "<h1>Welcome</h1>"
			}
			return "<h2>" + caption + "</h2>" + table("tasks", taskRow, nil)
		}).draft(t)
		wantIn(t, s, "list-tasks", want)
	}
}

func TestAFolderAndItsIndexFileAreOnePage(t *testing.T) {
	site := withTasks(`<a href="/?view=tasks">Tasks</a> <a href="/index.php?view=tasks">Work</a>`, func(_ string, query url.Values) string {
		if !query.Has("view") {
			return "<h1>Welcome</h1>"
		}
		return table("tasks", taskRow, query)
	})
	wantActions(t, site.draft(t), "list-tasks get-task")
	site.wantNeverAsked(t, "/index.php")
}

func TestARecordsStateInASidebar(t *testing.T) {
	site := &fakeSite{menu: `<a href=/tasks>Tasks</a>`, answer: func(path string, query url.Values) string {
		id, isTask := strings.CutPrefix(path, "/tasks/")
		if !isTask {
			return table("tasks", taskRow, query)
		}
		return "<h1>" + title(id) + "</h1><p>Mend the ropes at berth " + id + " before the ferry comes in.</p></main>" +
			"<aside><dl><dt>Queue<dd>Dock " + id + "<dt>Lock<dd>none</dl></aside><aside><p><b>Tip:</b> drink water</aside><main>"
	}}
	s := site.draft(t)
	wantIn(t, s, "get-task", "queue:", "lock:")
	if read := string(s.Operation("get-task").YAML()); strings.Contains(read, "tip") {
		t.Errorf("the site's frame is a field:\n%s", read)
	}
}

func TestASidebarsStateThatTwoRecordsShare(t *testing.T) {
	s := (&fakeSite{menu: `<a href=/tasks>Tasks</a>`, answer: func(path string, query url.Values) string {
		id, isTask := strings.CutPrefix(path, "/tasks/")
		if !isTask {
			return table("tasks", taskRow, query)
		}
		return "<h1>" + title(id) + "</h1><p>Mend the ropes at berth " + id + " before the ferry comes in.</p></main>" +
			"<aside><label>Queue:</label><p>Dock</p><label>State:</label><p>open</p><label>Lock:</label><p>none</p></aside><main>"
	}}).draft(t)
	wantIn(t, s, "get-task", "queue:", "state:", "lock:")
}

func TestOneAddressThatListsAndShows(t *testing.T) {
	menu := `<a href="/admin.php?t=album">Albums</a> <a href=/search>Search</a>`
	site := &fakeSite{menu: menu, answer: func(path string, query url.Values) string {
		const row = `<td><a href="/admin.php?t=album&id=@">TITLE</a><td>open<td><a href="/admin.php?action=edit&t=album&id=@">Edit</a>`
		id := query.Get("id")
		switch {
		case path == "/":
			return "<h1>Welcome</h1>"
		case path == "/search" && query.Get("q") == "":
			return `<form><input type=search name=q><button>Search</button></form>`
		case query.Get("action") == "edit":
			return recordForm("/admin.php?t=album&id="+id, title(id))
		case id != "":
			return recordPage(id, "")
		}
		return table("albums", row, query)
	}}
	wantActions(t, site.draft(t), "list-albums get-album search-albums update-album")
}

func TestAKindIsNotNamedAfterTheKeyOfItsID(t *testing.T) {
	s := (&fakeSite{menu: `<a href=/pim/start>PIM</a>`, answer: func(path string, query url.Values) string {
		if id, isRecord := strings.CutPrefix(path, "/pim/viewEmployee/empNumber/"); isRecord {
			return recordPage(id, "")
		}
		if path == "/pim/start" {
			return table("results", `<td><a href=/pim/viewEmployee/empNumber/@>TITLE</a><td>Open<td>1`, query)
		}
		return "<h1>Welcome</h1>"
	}}).draft(t)
	wantActions(t, s, "list-employees get-employee")
}
