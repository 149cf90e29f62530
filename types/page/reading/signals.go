package reading

import (
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page/hint"
)

// Shares.
const (
	mostly     = 0.6
	nearlyAll  = 0.8
	muchOf     = 0.4
	someProse  = 0.08 // of the page's
	footOfPage = 0.9  // of its blocks come before
)

// Counts of words.
const (
	shortLineWords  = 6
	smallGroupWords = 80
	littleProse     = 150
	muchProse       = 1200
)

// textSignals weigh a block by itself.
var textSignals = []signal{
	{"is any block", 3, func(b *block) bool { return true }},
	{"has a word or two", -3, func(b *block) bool { return b.words <= 2 }},
	{"is a paragraph", 5, func(b *block) bool { return b.element.is(atom.P) }},
	{"is a heading", 4, (*block).isHeading},
	{"is an item or a cell", 2, func(b *block) bool { return b.around.Has(hint.ItemTag | hint.CellTag) }},
	{"is prose", 1, func(b *block) bool { return b.prose > 0 }},
	{"ends as a sentence", 7, (*block).isSentence},
	{"ends in a colon", 4, func(b *block) bool { return b.endsIn(":") }},
	{"is cut short", -6, (*block).isCutShort},
	{"is mostly link", -3, func(b *block) bool { return b.linkShare() > mostly }},
	{"is a date", -6, func(b *block) bool { return b.says.has(saysDate) && b.prose == 0 }},
	{"is on the page many times", -6, func(b *block) bool { return b.copies > 2 }},
}

// placeSignals weigh where a block stands among the landmarks.
var placeSignals = []signal{
	{"is before the title", -11, (*block).isBeforeTitle},
	{"is just after the title", 3, (*block).isJustAfterTitle},
	{"is between the title and the story", 4, (*block).isLeadIn},
	{"is outside <main>", -21, (*block).isOutsideMain},
	{"is in the story", 10, func(b *block) bool { return b.page.story.holds(b) }},
	{"is amid the story's prose", 8, (*block).isAmidStory},
	{"is amid an article's prose", 5, (*block).isAmidArticle},
	{"is a link amid an article", -10, func(b *block) bool { return b.isAmidArticle() && b.linkShare() > mostly }},
	{"is an inset", -48, (*block).isInset},
	{"is a plug", -40, (*block).isPlug},
	{"is a headline amid an article", -35, (*block).isHeadline},
	{"is after the story", -2, func(b *block) bool { return b.index > b.page.storyLast }},
	{"is after an article", -11, func(b *block) bool { return b.isOn(article) && b.index > b.page.storyLast }},
	{"is in another <article>", -12, func(b *block) bool { return b.isOn(article) && b.isInOtherArticle() }},
	{"is a comment on something else", -24, func(b *block) bool { return !b.isOn(thread) && b.around.Has(hint.Comment) }},
	{"is under a picture", -12, (*block).mayBeCaption},
	{"is on a listing", 6, func(b *block) bool { return b.isOn(listing) }},
	{"is unlike an article's prose", -3, func(b *block) bool {
		return b.isOn(article) && b.prose > 0 && !b.isLikeProse()
	}},
	{"is in a record", 3, func(b *block) bool { return b.record != nil }},
	{"is in an article's teaser", -3, func(b *block) bool { return b.isOn(article) && b.record.isTeaser() }},
	{"is in a listing's list", 2, func(b *block) bool { return b.isOn(listing) && b.isInList() }},
	{"is under a heading of related pages", -13, func(b *block) bool { return b.section.has(saysRelated) }},
	{"is under a heading of comments", -22, func(b *block) bool {
		return !b.isOn(thread) && b.section.has(saysComments)
	}},
	{"is under a call to sign up", -12, func(b *block) bool { return b.section.has(saysSignUp) }},
	{"is under a heading about the author", -11, func(b *block) bool { return b.section.has(saysAuthor) }},
	{"is at the foot of the page", -7, func(b *block) bool { return share(b.index, len(b.page.blocks)) > footOfPage }},
	{"is on a page with little prose", 2, func(b *block) bool { return b.page.freeProse < littleProse }},
	{"is on a page with much prose", -6, func(b *block) bool { return b.page.freeProse > muchProse }},
}

// companySignals weigh the blocks that are next to a block, or like it.
var companySignals = []signal{
	{"is among links", -3, func(b *block) bool { return b.group.linkShare() > mostly }},
	{"is beside a field", -7, func(b *block) bool { return b.group.fields > 0 && b.group.words < smallGroupWords }},
	{"is marked up like prose", 3, (*block).isLikeProse},
	{"is marked up like nothing else", -7, func(b *block) bool { return b.alike().words == b.words }},
	{"is beside the main prose", 3, func(b *block) bool { return b.page.proseHolders[b.element.parentPath()] }},
}

func (b *block) isOn(k kind) bool { return b.page.kind == k }

func (b *block) isHeading() bool { return b.around.Has(hint.HeadingTag) }

func (b *block) isOutsideMain() bool { return b.page.marked != nil && !b.page.marked.holds(b) }

func (b *block) isBeforeTitle() bool { return b.page.heading != nil && b.index < b.page.heading.index }

func (b *block) isAfterTitle() bool { return b.page.heading != nil && b.index > b.page.heading.index }

func (b *block) isJustAfterTitle() bool {
	const blocks = 12
	return b.isAfterTitle() && b.index < b.page.heading.index+blocks
}

func (b *block) isAmidStory() bool {
	return b.page.storyFirst <= b.index && b.index <= b.page.storyLast
}

func (b *block) isAmidArticle() bool { return b.isOn(article) && b.isAmidStory() }

func (b *block) isLeadIn() bool { return b.isAfterTitle() && b.index < b.page.storyFirst }

func (b *block) isInList() bool { return b.record != nil && b.record.path == b.page.list }

// isInOtherArticle reports whether b is in an <article> with neither the title nor the story.
func (b *block) isInOtherArticle() bool {
	if b.article == nil || b.page.heading == nil {
		return false
	}
	return !b.article.holds(b.page.heading) && share(b.article.prose, b.page.story.prose) < muchOf
}

func (b *block) isLikeProse() bool { return share(b.alike().prose, b.page.freeProse) > someProse }

// alike returns the size of all blocks that are marked up as b is.
func (b *block) alike() size { return b.page.pathSizes[b.element.path] }

// isInset reports whether b is in something that is set into an article, and is no part of its text.
func (b *block) isInset() bool {
	const insets = hint.AsideTag | hint.NavTag | hint.Caption | hint.Share | hint.Related | hint.SignUp | hint.Advert |
		hint.Author | hint.Byline | hint.Tags
	return b.isOn(article) && (b.around &^ b.page.story.around).Has(insets)
}

// isPlug reports whether b is a line in an article that sends its reader elsewhere, as "Read also: …" does.
func (b *block) isPlug() bool {
	const maxWords = 30
	pointsAway := b.says.has(saysRelated|saysShare) && b.linkShare() > muchOf
	invites := b.says.has(saysSignUp) && b.linked > 0 && b.words <= maxWords
	return b.isOn(article) && (pointsAway || invites)
}

// isHeadline reports whether b is a line in an article that is only a link to another.
func (b *block) isHeadline() bool {
	isLongLink := b.words > shortLineWords && b.linkShare() > nearlyAll
	return b.isOn(article) && isLongLink && !b.around.Has(hint.HeadingTag|hint.CellTag|hint.QuoteTag)
}

// mayBeCaption reports whether b is all that stands with a picture in an article.
func (b *block) mayBeCaption() bool {
	if !b.isOn(article) || b.index == 0 || b.isHeading() || b.words > maxStockWords {
		return false
	}
	picture := b.page.blocks[b.index-1]
	frame := b.enclosing(func(around *box) bool { return around.holds(picture) })
	return picture.words == 0 && picture.leaves[0].DataAtom == atom.Img && frame.end-frame.first <= 3
}
