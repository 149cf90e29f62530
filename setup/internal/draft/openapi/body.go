package openapi

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const (
	jsonType      = "application/json"
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data"
	bytesType     = "application/octet-stream"

	// An input's schema is sent to the agent with every list of tools.
	maxSchemaSize  = 24 // properties
	maxSchemaLevel = 2
	maxSchemaEnum  = 12
)

func bare(mediaType string) string {
	mediaType, _, _ = strings.Cut(mediaType, ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

func isJSON(mediaType string) bool {
	return strings.HasSuffix(mediaType, "json") && !isJSONLines(mediaType) || mediaType == "*/*"
}

// isJSONLines reports whether mediaType has one JSON value on each line.
func isJSONLines(mediaType string) bool {
	_, subtype, _ := strings.Cut(mediaType, "/")
	return slices.Contains([]string{"ndjson", "jsonl", "jsonlines", "ldjson", "stream+json"}, strings.TrimPrefix(subtype, "x-"))
}

// prefer returns the media type of content that itda handles best, and its schema.
func (doc *document) prefer(content openapi3.Content) (string, *schema) {
	if len(content) == 0 {
		return "", &schema{}
	}
	rank := func(written string) int {
		t := bare(written)
		return slices.Index([]bool{t == jsonType, isJSON(t), t == formType, t == multipartType, isJSONLines(t), t == "text/plain", true}, true)
	}
	best := slices.MinFunc(slices.Sorted(maps.Keys(content)), func(a, b string) int { return rank(a) - rank(b) })
	return bare(best), doc.schema(content[best].Schema)
}

func (a *action) addBody() error {
	if a.written.RequestBody == nil {
		return nil
	}
	body := a.written.RequestBody.Value
	mediaType, s := a.prefer(body.Content)
	if mediaType != multipartType && a.hasFile(a.schemaFor(body.Content.Get(multipartType))) {
		mediaType, s = multipartType, a.schemaFor(body.Content.Get(multipartType))
	}
	switch {
	case s.unavailable != nil:
		return s.unavailable
	case mediaType == "":
		a.addJSON(s, body.Required)
	case mediaType == multipartType && s.properties != nil || a.hasFile(s):
		a.addMultipart(s)
		a.joinFields(a.op.Body.Multipart.Fields, body.Content.Get(multipartType))
	case isJSON(mediaType) && s.kind != "file":
		a.addJSON(s, body.Required)
		if mediaType != jsonType && !strings.Contains(mediaType, "*") {
			a.op.Headers = append(a.op.Headers, spec.Pair{Name: "Content-Type", Value: mediaType})
		}
	case mediaType == formType && (s.properties != nil || !body.Required):
		if fields := a.fields(s, "", 0); fields != nil {
			a.joinFields(fields, body.Content.Get(formType))
			a.op.Body = &spec.Body{Form: fields}
		}
	case mediaType == formType || mediaType == multipartType:
		return fmt.Errorf("the fields of its %s body are not described", mediaType)
	default:
		return fmt.Errorf("its body is raw %s, and itda sends JSON, forms and multipart",
			strings.Replace(mediaType, jsonType, "bytes", 1))
	}
	return nil
}

func (doc *document) schemaFor(media *openapi3.MediaType) *schema {
	return doc.schema(cmp.Or(media, &openapi3.MediaType{}).Schema)
}

// writable returns the properties of s that a request may hold, required ones first.
func (doc *document) writable(s *schema) []property {
	var required, optional []property
	for _, p := range s.properties {
		switch value := doc.schema(p.ref); {
		case value.readOnly:
		case s.required[p.name]:
			required = append(required, p)
		case !value.deprecated:
			optional = append(optional, p)
		}
	}
	return append(required, optional...)
}

// addJSON gives each property an input. An envelope such as {"issue": {…}} is
// opened, and a body without properties is one input.
func (a *action) addJSON(s *schema, required bool) {
	body := &spec.Body{JSON: []spec.Input{}}
	a.op.Body = body
	properties := a.writable(s)
	if properties == nil || s.kind == "array" {
		in, _ := a.input(cmp.Or(map[string]string{"array": "items"}[s.kind], "body"), s, "", required && s.properties == nil, true)
		in.Wire, in.Nullable = "", false
		if in.Type == spec.Any {
			in.Type = spec.JSON // a body is hardly ever a bare text
		}
		if s.kind == "object" && !in.Required {
			in.Default = jsontree.Object{}
		}
		body.JSON, body.JSONTemplate = []spec.Input{in}, jsontree.String("{{"+in.Name+"}}")
		return
	}
	envelope := properties[0]
	inner := a.schema(envelope.ref)
	opened := len(properties) == 1 && inner.kind == "object" && a.writable(inner) != nil && !redact.IsCredentialName(envelope.name)
	if opened {
		s, properties = inner, a.writable(inner)
	}
	var template jsontree.Object
	for _, p := range properties {
		if in, ok := a.bodyInput(p.name, a.schema(p.ref), s.required[p.name], true); ok {
			body.JSON = append(body.JSON, in)
			template = append(template, jsontree.Member{Key: p.name, Value: jsontree.String("{{" + in.Name + "}}")})
		}
	}
	if opened {
		body.JSONTemplate = jsontree.Object{{Key: envelope.name, Value: template}}
	}
}

// fields returns the inputs of a form, with objects spread as address[city].
func (a *action) fields(s *schema, parent string, level int) []spec.Input {
	var inputs []spec.Input
	for _, p := range a.writable(s) {
		wire, value := p.name, a.schema(p.ref)
		if parent != "" {
			wire = parent + "[" + wire + "]"
		}
		if value.kind == "object" && value.properties != nil && level < 1 {
			nested := *value
			if !s.required[p.name] {
				nested.required = nil
			}
			inputs = append(inputs, a.fields(&nested, wire, level+1)...)
		} else if in, ok := a.bodyInput(wire, value, s.required[p.name], false); ok {
			inputs = append(inputs, in)
		}
	}
	return inputs
}

func (doc *document) isFile(p property) bool {
	s := doc.schema(p.ref)
	return s.kind == "file" || s.kind == "array" && doc.schema(s.items).kind == "file"
}

func (doc *document) hasFile(s *schema) bool { return slices.ContainsFunc(s.properties, doc.isFile) }

func isFileName(name string) bool {
	return slices.ContainsFunc(text.Words(name), func(word string) bool {
		return slices.Contains(strings.Fields("file files upload attachment image photo video audio document archive"), word)
	})
}

func (a *action) addMultipart(s *schema) {
	parts := &spec.Multipart{}
	for _, p := range a.writable(s) {
		switch required := s.required[p.name]; {
		case a.isFile(p) && parts.File == nil:
			parts.File = &spec.FilePart{Name: p.name, From: a.names.Input("file").Name, Optional: !required}
		case a.isFile(p) && (!required || isFileName(p.name)):
			a.omitted.Add(p.name, required, "an action sends one file")
		default: // some generators call every part binary
			if in, ok := a.bodyInput(p.name, a.schema(p.ref), required, false); ok {
				parts.Fields = append(parts.Fields, in)
			}
		}
	}
	a.op.Body = &spec.Body{Multipart: parts}
}

// portable describes s in the few words of JSON Schema that every client takes.
// budget is the number of properties that may still be described.
func (doc *document) portable(s *schema, level int, budget *int) jsontree.Object {
	if inputTypes[s.kind] == "" && s.kind != "string" {
		return jsontree.Object{}
	}
	described := jsontree.Object{{Key: "type", Value: jsontree.String(s.kind)}}
	switch {
	case s.kind == "string" && s.enum != nil && len(s.enum) <= maxSchemaEnum:
		return described.With("enum", jsontree.Array(choices(s, spec.String)))
	case s.kind == "array" && level > maxSchemaLevel:
		return described.With("items", jsontree.Object{})
	case s.kind == "array":
		return described.With("items", doc.portable(doc.schema(s.items), level+1, budget))
	case s.kind != "object" || level >= maxSchemaLevel || *budget <= 0:
		return described
	}
	kept := slices.DeleteFunc(doc.writable(s), func(p property) bool { return redact.IsCredentialName(p.name) })
	kept = kept[:min(len(kept), *budget)]
	*budget -= len(kept)
	var required []string
	var properties jsontree.Object
	for _, p := range kept {
		properties = append(properties, jsontree.Member{
			Key:   p.name,
			Value: doc.portable(doc.schema(p.ref), level+1, budget),
		})
		if s.required[p.name] {
			required = append(required, p.name)
		}
	}
	if properties != nil {
		described = described.With("properties", properties)
	}
	if required != nil {
		described = described.With("required", jsontree.Strings(required))
	}
	return described
}
