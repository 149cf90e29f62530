package contain

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	stdnet "net"
	"net/http"
	"net/url"
	"sync"

	"golang.org/x/net/proxy"

	"github.com/itda-go/itda/net/guard"
	"github.com/itda-go/itda/types/address"
)

// A network connects only along the routes that were checked for one read.
type network struct {
	tls *tls.Config

	mu      sync.Mutex
	origins map[string]*path
}

type path struct {
	route     *guard.Route
	transport *http.Transport
}

var errNoRoute = errors.New("that origin was not checked")

// trusting returns the TLS settings that add roots to the system's.
func trusting(roots [][]byte) *tls.Config {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if len(roots) > 0 {
		system, _ := x509.SystemCertPool()
		config.RootCAs = cmp.Or(system, x509.NewCertPool())
	}
	for _, der := range roots {
		if root, err := x509.ParseCertificate(der); err == nil {
			config.RootCAs.AddCert(root)
		}
	}
	return config
}

func (n *network) open(u *url.URL, route *guard.Route) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if origin := address.Origin(u); n.origins[origin] == nil {
		n.origins[origin] = &path{route, &http.Transport{
			DialContext: route.Dial, Proxy: http.ProxyURL(route.Proxy), TLSClientConfig: n.tls.Clone(),
			ForceAttemptHTTP2: true, MaxConnsPerHost: 6, MaxResponseHeaderBytes: 1 << 20,
		}}
	}
}

func (n *network) to(u *url.URL) *path {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.origins[address.Origin(u)]
}

func (n *network) close() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, w := range n.origins {
		w.transport.CloseIdleConnections()
	}
}

// RoundTrip implements [http.RoundTripper].
func (n *network) RoundTrip(req *http.Request) (*http.Response, error) {
	if w := n.to(req.URL); w != nil {
		return w.transport.RoundTrip(req)
	}
	return nil, errNoRoute
}

// Dial opens a bare connection to u's host, for the browser's own TLS.
func (n *network) Dial(ctx context.Context, u *url.URL) (stdnet.Conn, error) {
	w := n.to(u)
	if w == nil {
		return nil, errNoRoute
	}
	target, via := hostPort(u), w.route.Proxy
	switch {
	case via == nil:
		return w.route.Dial(ctx, "tcp", target)
	case via.Scheme != "http" && via.Scheme != "https":
		socks, err := proxy.FromURL(via, proxy.Direct)
		if err != nil {
			return nil, err
		}
		return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", target)
	}
	conn, err := w.route.Dial(ctx, "tcp", hostPort(via))
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	if via.Scheme == "http" {
		return conn, connect(conn, via.User, target)
	}
	config := n.tls.Clone()
	config.ServerName = via.Hostname()
	secure := tls.Client(conn, config)
	return secure, connect(secure, via.User, target)
}

func hostPort(u *url.URL) string { return stdnet.JoinHostPort(u.Hostname(), address.Port(u)) }

// connect asks the person's own proxy for a tunnel.
func connect(conn stdnet.Conn, user *url.Userinfo, target string) error {
	req := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target, Header: http.Header{}}
	if password, _ := user.Password(); user != nil {
		req.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := req.Write(conn); err != nil {
		return err
	}
	// Nothing is lost in the buffer: in TLS the client speaks first.
	resp, err := http.ReadResponse(bufio.NewReader(conn), req) //nolint:bodyclose // its body is the tunnel
	if err == nil && resp.StatusCode != http.StatusOK {
		return fmt.Errorf("the proxy answered HTTP %d", resp.StatusCode)
	}
	return err
}
