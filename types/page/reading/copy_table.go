package reading

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/text"
)

const (
	maxColumns      = 64
	maxCellBytes    = 1200 // a longer text is an article in a layout, not a value
	maxRepeatedCell = 400  // bytes of a cell that is written again in each row that it spans
)

// isDataTable tells a table of values from one that lays a page out.
func isDataTable(table *html.Node) bool {
	if page.Attr(table, "role") == "presentation" {
		return false
	}
	for n := range page.Visible(table) {
		if page.Is(n, atom.Table, atom.Pre, atom.Textarea) {
			return false
		}
	}
	rows := page.Rows(table)
	columns, hasHeaders, hasLongCell := 0, false, false
	for _, row := range rows {
		cells := page.Cells(row)
		columns = max(columns, len(cells))
		for _, cell := range cells {
			hasHeaders = hasHeaders || cell.DataAtom == atom.Th
			hasLongCell = hasLongCell || len(page.Text(cell)) > maxCellBytes
		}
	}
	isGrid := len(rows) > 1 && columns > 1 && columns <= maxColumns
	return isGrid && (hasHeaders || !hasLongCell)
}

// isShortRow reports whether n is a row of a layout that reads best as one line.
func isShortRow(n *html.Node) bool {
	const maxNodes, maxBytes = 80, 200
	if !page.Is(n, atom.Tr) || !holdsAtMost(n, maxNodes) {
		return false
	}
	for part := range n.Descendants() {
		if page.IsHeading(part) || page.Is(part, atom.Table, atom.Pre, atom.Textarea, atom.Ul) {
			return false
		}
	}
	return len(page.Text(n)) <= maxBytes
}

// copyTable copies a table as Markdown can hold it: one row of headers, and one
// line to a cell. Rows and columns that show nothing are left out.
func (c *copier) copyTable(to, table *html.Node) {
	for child := range table.ChildNodes() {
		if page.Is(child, atom.Caption) && isShown(c.page, child) {
			c.copy(to, child)
		}
	}
	grid := slices.DeleteFunc(page.Grid(table), func(line []*html.Node) bool { return !c.showsRow(line) })
	headerRows := countHeaderRows(grid)

	c.inCell = true
	rows := [][]*html.Node{c.joinHeaders(grid[:headerRows])}
	labels := labelsOf(rows[0])
	for y := headerRows; y < len(grid); y++ {
		row := c.copyRow(grid, y)
		hideSecretCells(labels, row)
		if slices.ContainsFunc(row, hasContent) {
			rows = append(rows, row)
		}
	}
	c.inCell = false
	to.AppendChild(tableOf(rows))
}

func (c *copier) showsRow(line []*html.Node) bool {
	return slices.ContainsFunc(line, c.showsCell)
}

func (c *copier) showsCell(cell *html.Node) bool {
	return cell != nil && !c.page.Hides(cell) && !c.page.Hides(cell.Parent) && !c.page.Hides(cell.Parent.Parent)
}

func countHeaderRows(grid [][]*html.Node) int {
	isValue := func(cell *html.Node) bool {
		return page.Is(cell, atom.Td) && !page.Is(cell.Parent.Parent, atom.Thead) && page.Text(cell) != ""
	}
	holdsValue := func(line []*html.Node) bool { return slices.ContainsFunc(line, isValue) }
	if first := slices.IndexFunc(grid, holdsValue); first >= 0 {
		return first
	}
	return min(len(grid), 1)
}

// joinHeaders makes one row of headers of several, as in "2026 March".
func (c *copier) joinHeaders(grid [][]*html.Node) []*html.Node {
	var headers []*html.Node
	for y, line := range grid {
		for x, cell := range line {
			if x == len(headers) {
				headers = append(headers, element(atom.Th))
			}
			if c.showsCell(cell) && !continuesAbove(grid, x, y) {
				label := element(atom.Th)
				c.copyChildren(label, cell)
				appendText(headers[x], " "+page.Text(label)) // a link here only sorts the table
			}
		}
	}
	return headers
}

func (c *copier) copyRow(grid [][]*html.Node, y int) []*html.Node {
	row := make([]*html.Node, len(grid[y]))
	for x, cell := range grid[y] {
		row[x] = element(atom.Td)
		continuesLeft := x > 0 && grid[y][x-1] == cell
		if !c.showsCell(cell) || continuesLeft || continuesAbove(grid, x, y) && !isShort(cell) {
			continue
		}
		c.copyChildren(row[x], cell)
	}
	return row
}

func labelsOf(headers []*html.Node) []string {
	labels := make([]string, len(headers))
	for x, header := range headers {
		labels[x] = text.Line(page.Text(header), maxLabelBytes)
	}
	return labels
}

// hideSecretCells hides the values that their column's header says are secrets.
func hideSecretCells(labels []string, row []*html.Node) {
	for x, cell := range row[:min(len(row), len(labels))] {
		if redact.IsSecret(labels[x], page.Text(cell)) {
			row[x] = element(atom.Td)
			appendText(row[x], redact.Private)
		}
	}
}

func continuesAbove(grid [][]*html.Node, x, y int) bool {
	return y > 0 && x < len(grid[y-1]) && grid[y-1][x] == grid[y][x]
}

// isShort reports whether cell is small enough to repeat. It stops as soon as it knows.
func isShort(cell *html.Node) bool {
	const bytesPerNode = 10
	length := 0
	for n := range cell.Descendants() {
		length += max(len(n.Data)+len(page.Attr(n, "href")), bytesPerNode)
		if length > maxRepeatedCell {
			return false
		}
	}
	return true
}

func hasContent(cell *html.Node) bool { return !isBlank(cell) }

// tableOf builds a table of rows, of which the first holds the headers.
func tableOf(rows [][]*html.Node) *html.Node {
	var isUsed []bool // by column
	for _, row := range rows {
		for x, cell := range row {
			if x == len(isUsed) {
				isUsed = append(isUsed, false)
			}
			isUsed[x] = isUsed[x] || hasContent(cell) && page.Text(cell) != unticked // by which rows are selected
		}
	}
	if !slices.Contains(isUsed, true) {
		return &html.Node{Type: html.TextNode, Data: " "}
	}
	table := element(atom.Table)
	for _, row := range rows {
		tr := element(atom.Tr)
		for x, cell := range row {
			if isUsed[x] {
				tr.AppendChild(cell)
			}
		}
		if tr.FirstChild != nil {
			table.AppendChild(tr)
		}
	}
	return table
}
