package page

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Rows returns the visible rows of a table, without those of tables inside it.
func Rows(table *html.Node) []*html.Node {
	var rows []*html.Node
	for child := range table.ChildNodes() {
		switch {
		case IsHidden(child):
		case Is(child, atom.Tr):
			rows = append(rows, child)
		case Is(child, atom.Thead, atom.Tbody, atom.Tfoot):
			rows = append(rows, Rows(child)...)
		}
	}
	return rows
}

// Cells returns the visible cells of a row.
func Cells(row *html.Node) []*html.Node {
	var cells []*html.Node
	for child := range row.ChildNodes() {
		if Is(child, atom.Td, atom.Th) && !IsHidden(child) {
			cells = append(cells, child)
		}
	}
	return cells
}

// maxSpannedColumn bounds the work that spans can cause. Cells to the right of
// it span nothing.
const maxSpannedColumn = 64

// Grid lays a table out as a browser does, with a line for each of its [Rows].
// A cell stands in every place that it spans, and a place with no cell is nil.
func Grid(table *html.Node) [][]*html.Node {
	rows := Rows(table)
	grid := make([][]*html.Node, len(rows))
	for y, row := range rows {
		x := 0
		for _, cell := range Cells(row) {
			for x < len(grid[y]) && grid[y][x] != nil {
				x++
			}
			width := span(cell, "colspan", maxSpannedColumn-x)
			height := span(cell, "rowspan", len(rows)-y)
			if x >= maxSpannedColumn {
				height = 1
			}
			for below := y; below < y+height && rows[below].Parent == row.Parent; below++ {
				grid[below] = place(grid[below], cell, x, width)
			}
			x += width
		}
	}
	return grid
}

// span returns a cell's colspan or rowspan, from 1 to limit.
func span(cell *html.Node, name string, limit int) int {
	n, err := strconv.Atoi(strings.TrimSpace(Attr(cell, name)))
	if err == nil && n == 0 && name == "rowspan" { // to the end of its section
		return limit
	}
	return max(1, min(n, limit))
}

func place(line []*html.Node, cell *html.Node, x, width int) []*html.Node {
	for len(line) < x+width {
		line = append(line, nil)
	}
	for i := x; i < x+width; i++ {
		line[i] = cell
	}
	return line
}
