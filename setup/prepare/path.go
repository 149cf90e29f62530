package prepare

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
)

func segments(p string) []string { return strings.FieldsFunc(p, func(r rune) bool { return r == '/' }) }

func isOpen(segment string) bool { return strings.Contains(segment, "{") }

// blank gives every placeholder one spelling.
func blank(segment string) string { return route.Fill(segment, "{}") }

// looksLikeAPI reports whether a path that comes without a method is a route.
func looksLikeAPI(p string) bool {
	parts := segments(p)
	rest := route.WithoutPrefix(parts)
	return len(rest) > 0 && len(rest) < len(parts) || strings.HasSuffix(p, ".json") || strings.HasSuffix(p, "/graphql")
}

// shown returns u as the agent may see it.
func shown(u *url.URL, d route.Doubt) string {
	if label, _, _ := strings.Cut(u.Hostname(), "."); route.IsDocsWord(label) && label != "api" && d < route.Listed {
		d = route.Declared
	}
	query := strings.Join(route.QueryKeys(u.RawQuery), "&")
	return strings.TrimSuffix(address.Origin(u)+route.Mask(cmp.Or(u.EscapedPath(), "/"), d)+"?"+query, "?")
}

// splitAddress takes apart an address or a path, which may hold placeholders.
func splitAddress(written string) (origin, p, query string) {
	written, _, _ = strings.Cut(written, "#")
	p, query, _ = strings.Cut(written, "?")
	if scheme, rest, found := strings.Cut(p, "://"); found && !strings.Contains(scheme, "/") {
		host, rest, _ := strings.Cut(rest, "/")
		// A host such as {tenant}.example.com stands for the site's own.
		if u, err := address.Parse(scheme + "://" + host[strings.LastIndex(host, "@")+1:]); err == nil && !route.HasPlaceholder(host) {
			origin = address.Origin(u)
		}
		p = "/" + rest
	}
	return origin, p, query
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func first[T any](list []T, n int) []T { return list[:min(len(list), n)] }
