package paging

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/css"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// Link returns the address of the page at p, if op goes there by the site's own link.
func (p Position) Link(op *spec.Operation) *url.URL {
	if p.Marker == "" || op.Pagination != nil {
		return nil
	}
	link, _ := url.Parse(p.Marker) // nextLink wrote it
	return link
}

// onward returns the link by which p's pager goes on, or nil. A record's link to another
// path is none, though a count beside the record's id may look like a page's number.
func (p Page) onward() *page.Link {
	next := p.Answer.Pager().Next
	if next != nil && next.URL != nil && !strings.ContainsFunc(next.Text, unicode.IsLetter) && plainPath(next.URL) != plainPath(p.Answer.URL()) && p.isInRecord(next.Node) {
		return nil
	}
	return next
}

// nextLink returns the pager's link to the page at next, of a list that declares no
// pagination, as one that was short when it was drafted. It is nil if there is none to follow.
func (p Page) nextLink(next Position, says claims) *url.URL {
	if !says.more || !p.Values.Op.HasPages() || len(p.Records()) == 0 {
		return nil
	}
	onward := p.onward()
	if onward == nil || onward.URL == nil || onward.URL.RequestURI() == p.Answer.URL().RequestURI() {
		return nil
	}
	to := p.withDefaults(onward.URL)
	if !next.isAskedBy(to, p.Asked) || p.isInRecord(onward.Node) {
		return nil
	}
	isAllowed := func(link page.Evidence) bool {
		isWritten := link.Role == page.Prose && link.Text != "" // an arrow beside "page 1 of 3" is in no sentence
		link.Role = page.Pager                                  // which its markup need not say
		return link.Node == onward.Node && !isWritten && policy.MayOpenLink(link).Allowed
	}
	if !slices.ContainsFunc(p.Answer.HTML().Evidence(), isAllowed) {
		return nil
	}
	return to
}

// withDefaults returns link with the defaults of p's query that it leaves out, as a pager
// does a choice of where to search when there are no words.
func (p Page) withDefaults(link *url.URL) *url.URL {
	whole := *link
	for _, in := range p.Values.Op.Query {
		key := in.WireName()
		value := p.Asked.Query().Get(key)
		if value != "" && value == jsontree.Text(in.Default) && !link.Query().Has(key) {
			whole.RawQuery = strings.TrimPrefix(whole.RawQuery+"&"+url.Values{key: {value}}.Encode(), "&")
		}
	}
	return &whole
}

// beforeMarker matches what frameworks put between a list's path and its page's number.
var beforeMarker = text.Pattern(`^(index/)?(page[/:])?`)

// isInRecord reports whether n is where anyone may have written it.
func (p Page) isInRecord(n *html.Node) bool {
	r := p.Values.Op.Response
	if r == nil || r.HTML == nil || r.HTML.Items == "" {
		return false
	}
	items, err := css.Compile(r.HTML.Items)
	if err != nil {
		return true
	}
	around := append(slices.Collect(n.Ancestors()), n)
	return slices.ContainsFunc(items.All(p.Answer.HTML().Root), func(record *html.Node) bool { return slices.Contains(around, record) })
}

// isAskedBy reports whether link asks for the page at p of the list at first. It keeps
// that list's path and values, and adds the page's number or offset.
func (p Position) isAskedBy(link, first *url.URL) bool {
	offset, number := strconv.Itoa(p.Seen), strconv.Itoa(p.PagesSeen+1)
	ours, theirs := first.Query(), link.Query()
	for key, values := range ours {
		isOffset := values[0] == "0" && theirs.Get(key) == offset
		if values[0] != "" && !isOffset && !slices.Equal(values, theirs[key]) {
			return false
		}
	}
	rest, isBelow := strings.CutPrefix(plainPath(link)+"/", strings.TrimSuffix(plainPath(first), "/")+"/")
	switch {
	case !isBelow || !address.SameOrigin(first, link):
		return false
	case rest != "" && rest != "/":
		rest = beforeMarker().ReplaceAllString(rest, "")
		marker, _, _ := strings.Cut(rest, "/")
		return marker == number || rest == offset+"/"
	}
	markers := []string{number, strconv.Itoa(p.PagesSeen), offset, strconv.Itoa(p.Seen + 1)} // counted from 1 or from 0
	for key := range theirs {
		if theirs.Get(key) != ours.Get(key) && slices.Contains(markers, theirs.Get(key)) {
			return true
		}
	}
	return false
}
