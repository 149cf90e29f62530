package webpage

import (
	"cmp"
	"iter"
	"slices"

	"golang.org/x/net/html/atom"
)

// The main list is found by trying every set of like elements as one, and
// scoring it on what records have and menus lack: a title each, other text
// beside it, one build, a pager after them, and a place in the page's content.

const (
	maxLooked  = 6_000_000 // elements, over all the lists tried; the outermost are tried first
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
	lines   int     // if each is a bare link on a line of its own, the text from one to the next
	paged   bool
	weight  float64
	score   float64
}

// mainList returns the best list of the page, or nil if it has none.
func (t *tree) mainList(pagers []*node) *list {
	var best *list
	looked := 0
	consider := func(elements []*node, doubt float64) {
		for _, n := range elements {
			looked += min(n.end-n.at, outlineLimit)
		}
		if looked > maxLooked {
			return
		}
		l := newList(elements)
		if l == nil {
			return
		}
		l.rate(pagers)
		if l.score *= doubt; l.score >= minScore && (l.weight > 0.5 || l.score >= sureScore) && l.beats(best) {
			best = l
		}
	}
	explore([]*node{t.root()}, func(elements []*node) { consider(elements, 1) })
	// Records may also be dealt out over columns or sections that are not alike.
	for _, k := range kinds(t.nodes) {
		if k.hook != "" {
			consider(k.nodes, 0.8)
		}
	}
	return best
}

// beats reports whether l is better than other, which may be nil. A part of each
// of other's records, or some of a named kind, must be clearly better.
func (l *list) beats(other *list) bool {
	const margin = 1.15
	switch {
	case other == nil:
		return true
	case len(l.records) > len(other.records) && l.records[0].parent == other.records[0].parent && l.holds(other.records[0]) && l.isOneKind():
		return margin*l.score > other.score
	case !other.holds(l.records[0]):
	case l.records[0].parent == other.records[0].parent && len(l.records) < len(other.records) && other.isOneSeries():
		return false
	case l.records[0].parent == other.records[0].parent && 2*len(l.records) <= len(other.records)+1: // every other row
		return l.score > margin*margin*other.score
	case len(l.records) == len(other.records) || other.isOneKind():
		return l.score > margin*other.score
	}
	return l.score > other.score
}

// isOneKind reports whether the markup itself says that l's records belong together.
func (l *list) isOneKind() bool { return l.records[0].is(atom.Li) || len(sharedHooks(l.records)) > 0 }

// isOneSeries reports whether l is list items whose titles are mostly like links, so
// that a class of some of them tells only what sort of record they are.
func (l *list) isOneSeries() bool {
	return l.records[0].is(atom.Li) && l.leadsAway() && mean(l.titles, func(_ int, n *node) float64 {
		if n.isLike(l.titles[len(l.titles)/2]) {
			return 1
		}
		return 0
	}) >= 0.75
}

// explore offers the like children of each parent, and those of all parents
// together: the cards of a grid are cousins. Then it goes down a level.
func explore(parents []*node, offer func([]*node)) {
	var children []*node
	for _, parent := range parents {
		children = append(children, parent.children...)
		if len(parents) > 1 && (len(parent.children) >= minRecords || parent.is(atom.Tbody) || parent.callsItselfList()) {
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

// A kind is the elements that share a depth, a tag and perhaps a hook.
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
	type key struct {
		depth     int
		tag, hook string
	}
	byKey := map[key]*kind{}
	join := func(n *node, hook string) {
		k := byKey[key{n.depth, n.Data, hook}]
		if k == nil {
			k = &kind{hook: hook}
			all, byKey[key{n.depth, n.Data, hook}] = append(all, k), k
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
	if !l.paired || first == last || first.parent != last.parent || !first.isHeading() || first.linked == 0 || first.children[0].href() == "" {
		return 0
	}
	return (last.offset - first.offset) / (len(l.records) - 1)
}

func mean(nodes []*node, of func(int, *node) float64) float64 {
	sum, count := 0.0, 0.0
	for i, n := range judged(nodes) {
		sum, count = sum+of(i, n), count+1
	}
	return sum / count
}

// judged yields all of nodes, or some hundreds from the length of a longer list,
// which judge it as well. Its step is odd, to meet both of two alternating rows.
func judged(nodes []*node) iter.Seq2[int, *node] {
	return func(yield func(int, *node) bool) {
		for i, step := 0, len(nodes)/200|1; i < len(nodes) && yield(i, nodes[i]); {
			i += step
		}
	}
}
