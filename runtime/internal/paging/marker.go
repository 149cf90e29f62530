package paging

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
)

// current returns the marker that p was asked for with, or "".
func (p Page) current() string { return jsontree.Text(p.Values.Of(p.Values.Op.PageInput())) }

// marker returns the value that the answer gives for the page input. offered is
// true if the answer points onward at all, even in a way that yields no value.
func (p Page) marker() (marker string, offered bool) {
	op := p.Values.Op
	if op.Pagination.Next == "" {
		return "", false
	}
	marker, _ = p.Answer.Value(op.Response, op.Pagination.Next)
	if isAddress(marker, op.Pagination.Style) {
		link := p.resolve(marker)
		if link != nil && link.RequestURI() == p.Answer.URL().RequestURI() {
			return "", false // the last page's link often leads to itself
		}
		if marker = p.markerIn(link); marker == "" {
			return "", true
		}
	}
	endings := []string{"", "0", "-1", "false", p.current()} // how sites say that nothing follows
	if slices.Contains(endings, marker) {
		return "", false
	}
	return marker, true
}

func isAddress(value, style string) bool {
	if strings.Contains(value, "://") || strings.Contains(value, "?") && strings.Contains(value, "=") {
		return true
	}
	_, notNumber := strconv.Atoi(value)
	return style != spec.StyleCursor && notNumber != nil && value != "" && value != "false"
}

func (p Page) resolve(reference string) *url.URL {
	if shown := p.Answer.HTML(); shown != nil {
		return shown.Resolve(reference)
	}
	return page.Resolve(p.Answer.URL(), reference)
}

// markerIn takes the page input's value out of a link. Only that value is ever
// sent, in the action's own request, so the link's scheme and path may differ.
func (p Page) markerIn(link *url.URL) string {
	op := p.Values.Op
	// Behind a proxy, a server's own header often names it by another host.
	isOwnWord := strings.HasPrefix(op.Pagination.Next, "header:")
	if link == nil || link.Host != p.Asked.Host && !isOwnWord {
		return ""
	}
	// Only the marker is taken, so the rest of the link may hold a token.
	if !policy.MayOpen(policy.Target{Request: policy.Request{URL: "?" + link.RawQuery}, Given: true}).Allowed {
		return ""
	}
	if op.Pagination.Send.Params != "" && strings.Contains(op.Path, op.Pagination.Send.Params+"}") {
		return p.markerInPath(link)
	}
	return link.Query().Get(op.PageInput().WireName())
}

// markerInPath finds the page input's value in link, for a path such as /page/{page}/.
func (p Page) markerInPath(link *url.URL) string {
	op := p.Values.Op
	before, after, _ := strings.Cut(op.Path, "{"+op.Pagination.Send.Params+"}")
	pattern := func(path string) string {
		for _, name := range spec.PathPlaceholders(path) {
			path = strings.ReplaceAll(path, "{"+name+"}", "\x00")
		}
		return strings.ReplaceAll(regexp.QuoteMeta(path), "\x00", ".+")
	}
	whole := pattern(before) + "([^/]+)" + pattern(strings.TrimSuffix(after, "/")) + "$"
	match := regexp.MustCompile(whole).FindStringSubmatch(plainPath(link))
	if match == nil {
		return ""
	}
	return match[1]
}

// plainPath drops what may differ between two addresses of one page.
func plainPath(u *url.URL) string {
	path, _, _ := strings.Cut(u.Path, ";")
	return cmp.Or(strings.TrimSuffix(path, "/"), "/")
}
