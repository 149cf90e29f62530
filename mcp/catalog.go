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

// catalogTools stand in for the actions' own tools when those are too many.
func catalogTools() []*tool {
	action := spec.Input{Name: "action", Required: true, Desc: "<site>.<action>, from itda_search"}
	args := spec.Input{
		Name:   "args",
		Type:   spec.JSON,
		Schema: jsontree.Object{{Key: "type", Value: jsontree.String("object")}},
		Desc:   "The action's inputs",
	}
	tools := []*tool{
		fixedTool("itda_search", "Find the actions for a job, with their inputs (* is required) and the reads that give their ids. Then use itda_call.", looksUp,
			[]spec.Input{{Name: "query", Desc: "The whole job, in plain words"}}, (*call).search),
		fixedTool("itda_describe", "Show an action's inputs, and whether it reads or changes its site.", looksUp,
			[]spec.Input{action}, (*call).describe),
		fixedTool("itda_call", "Call an action. A read runs at once. A change is sent only after the person approves it.",
			mayReplace,
			slices.Concat([]spec.Input{action, args}, callInputs, runtime.AllOptions()), (*call).callByName),
	}
	for _, t := range tools {
		t.catalog = true
	}
	return tools
}

func (c *call) describe(ctx context.Context, args struct{ Action string }) (any, error) {
	if err := c.reach(args.Action); err != nil {
		return nil, err
	}
	site, op, err := c.Sites().Action(ctx, args.Action)
	if err != nil {
		return nil, err
	}
	t := describe(site.Spec, op, explained{})
	return struct {
		Action      string       `json:"action"`
		Effect      types.Effect `json:"effect"`
		Description string       `json:"description"`
		InputSchema any          `json:"input_schema"`
	}{t.Title, policy.ClassifyAction(op).Effect, t.Description, t.InputSchema}, nil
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
