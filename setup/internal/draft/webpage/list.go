package webpage

import (
	"iter"
	"slices"

	"golang.org/x/net/html/atom"
)

// The main list is found by trying every group of like elements as one, and
// scoring it on what records have and menus lack: a title each, other text
// beside it, one build, a pager after them, and a place in the page's content.

const (
	maxLooked  = 6_000_000 // elements, over all the lists tried; the outermost are tried first
	minRecords = 3
	minScore   = 16  // three bare links of a few words each
	faintScore = 50  // a few links with a word or two beside them
	sureScore  = 150 // a handful of records with a title and a line of text each

	scatteredFactor = 0.8  // for records that are dealt out over unlike columns or sections
	framedFactor    = 0.05 // for those that another page shows too
	clearMargin     = 1.15 // by which a part of a list must beat the whole
)

// A list is a set of elements taken for records.
type list struct {
	records []*node
	titles  []*node // for each record; nil if they have neither link nor heading
	table   *table  // if they are rows under a header
	paired  bool    // each record goes on in the element after it
	lines   int     // if each is a bare link on a line of its own, the text from one to the next
	paged   bool
	weight  float64
	score   float64

	isBranch bool // they are what one folder of a tree holds

	finder *fieldFinder // made on demand
}

// mainList returns the best list of the page, or nil if it has none. pagers are
// its links to other pages, in order.
func (t *tree) mainList(pagers []*node) *list {
	var best *list
	looked := 0
	consider := func(elements []*node, factor float64) {
		for _, n := range elements {
			looked += min(n.end-n.at, outlineLimit)
		}
		if looked > maxLooked {
			return
		}
		l := newList(elements)
		if l == nil || t.columns != "" && l.table.names() != t.columns {
			return
		}
		l.rate(pagers)
		l.score *= factor
		isInPlace := l.weight > 0.5 || l.score >= sureScore && !l.isHiddenForm()
		if l.score < minScore || !isInPlace {
			return
		}
		if l.isPartOf(t.frame) {
			l.score *= framedFactor
		}
		if l.beats(best) {
			best = l
		}
	}
	offerGroups([]*node{t.root()}, func(elements []*node) { consider(elements, 1) })
	for _, g := range groupAlike(t.nodes) {
		if g.class != "" {
			consider(g.nodes, scatteredFactor)
		}
	}
	return best
}

// isPartOf reports whether another page, which may be nil, shows all of l. A table
// or a paged list is content all the same.
func (l *list) isPartOf(f frame) bool {
	return f != nil && l.table == nil && !l.paged && !slices.ContainsFunc(l.records, f.differsIn)
}

// isHiddenForm reports whether l's records are the rows of a form that is out of view.
func (l *list) isHiddenForm() bool {
	return l.records[0].unseen && l.records[0].within(atom.Form) != nil
}

// beats reports whether l is better than other, which may be nil. A part of each
// of other's records, or some of a named kind, must be clearly better.
func (l *list) beats(other *list) bool {
	if other == nil {
		return true
	}
	ours, theirs := len(l.records), len(other.records)
	areSiblings := l.records[0].parent == other.records[0].parent
	switch {
	case ours > theirs && areSiblings && l.holds(other.records[0]) && l.isOneKind():
		return clearMargin*l.score > other.score
	case !other.holds(l.records[0]):
	case areSiblings && ours < theirs && other.isOneSeries():
		return false
	case areSiblings && 2*ours <= theirs+1: // every other row
		return l.score > clearMargin*clearMargin*other.score
	case ours == theirs || other.isOneKind():
		return l.score > clearMargin*other.score
	}
	return l.score > other.score
}

// isOneKind reports whether the markup itself says that l's records belong together.
func (l *list) isOneKind() bool {
	return l.records[0].is(atom.Li) || l.table != nil || len(sharedClasses(l.records)) > 0
}

// isOneSeries reports whether a class of some of l's records tells only what sort
// of record they are: they are a table's rows, or list items with like links.
func (l *list) isOneSeries() bool {
	const most = 0.75
	if l.table != nil {
		return true
	}
	if !l.records[0].is(atom.Li) || !l.leadsAway() {
		return false
	}
	model := l.titles[len(l.titles)/2]
	return mean(l.titles, func(_ int, n *node) float64 { return oneIf(n.isLike(model)) }) >= most
}

func (l *list) fieldFinder() *fieldFinder {
	if l.finder == nil {
		l.finder = newFieldFinder(l)
	}
	return l.finder
}

// holds reports whether n is in one of l's records.
func (l *list) holds(n *node) bool {
	i, _ := slices.BinarySearchFunc(l.records, n.at+1, func(record *node, at int) int { return record.at - at })
	if i == 0 {
		return false
	}
	record := l.records[i-1]
	return record.holds(n) || l.paired && record.next() != nil && record.next().holds(n)
}

// size returns how much text the ith record has.
func (l *list) size(i int) int {
	if l.lines > 0 {
		return max(l.lines, l.records[i].size)
	}
	if next := l.records[i].next(); l.paired && next != nil {
		return l.records[i].size + next.size
	}
	return l.records[i].size
}

// stride returns how much text there is from one record to the next, when each
// is a linked heading that the text after it belongs to, and otherwise 0.
func (l *list) stride() int {
	first, last := l.records[0], l.records[len(l.records)-1]
	isLinkedHeading := first.isHeading() && first.linked > 0 && first.children[0].href() != ""
	if !l.paired || first == last || first.parent != last.parent || !isLinkedHeading {
		return 0
	}
	return (last.offset - first.offset) / (len(l.records) - 1)
}

func mean(nodes []*node, of func(int, *node) float64) float64 {
	sum, count := 0.0, 0.0
	for i, n := range spread(nodes) {
		sum, count = sum+of(i, n), count+1
	}
	return sum / count
}

// spread yields all of nodes, or some hundreds from the length of a longer list.
// Its step is odd, to meet both of two alternating rows.
func spread(nodes []*node) iter.Seq2[int, *node] {
	const enough = 200
	return func(yield func(int, *node) bool) {
		step := len(nodes)/enough | 1
		for i := 0; i < len(nodes); i += step {
			if !yield(i, nodes[i]) {
				return
			}
		}
	}
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}
