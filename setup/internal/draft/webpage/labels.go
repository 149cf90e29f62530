package webpage

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const (
	maxLabel = 40
	// longValue is where a labelled value is a text with paragraphs of its own.
	longValue = 2 * shortText
)

// addLabelled adds a field for each value that has a label, in any of the pages.
func (l *learner) addLabelled() {
	for _, p := range l.pages {
		for _, label := range p.findLabels() {
			if l.keepValues || p.compared || label.isMarkedLabel() { // else it may be a person's words
				l.addLabel(p, label)
			}
		}
	}
}

// addOtherLabels adds a field for the values that only other records have. Many
// pages leave out the row of an empty one.
func (l *learner) addOtherLabels() {
	byPath := map[uint32][]*node{}
	var most []*node
	for _, n := range l.pages[0].labels {
		if byPath[n.path] = append(byPath[n.path], n); len(byPath[n.path]) > len(most) {
			most = byPath[n.path]
		}
	}
	if body := l.field("body"); len(most) < minRecords || body != nil && body.Selector == "" { // that has them all
		return
	}
	selector := selectorFor(most, "")
	isOther := func(n *node) bool { return !n.marksValue() }
	if selector != "" && !slices.ContainsFunc(l.pages[0].tree.root().find(selector), isOther) {
		l.add(spec.HTMLField{Name: "other", Selector: selector, Label: spec.OtherLabels})
	}
}

func (l *learner) addLabel(p *recordPage, label *node) {
	if !label.isMarkedLabel() && slices.ContainsFunc(label.values(), p.leadsToAnother) { // "Next: …"
		return
	}
	if label.within(atom.Form) != nil && page.Shown(page.After(label.Node)...) == "" { // it is a control's
		return
	}
	f := spec.HTMLField{Label: page.Label(label.Node), Selector: label.labelSelector()}
	f.Name = fieldName(f.Label)
	p.take(label)
	if label.isMarkedLabel() {
		p.labels = append(p.labels, label)
	}
	for _, value := range label.values() {
		p.take(value)
		f.Markdown = f.Markdown || value.size > longValue || len(value.find("> p + p, > ul, > ol, > pre")) > 0
	}
	// Some field must show when the page has changed.
	holdsTitle := p.compared && p.listedTitle != "" && page.Shown(page.After(label.Node)...) == p.listedTitle
	stays := p.frame != nil && !p.frame.differsIn(label)
	if stays && !slices.Contains(l.labels, f) {
		l.labels = append(l.labels, f)
	}
	f.Required = stays && (holdsTitle || len(l.fields) == 0) && isTitleField(f)
	if known := l.field(f.Name); known != nil {
		known.Markdown = known.Markdown || f.Markdown && known.Label == f.Label
	} else if f.Name != "" && quoted(f.Label) != "" {
		l.add(f)
	}
}

// labelCheck returns a check that the page has one of the first labels, or nil. A
// page may leave out any one of them with its value.
func (l *learner) labelCheck() []spec.HTMLCheck {
	const maxLabels = 4
	var selectors []string
	for _, f := range l.labels[:min(len(l.labels), maxLabels)] {
		selector := f.Selector + ":contains(" + quoted(f.Label) + ")"
		if quoted(f.Label) != "" && l.pages[0].tree.has(selector) {
			selectors = append(selectors, selector)
		}
	}
	if selectors == nil {
		return nil
	}
	return []spec.HTMLCheck{{Selector: strings.Join(selectors, ", ")}}
}

// labelSelector returns a selector among whose matches n is the first with its text.
func (n *node) labelSelector() string {
	own, _ := compoundOfKind([]*node{n})
	for _, other := range n.tree.root().find(own) {
		if other.size <= maxLabel && strings.EqualFold(page.Label(other.Node), page.Label(n.Node)) {
			if other == n {
				return own
			}
			break
		}
	}
	return n.selector()
}

// values returns the elements of the value that follows the label n.
func (n *node) values() (values []*node) {
	for _, element := range page.After(n.Node) {
		if value := n.tree.byHTML[element]; value != nil {
			values = append(values, value)
		}
	}
	return values
}

func (p *recordPage) findLabels() []*node {
	var labels []*node
	alike, differs := map[uint32]int{}, map[uint32]bool{}
	for _, n := range p.tree.nodes {
		inLast := len(labels) > 0 && labels[len(labels)-1].holds(n)
		if !inLast && len(labels) < maxFields && p.isFree(n) && p.isLabel(n) {
			labels = append(labels, n)
			alike[n.path]++
			differs[n.path] = differs[n.path] || slices.ContainsFunc(n.values(), p.frame.differsIn)
		}
	}
	// Labels come in sets. A lone "Note:" is part of a text, and a lone word is a badge.
	return slices.DeleteFunc(labels, func(n *node) bool {
		switch {
		case !n.isInPlace():
			// Two records may well be in one state. The site's own box is beside their list too.
			isOwnBox := alike[n.path] >= minRecords && p.listFrame != nil && !p.listFrame.has(n) && n.endsInColon()
			return !isOwnBox && (alike[n.path] == 1 || !differs[n.path])
		case n.isMarkedLabel():
			return false
		case n.endsInColon():
			return alike[n.path] == 1 && (!p.compared || len(page.After(n.Node)) == 0)
		}
		return alike[n.path] == 1 || !differs[n.path]
	})
}

func (n *node) endsInColon() bool {
	return strings.HasSuffix(n.text(), ":") || strings.HasSuffix(n.text(), "：")
}

// holdsBlocks reports whether n is a wrapper of several lines.
func (n *node) holdsBlocks() bool {
	for len(n.children) == 1 {
		n = n.children[0]
	}
	return slices.ContainsFunc(n.children, func(child *node) bool { return child.size > 0 && page.IsBlock(child.Node) })
}

// holdsBlankValue reports whether n is a label together with a value that is blank.
func (n *node) holdsBlankValue() bool {
	if n.own > 0 || len(n.children) == 0 {
		return false
	}
	last := n.children[len(n.children)-1]
	if last.place > 1 {
		return last.size == 0 && last.is(atom.Div, atom.Span, atom.Dd, atom.P)
	}
	// A paragraph of only <b>Notes:</b> heads the block after it, unless that is another such.
	next := n.next()
	headsNext := next != nil && page.IsBlock(next.Node) && (len(next.children) == 0 || !next.children[0].endsInColon())
	return n.is(atom.P, atom.Li) && !headsNext
}

// isMarkedLabel reports whether the markup says that n names the value after it.
func (n *node) isMarkedLabel() bool {
	return n.isInPlace() && n.marksValue()
}

func (n *node) marksValue() bool {
	value := n.next()
	if value == nil || !n.mayBeLabel() {
		return false
	}
	return n.is(atom.Dt, atom.Th) && value.is(atom.Dd, atom.Td) || n.has(".label") && value.has(".value")
}

func (n *node) isInPlace() bool { return n.isContent() || n.inMain && n.weight >= asideWeight }

func (n *node) mayBeLabel() bool {
	return n.size > 0 && n.size <= maxLabel && n.linked == 0 && n.parent != nil
}

// isLabel also takes a colon for evidence, and a text that stays while the one
// after it differs between records.
func (p *recordPage) isLabel(n *node) bool {
	mayBeOwn := n.isInPlace() || p.compared && n.weight >= asideWeight // many trackers keep a record's state in a sidebar
	if !mayBeOwn || !n.mayBeLabel() || n.is(atom.Button, atom.Option, atom.Li, atom.Tr) || n.within(atom.A) != nil {
		return false
	}
	isMarked, hasColon := n.marksValue(), n.endsInColon()
	stays := p.compared && !p.frame.differsIn(n)
	switch {
	case !isMarked && (n.holdsBlankValue() || n.holdsBlocks()):
		return false
	case !isMarked && !hasColon && (!stays || !n.opensPair()):
		return false
	case slices.ContainsFunc(n.values(), func(value *node) bool { return !p.isValue(value) }):
		return false
	case isMarked:
		return stays || !p.compared || !n.inNamedBody() // a table in one record's text is no field of all
	case !p.compared:
		shown := width(page.Shown(page.After(n.Node)...))
		return shown > 0 && shown <= shortText && !n.inNamedBody()
	}
	return stays || hasColon && p.hasLastingLabelLike(n) // the other record may lack this value
}

// A build is where an element stands, and its classes.
type build struct {
	path  uint32
	class string
}

// hasLastingLabelLike reports whether a label that the other record has too is built as n is.
func (p *recordPage) hasLastingLabelLike(n *node) bool {
	if p.lastingLabels == nil {
		p.lastingLabels = map[build]bool{}
		for _, other := range p.tree.nodes {
			if other.mayBeLabel() && other.endsInColon() && !p.frame.differsIn(other) {
				p.lastingLabels[build{other.path, other.attr("class")}] = true
			}
		}
	}
	return p.lastingLabels[build{n.path, n.attr("class")}] && !n.inNamedBody()
}

// opensPair reports whether n is the first of two parts, or of two cells in a row of pairs.
func (n *node) opensPair() bool {
	value, siblings := n.next(), len(n.parent.children)
	if value == nil || n.own == 0 && len(n.children) != 1 {
		return false
	}
	if n.is(atom.Td) {
		return n.place%2 == 1 && siblings%2 == 0 && (n.parent.tableOf() == nil || siblings == 2 && n.isUnderValueHeader())
	}
	return siblings == 2 && n.parent.own == 0 && value.size <= longValue
}

var isValueHeading = text.Set(`value values setting wert valeur valor valore`)

// isUnderValueHeader reports whether the cell n is in a table whose header is like Field and Value.
func (n *node) isUnderValueHeader() bool {
	headings := n.within(atom.Table).find("th")
	return len(headings) == 2 && isValueHeading(strings.ToLower(headings[1].text()))
}

// isValue reports whether n shows something, rather than asks for it or is another field's.
func (p *recordPage) isValue(n *node) bool {
	const controls = "input:not([type=hidden], [type=checkbox][disabled]), select, textarea"
	asks := n.is(atom.Input, atom.Select, atom.Textarea) || len(n.find(controls)) > 0
	return p.isUntouched(n) && !asks
}
