package chrome

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types/address"
)

// Cookies returns the browser's cookies for a site, in a fixed order.
func Cookies(all Target, site *url.URL) (net.Jar, error) {
	held, err := proto.StorageGetCookies{}.Call(all)
	if err != nil {
		return nil, err
	}
	jar := make(net.Jar, len(held.Cookies))
	for i, c := range held.Cookies {
		jar[i] = net.Cookie{
			Name:     c.Name,
			Value:    c.Value,
			Domain:   strings.Trim(c.Domain, "[]"),
			Path:     c.Path,
			Secure:   c.Secure,
			HTTPOnly: c.HTTPOnly,
		}
		if !c.Session {
			jar[i].Expires = time.Unix(int64(c.Expires), 0).UTC()
		}
	}
	slices.SortFunc(jar, func(a, b net.Cookie) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Path, b.Path))
	})
	return jar.Within(site, time.Now()), nil
}

// SetCookies gives the browser those of jar's cookies that belong to page's
// site, one at a time: it refuses a whole list over one that it dislikes.
func SetCookies(all Target, jar net.Jar, page *url.URL) {
	for _, c := range jar {
		if c.Site != address.Site(page) {
			continue
		}
		param := &proto.NetworkCookieParam{
			Name:     c.Name,
			Value:    c.Value,
			Domain:   c.Domain,
			Path:     c.Path,
			Secure:   c.Secure,
			HTTPOnly: c.HTTPOnly,
		}
		if strings.HasPrefix(c.Name, "__Host-") && strings.HasPrefix(c.Domain, ".") { // from a bare Cookie header
			param.Domain = page.Hostname()
		}
		if strings.Contains(param.Domain, ":") {
			param.Domain = "[" + param.Domain + "]"
		}
		if !c.Expires.IsZero() {
			param.Expires = proto.TimeSinceEpoch(c.Expires.Unix())
		}
		_ = proto.StorageSetCookies{Cookies: []*proto.NetworkCookieParam{param}}.Call(all)
	}
}
