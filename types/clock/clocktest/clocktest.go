// Package clocktest provides a clock for tests, which skips its waits.
package clocktest

import (
	"context"
	"sync/atomic"
	"time"
)

// A Clock runs with the system's, but jumps over each Sleep. The zero value is
// ready to use.
type Clock struct{ ahead atomic.Int64 }

// Now returns the system's time plus all that was skipped.
func (c *Clock) Now() time.Time { return time.Now().Add(c.Skipped()) }

// Sleep skips d.
func (c *Clock) Sleep(ctx context.Context, d time.Duration) error {
	c.Advance(max(d, 0))
	return ctx.Err()
}

// Advance moves the clock by d, backwards if d is negative.
func (c *Clock) Advance(d time.Duration) { c.ahead.Add(int64(d)) }

// Skipped returns how far the clock has moved from the system's.
func (c *Clock) Skipped() time.Duration { return time.Duration(c.ahead.Load()) }
