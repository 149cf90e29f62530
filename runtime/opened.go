package runtime

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/text"
)

// maxLoggedPath keeps a site from filling the log with long addresses.
const maxLoggedPath = 200

// pathsOpened returns, for the audit log, the path that was asked for and those
// that it redirected to. link and resp may be nil.
func pathsOpened(asked *url.URL, link *page.Evidence, resp *net.Response) []string {
	var sibling *url.URL
	if link != nil {
		sibling = link.Sibling
	}
	paths := []string{WithoutValues(asked, sibling)}
	if resp == nil {
		return paths
	}
	for _, u := range resp.Redirects {
		path := WithoutValues(u, nil)
		if !address.SameOrigin(u, asked) {
			path = address.Origin(u) + path
		}
		paths = append(paths, path)
	}
	return paths
}

// WithoutValues returns u's path and the keys of its query, as in /tasks/*?page=*.
// A segment is a value if it looks like one, or if a like record's address differs there.
func WithoutValues(u, sibling *url.URL) string {
	segments := strings.Split(u.Path, "/")
	others := segments
	if sibling != nil && strings.Count(sibling.Path, "/") == len(segments)-1 {
		others = strings.Split(sibling.Path, "/")
	}
	for i, segment := range segments {
		if segment != others[i] || isValue(segment) {
			segments[i] = "*"
		}
	}
	var keys []string
	for _, key := range slices.Sorted(maps.Keys(u.Query())) {
		if isValue(key) {
			key = "*"
		}
		keys = append(keys, key+"=*")
	}
	path := strings.TrimSuffix(strings.Join(segments, "/")+"?"+strings.Join(keys, "&"), "?")
	return text.Line("/"+strings.TrimPrefix(path, "/"), maxLoggedPath)
}

func isValue(part string) bool {
	name, _, _ := strings.Cut(part, ".")
	return address.IsID(name) || strings.ContainsAny(part, "@=;") || redact.LooksSecret(part)
}
