package walk_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
)

// tasksWith has a list of tasks, each of whose pages is record with its number for @.
func tasksWith(record string) *fakeSite {
	return &fakeSite{menu: `<a href=/tasks>Tasks</a>`, answer: func(path string, query url.Values) string {
		if id, isTask := strings.CutPrefix(path, "/tasks/"); isTask {
			return "<h1>" + title(id) + "</h1>" + strings.ReplaceAll(record, "@", id)
		}
		if path == "/tasks" {
			return table("tasks", taskRow, query)
		}
		return "<h1>Welcome</h1>"
	}}
}

func TestARecordsTableMayHaveAHeader(t *testing.T) {
	s := tasksWith(`<table><tr><th>Field<th>Value<tr><td>Berth<td>North @<tr><td>Size<td>@ m<tr><td>Crew<td>Blue</table>`).draft(t)
	wantIn(t, s, "get-task", "label: Berth", "label: Size", "label: Crew")

	s = tasksWith(`<table><tr><th>Part<th>Quantity<tr><td>Rope<td>@<tr><td>Nails<td>1@<tr><td>Tar<td>2</table>`).draft(t)
	if read := string(s.Operation("get-task").YAML()); strings.Contains(read, "label: Rope") {
		t.Errorf("a line of the record is a field:\n%s", read)
	}
}

func TestARecordMayHaveLabelsThatTheSamplesLack(t *testing.T) {
	const prose = `<div class=description><p>Mend the ropes at berth @ before the ferry comes in, and tell the office.</div>`
	s := tasksWith(`<dl><dt>Berth<dd>North @<dt>Size<dd>@ m<dt>Crew<dd>Blue</dl>` + prose).draft(t)
	wantIn(t, s, "get-task", `label: "*"`)
}

func TestARecordsButtonsStandInForAnEditForm(t *testing.T) {
	button := func(verb string) string {
		return fmt.Sprintf(`<form method=post action=/tasks/@/%s><button>%s</button></form>`, strings.ToLower(verb), verb)
	}
	site := tasksWith(`<dl><dt>Berth<dd>North @</dl>` + button("Close") + button("Delete") +
		`<form method=post action=/cache/clear><button>Clear</button></form>`)
	answer := site.answer
	site.answer = func(path string, query url.Values) string {
		if path == "/" {
			return answer(path, query)
		}
		return answer(path, query) + `<form method=post name=refresh><button>Disable refreshing</button></form>`
	}
	s := site.draft(t)
	wantActions(t, s, "list-tasks get-task close-task")
	wantIn(t, s, "close-task", "path: /tasks/{id}/close", "effect: write")
}

func TestNoNewFormIsTakenFromALinkThatOnlySharesAWord(t *testing.T) {
	for _, link := range []string{`<a href=/template/task/new>Add</a>`, `<a href="/task?status=new">Task</a>`} {
		site := tasksWith(`<a href=/tasks/@/edit>Edit</a>`)
		site.menu += `<a href=/templates>Templates</a>`
		answer := site.answer
		site.answer = func(path string, query url.Values) string {
			switch {
			case strings.HasSuffix(path, "/edit"):
				return recordForm(path, title(strings.Split(path, "/")[2]))
			case path == "/templates":
				return "<h1>Templates</h1>" + link
			case path == "/task", path == "/template/task/new":
				return `<form method=post><input name=name><input name=members><input name=limit><button>Save</button></form>`
			}
			return answer(path, query)
		}
		wantActions(t, site.draft(t), "list-tasks get-task update-task")
	}
}
