// Package jsontree holds JSON whose shape only a site knows.
//
// Unlike a map, a [Value] keeps the order of keys and every digit of a number.
// Start with [Parse], [Find] and [Encode].
package jsontree

import (
	"slices"
	"strconv"
)

// A Value is a [String], [Number], [Bool], [Array] or [Object]; nil is null.
type Value interface{ appendTo([]byte) []byte }

// The kinds of [Value].
type (
	// A String is JSON text.
	String string
	// A Number is a JSON number as it was written.
	Number string
	// A Bool is true or false.
	Bool bool
	// An Array is a list of values.
	Array []Value
	// An Object is a list of members, in order.
	Object []Member
)

// A Member is one key of an [Object].
type Member struct {
	Key   string
	Value Value
}

// Int returns n as a Number.
func Int(n int) Number { return Number(strconv.Itoa(n)) }

// Get returns the value of key. Of repeated keys the last counts, as in JavaScript.
func (o Object) Get(key string) (Value, bool) {
	for _, m := range slices.Backward(o) {
		if m.Key == key {
			return m.Value, true
		}
	}
	return nil, false
}

// With returns a copy of o in which key has the value v.
func (o Object) With(key string, v Value) Object {
	o = slices.Clone(o)
	for i, m := range slices.Backward(o) {
		if m.Key == key {
			o[i].Value = v
			return o
		}
	}
	return append(o, Member{key, v})
}

// Keys returns o's keys in order.
func (o Object) Keys() []string {
	keys := make([]string, len(o))
	for i, m := range o {
		keys[i] = m.Key
	}
	return keys
}

// Text returns a string as it is, null as "" and anything else as JSON.
func Text(v Value) string {
	switch v := v.(type) {
	case nil:
		return ""
	case String:
		return string(v)
	case Number:
		return string(v)
	}
	return string(Encode(v))
}

// Kind returns the name that JSON Schema gives to v's type.
func Kind(v Value) string {
	switch v.(type) {
	case String:
		return "string"
	case Number:
		return "number"
	case Bool:
		return "boolean"
	case Array:
		return "array"
	case Object:
		return "object"
	}
	return "null"
}

// Walk visits v and everything in it. key is that of the nearest enclosing
// member, so the elements of a list share their list's key.
func Walk(v Value, visit func(key string, v Value)) { walk("", v, visit) }

func walk(key string, v Value, visit func(string, Value)) {
	visit(key, v)
	switch v := v.(type) {
	case Array:
		for _, item := range v {
			walk(key, item, visit)
		}
	case Object:
		for _, m := range v {
			walk(m.Key, m.Value, visit)
		}
	}
}

// Strings returns list as an Array.
func Strings(list []string) Array {
	array := make(Array, len(list))
	for i, s := range list {
		array[i] = String(s)
	}
	return array
}

// Map returns a copy of a list or an object with f of each child in its place.
// The key of a list's item is "". Any other value is returned as it is.
func Map(v Value, f func(key string, child Value) Value) Value {
	switch v := v.(type) {
	case Array:
		list := make(Array, len(v))
		for i, item := range v {
			list[i] = f("", item)
		}
		return list
	case Object:
		object := make(Object, len(v))
		for i, m := range v {
			object[i] = Member{Key: m.Key, Value: f(m.Key, m.Value)}
		}
		return object
	}
	return v
}
