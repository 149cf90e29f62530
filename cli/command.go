package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

// The groups in the help, which sorts them by name.
const (
	groupAdd      = "Add a site"
	groupCall     = "Call it"
	groupConnect  = "Connect an agent"
	groupKeep     = "Keep it working"
	groupSignIn   = "Sign in"
	groupOversees = "Watch over changes"
)

func (a *app) command() *cli.Command {
	root := &cli.Command{
		Name:      "itda",
		Usage:     "turn the websites you use into typed actions for your AI agent",
		UsageText: "itda <address>            set a site up\nitda <command> [options]",
		Description: "Reads run at once. A change is sent once, after you approve that exact request.\n" +
			"Try `itda demo` first; `itda <command> --help` has examples.",
		Version:   types.Version,
		Reader:    a.Stdin,
		Writer:    a.Stdout,
		ErrWriter: a.Stderr,
		Commands: slices.Concat(a.addingCommands(), a.draftingCommands(), a.callingCommands(), a.agentCommands(),
			a.keepingCommands(), a.signInCommands(), a.approvalCommands(), []*cli.Command{a.uiCommand()}),
		Action:         a.bare,
		StopOnNthArg:   new(1),
		ExitErrHandler: func(context.Context, *cli.Command, error) {}, // run reports errors, and only Main exits

		EnableShellCompletion: true,
		ConfigureShellCompletionCommand: func(c *cli.Command) {
			c.Hidden, c.Category, c.Usage = false, groupKeep, "print the completion script for bash, zsh, fish or pwsh"
			c.Description = examples("source <(itda completion bash)")
			prepare(c)
		},
	}
	// The library takes a twentieth of a call to get all the commands ready.
	if len(a.Args) > 0 && root.Command(a.Args[0]) != nil {
		root.Commands = []*cli.Command{root.Command(a.Args[0])}
	}
	prepare(root)
	return root
}

// prepare gives c and the commands below it the same way of meeting a slip.
func prepare(c *cli.Command) {
	c.DisableSliceFlagSeparator = true
	c.OnUsageError = func(_ context.Context, c *cli.Command, err error, _ bool) error {
		message := err.Error()
		if flag, unknown := strings.CutPrefix(message, "flag provided but not defined: -"); unknown {
			var known []string
			for _, f := range c.Flags {
				known = append(known, "--"+f.Names()[0])
			}
			if flag = "-" + flag; len(flag) > 2 {
				flag = "-" + flag
			}
			message = "there is no option " + flag + text.DidYouMean(flag, known)
		}
		if _, rest, found := strings.Cut(message, " for flag -"); found && strings.Contains(rest, "strconv.ParseInt") {
			flag, _, _ := strings.Cut(rest, ":")
			message = "--" + flag + " must be a whole number"
		}
		return usage(c, "%s", message)
	}
	if c.Action == nil && len(c.Commands) > 0 {
		c.Action = unknownCommand
	}
	c.HideHelpCommand = c.Name != "itda"
	for _, sub := range c.Commands {
		prepare(sub)
	}
}

func usage(c *cli.Command, format string, args ...any) error {
	return types.Errorf(types.BadRequest, format, args...).Fix("see `%s --help`", c.FullName())
}

func unknownCommand(_ context.Context, c *cli.Command) error {
	var known []string
	for _, sub := range c.VisibleCommands() {
		known = append(known, sub.Name)
	}
	if !c.Args().Present() {
		return usage(c, "%s needs one of %s", c.FullName(), strings.Join(known, ", "))
	}
	return usage(c, "there is no command %q%s", c.Args().First(), text.DidYouMean(c.Args().First(), known))
}

// bare handles `itda` and `itda <address>`.
func (a *app) bare(ctx context.Context, c *cli.Command) error {
	args := c.Args().Slice()
	switch {
	case len(args) == 0 && !a.in.IsTerminal():
		return cli.ShowRootCommandHelp(c)
	case len(args) == 0:
		a.prompts().Line("itda turns a website you use into actions for your AI agent. `itda --help` lists its commands.")
		address, err := a.in.Ask(ctx, "Address of the site")
		if err != nil || address == "" {
			return err
		}
		args = []string{address}
	case !strings.ContainsAny(args[0], ".:/") && args[0] != "localhost":
		return unknownCommand(ctx, c)
	}
	if m, err := a.open(); err == nil {
		if _, _, err := m.Sites().Action(ctx, args[0]); err == nil {
			return types.Errorf(types.BadRequest, "%s is an action, not an address", args[0]).
				Fix("run `itda call %s`", args[0])
		}
	}
	return a.command().Run(ctx, append([]string{"itda", "setup"}, args...))
}

// An action is a command's work, given its checked arguments. An optional one
// that was left out is "".
type action func(ctx context.Context, c *cli.Command, args []string) error

// takes checks that the arguments fit the command's ArgsUsage, in which <x> is
// required, [x] is optional and … allows more.
func takes(do action) cli.ActionFunc {
	return func(ctx context.Context, c *cli.Command) error {
		names, args := strings.Fields(c.ArgsUsage), c.Args().Slice()
		if len(args) > len(names) && !strings.HasSuffix(c.ArgsUsage, "…") {
			// It is not repeated: people try to give login a key this way.
			return usage(c, "too many arguments; the form is: %s %s", c.FullName(), c.ArgsUsage)
		}
		for i, name := range names {
			if i == len(args) {
				args = append(args, "")
			}
			if name[0] == '<' && args[i] == "" {
				return usage(c, "%s needs %s", c.FullName(), strings.TrimSuffix(name, "…"))
			}
		}
		return do(ctx, c, args)
	}
}

// with is [takes] for work in the data directory.
func (a *app) with(do func(ctx context.Context, m *setup.Manager, c *cli.Command, args []string) error) cli.ActionFunc {
	return takes(func(ctx context.Context, c *cli.Command, args []string) error {
		m, err := a.open()
		if err != nil {
			return err
		}
		return do(ctx, m, c, args)
	})
}

func examples(commands ...string) string { return "Examples:\n  " + strings.Join(commands, "\n  ") }

func option(name, usage string) cli.Flag { return &cli.StringFlag{Name: name, Usage: usage} }

func toggle(name, usage string, aliases ...string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, Aliases: aliases, HideDefault: true}
}

func jsonFlag() cli.Flag    { return toggle("json", "print JSON") }
func yesFlag() cli.Flag     { return toggle("yes", "do not ask", "y") }
func forceFlag() cli.Flag   { return toggle("force", "replace a site of the same name") }
func accountFlag() cli.Flag { return option("account", "the account's `name`, if not default") }

func consent(c *cli.Command) person.Consent {
	return person.Consent{Force: c.Bool("force"), Yes: c.Bool("yes")}
}

// atMostOne refuses options that exclude each other.
func atMostOne(c *cli.Command, flags ...string) error {
	if given := slices.DeleteFunc(flags, func(flag string) bool { return !c.IsSet(flag) }); len(given) > 1 {
		return usage(c, "--%s cannot go with --%s", given[0], given[1])
	}
	return nil
}
