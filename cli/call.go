package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

func (a *app) callingCommands() []*cli.Command {
	return []*cli.Command{{
		Name:          "ls",
		Aliases:       []string{"list"},
		Category:      groupCall,
		ArgsUsage:     "[site]",
		Action:        a.with(a.list),
		ShellComplete: a.completeSites,
		Usage:         "list the sites and their actions",
		Description:   examples("itda ls", "itda ls board --json"),
		Flags:         []cli.Flag{jsonFlag()},
	}, {
		Name:          "describe",
		Category:      groupCall,
		ArgsUsage:     "<site[.action]>",
		Action:        a.with(a.describe),
		ShellComplete: a.completeCall,
		Usage:         "show what an action takes and returns",
		Description:   examples("itda describe board", "itda describe board.list-notices"),
		Flags:         []cli.Flag{jsonFlag()},
	}, {
		Name:          "call",
		Category:      groupCall,
		ArgsUsage:     "<site.action> [--<input> <value>]…",
		Action:        a.call,
		ShellComplete: a.completeCall,
		Usage:         "run a read, or send an approved change",
		Description: examples(
			"itda call board.list-notices --q lunch --fields id,title",
			"itda call board.create-notice --title Lunch",
			"itda call board.create-notice --approval <id>",
		),
		SkipFlagParsing: true, // most of its options are the action's inputs
		Flags: []cli.Flag{
			option("args", "the inputs as one JSON `object`"),
			accountFlag(),
			option("approval", "the `id` that a person has approved"),
			option("next", "the `handle` of the rest"),
			option("fields", "keep only these comma-separated `paths` of each record"),
			option("pages", "join this `many` pages of a list"),
			option("jq", "filter the data with this jq `program`"),
			option("find", "keep, of long texts, the passages that hold these `words`"),
			toggle("text", "add a file's text"),
			option("edits", "change passages of a text: a JSON `list` of {input, old, new}"),
			option("confirm", "say yes if the site asks this `question` before it takes a form"),
			option("each", "call it for each of a JSON `list` of input objects, under one approval"),
			option("wait", "wait these `seconds` for the person's answer, and send on a yes"),
			option("out", "save the file, or the data, in this `folder`"),
			jsonFlag(),
		},
	}, a.readCommand()}
}

func (a *app) call(ctx context.Context, c *cli.Command) error {
	args := c.Args().Slice()
	if len(args) > 0 && (args[0] == "--help" || args[0] == "-h") {
		return cli.ShowSubcommandHelp(c)
	}
	m, err := a.open()
	if err != nil {
		return err
	}
	line := callLine{command: c, manager: m, req: runtime.Request{Inputs: map[string]any{}, Progress: a.err.Progress}}
	if err := line.parse(ctx, args); err != nil {
		return err
	}
	if a.json = line.json; line.help {
		return a.describe(ctx, m, c, []string{line.req.Action})
	}
	line.req.BeforeItem = func(number, total int) { a.err.Status(fmt.Sprintf("Item %d of %d", number, total)) }
	line.req.BeforeWait = func(id string) bool {
		a.err.Linef("Waiting for a person to %s in another terminal.", remedy.Approve(id))
		return true
	}
	result, err := m.Runtime().Call(ctx, line.req)
	if a.err.Clear(); err != nil {
		return err
	}
	if a.json {
		return a.out.JSON(result)
	}
	a.showResult(result)
	return nil
}

// A callLine is the arguments of `itda call`.
type callLine struct {
	command    *cli.Command
	manager    *setup.Manager
	req        runtime.Request
	json, help bool
}

func (l *callLine) parse(ctx context.Context, args []string) error {
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		name, isOption := strings.CutPrefix(arg, "--")
		name, value, hasValue := strings.Cut(name, "=")
		switch {
		case arg == "--json":
			l.json = true
			continue
		case arg == "--help" || arg == "-h":
			l.help = true
			continue
		case !isOption && l.req.Action == "":
			l.req.Action = arg
			continue
		case !isOption:
			return usage(l.command, "%q belongs to no option; write --<input> <value>, with quotes around a value that has spaces", text.Line(arg, 40))
		case hasValue:
		case len(args) > 0 && !strings.HasPrefix(args[0], "--"):
			value, args = args[0], args[1:]
		case l.isSwitch(ctx, name):
			value = "true"
		case len(args) > 0 && strings.ContainsAny(args[0], " \n"), len(args) > 0 && strings.Trim(args[0], "-") == "":
			value, args = args[0], args[1:]
		default:
			return usage(l.command, "--%s needs a value; write one that starts with -- as --%[1]s=<value>", name)
		}
		if err := l.set(name, value); err != nil {
			return err
		}
	}
	if l.req.Action == "" {
		return usage(l.command, "itda call needs <site>.<action>; `itda ls` lists them")
	}
	return nil
}

// isSwitch reports whether --name may stand without a value. An unknown name may,
// so that the call can say which input was meant.
func (l *callLine) isSwitch(ctx context.Context, name string) bool {
	_, op, err := l.manager.Sites().Action(ctx, l.req.Action)
	if err != nil || !spec.IsInputName(name) {
		return spec.IsInputName(name)
	}
	takesValue := func(in spec.Input) bool { return in.Name == name && in.Type != spec.Bool }
	return !slices.ContainsFunc(append(op.CallerInputs(), runtime.Options(op)...), takesValue)
}

func (l *callLine) set(name, value string) error {
	switch name {
	case "account":
		l.req.Account = value
	case "approval":
		l.req.Approval = value
	case "next":
		l.req.Next = value
	case "out":
		l.req.Out = value
	case "fields":
		l.req.Fields = append(l.req.Fields, strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' })...)
	case "args":
		var object jsontree.Object
		if err := object.UnmarshalJSON(text.FromFile([]byte(value))); err != nil {
			return types.Errorf(types.BadRequest, "--args is not a JSON object: %w", err).
				Fix(`write it like --args '{"q": "lunch"}'`)
		}
		for _, m := range object {
			l.add(m.Key, m.Value)
		}
	default:
		l.add(name, jsontree.String(value))
	}
	return nil
}

// add gives an input a value. An input that is given again becomes a list.
func (l *callLine) add(name string, value jsontree.Value) {
	if earlier, given := l.req.Inputs[name].(jsontree.Value); given {
		list, isList := earlier.(jsontree.Array)
		if !isList {
			list = jsontree.Array{earlier}
		}
		value = append(list, value)
	}
	l.req.Inputs[name] = value
}
