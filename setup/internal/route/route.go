// Package route says which parts of an address are ids, routing, paging and
// search, so that every drafter takes an address apart in the same way.
//
// Start with [Parse]. [Route.WithIDs] finds the ids of one address by their
// looks, and [Differences] finds them by comparing like addresses. [Mask] is
// stricter: it hides whatever might be a site's value. Nothing here touches the
// network.
package route

import (
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// maxQuery is how many keys of a query are kept.
const maxQuery = 100

// A Route is an address taken apart, in which some parts may be inputs.
type Route struct {
	Segments []Part // at least one, which is empty for /
	Query    []Part
}

// A Part is a segment of a path, or a key of a query and its value.
type Part struct {
	Key    string // "" for a segment
	Value  string // a segment's is escaped, as it was sent
	Suffix string // of a segment, the ending that only says its format: .html
	Input  string // the name of the input that stands for Value, if one does
	Legacy bool   // Value was sent in a charset other than UTF-8
	IsBare bool   // Key stands without a "=", as in ?edit, and a site may know it only so
	Routes bool   // the site's links show that Key chooses its pages
}

// Parse takes u apart, less any session in its path and any tracking key.
// charset is that of its query, if it is not UTF-8.
func Parse(u *url.URL, charset string) Route {
	var r Route
	for segment := range strings.SplitSeq(strings.TrimPrefix(u.EscapedPath(), "/"), "/") {
		stem, extension := CutExtension(withoutSession(segment))
		r.Segments = append(r.Segments, Part{Value: stem, Suffix: extension})
	}
	isBareName := address.HasBareName(u)
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		key, value, hasValue := strings.Cut(pair, "=")
		if isBareName {
			key, value = spec.NoKey, key
		}
		p := Part{Key: unescape(key, charset), Value: unescape(value, charset), IsBare: !hasValue}
		p.Legacy = p.Value != unescape(value, "")
		if p.Key != "" && !isTrackingKey(text.Fold(p.Key)) && len(r.Query) < maxQuery {
			r.Query = append(r.Query, p)
		}
	}
	return r
}

// withoutSession drops a segment's parameters, as in view.do;jsessionid=5F3A.
func withoutSession(segment string) string {
	segment, _, _ = strings.Cut(segment, ";")
	return segment
}

func unescape(s, charset string) string {
	if plain, err := url.QueryUnescape(s); err == nil {
		s = plain
	}
	if encoding, err := htmlindex.Get(charset); err == nil && !utf8.ValidString(s) {
		s, _ = encoding.NewDecoder().String(s) // bad input becomes U+FFFD
	}
	return s
}

// Text returns p's value as a caller would give it.
func (p Part) Text() string {
	if plain, err := url.PathUnescape(p.Value); err == nil && p.Key == "" {
		return plain
	}
	return p.Value
}

// Clone returns a copy of r whose parts may be changed.
func (r Route) Clone() Route { return Route{slices.Clone(r.Segments), slices.Clone(r.Query)} }

// Path returns r's path, with a placeholder for each input.
func (r Route) Path() string {
	var b strings.Builder
	for _, p := range r.Segments {
		if p.Input != "" {
			p.Value = "{" + p.Input + "}"
		}
		b.WriteString("/" + p.Value + p.Suffix)
	}
	return b.String()
}

// String returns r's path and query, with a placeholder for each input.
func (r Route) String() string {
	var pairs []string
	for _, p := range r.Query {
		value := url.QueryEscape(p.Value)
		if p.Input != "" {
			value = "{" + p.Input + "}"
		}
		switch {
		case p.Key == spec.NoKey:
		case p.IsBare && value == "":
			value = url.QueryEscape(p.Key)
		default:
			value = url.QueryEscape(p.Key) + "=" + value
		}
		pairs = append(pairs, value)
	}
	return strings.TrimSuffix(r.Path()+"?"+strings.Join(pairs, "&"), "?")
}

// On returns the address of r, which has no inputs, on the origin of base.
func (r Route) On(base *url.URL) *url.URL {
	escaped, query, _ := strings.Cut(r.String(), "?")
	path := Part{Value: escaped}.Text()
	return &url.URL{Scheme: base.Scheme, Host: base.Host, Path: path, RawPath: escaped, RawQuery: query}
}

// With returns u with p in its query, in place of any other value for that key.
func With(u *url.URL, p Part) *url.URL {
	changed, query := *u, u.Query()
	query.Set(p.Key, p.Value)
	changed.RawQuery = query.Encode()
	return &changed
}

// Get returns the part of r's query that has key, or nil.
func (r Route) Get(key string) *Part {
	if i := slices.IndexFunc(r.Query, func(p Part) bool { return p.Key == key }); i >= 0 {
		return &r.Query[i]
	}
	return nil
}

// Without returns r less the parts of its query that drop reports.
func (r Route) Without(drop func(Part) bool) Route {
	r = r.Clone()
	r.Query = slices.DeleteFunc(r.Query, drop)
	return r
}

// Inputs returns the parts of r that are inputs.
func (r Route) Inputs() []Part {
	return slices.DeleteFunc(r.Parts(), func(p Part) bool { return p.Input == "" })
}

// Claim makes p, a part of r, an input called name. If r has one such already,
// the name gets a number.
func (r Route) Claim(p *Part, name string) {
	p.Input = spec.InputName(name, func(name string) bool {
		return slices.ContainsFunc(r.Inputs(), func(other Part) bool { return other.Input == name })
	})
}

// Parts returns a copy of r's segments, and then of its query.
func (r Route) Parts() []Part { return slices.Concat(r.Segments, r.Query) }
