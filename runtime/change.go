package runtime

import (
	"bytes"
	"context"
	"io"
	"maps"
	"slices"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/runtime/audit"
	"github.com/itda-go/itda/runtime/internal/files"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// change sends an approved request at most once, or asks for its approval.
func (c *call) change(ctx context.Context) (*Result, error) {
	reviewed, err := c.spec.Render(c.values)
	if err != nil {
		return nil, err
	}
	binding := approval.Binding{
		Site: c.spec.Site.Name, Action: c.op.Name, Account: c.account(), Inputs: c.record.InputsDigest, Definition: c.definition,
	}
	binding.Credential = c.signedInAs()
	var upload *files.Upload
	if reviewed.Upload != nil {
		if upload, err = files.OpenUpload(reviewed.Upload.Path, c.DB.Home()); err != nil {
			return nil, err
		}
		defer upload.Close()
		binding.File, c.record.FileSHA256 = upload.SHA256, upload.SHA256
	}
	if c.req.Approval == "" {
		return nil, c.ask(ctx, binding, reviewed, upload)
	}
	if err := c.Approvals.Check(ctx, c.req.Approval, binding); err != nil {
		c.record.Approval = types.AsError(err).Approval
		return nil, err
	}
	c.record.Approval = approval.ID(c.req.Approval)
	before := c.sight(ctx)
	result, err := c.send(ctx, binding, upload)
	if c.record.Settles == 0 {
		return nil, err
	}
	return c.settle(ctx, before, result, err)
}

// ask records the request for a person to review.
func (c *call) ask(ctx context.Context, binding approval.Binding, req *spec.Request, upload *files.Upload) error {
	review := approval.Request{Method: req.Method, URL: req.URL.String(), Anonymous: c.credential == nil}
	if c.op.Body == nil || c.op.Body.Multipart == nil {
		review.Body = string(req.Body)
	} else {
		review.Body = c.values.MultipartFields()
		req.Header.Set("Content-Type", "multipart/form-data") // its boundary is new each time
	}
	if upload != nil {
		review.File = upload.String()
	}
	for _, name := range slices.Sorted(maps.Keys(req.Header)) {
		for _, value := range req.Header[name] {
			review.Headers = append(review.Headers, name+": "+value)
		}
	}
	for _, step := range c.op.Preflight {
		switch first, _, err := c.renderStep(step); {
		case err == nil:
			review.Steps = append(review.Steps, first.Method+" "+first.URL.String())
		case slices.ContainsFunc(step.Args, func(arg spec.Pair) bool { return spec.UsesStep(arg.Value) }):
			review.Steps = append(review.Steps, "the read "+step.Op) // its address is not known yet
		default:
			return err
		}
	}
	a, err := c.Approvals.Request(ctx, binding, approval.Approval{
		Inputs: c.values.Visible(), Desc: c.op.Desc, Reclassified: c.record.Reclassified, Request: review,
	})
	if err != nil {
		return err
	}
	c.record.Approval = a.ID
	if a.Status == approval.Approved {
		return alreadyApproved(a)
	}
	return types.Errorf(types.ApprovalRequired, "%s.%s changes the site, so a person must approve it first; nothing was sent", a.Site, a.Action).
		Fix("ask the person to %s in a terminal, then call again with the same inputs and that approval (--approval %s)",
			remedy.Approve(a.ID), a.ID).
		With(types.Details{Approval: a.ID, ExpiresAt: a.ExpiresAt, Reclassified: a.Reclassified, PreviousOutcome: a.PreviousOutcome})
}

// alreadyApproved answers a second request for a change that waits to be sent.
func alreadyApproved(a *approval.Approval) error {
	details := types.Details{
		Approval: a.ID, ExpiresAt: a.ExpiresAt, Reclassified: a.Reclassified, PreviousOutcome: a.PreviousOutcome,
	}
	return types.Errorf(types.ApprovalRequired, "this change is already approved as %s, and has not been sent", a.ID).
		Fix("call again with the same inputs and that approval").With(details)
}

// send runs preflight and sends the change. Until it sets record.Settles, the
// approval stays usable.
func (c *call) send(ctx context.Context, binding approval.Binding, upload *files.Upload) (*Result, error) {
	if err := c.preflight(ctx, true); err != nil {
		return nil, net.NotSent(err)
	}
	rendered, verdict, err := c.render(c.values)
	if err != nil {
		return nil, net.NotSent(err)
	}
	if c.referer != "" && rendered.Header.Get("Referer") == "" {
		rendered.Header.Set("Referer", c.referer)
	}
	change := &net.Change{Request: *c.outgoing(rendered), Commit: func() error { return c.commit(ctx, binding) }}
	if upload != nil {
		body, at := rendered.Body, rendered.Upload.Offset
		change.Stream = io.MultiReader(bytes.NewReader(body[:at]), upload, bytes.NewReader(body[at:]))
		change.Length = int64(len(body)) + upload.Size
	}
	resp, err := c.Net.SendOnce(ctx, change)
	if upload != nil && upload.Err() != nil {
		return nil, net.OutcomeUnknown(upload.Err())
	}
	return c.conclude(ctx, &change.Request, verdict.GraphQL, resp, err)
}

// commit puts the spent approval and the intent on the disk before the first
// byte leaves, so a crash from here on reads as unknown, never as still approved.
func (c *call) commit(ctx context.Context, binding approval.Binding) error {
	if err := c.Approvals.Spend(ctx, c.req.Approval, binding); err != nil {
		if c.attempted = false; types.AsError(err).Approval == "" {
			return net.NotSent(err)
		}
		return err
	}
	intent := c.record
	intent.Kind, intent.Outcome, intent.HTTPStatus = audit.ChangeStarted, audit.Started, 0
	seq, err := c.Audit.Append(ctx, intent)
	if err != nil {
		_ = c.Approvals.Settle(ctx, c.req.Approval, "") // at worst the next review warns for nothing
		return net.NotSent(err)
	}
	c.record.Settles, c.record.HTTPStatus = seq, 0
	return nil
}
