package webpage

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/reading"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// addBody adds the record's text, and its comments.
func (l *learner) addBody(comments *comments) {
	bodies := l.each((*recordPage).findBody)
	// In a thread, the first post is the record and the others are its comments.
	opensThread := cmp.Or(bodies...) == nil && comments.openThread(l)
	if !opensThread && !l.has("body") {
		l.addOwnBody(bodies)
	}
	if comments.items == "" {
		comments.findLeft(l, bodies)
	}
	comments.addTo(l)
}

func (l *learner) addOwnBody(bodies []*node) {
	selector, inAll := l.selectorOf(bodies)
	isFoundByPlace := strings.Contains(selector, ":nth-") || selector == "body"
	isForm := slices.ContainsFunc(l.fields, func(f spec.HTMLField) bool { return f.Control != "" })
	isConfirmed := inAll && len(l.pages) > 1
	switch {
	case selector == "" && isForm && !l.isFull():
	case selector == "", l.isFull(), isFoundByPlace && !isConfirmed:
		// Other records may have a text where these have none, or have it elsewhere.
		l.add(spec.HTMLField{Name: "body", Selector: l.ownRegion(), Markdown: true})
	default:
		l.addElement(spec.HTMLField{Name: "body", Markdown: true}, bodies)
	}
}

// ownRegion returns the selector of the named block that holds all in which the
// records differ, if a read would miss some of that or add the menu. Otherwise it is "".
func (l *learner) ownRegion() string {
	p := l.pages[0]
	own := slices.DeleteFunc(slices.Clone(p.tree.nodes), func(n *node) bool {
		return n.own == 0 || n.unseen || n.weight < asideWeight || n.is(atom.Title) || p.frame.has(n)
	})
	if !p.compared || len(own) < 2 {
		return ""
	}
	region := commonAncestor(own)
	for region.parent != nil && region.attr("id") == "" && !region.is(atom.Main) {
		region = region.parent
	}
	main := p.tree.byHTML[reading.Main(p.page)]
	if region.parent == nil || region.is(atom.Body, atom.Html) || main != nil && region.holds(main) && main.holds(commonAncestor(own)) {
		return ""
	}
	selector := region.fieldSelector()
	if !all(l.pages, func(p *recordPage) bool { return p.tree.has(selector) }) {
		return ""
	}
	return selector
}

// findBody returns the smallest block that holds the record's prose, or nil.
func (p *recordPage) findBody() *node {
	prose := p.measureProse()
	block := p.tree.root()
	if prose[block] == 0 {
		return nil
	}
	main := p.tree.byHTML[reading.Main(p.page)]
	if main != nil && 2*prose[main] >= prose[block] {
		block = main
	}
	body := p.narrow(block, prose)
	// With no other page to say what the rest of the main content is, it must be little.
	if p.frame == nil && main != nil && 3*body.size < 2*p.freeText(main) {
		return nil
	}
	return body
}

// freeText measures the text in n that no field covers.
func (p *recordPage) freeText(n *node) (size int) {
	for _, d := range p.tree.nodes[n.at:n.end] {
		if p.isFree(d) && d.isContent() && !d.is(atom.A) {
			size += d.own
		}
	}
	return size
}

// narrow goes down from block for as long as less than a sentence is left out.
func (p *recordPage) narrow(block *node, prose map[*node]int) *node {
	whole := prose[block]
	var named *node
	for block.isContainer() {
		if block.isNamedBody() && p.isUntouched(block) {
			named = block
		}
		i := slices.IndexFunc(block.children, func(child *node) bool {
			leftOut := whole - prose[child]
			return leftOut < shortText && 2*leftOut < whole && child.isContainer()
		})
		if i < 0 {
			break
		}
		block = block.children[i]
	}
	// What is one paragraph here may be many blocks in another record.
	for named == nil && len(block.words()) == 0 && block.mayWiden(p) {
		block = block.parent
	}
	return cmp.Or(named, block)
}

// mayWiden reports whether n's parent holds nothing that another field has.
func (n *node) mayWiden(p *recordPage) bool {
	return n.parent != nil && !n.parent.is(atom.Body, atom.Html) && !n.is(atom.Td, atom.Dd) && p.isUntouched(n.parent)
}

// measureProse returns how much of the record's own running text each element holds.
func (p *recordPage) measureProse() map[*node]int {
	prose, seen := map[*node]int{}, map[string]bool{}
	for _, n := range p.tree.nodes {
		// A page may hold a text twice, once as its source for an editor.
		if p.isProse(n) && !seen[n.ownText()] {
			seen[n.ownText()], prose[n] = true, n.own
		}
	}
	for _, n := range slices.Backward(p.tree.nodes[1:]) {
		prose[n.parent] += prose[n]
	}
	return prose
}

func (p *recordPage) isProse(n *node) bool {
	if n.own == 0 || !p.isFree(n) || !n.isContent() || n.isControl() || n.isHeading() {
		return false
	}
	if p.frame.has(n) && (!n.inNamedBody() || !p.frame.differsIn(n)) {
		return false
	}
	if form := n.within(atom.Form); form != nil && (p.headline == nil || !form.holds(p.headline)) {
		return false // some frameworks wrap the whole page in one
	}
	if n.own < shortText/2 && 2*n.linked >= n.own && !n.is(atom.P) { // the words between a few links
		return false
	}
	if n.size <= shortText && mentionsDate(n.ownText()) && !n.inNamedBody() { // "Last edited on …"
		return false
	}
	if p.compared && page.IsBlock(n.Node) && n.own >= shortText/4 { // a few words that differ, in a block of their own
		return true
	}
	return n.own >= shortText/2 || n.is(atom.P, atom.Pre) && n.own > n.linked || n.inNamedBody()
}

func (n *node) isControl() bool { return n.is(atom.A, atom.Label, atom.Button, atom.Th, atom.Dt) }

// isContainer reports whether n can hold several paragraphs.
func (n *node) isContainer() bool {
	return n.parent == nil || n.is(atom.Html, atom.Body, atom.Div, atom.Article, atom.Section, atom.Main,
		atom.Form, atom.Center, atom.Table, atom.Tbody, atom.Tr, atom.Td, atom.Dd) || n.isNamedBody()
}

var isBodyWord = text.Set(`content contents con cont body description desc text wiki markup markdown prose output`)

// isNamedBody reports whether n's class or id calls it a text.
func (n *node) isNamedBody() bool {
	endsInBodyWord := func(words []string) bool { return len(words) > 0 && isBodyWord(words[len(words)-1]) }
	isNamed := n.has(".text") || slices.ContainsFunc(n.classes, func(c class) bool { return endsInBodyWord(c.words) })
	return !n.is(atom.Span, atom.A) && (isNamed || endsInBodyWord(text.Words(n.attr("id"))))
}

// inNamedBody reports whether n is in a small block that is called a text, and
// not merely in a page whose wrapper is called its content.
func (n *node) inNamedBody() bool {
	const levels = 3
	for level := 0; n != nil && level < levels; n, level = n.parent, level+1 {
		if n.isNamedBody() && !n.hasH1 {
			return true
		}
	}
	return false
}
