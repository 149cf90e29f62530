// Package schema describes a tool's inputs in the part of JSON Schema that
// every MCP client accepts.
//
// Some clients refuse a whole tool list over one $ref, type list, numeric enum
// or array without items, and [Of] writes none of those.
package schema

import (
	"cmp"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const (
	maxDepth       = 5        // of what a json input holds
	maxBytes       = 16 << 10 // past this, Of gives up depth
	maxDescription = 300
)

// A node describes one value.
type node struct {
	kind       string
	desc       string
	enum       []jsontree.Value
	preset     jsontree.Value
	items      *node
	properties []property
	required   []string
}

type property struct {
	name string
	*node
}

// Of returns the schema of an object that holds inputs.
func Of(inputs []spec.Input) jsontree.Object {
	root := &node{kind: "object"}
	for _, in := range inputs {
		root.properties = append(root.properties, property{in.Name, ofInput(in)})
		if in.Required {
			root.required = append(root.required, in.Name)
		}
	}
	for depth := maxDepth; ; depth-- {
		if tree := root.tree(depth); depth == 1 || len(jsontree.Encode(tree)) <= maxBytes {
			return tree
		}
	}
}

func ofInput(in spec.Input) *node {
	s := &node{kind: "string"}
	switch in.Type {
	case spec.Int:
		s.kind = "integer"
	case spec.Float:
		s.kind = "number"
	case spec.Bool:
		s.kind = "boolean"
	case spec.Any:
		s.desc = "Text, or any JSON"
	case spec.JSON:
		s = parse(in.Schema)
	}
	if in.Enum != nil {
		s.enum = in.Enum
	}
	if in.Choices != nil {
		s.kind, s.enum = "string", in.Allowed()
	}
	if in.List && s.kind != "array" {
		s = &node{kind: "array", items: s}
	}
	if s.desc = cmp.Or(in.Desc, s.desc); s.kind == "" {
		s.desc = sentences(s.desc, "Any JSON, written as text")
	}
	if in.Nullable {
		s.desc = sentences(s.desc, "null clears it")
	}
	if in.Default == nil || in.Choices != nil { // a choice's default is a value, where the schema has labels
		return s
	}
	if preset, err := in.Convert(in.Default); err == nil && s.kind != "" && !strings.Contains(jsontree.Text(preset), "{{") {
		s.preset = preset
	}
	return s
}

// tree writes s, with the properties of objects down to depth.
func (s *node) tree(depth int) jsontree.Object {
	kind, desc := cmp.Or(s.kind, "string"), text.Line(s.desc, maxDescription)
	tree := jsontree.Object{{Key: "type", Value: jsontree.String(kind)}}
	add := func(key string, v jsontree.Value) { tree = append(tree, jsontree.Member{Key: key, Value: v}) }
	if choices := s.choices(); choices != nil && kind == "string" {
		add("enum", jsontree.Strings(choices))
	} else if choices != nil {
		desc = sentences(desc, "One of "+strings.Join(choices, ", "))
	}
	if desc != "" {
		add("description", jsontree.String(desc))
	}
	if s.preset != nil {
		add("default", s.preset)
	}
	switch kind {
	case "array":
		add("items", cmp.Or(s.items, &node{}).tree(depth))
	case "object":
		tree = append(tree, s.members(depth)...)
	}
	return tree
}

func (s *node) members(depth int) jsontree.Object {
	properties := jsontree.Object{}
	members := jsontree.Object{{Key: "properties", Value: properties}}
	if depth == 0 || s.properties == nil {
		return members.With("additionalProperties", jsontree.Bool(true))
	}
	for _, p := range s.properties {
		properties = append(properties, jsontree.Member{Key: p.name, Value: p.tree(depth - 1)})
	}
	if members[0].Value = properties; s.required != nil {
		return members.With("required", jsontree.Strings(s.required))
	}
	return members
}

func (s *node) choices() (choices []string) {
	for _, choice := range s.enum {
		if choice != nil {
			choices = append(choices, jsontree.Text(choice))
		}
	}
	return choices
}

func sentences(first, second string) string {
	if first == "" {
		return second
	}
	return strings.TrimSuffix(first, ".") + ". " + second
}
