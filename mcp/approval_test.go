package mcp_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/itda-go/itda/mcp"
	"github.com/itda-go/itda/types"
)

// notices returns the arguments that create that many.
func notices(n int) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(`{"title":"Notice %d"}`, i+1)
	}
	return `{"each":[` + strings.Join(items, ",") + `]}`
}

// filling returns a client whose person sends each form back with these values.
func filling(values map[string]any) *sdk.ClientOptions {
	return &sdk.ClientOptions{ElicitationHandler: func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
		return &sdk.ElicitResult{Action: "accept", Content: values}, nil
	}}
}

func TestAFormLeavesItemsOutAndGivesAReason(t *testing.T) {
	for _, protocol := range []string{newest, older} {
		r := newRig(t)
		site := r.addSandbox()
		values := map[string]any{"approve": true, "leave_out": "two"}
		a := r.connectAs(protocol, inClient, filling(values))
		a.call(create, notices(3), types.ApprovalPending)
		equal(t, "sent after a slip", posted(site), 0)

		values["leave_out"], values["reason"] = "2", "that one is old"
		got := a.call(create, notices(3), types.OK)
		equal(t, "the second", got.at("/data/1/status"), "left_out")
		equal(t, "the reason", got.at("/meta/person_message"), "that one is old")

		values["approve"] = false
		equal(t, "the reason", a.call(create, lunch, types.ApprovalRejected).at("/person_message"), "that one is old")
		equal(t, "sent", posted(site), 2)
	}
}

func TestALongBatchTakesOneFormAndSeveralCalls(t *testing.T) {
	r, person := newRig(t), agreeing()
	site := r.addSandbox()
	a := r.connect(inClient, person.client())
	got := a.call(create, notices(50), types.OK)
	equal(t, "it has stopped", posted(site) < 50, true)
	equal(t, "remaining", got.at("/meta/remaining"), fmt.Sprint(50-posted(site)))
	for got.at("/meta/remaining") != "" {
		got = a.call("itda_call", `{"action":"sandbox.create-notice","approval":"`+got.at("/meta/approval")+`"}`, types.OK)
	}
	equal(t, "sent", posted(site), 50)
	equal(t, "forms", len(person.shown), 1)
}

func TestWaitStopsInTimeAndYieldsToAForm(t *testing.T) {
	const patient = `{"title":"Lunch","wait":300}`
	r := newRig(t)
	site := r.addSandbox()
	r.connect(mcp.Options{}, nil).call(create, patient, types.ApprovalRequired)
	waited := r.clock.Skipped()
	equal(t, "it waited, within 45 s", waited.Seconds() > 20 && waited.Seconds() < 45, true)
	r.connect(inClient, agreeing().client()).call(create, patient, types.OK)
	equal(t, "it waited for a form", (r.clock.Skipped()-waited).Seconds() > 10, false)
	equal(t, "sent", posted(site), 1)
}

func TestAReviewThatAClientWouldCutGoesToTheTerminal(t *testing.T) {
	r, person := newRig(t), agreeing()
	site := r.addSandbox()
	r.addSite("desk", noteActions, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"title":"Log","text":"Calm"}`)
	})
	in, out, _ := r.start(inClient)
	client := sdk.NewClient(&sdk.Implementation{Name: "claude-code"}, person.client())
	session, err := client.Connect(t.Context(), &sdk.IOTransport{Reader: out, Writer: in}, nil)
	r.must(err)
	defer session.Close()
	threeLines := agent{session, t}

	threeLines.call("desk_edit_note", `{"text":"Windy"}`, types.OK)
	equal(t, "the forms", strings.Join(person.shown, "|"), "On desk: Log\n  text: Calm → Windy\n")
	for _, args := range []string{notices(2), `{"title":"` + strings.Repeat("점심", 50) + `"}`} {
		got := threeLines.call(create, args, types.ApprovalRequired)
		holds(t, got.at("/remedy"), "itda approve "+got.at("/approval"))
	}
	endless := `{"title":"` + strings.Repeat(`line\n`, 500) + `"}`
	r.connect(inClient, person.client()).call(create, endless, types.ApprovalRequired)
	equal(t, "forms", len(person.shown), 1)
	equal(t, "sent", posted(site), 0)
}
