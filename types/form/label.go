package form

import (
	"cmp"
	"iter"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
)

// A label is short and near its control. These limits also keep the work for
// each control constant.
const (
	maxLabel      = 120 // characters
	maxLabelNodes = 40
	maxSiblings   = 4
	maxLevels     = 3
)

// labelOf returns what a person sees c called.
func (s *scanner) labelOf(c *control) string {
	n := c.node
	if c.kind == "hidden" {
		return ""
	}
	stated := cmp.Or(page.Attr(n, "aria-label"), s.labelledBy(n))
	if c.isButton() {
		return tidy(cmp.Or(buttonText(c), stated, page.Attr(n, "title")))
	}
	label := cmp.Or(s.labelElementText(c), labelInValueTable(n), stated, page.Attr(n, "placeholder"), page.Attr(n, "title"))
	switch {
	case label != "":
		return tidy(label)
	case c.isBox() && columnHeader(n) != "" && textBeside(n, next) == "":
		return tidy(columnHeader(n))
	case c.isBox():
		return tidy(cmp.Or(textBeside(n, next), textBeside(n, previous)))
	}
	return tidy(cmp.Or(columnHeader(n), textBeside(n, previous)))
}

func (s *scanner) labelElementText(c *control) string {
	around := ""
	if s.wrapped[c.wrapper] == c.node {
		around, _ = shortText(c.wrapper)
	}
	// The label of a group of radio buttons often points at the first of them.
	isOwn := c.kind == "radio" && around != ""
	if id := page.Attr(c.node, "id"); !isOwn && s.byID[id] == c.node && s.labelFor[id] != nil {
		label, _ := shortText(s.labelFor[id])
		return label
	}
	return around
}

func (s *scanner) labelledBy(n *html.Node) string {
	id, _, _ := strings.Cut(page.Attr(n, "aria-labelledby"), " ")
	if s.byID[id] == nil {
		return ""
	}
	label, _ := shortText(s.byID[id])
	return label
}

func buttonText(c *control) string {
	if c.node.DataAtom == atom.Input {
		return cmp.Or(page.Attr(c.node, "alt"), page.Attr(c.node, "value"))
	}
	label, _ := shortText(c.node)
	return label
}

// groupLabel returns the label of the radio buttons or checkboxes that start at n.
func groupLabel(n *html.Node) string {
	if page.Is(n.Parent, atom.Label) {
		n = n.Parent
	}
	return tidy(textBeside(n, previous))
}

// columnHeader returns the text above n, if it is in a cell of a table that has a head.
func columnHeader(n *html.Node) string {
	for cell, header := range headersOf(n.Parent) {
		if cell == n.Parent {
			return header
		}
	}
	return ""
}

// labelInValueTable names n by its row, in a table that has a row for each field
// and a column called Value. Other columns add their own name, as in "price Null".
func labelInValueTable(n *html.Node) string {
	row, own, hasValues := "", "", false
	cell := nearest(n, atom.Td)
	for other, header := range headersOf(cell) {
		isValue := strings.EqualFold(header, "value")
		hasValues = hasValues || isValue
		if other == cell && !isValue {
			own = header
		}
		if other == firstElement(cell.Parent) {
			name, holdsControl := shortText(other)
			if holdsControl || name == "" {
				return ""
			}
			row = name
		}
	}
	if !hasValues {
		return ""
	}
	return row + " " + own
}

// headersOf returns each cell of the row of cell, which may be nil, with the text above it.
func headersOf(cell *html.Node) iter.Seq2[*html.Node, string] {
	const maxColumns = 40
	return func(yield func(*html.Node, string) bool) {
		if !page.Is(cell, atom.Td) || !page.Is(cell.Parent.Parent, atom.Tbody) {
			return
		}
		head := elementBeside(cell.Parent.Parent, previous)
		if page.Is(head, atom.Tfoot) {
			head = elementBeside(head, previous)
		}
		if !page.Is(head, atom.Thead) {
			return
		}
		own, header := firstElement(cell.Parent), firstElement(firstElement(head))
		for column := 0; column < maxColumns && own != nil && header != nil; column++ {
			if label, _ := shortText(header); !yield(own, label) {
				return
			}
			own, header = elementBeside(own, next), elementBeside(header, next)
		}
	}
}

func firstElement(parent *html.Node) *html.Node {
	if parent == nil || parent.FirstChild == nil {
		return nil
	}
	if parent.FirstChild.Type == html.ElementNode {
		return parent.FirstChild
	}
	return elementBeside(parent.FirstChild, next)
}

// elementBeside returns the nearest element on one side of n, or nil.
func elementBeside(n *html.Node, step func(*html.Node) *html.Node) *html.Node {
	for range maxLabelNodes {
		n = step(n)
		if n == nil || n.Type == html.ElementNode {
			return n
		}
	}
	return nil
}

func next(n *html.Node) *html.Node     { return n.NextSibling }
func previous(n *html.Node) *html.Node { return n.PrevSibling }

// textBeside returns the nearest text on one side of n, such as the cell ahead of
// its own, unless another control comes first.
func textBeside(n *html.Node, step func(*html.Node) *html.Node) string {
	for level := 0; level < maxLevels && n != nil && n.DataAtom != atom.Form; level++ {
		sibling := step(n)
		for range maxSiblings {
			if sibling == nil {
				break
			}
			if !page.IsHidden(sibling) {
				label, holdsControl := shortText(sibling)
				if holdsControl || labelsOneBefore(sibling, n) {
					return ""
				}
				if strings.ContainsFunc(label, isLetterOrDigit) { // not a sign such as $
					return label
				}
			}
			sibling = step(sibling)
		}
		n = n.Parent
	}
	return ""
}

// shortText returns the first visible words of n, less those inside controls.
func shortText(n *html.Node) (label string, holdsControl bool) {
	if n.Type == html.TextNode {
		return clip(n.Data), false
	}
	var words strings.Builder
	holdsControl = isVisibleControl(n)
	visited := 0
	for part := range page.Visible(n) {
		visited++
		if visited > maxLabelNodes {
			break
		}
		holdsControl = holdsControl || isVisibleControl(part)
		switch {
		case part.Type == html.TextNode && !page.Is(part.Parent, atom.Option, atom.Textarea):
			words.WriteString(clip(part.Data))
		case part.DataAtom == atom.Img:
			words.WriteString(" " + clip(page.Attr(part, "alt")) + " ")
		case page.IsBlock(part):
			words.WriteByte(' ')
		}
	}
	return strings.TrimSpace(words.String()), holdsControl
}

// labelsOneBefore reports whether label is for the control just ahead of it, and that is not own.
func labelsOneBefore(label, own *html.Node) bool {
	if !page.Is(label, atom.Label) || page.Attr(label, "for") == "" {
		return false
	}
	before := elementBeside(label, previous)
	return before != nil && before != own && page.Attr(before, "id") == page.Attr(label, "for")
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isVisibleControl(n *html.Node) bool {
	return page.Is(n, atom.Input, atom.Select, atom.Textarea, atom.Button) && kindOf(n) != "hidden"
}

// clip cuts s to more than any label needs, with room for the source's indentation.
func clip(s string) string {
	const enough = 8 * maxLabel
	return strings.ToValidUTF8(s[:min(len(s), enough)], "")
}

// tidy drops the colon after a label, and the star that marks it required.
func tidy(label string) string { return strings.Trim(text.Line(clip(label), maxLabel), " :：*") }
