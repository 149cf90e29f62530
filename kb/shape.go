package kb

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/remedy"
)

// AnyKey stands in a shape for keys that are data, such as dates or user names.
const AnyKey = "*"

const (
	maxSamples = 50   // values looked at for one place in a shape
	maxFields  = 200  // keys of one record
	maxKeys    = 2000 // keys of one shape
	maxDepth   = 16
)

// ShapeOf returns the keys and types of v, and none of its values. It mirrors v,
// so pointers into one lead into the other: a list holds the one shape of all its
// elements, and anything but a list or an object is the name of its type.
//
// Where an object's keys may be data they become [AnyKey]. In doubt they do.
func ShapeOf(v jsontree.Value) jsontree.Value {
	budget := maxKeys
	return place{values: []jsontree.Value{v}, budget: &budget}.shape()
}

// A place is one position in an answer, with the values seen there.
type place struct {
	key    string // "" for the root and for a list's elements
	listed bool   // the values are a list's elements
	values []jsontree.Value
	depth  int
	budget *int // keys that the shape may still take
}

func (p place) inner(key string, values []jsontree.Value) place {
	return place{key: key, values: values[:min(len(values), maxSamples)], depth: p.depth + 1, budget: p.budget}
}

func (p place) shape() jsontree.Value {
	if p.depth < maxDepth && *p.budget > 0 {
		if objects := only[jsontree.Object](p.values); len(objects) > 0 {
			return p.objectShape(objects)
		}
		if lists := only[jsontree.Array](p.values); len(lists) > 0 {
			elements := p.inner("", slices.Concat(lists...))
			if elements.listed = true; len(elements.values) == 0 {
				return jsontree.Array{}
			}
			return jsontree.Array{elements.shape()}
		}
	}
	if names := kinds(p.values); len(names) > 0 {
		return jsontree.String(strings.Join(names, "|"))
	}
	return jsontree.String("null")
}

func (p place) objectShape(objects []jsontree.Object) jsontree.Object {
	name := maskData
	if p.keyedByData(objects) {
		name = func(string) string { return AnyKey }
	}
	fields := gather(objects, name)
	*p.budget -= len(fields)
	shape := make(jsontree.Object, len(fields))
	for i, f := range fields {
		shape[i] = jsontree.Member{Key: f.key, Value: p.inner(f.key, f.values).shape()}
	}
	return shape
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
				index[key], fields = len(fields), append(fields, field{key: key})
			}
			f := &fields[index[key]]
			f.values = append(f.values, m.Value)
		}
	}
	return fields
}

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

// ActionShape returns the shape of an action's last good answer.
func (b *Base) ActionShape(ctx context.Context, site, action string) (jsontree.Value, error) {
	shapes, err := b.shapes(ctx, site)
	if err == nil && shapes[action] == nil {
		err = types.Errorf(types.NotFound, "no answer of %s.%s has been seen", site, action).
			Fix("call it once if it is a read, or %s", remedy.Check(site))
	}
	return shapes[action], err
}

func (b *Base) shapes(ctx context.Context, site string) (map[string]jsontree.Value, error) {
	stored, err := facts[json.RawMessage](ctx, b.db, site, shapeFact)
	shapes := map[string]jsontree.Value{}
	for action, data := range stored {
		shapes[action], _ = jsontree.Parse(data) // facts has checked it
	}
	return shapes, err
}
