package mcp

import (
	"context"

	"github.com/itda-go/itda/setup/prepare"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

const checkSchema = `{"type":"object","properties":{"action":{"type":"string"},"inputs":{"type":"object"}},"required":["action"]}`

func prepareTool() *tool {
	check, _ := jsontree.Parse([]byte(checkSchema))
	steps := []string{prepare.StepInspect, prepare.StepVerify, prepare.StepRead}
	return fixedTool("itda_prepare",
		"Draft a site's definition yourself from its docs, when itda_setup finds too little. Begin with op start; "+
			"each result's feedback names the next call. You see shapes, never the site's values, and no change is sent.", mayReplace,
		[]spec.Input{
			{Name: "op", Required: true, Enum: jsontree.Strings(prepare.Ops())},
			{Name: "session", Desc: "From start, for every other op"},
			{Name: "url", Desc: "start: a page of the site. read: an address, a path or a link's id"},
			{Name: "name", Desc: "start: the site's name"},
			{Name: "bundles", Type: spec.Bool, Desc: "recon: also look in scripts"},
			{Name: "q", Desc: "search: words to find. Other ops put the routes that match first"},
			{Name: "step", Enum: jsontree.Strings(steps), Desc: "session: what to do with the person's sign-in"},
			{Name: "account", Desc: "session"},
			{Name: "path", Desc: "session: what to read signed in"},
			{Name: "spec", Desc: "propose: the whole definition, as YAML"},
			{Name: "use_recon", Type: spec.Bool, Desc: "propose: add recon's candidates"},
			{
				Name:   "checks",
				Type:   spec.JSON,
				List:   true,
				Schema: check,
				Desc:   "verify: up to 6 reads. An input may be $result:<read>:<pointer>",
			},
			extendInput,
			replaceInput,
		}, (*call).prepare)
}

// An advisedError is a failure of itda_prepare, with the call to make next.
type advisedError struct {
	*failed
	Feedback []prepare.Feedback `json:"feedback"`
}

// failed lets types.Error be embedded without its name hiding its method.
type failed = types.Error

func (e advisedError) Unwrap() error { return e.failed }

func (c *call) prepare(ctx context.Context, args prepare.Call) (any, error) {
	if c.Site != "" {
		return nil, c.confined("prepare a site")
	}
	if args.Extend && args.Replace {
		return nil, extendOrReplace()
	}
	site := c.preparations.Site(args.Session)
	at := c.preparations.NeedsPermission(ctx, args)
	if at == "" {
		return c.prepareStep(ctx, site, args)
	}
	review := openingOf(site, at)
	return c.confirm(ctx, question{review, args.Session + " " + args.Account, func(ctx context.Context, c *call) (any, error) {
		c.preparations.Permit(args, at)
		return c.prepareStep(ctx, site, args)
	}})
}

func (c *call) prepareStep(ctx context.Context, site string, args prepare.Call) (any, error) {
	do := func(ctx context.Context, j *job, force bool) (*prepare.Result, error) {
		step := args
		step.Replace = force
		result, err := c.preparations.Do(ctx, step, j)
		if err != nil {
			return nil, advisedError{types.AsError(err), result.Feedback}
		}
		c.nameOutcomeTools(result.Outcome)
		return result, nil
	}
	if args.Op == prepare.Install && site != "" && !args.Extend {
		return c.install(ctx, installation{
			site: site, source: "the site's docs by the agent", mayReplace: args.Replace,
			binding: c.preparations.Proposal(args.Session),
			work:    func(ctx context.Context, j *job, force bool) (any, error) { return do(ctx, j, force) },
		})
	}
	step := func(ctx context.Context, j *job) (*prepare.Result, error) { return do(ctx, j, false) }
	return runJob(ctx, c, &job{}, step, func(ctx context.Context, c *call, result *prepare.Result) (any, error) {
		if result.Plan != nil {
			return confirmExtension(ctx, c, result.Plan)
		}
		return result, nil
	})
}
