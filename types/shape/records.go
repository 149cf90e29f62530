package shape

import (
	"slices"

	"github.com/itda-go/itda/types/jsontree"
)

// Records returns the list that v is about, and its pointer: v itself, or else
// the longest list within v's objects, lists of objects first. A list that one
// of the hints points at or into goes before all others.
func Records(v jsontree.Value, hints ...string) (list jsontree.Array, pointer string, ok bool) {
	for _, hint := range hints {
		inner, at, found := listOn(v, hint)
		if found && (!ok || outranks(inner, list)) {
			list, pointer, ok = inner, at, true
		}
	}
	if ok {
		return list, pointer, true
	}
	object, isObject := v.(jsontree.Object)
	if !isObject {
		return listOn(v, "")
	}
	for _, m := range object {
		inner, at, found := Records(m.Value)
		if found && (!ok || outranks(inner, list)) {
			list, pointer, ok = inner, jsontree.Join("", m.Key)+at, true
		}
	}
	return list, pointer, ok
}

// listOn returns the first list on the way to pointer, and where it is.
func listOn(v jsontree.Value, pointer string) (list jsontree.Array, at string, ok bool) {
	for _, key := range jsontree.Split(pointer) {
		if _, ok := v.(jsontree.Array); ok {
			break
		}
		v, _ = jsontree.Child(v, key)
		at = jsontree.Join(at, key)
	}
	list, ok = v.(jsontree.Array)
	return list, at, ok
}

func outranks(a, b jsontree.Array) bool {
	holdsObjects := func(list jsontree.Array) bool { return len(list) > 0 && jsontree.Kind(list[0]) == "object" }
	if holdsObjects(a) != holdsObjects(b) {
		return holdsObjects(a)
	}
	return len(a) > len(b)
}

// IsList reports whether v is a list or wraps one, so that its [Records] are all
// that it is about. A record with lists of its own, as an issue has labels, is not.
func IsList(v jsontree.Value) bool {
	_, pointer, found := Records(v)
	for _, key := range jsontree.Split(pointer) {
		if len(NamingKeys(v)) > 0 {
			return false
		}
		v, _ = jsontree.Child(v, key)
	}
	return found
}

var namingKeys = []string{"id", "uuid", "gid", "key", "number", "title", "subject", "name", "login", "username", "slug"}

// NamingKeys returns the keys that say which record v is, best first.
func NamingKeys(v jsontree.Value) []string {
	return slices.DeleteFunc(slices.Clone(namingKeys), func(key string) bool {
		_, has := jsontree.Child(v, key)
		return !has
	})
}
