package webpage

import (
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page/hint"
	"github.com/itda-go/itda/types/text"
)

// How likely an element is to hold the page's records, where 1 is sure.
const (
	navigationWeight = 0.1 // by its tag or role
	menuWeight       = 0.15
	hiddenWeight     = 0.2
	asideWeight      = 0.3
	commentsWeight   = 0.35
)

// The hints that lower an element's weight.
const (
	navigationHints = hint.NavTag | hint.FooterTag | hint.DialogTag
	menuHints       = hint.HeaderTag | hint.Menu | hint.Dropdown | hint.Footer | hint.Breadcrumb | hint.Pager |
		hint.Popup | hint.Share | hint.Contents | hint.Advert | hint.Legal
	asideHints = hint.AsideTag | hint.Sidebar | hint.Widget | hint.Related | hint.Filter | hint.Slider | hint.Header
)

var (
	// isCommentsWord knows the names of where comments are kept, rather than of one.
	isCommentsWord = text.Set(`comments commentlist replies respond timeline journals history`)
	// isAdWord is narrower than [hint.Advert], since it drops a record.
	isAdWord = text.Set(`ad ads advert adverts advertisement advertising adsense sponsor sponsors sponsored promoted`)
)

// weigh settles n's weight, from what the page calls it and the elements around it.
func (n *node) weigh() {
	n.weight = 1
	if n.parent != nil && !n.is(atom.Html, atom.Body) {
		n.weight = min(n.ownWeight(), n.parent.weight)
	}
}

func (n *node) ownWeight() float64 {
	hints, root := n.tree.hints.Of(n.Node), n.tree.root()
	// Beside an article these names mark its frame, but a page's main list has them too.
	if hints != 0 && hint.IsNamed(n.Node, "recent", "latest", "sort", "sorting", "pages") {
		hints &^= hint.Related | hint.Filter | hint.Pager
	}
	switch {
	case n.hasMain:
		return 1
	case n.hidden:
		return hiddenWeight
	case hints.Has(navigationHints):
		return navigationWeight
	case 2*n.plain() > root.plain() && 4*n.size > root.size: // a wrapper named for its layout, as in content-sidebar
		return 1
	case hints.Has(menuHints), isAdWord(n.words()...):
		return menuWeight
	case hints.Has(asideHints):
		return asideWeight
	case isCommentsWord(n.words()...):
		return commentsWeight
	}
	return 1
}

// isContent reports whether nothing marks n as a menu, a sidebar or the like.
func (n *node) isContent() bool { return n.weight == 1 }

// adMark returns a selector that matches n for being an advertisement, or "".
func (n *node) adMark() string {
	const maxParts, maxAdLabel = 12, 20
	for d := range n.visible(maxParts) {
		// Within n, only a label counts, and not a slot that an advertisement may fill.
		isLabel := d.size > 0 && d.size < maxAdLabel && len(d.children) == 0
		for _, c := range d.classes {
			switch {
			case !isAdWord(c.words...):
			case d == n:
				return c.selector
			case isLabel:
				return ":has(" + c.selector + ")"
			}
		}
		if d.is(atom.A) && d.hasRel("sponsored") {
			return ":has([rel~=sponsored])"
		}
	}
	return ""
}
