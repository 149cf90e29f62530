package webpage

import (
	"slices"
	"strings"
	"unicode"

	"github.com/itda-go/itda/types/page/reading"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// How much a text says of the size of a list.
const (
	numbersPages = iota + 1
	countsSomething
	countsRecords
)

// maxTextToCount is how much text may stand between a list and its count.
const maxTextToCount = 6 * shortText

// totalSelectors returns selectors for the texts that count the page's records,
// the most telling first.
func (s *sourcePage) totalSelectors() []string {
	const maxCounts = 4
	if s.list == nil {
		return nil
	}
	var counts []*node
	worth := map[*node]int{}
	for _, n := range slices.Backward(s.tree.nodes) { // the innermost first
		if len(counts) == maxCounts || !s.mayCount(n) {
			continue
		}
		w := s.worthAsCount(n)
		if w > 0 && !slices.ContainsFunc(counts, func(inner *node) bool { return n.holds(inner) && worth[inner] >= w }) {
			counts, worth[n] = append(counts, n), w
		}
	}
	slices.SortStableFunc(counts, func(a, b *node) int { return worth[b] - worth[a] })
	var selectors []string
	for _, n := range counts {
		isElse := func(other *node) bool { // a list may have its count above and below
			return other.Data != n.Data || other.size != n.size || other.attr("class") != n.attr("class") || other.text() != n.text()
		}
		selector := selectorFor(slices.DeleteFunc(slices.Clone(s.tree.nodes), isElse), "", ":contains("+quoted(countWord(n))+")")
		// Found by its place, it could be another number on another page.
		if own, _ := reading.CountIn(n.Node); s.count(selector) == own && !strings.Contains(selector, ":nth-") {
			selectors = append(selectors, selector)
		}
	}
	return selectors
}

// count returns what a read would take from the page with selector as its total.
func (s *sourcePage) count(selector string) reading.Count {
	count, _ := s.Count(&spec.Response{HTML: &spec.HTML{Total: selector}})
	return count
}

var isCountWord = text.Set(`found total result results showing records items entries page of`)

// countWord returns a word that n says whatever it counts, or "".
func countWord(n *node) string {
	for word := range strings.FieldsFuncSeq(n.text(), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if isCountWord(strings.ToLower(word)) {
			return text.Singular(word)
		}
	}
	return ""
}

func (s *sourcePage) mayCount(n *node) bool {
	const maxParts = 60
	first, last := s.list.records[0], s.list.records[len(s.list.records)-1]
	isNear := n.offset > first.offset-maxTextToCount && n.offset < last.offset+last.size+maxTextToCount
	isSmall := n.plain() > 0 && n.plain() <= 2*shortText && n.end-n.at <= maxParts
	return isNear && isSmall && !n.unseen && !s.list.holds(n) && !n.holds(first)
}

var isCountClass = text.Set(`pagination paginator pager paging count total`)

// worthAsCount is 0 unless what n says fits the records and the pager that the page shows.
func (s *sourcePage) worthAsCount(n *node) int {
	count, ok := reading.CountIn(n.Node)
	records, goesOn := len(s.list.records), s.pager.Next != nil
	isWhole := !goesOn && len(s.pager.Numbers) == 0
	switch {
	case !ok:
	case !count.HasRecords:
		if count.Page == 1 && goesOn == (count.Pages > 1) {
			return numbersPages
		}
	case count.Records < records, goesOn && count.Records == records:
	case !count.Vague:
		return countsRecords
	case isWhole && count.Records != records:
	case isCountClass(n.words()...):
		return countsSomething
	}
	return 0
}
