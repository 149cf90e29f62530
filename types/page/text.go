package page

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

// Text returns what a person would read in n, on one line, with blocks kept
// apart. Hidden parts are left out, but n itself may be hidden.
func Text(n *html.Node) string {
	var w lineWriter
	w.node(n)
	return w.String()
}

// A lineWriter collapses white space.
type lineWriter struct {
	strings.Builder
	gap        bool
	skipsIcons bool
}

func (w *lineWriter) node(n *html.Node) {
	if n.Type == html.TextNode {
		w.text(n.Data)
	}
	for child := range n.ChildNodes() {
		if !IsHidden(child) && (!w.skipsIcons || !isIconWord(child)) {
			apart := IsBlock(child)
			w.gap = w.gap || apart
			w.node(child)
			w.gap = w.gap || apart
		}
	}
}

// isIconWord reports whether n has a word that a font draws as a picture.
func isIconWord(n *html.Node) bool {
	class := Attr(n, "class")
	return strings.Contains(class, "material-icons") || strings.Contains(class, "material-symbols")
}

func (w *lineWriter) text(s string) {
	for _, r := range s {
		if unicode.IsSpace(r) {
			w.gap = true
			continue
		}
		if w.gap && w.Len() > 0 {
			w.WriteByte(' ')
		}
		w.gap = false
		w.WriteRune(r)
	}
}

// MarkupText returns the text of a piece of HTML.
func MarkupText(markup string) string {
	doc, _, err := parse([]byte(markup))
	if err != nil {
		return markup
	}
	return Text(doc)
}
