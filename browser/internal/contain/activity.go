package contain

import (
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/go-rod/rod/lib/proto"

	"github.com/itda-go/itda/browser/internal/chrome"
)

// patience is how long a page may stay busy before it is looked at anyway: a
// long poll never ends.
const patience = 5 * time.Second

// An activity follows what a page is waiting for.
type activity struct {
	mu       sync.Mutex
	loading  bool
	pending  map[proto.NetworkRequestID]*proto.NetworkRequestWillBeSent
	began    time.Time       // when the document was asked for
	answered map[string]bool // the shapes of the calls answered since began, if a watch leaves polls out
	changed  time.Time
	changes  int // counts the events that may change the page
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
	} else if sent, ok := chrome.As[proto.NetworkRequestWillBeSent](e); ok && drawsPage(&sent) && !a.isPoll(&sent) {
		a.pending[sent.RequestID] = &sent
	} else if answer, ok := chrome.As[proto.NetworkResponseReceived](e); ok && a.pending[answer.RequestID] != nil {
		a.noteAnswer(answer.RequestID)
	} else if done, ok := chrome.As[proto.NetworkLoadingFinished](e); ok && a.pending[done.RequestID] != nil {
		delete(a.pending, done.RequestID)
	} else if failed, ok := chrome.As[proto.NetworkLoadingFailed](e); ok && a.pending[failed.RequestID] != nil {
		a.noteAnswer(failed.RequestID)
		delete(a.pending, failed.RequestID)
	} else {
		return
	}
	a.changes++
	a.changed = time.Now()
}

// restart has a watched page begin anew, after a step.
func (a *activity) restart() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.began, a.changed, a.answered = time.Now(), time.Now(), map[string]bool{}
	clear(a.pending)
}

// isPoll reports whether a watched page asks again after an answer, as one that never
// goes quiet does. Calls that are made together, such as for numbered parts, are no poll.
func (a *activity) isPoll(sent *proto.NetworkRequestWillBeSent) bool {
	return isCall(sent.Type) && a.answered[shapeOf(sent)]
}

func (a *activity) noteAnswer(id proto.NetworkRequestID) {
	if a.answered != nil {
		a.answered[shapeOf(a.pending[id])] = true
	}
}

// shapeOf leaves out numbers, since a poll often carries the time.
func shapeOf(sent *proto.NetworkRequestWillBeSent) string {
	return strings.Join(strings.FieldsFunc(sent.Request.URL+sent.Request.PostData, unicode.IsDigit), "")
}

// isQuiet reports whether the page has done nothing for some time. A long poll never
// ends, so a call that is still open holds it up only for a while.
func (a *activity) isQuiet(some time.Duration) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, sent := range a.pending {
		if !isCall(sent.Type) { // its code
			return false
		}
	}
	if a.loading || len(a.pending) > 0 {
		some = patience
	}
	return time.Since(a.changed) > some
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

// stir has the quiet begin anew.
func (a *activity) stir() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.changed = time.Now()
}
