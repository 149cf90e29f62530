package net

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/itda-go/itda/net/guard"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/remedy"
)

const (
	idleLimit      = 90 * time.Second
	maxHeaderBytes = 1 << 20
)

// A connection is used directly, not through http.Transport's pool, which sends
// a request again on its own when a connection drops.
type connection struct {
	*http.ClientConn
	handshake *handshake
	private   bool
	reused    bool
	closing   bool // its last answer said so
	timer     *time.Timer
}

// Route checks where req may go to reach u.
func (c *Client) Route(ctx context.Context, req *Request, u *url.URL) (*guard.Route, error) {
	route, err := c.config.Guard.Route(ctx, u, c.MayBePrivate(ctx, req, u))
	if e := types.AsError(err); e != nil && e.Code == types.LocalTarget {
		if req.PublicOnly {
			return nil, types.Errorf(types.LocalTarget, "a public page leads to %s, on a private network", u.Host).
				Fix("if you mean to reach that host, give itda its address yourself")
		}
		if req.Name != "" {
			e.Fix("if you trust it, %s, or set ITDA_ALLOW_LOCAL=1",
				remedy.Run("allow").With(req.Name, GrantFor(req.Name, u).Host))
		}
	}
	return route, err
}

func (c *Client) connect(ctx context.Context, req *Request) (*connection, error) {
	route, err := c.Route(ctx, req, req.URL)
	if err != nil {
		return nil, err
	}
	shake := &handshake{client: c, req: req}
	config, err := shake.config(ctx, route)
	if err != nil {
		return nil, err
	}
	transport := &http.Transport{
		DialContext:            route.Dial,
		Proxy:                  http.ProxyURL(route.Proxy),
		OnProxyConnectResponse: checkTunnel,
		TLSClientConfig:        config,
		ForceAttemptHTTP2:      req.URL.Scheme == "https",
		MaxResponseHeaderBytes: maxHeaderBytes,
	}
	conn, err := transport.NewClientConn(ctx, req.URL.Scheme, net.JoinHostPort(req.URL.Hostname(), address.Port(req.URL)))
	if err != nil {
		return nil, cmp.Or(shake.explain(err), connectFailure(ctx, req.URL, route, err))
	}
	return &connection{ClientConn: conn, private: route.Private, handshake: shake}, nil
}

var errProxyPassword = errors.New("HTTP 407")

func checkTunnel(_ context.Context, _ *url.URL, _ *http.Request, answer *http.Response) error {
	if answer.StatusCode == http.StatusProxyAuthRequired {
		return errProxyPassword
	}
	return nil
}

// reuse returns the connection kept for req's origin, or a new one.
func (c *Client) reuse(ctx context.Context, req *Request) (*connection, error) {
	origin := address.Origin(req.URL)
	c.mu.Lock()
	conn := c.idle[origin]
	delete(c.idle, origin)
	c.mu.Unlock()
	if conn != nil {
		if conn.timer.Stop() && conn.Err() == nil && (!conn.private || c.MayBePrivate(ctx, req, req.URL)) {
			conn.reused = true
			return conn, nil
		}
		_ = conn.Close()
	}
	return c.connect(ctx, req)
}

// keep saves conn for the next read of u's origin.
func (c *Client) keep(u *url.URL, conn *connection) {
	if conn.handshake.isPersonal() {
		_ = conn.Close()
		return
	}
	conn.timer = time.AfterFunc(idleLimit, func() { _ = conn.Close() })
	c.mu.Lock()
	defer c.mu.Unlock()
	c.idle[address.Origin(u)] = conn
}

// Close closes the connections that were kept.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, conn := range c.idle {
		conn.timer.Stop()
		_ = conn.Close()
	}
	clear(c.idle)
}

func connectFailure(ctx context.Context, u *url.URL, route *guard.Route, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return types.Errorf(types.RequestFailed, "the certificate of %s is from an authority that this computer does not trust", u.Host).
			Fix("set ITDA_CA_FILE to a PEM file with that authority's certificate")
	}
	if e, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return types.Errorf(types.RequestFailed, "the certificate of %s is not valid: %w", u.Host, e.Err).
			Fix("use the name on the certificate, and check this computer's clock; for a private authority, set ITDA_CA_FILE")
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return types.Errorf(types.RequestFailed, "%s does not speak HTTPS", u.Host).Fix("try its http:// address")
	}
	if errors.Is(err, errProxyPassword) {
		return types.Errorf(types.RequestFailed, "the proxy asks for a password").Fix("put user:password@ in HTTPS_PROXY")
	}
	if route.Proxy != nil {
		return types.Errorf(types.RequestFailed, "cannot reach %s through the proxy %s: %s", u.Host, route.Proxy.Host, cause(err)).
			Fix("check HTTPS_PROXY, HTTP_PROXY and NO_PROXY")
	}
	return types.Errorf(types.RequestFailed, "cannot connect to %s: %s", u.Host, cause(err)).
		Fix("check that the site is up, and your network or VPN")
}

// transferFailure describes an exchange that broke after the request left.
func transferFailure(ctx context.Context, u *url.URL, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if e, ok := errors.AsType[*types.Error](err); ok {
		return e
	}
	return types.Errorf(types.RequestFailed, "no whole answer came from %s: %s", u.Host, cause(err)).
		Fix("try again later")
}

// cause words err without quoting the peer, as the library's own text may.
func cause(err error) string {
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return op.Err.Error()
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return "the connection closed"
	}
	return "the other side refused or broke off the exchange"
}
