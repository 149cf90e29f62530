package recording_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/itda-go/itda/setup/internal/draft/drafttest"
	"github.com/itda-go/itda/setup/internal/draft/recording"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/har"
)

func taskForm(id, title, open string) string {
	return fmt.Sprintf(`<form method=post action=/tasks><input type=hidden name=id value="%s"><input name=title value="%s">
		<input type=hidden name=open value=0><input type=checkbox name=open value=1 %s><button>Save</button></form>`, id, title, open)
}

func effects(r *recording.Result, effect types.Effect) string {
	var names []string
	for _, op := range r.Spec.Operations {
		if op.Effect == effect {
			names = append(names, op.Name)
		}
	}
	return strings.Join(names, " ")
}

func TestARecordedFormIsFilledInAtEachCall(t *testing.T) {
	r, written := drafted(t, []har.Entry{
		entry("GET /tasks/new", html("", taskForm("", "", ""))),
		entry("POST /tasks 302", form, ">> id=&title=canary+one&open=0"),
		entry("GET /tasks/7/edit", html("", taskForm("7", "canary one", ""))),
		entry("POST /tasks 302", form, ">> id=7&title=canary+two&open=0"),
	}, recording.Options{})
	if got := effects(r, types.Write); got != "create-task update-task" || strings.Contains(written, "canary") {
		t.Fatalf("the changes are %q:\n%s", got, written)
	}
	if !r.Spec.Operation("update-task").Response.Redirects {
		t.Error("the recorded redirect is not expected")
	}
	pages := map[string]string{"/tasks/8/edit": taskForm("8", "Paint", "checked")}
	const want = "POST /tasks id=8&title=Scrub&open=0&open=1"
	if got := drafttest.Change(t, r.Spec, "update-task", `{"id": 8, "title": "Scrub"}`, pages); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWhatAScriptAddsToABlankFormIsKept(t *testing.T) {
	r, written := drafted(t, []har.Entry{
		entry("GET /tasks/new", html("", taskForm("", "", ""))),
		entry("POST /tasks 302", form, ">> id=&title=canary&open=0&zone=9"),
	}, recording.Options{})
	if got := effects(r, types.Write); got != "create-task" || !strings.Contains(written, "zone:") {
		t.Errorf("the changes are %q:\n%s", got, written)
	}
}

func TestARecordedChangeByGETIsNoRead(t *testing.T) {
	for _, answer := range []string{html("<title>Thanks</title>", "<h1>Thanks</h1><p>You are on the list."), `{"ok": true}`} {
		r, written := drafted(t, []har.Entry{
			entry("GET /", html("<title>Home</title>", `<form action=/circular><input name=email><button>Go</button></form>`)),
			entry("GET /circular?email=canary%40example.com", answer),
		}, recording.Options{})
		for _, op := range r.Spec.Operations {
			if op.Path == "/circular" && op.Effect == types.Read || effects(r, types.Write) != "send-circular" {
				t.Errorf("joining the list is not only a change:\n%s", written)
			}
		}
	}
}

func TestARecordedSearchByPOSTIsARead(t *testing.T) {
	r, written := drafted(t, []har.Entry{
		entry("GET /board", html("<title>Board</title>", `<form method=post action=/board><input name=keyword><button>검색</button></form>`)),
		entry("POST /board", form, ">> keyword=canary", html("<title>Board</title>", "<p>Nothing")),
	}, recording.Options{})
	if effects(r, types.Write) != "" || !strings.Contains(effects(r, types.Read), "search-board") {
		t.Errorf("the search is no read:\n%s", written)
	}
}
