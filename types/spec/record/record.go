// Package record finds the inputs of a change in the answer of the read that gives
// its record. Start at [Find].
package record

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// Found is where an answer has its record, and the inputs of a change in it.
type Found struct {
	At     string      // the pointer to the record
	Values []spec.Pair // for each input that was found, the pointer to its value
}

// Find looks in answer, or in a sample of one, for the inputs in the body of change.
func Find(answer jsontree.Value, change *spec.Operation) Found {
	var best Found
	fields := fieldsOf(change)
	for _, at := range placesIn(answer) {
		record, _ := jsontree.Find(answer, at)
		var values []spec.Pair
		for _, f := range fields {
			if pointer, ok := f.findIn(record); ok {
				values = append(values, spec.Pair{Name: f.input.Name, Value: at + pointer})
			}
		}
		if values != nil && len(values) >= len(best.Values) { // a tie goes to the inner place, which has the title
			best = Found{At: at, Values: values}
		}
	}
	return best
}

// AsWritten returns the pointers to the inputs of change in a record that is read as it is written.
func AsWritten(change *spec.Operation) []spec.Pair {
	var values []spec.Pair
	for _, f := range fieldsOf(change) {
		values = append(values, spec.Pair{Name: f.input.Name, Value: pointerTo(f.keys)})
	}
	return values
}

// placesIn returns where answer may have its record: at the top, or in an
// envelope such as {"issue": …}, {"issues": […]} with one record, or {"data": {"attributes": …}}.
// An object with an id of its own is no envelope: its author's name is not its own name.
func placesIn(answer jsontree.Value) []string {
	top, isObject := answer.(jsontree.Object)
	if !isObject {
		return nil
	}
	places := []string{""}
	_, hasID := top.Get("id")
	_, hasResult := top.Get("result")
	hasID = hasID && (!hasResult || len(shape.NamingKeys(top)) > 1) // {"id": 7, "result": …} only repeats it
	for _, m := range top {
		holdsFields := m.Key == "fields" || m.Key == "attributes"
		isEnvelope := !hasID && (len(top) == 1 || slices.Contains([]string{"data", "result", "item", "record"}, m.Key))
		if holdsFields || isEnvelope {
			value, at := m.Value, jsontree.Join("", m.Key)
			if items, _ := value.(jsontree.Array); len(items) == 1 && len(top) == 1 {
				value, at = items[0], at+"/0"
			}
			for _, inner := range placesIn(value) {
				places = append(places, at+inner)
			}
		}
	}
	return places
}

// Member returns the member of v called name, however its words are joined.
func Member(v jsontree.Value, name string) (key string, value jsontree.Value, ok bool) {
	object, _ := v.(jsontree.Object)
	if value, ok := object.Get(name); ok {
		return name, value, true
	}
	folded := text.Fold(name)
	for _, m := range object {
		if text.Fold(m.Key) == folded {
			return m.Key, m.Value, true
		}
	}
	return "", nil, false
}

func pointerTo(keys []string) (pointer string) {
	for _, key := range keys {
		pointer = jsontree.Join(pointer, key)
	}
	return pointer
}

// A field is an input in a change's body, with the keys that lead to it there.
type field struct {
	input *spec.Input
	keys  []string
}

func fieldsOf(change *spec.Operation) []field {
	var fields []field
	for place, in := range change.Inputs() {
		if place.Section() != "body" || in.Const != nil || in.FromStep() {
			continue
		}
		keys := strings.FieldsFunc(in.WireName(), func(r rune) bool { return r == '[' || r == ']' })
		if template := change.Body.JSONTemplate; template != nil {
			keys = keysTo(template, jsontree.String("{{"+in.Name+"}}"))
		}
		if len(keys) > 0 { // or else it is the whole body
			fields = append(fields, field{in, keys})
		}
	}
	return fields
}

func keysTo(template jsontree.Value, placeholder jsontree.String) []string {
	if items, _ := template.(jsontree.Array); len(items) == 1 {
		template = items[0]
	}
	object, _ := template.(jsontree.Object)
	for _, m := range object {
		if s, ok := m.Value.(jsontree.String); ok && s == placeholder {
			return []string{m.Key}
		}
		if keys := keysTo(m.Value, placeholder); keys != nil {
			return append([]string{m.Key}, keys...)
		}
	}
	return nil
}

// findIn returns the pointer to f's value in record. A value of another kind does
// not count, since the change would send it back as it is.
func (f field) findIn(record jsontree.Value) (pointer string, ok bool) {
	parents, name := f.keys[:len(f.keys)-1], f.keys[len(f.keys)-1]
	for _, parent := range parents { // the answer need not have the request's envelope
		if key, inner, ok := Member(record, parent); ok {
			pointer, record = jsontree.Join(pointer, key), inner
		}
	}
	if key, value, ok := Member(record, name); ok && f.takes(value) {
		return jsontree.Join(pointer, key), true
	}
	// A request has owner_id or label_ids where an answer has the whole owner or labels.
	words := text.Words(name)
	if last := len(words) - 1; last > 0 && (words[last] == "id" || words[last] == "ids") {
		words = words[:last]
	} else if f.input.Type != spec.Int {
		return "", false // a text might be its name as well as its id
	}
	noun, toID := strings.Join(words, "_"), "/id"
	if f.input.List {
		toID = "/*/id"
	}
	for _, spelling := range []string{noun, noun + "s"} {
		key, value, _ := Member(record, spelling)
		if ids := jsontree.FindAll(value, toID); len(ids) > 0 && f.takesOne(ids[0]) {
			return jsontree.Join(pointer, key) + toID, true
		}
	}
	return "", false
}

func (f field) takes(value jsontree.Value) bool {
	list, isList := value.(jsontree.Array)
	if value == nil || !f.input.List {
		return f.takesOne(value)
	}
	return isList && (len(list) == 0 || f.takesOne(list[0]))
}

// takesOne also takes null, which in a sample stands for a kind that is not known.
func (f field) takesOne(value jsontree.Value) bool {
	switch kind := jsontree.Kind(value); cmp.Or(f.input.Type, spec.String) {
	case spec.String:
		return kind == "null" || kind == "string"
	case spec.Int, spec.Float:
		return kind == "null" || kind == "number"
	case spec.Bool:
		return kind == "null" || kind == "boolean"
	}
	return true
}
