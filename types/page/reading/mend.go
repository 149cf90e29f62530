package reading

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page/hint"
)

// keepPublished keeps the blocks that score as content, and then mends what
// judging them one by one has broken.
func (o *outline) keepPublished() {
	for _, b := range o.blocks {
		b.kept = b.words > 0 && b.score() > 0
	}
	o.keepListWhole()
	o.fillGaps()
	o.keepUnitsWhole(o.root())
	o.matchHeadings()
	o.dropTitle()
}

// clutterHints mark what a site puts in and beside its content.
const clutterHints = hint.ControlTag | hint.Breadcrumb | hint.Pager | hint.Adjacent | hint.Related |
	hint.Share | hint.Advert | hint.SignUp | hint.Byline | hint.Author | hint.Tags | hint.Caption |
	hint.Contents | hint.Button | hint.Slider | hint.Signature | hint.Unseen

// mayJoin reports whether b may be kept for the sake of the blocks around it.
func (b *block) mayJoin() bool {
	return !b.around.Has(hint.Frame|clutterHints) && !b.says.has(clutterPhrases)
}

// keepListWhole keeps every record of a listing's list, with its link.
func (o *outline) keepListWhole() {
	if o.kind != listing {
		return
	}
	for _, b := range o.blocks {
		isButton := b.says.has(saysCommand) && b.copies > 1 || b.around.Has(hint.ControlTag|hint.Button|hint.Share|hint.Unseen)
		if b.isInList() && !b.around.Has(hint.Frame) && !isButton && (b.copies == 1 || b.linked > 0 || b.says.has(saysPrice|saysDate)) {
			b.kept = true
		}
	}
}

// fillGaps keeps what stands between two kept parts of one element, such as a
// short line, a picture or code amid paragraphs.
func (o *outline) fillGaps() {
	var previous *block
	for _, b := range o.blocks {
		if !b.kept {
			continue
		}
		if previous != nil && previous.group == b.group {
			for _, between := range o.blocks[previous.index+1 : b.index] {
				between.kept = between.fillsGap()
			}
		}
		previous = b
	}
}

func (b *block) fillsGap() bool {
	if b.around.Has(hint.CodeTag) {
		return true
	}
	isOwnText := b.linkShare() < mostly && b.group.linkShare() < mostly && !b.record.isTeaser()
	return b.mayJoin() && isOwnText && b.section == 0 && b.fields == 0
}

// keepUnitsWhole keeps all of a table, a list or a piece of code if most of it is kept.
func (o *outline) keepUnitsWhole(b *box) {
	if !b.isUnit() {
		for _, child := range b.children {
			o.keepUnitsWhole(child)
		}
		return
	}
	blocks := o.blocks[b.first:b.end]
	keptWords := 0
	for _, part := range blocks {
		if part.kept {
			keptWords += part.words
		}
	}
	if share(keptWords, b.words) > 1-mostly {
		for _, part := range blocks {
			part.kept = part.kept || b.is(atom.Table, atom.Pre) || part.mayJoin()
		}
	}
}

func (b *box) isUnit() bool {
	if b.is(atom.Ul, atom.Ol, atom.Dl) {
		return b.end-b.first <= 2*len(b.children) // and not of cards or posts
	}
	return b.is(atom.Pre) || b.is(atom.Table) && isDataTable(b.node)
}

// matchHeadings keeps a heading if the text under it is kept, and drops one at the very end.
func (o *outline) matchHeadings() {
	var next *block
	anyKept := false
	for i := len(o.blocks) - 1; i >= 0; i-- {
		b := o.blocks[i]
		if b.words == 0 {
			continue
		}
		if b.isHeading() && next != nil && next.kept && b.mayJoin() && b.group.holds(next) {
			b.kept = true
		}
		if b.isHeading() && !anyKept && b.linked == 0 && b.isAfterTitle() {
			b.kept = false
		}
		next, anyKept = b, anyKept || b.kept
	}
}

// dropTitle leaves an article's title out of its text, where the reading's title says it already.
func (o *outline) dropTitle() {
	if o.kind == article && o.heading != nil && strings.Contains(oneLine(o.page.Title()), oneLine(o.heading.text)) {
		o.heading.kept = false
	}
}
