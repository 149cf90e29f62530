package runtime

import (
	"context"
	"net/http"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
)

// saveFromPreview finishes a change on a site that offers to save only after a
// preview. The approval was spent on the preview, so this too is sent at most once.
func (c *call) saveFromPreview(ctx context.Context, sent *net.Request, preview *net.Response) (*Result, error) {
	submission := c.savingSubmission(sent, preview)
	if submission == nil {
		return c.conclude(ctx, sent, false, preview, nil)
	}
	rendered, err := c.replaced.composer.(*formChange).addressed(submission)
	if err != nil {
		return nil, err
	}
	rendered.Header.Set("Referer", address.Bare(sent.URL))
	c.hide(preview.Cookies)
	c.cookies, c.lastPage = preview.Cookies, preview
	save := &net.Change{Request: *c.outgoing(rendered)}
	resp, err := c.Net.SendOnce(ctx, save)
	return c.conclude(ctx, &save.Request, false, resp, err)
}

// savingSubmission returns what saves the form that a preview shows, or nil unless
// that goes where the preview went and holds all that the person approved.
func (c *call) savingSubmission(sent *net.Request, preview *net.Response) *form.Submission {
	shown := answerOf(preview).HTML()
	if preview.Status != http.StatusOK || shown == nil {
		return nil
	}
	first := c.replaced.composer.(*formChange)
	approved, err := first.fill(c.edited)
	if err != nil {
		return nil
	}
	for _, f := range form.All(shown) {
		button := f.MainButton()
		if button == nil || button.Kind != form.Save || !first.isKeptIn(f, approved) {
			continue
		}
		submission, err := f.Submit(button)
		if err == nil && submission.Method == sent.Method && address.Bare(submission.URL) == address.Bare(sent.URL) {
			return submission
		}
	}
	return nil
}

// isKeptIn reports whether next holds the texts and the choices of approved.
func (f *formChange) isKeptIn(next, approved *form.Form) bool {
	for _, input := range f.inputs {
		ours, theirs := approved.Field(input.Value), next.Field(input.Value)
		if ours == nil || ours.IsEmpty() {
			continue
		}
		if theirs == nil || oneLine(jsontree.Strings(ours.Values)) != oneLine(jsontree.Strings(theirs.Values)) {
			return false
		}
	}
	return true
}
