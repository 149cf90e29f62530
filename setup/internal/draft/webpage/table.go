package webpage

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
)

// A table is rows under a header, laid out as a browser shows them.
type table struct {
	element *node
	header  []*node           // its rows of column names, top first
	body    []*node           // the rows after those
	cells   map[*node][]*node // of each row, by column; one that spans stands in each place
	byRole  bool              // it is made of ARIA roles, and has no spans

	hasSpans      bool
	rowsPerRecord int
	continuing    map[*node]bool // the rows that are not the first of their record
}

// tableOf returns the table that n is a row of, or nil if n is no row or
// nothing names its columns.
func (n *node) tableOf() *table {
	if !n.is(atom.Tr) || n.parent.parent == nil || n.parent.is(atom.Thead, atom.Tfoot) {
		return nil
	}
	element := n.parent.parent
	t, known := n.tree.tables[element]
	if !known {
		t = newTable(element, n.isByRole())
		n.tree.tables[element] = t
	}
	return t
}

// maxRowsAbove is how many rows of titles and tools may come before a header.
const maxRowsAbove = 4

func newTable(element *node, byRole bool) *table {
	t := &table{element: element, byRole: byRole, rowsPerRecord: 1, cells: map[*node][]*node{}}
	rows := t.layOut()
	start := slices.IndexFunc(rows[:min(len(rows), maxRowsAbove+1)], func(row *node) bool {
		return row.isHeaderRow() && len(row.children) > 1
	})
	if start < 0 {
		return nil
	}
	end := start + 1
	for end < len(rows) && rows[end].isHeaderRow() && t.refinesHeader(rows[end]) {
		end++
	}
	t.header = rows[start:end]
	for _, row := range rows[end:] {
		if !row.parent.is(atom.Thead, atom.Tfoot) {
			t.body = append(t.body, row)
			t.hasSpans = t.hasSpans || t.inherits(row)
		}
	}
	t.findRowsPerRecord()
	return t
}

// layOut fills in t.cells, and returns the rows in order.
func (t *table) layOut() (rows []*node) {
	byHTML := t.element.tree.byHTML
	if t.byRole {
		for _, section := range t.element.children {
			for _, row := range section.children {
				if row.is(atom.Tr) {
					rows, t.cells[row] = append(rows, row), row.children
				}
			}
		}
		return rows
	}
	grid := page.Grid(t.element.Node)
	for y, element := range page.Rows(t.element.Node) {
		row := byHTML[element]
		rows = append(rows, row)
		for _, cell := range grid[y] {
			t.cells[row] = append(t.cells[row], byHTML[cell])
		}
	}
	return rows
}

// refinesHeader tells a further row of column names from the name of a group of rows.
func (t *table) refinesHeader(row *node) bool { return len(t.distinctCells(row)) > 1 }

// isHeaderRow reports whether n is a row of column names: th cells, or as older
// pages write it, a first row of short texts that are all in bold.
func (n *node) isHeaderRow() bool {
	const maxColumns = 100
	if !n.is(atom.Tr) || n.size == 0 || len(n.children) > maxColumns {
		return false
	}
	filled := slices.DeleteFunc(slices.Clone(n.children), func(cell *node) bool { return cell.size == 0 })
	isName := func(cell *node) bool { return cell.is(atom.Th) }
	// One th beside a cell without text is a label whose value is blank or an icon.
	if n.parent.is(atom.Thead) || all(n.children, isName) || len(filled) > 1 && all(filled, isName) {
		return true
	}
	isNamedSo := n.isCalledHeader() || all(filled, (*node).isCalledHeader)
	return n.place == 1 && len(filled) > 1 && (isNamedSo || all(filled, (*node).isBoldName) || n.isPlainHeader())
}

// isPlainHeader reports whether the first row n is a header that nothing marks as
// one. It has only short words, above a column of links or of numbers.
func (n *node) isPlainHeader() bool {
	const minColumns, rowsSeen = 3, 5
	isName := func(cell *node) bool {
		return cell.size < maxColumnName && cell.linked == 0 && !hasDigit(cell.text()) && !cell.hasControl()
	}
	below := n.parent.children[1:min(len(n.parent.children), 1+rowsSeen)]
	if len(n.children) < minColumns || len(below) < minRecords || !all(n.children, isName) {
		return false
	}
	return slices.ContainsFunc(n.children, func(name *node) bool {
		return name.size > 0 && all(below, func(row *node) bool {
			if len(row.children) != len(n.children) {
				return false
			}
			cell := row.children[name.place-1]
			return cell.linked > 0 || hasDigit(cell.text())
		})
	})
}

// hasControl reports whether n holds something to type in or to choose from.
func (n *node) hasControl() bool {
	return slices.ContainsFunc(n.tree.nodes[n.at:min(n.end, n.at+outlineLimit)], func(d *node) bool {
		kind := strings.ToLower(d.attr("type"))
		return d.is(atom.Select, atom.Textarea) || d.is(atom.Input) && (kind == "" || kind == "text" || kind == "search")
	})
}

// maxColumnName is the length from which a text is no name of a column.
const maxColumnName = 30

func (n *node) isCalledHeader() bool {
	return slices.ContainsFunc(n.words(), func(word string) bool {
		return strings.HasSuffix(word, "head") || strings.HasSuffix(word, "header")
	})
}

// headerTest returns the pseudo-class that knows the table n by the names of its
// first columns, or "". Its place would change with each message shown above it.
func (n *node) headerTest() string {
	const maxNames = 2
	t := n.tree.tables[n]
	if t == nil || t.byRole {
		return ""
	}
	var names []string
	for _, cell := range t.header[0].children {
		if name := quoted(cell.text()); cell.size > 0 && name != "" && !hasDigit(name) && len(names) < maxNames {
			names = append(names, cell.Data+":contains("+name+")")
		}
	}
	if names == nil {
		return ""
	}
	return ":has(> * > tr > " + strings.Join(names, " ~ ") + ")"
}

// isBoldName reports whether n is a few words that are all in bold.
func (n *node) isBoldName() bool {
	const maxWrappers = 4
	for d := range n.visible(maxWrappers) {
		if d.is(atom.B, atom.Strong) && d.size == n.size {
			return n.size < maxColumnName
		}
	}
	return false
}

// cell returns the cell that covers a column of row, counted from 1, or nil.
func (t *table) cell(row *node, column int) *node {
	if cells := t.cells[row]; column <= len(cells) {
		return cells[column-1]
	}
	return nil
}

// distinctCells returns the cells that row shows, its own and those from above.
func (t *table) distinctCells(row *node) []*node {
	return slices.DeleteFunc(slices.Compact(slices.Clone(t.cells[row])), func(cell *node) bool { return cell == nil })
}

// ownColumns returns the columns in which row's own cells start.
func (t *table) ownColumns(row *node) (columns []int) {
	for x, cell := range t.cells[row] {
		if cell != nil && cell.parent == row && (x == 0 || t.cells[row][x-1] != cell) {
			columns = append(columns, x+1)
		}
	}
	return columns
}

// inherits reports whether a cell of an earlier row reaches down into row.
func (t *table) inherits(row *node) bool {
	return slices.ContainsFunc(t.cells[row], func(cell *node) bool { return cell != nil && cell.parent != row })
}

// column returns the column in which the cell n starts.
func (n *node) column() int {
	if t := n.parent.tableOf(); t != nil && t.hasSpans {
		return slices.Index(t.cells[n.parent], n) + 1
	}
	return n.place
}

// isRecord tells a record from a row that continues one, and from a row that
// spans the table: a group's name, a rule, "nothing found".
func (t *table) isRecord(row *node) bool {
	if t.rowsPerRecord > 1 {
		continues, inRecord := t.continuing[row]
		return inRecord && !continues
	}
	cells, names := len(t.distinctCells(row)), len(t.distinctCells(t.header[len(t.header)-1]))
	return cells > 1 && 3*cells > 2*names && !t.isFilterRow(row)
}

// isFilterRow reports whether row is the boxes that filter the columns, and no more.
func (t *table) isFilterRow(row *node) bool {
	const firstRows = 2
	if !slices.Contains(t.body[:min(len(t.body), firstRows)], row) {
		return false
	}
	boxes, texts := 0, 0
	for _, cell := range row.children {
		boxes += int(oneIf(cell.size == 0 && cell.hasControl()))
		texts += int(oneIf(cell.size > 0))
	}
	return boxes > 1 && texts <= 1 && !t.body[len(t.body)-1].hasControl()
}

// findRowsPerRecord notices records that take several rows each.
func (t *table) findRowsPerRecord() {
	rows := slices.DeleteFunc(slices.Clone(t.body), func(row *node) bool { return row.size == 0 && !t.inherits(row) })
	if len(rows) < 2 {
		return
	}
	height, isRecord := len(t.header), t.mirrorsHeader
	if height == 1 || len(rows) < height || !isRecord(rows[:height]) {
		height, isRecord = 1+t.rowsBelow(rows), t.goesOnBelow
	}
	continuing := map[*node]bool{}
	for ; height > 1 && len(rows) >= height && isRecord(rows[:height]); rows = rows[height:] {
		for i, row := range rows[:height] {
			continuing[row] = i > 0
		}
	}
	if len(continuing) > 0 && len(rows) <= 1 { // the last may be a pager
		t.rowsPerRecord, t.continuing = height, continuing
	}
}

// rowsBelow counts the rows that the cells of the first reach down into.
func (t *table) rowsBelow(rows []*node) int {
	count := 0
	for count+1 < len(rows) && t.inherits(rows[count+1]) {
		count++
	}
	return count
}

// mirrorsHeader reports whether rows are cut into cells as the header's rows
// are, and are not all alike.
func (t *table) mirrorsHeader(rows []*node) bool {
	for i, row := range rows {
		if !slices.Equal(t.ownColumns(row), t.ownColumns(t.header[i])) {
			return false
		}
	}
	return t.inherits(rows[1]) || t.differ(rows[0], rows[1])
}

// goesOnBelow reports whether rows share a cell and say different things, unlike
// the rows of a group, which share a cell and are otherwise alike.
func (t *table) goesOnBelow(rows []*node) bool {
	return !t.inherits(rows[0]) && all(rows[1:], t.inherits) && t.differ(rows[0], rows[1])
}

// differ reports whether a cell of row is built unlike the one above it.
func (t *table) differ(above, row *node) bool {
	return slices.ContainsFunc(t.ownColumns(row), func(column int) bool {
		ours, theirs := t.cell(row, column), t.cell(above, column)
		return theirs == nil || ours.attr("colspan") != theirs.attr("colspan") || theirs.linked > 0 && ours.linked == 0
	})
}
