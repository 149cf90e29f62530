package webpage

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// maxSamples is how many pages of one kind of record are compared.
const maxSamples = 2

// A learner works out how to read a kind of record, from the pages of one or two.
type learner struct {
	fieldSet
	lists      []spec.HTMLList
	labels     []spec.HTMLField // that each of the pages has
	pages      []*recordPage
	keepValues bool
}

// A recordPage is one of those pages, and which of its parts the fields have taken.
type recordPage struct {
	*sourcePage
	frame     frame // of the other record, or else of the list; nil if there is neither
	listFrame frame // of its list; nil if that was not seen
	compared  bool  // frame is another record's
	headline  *node // may be nil
	taken     []bool
	labels    []*node // the marked ones that have fields

	lastingLabels map[build]bool // made on demand
}

// learnRecord says how to read any page like samples.
func (d *drafter) learnRecord(samples []*sourcePage) *spec.Response {
	l := &learner{keepValues: d.keepValues, pages: recordPages(samples[:min(len(samples), maxSamples)])}
	if r := l.readOverList(); r != nil {
		return r
	}
	l.addHeadline()
	comments := l.findComments()
	l.addFormValues()
	l.addLabelled()
	l.addUnmarkedHeadline()
	l.addDate()
	l.addAuthor()
	l.addTags()
	l.addBody(comments)
	l.addSideList()
	l.addNamedParts()
	l.addOtherLabels()
	d.refuse(l.refused, samples[0])

	r := &spec.Response{Format: spec.FormatHTML, HTML: &spec.HTML{Page: l.fields, Lists: l.lists}}
	isChecked := slices.ContainsFunc(l.fields, func(f spec.HTMLField) bool { return f.Required })
	if !isChecked {
		r.RequiredHTMLFields = l.labelCheck()
		isChecked = r.RequiredHTMLFields != nil
	}
	readsAll := all(l.pages, func(p *recordPage) bool {
		_, err := p.Data(extract.Want{Response: r})
		return err == nil
	})
	if !isChecked || !readsAll {
		return samples[0].anyPage()
	}
	return r
}

func recordPages(samples []*sourcePage) []*recordPage {
	pages := make([]*recordPage, len(samples))
	for i, s := range samples {
		p := &recordPage{sourcePage: s, taken: make([]bool, len(s.tree.nodes)), compared: len(samples) > 1}
		if s.parent != nil {
			p.listFrame = frameOf(s.parent.tree)
		}
		p.frame = p.listFrame
		if p.compared {
			p.frame = frameOf(samples[(i+1)%len(samples)].tree)
		}
		p.headline = p.findHeadline()
		pages[i] = p
	}
	return pages
}

// take notes that a field covers n, which may be nil.
func (p *recordPage) take(n *node) {
	if n != nil {
		for i := n.at; i < n.end; i++ {
			p.taken[i] = true
		}
	}
}

// isFree reports whether n is in view, and no field covers it.
func (p *recordPage) isFree(n *node) bool { return !p.taken[n.at] && !n.unseen }

// each returns what find finds in each page.
func (l *learner) each(find func(*recordPage) *node) []*node {
	found := make([]*node, len(l.pages))
	for i, p := range l.pages {
		found[i] = find(p)
	}
	return found
}

// selectorOf returns the selector whose first match is the given element in the
// most pages, and whether it matches something in all. An element may be nil.
func (l *learner) selectorOf(elements []*node) (selector string, inAll bool) {
	best := 0
	for _, model := range elements {
		if model == nil {
			continue
		}
		candidate, right, matched := model.fieldSelector(), 0, 0
		for i, p := range l.pages {
			if found := p.tree.root().find(candidate); len(found) > 0 {
				matched++
				right += int(oneIf(found[0] == elements[i]))
			}
		}
		if right+matched > best {
			selector, inAll, best = candidate, matched == len(l.pages), right+matched
		}
	}
	return selector, inAll
}

// addElement adds f for the element that it has in each page, if any has one.
func (l *learner) addElement(f spec.HTMLField, elements []*node) {
	selector, inAll := l.selectorOf(elements)
	if selector == "" || l.has(f.Name) {
		return
	}
	f.Selector, f.Required = selector, f.Required && inAll
	l.add(f)
	for i, p := range l.pages {
		p.take(elements[i])
	}
}

func (l *learner) addHeadline() {
	l.addElement(spec.HTMLField{Name: "headline", Required: true}, l.each(func(p *recordPage) *node { return p.headline }))
}

// addUnmarkedHeadline finds the list's title for the record where it is no heading.
func (l *learner) addUnmarkedHeadline() {
	if l.has("headline") {
		return
	}
	for _, p := range l.pages {
		size := width(p.listedTitle)
		p.headline = p.tree.first(func(n *node) bool {
			mayBeIt := size > 0 && n.own == size && n.size <= size+2*shortText
			return mayBeIt && p.isFree(n) && n.isContent() && n.ownText() == p.listedTitle
		})
	}
	l.addHeadline()
}

// findHeadline returns what names the record. The list's title for it is the best
// evidence, and a heading that another record has too is none.
func (p *recordPage) findHeadline() *node {
	title := strings.TrimRight(p.listedTitle, ".… ")
	var best *node
	most := 0
	for _, n := range p.tree.nodes {
		if title == "" || !n.mayBeHeadline() || n.unseen || !strings.Contains(n.text(), title) {
			continue
		}
		if isPagesHeader := n.isHeading() && n.text() == title && n.linked == 0; n.weight < asideWeight && !isPagesHeader {
			continue
		}
		worth := 1
		for _, sign := range []bool{n.isHeading(), n.isHeading(), n.isContent(), n.is(atom.H1)} {
			worth += int(oneIf(sign))
		}
		if worth > most && n.size <= 2*width(title)+shortText {
			best, most = n, worth
		}
	}
	if best != nil {
		return best
	}
	return p.sourcePage.findHeadline(func(n *node) bool { return !p.compared || p.frame.differsIn(n) })
}

// How many elements before and after the headline are near it.
const nearBefore, nearAfter = 30, 150

// nearest returns the free element nearest the headline that passes test, or nil.
func (p *recordPage) nearest(test func(*node) bool) *node {
	h := p.headline
	if h == nil {
		return nil
	}
	var best *node
	distance := func(n *node) int { return max(n.at-h.at, 4*(h.at-n.at)) }
	for _, n := range p.tree.nodes[max(h.at-nearBefore, 0):min(h.at+nearAfter, len(p.tree.nodes))] {
		belongs := n.weight >= h.weight || n.within(atom.Article) != nil
		if belongs && p.isFree(n) && !n.holds(h) && test(n) && (best == nil || distance(n) < distance(best)) {
			best = n
		}
	}
	return best
}

func (l *learner) addDate() {
	const meta = "meta[property='article:published_time']"
	f := spec.HTMLField{Name: "published_at"}
	dates := l.each(func(p *recordPage) *node { return p.nearest((*node).isDate).machineDate() })
	found := cmp.Or(dates...)
	if found != nil && found.attr("datetime") != "" {
		f.Attribute = "datetime"
	}
	l.addElement(f, dates)
	if !l.has(f.Name) && len(l.pages[0].tree.root().find(meta)) > 0 {
		l.add(spec.HTMLField{Name: f.Name, Selector: meta, Attribute: "content"})
	}
}

func (n *node) isDate() bool {
	const maxMarked, maxBare = 40, 20
	if n.is(atom.Time) || n.attr("datetime") != "" {
		return true
	}
	isMarked := n.size <= maxMarked && n.role() == "published_at"
	isBare := n.size <= maxBare && n.own == n.size && !strings.HasSuffix(n.text(), "ago")
	return n.hasDate && (isMarked || isBare)
}

// machineDate returns the element in n that has a datetime, or else n, which may be nil.
func (n *node) machineDate() *node {
	if n == nil {
		return nil
	}
	for d := range n.visible(8) {
		if d.attr("datetime") != "" {
			return d
		}
	}
	return n
}

func (l *learner) addAuthor() {
	l.addElement(spec.HTMLField{Name: "author"}, l.each(func(p *recordPage) *node {
		byline := p.nearest((*node).isAuthor)
		if byline == nil {
			return nil
		}
		p.take(byline)
		if len(byline.children) > 0 && byline.children[0].is(atom.A) && byline.children[0].size > 0 {
			return byline.children[0]
		}
		return byline
	}))
}

func (n *node) isAuthor() bool {
	const maxByline = 60
	isMarked := n.role() == "author" || n.hasRel("author") || n.is(atom.A) && n.has(".user")
	return isMarked && n.size > 0 && n.size <= maxByline
}

// addTags adds the links that are marked as tags, unless they are the whole site's.
func (l *learner) addTags() {
	const tags = "a[rel~=tag]"
	areOwn := func(p *recordPage) bool {
		found := p.tree.root().find(tags)
		return len(found) > 0 && !slices.ContainsFunc(found, func(n *node) bool { return !p.isFree(n) || p.listFrame.has(n) })
	}
	if !l.has("tags") && slices.ContainsFunc(l.pages, areOwn) {
		l.add(spec.HTMLField{Name: "tags", Selector: tags, List: true})
	}
}

// addSideList adds a list that belongs to the record, such as an order's lines.
func (l *learner) addSideList() {
	for _, p := range l.pages {
		side := p.sideList
		if side == nil || !p.isFree(side.records[0]) || !side.records[0].isContent() || !p.isValue(side.records[0]) {
			continue
		}
		listsOthers := side.titles != nil && p.leadsToAnother(side.titles[0])
		isForm := slices.ContainsFunc(side.records, (*node).hasControl) // whose values have fields of their own
		if !listsOthers && !isForm && p.frame != nil && p.frame.differsIn(commonAncestor(side.records)) {
			r, _ := side.response(nil)
			for i := range r.HTML.Fields {
				r.HTML.Fields[i].Required = false // a fault in it must not lose the record
			}
			l.lists = append(l.lists, spec.HTMLList{Name: "entries", Items: r.HTML.Items, Fields: r.HTML.Fields})
			p.take(commonAncestor(side.records))
			return
		}
	}
}

// leadsToAnother reports whether n is a link to another record of the page's kind.
func (p *recordPage) leadsToAnother(n *node) bool {
	u := p.target(n)
	if p.parent == nil || u == nil {
		return false
	}
	other, isOfItsKind := p.parent.records.match(p.parse(u))
	return isOfItsKind && other.Inputs()[0].Value != p.route.Inputs()[0].Value
}

var isStateName = text.Set(`price status state category tags priority`)

// addNamedParts adds the short texts that a class names, if they differ between
// the records or are of a kind that does, as a price or a state is.
func (l *learner) addNamedParts() {
	const maxParts = 8
	p, added := l.pages[0], len(l.fields)
	for _, n := range slices.Backward(p.tree.nodes) {
		isShort := n.parent != nil && n.size > 0 && n.size <= shortText && n.end-n.at <= outlineLimit
		if !isShort || !n.isContent() || !p.isUntouched(n) || n.within(atom.Form, atom.Button) != nil {
			continue
		}
		name, selector := n.partName()
		isTelling := isStateName(strings.Split(name, "_")...) || p.compared && p.frame.differsIn(n)
		isNew := name != "" && !l.has(name) && len(l.fields) < added+maxParts
		if isTelling && isNew && len(p.tree.root().find(selector)) == 1 {
			l.add(spec.HTMLField{Name: name, Selector: selector})
			p.take(n)
		}
	}
	slices.Reverse(l.fields[added:]) // back to page order
}

// isUntouched reports whether n is free, and so is all that it holds.
func (p *recordPage) isUntouched(n *node) bool {
	return p.isFree(n) && !slices.Contains(p.taken[n.at:n.end], true)
}

// partName returns the name that a class gives n, and the selector of that class.
func (n *node) partName() (name, selector string) {
	for _, class := range n.classes {
		if name = className(class.words, n.parent.words()); name != "" {
			return name, class.selector
		}
	}
	return "", ""
}
