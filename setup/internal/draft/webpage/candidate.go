package webpage

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/text"
)

// newList keeps those of elements that are built like records, or returns nil.
func newList(elements []*node) *list {
	first := elements[0]
	l, fewest := &list{header: headerRow(first)}, minRecords
	if l.header != nil || first.parent.callsItselfList() && len(first.hooks) > 0 && len(first.parent.children) == len(elements) {
		fewest = 1
	}
	if len(elements) < fewest {
		return nil
	}
	elements = slices.DeleteFunc(slices.Clone(elements), func(n *node) bool {
		return n.size == 0 || n.hidden || n.sortsOrClimbs() || n.isHeaderRow() || n.isAd() || l.header != nil && !fitsHeader(n, l.header)
	})
	switch path, count := titlePath(elements); {
	case l.header != nil:
		if l.records, l.titles = withTitle(elements, path); len(l.records) < len(elements) {
			l.records, l.titles = elements, nil
		}
	case count >= fewest && 4*count >= len(elements) && (count == len(elements) || !isBoilerplate(elements, path)):
		l.records, l.titles = withTitle(elements, path)
		l.dropSecondRows()
		l.dropStrangers()
	default:
		l.records = slices.DeleteFunc(elements, func(n *node) bool { return !n.standsWithoutTitle() })
	}
	l.findLines()
	if len(l.records) < fewest || l.isShort() && (l.titles == nil || l.titles[0].prominence(l.records[0]) == 1 || first.end-first.at > outlineLimit/2) {
		return nil
	}
	l.paired = l.lines == 0 && arePaired(l.records) && (l.header == nil || len(l.records) > 1 && l.records[0].next() != nil && len(l.records[0].next().children) <= 2)
	return l
}

// dropSecondRows halves a list in which every other element continues the one
// before it: it follows at once, and its link is of another kind.
func (l *list) dropSecondRows() {
	var records, titles []*node
	for i := 0; i+1 < len(l.records); i += 2 {
		if l.records[i].next() != l.records[i+1] || l.titles[i+1].isLike(l.titles[i]) || !l.titles[i+1].isLike(l.titles[1]) {
			return
		}
		records, titles = append(records, l.records[i]), append(titles, l.titles[i])
	}
	if len(records) >= minRecords {
		l.records, l.titles = records, titles
	}
}

// dropStrangers removes what shares only a link's place with the records, such
// as a bar to sort them and a pager.
func (l *list) dropStrangers() {
	if len(l.records) <= minRecords {
		return
	}
	usual, model := typical(l.records), l.titles[len(l.titles)/2]
	var records, titles []*node
	for i, n := range l.records {
		if n.outlined().parts.likeness(usual) >= 0.5 || l.titles[i].isLike(model) {
			records, titles = append(records, n), append(titles, l.titles[i])
		}
	}
	if 4*len(records) >= 3*len(l.records) {
		l.records, l.titles = records, titles
	}
}

// callsItselfList reports whether n is marked as a list, so that even one or two
// titled elements in it are records.
func (n *node) callsItselfList() bool {
	return n != nil && len(n.hooks) > 0 && (n.is(atom.Ul, atom.Ol) || isListWord(n.words()...))
}

var isListWord = text.Set(`list results`)

// isShort reports whether l is a list only because its markup says so.
func (l *list) isShort() bool { return len(l.records) < minRecords && l.header == nil }

// titlePath returns the path at which the elements have the most different
// text, and about how many have something there.
func titlePath(elements []*node) (best string, count int) {
	worth, counts, seen, looked := map[string]float64{}, map[string]int{}, map[[2]string]bool{}, 0
	for _, n := range judged(elements) {
		looked++
		for _, s := range n.outlined().titles {
			counts[s.path]++
			if key := [2]string{s.path, s.node.opening()}; !seen[key] {
				seen[key] = true
				worth[s.path] += math.Sqrt(float64(s.node.appeal())) * s.node.prominence(n)
			}
			if count == 0 || worth[s.path] > worth[best] || s.path == best {
				best, count = s.path, counts[s.path]
			}
		}
	}
	return best, count * len(elements) / max(looked, 1)
}

// isBoilerplate reports whether the elements that have a link at path all say
// the same with it, as "Website" does.
func isBoilerplate(elements []*node, path string) bool {
	_, titles := withTitle(elements, path)
	return !slices.ContainsFunc(titles, func(n *node) bool { return n.opening() != titles[0].opening() })
}

// withTitle returns the elements that have a title at path, and those titles. A
// record built a little differently, say without a picture, has its title
// elsewhere.
func withTitle(elements []*node, path string) (records, titles []*node) {
	at := func(n *node, test func(slot) bool) *node {
		if i := slices.IndexFunc(n.outlined().titles, test); i >= 0 {
			return n.outlined().titles[i].node
		}
		return nil
	}
	onPath := func(s slot) bool { return s.path == path }
	i := slices.IndexFunc(elements, func(n *node) bool { return at(n, onPath) != nil })
	if i < 0 {
		return nil, nil
	}
	model := at(elements[i], onPath)
	for _, n := range elements {
		title := at(n, onPath)
		if title == nil && len(n.hooks) > 0 && elements[i].has(n.hooks[0].selector) {
			alike := n.outlined().parts.likeness(elements[i].outlined().parts) > 0.6
			title = cmp.Or(at(n, func(s slot) bool { return s.node.isLike(model) }), at(n, func(s slot) bool { return alike && s.node.appeal() > 4 }))
		}
		if title != nil {
			records, titles = append(records, n), append(titles, title)
		}
	}
	return records, titles
}

// isLike reports whether the links or headings n and other have one tag and
// class, and lead to addresses of one form.
func (n *node) isLike(other *node) bool {
	return n.Data == other.Data && (len(n.hooks)+len(other.hooks) == 0 || len(n.hooks) > 0 && other.has(n.hooks[0].selector)) &&
		addressForm(n.attr("href")) == addressForm(other.attr("href"))
}

// opening returns enough of n's text to tell it from another's.
func (n *node) opening() string {
	var b strings.Builder
	for d := range n.visible(6) {
		if b.WriteString(d.attr("alt")); d.own > 0 {
			b.WriteString(d.FirstChild.Data[:min(len(d.FirstChild.Data), 200)])
			b.WriteString(d.LastChild.Data[:min(len(d.LastChild.Data), 200)])
		}
	}
	return cmp.Or(b.String(), n.attr("href"))
}

// prominence is higher for what is marked as the title of record.
func (n *node) prominence(record *node) float64 {
	for a, steps := n, 0; steps < 3 && record.holds(a); a, steps = a.parent, steps+1 {
		if a.isHeading() || slices.ContainsFunc(a.hooks, func(h hook) bool { return roleOf(h.words) == "title" }) {
			return 1.8
		}
	}
	return 1
}

// standsWithoutTitle reports whether n could be a record though it has no link
// or heading: it is a list item, or has several parts. Prose has neither, and a
// few labelled values describe one thing.
func (n *node) standsWithoutTitle() bool {
	if n.is(atom.Dt) || n.is(atom.Tr) && len(n.children) > 0 && n.children[0].is(atom.Th) {
		return len(n.parent.children) > maxFields
	}
	return n.is(atom.Li) || n.outlined().texts >= 2 && !n.is(atom.P, atom.Pre, atom.Td, atom.Dd, atom.Span, atom.Font)
}

// isAd reports whether n is marked as an advertisement.
func (n *node) isAd() bool { return n.adMark() != "" }

// adMark returns a selector that matches n for being an advertisement, or "".
func (n *node) adMark() string {
	for d := range n.visible(12) {
		for _, h := range d.hooks {
			switch {
			case !isAdWord(h.words...) || slices.Contains(h.words, "banner") || slices.Contains(h.words, "promo"):
			case d == n:
				return h.selector
			case d.size > 0 && d.size < 20 && len(d.children) == 0: // a label, not a slot that an advertisement may fill
				return ":has(" + h.selector + ")"
			}
		}
		if d.is(atom.A) && d.hasRel("sponsored") {
			return ":has([rel~=sponsored])"
		}
	}
	return ""
}

// arePaired reports whether most records are followed by like elements with
// text that are not records: a dd after a dt, a second row.
func arePaired(records []*node) bool {
	var seconds []*node
	for i, n := range records {
		if next := n.next(); next != nil && next.size > 0 && (i+1 == len(records) || next != records[i+1]) && (seconds == nil || next.Data == seconds[0].Data) {
			seconds = append(seconds, next)
		}
	}
	return 10*len(seconds) >= 8*len(records)
}
