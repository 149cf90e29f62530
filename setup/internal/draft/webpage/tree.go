package webpage

import (
	"cmp"
	"hash/crc32"
	"iter"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/css"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/hint"
)

// maxSearched bounds the trying of selectors on one page. Past it they find
// nothing, and the draft makes do with what it has.
const maxSearched = 40_000_000

// A tree is a page's elements in order, each measured once.
type tree struct {
	setting
	nodes   []*node
	byHTML  map[*html.Node]*node
	classes map[string]class // by class name

	hints       hint.Cache
	page        *page.Page
	tables      map[*node]*table // by their element; nil for one without a header
	expectsList bool             // the page is known to be a search's results

	text      int // how much has been measured
	selectors map[string]*css.Selector
	searched  int // elements that selectors have been run over
}

// A node is an element and what it holds. Text is measured by [width].
type node struct {
	*html.Node
	tag      atom.Atom // its own, or the one that its role stands for
	tree     *tree
	parent   *node
	children []*node
	at, end  int // it and its descendants are tree.nodes[at:end]
	depth    int
	place    int // among its parent's children, from 1
	classes  []class
	hidden   bool   // by its own markup
	unseen   bool   // it or what it is in is hidden, also by the page's styles
	path     uint32 // the same for elements that the same tags lead to, on any page

	own, size, linked int  // its own text, all its text, and that within links
	offset            int  // how much text comes before it
	pictured          bool // it is a link that shows only an image, whose alt is its text
	hasImage, hasDate bool
	inMain            bool
	hasMain, hasH1    bool
	weight            float64 // from 1 for content down to 0.1 for a menu

	outline *outline // made on demand
}

func newTree(p *page.Page) *tree {
	t := &tree{
		page:      p,
		hints:     hint.Cache{},
		byHTML:    map[*html.Node]*node{},
		classes:   map[string]class{},
		tables:    map[*node]*table{},
		selectors: map[string]*css.Selector{},
	}
	t.grow(p.Root, nil)
	for _, n := range t.nodes {
		n.weigh()
	}
	return t
}

// roleTags are the elements that others stand for in a table made of roles.
var roleTags = map[string]atom.Atom{"row": atom.Tr, "columnheader": atom.Th, "cell": atom.Td, "gridcell": atom.Td}

func (t *tree) grow(element *html.Node, parent *node) *node {
	n := t.newNode(element, parent)
	if !n.is(atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Svg, atom.Select, atom.Textarea, atom.Iframe) {
		for child := range element.ChildNodes() {
			switch child.Type {
			case html.TextNode:
				n.addText(child.Data)
			case html.ElementNode:
				n.adopt(t.grow(child, n))
			}
		}
	}
	if n.is(atom.A) {
		const maxAlt = 40
		if n.size == 0 && len(n.children) == 1 && n.children[0].is(atom.Img) {
			n.size, n.pictured = min(width(n.children[0].attr("alt")), maxAlt), true
		}
		n.linked = n.size
	}
	n.end = len(t.nodes)
	return n
}

func (t *tree) newNode(element *html.Node, parent *node) *node {
	n := &node{Node: element, tree: t, parent: parent, at: len(t.nodes), offset: t.text}
	t.nodes, t.byHTML[element] = append(t.nodes, n), n
	n.tag = cmp.Or(roleTags[n.attr("role")], n.DataAtom)
	n.classes = t.classesOf(n)
	n.hidden = page.IsHidden(element)
	n.hasImage, n.hasDate, n.hasH1 = n.is(atom.Img), n.is(atom.Time), n.is(atom.H1)
	n.hasMain = n.is(atom.Main) || n.attr("role") == "main"
	if parent != nil {
		n.depth = parent.depth + 1
		n.inMain = n.hasMain || parent.inMain
		n.unseen = parent.unseen || t.page.Hides(element)
		n.path = crc32.Update(parent.path, crc32.IEEETable, []byte(element.Data))
	}
	return n
}

func (n *node) addText(s string) {
	const maxDatedText = 200
	w := width(s)
	n.own, n.size, n.tree.text = n.own+w, n.size+w, n.tree.text+w
	n.hasDate = n.hasDate || len(s) < maxDatedText && mentionsDate(s)
}

func (n *node) adopt(child *node) {
	n.children = append(n.children, child)
	child.place = len(n.children)
	if child.hidden {
		return
	}
	n.size += child.size
	n.linked += child.linked
	n.hasImage = n.hasImage || child.hasImage
	n.hasDate = n.hasDate || child.hasDate
	n.hasMain = n.hasMain || child.hasMain
	n.hasH1 = n.hasH1 || child.hasH1
}

// width measures text so that scripts compare: a Chinese, Japanese or Korean
// character says as much as two letters, and spaces say nothing.
func width(s string) int {
	w := 0
	for _, r := range s {
		if r >= 0x2e80 {
			w += 2
		} else if !unicode.IsSpace(r) {
			w++
		}
	}
	return w
}

func (t *tree) root() *node { return t.nodes[0] }

// first returns the first element that passes test, or nil.
func (t *tree) first(test func(*node) bool) *node {
	if i := slices.IndexFunc(t.nodes, test); i >= 0 {
		return t.nodes[i]
	}
	return nil
}

// has reports whether selector matches anything on the page.
func (t *tree) has(selector string) bool { return len(t.root().find(selector)) > 0 }

// find returns the elements under n that selector matches; "" matches n.
func (n *node) find(selector string) []*node {
	if selector == "" {
		return []*node{n}
	}
	compiled, ok := n.tree.selectors[selector]
	if !ok {
		compiled, _ = css.Compile(selector) // one that is too long to use finds nothing
		n.tree.selectors[selector] = compiled
	}
	n.tree.searched += n.end - n.at
	if compiled == nil || n.tree.searched > maxSearched {
		return nil
	}
	var found []*node
	for _, element := range compiled.All(n.Node) {
		if match := n.tree.byHTML[element]; match != nil {
			found = append(found, match)
		}
	}
	return found
}

// visible yields n and what it shows, stopping after limit elements.
func (n *node) visible(limit int) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for i := n.at; i < n.end && limit > 0; limit-- {
			d := n.tree.nodes[i]
			if d.hidden && d != n {
				i = d.end
				continue
			}
			if !yield(d) {
				return
			}
			i++
		}
	}
}

// within returns n or the nearest element around it that has one of tags, or nil.
func (n *node) within(tags ...atom.Atom) *node {
	for n != nil && !n.is(tags...) {
		n = n.parent
	}
	return n
}

// next returns the element after n among its siblings, or nil.
func (n *node) next() *node {
	if n.parent == nil || n.place == len(n.parent.children) {
		return nil
	}
	return n.parent.children[n.place]
}

func (n *node) is(tags ...atom.Atom) bool { return slices.Contains(tags, n.tag) }

// isByRole reports whether n is a table's row or cell by its role alone.
func (n *node) isByRole() bool { return n.tag != n.DataAtom }

func (n *node) isHeading() bool { return n.is(atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6) }

func (n *node) holds(other *node) bool { return n.at <= other.at && other.at < n.end }

// overlaps reports whether one of n and other, which may be nil, holds the other.
func (n *node) overlaps(other *node) bool { return other != nil && (n.holds(other) || other.holds(n)) }

func (n *node) plain() int { return n.size - n.linked }

func (n *node) text() string { return page.Text(n.Node) }

func (n *node) attr(name string) string {
	return strings.TrimSpace(page.Attr(n.Node, name))
}

// hasRel reports whether n's rel attribute lists relation.
func (n *node) hasRel(relation string) bool {
	return slices.Contains(strings.Fields(strings.ToLower(n.attr("rel"))), relation)
}

// href returns where the link n leads, or "" if it stays here or runs a script.
func (n *node) href() string {
	href := n.attr("href")
	if strings.HasPrefix(href, "#") || strings.HasPrefix(strings.ToLower(href), "javascript:") {
		return ""
	}
	return href
}

func commonAncestor(nodes []*node) *node {
	a := nodes[0].parent
	for !a.holds(nodes[len(nodes)-1]) {
		a = a.parent
	}
	return a
}
