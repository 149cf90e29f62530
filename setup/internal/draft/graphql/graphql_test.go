package graphql_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/drafttest"
	"github.com/itda-go/itda/setup/internal/draft/graphql"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

const sdl = `
type Query {
  "Every port. Sorted by name."
  ports(country: String, size: Size, filter: Filter, ids: [ID!]): [Port!]!
  port(id: ID!): Port
  ships(first: Int!, last: Int, after: String): ShipConnection
  search(query: String!, fuzzy: Float! = 0.5): [Result]
  voteCount: Int
  nearest(to: Filter!): Port
  session(token: String!): String
}
type Mutation { dock(ship: ID!): Boolean }
enum Size { SMALL LARGE }
input Filter { name: String }
union Result = Port | Ship
type Port { depth: Float, id: ID!, name: String, apiKey: String, tide(at: String!): Float, twin: Port, ships(first: Int): ShipConnection }
type Ship { id: ID!, name: String!, size: Size, home: Port }
type ShipConnection { edges: [ShipEdge], totalCount: Int, pageInfo: PageInfo! }
type ShipEdge { node: Ship }
type PageInfo { endCursor: String, hasNextPage: Boolean! }`

type object = map[string]any

// introspect answers as a server with schema would.
func introspect(schema *ast.Schema) []byte {
	var typeRef func(t ast.Type) object
	typeRef = func(t ast.Type) object {
		switch {
		case t.NonNull:
			t.NonNull = false
			return object{"kind": "NON_NULL", "ofType": typeRef(t)}
		case t.Elem != nil:
			return object{"kind": "LIST", "ofType": typeRef(*t.Elem)}
		}
		return object{"kind": schema.Types[t.NamedType].Kind, "name": t.NamedType}
	}
	var all []object
	for _, t := range schema.Types {
		var fields, values []object
		for _, f := range t.Fields {
			var args []object
			for _, arg := range f.Arguments {
				if args = append(args, object{"name": arg.Name, "type": typeRef(*arg.Type)}); arg.DefaultValue != nil {
					args[len(args)-1]["defaultValue"] = arg.DefaultValue.Raw
				}
			}
			if !strings.HasPrefix(f.Name, "__") {
				fields = append(fields, object{"name": f.Name, "description": f.Description, "args": args, "type": typeRef(*f.Type)})
			}
		}
		for _, v := range t.EnumValues {
			values = append(values, object{"name": v.Name})
		}
		var members []object
		for _, name := range t.Types {
			members = append(members, object{"name": name})
		}
		all = append(all, object{"possibleTypes": members, "kind": t.Kind, "name": t.Name, "fields": fields, "enumValues": values})
	}
	answer, _ := json.Marshal(object{"data": object{"__schema": object{"queryType": object{"name": "Query"}, "mutationType": object{"name": "Mutation"}, "types": all}}})
	return answer
}

var endpoint = &url.URL{Scheme: "https", Host: "port.test", Path: "/api/graphql"}

func TestAdd(t *testing.T) {
	schema := gqlparser.MustLoadSchema(&ast.Source{Input: sdl})
	d, _ := draft.New("https://port.test", "", draft.Options{})
	auth := d.AddAuth(spec.Auth{Name: "session", Kind: spec.AuthBrowser})
	d.Add(spec.Operation{Name: "seen", Method: "POST", Path: endpoint.Path, Auth: auth, Effect: types.Write})
	if !graphql.Add(d, endpoint, introspect(schema)) {
		t.Fatal("the schema was not read")
	}
	drafttest.Golden(t, "schema.golden", drafttest.Finish(t, d))
	documents := []string{graphql.Introspection}
	for _, op := range d.Spec.Operations[1:] {
		documents = append(documents, jsontree.Text(op.Body.JSON[0].Const))
	}
	for _, document := range documents {
		if _, errs := gqlparser.LoadQueryWithRules(schema, document, nil); errs != nil {
			t.Errorf("a server would refuse %s: %v", document, errs)
		}
	}
	got := drafttest.Request(t, d.Spec, "search", `{"search_query": "a \"b\" {{query}}"}`)
	if want := `"variables":{"query":"a \"b\" {{query}}"}}`; !strings.HasSuffix(got, want) {
		t.Errorf("got %s", got)
	}
}

func TestAddWithIntrospectionOff(t *testing.T) {
	for _, answer := range []string{`{"errors": [{"message": "disabled"}]}`, `<html>`, `{"data": {"__schema": null}}`, strings.Repeat("[", 100_000)} {
		d, _ := draft.New("https://port.test", "", draft.Options{})
		if graphql.Add(d, endpoint, []byte(answer)) || d.Notes != nil || d.Spec.Operations != nil {
			t.Errorf("%.40s changed the draft", answer)
		}
	}
}

func TestParse(t *testing.T) {
	for _, c := range []struct{ document, name, want string }{
		{"query A { ...F } # by someone\nmutation B { x } fragment F on Query { a } fragment G on Query { b }", "A", "query A { ... F } fragment F on Query { a }"},
		{`{ a(q: "typed", first: 5, number: 77) b(q: {userId: "u7"}, order: ASC) }`, "",
			"query ($q: String!, $number: Int!, $userId: ID!) { a(q: $q, first: 5, number: $number) b(q: {userId:$userId}, order: ASC) }"},
		{`query A($q: String = "typed") { a(q: $q) }`, "A", "query A ($q: String!) { a(q: $q) }"},
		{"subscription { a }", "", "no query or mutation"},
		{"{ a", "", "does not parse"},
		{strings.Repeat("{a", 50_000) + strings.Repeat("}", 50_000), "", "nests more than"},
	} {
		r, err := graphql.Parse(c.document, c.name)
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && r.Document != c.want {
			t.Errorf("%.60s: got %+v, %v", c.document, r, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`query A($v: [Int!] = [1]) { a(q: "x", o: {k: ["y"]}) @include(if: true) { ...F } } fragment F on T { b }`)
	f.Fuzz(func(t *testing.T, document string) {
		r, err := graphql.Parse(document, "")
		if err != nil {
			return
		}
		r.Action(nil, nil)
		if strings.Contains(strings.ReplaceAll(r.Document, `""`, ""), `"`) {
			t.Errorf("a text is left in %s", r.Document)
		}
	})
}

func ExampleParse() {
	r, _ := graphql.Parse(`{ search(text: "my diagnosis") { title } }`, "")
	fmt.Println(r.Document)
	// Output: query ($text: String!) { search(text: $text) { title } }
}

func FuzzAdd(f *testing.F) {
	f.Add(introspect(gqlparser.MustLoadSchema(&ast.Source{Input: "type Query { a(b: ID!): [A] } type Mutation { c: Int } type A { id: ID, a: A }"})))
	f.Add([]byte(`{"data":{"__schema":{"queryType":{"name":"Q"},"types":[{"name":"Q","fields":[{"name":"a","args":[{"name":"b","type":{"kind":"SCALAR","name":"ID"}}],"type":{"kind":"SCALAR","name":"Int"}}]}]}}}`))
	f.Fuzz(func(t *testing.T, answer []byte) {
		d, _ := draft.New("https://port.test", "", draft.Options{})
		graphql.Add(d, endpoint, answer)
		for _, op := range d.Spec.Operations {
			document := jsontree.Text(op.Body.JSON[0].Const)
			if query, err := parser.ParseQuery(&ast.Source{Input: document}); err != nil || len(query.Operations) != 1 || query.Operations[0].Operation != ast.Query {
				t.Errorf("%s is not one query: %v", document, err)
			}
		}
	})
}
