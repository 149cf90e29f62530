package webpage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/itda-go/itda/types/spec"
)

// addHeadings gives the fields of t the headings above their columns, so that a read
// follows a column that moves. It returns one of those cells, or nil if they would not tell the columns apart.
func (t *table) addHeadings(fields []spec.HTMLField) (named *node) {
	if t.byRole || len(t.header) > 1 || t.rowsPerRecord > 1 {
		return nil
	}
	var names []string
	for _, cell := range t.cells[t.header[0]] {
		if cell == nil || cell.hasControl() || hasDigit(cell.text()) || cell.size > 0 && slices.Contains(names, cell.text()) {
			return nil
		}
		names = append(names, cell.text())
	}
	for i, f := range fields {
		if f.Column == 0 || f.Column > len(names) || f.Sibling > 0 {
			continue
		}
		if name := names[f.Column-1]; strings.ContainsFunc(name, unicode.IsLetter) && quoted(name) != "" {
			fields[i].Heading, named = name, cmp.Or(named, t.cell(t.header[0], f.Column))
		}
	}
	return named
}

// headingCheck returns the ending of a selector for a table that has the heading n, in any column.
func (n *node) headingCheck() string {
	return fmt.Sprintf(":has(%s:contains(%s))", n.Data, quoted(n.text()))
}

// maxHeaderChecks keeps the check of a wide table within a selector's limits.
const maxHeaderChecks = 8

// headerCheck returns the ending of a selector for container that stops matching
// when the columns under the header's cells have moved.
func headerCheck(container *node, cells []*node) string {
	var checks []string
	for _, cell := range slices.Compact(cells) {
		check := fmt.Sprintf("%s:nth-child(%d):contains(%s)", cell.Data, cell.place, quoted(cell.text()))
		isUsable := cell.parent == cells[0].parent && !slices.Contains(checks, check) && len(container.find(check)) > 0
		if isUsable && len(checks) < maxHeaderChecks {
			checks = append(checks, check)
		}
	}
	if checks == nil {
		return ""
	}
	return ":has(" + strings.Join(checks, " ~ ") + ")"
}
