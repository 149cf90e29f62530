package mcp

import (
	"context"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/setup/request"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
)

// A question is what the person must agree to, and what is done once they have.
type question struct {
	request.Review
	binding string // as for [request.Store.Ask]
	do      handler
}

// confirm asks q in a form if the client shows all of one, and otherwise stores it
// for the person to answer elsewhere.
func (c *call) confirm(ctx context.Context, q question) (any, error) {
	if c.showsForms() && c.showsWhole(q.String()) {
		return &form{message: q.String(), field: "confirm", label: "Yes, go ahead", then: q.answered}, nil
	}
	asked, err := c.Requests().Ask(ctx, q.Review, q.binding)
	if err != nil {
		return nil, err
	}
	return c.pickUp(ctx, q, asked.ID)
}

func (q question) answered(ctx context.Context, c *call, a answer) (any, error) {
	switch a.choice {
	case yes:
		return q.do(ctx, c)
	case no:
		return nil, request.Declined("")
	}
	asked, err := c.Requests().Ask(ctx, q.Review, q.binding)
	if err != nil {
		return nil, err
	}
	c.later(func(ctx context.Context, c *call) (any, error) {
		if now, err := c.Requests().Get(ctx, asked.ID); err == nil && now.Status == approval.Pending {
			return c.confirm(ctx, q)
		}
		return c.pickUp(ctx, q, asked.ID)
	})
	return nil, types.Errorf(types.Unanswered, "the form was not answered, so nothing was changed").
		Fix("call again to show it once more; or first ask the person to %s in a terminal", remedy.Approve(asked.ID))
}

// pickUp acts on the answer to a stored question. Without one, the next such call looks again.
func (c *call) pickUp(ctx context.Context, q question, id string) (any, error) {
	err := c.Requests().Use(ctx, id)
	switch types.CodeOf(err) {
	case types.OK:
		return q.do(ctx, c)
	case types.NeedsConfirmation:
		c.later(func(ctx context.Context, c *call) (any, error) { return c.pickUp(ctx, q, id) })
	case types.ApprovalExpired: // what was shown may be out of date
		return c.tool.do(ctx, c)
	}
	return nil, err
}
