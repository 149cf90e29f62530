package contain

import (
	"cmp"
	"net/url"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/itda-go/itda/browser/internal/chrome"
	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types/har"
)

const (
	watchSilence = 2 * time.Second // without an answer, after which a page has loaded
	// A watch's calls travel in one message to the caller.
	maxWatchedCalls = 200
	maxWatchedBytes = 8 << 20
)

// A watch is the record of what a page and its scripts were answered.
type watch struct {
	mu    sync.Mutex
	calls []har.Entry
	bytes int
	last  time.Time
}

// add records a call, with body if there is room for it.
func (w *watch) add(call har.Entry, body []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.last = time.Now()
	if w.bytes+len(body) <= maxWatchedBytes {
		call.Response.Body.Data = body
		w.bytes += len(body)
	}
	if len(w.calls) < maxWatchedCalls {
		w.calls = append(w.calls, call)
	}
}

func (w *watch) silence() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	return time.Since(w.last)
}

// entries returns the calls, each with the cookies of jar that go to its address.
// Interception does not show the real ones.
func (w *watch) entries(jar net.Jar) []har.Entry {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, call := range w.calls {
		if u, err := url.Parse(call.Request.URL); err == nil {
			call.Request.Header.Set("Cookie", jar.For(u, time.Now()).Header())
		}
	}
	return w.calls
}

// noteCall records the answer to a script's call, if the page is being watched.
func (r *read) noteCall(p *proto.FetchRequestPaused) {
	if r.watch == nil || !isCall(p.ResourceType) {
		return
	}
	call := r.entryOf(p)
	var body []byte
	if chrome.IsWorthCopying(call.Response, maxWatchedBytes) {
		body = chrome.AnswerBody(r.page.Session(""), p.RequestID)
	}
	r.watch.add(call, body)
}

// entryOf returns a call as its page made it, without the header that itda added.
func (r *read) entryOf(p *proto.FetchRequestPaused) har.Entry {
	call := chrome.Entry(p)
	if r.req.Credential != nil {
		call.Request.Header.Del(r.req.Credential.Header)
	}
	return call
}

// watchLoad ends the read with the page as drawn, once it has gone quiet. A long poll
// never ends, so a call that is still open holds it up only for a while.
func (r *read) watchLoad() {
	for began := time.Now(); r.ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
		busy, overdue, _ := r.activity.state()
		isQuiet := (!busy || overdue) && r.watch.silence() > watchSilence
		if document := r.lastDocument(); document != nil && (isQuiet || time.Since(began) > drawLimit) {
			r.end(cmp.Or(r.settled(), document), nil)
			return
		}
	}
}
