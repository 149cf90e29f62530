package webpage

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

// A column is where the records of a table have one of their values.
type column struct {
	row    int // of the record's rows, from 0
	number int // from 1
	cell   *node
	names  []*node // the header's cells above it, top first
}

// columnsOf returns the columns of the record that starts at row.
func (t *table) columnsOf(row *node) []column {
	var columns []column
	height := 1
	if t.rowsPerRecord == len(t.header) {
		height = t.rowsPerRecord
	}
	for y := 0; y < height && row != nil; y, row = y+1, row.next() {
		header := t.header
		if height > 1 {
			header = t.header[y : y+1]
		}
		for x, cell := range t.cells[row] {
			isRepeat := x > 0 && t.cells[row][x-1] == cell || y > 0 && cell != nil && cell.parent != row
			if cell != nil && !isRepeat {
				columns = append(columns, column{row: y, number: x + 1, cell: cell, names: t.namesAt(header, x+1)})
			}
		}
	}
	return columns[:min(len(columns), maxFields)]
}

func (t *table) namesAt(header []*node, column int) (names []*node) {
	for _, row := range header {
		if cell := t.cell(row, column); cell != nil {
			names = append(names, cell)
		}
	}
	return slices.Compact(names)
}

// name returns the name of c's field, or "" if c holds only buttons.
func (c column) name() string {
	var parts []string
	for _, n := range c.names {
		part := cmp.Or(fieldName(n.textBesideControls()), fieldName(n.attr("title")), fieldName(n.attr("aria-label")))
		if part != "" {
			parts = append(parts, part)
		}
	}
	holdsButtons := slices.Contains(c.cell.words(), "buttons") || slices.Contains(c.cell.words(), "actions")
	if parts != nil || c.cell.size == 0 || holdsButtons {
		return strings.Join(parts, "_")
	}
	return cmp.Or(className(c.cell.words(), nil), "column_"+strconv.Itoa(c.number))
}

// textBesideControls returns the text of a header's cell, less its icons and the choices of its filter.
func (n *node) textBesideControls() string {
	if n.size == 0 {
		return ""
	}
	if !n.hasControl() {
		return page.Shown(n.Node)
	}
	var said []string
	for d := range n.visible(outlineLimit) {
		if d.own > 0 {
			said = append(said, d.ownText())
		}
	}
	return strings.Join(said, " ")
}

var isCommandsName = text.Set(`action actions aktionen operations options tools edit modify manage remove delete`)

// holdsCommands reports whether c has only the links and buttons that every row has.
func (c column) holdsCommands(values *candidate) bool {
	const maxWordings = 2 // as a switch has
	controls, rest := c.cell.find("a, button"), c.cell.size
	for _, n := range controls {
		rest -= n.size
	}
	isNamed := slices.ContainsFunc(c.names, func(n *node) bool {
		name := text.Fold(n.text())
		return len(name) > 1 && !isCommandsName(name)
	})
	hasOnlyDividers := rest <= 3*len(controls)
	eachDeletes := values.share(func(i int, _ *node) bool { return words.Of(values.texts[i]).Has(words.Delete) }) == 1
	repeats := values.distinct <= min(maxWordings, values.filled-1) || eachDeletes
	return !isNamed && len(controls) > 0 && c.cell.size > 0 && hasOnlyDividers && repeats
}

// selectsRow reports whether c has the boxes that are ticked for an action on several
// rows. Its header then has one that ticks them all, or is that of the next column too.
func (c column) selectsRow() bool {
	const box = "input[type=checkbox]"
	return len(c.cell.find(box)) == 1 && slices.ContainsFunc(c.names, func(n *node) bool {
		return len(n.find(box)) == 1 || c.number == 1 && n.attr("colspan") == "2"
	})
}

// isDeleteButton reports whether the link in c would delete its record.
func (c column) isDeleteButton() bool {
	link := c.cell.find("a[href]")[0]
	return words.Of(link.attr("href"), link.attr("title"), link.attr("class")).Has(words.Delete)
}

// fullestRecord returns a record that has a cell in the most columns.
func (r *fieldFinder) fullestRecord() *node {
	fullest := r.records[len(r.records)/2]
	for _, row := range r.records {
		if len(r.table.distinctCells(row)) > len(r.table.distinctCells(fullest)) {
			fullest = row
		}
	}
	return fullest
}

// readTable chooses a field for each column, and a link. It returns the header's
// cells above the columns that only their place identifies.
func (r *fieldFinder) readTable() (placed []*node) {
	anchor := r.anchor()
	for _, c := range r.table.columnsOf(r.fullestRecord()) {
		values, byPlace := r.valuesIn(c)
		values = r.besideEditor(c, values)
		isNamed := slices.ContainsFunc(c.names, func(n *node) bool { return n.size > 0 })
		if c.name() == "" || values.filled == 0 && !isNamed || c.holdsCommands(values) || c.selectsRow() {
			continue
		}
		f, beside := values.field(c.name()), r.besideAnchor(values, anchor)
		switch {
		case c.cell.text() == "" && len(c.cell.find("a[href]")) > 0: // an icon that leads somewhere
			if c.isDeleteButton() {
				continue
			}
			f.Selector, f.Attribute, f.AbsoluteURL = strings.TrimSpace(f.Selector+" a"), "href", true
		case beside != nil, r.isMostly(values, anchor): // beside a title's link there are often badges and counts
			f = anchor.field(f.Name)
		}
		r.add(f)
		if beside != nil {
			r.add(beside.field(f.Name + "_details"))
		}
		if byPlace {
			placed = append(placed, c.names...)
		}
	}
	hasAddress := slices.ContainsFunc(r.fields, func(f spec.HTMLField) bool { return f.AbsoluteURL })
	link := r.linkTo(cmp.Or(anchor, r.try(location{})))
	isCommand := link != nil && link.distinct == 1 && link.filled > 1
	if link != nil && !isCommand && (link.example.text() != "" || !hasAddress) {
		r.add(link.link("href"))
	}
	if r.paired && r.table.rowsPerRecord != len(r.table.header) || r.paired && r.table.rowsPerRecord == 1 {
		r.add(spec.HTMLField{Name: "details", Sibling: 1})
	}
	if len(r.fields) == 0 {
		r.add(spec.HTMLField{Name: "text"})
	}
	return placed
}

// isMostly reports whether the cells of a column hold little but the anchor.
func (r *fieldFinder) isMostly(cells, anchor *candidate) bool {
	const most = 0.8
	if anchor == nil || anchor.filled < len(r.records) {
		return false
	}
	return cells.share(func(i int, n *node) bool {
		return n.holds(anchor.matches[i]) && n.size < 2*anchor.matches[i].size
	}) > most
}

// besideAnchor returns the one block of words that the cells of a column have beside
// the anchor, such as a record's tags, or nil.
func (r *fieldFinder) besideAnchor(cells, anchor *candidate) *candidate {
	if anchor == nil || anchor.filled < len(r.records) || slices.Contains(cells.matches, nil) {
		return nil
	}
	var other *node
	for i, cell := range cells.matches {
		own := anchor.matches[i]
		rest := slices.DeleteFunc(slices.Clone(cell.children), func(n *node) bool { return n.size == 0 || n.unseen || n == own })
		if own.parent != cell || cell.own > 0 || len(rest) > 1 || len(rest) == 1 && (rest[0].linked > 0 || rest[0].Data == own.Data) {
			return nil
		}
		other = cmp.Or(other, cmp.Or(rest...))
	}
	if other == nil {
		return nil
	}
	at := cells.location
	at.selector = strings.TrimSpace(at.selector + " > " + other.Data)
	if found := r.try(at); found.distinct > 1 && !found.several {
		return found
	}
	return nil
}

// valuesIn finds a column's cells: by a class that only they have, or else by their place.
func (r *fieldFinder) valuesIn(c column) (cells *candidate, byPlace bool) {
	for _, class := range c.cell.classes {
		cells = r.try(location{selector: c.cell.Data + class.selector, sibling: c.row})
		isAlone := !cells.several && cells.share(func(_ int, n *node) bool { return n.place == c.cell.place }) == 1
		if class.words != nil && isAlone && !r.table.hasSpans {
			return cells, false
		}
	}
	if r.table.byRole {
		return r.try(location{selector: fmt.Sprintf("> %s:nth-child(%d)", c.cell.Data, c.cell.place)}), true
	}
	return r.try(location{column: c.number, sibling: c.row}), true
}

// besideEditor returns the part of cells that shows the value, if each also has a
// form that edits it in place. Otherwise it returns cells.
func (r *fieldFinder) besideEditor(c column, cells *candidate) *candidate {
	isForm := func(n *node) bool { return n.is(atom.Form) && n.hasControl() }
	if !slices.ContainsFunc(c.cell.children, isForm) {
		return cells
	}
	for _, child := range c.cell.children {
		if isForm(child) || len(child.classes) == 0 || child.is(atom.Span, atom.I) && child.size == 0 {
			continue
		}
		at := cells.location
		at.selector = strings.TrimSpace(at.selector + " > " + child.Data + child.classes[0].selector)
		return r.try(at)
	}
	return cells
}
