package extract

import (
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
)

// PartOf returns what link has in place of the placeholder of f's part, which
// is like /notes/{id}.html, /view.do?no={id} or /wiki?{id}. The link may go on after it,
// unless f has slashes. A segment * ahead of the placeholder stands for any.
func PartOf(link *url.URL, f spec.HTMLField, charset string) (string, bool) {
	before, rest, _ := strings.Cut(f.Part, "{")
	_, after, _ := strings.Cut(rest, "}")
	if path, query, inQuery := strings.Cut(before, "?"); inQuery {
		key := strings.TrimSuffix(query[strings.LastIndex(query, "&")+1:], "=")
		key, _ = url.QueryUnescape(key) // a key that is not well escaped finds nothing
		value := link.Query().Get(key)
		if key == "" && !strings.ContainsAny(link.RawQuery, "=&") {
			value, _ = url.QueryUnescape(link.RawQuery)
		}
		if !utf8.ValidString(value) {
			value = string(page.Decode([]byte(value), "text/plain; charset="+charset))
		}
		return value, value != "" && link.EscapedPath() == withSegmentsOf(link, path)
	}
	tail, starts := strings.CutPrefix(link.EscapedPath(), withSegmentsOf(link, before))
	segment, _, _ := strings.Cut(tail, "/")
	suffix, _, _ := strings.Cut(after, "/")
	if f.Slashes {
		segment, suffix = strings.TrimSuffix(tail, "/"), strings.TrimSuffix(after, "/")
	}
	escaped, ends := strings.CutSuffix(segment, suffix)
	value, err := url.PathUnescape(escaped)
	return value, starts && ends && err == nil && value != ""
}

// withSegmentsOf returns path with link's own segment in place of each *.
func withSegmentsOf(link *url.URL, path string) string {
	segments, theirs := strings.Split(path, "/"), strings.Split(link.EscapedPath(), "/")
	for i := range min(len(segments), len(theirs)) {
		if segments[i] == "*" {
			segments[i] = theirs[i]
		}
	}
	return strings.Join(segments, "/")
}
