package webpage

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// A fieldFinder chooses the fields of a list's records, by trying locations on a
// sample of them.
type fieldFinder struct {
	fieldSet
	records, titles []*node // the sample
	table           *table
	paired          bool

	candidates []*candidate
	tried      map[location]*candidate
	used       []*candidate // those that fields have taken
}

func newFieldFinder(l *list) *fieldFinder {
	r := &fieldFinder{
		records: sample(l.records), titles: sample(l.titles), table: l.table, paired: l.paired,
		tried: map[location]*candidate{},
	}
	for _, i := range []int{len(r.records) / 2, 0, len(r.records) - 1} {
		record := r.records[i]
		if r.table != nil && !r.table.byRole {
			r.offerCells(record)
			continue
		}
		r.offerParts(record, location{})
		if l.paired && record.next() != nil {
			r.offerParts(record.next(), location{sibling: 1})
		}
	}
	return r
}

// try returns what is at a location in the sample.
func (r *fieldFinder) try(at location) *candidate {
	if r.tried[at] == nil {
		r.tried[at] = newCandidate(r.records, at)
	}
	return r.tried[at]
}

func (r *fieldFinder) offer(at location) {
	if r.tried[at] == nil && len(r.tried) < maxCandidates && r.try(at).example != nil {
		r.candidates = append(r.candidates, r.try(at))
	}
}

// offerParts offers each way to each part of root, which is at a location.
func (r *fieldFinder) offerParts(root *node, at location) {
	for n := range root.visible(outlineLimit) {
		if n.size == 0 && !n.is(atom.A, atom.Time) && n.attr("onclick") == "" {
			continue
		}
		for _, at.selector = range localSelectors(n, root) {
			r.offer(at)
		}
	}
}

// offerCells is offerParts for a table's row. A class outlasts a move of the
// columns, but does not find a cell that reaches down from an earlier row.
func (r *fieldFinder) offerCells(row *node) {
	r.offer(location{})
	for n := range row.visible(outlineLimit) {
		if !n.is(atom.A) || r.table.hasSpans {
			continue
		}
		for _, selector := range localSelectors(n, row) {
			if strings.ContainsAny(selector[:1], ".[") {
				r.offer(location{selector: selector})
			}
		}
	}
	for _, c := range r.table.columnsOf(row) {
		r.offerParts(c.cell, location{sibling: c.row, column: c.number})
	}
}

// positionCost is what each step by position takes from a candidate's worth. A
// position breaks when a record gains a part, so it must be clearly better.
const positionCost = 0.04

// best returns the first candidate with the highest worth above 0, or nil.
func (r *fieldFinder) best(worth func(*candidate) float64) *candidate {
	var best *candidate
	most := 0.0
	for _, c := range r.candidates {
		steps := min(strings.Count(c.selector, ">"), 2)
		if w := worth(c) * (1 - positionCost*float64(steps)); w > most {
			best, most = c, w
		}
	}
	return best
}

// anchor returns the candidate that finds the link or heading that names each record.
func (r *fieldFinder) anchor() *candidate {
	if r.titles == nil {
		return nil
	}
	return r.best(func(c *candidate) float64 {
		return c.share(func(i int, n *node) bool { return n == r.titles[i] })
	})
}

// nearlyAll is the share of records in which a title must be found.
const nearlyAll = 0.85

// title returns the candidate for the records' names: the anchor, or a heading
// within or beside it when the link wraps a whole record or says only "More".
func (r *fieldFinder) title(anchor *candidate) *candidate {
	marked := r.best(func(c *candidate) float64 {
		return c.share(func(i int, n *node) bool {
			isMarked := n.size > 0 && n != r.records[i] && (n.isHeading() || n.role() == "title")
			if anchor == nil || anchor.matches[i] == nil {
				return isMarked
			}
			return isMarked && anchor.matches[i] != n && anchor.matches[i].holds(n)
		}) - nearlyAll
	})
	if marked != nil || anchor != nil && !anchor.example.wrapsParts() {
		return cmp.Or(marked, anchor)
	}
	return cmp.Or(r.unmarkedTitle(anchor), anchor)
}

// unmarkedTitle returns the first part that says a few different words in each record.
func (r *fieldFinder) unmarkedTitle(anchor *candidate) *candidate {
	const minTitle = 6
	return r.best(func(c *candidate) float64 {
		if 2*c.distinct <= len(c.texts) {
			return 0
		}
		return c.share(func(i int, n *node) bool {
			inAnchor := anchor == nil || anchor.matches[i] != nil && anchor.matches[i].holds(n)
			return inAnchor && 2*n.own > n.size && n.size >= minTitle && !n.hasDate
		}) - nearlyAll
	})
}

// wrapsParts reports whether n holds more of a record than its title.
func (n *node) wrapsParts() bool {
	texts := n.outlined().texts
	return texts >= 3 || texts == 2 && len(n.children) == 2 && n.children[1].is(atom.P, atom.Div)
}

// linkTo returns the candidate for the link that goes with title, or nil.
func (r *fieldFinder) linkTo(title *candidate) *candidate {
	return r.best(func(c *candidate) float64 {
		links := c.share(func(_ int, n *node) bool {
			return c.sibling == 0 && n.is(atom.A) && n.href() != "" && n.leadsToPage()
		})
		targets := map[string]bool{}
		for _, n := range c.matches {
			if n != nil {
				targets[n.attr("href")] = true
			}
		}
		if links < 0.5 || 2*len(targets) <= len(c.matches) {
			return 0
		}
		return links + c.share(func(i int, n *node) bool { return n.overlaps(title.matches[i]) })
	})
}

// leadsToPage is false for the link to an email address or a telephone number.
func (n *node) leadsToPage() bool {
	return !strings.HasPrefix(n.href(), "mailto:") && !strings.HasPrefix(n.href(), "tel:")
}

// repeats reports whether c mostly finds what holds a field already taken, or
// lies within one.
func (r *fieldFinder) repeats(c *candidate) bool {
	const often = 0.4
	found := c.share(func(int, *node) bool { return true })
	return slices.ContainsFunc(r.used, func(used *candidate) bool {
		return c.share(func(i int, n *node) bool {
			return n.overlaps(used.matches[i]) || used.matches[i] != nil && c.texts[i] == used.texts[i]
		}) > often*found
	})
}
