package shape

import (
	"slices"

	"github.com/itda-go/itda/types/jsontree"
)

// A place is one position in a value, with all that was seen there.
type place struct {
	key    string // of the nearest member; "" at the root
	listed bool   // the values are a list's elements
	values []jsontree.Value
	depth  int
}

func (p place) member(f field) place {
	return place{key: f.key, values: f.values, depth: p.depth + 1}
}

func (p place) elements(lists []jsontree.Array) place {
	return place{key: p.key, listed: true, values: slices.Concat(lists...), depth: p.depth + 1}
}

// A field is a key with its values in several objects.
type field struct {
	key    string
	values []jsontree.Value
}

// gather groups the objects' members by name, in order of appearance.
func gather(objects []jsontree.Object, name func(key string) string) []field {
	var fields []field
	index := map[string]int{}
	for _, object := range objects {
		for _, m := range object {
			key := name(m.Key)
			if _, seen := index[key]; !seen {
				index[key] = len(fields)
				fields = append(fields, field{key: key})
			}
			f := &fields[index[key]]
			f.values = append(f.values, m.Value)
		}
	}
	return fields
}

func ownName(key string) string { return key }

func only[T jsontree.Value](values []jsontree.Value) []T {
	var found []T
	for _, v := range values {
		if t, ok := v.(T); ok {
			found = append(found, t)
		}
	}
	return found
}

// kinds names the types among values, other than null.
func kinds(values []jsontree.Value) []string {
	var names []string
	for _, v := range values {
		if v != nil && !slices.Contains(names, jsontree.Kind(v)) {
			names = append(names, jsontree.Kind(v))
		}
	}
	slices.Sort(names)
	return names
}
