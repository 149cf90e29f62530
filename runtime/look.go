package runtime

import (
	"context"
	"slices"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/runtime/internal/lastread"
	"github.com/itda-go/itda/runtime/internal/paging"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// A snapshot is what a change would replace, as the site has it at one moment. A
// change takes one for its review, and another just before it is sent.
type snapshot struct {
	composer
	given   jsontree.Object // what the caller sets, under the names that values have
	values  []presentValue
	unknown []string     // the inputs of a PUT whose present values the site does not show
	missing bool         // the site has no such record
	read    *paging.Page // what the current read returned, if it found the record
	// outline is all else that an approval depends on, such as where a form goes.
	outline string
	answer  jsontree.Value // the site's to the change, before any cut or redaction
}

// A composer makes a change out of what the site has and what the caller wants.
// There is one for a page's form, and one for a record that a read gives.
type composer interface {
	// request returns the change to send, and whether it is GraphQL.
	request(ctx context.Context, sent jsontree.Object) (req *spec.Request, isGraphQL bool, err error)
	// review returns the same change as a person sees it.
	review(ctx context.Context, want wanted) (*approval.Difference, approval.Request, error)
}

// A presentValue is what the site has for one input.
type presentValue struct {
	input  string
	value  jsontree.Value
	shown  jsontree.Value // with its secrets hidden
	isText bool           // free text, as opposed to a choice, a number or a list
	place  lastread.Place
	// mustCarry says that the site has cleared it before, when a change left it out.
	mustCarry bool
}

// wanted is the values that a call sets, with its edits applied.
type wanted struct {
	sent  jsontree.Object
	shown jsontree.Object // with the site's secrets hidden
}

func (s *snapshot) value(input string) *presentValue {
	if i := slices.IndexFunc(s.values, func(v presentValue) bool { return v.input == input }); i >= 0 {
		return &s.values[i]
	}
	return nil
}

// look takes a snapshot, or returns nil for an action that does not look first.
func (c *call) look(ctx context.Context) (s *snapshot, err error) {
	switch {
	case c.op.Form != nil:
		s, err = c.lookAtDeclaredForm(ctx)
	case c.op.AnyPage == spec.SendForm:
		s, err = c.lookAtNamedForm(ctx)
	case c.op.Current != nil:
		s, err = c.lookAtRecord(ctx)
	}
	if err == nil { // the log and the knowledge base are told of the change, not of this read
		c.record.HTTPStatus, c.attempted = 0, false
	}
	return s, err
}

// recordDigest covers what the person approves the replacement of. Other fields
// are not in it: they go as the site has them when the change is sent.
func (c *call) recordDigest(s *snapshot) string {
	parts := []string{s.outline}
	for _, present := range s.values {
		_, isGiven := s.given.Get(present.input)
		if isGiven || c.isEdited(present.input) {
			parts = append(parts, present.input, string(jsontree.Encode(present.value)))
		}
	}
	return c.DB.Digest(parts...)
}

// wantOf returns the values that the call sets in s.
func (c *call) wantOf(s *snapshot) (wanted, error) {
	if err := refuseHiddenValues(s); err != nil {
		return wanted{}, err
	}
	return applyEdits(s, c.req.Edits, c.redactor.Text)
}

// lookAgain returns the record as it is now, unless it has moved since the review.
func (c *call) lookAgain(ctx context.Context) (*snapshot, error) {
	s, err := c.look(ctx)
	if types.CodeOf(err) == types.NotFound { // it was there for the review
		s, err = &snapshot{outline: "gone"}, nil
	}
	if err != nil {
		return nil, err
	}
	return s, c.Approvals.CheckRecord(ctx, c.approvalRef(), c.recordDigest(s))
}

// refuseStaleTexts keeps a text that was written from an earlier read from
// undoing what someone has done since.
func (c *call) refuseStaleTexts(ctx context.Context, s *snapshot) error {
	for _, input := range s.given {
		present := s.value(input.Key)
		if present == nil || !present.isText || jsontree.Text(input.Value) == jsontree.Text(present.value) {
			continue
		}
		isStale, err := c.lastRead.IsStale(ctx, present.place, jsontree.Text(present.value))
		if err != nil {
			return err
		}
		if isStale {
			return c.staleText(input.Key)
		}
	}
	return nil
}

func (c *call) staleText(input string) error {
	const format = "%s has changed on the site since itda last returned it, and this would undo that; nothing was sent"
	err := types.Errorf(types.ApprovalExpired, format, input).With(types.Details{Reason: approval.ReasonRecordChanged})
	if c.op.Current == nil {
		return err.Fix("change passages with edits, or read the page again and start from what it has now")
	}
	read := remedy.Call(c.spec.Site.Name, c.op.Current.Read).As(c.account())
	for _, arg := range c.values.Args(c.op.Current.Args) {
		read = read.With("--" + arg.Key + "=" + jsontree.Text(arg.Value))
	}
	return err.Fix("change passages with edits, or start from the present text: %s", read)
}

// noteWritten records that the caller knows the texts that its own change has set.
func (c *call) noteWritten(ctx context.Context, s *snapshot, want wanted) {
	for _, input := range want.sent {
		if present := s.value(input.Key); present != nil && present.isText {
			// At worst the next change is told to read again.
			_ = c.lastRead.Advance(ctx, present.place, jsontree.Text(present.value), jsontree.Text(input.Value))
		}
	}
}
