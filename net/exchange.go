package net

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/itda-go/itda/net/gate"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/page"
)

// An exchange is one request and its answer, within one turn and one time limit.
type exchange struct {
	client *Client
	req    *Request // as signed
	effect types.Effect
	keeper Keeper
	turn   *gate.Turn
	conn   *connection
	// cookies are the request's, and those that the browser has earned.
	cookies Jar
	// refusedChange is set when a change met a refusal that a renewal mends.
	refusedChange bool

	ctx    context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer
}

func (c *Client) ticket(req *Request) gate.Ticket {
	t := gate.Ticket{URL: req.URL, Interval: req.Interval, Name: req.Name, Unblock: !c.config.DirectOnly}
	if req.Credential != nil {
		t.Account, t.Revision = req.Credential.Account, req.Credential.Revision
	}
	return t
}

// begin renews req's credential if it is due, takes a turn, signs req and starts
// the clock. The caller must call end.
func (c *Client) begin(ctx context.Context, req *Request, effect types.Effect) (*exchange, error) {
	keeper := req.keeper()
	if err := keeper.Renew(ctx, req, effect); err != nil {
		return nil, err
	}
	turn, err := c.Gate.Take(ctx, c.ticket(req))
	if err != nil {
		return nil, err
	}
	signed := *req
	if err := keeper.Sign(ctx, &signed); err != nil {
		turn.Release()
		return nil, err
	}
	x := &exchange{client: c, req: &signed, effect: effect, keeper: keeper, turn: turn}
	x.ctx, x.cancel = context.WithCancelCause(ctx)
	x.timer = time.AfterFunc(x.limit(), func() {
		x.cancel(types.Errorf(types.Timeout, "%s did not answer within %v", req.URL.Host, x.limit()).
			Fix("try again later, or raise defaults.timeout in the definition"))
	})
	return x, nil
}

func (x *exchange) limit() time.Duration { return cmp.Or(x.req.Timeout, DefaultTimeout) }

func (x *exchange) end() {
	x.timer.Stop()
	x.cancel(nil)
	if x.conn != nil {
		_ = x.conn.Close()
	}
	x.turn.Release()
	// A change gets no second try, so the token is renewed now for the next one.
	if x.refusedChange {
		_ = x.keeper.Renew(context.WithoutCancel(x.ctx), x.req, types.Read) // if it fails, the next call says why
	}
}

// prepare builds the HTTP request, with its credential.
func (x *exchange) prepare() *http.Request {
	c, req := x.client, x.req
	header := http.Header{"Accept": {"*/*"}, "Accept-Language": {"*"}, "User-Agent": {"itda/" + types.Version}}
	x.cookies = req.Cookies
	if agent := c.browserAgent(x.ctx); agent != "" {
		header.Set("User-Agent", agent)
		x.cookies = c.config.Browser.Clearance(x.ctx, req).With(req.Cookies...)
	}
	maps.Copy(header, req.Header)
	u := req.Credential.Apply(req.URL, header)
	if line := x.cookies.For(u, c.config.Clock.Now()).Header(); line != "" {
		header.Set("Cookie", line)
	}
	out := &http.Request{Method: cmp.Or(req.Method, http.MethodGet), URL: u, Header: header, Body: http.NoBody}
	if len(req.Body) > 0 {
		out.Body, out.ContentLength = io.NopCloser(bytes.NewReader(req.Body)), int64(len(req.Body))
	}
	return out.WithContext(x.ctx)
}

// send returns the answer's head, and its body to be read before end.
func (x *exchange) send(out *http.Request) (*Response, io.Reader, error) {
	x.turn.Sending()
	in, err := x.conn.RoundTrip(out)
	if err != nil {
		return nil, nil, cmp.Or(x.conn.handshake.explainBreak(x.ctx, err), transferFailure(x.ctx, x.req.URL, err))
	}
	x.conn.closing = in.Close
	resp := &Response{
		Status: in.StatusCode, Header: in.Header, URL: x.req.URL, Private: x.conn.private,
		certificate: x.conn.handshake.use(),
		Cookies:     x.cookies.Update(x.req.URL, in.Header, x.client.config.Clock.Now()),
	}
	resp.mendable = x.keeper.Observe(x.ctx, x.cookies, resp)
	x.refusedChange = resp.mendable && x.effect == types.Write
	return resp, in.Body, nil
}

// readAll reads a body into resp.
func (x *exchange) readAll(resp *Response, body io.Reader) (err error) {
	limit := cmp.Or(x.req.MaxBytes, MaxAnswer)
	if resp.Body, err = io.ReadAll(io.LimitReader(body, int64(limit)+1)); err != nil {
		return transferFailure(x.ctx, x.req.URL, err)
	}
	if len(resp.Body) > limit {
		return types.Errorf(types.TooLarge, "the answer from %s is larger than %d MiB", x.req.URL.Host, limit>>20).
			Fix("ask for less at a time, or declare the action as format: file")
	}
	resp.assumeCharset(x.req.Charset)
	return nil
}

// assumeCharset writes a charset into r's Content-Type, so that all who read r
// read it alike. JSON has its own.
func (r *Response) assumeCharset(name string) {
	contentType := r.Header.Get("Content-Type")
	if name == "" || r.Header == nil {
		return
	}
	if page.IsHTML(contentType, r.Body) || strings.HasPrefix(contentType, "text/") {
		r.Header.Set("Content-Type", page.WithCharset(contentType, r.Body, name))
		r.page = nil
	}
}

// streaming wraps a file's bytes, so that the time limit applies to silence
// instead, and a turn that was lost stops them.
func (x *exchange) streaming(r io.Reader) io.Reader { return &stream{x: x, r: r} }

type stream struct {
	x       *exchange
	r       io.Reader
	checked time.Time
}

func (s *stream) Read(p []byte) (int, error) {
	n, err := s.r.Read(p)
	if now := time.Now(); err != nil || now.Sub(s.checked) > s.x.limit()/500 {
		s.checked = now
		s.x.timer.Reset(s.x.limit())
		if lost := s.x.turn.Held(); lost != nil {
			return 0, lost
		}
	}
	if err != nil && s.x.ctx.Err() != nil {
		err = context.Cause(s.x.ctx)
	}
	return n, err
}
