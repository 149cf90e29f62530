// Package guard keeps requests off the local network unless the person allows it.
//
// [Guard.Route] resolves a name once and checks every address that it has;
// [Route.Dial] connects to those addresses and no others. To guard your own
// http.Transport, set its DialContext to [Guard.DialContext]. It needs no cgo.
package guard

import (
	"context"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
)

// patience is how long one address may take while others wait to be tried.
const patience = 3 * time.Second

// A Guard checks where connections go. The zero value uses the system's
// resolver, no proxy, and refuses all but public addresses.
type Guard struct {
	// AllowPrivate lets [Guard.DialContext] reach private addresses.
	AllowPrivate bool
	// Proxy picks a proxy for an address, or nil for none.
	Proxy func(*url.URL) (*url.URL, error)
	// Lookup and Connect replace the system's resolver and dialer.
	Lookup  func(ctx context.Context, host string) ([]netip.Addr, error)
	Connect func(ctx context.Context, network, address string) (net.Conn, error)
}

// A Route is a checked way to one host.
type Route struct {
	Private bool     // the host is on a private network
	Proxy   *url.URL // if not nil, the proxy finds the host again by name
	Targets []string // the checked addresses, as ip:port

	connect func(ctx context.Context, network, address string) (net.Conn, error)
}

// Route resolves and checks u's host. It refuses a private one unless
// allowPrivate, and a forbidden one always.
func (g *Guard) Route(ctx context.Context, u *url.URL, allowPrivate bool) (*Route, error) {
	r := &Route{connect: g.Connect}
	if g.Proxy != nil {
		var err error
		if r.Proxy, err = g.Proxy(u); err != nil { // err may quote the proxy's password
			return nil, types.Errorf(types.BadRequest, "the proxy's address is not valid").
				Fix("correct HTTPS_PROXY or HTTP_PROXY; percent-encode any punctuation in a password")
		}
	}
	host := u.Hostname()
	ips, err := g.resolve(ctx, host)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case len(ips) == 0 && r.Proxy == nil:
		return nil, types.Errorf(types.RequestFailed, "the name %s does not resolve", host).
			Fix("check its spelling, and your network or VPN")
	case err != nil: // on many company networks only the proxy resolves outside names
		name := strings.TrimSuffix(strings.ToLower(host), ".")
		ending := name[strings.LastIndexByte(name, '.')+1:]
		if _, err := strconv.ParseUint(ending, 0, 32); err == nil { // the proxy would take it for an IP address
			return nil, types.Errorf(types.UnsafeTarget, "%s is an IP address in a form that cannot be checked", host).
				Fix("write it as four numbers, like 10.0.0.5")
		}
		_, public := publicsuffix.PublicSuffix(ending)
		r.Private = !public || ending == name
	}
	for _, ip := range ips {
		class, name := Classify(ip)
		if class == Forbidden {
			return nil, types.Errorf(types.UnsafeTarget, "%s is a %s address, which itda never contacts", host, name).
				Fix("check the address")
		}
		r.Private = r.Private || class == Private
		r.Targets = append(r.Targets, net.JoinHostPort(ip.Unmap().String(), address.Port(u)))
	}
	if r.Private && !allowPrivate {
		return nil, types.Errorf(types.LocalTarget, "%s is on a private network", u.Host).
			Fix("if you trust it, set ITDA_ALLOW_LOCAL=1")
	}
	return r, nil
}

func (g *Guard) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if ip, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{ip}, nil
	}
	if g.Lookup != nil {
		return g.Lookup(ctx, host)
	}
	return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
}

// Dial connects to one of the addresses that were checked, whatever addr says.
// On a route through a proxy, it connects to addr, which is the proxy's. It fits
// http.Transport.DialContext.
func (r *Route) Dial(ctx context.Context, network, addr string) (conn net.Conn, err error) {
	connect := r.connect
	if connect == nil {
		connect = new(net.Dialer).DialContext
	}
	if r.Proxy != nil {
		return connect(ctx, network, addr)
	}
	last := len(r.Targets) - 1
	for _, target := range r.Targets[:last] {
		brief, cancel := context.WithTimeout(ctx, patience)
		conn, err = connect(brief, network, target)
		if cancel(); err == nil {
			return conn, nil
		}
	}
	return connect(ctx, network, r.Targets[last])
}

// DialContext checks addr and connects to it directly. It fits
// http.Transport.DialContext, on a transport without a proxy.
func (g *Guard) DialContext(ctx context.Context, network, addr string) (net.Conn, error) {
	direct := *g
	direct.Proxy = nil
	route, err := direct.Route(ctx, &url.URL{Scheme: "http", Host: addr}, g.AllowPrivate)
	if err != nil {
		return nil, err
	}
	return route.Dial(ctx, network, addr)
}
