package walk_test

import (
	"net/url"
	"strings"
	"testing"
)

func TestEachTableOfAPageIsAKind(t *testing.T) {
	site := &fakeSite{menu: `<a href=/dock>Dock</a>`, answer: func(path string, query url.Values) string {
		if path == "/dock" {
			return table("boats", `<td>TITLE<td><a href=/switch/@>on</a><td><a href="/boat/edit?id=@">Edit</a>`, query) +
				table("cranes", `<td>Crane @<td>idle<td><a href="/crane/edit?id=@">Edit</a>`, query)
		}
		if id := query.Get("id"); id != "" {
			return recordForm(path+"?id="+id, title(id))
		}
		return "<h1>Welcome</h1>"
	}}
	s := site.draft(t)
	for _, noun := range []string{"boat", "crane"} {
		if s.Operation("list-"+noun+"s") == nil || s.Operation("update-"+noun) == nil {
			t.Fatalf("%ss are missing:\n%s", noun, s.YAML())
		}
		wantIn(t, s, "list-"+noun+"s", `part: "/`+noun+`/edit?id={id}"`, ":contains("+noun+"s)")
	}
	site.wantNeverAsked(t, "/switch")
}

func TestARecordsLinkIsNeverOneThatActs(t *testing.T) {
	s := taskList(func(url.Values) string {
		rows := table("tasks", `<td>TITLE<td><a href="/toggle?id=@">STATE</a><td><a href=/tasks/@>View</a>`, nil)
		return strings.ReplaceAll(strings.Replace(rows, "STATE", "no", 4), "STATE", "yes")
	}).draft(t)
	wantIn(t, s, "list-tasks", "link: {column: 3")
}

func TestTheBoxThatSelectsARowIsNoField(t *testing.T) {
	s := taskList(func(url.Values) string {
		rows := table("tasks", `<td><input type=checkbox name=id value=@>`+taskRow, nil)
		return strings.Replace(rows, "<tr>", `<tr><th aria-label="Select all"><input type=checkbox>`, 1)
	}).draft(t)
	wantNotIn(t, s, "list-tasks", "select_all")
}

func TestAnotherLinkOpensARecordWhoseTitleMayAct(t *testing.T) {
	site := &fakeSite{menu: `<a href="/?view=console">Cameras</a>`, answer: func(_ string, query url.Values) string {
		switch query.Get("view") {
		case "console":
			return table("cameras", `<td><a href="/?view=watch&mid=@">TITLE</a><td><a href="/?view=camera&mid=@">Source @</a><td>`, query)
		case "camera":
			return recordForm("/?view=camera&mid="+query.Get("mid"), title(query.Get("mid")))
		}
		return "<h1>Welcome</h1>"
	}}
	wantActions(t, site.draft(t), "list-cameras get-camera update-camera")
	site.wantNeverAsked(t, "watch")
}

func TestAFolderOfUnreadRecordsIsOpened(t *testing.T) {
	site := taskList(func(url.Values) string {
		return strings.ReplaceAll(table("tasks", taskRow, nil), "<tr><td>", "<tr class=has-unread><td>")
	})
	wantIn(t, site.draft(t), "get-task", "owner:")
}
