package webpage_test

import (
	"fmt"
	"testing"

	"github.com/itda-go/itda/types/jsontree"
)

func TestForms(t *testing.T) {
	for _, c := range []struct {
		name, address, form     string
		action, arguments, sent string
		want                    []string
	}{
		{
			name: "a search elsewhere", address: "/board",
			form:   `<form action=/search><input name=q><select name=in><option value=t>Titles<option value=b>Bodies</select><input type=hidden name=site value=a></form>`,
			action: "search", arguments: `{"q":"rope"}`, sent: "GET /search?q=rope&in=t&site=a",
			want: []string{"choices: {t: Titles, b: Bodies}", "site: {default: a}", "q: {required: true}"},
		},
		{
			name: "a filter of the list", address: "/board",
			form:   `<form><input name=q><select name=state><option value=open>Open<option>closed</select><input type=hidden name=page value=1></form>`,
			action: "list-board", arguments: `{"q":"rope"}`, sent: "GET /board?q=rope", want: []string{"!name: search"},
		},
		{
			name: "a search by POST", address: "/board",
			form:   `<form method=post><input name=keyword><button>검색</button></form>`,
			action: "search-board", arguments: `{"keyword":"a"}`, sent: "POST /board keyword=a", want: []string{"!effect: write"},
		},
		{
			name: "a file", address: "/board",
			form: `<form method=post action=/files enctype=multipart/form-data><input name=memo><input type=file name=upload></form>`,
			want: []string{"multipart:", "file: {name: upload, from: file, optional: true}"},
		},
		{
			name: "signing in", address: "/board?back=/x",
			form: `<form method=post action=/login><input name=user><input type=password name=pw></form><form method=post action=/logout><button></button></form>`,
			want: []string{"login: {path: /board, user: user, password: pw}", "!effect: write"},
		},
		{
			name: "left out", address: "/board",
			form: `<form method=post action=https://other.example/a><input name=a></form><form method=post action=/join><input type=password name=a><input type=password name=b></form>`,
			want: []string{"!effect: write", "another origin", "asks for a password"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, text := finish(t, draftPages, site(c.address, c.form+notices(1, 5)))
			if contains(t, text, c.want...); c.action != "" {
				equal(t, request(t, s, c.action, c.arguments), c.sent)
			}
		})
	}
}

func TestFormsKeepThePagesCharset(t *testing.T) {
	s, _ := finish(t, draftPages, answer("/board?name=%C7%D1", notices(1, 5)+`<form><input name=q></form><form method=post action=/notes><input name=title></form>`,
		"Content-Type", "text/html; charset=euc-kr"))
	equal(t, request(t, s, "list-board", `{"q":"한"}`), "GET /board?name=%C7%D1&q=%C7%D1")
	equal(t, request(t, s, "create-note", `{"title":"한"}`), "POST /notes title=%C7%D1")
}

func TestASignInPageGivesOnlyItsSignIn(t *testing.T) {
	const forms = `<form method=post><input name=user><input type=password name=pw></form><form action=/find><input name=q></form>`
	_, text := finish(t, draftPages, site("/board", notices(1, 5)), site("/login", forms))
	contains(t, text, "login: {path: /login", "!/find")
}

func TestAPageThatIsOnlyASearchForm(t *testing.T) {
	s, _ := finish(t, draftPages, site("/search", `<form><input type=search name=q></form>`))
	equal(t, request(t, s, "search", `{"q":"rope"}`), "GET /search?q=rope")
	contains(t, jsontree.Text(call(t, s, "search", site("/search?q=rope", notices(1, 2)))), "[Harbour notice number 2](https://example.com/board/2)")
}

func TestAPageOfResultsGivesTheSearchItsRecords(t *testing.T) {
	const form = `<form action=/find><input name=q></form>`
	s, _ := finish(t, draftPages, site("/board", form+notices(1, 5)), site("/find?q=rope", form+notices(1, 4)))
	equal(t, fmt.Sprint(s.OperationNames()), "[list-board search get-post]")
	equal(t, request(t, s, "search", `{"q":"buoy"}`), "GET /find?q=buoy")
	equal(t, jsontree.Text(call(t, s, "search", site("/find?q=x", `<p class=search-no-results>Nothing found`))), `{"items":[]}`)
}
