package webpage

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// usualComments finds comments on a site whose sampled records had none.
const usualComments = ".comment, .journal, [itemprop=comment]"

var isCommentWord = text.Set(`comment reply journal answer review cmt`)

// comments are what people have added to the sampled records.
type comments struct {
	items   string // selects them
	fields  []spec.HTMLField
	entries [][]*node // of each page
}

// findComments never returns nil.
func (l *learner) findComments() *comments {
	c := &comments{}
	for _, p := range l.pages {
		entries, selector := p.findComments(), commentsSelector
		if entries == nil {
			entries, selector = p.findDated(), unmarkedSelector
		}
		c.entries = append(c.entries, entries)
		if len(entries) > 0 && c.items == "" {
			c.items = selector(entries)
		}
		for _, n := range entries {
			p.take(n)
		}
	}
	if c.items != "" && l.pages[0].tree.has(c.items+" textarea") { // the form for a new one is built like them
		c.items += ":not(:has(textarea))"
	}
	if c.items != "" {
		c.fields = commentFields(slices.Concat(c.entries...))
	}
	return c
}

// findComments returns the elements that are called comments, or else the posts of
// a thread, or else the entries of a list in the place for comments.
func (p *recordPage) findComments() []*node {
	if found := p.firstAlike(p.isComment); found != nil {
		return found
	}
	if found := p.firstAlike(p.isPost); found != nil {
		return found
	}
	if side := p.sideList; side != nil && side.isComments() && p.isFree(side.records[0]) {
		return side.records
	}
	return nil
}

// firstAlike returns the first element that passes test, and those like it that do.
func (p *recordPage) firstAlike(test func(*node) bool) (found []*node) {
	for _, n := range p.tree.nodes {
		isAlike := found == nil || n.depth == found[0].depth && n.Data == found[0].Data
		if isAlike && n.is(atom.Div, atom.Li, atom.Article, atom.Section, atom.Tr, atom.Dl, atom.Table) && test(n) {
			found = append(found, n)
		}
	}
	if !slices.ContainsFunc(found, p.frame.differsIn) { // every page has them
		return nil
	}
	return found
}

func (p *recordPage) isComment(n *node) bool {
	isNamed := slices.ContainsFunc(n.classes, func(c class) bool { return namesComment(c.words) })
	hasNumberedID := hasDigit(n.attr("id")) && namesComment(slices.DeleteFunc(text.Words(n.attr("id")), route.IsNumber))
	return (isNamed || hasNumberedID) && p.mayBeEntry(n)
}

// isPost tells a post of this thread from a teaser for another record.
func (p *recordPage) isPost(n *node) bool {
	if !n.has(".post") && !n.has(".message") || !n.hasDate || !p.mayBeEntry(n) {
		return false
	}
	return n.findTitle(func(t placedTitle) bool { return t.node.isMarkedTitle(n) && p.leadsToAnother(t.node) }) == nil
}

func (p *recordPage) mayBeEntry(n *node) bool {
	const oneWord = 4
	form := n.within(atom.Form)
	isInPlace := n.weight >= commentsWeight && (form == nil || form.size > n.size) // a thread may be in a moderator's form
	return n.plain() >= oneWord && isInPlace && p.isUntouched(n) && len(n.find("textarea")) == 0
}

// namesComment reports whether a class is like comment or comment-item, and not
// like comment-list or comment-count.
func namesComment(words []string) bool {
	if len(words) > 1 && words[len(words)-1] == "item" {
		words = words[:len(words)-1]
	}
	return len(words) > 0 && len(words) <= 2 && isCommentWord(words[len(words)-1])
}

// commentsSelector also matches the replies within entries, where it can.
func commentsSelector(entries []*node) string {
	for _, class := range sharedClasses(entries) {
		selector := entries[0].Data + class.selector
		isAmong := func(n *node) bool {
			isForm := len(n.find("textarea")) > 0 // for a new one, which the caller rules out
			return isForm || slices.ContainsFunc(entries, func(e *node) bool { return e.holds(n) })
		}
		namesEntry := namesComment(class.words) || class.selector == ".post" || class.selector == ".message"
		if namesEntry && all(entries[0].tree.root().find(selector), isAmong) {
			return selector
		}
	}
	if len(entries) == 1 { // its own id or place would find no other
		own, _ := compoundOfKind(entries)
		return entries[0].parent.selector() + " > " + own
	}
	return selectorFor(entries, "")
}

func commentFields(entries []*node) []spec.HTMLField {
	names := map[*node]bool{} // for where no class says who wrote it
	for _, n := range entries {
		name := n.bylineName()
		names[name] = name != nil && name.is(atom.B, atom.Strong, atom.Cite)
	}
	r := newFieldFinder(&list{records: entries})
	r.take("author", func(n *node, _ string) float64 {
		return oneIf(n.isAuthor()) * (1 + oneIf(n.is(atom.A))) // the link in a byline is the name
	})
	r.take("author", func(n *node, _ string) float64 { return oneIf(names[n]) })
	r.take("published_at", dateWorth)
	body := spec.HTMLField{Name: "body"}
	// Where no part is called its text, the whole entry is, so that nothing is lost.
	if c := r.best(func(c *candidate) float64 { return r.bodyWorth(c) }); c != nil {
		body = c.field(body.Name)
	}
	body.Markdown = true
	r.add(body)
	return r.fields
}

// bodyWorth is highest for the innermost part that is called a text and has most prose.
func (r *fieldFinder) bodyWorth(c *candidate) float64 {
	isBody := func(_ int, n *node) bool { return n.isNamedBody() && n.size > 0 && n.weight >= asideWeight }
	isAlwaysTheSame := len(r.records) > 1 && c.distinct <= 1 // as a menu's "Edit" is
	if isAlwaysTheSame || c.share(isBody) < 0.5 || r.repeats(c) || !strings.ContainsAny(c.selector, ".[") {
		return 0
	}
	paragraphs := c.share(func(_ int, n *node) bool { return n.own > 0 || len(n.find("> p")) > 0 })
	return c.share(isBody) + paragraphs
}

// openThread makes the first entry the record's own text, if it can be told from
// the others.
func (c *comments) openThread(l *learner) bool {
	if c.items == "" {
		return false
	}
	others := c.items + " ~ " + c.items[strings.LastIndex(c.items, " ")+1:]
	for i, p := range l.pages {
		if len(c.entries[i]) == 0 || len(p.tree.root().find(others)) != len(p.tree.root().find(c.items))-1 {
			return false
		}
	}
	for _, f := range c.fields {
		if !l.has(f.Name) {
			f.Selector = strings.TrimSpace(c.items + " " + f.Selector)
			l.add(f)
		}
	}
	c.items = others
	return true
}

// addTo adds the list of comments. Where the samples have none but have a place
// for them, it goes by how sites usually mark them.
func (c *comments) addTo(l *learner) {
	if c.items == "" && all(l.pages, (*recordPage).awaitsComments) {
		c.items = usualComments
		c.fields = []spec.HTMLField{
			{Name: "author", Selector: ".author, .user, .fn, [rel=author]"},
			{Name: "published_at", Selector: "time", Attribute: "datetime"},
			{Name: "body", Markdown: true},
		}
	}
	if c.items != "" && !l.has("comments") {
		l.lists = append(l.lists, spec.HTMLList{Name: "comments", Items: c.items, Fields: c.fields})
	}
}

func (p *recordPage) awaitsComments() bool {
	place := p.tree.first(func(n *node) bool {
		return n.weight >= commentsWeight && !n.is(atom.A, atom.Li, atom.Span) && isCommentsWord(n.words()...)
	})
	return place != nil && !p.tree.has(usualComments)
}
