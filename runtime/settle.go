package runtime

import (
	"context"
	"net/http"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types"
)

// settle looks for the change where that helps, and notes how it ended.
func (c *call) settle(ctx context.Context, before *observation, result *Result, err error) (*Result, error) {
	e := types.AsError(err)
	var check *types.OutcomeCheck
	switch {
	case e == nil && c.op.Confirm != nil && c.op.Confirm.Always, e != nil && e.Code == types.OutcomeUnknown:
		check = c.confirm(ctx, before, e)
	case e == nil && c.wasAnswerSilent && c.leftFormAsItWas(ctx):
		check = &types.OutcomeCheck{Read: formRead, Result: types.NotLanded}
	case e != nil && e.UpstreamStatus < http.StatusBadRequest && c.lands(ctx, before):
		// Without a status that refuses, the record itself counts for more than the answer.
		check = &types.OutcomeCheck{Read: c.op.Confirm.Read, Result: types.Landed}
		result, err = nil, net.OutcomeUnknown(e)
	}
	c.record.OutcomeCheck = check
	result, err = applyCheck(check, result, err)
	if err == nil {
		c.addNewID(ctx, before, result)
	}

	// A read that shows no trace of a change may only be early, so its warning stays.
	warning := ""
	switch {
	case err == nil, check != nil && check.Result == types.Landed:
		warning = types.Landed
	case types.CodeOf(err) == types.OutcomeUnknown:
		warning = types.Undecided
	}
	ctx = context.WithoutCancel(ctx)
	if failure := types.AsError(err); failure != nil && failure.SiteMessage != "" {
		_ = c.Approvals.NoteRefusal(ctx, c.approvalRef().ID, failure.SiteMessage) // the caller is told in any case
	}
	// If this fails, the next review says "may have landed", which is true.
	_ = c.Approvals.Settle(ctx, c.approvalRef(), types.CodeOf(err), warning)
	return result, err
}

// applyCheck lets what a read has shown settle a doubt, or raise one.
func applyCheck(check *types.OutcomeCheck, result *Result, err error) (*Result, error) {
	switch {
	case check == nil && err == nil:
		return result, nil
	case check == nil:
		return nil, err
	case check.Result == types.Landed && result != nil, check.Result == types.Undecided && err == nil:
		result.Meta.OutcomeCheck = check
		return result, nil
	case err == nil:
		cause := types.Errorf(types.OutcomeUnknown, "it reported success, but %s does not show the change", witnessOf(check))
		err = net.OutcomeUnknown(cause.With(types.Details{Reason: "not_confirmed"}))
	}
	e := types.AsError(err)
	switch e.OutcomeCheck = check; check.Result {
	case types.Landed:
		e.Fix("%s shows that it landed: tell the person, and do not ask for it again", witnessOf(check))
	case types.NotLanded:
		e.Fix("%s shows no trace of it yet: tell the person, who may look at the site and ask for it again", witnessOf(check))
	}
	return nil, e
}

// formRead stands for the read in a check that has looked at the change's own form.
const formRead = "form"

func witnessOf(check *types.OutcomeCheck) string {
	if check.Read == formRead {
		return "its form"
	}
	return check.Read
}
