package application

import (
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/jsontree"
)

// An application over a database has all its tables at one route, as /items/events and
// /items/venues are. Each is a kind of record with fields of its own. The tasks of two
// projects are one kind, and their project is an input.

// tables returns the pairs of segments that name the tables in view.
func (e *Evidence) tables() []string {
	var pairs []string
	for _, shown := range e.Shown {
		if i := e.tableAt(shown.List); i > 0 {
			segments := shown.List.segments()
			pairs = append(pairs, segments[i-1]+"/"+segments[i])
		}
	}
	return pairs
}

// tableAt returns the place of the segment that names l's table, or -1.
func (e *Evidence) tableAt(l List) int {
	ours := l.segments()
	at := len(ours) - 1
	if !route.NamesMany(ours[at]) || route.IsID(ours[at]) {
		at = -1
	}
	for _, other := range e.Shown {
		i := onlyDifference(ours, other.List.segments())
		switch {
		case i < 0:
		case !hasSameFields(l, other.List):
			return i
		case i == at:
			at = -1
		}
	}
	return at
}

func (l List) segments() []string {
	u, err := url.Parse(l.request.URL)
	if err != nil {
		return []string{""}
	}
	return strings.Split(strings.TrimSuffix(u.EscapedPath(), "/"), "/")
}

// onlyDifference returns the one place in which a and b differ, or -1.
func onlyDifference(a, b []string) int {
	if len(a) != len(b) {
		return -1
	}
	for i := range a {
		if a[i] != b[i] && slices.Equal(a[i+1:], b[i+1:]) {
			return i
		} else if a[i] != b[i] {
			break
		}
	}
	return -1
}

// hasSameFields reports whether each list has most of the other's fields. A record may
// leave out those that are empty.
func hasSameFields(a, b List) bool {
	ours, theirs := a.fields(), b.fields()
	shared := 0
	for key := range ours {
		if theirs[key] {
			shared++
		}
	}
	return 5*shared >= 4*max(len(ours), len(theirs))
}

func (l List) fields() map[string]bool {
	keys := map[string]bool{}
	for _, record := range l.Records {
		members, _ := record.(jsontree.Object)
		for _, m := range members {
			keys[m.Key] = true
		}
	}
	return keys
}
