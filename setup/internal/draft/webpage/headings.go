package webpage

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// addHeadings gives the fields of t the headings above their columns, so that a read
// follows a column that moves. It returns the ending of a selector for a table with one
// of them, or "" if they would not tell the columns apart.
func (t *table) addHeadings(fields []spec.HTMLField) (check string) {
	if t.byRole || len(t.header) > 1 || t.rowsPerRecord > 1 {
		return ""
	}
	var names []string
	for _, cell := range t.cells[t.header[0]] {
		if cell == nil || cell.hasControl() || hasDigit(cell.text()) {
			return ""
		}
		heading := cell.heading()
		if slices.ContainsFunc(names, func(name string) bool { return name != "" && text.Fold(name) == text.Fold(heading) }) {
			return ""
		}
		names = append(names, heading)
		own := fmt.Sprintf("%s:contains(%s)", cell.Data, quoted(heading))
		if check == "" && heading != "" && len(t.element.find(own)) > 0 {
			check = ":has(" + own + ")"
		}
	}
	if check == "" {
		return ""
	}
	for i, f := range fields {
		if f.Column > 0 && f.Column <= len(names) && f.Sibling == 0 {
			fields[i].Heading = names[f.Column-1]
		}
	}
	return check
}

// heading returns what the header's cell n says, less an arrow that shows the order, or "".
func (n *node) heading() string {
	said := strings.TrimFunc(n.textBesideControls(), func(r rune) bool { return !unicode.IsLetter(r) && r != ')' })
	if quoted(said) == "" || !strings.ContainsFunc(said, unicode.IsLetter) {
		return ""
	}
	return said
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
