package mcp_test

import (
	"context"
	"errors"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/itda-go/itda/mcp"
	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/sites/sandbox"
	"github.com/itda-go/itda/types"
)

const create, lunch = "sandbox_create_notice", `{"title":"Lunch"}`

var inClient = mcp.Options{ApproveInClient: true}

func posted(site *sandbox.Site) int { return len(site.Received("POST", "/api/notices")) }

func TestChangeWaitsForTheTerminal(t *testing.T) {
	p := agreeing()
	for name, test := range map[string]struct {
		options mcp.Options
		client  *sdk.ClientOptions
	}{
		"forms are not switched on": {mcp.Options{}, p.client()},
		"the client shows none":     {inClient, nil},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			site := r.addSandbox()
			a := r.connect(test.options, test.client)
			asked := a.call(create, lunch, types.ApprovalRequired)
			id := asked.at("/approval")
			holds(t, asked.at("/remedy"), "itda approve "+id)
			again := `{"title":"Lunch","approval":"` + id + `"}`
			a.call(create, again, types.ApprovalPending)
			equal(t, "waiting", a.call("itda_manage", `{"action":"approvals"}`, types.OK).at("/approvals/0/id"), id)
			equal(t, "sent before the approval", posted(site), 0)

			_, err := r.open().Runtime().Decide(t.Context(), id, true)
			r.must(err)
			a.call("itda_call", `{"action":"sandbox.create-notice","args":`+lunch+`,"approval":"`+id+`"}`, types.OK)
			equal(t, "reason", a.call(create, again, types.ApprovalExpired).at("/reason"), "used")
			equal(t, "sent", posted(site), 1)
			equal(t, "forms", len(p.shown), 0)
		})
	}
}

func TestOnlyATickedFormApproves(t *testing.T) {
	for _, protocol := range []string{newest, "2025-11-25", older} {
		for name, test := range map[string]struct {
			human
			status types.Code
			sent   int
		}{
			"ticked":             {human{action: "accept", tick: true}, types.OK, 1},
			"not ticked":         {human{action: "accept", tick: false}, types.ApprovalRejected, 0},
			"declined":           {human{action: "decline"}, types.ApprovalRejected, 0},
			"declined, but tick": {human{action: "decline", tick: true}, types.ApprovalRejected, 0},
			"closed":             {human{action: "cancel", tick: true}, types.ApprovalPending, 0},
			"empty":              {human{action: "accept"}, types.ApprovalPending, 0},
		} {
			t.Run(protocol+" "+name, func(t *testing.T) {
				r := newRig(t)
				site := r.addSandbox()
				r.connectAs(protocol, inClient, test.client()).call(create, `{"title":"Lunch\u202e"}`, test.status)
				equal(t, "sent", posted(site), test.sent)
				equal(t, "forms", len(test.shown), 1)
				holds(t, test.shown[0], "Post a notice", `title = Lunch\u202e`, "POST http://127.0.0.1")
			})
		}
	}
}

func TestOlderClientThatFailsToShowAForm(t *testing.T) {
	r := newRig(t)
	site := r.addSandbox()
	broken := &sdk.ClientOptions{ElicitationHandler: func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
		return nil, errors.New("no window")
	}}
	got := r.connectAs(older, inClient, broken).call(create, lunch, types.ApprovalPending)
	holds(t, got.at("/remedy"), "itda approve "+got.at("/approval"))
	equal(t, "sent", posted(site), 0)
}

func TestAnswerCountsOnceAndForItsOwnCall(t *testing.T) {
	r := newRig(t)
	site := r.addSandbox()
	byHand := agreeing().client()
	byHand.MultiRoundTrip = &sdk.MultiRoundTripOptions{Disabled: true}
	a := r.connect(inClient, byHand)
	ask := func() string {
		result, err := a.CallTool(t.Context(), params(create, lunch))
		if err != nil || !result.NeedsInput() {
			t.Fatalf("no form: %v, %+v", err, result)
		}
		return result.RequestState
	}
	answer := func(tool, args, state string, tick any, status types.Code) {
		t.Helper()
		call := params(tool, args)
		reply := &sdk.ElicitResult{Action: "accept", Content: map[string]any{"approve": tick, "confirm": tick}}
		call.RequestState, call.InputResponses = state, sdk.InputResponseMap{"approve": reply, "confirm": reply}
		a.send(call, status)
	}
	answer(create, lunch, "", true, types.Unanswered)
	answer(create, lunch, "guess", true, types.Unanswered)
	answer(create, `{"title":"Dinner"}`, ask(), true, types.Unanswered)
	answer("itda_manage", `{"action":"remove","site":"sandbox"}`, ask(), true, types.Unanswered)
	answer(create, lunch, ask(), "true", types.ApprovalPending)
	late := ask()
	r.clock.Advance(approval.Lifetime + 1)
	answer(create, lunch, late, true, types.Unanswered)
	equal(t, "sent without an answer", posted(site), 0)

	state := ask()
	answer(create, lunch, state, true, types.OK)
	answer(create, lunch, state, true, types.Unanswered)
	equal(t, "sent", posted(site), 1)
}

func TestRemoveAsksFirst(t *testing.T) {
	const remove = `{"action":"remove","site":"sandbox"}`
	for _, protocol := range []string{newest, older} {
		r := newRig(t)
		r.addSandbox()
		got := r.connectAs(protocol, mcp.Options{}, nil).call("itda_manage", remove, types.NeedsConfirmation)
		holds(t, got.at("/remedy"), "`itda approve "+got.at("/approval")+"`")
		p := &human{action: "decline"}
		a := r.connectAs(protocol, mcp.Options{}, p.client())
		a.call("itda_manage", remove, types.Declined)
		p.action = "accept"
		a.call("itda_manage", remove, types.Unanswered)
		equal(t, "installed", r.Sites().Has("sandbox"), true)
		p.tick = true
		a.call("itda_manage", remove, types.OK)
		equal(t, "installed", r.Sites().Has("sandbox"), false)
		equal(t, "tools", len(a.tools()), 7)
		a.call("itda_manage", remove, types.NotFound)
		equal(t, "forms", len(p.shown), 3)
	}
}
