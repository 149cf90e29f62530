package webpage

import (
	"slices"

	"golang.org/x/net/html/atom"
)

// findUnmarked returns the comments after start that only their shape tells: blocks
// of a byline and a text, which the other record does not have.
func (p *recordPage) findUnmarked(start *node, test func(*node) bool) (found []*node) {
	if !p.compared || start == nil {
		return nil
	}
	for _, n := range p.tree.nodes[start.end:] {
		isAlike := found == nil || n.parent == found[0].parent && n.Data == found[0].Data
		if isAlike && p.isShapedAsComment(n) && test(n) {
			found = append(found, n)
		}
	}
	if !slices.ContainsFunc(found, p.frame.differsIn) {
		return nil
	}
	return found
}

// findDated returns the unmarked comments with a date in their byline. They follow
// the record's first prose, which may have such a byline too.
func (p *recordPage) findDated() []*node {
	if p.headline == nil {
		return nil
	}
	opening := p.tree.first(func(n *node) bool { return n.at >= p.headline.end && p.isProse(n) && !n.isByline() })
	return p.findUnmarked(opening, func(n *node) bool {
		isDated := func(part *node) bool { return part.hasDate && part.isByline() }
		hasName := n.bylineName() != nil // which an entry of a timeline lacks
		return hasName && slices.ContainsFunc(n.children, isDated)
	})
}

func (p *recordPage) isShapedAsComment(n *node) bool {
	if !n.is(atom.Div, atom.Li, atom.Article, atom.Section, atom.Blockquote) || len(n.children) == 0 {
		return false
	}
	if !n.children[0].isByline() || n.size == n.children[0].size {
		return false
	}
	hasText := false
	for d := range n.visible(outlineLimit) {
		if d.isHeading() && d.linked > 0 || d.is(atom.A) && p.leadsToAnother(d) { // a teaser
			return false
		}
		isSaid := d.own >= shortText/2 || d.own > 0 && (d.is(atom.P) || d.is(atom.Div) && !d.hasDate)
		hasText = hasText || isSaid && !n.children[0].holds(d)
	}
	return hasText && p.mayBeEntry(n)
}

// isByline reports whether n is no more than a name, a date or both.
func (n *node) isByline() bool {
	const maxByline = 60
	isSentence := n.is(atom.P) && len(n.children) == 0
	return n.size > 0 && n.size <= maxByline && !isSentence && !n.holdsBlocks() && !n.endsInColon()
}

// bylineName returns the name in bold, or as a link, with which n begins, or nil.
func (n *node) bylineName() *node {
	for len(n.children) > 0 {
		n = n.children[0]
		if n.is(atom.B, atom.Strong, atom.Cite, atom.A, atom.Span) && n.size > 0 && !n.hasDate {
			return n
		}
	}
	return nil
}

// unmarkedSelector tells entries from the blocks beside them by the parts that all have.
func unmarkedSelector(entries []*node) string {
	own, _ := compoundOfKind(entries)
	for _, part := range entries[0].children[:min(len(entries[0].children), 2)] {
		hasPart := func(n *node) bool { return len(n.find("> "+part.Data)) > 0 }
		if isIdentifier(part.Data) && all(entries, hasPart) {
			own += ":has(> " + part.Data + ")"
		}
	}
	return entries[0].parent.selector() + " > " + own
}

// findLeft looks after the records' texts for comments with no date. In a text,
// blocks of that shape are its own sections.
func (c *comments) findLeft(l *learner, bodies []*node) {
	for i, p := range l.pages {
		entries := p.findUnmarked(bodies[i], func(n *node) bool { return n.bylineName() != nil })
		if entries != nil && c.items == "" {
			c.items, c.fields = unmarkedSelector(entries), commentFields(entries)
		}
		for _, n := range entries {
			p.take(n)
		}
	}
}
