package paging

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

// A Position is a place in a list. The zero value is its start.
type Position struct {
	Marker string `json:"marker,omitempty"` // the site's own, for the page
	Seen   int    `json:"seen,omitempty"`   // records on the pages before
	// Guessed is set when the site did not say that the page exists. It is a
	// digest of the page before, which some sites repeat past the end.
	Guessed string `json:"guessed,omitempty"`
	// Skip records at the start of the list at the pointer List were returned already.
	Skip int    `json:"skip,omitempty"`
	List string `json:"list,omitempty"`
}

// Apply returns given with op's page input set to p's marker.
func (p Position) Apply(op *spec.Operation, given jsontree.Object) (jsontree.Object, error) {
	in := op.PageInput()
	if p.Marker == "" || in == nil {
		return given, nil
	}
	marker, err := in.Convert(jsontree.String(p.Marker))
	return given.With(in.Name, marker), err
}

// A Page is one answer of a list.
type Page struct {
	Values  spec.Values // those that it was asked for with
	Asked   *url.URL
	At      Position
	Answer  *extract.Answer
	Records int
	Digest  string // of its records
}

// Total returns how many records the site says the list has, or nil.
func (p Page) Total() *int {
	op := p.Values.Op
	if op.Pagination == nil || op.Pagination.Total == "" {
		return nil
	}
	written, _ := p.Answer.Value(op.Response, op.Pagination.Total)
	if total, err := strconv.Atoi(written); err == nil && total >= 0 {
		return &total
	}
	return nil
}

// Next returns where the list goes on after p, if it does.
func (p Page) Next() (next Position, ok bool) {
	op := p.Values.Op
	paging := op.Pagination
	if paging == nil {
		return next, false
	}
	if more, _ := p.Answer.Value(op.Response, paging.More); paging.More != "" && more != "true" {
		return next, false
	}
	current := jsontree.Text(p.Values.Of(op.PageInput()))
	number, _ := strconv.Atoi(current) // a cursor has none
	if current == "" && paging.Style == spec.StylePage {
		number = 1
	}
	switch next.Seen = p.At.Seen + p.Records; {
	case paging.Style == spec.StyleOffset:
		if next.Seen = number + p.Records; number > 0 && jsontree.Text(op.PageInput().Default) == "1" {
			next.Seen-- // the site counts from 1
		}
	case paging.Style == spec.StylePage && p.At.Seen == 0: // at least this many, if the caller chose the page
		next.Seen = max(number, 1) * p.Records
	}
	if total := p.Total(); total != nil && next.Seen >= *total {
		return next, false
	}
	switch {
	case paging.Next != "":
		next.Marker = p.marker()
	case p.Records == 0:
	case paging.Style == spec.StylePage:
		next.Marker, next.Guessed = strconv.Itoa(number+1), p.Digest
	default:
		next.Marker, next.Guessed = strconv.Itoa(number+p.Records), p.Digest
	}
	endings := []string{"", "0", "-1", "false", current} // how sites say that nothing follows
	return next, !slices.Contains(endings, next.Marker)
}

// marker returns the value that the answer gives for the page input. Of an
// address it takes that value alone, and only if the address is this list's.
func (p Page) marker() string {
	op := p.Values.Op
	source := op.Pagination.Next
	value, _ := p.Answer.Value(op.Response, source)
	_, notNumber := strconv.Atoi(value)
	isAddress := strings.Contains(value, "://") || strings.Contains(value, "?") && strings.Contains(value, "=") ||
		value != "" && notNumber != nil && op.Pagination.Style != spec.StyleCursor
	if !isAddress {
		return value
	}
	link := p.Answer.Resolve(value)
	if link == nil || !address.SameOrigin(link, p.Asked) || !policy.MayFollow(policy.Request{URL: "?" + link.RawQuery}) {
		return ""
	}
	if op.Pagination.Send.Params != "" && strings.Contains(op.Path, op.Pagination.Send.Params+"}") {
		return p.markerInPath(link)
	}
	if path := plainPath(link); path != plainPath(p.Asked) && path != plainPath(p.Answer.URL()) {
		return ""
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
	match := regexp.MustCompile(pattern(before) + "([^/]+)" + pattern(strings.TrimSuffix(after, "/")) + "$").FindStringSubmatch(plainPath(link))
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
