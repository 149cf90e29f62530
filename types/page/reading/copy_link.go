package reading

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/hint"
	"github.com/itda-go/itda/types/text"
)

// maxLinkNodes is the most that a link holds, unless it was left open by mistake.
const maxLinkNodes = 300

func (c *copier) copyLink(to, n *html.Node) {
	href := strings.TrimSpace(page.Attr(n, "href"))
	target := c.page.Resolve(href)
	staysOnPage := href == "" || href[0] == '#'
	switch {
	case staysOnPage && isAnchorMark(page.Text(n)):
	case staysOnPage, target == nil, !holdsAtMost(n, maxLinkNodes):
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
// A person's picture has none, as their name stands beside it.
func iconLabel(link *html.Node) string {
	if hint.IsNamed(link, "avatar") {
		return ""
	}
	label := cmp.Or(page.Attr(link, "title"), page.Attr(link, "aria-label"))
	for icon := range link.ChildNodes() {
		if hint.IsNamed(icon, "avatar") {
			return ""
		}
		label = cmp.Or(label, page.Attr(icon, "title"), page.Attr(icon, "aria-label"), page.Attr(icon, "alt"))
	}
	return text.Line(text.Visible(label), maxLabelBytes)
}

// isAnchorMark reports whether label is the sign that links to a heading.
func isAnchorMark(label string) bool { return label == "#" || label == "¶" || label == "§" }

// copyImage leaves out an image that says nothing. In a cell or a line of code
// an image stands for a value, so it gives its words alone.
func (c *copier) copyImage(to, n *html.Node) {
	alt := oneLine(page.Attr(n, "alt"))
	source := c.page.Resolve(page.Attr(n, "src"))
	switch {
	case alt == "", hint.IsNamed(n, "avatar") && !c.inCell:
	case c.inCell || c.inCode:
		appendText(to, " "+alt+" ")
	case source != nil && page.Attr(n, "src") != "":
		to.AppendChild(element(atom.Img, "alt", alt, "src", source.String()))
	}
}
