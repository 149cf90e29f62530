package runtime

import (
	"context"
	"errors"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

// change takes a batch of changes as far as it can go: it prepares the review, or
// sends what was approved. All that it has done is in the approval, so the next
// call goes on from there, in this process or another.
func (b *batch) change(ctx context.Context) (*Result, error) {
	c := b.call
	a, err := b.findApproval(ctx)
	if err != nil {
		return nil, c.refuse(ctx, err)
	}
	// A repeated call goes on with a batch that has begun, as its approval would.
	maySend := a.Status == approval.Approved && (c.req.Approval != "" || hasBegun(a))
	switch {
	case a.Status == approval.Preparing:
		return nil, b.prepare(ctx, a.ID)
	case maySend:
		return b.send(ctx, a.ID)
	case c.req.Approval == "" && a.Status.IsOpen():
		return nil, c.refuse(ctx, approvalRequired(a))
	}
	return nil, c.refuse(ctx, whyUnusable(a))
}

// findApproval returns the call's approval, or asks for one if it has none.
func (b *batch) findApproval(ctx context.Context) (*approval.Approval, error) {
	c := b.call
	if c.req.Next != "" {
		return nil, types.Errorf(types.BadRequest, "%s is a change, which is never paged", c.op.Name).
			Fix("to go on with a batch, give its approval")
	}
	binding := approval.Binding{
		Site: c.spec.Site.Name, Action: c.op.Name, Account: c.account(), Inputs: b.digest(), Definition: c.definition,
	}
	if c.req.Approval == "" {
		args, err := c.arguments()
		if err != nil {
			return nil, err
		}
		return c.Approvals.Request(ctx, binding, approval.Approval{
			Desc: c.op.Desc, Size: len(b.items), Inputs: args, Arguments: args,
		})
	}
	// It withdraws an approval that is for something else. The status says the rest.
	err := c.Approvals.Check(ctx, c.approvalRef(), binding)
	if err != nil && types.AsError(err).Approval == "" {
		return nil, err
	}
	a, err := c.Approvals.Get(ctx, c.req.Approval)
	if types.CodeOf(err) == types.NotFound {
		return nil, approval.Forgotten(c.req.Approval)
	}
	return a, err
}

// holding runs work on the approval id while no other process does. If another
// holds it until this call's time is up, work is not run. It returns the approval
// as it then stands.
func (b *batch) holding(ctx context.Context, id string, work func(*approval.Approval)) (*approval.Approval, error) {
	c := b.call
	patience := ctx
	if !c.req.AnswerBy.IsZero() {
		var cancel context.CancelFunc
		patience, cancel = context.WithTimeout(ctx, c.req.AnswerBy.Sub(c.Clock.Now())-sendingTime)
		defer cancel()
	}
	release, err := c.Approvals.Hold(patience, id)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return c.Approvals.Get(ctx, id)
	}
	if err != nil {
		return nil, err
	}
	defer release()
	a, err := c.Approvals.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	work(a)
	return c.Approvals.Get(context.WithoutCancel(ctx), id)
}

// prepare adds the items' reviews to the approval id. Its error says how that stands.
func (b *batch) prepare(ctx context.Context, id string) error {
	var failure error
	a, err := b.holding(ctx, id, func(a *approval.Approval) { failure = b.review(ctx, a) })
	switch {
	case failure != nil:
		return failure
	case err != nil:
		return types.AsError(err)
	case a.Status == approval.Preparing:
		e := types.AsError(a.Err())
		e.Meta.Remaining = a.Size - len(a.Items)
		return e
	case a.Status.IsOpen():
		return approvalRequired(a)
	}
	return whyUnusable(a)
}

func (b *batch) review(ctx context.Context, a *approval.Approval) error {
	for number := len(a.Items) + 1; a.Status == approval.Preparing && number <= a.Size && b.steps.mayBegin(); number++ {
		c := b.newRun(number)
		c.req.Approval, c.item = "", approval.Ref{ID: a.ID, Item: number}
		_, err := b.run(ctx, number, c)
		if types.CodeOf(err) == types.ApprovalRequired {
			continue
		}
		if ctx.Err() == nil { // an interrupted one goes on at the next call
			_ = b.call.Approvals.Abandon(ctx, a.ID) // at worst it expires
		}
		e := b.inItem(number, err)
		e.Message += "; none of the items was sent"
		return e
	}
	return nil
}

// send sends the approved items in order, and says how all of them stand.
func (b *batch) send(ctx context.Context, id string) (*Result, error) {
	var failure *types.Error
	a, err := b.holding(ctx, id, func(a *approval.Approval) { failure = b.sendItems(ctx, a) })
	items := b.report.items // they have landed, whatever became of the database
	if err == nil {
		items = b.report.over(standing(a))
	}
	switch {
	case failure != nil:
		return nil, withItems(failure, id, items)
	case err != nil:
		return nil, withItems(err, id, items)
	case !a.Status.IsOpen() && (b.report.items == nil || count(items, Void) > 0): // it was ended from elsewhere
		return nil, withItems(a.Err(), id, items)
	}
	result := b.result(items)
	result.Meta.PersonMessage = a.Reason
	if remaining := count(items, Remaining); remaining > 0 {
		result.Meta.Remaining, result.Meta.Approval = remaining, id
		result.Meta.Incomplete = text.Count(remaining, "change") + " not sent yet: call again with that approval"
	}
	return result, nil
}

// sendItems returns the failure of the first item that does not end well, or nil.
func (b *batch) sendItems(ctx context.Context, a *approval.Approval) *types.Error {
	for _, item := range a.Items {
		ref := approval.Ref{ID: a.ID, Item: item.Number}
		wasInterrupted := a.Status == approval.Approved && item.Status == approval.Used && item.Ended == ""
		if wasInterrupted {
			// If this fails, the next call finds it the same, and nothing passes it.
			_ = b.call.Approvals.Settle(ctx, ref, types.OutcomeUnknown, types.Undecided)
			return b.inItem(item.Number, net.OutcomeUnknown(errors.New("itda was stopped while it sent this")))
		}
		if item.Status != approval.Approved {
			continue
		}
		if !b.hasRoom() {
			break
		}
		if err := b.sendItem(ctx, ref, item.Difference); err != nil {
			return b.inItem(item.Number, err)
		}
	}
	return nil
}

func (b *batch) sendItem(ctx context.Context, ref approval.Ref, d *approval.Difference) error {
	c := b.newRun(ref.Item)
	c.req.Approval, c.item = ref.ID, ref
	result, err := b.run(ctx, ref.Item, c)
	if err != nil {
		// One that was called off before it left stays approved, with the rest.
		if !c.hasSentChange() && ctx.Err() == nil {
			_ = c.Approvals.Settle(ctx, ref, types.CodeOf(err), "") // at worst it stays approved too
		}
		return err
	}
	// The answer to an edit repeats a record that the caller knows.
	if isEdit := c.op.Current != nil && !d.Creates; isEdit && len(c.req.Fields) == 0 {
		result.Data, result.Truncated = nil, false
		result.Meta.Next, result.Meta.Redacted = "", 0
	}
	b.report.add(ref.Item, result)
	return nil
}
