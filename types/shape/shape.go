// Package shape says what shape a JSON value has, and where its records are.
//
// [Records] and [IsList] find the list that an answer is about. [Of] gives the
// keys and types of a value, to show or to store, and a [Sampler] gives a value
// of the same shape, to draft from. Neither keeps a value, or a key that is data.
package shape

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
)

// AnyKey stands in a shape for keys that are data, such as dates or user names.
const AnyKey = "*"

const (
	maxValues = 50   // looked at for one place in a shape
	maxKeys   = 2000 // of one shape
	maxDepth  = 16
)

// Of returns the keys and types of v, and none of its values. It mirrors v, so
// pointers into one lead into the other: a list holds the one shape of all its
// elements, and anything but a list or an object is the name of its type.
//
// Where an object's keys may be data they become [AnyKey]. In doubt they do.
func Of(v jsontree.Value) jsontree.Value {
	budget := maxKeys
	return describe(place{values: []jsontree.Value{v}}, &budget)
}

// describe returns the shape at p, and takes its keys from budget.
func describe(p place, budget *int) jsontree.Value {
	p.values = p.values[:min(len(p.values), maxValues)]
	if p.depth < maxDepth && *budget > 0 {
		if objects := only[jsontree.Object](p.values); len(objects) > 0 {
			return describeObjects(p, objects, budget)
		}
		if lists := only[jsontree.Array](p.values); len(lists) > 0 {
			elements := p.elements(lists)
			if len(elements.values) == 0 {
				return jsontree.Array{}
			}
			return jsontree.Array{describe(elements, budget)}
		}
	}
	if names := kinds(p.values); len(names) > 0 {
		return jsontree.String(strings.Join(names, "|"))
	}
	return jsontree.String("null")
}

func describeObjects(p place, objects []jsontree.Object, budget *int) jsontree.Object {
	name := maskData
	if p.judgeKeys(objects) != areNames {
		name = func(string) string { return AnyKey }
	}
	fields := gather(objects, name)
	*budget -= len(fields)
	shape := make(jsontree.Object, len(fields))
	for i, f := range fields {
		shape[i] = jsontree.Member{Key: f.key, Value: describe(p.member(f), budget)}
	}
	return shape
}

// Within returns the shape of v, as deep as fits in limit bytes of JSON.
func Within(v jsontree.Value, limit int) jsontree.Value {
	const deepest, bytesPerKey = 8, 32
	shape := Of(v)
	for depth := deepest; depth > 0 && len(jsontree.Encode(shape)) > limit; depth-- {
		shape = prune(shape, depth, limit/bytesPerKey*depth)
	}
	return shape
}

// prune returns shape down to the given depth, and with the first keys of each object.
func prune(shape jsontree.Value, depth, keys int) jsontree.Value {
	switch v := shape.(type) {
	case jsontree.Array:
		if len(v) > 0 {
			return jsontree.Array{prune(v[0], depth, keys)}
		}
	case jsontree.Object:
		if depth == 0 {
			return jsontree.String(jsontree.Kind(v))
		}
		kept := slices.Clone(v[:min(len(v), keys)])
		for i := range kept {
			kept[i].Value = prune(kept[i].Value, depth-1, keys)
		}
		return kept
	}
	return shape
}
