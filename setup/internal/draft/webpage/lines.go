package webpage

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Directory listings and older pages give a record no element. It is a link, and
// the loose text from there to the next one.

// findLines notes whether l's records are such links.
func (l *list) findLines() {
	opensLine := func(n *node) bool { return n.is(atom.A) && n.parent == l.records[0].parent && n.opensLine() }
	if len(l.records) <= minRecords || len(l.titles) != len(l.records) || !all(l.records, opensLine) {
		return
	}
	// A listing of relative names starts with the way up.
	isRooted := func(n *node) bool { return strings.HasPrefix(n.href(), "/") }
	if isRooted(l.records[0]) && !slices.ContainsFunc(l.records[1:], isRooted) {
		l.records, l.titles = l.records[1:], l.titles[1:]
	}
	l.lines = (l.records[len(l.records)-1].offset - l.records[0].offset) / (len(l.records) - 1)
}

// opensLine reports whether little more than an icon or a date comes before n on its line.
func (n *node) opensLine() bool {
	const lead = 24
	before, steps := 0, 0
	for c := n.PrevSibling; c != nil && before <= lead; c = c.PrevSibling {
		steps++
		if steps > lead {
			return false
		}
		switch other := n.tree.byHTML[c]; {
		case c.Type == html.TextNode:
			if at := strings.LastIndex(c.Data, "\n"); at >= 0 && n.parent.is(atom.Pre) {
				return before+width(c.Data[at:]) <= lead
			}
			before += width(c.Data)
		case other == nil:
		case other.is(atom.Br, atom.Hr) || other.isHeading():
			return true
		case other.is(atom.A) && other.size > 0:
			return false
		default:
			before += other.size
		}
	}
	return before <= lead
}

// sortsOrClimbs reports whether n is a listing's link to another order or to its parent.
func (n *node) sortsOrClimbs() bool {
	return n.parent.is(atom.Pre) && (strings.HasPrefix(n.href(), "?") || n.href() == "../" || n.href() == "..")
}
