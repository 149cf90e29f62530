package walk_test

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
)

// yard has boats, whose pages lead to their forms by toNew and toEdit. In toEdit,
// @ stands for a boat's number.
func yard(toNew, toEdit string) *fakeSite {
	return &fakeSite{menu: `<a href=/boats>Boats</a>`, answer: func(path string, query url.Values) string {
		id, rest, _ := strings.Cut(strings.TrimPrefix(path, "/boats/"), "/")
		switch {
		case path == "/":
			return "<h1>Welcome</h1>"
		case path == "/boats" && query.Get("do") == "new", id == "new":
			return recordForm("/boats", "")
		case path == "/boats":
			return "<h1>Boats</h1>" + table("boats", `<td><a href=/boats/@>TITLE</a><td>afloat<td>`, query) + toNew
		case rest == "edit", query.Get("do") == "edit":
			return recordForm("/boats/"+id, title(id))
		case rest == "":
			return recordPage(id, strings.ReplaceAll(toEdit, "@", id))
		}
		return ""
	}}
}

func TestFormsAreFoundBehindWhatIsNoLink(t *testing.T) {
	for name, site := range map[string]*fakeSite{
		"a button that goes": yard(
			`<button onclick="location.href='/boats/new'">New boat</button>`,
			`<input type=button value=Edit onclick="location='/boats/@/edit'">`),
		"a form by GET": yard(
			`<form action=/boats><input type=hidden name=do value=new><button>New boat</button></form>`,
			`<form><input type=hidden name=do value=edit><input type=submit value="Edit this boat"></form>`),
		"a dialog that is fetched": yard(
			`<a href="#" data-modal-url=/boats/new>New boat</a>`,
			`<button hx-get=/boats/@/edit><i class="fa fa-pencil"></i></button>`),
		"a function's argument": yard(
			`<button onclick="dialog.show('/boats/new', 600)">Add</button>`,
			`<a href="javascript:popUp('/boats/@/edit')">Edit</a>`),
		"a token in every link": yard(
			`<a class=btn href=/boats/new>New boat</a>`,
			`<a class=btn href="/boats/@?do=edit&token=9f8e7d6c5b4a3f2e">Modify</a>`),
		"a form that posts the id": yard(
			`<a class=btn href=/boats/new>Add Boats</a>`,
			`<form method=post action=/boats/@/edit><input type=submit value=Edit></form>`),
		"a form on the list's page": yard(
			`<div hidden><h2>Add a boat</h2>`+recordForm("/boats", "")+`</div>`,
			`<a href=/boats/@/edit>Edit</a>`),
		"a line of its own": yard(
			`Showing ten of the boats in all<br><a href=/boats/new>New boat</a>`,
			`<a href=/boats/@/edit>Edit</a>`),
	} {
		t.Run(name, func(t *testing.T) {
			wantActions(t, site.draft(t), "list-boats get-boat create-boat update-boat")
		})
	}
}

func TestButtonsThatMayActAreLeft(t *testing.T) {
	site := yard(
		`<button hx-post=/boats/new data-url=/boats/new>New boat</button>`,
		`<button data-url=/boats/@/weg>Weg</button><form method=post action=/boats/@/edit><button>Update</button></form>`)
	wantActions(t, site.draft(t), "list-boats get-boat")
	site.wantNeverAsked(t, "weg", "edit")
}

func TestACreateIsLookedForInTheList(t *testing.T) {
	wantIn(t, boatyard().draft(t), "create-boat", "read: list-boats", `q: "{{name}}"`, "from: body.name")
}

// tracker has bugs, routed by scripts, and the other pages that more gives.
func tracker(menu string, more func(path string, query url.Values) string) *fakeSite {
	return &fakeSite{menu: `<a href=/bugs.php>Bugs</a>` + menu, answer: func(path string, query url.Values) string {
		id := query.Get("id")
		switch {
		case path == "/":
			return "<h1>Welcome</h1>"
		case path == "/bugs.php":
			return "<h1>Bugs</h1>" + table("bugs", `<td><a href="/bug.php?id=@">TITLE</a><td>open<td>`, query)
		case path == "/bug.php":
			return recordPage(id, `<a href="/edit.php?id=`+id+`">Edit</a> <a href="/note.php?id=`+id+`">New bug note</a>`)
		case path == "/edit.php" && id != "":
			return recordForm("/save.php", title(id))
		case path == "/note.php":
			return recordForm("/note.php", "")
		}
		return more(path, query)
	}}
}

// blankFormAt serves a New form at one path.
func blankFormAt(at string) func(string, url.Values) string {
	return func(path string, _ url.Values) string {
		if path == at {
			return recordForm("/save.php", "")
		}
		return ""
	}
}

func TestANewFormIsFoundWhereNoLinkSaysNew(t *testing.T) {
	wantIn(t, tracker(`<a href=/r.php>Report Bug</a>`, blankFormAt("/r.php")).draft(t), "create-bug", "page: /r.php")
	wantIn(t, tracker("", blankFormAt("/edit.php")).draft(t), "create-bug", "page: /edit.php")
	wantActions(t, tracker("", blankFormAt("")).draft(t), "list-bugs get-bug update-bug")
}

func TestAChoiceAheadOfANewFormIsAnInput(t *testing.T) {
	site := tracker(`<a href=/enter.php>New bug</a>`, func(_ string, query url.Values) string {
		if query.Has("product") {
			return recordForm("/save.php", "")
		}
		return `<ul><li><a href="?product=Dock">Dock</a><li><a href="?product=Crane">Crane</a></ul>`
	})
	wantIn(t, site.draft(t), "create-bug", "/enter.php?product={product}", "one of Dock, Crane")
}

func TestANewLinkThatStartsADraftGivesNoAction(t *testing.T) {
	site := tracker(`<a href=/new.php>New bug</a>`, blankFormAt(""))
	walk := site.newWalk(t, "/", webpage.Front)
	walk.Open = func(ctx context.Context, l explore.Lead) (*net.Response, error) {
		if l.URL.Path == "/new.php" {
			l.URL = l.URL.ResolveReference(&url.URL{Path: "/edit.php", RawQuery: "id=31"})
		}
		return site.open(ctx, l)
	}
	var told []string
	walk.Tell = func(line string) { told = append(told, line) }
	found, _ := walk.Run(t.Context())
	wantActions(t, draftOf(t, found), "list-bugs get-bug update-bug")
	if !strings.Contains(strings.Join(told, " "), "started an empty draft") {
		t.Errorf("the person was told only %q", told)
	}
}

func TestAnEditLinkOfAnotherKindIsNotTaken(t *testing.T) {
	site := yard("", `<a href=/moorings/@/edit>Edit</a>`)
	boats := site.answer
	site.answer = func(path string, query url.Values) string {
		if strings.HasPrefix(path, "/moorings/") {
			return recordForm(path, "North pier")
		}
		return boats(path, query)
	}
	wantActions(t, site.draft(t), "list-boats get-boat")
}

func TestChangesGoOnlyToFormsOfTheirRecord(t *testing.T) {
	site := &fakeSite{menu: `<a href=/members>Members</a>`, answer: func(path string, query url.Values) string {
		id := query.Get("record")
		switch path {
		case "/members":
			return `<a href=/members/new>New</a>` + table("members", `<td><a href="/member?record=@">TITLE</a><td>paid<td>`, query)
		case "/members/new": // it writes to them all
			return `<form method=post><input name=subject><textarea name=mail></textarea><button>Save</button></form>`
		case "/member":
			return strings.Replace(recordForm("/save", title(id)), "<label>", "<input type=hidden name=record value="+id+"><label>", 1)
		}
		return "<h1>Welcome</h1>"
	}}
	s := site.draft(t)
	wantActions(t, s, "list-members get-member update-member")
	wantIn(t, s, "update-member", `[value=\"{id}\"]`)
}

func TestAPageIsEditedAtAnotherPathThanItIsRead(t *testing.T) {
	site := &fakeSite{menu: `<a href=/pages>Pages</a>`, answer: func(path string, query url.Values) string {
		name, isPage := strings.CutPrefix(path, "/wiki/")
		switch {
		case path == "/pages":
			return table("pages", `<td><a href=/wiki/Note_@>TITLE</a><td>short<td>`, query)
		case isPage:
			return recordPage(name, `<a href="/w/run.php?title=`+name+`&action=edit">Edit</a>`)
		case query.Get("action") == "edit":
			return `<form method=post><textarea name=text>Ropes and sails.</textarea><button>Save</button></form>`
		}
		return "<h1>Welcome</h1>"
	}}
	if s := site.draft(t); s.Operation("update-page") == nil {
		t.Errorf("no page can be edited:\n%s", s.YAML())
	}
}

func TestANewFormWithOneField(t *testing.T) {
	const quick = `<form method=post action=/new-boat style="%s"><input type=url name=plan><button>Add</button></form>`
	site := yard("", `<a href=/boats/@/edit>Edit</a>`)
	site.menu += `<a href=/new>Add</a>` + fmt.Sprintf(quick, "display:none")
	answer := site.answer
	site.answer = func(path string, query url.Values) string {
		if path == "/new" {
			return fmt.Sprintf(quick, "")
		}
		return answer(path, query)
	}
	wantActions(t, site.draft(t), "list-boats get-boat create-boat update-boat")
}

func TestAnEditFormOnATab(t *testing.T) {
	site := yard("", `<div><a href="/boats/@?tab=edit">Properties</a></div>`)
	answer := site.answer
	site.answer = func(path string, query url.Values) string {
		return answer(path, url.Values{"do": query["tab"]})
	}
	wantActions(t, site.draft(t), "list-boats get-boat update-boat")
}
