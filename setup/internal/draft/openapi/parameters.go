package openapi

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// Routers' own syntax leaks into paths: {+rest}, {id:\d+}, *rest, and (optional/) parts.
var (
	pathVariable = text.Pattern(`\{([+*]*)([^{}:*/]+)(\**)(?::(?:[^{}]|\{[^{}]*\})*)?\}|/\*(\w+)`)
	optionalPart = text.Pattern(`\([^()]*/[^()]*\)|\(\.\{format\}\)|\\`)
)

// addPath sets the path and its inputs, and fixes any query that it spells out.
func (a *action) addPath() {
	path, _, _ := strings.Cut(a.endpoint.path, "#")
	path, query, _ := strings.Cut(optionalPart().ReplaceAllString(path, ""), "?")
	path, _, _ = strings.Cut(strings.TrimSuffix(path, "{"), " ")
	a.op.Path = pathVariable().ReplaceAllStringFunc("/"+strings.TrimLeft(path, "/"), func(variable string) string {
		m := pathVariable().FindStringSubmatch(variable)
		placeholder := a.pathInput(cmp.Or(m[2], m[4]), m[1]+m[3]+m[4] != "")
		if m[4] != "" {
			return "/" + placeholder
		}
		return placeholder
	})
	for pair := range strings.SplitSeq(query, "&") {
		key, value, fixed := strings.Cut(pair, "=")
		if value, err := url.QueryUnescape(value); fixed && err == nil && !strings.Contains(value, "{") {
			in := a.names.Input(key)
			in.Const = jsontree.String(value)
			a.op.Query = append(a.op.Query, in)
		}
	}
}

// pathInput adds an input of the path, and returns what stands for it there.
func (a *action) pathInput(wire string, spans bool) string {
	if place, in := a.op.Input(wire); place == spec.InPath {
		return "{" + in.Name + "}"
	}
	p := cmp.Or(a.written.Parameters.GetByInAndName("path", wire), &openapi3.Parameter{})
	// In /sessions/{session_id}, a session is a record like any other, and the name is the document's alone.
	if redact.IsCredentialName(wire) && strings.HasPrefix(draft.ID(wire), "session") && strings.Contains(a.endpoint.path, "sessions/{"+wire+"}") {
		wire = "id"
	}
	in, _ := a.input(wire, a.schema(p.Schema), p.Description, true, false)
	in.Wire, in.Required = "", false // a path's inputs have no name on the wire, and are required anyway
	in.Slashes = spans || p.AllowReserved || p.Extensions["x-multi-segment"] == true
	prefix := a.styleInPath(&in, p)
	a.op.Params = append(a.op.Params, in)
	return prefix + "{" + in.Name + "}"
}

func (a *action) addParameters() {
	for _, ref := range a.written.Parameters {
		p := ref.Value
		s := a.schema(p.Schema)
		place, known := a.op.Input(p.Name)
		switch {
		case p.In == "path" || p.Deprecated && !p.Required:
		case known != nil && (known.Const != nil || known.Slashes && p.In == "query" || place == spec.InHeader): // the path or the scheme sends it
		case a.scheme.sends(p):
		case a.scheme == nil && p.In == "query" && isKeyName(p.Name):
			a.takeForScheme(p)
		case p.In == "header":
			a.addHeader(p, s)
		case p.In != "query":
			a.omitted.Add(p.Name, p.Required, "itda sends no "+p.In+" parameters")
		case s.kind == "object" && p.Content == nil:
			a.addObjectQuery(p, s)
		default:
			a.addQuery(p, p.Name, s, p.Description, p.Required)
		}
	}
}

func (a *action) addQuery(p *openapi3.Parameter, wire string, s *schema, desc string, required bool) {
	in, ok := a.input(wire, s, desc, required, false)
	switch {
	case !ok:
		return
	case p.Content.Get(jsonType) != nil:
		in.Type = spec.JSON
	case in.List:
		a.join(&in, slot{p.In, p.Name}, p.Style, p.Explode)
	case in.Type == spec.Int && s.preset == "0" && strings.Contains(strings.ToLower(wire), "page"):
		in.Default = jsontree.Int(0) // or the page after the first would be taken for page 2
	}
	a.op.Query = append(a.op.Query, in)
}

// addObjectQuery spreads an object over the query, a key for each property.
func (a *action) addObjectQuery(p *openapi3.Parameter, s *schema) {
	deep := p.Style == "deepObject"
	if s.properties == nil || !deep && p.Explode != nil && !*p.Explode {
		a.omitted.Add(p.Name, p.Required, "a query cannot hold an object of this kind")
		return
	}
	for _, property := range s.properties {
		wire := property.name
		if deep {
			wire = p.Name + "[" + wire + "]"
		}
		a.addQuery(&openapi3.Parameter{}, wire, a.schema(property.ref), "", p.Required && s.required[property.name])
	}
}

// takeForScheme has the action sign in by p. Many documents declare their key as a
// parameter instead of a scheme.
func (a *action) takeForScheme(p *openapi3.Parameter) {
	a.scheme = translateScheme(p.Name, &openapi3.SecurityScheme{
		Type:        "apiKey",
		In:          p.In,
		Name:        p.Name,
		Description: p.Description,
	})
	a.anonymous = !p.Required
}

// ownHeaders are set by itda, from the body, the response and the connection.
var ownHeaders = strings.Fields("accept content-type content-length host connection accept-encoding transfer-encoding cookie")

func (a *action) addHeader(p *openapi3.Parameter, s *schema) {
	lower := strings.ToLower(p.Name)
	if slices.Contains(ownHeaders, lower) {
		return
	}
	if a.scheme == nil && redact.IsCredentialName(p.Name) && !strings.Contains(lower, "srf") {
		a.takeForScheme(p)
		return
	}
	if in, ok := a.input(p.Name, s, p.Description, p.Required, false); ok {
		if in.List {
			in.Join = cmp.Or(a.written.joins[slot{p.In, p.Name}], ",")
		}
		a.op.HeaderParams = append(a.op.HeaderParams, in)
	}
}

var inputTypes = map[string]string{
	"integer": spec.Int,
	"number":  spec.Float,
	"boolean": spec.Bool,
	"object":  spec.JSON,
	"array":   spec.JSON,
}

// input describes one value, which travels as JSON or else as text. ok is false
// for one that must not be an input.
func (a *action) input(wire string, s *schema, desc string, required, isJSON bool) (in spec.Input, ok bool) {
	if !a.omitted.Allows(wire, required) {
		return in, false
	}
	in = a.names.Input(wire)
	in.Required, in.Desc = required, draft.Sentence(cmp.Or(desc, s.desc))
	if strings.EqualFold(in.Desc, wire) {
		in.Desc = ""
	}
	value := s
	if s.kind == "array" {
		in.List, value = true, a.schema(s.items)
	}
	in.Type, in.Nullable = inputTypes[value.kind], isJSON && s.nullable
	if value.kind == "" && isJSON {
		in.Type = spec.JSON
		if !value.refusesText { // so 5000 from a command line or an agent is taken as it came
			in.Type = spec.Any
			return in, true
		}
	}
	if in.Type == spec.JSON {
		budget := maxSchemaSize
		if described := a.portable(value, 0, &budget); len(described) > 0 {
			in.Schema = described
		}
		return in, true
	}
	in.Enum = choices(value, in.Type)
	// The server applies an optional input's default, and sending one could overwrite what it holds.
	if required && len(in.Enum) == 1 && !in.List && !in.Nullable {
		in.Const, in.Enum, in.Required, in.Desc = in.Enum[0], nil, false, ""
	} else if preset, err := in.Convert(jsontree.String(s.preset)); required && s.preset != "" && err == nil && !redact.LooksSecret(s.preset) && !strings.Contains(s.preset, "{{") {
		in.Default, in.Required = preset, false
	}
	return in, true
}

// choices returns s's enum as values of the given type, or nil if it is of no use.
func choices(s *schema, typ string) []jsontree.Value {
	if len(s.enum) > maxEnum || typ == spec.Bool && len(s.enum) > 1 {
		return nil
	}
	var values []jsontree.Value
	for _, written := range s.enum {
		v, err := spec.ConvertTo(typ, jsontree.String(written))
		if err != nil {
			return nil
		}
		if !slices.Contains(values, v) {
			values = append(values, v)
		}
	}
	return values
}
