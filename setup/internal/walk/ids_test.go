package walk_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
)

func TestAnOpaqueKeyThatRecordsShareIsTheirParent(t *testing.T) {
	const opaque = "oH3YM3U5Ts712XLHjaWqzt8"
	for name, c := range map[string]struct {
		menu, query string
		isCarried   bool
	}{
		"shared":            {"", "pad=" + opaque, true},
		"one for each":      {"", "pad=@" + opaque, false},
		"in the menu's too": {"?pad=" + opaque, "pad=" + opaque, false},
	} {
		t.Run(name, func(t *testing.T) {
			s := (&fakeSite{menu: `<a href="/notes` + c.menu + `">Notes</a>`, answer: func(path string, query url.Values) string {
				if path == "/note" {
					return recordPage(query.Get("id"), "")
				}
				return table("notes", `<td><a href="/note?id=@&`+c.query+`">TITLE</a><td>open<td>`, nil)
			}}).draft(t)
			definition := string(s.YAML())
			isCarried := strings.Contains(definition, "/note?pad={pad}") && strings.Contains(definition, "pad: {required: true}")
			if isCarried != c.isCarried || strings.Contains(definition, opaque) {
				t.Errorf("got\n%s", definition)
			}
		})
	}
}

var wikiNames = []string{"SalesBudget", "SalesParking", "SalesTravel", "LegalBudget", "LegalArchive", "SupportHolidays"}

func TestANameMayHaveSlashes(t *testing.T) {
	for last, want := range map[string]struct{ isWhole, isSentWhole bool }{
		"Sales/Training": {true, true},
		"SalesTraining":  {true, false},
		"Sales/history":  {false, false},
	} {
		s := (&fakeSite{menu: `<a href=/pages>Pages</a>`, answer: func(path string, _ url.Values) string {
			if name, isPage := strings.CutPrefix(path, "/wiki/"); isPage {
				return recordPage(name, "")
			}
			rows := "<table><thead><tr><th>Page<th>State</thead>"
			for _, name := range append(slices.Clone(wikiNames), last) {
				rows += `<tr><td><a href="/wiki/` + name + `">` + name + "</a><td>draft"
			}
			return rows + "</table>"
		}}).draft(t)
		isWhole := strings.Contains(string(s.Operation("list-pages").YAML()), "slashes: true")
		if isWhole != want.isWhole || s.Operation("get-page").Params[0].Slashes != want.isSentWhole {
			t.Errorf("with %s, got\n%s", last, s.YAML())
		}
	}
}

// withTiles lists three projects as tiles at the root, and leaves their pages to answer.
func withTiles(answer func(project, rest string, query url.Values) string) *fakeSite {
	return &fakeSite{answer: func(path string, query url.Values) string {
		if project, rest, isWithin := strings.Cut(path[1:], "/"); isWithin {
			return answer(project, rest, query)
		}
		tiles := "<h2>Projects</h2><ul>"
		for _, name := range []string{"dock", "crane", "ferry"} {
			tiles += fmt.Sprintf(`<li><a href=/%[1]s/><div class=name>%[1]s</div><div>All the work on the %[1]s this year</div></a>`, name)
		}
		return tiles + "</ul>"
	}}
}

func tasksOf(project string, query url.Values) string {
	return table("tasks", `<td><a href=/`+project+`/tasks/@>TITLE</a><td>open<td>`, query)
}

func TestAPagerOnARecordsPageLeadsToAListWithinIt(t *testing.T) {
	s := withTiles(func(project, rest string, query url.Values) string {
		if id, isTask := strings.CutPrefix(rest, "tasks/"); isTask {
			return recordPage(id, "")
		}
		pager := `<div class=pagination><a rel=next href="/` + project + `/main/?page=2">Next</a></div>`
		if rest == "" {
			return recordPage(project, pager)
		}
		return tasksOf(project, query) + pager
	}).draft(t)
	wantIn(t, s, "list-tasks", `path: /{project}/main/`, "pagination")
}

func TestAPreviewGivesWayToTheListThatItsSearchGoesTo(t *testing.T) {
	s := withTiles(func(project, rest string, query url.Values) string {
		if id, isTask := strings.CutPrefix(rest, "tasks/"); isTask {
			return recordPage(id, "")
		}
		return fmt.Sprintf(`<nav><a href=/%[1]s/>summary</a> <a href=/%[1]s/log/>log</a></nav>
			<form action=/%[1]s/log/><input type=search name=q><button>Search</button></form>`, project) + tasksOf(project, query)
	}).draft(t)
	wantIn(t, s, "list-tasks", `path: /{project}/log/`)
}

func TestAWikiWhoseOnlyListIsOfRecentPages(t *testing.T) {
	site := &fakeSite{answer: func(_ string, query url.Values) string {
		frame := `<div><a href="/?HomePage">HomePage</a> | <a href="/?RecentChanges">RecentChanges</a> | <a href="/?do=prefs">Preferences</a></div>
			<form><input type=search name=q><button>Search</button></form>`
		if !query.Has("RecentChanges") && query.Get("do") != "rc" {
			return frame + recordPage("1", "")
		}
		list := `<h2>Updates in the last 30 days</h2><p><a href="/?do=rc&days=3">3 days</a> | <a href="/?do=rc&days=7">7 days</a><ul>`
		for _, name := range wikiNames {
			list += `<li><a href="/?` + name + `">` + name + "</a> 07:47 <b>first version</b> by the harbour master"
		}
		return frame + list + "</ul>"
	}}
	definition := string(site.draft(t).YAML())
	if !strings.Contains(definition, "List the recent") || strings.Contains(definition, "list-days") {
		t.Errorf("got\n%s", definition)
	}
	if !slices.Contains(site.asked, "/?q=sales") {
		t.Errorf("asked %q", site.asked)
	}
}
