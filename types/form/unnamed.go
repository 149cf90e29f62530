package form

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/words"
)

// A script that sends a form itself needs no names on its controls, nor even native
// ones. Such a control can still be worked in a browser, as a person would: by its label.

// WithUnnamed returns a copy of f with a field for each labelled control that a browser
// would not send. Those are [Field.Unnamed], and only a browser can fill them in.
func (f *Form) WithUnnamed() *Form {
	var added []*Field
	labels := map[string]int{}
	for _, field := range f.Fields {
		if field.Unnamed {
			return f
		}
		labels[field.Name]++
		if !field.Hidden && field.Label != field.Name {
			labels[field.Label]++
		}
	}
	for _, c := range f.unnamed() {
		field := newField([]*control{c})
		field.Name, field.Unnamed = c.label, true
		field.Required = field.Required || f.scanner.isStarred(c.node)
		isState := words.Of(c.label).Is(switchStates) || c.kind == "select" && c.label == field.Text()
		if c.label != "" && !isState && !field.Hidden && !field.Unseen && !field.ReadOnly {
			added = append(added, field)
			labels[c.label]++
		}
	}
	// A widget that stands for a named control has the same label.
	added = slices.DeleteFunc(added, func(field *Field) bool { return labels[field.Label] > 1 })
	whole := *f
	whole.Fields = slices.Concat(f.Fields, added)
	return &whole
}

// These say how a switch stands, and not what it is for.
var switchStates = words.NewList(`yes no on off`)

// unnamed returns the native controls of f that have no name, and those that only have a role.
func (f *Form) unnamed() []*control {
	var found []*control
	for _, c := range f.controls {
		isPlain := !slices.Contains([]string{"hidden", "radio", "file", "password", "search"}, c.kind) && !c.isButton()
		if c.name == "" && isPlain && !page.HasAttr(c.node, "role") && !backsWidget(c.node) {
			found = append(found, c)
		}
	}
	for n := range f.Node.Descendants() {
		if c := f.scanner.widgetAt(n); c != nil {
			found = append(found, c)
		}
	}
	return found
}

func backsWidget(n *html.Node) bool {
	for above := n; above != nil && !page.Is(above, atom.Form); above = above.Parent {
		if page.Attr(above, "aria-hidden") == "true" {
			return true
		}
	}
	return false
}

// widgetAt returns n as a control, if its role makes it one and nothing sends its value.
func (s *scanner) widgetAt(n *html.Node) *control {
	c := &control{node: n, kind: "select"}
	switch role := page.Attr(n, "role"); {
	case role == "checkbox" || role == "switch":
		if c.kind = "checkbox"; isTicked(n) {
			c.values = []string{c.tickedValue()}
		}
	case role == "radiogroup":
		if c.choices, c.values = s.radiosIn(n); c.choices == nil {
			return nil
		}
	case role == "combobox" || page.Is(n, atom.Button) && page.Attr(n, "aria-haspopup") == "listbox":
		c.values = []string{shownIn(n)}
	default:
		return nil
	}
	isOff := page.HasAttr(n, "disabled") || page.Attr(n, "aria-disabled") == "true"
	if isOff || page.Attr(n, "name") != "" {
		return nil
	}
	for above := range n.Ancestors() {
		c.unseen = c.unseen || page.IsHidden(above)
		if page.Is(above, atom.Label) {
			c.wrapper = above
		}
	}
	c.label = s.widgetLabel(c)
	return c
}

func isTicked(n *html.Node) bool {
	return page.HasAttr(n, "checked") || page.Attr(n, "aria-checked") == "true"
}

// shownIn returns the choice that a picker shows.
func shownIn(picker *html.Node) string {
	if page.HasAttr(picker, "data-placeholder") {
		return ""
	}
	if page.Is(picker, atom.Input) {
		return page.Attr(picker, "value")
	}
	return page.Text(picker)
}

// radiosIn returns the labels of a group's buttons, as choices, and that of the chosen
// one. It returns none if they have a name.
func (s *scanner) radiosIn(group *html.Node) (choices []Choice, values []string) {
	for n := range group.Descendants() {
		if page.Attr(n, "name") != "" {
			return nil, nil
		}
		if page.Attr(n, "role") != "radio" {
			continue
		}
		label := s.widgetLabel(&control{node: n, kind: "radio"})
		if choices = append(choices, Choice{Value: label, Label: label}); isTicked(n) {
			values = []string{label}
		}
	}
	return choices, values
}

func (s *scanner) widgetLabel(c *control) string {
	n := c.node
	label := cmp.Or(s.labelElementText(c), page.Attr(n, "aria-label"))
	for id := range strings.FieldsSeq(page.Attr(n, "aria-labelledby")) {
		namer := s.byID[id]
		// A picker names its value too.
		if label == "" && namer != nil && namer != n && !slices.Contains(slices.Collect(namer.Ancestors()), n) {
			label, _ = shortText(namer)
		}
	}
	if c.isBox() {
		after := elementBeside(n, next)
		if page.Is(after, atom.Input) { // a native one backs it
			after = elementBeside(after, next)
		}
		label = cmp.Or(label, page.Text(n), textOfLabel(after), textBeside(n, next))
	}
	return tidy(cmp.Or(label, textOfLabel(elementBeside(n, previous)), textBeside(n, previous)))
}

// textOfLabel returns the text of n if that is a label. It may hold a button that explains it.
func textOfLabel(n *html.Node) string {
	if !page.Is(n, atom.Label) {
		return ""
	}
	label, _ := shortText(n)
	return label
}

// isStarred reports whether the label of n says that it must be filled in.
func (s *scanner) isStarred(n *html.Node) bool {
	label := s.labelFor[page.Attr(n, "id")]
	return label != nil && strings.HasSuffix(page.Text(label), "*")
}
