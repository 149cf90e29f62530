package reading

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/hint"
)

// An outline is a page's visible part, measured.
type outline struct {
	page   *page.Page
	boxes  []*box   // in page order; the first is the document
	blocks []*block // in page order

	landmarks

	leaves int    // so far, less white space
	open   *block // the block that inline content is being added to
	cache  hint.Cache
}

// A box is a visible element.
type box struct {
	node     *html.Node
	parent   *box
	children []*box
	hints    hint.Set // from its own markup

	first, end int // its blocks are outline.blocks[first:end]
	size           // of all that it holds

	inherited
}

// A block is a run of inline content: a paragraph, a heading, a cell, an item.
type block struct {
	page   *outline
	index  int
	box    *box         // the innermost element that holds all of it
	leaves []*html.Node // its texts, images and controls
	text   string
	size
	setting
	kept bool // as content
}

// A size counts words.
type size struct {
	words  int
	linked int // in links
	prose  int // in blocks that read as sentences

	titles    int // <h1> elements
	headers   int // <th> elements
	fields    int
	linkLines int // blocks that are nothing but a link
}

func (s *size) add(other size) {
	s.words += other.words
	s.linked += other.linked
	s.prose += other.prose
	s.titles += other.titles
	s.headers += other.headers
	s.linkLines += other.linkLines
	s.fields += other.fields
}

// linkShare returns the share of the words that are in links.
func (s size) linkShare() float64 { return share(s.linked, s.words) }

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

func newOutline(p *page.Page) *outline {
	o := &outline{page: p, cache: hint.Cache{}}
	o.addBox(p.Root, nil, false)
	for _, b := range o.blocks {
		b.finish()
		b.box.add(b.size)
	}
	for i := len(o.boxes) - 1; i > 0; i-- {
		b := o.boxes[i]
		switch {
		case b.is(atom.H1) && b.words > 0:
			b.titles++
		case b.is(atom.Th):
			b.headers++
		}
		b.parent.add(b.size)
	}
	o.place()
	o.findLandmarks()
	return o
}

func (o *outline) root() *box { return o.boxes[0] }

func (o *outline) addBox(n *html.Node, parent *box, inLink bool) {
	b := &box{node: n, parent: parent, hints: o.cache.Of(n)}
	o.boxes = append(o.boxes, b)
	if parent != nil {
		parent.children = append(parent.children, b)
	}
	standsApart := page.IsBlock(n) && n.DataAtom != atom.Br
	if standsApart {
		o.open = nil
	}
	b.first = len(o.blocks)
	if isLeaf(n) {
		o.addLeaf(n, b, inLink)
	} else {
		before := o.leaves
		o.addChildren(b, inLink || leadsAway(n))
		if o.leaves == before && leadsAway(n) { // an icon
			o.addLeaf(n, b, inLink)
		}
	}
	b.end = len(o.blocks)
	if standsApart {
		o.open = nil
	}
}

func (o *outline) addChildren(b *box, inLink bool) {
	for child := range b.node.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			o.addLeaf(child, b, inLink)
		case child.Type == html.ElementNode && isShown(o.page, child):
			o.addBox(child, b, inLink)
		}
	}
}

func (o *outline) addLeaf(n *html.Node, parent *box, inLink bool) {
	isSpace := n.DataAtom == atom.Br || n.Type == html.TextNode && strings.TrimSpace(n.Data) == ""
	if o.open == nil && isSpace {
		return
	}
	if o.open == nil {
		o.open = &block{page: o, index: len(o.blocks), box: parent}
		o.blocks = append(o.blocks, o.open)
	}
	b := o.open
	b.leaves = append(b.leaves, n)
	if !isSpace {
		o.leaves++
	}
	if page.Is(n, atom.Input, atom.Select, atom.Textarea) && page.Attr(n, "type") != "hidden" {
		b.fields++
	}
	if isSpace || n.Type != html.TextNode {
		return
	}
	if b.words == 0 {
		b.box = parent
	}
	for b.box.end > 0 { // it has closed, so it does not hold this text
		b.box = b.box.parent
	}
	words := countWords(n.Data)
	b.words += words
	if inLink {
		b.linked += words
	}
}

// leadsAway reports whether n is a link, other than a heading's link to itself.
func leadsAway(n *html.Node) bool {
	if n.DataAtom != atom.A || !page.HasAttr(n, "href") {
		return false
	}
	return !page.IsHeading(n.Parent) || !strings.HasPrefix(page.Attr(n, "href"), "#")
}

// isLeaf reports whether n is read as one piece, whatever it holds.
func isLeaf(n *html.Node) bool {
	return page.Is(n, atom.Img, atom.Br, atom.Input, atom.Select, atom.Textarea)
}

// isShown reports whether a person reads the element n as part of the page.
func isShown(p *page.Page, n *html.Node) bool {
	isMedia := page.Is(n, atom.Svg, atom.Video, atom.Audio, atom.Canvas, atom.Object, atom.Datalist, atom.Rp)
	return !isMedia && (!p.Hides(n) || isFoldedSection(n))
}

// isFoldedSection reports whether n is the text under a tab or an accordion's
// title. Like that of a closed <details>, it is a click away.
func isFoldedSection(n *html.Node) bool {
	role := page.Attr(n, "role")
	isPanel := role == "tabpanel" || role == "region" && page.HasAttr(n, "aria-labelledby")
	return isPanel && page.Is(n, atom.Div, atom.Section)
}

const (
	minProseWords     = 12
	maxProseLinkShare = 0.5
)

func (b *block) finish() {
	var text strings.Builder
	for _, leaf := range b.leaves {
		if leaf.Type == html.TextNode {
			text.WriteString(leaf.Data)
		} else {
			text.WriteByte(' ')
		}
	}
	b.text = strings.TrimSpace(text.String())
	if b.words >= minProseWords && b.linkShare() <= maxProseLinkShare {
		b.prose = b.words
	}
	if b.words > 0 && b.linked == b.words {
		b.linkLines = 1
	}
}

// countWords counts the words of s. Scripts that are written without spaces
// count one word for every two characters.
func countWords(s string) int {
	words, unspaced, inWord := 0, 0, false
	for _, r := range s {
		switch {
		case r >= firstUnspaced && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
			unspaced++
			inWord = false
		case unicode.IsSpace(r):
			inWord = false
		case !inWord && (unicode.IsLetter(r) || unicode.IsDigit(r)):
			words++
			inWord = true
		}
	}
	return words + (unspaced+1)/2
}

const firstUnspaced = 0x0e00 // where Thai begins

// holds reports whether block starts inside b.
func (b *box) holds(block *block) bool { return b.first <= block.index && block.index < b.end }

func (b *box) is(tags ...atom.Atom) bool { return page.Is(b.node, tags...) }
