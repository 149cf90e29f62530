package approval

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

const (
	screenLines = 22
	// Of what is removed, the start and the end are shown. What is added is shown whole.
	removedLines    = 8
	removedLineSize = 400
	maxLabel        = 60
	maxRecordName   = 120
)

// Review returns all that a person needs to decide, safe to print. For a change
// with a [Difference] that is what differs, and [Approval.RawRequest] has the
// rest. The address comes last, so that a long input cannot scroll it away from
// the question.
func (a *Approval) Review() string {
	var w writer
	switch {
	case a.IsBatch():
		w.batch(a)
	case a.Difference != nil:
		w.difference(a)
	default:
		w.inputs(a)
	}
	return w.String()
}

// Brief is [Approval.Review] for a place that shows only a few lines. It has all
// that the change sets and each warning, but not the address or the account.
func (a *Approval) Brief() string {
	var w writer
	switch {
	case a.IsBatch():
		w.items(a)
	case a.Difference != nil:
		w.warnings(a)
		w.line("%s", headline(a))
		w.fields(a)
	default:
		w.action(a)
		w.givenInputs(a)
		w.entry("file", a.Request.File)
	}
	return w.String()
}

// RawRequest returns the request as it would go, less credentials and the site's
// secrets, safe to print.
func (a *Approval) RawRequest() string {
	var w writer
	if a.IsBatch() {
		w.rawItems(a)
		return w.String()
	}
	w.request(a.Request)
	w.address(a)
	return w.String()
}

// Warnings returns what should make a person think twice, the gravest first.
// Those of a batch are with its items.
func (a *Approval) Warnings() []string {
	var warnings []string
	if a.Difference != nil {
		for _, f := range a.Difference.Fields {
			if f.ShrinksMuch() {
				warnings = append(warnings, shrinking(f))
			}
		}
		if question := a.Difference.Confirms; question != "" {
			warnings = append(warnings, "this also says yes when the site asks “"+question+"”")
		}
		if unread := a.Difference.Unread; unread != nil {
			const format = "the page's scripts fill in %s, and itda does not run them; what the record has there may be cleared"
			warnings = append(warnings, fmt.Sprintf(format, text.Line(strings.Join(unread, ", "), 4*maxLabel)))
		}
	}
	switch a.PreviousOutcome {
	case types.Landed:
		warnings = append(warnings, "this same change has already landed; approving applies it again")
	case types.Undecided:
		warnings = append(warnings, "this same change was sent before and may have landed; check the site first")
	}
	if a.Unkept != nil {
		const format = "a PUT replaces the record, and itda cannot read these inputs' present values, so they may be cleared: %s"
		warnings = append(warnings, fmt.Sprintf(format, strings.Join(a.Unkept, ", ")))
	}
	if a.Blind {
		warnings = append(warnings, "this action does not read the record first, so fields that are left out may be cleared")
	}
	return warnings
}

func shrinking(f Field) string {
	before, after := f.Text.OldSize, f.Text.NewSize
	const format = "%s shrinks by %d%%, from %d to %d characters"
	return fmt.Sprintf(format, labelOf(f), 100*(before-after)/before, before, after)
}

func labelOf(f Field) string { return text.Line(f.Label, maxLabel) }

// A writer words a review. All that a site or an agent wrote is escaped, and no
// line break in it can start a line of the review's own.
type writer struct {
	strings.Builder
	indent string
}

func (w *writer) line(format string, args ...any) {
	w.WriteString(w.indent + text.Printable(fmt.Sprintf(format, args...)) + "\n")
}

// entry writes a value, if there is one, after a label.
func (w *writer) entry(label, value string) {
	if value == "" {
		return
	}
	lines := strings.Split(value, "\n")
	w.line("  %-8s %s", label, lines[0])
	for _, more := range lines[1:] {
		w.line("  %8s | %s", "", more)
	}
}

func (w *writer) action(a *Approval) {
	w.line("%s", strings.TrimSuffix(a.Site+"."+a.Action+": "+a.Desc, ": "))
	if a.Reclassified != "" {
		w.entry("note", "declared a read, but counts as a change: "+a.Reclassified)
	}
}

func (w *writer) address(a *Approval) {
	w.line("%s %s %s", a.Request.Method, a.Request.URL, a.Sender())
}

// Sender says who a change goes as, such as "as account work".
func (a *Approval) Sender() string {
	if a.Request.Anonymous {
		return "without signing in (account " + a.Account + ")"
	}
	return "as account " + a.Account
}

func (w *writer) request(r Request) {
	w.entry("file", r.File)
	for _, step := range r.Steps {
		w.entry("first", step)
	}
	for _, header := range r.Headers {
		w.entry("header", header)
	}
	w.entry("body", r.Body)
}

// inputs words a change that has no record to be compared with.
func (w *writer) inputs(a *Approval) {
	w.action(a)
	w.givenInputs(a)
	w.request(a.Request)
	w.address(a)
}

func (w *writer) givenInputs(a *Approval) {
	for _, warning := range a.Warnings() {
		w.entry("warning", warning)
	}
	for _, input := range a.Inputs {
		w.entry("input", input.Key+" = "+spelled(a, input))
	}
}

// Fields returns what a change sets: those of its [Difference], or else its inputs.
func (a *Approval) Fields() []Field {
	if a.Difference != nil {
		return a.Difference.Fields
	}
	var fields []Field
	for _, input := range a.Inputs {
		fields = append(fields, Field{Label: input.Key, New: spelled(a, input)})
	}
	return fields
}

func spelled(a *Approval, input jsontree.Member) string {
	if input.Value == nil {
		return "null"
	}
	return cmp.Or(a.Names[input.Key], jsontree.Text(input.Value))
}

// difference starts with what matters most: some clients show only three lines.
func (w *writer) difference(a *Approval) {
	w.warnings(a)
	w.line("%s", headline(a))
	w.fields(a)
	w.action(a)
	if w.hasScrolled() {
		w.warnings(a)
	}
	w.address(a)
}

func (w *writer) hasScrolled() bool { return strings.Count(w.String(), "\n") > screenLines }

func (w *writer) fields(a *Approval) {
	d := a.Difference
	var same []string
	for _, f := range d.Fields {
		if f.IsSame() {
			same = append(same, labelOf(f))
		} else {
			w.field(f)
		}
	}
	if same != nil {
		w.line("  unchanged: %s", strings.Join(same, ", "))
	}
	if a.Request.File != "" {
		w.line("  file: %s", a.Request.File)
	}
	if d.SavesNext {
		w.line("  presses “%s”, and then saves from the preview", text.Line(d.Button, maxLabel))
	} else if d.Button != "" {
		w.line("  presses “%s”", text.Line(d.Button, maxLabel))
	}
}

func (w *writer) warnings(a *Approval) {
	for _, warning := range a.Warnings() {
		w.line("Warning: %s", warning)
	}
}

// RecordName names the record of a change that has a [Difference], with the inputs
// that say which one it is. It is not escaped.
func (a *Approval) RecordName() string {
	d := a.Difference
	var keys []string
	for _, name := range d.Keys {
		value, given := a.Inputs.Get(name)
		if given && jsontree.Text(value) != d.Record {
			keys = append(keys, name+" "+jsontree.Text(value))
		}
	}
	name, which := text.Line(d.Record, maxRecordName), strings.Join(keys, ", ")
	if name != "" && which != "" {
		name += " (" + which + ")"
	}
	return cmp.Or(name, which, "the record")
}

func headline(a *Approval) string {
	d, name := a.Difference, a.RecordName()
	switch {
	case d.Creates:
		return "Create on " + a.Site + ", where it does not exist yet: " + name
	case d.Deletes:
		return "Delete on " + a.Site + ": " + name
	}
	return "On " + a.Site + ": " + name
}

func (w *writer) field(f Field) {
	switch {
	case f.Text != nil:
		w.line("  %s: %d → %d characters", labelOf(f), f.Text.OldSize, f.Text.NewSize)
		for _, p := range f.Text.Passages {
			w.passage(p)
		}
	case f.Replaces:
		w.line("  %s: %s → %s", labelOf(f), orEmpty(f.Old), orEmpty(f.New))
	default:
		lines := strings.Split(orEmpty(f.New), "\n")
		w.line("  %s: %s", labelOf(f), lines[0])
		for _, more := range lines[1:] {
			w.line("    | %s", more)
		}
	}
}

func orEmpty(s string) string { return cmp.Or(s, "(empty)") }

func (w *writer) passage(p Passage) {
	w.line("    line %d", p.Line)
	removed := splitLines(p.Before + p.Removed + p.After)
	if skipped := len(removed) - removedLines; skipped > 1 {
		w.removed(removed[:removedLines/2])
		w.line("    (%d more lines are removed)", skipped)
		removed = removed[len(removed)-removedLines/2:]
	}
	w.removed(removed)
	for _, line := range splitLines(p.Before + p.Added + p.After) {
		w.line("    + %s", strings.TrimSuffix(line, "\n"))
	}
}

func (w *writer) removed(lines []string) {
	const half = removedLineSize / 2
	for _, line := range lines {
		runes := []rune(strings.TrimSuffix(line, "\n"))
		if len(runes) <= 2*removedLineSize {
			w.line("    - %s", string(runes))
			continue
		}
		start, end := string(runes[:half]), string(runes[len(runes)-half:])
		w.line("    - %s (%d more characters) %s", start, len(runes)-removedLineSize, end)
	}
}
