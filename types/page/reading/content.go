package reading

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
)

// content is the part of a page that it is there to show.
type content struct {
	*outline
	title  string
	main   *box                // the innermost element that holds all of it
	leaves map[*html.Node]bool // its texts, images and controls
}

// Main returns the innermost element that holds all of p's main content. It may
// hold buttons and the like too, which [Read] leaves out.
func Main(p *page.Page) *html.Node { return findContent(p).main.node }

func findContent(p *page.Page) *content {
	c := &content{outline: newOutline(p), title: oneLine(p.Title()), leaves: map[*html.Node]bool{}}
	var kept []*block
	for _, b := range c.blocks {
		if !b.isFrame() {
			kept = append(kept, b)
		}
	}
	c.keep(kept)
	return c
}

func (b *block) isFrame() bool {
	for around := b.box; around != nil; around = around.parent {
		if around.hints.has(navTag | footerTag | asideTag | dialogTag) {
			return true
		}
	}
	return false
}

func (c *content) keep(blocks []*block) {
	c.main = c.root()
	if len(blocks) > 0 {
		c.main = blocks[0].box
	}
	for _, b := range blocks {
		for !c.main.holds(b) || !page.IsBlock(c.main.node) && c.main.parent != nil && !c.main.is(atom.Body) {
			c.main = c.main.parent
		}
		for _, leaf := range b.leaves {
			c.leaves[leaf] = true
		}
	}
}

// markdown renders the whole page with only the content kept, so that a list or
// a table stays one even where only a part of it is content.
func (c *content) markdown() string {
	return render(c.page, c.page.Root, func(leaf *html.Node) bool { return c.leaves[leaf] })
}
