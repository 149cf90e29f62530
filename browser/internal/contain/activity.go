package contain

import (
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/itda-go/itda/browser/internal/chrome"
)

// patience is how long a page may stay busy before it is looked at anyway: a
// long poll never ends.
const patience = 5 * time.Second

// An activity follows what a page is waiting for.
type activity struct {
	mu      sync.Mutex
	loading bool
	pending map[proto.NetworkRequestID]bool
	began   time.Time // when the document was asked for
	changes int       // counts the events that may change the page
}

func (a *activity) notice(e chrome.Event, top proto.PageFrameID) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if start, ok := chrome.As[proto.PageFrameStartedLoading](e); ok && start.FrameID == top {
		a.loading, a.began = true, time.Now()
	} else if stop, ok := chrome.As[proto.PageFrameStoppedLoading](e); ok && stop.FrameID == top {
		a.loading = false
	} else if moved, ok := chrome.As[proto.PageFrameNavigated](e); ok && moved.Frame.ID == top {
		clear(a.pending)
	} else if sent, ok := chrome.As[proto.NetworkRequestWillBeSent](e); ok && drawsPage(&sent) {
		a.pending[sent.RequestID] = true
	} else if done, ok := chrome.As[proto.NetworkLoadingFinished](e); ok && a.pending[done.RequestID] {
		delete(a.pending, done.RequestID)
	} else if failed, ok := chrome.As[proto.NetworkLoadingFailed](e); ok && a.pending[failed.RequestID] {
		delete(a.pending, failed.RequestID)
	} else {
		return
	}
	a.changes++
}

// drawsPage leaves out a worker's script, whose end the page is not told of.
func drawsPage(sent *proto.NetworkRequestWillBeSent) bool {
	return sent.LoaderID != "" && (isCall(sent.Type) || sent.Type == proto.NetworkResourceTypeScript)
}

func isCall(kind proto.NetworkResourceType) bool {
	return kind == proto.NetworkResourceTypeXHR || kind == proto.NetworkResourceTypeFetch
}

// state reports whether the page waits for something, whether it has had its
// time, and a number that changes when it does anything.
func (a *activity) state() (busy, overdue bool, changes int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.loading || len(a.pending) > 0, time.Since(a.began) > patience, a.changes
}
