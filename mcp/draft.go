package mcp

import (
	"context"

	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/sites"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

var replaceInput = spec.Input{Name: "replace", Type: spec.Bool, Desc: "Replace a site of the same name, if the person confirms"}

type setupArgs struct {
	URL, Name, Template string
	Replace             bool
}

func setupTool() *tool {
	return fixedTool("itda_setup",
		"Add a website: draft actions from one of its pages, try the reads and install what works. It sends no change. "+
			"A page behind a sign-in is refused, with the command for the person to run.", adds,
		[]spec.Input{
			{Name: "url", Required: true, Desc: "A page that shows what the person wants"},
			{Name: "name", Desc: "The site's name, if not taken from its host"},
			replaceInput,
			{Name: "template", Enum: jsontree.Strings(append(sites.TemplateNames(), setup.NoTemplate)), Desc: "The site's software; recognised if left out"},
		}, (*call).setUp)
}

func (c *call) setUp(ctx context.Context, args setupArgs) (any, error) {
	if c.Site != "" {
		return nil, c.confined("set a site up")
	}
	command := "itda setup " + text.Quote(args.URL) + " --force"
	if args.Name != "" {
		command += " --name " + text.Quote(args.Name)
	}
	if args.Template == setup.NoTemplate {
		command += " --no-template"
	} else if args.Template != "" {
		command += " --as " + args.Template
	}
	return c.install(ctx, args.Replace, args.URL, command, func(ctx context.Context, c *call, force bool) (any, error) {
		outcome, err := c.Setup(ctx, setup.Options{
			URL: args.URL, Name: args.Name, Template: args.Template, Consent: person.Consent{Force: force}, ByAgent: true,
		}, c.progress)
		c.nameOutcomeTools(outcome)
		return outcome, err
	})
}

// install runs do, and forces it over an installed site only if the agent asks
// for that and the person confirms it.
func (c *call) install(ctx context.Context, replace bool, source, command string, do func(ctx context.Context, c *call, force bool) (any, error)) (any, error) {
	defer c.relist()
	outcome, err := do(ctx, c, false)
	exists := types.AsError(err)
	if exists == nil || exists.Code != types.SiteExists {
		return outcome, err
	}
	if !replace {
		_ = exists.Fix("use the installed site, give another name, or set replace if the person wants it replaced")
		return nil, err
	}
	question := "An agent asks to replace a site: " + exists.Message + ". Replace its definition with one drafted from " + text.Printable(source) + "?"
	return c.confirm(question, command, func(ctx context.Context, c *call) (any, error) {
		defer c.relist()
		return do(ctx, c, true)
	})
}
