package paging

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page/reading"
	"github.com/itda-go/itda/types/spec"
)

// A Position is one page of a site's list, with what the pages before it have
// shown. The zero value is the page that the caller's inputs ask for.
type Position struct {
	Marker string `json:"marker,omitempty"` // the site's own, for the page
	List   string `json:"list,omitempty"`   // the pointer to the records

	Guessed  bool `json:"guessed,omitempty"`  // itda counted on, since the site gave no marker
	Promised bool `json:"promised,omitempty"` // the site said that more records follow
	// AfterShort is set if the page before had fewer records than the one before it,
	// as the last page has.
	AfterShort bool `json:"after_short,omitempty"`

	Seen      int  `json:"seen,omitempty"`     // records on the pages before
	AtLeast   bool `json:"at_least,omitempty"` // Seen may be too low
	PagesSeen int  `json:"pages_seen,omitempty"`
	Total     *int `json:"total,omitempty"`
	Shrank    bool `json:"shrank,omitempty"` // the total has fallen on the way
	// Counted is a number that the site calls its count. It may be that of one page,
	// so it neither ends the list nor promises a page.
	Counted int `json:"counted,omitempty"`

	// The records that sites show again past the end, as [identities] gives them.
	First    []string `json:"first,omitempty"`
	Previous []string `json:"previous,omitempty"`
}

// Apply returns given with op's page input set to p's marker, and with what only later pages send.
func (p Position) Apply(op *spec.Operation, given jsontree.Object) (jsontree.Object, error) {
	in := op.PageInput()
	if p.Marker == "" || in == nil {
		return given, nil
	}
	for _, later := range op.Pagination.Later {
		_, other := op.Input(later.Name) // the definition was validated
		given = given.With(other.Name, jsontree.String(later.Value))
	}
	marker, err := in.Convert(jsontree.String(p.Marker))
	return given.With(in.Name, marker), err
}

// A Page is one answer of a list.
type Page struct {
	Values spec.Values // those that it was asked for with
	Asked  *url.URL
	At     Position
	Answer *extract.Answer // nil past the end of the list
	Data   jsontree.Value
	List   string // the pointer to the records in Data
	Doubt  string // why it may lack records that the site has
}

// Records returns the page's records.
func (p Page) Records() jsontree.Array {
	found, _ := jsontree.Find(p.Data, p.List)
	records, _ := found.(jsontree.Array)
	return records
}

// Total returns how many records the list has by the definition's total, or nil.
func (p Page) Total() *int {
	op := p.Values.Op
	switch {
	case p.Answer == nil:
		return nil
	case op.Pagination == nil || op.Pagination.Total == "":
		return p.shownTotal()
	}
	written, _ := p.Answer.Value(op.Response, op.Pagination.Total)
	return count(written)
}

// shownTotal returns the total that a web page shows. One that only numbers its
// pages, as in "1 / 4", gives it on the last, if those before it were counted.
func (p Page) shownTotal() *int {
	shown, _ := p.Answer.Count(p.Values.Op.Response)
	records := p.Records()
	isLast := shown.Page > 0 && shown.Page == shown.Pages
	allCounted := shown.Page == 1 || p.At.Marker != "" && !p.At.AtLeast
	switch {
	case shown.HasRecords && (shown.Records > 0 || len(records) == 0):
		return &shown.Records
	case isLast && allCounted:
		return new(p.At.Seen + len(records) - p.At.known(identities(records)))
	}
	return nil
}

// A Sequel is what comes after a page. The zero value is the end of a whole list.
type Sequel struct {
	Page *Position
	// Incomplete says why records that the list has cannot be reached.
	Incomplete string
}

const shrankOnTheWay = "the list shrank while it was read, so records between its pages may be missing"

// Next returns what follows p.
func (p Page) Next() Sequel {
	says := p.claims()
	if !p.Values.Op.HasPages() { // no page follows, so its records need not be told apart
		return p.unpaged(Position{Seen: len(p.Records()), Total: says.total}, says)
	}
	next := p.after(says.total)
	if says.counted != nil && !p.wasAskedFor(*says.counted) {
		next.Counted = *says.counted
	}
	follow := p.follow
	if p.Values.Op.Pagination == nil {
		follow = p.unpaged
	}
	sequel := follow(next, says)
	if next.Shrank {
		sequel.Incomplete = cmp.Or(sequel.Incomplete, shrankOnTheWay)
	}
	return sequel
}

func (p Page) unpaged(next Position, says claims) Sequel {
	const cause = ", and the action's definition has no pagination"
	if link := p.nextLink(next, says); link != nil {
		next.Marker, next.Promised = link.String(), !next.AfterShort
		return Sequel{Page: &next}
	}
	switch total := next.Total; {
	case total != nil && *total > next.Seen:
		return Sequel{Incomplete: shortOf(next.Seen, *total) + cause}
	case says.more && (total == nil || *total < next.Seen):
		return Sequel{Incomplete: "the site says that the list goes on" + cause}
	}
	return Sequel{}
}

func shortOf(seen, total int) string {
	return fmt.Sprintf("the site counts %d records and has given %d", total, seen)
}

// follow decides whether there is a page at next, and gives it its marker.
func (p Page) follow(next Position, says claims) Sequel {
	pagination := p.Values.Op.Pagination
	marker, offered := p.marker()
	owed := next.Total != nil && !next.AtLeast && next.Seen < *next.Total
	// A total below the records already given was only an estimate.
	allGiven := next.Total != nil && (next.Seen == *next.Total || next.Seen > *next.Total && !offered)
	next.Promised = owed || says.more || offered && !next.AfterShort
	canCount := pagination.Style != spec.StyleCursor && len(p.Records()) > 0
	switch {
	case allGiven && !says.more, allGiven && says.declaredTotal:
		return Sequel{}
	case says.ended:
	case len(p.Records()) == 0 && p.At.Marker != "" && p.isLastWebPage():
		return p.At.Missing("no records")
	case marker != "":
		next.Marker = marker
		return Sequel{Page: &next}
	case !next.Promised && p.isOnlyWebPage():
	case canCount && (pagination.Next == "" || next.Promised && !next.AfterShort):
		next.Marker, next.Guessed = p.countOn(), true
		next.Promised = next.Promised || !next.AfterShort && !p.isShort() && p.onward() != nil
		return Sequel{Page: &next}
	}
	switch {
	case owed:
		return Sequel{Incomplete: shortOf(next.Seen, *next.Total) + ", and offers no further page"}
	case !says.ended && (says.more || offered):
		return Sequel{Incomplete: "the site says that the list goes on, but gives no marker that the action can send"}
	case !says.ended && next.isShortOfCount():
		return Sequel{Incomplete: shortOf(next.Seen, next.Counted) + ", and offers no further page"}
	}
	return Sequel{}
}

// isLastWebPage reports whether p's pager has no live link onward. A disabled one may keep its address.
func (p Page) isLastWebPage() bool { return p.Answer.HTML() != nil && p.onward() == nil }

// isShort reports whether p has fewer records than a full page, and not because it was asked to.
func (p Page) isShort() bool {
	records := len(p.Records())
	return records < p.Values.Op.Pagination.Size && !p.wasAskedFor(records)
}

// isOnlyWebPage reports whether p is a first page with room for more records, and shows no other.
func (p Page) isOnlyWebPage() bool {
	if p.At.Marker != "" || !p.isShort() || !p.isLastWebPage() {
		return false
	}
	isLater := func(link reading.PageLink) bool { return link.Number > 1 && !p.isInRecord(link.Node) }
	return !slices.ContainsFunc(p.Answer.Pager().Numbers, isLater)
}

// isShortOfCount reports whether a site that gives no total counts more records than it has given.
func (p Position) isShortOfCount() bool { return p.Total == nil && !p.AtLeast && p.Seen < p.Counted }

// origin returns the number of the list's first page, or of its first record.
func (p Page) origin() int {
	op := p.Values.Op
	byDefault := jsontree.Text(op.PageInput().Default)
	if byDefault == "1" || op.Pagination.Style == spec.StylePage && byDefault != "0" {
		return 1
	}
	return 0
}

// number returns the page or the offset that p was asked for by.
func (p Page) number() int {
	if number, err := strconv.Atoi(p.current()); err == nil {
		return number
	}
	return p.origin()
}

// pagesOrRecordsBefore returns how far into the list p's marker says that it is.
func (p Page) pagesOrRecordsBefore() int {
	if p.Values.Op.Pagination == nil {
		return 0
	}
	return max(p.number()-p.origin(), 0)
}

// countOn returns the page or the offset after p's.
func (p Page) countOn() string {
	if p.Values.Op.Pagination.Style == spec.StylePage {
		return strconv.Itoa(p.number() + 1)
	}
	return strconv.Itoa(p.number() + len(p.Records()))
}

// after returns the position behind p, still without a marker.
func (p Page) after(total *int) Position {
	records, style := identities(p.Records()), cmp.Or(p.Values.Op.Pagination, &spec.Pagination{}).Style
	next := Position{
		List: p.List, Total: cmp.Or(total, p.At.Total), Shrank: p.At.Shrank,
		PagesSeen: p.At.PagesSeen + 1, First: p.At.First, Previous: records, AfterShort: len(records) < len(p.At.Previous),
	}
	if p.At.Marker == "" {
		next.First = records
	}
	if style != spec.StyleCursor && total != nil && p.At.Total != nil && *total < *p.At.Total {
		next.Shrank = true // each later record has moved up, perhaps to a page already read
	}
	switch before := p.pagesOrRecordsBefore(); {
	case style == spec.StyleOffset:
		next.Seen = before + len(records)
	case style == spec.StylePage && p.At.Marker == "" && before > 0:
		next.Seen, next.AtLeast = p.seenByChosenPage(before, total)
	default:
		// A pinned record is on every page, and counts once.
		next.Seen = p.At.Seen + len(records) - p.At.known(records)
		next.AtLeast = p.At.AtLeast && len(records) == 0
	}
	return next
}

// seenByChosenPage counts the records up to the end of a page that the caller
// chose, with pagesBefore of unknown size ahead of it.
func (p Page) seenByChosenPage(pagesBefore int, total *int) (seen int, atLeast bool) {
	records := len(p.Records())
	if total != nil && (*total-records)%pagesBefore == 0 {
		sizeIfLast := (*total - records) / pagesBefore
		if sizeIfLast > records && p.mayBePageSize(sizeIfLast) && !p.mayBePageSize(records) {
			return *total, false
		}
	}
	return (pagesBefore + 1) * records, true
}

func (p Page) mayBePageSize(n int) bool { return isRound(n) || p.wasAskedFor(n) }

// wasAskedFor reports whether n is the value of an input, such as the size of a page.
func (p Page) wasAskedFor(n int) bool {
	op := p.Values.Op
	return slices.ContainsFunc(op.CallerInputs(), func(in spec.Input) bool {
		return in.Name != cmp.Or(op.PageInput(), &spec.Input{}).Name && jsontree.Text(p.Values.Of(&in)) == strconv.Itoa(n)
	})
}

// isRound reports whether n is a number that sites take for the size of a page.
func isRound(n int) bool { return n >= 5 && n%5 == 0 || n >= 12 && n%4 == 0 }

// MayGoOn reports whether the list may have records that p lacks, which a site
// need not say: many show only the first 25.
func (p Page) MayGoOn() bool {
	if next := p.Next(); next.Page != nil || next.Incomplete != "" || p.Doubt != "" {
		return true
	}
	untold := p.Values.Op.Pagination == nil && p.isList() && p.claims().total == nil
	return untold && isRound(len(p.Records()))
}

// Repeats reports whether the site has answered with an earlier page, as many
// do past the end, by a redirect or without one.
func (p Page) Repeats() bool {
	if p.At.Marker == "" {
		return false
	}
	records := identities(p.Records())
	known := p.At.known(records)
	return known > 0 && (known == len(records) || p.wasRedirectedAway())
}

func (p Page) wasRedirectedAway() bool {
	landed := p.Answer.URL()
	if link := p.At.Link(p.Values.Op); link != nil {
		return landed.RequestURI() != link.RequestURI()
	}
	return p.Values.Op.Method == http.MethodGet && landed.String() != p.Asked.String() && p.markerIn(landed) != p.At.Marker
}

// Missing returns what follows a page at p that turned out not to be there. how
// completes "the site answered the next page with".
func (p Position) Missing(how string) Sequel {
	switch {
	case p.Promised && p.Total != nil && !p.AtLeast:
		return Sequel{Incomplete: shortOf(p.Seen, *p.Total) + ", and answered the next page with " + how}
	case p.Promised:
		return Sequel{Incomplete: "the site said that the list goes on, and answered the next page with " + how}
	case p.isShortOfCount():
		return Sequel{Incomplete: shortOf(p.Seen, p.Counted) + ", and answered the next page with " + how}
	case p.Shrank:
		return Sequel{Incomplete: shrankOnTheWay}
	}
	return Sequel{}
}

// Unclear is [Position.Missing] for an answer that a fault would also give.
func (p Position) Unclear(how string) Sequel {
	if p.Promised || p.AfterShort {
		return p.Missing(how)
	}
	return Sequel{Incomplete: "the site answered the next page with " + how + ", which may or may not be the list's end"}
}
