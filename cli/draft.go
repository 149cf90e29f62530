package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/text"
)

type drafter func(ctx context.Context, m *setup.Manager, c *cli.Command, args []string, o setup.DraftOptions) (*setup.Candidate, error)

func (a *app) draftingCommands() []*cli.Command {
	flags := func(more ...cli.Flag) []cli.Flag {
		return append(more,
			option("name", "the site's `name`, if not one from its host"), option("base-url", "the site's `address`, if not the one found"),
			includeFlag(), langFlag(),
			toggle("install", "install the draft instead of printing it"), forceFlag(), yesFlag())
	}
	return []*cli.Command{{
		Name:        "draft",
		Category:    groupAdd,
		Usage:       "write a definition from an API description, a recording or pages",
		Description: examples("itda draft page https://example.com/board > spec.yaml"),
		Commands: []*cli.Command{{
			Name:      "openapi",
			ArgsUsage: "<file-or-address>",
			Flags:     flags(),
			Usage:     "draft from an OpenAPI or Swagger document",
			Description: examples(
				"itda draft openapi openapi.json > spec.yaml",
				"itda draft openapi https://git.example.com/swagger.v1.json --include issue --install",
			),
			Action: a.drafting(func(ctx context.Context, m *setup.Manager, _ *cli.Command, args []string, o setup.DraftOptions) (*setup.Candidate, error) {
				return m.DraftOpenAPI(ctx, args[0], o, a.person())
			}),
		}, {
			Name:        "har",
			ArgsUsage:   "<file>",
			Flags:       flags(),
			Usage:       "draft from a recording that a browser's developer tools saved",
			Description: examples("itda draft har session.har --name board --install"),
			Action: a.drafting(func(ctx context.Context, m *setup.Manager, _ *cli.Command, args []string, o setup.DraftOptions) (*setup.Candidate, error) {
				return m.DraftHAR(ctx, args[0], o, a.person())
			}),
		}, {
			Name:        "page",
			ArgsUsage:   "<address>…",
			Flags:       flags(),
			Usage:       "draft from pages that open without signing in",
			Description: examples("itda draft page https://example.com/board https://example.com/board/42"),
			Action: a.drafting(func(ctx context.Context, m *setup.Manager, _ *cli.Command, args []string, o setup.DraftOptions) (*setup.Candidate, error) {
				return m.DraftPages(ctx, args, o, a.person())
			}),
		}},
	}, {
		Name:        "record",
		Category:    groupAdd,
		ArgsUsage:   "<address>",
		Usage:       "draft from what you do in a browser window",
		Description: examples("itda record https://intranet.example.com/board --name board --install"),
		Flags:       flags(option("save", "also write the recording, secrets and all, to this `file`")),
		Action: a.drafting(func(ctx context.Context, m *setup.Manager, c *cli.Command, args []string, o setup.DraftOptions) (*setup.Candidate, error) {
			if u, err := address.Typed(args[0]); err == nil && c.Bool("install") && o.Name == "" { // before a person spends minutes recording
				if err := m.CheckFree(setup.SiteName(u), consent(c)); err != nil {
					return nil, err
				}
			}
			return m.Record(ctx, args[0], c.String("save"), o, a.person())
		}),
	}}
}

// drafting prints or installs what from drafts.
func (a *app) drafting(from drafter) cli.ActionFunc {
	return a.with(func(ctx context.Context, m *setup.Manager, c *cli.Command, args []string) error {
		o := setup.DraftOptions{
			Name:    c.String("name"),
			BaseURL: c.String("base-url"),
			Include: c.String("include"),
			Lang:    c.String("lang"),
		}
		if c.Bool("install") && o.Name != "" {
			if err := m.CheckFree(o.Name, consent(c)); err != nil {
				return err
			}
		}
		candidate, err := from(ctx, m, c, args, o)
		if err != nil {
			return err
		}
		for _, note := range candidate.Notes {
			a.err.Line(note)
		}
		if c.Bool("install") {
			return a.install(ctx, m, c, candidate)
		}
		a.out.Text(string(candidate.YAML))
		a.err.Linef("Drafted %s. Review the file, then install it with `itda add <file>`.",
			text.Count(len(candidate.Spec.Operations), "action"))
		return nil
	})
}
