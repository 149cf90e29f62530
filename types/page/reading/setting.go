package reading

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/hint"
)

// Inherited is what an element has from those around it.
type inherited struct {
	around  hint.Set // its own and theirs, less those of elements that wrap the page
	record  *box     // the one of several like items that it is in, or nil
	article *box     // the <article> that it is in, or nil
	path    int      // the same for elements that are reached by the same tags and classes
}

// A setting is where a block stands in its page.
type setting struct {
	inherited
	element *box // the paragraph, heading, cell or the like that it is written in
	group   *box // the innermost element that holds other words too

	copies  int // of its text in the page
	says    phrases
	section phrases // of the heading that it stands under
}

// place works out the setting of each block.
func (o *outline) place() {
	o.inherit(o.root(), map[pathStep]int{})
	copies := map[string]int{}
	for _, b := range o.blocks {
		b.inherited = b.box.inherited
		b.element = b.enclosing(func(around *box) bool { return page.IsBlock(around.node) })
		b.group = b.enclosing(func(around *box) bool { return around.words > b.words })
		b.says = phrasesIn(b)
		copies[b.text]++
	}
	for _, b := range o.blocks {
		b.copies = copies[b.text]
	}
	o.markSections()
}

type pathStep struct {
	parent int
	tag    atom.Atom
	class  string
}

const minRecords = 3

// inherit hands down to b's children what holds for all that is in b.
func (o *outline) inherit(b *box, paths map[pathStep]int) {
	alike := map[int]int{} // by path
	for _, child := range b.children {
		step := pathStep{b.path, child.node.DataAtom, firstClass(child)}
		if paths[step] == 0 {
			paths[step] = len(paths) + 1
		}
		child.inherited = b.inherited
		child.path = paths[step]
		if child.mayBeRecord() {
			alike[child.path]++
		}
	}
	for _, child := range b.children {
		child.around |= o.hintsWithin(child)
		isRecord := child.mayBeRecord() && alike[child.path] >= minRecords
		if isRecord && (child.isTeaser() || !b.record.isTeaser()) {
			child.record = child
		}
		if child.hints.Has(hint.ArticleTag) {
			child.article = child
		}
		o.inherit(child, paths)
	}
}

// wrapperHints are those that still mean something on an element that holds most of a page.
const wrapperHints = hint.MainTag | hint.ArticleTag | hint.ItemTag | hint.CellTag | hint.QuoteTag |
	hint.CodeTag | hint.HeadingTag | hint.Content | hint.Written | hint.Post

// hintsWithin returns the hints of b that are true of all that it holds. The
// name of an element around most of a page, such as "sidebar-layout", is not.
func (o *outline) hintsWithin(b *box) hint.Set {
	const minWrapperShare = 0.2 // of the page's words
	const fewLinks = 0.1
	whole := o.root()
	holdsMost := share(b.prose, whole.prose) > mostly && share(b.words, whole.words) > minWrapperShare
	switch {
	case b.titles > 0 && b.prose >= littleProse:
		return b.hints & wrapperHints
	case holdsMost && !b.hints.Has(hint.FooterTag):
		return b.hints & (wrapperHints | hint.Comment)
	case b.hints.Has(hint.Note):
		return b.hints &^ hint.AsideTag
	case b.headers > 1: // a table of values, in a wrapper that is named for its controls
		return b.hints &^ (hint.Menu | hint.Pager | hint.Filter | hint.Button)
	case b.words >= minProseWords && b.linkShare() < fewLinks && b.fields == 0: // such as a canteen's menu
		return b.hints &^ (hint.Menu | hint.Pager)
	}
	return b.hints
}

// mayBeRecord reports whether b has several parts, as a card, a row or a post has.
func (b *box) mayBeRecord() bool { return b.end-b.first >= 2 && b.words >= 3 }

// isTeaser reports whether b is a record that stands for another page.
func (b *box) isTeaser() bool { return b != nil && b.linkLines > 0 && b.words <= littleProse }

func (b *box) parentPath() int {
	if b.parent == nil {
		return 0
	}
	return b.parent.path
}

// firstClass returns b's first class up to its digits, which tell one record from the next.
func firstClass(b *box) string {
	class, _, _ := strings.Cut(strings.TrimSpace(page.Attr(b.node, "class")), " ")
	if class == "odd" || class == "even" {
		return ""
	}
	if digit := strings.IndexAny(class, "0123456789"); digit >= 0 {
		return class[:digit]
	}
	return class
}

// enclosing returns the innermost box around b that fits, or the document.
func (b *block) enclosing(fits func(*box) bool) *box {
	around := b.box
	for around.parent != nil && !fits(around) {
		around = around.parent
	}
	return around
}

// markSections marks the blocks under a heading such as "Related posts". Its
// section ends at the next heading of its rank, or with the element around it.
func (o *outline) markSections() {
	const minSectionWords = 20
	var heading *block
	var extent *box
	for _, b := range o.blocks {
		if heading != nil && (!extent.holds(b) || b.isHeading() && b.rank() <= heading.rank()) {
			heading = nil
		}
		if heading == nil && b.opensAside() {
			heading = b
			extent = b.enclosing(func(around *box) bool { return around.words >= b.words+minSectionWords })
		}
		if heading != nil {
			b.section = heading.says
		}
	}
}

func (b *block) opensAside() bool {
	return b.isHeading() && b.rank() > 1 && b.says.has(saysRelated|saysComments|saysSignUp|saysAuthor)
}

// rank returns 1 to 6 for a heading.
func (b *block) rank() int {
	heading := b.enclosing(func(around *box) bool { return page.IsHeading(around.node) })
	return int(heading.node.Data[1] - '0')
}
