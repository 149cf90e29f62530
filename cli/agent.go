package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v3"

	"github.com/itda-go/itda/cli/internal/console"
	"github.com/itda-go/itda/mcp"
	"github.com/itda-go/itda/mcp/clients"
	"github.com/itda-go/itda/setup/health"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/text"
)

const (
	noClient         = "none"
	approveInBrowser = "approve-in-browser"
)

func (a *app) agentCommands() []*cli.Command {
	return []*cli.Command{{
		Name:        "mcp",
		Category:    groupConnect,
		Action:      a.serveMCP,
		Usage:       "serve the actions to an agent over stdio; `itda mcp install` connects a client",
		Description: examples("itda mcp install claude-desktop", "itda mcp --site board"),
		Flags: []cli.Flag{
			option("mode", "direct (a tool for each action) or catalog (search, describe, call); the `mode` follows the count if unset"),
			option("site", "serve only this `site`"),
			toggle("approve-in-client", "ask for approvals in the client's own forms"),
			toggle(approveInBrowser, "open a page in your browser for approvals and sign-ins"),
		},
		Commands: []*cli.Command{{
			Name:          "install",
			ArgsUsage:     "<client>",
			Usage:         "add itda to one of " + strings.Join(clients.Names(), ", "),
			Description:   examples("itda mcp install cursor", "itda mcp install vscode --site board --dry-run"),
			Flags:         []cli.Flag{toggle("dry-run", "show the new settings, and write nothing")},
			ShellComplete: func(context.Context, *cli.Command) { a.suggest(clients.Names()) },
			Action:        takes(a.installInClient),
		}},
	}}
}

func (a *app) serveMCP(ctx context.Context, c *cli.Command) error {
	if c.Args().Present() {
		return unknownCommand(ctx, c)
	}
	m, err := a.open()
	if err != nil {
		return err
	}
	signal.Ignore(syscall.SIGPIPE) // a client that dies must not take a change in flight with it
	if a.in.IsTerminal() {
		a.err.Line("Serving MCP on standard input. To connect a client, press Ctrl-C and run `itda mcp install <client>`.")
	}
	options := mcp.Options{Mode: c.String("mode"), Site: c.String("site"), ApproveInClient: c.Bool("approve-in-client")}
	if c.Bool(approveInBrowser) {
		page, err := a.newPage(m)
		if err != nil {
			return err
		}
		defer page.Close()
		options.Page = page
	}
	return mcp.Serve(ctx, m, options, a.Stdin, a.Stdout)
}

// installInClient offers the page too, unless the person has said where they approve.
func (a *app) installInClient(ctx context.Context, c *cli.Command, args []string) error {
	req := clients.Request{Client: args[0], Args: serverArgs(c), DryRun: c.Bool("dry-run")}
	offersPage := !c.IsSet(approveInBrowser) && !c.IsSet("approve-in-client") && !req.DryRun
	canAsk := a.in.IsTerminal() && slices.Contains(clients.Names(), req.Client)
	if offersPage && canAsk {
		const question = "Open a page in your browser when a change waits, so that you need no terminal?"
		agreed, err := a.in.Confirm(ctx, question, true)
		if err != nil {
			return err
		}
		if agreed {
			req.Args = append(req.Args, "--"+approveInBrowser)
		}
	}
	err := a.connect(req, a.out)
	if err == nil && offersPage && !canAsk {
		a.mentionPage(req)
	}
	return err
}

func (a *app) mentionPage(req clients.Request) {
	command := remedy.Run("mcp install").With(req.Client).With(req.Args...).With("--" + approveInBrowser)
	a.err.Linef("To approve changes in your browser, with no terminal, %s.", command)
}

func serverArgs(c *cli.Command) []string {
	var args []string
	for _, flag := range []string{"mode", "site"} {
		if c.IsSet(flag) {
			args = append(args, "--"+flag, c.String(flag))
		}
	}
	for _, flag := range []string{"approve-in-client", approveInBrowser} {
		if c.Bool(flag) {
			args = append(args, "--"+flag)
		}
	}
	return args
}

func (a *app) computer() clients.Computer {
	home := a.getenv("HOME")
	if runtime.GOOS == "windows" {
		home = a.getenv("USERPROFILE")
	}
	dir, _ := os.Getwd() // "" is the working folder too
	return clients.Computer{Home: home, Dir: dir, OS: runtime.GOOS, Environ: a.Environ}
}

// connect adds itda to a client, and says so on out.
func (a *app) connect(req clients.Request, out *console.Stream) error {
	req.Executable = a.Executable
	r, err := a.computer().Install(req)
	switch {
	case err != nil:
		return err
	case r.Outcome == clients.Manual:
		a.err.Linef("To connect %s, run:", r.Title)
		out.Line(r.Command)
	case req.DryRun:
		a.err.Linef("%s would be:", r.Path)
		out.Text(string(text.FromFile(r.Content)))
	case r.Outcome == clients.Unchanged:
		out.Linef("%s already has itda, in %s; nothing changed.", r.Title, r.Path)
	default:
		out.Line(console.Good.Of("Connected "+r.Title), " in ", r.Path, ". Restart it to see the tools.")
		if r.Backup != "" {
			a.err.Linef("The file as it was is %s.", r.Backup)
		}
	}
	if len(r.LeftOut) > 0 {
		a.err.Linef("Not passed on, because they hold secrets: %s.", strings.Join(r.LeftOut, ", "))
	}
	return nil
}

func checkClient(name string) error {
	known := append(clients.Names(), noClient)
	if name == "" || slices.Contains(known, name) {
		return nil
	}
	return types.Errorf(types.BadRequest, "there is no client %q%s", name, text.DidYouMean(name, known)).
		Fix("choose one of %s", strings.Join(known, ", "))
}

// offerClient connects the named client after a setup, or asks about those that
// are here. The site is saved by now, so a failure is only reported.
func (a *app) offerClient(ctx context.Context, name string, yes bool) {
	if survey := a.computer().Survey(); name == "" && !slices.ContainsFunc(survey, func(s clients.Status) bool { return s.Connected }) {
		for _, client := range survey {
			if name == "" && client.Installed && !yes && a.in.IsTerminal() {
				if agreed, _ := a.in.Confirm(ctx, fmt.Sprintf("Connect %s to itda?", client.Title), false); agreed {
					name = client.Name
				}
			}
		}
		if name == "" {
			a.err.Linef("Connect your agent with `itda mcp install <%s>`.", strings.Join(clients.Names(), "|"))
		}
	}
	if name != "" && name != noClient {
		if err := a.connect(clients.Request{Client: name}, a.err); err != nil {
			a.report(types.AsError(err))
			return
		}
		a.mentionPage(clients.Request{Client: name})
	}
}

func (a *app) examineClients() []health.Finding {
	var findings []health.Finding
	for _, client := range a.computer().Survey() {
		f := health.Finding{
			Subject: client.Title,
			Status:  health.Notice,
			Remedy:  "run `itda mcp install " + client.Name + "`",
		}
		_, missing := os.Stat(client.Executable)
		switch {
		case client.Problem != "":
			f.Detail, f.Remedy = client.Problem, "correct "+client.Path
		case client.Connected && missing != nil && strings.ContainsAny(client.Executable, `/\`):
			f.Detail = "starts " + client.Executable + ", which is gone"
		case client.Connected:
			f.Status, f.Detail, f.Remedy = health.Fine, "connected in "+client.Path, ""
		default:
			continue
		}
		findings = append(findings, f)
	}
	if findings == nil {
		return []health.Finding{{
			Subject: "clients",
			Status:  health.Notice,
			Detail:  "no MCP client is connected",
			Remedy:  "run `itda mcp install <client>`",
		}}
	}
	return findings
}
