package chrome

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
)

const maxMessage = 128 << 20

// A Target is the browser as a whole, or one attached page or worker. The Call
// methods of package proto take one.
type Target struct {
	process *Process
	ctx     context.Context
	ID      proto.TargetSessionID // empty for the browser
}

// Browser returns the browser as a target, whose calls end with ctx.
func (p *Process) Browser(ctx context.Context) Target { return Target{p, ctx, ""} }

// Session returns an attached page or worker of the same browser.
func (t Target) Session(id proto.TargetSessionID) Target { return Target{t.process, t.ctx, id} }

// Within returns t with calls that end with ctx.
func (t Target) Within(ctx context.Context) Target { return Target{t.process, ctx, t.ID} }

// Call implements [proto.Client].
func (t Target) Call(_ context.Context, _, method string, params any) ([]byte, error) {
	ctx, cancel := context.WithCancel(t.ctx)
	defer cancel()
	defer context.AfterFunc(t.process.alive, cancel)()
	return t.process.client.Call(ctx, string(t.ID), method, params)
}

// Send gives commands in order, without waiting for their answers.
func (t Target) Send(commands ...proto.Request) {
	ended, end := context.WithCancel(context.Background())
	end()
	for _, command := range commands {
		_, _ = t.process.client.Call(ended, string(t.ID), command.ProtoReq(), command)
	}
}

// An Event is something that the browser reports.
type Event struct {
	From Target
	raw  *cdp.Event
}

// As decodes e if it is a T.
func As[T proto.Event](e Event) (event T, ok bool) {
	ok = e.raw.Method == event.ProtoEvent() && json.Unmarshal(e.raw.Params, &event) == nil
	return event, ok
}

// Header converts headers whose repeated values are joined by line breaks.
func Header(headers proto.NetworkHeaders) http.Header {
	h := http.Header{}
	for name, values := range headers {
		if !strings.HasPrefix(name, ":") { // HTTP/2's own
			h[http.CanonicalHeaderKey(name)] = strings.Split(values.Str(), "\n")
		}
	}
	return h
}

// AnswerHeader returns the headers of a paused answer.
func AnswerHeader(paused *proto.FetchRequestPaused) http.Header {
	h := http.Header{}
	for _, entry := range paused.ResponseHeaders {
		h.Add(entry.Name, entry.Value)
	}
	return h
}

// PostData returns a request's body. Files and streams are missing from it, and
// whole is false when there were any.
func PostData(r *proto.NetworkRequest) (body []byte, whole bool) {
	whole = !r.HasPostData || len(r.PostDataEntries) > 0
	for _, entry := range r.PostDataEntries {
		body, whole = append(body, entry.Bytes...), whole && entry.Bytes != nil
	}
	return body, whole
}

// A pipe carries messages that each end with NUL.
type pipe struct {
	in  io.Writer
	out *bufio.Scanner
}

func newPipe(in io.Writer, out io.Reader) pipe {
	messages := bufio.NewScanner(out)
	messages.Buffer(make([]byte, 64<<10), maxMessage)
	messages.Split(func(data []byte, _ bool) (int, []byte, error) {
		if end := bytes.IndexByte(data, 0); end >= 0 {
			return end + 1, data[:end], nil
		}
		return 0, nil, nil // a message cut short is dropped: rod would panic on it
	})
	return pipe{in, messages}
}

func (p pipe) Send(message []byte) error {
	_, err := p.in.Write(append(message, 0))
	return err
}

func (p pipe) Read() ([]byte, error) {
	if !p.out.Scan() {
		return nil, cmp.Or(p.out.Err(), io.EOF)
	}
	return p.out.Bytes(), nil
}
