package host

import (
	"context"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"

	"github.com/itda-go/itda/browser/internal/wire"
	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/net/guard"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/screen"
)

// A caller is the [net.PageRules] at the other end of a connection. The worker
// decides nothing about addresses or waits itself, so callers with different
// settings can share it.
type caller struct {
	ctx     context.Context
	conn    *wire.Conn
	lastID  atomic.Int64
	waiting sync.Map // chan wire.Reply by ID
}

// listenTo returns a context that ends when the caller hangs up.
func listenTo(ctx context.Context, conn *wire.Conn) (context.Context, *caller) {
	ctx, hungUp := context.WithCancel(ctx)
	c := &caller{ctx: ctx, conn: conn}
	go func() {
		defer hungUp()
		for {
			var reply wire.Reply
			if conn.Receive(&reply) != nil {
				return
			}
			if asker, ok := c.waiting.LoadAndDelete(reply.ID); ok {
				asker.(chan wire.Reply) <- reply
			}
		}
	}()
	return ctx, c
}

func (c *caller) ask(question wire.Report) wire.Reply {
	question.ID = int(c.lastID.Add(1))
	answer := make(chan wire.Reply, 1)
	c.waiting.Store(question.ID, answer)
	if c.conn.Send(question) == nil {
		select {
		case reply := <-answer:
			return reply
		case <-c.ctx.Done():
		}
	}
	return wire.Reply{Err: types.AsError(context.Canceled)}
}

func (c *caller) Admit(u *url.URL) (*guard.Route, error) {
	reply := c.ask(wire.Report{Admit: u})
	if reply.Err != nil {
		return nil, reply.Err
	}
	return reply.Route, nil
}

func (c *caller) Observe(u *url.URL, status int, header http.Header) {
	c.ask(wire.Report{Observe: &net.Response{URL: u, Status: status, Header: header}})
}

func (c *caller) Ready(page *net.Response) bool { return c.ask(wire.Report{Ready: page}).Ready }

func (c *caller) Next(shown *screen.Screen, cookies net.Jar) *screen.Step {
	return c.ask(wire.Report{Next: shown, Cookies: cookies}).Step
}
