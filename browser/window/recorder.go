package window

import (
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/itda-go/itda/browser/internal/chrome"
	"github.com/itda-go/itda/types/har"
)

// Past these sizes a call is recorded without its answer.
const (
	maxBody   = 16 << 20
	maxBodies = har.MaxBytes / 2
)

var recordedKinds = []proto.NetworkResourceType{
	proto.NetworkResourceTypeDocument, proto.NetworkResourceTypeXHR, proto.NetworkResourceTypeFetch,
}

// pauseAnswers holds each answer until its body is copied. The Network domain
// would lose the body of a page that leaves at once, or of a popup that closes.
func pauseAnswers() (enable proto.FetchEnable) {
	for _, kind := range recordedKinds {
		enable.Patterns = append(enable.Patterns, &proto.FetchRequestPattern{
			ResourceType: kind,
			RequestStage: proto.FetchRequestStageResponse,
		})
	}
	return enable
}

// A recorder records pages and the calls of their scripts.
type recorder struct {
	mu     sync.Mutex
	hops   []*hop
	wire   map[proto.NetworkRequestID]*wireHeaders
	bodies int
}

// A hop is one request of a redirect chain.
type hop struct {
	har.Entry
	chain proto.NetworkRequestID
}

// wireHeaders are a chain's headers as they travelled, hop by hop. Only these
// show Cookie and Set-Cookie truly.
type wireHeaders struct {
	sent, received []http.Header
	started        []time.Time
}

func (r *recorder) notice(e chrome.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if began, ok := chrome.As[proto.NetworkRequestWillBeSent](e); ok && slices.Contains(recordedKinds, began.Type) {
		chain := r.chain(began.RequestID)
		chain.started = append(chain.started, time.Now())
	} else if sent, ok := chrome.As[proto.NetworkRequestWillBeSentExtraInfo](e); ok {
		chain := r.chain(sent.RequestID)
		chain.sent = append(chain.sent, chrome.Header(sent.Headers))
	} else if received, ok := chrome.As[proto.NetworkResponseReceivedExtraInfo](e); ok {
		chain := r.chain(received.RequestID)
		chain.received = append(chain.received, chrome.Header(received.Headers))
	} else if paused, ok := chrome.As[proto.FetchRequestPaused](e); ok {
		h := &hop{chrome.Entry(&paused), paused.NetworkID}
		r.hops = append(r.hops, h)
		go r.copyBody(e.From, paused.RequestID, h, r.bodies < maxBodies && chrome.IsWorthCopying(h.Response, maxBody))
	}
}

func (r *recorder) chain(id proto.NetworkRequestID) *wireHeaders {
	if r.wire[id] == nil {
		r.wire[id] = &wireHeaders{}
	}
	return r.wire[id]
}

func (r *recorder) copyBody(all chrome.Target, id proto.FetchRequestID, h *hop, wanted bool) {
	defer all.Send(proto.FetchContinueRequest{RequestID: id})
	if !wanted {
		return
	}
	body := chrome.AnswerBody(all, id)
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(body) <= maxBody {
		h.Response.Body.Data = body
		r.bodies += len(body)
	}
}

// entries returns the recording so far, in the order in which it was asked for.
func (r *recorder) entries() []har.Entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	entries := make([]har.Entry, len(r.hops))
	seen := map[proto.NetworkRequestID]int{}
	for i, h := range r.hops {
		chain, n := r.chain(h.chain), seen[h.chain]
		seen[h.chain]++
		entry := h.Entry
		entry.Started = nth(chain.started, n, entry.Started)
		entry.Request.Header = nth(chain.sent, n, entry.Request.Header)
		entry.Response.Header = nth(chain.received, n, entry.Response.Header)
		entries[i] = entry
	}
	slices.SortStableFunc(entries, func(a, b har.Entry) int { return a.Started.Compare(b.Started) })
	return entries
}

func nth[T any](list []T, n int, otherwise T) T {
	if n < len(list) {
		return list[n]
	}
	return otherwise
}
