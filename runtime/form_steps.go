package runtime

import (
	"context"
	"net/http"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/internal/outcome"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
)

func confirmOption() option {
	return option{
		input: spec.Input{Name: "confirm", Type: spec.String, Desc: "The site's question, to say yes to it"},
		appliesTo: func(op *spec.Operation, _ bool) bool {
			return op.LooksFirst() && op.Current == nil && !savesFromPreview(op)
		},
		isFor: "a change that sends a page's form with no preview",
		isSet: func(r *Request) bool { return r.Confirm != "" },
		set: func(r *Request, given jsontree.Value) error {
			r.Confirm = jsontree.Text(given)
			return nil
		},
	}
}

func savesFromPreview(op *spec.Operation) bool { return op.Form != nil && op.Form.Preview }

// question returns the one that the person approves a yes to, as the review shows it, or "".
func (c *call) question() string { return outcome.QuestionIn(c.quote(c.req.Confirm)) }

// secondStep returns the approved form with which the site's answer lets a change be finished, or nil.
func (c *call) secondStep(sent *net.Request, resp *net.Response, err error) *form.Submission {
	savesNext := savesFromPreview(c.op)
	if err != nil || resp.Status != http.StatusOK || !savesNext && c.question() == "" {
		return nil
	}
	shown := answerOf(resp).HTML()
	switch {
	case shown == nil:
		return nil
	case savesNext:
		return c.savingSubmission(sent, shown)
	}
	verdict := c.describeChange(sent).JudgePage(shown)
	if c.quote(verdict.Question) != c.question() {
		return nil
	}
	return verdict.Yes
}

// sendSecondStep sends step from the page that answered the first. The approval was
// spent on that, so this too is sent at most once.
func (c *call) sendSecondStep(ctx context.Context, step *form.Submission, from *net.Response) (*Result, error) {
	rendered, err := c.replaced.composer.(*formChange).addressed(step)
	if err != nil {
		return nil, err
	}
	rendered.Header.Set("Referer", address.Bare(from.URL))
	c.hide(from.Cookies)
	if c.cookies = from.Cookies; c.question() == "" { // a question that comes again must count as new
		c.lastPage = from
	}
	second := &net.Change{Request: *c.outgoing(rendered)}
	resp, err := c.Net.SendOnce(ctx, second)
	return c.conclude(ctx, &second.Request, false, resp, err)
}

// savingSubmission returns what saves the form that a preview shows, or nil unless
// that goes where the preview went and holds all that the person approved.
func (c *call) savingSubmission(sent *net.Request, shown *page.Page) *form.Submission {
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
