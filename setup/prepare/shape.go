package prepare

import (
	"slices"

	"github.com/itda-go/itda/kb"
	"github.com/itda-go/itda/types/jsontree"
)

const (
	maxShapeBytes  = 2000
	maxSampleBytes = 500
)

// shapeOf returns the shape of v, as deep as fits in limit bytes.
func shapeOf(v jsontree.Value, limit int) jsontree.Value {
	shape := kb.ShapeOf(v)
	for depth := 8; depth > 0 && len(jsontree.Encode(shape)) > limit; depth-- {
		shape = pruned(shape, depth, limit/32*depth)
	}
	return shape
}

// pruned returns shape down to the given depth, and with the first keys of each object.
func pruned(shape jsontree.Value, depth, keys int) jsontree.Value {
	switch v := shape.(type) {
	case jsontree.Array:
		if len(v) > 0 {
			return jsontree.Array{pruned(v[0], depth, keys)}
		}
	case jsontree.Object:
		if depth == 0 {
			return jsontree.String(jsontree.Kind(v))
		}
		kept := jsontree.Object(slices.Clone(first(v, keys)))
		for i := range kept {
			kept[i].Value = pruned(kept[i].Value, depth-1, keys)
		}
		return kept
	}
	return shape
}

// exemplar returns a value that has the given shape.
func exemplar(shape jsontree.Value) jsontree.Value {
	object, isObject := shape.(jsontree.Object)
	if !isObject {
		switch shape {
		case jsontree.String("number"):
			return jsontree.Int(0)
		case jsontree.String("boolean"):
			return jsontree.Bool(false)
		}
		return shape
	}
	object = slices.Clone(object)
	for i := range object {
		object[i].Value = exemplar(object[i].Value)
	}
	return object
}
