package cli

import (
	"context"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
)

// interrupts gives Ctrl-C to the step that asks for it, and otherwise ends the command.
type interrupts struct {
	step atomic.Pointer[context.CancelFunc]
}

// watch returns a context that ends at the first signal that no step takes.
func (i *interrupts) watch() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		defer cancel()
		defer signal.Stop(signals) // a further interrupt ends the process at once
		for <-signals == os.Interrupt {
			endStep := i.step.Swap(nil)
			if endStep == nil {
				return
			}
			(*endStep)()
		}
	}()
	return ctx
}

// UntilInterrupt returns a context that ends at the next Ctrl-C.
func (i *interrupts) UntilInterrupt(ctx context.Context) (context.Context, func()) {
	step, cancel := context.WithCancel(ctx)
	i.step.Store(&cancel)
	return step, func() {
		i.step.Store(nil)
		cancel()
	}
}
