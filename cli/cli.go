// Package cli is the itda command.
//
// [Main] is the whole program, and [Run] one command of it. This is the only
// package that prompts, prints, exits or reads the environment; what a command
// does is in packages setup and runtime.
package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/itda-go/itda/browser"
	"github.com/itda-go/itda/browser/worker"
	"github.com/itda-go/itda/cli/internal/console"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/vault/keyring"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock"
)

// A System is all that a command knows of the world.
type System struct {
	Args           []string // without the program's name
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Environ        []string    // as from os.Environ; of two settings of a name, the later counts
	Executable     string      // a program that calls Main, to run helper processes with
	Clock          clock.Clock // the computer's if nil
}

// softMemoryLimit has garbage collected early, so that the largest inputs fit in 512 MB.
const softMemoryLimit = 350 << 20

// Main runs the command that the process was started with, and exits.
func Main() {
	growStack(0)
	browser.Serve()
	if len(os.Args) > 1 && os.Args[1] == keyring.Arg {
		os.Exit(keyring.Serve(os.Stdin, os.Stdout))
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softMemoryLimit)
	}
	executable, _ := os.Executable() // without it, only the helpers fail
	a := newApp(System{os.Args[1:], os.Stdin, os.Stdout, os.Stderr, os.Environ(), executable, nil})
	// The database stays open: all is committed, and closing it would cost a third of a call.
	os.Exit(a.run(a.interrupts.watch()))
}

// growStack takes the stack that a command needs while there is little on it. To move
// a deep one, Go reads the tables of each function on it: a megabyte of memory in all.
//
//go:noinline
func growStack(index int) byte {
	var frame [32 << 10]byte
	return frame[index]
}

// Run runs one command, and returns its exit status.
func Run(ctx context.Context, sys System) int {
	a := newApp(sys)
	status := a.run(ctx)
	if a.manager != nil {
		_ = a.manager.Close()
	}
	return status
}

// An app is one run of a command.
type app struct {
	System
	out, err   *console.Stream
	in         *console.Input
	json       bool
	hidesWaits bool
	interrupts interrupts
	manager    *setup.Manager // nil until a command needs it
}

func newApp(sys System) *app {
	if sys.Stdin == nil {
		sys.Stdin = strings.NewReader("")
	}
	a := &app{System: sys, json: slices.Contains(sys.Args, "--json")}
	colour := a.getenv("NO_COLOR") == "" && a.getenv("TERM") != "dumb"
	a.out, a.err = console.NewStream(sys.Stdout, colour), console.NewStream(sys.Stderr, colour)
	a.in = console.NewInput(sys.Stdin, a.prompts())
	return a
}

// prompts returns the stream for what a person must see to answer a question.
func (a *app) prompts() *console.Stream {
	if a.out.IsTerminal() && !a.err.IsTerminal() {
		return a.out
	}
	return a.err
}

func (a *app) getenv(name string) string {
	for _, setting := range slices.Backward(a.Environ) {
		if key, value, _ := strings.Cut(setting, "="); key == name {
			return value
		}
	}
	return ""
}

// exitWith ends a command that has said all there is to say.
type exitWith int

func (exitWith) Error() string { return "the command has reported its own result" }

// run is the one place where errors become output and an exit status.
func (a *app) run(ctx context.Context) int {
	err := a.command().Run(ctx, append([]string{"itda"}, a.Args...))
	a.err.Clear()
	if status, ok := errors.AsType[exitWith](err); ok || err == nil {
		return int(status)
	}
	e := types.AsError(err)
	if !a.json || a.out.JSON(e) != nil {
		a.report(e)
	}
	return e.Code.Exit()
}

func (a *app) report(e *types.Error) {
	if e.Data != nil { // how each item stands
		a.out.Text(string(console.Indent(e.Data)))
	}
	a.err.Line(console.Bad.Of("error["+string(e.Code)+"]"), ": ", e.Message)
	for _, issue := range e.Issues {
		if len(e.Issues) > 1 {
			a.err.Line("  problem: ", issue)
		}
	}
	if e.SiteMessage != "" {
		a.err.Line("  the site says: ", e.SiteMessage)
	}
	if e.Inputs != nil {
		a.err.Line("  the site's answer names: ", strings.Join(e.Inputs, ", "))
	}
	if e.Reclassified != "" {
		a.err.Line("  declared a read, but: ", e.Reclassified)
	}
	if e.OutcomeCheck != nil {
		a.err.Line("  outcome check: ", e.OutcomeCheck.Result)
	}
	if e.PreviousOutcome != "" {
		a.err.Line("  this change was sent before; its outcome: ", e.PreviousOutcome)
	}
	a.err.Line("  ", console.Bold.Of("fix"), ": ", e.Remedy)
}

func (a *app) config() (setup.Config, error) {
	config, err := runtime.FromEnv(a.getenv)
	installed := browser.Installed{Home: config.Home, Path: a.getenv("ITDA_BROWSER"), Helper: a.Executable}
	config.Clock, config.Browser, config.Secrets.Keyring = a.Clock, worker.New(installed, config.CAFile), keyring.New(a.Executable)
	if !a.hidesWaits {
		config.Waiting = func(reason string) { a.err.Status("Waiting for " + reason + "…") }
	}
	return setup.Config{
		Runtime:       config,
		Browser:       installed,
		NPMRegistry:   a.npmRegistry,
		Environ:       a.Environ,
		OpenInBrowser: a.openInBrowser,
	}, err
}

// open opens the data directory.
func (a *app) open() (*setup.Manager, error) {
	if a.manager != nil {
		return a.manager, nil
	}
	config, err := a.config()
	if err != nil {
		return nil, err
	}
	if a.manager, err = setup.Open(config); err != nil {
		return nil, err
	}
	return a.manager, nil
}

func (a *app) npmRegistry(ctx context.Context) string {
	for _, name := range []string{"NPM_CONFIG_REGISTRY", "npm_config_registry"} {
		if registry := a.getenv(name); registry != "" {
			return registry
		}
	}
	npm := exec.CommandContext(ctx, "npm", "config", "get", "registry", "--no-update-notifier")
	npm.Env = a.Environ
	registry, _ := npm.Output() // no npm, no registry
	return strings.TrimSpace(string(registry))
}
