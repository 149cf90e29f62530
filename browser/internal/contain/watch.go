package contain

import (
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/itda-go/itda/browser/internal/chrome"
	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types/har"
)

// The calls of one step travel in one message to the caller.
const (
	maxWatchedCalls = 200
	maxWatchedBytes = 8 << 20
)

// A watch is the record of what a page's scripts sent, and what they may send.
type watch struct {
	mu            sync.Mutex
	calls, unsent []har.Entry // since the caller was last told
	bytes         int
	answered      []string // the method and address of each call so far

	isSealed     bool
	byScript     bool   // as the last step says
	password     string // that has been typed into the page
	sentPassword bool
	// startedSession says that the POST which may follow the password has gone too.
	startedSession bool
}

// add records a call, with body if there is room for it.
func (w *watch) add(call har.Entry, body []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.bytes+len(body) <= maxWatchedBytes {
		call.Response.Body.Data = body
		w.bytes += len(body)
	}
	if len(w.calls) < maxWatchedCalls {
		w.calls = append(w.calls, call)
		w.answered = append(w.answered, call.Request.Method+" "+call.Request.URL)
	}
}

// holdBack records a call that was not let out.
func (w *watch) holdBack(call har.Entry) {
	w.mu.Lock()
	defer w.mu.Unlock()
	size := len(call.Request.Body.Data)
	if len(w.unsent) < maxWatchedCalls && w.bytes+size <= maxWatchedBytes {
		w.unsent, w.bytes = append(w.unsent, call), w.bytes+size
	}
}

// take returns the calls since the last time, each with the cookies of jar that go
// to its address. Interception does not show the real ones.
func (w *watch) take(jar net.Jar) (calls, unsent []har.Entry) {
	w.mu.Lock()
	defer w.mu.Unlock()
	calls, unsent = w.calls, w.unsent
	w.calls, w.unsent, w.bytes = nil, nil, 0
	for _, call := range slices.Concat(calls, unsent) {
		if u, err := url.Parse(call.Request.URL); err == nil {
			call.Request.Header.Set("Cookie", jar.For(u, time.Now()).Header())
		}
	}
	return calls, unsent
}

// noteCall records the answer to a script's call, if the page is being watched.
func (r *read) noteCall(p *proto.FetchRequestPaused) {
	if r.watch == nil || !isCall(p.ResourceType) {
		return
	}
	call := r.entryOf(p)
	if isAsset(call) { // an application may fetch hundreds ahead, which would leave no room for its data
		return
	}
	var body []byte
	if chrome.IsWorthCopying(call.Response, maxWatchedBytes) {
		body = chrome.AnswerBody(r.page.Session(""), p.RequestID)
	}
	r.watch.add(call, body)
}

func isAsset(call har.Entry) bool {
	file, _, _ := strings.Cut(call.Request.URL, "?")
	return slices.ContainsFunc([]string{".css", ".js", ".mjs", ".png", ".svg", ".woff2"}, func(ending string) bool {
		return strings.HasSuffix(file, ending)
	})
}

// entryOf returns a call as its page made it, without the header that itda added.
func (r *read) entryOf(p *proto.FetchRequestPaused) har.Entry {
	call := chrome.Entry(p)
	if r.req.Credential != nil {
		call.Request.Header.Del(r.req.Credential.Header)
	}
	return call
}
