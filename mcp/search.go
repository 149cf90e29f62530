package mcp

import (
	"context"
	"strings"

	"github.com/itda-go/itda/mcp/internal/search"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const (
	maxFound      = 20
	maxDetailed   = 5  // hits that show their optional inputs and their fields too
	maxOptional   = 20 // inputs of one hit
	maxChoiceText = 80 // characters of one input's choices
)

type searchResult struct {
	Actions []foundAction `json:"actions"`
	Matches int           `json:"matches"`
	Hint    string        `json:"hint,omitempty"`
}

type foundAction struct {
	Action      string            `json:"action"`
	Effect      types.Effect      `json:"effect"`
	Description string            `json:"description"`
	Inputs      string            `json:"inputs"`
	Returns     string            `json:"returns,omitempty"`
	IDsFrom     map[string]string `json:"ids_from,omitempty"` // the read that gives each input
}

func (c *call) search(_ context.Context, args struct{ Query string }) (any, error) {
	found := c.index().Find(args.Query, maxFound)
	result := searchResult{Actions: []foundAction{}, Matches: found.Matches, Hint: searchHint(found)}
	for i, hit := range found.Hits {
		action := foundAction{
			Action: hit.Name(), Effect: hit.Effect, Description: summary(hit.Op),
			Inputs: listInputs(hit.Op, 0), IDsFrom: map[string]string{},
		}
		if i < maxDetailed {
			action.Inputs, action.Returns = listInputs(hit.Op, maxOptional), listFields(hit.Returns)
		}
		for _, supplier := range hit.Suppliers {
			action.IDsFrom[supplier.Input] = supplier.Action
		}
		result.Actions = append(result.Actions, action)
	}
	return result, nil
}

func searchHint(found search.Result) string {
	switch {
	case found.Matches == 0:
		return "No action fits. Try the site's own words or its open-page action, or add to the site with itda_setup."
	case found.Unknown != nil:
		return "No action has these words, so check that one fits: " + strings.Join(found.Unknown, ", ")
	}
	return ""
}

// listInputs writes op's required inputs and that many optional ones in one line,
// as in "id*: int, state: open|closed, labels: string[], …".
func listInputs(op *spec.Operation, optional int) string {
	var required, others []string
	for _, in := range op.CallerInputs() {
		if in.Required {
			required = append(required, in.Name+"*"+inputType(in))
		} else {
			others = append(others, in.Name+inputType(in))
		}
	}
	if len(others) > optional {
		others = append(others[:optional], "…")
	}
	return text.Printable(strings.Join(append(required, others...), ", "))
}

// inputType is "" for plain text.
func inputType(in spec.Input) string {
	kind := in.Type
	if allowed := in.Allowed(); len(allowed) > 0 {
		choices := make([]string, len(allowed))
		for i, choice := range allowed {
			choices[i] = jsontree.Text(choice)
		}
		kind = text.Line(strings.Join(choices, "|"), maxChoiceText)
	}
	if in.List {
		kind += "[]"
	}
	if kind == spec.String {
		return ""
	}
	return ": " + kind
}
