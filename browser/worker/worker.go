// Package worker recovers reads in a hidden window of the installed browser.
//
// Give [New]'s client to net or the runtime as their Browser. The first read
// that needs it starts a worker process, which keeps up to four sessions warm
// for every program on the same data directory and exits after five idle
// minutes. Only reads get out of a page, and other sites see neither the
// account's credentials nor the page's address.
package worker

import (
	"cmp"
	"context"
	"encoding/pem"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	"github.com/itda-go/itda/browser"
	"github.com/itda-go/itda/browser/internal/contain"
	"github.com/itda-go/itda/browser/internal/wire"
	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

// A Client is a [net.Recoverer]. It is safe for concurrent use.
type Client struct {
	browser browser.Installed
	caFile  string
	agent   atomic.Pointer[recentAgent]
}

// A recentAgent spares each request the file that holds the browser's user agent.
type recentAgent struct {
	name  string
	until time.Time
}

// New returns a client, and starts nothing. caFile, if not empty, names a PEM
// file of further certificate authorities to trust.
func New(b browser.Installed, caFile string) *Client { return &Client{browser: b, caFile: caFile} }

// UserAgent implements [net.Recoverer].
func (c *Client) UserAgent(ctx context.Context) string {
	if recent := c.agent.Load(); recent != nil && time.Now().Before(recent.until) {
		return recent.name
	}
	name := c.browser.UserAgent(ctx)
	if name != "" {
		c.agent.Store(&recentAgent{name, time.Now().Add(time.Minute)})
	}
	return name
}

// Read implements [net.Recoverer]. If the worker or its browser dies, it tries
// once more.
func (c *Client) Read(ctx context.Context, way net.Way, req *net.Request, rules net.PageRules) (*net.Response, error) {
	setup, err := c.setup(ctx, req)
	if err != nil {
		return nil, err
	}
	sent := *req
	sent.Method = cmp.Or(req.Method, http.MethodGet)
	order := wire.Order{Op: wire.Read, Request: &sent, Way: way, Setup: setup}
	report := c.attempt(ctx, order, rules)
	if report.Again && ctx.Err() == nil && !req.SignsIn { // a password is sent once
		report = c.attempt(ctx, order, rules)
	}
	if report.Err != nil {
		return nil, cmp.Or[error](context.Cause(ctx), report.Err)
	}
	return report.Answer, nil
}

func (c *Client) setup(ctx context.Context, req *net.Request) (contain.Setup, error) {
	path, err := c.browser.Find()
	setup := contain.Setup{Browser: path, UserAgent: cmp.Or(req.Header.Get("User-Agent"), c.UserAgent(ctx))}
	if err != nil || c.caFile == "" {
		return setup, err
	}
	data, err := os.ReadFile(c.caFile)
	if err != nil {
		return setup, types.Errorf(types.BadRequest, "cannot read the extra certificates: %w", err).Fix("correct ITDA_CA_FILE, or unset it")
	}
	for block, rest := pem.Decode(text.FromFile(data)); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "CERTIFICATE" {
			setup.Roots = append(setup.Roots, block.Bytes)
		}
	}
	return setup, nil
}

func (c *Client) attempt(ctx context.Context, order wire.Order, rules net.PageRules) wire.Report {
	conn, err := c.connect(ctx)
	if err != nil {
		return wire.Report{Err: types.AsError(err)}
	}
	report, err := converse(ctx, conn, order, rules)
	if err != nil {
		died := types.Errorf(types.RequestFailed, "the browser's worker stopped: %w", err).Fix("try again")
		return wire.Report{Err: died, Again: true}
	}
	return report
}

// Clearance implements [net.Recoverer].
func (c *Client) Clearance(ctx context.Context, req *net.Request) net.Jar {
	conn, err := wire.Dial(c.endpoint())
	if err != nil {
		return nil
	}
	whose := &net.Request{URL: req.URL, Name: req.Name, Credential: req.Credential}
	report, _ := converse(ctx, conn, wire.Order{Op: wire.Clearance, Request: whose}, nil)
	return report.Cookies
}

// Close implements [net.Recoverer].
func (c *Client) Close(ctx context.Context, name, account string) error {
	return c.tellAll(ctx, wire.Order{Op: wire.Close, Name: name, Account: account})
}

// Stop closes every session of the data directory, and ends the worker.
func (c *Client) Stop(ctx context.Context) error { return c.tellAll(ctx, wire.Order{Op: wire.Stop}) }

// tellAll also reaches the workers of other builds. One that does not answer has
// died, and its sessions with it.
func (c *Client) tellAll(ctx context.Context, order wire.Order) error {
	for _, endpoint := range wire.EndpointPaths(c.browser.Dir()) {
		if conn, err := wire.Dial(endpoint); err == nil {
			_, _ = converse(ctx, conn, order, nil)
		}
	}
	return ctx.Err()
}

func (c *Client) endpoint() string { return wire.EndpointPath(c.browser.Dir(), c.browser.Helper) }
