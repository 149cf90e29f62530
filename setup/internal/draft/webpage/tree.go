package webpage

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/css"
	"github.com/itda-go/itda/types/page"
)

// maxSearched bounds the trying of selectors on one page. Past it they find
// nothing, and the draft makes do with what it has.
const maxSearched = 40_000_000

// A tree is a page's elements in order, each measured once.
type tree struct {
	nodes  []*node
	byHTML map[*html.Node]*node
	hooks  map[string]hook // by class name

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
	hooks    []hook
	hidden   bool

	own, size, linked int  // its own text, all its text, and that within links
	offset            int  // how much text comes before it
	pictured          bool // it is a link that shows only an image, whose alt is its text
	hasImage, hasDate bool
	inMain            bool
	hasMain           bool
	weight            float64 // from 1 for content down to 0.1 for a menu

	outline *outline // made on demand
}

func newTree(doc *html.Node) *tree {
	t := &tree{byHTML: map[*html.Node]*node{}, hooks: map[string]hook{}, selectors: map[string]*css.Selector{}}
	t.grow(doc, nil)
	for _, n := range t.nodes {
		n.weigh()
	}
	return t
}

// roleTags are the elements that others stand for in a table made of roles.
var roleTags = map[string]atom.Atom{"row": atom.Tr, "columnheader": atom.Th, "cell": atom.Td, "gridcell": atom.Td}

func (t *tree) grow(element *html.Node, parent *node) *node {
	n := &node{Node: element, tree: t, parent: parent, at: len(t.nodes), offset: t.text, hidden: page.IsHidden(element)}
	t.nodes, t.byHTML[element] = append(t.nodes, n), n
	n.tag = cmp.Or(roleTags[n.attr("role")], n.DataAtom)
	n.hooks = t.hooksOf(n)
	if n.inMain = n.is(atom.Main) || n.attr("role") == "main"; parent != nil {
		n.depth = parent.depth + 1
	}
	n.hasImage, n.hasDate, n.hasMain = n.is(atom.Img), n.is(atom.Time), n.inMain
	n.inMain = n.inMain || parent != nil && parent.inMain
	opaque := n.is(atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Svg, atom.Select, atom.Textarea, atom.Iframe)
	for c := element.FirstChild; c != nil && !opaque; c = c.NextSibling {
		switch c.Type {
		case html.TextNode:
			n.own, t.text = n.own+width(c.Data), t.text+width(c.Data)
			n.hasDate = n.hasDate || len(c.Data) < 200 && mentionsDate(c.Data)
		case html.ElementNode:
			n.adopt(t.grow(c, n))
		}
	}
	if n.size += n.own; n.is(atom.A) {
		if n.size == 0 && len(n.children) == 1 && n.children[0].is(atom.Img) {
			n.size, n.pictured = min(width(n.children[0].attr("alt")), 40), true
		}
		n.linked = n.size
	}
	n.end = len(t.nodes)
	return n
}

func (n *node) adopt(child *node) {
	n.children = append(n.children, child)
	child.place = len(n.children)
	if !child.hidden {
		n.size, n.linked = n.size+child.size, n.linked+child.linked
		n.hasImage, n.hasDate, n.hasMain = n.hasImage || child.hasImage, n.hasDate || child.hasDate, n.hasMain || child.hasMain
	}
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
	if n.tree.searched += n.end - n.at; compiled == nil || n.tree.searched > maxSearched {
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
			} else if i++; !yield(d) {
				return
			}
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

func (n *node) plain() int { return n.size - n.linked }

func (n *node) text() string { return page.Text(n.Node) }

func (n *node) attr(name string) string {
	value, _ := css.Attr(n.Node, name)
	return strings.TrimSpace(value)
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
