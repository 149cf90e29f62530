package reading

import (
	"cmp"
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

// joinLabelAndValue makes one line of two blocks such as "Status:" and "Open".
func joinLabelAndValue(pair *html.Node) {
	var parts []*html.Node
	for child := range pair.ChildNodes() {
		if child.Type == html.ElementNode || strings.TrimSpace(child.Data) != "" {
			parts = append(parts, child)
		}
	}
	if len(parts) != 2 || !isLine(parts[0]) || !isLine(parts[1]) {
		return
	}
	if label := page.Text(parts[0]); strings.HasSuffix(label, ":") && countWords(label) <= shortLineWords {
		appendText(parts[0], " ")
		for _, part := range parts {
			part.DataAtom, part.Data = atom.Span, "span"
		}
	}
}

// isLine reports whether n is a plain block that holds no other.
func isLine(n *html.Node) bool {
	for child := range n.ChildNodes() {
		if page.IsBlock(child) {
			return false
		}
	}
	return page.Is(n, atom.Div)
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

// copyImage leaves out an image that says nothing. In a cell or a line of code
// an image stands for a value, so it gives its words alone.
func (c *copier) copyImage(to, n *html.Node) {
	alt := oneLine(page.Attr(n, "alt"))
	source := c.page.Resolve(page.Attr(n, "src"))
	switch {
	case alt == "":
	case c.inCell || c.inCode:
		appendText(to, " "+alt+" ")
	case source != nil && page.Attr(n, "src") != "":
		to.AppendChild(element(atom.Img, "alt", alt, "src", source.String()))
	}
}

func (c *copier) copyLink(to, n *html.Node) {
	href := strings.TrimSpace(page.Attr(n, "href"))
	target := c.page.Resolve(href)
	staysOnPage := href == "" || href[0] == '#'
	switch {
	case staysOnPage && isAnchorMark(page.Text(n)):
	case staysOnPage || target == nil:
		c.copyInline(to, n)
	default:
		if touchesElement(n) {
			appendText(to, " ")
		}
		link := element(atom.A, "href", target.String())
		c.copyChildren(link, n)
		c.nameIcon(link, n)
		attach(to, n, link)
	}
}

// nameIcon gives words to the copy of a link that shows only a picture.
func (c *copier) nameIcon(link, n *html.Node) {
	if isBlank(link) && page.Text(n) == "" && iconLabel(n) != "" {
		appendText(link, " "+iconLabel(n)+" ")
	}
}

// iconLabel returns the words that a person sees on pointing at a link's icon.
func iconLabel(link *html.Node) string {
	label := cmp.Or(page.Attr(link, "title"), page.Attr(link, "aria-label"))
	for icon := range link.ChildNodes() {
		label = cmp.Or(label, page.Attr(icon, "title"), page.Attr(icon, "aria-label"), page.Attr(icon, "alt"))
	}
	return text.Line(text.Visible(label), maxLabelBytes)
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

// isAnchorMark reports whether label is the sign that links to a heading.
func isAnchorMark(label string) bool { return label == "#" || label == "¶" || label == "§" }

// opensSection reports whether a button is the title of the text that it unfolds.
func opensSection(button *html.Node) bool {
	isMenu := page.HasAttr(button, "aria-haspopup")
	return page.IsHeading(button.Parent) || page.HasAttr(button, "aria-expanded") && !isMenu
}

func (c *copier) copyCode(to, n *html.Node) {
	code := element(atom.Code)
	if n.DataAtom == atom.Pre && !c.inCell {
		code = element(atom.Pre, "class", languageClass(n))
	}
	c.inCode = true
	c.wrap(to, n, code)
	c.inCode = false
}

// copyCodeLine copies an element inside code, where highlighters wrap each line in one.
func (c *copier) copyCodeLine(to, n *html.Node) {
	if n.DataAtom == atom.Button {
		return
	}
	c.copyChildren(to, n)
	if last := to.LastChild; page.IsBlock(n) && last != nil && !strings.HasSuffix(last.Data, "\n") {
		appendText(to, "\n")
	}
}

// languageClass returns the class, such as language-go, that names pre's language.
func languageClass(pre *html.Node) string {
	classes := page.Attr(pre, "class")
	if page.Is(pre.FirstChild, atom.Code) {
		classes += " " + page.Attr(pre.FirstChild, "class")
	}
	const maxLength = 30
	for class := range strings.FieldsSeq(classes) {
		if strings.HasPrefix(class, "language-") && len(class) <= maxLength {
			return text.Visible(class)
		}
	}
	return ""
}

// element makes an element with attributes, given as names and values. Those
// with no value are left out.
func element(tag atom.Atom, attributes ...string) *html.Node {
	n := &html.Node{Type: html.ElementNode, DataAtom: tag, Data: tag.String()}
	for i := 0; i < len(attributes); i += 2 {
		if attributes[i+1] != "" {
			n.Attr = append(n.Attr, html.Attribute{Key: attributes[i], Val: attributes[i+1]})
		}
	}
	return n
}

func appendText(to *html.Node, s string) {
	to.AppendChild(&html.Node{Type: html.TextNode, Data: s})
}

func isBlank(n *html.Node) bool {
	for child := range n.ChildNodes() {
		if child.DataAtom != atom.Br && (child.Type != html.TextNode || strings.TrimSpace(child.Data) != "") {
			return false
		}
	}
	return true
}

// oneLine returns a label as it is shown.
func oneLine(s string) string { return strings.Join(strings.Fields(text.Visible(s)), " ") }
