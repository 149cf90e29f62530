// Package person is how setup talks to whoever started the work.
//
// Implement [Person] to be told of progress, and [Terminal] to be asked as well.
package person

import (
	"context"
	"fmt"

	"github.com/itda-go/itda/types"
)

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

// Consent is what a person has agreed to beforehand.
type Consent struct {
	Force bool // replace a site of the same name
	Yes   bool // do not ask; this never allows a private host or keeps a recorded sign-in
}

// Tell formats a finding and reports it to p.
func Tell(p Person, format string, args ...any) { p.Tell(fmt.Sprintf(format, args...)) }

// Agrees asks a [Terminal]. Anyone else cannot be asked, and so does not agree.
func Agrees(ctx context.Context, p Person, question string, usually bool) (bool, error) {
	if t, ok := p.(Terminal); ok {
		return t.Confirm(ctx, question, usually)
	}
	return false, nil
}

// Proceed returns declined if p is a [Terminal] who is asked and says no. With
// yes, nobody is asked.
func Proceed(ctx context.Context, p Person, yes bool, question string, usually bool) error {
	t, canAsk := p.(Terminal)
	if yes || !canAsk {
		return nil
	}
	agreed, err := t.Confirm(ctx, question, usually)
	if err == nil && !agreed {
		return types.Errorf(types.Declined, "you said no, so nothing was changed").
			Fix("run the command again if you change your mind")
	}
	return err
}

// Enter returns a channel that is closed when a [Terminal] presses Enter. For
// anyone else it is nil.
func Enter(ctx context.Context, p Person) <-chan struct{} {
	if t, ok := p.(Terminal); ok {
		return t.Enter(ctx)
	}
	return nil
}
