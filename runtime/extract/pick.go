package extract

import (
	"maps"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/text"
)

// Pick keeps only the given fields, which are dotted paths that map over lists.
// They apply to a record, to each record of a list, or to the records of a
// wrapper such as {total, items}, whose other members stay. A field that no
// record has is an error.
func Pick(data jsontree.Value, fields []string) (jsontree.Value, error) {
	var paths []string
	for _, field := range fields {
		if field = strings.TrimSpace(field); field != "" {
			paths = append(paths, field)
		}
	}
	if len(paths) == 0 || data == nil {
		return data, nil
	}
	unknown := missing(data, paths)
	// A feed and its items both have a title; the items are what is meant.
	if list, at, ok := wrapped(data); ok && (len(unknown) > 0 || at == "/items" && len(missing(list, paths)) == 0 && len(list) > 0) {
		if unknown = missing(list, unknown); len(unknown) > 0 {
			return nil, unknownField(unknown[0], list)
		}
		return jsontree.Replace(data, at, keep(list, paths)), nil
	}
	if len(unknown) > 0 {
		return nil, unknownField(unknown[0], data)
	}
	return keep(data, paths), nil
}

// wrapped returns the records in v if it is a wrapper. An object with an id is
// a record itself, and its lists are only fields.
func wrapped(v jsontree.Value) (list jsontree.Array, at string, ok bool) {
	object, isObject := v.(jsontree.Object)
	items, _ := object.Get("items")
	if list, ok = items.(jsontree.Array); ok {
		return list, "/items", true
	}
	if _, hasID := object.Get("id"); !isObject || hasID {
		return nil, "", false
	}
	list, at, ok = shape.Records(v)
	return list, at, ok && (len(list) == 0 || jsontree.Kind(list[0]) == "object")
}

func missing(v jsontree.Value, paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return offers(v, path) })
}

// offers reports whether path leads to a value in v, or to a null or an empty
// list, which might have held one.
func offers(v jsontree.Value, path string) bool {
	if path == "" || v == nil {
		return true
	}
	if list, ok := v.(jsontree.Array); ok {
		return len(list) == 0 || slices.ContainsFunc(list, func(item jsontree.Value) bool { return offers(item, path) })
	}
	child, _, rest, ok := step(v, path)
	return ok && offers(child, rest)
}

// keep returns v with only what paths lead to, in their order.
func keep(v jsontree.Value, paths []string) jsontree.Value {
	if slices.Contains(paths, "") {
		return v
	}
	switch v := v.(type) {
	case jsontree.Array:
		list := make(jsontree.Array, len(v))
		for i, item := range v {
			list[i] = keep(item, paths)
		}
		return list
	case jsontree.Object:
		kept, rests := jsontree.Object{}, map[string][]string{}
		for _, path := range paths {
			if child, key, rest, ok := step(v, path); ok {
				if rests[key] == nil {
					kept = append(kept, jsontree.Member{Key: key, Value: child})
				}
				rests[key] = append(rests[key], rest)
			}
		}
		for i, m := range kept {
			kept[i].Value = keep(m.Value, rests[m.Key])
		}
		return kept
	}
	return v
}

func unknownField(path string, v jsontree.Value) error {
	known := map[string]bool{}
	collectPaths(v, "", strings.Count(path, "."), known)
	hint := text.DidYouMean(path, slices.Sorted(maps.Keys(known)))
	return types.Errorf(types.BadRequest, "no record has the field %q%s", path, hint).
		Fix("call without fields to see the ones there are")
}

// collectPaths gathers the paths that are safe to suggest: keys are the site's
// words, so only those that look like names.
func collectPaths(v jsontree.Value, prefix string, depth int, into map[string]bool) {
	switch v := v.(type) {
	case jsontree.Array:
		for _, item := range v {
			collectPaths(item, prefix, depth, into)
		}
	case jsontree.Object:
		for _, m := range v {
			switch {
			case len(m.Key) > 40 || strings.Contains(m.Key, " "):
			case depth > 0:
				collectPaths(m.Value, prefix+m.Key+".", depth-1, into)
			default:
				into[prefix+m.Key] = true
			}
		}
	}
}
