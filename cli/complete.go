package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

func (a *app) suggest(words []string) {
	for _, word := range words {
		a.out.Line(word)
	}
}

// typed returns the words before the one that the shell is completing; that
// word is among them if it starts with a dash.
func (a *app) typed() []string { return a.Args[1:max(len(a.Args)-1, 1)] }

func (a *app) completingOption() bool {
	typed := a.typed()
	return len(typed) > 0 && strings.HasPrefix(typed[len(typed)-1], "-")
}

func optionsOf(c *cli.Command) (names []string) {
	for _, flag := range c.VisibleFlags() {
		names = append(names, "--"+flag.Names()[0])
	}
	return names
}

func (a *app) completeSites(_ context.Context, c *cli.Command) {
	if a.completingOption() {
		a.suggest(optionsOf(c))
	} else if m, err := a.open(); err == nil {
		a.suggest(m.Sites().Names())
	}
}

func (a *app) completeApprovals(ctx context.Context, _ *cli.Command) {
	if m, err := a.open(); err == nil {
		list, _ := m.Runtime().Approvals(ctx) // a shell has nowhere to show an error
		for _, p := range list {
			if p.Status == approval.Pending {
				a.out.Line(p.ID)
			}
		}
	}
}

// completeCall offers the actions, then an action's inputs, then an input's choices.
func (a *app) completeCall(ctx context.Context, c *cli.Command) {
	m, err := a.open()
	if err != nil {
		return
	}
	typed := a.typed()
	if len(typed) == 0 {
		installed, _ := m.Sites().Select("") // only a name can be unknown
		for _, site := range installed {
			for i := 0; site.Err == nil && i < len(site.Spec.Operations); i++ {
				a.out.Line(site.Name, ".", site.Spec.Operations[i].Name)
			}
		}
		return
	}
	var inputs []spec.Input
	if _, op, err := m.Sites().Action(ctx, typed[0]); err == nil && c.Name == "call" {
		inputs = append(op.CallerInputs(), runtime.Options(op)...)
	}
	if i := slices.IndexFunc(inputs, func(in spec.Input) bool { return "--"+in.Name == typed[len(typed)-1] && in.Enum != nil }); i >= 0 {
		for _, choice := range inputs[i].Enum {
			// A shell expands what it is offered, so only plain words are.
			if word := jsontree.Text(choice); spec.IsInputName(word) {
				a.out.Line(word)
			}
		}
		return
	}
	for _, in := range inputs {
		a.out.Line("--", in.Name)
	}
	a.suggest(optionsOf(c))
}
