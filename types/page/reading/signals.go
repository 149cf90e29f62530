package reading

import (
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page/hint"
)

// Shares.
const (
	mostly     = 0.6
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
	{"is any block", 2, func(b *block) bool { return true }},
	{"has a word or two", -3, func(b *block) bool { return b.words <= 2 }},
	{"is a paragraph", 5, func(b *block) bool { return b.element.is(atom.P) }},
	{"is a heading", 7, (*block).isHeading},
	{"is an item or a cell", 3, func(b *block) bool { return b.around.Has(hint.ItemTag | hint.CellTag) }},
	{"is prose", 1, func(b *block) bool { return b.prose > 0 }},
	{"ends as a sentence", 8, (*block).isSentence},
	{"ends in a colon", 7, func(b *block) bool { return b.endsIn(":") }},
	{"is cut short", -11, (*block).isCutShort},
	{"is mostly link", -3, func(b *block) bool { return b.linkShare() > mostly }},
	{"is a date", -8, func(b *block) bool { return b.says.has(saysDate) && b.prose == 0 }},
	{"repeats an earlier sentence", -4, func(b *block) bool { return b.isRepeat && b.words > shortLineWords }},
	{"is on the page many times", -6, func(b *block) bool { return b.copies > 2 }},
}

// placeSignals weigh where a block stands among the landmarks.
var placeSignals = []signal{
	{"is before the title", -10, (*block).isBeforeTitle},
	{"is just after the title", 3, (*block).isJustAfterTitle},
	{"is between the title and the story", 6, func(b *block) bool { return b.isAfterTitle() && b.index < b.page.storyFirst }},
	{"is outside <main>", -26, func(b *block) bool { return b.page.marked != nil && !b.page.marked.holds(b) }},
	{"is in the story", 6, func(b *block) bool { return b.page.story.holds(b) }},
	{"is amid the story's prose", 4, (*block).isAmidStory},
	{"is amid an article's prose", 6, func(b *block) bool { return b.isOn(article) && b.isAmidStory() }},
	{"is a link amid an article", -8, func(b *block) bool { return b.isOn(article) && b.isAmidStory() && b.linkShare() > mostly }},
	{"is after the story", -4, func(b *block) bool { return b.index > b.page.storyLast }},
	{"is after an article", -11, func(b *block) bool { return b.isOn(article) && b.index > b.page.storyLast }},
	{"is outside an article", 0, func(b *block) bool { return b.isOn(article) && !b.page.story.holds(b) }},
	{"is past the title's and story's element", 0, func(b *block) bool { return b.index >= b.page.body.end }},
	{"is in another <article>", -25, func(b *block) bool { return b.isOn(article) && b.isInOtherArticle() }},
	{"is a comment on something else", -26, func(b *block) bool { return !b.isOn(thread) && b.around.Has(hint.Comment) }},
	{"is in a thread's post", -5, func(b *block) bool { return b.isOn(thread) && b.around.Has(hint.Post|hint.Comment) }},
	{"is quoted in a thread", 3, func(b *block) bool { return b.isOn(thread) && b.around.Has(hint.QuoteTag) }},
	{"is in a record", 4, func(b *block) bool { return b.record != nil }},
	{"is in an article's teaser", 0, func(b *block) bool { return b.isOn(article) && b.record.isTeaser() }},
	{"is in a listing's list", 9, func(b *block) bool { return b.isOn(listing) && b.isInList() }},
	{"is under a heading of related pages", -9, func(b *block) bool { return b.section.has(saysRelated) }},
	{"is under a heading of comments", -23, func(b *block) bool { return !b.isOn(thread) && b.section.has(saysComments) }},
	{"is under a call to sign up", -14, func(b *block) bool { return b.section.has(saysSignUp) }},
	{"is under a heading about the author", -12, func(b *block) bool { return b.section.has(saysAuthor) }},
	{"is at the foot of the page", -7, func(b *block) bool { return share(b.index, len(b.page.blocks)) > footOfPage }},
	{"is on a page with little prose", 5, func(b *block) bool { return b.page.freeProse < littleProse }},
	{"is on a page with much prose", -5, func(b *block) bool { return b.page.freeProse > muchProse }},
}

// companySignals weigh the blocks that are next to a block, or like it.
var companySignals = []signal{
	{"is among links", -3, func(b *block) bool { return b.group.linkShare() > mostly }},
	{"is among no links", 0, func(b *block) bool { return b.group.linked == 0 }},
	{"is beside a field", -13, func(b *block) bool { return b.group.fields > 0 && b.group.words < smallGroupWords }},
	{"is marked up like prose", 4, func(b *block) bool { return share(b.alike().prose, b.page.freeProse) > someProse }},
	{"is marked up like links", -1, func(b *block) bool { return b.alike().linkShare() > mostly }},
	{"is marked up like nothing else", -9, func(b *block) bool { return b.alike().words == b.words }},
	{"is beside the main prose", 4, func(b *block) bool { return b.page.proseHolders[b.element.parentPath()] }},
}

func (b *block) isOn(k kind) bool { return b.page.kind == k }

func (b *block) isHeading() bool { return b.around.Has(hint.HeadingTag) }

func (b *block) isBeforeTitle() bool { return b.page.heading != nil && b.index < b.page.heading.index }

func (b *block) isAfterTitle() bool { return b.page.heading != nil && b.index > b.page.heading.index }

func (b *block) isJustAfterTitle() bool {
	const blocks = 12
	return b.isAfterTitle() && b.index < b.page.heading.index+blocks
}

func (b *block) isAmidStory() bool {
	return b.page.storyFirst <= b.index && b.index <= b.page.storyLast
}

func (b *block) isInList() bool { return b.record != nil && b.record.path == b.page.list }

// isInOtherArticle reports whether b is in an <article> with neither the title nor the story.
func (b *block) isInOtherArticle() bool {
	if b.article == nil || b.page.heading == nil {
		return false
	}
	return !b.article.holds(b.page.heading) && share(b.article.prose, b.page.story.prose) < 1-mostly
}

// alike returns the size of all blocks that are marked up as b is.
func (b *block) alike() size { return b.page.pathSizes[b.element.path] }
