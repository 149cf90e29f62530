package runtime_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
)

func TestAKeyInTheBodyGoesToTheSiteAndNowhereElse(t *testing.T) {
	w := newWorld(t, `
auth:
  - {name: key, kind: header, header: X-Key, value_from: "store:s/api-key"}
  - {name: item, kind: body, key: access_token, value_from: "store:s/access-token"}
operations:
  - name: sync
    method: POST
    path: /sync
    auth: key
    effect: write
    body: {json: {access_token: {const: "{{secret.access_token}}"}, note: {}}}
`, answer(200, `{"echo": "canary-1234"}`))
	req := runtime.Request{Action: "sync", Inputs: inputs{"note": "{{secret.access_token}}"}}
	w.login("key", "", "header-1234")
	contains(t, "the remedy", w.fails(req, types.AuthRequired).Remedy, "--secret access-token")

	w.login("item", "", "other-1234")
	stale := w.approved(req)
	w.login("item", "", "canary-1234")
	if _, err := w.call(stale); err == nil {
		t.Error("an approval outlived the key that it was given for")
	}
	w.saw()

	req = w.approved(req)
	review, err := w.Runtime().Approval(t.Context(), req.Approval)
	must(t, err)
	shown, _ := json.Marshal(review)
	result := w.ok(req)
	sent := w.saw("POST /sync")[0]
	equal(t, "the body", sent.body, `{"access_token":"canary-1234","note":"{{secret.access_token}}"}`)
	equal(t, "the header", sent.header.Get("X-Key"), "header-1234")
	written := filesIn(t, w.config.Home)
	written["the review and the result"] = string(shown) + data(result)
	for name, text := range written {
		if strings.Contains(text, "canary") {
			t.Errorf("%s holds the key", name)
		}
	}
}
