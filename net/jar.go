package net

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/itda-go/itda/types/address"
)

// A Cookie is kept as the site set it. The standard library's jar cannot be
// saved, and drops values that browsers keep, such as JSON.
type Cookie struct {
	Name     string    `json:"name"`
	Value    string    `json:"value"`
	Domain   string    `json:"domain"` // with a leading dot, also its subdomains
	Path     string    `json:"path"`
	Expires  time.Time `json:"expires,omitzero"`
	Secure   bool      `json:"secure,omitempty"`
	HTTPOnly bool      `json:"http_only,omitempty"`
	// Site is the address.Site that it belongs to. Cookies ignore ports, but two
	// ports of an IP address are two sites.
	Site string `json:"site"`
}

// A Jar is a list of cookies. Its methods return new jars.
type Jar []Cookie

// ParseJar reads the value of a Cookie header, as cookies for all of u's site.
func ParseJar(header string, u *url.URL) Jar {
	var jar Jar
	domain := u.Hostname()
	if site := address.Site(u); site != address.Origin(u) {
		domain = "." + site
	}
	for pair := range strings.SplitSeq(header, ";") {
		if name, value, ok := strings.Cut(strings.TrimSpace(pair), "="); ok && name != "" {
			jar = append(jar, Cookie{
				Name:   name,
				Value:  value,
				Domain: domain,
				Path:   "/",
				Secure: u.Scheme == "https",
				Site:   address.Site(u),
			})
		}
	}
	return jar
}

// Within returns j's unexpired cookies that belong to u's site, marked as such.
func (j Jar) Within(u *url.URL, now time.Time) Jar {
	site := address.Site(u)
	var kept Jar
	for _, c := range j {
		domain := strings.TrimPrefix(c.Domain, ".")
		if !c.expired(now) && (domain == u.Hostname() || domain == site || strings.HasSuffix(domain, "."+site)) {
			c.Site = site
			kept = append(kept, c)
		}
	}
	return kept
}

// With returns j with the given cookies in place of those they replace.
func (j Jar) With(cookies ...Cookie) Jar {
	j = slices.Clone(j)
	for _, c := range cookies {
		j = append(slices.DeleteFunc(j, c.replaces), c)
	}
	return j
}

// Has reports whether j holds c, with whatever value.
func (j Jar) Has(c Cookie) bool {
	return slices.ContainsFunc(j, func(own Cookie) bool { return c.replaces(own) || own.replaces(c) })
}

func (c Cookie) replaces(old Cookie) bool {
	sameDomain := strings.TrimPrefix(old.Domain, ".") == strings.TrimPrefix(c.Domain, ".")
	// A cookie given as a bare header has no attributes to tell it apart by.
	return old.Name == c.Name && old.Path == c.Path && old.Site == c.Site && (sameDomain || old.covers(c.Domain))
}

// Update returns j after an answer from u with the given header.
func (j Jar) Update(u *url.URL, header http.Header, now time.Time) Jar {
	lines := header.Values("Set-Cookie")
	for _, line := range lines[:min(len(lines), maxCookiesSet)] {
		pair, rest, _ := strings.Cut(line, ";")
		name, value, ok := strings.Cut(pair, "=")
		attributes, err := http.ParseSetCookie("name=value;" + rest)
		if !ok || err != nil {
			continue
		}
		c := Cookie{
			Name:     strings.TrimSpace(name),
			Value:    strings.TrimSpace(value),
			Domain:   u.Hostname(),
			Path:     attributes.Path,
			Expires:  cookieDate(attributes.RawExpires, header, now),
			Secure:   attributes.Secure,
			HTTPOnly: attributes.HttpOnly,
		}
		if attributes.Domain != "" {
			c.Domain = "." + strings.ToLower(strings.TrimPrefix(attributes.Domain, "."))
		}
		if path := u.EscapedPath(); !strings.HasPrefix(c.Path, "/") {
			c.Path = "/" + strings.TrimPrefix(path[:max(strings.LastIndexByte(path, '/'), 0)], "/")
		}
		if attributes.MaxAge != 0 {
			c.Expires = now.Add(time.Duration(min(attributes.MaxAge, maxCookieAge)) * time.Second).UTC()
		}
		if c.covers(u.Hostname()) {
			j = j.With(Jar{c}.Within(u, time.Time{})...)
		}
	}
	return slices.DeleteFunc(slices.Clone(j), func(c Cookie) bool { return c.expired(now) })
}

// Limits like those of browsers.
const (
	maxCookieAge  = 400 * 24 * 60 * 60 // seconds
	maxCookiesSet = 180                // by one answer
)

// For returns the cookies that go to u, longest path first.
func (j Jar) For(u *url.URL, now time.Time) Jar {
	site, path := address.Site(u), u.EscapedPath()+"/"
	sent := slices.DeleteFunc(slices.Clone(j), func(c Cookie) bool {
		onPath := strings.HasPrefix(path, strings.TrimSuffix(c.Path, "/")+"/")
		return c.Site != site || !c.covers(u.Hostname()) || !onPath || c.expired(now) || c.Secure && !isSecure(u)
	})
	slices.SortStableFunc(sent, func(a, b Cookie) int { return len(b.Path) - len(a.Path) })
	return sent
}

// isSecure counts the computer itself as secure, as browsers do.
func isSecure(u *url.URL) bool {
	return u.Scheme == "https" || slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, u.Hostname())
}

// Header returns j as the value of a Cookie header.
func (j Jar) Header() string {
	pairs := make([]string, len(j))
	for i, c := range j {
		pairs[i] = c.Name + "=" + c.Value
	}
	return strings.Join(pairs, "; ")
}

// Value returns the value of the first cookie called name, or "".
func (j Jar) Value(name string) string {
	if i := slices.IndexFunc(j, func(c Cookie) bool { return c.Name == name }); i >= 0 {
		return j[i].Value
	}
	return ""
}

func (c Cookie) covers(host string) bool {
	return host == strings.TrimPrefix(c.Domain, ".") || strings.HasPrefix(c.Domain, ".") && strings.HasSuffix(host, c.Domain)
}

func (c Cookie) expired(now time.Time) bool { return !c.Expires.IsZero() && !c.Expires.After(now) }
