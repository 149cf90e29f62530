package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/yamltree"
)

// servers says where a document's requests go.
type servers struct {
	fetched    *url.URL // where the document came from; nil for a file
	documented *url.URL // the server as it is written, which may be relative
	base       *url.URL
}

// findBase settles the site's address. caveat says what to check about it.
func (r *drafter) findBase(source string) (caveat string, err error) {
	r.fetched, _ = address.Parse(source)
	r.documented = cmp.Or(r.server(r.root), &url.URL{Path: "/"})
	path := strings.Trim(r.documented.Path, "/.")
	if r.options.BaseURL == "" {
		if r.base = r.resolve(r.documented); r.base == nil {
			return "", types.Errorf(types.BadURL, "the document does not say which server it describes").
				Fix("give the address with --base-url, like --base-url https://api.example.com")
		}
		if isPlaceholder(r.base) && r.fetched == nil {
			caveat = fmt.Sprintf("The document's server is %s; if yours is elsewhere, give it with --base-url.", r.base)
		}
		return caveat, nil
	}
	if r.base, err = address.Typed(r.options.BaseURL); err != nil || strings.Trim(r.base.Path, "/") != "" || path == "" {
		return "", err
	}
	if r.documented.Host == "" {
		r.base = r.base.JoinPath(path)
		return "", nil
	}
	return fmt.Sprintf("The document's server has the path /%s; if yours does too, add it to --base-url.", path), nil
}

// server returns the best of the servers that n lists, or nil.
func (r *drafter) server(n *yamltree.Node) *url.URL {
	var candidates []*url.URL
	for _, written := range r.serverAddresses(n) {
		if first, _, _ := strings.Cut(written, "/"); strings.Contains(strings.Trim(first, "."), ".") {
			written = "//" + written // a host without a scheme
		}
		if u, err := url.Parse(written); err == nil && (u.Scheme == "" || u.Scheme == "http" || u.Scheme == "https") {
			candidates = append(candidates, u)
		}
	}
	if candidates == nil {
		return nil
	}
	rank := func(u *url.URL) int {
		return slices.Index([]bool{r.fetched != nil && (u.Host == "" || u.Host == r.fetched.Host), u.Host != "" && !isPlaceholder(u), u.Host != "", true}, true)
	}
	return slices.MinFunc(candidates, func(a, b *url.URL) int { return rank(a) - rank(b) })
}

func (r *drafter) serverAddresses(n *yamltree.Node) []string {
	if r.swagger && n == r.root {
		path := textOf(r.get(n, "basePath"))
		host := textOf(r.get(n, "host"))
		if host == "" || strings.HasPrefix(path, "//") {
			return []string{"/" + strings.TrimPrefix(path, "/")}
		}
		if schemes := items(r.get(n, "schemes")); !strings.Contains(host, "//") {
			if host = "//" + host; len(schemes) == 1 {
				host = schemes[0].Text + ":" + host
			}
		}
		return []string{host + "/" + strings.TrimPrefix(path, "/")}
	}
	var listed openapi3.Servers
	if r.decode(r.get(n, "servers"), "[]server", &listed) != nil {
		return nil
	}
	var addresses []string
	for _, s := range listed {
		var values []string
		for name, v := range s.Variables {
			values = append(values, "{"+name+"}", cmp.Or(append([]string{v.Default}, v.Enum...)...))
		}
		written := strings.NewReplacer(values...).Replace(strings.TrimSpace(s.URL))
		// Of a host that is still unknown, only the path is of use.
		if last := strings.LastIndexByte(written, '}'); last >= 0 {
			_, path, _ := strings.Cut(written[last:], "/")
			written = "/" + path
		}
		addresses = append(addresses, written)
	}
	return addresses
}

// resolve makes a server's address absolute, or returns nil.
func (r *drafter) resolve(server *url.URL) *url.URL {
	u := new(*server)
	switch {
	case r.fetched == nil:
		u.Scheme = cmp.Or(u.Scheme, "https")
	case u.Host == "":
		u = r.fetched.ResolveReference(u)
	case isPlaceholder(u) && !address.SameSite(u, r.fetched), u.Host == r.fetched.Host && u.Scheme != "https":
		u.Scheme, u.Host = r.fetched.Scheme, r.fetched.Host // the server did not know its own public address
	default:
		u.Scheme = cmp.Or(u.Scheme, "https")
	}
	u.User, u.RawQuery = nil, ""
	u, _ = address.Parse(u.String())
	return u
}

// isPlaceholder reports whether u stands for wherever the software is installed.
func isPlaceholder(u *url.URL) bool {
	host := strings.ToLower(u.Hostname())
	ip, _ := netip.ParseAddr(host)
	return host == "localhost" || ip.IsLoopback() || ip.IsUnspecified() || strings.HasPrefix(host, "your") ||
		slices.Contains([]string{"example.com", "example.org", "example.net"}, address.Site(u))
}

// baseOf returns the address that e's path is relative to.
func (r *drafter) baseOf(e endpoint) (*url.URL, error) {
	own := cmp.Or(r.server(e.operation), r.server(e.item))
	switch {
	case own == nil || own.String() == r.documented.String():
		return r.base, nil
	case own.Host == "" || own.Host == r.documented.Host: // it moves with the site
		return r.base.ResolveReference(&url.URL{Path: own.Path}), nil
	}
	if u := r.resolve(own); u != nil {
		return u, nil
	}
	return nil, errors.New("its server is not a web address")
}

var serverKey = text.Pattern(`"?(servers|basePath)"?\s*:|["\s]/api/`)

// SaysWhere reports whether the document in data names a server, or has paths that
// start at the site's root by their looks. It does not parse it.
func SaysWhere(data []byte) bool { return serverKey().Match(data) }
