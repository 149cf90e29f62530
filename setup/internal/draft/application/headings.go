package application

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
)

// headingsOf returns, by their keys, the headings under which drawn shows columns. drawn may be nil.
func headingsOf(columns []column, drawn *page.Page) map[string]string {
	if drawn == nil {
		return nil
	}
	var best map[string]string
	for _, table := range drawn.Elements(atom.Table) {
		if found := headingsIn(columns, shownColumns(table)); len(found) > len(best) {
			best = found
		}
	}
	return best
}

// headingsIn goes by what the cells say, since a table may hide some columns and add others.
func headingsIn(columns, shown []column) map[string]string {
	places := slices.Repeat([]int{-1}, len(columns))
	for i, c := range columns {
		most := 0
		for at, other := range shown {
			if shared := c.shows(other); shared > most && 2*shared > other.filled() && !slices.Contains(places, at) {
				places[i], most = at, shared
			}
		}
	}
	headings := map[string]string{}
	for i, c := range columns {
		// A column that is empty, or that scripts reword, follows the one before it.
		if places[i] < 0 && i > 0 && places[i-1] >= 0 && !slices.Contains(places, places[i-1]+1) {
			places[i] = places[i-1] + 1
		}
		if at := places[i]; at >= 0 && at < len(shown) {
			headings[c.key] = shown[at].key
		}
	}
	return headings
}

// shows returns how many of the texts of shown c has. Each of its own counts once.
func (c column) shows(shown column) (shared int) {
	left := map[string]int{}
	for _, said := range c.texts {
		left[said]++
	}
	for _, said := range shown.texts {
		if said != "" && left[said] > 0 {
			left[said]--
			shared++
		}
	}
	return shared
}

func (c column) filled() int {
	return len(slices.DeleteFunc(slices.Clone(c.texts), func(said string) bool { return said == "" }))
}

// shownColumns returns the columns of a drawn table, whose keys are their headings.
func shownColumns(table *html.Node) []column {
	var columns []column
	rows := page.Rows(table)
	for y, line := range page.Grid(table) {
		isHeader := page.Is(rows[y].Parent, atom.Thead) || y == 0 && len(line) > 0 && page.Is(line[0], atom.Th)
		for x, cell := range line[:min(len(line), maxColumns)] {
			if x == len(columns) {
				columns = append(columns, column{})
			}
			switch {
			case cell == nil || page.Is(rows[y].Parent, atom.Tfoot):
			case !isHeader:
				columns[x].texts = append(columns[x].texts, page.Text(cell))
			case page.Text(cell) != "" && (columns[x].key == "" || !hasFilter(cell)):
				columns[x].key = page.Text(cell)
			}
		}
	}
	return columns
}

func hasFilter(cell *html.Node) bool {
	return slices.ContainsFunc(slices.Collect(cell.Descendants()), func(n *html.Node) bool { return page.Is(n, atom.Select, atom.Input) })
}
