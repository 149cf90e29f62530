package reading

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page/hint"
)

// Landmarks are the places in a page by which its blocks are judged.
type landmarks struct {
	kind    kind
	heading *block // the page's own title, or nil
	marked  *box   // the element that is marked as <main>, or nil
	story   *box   // the element whose own paragraphs hold the most prose
	list    int    // the path of the teasers that hold the most words

	storyFirst, storyLast int // the story's first and last block of prose

	freeWords, freeProse int          // outside the site's frame
	listWords            int          // in the list
	pathSizes            map[int]size // of the blocks with each path
	proseHolders         map[int]bool // the paths of elements whose paragraphs make up much of the prose
}

func (o *outline) findLandmarks() {
	o.measurePaths()
	o.findMarked()
	o.findHeading()
	o.findStory()
	o.findStoryEnds()
	o.findList()
	o.kind = o.findKind()
}

func (o *outline) measurePaths() {
	const muchOfProse = 0.25
	o.pathSizes, o.proseHolders = map[int]size{}, map[int]bool{}
	for _, b := range o.blocks {
		s := b.alike()
		s.add(b.size)
		o.pathSizes[b.element.path] = s
		if !b.around.Has(hint.Frame) {
			o.freeWords += b.words
			o.freeProse += b.prose
		}
	}
	for _, b := range o.blocks {
		if share(b.alike().prose, o.freeProse) > muchOfProse {
			o.proseHolders[b.element.parentPath()] = true
		}
	}
}

// findMarked takes the page's word for where its content is, unless little is there.
func (o *outline) findMarked() {
	const minShare = 0.15
	for _, b := range o.boxes {
		isLargest := o.marked == nil || b.words > o.marked.words
		if b.hints.Has(hint.MainTag) && isLargest && share(b.words, o.freeWords) > minShare {
			o.marked = b
		}
	}
}

// findHeading finds the heading that is highest and most like the page's <title>.
func (o *outline) findHeading() {
	const forTopRank, forBeingInTitle, mostForLength = 6, 3, 6
	title := strings.ToLower(oneLine(o.page.Title() + " " + o.page.Meta("og:title")))
	title = title[:min(len(title), maxTitleBytes)]
	best := 0
	for _, b := range o.blocks {
		if !b.isHeading() || b.words == 0 {
			continue
		}
		score := 0
		if b.rank() == 1 {
			score += forTopRank
		}
		if b.words > 1 && strings.Contains(title, strings.ToLower(oneLine(b.text))) {
			score += forBeingInTitle + min(b.words, mostForLength)
		}
		if b.around.Has(hint.Frame) {
			score /= 2
		}
		if score > best {
			o.heading, best = b, score
		}
	}
}

const maxTitleBytes = 1000

// findStory credits each paragraph to the element that holds it with others,
// and half of it to the next one out.
func (o *outline) findStory() {
	credit := map[*box]int{}
	o.story = o.root()
	for _, b := range o.blocks {
		if !b.mayBeStory() || b.record.isTeaser() {
			continue
		}
		holder := b.enclosing(func(around *box) bool {
			return around.prose > b.prose && !around.is(atom.Ul, atom.Ol, atom.Li, atom.Blockquote)
		})
		if b.prose >= littleProse { // paragraphs that are parted by <br>
			holder = b.element
		}
		outer := b.enclosing(func(around *box) bool { return around.prose > holder.prose })
		credit[holder] += 2 * b.prose
		credit[outer] += b.prose
		for _, candidate := range []*box{holder, outer} {
			if credit[candidate] > credit[o.story] {
				o.story = candidate
			}
		}
	}
}

// findStoryEnds finds the story's first and last prose. Where advertisements cut
// a story into several elements, it goes on in paragraphs that are marked up alike.
func (o *outline) findStoryEnds() {
	prose := map[int]int{} // in the story, by path
	for _, b := range o.blocks[o.story.first:o.story.end] {
		prose[b.element.path] += b.prose
	}
	o.storyFirst = len(o.blocks)
	for _, b := range o.blocks {
		goesOn := share(prose[b.element.path], o.story.prose) > someProse && !b.isInOtherArticle()
		if b.mayBeStory() && (o.story.holds(b) || goesOn) {
			o.storyFirst, o.storyLast = min(o.storyFirst, b.index), b.index
		}
	}
}

func (b *block) mayBeStory() bool {
	isAside := b.around.Has(hint.Frame|hint.Comment|hint.Related) || b.section.has(saysComments|saysRelated)
	return b.prose > 0 && !isAside && !b.isOutsideMain()
}

func (o *outline) findList() {
	words := map[int]int{} // by path
	for _, b := range o.blocks {
		if !b.record.isTeaser() || b.around.Has(hint.Frame|hint.Comment) {
			continue
		}
		words[b.record.path] += b.words
		if words[b.record.path] > o.listWords {
			o.list, o.listWords = b.record.path, words[b.record.path]
		}
	}
}
