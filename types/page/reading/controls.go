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
	if isSecret(cmp.Or(page.Attr(n, "name"), page.Attr(n, "id")), shown) {
		shown = redact.Private
	}
	switch {
	case strings.TrimSpace(shown) == "":
	case strings.Contains(shown, "\n") && !c.inCell && !c.inCode:
		pre := element(atom.Pre)
		appendText(pre, shown)
		to.AppendChild(pre)
	default:
		appendText(to, " "+shown+" ")
	}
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

// tick leaves out the empty box by which a list's row is selected.
func tick(control *html.Node) string {
	switch {
	case page.HasAttr(control, "checked"):
		return "☑"
	case page.Is(control.Parent, atom.Td, atom.Th) && page.Text(control.Parent) == "":
		return ""
	}
	return "☐"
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

func isSecret(label, value string) bool {
	return redact.IsCredentialName(strings.ReplaceAll(label, " ", "")) && redact.Opaque(value)
}
