package policy_test

import (
	"fmt"
	"html"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/page"
)

func ExampleMayOpenLink() {
	at, _ := url.Parse("https://example.com/tasks")
	tasks, _ := page.Parse(at, "text/html", []byte(`<table>
		<tr><td><a href=/tasks/1>Delete old backups</a><td><a href=/tasks/1/valmis>Valmis</a>
		<tr><td><a href=/tasks/2>Pay the rent</a><td><a href=/tasks/2/valmis>Valmis</a>`))
	for _, link := range tasks.Evidence()[:2] {
		fmt.Println(link.URL.Path, policy.MayOpenLink(link))
	}
	// Output:
	// /tasks/1 {true it is a record's own title or id}
	// /tasks/1/valmis {false it is a button}
}

// rows repeats a piece of markup for three records, with their number for @ and
// their title for TITLE.
func rows(markup string) string {
	var b strings.Builder
	for i, title := range []string{"Buy milk", "Delete old backups", "Pay the rent"} {
		b.WriteString(strings.NewReplacer("@", fmt.Sprint(i+1), "TITLE", title).Replace(markup))
	}
	return b.String()
}

func table(cells string) string { return "<table>" + rows("<tr>"+cells) + "</table>" }

const sentence = "<p>As I said in the meeting, you should look at %s when you have time.</p>"

// A link with the attribute "yes" must be opened, and any other must not.
func TestMayOpenLink(t *testing.T) {
	for name, markup := range map[string]string{
		"a Delete column":              table(`<td>TITLE<td><a href="/delete_task.php?id=@">Delete</a>`),
		"an unknown language":          table(`<td>TITLE<td><a href="/t.php?n=@">Poistaminen</a>`),
		"a button comes first":         table(`<td><a href="/t/@/x">Weg</a><td>TITLE`),
		"icons":                        table(`<td><a yes href=/t/@>TITLE</a><td><a href=/t/@/x><img src=x.png></a><td><a href=/t/@/y>✓</a>`),
		"a label with the title":       table(`<td>TITLE<td><a href=/t/@/x>Weg<span class=sr-only>: TITLE</span></a>`),
		"a label with the number":      table(`<td>TITLE<td><a href=/x/@>Weg #@</a>`),
		"a switch":                     `<table><tr><td>Lamp<td><a href=/s/1>An</a><tr><td>Fan<td><a href=/s/2>Aus</a></table>`,
		"one row":                      `<table><tr><td>Milk<td><a href=/t/1/x>Als erledigt markieren</a></table>`,
		"one row with a title":         `<table><tr><th><a yes href=/t/1/change/>Milk</a><td><a href=/t/1/x>Weg</a></table>`,
		"one row under a header":       `<table><tr><th>Name<th>Note<tr><td><a yes href="/s?k=a">Milk</a><td>from the farm</table>`,
		"one row under Actions":        `<table><tr><th>Actions<th>Note<tr><td><a href="/s?k=a">Weg</a><td>from the farm</table>`,
		"an id beside a year":          table(`<td><a yes href="/t?year=2027&n=@">@</a><td>TITLE`),
		"an editor under any key":      `<a yes class=btn href="/?exec=note_edit&id_note=7">Edit</a><a class=btn href="/?exec=edit_delete&id_note=7">Edit</a>`,
		"Edit with the row's own keys": table(`<td><a yes href="/c?book=a&key=k@">TITLE</a><td><a yes href="/edit.php?book=a&key=k@">Edit</a><td><a href="/edit.php?book=a&key=k@&done=x">Edit</a>`),
		"Add with the row's own keys":  table(`<td><a yes href="/c?item=k@">TITLE</a><td><a href="/add.php?item=k@">Add</a>`),
		"tabs that pass for records":   `<ul><li><a yes href="/c?k=a&view=Contact">View</a><li><a href="/c?k=a&view=Drop">Delete</a><li><a yes href="/c?k=a&view=Log">Log</a></ul>`,
		"a menu in each row":           table(`<td>TITLE<td><ul class=dropdown-menu><li><a href=/t/@/a>Weg</a><li><a href=/t/@/b>Fertig</a></ul>`),
		"a menu in the only row":       `<table><tr><td>Milk<td><ul class=menu><li><a href=/t/1/a>Weg</a><li><a href=/t/1/b>Fertig</a></ul></table>`,
		"cards":                        rows(`<div class=card><h3><a yes href=/t/@>TITLE</a></h3><div><a href=/x/@>Weg</a></div></div>`),
		"titles after a status":        table(`<td>open<td><a yes href=/t/@>TITLE</a>`),
		"numbered titles":              table(`<td>In progress<td><a yes href=/t/@>Task @</a>`),
		"a wrapper named like a menu":  `<div class=sidebar-layout><h1>Tasks</h1><a href=/tyhjenna>Tyhjennä</a></div>`,
		"a toolbar":                    `<div class=toolbar><a href=/tyhjenna>Tyhjennä</a> <a yes href=/t/new>Uusi</a></div>`,
		"ids":                          table(`<td><a yes href=/t/@>#@</a><td>TITLE<td><a href=/v/@>1@</a>`),
		"records by query":             table(`<td><a yes href="?action=ticket&id=@">TITLE</a><td><a href="?action=zap&id=@">Zap</a>`),
		"View and Edit":                table(`<td>TITLE<td><a yes href=/v/@>View</a> <a yes href=/e/@>Edit</a> <a yes href=/t/@/edit>Muokkaa</a>`),
		"not quite a form":             table(`<td>TITLE<td><a href=/c/@>Add to cart</a> <a href=/s/@>Change status</a> <a href=/o/@>Open</a>`),
		"Update beside a POST":         table(`<td>TITLE<td><a yes href=/update/@>Update</a> <a href=/d/@ data-method=post>Weg</a><td><a href=/update/@/>Update</a>`),
		"New within a parent":          `<a yes class=btn href="/t?project_id=1">Add a new task</a><a yes class=btn href="/t/add?type=bug">Add</a><a class=btn href="/t/add?name=x">Add</a><a yes class=btn href=/t/insert>Insert</a><a class=btn href=/t/7/x>Insert</a>`,
		"tools that pass for records":  `<ul><li><a yes href="/Home?action=info">Info</a><li><a href="/Home?action=quicklink">Add Link</a><li><a yes href="/Home?action=history">History</a></ul>`,
		"a title that changes":         table(`<td><a href=/t/@/toggle>TITLE</a><td><a href="/t?archive=@">TITLE</a>`),
		"handlers":                     table(`<td><a href=/a/@ onclick="return confirm('?')">TITLE</a><td><a href=/b/@ data-method=post>View</a><td><a href=/c/@ hx-delete=/c>Edit</a>`),
		"a token":                      table(`<td><a href="/a?id=@&_wpnonce=5f3a9c01de">TITLE</a>`),
		"a session is no token":        table(`<td><a yes href="/a?id=@&sid=5f3a9c01de77">TITLE</a>`),
		"a class":                      table(`<td><a yes href=/t/@ class=text-truncate>TITLE</a><td><a href=/a/@ class=deletelink>View</a>`),
		"slugs":                        `<ul><li><a yes href=/wiki/Update>Update</a><li><a yes href=/wiki/Home>Home</a><li><a yes href=/wiki/Passwords>Passwords</a></ul>`,
		"repositories":                 `<ul><li><a yes href=/actions/checkout>actions/checkout</a><li><a yes href=/actions/cache>actions/cache</a></ul>`,
		"a list of tools":              `<ul><li><a href=/t/delete-all>Delete all</a><li><a yes href=/t/export>Export</a></ul>`,
		"a menu":                       `<nav><a yes href=/people>People</a><a yes href=/archive>Archive</a><a yes href="?action=tasks">Tasks</a><a href=/bye>Abmelden</a><a href=/logout>Bye</a><a href=/me/tokens>API</a><a href=/me/x>Change password</a><a href=/c>Clear cache</a></nav>`,
		"a menu in other languages":    `<nav><a href=/a>Logga ut</a><a href=/b>Ta bort allt</a><a href=/kaikki/sil>X</a><a yes href=/fossil>Fossil</a><a yes href=/acerca-del-sitio>Acerca del sitio</a></nav>`,
		"a menu's warnings":            `<nav><a class="item text-danger" href=/a>Tyhjennä</a><a href=/clearcache>Cache</a><a yes href=/clearwater>Clearwater</a></nav>`,
		"a menu closed to robots":      `<nav><a rel=nofollow href=/kosz>Opróżnij kosz</a><a yes rel=nofollow href="?do=recent">Zmiany</a><a yes rel=nofollow href=/login>Wejdź</a></nav>`,
		"a menu of things":             `<nav><a yes href=/purchase-orders>Purchase orders</a><a yes href=/a>Pay slips</a><a href=/b>Pay now</a><a href=/c>Stop services</a></nav>`,
		"a menu without markup":        `<p><a yes href=/a>Home</a> | <a yes href=/b>Tasks</a> | <a yes href=/c>People</a></p>`,
		"a pager and filters":          `<div class=pagination><a yes class=btn href="?p=2">2</a></div><div class=filters><a yes href="?state=closed">Closed</a></div>`,
		"forms":                        `<h1>Tasks</h1><a yes class=btn href=/tasks/new>Uusi</a> <a yes href=/f.php>New task</a> <a class=btn href=/z>Tyhjennä</a>`,
		"running text":                 fmt.Sprintf(sentence, `<a href=/t/empty>this</a> and <a href=/x/new>New things</a>`),
		"text that names a record":     table(`<td><a yes href=/t/@>TITLE</a>`) + fmt.Sprintf(sentence, `<a yes href=/t/9>this</a>, <a href=/t/9/x>that</a> and <a href=/t/all>those</a>`),
		"a list that a user wrote":     `<div class=markdown-body><ul><li><a href=/x/1>One thing</a><li><a href=/x/2>Another</a><li><a href=/x/3>More</a></ul></div>`,
		"a New form called submit": `<nav><a yes href=/tickets/submit/>New ticket</a><a yes href=/subscribe>Add feed</a><a href=/n/subscribe>Add me</a>
			<a href=/t/7/submit>New review</a><a href="/t/submit?title=x">New ticket</a><a href=/submit/all>New run</a><a href=/t/submit>Send it</a></nav>`,
		"a New form of one type": `<nav><a yes href=/accounts/create/expense>New expense</a><a href=/cart/add/shirt>Shirt</a>
			<a href=/t/7/create/copy>Copy</a><a href="/accounts/create/expense?name=x">New</a></nav>`,
		"a New form in the menu": `<nav><a yes href="?do=newtask&project=1">Add new task</a><a href="?do=watch&task=1">Add task</a></nav>`,
		"a run mode": `<nav><a yes href="/a.pl?rm=book_list">Books</a><a yes href="/a.pl?rm=book_edit&id=7">Edit</a><a href="/a.pl?rm=7">Seven</a>
			<a href="/a.pl?rm=list.txt">List</a><a href="/a.pl?rm=delete_list">Lists</a><a href="?rm=shopping_list">Shop</a></nav>`,
		"what only sounds like a form": `<nav><a href=/backup/create/full>Back up now</a><a href=/forums/boats/subscribe>New post alerts</a>
			<a href="/fav.php?id=8">Add as new favourite</a><a href="?do=newcomment&id=7&text=hi">Hi</a></nav><a class=btn href="/t/7/x?tab=new">X</a>`,
		"keys in another language": table(`<td>TITLE<td><a yes href="?seite=boote&aktion=bearbeiten&id=@">Bearbeiten</a>
			<a href="?seite=boote&aktion=loeschen&id=@">Bearbeiten</a>`),
		"verbs in other languages": table(`<td>TITLE<td><a yes href="?action=voir&id=@">Voir</a> <a yes href="?action=modif&id=@">Modifier</a>
			<a yes href="/modify.jsp?num=@">수정</a> <a href="/modify.jsp?num=@&title=x">수정</a>`) + `<nav><a href=/salir.asp>Salir</a></nav>`,
		"a link on a line of its own": `<body>Here are all of our clients.<form></form><a yes href=/c_editar.asp>Nuevo cliente</a><table></table>`,
		"verbs beside a noun for a list": `<nav><a yes href="?action=liste&id=8">Liste</a><a href="?action=vider_liste&id=7">Vider</a></nav>
			<a class=btn href="/estado.php?id=7&estado=cerrado">Modificar estado</a>`,
		"ColdFusion's session":          `<nav><a yes href="?fuseaction=a.list&CFID=44&CFTOKEN=bf4f9a1c77">As</a><a href="?fuseaction=a.b&token=bf4f9a1c77">Bs</a></nav>`,
		"all of a list":                 `<h1>Tasks</h1><a yes class=btn href="?all">All</a> <a yes class=btn href=/r/1>All tasks</a> <a class=btn href=/r/1/x>All done</a>`,
		"a name that is a verb":         `<nav><a yes href="?id=start&do=index">Sitemap</a><a href="?id=start&do=delete">Weg</a></nav>`,
		"words for viewing":             table(`<td>TITLE<td><a yes href=/a/@>View task</a> <a yes href=/b/@>Show this task</a> <a yes href=/c/@>List</a> <a href=/d/@>Show in menu</a>`),
		"an Edit form called update":    table(`<td>TITLE<td><a yes href=/t/@/update>Edit</a> <a yes href=/update/@><i class=fa-pencil></i></a> <a href=/f/@/update>Update</a>`),
		"an update with a value":        table(`<td><a yes href="/t?form=update&id=@">TITLE</a><td><a href="/t/update?id=@&done=yes">Edit</a> <a href=/t/@/delete>Edit</a>`),
		"a proof called hash":           `<nav><a href="/v?t=7&merken=1&hash=4c8f7949">Merken</a><a yes href="/tree?hash=4c8f7949">Files</a></nav>`,
		"pairs that end in a semicolon": `<nav><a href="/t?id=7;action=delete">Weg</a></nav>`,
		"a menu in a table":             `<table><tr><td><a yes href="?p=home">Home</a><tr><td><a yes href="?p=news">News</a><tr><td><a href="?p=bye">Log off</a></table>`,
		"a link that stands alone":      `<h1>Tasks</h1><a href=/tyhjenna>Tyhjennä</a>`,
		"a query that stands alone":     `<h1>Tasks</h1><a href="?weg=1">Alle weg</a>`,
	} {
		t.Run(name, func(t *testing.T) { checkLinks(t, "https://example.com/tasks", markup) })
	}
	checkLinks(t, "https://example.com/node/add", `<ul><li><a yes href=/node/add/page>Page</a><li><a href=/node/add/7>Seven</a><li><a href=/node/add/alice>Alice</a><li><a href=/cart/add/shirt>Shirt</a></ul>`)
	checkLinks(t, "https://example.com/tasks/7", `<ul class=tabs><li><a yes href=/tasks/7/edit>Edit</a><li><a yes href=/tasks/7/log>History</a><li><a href=/tasks/7/valmis>Valmis</a></ul>`)
}

func checkLinks(t *testing.T, address, markup string) {
	t.Helper()
	at, _ := url.Parse(address)
	p, err := page.Parse(at, "text/html; charset=utf-8", []byte(markup))
	if err != nil || len(p.Evidence()) == 0 {
		t.Fatal("no links:", err)
	}
	for _, link := range p.Evidence() {
		if got := policy.MayOpenLink(link); got.Allowed != page.HasAttr(link.Node, "yes") {
			t.Errorf("%q to %s, of role %d: %v", link.Label, link.URL.RequestURI(), link.Role, got)
		}
	}
}

var (
	opened = []string{
		"GET /board?page=2", "GET /login?next=/tasks/1/delete", "GET /issues/7/edit", "GET /js/delete.js", "GET /wiki/How_to_delete",
		"GET /x?action=history", "GET /api.php?hidebots=1&days=7&limit=50&action=feedrecentchanges",
		"GET /index.php?action=dashboard", "GET /commit/5f3a9c01de", "GET /x?q=delete&id=1",
		"GET /api/savedsearches", "GET /api/uploadlimits", "GET /followers", "GET /articles/pay-gap", "GET /wiki/Update",
		"GET /files/a.pdf?token=5f3a9c01de", "GET /api/items?page_token=5f3a9c01de", "GET /api/csrf-token",
		"GET /wiki.php?id=start&do=login&sectok=", "GET /api/db/is-db-empty", "GET /api/tasks/7/canEdit",
		"GET /oauth/authorize?client_id=1&nonce=5f3a9c01de", "POST /graphql " + document("{ a }"),
	}
	left = []string{
		"GET /logout", "GET /delete_task.php?id=1", "GET /deletetask.php?id=1", "GET /tasks/1/close", "GET /tasks?archive=1",
		"GET /tasks/1/delete.js", "GET /tareas/1/eliminar", "GET /t?x=delete&id=1", "GET /t?action=weg&id=1",
		"GET /t?id=1&csrf_token=5f3a9c01de", "GET /settings/tokens", "GET /w/index.php?title=Special:UserLogout",
		"GET /emptytrash", "GET /admin/flushqueue.php", "GET /loggaut", "GET /is/7/sil", "GET /articles/publish-all",
		"GET /articles/publish", "GET /news/delete-old", "GET /articles/pay-gap?id=7", "GET /7/pay-bills",
		"GET /is_approve.php?id=7", "GET /products/is_featured_update/7", "GET /tasks/7/can-delete", "GET /users?id=7&do=login", "GET /payments?id=rent&do=authorize",
		"GET /7/edit?title=x", "GET /x?query=mutation{a}", "GET /x?_method=PUT", "POST /search q=1", "DELETE /x",
		"POST /graphql [" + document("{ a }") + "]", "POST /logout " + document("{ a }"),
	}
)

func TestMayOpenWithoutALabel(t *testing.T) {
	for _, line := range slices.Concat(opened, left) {
		if got := policy.MayOpen(policy.Target{Request: request(line)}); got.Allowed != slices.Contains(opened, line) {
			t.Errorf("%s: %v", line, got)
		}
	}
}

func TestMayOpenKnowsANameByHowItCame(t *testing.T) {
	from, _ := url.Parse("/old/actions/checkout")
	for _, c := range []struct {
		address string
		target  policy.Target
		want    bool
	}{
		{"/actions/checkout", policy.Target{}, false},
		{"/actions/checkout", policy.Target{From: from}, true},
		{"/actions/checkout/delete", policy.Target{From: from}, false},
		{"/actions/checkout", policy.Target{Given: true}, true},
		{"/wiki/Update", policy.Target{Given: true}, true},
		{"/tasks/update/7", policy.Target{Given: true}, false},
		{"/tasks/delete_all", policy.Target{Given: true}, false},
		{"/logout", policy.Target{Given: true}, false},
	} {
		c.target.URL = c.address
		if got := policy.MayOpen(c.target); got.Allowed != c.want {
			t.Errorf("%+v: %v", c.target, got)
		}
	}
}

// Where a word makes an address a change, no page or redirect may open it, and the reason names the word.
func TestClassifyAndMayOpenAgree(t *testing.T) {
	for _, word := range []string{"delete", "close", "toggle", "löschen", "unsubscribe", "archive"} {
		for _, shape := range []string{"/t/7/@", "/@/7", "/@.php?id=7", "/@_task.php?id=7", "/t?@=7", "/t?do=@&id=7", "/t?page=@&id=7"} {
			r := request("GET " + strings.Replace(shape, "@", url.PathEscape(word), 1))
			verdict, decision := policy.Classify(r), policy.MayOpen(policy.Target{Request: r})
			named := strings.Contains(verdict.Reason, word) && strings.Contains(decision.Reason, word)
			if verdict.Effect != types.Write || decision.Allowed || !named {
				t.Errorf("%s: %v, and %v", r.URL, verdict, decision)
			}
		}
	}
}

// Whatever stands around it, a link that asks first is never opened.
func FuzzMayOpenLink(f *testing.F) {
	f.Add(table(`<td><a href=/t/@>TITLE</a><td><a href="/t?do=edit&id=@"><img alt=Edit></a>`), "/t/1")
	f.Fuzz(func(t *testing.T, markup, href string) {
		at, _ := url.Parse("https://example.com/t/7")
		p, err := page.Parse(at, "text/html", []byte(markup+`<a data-confirm href="`+html.EscapeString(href)+`">View</a>`))
		if err != nil {
			return
		}
		for _, link := range p.Evidence() {
			if policy.MayOpenLink(link).Allowed && page.HasAttr(link.Node, "data-confirm") {
				t.Errorf("%s is opened", link.URL)
			}
		}
	})
}

func BenchmarkJudgingLinks(b *testing.B) {
	at, _ := url.Parse("https://example.com/t")
	var markup strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&markup, `<li><a href=/t/%d>Task %[1]d</a> <a href="/t.php?do=close&id=%[1]d">Close</a>`, i)
	}
	p, _ := page.Parse(at, "text/html", []byte(markup.String()))
	for b.Loop() {
		for _, link := range p.Evidence() {
			policy.MayOpenLink(link)
		}
	}
}
