package openapi

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/itda-go/itda/types/yamltree"
)

const (
	maxSchemaDepth = 32   // of allOf, oneOf, anyOf and $ref within each other
	maxProperties  = 1001 // one more than an action may have inputs
	maxEnum        = 100
)

// A schema is a JSON Schema with its references and combinations worked out.
type schema struct {
	kind        string // a JSON Schema type, "file", or "" for several or any
	desc        string
	enum        []string
	preset      string // the default
	items       *openapi3.SchemaRef
	properties  []property
	required    map[string]bool
	refusesText bool // it says which kinds it takes, and string is none of them
	nullable    bool
	readOnly    bool
	writeOnly   bool
	deprecated  bool
	unavailable error // why it could not be read
}

type property struct {
	name string
	ref  *openapi3.SchemaRef
}

// schema returns what ref describes. It is never nil.
func (doc *document) schema(ref *openapi3.SchemaRef) *schema { return doc.schemaAt(ref, 0) }

func (doc *document) schemaAt(ref *openapi3.SchemaRef, depth int) *schema {
	switch {
	case ref == nil:
		return &schema{}
	case ref.Ref != "":
		return doc.schemaOf(doc.deferred[position(ref)], depth)
	case doc.derived[ref] == nil:
		doc.derived[ref] = doc.flatten(ref.Value, depth)
	}
	return doc.derived[ref]
}

// position orders deferred schemas as the document does.
func position(ref *openapi3.SchemaRef) int {
	n, _ := strconv.Atoi(strings.TrimPrefix(ref.Ref, deferredRef))
	return n
}

func (doc *document) schemaOf(n *yamltree.Node, depth int) *schema {
	if known := doc.schemas[n]; known != nil || depth > maxSchemaDepth {
		return cmp.Or(known, &schema{})
	}
	doc.schemas[n] = &schema{} // what a schema that includes itself finds
	s, err := doc.readSchema(n, depth)
	if err != nil {
		doc.report(err)
		s = &schema{unavailable: err}
	}
	doc.schemas[n] = s
	return s
}

func (doc *document) readSchema(n *yamltree.Node, depth int) (*schema, error) {
	var referred *schema
	if ref := textOf(doc.get(n, "$ref")); ref != "" {
		target, err := doc.target(ref)
		if err != nil {
			return nil, err
		}
		if referred = doc.schemaOf(target, depth+1); len(n.Keys) == 1 {
			return referred, nil
		}
	}
	var written openapi3.Schema
	if err := doc.decode(n, "definition", &written); err != nil {
		return nil, err
	}
	s := doc.flatten(&written, depth)
	for name, p := range entries(doc.get(n, "properties")) { // the way of JSON Schema's draft 3
		s.required[name] = s.required[name] || textOf(doc.get(p, "required")) == "true"
	}
	if referred != nil {
		s.include(referred)
	}
	return s, nil
}

// flatten finds the keys that are new in OpenAPI 3.1 among w's extensions.
func (doc *document) flatten(w *openapi3.Schema, depth int) *schema {
	s := &schema{
		desc: w.Description, items: w.Items, required: map[string]bool{},
		nullable: w.Nullable || w.Type.Includes("null") || w.Extensions["x-nullable"] == true,
		readOnly: w.ReadOnly, writeOnly: w.WriteOnly, deprecated: w.Deprecated,
	}
	s.preset, _ = w.Default.(string)
	for _, choice := range append(w.Enum, w.Extensions["const"]) {
		if choice, ok := choice.(string); ok {
			s.enum = append(s.enum, choice)
		}
	}
	for _, name := range w.Required {
		s.required[name] = true
	}
	for _, name := range slices.Sorted(maps.Keys(w.Properties)) {
		s.properties = append(s.properties, property{name, w.Properties[name]})
	}
	slices.SortStableFunc(s.properties, func(a, b property) int { return position(a.ref) - position(b.ref) })
	s.kind = kindOf(w)
	s.refusesText = !w.Type.Includes("string") && (s.kind != "" || len(w.Type.Slice()) > 0)
	for _, part := range w.AllOf {
		s.include(doc.schemaAt(part, depth+1))
	}
	var variants []*schema
	for _, ref := range slices.Concat(w.OneOf, w.AnyOf) {
		if v := doc.schemaAt(ref, depth+1); v.kind == "null" {
			s.nullable = true
		} else {
			variants = append(variants, v)
		}
	}
	if variants != nil {
		s.include(either(variants))
	}
	return s
}

func kindOf(w *openapi3.Schema) string {
	kinds := slices.DeleteFunc(slices.Clone(w.Type.Slice()), func(kind string) bool { return kind == "null" })
	switch {
	case w.Format == "binary" || w.Extensions["contentMediaType"] == bytesType:
		return "file"
	case len(kinds) == 1:
		return strings.ToLower(kinds[0])
	case len(kinds) > 1:
		return ""
	case w.Type.Includes("null"):
		return "null"
	case w.Properties != nil:
		return "object"
	case w.Items != nil:
		return "array"
	}
	return ""
}

// include makes s also say what other does.
func (s *schema) include(other *schema) {
	s.kind, s.desc, s.preset = cmp.Or(s.kind, other.kind), cmp.Or(s.desc, other.desc), cmp.Or(s.preset, other.preset)
	s.items, s.unavailable = cmp.Or(s.items, other.items), cmp.Or(s.unavailable, other.unavailable)
	s.nullable, s.readOnly, s.writeOnly = s.nullable || other.nullable, s.readOnly || other.readOnly, s.writeOnly || other.writeOnly
	s.refusesText = s.refusesText || other.refusesText
	if s.enum == nil {
		s.enum = other.enum
	}
	s.addProperties(other.properties)
	for name, required := range other.required {
		s.required[name] = s.required[name] || required
	}
}

func (s *schema) addProperties(more []property) {
	has := map[string]bool{}
	for _, p := range s.properties {
		has[p.name] = true
	}
	for _, p := range more {
		if !has[p.name] && len(s.properties) < maxProperties {
			s.properties = append(s.properties, p)
		}
	}
}

// either returns a schema that each of variants fits: it has all their
// properties, and requires what all of them do.
func either(variants []*schema) *schema {
	s := *variants[0]
	s.properties, s.enum, s.required = slices.Clone(s.properties), slices.Clip(s.enum), maps.Clone(s.required)
	for _, v := range variants[1:] {
		s.nullable, s.refusesText = s.nullable || v.nullable, s.refusesText && v.refusesText
		if v.kind != s.kind {
			s.kind = ""
		}
		if s.enum == nil || v.enum == nil {
			s.enum = nil
		} else if len(s.enum) <= maxEnum {
			s.enum = append(s.enum, v.enum...)
		}
		for i, p := range s.properties { // variants may disagree on a property, as they do on a discriminator
			if j := slices.IndexFunc(v.properties, func(q property) bool { return q.name == p.name }); j >= 0 {
				s.properties[i].ref = eitherRef(p.ref, v.properties[j].ref)
			}
		}
		s.items = eitherRef(s.items, v.items)
		s.addProperties(v.properties)
		maps.DeleteFunc(s.required, func(name string, _ bool) bool { return !v.required[name] })
	}
	return &s
}

func eitherRef(a, b *openapi3.SchemaRef) *openapi3.SchemaRef {
	if a == nil || b == nil || a == b {
		return cmp.Or(a, b)
	}
	return openapi3.NewSchemaRef("", &openapi3.Schema{AnyOf: openapi3.SchemaRefs{a, b}})
}
