package walk_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/itda-go/itda/setup/internal/draft/webpage"
)

// These sites mark up little, or name things in their own way.

func TestAnApplicationAtAPathThatRoutesByAKeyOfItsOwn(t *testing.T) {
	const row = `<td><a href="?exec=note&id_note=@">TITLE</a><td>open<td>`
	site := &fakeSite{answer: func(_ string, query url.Values) string {
		id := query.Get("id_note")
		switch query.Get("exec") {
		case "":
			return strings.Join(strings.SplitAfter(table("notes", row, nil), "<tr>")[:6], "") + "</table>"
		case "notes":
			return table("notes", row, query)
		case "note":
			return recordPage(id, `<form method=post><input name=day value=2027-01-0`+id[:1]+`><button>Change</button></form>
				<a class=btn href="?exec=note_edit&id_note=`+id+`">Edit this note</a>`)
		case "note_edit":
			return recordForm("", title(id))
		}
		return "<h1>Nothing yet</h1>"
	}}
	for _, name := range strings.Fields("notes authors sections forum backup") {
		site.menu += fmt.Sprintf(`<a href="/desk/?exec=%s">%[1]s</a>`, name)
	}
	found, _ := site.newWalk(t, "/desk/", webpage.Chosen).Run(t.Context())
	s := draftOf(t, found)
	wantActions(t, s, "list-notes get-note update-note")
	wantIn(t, s, "list-notes", "exec: {const: notes}")
	wantIn(t, s, "update-note", "exec=note_edit&id_note={id}")
}

func TestATableWhoseHeaderIsNotMarked(t *testing.T) {
	s := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
		if path == "/" {
			return "<h1>Welcome</h1>"
		}
		rows := table("tasks", `<td><a href="/tasks/@?year=2027">@</a><td>TITLE<td>open`, url.Values{"page": query["tasks_page"]})
		_, rows, _ = strings.Cut(rows, "</thead>")
		return `<div>This is page one of three <a href="?year=2027&tasks_page=2">next page</a></div>
			<table><tr><td>No<td>Subject<td>State` + rows
	}).draft(t)
	wantActions(t, s, "list-tasks get-task")
	wantIn(t, s, "list-tasks", "subject: {column: 2", "state: {column: 3, heading: State}", "wire: tasks_page")
}

func TestACellsEditorIsNoPartOfItsValue(t *testing.T) {
	const row = `<td><a href=/tasks/@>TITLE</a><td><form method=post><select name=s><option>open<option>done</select></form>
		<div class=value>open</div><td>`
	s := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
		if path == "/" {
			return "<h1>Welcome</h1>"
		}
		return strings.Replace(table("tasks", row, query), "<th>State", "<th><select><option>Any</select>State", 1)
	}).draft(t)
	wantIn(t, s, "list-tasks", `state: {column: 2, selector: "> div.value"}`)
}

func TestOnePageIsNotAskedAboutEveryName(t *testing.T) {
	site := &fakeSite{menu: `<a href=/people>People</a>`, answer: func(path string, query url.Values) string {
		if path != "/" {
			return "<h1>" + query.Get("who") + "</h1>"
		}
		var b strings.Builder
		for _, name := range strings.Fields("ann bo cy dee eli fay gus hal") {
			fmt.Fprintf(&b, `<h2><a href="/desk?who=%s">%[1]s</a></h2>`, name)
		}
		return b.String() + table("tasks", taskRow, nil)
	}}
	site.draft(t)
	if asked := strings.Count(strings.Join(site.asked, " "), "who="); asked > 3 {
		t.Errorf("opened %q", site.asked)
	}
}

func TestAPageThatIsEditedByItsLongName(t *testing.T) {
	const text = `<form method=post><textarea name=text>%s</textarea><button>Save</button></form>`
	s := (&fakeSite{menu: `<a href=/notes/>Notes</a>`, answer: func(path string, query url.Values) string {
		name, isNote := strings.CutPrefix(path, "/notes/")
		switch {
		case path == "/cgi":
			return fmt.Sprintf(text, strings.TrimPrefix(query.Get("page"), "Talk"))
		case path == "/notes/":
			return table("notes", `<td><a href=/notes/tide-@>TITLE</a><td>open<td>`, query)
		case isNote:
			return recordPage(name, `<a href="/cgi?do=edit&page=notes/`+name+`">Edit</a> <a href="/cgi?do=create&page=Talk">?</a>`)
		}
		return "<h1>Welcome</h1>"
	}}).draft(t)
	wantActions(t, s, "list-notes get-note create-note update-note")
	wantIn(t, s, "create-note", "do=create&page={id}") // and not the missing page that its link names
	wantIn(t, s, "update-note", "page={edit_id}")
}

func TestAnAddressBookWithRandomIDsTabsAndAPagerOfLetters(t *testing.T) {
	const row = `<td><a href="/contact.php?book=main&key=Xk3f9Qz7Lm2Vb8Rt5Yw1a@">TITLE</a>
		<td><a href="mailto:@">the.harbour.master.@ at example.com</a><td><a href="/edit.php?book=main&key=Xk3f9Qz7Lm2Vb8Rt5Yw1a@">Edit</a>`
	s := (&fakeSite{menu: `<a href=/browse.php>Contacts</a>`, answer: func(path string, query url.Values) string {
		id := strings.TrimPrefix(query.Get("key"), "Xk3f9Qz7Lm2Vb8Rt5Yw1a")
		switch path {
		case "/browse.php":
			rows := table("contacts", row, nil)
			if query.Get("page") != "*" {
				rows = strings.Join(strings.SplitAfter(rows, "<tr>")[:6], "") + "</table>"
			}
			return rows + `<div class=pager><a href="?page=*">All</a> <b>A</b> <a href="?page=B">B</a></div>`
		case "/contact.php":
			return "<h1>" + title(id) + "</h1><div id=section_0><dl><dt>Owner<dd>Crew " + id + "</dl></div>" +
				`<div id=section_1 style="display:none"><dl><dt>City<dd>Port ` + id + "</dl></div>"
		case "/edit.php":
			return `<form method=post><input name=name value="` + title(id) + `"><input type=file name=photo>
				<button name=more>Fetch photo</button><textarea name=notes></textarea><button name=go>Carry on</button></form>`
		}
		return "<h1>Welcome</h1>"
	}}).draft(t)
	wantActions(t, s, "list-contacts get-contact update-contact")
	wantIn(t, s, "list-contacts", `page: {const: "*"}`, `part: "/contact.php?key={id}"`)
	wantIn(t, s, "get-contact", "city:")
	wantIn(t, s, "update-contact", "/edit.php?book=main&key={id}", "button: go")
}
