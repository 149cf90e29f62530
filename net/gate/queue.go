package gate

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
)

// A queue puts those who wait for one site in the order they came.
//
// Each has a place: a file in dir, named for its arrival and locked while it
// waits, so that a dead process is passed at once. The queue gives only the order.
// The site's own lock keeps turns apart, whatever happens to these files.
type queue struct{ dir string }

type arrivalKey struct{}

// Arrived returns a context under which the first turn is queued for as of now. A
// call then loses no place by the work that it does before its request.
func Arrived(ctx context.Context) context.Context {
	var arrival atomic.Int64
	arrival.Store(time.Now().UnixNano())
	return context.WithValue(ctx, arrivalKey{}, &arrival)
}

// arrivalOf goes by the system's clock, which is the one that processes share.
func arrivalOf(ctx context.Context) int64 {
	if noted, ok := ctx.Value(arrivalKey{}).(*atomic.Int64); ok {
		if arrival := noted.Swap(0); arrival != 0 {
			return arrival
		}
	}
	return time.Now().UnixNano()
}

// wait takes lock, after all who came earlier have had it.
func (q queue) wait(ctx context.Context, lock *flock.Flock) error {
	place := fmt.Sprintf("%020d-%08x", arrivalOf(ctx), rand.Uint32())
	hasJoined := false
	for ctx.Err() == nil {
		ahead := q.nextAhead(place)
		if ahead == "" {
			if isTaken, err := lock.TryLock(); isTaken || err != nil {
				return err
			}
		}
		if !hasJoined { // a request that need not wait writes nothing
			hasJoined = true
			defer q.join(ctx, place)()
		}
		pause(ctx)
		for ahead != "" && q.isHeld(ahead) && ctx.Err() == nil {
			pause(ctx)
		}
	}
	return ctx.Err()
}

func pause(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(lockPoll):
	}
}

// join takes a place until leave is called. If that fails, as on a full disk, later
// arrivals may go first.
func (q queue) join(ctx context.Context, place string) (leave func()) {
	file := flock.New(filepath.Join(q.dir, place))
	if os.MkdirAll(q.dir, 0o700) == nil {
		_, _ = file.TryLockContext(ctx, time.Millisecond) // another may be looking at it
	}
	return func() {
		_ = file.Close()
		_ = os.Remove(file.Path())
	}
}

// nextAhead returns the nearest place before this one in which someone waits, or "".
func (q queue) nextAhead(place string) string {
	entries, _ := os.ReadDir(q.dir) // there is none until someone has had to wait
	for _, entry := range slices.Backward(entries) {
		if entry.Name() >= place {
			continue
		}
		if q.isHeld(entry.Name()) {
			return entry.Name()
		}
		// A new place is unlocked for a moment, so only an old one is known to be a dead process's.
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > longestQueue {
			_ = os.Remove(filepath.Join(q.dir, entry.Name()))
		}
	}
	return ""
}

func (q queue) isHeld(place string) bool {
	file := flock.New(filepath.Join(q.dir, place), flock.SetFlag(os.O_RDONLY))
	defer file.Close()
	isFree, err := file.TryRLock()
	return !isFree && err == nil
}
