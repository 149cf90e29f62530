package webpage

import (
	"strings"

	"golang.org/x/net/html"
)

// A frame is the texts of another page of the site, by where they stand. What two
// pages both say in one place is the site's own, and what differs is content.
type frame map[placedText]bool

type placedText struct {
	path uint32
	text string
}

func frameOf(t *tree) frame {
	f := frame{}
	for _, n := range t.nodes {
		if n.own > 0 {
			f[placedText{n.path, n.ownText()}] = true
		}
	}
	return f
}

// has reports whether the other page has n's own text too.
func (f frame) has(n *node) bool { return n.own > 0 && f[placedText{n.path, n.ownText()}] }

// differsIn reports whether n shows any text that the other page lacks.
func (f frame) differsIn(n *node) bool {
	for d := range n.visible(outlineLimit) {
		if d.own > 0 && !f.has(d) {
			return true
		}
	}
	return false
}

// ownText returns n's text without that of its elements.
func (n *node) ownText() string {
	var words []string
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode {
			words = append(words, strings.Fields(child.Data)...)
		}
	}
	return strings.Join(words, " ")
}
