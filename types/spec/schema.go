package spec

import (
	"reflect"

	"github.com/itda-go/itda/types/jsontree"
)

// Schema returns the JSON Schema of a definition, for editors.
func Schema() jsontree.Object {
	return append(jsontree.Object{
		{Key: "$schema", Value: jsontree.String("http://json-schema.org/draft-07/schema#")},
		{Key: "title", Value: jsontree.String("itda site definition")},
	}, schemaOf(reflect.TypeFor[Spec]())...)
}

func schemaOf(t reflect.Type) jsontree.Object {
	typed := func(name string) jsontree.Object { return jsontree.Object{{Key: "type", Value: jsontree.String(name)}} }
	switch {
	case t == valueType:
		return jsontree.Object{}
	case t == durationType, t.Kind() == reflect.String:
		return typed("string")
	case t.Kind() == reflect.Int:
		return typed("integer")
	case t.Kind() == reflect.Bool:
		return typed("boolean")
	case t.Kind() == reflect.Pointer:
		return schemaOf(t.Elem())
	case t.Kind() == reflect.Slice && isMapping(t):
		return typed("object").With("additionalProperties", schemaOf(entryValue(reflect.Zero(t.Elem())).Type()))
	case t.Kind() == reflect.Slice:
		return typed("array").With("items", schemaOf(t.Elem()))
	}
	var properties jsontree.Object
	var required jsontree.Array
	for _, f := range layoutOf(t).fields {
		property := schemaOf(t.Field(f.index).Type)
		if f.doc != "" {
			property = property.With("description", jsontree.String(f.doc))
		}
		if len(f.enum) > 0 {
			property = property.With("enum", jsontree.Strings(f.enum))
		}
		if f.required {
			required = append(required, jsontree.String(f.key))
		}
		properties = properties.With(f.key, property)
	}
	schema := typed("object").With("properties", properties)
	if required != nil {
		schema = schema.With("required", required)
	}
	return schema.With("patternProperties", jsontree.Object{{Key: "^x-", Value: jsontree.Object{}}}).
		With("additionalProperties", jsontree.Bool(false))
}
