// Package notice finds what a page says in place of, or beside, what was asked
// for: that the visitor must sign in, pass a challenge, or has met an error.
//
// Start with [AsksToSignIn], [Challenge], [IsError] and [Alerts]. They go by how
// a page looks, so ask only about one that has not proved itself to be data. A
// page with content of its own is none of these, whatever it mentions.
package notice

import (
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/hint"
)

// Sizes of visible text, in characters.
const (
	noText     = 200  // a sentence or two
	littleText = 1200 // an explanation, but no content
)

// fewEntries is how many rows or list items a page without content may have.
const fewEntries = 5

// A bulk is how much a part of a page shows.
type bulk struct{ text, links, entries int }

// measure returns the bulk of n, without the elements that skip picks.
func measure(n *html.Node, skip func(*html.Node) bool) bulk {
	var b bulk
	b.add(n, skip)
	return b
}

func (b *bulk) add(n *html.Node, skip func(*html.Node) bool) {
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			b.text += utf8.RuneCountInString(page.Text(child))
		case page.IsHidden(child) || skip(child):
			continue
		case page.Is(child, atom.A):
			b.links++
		case page.Is(child, atom.Tr, atom.Li, atom.Article):
			b.entries++
		}
		b.add(child, skip)
	}
}

func (b bulk) isBare() bool { return b.text < noText && b.entries <= fewEntries }

func nothing(*html.Node) bool { return false }

// isFrame reports whether n is part of what a site puts around every page. Only
// its tag or role counts: a wrapper with a class such as "has-sidebar" holds everything.
func isFrame(n *html.Node) bool {
	return hint.Of(n).Has(hint.NavTag | hint.HeaderTag | hint.FooterTag | hint.AsideTag)
}

// heading returns the text of the first <h1> outside the frame, or else of the first <h2>.
func heading(p *page.Page) string {
	for _, tag := range []atom.Atom{atom.H1, atom.H2} {
		for n := range page.Visible(p.Root) {
			if page.Is(n, tag) && !isWithin(n, isFrame) && page.Text(n) != "" {
				return page.Text(n)
			}
		}
	}
	return ""
}

func isWithin(n *html.Node, wanted func(*html.Node) bool) bool {
	for above := range n.Ancestors() {
		if wanted(above) {
			return true
		}
	}
	return false
}

// isApplication reports whether p is one that scripts have yet to draw.
func isApplication(p *page.Page) bool {
	for _, n := range p.Elements(atom.Script, atom.Div) {
		if id := page.Attr(n, "id"); page.Attr(n, "type") == "module" || id == "root" || id == "app" {
			return true
		}
	}
	return false
}
