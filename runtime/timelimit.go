package runtime

import (
	"time"

	"github.com/itda-go/itda/types/clock"
)

// stepMargin is kept free at the end of a time limit, for a step that is slower
// than those before it.
const stepMargin = 2 * time.Second

// steps keeps work that can go on at the next call within [Request.AnswerBy]. It
// never interrupts a step, since a change that has left must be seen to its end.
type steps struct {
	clock   clock.Clock
	end     time.Time // zero for no limit
	last    time.Time // when the step before began
	longest time.Duration
}

func (c *call) newSteps() *steps { return &steps{clock: c.Clock, end: c.req.AnswerBy} }

// mayBegin reports whether there is time for one more step. Call it before each.
// The first always begins, so that every call gets somewhere.
func (s *steps) mayBegin() bool {
	now, before := s.clock.Now(), s.last
	s.last = now
	if before.IsZero() || s.end.IsZero() {
		return true
	}
	s.longest = max(s.longest, now.Sub(before))
	return now.Add(s.longest + stepMargin).Before(s.end)
}
