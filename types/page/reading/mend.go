package reading

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page/hint"
	"github.com/itda-go/itda/types/text"
)

// keepPublished keeps the blocks that score as content, and then mends what
// judging them one by one has broken.
func (o *outline) keepPublished() {
	for _, b := range o.blocks {
		b.kept = b.words > 0 && b.score() > 0
	}
	o.keepPosters()
	o.fillGaps()
	o.dropRepeats()
	o.keepListWhole()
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
		isCommand := b.says.has(saysCommand) && b.copies > 1
		isClutter := isCommand || b.around.Has(hint.Frame|hint.ControlTag|hint.Button|hint.Share|hint.Unseen)
		tellsRecordsApart := b.copies == 1 || b.linked > 0 || b.says.has(saysPrice|saysDate)
		if b.isInList() && tellsRecordsApart && !isClutter {
			b.kept = true
		}
	}
}

// keepPosters keeps who wrote each post of a thread, and when.
func (o *outline) keepPosters() {
	if o.kind != thread {
		return
	}
	const maxHeadBlocks = 25
	previous := -1 // the title, or the last block of the post before
	for _, b := range o.blocks {
		if !b.kept || b.prose == 0 {
			continue
		}
		if b.isAfterTitle() {
			previous = max(previous, o.heading.index)
		}
		post := b.element
		for post.parent != nil && post.parent.first > max(previous, b.index-maxHeadBlocks) {
			post = post.parent
		}
		head := o.blocks[post.first:b.index]
		keepFirst(head, (*block).mayNamePoster)
		keepFirst(head, (*block).mayDatePost)
		previous = b.index
	}
}

func keepFirst(blocks []*block, fits func(*block) bool) {
	for _, b := range blocks {
		if fits(b) && !b.around.Has(hint.Frame|hint.Button) {
			b.kept = true
			return
		}
	}
}

func (b *block) mayNamePoster() bool {
	isShortLink := b.linked > 0 && b.words <= shortLineWords
	return isShortLink && !b.says.has(saysCommand|saysDate) && strings.ContainsFunc(b.text, unicode.IsLetter)
}

func (b *block) mayDatePost() bool {
	return b.says.has(saysDate) && b.prose == 0 && !b.around.Has(hint.Signature)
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

// dropRepeats drops prose that is kept already: the copy of a section for small
// screens, a pull quote, or a post that a reply quotes.
func (o *outline) dropRepeats() {
	const quotedBytes = 50 // of a text's start, by which a quote of it is known
	seen := map[string]bool{}
	for _, b := range o.blocks {
		if !b.kept || b.words <= shortLineWords || b.around.Has(hint.CodeTag) {
			continue
		}
		opening := b.text[:min(len(b.text), quotedBytes)]
		b.kept = !seen[b.text] && (!seen[opening] || !b.around.Has(hint.QuoteTag))
		seen[b.text], seen[opening] = true, true
	}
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
	if share(keptWords(blocks), b.words) > muchOf {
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
	for _, b := range slices.Backward(o.blocks) {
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
	if o.kind != article || o.heading == nil {
		return
	}
	inTitle := text.Words(text.Line(o.page.Title(), maxTitleBytes))
	words := text.Words(text.Line(o.heading.text, maxTitleBytes))
	said := 0
	for _, word := range words {
		if slices.Contains(inTitle, word) {
			said++
		}
	}
	if share(said, len(words)) >= muchOf {
		o.heading.kept = false
	}
}
