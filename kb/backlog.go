package kb

import (
	"sync"
	"time"

	"github.com/itda-go/itda/types"
)

// recordDelay is long enough for an answer to reach its caller first.
const recordDelay = 100 * time.Millisecond

// A backlog holds the tries that are still to be written.
type backlog struct {
	mu    sync.Mutex
	tries []types.Try
	timer *time.Timer // nil while tries are written at once
}

// RecordLater has [Base.Record] return at once and write a moment later, so that
// a server's answers do not wait for its statistics. b's own methods see every try
// all the same. stop writes what is left, and must be called before the database closes.
func (b *Base) RecordLater() (stop func()) {
	b.backlog.setTimer(time.AfterFunc(recordDelay, b.catchUp))
	return func() {
		b.backlog.setTimer(nil)
		b.catchUp()
	}
}

// catchUp returns once all tries so far are written.
func (b *Base) catchUp() {
	b.writing.Lock()
	defer b.writing.Unlock()
	if tries := b.backlog.take(); len(tries) > 0 {
		b.record(tries...)
	}
}

func (l *backlog) setTimer(timer *time.Timer) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.timer = timer
}

// add reports whether t will be written later.
func (l *backlog) add(t types.Try) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.timer == nil {
		return false
	}
	if len(l.tries) == 0 {
		l.timer.Reset(recordDelay)
	}
	l.tries = append(l.tries, t)
	return true
}

func (l *backlog) take() (tries []types.Try) {
	l.mu.Lock()
	defer l.mu.Unlock()
	tries, l.tries = l.tries, nil
	return tries
}
