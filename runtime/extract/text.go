package extract

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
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
	gap bool
}

func (w *lineWriter) node(n *html.Node) {
	if n.Type == html.TextNode {
		w.text(n.Data)
	}
	for child := range n.ChildNodes() {
		if !IsHidden(child) {
			apart := IsBlock(child)
			w.gap = w.gap || apart
			w.node(child)
			w.gap = w.gap || apart
		}
	}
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

// IsHidden reports whether n is an element that its own markup keeps from view.
func IsHidden(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Head, atom.Title, atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Iframe, atom.Noframes, atom.Noembed, atom.Desc:
		return true
	}
	for _, a := range n.Attr {
		if a.Key == "hidden" && a.Val != "until-found" ||
			a.Key == "style" && strings.Contains(strings.ToLower(strings.ReplaceAll(a.Val, " ", "")), "display:none") {
			return true
		}
	}
	return false
}

// IsBlock reports whether n's text stands apart from the text around it.
func IsBlock(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Br, atom.Button, atom.Caption, atom.Center, atom.Dd,
		atom.Details, atom.Dialog, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer,
		atom.Form, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hgroup, atom.Hr, atom.Legend,
		atom.Li, atom.Main, atom.Menu, atom.Nav, atom.Ol, atom.Option, atom.P, atom.Pre, atom.Section, atom.Summary,
		atom.Table, atom.Td, atom.Textarea, atom.Th, atom.Tr, atom.Ul:
		return true
	}
	return false
}

// markupText returns the text of a piece of HTML.
func markupText(markup string) string {
	doc, err := parseHTML([]byte(markup))
	if err != nil {
		return markup
	}
	return Text(doc)
}
