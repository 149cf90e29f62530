package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/itda-go/itda/cli/internal/console"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/setup/health"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

func (a *app) list(ctx context.Context, m *setup.Manager, _ *cli.Command, args []string) error {
	installed, err := m.Health().List(ctx, args[0])
	if err != nil || a.json {
		return a.printJSON(installed, err)
	}
	if len(installed) == 0 {
		a.err.Line("No site is installed. Add one with `itda <address>`, or try `itda demo`.")
	}
	for i, site := range installed {
		if i > 0 {
			a.out.Line()
		}
		if site.Error != nil {
			a.out.Line(console.Bold.Of(site.Site), "  ", console.Bad.Of("broken"), ": ", site.Error.Message)
			a.out.Line("  fix: ", site.Error.Remedy)
			continue
		}
		a.out.Line(console.Bold.Of(site.Site), "  ", site.Title, "  ", console.Faint.Of(site.BaseURL))
		var rows [][]any
		for _, action := range site.Actions {
			rows = append(rows, []any{"  " + site.Site + "." + action.Name, effect(action.Effect), action.Desc})
		}
		a.out.Table(nil, rows, 0)
	}
	return nil
}

// printJSON prints v, unless getting it failed.
func (a *app) printJSON(v any, err error) error {
	if err != nil {
		return err
	}
	return a.out.JSON(v)
}

func effect(e types.Effect) console.Styled {
	if e == types.Read {
		return console.Good.Of(string(e))
	}
	return console.Caution.Of(string(e))
}

func (a *app) describe(ctx context.Context, m *setup.Manager, _ *cli.Command, args []string) error {
	if strings.Contains(args[0], ".") {
		site, op, err := m.Sites().Action(ctx, args[0])
		if err != nil {
			return err
		}
		if a.json {
			return a.out.JSON([]health.Action{health.Describe(site.Spec, op)})
		}
		a.showAction(health.Describe(site.Spec, op))
		return nil
	}
	site, err := m.Sites().Load(args[0])
	if err != nil {
		return err
	}
	actions := make([]health.Action, len(site.Spec.Operations))
	for i := range actions {
		actions[i] = health.Describe(site.Spec, &site.Spec.Operations[i])
	}
	if a.json {
		return a.out.JSON(actions)
	}
	for _, action := range actions {
		a.showAction(action)
		a.out.Line()
	}
	return a.showOverview(ctx, m, site.Spec, actions)
}

func (a *app) showAction(action health.Action) {
	a.out.Line(console.Bold.Of(action.Site+"."+action.Action), "  ", effect(action.Effect), "  ", action.Desc)
	var rows [][]any
	for _, in := range action.Inputs {
		kind, facts := in.Type, []string{}
		if in.List {
			kind += " list"
		}
		if in.Required {
			facts = append(facts, "required")
		}
		if in.Nullable {
			facts = append(facts, "null clears it")
		}
		if in.Default != nil {
			facts = append(facts, "default "+jsontree.Text(in.Default))
		}
		if len(in.Enum) > 0 {
			facts = append(facts, "one of "+listChoices(in.Enum))
		}
		rows = append(rows, []any{"  --" + in.Name, console.Faint.Of(kind), strings.Join(slices.DeleteFunc(append(facts, in.Desc), isEmpty), "; ")})
	}
	a.out.Table(nil, rows, 0, 2)
	fact := func(label, value string) {
		if value != "" {
			a.out.Line("  ", console.Faint.Of(label+": "), value)
		}
	}
	fact("declared a read, but counts as a change", action.Reclassified)
	fact("returns", strings.Join(action.Returns, ", "))
	fact("sign-in", action.Auth)
	if action.Paged {
		fact("pages", "go on with --next, or join them with --pages")
	}
	if confirm := action.Confirm; confirm != nil {
		_, input, _ := strings.Cut(confirm.Match.From, ".")
		fact("after a lost answer", "checks "+confirm.Read+" for the new "+input)
	}
	fact("example", action.Example)
}

func isEmpty(s string) bool { return s == "" }

// showOverview says how a site's actions fit together.
func (a *app) showOverview(ctx context.Context, m *setup.Manager, s *spec.Spec, actions []health.Action) error {
	var reads, changes, asks []string
	for _, action := range actions {
		names, limit := &reads, 2
		if action.Effect != types.Read {
			names, limit = &changes, 1
		}
		if *names = append(*names, action.Action); len(*names) <= limit && action.Desc != "" {
			asks = append(asks, `"On `+s.Site.Name+`: `+action.Desc+`."`)
		}
	}
	feeds, err := m.Health().Suppliers(ctx, s)
	var chains []string
	for _, f := range feeds {
		chains = append(chains, f.From+" gives "+f.To+" its "+f.Input+" at "+f.Pointer)
	}
	section := func(title string, lines ...string) {
		if len(lines) > 0 && lines[0] != "" {
			a.out.Line(console.Bold.Of(title))
			a.out.Text("  " + strings.Join(lines, "\n  "))
		}
	}
	section("An agent can read, at once:", strings.Join(reads, ", "))
	section("It can change, with your approval:", strings.Join(changes, ", "))
	section("One read feeds another:", chains...)
	section("Ask it, for example:", asks...)
	return err
}

func listChoices(choices []jsontree.Value) string {
	shown := make([]string, len(choices))
	for i, choice := range choices {
		shown[i] = cmp.Or(jsontree.Text(choice), `""`)
	}
	return strings.Join(shown, ", ")
}
