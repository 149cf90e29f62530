package runtime_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
)

// enlarge installs definition with many more actions, and goes on as a later process
// does, which loads only an excerpt of it.
func (w *world) enlarge(definition string) {
	for i := range 300 {
		definition += fmt.Sprintf("  - {name: get-%d, path: /other, effect: read}\n", i)
	}
	w.define(definition)
	_, _, err := w.Sites.Action(w.t.Context(), "s.get-0")
	must(w.t, err)
	w.Parts = w.open()
}

func TestALargeDefinitionRemembersTheTextThatWasRead(t *testing.T) {
	w := newWiki(t)
	w.enlarge(wikiActions)
	w.ok(onHome("get-page", nil))
	w.set(inputs{"text": "Theirs"})
	e := w.fails(onHome("edit-page", inputs{"text": "Mine"}), types.ApprovalExpired)
	equal(t, "the reason", e.Reason, "record_changed")
}

func TestALargeDefinitionVerifiesACredentialBeforePausingIt(t *testing.T) {
	w := newWorld(t, "", routes(map[string]http.HandlerFunc{"GET /me": answer(200, `{}`), "/": answer(401, `{}`)}))
	w.env["ITDA_SECRET__S__DEFAULT__KEY"] = "k-3f9a1c7e5b2d8046"
	w.enlarge(`
auth: [{name: key, kind: header, header: X-Key, value_from: "store:s/key", verify: whoami}]
operations:
  - {name: whoami, path: /me, effect: read, auth: key}
  - {name: get-report, path: /report, effect: read, auth: key}
`)
	w.fails(runtime.Request{Action: "get-report"}, types.APIDenied)
	w.saw("GET /report", "GET /me")
}
