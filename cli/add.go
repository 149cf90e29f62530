package cli

import (
	"context"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/itda-go/itda/cli/internal/console"
	"github.com/itda-go/itda/mcp"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/sites"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

func (a *app) addingCommands() []*cli.Command {
	return []*cli.Command{{
		Name:      "setup",
		Category:  groupAdd,
		ArgsUsage: "<address>",
		Action:    a.with(a.setup),
		Usage:     "look at a site, try its reads, and save what works",
		Description: examples(
			"itda setup https://wiki.example.com",
			"itda setup intranet.corp/board --user mina --name board",
		),
		Flags: []cli.Flag{
			option("name", "the site's `name`, if not one from its host"), langFlag(),
			userFlag(), fieldFlag(), certFlag(),
			option("as", "take the site for this `software`: "+strings.Join(sites.TemplateNames(), ", ")),
			option("base-url", "the `address` of that software's API, if itda does not find it"),
			toggle("no-template", "read the page even if its software is known"),
			toggle("record", "record you using the site, in a browser window"),
			toggle("no-record", "never open a browser window"),
			toggle("watch-only", "watch the page load if need be, but never ask you to record"),
			option("client", "connect this MCP `client` afterwards, or none"),
			traceFlag(), forceFlag(), yesFlag(), jsonFlag(),
		},
	}, {
		Name:          "extend",
		Category:      groupAdd,
		ArgsUsage:     "<site> <address-or-file>…",
		Action:        a.with(a.extend),
		ShellComplete: a.completeSites,
		Usage:         "add pages, an OpenAPI document or a recording to a site, with its sign-in",
		Description: examples(
			"itda extend board https://intranet.corp/rooms",
			"itda extend board openapi.json --include room",
		),
		Flags: []cli.Flag{includeFlag(), userFlag(), fieldFlag(), traceFlag(), yesFlag(), jsonFlag()},
	}, {
		Name:        "add",
		Category:    groupAdd,
		ArgsUsage:   "<definition>",
		Action:      a.with(a.add),
		Usage:       "install a definition: a file, an address, - for stdin, or " + strings.Join(sites.ReadyMadeNames(), ", "),
		Description: examples("itda add spec.yaml", "itda add github"),
		Flags: []cli.Flag{
			option("base-url", "point it at this `address` instead"),
			option("sha256", "refuse it unless it has this `hash`"),
			option("signer", "refuse it, and any update, unless this public `key` signed it"),
			forceFlag(),
			yesFlag(),
		},
	}, {
		Name:          "remove",
		Category:      groupAdd,
		ArgsUsage:     "<site>",
		Action:        a.with(a.remove),
		ShellComplete: a.completeSites,
		Usage:         "delete a site and its secrets",
		Description:   examples("itda remove board"),
		Flags:         []cli.Flag{yesFlag()},
	}, {
		Name:        "spec",
		Category:    groupAdd,
		Usage:       "check or sign a definition, or print the format's schema",
		Description: examples("itda spec validate spec.yaml"),
		Commands: append([]*cli.Command{{
			Name:        "validate",
			ArgsUsage:   "<file>",
			Action:      takes(a.validate),
			Flags:       []cli.Flag{jsonFlag()},
			Usage:       "list a definition's problems, and install nothing",
			Description: examples("itda spec validate spec.yaml"),
		}, {
			Name:        "schema",
			Usage:       "print the JSON Schema of the format, for editors",
			Description: examples("itda spec schema > itda.schema.json"),
			Action:      takes(func(context.Context, *cli.Command, []string) error { return a.out.JSON(spec.Schema()) }),
		}}, a.signingCommands()...),
	}, {
		Name:        "demo",
		Category:    groupAdd,
		Action:      takes(a.demo),
		Usage:       "tour itda on a built-in site, leaving nothing behind",
		Description: examples("itda demo", "itda demo --serve &  itda demo --spec | itda add -"),
		Flags: []cli.Flag{
			toggle("serve", "only serve the site"),
			&cli.Uint16Flag{Name: "port", Value: 8787, Usage: "the `port` to serve it on"},
			toggle("spec", "print its definition"),
		},
	}}
}

func traceFlag() cli.Flag {
	return toggle("trace", "show each request, and why a link was opened or left")
}

func includeFlag() cli.Flag {
	return option("include", "keep only actions whose path, name or tag holds one of these comma-separated `words`")
}

func langFlag() cli.Flag { return option("lang", "ask the site for this `language`, such as ko") }

func (a *app) setup(ctx context.Context, m *setup.Manager, c *cli.Command, args []string) error {
	for _, err := range []error{
		atMostOne(c, "record", "no-record", "watch-only"),
		atMostOne(c, "as", "no-template"),
		atMostOne(c, "base-url", "no-template"),
		checkClient(c.String("client")),
	} {
		if err != nil {
			return err
		}
	}
	answers, err := a.answers(c)
	if err != nil {
		return err
	}
	o := setup.Options{
		URL: args[0], Name: c.String("name"), Lang: c.String("lang"), Template: c.String("as"),
		Consent: consent(c), Answers: answers, BaseURL: c.String("base-url"), Certificate: c.String("cert"),
	}
	if c.Bool("no-template") {
		o.Template = setup.NoTemplate
	}
	for flag, window := range map[string]setup.Window{"record": setup.RecordFirst, "no-record": setup.Never, "watch-only": setup.WatchOnly} {
		if c.Bool(flag) {
			o.Window = window
		}
	}
	outcome, err := m.Setup(ctx, o, a.person())
	if err != nil {
		return err
	}
	if a.json {
		mcp.NameOutcomeTools(outcome)
		err = a.out.JSON(outcome)
	} else {
		a.showOutcome(m, outcome)
	}
	a.offerClient(ctx, c.String("client"), o.Yes)
	if outcome.Try != "" && !a.json {
		a.out.Line(console.Bold.Of("Try it: "), outcome.Try)
	}
	return err
}

func (a *app) showOutcome(m *setup.Manager, outcome *setup.Outcome) {
	reads := 0
	for _, action := range outcome.Actions {
		if action.Effect == types.Read {
			reads++
		}
	}
	a.out.Line(console.Good.Of("Saved "+outcome.Site), ": ", text.Count(reads, "read"), " and ", text.Count(len(outcome.Actions)-reads, "change"),
		", in ", m.Sites().Dir(outcome.Site))
	if len(outcome.Gaps) > 0 {
		a.out.Line("Not tried yet, or worth a look:")
	}
	for _, gap := range outcome.Gaps {
		a.showGap("", gap)
	}
}

func (a *app) extend(ctx context.Context, m *setup.Manager, c *cli.Command, args []string) error {
	answers, err := a.answers(c)
	if err != nil {
		return err
	}
	e := setup.Extension{
		Site:    args[0],
		Sources: args[1:],
		Include: c.String("include"),
		Consent: consent(c),
		Answers: answers,
	}
	extended, err := m.Extend(ctx, e, a.person())
	switch {
	case err != nil:
	case a.json:
		err = a.out.JSON(extended)
	case !extended.Changed:
		a.out.Linef("Nothing is new, so %s stays as it is.", extended.Site)
	default:
		added := "Added " + text.Count(len(extended.Added), "action")
		a.out.Line(console.Good.Of(added), " to ", extended.Site, ". See them with: itda ls ", extended.Site)
	}
	return err
}

func (a *app) add(ctx context.Context, m *setup.Manager, c *cli.Command, args []string) error {
	candidate, err := m.Obtain(ctx, setup.Origin{
		Source: args[0], Stdin: a.Stdin, BaseURL: c.String("base-url"),
		SHA256: c.String("sha256"), Signer: c.String("signer"),
	})
	if err != nil {
		return err
	}
	return a.install(ctx, m, c, candidate)
}

func (a *app) install(ctx context.Context, m *setup.Manager, c *cli.Command, candidate *setup.Candidate) error {
	if err := m.Install(ctx, candidate, consent(c), a.person()); err != nil {
		return err
	}
	name := candidate.Spec.Site.Name
	a.out.Line(console.Good.Of("Installed "+name), " with ", text.Count(len(candidate.Spec.Operations), "action"),
		". See them with: itda ls ", name)
	return nil
}

func (a *app) remove(ctx context.Context, m *setup.Manager, c *cli.Command, args []string) error {
	if err := m.Remove(ctx, args[0], consent(c), a.person()); err != nil {
		return err
	}
	a.out.Linef("Removed %s.", args[0])
	return nil
}
