//go:build linux

package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"sync"
	"time"

	"github.com/itda-go/itda/types/text"
)

const (
	answerLimit = 2 * time.Minute
	exitLimit   = 5 * time.Second
)

// A client speaks just enough MCP to time a server and not itself: its clock
// runs from a request's write to the end of the answer's line.
type client struct {
	server *exec.Cmd
	in     io.Writer
	out    *bufio.Reader
	lastID int
	close  func()
}

// An answer is what the client reads of any result.
type answer struct {
	Tools             []struct{ Name string }
	Content           []struct{ Text string }
	IsError           bool
	StructuredContent json.RawMessage

	took time.Duration
	wire int // bytes
}

// text returns what a model is given to read.
func (a answer) text() (all string) {
	for _, block := range a.Content {
		all += block.Text
	}
	return all
}

// connect starts a server and greets it.
func (b *bench) connect(server command) *client {
	cmd := server.prepare()
	in, out := must(cmd.StdinPipe()), must(cmd.StdoutPipe())
	check(cmd.Start())
	c := &client{server: cmd, in: in, out: bufio.NewReaderSize(out, 64<<10)}
	c.close = sync.OnceFunc(func() {
		defer c.killAfter(exitLimit).Stop()
		_, _ = in.Close(), cmd.Wait()
	})
	b.cleanup(c.close)
	c.ask("initialize", `{"protocolVersion":"2025-06-18","capabilities":{"elicitation":{}},`+
		`"clientInfo":{"name":"bench","version":"1"}}`)
	must(fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`))
	return c
}

func (c *client) killAfter(limit time.Duration) *time.Timer {
	return time.AfterFunc(limit, func() { _ = c.server.Process.Kill() })
}

func (c *client) call(tool, arguments string) answer {
	return c.ask("tools/call", callOf(tool, arguments))
}

func callOf(tool, arguments string) string {
	return fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, cmp.Or(arguments, "{}"))
}

func (c *client) ask(method, params string) answer {
	start := time.Now()
	c.send(method, params)
	return c.receive(start)
}

func (c *client) send(method, params string) {
	c.lastID++
	must(fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", c.lastID, method, params))
}

// approval is what a person who agrees answers in the client's form.
const approval = `{"action":"accept","content":{"approve":true}}`

// receive returns the next answer, timed from start. It says yes to a form on the way.
func (c *client) receive(start time.Time) answer {
	defer c.killAfter(answerLimit).Stop()
	for {
		line, err := c.out.ReadBytes('\n')
		took := time.Since(start)
		if err != nil {
			panic(fmt.Errorf("%s did not answer: %w", c.server, err))
		}
		var message struct {
			ID     json.RawMessage
			Method string
			Result *answer
		}
		check(json.Unmarshal(line, &message))
		switch {
		case message.Method == "elicitation/create":
			must(fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", message.ID, approval))
		case message.Method != "": // a notification
		case message.Result == nil || message.Result.IsError:
			panic(fmt.Errorf("%s refused: %s", c.server, text.Line(string(line), 500)))
		default:
			message.Result.took, message.Result.wire = took, len(line)
			return *message.Result
		}
	}
}

// reading returns a runner that gets the records from a tool.
func (c *client) reading(tool string) runner {
	return func() time.Duration {
		got := c.call(tool, "")
		wantRecords(got.text())
		return got.took
	}
}
