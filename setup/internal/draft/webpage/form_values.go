package webpage

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/spec"
)

// addFormValues adds a field for each control of the form that edits the record,
// where the record's page is that form.
func (l *learner) addFormValues() {
	f := l.editForm()
	if f == nil {
		return
	}
	names := draft.InputNames{}
	isChecked := l.has("headline")
	for _, field := range shownFields(f) {
		value := spec.HTMLField{Name: nameField(names, f, field).Name, Selector: f.Selector(), Control: field.Name}
		value.Required = !isChecked && field.Type == "text" && !field.IsEmpty()
		isChecked = isChecked || value.Required
		l.add(value)
	}
}

// editForm returns the form of the first page that holds its record's values, or nil.
func (l *learner) editForm() *form.Form {
	first := l.pages[0]
	for _, f := range first.forms {
		n := first.tree.byHTML[f.Node]
		if n == nil || n.unseen || f.Purpose() != form.Change || n.weight < asideWeight && !f.HasText() { // as a choice of language is
			continue
		}
		if !first.compared {
			if first.holdsRecord(f) {
				return f
			}
			continue
		}
		other, err := form.Find(l.pages[1].page, f.Selector())
		if err == nil && slices.ContainsFunc(shownFields(f), func(ours *form.Field) bool {
			theirs := other.Field(ours.Name)
			return theirs != nil && !slices.Equal(ours.Values, theirs.Values)
		}) {
			return f
		}
	}
	return nil
}

// holdsRecord reports whether f has the record's title in it, or several texts.
func (p *recordPage) holdsRecord(f *form.Form) bool {
	texts := 0
	for _, field := range shownFields(f) {
		if field.HasChoices() || field.IsEmpty() {
			continue
		}
		if field.Text() == p.listedTitle {
			return true
		}
		texts++
	}
	return texts > 1
}

// shownFields returns the fields of f that show a person a value. A form that is
// wholly out of view has none.
func shownFields(f *form.Form) []*form.Field {
	fields := slices.DeleteFunc(slices.Clone(f.Fields), func(field *form.Field) bool {
		isTemplate := strings.Count(field.Name, "__") > 1 // for a row that a script adds: lines-__prefix__-price
		return isTemplate || field.Hidden || field.Type == "password" || field.Type == "file"
	})
	if all(fields, func(field *form.Field) bool { return field.Unseen }) {
		return nil
	}
	return fields
}
