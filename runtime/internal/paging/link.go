package paging

import (
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/reading"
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

// nextLink returns the pager's link to the next page of a list that declares no
// pagination, as one that was short when it was drafted. It is nil if there is none to follow.
func (p Page) nextLink() *url.URL {
	if !p.Values.Op.HasPages() || len(p.Records()) == 0 {
		return nil
	}
	shown := p.Answer.HTML()
	if shown == nil {
		return nil
	}
	next := reading.Pager(shown).Next
	if next == nil || next.URL == nil || next.URL.RequestURI() == p.Answer.URL().RequestURI() || !isPageOf(p.Asked, next.URL) {
		return nil
	}
	isAllowed := func(link page.Evidence) bool {
		isWritten := link.Role == page.Prose
		link.Role = page.Pager // which its markup need not say
		return link.Node == next.Node && !isWritten && policy.MayOpenLink(link).Allowed
	}
	if !slices.ContainsFunc(shown.Evidence(), isAllowed) {
		return nil
	}
	return next.URL
}

// isPageOf reports whether link asks for the same list as first: it keeps each of
// its values, and has its path, or that with a page's number after it.
func isPageOf(first, link *url.URL) bool {
	rest, isBelow := strings.CutPrefix(plainPath(link)+"/", strings.TrimSuffix(plainPath(first), "/")+"/")
	isNumbered := rest == "" || slices.ContainsFunc(strings.Split(rest, "/"), text.IsDigits)
	if !address.SameOrigin(first, link) || !isBelow || !isNumbered {
		return false
	}
	theirs := link.Query()
	for key, values := range first.Query() {
		isOffset := values[0] == "0" && text.IsDigits(theirs.Get(key))
		if values[0] != "" && !isOffset && !slices.Equal(values, theirs[key]) {
			return false
		}
	}
	return true
}
