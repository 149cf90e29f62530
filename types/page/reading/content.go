package reading

import (
	"cmp"
	"slices"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/hint"
)

// content is the part of a page that it is there to show.
type content struct {
	*outline
	title string
	main  *box                // the innermost element that holds all of it
	nodes map[*html.Node]bool // its texts, images and controls, and the elements around them
}

// Main returns the innermost element that holds all of p's main content. It may
// hold buttons and the like too, which [Read] leaves out.
func Main(p *page.Page) *html.Node { return findContent(p).main.node }

func findContent(p *page.Page) *content {
	c := &content{outline: newOutline(p), title: oneLine(p.Title()), nodes: map[*html.Node]bool{}}
	if c.title == "" && c.heading != nil {
		c.title = oneLine(c.heading.text)
	}
	c.choose()
	for _, b := range c.blocks {
		if b.kept {
			c.add(b)
		}
	}
	c.main = cmp.Or(c.main, c.root())
	return c
}

// choose marks the blocks that are content. Where the signals find next to
// nothing, too much is better than too little.
func (o *outline) choose() {
	const minWords, minShare = 25, 0.05
	if o.kind != screen {
		o.keepPublished()
	}
	kept := keptWords(o.blocks)
	if kept < minWords || o.kind != article && share(kept, o.freeWords) < minShare {
		o.keepScreen()
	}
	isText := func(b *block) bool { return b.kept && !b.isHeading() }
	if !slices.ContainsFunc(o.blocks, isText) { // an index, whose content is a menu
		area := o.workingArea()
		for _, b := range o.blocks[area.first:area.end] {
			b.kept = b.kept || !b.around.Has(hint.NavTag|hint.HeaderTag|hint.FooterTag|hint.Dropdown|hint.Popup)
		}
	}
}

func keptWords(blocks []*block) int {
	words := 0
	for _, b := range blocks {
		if b.kept {
			words += b.words
		}
	}
	return words
}

func (c *content) add(b *block) {
	c.main = cmp.Or(c.main, b.element)
	for !c.main.holds(b) {
		c.main = c.main.parent
	}
	for _, leaf := range b.leaves {
		for n := leaf; n != nil && !c.nodes[n]; n = n.Parent {
			c.nodes[n] = true
		}
	}
}

// markdown renders the whole page with only the content kept, so that a list or
// a table stays one even where only a part of it is content.
func (c *content) markdown() string {
	return render(c.page, c.page.Root, func(n *html.Node) bool { return c.nodes[n] })
}
