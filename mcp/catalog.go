package mcp

import (
	"context"
	"slices"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

const maxFound = 20

// catalogTools stand in for the actions' own tools when those are too many.
func catalogTools() []*tool {
	action := spec.Input{Name: "action", Required: true, Desc: "<site>.<action>, from itda_search"}
	args := spec.Input{Name: "args", Type: spec.JSON, Schema: jsontree.Object{{Key: "type", Value: jsontree.String("object")}}, Desc: "The action's inputs"}
	tools := []*tool{
		fixedTool("itda_search", "Find actions of the installed sites, best first. It matches words, so if none fits, try those of the site's API. Then use itda_describe and itda_call.", looksUp,
			[]spec.Input{{Name: "query", Desc: "What you want to do, in plain words"}}, (*call).search),
		fixedTool("itda_describe", "Show an action's inputs, and whether it reads or changes its site.", looksUp,
			[]spec.Input{action}, (*call).describe),
		fixedTool("itda_call", "Call an action. A read runs at once. A change is sent only after the person approves it.", mayDelete,
			slices.Concat([]spec.Input{action, args}, callInputs, runtime.AllOptions()), (*call).callByName),
	}
	for _, t := range tools {
		t.catalog = true
	}
	return tools
}

type actionSummary struct {
	Action      string       `json:"action"`
	Effect      types.Effect `json:"effect"`
	Description string       `json:"description"`
	InputSchema any          `json:"input_schema,omitempty"`
}

func (c *call) search(_ context.Context, args struct{ Query string }) (any, error) {
	found := c.index().Find(args.Query)
	result := struct {
		Actions []actionSummary `json:"actions"`
		Matches int             `json:"matches"`
	}{[]actionSummary{}, len(found)}
	for _, a := range found[:min(len(found), maxFound)] {
		result.Actions = append(result.Actions, actionSummary{Action: a.Name(), Effect: a.Effect, Description: summary(a.Op)})
	}
	return result, nil
}

func (c *call) describe(ctx context.Context, args struct{ Action string }) (any, error) {
	if err := c.reach(args.Action); err != nil {
		return nil, err
	}
	site, op, err := c.Sites().Action(ctx, args.Action)
	if err != nil {
		return nil, err
	}
	t := describe(site.Spec, op)
	return actionSummary{t.Title, policy.ClassifyAction(op).Effect, t.Description, t.InputSchema}, nil
}

// callByName takes the arguments of the call itself beside args or inside it,
// where itda_describe's schema has them.
func (c *call) callByName(ctx context.Context, args struct{ Action string }) (any, error) {
	given, _ := c.args.Get("args")
	inputs, err := arguments(given)
	if err != nil {
		return nil, err
	}
	for _, in := range callInputs {
		if value, _ := c.args.Get(in.Name); jsontree.Text(value) != "" {
			inputs = inputs.With(in.Name, value)
		}
	}
	for _, option := range runtime.AllOptions() { // beside args, it cannot be the action's input
		if value, _ := c.args.Get(option.Name); value != nil {
			inputs = inputs.With(spec.OptionPrefix+option.Name, value)
		}
	}
	return c.callAction(ctx, args.Action, inputs)
}
