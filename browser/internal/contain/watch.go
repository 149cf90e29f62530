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

// stir has the silence begin anew.
func (w *watch) stir() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.last = time.Now()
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

// scrollDown goes to the end of the page, and says whether that moved it.
const scrollDown = `scrollTo({top: 1e9, behavior: "instant"}), String(scrollY > 0)`

// watchLoad ends the read with the page as drawn, once it has gone quiet. A long
// page is scrolled to its end first, which shows how its list goes on.
func (r *read) watchLoad() {
	end := time.Now().Add(drawLimit)
	r.awaitQuiet(end)
	if moved, _ := r.evaluate(scrollDown); moved == "true" {
		r.watch.stir()
		r.awaitQuiet(end)
	}
	if document := r.lastDocument(); document != nil {
		r.end(cmp.Or(r.settled(), document), nil)
	} else if r.ctx.Err() == nil { // a script has just moved the page
		r.watchLoad()
	}
}

// awaitQuiet waits for the page, and then until it is quiet or the time is up. A long
// poll never ends, so a call that is still open holds it up only for a while.
func (r *read) awaitQuiet(end time.Time) {
	for ; r.ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
		busy, overdue, _ := r.activity.state()
		isQuiet := (!busy || overdue) && r.watch.silence() > watchSilence
		if r.lastDocument() != nil && (isQuiet || time.Now().After(end)) {
			return
		}
	}
}
