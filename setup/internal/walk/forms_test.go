package walk_test

import (
	"net/url"
	"strings"
	"testing"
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
		`<button data-url=/boats/@/weg>Weg</button><form method=post action=/boats/@/edit><button>Edit</button></form>`)
	wantActions(t, site.draft(t), "list-boats get-boat")
	site.wantNeverAsked(t, "weg", "edit")
}

func TestACreateIsLookedForInTheList(t *testing.T) {
	wantIn(t, boatyard().draft(t), "create-boat", "read: list-boats", `q: "{{name}}"`, "from: body.name")
}
