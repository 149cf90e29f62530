package runtime

import (
	"context"
	"html"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/itda-go/itda/runtime/internal/paging"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

// secondLook is how long a site is given to finish a change that does not show.
const secondLook = 4 * time.Second

// An observation is what the confirm read shows at one moment.
type observation struct {
	values []string          // those that confirm compares with its subject
	ids    map[string]string // each record's value by its id, where records have one
	total  *int
	isAll  bool // the list has no records but these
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

// observe runs the change's confirm read. It returns nil if there is none or it fails.
func (c *call) observe(ctx context.Context) *observation {
	if !c.hasSubject() {
		return nil
	}
	confirm := c.op.Confirm
	p, err := c.readFor(ctx, confirm.Read, c.values.Args(confirm.Args))
	if types.CodeOf(err) == types.NotFound { // the record that the change would make
		return observationOf(confirm, nil)
	}
	if err != nil {
		return nil
	}
	return observationOf(confirm, p)
}

// confirmsByCurrent reports whether the confirm read is the very one that the change
// looks with. The last look then serves as the observation before it.
func (c *call) confirmsByCurrent() bool {
	current, confirm := c.op.Current, c.op.Confirm
	if current == nil || !c.hasSubject() || current.Read != confirm.Read {
		return false
	}
	return jsontree.Text(c.values.Args(current.Args)) == jsontree.Text(c.values.Args(confirm.Args))
}

// observationOf returns what p shows. A nil p stands for a record that does not exist.
func observationOf(confirm *spec.Confirm, p *paging.Page) *observation {
	if p == nil {
		return &observation{isAll: true}
	}
	o := &observation{total: p.Total(), isAll: !confirmsInList(confirm) || !p.MayGoOn()}
	for _, value := range jsontree.FindAll(p.Data, confirm.Match.Pointer) {
		o.values = append(o.values, oneLine(value))
	}
	o.ids = idsBeside(p.Data, confirm.Match.Pointer)
	return o
}

func confirmsInList(confirm *spec.Confirm) bool {
	return slices.Contains(jsontree.Split(confirm.Match.Pointer), "*")
}

// oneLine is how a page would show v: sites trim and fold white space.
func oneLine(v jsontree.Value) string { return strings.Join(strings.Fields(jsontree.Text(v)), " ") }

// wording leaves out what sites restyle, such as quotes, dashes and letter case.
func wording(s string) string {
	if said := words.Of(html.UnescapeString(s)); !said.IsEmpty() {
		return string(said)
	}
	return s
}

func (o *observation) count(subject string, spell func(string) string) int {
	n, subject := 0, spell(subject)
	for _, value := range o.values {
		if spell(value) == subject {
			n++
		}
	}
	return n
}

// gained reports whether o has subject more often than before did. It counts,
// because an older record may have the same title.
func (o *observation) gained(subject string, before *observation) bool {
	return slices.ContainsFunc([]func(string) string{strings.TrimSpace, wording}, func(spell func(string) string) bool {
		return o.count(subject, spell) > before.count(subject, spell)
	})
}

// compare says what two observations show of the change. To show that it has not
// landed, nothing may have moved, and no record may be out of sight.
func (c *call) compare(before, after *observation) string {
	if before == nil || after == nil {
		return types.Undecided
	}
	confirm := c.op.Confirm
	sameTotal := before.total != nil && after.total != nil && *before.total == *after.total
	wasSoAlready := !confirmsInList(confirm) && before.count(c.subject(), wording) > 0
	switch {
	case after.gained(c.subject(), before):
		return types.Landed
	case !slices.Equal(before.values, after.values), !after.isAll && !sameTotal, wasSoAlready, c.confirmsBySearch():
		return types.Undecided
	}
	return types.NotLanded
}

// confirmsBySearch reports whether the confirm read is a search, by its path or
// by its arguments. An index may lag behind by minutes.
func (c *call) confirmsBySearch() bool {
	confirm := c.op.Confirm
	_, name, _ := strings.Cut(confirm.Match.From, ".")
	asksForSubject := slices.ContainsFunc(confirm.Args, func(arg spec.Pair) bool {
		return slices.Contains(spec.Placeholders(arg.Value), name)
	})
	isSearchRoute := slices.Contains(text.Words(c.spec.Operation(confirm.Read).Path), "search")
	return confirmsInList(confirm) && (asksForSubject || isSearchRoute)
}

// lands reports whether the confirm read shows the change now.
func (c *call) lands(ctx context.Context, before *observation) bool {
	return before != nil && c.compare(before, c.observe(ctx)) == types.Landed
}

// confirm looks for a change that has left. unknown is the error that it ended
// with, or nil. It returns nil if there is nothing to look with.
func (c *call) confirm(ctx context.Context, before *observation, unknown *types.Error) *types.OutcomeCheck {
	if c.subject() == "" {
		return c.confirmByRecord(ctx)
	}
	check := &types.OutcomeCheck{Read: c.op.Confirm.Read, Result: types.Undecided}
	if before == nil {
		return check
	}
	check.Result = c.compare(before, c.observe(ctx))
	isSettled := check.Result == types.Landed || check.Result == types.Undecided && unknown == nil
	if !isSettled && c.Clock.Sleep(ctx, secondLook) == nil {
		check.Result = c.compare(before, c.observe(ctx))
	}
	if check.Result == types.NotLanded && mayStillBeWorking(unknown) {
		check.Result = types.Undecided
	}
	return check
}

// mayStillBeWorking reports whether the wait for an answer ran out, at itda or at a gateway.
func mayStillBeWorking(unknown *types.Error) bool {
	return unknown != nil && (unknown.Reason == "timeout" || unknown.UpstreamStatus == http.StatusGatewayTimeout)
}

// confirmByRecord looks at the form or the record that a change has replaced. It
// returns nil unless that now has the values which were sent, and lacked them before.
func (c *call) confirmByRecord(ctx context.Context) *types.OutcomeCheck {
	if c.replaced == nil || c.replaced.has(c.edited) {
		return nil
	}
	again := *c // looking resets what the log is told
	now, err := again.look(ctx)
	if err != nil || now.missing || !now.has(c.edited) && !now.hasRespelled(c.edited, c.replaced) {
		return nil
	}
	if c.op.Current != nil {
		return &types.OutcomeCheck{Read: c.op.Current.Read, Result: types.Landed}
	}
	return &types.OutcomeCheck{Read: formRead, Result: types.Landed}
}

// leftFormAsItWas reports whether a record's form has all the values that it had before an edit.
func (c *call) leftFormAsItWas(ctx context.Context) bool {
	if c.replaced == nil || c.replaced.has(c.edited) {
		return false
	}
	before, isForm := c.replaced.composer.(*formChange)
	// A New form is blank again whatever has happened.
	if !isForm || !before.found.Overwrites(before.pressed) || strings.HasPrefix(c.op.Name, "create-") && !before.found.HasText() {
		return false
	}
	again := *c // looking resets what the log is told
	now, err := again.look(ctx)
	return err == nil && slices.EqualFunc(before.found.Fields, now.composer.(*formChange).found.Fields, func(was, is *form.Field) bool {
		return was.IsToken() || slices.Equal(was.Values, is.Values)
	})
}

// has reports whether s has each of the given values that it shows at all.
func (s *snapshot) has(values jsontree.Object) bool {
	for _, input := range values {
		present := s.value(input.Key)
		if present == nil || oneLine(present.value) == oneLine(input.Value) {
			continue
		}
		f, isForm := s.composer.(*formChange)
		if !isForm || oneLine(f.found.Field(f.fieldOf(input.Key)).Shown()) != oneLine(input.Value) { // a choice's label
			return false
		}
	}
	return !s.missing
}

// hasRespelled reports whether a form has moved since before in each field that was
// to change. A site may store 7.5 as 7.50, or a date in its own way.
func (s *snapshot) hasRespelled(values jsontree.Object, before *snapshot) bool {
	if _, isForm := s.composer.(*formChange); !isForm {
		return false
	}
	return !slices.ContainsFunc(values, func(input jsontree.Member) bool {
		was, is := before.value(input.Key), s.value(input.Key)
		isUnmoved := was != nil && is != nil && oneLine(was.value) == oneLine(is.value)
		return isUnmoved && !s.has(jsontree.Object{input})
	})
}
