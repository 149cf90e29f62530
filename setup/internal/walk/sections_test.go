package walk_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
)

func TestEachCategoryHasAPageOfItsOwn(t *testing.T) {
	const menu = `<a href=/tasks>Tasks</a><a href=/categories>Categories</a>`
	s := withTasks(menu, func(path string, query url.Values) string {
		switch path {
		case "/tasks":
			return table("tasks", taskRow, query) + `<a href="?page=2">Next</a>`
		case "/categories":
			var b strings.Builder
			for i, name := range strings.Fields("Deck Galley Rigging") {
				fmt.Fprintf(&b, `<li><a href=/category/%d/tasks>%s</a> <span>Work on the %[2]s, by its own crew</span>`, i+1, name)
			}
			return "<ul>" + b.String() + "</ul>"
		case "/category/1/tasks":
			return firstRows(4)
		case "/category/2/tasks", "/category/3/tasks":
			return firstRows(6)
		}
		return "<h1>Welcome</h1>"
	}).draft(t)
	if s.Operation("list-tasks-by-category") == nil {
		t.Fatalf("got\n%s", s.YAML())
	}
	wantIn(t, s, "list-tasks", "path: /tasks\n")
	wantIn(t, s, "list-tasks-by-category", "/category/{category}/tasks", "Rigging")
}
