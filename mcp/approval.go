package mcp

import (
	"context"
	"fmt"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// What a person may add to their answer.
var (
	leaveOutInput = spec.Input{Name: "leave_out", Desc: "Numbers to leave out, such as 2 5-7"}
	reasonInput   = spec.Input{Name: "reason", Desc: "If not, why? The agent is told"}
)

// sendOrAsk calls an action. If that needs a person's answer, it returns the form
// that asks for one, or the error that says where else they can give it.
func (c *call) sendOrAsk(ctx context.Context, req runtime.Request) (any, error) {
	first := req
	first.BeforeWait = func(id string) bool {
		a, err := c.Runtime().Approval(ctx, id)
		if err != nil || a.Status != approval.Pending {
			return true
		}
		if c.approvalForm(a, req) != nil { // a form needs no waiting for
			return false
		}
		c.showPage()
		return true
	}
	result, err := c.send(ctx, first)
	e := types.AsError(err)
	if e == nil || e.Code != types.ApprovalRequired && e.Code != types.ApprovalPending {
		return result, err
	}
	a, err := c.Runtime().Approval(ctx, e.Approval)
	if err != nil {
		return nil, err
	}
	req.Approval = a.ID
	switch f := c.approvalForm(a, req); {
	case a.Status == approval.Approved && c.asksInForms(): // where a form is the approval, the agent has no id to give
		return c.send(ctx, req)
	case a.Status != approval.Pending:
		return nil, e
	case f != nil:
		return f, nil
	case c.asksInForms():
		e.Message += "; its review is too long for this client's form"
	}
	const next = "%s, then call with that approval and no inputs (or all the same ones); with wait, their yes sends it"
	return nil, e.Fix(next, remedy.Approve(a.ID))
}

func (c *call) asksInForms() bool { return c.ApproveInClient && c.showsForms() }

// approvalForm returns the form that asks about a, and then sends req. It returns
// nil unless the person would see all that they agree to.
func (c *call) approvalForm(a *approval.Approval, req runtime.Request) *form {
	if !c.asksInForms() {
		return nil
	}
	f := &form{
		message: reviewInForm(a), field: "approve", label: "Yes, send this request once",
		extras: []spec.Input{reasonInput},
		then: func(ctx context.Context, c *call, given answer) (any, error) {
			if err := c.recordAnswer(ctx, a, given); err != nil {
				return nil, err
			}
			return c.send(ctx, req) // the runtime refuses it unless it now stands approved
		},
	}
	if a.IsBatch() {
		f.label, f.extras = "Yes, send these, once each", []spec.Input{leaveOutInput, reasonInput}
	}
	if !c.showsWhole(f.message) {
		f.message, f.label = a.Brief(), f.label+", as account "+a.Account
	}
	if !c.showsWhole(f.message) {
		return nil
	}
	return f
}

func (c *call) recordAnswer(ctx context.Context, a *approval.Approval, given answer) (err error) {
	if given.choice == unanswered {
		return nil
	}
	answer := approval.Answer{Yes: given.choice == yes, Reason: given.text(reasonInput.Name), Shown: a.Fingerprint()}
	if answer.Yes {
		answer.LeaveOut, err = a.ParseNumbers(given.text(leaveOutInput.Name))
	}
	if err == nil {
		_, err = c.Runtime().Answer(ctx, a.ID, answer)
	}
	if code := types.CodeOf(err); code == types.BadRequest || code == types.Conflict {
		return types.Errorf(types.ApprovalPending, "the person's answer was not taken, and nothing was sent: %w", err).
			Fix("call again with that approval, and they will be asked afresh").With(types.Details{Approval: a.ID})
	}
	return err
}

func reviewInForm(a *approval.Approval) string {
	switch {
	case a.IsBatch():
		const format = "%s\nAn agent asks to make these changes. To see the raw requests, %s in a terminal."
		return fmt.Sprintf(format, a.Review(), remedy.Approve(a.ID))
	case a.Difference != nil:
		const format = "%s\nAn agent asks to make this change. To see the raw request, %s in a terminal."
		return fmt.Sprintf(format, a.Review(), remedy.Approve(a.ID))
	}
	return "An agent asks to make this change.\n\n" + a.Review()
}

// dropQuotes takes from a what quotes the site, at any length, and is for the person.
func dropQuotes(a *approval.Approval) {
	if a.Difference != nil {
		a.Difference, a.Request.Body = nil, ""
	}
	a.Names = nil
	for i, item := range a.Items {
		a.Items[i] = approval.Approval{Number: item.Number, Status: item.Status, Ended: item.Ended}
	}
}
