// Package address answers questions about web addresses: what a person meant
// by one, which origin and site it belongs to, and whether it is a sign-in page.
package address

import (
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
)

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// Parse reads an absolute http or https address, and drops its fragment.
func Parse(raw string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(raw))
	if err != nil || defaultPorts[u.Scheme] == "" || u.Hostname() == "" || !isPort(Port(u)) {
		// The text is left out: it may hold a password.
		return nil, types.Errorf(types.BadURL, "that is not an http or https address").
			Fix("write it in full, like https://example.com/board")
	}
	if u.User != nil {
		return nil, types.Errorf(types.BadURL, "the address holds a user name or password").
			Fix("take them out; to sign in, %s", remedy.Run("login").Blank("site"))
	}
	u.Host, u.Fragment, u.RawFragment = host(u), "", ""
	return u, nil
}

// Typed reads an address as people type one. Without a scheme it is https,
// except that an IP address or a one-word host is http.
func Typed(raw string) (*url.URL, error) {
	raw = strings.TrimSpace(raw)
	if before, _, found := strings.Cut(raw, "://"); found && !strings.ContainsAny(before, "/?") {
		return Parse(raw)
	}
	u, err := Parse("http://" + raw)
	if err == nil && (hasDomain(u) || u.Port() == "443") {
		return Parse("https://" + raw)
	}
	return u, err
}

// host returns u's host in lower-case ASCII, without a default port.
func host(u *url.URL) string {
	name := strings.ToLower(u.Hostname())
	if ascii, err := idna.Lookup.ToASCII(name); err == nil {
		name = ascii
	}
	return strings.TrimSuffix(net.JoinHostPort(name, Port(u)), ":"+defaultPorts[u.Scheme])
}

func isPort(digits string) bool {
	_, err := strconv.ParseUint(digits, 10, 16)
	return err == nil
}

// Port returns u's port, or its scheme's.
func Port(u *url.URL) string {
	if port := u.Port(); port != "" {
		return port
	}
	return defaultPorts[u.Scheme]
}

// Origin returns u's scheme, host and port in their one spelling.
func Origin(u *url.URL) string { return u.Scheme + "://" + host(u) }

// SameOrigin reports whether a and b have one origin.
func SameOrigin(a, b *url.URL) bool {
	spelledAlike := a.Scheme == b.Scheme && a.Host == b.Host
	return spelledAlike || Origin(a) == Origin(b)
}

// Site returns u's registrable domain, or its origin when the host is an IP
// address or a single word. Pacing and sessions are scoped by it.
func Site(u *url.URL) string {
	if hasDomain(u) {
		name := strings.TrimSuffix((&url.URL{Host: host(u)}).Hostname(), ".")
		if domain, err := publicsuffix.EffectiveTLDPlusOne(name); err == nil {
			return domain
		}
	}
	return Origin(u)
}

// SameSite reports whether a and b belong to one [Site].
func SameSite(a, b *url.URL) bool { return Site(a) == Site(b) }

// IsUpgrade reports whether to is on the host of from, by HTTPS in place of HTTP.
func IsUpgrade(from, to *url.URL) bool {
	return from.Scheme == "http" && to.Scheme == "https" && strings.EqualFold(from.Hostname(), to.Hostname())
}

func hasDomain(u *url.URL) bool {
	_, err := netip.ParseAddr(u.Hostname())
	return err != nil && strings.Contains(strings.TrimSuffix(u.Hostname(), "."), ".")
}

// Bare returns u without its query, which may hold inputs or a session.
func Bare(u *url.URL) string { return Origin(u) + WithoutSession(u).EscapedPath() }

// HasBareName reports whether u's whole query is a page's name, as in /wiki?Front_Page.
// A word in lower case is more often a switch, such as ?all.
func HasBareName(u *url.URL) bool {
	return !strings.ContainsAny(u.RawQuery, "=&") && u.RawQuery != strings.ToLower(u.RawQuery)
}

var signInNames = []string{
	"login", "logon", "signin", "signon", "sso", "saml", "saml2", "cas", "adfs", "authorize", "authenticate",
	"wplogin", "userlogin", "specialuserlogin", "loginform", "loginpage", "loginview", "memberlogin",
	"servicelogin", "ssologin", "로그인",
}

// IsSignIn reports whether u looks like the address of a sign-in page. Only a
// whole segment, host label or routing value counts: /issues/fix-login does not.
func IsSignIn(u *url.URL) bool {
	label, _, _ := strings.Cut(u.Hostname(), ".")
	parts := append(strings.Split(u.Path, "/"), label)
	query := u.Query()
	for _, key := range []string{"title", "action", "act", "do", "mode", "page", "cmd"} {
		parts = append(parts, query.Get(key))
	}
	if path := strings.TrimSuffix(u.Path, "/"); strings.HasSuffix(path, "/session/new") ||
		strings.HasSuffix(path, "/sessions/new") || strings.HasSuffix(path, "/auth") {
		return true
	}
	return slices.ContainsFunc(parts, func(part string) bool {
		if end := strings.IndexAny(part, ".;"); end >= 0 {
			part = part[:end]
		}
		return slices.Contains(signInNames, joiners.Replace(strings.ToLower(part)))
	})
}

var joiners = strings.NewReplacer("-", "", "_", "", ":", "")
