package page

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page/hint"
)

// A placedLink is a link and its surroundings.
type placedLink struct {
	Evidence
	surroundings
	leadsRow   bool // it holds the first words of its row
	besideName bool // its row has a text that no other has, which may be its name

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
	texts   []string   // its first ones outside links
	longest int        // the length of its longest text
	opens   *url.URL   // where its title or id leads, if anywhere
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
	hints  hint.Cache
	// wrappers hold the page's main heading, so they are no menu whatever they are called.
	wrappers map[*html.Node]bool
	repeats  map[string]int // how many rows have each text
}

// A step leads from an element's place to a child's.
type step struct {
	from   int
	tag    string
	column int
}

func (p *Page) placeLinks() []*placedLink {
	w := placer{
		links: map[*html.Node]*placedLink{}, places: map[step]int{}, hints: hint.Cache{},
		wrappers: map[*html.Node]bool{}, repeats: map[string]int{},
	}
	for _, n := range p.Elements(atom.H1, atom.Main) {
		for ; n != nil && !w.wrappers[n]; n = n.Parent {
			w.wrappers[n] = true
		}
	}
	var links []*placedLink
	for _, link := range p.Links() {
		l := &placedLink{Evidence: evidenceOf(link)}
		links, w.links[link.Node] = append(links, l), l
	}
	w.walk(p.Root, surroundings{block: &block{}}, nil)
	markFrameMenu(links)
	isUnique := func(said string) bool { return w.repeats[said] == 1 }
	for _, l := range links {
		if l.row == nil {
			continue
		}
		// A checkbox's label may repeat the title, as in "Select Task 1".
		isEchoed := slices.ContainsFunc(l.row.texts, func(said string) bool { return strings.Contains(said, l.Text) })
		l.besideName = !isEchoed && slices.ContainsFunc(l.row.texts, isUnique)
	}
	return links
}

// markFrameMenu finds the menu of a frameset: links that load several programs or
// pages into one named frame. A list's links load one, with different records.
func markFrameMenu(links []*placedLink) {
	byFrame := map[string][]*placedLink{}
	for _, l := range links {
		if name := Attr(l.Node, "target"); name != "" && !strings.Contains(name, "blank") && name[0] != '_' {
			byFrame[name] = append(byFrame[name], l)
		}
	}
	for _, entries := range byFrame {
		files := map[string]bool{}
		for _, l := range entries {
			if path.Ext(l.URL.Path) != "" && recordOf(&url.URL{Path: l.URL.Path}) == "" {
				files[l.URL.Path] = true
			}
		}
		const maxPerFile = 4 // more are the buttons of many rows
		for _, l := range entries {
			l.inMenu = l.inMenu || len(files) >= minPlainMenu && len(entries) <= maxPerFile*len(files) && 2*len(entries) > len(links)
		}
	}
}

// walk visits n's children. within is the link that holds them, if one does.
func (w *placer) walk(n *html.Node, around surroundings, within *placedLink) {
	column := 0
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode && !Is(n, atom.Script, atom.Style, atom.Option, atom.Title) {
			w.count(child.Data, around, within)
		}
		if child.Type != html.ElementNode {
			continue
		}
		if Is(n, atom.Tr) {
			column++
		}
		inner := w.enter(child, around)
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

// maxRowTexts is how many texts of a row are taken for its possible name.
const maxRowTexts = 8

// count adds a text to the row and the block that it is in.
func (w *placer) count(said string, s surroundings, within *placedLink) {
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
	if within == nil && len(s.row.texts) < maxRowTexts {
		s.row.texts = append(s.row.texts, said)
		w.repeats[said]++
	}
	if s.row.title != "" {
		return
	}
	s.row.title = said
	if within != nil {
		within.leadsRow = true
	}
}

// enter returns the surroundings inside the element n.
func (w *placer) enter(n *html.Node, s surroundings) surroundings {
	if IsBlock(n) {
		s.block = &block{node: n}
	}
	inMarkedRow := s.row != nil && s.row.marked
	if isMarkedRow(n) || !inMarkedRow && hasLikeSibling(n) {
		s.row = &row{list: n.Parent, marked: isMarkedRow(n)}
	}
	hints := w.hints.Of(n)
	if hints.Has(hint.MainTag | hint.ArticleTag) { // a wrapper such as "sidebar-layout" ends here
		s.inMenu, s.inFilter = false, false
	}
	if Is(n, atom.Tr) { // a table of records may stand in a wrapper that is named for its controls
		s.inPager, s.inFilter = false, false
	}
	isRowHeader := Is(n, atom.Th) && !isHeaderRow(n.Parent)
	isPageHeader := hints.Has(hint.HeaderTag) && !inMarkedRow
	isNamedMenu := hints.Has(hint.Menu|hint.Breadcrumb) || hint.IsNamed(n, "sidebar", "tabs")
	isMenu := hints.Has(hint.NavTag) || isNamedMenu && !w.wrappers[n]
	role := Attr(n, "role")
	isToolbar := isMenu && (role == "toolbar" || role != "navigation" && hint.IsNamed(n, "toolbar")) // its entries act
	s.inHeading = s.inHeading || IsHeading(n) || isRowHeader
	s.inMenu = (s.inMenu || isPageHeader || isMenu) && !isToolbar
	s.inPager = s.inPager || hints.Has(hint.Pager) && !hint.IsNamed(n, "pages")
	s.inFilter = s.inFilter || hints.Has(hint.Filter)
	s.inWrittenText = s.inWrittenText || isWrittenText(n, hints)
	return s
}

// isWrittenText reports whether n holds what a user wrote, where even a list or a
// table of links may have been planted.
func isWrittenText(n *html.Node, hints hint.Set) bool {
	if hints.Has(hint.Written|hint.QuoteTag) || hint.HasWord(Attr(n, "rel"), "ugc") {
		return true
	}
	isPart := Is(n, atom.Div) && !hints.Has(hint.MainTag)
	return isPart && slices.ContainsFunc(strings.Fields(Attr(n, "class")), isWikiText)
}

// isWikiText knows the class that Gitea, MediaWiki and Redmine give what users wrote.
func isWikiText(class string) bool {
	return class == "markup" || class == "mw-parser-output" || class == "wiki"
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
