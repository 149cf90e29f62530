package route

import (
	"slices"
	"strings"
)

// Shape is equal for addresses that could be of one kind of record: they have
// as many segments, the same first one, and the same keys.
func (r Route) Shape() string {
	shape := strings.Repeat("/", len(r.Segments))
	hasSection := len(r.Segments) > 1 && r.Segments[1].Value != "" && !r.IsIDAt(0)
	if hasSection {
		shape += r.Segments[0].Value
	}
	for _, p := range r.Query {
		shape += "&" + p.Key
	}
	return shape
}

// Group gathers the routes to which key gives one value, largest group first.
func Group(routes []Route, key func(Route) string) [][]Route {
	var groups [][]Route
	places := map[string]int{}
	for _, r := range routes {
		k := key(r)
		if _, known := places[k]; !known {
			places[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[k]] = append(groups[places[k]], r)
	}
	slices.SortStableFunc(groups, func(a, b []Route) int { return len(b) - len(a) })
	return groups
}

// Differences returns a copy of the first of routes, which have one
// [Route.Shape], and the parts of that copy in which the others differ.
func Differences(routes []Route) (first Route, varying []*Part) {
	first = routes[0].Clone()
	for i, p := range first.Segments {
		if slices.ContainsFunc(routes, func(r Route) bool { return r.Segments[i].Value != p.Value }) {
			varying = append(varying, &first.Segments[i])
		}
	}
	for i, p := range first.Query {
		if slices.ContainsFunc(routes, func(r Route) bool { return r.Query[i].Value != p.Value }) {
			varying = append(varying, &first.Query[i])
		}
	}
	return first, varying
}

// Match returns r with the values that other has for its inputs, and
// whether other fits r. Keys that r lacks are passed over.
func (r Route) Match(other Route) (Route, bool) {
	if len(r.Segments) != len(other.Segments) {
		return r, false
	}
	r = r.Clone()
	for i, theirs := range other.Segments {
		ours := &r.Segments[i]
		if isInput := ours.Input != ""; isInput && theirs.Value == "" || !isInput && ours.Value != theirs.Value {
			return r, false
		}
		ours.Value = theirs.Value
	}
	for i, ours := range r.Query {
		theirs := other.Get(ours.Key)
		switch {
		case theirs == nil && ours.Input == "":
		case theirs == nil:
			return r, false
		case ours.Input == "" && ours.Value != theirs.Value && !ours.NumbersPage():
			return r, false
		default:
			r.Query[i].Value = theirs.Value
		}
	}
	return r, true
}
