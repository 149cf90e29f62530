package runtime

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/form/formdata"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/text"
)

func (f *formChange) review(ctx context.Context, want wanted) (*approval.Difference, approval.Request, error) {
	filled, err := f.fill(want.sent)
	if err != nil {
		return nil, approval.Request{}, err
	}
	unread := f.unreadFields(want.sent)
	if err := f.refuseLoss(unread); err != nil {
		return nil, approval.Request{}, err
	}
	hide := f.call.redactor.Text
	d := &approval.Difference{Record: hide(f.recordName()), Keys: f.keys, Button: hide(f.buttonLabel())}
	d.SavesNext = savesFromPreview(f.call.op)
	d.Confirms = f.call.question()
	d.Deletes = f.pressed != nil && f.pressed.Kind == form.Delete
	for _, input := range want.shown {
		before, after := f.found.Field(f.fieldOf(input.Key)), filled.Field(f.fieldOf(input.Key))
		if before.Type == "file" { // the review has a line of its own for it
			continue
		}
		label := hide(cmp.Or(before.Label, input.Key))
		d.Fields = append(d.Fields, f.compare(label, before, after, input.Value))
	}
	if f.passwords != nil {
		d.Fields = append(d.Fields, f.reviewPassword())
	}
	for _, field := range unread {
		d.Unread = append(d.Unread, hide(cmp.Or(field.Label, field.Name)))
	}
	request, err := f.describe(ctx, want.sent)
	request.Steps = []string{http.MethodGet + " " + f.page.URL.String()}
	return d, request, err
}

// recordName is the page's title. If that is the same for every record, the form's
// first line of text comes before it.
func (f *formChange) recordName() string {
	i := slices.IndexFunc(f.found.Fields, func(field *form.Field) bool {
		return field.Type == "text" && !field.Hidden && !field.Unseen && !field.IsEmpty()
	})
	if i < 0 || f.keys == nil {
		return f.title
	}
	name := f.spell(f.found.Fields[i])
	for _, field := range f.found.Fields {
		if field.Type == "text" && !field.IsEmpty() && strings.Contains(strings.ToLower(f.title), strings.ToLower(field.Text())) {
			return f.title
		}
	}
	return strings.TrimSuffix(text.Line(name, maxRecordName)+" - "+f.title, " - ")
}

const maxRecordName = 60

// compare shows choices by their labels, and text as the caller wrote it.
func (f *formChange) compare(label string, before, after *form.Field, written jsontree.Value) approval.Field {
	was := f.spell(before)
	if !before.HasChoices() || before.AwaitsChoices() {
		return approval.Replacing(label, was, spellValue(written))
	}
	will := f.spell(after)
	if was == will && !slices.Equal(before.Values, after.Values) { // two choices share a label
		was += " (" + spellValue(f.hide(before, before.Value())) + ")"
		will += " (" + spellValue(f.hide(after, after.Value())) + ")"
	}
	return approval.Replacing(label, was, will)
}

func (f *formChange) spell(field *form.Field) string {
	isBlankChoice := field.Type == "select" && field.IsEmpty() // its label is a prompt, or dashes
	if isBlankChoice {
		return ""
	}
	return spellValue(f.hide(field, field.Shown()))
}

func spellValue(v jsontree.Value) string {
	switch v {
	case jsontree.Bool(true):
		return "yes"
	case jsontree.Bool(false):
		return "no"
	}
	var parts []string
	for _, item := range itemsOf(v) {
		parts = append(parts, jsontree.Text(item))
	}
	return strings.Join(parts, ", ")
}

// hide returns a value of field without secrets.
func (f *formChange) hide(field *form.Field, v jsontree.Value) jsontree.Value {
	isSecret := field.IsToken() || field.Type == "password" || redact.IsSecret(field.Label, jsontree.Text(v))
	if isSecret && !field.IsToggle() && jsontree.Text(v) != "" {
		return jsontree.String(redact.Private)
	}
	named := f.call.redactor.JSON(jsontree.Object{{Key: field.Name, Value: v}})
	return named.(jsontree.Object)[0].Value
}

// describe returns the request for set as a review shows it: a field a line, and no secrets.
func (f *formChange) describe(ctx context.Context, set jsontree.Object) (approval.Request, error) {
	if f.isRehearsed {
		req, err := f.rehearse(ctx, set)
		if err != nil {
			return approval.Request{}, err
		}
		return f.describeRehearsed(req), nil
	}
	submission, err := f.submit(set)
	if err != nil {
		return approval.Request{}, err
	}
	shown := *submission
	shown.Entries = slices.Clone(submission.Entries)
	for i, entry := range shown.Entries {
		field := cmp.Or(f.found.Field(entry.Name), &form.Field{Name: entry.Name})
		shown.Entries[i].Value = jsontree.Text(f.hide(field, jsontree.String(entry.Value)))
	}
	req, err := f.addressed(&shown)
	if err != nil {
		return approval.Request{}, err
	}
	described := describeHead(req)
	described.URL = f.call.redactor.Text(described.URL)
	if req.Method != http.MethodGet {
		described.Body = formdata.Lines(shown.Entries)
	}
	return described, nil
}
