package reading

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/text"
)

// copyControl writes what a control shows as it stands: its text, its chosen
// options or its tick. That holds for controls that no form would send, too.
func (c *copier) copyControl(to, n *html.Node) {
	shown := text.Visible(shownValue(n))
	if redact.IsSecret(cmp.Or(page.Attr(n, "name"), page.Attr(n, "id")), shown) {
		shown = redact.Private
	}
	switch {
	case strings.TrimSpace(shown) == "":
	case strings.Contains(shown, "\n") && !c.inCell && !c.inCode:
		pre := element(atom.Pre)
		appendText(pre, shown)
		to.AppendChild(pre)
	case isToggle(n) || c.inCode:
		appendText(to, " "+shown+" ")
	default: // as code, which sets a value apart from its label and needs no escapes
		value := element(atom.Code)
		appendText(value, shown)
		appendText(to, " ")
		to.AppendChild(value)
		appendText(to, " ")
	}
}

// copyLabel starts a line for each field, where a form leaves that to its style.
func (c *copier) copyLabel(to, label *html.Node) {
	previous := elementBefore(label)
	if previous != nil && !isToggle(previous) && !page.IsBlock(previous) && !c.inCell {
		to.AppendChild(element(atom.Br))
	}
	c.copyInline(to, label)
}

func isToggle(n *html.Node) bool {
	kind := strings.ToLower(page.Attr(n, "type"))
	return page.Is(n, atom.Input) && (kind == "checkbox" || kind == "radio")
}

func shownValue(control *html.Node) string {
	switch control.DataAtom {
	case atom.Textarea:
		if control.FirstChild == nil {
			return ""
		}
		return control.FirstChild.Data
	case atom.Select:
		return chosenOptions(control)
	}
	switch strings.ToLower(page.Attr(control, "type")) {
	case "hidden", "password", "file", "submit", "reset", "button", "image":
		return ""
	case "checkbox", "radio":
		return tick(control)
	}
	return page.Attr(control, "value")
}

const ticked, unticked = "☑", "☐"

func tick(control *html.Node) string {
	if page.HasAttr(control, "checked") {
		return ticked
	}
	return unticked
}

func chosenOptions(list *html.Node) string {
	var first *html.Node
	var chosen []string
	for option := range list.Descendants() {
		if !page.Is(option, atom.Option) {
			continue
		}
		first = cmp.Or(first, option)
		if page.HasAttr(option, "selected") {
			chosen = append(chosen, page.Text(option))
		}
	}
	if chosen == nil && first != nil && !page.HasAttr(list, "multiple") {
		return page.Text(first)
	}
	return strings.Join(chosen, ", ")
}
