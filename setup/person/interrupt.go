package person

import "context"

// An Interrupter is a [Terminal] who can cut one long step short, as with Ctrl-C,
// and leave the rest of the work running.
type Interrupter interface {
	// UntilInterrupt returns a context that ends at the person's next interrupt.
	// Once stop is called, an interrupt means again what it did before.
	UntilInterrupt(ctx context.Context) (step context.Context, stop func())
}

// UntilInterrupt is [Interrupter.UntilInterrupt] for any Person. For one who cannot
// interrupt, the context ends only with ctx or stop.
func UntilInterrupt(ctx context.Context, p Person) (step context.Context, stop func()) {
	if i, ok := p.(Interrupter); ok {
		return i.UntilInterrupt(ctx)
	}
	return context.WithCancel(ctx)
}

// A Tracer is a [Person] who may want to be told of each request, and why each
// link was opened or left.
type Tracer interface{ Traces() bool }

// Trace tells p a line about a request, if p is a [Tracer] who wants that.
func Trace(p Person, line string) {
	if tracer, ok := p.(Tracer); ok && tracer.Traces() {
		p.Tell("trace: " + line)
	}
}
