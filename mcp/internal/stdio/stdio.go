// Package stdio carries MCP over a pair of streams, one message a line.
//
// It differs from the SDK's own transport in three ways: a line that is no
// message gets an error and the session goes on, requests that came just ahead
// of the end of the input are still answered, and a cancelled one is not.
package stdio

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxLine is the size of the largest message.
const maxLine = sdk.DefaultMaxLineLength

const (
	noBatchesSince = "2025-06-18"
	maxBatch       = 1000
)

// grace is how long open requests may go on once the input has ended.
const grace = 3 * time.Second

// A Conn is both the transport and its one connection.
type Conn struct {
	in       *bufio.Reader
	messages chan jsonrpc.Message
	answered chan struct{}
	closed   context.Context
	close    context.CancelFunc
	requests requests
	version  string // that the client asked for

	writing sync.Mutex
	out     io.Writer
}

// New returns a transport that ends with in, or at once when ctx is done.
func New(ctx context.Context, in io.Reader, out io.Writer) *Conn {
	c := &Conn{in: bufio.NewReader(in), out: out, messages: make(chan jsonrpc.Message), answered: make(chan struct{}, 1)}
	c.closed, c.close = context.WithCancel(ctx)
	return c
}

// Connect implements [sdk.Transport].
func (c *Conn) Connect(context.Context) (sdk.Connection, error) {
	go func() {
		defer c.close()
		c.receive()
		c.drain()
	}()
	return c, nil
}

func (c *Conn) receive() {
	for {
		line, err := c.readLine()
		for _, message := range c.decode(line) {
			if !c.noteCancellation(message) {
				continue
			}
			select {
			case c.messages <- message:
			case <-c.closed.Done():
				return
			}
		}
		if err != nil {
			return
		}
	}
}

// readLine keeps no more of a line than shows that it is too long.
func (c *Conn) readLine() (line []byte, err error) {
	for {
		part, err := c.in.ReadSlice('\n')
		if len(line) <= maxLine {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// decode returns a line's messages, less those that it has refused.
func (c *Conn) decode(line []byte) []jsonrpc.Message {
	if len(line) > maxLine {
		c.refuse(jsonrpc.CodeInvalidRequest, "a message may be 16 MiB at most")
		return nil
	}
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
	if len(line) == 0 {
		return nil
	}
	var parts []json.RawMessage
	if line[0] == '[' && json.Unmarshal(line, &parts) == nil {
		return c.decodeBatch(parts)
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		c.refuse(jsonrpc.CodeParseError, "each line must be one JSON-RPC 2.0 message")
		return nil
	}
	if !c.admit(message, nil) {
		c.refuse(jsonrpc.CodeInvalidRequest, "an open request has this id")
		return nil
	}
	return []jsonrpc.Message{message}
}

func (c *Conn) decodeBatch(parts []json.RawMessage) (messages []jsonrpc.Message) {
	switch {
	case c.version == "" || c.version >= noBatchesSince:
		c.refuse(jsonrpc.CodeInvalidRequest, "this version of the protocol has no batches")
		return nil
	case len(parts) == 0 || len(parts) > maxBatch:
		c.refuse(jsonrpc.CodeInvalidRequest, "a batch holds 1 to 1,000 messages")
		return nil
	}
	b := &batch{}
	for _, part := range parts {
		message, err := jsonrpc.DecodeMessage(part)
		if err == nil && c.admit(message, b) {
			messages = append(messages, message)
			continue
		}
		b.answers = append(b.answers, refusal(jsonrpc.CodeInvalidRequest, "not a message with an id of its own"))
	}
	// No request of it has been passed on yet, so nothing else has b.
	if b.waiting == 0 {
		_ = c.writeLine(b.line()) // as in refuse
	}
	return messages
}

// admit takes note of a message, and is false for a request whose id is in use.
func (c *Conn) admit(message jsonrpc.Message, within *batch) bool {
	req, isRequest := message.(*jsonrpc.Request)
	if !isRequest || !req.IsCall() {
		return true
	}
	var params sdk.InitializeParams
	if req.Method == "initialize" && json.Unmarshal(req.Params, &params) == nil {
		c.version = params.ProtocolVersion
	}
	return c.requests.begin(req, within)
}

// noteCancellation is false for one that names no open request. The SDK acts on a
// cancellation a moment later, when a new request may have that id.
func (c *Conn) noteCancellation(message jsonrpc.Message) bool {
	req, isRequest := message.(*jsonrpc.Request)
	if !isRequest || req.IsCall() || req.Method != "notifications/cancelled" {
		return true
	}
	var params sdk.CancelledParams
	return json.Unmarshal(req.Params, &params) == nil && c.requests.cancel(params.RequestID)
}

func (c *Conn) refuse(code int64, why string) {
	_ = c.writeLine(refusal(code, why)) // if the output is broken, the next real answer finds out
}

func refusal(code int64, why string) []byte {
	line, _ := jsonrpc.EncodeMessage(&jsonrpc.Response{Error: &jsonrpc.Error{Code: code, Message: why}}) // cannot fail
	return line
}

func (c *Conn) drain() {
	ctx, cancel := context.WithTimeout(c.closed, grace)
	defer cancel()
	for ctx.Err() == nil && c.requests.anyOpen() {
		select {
		case <-c.answered:
		case <-ctx.Done():
		}
	}
}

// Read implements [sdk.Connection].
func (c *Conn) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-c.messages:
		return message, nil
	case <-c.closed.Done():
		return nil, io.EOF
	}
}

// Write implements [sdk.Connection].
func (c *Conn) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := encode(message)
	if err != nil {
		return err
	}
	resp, isResponse := message.(*jsonrpc.Response)
	if !isResponse {
		return c.writeLine(line)
	}
	defer func() {
		select {
		case c.answered <- struct{}{}:
		default:
		}
	}()
	return c.requests.end(resp.ID, line, c.writeLine)
}

// encode is [jsonrpc.EncodeMessage] without its pass over a result, which the SDK has
// only just written.
func encode(message jsonrpc.Message) ([]byte, error) {
	resp, isResponse := message.(*jsonrpc.Response)
	if !isResponse || resp.Error != nil || len(resp.Result) == 0 {
		return jsonrpc.EncodeMessage(message)
	}
	head, err := jsonrpc.EncodeMessage(&jsonrpc.Response{ID: resp.ID})
	return slices.Concat(bytes.TrimSuffix(head, []byte("}")), []byte(`,"result":`), resp.Result, []byte("}")), err
}

// writeLine writes nothing for nil.
func (c *Conn) writeLine(line []byte) error {
	if line == nil {
		return nil
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	_, err := c.out.Write(append(line, '\n'))
	return err
}

// Close implements [sdk.Connection]. It leaves the streams open.
func (c *Conn) Close() error {
	c.close()
	return nil
}

// SessionID implements [sdk.Connection].
func (c *Conn) SessionID() string { return "" }
