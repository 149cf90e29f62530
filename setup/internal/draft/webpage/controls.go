package webpage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

const (
	maxInputs  = 100
	maxChoices = 50
)

// fieldInputs returns an input for each field that a person could fill in.
func (a *formAction) fieldInputs() []spec.Input {
	var inputs []spec.Input
	for _, field := range a.Fields {
		if row, isInRow := a.inlineRowOf(field); isInRow && row.isSpare || !a.isInput(field) {
			continue
		}
		if len(inputs) == maxInputs {
			a.drafter.LeaveOut("some fields of "+a.op.Path, fmt.Sprintf("an action takes %d at most", maxInputs))
			break
		}
		in := a.inputOf(field)
		isOfTrial := func(c form.Choice) bool { return strings.Contains(c.Value, Unfindable) }
		if madeUpName().MatchString(in.Name) || slices.ContainsFunc(field.Choices, isOfTrial) { // no caller could use it
			continue
		}
		if field.IsToggle() {
			in.Type, in.Enum, in.Choices = spec.Bool, nil, nil
		}
		inputs = append(inputs, in)
	}
	return inputs
}

var madeUpName = text.Pattern(`[0-9a-f]{24}`)

// rowTemplate marks the blank row that a script copies for each new one.
var rowTemplate = text.Pattern(`__prefix__|__name__|NEW_RECORD|\{\{.*\}\}`)

func (a *formAction) isInput(field *form.Field) bool {
	switch {
	case field.Hidden, field.ReadOnly, field.Type == "file", field.Type == "password", rowTemplate().MatchString(field.Name):
		return false
	case redact.IsCredentialName(field.Name):
		a.drafter.LeaveOut("the field "+field.Name+" of "+a.op.Path, "it is named like a credential")
		return false
	}
	return true
}

// inputOf returns the input for a field. It has nothing of the field's present value.
func (a *formAction) inputOf(field *form.Field) spec.Input {
	in := a.namedInput(field)
	in.List = field.Multiple
	in.Required = field.Required && field.IsEmpty() && !field.Unseen
	if field.Type == "range" || field.Type == "number" && field.Required { // any other is cleared by ""
		in.Type = spec.Int
		if strings.ContainsAny(page.Attr(field.Node, "step"), ".a") { // 0.01 or any
			in.Type = spec.Float
		}
	}
	if !a.drafter.keepValues || a.picksRecords(field) {
		return in
	}
	if label := text.Line(field.Label, 60); text.Fold(label) != text.Fold(in.Name) {
		in.Desc = text.Printable(label)
	}
	if format := dateFormatOf(field); format != "" && !strings.Contains(in.Desc, format) {
		in.Desc = strings.TrimPrefix(in.Desc+", as "+format, ", ")
	}
	if field.LooksUpChoices() {
		in.Desc = strings.TrimPrefix(in.Desc+", by its id", ", ")
		return in
	}
	setChoices(&in, field.Choices)
	return in
}

var dateFormat = text.Pattern(`(?i)\b(dd|gg|jj|tt|mm|yyyy|jjjj|aaaa)[./-](dd|jj|tt|mm)[./-](dd|jj|yy|yyyy|jjjj|aaaa)\b( hh:mm(:ss)?)?`)

// dateFormatOf returns how a line of text wants its date, as it says itself or the text after it does, or "".
func dateFormatOf(field *form.Field) string {
	if field.Type != "text" {
		return ""
	}
	said := page.Attr(field.Node, "placeholder") + " " + page.Attr(field.Node, "data-date-format")
	return dateFormat().FindString(said + " " + page.Shown(page.After(field.Node)...))
}

// namedInput calls a field by its label if its own name has a number in it, as
// custom[7] and title[0][value] have, or if it has none.
func (a *formAction) namedInput(field *form.Field) spec.Input {
	name := strings.ReplaceAll(draft.ID(strings.ToLower(text.Line(field.Label, 30))), "-", "_")
	if row, isInRow := a.inlineRowOf(field); isInRow {
		name = row.inputName()
	}
	isNumbered := slices.ContainsFunc(text.Words(field.Name), route.IsNumber) && !datePart().MatchString(field.Name)
	if !isNumbered && !field.Unnamed || !a.drafter.keepValues || name == "" || a.taken[name] || a.op.Form == nil {
		return nameField(a.taken, a.Form, field)
	}
	in := a.taken.Input(name)
	in.Wire = field.Name
	return in
}

var (
	datePart     = text.Pattern(`(\w+)\(([1-6])i\)\]?$`) // ticket[due(2i)]
	firstOfGroup = text.Pattern(`^(\w+)\[0\]\[(\w+)\]$`) // where[0][column]
)

// partName returns the name of a field that is one part of a date or a condition, or "".
func partName(wire string) string {
	if m := datePart().FindStringSubmatch(wire); m != nil {
		return m[1] + "_" + []string{"year", "month", "day", "hour", "minute", "second"}[m[2][0]-'1']
	}
	if m := firstOfGroup().FindStringSubmatch(wire); m != nil {
		return m[1] + "_" + m[2]
	}
	return ""
}

// nameField calls issue[subject] subject. Where function[price] and fields[price]
// would both be price, that name is for the one that takes the value.
func nameField(taken draft.InputNames, f *form.Form, field *form.Field) spec.Input {
	if name := partName(field.Name); name != "" {
		in := taken.Input(name)
		in.Wire = field.Name
		return in
	}
	_, own, isNested := strings.Cut(field.Name, "[")
	givesWay := isNested && field.Type == "select" && slices.ContainsFunc(f.Fields, func(other *form.Field) bool {
		return other != field && !other.Hidden && other.Type != "select" && strings.HasSuffix(other.Name, "["+own)
	})
	if givesWay {
		return taken.Input(field.Name)
	}
	return taken.Field(field.Name)
}

// picksRecords reports whether field is a list's column of checkboxes, whose
// choices and labels are today's records.
func (a *formAction) picksRecords(field *form.Field) bool {
	n := a.source.tree.byHTML[field.Node]
	l := a.source.list
	isInRow := l != nil && n != nil && l.holds(n) && (l.table != nil || l.titles != nil) // and not only beside its label
	isColumn := isInRow && !a.isInList() || words.Of(field.Name).Has(words.Delete)
	return isColumn && field.Type == "checkbox" && field.Multiple && route.IsID(field.Choices[0].Value)
}

// setChoices gives in the values that a field offers, with their labels where those say more.
func setChoices(in *spec.Input, choices []form.Choice) {
	isUnfit := func(c form.Choice) bool { return redact.LooksSecret(c.Value) || spec.Placeholders(c.Value) != nil }
	if len(choices) > maxChoices || slices.ContainsFunc(choices, isUnfit) {
		return
	}
	var pairs []spec.Pair
	labelled := false
	for _, choice := range choices {
		if slices.ContainsFunc(pairs, func(p spec.Pair) bool { return p.Name == choice.Value }) {
			continue
		}
		label := text.Printable(text.Line(choice.Label, 60))
		if choice.Value == "" || text.Fold(label) == "" {
			label = choice.Value
		}
		labelled = labelled || text.Fold(label) != text.Fold(choice.Value)
		pairs = append(pairs, spec.Pair{Name: choice.Value, Value: label})
	}
	if in.Required {
		pairs = slices.DeleteFunc(pairs, func(p spec.Pair) bool { return p.Name == "" })
	}
	if labelled {
		in.Choices = pairs
		return
	}
	for _, p := range pairs {
		in.Enum = append(in.Enum, jsontree.String(p.Name))
	}
}
