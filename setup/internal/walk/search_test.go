package walk_test

import (
	"net/url"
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
