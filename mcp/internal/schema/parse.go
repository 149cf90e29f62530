package schema

import (
	"cmp"
	"slices"

	"github.com/itda-go/itda/types/jsontree"
)

var kinds = []string{"string", "integer", "number", "boolean", "array", "object"}

// parse keeps what is portable of any JSON Schema. Of alternatives it takes the
// first, since a value that fits one fits the whole.
func parse(v jsontree.Value) *node {
	written, _ := v.(jsontree.Object)
	s := &node{desc: jsontree.Text(get(written, "description")), enum: list(written, "enum")}
	for _, kind := range append(list(written, "type"), get(written, "type")) {
		if s.kind == "" && slices.Contains(kinds, jsontree.Text(kind)) {
			s.kind = jsontree.Text(kind)
		}
	}
	if items := get(written, "items"); items != nil {
		s.kind, s.items = cmp.Or(s.kind, "array"), parse(items)
	}
	properties, _ := get(written, "properties").(jsontree.Object)
	for _, p := range properties {
		s.kind, s.properties = cmp.Or(s.kind, "object"), append(s.properties, property{p.Key, parse(p.Value)})
		if slices.ContainsFunc(list(written, "required"), func(name jsontree.Value) bool { return jsontree.Text(name) == p.Key }) {
			s.required = append(s.required, p.Key)
		}
	}
	for _, alternative := range slices.Concat(list(written, "oneOf"), list(written, "anyOf"), list(written, "allOf")) {
		if s.kind == "" {
			desc := s.desc
			s = parse(alternative)
			s.desc = cmp.Or(desc, s.desc)
		}
	}
	return s
}

func get(o jsontree.Object, key string) jsontree.Value {
	v, _ := o.Get(key)
	return v
}

func list(o jsontree.Object, key string) jsontree.Array {
	items, _ := get(o, key).(jsontree.Array)
	return slices.Clip(items)
}
