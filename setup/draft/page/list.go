package page

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// The main list is found by trying every set of like elements as one, and
// scoring it on what records have and menus lack: a title each, other text
// beside it, one build, a pager after them, and a place in the page's content.

const (
	minRecords = 3
	minScore   = 16  // three bare links of a few words each
	sureScore  = 150 // a handful of records with a title and a line of text each
)

// A list is a set of elements taken for records.
type list struct {
	records []*node
	titles  []*node // for each record; nil if they have neither link nor heading
	header  *node   // a table's row of column names
	paired  bool    // each record goes on in the element after it
	paged   bool
	score   float64
}

// mainList returns the best list of the page, or nil if it has none.
func (t *tree) mainList(pagers []*node) *list {
	var best *list
	consider := func(elements []*node) {
		l := newList(elements)
		if l == nil {
			return
		}
		l.rate(pagers)
		if l.score >= minScore && (l.weight() > 0.5 || l.score >= sureScore) && (best == nil || l.score > best.score) {
			best = l
		}
	}
	explore([]*node{t.root()}, consider)
	return best
}

// explore offers the like children of each parent, and those of all parents
// together: the cards of a grid are cousins. Then it goes down a level.
func explore(parents []*node, offer func([]*node)) {
	var children []*node
	for _, parent := range parents {
		children = append(children, parent.children...)
		if len(parents) > 1 && (len(parent.children) >= minRecords || parent.is(atom.Tbody)) {
			for _, kind := range kinds(parent.children) {
				offer(kind.nodes)
			}
		}
	}
	all := kinds(children)
	for _, kind := range all {
		offer(kind.nodes)
	}
	// Each child goes down with its largest kind, and with the bare tag only if it has no other.
	slices.SortStableFunc(all, func(a, b *kind) int { return cmp.Compare(b.rank(), a.rank()) })
	taken := map[*node]bool{}
	for _, kind := range all {
		family := slices.DeleteFunc(slices.Clone(kind.nodes), func(n *node) bool { return taken[n] })
		for _, n := range family {
			taken[n] = true
		}
		if len(family) > 0 {
			explore(family, offer)
		}
	}
}

// A kind is the elements that share a tag and perhaps a hook.
type kind struct {
	hook  string
	nodes []*node
}

func (k *kind) rank() int {
	if k.hook == "" {
		return 0
	}
	return len(k.nodes)
}

func kinds(elements []*node) []*kind {
	var all []*kind
	byKey := map[[2]string]*kind{}
	join := func(n *node, hook string) {
		k := byKey[[2]string{n.Data, hook}]
		if k == nil {
			k = &kind{hook: hook}
			all, byKey[[2]string{n.Data, hook}] = append(all, k), k
		}
		if len(k.nodes) == 0 || k.nodes[len(k.nodes)-1] != n {
			k.nodes = append(k.nodes, n)
		}
	}
	for _, n := range elements {
		if n.size == 0 && len(n.children) == 0 {
			continue
		}
		join(n, "")
		for _, h := range n.hooks {
			join(n, h.selector)
		}
		if id := n.id(); id != "" {
			join(n, id)
		}
	}
	return all
}

// newList keeps those of elements that are built like records, or returns nil.
func newList(elements []*node) *list {
	l := &list{header: headerRow(elements[0])}
	if len(elements) < minRecords && l.header == nil {
		return nil
	}
	elements = slices.DeleteFunc(slices.Clone(elements), func(n *node) bool { return n.size == 0 || n.hidden || n.isHeaderRow() || n.isAd() })
	if l.header != nil {
		l.records = slices.DeleteFunc(elements, func(n *node) bool { return !fitsHeader(n, l.header) })
		if path, count := titlePath(l.records); count == len(l.records) {
			l.records, l.titles = withTitle(l.records, path)
		}
		if len(l.records) == 0 {
			return nil
		}
		return l
	}
	if path, count := titlePath(elements); count >= minRecords && 4*count >= len(elements) {
		l.records, l.titles = withTitle(elements, path)
	} else {
		l.records = slices.DeleteFunc(elements, func(n *node) bool { return !n.standsWithoutTitle() })
	}
	if len(l.records) < minRecords {
		return nil
	}
	l.paired = arePaired(l.records)
	return l
}

// titlePath returns the path at which the elements have the most different
// text, and how many have something there.
func titlePath(elements []*node) (best string, count int) {
	worth, counts, seen := map[string]float64{}, map[string]int{}, map[[2]string]bool{}
	for _, n := range elements {
		for _, s := range n.outlined().titles {
			counts[s.path]++
			if key := [2]string{s.path, s.node.opening()}; !seen[key] {
				seen[key] = true
				worth[s.path] += math.Sqrt(float64(min(s.node.size, 80))) * s.node.prominence(n)
			}
			if count == 0 || worth[s.path] > worth[best] || s.path == best {
				best, count = s.path, counts[s.path]
			}
		}
	}
	return best, count
}

func withTitle(elements []*node, path string) (records, titles []*node) {
	for _, n := range elements {
		all := n.outlined().titles
		if i := slices.IndexFunc(all, func(s slot) bool { return s.path == path }); i >= 0 {
			records, titles = append(records, n), append(titles, all[i].node)
		}
	}
	return records, titles
}

// opening returns enough of n's text to tell it from another's.
func (n *node) opening() string {
	var b strings.Builder
	for d := range n.visible(6) {
		if d.own > 0 && d.FirstChild != nil {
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
	if n.is(atom.Dt) || n.is(atom.Tr) && n.children[0].is(atom.Th) {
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

// size returns how much text the ith record has.
func (l *list) size(i int) int {
	if next := l.records[i].next(); l.paired && next != nil {
		return l.records[i].size + next.size
	}
	return l.records[i].size
}

func (l *list) weight() float64 {
	return mean(l.records, func(_ int, n *node) float64 { return n.weight })
}

func mean(nodes []*node, of func(int, *node) float64) float64 {
	sum := 0.0
	for i, n := range nodes {
		sum += of(i, n)
	}
	return sum / float64(len(nodes))
}
