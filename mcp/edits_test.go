package mcp_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

const noteActions = `
  - {name: get-note, path: /note, effect: read}
  - name: edit-note
    method: PUT
    path: /note
    current: {read: get-note, title: /title, values: {text: /text}}
    body: {json: {text: {required: true}}}
`

func TestALongTextIsEditedWithoutPassingTheAgent(t *testing.T) {
	long := strings.Repeat("The tide turned. ", 4000) + "Teh end."
	saved := make(chan string, 2)
	r, person := newRig(t), agreeing()
	r.addSite("desk", noteActions, func(w http.ResponseWriter, req *http.Request) {
		if body, _ := io.ReadAll(req.Body); req.Method == http.MethodPut {
			saved <- string(body)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"title":"Log","text":"`+long+`"}`)
	})
	a := r.connect(inClient, person.client())
	for tool, offered := range map[string]bool{"desk_edit_note": true, "desk_get_note": false} {
		schema, _ := jsontree.From(a.tools()[tool].InputSchema)
		_, has := jsontree.Find(schema, "/properties/edits/items/properties/old")
		equal(t, tool+" offers edits", has, offered)
	}

	shown := jsontree.String(a.call("desk_get_note", `{}`, types.OK).at("/data/text"))
	a.call("desk_edit_note", `{"text":`+string(jsontree.Encode(shown))+`}`, types.BadRequest)

	const edits = `"edits":[{"input":"text","old":"Teh","new":"The"}]`
	a.call("desk_edit_note", `{`+edits+`}`, types.OK)
	a.call("itda_call", `{"action":"desk.edit-note",`+edits+`}`, types.OK)
	for range 2 {
		equal(t, "the whole text was saved", <-saved == `{"text":"`+strings.Replace(long, "Teh", "The", 1)+`"}`, true)
	}
	equal(t, "the form's first line", strings.HasPrefix(person.shown[0], "On desk: Log\n  text: 68008 → 68008 characters\n"), true)
	equal(t, "the difference that an agent is shown", a.call("itda_manage", `{"action":"approvals"}`, types.OK).at("/approvals/0/difference"), "")
}
