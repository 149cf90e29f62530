package stdio

import (
	"bytes"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// requests are those of the client that await an answer.
type requests struct {
	mu      sync.Mutex
	open    map[jsonrpc.ID]*request
	writing int // answers that are on their way out
}

type request struct {
	method      string
	within      *batch // nil if it came alone
	isCancelled bool
}

// A batch is answered in one line, once all its requests have ended.
type batch struct {
	waiting int
	answers [][]byte
}

// line is nil if there is nothing to answer.
func (b *batch) line() []byte {
	if len(b.answers) == 0 {
		return nil
	}
	return slices.Concat([]byte("["), bytes.Join(b.answers, []byte(",")), []byte("]"))
}

// begin is false if req's id is in use.
func (r *requests) begin(req *jsonrpc.Request, within *batch) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.open[req.ID] != nil {
		return false
	}
	if r.open == nil {
		r.open = map[jsonrpc.ID]*request{}
	}
	r.open[req.ID] = &request{method: req.Method, within: within}
	if within != nil {
		within.waiting++
	}
	return true
}

// cancel is false unless an open request that may be cancelled has that id.
func (r *requests) cancel(written any) bool {
	id, err := jsonrpc.MakeID(written)
	r.mu.Lock()
	defer r.mu.Unlock()
	req := r.open[id]
	if err != nil || req == nil || req.method == "initialize" {
		return false
	}
	req.isCancelled = true
	return true
}

// end passes to write what is due now that the request with this id has its
// answer: that answer, its whole batch, or nil.
func (r *requests) end(id jsonrpc.ID, answer []byte, write func([]byte) error) error {
	r.mu.Lock()
	due := r.settle(id, answer)
	r.writing++
	r.mu.Unlock()

	err := write(due)

	r.mu.Lock()
	defer r.mu.Unlock()
	r.writing--
	return err
}

func (r *requests) settle(id jsonrpc.ID, answer []byte) (due []byte) {
	req := r.open[id]
	if req == nil {
		return answer
	}
	delete(r.open, id)
	if req.isCancelled {
		answer = nil
	}
	b := req.within
	if b == nil {
		return answer
	}
	if answer != nil {
		b.answers = append(b.answers, answer)
	}
	b.waiting--
	if b.waiting > 0 {
		return nil
	}
	return b.line()
}

func (r *requests) anyOpen() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, req := range r.open {
		if req.method != "subscriptions/listen" { // which is answered only when it ends
			return true
		}
	}
	return r.writing > 0
}
