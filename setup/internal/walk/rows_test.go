package walk_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/itda-go/itda/types/spec"
)

// taskList is a site whose one list, at /tasks, is what list returns.
func taskList(list func(query url.Values) string) *fakeSite {
	return withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
		if path != "/tasks" {
			return "<h1>Welcome</h1>"
		}
		return list(query)
	})
}

func wantNotIn(t *testing.T, s *spec.Spec, action string, parts ...string) {
	t.Helper()
	text := string(s.Operation(action).YAML())
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%s has %s:\n%s", action, part, text)
		}
	}
}

func TestARowThatIsDrawnAsUnreadIsNotOpened(t *testing.T) {
	site := taskList(func(url.Values) string {
		return strings.Replace(table("tasks", taskRow, nil), "</thead><tr>", "</thead><tr class=item-unread>", 1)
	})
	wantActions(t, site.draft(t), "list-tasks get-task")
	if asked := strings.Join(site.asked, " ") + " "; strings.Contains(asked, "/tasks/1 ") {
		t.Errorf("opened %s", asked)
	}
}

func TestAColumnOfDeleteButtonsIsNoField(t *testing.T) {
	for _, button := range []string{
		`<a href=/tasks/@/delete><i class=fa></i></a>`,
		`<a href=/tasks/@/copy>Copy @</a> <a href=/tasks/@/x>Delete</a>`,
	} {
		s := taskList(func(url.Values) string {
			return table("tasks", `<td><a href=/tasks/@>TITLE</a><td>open<td>`+button, nil)
		}).draft(t)
		wantNotIn(t, s, "list-tasks", "column: 3")
	}
}

func TestAPagerOfButtons(t *testing.T) {
	for button, want := range map[string]string{
		`<button name=page value=2>Next</button>`:           "style: page",
		`<input type=submit name="start[10]" value="Next">`: "style: offset",
	} {
		s := taskList(func(query url.Values) string {
			if query.Get("start") == "10" {
				query.Set("page", "2")
			}
			rows := strings.SplitAfter(table("tasks", taskRow, query), "<tr>")
			return strings.Join(rows, "") + `<form method=post class=pagination>` + button + `</form>`
		}).draft(t)
		wantIn(t, s, "list-tasks", want)
	}
}

func TestASearchWithAFilterNeedsNoWords(t *testing.T) {
	const search = `<form action=/find><input name=q><select name=state><option value="">Any<option>open<option>done</select>
		<button>Search</button></form>`
	s := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
		switch path {
		case "/tasks":
			return search + table("tasks", taskRow, nil)
		case "/find":
			return search + strings.Replace(table("tasks", taskRow, query), "<th>State", "<th>Match", 1)
		}
		return "<h1>Welcome</h1>"
	}).draft(t)
	wantIn(t, s, "search-tasks", "state:", "open, done")
	wantNotIn(t, s, "search-tasks", "q: {required")
}

func TestThePartsOfADateAreNamed(t *testing.T) {
	const date = `<select name="task[due(1i)]"><option>2026<option>2027</select><select name="task[due(2i)]"><option>1<option>2</select>`
	s := (&fakeSite{menu: `<a href=/tasks>Tasks</a>`, answer: func(path string, query url.Values) string {
		switch id, isTask := strings.CutPrefix(path, "/tasks/"); {
		case id == "new":
			return strings.Replace(recordForm("/tasks", ""), "<button>", date+"<button>", 1)
		case isTask:
			return recordPage(id, "")
		case path == "/tasks":
			return `<a href=/tasks/new>New task</a>` + table("tasks", taskRow, query)
		}
		return "<h1>Welcome</h1>"
	}}).draft(t)
	wantIn(t, s, "create-task", "due_year:", "due_month:")
}

func TestAFrontPageStandsForTheListThatItsSearchGoesTo(t *testing.T) {
	s := withTasks("", func(_ string, query url.Values) string {
		return `<form action=/tasks><input name=q><button>Search</button></form>` + table("tasks", taskRow, query)
	}).draft(t)
	wantActions(t, s, "list-tasks get-task")
	wantIn(t, s, "list-tasks", "q: {")
}

func TestOnePageThatListsSeveralKinds(t *testing.T) {
	const menu = `<a href="/list?type=user">Users</a><a href="/list?type=group">Groups</a>`
	site := &fakeSite{menu: menu, answer: func(path string, query url.Values) string {
		kind := query.Get("type")
		switch {
		case path == "/edit" && strings.HasPrefix(query.Get("dn"), "cn="):
			return recordForm("", title(strings.TrimPrefix(query.Get("dn"), "cn=n")))
		case path == "/edit":
			return ""
		case path == "/list" && kind != "":
			row := `<td>TITLE<td>open<td><a href="/edit?type=` + kind + `&dn=cn%3Dn@" title=Edit><img src=e.svg></a>`
			return table(kind+"s", row, query) + `<input name=goto value=1><a href="?type=` + kind + `&norefresh=1&page=2">2</a>`
		}
		return "<h1>Welcome</h1>"
	}}
	s := site.draft(t)
	wantActions(t, s, "list-users get-user update-user list-groups get-group update-group")
	wantIn(t, s, "list-users", "type: {const: user}", "style: page")
	wantNotIn(t, s, "list-users", "norefresh")
}

func TestAnEditButtonThatGivesAValueIsLeft(t *testing.T) {
	site := taskList(func(url.Values) string {
		return table("tasks", `<td>TITLE<td>open<td><a href="/task?name=n@&owner=o@" title=Edit><img src=e.svg></a>`, nil)
	})
	site.draft(t)
	site.wantNeverAsked(t, "owner=")
}

func TestTheOrderOfAListIsNoFilter(t *testing.T) {
	s := taskList(func(query url.Values) string {
		return `<form><input name=q><input type=checkbox name="sort[state]"><button>Search</button></form>` + table("tasks", taskRow, query)
	}).draft(t)
	wantIn(t, s, "list-tasks", "q: {")
	wantNotIn(t, s, "list-tasks", "sort[")
}

func TestAFormAtTheFrontIsNamedAfterItsButton(t *testing.T) {
	s := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
		if path == "/" {
			return `<form method=post><input name=board><button>Create board</button></form>`
		}
		return table("tasks", taskRow, query)
	}).draft(t)
	wantActions(t, s, "list-tasks get-task create-board")
}
