package draft

import (
	"strings"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const (
	maxSchemaLevel      = 3
	maxSchemaProperties = 12
)

// Redacted stands for a secret in the copy of a recording that is drafted from.
const Redacted = "<redacted>"

// InputNames are the names that one action's inputs have taken.
type InputNames map[string]bool

// Input returns an input that the site knows as wire, under a valid name that
// no earlier one has.
func (taken InputNames) Input(wire string) spec.Input {
	in := spec.Input{Name: spec.InputName(wire, func(name string) bool { return taken[name] })}
	if taken[in.Name] = true; in.Name != wire {
		in.Wire = wire
	}
	return in
}

// Field is [InputNames.Input] for a form's field. It calls issue[subject]
// subject, as the records of a list will.
func (taken InputNames) Field(wire string) spec.Input {
	short := strings.TrimSuffix(emptyEnding().ReplaceAllString(wire, ""), "]")
	short = short[strings.LastIndexAny(short, "[$")+1:]
	if taken[short] || strings.Trim(short, "0123456789") == "" || !spec.IsInputName(short) {
		short = wire
	}
	in := taken.Input(short)
	if in.Name != wire {
		in.Wire = wire
	}
	return in
}

// emptyEnding matches the end of a field's name that says nothing of it, as in title[0][value].
var emptyEnding = text.Pattern(`(\[_?\]|(\[0\])?\[(value|target_id|_ids)\](\[\])?)$`)

// InputLike returns a nameless input that takes values of the given shape.
func InputLike(shape jsontree.Value) spec.Input {
	var in spec.Input
	if list, ok := shape.(jsontree.Array); ok {
		if in.List, shape = true, nil; len(list) > 0 {
			shape = list[0]
		}
	}
	switch v := shape.(type) {
	case jsontree.Bool:
		in.Type = spec.Bool
	case jsontree.Number:
		if in.Type = spec.Int; strings.ContainsAny(string(v), ".eE") {
			in.Type = spec.Float
		}
	case jsontree.Array, jsontree.Object:
		in.Type, in.Schema = spec.JSON, schemaOf(v, 1)
	}
	return in
}

func schemaOf(shape jsontree.Value, level int) jsontree.Object {
	if shape == nil || level > maxSchemaLevel {
		return jsontree.Object{}
	}
	schema := jsontree.Object{{Key: "type", Value: jsontree.String(jsontree.Kind(shape))}}
	switch v := shape.(type) {
	case jsontree.Array:
		item, _ := jsontree.Child(v, "0")
		return schema.With("items", schemaOf(item, level+1))
	case jsontree.Object:
		var properties jsontree.Object
		for _, m := range v {
			if len(properties) < maxSchemaProperties && level < maxSchemaLevel && !redact.IsCredentialName(m.Key) {
				properties = append(properties, jsontree.Member{Key: m.Key, Value: schemaOf(m.Value, level+1)})
			}
		}
		if properties != nil {
			return schema.With("properties", properties)
		}
	}
	return schema
}
