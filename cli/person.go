package cli

import (
	"fmt"
	"slices"

	"github.com/itda-go/itda/cli/internal/console"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
)

// A reader is a person who is shown progress and cannot be asked.
type reader struct {
	notes    *console.Stream
	indented bool // under a step
	traces   bool
}

func (r *reader) Step(n, of int, doing string) {
	r.indented = true
	r.notes.Line(console.Faint.Of(fmt.Sprintf("[%d/%d] ", n, of)), console.Bold.Of(doing))
}

func (r *reader) Tell(line string) {
	if r.indented {
		line = "      " + line
	}
	r.notes.Line(line)
}

func (r *reader) Traces() bool { return r.traces }

// A typist is a person at a terminal.
type typist struct {
	*reader
	*console.Input
	*interrupts
}

func (a *app) person() person.Person {
	if a.in.IsTerminal() {
		return a.terminal()
	}
	return a.reader(a.err)
}

func (a *app) reader(notes *console.Stream) *reader {
	return &reader{notes: notes, traces: slices.Contains(a.Args, "--trace")}
}

// terminal returns the person who is typing; see needTerminal.
func (a *app) terminal() person.Terminal { return typist{a.reader(a.prompts()), a.in, &a.interrupts} }

// needTerminal refuses what only a person may do, unless one is typing.
func (a *app) needTerminal(what string) error {
	if a.in.IsTerminal() {
		return nil
	}
	return types.Errorf(types.BadRequest, "%s needs a terminal, and piped input is not a person", what).
		Fix("ask the person to run this command in a terminal")
}
