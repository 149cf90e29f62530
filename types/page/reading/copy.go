package reading

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
)

// maxIndent is how deep lists and quotes nest in the Markdown. Each level
// indents every line below it, so deeper ones are written flat.
const maxIndent = 8

// A copier copies what is to be read of a page into a small, regular tree. The
// converter changes the tree that it is given, and a page must stay as it is.
type copier struct {
	page  *page.Page
	keeps func(*html.Node) bool

	indent int  // lists and quotes around the node being copied
	inCell bool // a table's cell has only one line
	inCode bool
}

func (c *copier) copyChildren(to, n *html.Node) {
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			c.copyText(to, child)
		case child.Type != html.ElementNode:
		case c.keeps(child) && isShown(c.page, child), child.DataAtom == atom.Br:
			c.copy(to, child)
		case page.IsBlock(child) && !c.inCode: // it still parts the texts on either side
			appendText(to, " ")
		}
	}
}

func (c *copier) copy(to, n *html.Node) {
	switch {
	case isLeaf(n):
		c.copyLeaf(to, n)
	case c.inCode:
		c.copyCodeLine(to, n)
	case n.DataAtom == atom.A:
		c.copyLink(to, n)
	case n.DataAtom == atom.Label:
		c.copyLabel(to, n)
	case n.DataAtom == atom.Button && !opensSection(n):
	case n.DataAtom == atom.Table && !c.inCell && isDataTable(n):
		c.copyTable(to, n)
	case page.Is(n, atom.Pre, atom.Code, atom.Kbd, atom.Samp, atom.Tt):
		c.copyCode(to, n)
	case c.inCell && page.IsBlock(n):
		appendText(to, " ")
		c.copyChildren(to, n)
		appendText(to, " ")
	case isShortRow(n):
		c.inCell = true
		c.wrap(to, n, element(atom.Div))
		c.inCell = false
	case page.Is(n, atom.Ul, atom.Ol, atom.Blockquote) && c.indent < maxIndent && !listsCards(n):
		c.indent++
		c.wrap(to, n, element(n.DataAtom, "start", page.Attr(n, "start")))
		c.indent--
	case n.DataAtom == atom.Li && page.Is(to, atom.Ul, atom.Ol), page.IsHeading(n):
		c.wrap(to, n, element(n.DataAtom))
	case page.Is(n, atom.B, atom.Strong, atom.I, atom.Em, atom.Del, atom.S, atom.Strike):
		c.wrap(to, n, element(n.DataAtom))
	case n.DataAtom == atom.Dd && page.Is(elementBefore(n), atom.Dt) && c.keeps(elementBefore(n)):
		c.copyDefinition(to, n)
	case page.IsBlock(n):
		c.wrap(to, n, element(atom.Div))
	default:
		c.copyInline(to, n)
	}
}

// wrap copies n's children into wrapper, and adds that if it holds anything.
func (c *copier) wrap(to, n, wrapper *html.Node) {
	c.copyChildren(wrapper, n)
	attach(to, n, wrapper)
}

// attach adds wrapper, the copy of n, unless it is empty or wraps one block to no purpose.
func attach(to, n, wrapper *html.Node) {
	joinLabelAndValue(wrapper)
	only := wrapper.FirstChild
	switch {
	case isBlank(wrapper):
		if only != nil || page.IsBlock(n) {
			appendText(to, " ")
		}
	case wrapper.DataAtom == atom.Div && only == wrapper.LastChild && page.IsBlock(only):
		wrapper.RemoveChild(only)
		to.AppendChild(only)
	default:
		to.AppendChild(wrapper)
	}
}

// copyInline copies an element that Markdown has no form for. Two that touch,
// as a label and its value do, are nearly always set apart by their style.
func (c *copier) copyInline(to, n *html.Node) {
	if touchesElement(n) {
		appendText(to, " ")
	}
	c.copyChildren(to, n)
}

func touchesElement(n *html.Node) bool {
	previous := n.PrevSibling
	if !page.Is(previous, atom.Span, atom.A, atom.Time, atom.Label) || page.Is(n, atom.Sup, atom.Sub, atom.Wbr) {
		return false
	}
	return page.HasAttr(n, "class") || n.DataAtom != atom.Span
}

func (c *copier) copyText(to, n *html.Node) {
	if c.keeps(n) {
		appendText(to, text.Visible(strings.ReplaceAll(n.Data, "\u00a0", " ")))
	} else if strings.TrimSpace(n.Data) == "" && to.FirstChild != nil {
		appendText(to, n.Data)
	}
}

func (c *copier) copyLeaf(to, n *html.Node) {
	switch {
	case n.DataAtom == atom.Br && c.inCell:
		appendText(to, " ")
	case n.DataAtom == atom.Br && c.inCode:
		appendText(to, "\n")
	case n.DataAtom == atom.Br:
		if c.keeps(n) {
			to.AppendChild(element(atom.Br))
		}
	case n.DataAtom == atom.Img:
		c.copyImage(to, n)
	default:
		c.copyControl(to, n)
	}
}

// listsCards reports whether a list's items have headings, which set them apart better than bullets.
func listsCards(list *html.Node) bool {
	const maxNodes = 30
	nodes := 0
	for n := range list.Descendants() {
		if nodes++; page.IsHeading(n) || nodes > maxNodes {
			return page.IsHeading(n) && list.DataAtom == atom.Ul
		}
	}
	return false
}

// opensSection reports whether a button is the title of the text that it unfolds.
func opensSection(button *html.Node) bool {
	const maxCommandWords = 2 // as in "Show more"
	unfolds := page.HasAttr(button, "aria-expanded") && !page.HasAttr(button, "aria-haspopup")
	return page.IsHeading(button.Parent) || unfolds && countWords(page.Text(button)) > maxCommandWords
}
