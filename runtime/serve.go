package runtime

import (
	"context"
	"slices"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/runtime/audit"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/remedy"
)

// serve answers a request, which may take several runs of its action: one for each
// item, and one before and after a wait. c itself is never run; each run is a copy.
func (c *call) serve(ctx context.Context) (*Result, error) {
	if err := c.completeRequest(ctx); err != nil {
		return nil, c.refuse(ctx, err)
	}
	result, err := c.attempt(ctx)
	if id := awaitedApproval(err); id != "" && c.awaitAnswer(ctx, id) {
		c.req.Approval = id
		return c.attempt(ctx)
	}
	return result, err
}

func (c *call) attempt(ctx context.Context) (*Result, error) {
	if c.req.Each != nil {
		return c.runEach(ctx)
	}
	run := *c
	return run.run(ctx)
}

// completeRequest parts the options from the inputs. If the request has an
// approval and nothing else, it takes both from what was approved.
func (c *call) completeRequest(ctx context.Context) error {
	args, err := c.req.args()
	if err != nil {
		return err
	}
	if args, err = c.req.takeOptions(c.op, args); err != nil {
		return err
	}
	hasInputs := slices.ContainsFunc(args, func(arg jsontree.Member) bool { return arg.Value != nil })
	if c.req.Approval != "" && !hasInputs && c.withChangeOptions(nil) == nil && c.req.Each == nil {
		if args, err = c.approvedArguments(ctx); err != nil {
			return err
		}
		if args, err = c.req.takeOptions(c.op, args); err != nil {
			return err
		}
	}
	c.req.Inputs = inputsOf(args)
	return nil
}

// approvedArguments returns the arguments that the call's approval was asked with.
func (c *call) approvedArguments(ctx context.Context) (jsontree.Object, error) {
	a, err := c.Approvals.Get(ctx, c.req.Approval)
	isForThis := err == nil && a.Site == c.spec.Site.Name && a.Action == c.op.Name
	switch {
	case !isForThis && policy.IsRead(c.op): // a read needs none
		return nil, nil
	case types.CodeOf(err) == types.NotFound:
		return nil, approval.Forgotten(c.req.Approval)
	case err != nil:
		return nil, err
	case !isForThis:
		return nil, types.Errorf(types.BadRequest, "approval %s is for another action; nothing was sent", a.ID).
			Fix("call the action that returned it")
	case a.Account != c.account():
		return nil, types.Errorf(types.BadRequest, "approval %s is for the account %s; nothing was sent", a.ID, a.Account).
			Fix("%s", remedy.Call(a.Site, a.Action).As(a.Account).With("--approval", a.ID))
	case !a.Status.IsOpen():
		return nil, whyUnusable(a)
	}
	return a.Arguments, nil
}

// arguments returns the request's inputs and the options that say what it changes,
// as a caller would give them.
func (c *call) arguments() (jsontree.Object, error) {
	args, err := c.req.args()
	if err != nil || c.req.Each == nil {
		return c.withChangeOptions(args), err
	}
	each := make(jsontree.Array, len(c.req.Each))
	for i, inputs := range c.req.Each {
		if each[i], err = (Request{Inputs: inputs}).args(); err != nil {
			return nil, err
		}
	}
	return c.withChangeOptions(args).With(eachOption().nameAmong(c.op.CallerInputs()), each), nil
}

// refuse logs a request that ends before any run of its action, and returns err.
func (c *call) refuse(ctx context.Context, err error) error {
	e := types.AsError(err)
	record := audit.Record{
		Kind: audit.Call, Site: c.spec.Site.Name, Action: c.op.Name, Approval: e.Approval, Outcome: string(e.Code),
	}
	if e.Approval != "" {
		record.Effect = types.Write
	}
	_, _ = c.Audit.Append(ctx, record) // nothing has happened, and the caller needs err more
	return e
}
