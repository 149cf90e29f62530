package runtime_test

import (
	"net/http"
	"testing"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
)

const filteredTasks = `
auth:
  - {name: key, kind: header, header: X-Key, value_from: "store:s/api-key", optional: true}
operations:
  - name: list-tasks
    path: /tasks
    effect: read
    auth: key
    query:
      labels: {list: true, join: ",", shows: /labels}
      since: {pattern: '\d{4}-\d\d-\d\d', desc: a day like 2026-01-31}
      mine: {type: bool, needs_auth: true}
      owners: {type: int, list: true, join: ",", names: &people {read: list-people, id: /*/id, name: /*/name}}
  - name: list-people
    path: /people
    effect: read
    query: {page: {type: int, default: 1}}
    pagination: {style: page, total: "header:X-Total", send: {query: page}}
  - name: assign-task
    method: POST
    path: /assignments
    effect: write
    body:
      json:
        owner: {type: int, names: *people}
`

// serveTasks ignores every filter.
func serveTasks(w http.ResponseWriter, r *http.Request) {
	body := `[{"id":1,"labels":["bug","ui"]},{"id":2,"labels":["Bug"]}]`
	switch r.URL.RequestURI() {
	case "/people?page=1":
		body = `[{"id":5,"name":"Mina"},{"id":6,"name":"Lee"}]`
	case "/people?page=2":
		body = `[{"id":7,"name":"Lee"},{"id":8,"name":"José"}]`
	}
	answer(http.StatusOK, body, "Content-Type", "application/json", "X-Total", "4")(w, r)
}

func TestAFilterIsNeverIgnoredInSilence(t *testing.T) {
	const people, more = "GET /people?page=1", "GET /people?page=2"
	for name, tt := range map[string]struct {
		given inputs
		want  types.Code
		sent  []string
	}{
		"every record shows it":  {inputs{"labels": "bug"}, types.OK, []string{"GET /tasks?labels=bug"}},
		"no record shows it":     {inputs{"labels": "bgu"}, types.BadRequest, []string{"GET /tasks?labels=bgu"}},
		"one of two is dropped":  {inputs{"labels": "bug,ui"}, types.BadRequest, []string{"GET /tasks?labels=bug%2Cui"}},
		"it has the form":        {inputs{"since": "2026-01-31"}, types.OK, []string{"GET /tasks?since=2026-01-31"}},
		"only a part has it":     {inputs{"since": "2026-01-31 or so"}, types.BadRequest, nil},
		"it needs a sign-in":     {inputs{"mine": true}, types.AuthRequired, nil},
		"it is switched off":     {inputs{"mine": false}, types.OK, []string{"GET /tasks?mine=false"}},
		"ids need no look-up":    {inputs{"owners": "5,99"}, types.OK, []string{"GET /tasks?owners=5%2C99"}},
		"names beside an id":     {inputs{"owners": []any{" mina", 6, "José"}}, types.OK, []string{people, more, "GET /tasks?owners=5%2C6%2C8"}},
		"a name that nobody has": {inputs{"owners": "Nina"}, types.BadRequest, []string{people, more}},
		"a name that two share":  {inputs{"owners": "Lee"}, types.BadRequest, []string{people, more}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, filteredTasks, serveTasks)
			_, err := w.call(runtime.Request{Action: "s.list-tasks", Inputs: tt.given})
			equal(t, "the status", types.CodeOf(err), tt.want)
			w.saw(tt.sent...)
		})
	}
}

func TestAnApprovalIsForTheIDThatANameHad(t *testing.T) {
	w := newWorld(t, filteredTasks, serveTasks)
	assign := runtime.Request{Action: "s.assign-task", Inputs: inputs{"owner": "Mina"}}
	w.ok(w.approved(assign))
	sent := w.take()
	equal(t, "the body", sent[len(sent)-1].body, `{"owner":5}`)

	approved := w.approved(assign)
	w.serve(answer(http.StatusOK, `[{"id":9,"name":"Mina"}]`, "Content-Type", "application/json", "X-Total", "1"))
	equal(t, "the reason", w.fails(approved, types.ApprovalExpired).Reason, "inputs_changed")
}

func TestAPrivateRecordNamesTheSignIn(t *testing.T) {
	w := newWorld(t, filteredTasks, http.NotFound)
	list := runtime.Request{Action: "s.list-tasks"}
	contains(t, "the remedy", w.fails(list, types.NotFound).Remedy, "itda login s")
	w.login("key", "default", "made-up-key-1234")
	equal(t, "the remedy", w.fails(list, types.NotFound).Remedy, "check the inputs, and that account default may see it")
}

func TestABatchLooksNamesUpOnce(t *testing.T) {
	w := newWorld(t, filteredTasks, serveTasks)
	w.fails(runtime.Request{Action: "s.assign-task", Each: []inputs{{"owner": "Mina"}, {"owner": "José"}}}, types.ApprovalRequired)
	w.saw("GET /people?page=1", "GET /people?page=2")
}
