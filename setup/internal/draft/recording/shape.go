package recording

import (
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/shape"
)

// answerSample returns the keys and kinds of an answer.
func (r redactor) answerSample(answer jsontree.Value) jsontree.Value {
	return shape.Sampler{IsName: r.scrubber.isName, StandIn: memberStandIn}.Sample(answer)
}

// variablesSample returns the keys and kinds of a GraphQL operation's variables.
func (r redactor) variablesSample(variables jsontree.Value) jsontree.Value {
	return shape.Sampler{Sent: true, IsName: r.scrubber.isName, StandIn: memberStandIn}.Sample(variables)
}

// bodySample returns the keys and kinds of a request, and the values that choose what it does.
func (r redactor) bodySample(body jsontree.Value) jsontree.Value {
	keepRouting := func(key string, depth int, v jsontree.Value) jsontree.Value {
		if s, ok := v.(jsontree.String); ok && depth == 1 && r.isRouting(key, string(s)) {
			return v
		}
		return memberStandIn(key, depth, v)
	}
	return shape.Sampler{Sent: true, IsName: r.scrubber.isName, StandIn: keepRouting}.Sample(body)
}

func memberStandIn(key string, _ int, v jsontree.Value) jsontree.Value {
	if _, isText := v.(jsontree.String); isText && redact.IsSecretName(key) {
		return jsontree.String(hidden)
	}
	return standIn(v)
}

// valuesIn returns the value that part finds in each of items.
func valuesIn[T any](items []T, part func(T) jsontree.Value) []jsontree.Value {
	values := make([]jsontree.Value, len(items))
	for i, item := range items {
		values[i] = part(item)
	}
	return values
}

func answersOf(calls []*call) []jsontree.Value {
	return valuesIn(calls, func(c *call) jsontree.Value { return c.answer() })
}
