// Package stdio carries MCP over a pair of streams, one message a line.
//
// It differs from the SDK's own transport in two ways: a line that is no
// message gets an error and the session goes on, and requests that came just
// ahead of the end of the input are still answered.
package stdio

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// MaxLine is the size of the largest message.
const MaxLine = sdk.DefaultMaxLineLength

// grace is how long open requests may go on once the input has ended.
const grace = 3 * time.Second

// A Conn is both the transport and its one connection.
type Conn struct {
	in       *bufio.Reader
	messages chan jsonrpc.Message
	answered chan struct{}
	closed   context.Context
	close    context.CancelFunc
	open     sync.Map // the ids of requests that await an answer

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
		if message := c.decode(line); message != nil {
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
		if len(line) <= MaxLine {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// decode returns nil for a line that it has dealt with itself.
func (c *Conn) decode(line []byte) jsonrpc.Message {
	if len(line) > MaxLine {
		c.refuse(jsonrpc.CodeInvalidRequest, "a message may be 16 MiB at most")
		return nil
	}
	if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) == 0 {
		return nil
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		c.refuse(jsonrpc.CodeParseError, "each line must be one JSON-RPC 2.0 message")
		return nil
	}
	// A subscription is answered only when it ends.
	if req, ok := message.(*jsonrpc.Request); ok && req.IsCall() && req.Method != "subscriptions/listen" {
		c.open.Store(req.ID, true)
	}
	return message
}

func (c *Conn) refuse(code int64, why string) {
	// If the output is broken, the next real answer finds out.
	_ = c.Write(c.closed, &jsonrpc.Response{Error: &jsonrpc.Error{Code: code, Message: why}})
}

func (c *Conn) drain() {
	ctx, cancel := context.WithTimeout(c.closed, grace)
	defer cancel()
	for ctx.Err() == nil && c.busy() {
		select {
		case <-c.answered:
		case <-ctx.Done():
		}
	}
}

func (c *Conn) busy() bool {
	for range c.open.Range {
		return true
	}
	return false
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
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	_, err = c.out.Write(append(line, '\n'))
	if resp, ok := message.(*jsonrpc.Response); ok {
		c.open.Delete(resp.ID)
		select {
		case c.answered <- struct{}{}:
		default:
		}
	}
	return err
}

// Close implements [sdk.Connection]. It leaves the streams open.
func (c *Conn) Close() error {
	c.close()
	return nil
}

// SessionID implements [sdk.Connection].
func (c *Conn) SessionID() string { return "" }
