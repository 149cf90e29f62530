package walk_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"
)

func TestASearchIsDraftedAsItWasTried(t *testing.T) {
	const box = `<input type=search name=q><input type=submit name=apply value=Search></form>`
	for name, c := range map[string]struct {
		form    string
		heeds   func(url.Values) bool
		actions string
		want    string
	}{
		"without its button": {
			"<form>", func(url.Values) bool { return true }, "list-tasks get-task", "q: {desc: words to search for}\n  response",
		},
		"with the button that the site needs": {
			"<form>", func(query url.Values) bool { return query.Has("apply") }, "list-tasks get-task", "apply: {const: Search}",
		},
		"a POST that works by GET": {
			"<form method=post>", func(url.Values) bool { return true }, "list-tasks get-task", "q: {desc: words to search for}",
		},
		"a POST that does not": {
			"<form method=post>", func(url.Values) bool { return false }, "list-tasks get-task search-tasks", "desc: List the tasks\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
				if path == "/" {
					return "<h1>Welcome</h1>"
				}
				if !c.heeds(query) {
					query = nil
				}
				return c.form + box + table("tasks", taskRow, query)
			}).draft(t)
			wantActions(t, s, c.actions)
			wantIn(t, s, "list-tasks", c.want)
		})
	}
}

func TestARememberedSearchIsPartOfItsList(t *testing.T) {
	remembered := ""
	s := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
		if query.Has("apply") {
			remembered = query.Get("q")
		}
		if path == "/" {
			return "<h1>Welcome</h1>"
		}
		return `<form><input type=hidden name=match value=any><input type=search name=q value="` + remembered + `">
			<input type=submit name=apply value=Search></form>` + table("tasks", taskRow, url.Values{"q": {remembered}})
	}).draft(t)
	wantActions(t, s, "list-tasks get-task")
	wantIn(t, s, "list-tasks", `q: {default: ""`, "match: {const: any}", "apply: {const: Search}")
	if remembered != "" {
		t.Errorf("the site still searches for %q", remembered)
	}
}

func TestAListThatOnlyASearchByPOSTLeadsTo(t *testing.T) {
	s := withTasks(`<a href=/find>Tasks</a>`, func(path string, query url.Values) string {
		switch path {
		case "/find":
			return `<form method=post action=/found><label>Name <input name=q></label><button>Search</button></form>`
		case "/found":
			return table("tasks", taskRow, query)
		}
		return "<h1>Welcome</h1>"
	}).draft(t)
	wantActions(t, s, "list-tasks get-task")
	wantIn(t, s, "list-tasks", "method: GET", "path: /found", "words to search for")
}

func TestALookThatTheSiteMayRememberIsNotChosen(t *testing.T) {
	site := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
		if path == "/" {
			return "<h1>Welcome</h1>"
		}
		return `<ul class=tabs><li><a href="?view=compact">Compact</a><li><a href="?view=tiles">Tiles</a></ul>
			<div class=filters><a href="?state=open&view=compact">Open</a> <a href="?state=done&view=compact">Done</a></div>` +
			table("tasks", taskRow, query)
	})
	s := site.draft(t)
	wantIn(t, s, "list-tasks", "state: {enum: [open, done]}")
	site.wantNeverAsked(t, "view=")
	if strings.Contains(string(s.YAML()), "compact") {
		t.Errorf("an action chooses a look:\n%s", s.YAML())
	}
}

func TestASearchIsTriedWithAWordAndNotWithPartOfAHash(t *testing.T) {
	site := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
		if path == "/" {
			return "<h1>Welcome</h1>"
		}
		return `<form><input type=search name=q><button>Search</button></form>` +
			table("tasks", `<td><a href=/tasks/@>@cfbfcab03</a><td>open<td>TITLE`, query)
	})
	site.draft(t)
	if !slices.Contains(site.asked, "/tasks?q=harbour") {
		t.Errorf("asked %q", site.asked)
	}
}

func TestWordsAreSentUnderTheKeyThatThePagerHasForThem(t *testing.T) {
	s := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
		if path == "/" {
			return "<h1>Welcome</h1>"
		}
		words := query.Get("SearchString") + query.Get("currentFilter")
		return `<form><input type=search name=SearchString><button>Search</button></form>` +
			table("tasks", taskRow, url.Values{"q": {words}, "page": query["page"]}) +
			`<a rel=next href="/tasks?page=2&currentFilter=` + words + `">Next</a>`
	}).draft(t)
	wantIn(t, s, "list-tasks", "SearchString: {wire: currentFilter")
}

func TestWordsAreLookedForWithinAValue(t *testing.T) {
	s := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
		if path == "/" {
			return "<h1>Welcome</h1>"
		}
		return `<form><select name=how><option value=eq>=<option value=lt>&lt;<option value=has>contains</select>
			<input type=search name=q><button>Search</button></form>` + table("tasks", taskRow, query)
	}).draft(t)
	wantIn(t, s, "list-tasks", "default: has")
}

func TestASearchWithinARecordTakesItsName(t *testing.T) {
	site := withProjects(func(path string, parts []string, query url.Values) string {
		switch {
		case path == "/find" && query.Get("q") == "harbour": // one hit, in a striped table
			return `<table><tr><th>Task<th>State<tr class=color0><td><a href=/projects/dock/tasks/1>Harbour note 1</a><td>open</table>`
		case path == "/find":
			return "<p>No tasks found.</p>"
		case len(parts) == 3:
			return `<form action=/find><input type=hidden name=within value=` + parts[1] + `><input type=search name=q><button>Search</button></form>` +
				table("tasks", "<td><a href="+path+"/@>TITLE</a><td>open<td>", query)
		default:
			return recordPage(parts[3], "")
		}
	})
	s := site.draft(t)
	wantIn(t, s, "search-tasks", "project: {required: true", "wire: within", "/projects/*/tasks/{id}")
	if items := s.Operation("search-tasks").Response.HTML.Items; strings.Contains(items, "color0") {
		t.Errorf("only every other row is %s", items)
	}
}

func TestABoxThatSavesTheSearchIsNeverFilledIn(t *testing.T) {
	site := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
		if path == "/" {
			return "<h1>Welcome</h1>"
		}
		return `<form><input name=string><input name=search_name placeholder="Save search as"><button>Search</button></form>` +
			table("tasks", taskRow, url.Values{"q": query["string"]})
	})
	if list := string(site.draft(t).Operation("list-tasks").YAML()); strings.Contains(list, "search_name") || !strings.Contains(list, "string") {
		t.Errorf("got %s", list)
	}
	site.wantNeverAsked(t, "search_name")
}

func TestASearchByPOSTTurnsPagesAsItsScriptDoes(t *testing.T) {
	s := withTasks(`<a href=/tasks>Tasks</a>`, func(path string, query url.Values) string {
		if path == "/" {
			return "<h1>Welcome</h1>"
		}
		return `<form method=post name=f><input type=search name=q><input type=hidden name=page>
			<input type=hidden name=step value=search><button>Search</button></form>` +
			table("tasks", taskRow, url.Values{"page": query["page"]}) + `<b>1</b> <a href="javascript:go(2)">2</a><script>
			function clear() { f.page.value = '1'; f.step.value = 'reset' }
			function go(n) { f.page.value = n; $('#step').val('paging'); f.submit() }</script>`
	}).draft(t)
	wantIn(t, s, "search-tasks", `q: {default: ""`, "size: 10, later: {step: paging}")
}
