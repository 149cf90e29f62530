package form

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/words"
)

// A Field is all the controls of a form that share a name.
//
// A hidden control that shares its name with a visible one is that one's twin,
// which tells the site "none of these". It is always sent, and is no part of Values.
type Field struct {
	Node     *html.Node // its first control
	Name     string     // as the site knows it
	Label    string     // as a person sees it
	Type     string     // an input's type, "select" or "textarea"
	Values   []string   // present ones; a text area's lines end in LF
	Choices  []Choice   // of a select, radio buttons or checkboxes
	Required bool
	Multiple bool // takes several values
	ReadOnly bool
	Hidden   bool // not for people: of type hidden, or a trap for robots
	Unseen   bool // out of view until a script shows it, if ever
	Unnamed  bool // its Name is only its label; see [Form.WithUnnamed]

	controls []*control // less the twins
	filled   bool       // Values came from a caller
}

// A Choice is one value that a field offers.
type Choice struct {
	Value string `json:"value"`
	Label string `json:"label"`
}

func newField(named []*control) *Field {
	first := named[max(0, slices.IndexFunc(named, func(c *control) bool { return c.kind != "hidden" }))]
	field := &Field{
		Node:     first.node,
		Name:     first.name,
		Label:    first.label,
		Type:     first.kind,
		ReadOnly: page.HasAttr(first.node, "readonly") && first.kind != "select" && !first.isBox(),
		Hidden:   first.kind == "hidden" || isTrap(first),
		Unseen:   first.unseen,
	}
	for _, c := range named {
		if c.kind == first.kind {
			field.add(c)
		}
	}
	several := len(field.controls) > 1
	isMultiSelect := field.Type == "select" && page.HasAttr(first.node, "multiple")
	isListOfOne := field.Type == "checkbox" && strings.HasSuffix(field.Name, "[]")
	field.Multiple = several && field.Type != "radio" || isMultiSelect || isListOfOne
	if several && first.isBox() {
		field.Label = groupLabel(first.node)
	}
	return field
}

func (field *Field) add(c *control) {
	field.controls = append(field.controls, c)
	field.Values = append(field.Values, c.values...)
	field.Required = field.Required || page.HasAttr(c.node, "required") || page.Attr(c.node, "aria-required") == "true"
	if c.isBox() {
		field.Choices = append(field.Choices, Choice{Value: c.tickedValue(), Label: c.label})
	} else if field.Choices == nil { // selects that share a name offer the same
		field.Choices = c.choices
	}
}

// isTrap reports whether c is a line of text that only a robot would fill in.
// Other hidden controls are often shown through a script's own widget.
func isTrap(c *control) bool {
	isLine := (c.kind == "text" || c.kind == "email" || c.kind == "url") && kindOf(c.node) != "hidden"
	outOfReach := page.IsHidden(c.node) || page.Attr(c.node, "tabindex") == "-1"
	outOfReach = outOfReach || c.unseen && words.Of(c.name).Has(trapWords)
	return isLine && outOfReach && c.values[0] == ""
}

// IsToggle reports whether field is a single checkbox, whose value is true or false.
func (field *Field) IsToggle() bool { return field.Type == "checkbox" && !field.Multiple }

// HasChoices reports whether field takes only what it offers.
func (field *Field) HasChoices() bool {
	return field.Type == "select" || field.Type == "radio" || field.Type == "checkbox"
}

// IsEmpty reports whether field holds nothing now.
func (field *Field) IsEmpty() bool { return field.Text() == "" }

// Text returns the first of Values that is not empty, or "".
func (field *Field) Text() string { return cmp.Or(field.Values...) }

// Value returns the present value as [Form.Fill] takes it: a bool for a single
// checkbox, a list for a field with several values, and otherwise text.
func (field *Field) Value() jsontree.Value { return field.shape(field.Values) }

// Shown returns [Field.Value] with each choice's label in place of its value.
func (field *Field) Shown() jsontree.Value {
	labels := map[string]string{}
	for _, choice := range slices.Backward(field.Choices) {
		labels[choice.Value] = choice.Label
	}
	shown := make([]string, len(field.Values))
	for i, value := range field.Values {
		shown[i] = cmp.Or(labels[value], value)
	}
	return field.shape(shown)
}

func (field *Field) shape(values []string) jsontree.Value {
	switch {
	case field.IsToggle():
		return jsontree.Bool(len(values) > 0)
	case field.Multiple:
		return jsontree.Strings(values)
	}
	return jsontree.String(cmp.Or(values...))
}
