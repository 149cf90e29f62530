package runtime

import (
	"context"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

// A sighting is what the confirm read shows of a change's subject.
type sighting struct {
	values  []string // those that confirm compares with its subject
	more    bool     // the list goes on past this page
	total   *int
	records string // their digest
}

// subject returns the text that confirm looks for, or "" if there is none.
func (c *call) subject() string {
	if c.op.Confirm == nil {
		return ""
	}
	_, name, _ := strings.Cut(c.op.Confirm.Match.From, ".")
	_, in := c.op.Input(name)
	if edited, ok := c.edited.Get(in.Name); ok {
		return oneLine(edited)
	}
	return oneLine(c.values.Of(in))
}

// hasSubject is true also before edits have given the subject its text.
func (c *call) hasSubject() bool {
	if c.op.Confirm == nil {
		return false
	}
	_, name, _ := strings.Cut(c.op.Confirm.Match.From, ".")
	return c.subject() != "" || c.isEdited(name)
}

func (s *sighting) matches(subject string) int {
	count := 0
	for _, value := range s.values {
		if value == subject {
			count++
		}
	}
	return count
}

// sight runs the change's confirm read. It returns nil if there is none or it fails.
func (c *call) sight(ctx context.Context) *sighting {
	confirm := c.op.Confirm
	if !c.hasSubject() {
		return nil
	}
	p, err := c.readFor(ctx, confirm.Read, c.values.Args(confirm.Args))
	if err != nil {
		return nil
	}
	s := &sighting{total: p.Total(), records: string(jsontree.Encode(p.Records())), more: p.MayGoOn()}
	for _, value := range jsontree.FindAll(p.Data, confirm.Match.Pointer) {
		s.values = append(s.values, oneLine(value))
	}
	return s
}

// oneLine is how a page would show v: sites trim and fold white space.
func oneLine(v jsontree.Value) string { return strings.Join(strings.Fields(jsontree.Text(v)), " ") }

// confirm looks again after the change. It counts matches, because an older
// record may have the same title.
func (c *call) confirm(ctx context.Context, before *sighting) *types.OutcomeCheck {
	check := &types.OutcomeCheck{Read: c.op.Confirm.Read, Result: types.Undecided}
	switch after := c.sight(ctx); {
	case after == nil:
	case before == nil:
		if after.matches(c.subject()) == 0 && !after.more {
			check.Result = types.NotLanded
		}
	case after.matches(c.subject()) > before.matches(c.subject()):
		check.Result = types.Landed
	case !after.more, after.records == before.records && after.total != nil && before.total != nil && *after.total == *before.total:
		check.Result = types.NotLanded
	}
	return check
}

func withOutcomeCheck(e *types.Error, check *types.OutcomeCheck) error {
	switch e.OutcomeCheck = check; check.Result {
	case types.Landed:
		e.Fix("%s shows that it landed: tell the person, and do not ask for it again", check.Read)
	case types.NotLanded:
		e.Fix("%s shows no trace of it: the person may ask for a new approval", check.Read)
	}
	return e
}
