package page

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/text"
)

// A placedLink is a link and its surroundings.
type placedLink struct {
	Evidence
	surroundings
	leadsRow bool // it holds the first words of its row

	series  *series
	wording string // what it says that its row does not
	record  string // the ids in its address
}

// surroundings is what the elements around a node make of it.
type surroundings struct {
	place int // the same for nodes that the same tags and table columns lead to
	row   *row
	block *block

	inHeading, inMenu, inPager, inFilter, inWrittenText bool
}

// A row is an element that may be one record of a list.
type row struct {
	list    *html.Node // its parent
	marked  bool       // its tag or role says so; otherwise only its like siblings do
	title   string     // its first text with a letter
	longest int        // the length of its longest text
}

// A block is the nearest element whose text stands apart.
type block struct {
	node         *html.Node
	links, words int // the words are those outside links
}

// A placer finds the surroundings of all links in one walk.
type placer struct {
	links  map[*html.Node]*placedLink
	places map[step]int
}

// A step leads from an element's place to a child's.
type step struct {
	from   int
	tag    string
	column int
}

func (p *Page) placeLinks() []*placedLink {
	w := placer{links: map[*html.Node]*placedLink{}, places: map[step]int{}}
	var links []*placedLink
	for _, link := range p.Links() {
		l := &placedLink{Evidence: evidenceOf(link)}
		links, w.links[link.Node] = append(links, l), l
	}
	w.walk(p.Root, surroundings{block: &block{}}, nil)
	return links
}

// walk visits n's children. within is the link that holds them, if one does.
func (w *placer) walk(n *html.Node, around surroundings, within *placedLink) {
	column := 0
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode && !Is(n, atom.Script, atom.Style, atom.Option) {
			around.count(child.Data, within)
		}
		if child.Type != html.ElementNode {
			continue
		}
		if Is(n, atom.Tr) {
			column++
		}
		inner := around.enter(child)
		inner.place = w.placeOf(step{around.place, child.Data, column})
		if l := w.links[child]; l != nil {
			l.surroundings = inner
			inner.block.links++
			w.walk(child, inner, l)
		} else {
			w.walk(child, inner, within)
		}
	}
}

func (w *placer) placeOf(s step) int {
	if _, known := w.places[s]; !known {
		w.places[s] = len(w.places) + 1
	}
	return w.places[s]
}

// count adds a text to the row and the block that it is in.
func (s surroundings) count(said string, within *placedLink) {
	said = strings.TrimSpace(said)
	if !strings.ContainsFunc(said, unicode.IsLetter) {
		return
	}
	if within == nil {
		s.block.words += len(strings.Fields(said))
	}
	if s.row == nil {
		return
	}
	s.row.longest = max(s.row.longest, len(said))
	if s.row.title != "" {
		return
	}
	s.row.title = said
	if within != nil {
		within.leadsRow = true
	}
}

// enter returns the surroundings inside the element n.
func (s surroundings) enter(n *html.Node) surroundings {
	if IsBlock(n) {
		s.block = &block{node: n}
	}
	inMarkedRow := s.row != nil && s.row.marked
	if isMarkedRow(n) || !inMarkedRow && hasLikeSibling(n) {
		s.row = &row{list: n.Parent, marked: isMarkedRow(n)}
	}
	if Is(n, atom.Html, atom.Body) { // their classes describe the whole page
		return s
	}
	if Is(n, atom.Main, atom.Article) || Attr(n, "role") == "main" { // a wrapper such as "with-sidebar" ends here
		s.inMenu, s.inFilter = false, false
	}
	names := text.Words(Attr(n, "class") + " " + Attr(n, "id") + " " + Attr(n, "role"))
	isNamed := func(wanted ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(wanted, name) })
	}
	isRowHeader := Is(n, atom.Th) && !isHeaderRow(n.Parent)
	if Is(n, atom.Tr) { // a table of records may stand in a wrapper that is named for its controls
		s.inPager, s.inFilter = false, false
	}
	s.inHeading = s.inHeading || IsHeading(n) || isRowHeader
	isPageHeader := Is(n, atom.Header) && !inMarkedRow
	s.inMenu = s.inMenu || Is(n, atom.Nav) || isPageHeader ||
		isNamed("nav", "navbar", "navigation", "menu", "menubar", "sidebar", "tabs", "tablist", "breadcrumb", "breadcrumbs")
	s.inPager = s.inPager || isNamed("pager", "pagination", "paginator", "paging")
	s.inFilter = s.inFilter || isNamed("filter", "filters", "facet", "facets", "sort")
	s.inWrittenText = s.inWrittenText || isWrittenText(n)
	return s
}

func isMarkedRow(n *html.Node) bool {
	role := Attr(n, "role")
	return Is(n, atom.Tr, atom.Li, atom.Article, atom.Dt) || role == "row" || role == "listitem"
}

// hasLikeSibling reports whether n may be a card among cards.
func hasLikeSibling(n *html.Node) bool {
	isLinkedCard := Is(n, atom.A) && n.FirstChild != n.LastChild
	if !isLinkedCard && !Is(n, atom.Div, atom.P, atom.Section) {
		return false
	}
	return isLike(n, elementBeside(n, previous)) || isLike(n, elementBeside(n, next))
}

// isLike reports whether two elements have one tag and one first class. Without
// classes, an id makes an element one of a kind.
func isLike(n, other *html.Node) bool {
	if other == nil || other.Data != n.Data || firstClass(other) != firstClass(n) {
		return false
	}
	return firstClass(n) != "" || !HasAttr(n, "id") && !HasAttr(other, "id")
}

func firstClass(n *html.Node) string {
	class, _, _ := strings.Cut(strings.TrimSpace(Attr(n, "class")), " ")
	return class
}

func previous(n *html.Node) *html.Node { return n.PrevSibling }
func next(n *html.Node) *html.Node     { return n.NextSibling }

func elementBeside(n *html.Node, move func(*html.Node) *html.Node) *html.Node {
	for n = move(n); n != nil && n.Type != html.ElementNode; {
		n = move(n)
	}
	return n
}

// isHeaderRow reports whether a table's row names columns: it starts with two header cells.
func isHeaderRow(tr *html.Node) bool {
	first := tr.FirstChild
	if first.Type != html.ElementNode {
		first = elementBeside(first, next)
	}
	return Is(tr.Parent, atom.Thead) || Is(first, atom.Th) && Is(elementBeside(first, next), atom.Th)
}

// writtenTextClasses are what common software calls the text that its users wrote.
var writtenTextClasses = []string{
	"markdown", "markdown-body", "markup", "prose", "wiki", "mw-parser-output",
	"entry-content", "post-content", "post-body", "comment-body", "comment-content", "message-body",
}

// isWrittenText reports whether n holds what a user of the site wrote, where
// even a list or a table of links may have been planted.
func isWrittenText(n *html.Node) bool {
	if Is(n, atom.Blockquote) || hasWord(Attr(n, "rel"), "ugc") {
		return true
	}
	return slices.ContainsFunc(strings.Fields(Attr(n, "class")), func(class string) bool {
		return slices.Contains(writtenTextClasses, class)
	})
}
