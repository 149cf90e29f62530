package htmlform

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/css"
	"github.com/itda-go/itda/types/page"
)

func newControl(n, label *html.Node) Control {
	c := Control{
		Node: n, Name: attr(n, "name"), Type: strings.ToLower(attr(n, "type")), Values: []string{attr(n, "value")},
		Label:    cmp.Or(labelText(label), attr(n, "aria-label"), attr(n, "placeholder"), attr(n, "title")),
		Required: has(n, "required") || attr(n, "aria-required") == "true",
	}
	switch {
	case n.DataAtom == atom.Button:
		c.Type, c.Label = cmp.Or(c.Type, "submit"), cmp.Or(page.Text(n), c.Label)
	case n.DataAtom == atom.Textarea:
		if c.Type = "textarea"; n.FirstChild != nil {
			c.Values = []string{n.FirstChild.Data}
		}
	case n.DataAtom == atom.Select:
		c.Type, c.Multiple = "select", has(n, "multiple")
		c.Options, c.Values = options(n, c.Multiple)
	case c.Type == "submit":
		c.Label = cmp.Or(c.Value(), c.Label)
	case c.Type == "radio", c.Type == "checkbox":
		if !has(n, "value") {
			c.Values = []string{"on"}
		}
		if c.Options = []Option{{c.Value(), c.Label}}; !has(n, "checked") {
			c.Values = nil
		}
	case c.Type == "file":
		c.Values = nil
	case c.Type == "":
		c.Type = "text"
	}
	return c
}

func options(selectNode *html.Node, multiple bool) (all []Option, chosen []string) {
	for n := range selectNode.Descendants() {
		if n.DataAtom != atom.Option || has(n, "disabled") {
			continue
		}
		option := Option{Label: page.Text(n)}
		var explicit bool
		if option.Value, explicit = css.Attr(n, "value"); !explicit {
			option.Value = option.Label
		}
		if !multiple && (all == nil || has(n, "selected")) {
			chosen = []string{option.Value}
		} else if has(n, "selected") {
			chosen = append(chosen, option.Value)
		}
		all = append(all, option)
	}
	return all, chosen
}

// labelText returns a label's first words, which come before any control in it
// or just after a checkbox.
func labelText(label *html.Node) string {
	if label == nil {
		return ""
	}
	n := label.FirstChild
	for range 4 {
		if n == nil || n.DataAtom == atom.Select || n.DataAtom == atom.Textarea {
			break
		}
		if n.FirstChild == n.LastChild && page.Text(n) != "" { // text, or a wrapper of text
			return page.Text(n)
		}
		n = n.NextSibling
	}
	return ""
}
