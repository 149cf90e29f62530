package runtime

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/runtime/internal/files"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// ask records a change for a person to review.
func (c *call) ask(ctx context.Context, binding approval.Binding, upload *files.Upload) error {
	a := approval.Approval{Desc: c.op.Desc, Reclassified: c.record.Reclassified}
	a.Inputs = c.withChangeOptions(c.values.Visible())
	s, err := c.look(ctx)
	if err != nil {
		return err
	}
	if s == nil {
		err = c.reviewInputs(ctx, &a)
	} else {
		binding.Record = c.recordDigest(s)
		err = c.reviewDifference(ctx, s, &a)
	}
	if err != nil {
		return err
	}
	steps, err := c.describeSteps()
	if err != nil {
		return err
	}
	a.Request.Steps = append(a.Request.Steps, steps...)
	a.Request.Anonymous = c.credential == nil
	if upload != nil {
		a.Request.File = upload.String()
	}
	if c.item.ID != "" {
		return c.addToBatch(ctx, binding, a)
	}
	if a.Arguments, err = c.arguments(); err != nil {
		return err
	}
	asked, err := c.Approvals.Request(ctx, binding, a)
	if err != nil {
		return err
	}
	c.record.Approval = asked.ID
	return approvalRequired(asked)
}

// addToBatch ends with approval_required if it has added the change.
func (c *call) addToBatch(ctx context.Context, binding approval.Binding, a approval.Approval) error {
	c.record.Approval = c.item.ID
	if err := c.Approvals.AddItem(ctx, c.item, binding, a); err != nil {
		return err
	}
	return types.Errorf(types.ApprovalRequired, "it waits with the rest of its batch")
}

// reviewInputs describes a change that has no record to be compared with.
func (c *call) reviewInputs(ctx context.Context, a *approval.Approval) error {
	if err := refuseHiddenValues(&snapshot{given: c.given}); err != nil {
		return err
	}
	req, err := c.spec.Render(c.values)
	if err != nil {
		return err
	}
	a.Request = describeRequest(req, c.values)
	a.Names = c.newNamer(nil).namedInputs(ctx)
	a.Blind = policy.OverwritesBlindly(c.op)
	if replacesRecord(c.op) {
		a.Unkept = leftOut(recordInputs(c.op), c.values.Visible())
	}
	return nil
}

func (c *call) reviewDifference(ctx context.Context, s *snapshot, a *approval.Approval) error {
	want, err := c.wantOf(s)
	if err != nil {
		return err
	}
	if err := c.refuseStaleTexts(ctx, s); err != nil {
		return err
	}
	a.Unkept = leftOut(s.unknown, want.sent)
	a.Difference, a.Request, err = s.review(ctx, want)
	return err
}

// describeRequest returns req, which was rendered from values, as a review shows it.
func describeRequest(req *spec.Request, values spec.Values) approval.Request {
	described := describeHead(req)
	described.Body = string(req.Body)
	if body := values.Op.Body; body != nil && body.Multipart != nil {
		described.Body = values.MultipartFields()
	}
	return described
}

func describeHead(req *spec.Request) approval.Request {
	described := approval.Request{Method: req.Method, URL: req.URL.String()}
	for _, name := range slices.Sorted(maps.Keys(req.Header)) {
		for _, value := range req.Header[name] {
			if name == "Content-Type" { // a boundary is new each time
				value, _, _ = strings.Cut(value, "; boundary=")
			}
			described.Headers = append(described.Headers, name+": "+value)
		}
	}
	return described
}

// describeSteps lists the preflight reads, which run once the change is approved.
func (c *call) describeSteps() ([]string, error) {
	var steps []string
	for _, step := range c.op.Preflight {
		first, _, err := c.renderStep(step)
		needsEarlierStep := slices.ContainsFunc(step.Args, func(arg spec.Pair) bool { return spec.UsesStep(arg.Value) })
		switch {
		case err == nil:
			steps = append(steps, first.Method+" "+first.URL.String())
		case needsEarlierStep:
			steps = append(steps, "the read "+step.Op)
		default:
			return nil, err
		}
	}
	return steps, nil
}

func approvalRequired(a *approval.Approval) error {
	details := types.Details{
		Approval: a.ID, ExpiresAt: a.ExpiresAt, Reclassified: a.Reclassified, PreviousOutcome: a.PreviousOutcome,
	}
	for _, item := range a.Items {
		details.Reclassified = cmp.Or(details.Reclassified, item.Reclassified)
		details.PreviousOutcome = cmp.Or(details.PreviousOutcome, item.PreviousOutcome)
	}
	if a.Status == approval.Approved { // it was asked for again while it waited to be sent
		return types.Errorf(types.ApprovalRequired, "this change is already approved as %s, and has not been sent", a.ID).
			Fix("call again with that approval").With(details)
	}
	err := types.Errorf(types.ApprovalRequired,
		"%s.%s changes the site, so a person must approve it first; nothing was sent", a.Site, a.Action)
	if a.IsBatch() {
		err.Message = "a person must first approve " + text.Count(a.Size, "change") + ", in one review; nothing was sent"
	}
	const next = "ask the person to %s in a terminal, then call again with that approval alone (--approval %s)"
	return err.Fix(next, remedy.Approve(a.ID), a.ID).With(details)
}
