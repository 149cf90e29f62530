package recording

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
)

const (
	maxShapeLevel = 8
	maxShapeKeys  = 200
)

// shape returns v's keys and kinds. A list keeps one element: all that its
// elements had if it was sent, and what they had in common if it was answered.
func (r redactor) shape(key string, v jsontree.Value, level int, sent bool) jsontree.Value {
	switch v := v.(type) {
	case jsontree.Array:
		if len(v) == 0 || level == maxShapeLevel {
			return jsontree.Array{}
		}
		element := r.shape(key, v[0], level+1, sent)
		for _, item := range v[1:] {
			element = combine(element, r.shape(key, item, level+1, sent), sent)
		}
		return jsontree.Array{element}
	case jsontree.Object:
		object := jsontree.Object{}
		if level == maxShapeLevel || len(v) > maxShapeKeys || !sent && isTable(v) {
			return object
		}
		for _, m := range v {
			if !r.scrubber.isName(m.Key) { // its keys are data
				return jsontree.Object{}
			}
			object = append(object, jsontree.Member{Key: m.Key, Value: r.shape(m.Key, m.Value, level+1, sent)})
		}
		return object
	case jsontree.String:
		if isSecretField(key) {
			return jsontree.String(hidden)
		}
		if sent && level == 1 && r.isRouting(key, string(v)) {
			return v
		}
	}
	return standIn(v)
}

// isTable reports whether o maps names to like records or to many counts, so
// that its keys are data.
func isTable(o jsontree.Object) bool {
	if len(o) < 2 {
		return false
	}
	first, isObject := o[0].Value.(jsontree.Object)
	return !slices.ContainsFunc(o, func(m jsontree.Member) bool {
		if record, ok := m.Value.(jsontree.Object); ok && isObject {
			return len(record) == 0 || !slices.Equal(record.Keys(), first.Keys())
		}
		return len(o) <= 8 || jsontree.Kind(m.Value) != "number" || isObject
	})
}

// combine returns the shape with the keys that either a or b has, or only with
// those that both have. Where their kinds differ, it is null.
func combine(a, b jsontree.Value, either bool) jsontree.Value {
	switch {
	case either && a == nil:
		return b
	case either && b == nil:
		return a
	case jsontree.Kind(a) != jsontree.Kind(b):
		return nil
	}
	switch a := a.(type) {
	case jsontree.Number:
		if strings.Contains(jsontree.Text(b), ".") {
			return b
		}
	case jsontree.Array:
		both := slices.Concat(a, b.(jsontree.Array))
		if len(both) > 1 {
			return jsontree.Array{combine(both[0], both[1], either)}
		}
		return append(jsontree.Array{}, both...)
	case jsontree.Object:
		return combineObjects(a, b.(jsontree.Object), either)
	}
	return a
}

func combineObjects(a, b jsontree.Object, either bool) jsontree.Object {
	object := jsontree.Object{}
	for _, m := range a {
		if other, shared := b.Get(m.Key); shared || either {
			object = append(object, jsontree.Member{Key: m.Key, Value: combine(m.Value, other, either)})
		}
	}
	for _, m := range b {
		if _, shared := a.Get(m.Key); !shared && either && len(object) < maxShapeKeys {
			object = append(object, m)
		}
	}
	return object
}

// combineAll is [combine] over the values that pick finds in samples.
func combineAll[T any](samples []T, either bool, pick func(T) jsontree.Value) jsontree.Value {
	var all jsontree.Value
	first := true
	for _, sample := range samples {
		if v := pick(sample); v != nil && first {
			all, first = v, false
		} else if v != nil {
			all = combine(all, v, either)
		}
	}
	return all
}
