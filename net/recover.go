package net

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/store"
)

// A Way is how a read travels.
type Way string

// The ways, in the order they are tried.
const (
	ByHTTP   Way = "http"
	ByFetch  Way = "fetch"  // a fetch from a page of the site's origin
	ByRender Way = "render" // the page as the browser has drawn it
)

// ByWatch is the way of [Client.Watch], and never a way of recovering a read.
const ByWatch Way = "watch"

const (
	wayRemembered  = time.Hour
	httpSkipped    = 5 * time.Minute
	browserSkipped = 3 * time.Minute
)

const waysSchema = `CREATE TABLE ways (
	name TEXT NOT NULL, account TEXT NOT NULL, action TEXT NOT NULL, way TEXT NOT NULL,
	worked INTEGER NOT NULL, status INTEGER NOT NULL, until INTEGER NOT NULL,
	PRIMARY KEY (name, account, action, way)
) WITHOUT ROWID`

// Read sends a read and returns the first answer that accept takes. After a
// challenge, or a response_mismatch from accept, it tries the browser's ways,
// once each. A refusal comes back beside its answer.
func (c *Client) Read(ctx context.Context, req *Request, accept func(*Response) error) (*Response, error) {
	only := func(way Way) (*Response, error) {
		resp, err := c.readBy(ctx, way, req, accept)
		return resp, c.PauseFor(ctx, req, err)
	}
	switch {
	case req.DrawsForms && c.browserAgent(ctx) == "":
		return nil, noBrowser()
	case req.DrawsForms:
		return only(ByRender)
	case req.Direct || c.browserAgent(ctx) == "":
		return only(ByHTTP)
	}
	notes, err := c.recall(ctx, req)
	if err != nil {
		return nil, err
	}
	var answer *Response
	var failure error
	for _, way := range plan(req, notes) {
		resp, err := c.readBy(ctx, way, req, accept)
		if err == nil && (way != ByHTTP || len(notes) > 0) {
			c.note(ctx, req, wayNote{way: way, worked: true}, wayRemembered)
		}
		if ctx.Err() != nil || !movesOn(way, resp, err) {
			return resp, c.PauseFor(ctx, req, err)
		}
		// A mismatch may be down to this call's inputs, and a timeout to this
		// minute, so neither closes the direct way or one that has worked.
		code := types.CodeOf(err)
		proven := slices.Contains(notes, wayNote{way: way, worked: true})
		switch {
		case way == ByHTTP && code == types.BlockedBySite:
			c.note(ctx, req, wayNote{way: way, status: resp.Status}, httpSkipped)
		case way != ByHTTP && (!proven || code == types.BlockedBySite):
			c.note(ctx, req, wayNote{way: way}, browserSkipped)
		}
		if proven && resp == nil { // the other ways would only blame the site
			return nil, err
		}
		// What the site said counts for more than a browser that failed, and a
		// page that was reached for more than the challenge before it.
		if answer == nil || code == types.ResponseMismatch && types.CodeOf(failure) != code {
			answer, failure = resp, err
		}
	}
	if failure == nil {
		return nil, stillBlocked(req, notes)
	}
	return answer, failure
}

// movesOn reports whether another way may mend what this one ended with.
func movesOn(way Way, resp *Response, err error) bool {
	if resp != nil && resp.certificate == certificateShown { // the browser has none
		return false
	}
	switch types.CodeOf(err) {
	case types.BlockedBySite, types.ResponseMismatch:
		return true
	case types.RequestFailed, types.Timeout, types.Internal:
		return way != ByHTTP && resp == nil // the browser's failure, not the site's
	}
	return false
}

func (c *Client) readBy(
	ctx context.Context, way Way, req *Request, accept func(*Response) error,
) (resp *Response, err error) {
	if way == ByHTTP {
		resp, err = c.direct(ctx, req, (*exchange).readAll)
	} else {
		acceptAnswer := accept
		accept = func(resp *Response) error {
			resp.Rendered = way == ByRender
			resp.assumeCharset(req.Charset)
			return acceptAnswer(resp)
		}
		resp, err = pursue(req, func(req *Request) (*Response, bool, error) {
			resp, err := c.inBrowser(ctx, way, req, accept)
			return resp, isShortWait(err), err
		})
	}
	if err != nil {
		return resp, err
	}
	return resp, accept(resp)
}

// A wayNote says that a way worked, or is to be skipped.
type wayNote struct {
	way    Way
	worked bool
	status int
}

// plan returns the ways to try: the one that worked, then those not skipped.
func plan(req *Request, notes []wayNote) []Way {
	ways := []Way{ByHTTP, ByFetch}
	if req.Method == "" || req.Method == http.MethodGet {
		ways = append(ways, ByRender)
	}
	for _, note := range notes {
		if ways = slices.DeleteFunc(ways, func(way Way) bool { return way == note.way }); note.worked {
			ways = slices.Insert(ways, 0, note.way)
		}
	}
	return ways
}

func stillBlocked(req *Request, notes []wayNote) error {
	err := types.Errorf(types.BlockedBySite, "%s refused this read a moment ago, in the browser too", req.URL.Host).
		Fix("try again in a few minutes, or look at the site and %s", remedy.Resume(req.Name))
	err.Paused = new(false)
	for _, note := range notes {
		err.UpstreamStatus = max(err.UpstreamStatus, note.status)
	}
	return err
}

// recall returns the notes that still hold for req, oldest success first.
func (c *Client) recall(ctx context.Context, req *Request) ([]wayNote, error) {
	now := c.config.Clock.Now()
	return store.Rows(ctx, c.db, func(n *wayNote) []any { return []any{&n.way, &n.worked, &n.status} },
		`SELECT way, worked, status FROM ways WHERE name = ? AND account = ? AND action = ? AND until BETWEEN ? AND ? ORDER BY until`,
		req.Name, req.Account(), req.Action, now.UnixNano(), now.Add(wayRemembered).UnixNano())
}

func (c *Client) note(ctx context.Context, req *Request, n wayNote, lasts time.Duration) {
	if req.Action != "" && !req.Trial { // a lost note costs only a try
		_ = c.db.Do(ctx, `INSERT OR REPLACE INTO ways VALUES (?, ?, ?, ?, ?, ?, ?)`,
			req.Name, req.Account(), req.Action, n.way, n.worked, n.status, c.config.Clock.Now().Add(lasts).UnixNano())
	}
}

// Forget drops what is remembered for one account of name, or for all if
// account is "": its pauses, its ways of reading and its browser session.
func (c *Client) Forget(ctx context.Context, name, account string) error {
	if err := c.Gate.Resume(ctx, name, account); err != nil {
		return err
	}
	if err := c.db.Do(ctx, `DELETE FROM ways WHERE name = ?1 AND (?2 = '' OR account IN ('', ?2))`, name, account); err != nil || c.config.Browser == nil {
		return err
	}
	return c.config.Browser.Close(ctx, name, account)
}
