package walk_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/walk"
)

const boatRow = `<td><a href=/boats/@>TITLE</a><td>afloat<td><a href=/boats/@/weg>Weg</a> <a href=/boats/@/delete>Delete</a>`

// boatyard has one kind of record at plain paths, and settings.
func boatyard() *fakeSite {
	menu := `<a href=/>Home</a><a href=/boats>Boats</a><a href=/settings>Settings</a><a href=/logout>Log out</a>
		<a href=/terms>Terms of use</a><a href="/go?to=https://example.org/">Partners</a>`
	return &fakeSite{menu: menu, answer: func(path string, query url.Values) string {
		id, rest, _ := strings.Cut(strings.TrimPrefix(path, "/boats/"), "/")
		switch {
		case path == "/":
			return "<h1>Welcome</h1>"
		case path == "/settings":
			return "<h1>Settings</h1>" + recordForm("/settings", "Harbour")
		case path == "/boats":
			return `<h1>Boats</h1><a class=btn href=/boats/new>New boat</a>
				<form action=/boats><input type=search name=q><button>Search</button></form>
				<div class=filters><a href="?state=afloat">Afloat</a> <a href="?state=sunk">Sunk</a></div>
				<form method=post action=/boats/bulk><select name=action><option>delete</select><button>Go</button>` +
				table("boats", boatRow, query) + `</form><div class=pagination><a rel=next href="?page=2">Next</a></div>`
		case id == "new":
			return recordForm("/boats", "")
		case rest == "edit":
			return recordForm("/boats/"+id, title(id))
		case rest == "" && strings.HasPrefix(path, "/boats/"):
			return recordPage(id, `<a href=/boats/`+id+`/edit>Edit</a><ul class=tabs><li><a href=/senken?boat=`+id+`>Senken</a></ul>`)
		}
		return ""
	}}
}

func TestAKindOfRecordGetsFourActions(t *testing.T) {
	site := boatyard()
	s := site.draft(t)
	wantActions(t, s, "list-boats get-boat create-boat update-boat")
	wantIn(t, s, "list-boats", "q: {desc: words to search for}", "state: {enum: [afloat, sunk]}", "pagination:",
		`part: "/boats/{id}"`, "No boats found")
	wantIn(t, s, "get-boat", "path: /boats/{id}", "owner:")
	wantIn(t, s, "create-boat", "page: /boats/new")
	wantIn(t, s, "update-boat", `page: "/boats/{id}/edit"`, "name: {}")
	site.wantNeverAsked(t, "weg", "delete", "logout", "bulk", "senken", "example.org")
	if unique := slices.Compact(slices.Sorted(slices.Values(site.asked))); len(site.asked) > len(unique)+1 {
		t.Errorf("more than the list was opened twice: %q", site.asked)
	}
}

func TestASiteThatRoutesByItsQuery(t *testing.T) {
	site := &fakeSite{
		menu: `<a href="/?action=tickets">Tickets</a><a href="/?action=about">About</a><a href="/?action=logout">Bye</a>`,
		answer: func(_ string, query url.Values) string {
			id := query.Get("id")
			switch query.Get("action") {
			case "tickets":
				const row = `<td><a href="/?action=ticket&id=@">TITLE</a><td>open<td><a href="/?action=zap&id=@">Zap</a>`
				return `<a href="/?action=new_ticket">New ticket</a>` + table("tickets", row, query)
			case "ticket":
				return recordPage(id, `<a href="/?action=edit_ticket&id=`+id+`">Edit</a>`)
			case "edit_ticket":
				return recordForm("/?action=save&id="+id, title(id))
			case "new_ticket":
				return recordForm("/?action=save", "")
			}
			return "<h1>Help desk</h1>"
		},
	}
	s := site.draft(t)
	wantActions(t, s, "list-tickets get-ticket create-ticket update-ticket")
	wantIn(t, s, "update-ticket", "/?action=edit_ticket&id={id}")
	for _, name := range []string{"list-tickets", "get-ticket"} {
		if verdict := policy.ClassifyAction(s.Operation(name)); !policy.IsRead(s.Operation(name)) {
			t.Errorf("%s needs an approval: %s", name, verdict.Reason)
		}
	}
	site.wantNeverAsked(t, "zap", "logout", "save")
}

func TestAWikiMakesAPageByEditingANewName(t *testing.T) {
	site := &fakeSite{
		menu: `<a href="/w.php?id=start&do=index">Sitemap</a><a href="/w.php?id=start">Start</a>`,
		answer: func(_ string, query url.Values) string {
			id := query.Get("id")
			switch {
			case query.Get("do") == "index":
				var items string
				for _, name := range strings.Fields("anchors buoys cranes docks engines ferries gulls hulls") {
					items += fmt.Sprintf(`<li><a href="/w.php?id=%s">All about the %[1]s of the harbour</a>`, name)
				}
				return "<ul>" + items + "</ul>"
			case query.Get("do") == "edit":
				text := strings.TrimPrefix(id, webpage.Unfindable)
				return `<form method=post action=/w.php><textarea name=text>` + text + `</textarea><button>Save</button></form>`
			}
			return "<h1>" + id + "</h1><p>What there is to say of " + id + `.</p><a href="/w.php?id=` + id + `&do=edit">Edit</a>`
		},
	}
	s := site.draft(t)
	wantActions(t, s, "list-pages get-page create-page update-page")
	wantIn(t, s, "create-page", "/w.php?id={id}&do=edit")
}

// withProjects returns a site of three projects. beyond answers for their tasks, and for /find.
func withProjects(beyond func(path string, parts []string, query url.Values) string) *fakeSite {
	return &fakeSite{menu: `<a href=/projects>Projects</a>`, answer: func(path string, query url.Values) string {
		switch parts := strings.Split(path, "/")[1:]; {
		case path == "/":
			return "<h1>Welcome</h1>"
		case path == "/find", len(parts) > 2:
			return beyond(path, parts, query)
		case len(parts) == 1:
			return `<table><tr><th>Project<th>Lead<tr><td><a href=/projects/dock>Dock</a><td>Ann
				<tr><td><a href=/projects/pier>Pier</a><td>Bo<tr><td><a href=/projects/yard>Yard</a><td>Cy</table>`
		default:
			return "<h1>" + parts[1] + "</h1><dl><dt>Lead<dd>Lead of " + parts[1] + "</dl><ul class=tabs><li><a href=" + path + "/tasks>Tasks</a></ul>"
		}
	}}
}

func TestRecordsWithinARecordTakeItsName(t *testing.T) {
	site := withProjects(func(path string, parts []string, query url.Values) string {
		if len(parts) > 3 {
			return recordForm(path, title(parts[3]))
		}
		return table("tasks", "<td><a href="+path+"/@>TITLE</a><td>open<td>", query)
	})
	s := site.draft(t)
	wantActions(t, s, "list-tasks get-task update-task list-projects get-project")
	wantIn(t, s, "list-tasks", "path: /projects/{project}/tasks", "default: dock", `/projects/*/tasks/{id}`)
	wantIn(t, s, "update-task", `page: "/projects/{project}/tasks/{id}"`, "project: {required: true")
}

func TestOneIDServesReadingAndEditing(t *testing.T) {
	for name, c := range map[string]struct{ rowLinks, pageLinks, action, want string }{
		"an Edit link in each row":      {`<a href=/admin/@/edit>Edit</a>`, "", "list-posts", `part: "/admin/{id}/edit"`},
		"an Edit link on the page only": {"", `<a href=/admin/@/edit>Edit</a>`, "get-post", `part: "/admin/{edit_id}/edit"`},
	} {
		t.Run(name, func(t *testing.T) {
			site := &fakeSite{menu: `<a href=/posts>Posts</a>`, answer: func(path string, query url.Values) string {
				if id, isRecord := strings.CutPrefix(path, "/posts/harbour-note-"); isRecord {
					return recordPage(id, strings.ReplaceAll(c.pageLinks, "@", id))
				}
				if rest, isForm := strings.CutPrefix(path, "/admin/"); isForm {
					return recordForm(path, title(strings.TrimSuffix(rest, "/edit")))
				}
				return table("posts", "<td><a href=/posts/harbour-note-@>TITLE</a><td>public<td>"+c.rowLinks, query)
			}}
			s := site.draft(t)
			wantActions(t, s, "list-posts get-post update-post")
			wantIn(t, s, c.action, c.want)
		})
	}
}

func TestAListThatAScriptFiltersAndTheSiteRemembers(t *testing.T) {
	var remembered string
	site := &fakeSite{menu: `<a href=/hosts.php>Hosts</a>`, answer: func(path string, query url.Values) string {
		if query.Has("filter") {
			remembered = query.Get("filter")
		}
		if path != "/hosts.php" {
			return recordPage(query.Get("id"), "")
		}
		query.Set("q", remembered)
		return `<form action=/hosts.php><label for=filter>Search</label><input id=filter value="` + remembered + `"><button>Go</button></form>
			<script>function go(n) { load('hosts.php?filter=' + $('#filter').val() + '&page=' + n) }</script>` +
			table("hosts", `<td><a href="/host.php?id=@">TITLE</a><td>up<td>`, query) +
			`<ul class=pagination><li><a href=# onclick=go(1)>1</a><li><a href=# onclick=go(2)>2</a><li><a href=# onclick=go(3)>3</a></ul>`
	}}
	wantIn(t, site.draft(t), "list-hosts", `filter: {default: ""`, "page: {type: int, default: 1}", "style: page")
	if remembered != "" {
		t.Errorf("the site is left searching for %q", remembered)
	}
}

func TestAFormMayNameItself(t *testing.T) {
	site := boatyard()
	plain := site.answer
	site.answer = func(path string, query url.Values) string {
		const declared = `<form toolname=launchBoat tooldescription="Put a new boat in the water" `
		if path == "/boats/new" {
			return strings.Replace(plain(path, query), "<form ", declared, 1)
		}
		return plain(path, query)
	}
	s := site.draft(t)
	wantActions(t, s, "list-boats get-boat launch-boat update-boat")
	wantIn(t, s, "launch-boat", "desc: Put a new boat in the water")
}

func TestAFormAtTheGivenAddressIsAlwaysDrafted(t *testing.T) {
	found, _ := boatyard().newWalk(t, "/settings", webpage.Chosen).Run(t.Context())
	if s := draftOf(t, found); !strings.Contains(string(s.YAML()), "page: /settings") {
		t.Errorf("the form is missing:\n%s", s.YAML())
	}
	if terms := walk.TermsOf(found); terms != "https://example.com/terms" {
		t.Errorf("the terms are at %q", terms)
	}
}

func TestALargeSiteGetsFewRequestsAndActions(t *testing.T) {
	site := &fakeSite{answer: func(path string, query url.Values) string {
		switch parts := strings.Split(path, "/")[1:]; {
		case path == "/":
			return "<h1>Welcome</h1>"
		case len(parts) == 1:
			return table(parts[0], "<td><a href="+path+"/@>TITLE</a><td>new<td>", query)
		default:
			return recordForm(path, title(parts[1]))
		}
	}}
	for i := range 200 {
		site.menu += fmt.Sprintf("<a href=/%c%[2]cparts>%[1]c%[2]cparts</a>", 'a'+i/20, 'a'+i%20)
	}
	s := site.draft(t)
	if sent := len(site.asked) - 1; sent > walk.Budget || sent < walk.Budget-2 || len(s.Operations) > 30 || len(s.Operations) < 10 {
		t.Errorf("%d requests gave %d actions", sent, len(s.Operations))
	}
}

func TestAWalkThatIsStoppedKeepsWhatItFound(t *testing.T) {
	site := boatyard()
	w := site.newWalk(t, "/", webpage.Front)
	w.MayGoOn = func() bool { return len(site.asked) < 4 }
	found, isCut := w.Run(t.Context())
	if !isCut || len(site.asked) != 4 {
		t.Errorf("cut: %t, after %q", isCut, site.asked)
	}
	wantActions(t, draftOf(t, found), "list-boats get-boat")
}

func TestThePreviewAndTheTraceHoldNoValues(t *testing.T) {
	site := boatyard()
	w := site.newWalk(t, "/boats", webpage.Chosen)
	if got := strings.Join(w.Preview(true), " "); !strings.Contains(got, "/boats/") || strings.Contains(got, "{id}") {
		t.Errorf("a person is shown %s", got)
	}
	if got := w.Preview(false); !slices.Contains(got, "/boats/{id}") || slices.Contains(got, "Log out: /logout") || len(site.asked) > 1 {
		t.Errorf("the preview is %q, after %q", got, site.asked)
	}
	var lines []string
	w.Trace = func(line string) { lines = append(lines, line) }
	w.Run(t.Context())
	if !slices.Contains(lines, "left /boats/{id}/weg: it is a button") {
		t.Errorf("the trace is %q", lines)
	}
}
