package form

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// Fill returns a copy of f in which the named fields have the given values, and
// all others are as the page has them.
//
// A single checkbox takes true or false, a field with several values takes a
// list, a choice goes by its value or its label, and a file field takes a path.
// Null clears a field. Hidden fields can be set too, so a caller that passes on
// names from outside must check [Field.Hidden] first.
func (f *Form) Fill(values jsontree.Object) (*Form, error) {
	filled := *f
	filled.Fields = slices.Clone(f.Fields)
	for _, given := range values {
		i := slices.IndexFunc(f.Fields, func(field *Field) bool { return field.Name == given.Key })
		if i < 0 {
			return nil, f.noSuchField(given.Key)
		}
		field := *f.Fields[i]
		taken, err := field.take(given.Value)
		if err != nil {
			name := text.Line(field.Name, 80)
			return nil, types.Errorf(types.BadRequest, "the field %s %w", name, err).
				Fix("correct %s and call again", name)
		}
		if !slices.Equal(taken, field.Values) {
			field.Values, field.filled = taken, true
		}
		filled.Fields[i] = &field
	}
	filled.clearNullMarks(values)
	return &filled, nil
}

func (f *Form) noSuchField(name string) error {
	var names []string
	for _, field := range f.Fields {
		if !field.Hidden {
			names = append(names, field.Name)
		}
	}
	return types.Errorf(types.BadRequest, "the form has no field %q%s", text.Line(name, 80), text.DidYouMean(name, names)).
		Fix("leave it out; the form's fields are %s", listed(names))
}

func listed(names []string) string { return text.Line(strings.Join(names, ", "), 400) }

// take returns the Values that field has once it is given v.
func (field *Field) take(v jsontree.Value) ([]string, error) {
	if field.IsToggle() {
		return field.takeToggle(v)
	}
	items, err := field.items(v)
	if err != nil {
		return nil, err
	}
	if field.HasChoices() {
		return field.takeChoices(items)
	}
	return field.takeTexts(items)
}

func (field *Field) takeToggle(v jsontree.Value) ([]string, error) {
	if v == nil {
		return nil, nil
	}
	box := field.Choices[0]
	ticked, err := spec.ConvertTo(spec.Bool, v)
	switch {
	case ticked == jsontree.Bool(true), err != nil && jsontree.Text(v) == box.Value:
		return []string{box.Value}, nil
	case err != nil:
		return nil, err
	}
	return nil, nil
}

// items returns v as texts, of which null has none.
func (field *Field) items(v jsontree.Value) ([]string, error) {
	if v == nil {
		return nil, nil
	}
	list, isList := v.(jsontree.Array)
	if !isList || !field.Multiple && len(list) > 1 {
		list = jsontree.Array{v}
	}
	items := make([]string, len(list))
	for i, item := range list {
		converted, err := spec.ConvertTo(spec.String, item)
		if err != nil {
			return nil, err
		}
		items[i] = jsontree.Text(converted)
	}
	return items, nil
}

func (field *Field) takeTexts(items []string) ([]string, error) {
	if len(items) > len(field.controls) {
		return nil, fmt.Errorf("takes %s at most", text.Count(len(field.controls), "value"))
	}
	values := make([]string, len(field.controls)) // a box that is left empty is still sent
	for i, item := range items {
		switch {
		case field.Type == "textarea":
			item = withLF(item)
		case field.Type != "hidden" && strings.ContainsAny(item, "\r\n"):
			return nil, errors.New("takes one line")
		case item != "" && field.controls[i].takesID && item != field.Values[i]:
			if err := checkID(item); err != nil {
				return nil, err
			}
		case item != "" && !isValid(field.Type, item):
			return nil, fmt.Errorf("must be written like %s", exampleOf(field.Type))
		}
		values[i] = item
	}
	if field.ReadOnly && !slices.Equal(values, field.Values) {
		return nil, errors.New("is read-only")
	}
	return values, nil
}

func (field *Field) takeChoices(items []string) ([]string, error) {
	isDropDown := field.Type == "select" && !field.Multiple
	if len(items) == 0 && isDropDown {
		items = []string{""} // it is cleared by its blank choice, if it has one
	}
	if !isDropDown && slices.Equal(items, []string{""}) && !field.offers("") {
		return nil, nil
	}
	if field.AwaitsChoices() { // only its scripts know what it offers
		return items, nil
	}
	var values []string
	for _, item := range items {
		value, err := field.choose(item)
		if err != nil && field.LooksUpChoices() {
			value, err = item, checkID(item)
		}
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	if field.LooksUpChoices() {
		return values, nil
	}
	if field.Type != "select" || len(field.controls) == 1 {
		return field.inPageOrder(values), nil
	}
	if len(values) > len(field.controls) {
		return nil, fmt.Errorf("takes %s at most", text.Count(len(field.controls), "value"))
	}
	return values, nil
}

// checkID keeps a name from being sent where only the site's lookup knows its id.
func checkID(item string) error {
	if address.IsID(item) {
		return nil
	}
	return errors.New("takes an id, since the page looks its choices up by script; find that in a list of them")
}

func (field *Field) offers(value string) bool {
	return slices.ContainsFunc(field.Choices, func(c Choice) bool { return c.Value == value })
}

// choose returns the value of the choice that item names. A value wins over a
// label, so that whatever [Field.Value] returns means the same when given back.
func (field *Field) choose(item string) (string, error) {
	if field.offers(item) {
		return item, nil
	}
	wanted := tidy(item)
	sameLabel := func(c Choice) bool { return tidy(c.Label) == wanted }
	alike := func(c Choice) bool {
		return strings.EqualFold(tidy(c.Label), wanted) || strings.EqualFold(c.Value, wanted)
	}
	for _, fits := range []func(Choice) bool{sameLabel, alike} {
		var values []string
		for _, choice := range field.Choices {
			if fits(choice) {
				values = append(values, choice.Value)
			}
		}
		switch values = slices.Compact(values); {
		case len(values) == 1:
			return values[0], nil
		case len(values) > 1:
			return "", fmt.Errorf("has several choices called %q; give one of the values %s", wanted, listed(values))
		}
	}
	return "", field.notOffered(item)
}

func (field *Field) notOffered(item string) error {
	var names []string
	for _, choice := range field.Choices {
		if name := cmp.Or(choice.Label, choice.Value); name != "" {
			names = append(names, name)
		}
	}
	return fmt.Errorf("must be one of %s%s", listed(names), text.DidYouMean(item, names))
}

// inPageOrder returns values once each, in the order in which field offers them.
func (field *Field) inPageOrder(values []string) []string {
	chosen := setOf(values)
	var ordered []string
	for _, choice := range field.Choices {
		if chosen[choice.Value] {
			ordered = append(ordered, choice.Value)
			delete(chosen, choice.Value)
		}
	}
	return ordered
}

func setOf(values []string) map[string]bool {
	set := make(map[string]bool, len(values))
	for _, value := range values {
		set[value] = true
	}
	return set
}
