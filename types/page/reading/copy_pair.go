package reading

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
)

// joinLabelAndValue makes one line of two blocks such as "Status:" and "Open".
func joinLabelAndValue(pair *html.Node) {
	var parts []*html.Node
	for child := range pair.ChildNodes() {
		if child.Type == html.ElementNode || strings.TrimSpace(child.Data) != "" {
			parts = append(parts, child)
		}
	}
	if len(parts) != 2 || !isLine(parts[0]) || !isLine(parts[1]) {
		return
	}
	if label := page.Text(parts[0]); strings.HasSuffix(label, ":") && countWords(label) <= shortLineWords {
		appendText(parts[0], " ")
		for _, part := range parts {
			part.DataAtom, part.Data = atom.Span, "span"
		}
	}
}

// copyDefinition writes a <dd> on the line of its term, if both are short.
func (c *copier) copyDefinition(to, dd *html.Node) {
	term := to.LastChild
	if term != nil && term.Type == html.TextNode {
		term = elementBefore(term)
	}
	value := element(atom.Div)
	c.copyChildren(value, dd)
	label := page.Text(elementBefore(dd))
	if term == nil || !isLine(term) || !isLine(value) || label != page.Text(term) || countWords(label) > shortLineWords {
		attach(to, dd, value)
		return
	}
	if !strings.HasSuffix(label, ":") && !strings.HasSuffix(label, "?") {
		if last := term.LastChild; last.Type == html.TextNode {
			last.Data = strings.TrimRightFunc(last.Data, unicode.IsSpace)
		}
		appendText(term, ":")
	}
	appendText(term, " ")
	value.DataAtom, value.Data = atom.Span, "span"
	term.AppendChild(value)
}

// isLine reports whether n is a plain block that holds no other.
func isLine(n *html.Node) bool {
	for child := range n.ChildNodes() {
		if page.IsBlock(child) {
			return false
		}
	}
	return page.Is(n, atom.Div)
}
