package reading

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
)

// A kind is what a page is there to show.
type kind int

const (
	sections kind = iota // as of a product or a service
	article              // one text
	thread               // posts by several people
	listing              // records that lead elsewhere
	screen               // of an application, where every label and value counts
)

const (
	minArticleWords = 100
	minArticleShare = 0.25 // of the words outside the frame
	minListShare    = 0.4
)

func (o *outline) findKind() kind {
	d := declarationsOf(o.page)
	running, uncommented := 0, 0 // prose
	for _, b := range o.blocks {
		if b.mayBeStory() {
			uncommented += b.prose
			if o.story.holds(b) && !b.record.isTeaser() {
				running += b.prose
			}
		}
	}
	fillsPage := share(running, uncommented) >= mostly && share(running, o.freeWords) >= minArticleShare
	isOneText := running >= minArticleWords && (d.isArticle || fillsPage)
	switch {
	case o.isScreen(d):
		return screen
	case d.isDiscussion || !d.isArticle && discussionAddress().MatchString(o.page.URL.Host+o.page.URL.RequestURI()):
		return thread
	case isOneText && (d.isArticle || running > o.listWords):
		return article
	case share(o.listWords, o.freeWords) >= minListShare:
		return listing
	}
	return sections
}

var discussionAddress = text.Pattern(
	`(?i)forum|thread|discuss|topic(?:\.|/\d)|/t/.*/\d+(?:$|[/?])|/(?:questions|issues|pull)/\d|/comments/|/item\?id=`)

// Declarations are what a page says of itself for search engines.
type declarations struct {
	isPublished  bool // it says anything at all
	isArticle    bool
	isDiscussion bool
}

func declarationsOf(p *page.Page) declarations {
	var sources []string
	var d declarations
	for n := range p.Root.Descendants() {
		switch {
		case page.Is(n, atom.Script) && n.FirstChild != nil && page.Attr(n, "type") == "application/ld+json":
			sources = append(sources, n.FirstChild.Data)
		case page.HasAttr(n, "itemtype"):
			sources = append(sources, page.Attr(n, "itemtype")+`"`)
		case page.Is(n, atom.Link) && hasRel(n, "canonical"):
			d.isPublished = true
		case page.Is(n, atom.Meta) && page.Attr(n, "property") == "article:published_time":
			d.isArticle = true
		case page.Is(n, atom.Meta) && strings.HasPrefix(page.Attr(n, "property"), "og:"):
			d.isPublished = true
		}
	}
	hasType := func(name string) bool {
		return slices.ContainsFunc(sources, func(source string) bool { return strings.Contains(source, name+`"`) })
	}
	d.isArticle = d.isArticle || hasType("Article") || hasType("BlogPosting")
	d.isDiscussion = hasType("DiscussionForumPosting") || hasType("QAPage")
	d.isPublished = d.isPublished || d.isArticle || len(sources) > 0
	return d
}
