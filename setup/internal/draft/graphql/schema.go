package graphql

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// Introspection is the query that asks an endpoint what it offers.
const Introspection = `query IntrospectionQuery { __schema { queryType { name } mutationType { name } types { kind name ` +
	`fields { name description args { name description defaultValue type { ...TypeRef } } type { ...TypeRef } } enumValues { name } possibleTypes { name } } } } ` +
	`fragment TypeRef on __Type { kind name ofType { kind name ofType { kind name ofType { kind name ofType { kind name ofType { kind name } } } } } }`

// MaxBytes is the size of the largest answer to [Introspection] that [Add] reads.
const MaxBytes = 8 << 20

const (
	maxEnum           = 100
	maxNotedMutations = 10
)

// The answer to [Introspection].
type (
	introspection struct {
		Data struct {
			Schema struct {
				QueryType, MutationType struct{ Name string }
				Types                   []namedType
			} `json:"__schema"`
		}
	}
	namedType struct {
		Kind, Name    string
		Fields        []field
		EnumValues    []struct{ Name string }
		PossibleTypes []typeRef
	}
	field struct {
		Name, Description string
		Args              []field
		Type              typeRef
		DefaultValue      *string // of an argument
		IsDeprecated      bool
	}
	typeRef struct {
		Kind, Name string
		OfType     *typeRef
	}
)

// named returns the type within t's wrappers, and whether one of them is a list.
func (t typeRef) named() (inner typeRef, isList bool) {
	for ; t.OfType != nil; t = *t.OfType {
		isList = isList || t.Kind == "LIST"
	}
	return t, isList
}

func (t typeRef) isLeaf() bool { return t.Kind == "SCALAR" || t.Kind == "ENUM" }

func (f field) isRequired() bool { return f.Type.Kind == "NON_NULL" && f.DefaultValue == nil }

// isName keeps a site's text from becoming part of a document.
func isName(s string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789_"
	return s != "" && len(s) <= 128 && s[0] > '9' && strings.Trim(strings.ToLower(s), allowed) == ""
}

type schema struct {
	types      map[string]namedType
	selections map[string]selection
}

// Add drafts a read in d for each Query field in answer, which endpoint gave to
// [Introspection]. The reads sign in as d's other actions at endpoint do. It
// reports false, and leaves d as it was, if answer holds no schema.
func Add(d *draft.Draft, endpoint *url.URL, answer []byte) bool {
	var parsed introspection
	if len(answer) > MaxBytes || json.Unmarshal(answer, &parsed) != nil {
		return false
	}
	s := schema{map[string]namedType{}, map[string]selection{}}
	for _, t := range parsed.Data.Schema.Types {
		t.Fields = slices.DeleteFunc(t.Fields, func(f field) bool { return !isName(f.Name) || f.IsDeprecated })
		s.types[t.Name] = t
	}
	queries := s.types[parsed.Data.Schema.QueryType.Name].Fields
	if len(queries) == 0 {
		return false
	}
	like := sibling(d, endpoint)
	for _, f := range queries {
		op, omitted := s.read(f)
		if err := omitted.Err(); err != nil {
			d.LeaveOut("the query "+f.Name, err.Error())
			continue
		}
		op.Path, op.BaseURL, op.Auth, op.Preflight, op.Headers = like.Path, like.BaseURL, like.Auth, like.Preflight, like.Headers
		op.Evidence = "Query." + f.Name + " in the schema of " + address.Bare(endpoint)
		if name := d.Add(op); name != "" {
			omitted.Note(d, name)
		}
	}
	noteMutations(d, s.types[parsed.Data.Schema.MutationType.Name].Fields)
	return true
}

// sibling returns an action of d that posts to endpoint, or one with its address alone.
func sibling(d *draft.Draft, endpoint *url.URL) spec.Operation {
	for _, op := range d.Spec.Operations {
		if op.Method == "POST" && d.Spec.BaseOf(&op)+op.Path == address.Bare(endpoint) {
			return op
		}
	}
	op := spec.Operation{Path: cmp.Or(endpoint.EscapedPath(), "/")}
	d.Place(&op, address.Origin(endpoint))
	return op
}

func noteMutations(d *draft.Draft, mutations []field) {
	if len(mutations) == 0 {
		return
	}
	var names []string
	for _, f := range mutations[:min(len(mutations), maxNotedMutations)] {
		names = append(names, f.Name)
	}
	if more := len(mutations) - len(names); more > 0 {
		names = append(names, "and "+text.Count(more, "other"))
	}
	d.Notef("Left out the schema's mutations, since it says what a change takes and not what it does: %s.",
		strings.Join(names, ", "))
}

func (s schema) read(f field) (spec.Operation, *draft.Omissions) {
	r, omitted := newRequest(), &draft.Omissions{}
	var declared, passed []string
	for _, arg := range f.Args {
		t, isList := arg.Type.named()
		if isList || !t.isLeaf() || !isName(arg.Name) || !isName(t.Name) {
			omitted.Add(arg.Name, arg.isRequired(), "an object or a list is not drafted from a schema")
			continue
		}
		if !omitted.Allows(arg.Name, arg.isRequired()) || arg.Name == "last" && !arg.isRequired() && f.takes("first") { // the two do not go together
			continue
		}
		r.declare(arg.Name, f.Name, spec.Input{
			Type:     builtinTypes[t.Name],
			Required: arg.isRequired(),
			Enum:     s.choices(t),
			Desc:     draft.Sentence(arg.Description),
		})
		if arg.isRequired() {
			t.Name += "!"
		}
		declared, passed = append(declared, "$"+arg.Name+": "+t.Name), append(passed, arg.Name+": $"+arg.Name)
	}
	chosen := s.selectFrom(f.Type)
	op := r.action(f.Name, "query"+parenthesized(declared)+" { "+f.Name+parenthesized(passed)+chosen.text+" }", "", types.Read)
	op.Desc = cmp.Or(draft.Sentence(f.Description), "Query "+f.Name)
	op.Response = &spec.Response{Format: spec.FormatJSON, RequiredPointers: []string{"/data/" + f.Name}}
	draft.Paginate(&op, jsontree.Object{{Key: "data", Value: jsontree.Object{{Key: f.Name, Value: chosen.paging}}}}, nil)
	return op, omitted
}

func (f field) takes(argument string) bool {
	return slices.ContainsFunc(f.Args, func(arg field) bool { return arg.Name == argument })
}

func (s schema) choices(t typeRef) []jsontree.Value {
	var values []jsontree.Value
	if all := s.types[t.Name].EnumValues; len(all) <= maxEnum {
		for _, v := range all {
			values = append(values, jsontree.String(v.Name))
		}
	}
	return values
}

func parenthesized(parts []string) string {
	if parts == nil {
		return ""
	}
	return "(" + strings.Join(parts, ", ") + ")"
}
