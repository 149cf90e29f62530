package walk_test

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
)

func TestAWikiWhoseMenuLeadsToNoPage(t *testing.T) {
	const menu = `<a href=/changes/>Changes</a> <a href="/w.cgi?do=create&page=Discussion">?</a>
		<form action=/w.cgi role=search><input type=search name=q></form>`
	pages := func(count int) (list string) {
		for _, name := range strings.Fields("Tides Ropes Lamps Berths Cranes")[:count] {
			list += fmt.Sprintf(`<li><a href="/notes/Harbour%s/">Harbour%[1]s</a>`, name)
		}
		return "<ul>" + list + "</ul>"
	}
	site := &fakeSite{menu: menu, answer: func(path string, query url.Values) string {
		name, isNote := strings.CutPrefix(strings.TrimSuffix(path, "/"), "/notes/")
		switch {
		case path == "/notes/":
			return "<h1>Notes</h1>" + pages(5)
		case isNote:
			return "<h1>" + name + "</h1><p>All about " + name + `.</p><a href="/w.cgi?do=edit&page=` + name + `">Edit</a>`
		case query.Get("q") == webpage.Unfindable:
			return "<p>Nothing found.</p>"
		case query.Has("q"):
			return pages(4)
		case query.Has("do"):
			text := strings.Repeat("All about it", strings.Count(query.Get("do"), "edit"))
			return "<form method=post><textarea name=text>" + text + "</textarea><input name=why><button>Save</button></form>"
		}
		return "<h1>Harbour</h1><p>The harbour keeps its harbour notes in this wiki.</p>"
	}}
	s := site.draft(t)
	wantActions(t, s, "list-notes get-note search-notes create-note update-note")
	wantIn(t, s, "list-notes", "path: /notes/")
	wantIn(t, s, "create-note", "do=create&page={id}")
	site.wantNeverAsked(t, "Discussion")
}

func TestALongTableIsNoReportOnTheListThatItsRecordsShareAPathWith(t *testing.T) {
	s := (&fakeSite{menu: `<a href=/info.cgi>Commands</a> <a href=/status.cgi>Hosts</a>`, answer: func(path string, query url.Values) string {
		switch {
		case path == "/status.cgi":
			return table("hosts", `<td><a href="/info.cgi?host=@">TITLE</a><td>Up<td>1`, query) + `<div class=pager><a href="?page=2">Next</a></div>`
		case query.Has("host"):
			return recordPage(query.Get("host"), "")
		case path == "/info.cgi":
			return `<ul><li><a href="/help.cgi?id=1">First aid</a><li><a href="/help.cgi?id=2">Fire drill</a><li><a href="/help.cgi?id=3">Lost keys</a></ul>`
		}
		return "<h1>Welcome</h1>"
	}}).draft(t)
	if s.Operation("get-host") == nil {
		t.Errorf("the hosts are missing:\n%s", s.YAML())
	}
}

func TestAListThatNothingElseNamesGoesByItsHeading(t *testing.T) {
	site := &fakeSite{answer: func(_ string, query url.Values) string {
		return "<h2>Berths</h2>" + table("Name", "<td>TITLE<td>Free<td>1", query)
	}}
	wantActions(t, site.draft(t), "list-berths")
}

func TestPagesInFoldersAtTheRoot(t *testing.T) {
	var list string
	for _, folder := range strings.Fields("sales support docks") {
		for _, name := range strings.Fields("price night spare") {
			list += fmt.Sprintf(`<li><a href="/%s/%[2]s-lists">%[2]s lists of %[1]s</a>`, folder, name)
		}
	}
	site := &fakeSite{answer: func(path string, _ url.Values) string {
		if path == "/" {
			return "<h1>Guides</h1><ul>" + list + "</ul>"
		}
		return recordPage(path, "")
	}}
	s := site.draft(t)
	wantActions(t, s, "list-guides get-guide")
	wantIn(t, s, "get-guide", "path: /{parent}/{id}")
}

func TestANewFormWithAPassword(t *testing.T) {
	const (
		twice = `<input type=password name=word required><input type=password name=again>`
		once  = `<input type=password name=word>`
	)
	for fields, want := range map[string]string{
		twice: "made up",
		once:  "made up",
		`<div style="display:none">` + once + `</div>`:                  "left empty",
		`<div class=modal>` + once + `</div>`:                           "left empty",
		`<input name=host>` + once:                                      "left empty",
		`<div class=modal>` + once + once + `</div>`:                    "left empty",
		`<input name=url>` + once:                                       "left empty",
		`<input name=host>` + once + `<input type=password name=again>`: "no action",
		`<input name=host>` + twice:                                     "no action",
		`<input type=password name=current_word required>`:              "no action",
	} {
		s := (&fakeSite{menu: `<a href=/groups>Groups</a>`, answer: func(path string, query url.Values) string {
			switch path {
			case "/groups":
				return table("groups", `<td><a href=/groups/@>TITLE</a><td>Open<td>1`, query) + `<a href=/groups/new>New group</a>`
			case "/groups/new":
				return `<form method=post><input name=name><input name=room>` + fields + `<button>Save</button></form>`
			}
			return recordPage(path, "")
		}}).draft(t)
		got := "no action"
		if create := s.Operation("create-group"); create != nil {
			got = map[bool]string{true: "made up", false: "left empty"}[create.Form.NewPassword]
		}
		if got != want {
			t.Errorf("with %s, the password: %s, want %s", fields, got, want)
		}
	}
}

func TestAFilterThatAnotherPageLeavesInTheSessionIsCleared(t *testing.T) {
	chosen := ""
	site := &fakeSite{menu: `<a href=/cameras>Cameras</a> <a href="/charts?camera=3">Charts</a>`}
	site.answer = func(path string, query url.Values) string {
		if query.Has("camera") {
			chosen = query.Get("camera")
		}
		rows := table("cameras", `<td><a href=/cameras/@>TITLE</a><td>On<td>1`, nil)
		switch {
		case path == "/cameras" && chosen != "":
			return strings.Join(strings.SplitAfter(rows, "<tr>")[:3], "") + "</table>"
		case path == "/cameras":
			return `<form method=post><input type=hidden name="filter[_token]" value=Hh27dKq9Zx01Pw83Lm55aBcD><select name=camera><option value="">All<option value=3>Gate</select></form>` + rows
		}
		return recordPage(path, "")
	}
	wantIn(t, site.draft(t), "list-cameras", `camera: {const: ""}`)
	site.wantNeverAsked(t, "token")
	if chosen != "" {
		t.Errorf("the session still has the camera %s", chosen)
	}
}

func TestANewFormThatSuggestsAName(t *testing.T) {
	for id, want := range map[string]string{"0": " create-camera", "30": ""} { // a site may show the last one again
		s := (&fakeSite{menu: `<a href=/cameras>Cameras</a>`, answer: func(path string, query url.Values) string {
			if path == "/cameras" {
				return table("cameras", `<td><a href="/camera?id=@">TITLE</a><td>On<td>1`, query)
			}
			if path == "/" {
				return "<h1>Welcome</h1>"
			}
			shown := cmp.Or(query.Get("id"), id)
			return strings.Replace(recordForm("/save", title(shown)), "<label>", "<input type=hidden name=id value="+shown+"><label>", 1)
		}}).draft(t)
		wantActions(t, s, "list-cameras get-camera"+want+" update-camera")
	}
}

func TestRecordsThatAreNoOrdinaryPages(t *testing.T) {
	for kind, body := range map[string]string{
		"application/json": `{"id": 1}`,
		"text/html":        `<h1>Invoice</h1><script src=a.js></script><svg><foreignObject><form method=post><input name=a></form></foreignObject></svg>`,
	} {
		site := &fakeSite{answer: func(_ string, query url.Values) string {
			return table("invoices", `<td><a href=/invoices/@>TITLE</a><td>Paid<td>1`, query)
		}}
		w := site.newWalk(t, "/", webpage.Front)
		w.Open = func(_ context.Context, l explore.Lead) (*net.Response, error) {
			return &net.Response{URL: l.URL, Status: http.StatusOK, Header: http.Header{"Content-Type": {kind}}, Body: []byte(body)}, nil
		}
		found, _ := w.Run(t.Context())
		wantActions(t, draftOf(t, found), "list-invoices get-invoice")
	}
}

func TestANewLinkThatLeadsToTheFrontPageGivesNoAction(t *testing.T) {
	site := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
		if path == "/" {
			return `<h1>Welcome</h1><p><a href=/budgets>Budgets</a>`
		}
		return table("tasks", taskRow, query) + `<a href="/?new=task">New task</a>`
	})
	wantActions(t, site.draft(t), "list-tasks get-task")
}

func TestRecordsWithCodesAtTheRoot(t *testing.T) {
	codes := strings.Fields("aWdXnFqF PtYioKXb WZgnAwcd KubZpWhx cnvYDTtu kRnJhEkh")
	s := (&fakeSite{menu: `<a href=/files/all>Files</a>`, answer: func(path string, _ url.Values) string {
		if path != "/files/all" {
			return recordPage(path, "")
		}
		list := "<table><tr><th>File<th>Size"
		for i, code := range codes {
			list += "<tr><td><a href=/" + code + ">" + title(strconv.Itoa(i)) + "</a><td>31"
		}
		return list + "</table>"
	}}).draft(t)
	wantActions(t, s, "list-files get-file")
}

func TestAParentThatAShortKeyOfTheQueryNames(t *testing.T) {
	s := (&fakeSite{menu: `<a href=/>Projects</a>`, answer: func(_ string, query url.Values) string {
		project := query.Get("p")
		if query.Has("a") && project == "" {
			return ""
		}
		switch query.Get("a") {
		case "summary":
			return "<h1>" + project + "</h1><dl><dt>Lead<dd>Lead of " + project + `</dl><ul class=tabs><li><a href="/?p=` + project + `&a=commits">Commits</a></ul>`
		case "commits":
			return table("commits", `<td><a href="/?p=`+project+`&a=commit&h=@">TITLE of `+project+`</a><td>open<td>`, query)
		case "commit":
			return recordPage(query.Get("h"), "")
		}
		list := "<table><tr><th>Project<th>Lead"
		for _, name := range []string{"dock.git", "pier.git", "yard.git"} {
			list += `<tr><td><a href="/?p=` + name + `&a=summary">` + name + "</a><td>Ann"
		}
		return list + "</table>"
	}}).draft(t)
	wantIn(t, s, "list-commits", "wire: p", "that it is in")
	wantIn(t, s, "get-commit", "wire: p")
}

func TestShortLinksAreLeftOnceOneHasLedOffTheSite(t *testing.T) {
	site := &fakeSite{answer: func(path string, _ url.Values) string {
		list := "<table><tr><th>Link<th>Clicks"
		for _, name := range strings.Fields("map ferries tides rota menu") {
			list += "<tr><td><a href=/" + name + ">The " + name + " page</a><td>3"
		}
		return list + "</table>"
	}}
	w, visits := site.newWalk(t, "/admin/", webpage.Front), 0
	w.Open = func(_ context.Context, l explore.Lead) (*net.Response, error) {
		visits += strings.Count(l.URL.Path, "/") % 2
		return &net.Response{URL: l.URL, Status: http.StatusMovedPermanently, Header: http.Header{"Location": {"https://other.example/"}}}, nil
	}
	if w.Run(t.Context()); visits != 1 {
		t.Errorf("%d short links were opened", visits)
	}
}

func TestAFormThatOnlyShowsItsRecordIsNoEditForm(t *testing.T) {
	s := (&fakeSite{menu: `<a href=/tasks>Tasks</a>`, answer: func(path string, query url.Values) string {
		if id, isTask := strings.CutPrefix(path, "/tasks/"); isTask {
			return "<h1>" + title(id) + `</h1><form method=post action=/tasks><input type=hidden name=id value=` + id + `>
				<textarea name=notes readonly>` + title(id) + `</textarea><button>OK</button></form>`
		}
		return table("tasks", taskRow, query)
	}}).draft(t)
	wantActions(t, s, "list-tasks get-task")
}
