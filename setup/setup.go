// Package setup looks after a site's life: where its definition comes from, how
// it is signed in to, whether it still works, and its removal.
//
// [Open] a [Manager], and start with [Manager.Setup], which turns one address
// into working actions. The command line and the MCP server call the same
// methods, and differ only in the [Person] that they pass.
package setup

import (
	"context"
	"fmt"

	"github.com/itda-go/itda/browser"
	"github.com/itda-go/itda/kb"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
)

// Config sets up a [Manager].
type Config struct {
	Runtime runtime.Config
	Browser browser.Installed // for the windows that a person signs in to or records in
	// NPMRegistry, if set, returns the address of the person's npm registry, or "".
	NPMRegistry func(context.Context) string
	// Environ is the environment that Runtime came from; see [Manager.CheckUnclaimed].
	Environ []string
}

// A Manager is a runtime with the knowledge base attached.
type Manager struct {
	*runtime.Runtime
	KB *kb.Base

	browser     browser.Installed
	npmRegistry func(context.Context) string
	environ     []string
}

// Open opens the data directory, and creates it if need be.
func Open(config Config) (*Manager, error) {
	rt, err := runtime.Open(config.Runtime)
	if err != nil {
		return nil, err
	}
	base, err := kb.Open(rt.DB, effectOf)
	if err != nil {
		_ = rt.Close()
		return nil, err
	}
	rt.Recorder = base
	return &Manager{rt, base, config.Browser, config.NPMRegistry, config.Environ}, nil
}

func effectOf(op *spec.Operation) types.Effect { return policy.ClassifyAction(op).Effect }

func isRead(op *spec.Operation) bool { return effectOf(op) == types.Read }

// A Person is told how long work is going.
type Person interface {
	// Step announces the nth of several steps.
	Step(n, of int, doing string)
	// Tell reports a finding. It may hold a site's title, but no record or secret.
	Tell(line string)
}

// A Terminal is a [Person] who can also be asked. Only one can let a site reach a
// private host or keep a recorded sign-in. For any other Person, work that would
// ask first shows its review and goes on.
type Terminal interface {
	Person
	// Confirm asks a question; usually is the answer that Enter alone gives.
	Confirm(ctx context.Context, question string, usually bool) (bool, error)
	// Ask asks for one line of text.
	Ask(ctx context.Context, prompt string) (string, error)
	// Enter returns a channel that is closed when the person presses Enter.
	Enter(ctx context.Context) <-chan struct{}
}

func tell(p Person, format string, args ...any) { p.Tell(fmt.Sprintf(format, args...)) }

// agrees asks a Terminal, and takes anyone else's answer to be otherwise.
func agrees(ctx context.Context, p Person, question string, usually, otherwise bool) (bool, error) {
	if t, ok := p.(Terminal); ok {
		return t.Confirm(ctx, question, usually)
	}
	return otherwise, nil
}

// proceed returns declined if the person is asked and says no.
func proceed(ctx context.Context, p Person, yes bool, question string, usually bool) error {
	if yes {
		return nil
	}
	agreed, err := agrees(ctx, p, question, usually, true)
	if err == nil && !agreed {
		return types.Errorf(types.Declined, "you said no, so nothing was changed").Fix("run the command again if you change your mind")
	}
	return err
}

// enter returns what ends a visit to the browser besides closing its window.
func enter(ctx context.Context, p Person) <-chan struct{} {
	if t, ok := p.(Terminal); ok {
		return t.Enter(ctx)
	}
	return nil
}
