package net

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/itda-go/itda/net/gate"
	"github.com/itda-go/itda/net/guard"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/screen"
)

// A Recoverer reads through the installed browser. It has one session for each
// Name, Account and site of a request.
type Recoverer interface {
	// UserAgent returns the browser's, or "" if none is installed.
	UserAgent(ctx context.Context) string
	// Clearance returns the cookies that the browser has earned for req's
	// session. It never starts one.
	Clearance(ctx context.Context, req *Request) Jar
	// Read sends req by ByFetch, ByRender or ByWatch, while the caller holds the site's
	// turn, and returns the site's answer whatever its status. It follows no
	// redirect, and a script's jump to another origin comes back as one.
	Read(ctx context.Context, way Way, req *Request, rules PageRules) (*Response, error)
	// Close ends the sessions of one account of name, or of all if account is "".
	Close(ctx context.Context, name, account string) error
}

// PageRules apply the rules of a direct request to what a page does. Admit
// and Observe are safe for concurrent use.
type PageRules interface {
	// Admit returns the checked way to something that the page loads.
	Admit(u *url.URL) (*guard.Route, error)
	// Observe is told of each refusal that the page meets.
	Observe(u *url.URL, status int, header http.Header)
	// Ready reports whether the page, as drawn so far, is the answer.
	Ready(*Response) bool
	// Next returns what to do on a page that is read ByWatch, or nil to end the read.
	Next(shown *screen.Screen, cookies Jar) *screen.Step
}

// browserAgent returns the user agent of the browser that reads may move to, or "".
func (c *Client) browserAgent(ctx context.Context) string {
	if c.config.DirectOnly || c.config.Browser == nil {
		return ""
	}
	return c.config.Browser.UserAgent(ctx)
}

func noBrowser() error {
	return types.Errorf(types.BadRequest, "the page needs its scripts, and there is no browser to load it in").
		Fix("install Chrome, Edge or Chromium, and leave ITDA_TRANSPORT unset")
}

// inBrowser makes one exchange through the browser.
func (c *Client) inBrowser(ctx context.Context, way Way, req *Request, accept func(*Response) error) (*Response, error) {
	x, err := c.begin(ctx, req, types.Read)
	if err != nil {
		return nil, err
	}
	defer x.end()
	route, err := c.Route(x.ctx, req, req.URL)
	if err != nil {
		return nil, err
	}
	r := &pageRules{x: x, accept: accept, private: route.Private}
	r.routes.Store(address.Origin(req.URL), func() (*guard.Route, error) { return route, nil })
	resp, err := c.config.Browser.Read(x.ctx, way, x.req, r)
	if limited := r.limited.Load(); limited != nil && (err != nil || resp.Location() == nil && !r.Ready(resp)) {
		return resp, limited // what the page lacks is likely what it was refused
	}
	if err != nil {
		return nil, transferFailure(x.ctx, req.URL, err)
	}
	resp.Private = route.Private
	// The browser's other cookies are its own clearance, which it hands out itself.
	session := *resp
	session.Cookies = slices.DeleteFunc(slices.Clone(resp.Cookies), func(c Cookie) bool { return !x.req.Cookies.Has(c) })
	x.keeper.Observe(x.ctx, x.req.Cookies, &session)
	return resp, c.Refusal(ctx, req, resp)
}

type pageRules struct {
	x       *exchange
	accept  func(*Response) error
	private bool     // the page is on a private network
	routes  sync.Map // by origin, so that a name is resolved once
	limited atomic.Pointer[types.Error]
}

func (r *pageRules) Admit(u *url.URL) (*guard.Route, error) {
	c, loader := r.x.client, *r.x.req
	if err := r.keepWait(c.Gate.Cooling(r.x.ctx, u)); err != nil {
		return nil, err
	}
	loader.PublicOnly = loader.PublicOnly || !r.private
	route, _ := r.routes.LoadOrStore(address.Origin(u), sync.OnceValues(func() (*guard.Route, error) {
		return c.Route(r.x.ctx, &loader, u)
	}))
	return route.(func() (*guard.Route, error))()
}

func (r *pageRules) Observe(u *url.URL, status int, header http.Header) {
	_ = r.keepWait(r.x.client.Gate.Observe(r.x.ctx, gate.Ticket{URL: u}, gate.Answer{Status: status, Header: header}))
}

func (r *pageRules) keepWait(err error) error {
	if e := types.AsError(err); e != nil && e.Code == types.SiteRateLimited {
		r.limited.CompareAndSwap(nil, e)
	}
	return err
}

func (r *pageRules) Ready(resp *Response) bool {
	if resp.Status/100 != 2 {
		// Only a challenge may still turn into the page, and one that is at work may not look it.
		return resp.Status != http.StatusForbidden && resp.Status != http.StatusServiceUnavailable && resp.challenge() == ""
	}
	return r.accept(resp) == nil
}
