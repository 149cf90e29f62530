package page

import (
	"iter"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/css"
)

// Is reports whether n is an element with one of these tags.
func Is(n *html.Node, tags ...atom.Atom) bool {
	return n != nil && n.Type == html.ElementNode && slices.Contains(tags, n.DataAtom)
}

// Attr returns the value of n's attribute, or "".
func Attr(n *html.Node, name string) string {
	value, _ := css.Attr(n, name)
	return value
}

// HasAttr reports whether n has the attribute, even an empty one.
func HasAttr(n *html.Node, name string) bool {
	_, found := css.Attr(n, name)
	return found
}

// Visible yields the elements and texts under n in page order, less those that
// are hidden and all that they hold.
func Visible(n *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) { yieldVisible(n, yield) }
}

func yieldVisible(n *html.Node, yield func(*html.Node) bool) bool {
	for child := range n.ChildNodes() {
		if child.Type != html.ElementNode && child.Type != html.TextNode || IsHidden(child) {
			continue
		}
		if !yield(child) || !yieldVisible(child, yield) {
			return false
		}
	}
	return true
}

// IsBlock reports whether n's text stands apart from the text around it.
func IsBlock(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Br, atom.Button, atom.Caption,
		atom.Center, atom.Dd, atom.Details, atom.Dialog, atom.Div, atom.Dl, atom.Dt, atom.Fieldset,
		atom.Figcaption, atom.Figure, atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5,
		atom.H6, atom.Header, atom.Hgroup, atom.Hr, atom.Legend, atom.Li, atom.Main, atom.Menu, atom.Nav,
		atom.Ol, atom.Option, atom.P, atom.Pre, atom.Section, atom.Summary, atom.Table, atom.Td,
		atom.Textarea, atom.Th, atom.Tr, atom.Ul:
		return true
	}
	return false
}

// IsHeading reports whether n is one of <h1> to <h6>.
func IsHeading(n *html.Node) bool {
	return Is(n, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6)
}
