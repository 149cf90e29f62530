package walk_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft/drafttest"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

// folderTree lists four folders, of which the one called open is unfolded to inner.
func folderTree(open, inner string) string {
	tree := "<div id=tree><ul>"
	for _, name := range []string{"docks", "ferries", "lights", "moorings"} {
		tree += `<li><a href="/index?open=` + name + `">` + name + `</a>`
		if name == open {
			tree += "<ul>" + inner + "</ul>"
		}
	}
	return tree + "</ul></div>"
}

func notesFrom(first, count int) (items string) {
	for n := first; n < first+count; n++ {
		items += fmt.Sprintf(`<li><a class=note href=/notes/%d>%s</a>`, n, title(fmt.Sprint(n)))
	}
	return items
}

// idsIn returns the ids that an action reads from a page with content.
func idsIn(t *testing.T, s *spec.Spec, action, content string) string {
	t.Helper()
	u, _ := url.Parse("https://example.com/index")
	answer := extract.New(u, http.Header{"Content-Type": {"text/html"}}, []byte("<main>"+content+"</main>"))
	data, err := answer.Data(extract.Want{Response: s.Operation(action).Response})
	if err != nil {
		t.Fatal(err)
	}
	var ids []string
	items, _ := jsontree.Find(data, "/items")
	for _, item := range items.(jsontree.Array) {
		id, _ := jsontree.Find(item, "/id")
		ids = append(ids, jsontree.Text(id))
	}
	return strings.Join(ids, " ")
}

func TestATreeListsItsFoldersAndWhatEachHolds(t *testing.T) {
	s := (&fakeSite{menu: `<a href=/index>Index</a>`, answer: func(path string, query url.Values) string {
		if id, isNote := strings.CutPrefix(path, "/notes/"); isNote {
			return recordPage(id, "")
		} else if path == "/index" {
			return folderTree(query.Get("open"), notesFrom(len(query.Get("open"))*10, 6))
		}
		return "<h1>Welcome</h1>"
	}}).draft(t)
	wantActions(t, s, "list-notes get-note list-folders")
	wantIn(t, s, "list-notes", "List the notes of one folder", "folder: {required: true, wire: open")

	inner := `<li><a href="/index?open=lights:north">north</a><ul>` + notesFrom(7, 2) + `</ul>` + notesFrom(1, 3)
	if got := idsIn(t, s, "list-notes", folderTree("lights", inner)); got != "7 8" {
		t.Errorf("a folder within a folder has %s", got)
	}
}

func TestAListThatLacksRecordsSaysSo(t *testing.T) {
	const queries = `<a href="/found?query=state%3Dopen">Open</a> <a href="/found?query=state%3Ddone">Done</a>`
	s := withTasks(queries, func(path string, query url.Values) string {
		switch {
		case path == "/":
			return firstRows(9)
		case query.Get("query") == "state=open":
			return strings.ReplaceAll(firstRows(2), "/tasks/", "/tasks/4")
		case query.Get("query") == "state=done":
			return strings.ReplaceAll(strings.ReplaceAll(firstRows(2), "/tasks/", "/tasks/5"), "note ", "note 5")
		}
		return ""
	}).draft(t)
	wantIn(t, s, "list-tasks", "List some of the tasks, not all")
	wantActions(t, s, "list-tasks get-task list-tasks-by-query")
	wantIn(t, s, "list-tasks-by-query", "state=open", "state=done")
}

func TestAFilterThatAllWouldOverrideIsAListOfItsOwn(t *testing.T) {
	const roles = `<p><a class=btn href="?role=owner">Owner</a> <a class=btn href="?role=member">Member</a></p>`
	s := withTasks(`<a href="/tasks?all">All tasks</a>`, func(path string, _ url.Values) string {
		if path == "/tasks" {
			return roles + table("tasks", taskRow, nil)
		}
		return "<h1>Welcome</h1>"
	}).draft(t)
	wantActions(t, s, "list-tasks get-task list-tasks-by-role")
	wantNotIn(t, s, "list-tasks-by-role", "all:")
	wantIn(t, s, "list-tasks-by-role", "role: {default: owner")
}

const wholeForm = `<form method=post action=%s><input name=name value="%s"><input name=about><input name=%s><input name=%s>
	<button>Save</button></form>`

func TestAnotherKindsNewFormIsNotTaken(t *testing.T) {
	s := (&fakeSite{menu: `<a href=/tasks>Tasks</a> <a href=/action/create>Create</a>`, answer: func(path string, _ url.Values) string {
		switch id, isTask := strings.CutPrefix(path, "/tasks/"); {
		case isTask:
			return fmt.Sprintf(wholeForm, path, title(id), "due", "owner")
		case path == "/tasks":
			return table("tasks", taskRow, nil)
		case path == "/action/create":
			return fmt.Sprintf(wholeForm, path, "", "module", "argument")
		}
		return "<h1>Welcome</h1>"
	}}).draft(t)
	wantActions(t, s, "list-tasks get-task update-task")
}

func TestAFrontPagesQuickFormIsNoSecondAction(t *testing.T) {
	const quick = `<form method=post action=/index.html><input name=name><input name=about><input name=due><button>Create</button></form>`
	s := (&fakeSite{menu: `<a href=/tasks>Tasks</a>`, answer: func(path string, _ url.Values) string {
		switch id, isTask := strings.CutPrefix(path, "/tasks/"); {
		case id == "new":
			return fmt.Sprintf(wholeForm, "/tasks", "", "due", "owner")
		case isTask:
			return recordPage(id, "")
		case path == "/tasks":
			return `<a href=/tasks/new>New task</a>` + table("tasks", taskRow, nil)
		}
		return "<h1>Welcome</h1>" + quick
	}}).draft(t)
	wantActions(t, s, "list-tasks get-task create-task")
}

func TestAListThatOnlyScriptsSearchAndTurn(t *testing.T) {
	for key, want := range map[string]string{"q": "search them with q", "term": "desc: List the tasks\n"} {
		s := taskList(func(query url.Values) string {
			row := taskRow + fmt.Sprintf("<td>asked with %d keys", len(query))
			return `<input placeholder="Search tasks">` + table("tasks", row, url.Values{"q": query[key], "page": query["page"]}) +
				`<button class=arrow></button>`
		}).draft(t)
		wantIn(t, s, "list-tasks", want, "style: page")
	}
}

func TestAnEditorInTheMenuIsNotOpened(t *testing.T) {
	site := withTasks(`<a href=/tasks>Tasks</a> <a href=/layout>Page Builder</a>`, func(string, url.Values) string {
		return table("tasks", taskRow, nil)
	})
	site.draft(t)
	site.wantNeverAsked(t, "/layout")
}

func TestATileIsNamedWithoutItsExplanation(t *testing.T) {
	const tile = `<a href=/x><h3>Chores</h3><p>All that the crew has to do before the season starts</p></a>`
	s := (&fakeSite{menu: tile, answer: func(path string, _ url.Values) string {
		if id, isRecord := strings.CutPrefix(path, "/x/"); isRecord {
			return recordPage(id, "")
		} else if path == "/x" {
			return table("name", `<td><a href=/x/@>TITLE</a><td>open<td>`, nil)
		}
		return "<h1>Welcome</h1>"
	}}).draft(t)
	wantActions(t, s, "list-chores get-chore")
}

func TestAShortListOfTheAdministrationIsASetting(t *testing.T) {
	for rows, want := range map[int]string{2: "list-tasks get-task", 6: "list-tasks get-task list-mailers get-mailer update-mailer"} {
		s := withTasks(`<a href=/tasks>Tasks</a> <a href=/admin/mailers>Mailers</a>`, func(path string, _ url.Values) string {
			switch id, isMailer := strings.CutPrefix(path, "/admin/mailers/"); {
			case isMailer:
				return recordForm(path, title(id))
			case path == "/admin/mailers":
				return strings.ReplaceAll(firstRows(rows), "/tasks/", "/admin/mailers/")
			case path == "/tasks":
				return table("tasks", taskRow, nil) + `<b>1</b> <a href="?page=2">2</a> <a href="?page=3">3</a>`
			}
			return "<h1>Welcome</h1>"
		}).draft(t)
		wantActions(t, s, want)
	}
}

func TestARecordWhoseWholeQueryIsItsName(t *testing.T) {
	site := &fakeSite{menu: `<a href="/wiki?c=index">Index</a>`, answer: func(_ string, query url.Values) string {
		if query.Has("c") {
			return `<ul><li><a href="/wiki?NorthPier">NorthPier</a> changed today<li><a href="/wiki?TideTable">TideTable</a> changed today
				<li><a href="/wiki?FerryTimes">FerryTimes</a> changed today<li><a href="/wiki?Caf%C3%A9Menu">CaféMenu</a> changed today</ul>`
		}
		for name := range query {
			return recordPage(name, "")
		}
		return "<h1>Welcome</h1>"
	}}
	s := site.draft(t)
	wantActions(t, s, "list-pages get-page")
	if got := idsIn(t, s, "list-pages", site.answer("/wiki", url.Values{"c": {"index"}})); got != "NorthPier TideTable FerryTimes CaféMenu" {
		t.Errorf("the ids are %s", got)
	}
	if got := drafttest.Request(t, s, "get-page", `{"id":"A&do=b"}`); !strings.Contains(got, "/wiki?A%26do%3Db") {
		t.Errorf("it asks for %s", got)
	}
}

func TestAFormThatAddsAPartIsNoEditForm(t *testing.T) {
	const line = `<form method=post action=/add-line><select name=unit><option>kg</select><input name=amount><button>Save</button></form>`
	s := (&fakeSite{menu: `<a href=/tasks>Tasks</a>`, answer: func(path string, _ url.Values) string {
		id, isTask := strings.CutPrefix(path, "/tasks/")
		if id, edits := strings.CutSuffix(id, "/edit"); edits {
			return recordForm(path, title(id))
		} else if isTask {
			return recordPage(id, `<a href=`+path+`/edit>Edit</a>`+line)
		}
		return table("tasks", `<td>TITLE<td>open<td><a href=/tasks/@ title=Edit><i class=pencil></i></a>`, nil)
	}}).draft(t)
	wantIn(t, s, "update-task", "path: /tasks/{id}/edit")
}

func TestAListCalledAllGivesWayToOneWithMoreRecords(t *testing.T) {
	s := withTasks(`<a href="/tasks?state=open,new">Show All</a>`, func(path string, query url.Values) string {
		if path == "/" {
			return "<h1>Welcome</h1>"
		}
		count := "<p class=count>1..10 out of 30</p>"
		if query.Has("state") {
			count = "<p class=count>1..10 out of 24</p>"
		}
		return "<div>" + count + "</div>" + table("tasks", taskRow, query) + "<div>" + count + "</div>"
	}).draft(t)
	wantIn(t, s, "list-tasks", "total: main p.count")
	if list := string(s.Operation("list-tasks").YAML()); strings.Contains(list, "const") {
		t.Errorf("the list keeps a filter:\n%s", list)
	}
}

func TestARecordInADialogOverItsList(t *testing.T) {
	s := (&fakeSite{menu: `<a href=/tasks>Tasks</a>`, answer: func(path string, query url.Values) string {
		list := table("tasks", `<td><a href="/tasks?details=@">TITLE</a><td>open<td>1`, nil)
		if id := query.Get("details"); id != "" {
			return list + `<div class=modal><div role=dialog><h2>` + title(id) + `</h2><p>Mend rope ` + id + `.</p></div></div>`
		}
		return list
	}}).draft(t)
	wantIn(t, s, "get-task", "body: {selector: div.modal > div,")
}

func TestTheFirstStepOfSeveralSaysSo(t *testing.T) {
	s := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
		if path == "/new-task" {
			return strings.Replace(recordForm(path, ""), "Save", "Next: Add files", 1)
		}
		return table("tasks", taskRow, query) + `<a href=/new-task>New task</a>`
	}).draft(t)
	wantIn(t, s, "create-task", "only the first step")
}
