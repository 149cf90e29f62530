package recording

import (
	"cmp"
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft/graphql"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
)

// graphQLKeys are the fields of a GraphQL request.
var graphQLKeys = []string{"query", "operationName", "variables", "extensions"}

// An operation is one GraphQL operation of a call, which may carry a batch.
type operation struct {
	*graphql.Recorded
	call      *call
	position  int // in the batch
	variables jsontree.Value
	answer    jsontree.Value // set by [call.answeredOperations]
}

// graphQL returns the operations that c carries. The error says why a call to a
// GraphQL endpoint has none.
func (c *call) graphQL() (operations []operation, err error) {
	batch, batched := c.json.(jsontree.Array)
	if !batched {
		batch = jsontree.Array{c.graphQLRequest()}
	}
	for i, request := range batch {
		field := func(key string) jsontree.Value { v, _ := jsontree.Child(request, key); return v }
		document := jsontree.Text(field("query"))
		op := operation{call: c, position: i, variables: field("variables")}
		if s, ok := op.variables.(jsontree.String); ok {
			op.variables = structured([]byte(s))
		}
		if err = errors.New("it names a stored query, whose document the recording lacks"); strings.Contains(document, "{") {
			if op.Recorded, err = graphql.Parse(document, jsontree.Text(field("operationName"))); err == nil {
				operations = append(operations, op)
			}
		}
	}
	if endpoint := strings.ToLower(path.Base(c.url.Path)); operations != nil || endpoint != "graphql" && endpoint != "gql" || !c.isAPI() {
		return operations, nil
	}
	return nil, err
}

// answeredOperations returns c's operations, each with its part of the answer.
func (c *call) answeredOperations() []operation {
	whole := c.answer()
	answers, _ := whole.(jsontree.Array)
	operations := slices.Clone(c.operations)
	for i, op := range operations {
		operations[i].answer = whole
		if op.position < len(answers) {
			operations[i].answer = answers[op.position]
		}
	}
	return operations
}

// graphQLRequest returns c's body, or else its fields as a body would hold them.
func (c *call) graphQLRequest() jsontree.Value {
	if c.json != nil {
		return c.json
	}
	var fields jsontree.Object
	for _, p := range slices.Concat(c.query, c.form) {
		if slices.Contains(graphQLKeys, p.Name) && c.format != spec.FormatHTML {
			fields = append(fields, jsontree.Member{Key: p.Name, Value: jsontree.String(p.Value)})
		}
	}
	return fields
}

// batch returns c's operations and answers redacted. Every GraphQL call is kept as a batch, by POST.
func (r redactor) batch(c *call) (requests, answers jsontree.Array) {
	for _, op := range c.answeredOperations() {
		requests = append(requests, jsontree.Object{
			{Key: "query", Value: jsontree.String(op.Document)},
			{Key: "variables", Value: r.variablesSample(op.variables)},
		})
		if op.answer != nil {
			answers = append(answers, r.answerSample(op.answer))
		}
	}
	return requests, answers
}

func (r *drafter) addOperation(samples []operation) {
	first := samples[0]
	sent := valuesIn(samples, func(op operation) jsontree.Value { return op.variables })
	answers := valuesIn(samples, func(op operation) jsontree.Value { return op.answer })
	variables, _ := shape.Union(sent...).(jsontree.Object)
	op, omitted := first.Action(variables, shape.Union(answers...))
	a := r.newAction(callsOf(samples))
	a.omitted = omitted
	op.Path, op.Params = a.op.Path, a.op.Params
	a.op = op
	for _, in := range a.op.Body.JSON {
		a.names[in.Name] = true
	}
	a.op.Query = a.inputs(func(c *call) []field { return formFields(c.query) })
	a.subject = "the GraphQL operation " + cmp.Or(first.Name, op.Name)
	r.add(a)
}

func callsOf(operations []operation) []*call {
	calls := make([]*call, len(operations))
	for i, op := range operations {
		calls[i] = op.call
	}
	return calls
}

func (r *drafter) noteEndpoint(u *url.URL) {
	for _, known := range r.GraphQL {
		if address.Bare(known) == address.Bare(u) {
			return
		}
	}
	if endpoint, err := address.Parse(address.Bare(u)); err == nil && !hasIDs(u) {
		r.GraphQL = append(r.GraphQL, endpoint)
	}
}
