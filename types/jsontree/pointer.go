package jsontree

import (
	"slices"
	"strconv"
	"strings"
)

var (
	escaper   = strings.NewReplacer("~", "~0", "/", "~1")
	unescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

// IsPointer reports whether s is an RFC 6901 JSON Pointer.
func IsPointer(s string) bool {
	return (s == "" || s[0] == '/') && strings.Count(s, "~") == strings.Count(s, "~0")+strings.Count(s, "~1")
}

// Join returns the pointer to key within the value at pointer.
func Join(pointer, key string) string { return pointer + "/" + escaper.Replace(key) }

// Split returns the keys of pointer.
func Split(pointer string) []string {
	keys := strings.Split(pointer, "/")[1:]
	for i, key := range keys {
		keys[i] = unescaper.Replace(key)
	}
	return keys
}

// Child returns the member or element of v that key names.
func Child(v Value, key string) (Value, bool) {
	switch v := v.(type) {
	case Object:
		return v.Get(key)
	case Array:
		if i, err := strconv.Atoi(key); err == nil && 0 <= i && i < len(v) {
			return v[i], true
		}
	}
	return nil, false
}

// Find returns the value at pointer.
func Find(v Value, pointer string) (Value, bool) {
	for _, key := range Split(pointer) {
		var ok bool
		if v, ok = Child(v, key); !ok {
			return nil, false
		}
	}
	return v, true
}

// FindAll returns the values at pointer, in which a * visits every element.
func FindAll(v Value, pointer string) []Value {
	found := []Value{v}
	for _, key := range Split(pointer) {
		var next []Value
		for _, v := range found {
			if array, ok := v.(Array); ok && key == "*" {
				next = append(next, array...)
			} else if child, ok := Child(v, key); ok {
				next = append(next, child)
			}
		}
		found = next
	}
	return found
}

// Replace returns v with the value at pointer replaced. v is not modified.
func Replace(v Value, pointer string, with Value) Value {
	return edit(v, Split(pointer), func(Value) Value { return with })
}

// Remove returns v without the object member at pointer. v is not modified.
func Remove(v Value, pointer string) Value {
	keys := Split(pointer)
	if len(keys) == 0 {
		return v
	}
	last := keys[len(keys)-1]
	return edit(v, keys[:len(keys)-1], func(parent Value) Value {
		if object, ok := parent.(Object); ok {
			return slices.DeleteFunc(slices.Clone(object), func(m Member) bool { return m.Key == last })
		}
		return parent
	})
}

func edit(v Value, keys []string, change func(Value) Value) Value {
	if len(keys) == 0 {
		return change(v)
	}
	child, ok := Child(v, keys[0])
	if !ok {
		return v
	}
	child = edit(child, keys[1:], change)
	if object, ok := v.(Object); ok {
		return object.With(keys[0], child)
	}
	array := slices.Clone(v.(Array))
	i, _ := strconv.Atoi(keys[0]) // Child has checked it
	array[i] = child
	return array
}
