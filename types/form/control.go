package form

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/words"
)

// A control is one <input>, <select>, <textarea> or <button>.
type control struct {
	node     *html.Node
	name     string
	kind     string   // an input's type, "select" or "textarea"
	values   []string // what it sends untouched
	choices  []Choice // of a select
	label    string
	disabled bool
	unseen   bool // it, or a part of the form around it, is hidden
	takesID  bool // a script looks its value up by what a person types

	form, wrapper *html.Node // the <form> and the <label> around it
}

func newControl(n *html.Node, in context) *control {
	c := &control{
		node:     n,
		name:     page.Attr(n, "name"),
		kind:     kindOf(n),
		disabled: in.disabled || page.HasAttr(n, "disabled"),
		unseen:   in.unseen,
		form:     in.form,
		wrapper:  in.label,
	}
	switch c.kind {
	case "select":
		c.choices, c.values = options(n)
	case "textarea":
		c.values = []string{withLF(sourceText(n))}
	case "checkbox", "radio":
		if page.HasAttr(n, "checked") {
			c.values = []string{c.tickedValue()}
		}
	case "file":
		c.values = []string{""}
	default:
		c.values = []string{sanitize(n, c.kind, page.Attr(n, "value"))}
	}
	return c
}

// isCustomControl reports whether n is an element such as <x-select name=a value=1>,
// which its script makes a control of. One that is ticked or pressed has a value that may not be sent.
func isCustomControl(n *html.Node) bool {
	if !strings.Contains(n.Data, "-") || page.Attr(n, "name") == "" || !page.HasAttr(n, "value") {
		return false
	}
	for inner := range n.Descendants() {
		if page.HasAttr(inner, "name") {
			return false
		}
	}
	return words.Of(n.Data).Has(valueHolders)
}

var valueHolders = words.NewList(`select input textarea picker combobox`)

func kindOf(n *html.Node) string {
	kind := strings.ToLower(page.Attr(n, "type"))
	switch n.DataAtom {
	case 0: // a custom element, whose value is only carried
		return "hidden"
	case atom.Select, atom.Textarea:
		return n.Data
	case atom.Button:
		if kind == "button" || kind == "reset" {
			return kind
		}
		return "submit"
	}
	switch kind {
	case "hidden", "search", "tel", "url", "email", "password", "date", "month", "week", "time", "datetime-local",
		"number", "range", "color", "checkbox", "radio", "file", "submit", "image", "reset", "button":
		return kind
	}
	return "text"
}

func (c *control) submits() bool  { return c.kind == "submit" || c.kind == "image" }
func (c *control) isButton() bool { return c.submits() || c.kind == "button" || c.kind == "reset" }
func (c *control) isBox() bool    { return c.kind == "checkbox" || c.kind == "radio" }

func (c *control) tickedValue() string {
	if !page.HasAttr(c.node, "value") {
		return "on"
	}
	return page.Attr(c.node, "value")
}

// options returns what a select offers, and the values that it sends untouched.
func options(n *html.Node) (choices []Choice, values []string) {
	var selected []*html.Node
	var firstEnabled *html.Node
	for option := range n.Descendants() {
		if option.DataAtom != atom.Option {
			continue
		}
		if page.HasAttr(option, "selected") {
			selected = append(selected, option)
		}
		if isDisabledOption(option) {
			continue
		}
		if firstEnabled == nil {
			firstEnabled = option
		}
		choices = append(choices, Choice{Value: optionValue(option), Label: optionLabel(option)})
	}
	size, _ := strconv.Atoi(strings.TrimSpace(page.Attr(n, "size")))
	switch {
	case page.HasAttr(n, "multiple"):
	case len(selected) > 0:
		selected = selected[len(selected)-1:]
	case size <= 1 && firstEnabled != nil: // a drop-down always shows a choice, and a list box need not
		selected = []*html.Node{firstEnabled}
	}
	for _, option := range slices.DeleteFunc(selected, isDisabledOption) {
		values = append(values, optionValue(option))
	}
	return choices, values
}

func isDisabledOption(option *html.Node) bool {
	group := option.Parent
	return page.HasAttr(option, "disabled") || page.Is(group, atom.Optgroup) && page.HasAttr(group, "disabled")
}

func optionValue(option *html.Node) string {
	if page.HasAttr(option, "value") {
		return page.Attr(option, "value")
	}
	return strings.Join(strings.FieldsFunc(sourceText(option), isASCIISpace), " ")
}

func optionLabel(option *html.Node) string {
	if label := page.Attr(option, "label"); label != "" {
		return label
	}
	return page.Text(option)
}

// sourceText returns the text in n as it is written, which is what a browser sends.
func sourceText(n *html.Node) string {
	var text strings.Builder
	for part := range n.Descendants() {
		if part.Type == html.TextNode && part.Parent.DataAtom != atom.Script {
			text.WriteString(part.Data)
		}
	}
	return text.String()
}

func isASCIISpace(r rune) bool { return strings.ContainsRune(" \t\n\f\r", r) }

func withLF(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

func withCRLF(s string) string { return strings.ReplaceAll(withLF(s), "\n", "\r\n") }
