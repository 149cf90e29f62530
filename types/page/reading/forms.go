package reading

import (
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/text"
)

// A Form is what a person sees of a form.
type Form struct {
	ID      string       `json:"id"`
	Purpose form.Purpose `json:"purpose"`
	Fields  []Field      `json:"fields"`
	Buttons []Button     `json:"buttons"`
}

// A Field is a control that a person can fill in, under the site's own name.
type Field struct {
	Name     string         `json:"name"`
	Label    string         `json:"label"`
	Type     string         `json:"type"`
	Value    jsontree.Value `json:"value,omitempty"` // nil for a password
	Choices  []form.Choice  `json:"choices,omitempty"`
	Required bool           `json:"required,omitempty"`
}

// A Button sends its form.
type Button struct {
	ID    string `json:"id"`
	Label string `json:"label"`
}

func formsOf(p *page.Page) []Form {
	forms := []Form{}
	for _, f := range form.All(p) {
		shown := Form{ID: f.ID, Purpose: f.Purpose(), Fields: []Field{}, Buttons: []Button{}}
		for _, field := range f.Fields {
			if !field.Hidden {
				shown.Fields = append(shown.Fields, fieldOf(field))
			}
		}
		for _, button := range f.Buttons {
			shown.Buttons = append(shown.Buttons, Button{ID: button.ID, Label: oneLine(button.Label)})
		}
		if len(shown.Fields)+len(shown.Buttons) > 0 {
			forms = append(forms, shown)
		}
	}
	return forms
}

func fieldOf(f *form.Field) Field {
	field := Field{Name: f.Name, Label: oneLine(f.Label), Type: f.Type, Required: f.Required}
	if !f.IsToggle() {
		for _, choice := range f.Choices {
			field.Choices = append(field.Choices, form.Choice{Value: choice.Value, Label: oneLine(choice.Label)})
		}
	}
	value, isText := f.Value().(jsontree.String)
	switch {
	case f.Type == "password":
	case !isText:
		field.Value = f.Value()
	case redact.IsSecret(f.Label, string(value)), redact.IsSecret(f.Name, string(value)):
		field.Value = jsontree.String(redact.Private)
	default:
		field.Value = jsontree.String(withoutSecrets(text.Visible(string(value))))
	}
	return field
}
