package webpage

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/text"
)

// newList keeps those of elements that are built like records, or returns nil.
func newList(elements []*node) *list {
	first := elements[0]
	l, fewest := &list{table: first.tableOf()}, minRecords
	fillsMarkedList := first.parent.callsItselfList() && len(first.classes) > 0 &&
		len(first.parent.children) == len(elements)
	if l.table != nil || fillsMarkedList || first.tree.expectsList && first.mayBeLoneResult() {
		fewest = 1
	}
	if len(elements) < fewest {
		return nil
	}
	l.chooseRecords(slices.DeleteFunc(slices.Clone(elements), l.isNoRecord), fewest)
	l.findLines()
	if len(l.records) < fewest {
		return nil
	}
	if l.isShort() && (!first.tree.expectsList || !l.leadsAway()) {
		isSmall := first.end-first.at <= outlineLimit/2
		if l.titles == nil || !l.titles[0].isMarkedTitle(l.records[0]) || !isSmall {
			return nil
		}
	}
	l.paired = l.isPaired()
	return l
}

func (l *list) isNoRecord(n *node) bool {
	if l.table != nil && (n.tableOf() != l.table || !l.table.isRecord(n)) {
		return true
	}
	return n.size == 0 || n.hidden || n.sortsOrClimbs() || n.isHeaderRow() || n.adMark() != ""
}

// chooseRecords sets l's records and their titles.
func (l *list) chooseRecords(elements []*node, fewest int) {
	path, count := titlePath(elements)
	l.records, l.titles = withTitle(elements, path)
	enoughHaveTitles := count >= fewest && 4*count >= len(elements)
	switch {
	case l.table != nil:
		last := len(elements) - 1
		endsInTotals := last > 0 && slices.Equal(l.records, elements[:last]) && elements[last].saysTotal()
		if len(l.records) < len(elements) && !endsInTotals {
			l.records, l.titles = elements, nil
		}
	case enoughHaveTitles && (count == len(elements) || !sayTheSame(l.titles)):
		l.dropSecondRows()
		l.dropStrangers()
	default:
		l.records = slices.DeleteFunc(elements, func(n *node) bool { return !n.standsWithoutTitle() })
		l.titles = nil
	}
}

var isTotalWord = text.Set(`total totals sum gesamt summe totale 합계 合計 合计`)

func (n *node) saysTotal() bool { return isTotalWord(text.Words(n.text())...) }

// dropSecondRows halves a list in which every other element continues the one
// before it: it follows at once, and its link is of another kind.
func (l *list) dropSecondRows() {
	var records, titles []*node
	for i := 0; i+1 < len(l.records); i += 2 {
		second := l.titles[i+1]
		if l.records[i].next() != l.records[i+1] || second.isLike(l.titles[i]) || !second.isLike(l.titles[1]) {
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

var isListWord = text.Set(`list results`)

// callsItselfList reports whether n is marked as a list, so that even one or two
// titled elements in it are records.
func (n *node) callsItselfList() bool {
	return n != nil && len(n.classes) > 0 && (n.is(atom.Ul, atom.Ol) || isListWord(n.words()...))
}

// mayBeLoneResult reports whether n is marked as one of many, though it may be alone.
func (n *node) mayBeLoneResult() bool {
	return n.is(atom.Li, atom.Article, atom.Dt) || isRecordNoun(n.words()...) && !isListWord(n.words()...)
}

// isShort reports whether l is a list only because its markup says so.
func (l *list) isShort() bool { return len(l.records) < minRecords && l.table == nil }

// standsWithoutTitle reports whether n could be a record though it has no link
// or heading: it is a list item, or has several parts. Prose has neither, and a
// few labelled values describe one thing.
func (n *node) standsWithoutTitle() bool {
	isLabelled := n.is(atom.Dt) || n.is(atom.Tr) && len(n.children) > 0 && n.children[0].is(atom.Th)
	if isLabelled {
		return len(n.parent.children) > maxFields
	}
	isText := n.is(atom.P, atom.Pre, atom.Td, atom.Dd, atom.Span, atom.Font)
	return n.is(atom.Li) || n.outlined().texts >= 2 && !isText
}

// isPaired reports whether most records are followed by like elements with
// text that are not records: a dd after a dt, a second row.
func (l *list) isPaired() bool {
	if l.table != nil && l.table.rowsPerRecord > 1 {
		return true
	}
	var seconds []*node
	for i, n := range l.records {
		next := n.next()
		if next == nil || next.size == 0 || i+1 < len(l.records) && next == l.records[i+1] {
			continue
		}
		if seconds == nil || next.Data == seconds[0].Data {
			seconds = append(seconds, next)
		}
	}
	if l.lines > 0 || 10*len(seconds) < 8*len(l.records) {
		return false
	}
	// Under a header, a second row is one that spans the columns.
	return l.table == nil || len(l.records) > 1 && len(seconds[0].children) <= 2
}
