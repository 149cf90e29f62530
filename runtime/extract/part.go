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

const maxPart = 2048

// PartOfText returns the first value that s has in place of the placeholder of
// template, which is like notes/{id}/ or data-id="{id}". A value has no space, quote
// or other mark that would end a part of an address.
func PartOfText(s, template string) (string, bool) {
	before, rest, _ := strings.Cut(template, "{")
	_, after, _ := strings.Cut(rest, "}")
	for found := before != ""; found; {
		_, s, found = strings.Cut(s, before)
		tail := s[:min(len(s), maxPart)]
		end := strings.IndexAny(tail+" ", "/?&#\"'<>,)\\ \t\r\n")
		if after != "" {
			end = strings.Index(tail[:min(end+len(after), len(tail))], after)
		}
		if value, err := url.PathUnescape(tail[:max(end, 0)]); err == nil && value != "" {
			return value, true
		}
	}
	return "", false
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
