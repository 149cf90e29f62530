package runtime

import (
	"bytes"
	"cmp"
	"context"
	"io"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/runtime/audit"
	"github.com/itda-go/itda/runtime/internal/files"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
)

// change sends an approved request at most once, or asks for its approval.
func (c *call) change(ctx context.Context) (*Result, error) {
	if err := cmp.Or(refuseCutTexts(c.given), checkEdits(c.req.Edits)); err != nil {
		return nil, err
	}
	reviewed, err := c.spec.Render(c.values)
	if err != nil {
		return nil, err
	}
	binding := approval.Binding{
		Site: c.spec.Site.Name, Action: c.op.Name, Account: c.account(),
		Inputs: c.record.InputsDigest, Definition: c.definition, Credential: c.signedInAs(),
	}
	var upload *files.Upload
	if reviewed.Upload != nil {
		if upload, err = files.OpenUpload(reviewed.Upload.Path, c.DB.Home()); err != nil {
			return nil, err
		}
		defer upload.Close()
		binding.File, c.record.FileSHA256 = upload.SHA256, upload.SHA256
	}
	if c.req.Approval == "" {
		return nil, c.ask(ctx, binding, upload)
	}
	if err := c.Approvals.Check(ctx, c.approvalRef(), binding); err != nil {
		c.record.Approval = types.AsError(err).Approval
		return nil, err
	}
	c.record.Approval = approval.ID(c.req.Approval)
	ctx, leaving, release := c.interruptibleUntilSent(ctx)
	defer release()
	c.leaving = leaving
	var before *observation
	if !c.confirmsByCurrent() {
		before = c.observe(ctx)
	}
	result, err := c.send(ctx, binding, upload)
	if c.record.Settles == 0 {
		return nil, err
	}
	if c.confirmsByCurrent() {
		before = observationOf(c.op.Confirm, c.replaced.read)
	}
	return c.settle(ctx, before, result, err)
}

func (c *call) approvalRef() approval.Ref {
	return approval.Ref{ID: c.req.Approval, Item: c.item.Item}
}

// interruptibleUntilSent applies [Request.FinishOnceSent]. The context that it
// returns ends with ctx only until leaving is called, which reports whether it was in time.
func (c *call) interruptibleUntilSent(ctx context.Context) (_ context.Context, leaving func() bool, release func()) {
	if !c.req.FinishOnceSent {
		return ctx, func() bool { return true }, func() {}
	}
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stopFollowing := context.AfterFunc(ctx, cancel)
	return lasting, stopFollowing, func() {
		stopFollowing()
		cancel()
	}
}

// send runs preflight, looks again and sends the change. Until it sets
// record.Settles, the approval stays usable, unless the record has moved.
func (c *call) send(ctx context.Context, binding approval.Binding, upload *files.Upload) (*Result, error) {
	if err := c.preflight(ctx, true); err != nil {
		return nil, net.NotSent(err)
	}
	if !c.op.LooksFirst() {
		rendered, verdict, err := c.render(c.values)
		if err != nil {
			return nil, net.NotSent(err)
		}
		return c.sendOnce(ctx, rendered, verdict.GraphQL, binding, upload)
	}
	// This is the last request before the change, so that little can come between.
	s, err := c.lookAgain(ctx)
	if err != nil {
		return nil, net.NotSent(err)
	}
	want, err := c.wantOf(s)
	if err != nil {
		return nil, net.NotSent(err)
	}
	rendered, isGraphQL, err := s.request(ctx, want.sent)
	if err != nil {
		return nil, net.NotSent(err)
	}
	c.edited, c.replaced = want.sent, s
	result, err := c.sendOnce(ctx, rendered, isGraphQL, binding, upload)
	if err == nil {
		c.noteWritten(ctx, s, want)
		result.Meta.AlsoChanged = c.sideChanges(ctx, s)
		c.noteCleared(ctx, result.Meta.AlsoChanged)
	}
	return result, err
}

func (c *call) sendOnce(
	ctx context.Context, rendered *spec.Request, isGraphQL bool, binding approval.Binding, upload *files.Upload,
) (*Result, error) {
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
	if step := c.secondStep(&change.Request, resp, err); step != nil {
		return c.sendSecondStep(ctx, step, resp)
	}
	if err == nil && c.endsInPage(rendered, resp) {
		return c.concludeOpening(ctx, rendered, resp)
	}
	return c.conclude(ctx, &change.Request, isGraphQL, resp, err)
}

// commit puts the spent approval and the intent on the disk before the first
// byte leaves, so a crash from here on reads as unknown, never as still approved.
func (c *call) commit(ctx context.Context, binding approval.Binding) error {
	if !c.leaving() {
		c.attempted = false
		return net.NotSent(context.Canceled)
	}
	if err := c.Approvals.Spend(ctx, c.approvalRef(), binding); err != nil {
		if c.attempted = false; types.AsError(err).Approval == "" {
			return net.NotSent(err)
		}
		return err
	}
	intent := c.record
	intent.Kind, intent.Outcome, intent.HTTPStatus = audit.ChangeStarted, audit.Started, 0
	seq, err := c.Audit.Append(ctx, intent)
	if err != nil {
		// If this fails too, the next review warns for nothing.
		_ = c.Approvals.Settle(ctx, c.approvalRef(), types.CodeOf(err), "")
		return net.NotSent(err)
	}
	c.record.Settles, c.record.HTTPStatus = seq, 0
	return nil
}
