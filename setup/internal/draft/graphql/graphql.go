// Package graphql drafts actions for a GraphQL endpoint.
//
// Send [Introspection] to the endpoint and give its answer to [Add], which
// drafts a read for each field of the schema's Query type. [Recorded] drafts an
// operation that a page was seen to send.
package graphql

import (
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

// defaultPageSize is asked of a connection, since many refuse to pick a size.
const defaultPageSize = 20

var builtinTypes = map[string]string{"Int": spec.Int, "Float": spec.Float, "Boolean": spec.Bool}

// A request is one operation with its variables, on its way to being an action.
type request struct {
	names     draft.InputNames
	inputs    []spec.Input
	variables jsontree.Object // the template of their values
}

func newRequest() *request {
	return &request{names: draft.InputNames{"query": true, "operationName": true}}
}

// declare adds the input that fills variable. field tells it from the document,
// which is called query too.
func (r *request) declare(variable, field string, in spec.Input) {
	name := variable
	if name == "query" {
		name = field + "_query"
	}
	if in.Name = r.names.Input(name).Name; variable == "first" && in.Type == spec.Int {
		in.Default, in.Required = jsontree.Int(defaultPageSize), false
	}
	r.inputs = append(r.inputs, in)
	r.variables = append(r.variables, jsontree.Member{Key: variable, Value: jsontree.String("{{" + in.Name + "}}")})
}

// action returns the POST of document, without its path.
func (r *request) action(name, document, operationName string, effect types.Effect) spec.Operation {
	inputs := []spec.Input{{Name: "query", Const: jsontree.String(document)}}
	template := jsontree.Object{{Key: "query", Value: jsontree.String("{{query}}")}}
	if operationName != "" {
		inputs = append(inputs, spec.Input{Name: "operationName", Const: jsontree.String(operationName)})
		template = template.With("operationName", jsontree.String("{{operationName}}"))
	}
	if r.variables != nil {
		template = template.With("variables", r.variables)
	}
	if effect == types.Read && !draft.SaysRead(name+" query") {
		name = "get " + name // a query called voteCount casts no vote
	}
	return spec.Operation{
		Name:   name,
		Method: "POST",
		Effect: effect,
		Body:   &spec.Body{JSON: append(inputs, r.inputs...), JSONTemplate: template},
	}
}
