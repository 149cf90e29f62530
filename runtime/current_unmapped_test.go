package runtime_test

import (
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime"
)

const boatActions = `
operations:
  - {name: get-boat, path: /boat, effect: read}
  - name: put-boat
    method: PUT
    path: /boat
    current: {read: get-boat, values: {name: /name, berth: /berth}, notes: [reason]}
    body: {json: {name: {}, berth: {}, hull_colour: {}, owner_id: {type: int}, reason: {}}}
  - {name: put-unread, method: PUT, path: /boat, body: {json: {name: {}, berth: {}, kind: {const: boat}}}}
`

func TestAPutKeepsWhatItsDefinitionDoesNotMap(t *testing.T) {
	const whole = `{"name":"Tern","berth":"B2","hull_colour":"red","owner_id":7}`
	for name, c := range map[string]struct{ record, body, unknown string }{
		"under its name":   {`{"name":"Gull","berth":"B2","hullColour":"red","owner":{"id":7},"reason":"old"}`, whole, ""},
		"in an envelope":   {`{"boat":{"name":"Gull","berth":"B2","hull_colour":"red","owner_id":7}}`, whole, ""},
		"beside its id":    {`{"id":3,"result":{"name":"Gull","berth":"B2","hull_colour":"red","owner_id":7}}`, whole, ""},
		"known to be none": {`{"name":"Gull","berth":null,"hull_colour":null,"owner_id":null}`, `{"name":"Tern"}`, ""},
		"not shown":        {`{"owner_id":7}`, `{"name":"Tern","owner_id":7}`, "berth, hull_colour"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, boatActions, answer(200, c.record))
			req := runtime.Request{Action: "put-boat", Inputs: inputs{"name": "Tern"}}
			review := w.reviewOf(req).Review()
			_, warned, _ := strings.Cut(review, "may be cleared: ")
			warned, _, _ = strings.Cut(warned, "\n")
			equal(t, "the inputs in the warning", warned, c.unknown)
			equal(t, "the body", w.sent(w.approved(req)).body, c.body)
		})
	}
}

func TestAPutWithNoReadNamesWhatItLeavesOut(t *testing.T) {
	w := newWorld(t, boatActions, answer(200, `{}`))
	a := w.reviewOf(runtime.Request{Action: "put-unread", Inputs: inputs{"name": "Tern"}})
	contains(t, "the review", a.Review(), "may be cleared: berth\n")
}
