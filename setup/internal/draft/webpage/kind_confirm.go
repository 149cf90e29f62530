package webpage

import (
	"slices"
	"strings"
	"unicode"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

// confirmInList has the list show whether create has landed, and what id the new record has.
func (k *kindDrafter) confirmInList(create *spec.Operation) {
	field, column := k.namingField()
	if create.Form == nil || column == "" || k.New.Record.ID != "" {
		return
	}
	var subject *spec.Input
	for place, in := range create.Inputs() {
		if place.Section() == "body" && in.WireName() == field {
			subject = in
		}
	}
	if subject == nil {
		return
	}
	confirm := &spec.Confirm{Read: k.list.Name}
	confirm.Match = spec.Match{Pointer: jsontree.Join("/items/*", column), From: "body." + subject.Name}
	pass := func(name, from string) {
		confirm.Args = append(confirm.Args, spec.Pair{Name: name, Value: "{{" + from + "}}"})
	}
	for _, scope := range create.Params {
		if _, in := k.list.Input(scope.Name); in != nil {
			pass(scope.Name, scope.Name)
		}
	}
	if len(confirm.Args) < len(k.list.RequiredInputs()) {
		return
	}
	// The new record may be on any page of a long list. But a search that the site
	// remembers would greet the person in their browser.
	if k.words != "" && !k.IsSticky {
		pass(k.words, subject.Name)
	}
	create.Confirm = confirm
}

// namingField returns the first text of the Edit form that the list shows too, and
// the list's name for it.
func (k *kindDrafter) namingField() (field, column string) {
	if k.Edit == nil {
		return "", ""
	}
	listed := k.listedRecord(k.Edit.Record)
	for _, f := range shownFields(k.Edit.Form) {
		value := strings.TrimSpace(f.Text())
		i := slices.IndexFunc(listed, func(m jsontree.Member) bool { return jsontree.Text(m.Value) == value })
		if i >= 0 && !f.HasChoices() && strings.ContainsFunc(value, unicode.IsLetter) {
			return f.Name, listed[i].Key
		}
	}
	return "", ""
}

// listedRecord returns what the list gives for a record, or nil.
func (k *kindDrafter) listedRecord(record Record) jsontree.Object {
	data, _ := k.list.source.Data(extract.Want{Response: k.list.Response}) // readList has checked it
	for _, item := range jsontree.FindAll(data, "/items/*") {
		fields, _ := item.(jsontree.Object)
		if id, _ := fields.Get("id"); jsontree.Text(id) == record.ID {
			return fields
		}
	}
	return nil
}
