package mcp

import (
	"context"
	"strings"

	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/setup/request"
	"github.com/itda-go/itda/sites"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// The inputs that say what to do if a site has the name already.
var (
	extendInput = spec.Input{
		Name: "extend",
		Type: spec.Bool,
		Desc: "Add to the site of that name, if the person confirms",
	}
	replaceInput = spec.Input{Name: "replace", Type: spec.Bool, Desc: "Replace it instead"}
)

type setupArgs struct {
	URL, Name, Template string
	Extend, Replace     bool
}

func setupTool() *tool {
	return fixedTool("itda_setup",
		"Add a website, or extend one with its sign-in: draft actions from an address, try the reads and install what works. "+
			"It sends no change. For a new site behind a sign-in, it gives the command for the person to run.", mayReplace,
		[]spec.Input{
			{Name: "url", Required: true, Desc: "The front page, or one that shows what the person wants"},
			{Name: "name", Desc: "The site's name, if not taken from its host"},
			extendInput,
			replaceInput,
			{
				Name: "template",
				Enum: jsontree.Strings(append(sites.TemplateNames(), setup.NoTemplate)),
				Desc: "The site's software; recognised if left out",
			},
		}, (*call).setUp)
}

func (c *call) setUp(ctx context.Context, args setupArgs) (any, error) {
	if c.Site != "" {
		return nil, c.confined("set a site up")
	}
	if args.Extend && args.Replace {
		return nil, extendOrReplace()
	}
	if args.Extend {
		return c.extend(ctx, args)
	}
	return c.install(ctx, installation{
		site: siteName(args), source: args.URL, binding: args.Template, mayReplace: args.Replace,
		work: func(ctx context.Context, j *job, force bool) (any, error) {
			outcome, err := c.Setup(ctx, setup.Options{
				URL:      args.URL,
				Name:     args.Name,
				Template: args.Template,
				Consent:  person.Consent{Force: force},
				ByAgent:  true,
			}, j)
			c.nameOutcomeTools(outcome)
			return outcome, err
		},
	})
}

func extendOrReplace() error {
	return types.Errorf(types.BadRequest, "extend and replace cannot go together").Fix("give one of them")
}

// siteName returns the name that args are for, or "" if their address is none.
func siteName(args setupArgs) string {
	u, err := address.Typed(args.URL)
	if args.Name != "" || err != nil {
		return strings.ToLower(strings.TrimSpace(args.Name))
	}
	return setup.SiteName(u)
}

// An installation is work that installs a site, and fails with site_exists unless it is forced.
type installation struct {
	site, source string
	binding      string // whatever else decides what is installed
	mayReplace   bool   // the agent has asked for that
	work         func(ctx context.Context, j *job, force bool) (any, error)
}

// install forces in over an installed site only if the agent asks for that and the person confirms it.
func (c *call) install(ctx context.Context, in installation) (any, error) {
	var exists *types.Error
	try := func(ctx context.Context, j *job) (any, error) {
		outcome, err := in.work(ctx, j, false)
		if types.CodeOf(err) == types.SiteExists {
			exists = types.AsError(err)
			if in.mayReplace {
				return nil, nil
			}
			_ = exists.Fix("use the installed site; set extend to add to it, or replace if the person wants that; or give another name")
		}
		return outcome, err
	}
	return runJob(ctx, c, &job{}, try, func(ctx context.Context, c *call, outcome any) (any, error) {
		if exists == nil {
			return outcome, nil
		}
		review := request.Review{Kind: request.Replace, Site: in.site}
		review.Question = "An agent asks to replace a site: " + exists.Message +
			". Replace its definition with one drafted from " + text.Printable(in.source) + "?"
		force := func(ctx context.Context, j *job) (any, error) { return in.work(ctx, j, true) }
		return c.confirm(ctx, question{review, in.binding, asJob(force)})
	})
}

// extend adds to a site after two answers of the person: one lets itda open the
// address as them, and one installs what it found.
func (c *call) extend(ctx context.Context, args setupArgs) (any, error) {
	e := setup.Extension{
		Site:    siteName(args),
		Sources: []string{args.URL},
		Consent: person.Consent{Yes: true},
		ByAgent: true,
	}
	if err := c.CheckExtension(e); err != nil {
		return nil, err
	}
	plan := func(ctx context.Context, j *job) (*setup.Plan, error) { return c.PlanExtension(ctx, e, j) }
	return c.confirm(ctx, question{Review: openingOf(e.Site, args.URL), do: func(ctx context.Context, c *call) (any, error) {
		return runJob(ctx, c, &job{}, plan, confirmExtension)
	}})
}

// openingOf asks whether a site's pages may be opened signed in.
func openingOf(site, at string) request.Review {
	return request.Review{
		Kind:     request.Open,
		Site:     site,
		Question: "To add to " + site + ", may itda open " + text.Printable(at) + " and other pages there, signed in as you?",
	}
}

func confirmExtension(ctx context.Context, c *call, plan *setup.Plan) (any, error) {
	if !plan.Changed() {
		return plan.Extended(), nil
	}
	review := request.Review{
		Kind: request.Extend, Site: plan.Site, Lines: plan.Lines,
		Question: "Add " + text.Count(len(plan.Added), "action") + " to " + plan.Site + "?",
	}
	return c.confirm(ctx, question{review, plan.Binding(), func(ctx context.Context, c *call) (any, error) {
		defer c.relist()
		return c.ApplyExtension(ctx, plan, c.progress)
	}})
}
