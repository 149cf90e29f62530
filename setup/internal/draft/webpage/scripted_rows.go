package webpage

import (
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// Some rows have no link: a script takes an id from an attribute, and goes to its
// address. Pressing one row in the hidden browser shows that address.

// A rowKey is an attribute that tells a list's rows apart.
type rowKey struct {
	field  spec.HTMLField
	values []string // of each row
}

// rowKeys returns the attributes from which a script may take a row's id, the row's own first.
func (l *list) rowKeys() []rowKey {
	const maxElements = 60
	var keys []rowKey
	first := l.records[0]
	elements := append([]*node{first}, first.find("*")...)
	for _, n := range elements[:min(len(elements), maxElements)] {
		for _, a := range n.Attr {
			isHandler := a.Key == "onclick" || a.Key == "href" && strings.HasPrefix(a.Val, "javascript:")
			if a.Key != "id" && !strings.HasPrefix(a.Key, "data-") && !isHandler || !isAttributeName().MatchString(a.Key) {
				continue
			}
			key := rowKey{field: spec.HTMLField{Name: "id", Attribute: a.Key}}
			if n != first {
				key.field.Selector = n.Data + "[" + a.Key + "]"
			}
			if key.values = l.valuesOf(key.field); areKeys(key.values) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

var isAttributeName = text.Pattern(`^[a-z][a-z0-9_-]*$`)

func (l *list) valuesOf(f spec.HTMLField) []string {
	values := make([]string, len(l.records))
	for i, n := range l.records {
		found := []*node{n}
		if f.Selector != "" {
			found = n.find(f.Selector)
		}
		if len(found) > 0 {
			values[i] = strings.TrimSpace(found[0].attr(f.Attribute))
		}
	}
	return values
}

// areKeys reports whether each row has a value, and no two the same.
func areKeys(values []string) bool {
	distinct := slices.Compact(slices.Sorted(slices.Values(values)))
	return len(distinct) == len(values) && distinct[0] != ""
}

// RowToPress returns the title of the first row, or "" unless only a script may open the page's records.
func (p *Page) RowToPress() string {
	l := p.source.list
	if p.listing == nil || p.listing.Records != nil || p.listing.Count < minRecords || !p.HasScripts() || l.rowKeys() == nil {
		return ""
	}
	if p.MarksUnread(page.Evidence{Link: page.Link{Node: l.records[0].Node}}) {
		return ""
	}
	return l.titleOf(0)
}

func (l *list) titleOf(i int) string {
	if l.titles != nil {
		return l.titles[i].firstWords()
	}
	return l.records[i].firstWords()
}

// OpensRowsAt gives the list's records their links, if opened has the id of its first row.
func (p *Page) OpensRowsAt(opened *url.URL) {
	s := p.source
	if !address.SameOrigin(opened, s.URL()) || opened.Fragment != "" {
		return
	}
	for _, key := range s.list.rowKeys() {
		at := s.parse(opened)
		for _, part := range slices.Backward(at.Parts()) {
			if field, ids := key.idsLike(part.Text()); ids != nil && s.route.FindLast(part.Text()) == nil {
				at.Claim(at.FindLast(part.Text()), "id")
				s.records = &recordLinks{route: at, page: s, id: &field, links: s.linksLike(opened, at.ID(), ids)}
				p.listing.Records = s.records.exported()
				return
			}
		}
	}
}

var textAhead = text.Pattern(`[A-Za-z][\w-]*[^A-Za-z0-9{}]{0,3}$`)

// idsLike returns the field that reads id from the first row, and what it reads from each.
func (k rowKey) idsLike(id string) (spec.HTMLField, []string) {
	f, ids := k.field, slices.Clone(k.values)
	before, _, _ := strings.Cut(ids[0], id)
	if ids[0] != id {
		f.Part = textAhead().FindString(before) + "{id}"
		for i := range ids {
			ids[i], _ = extract.PartOfText(ids[i], f.Part)
		}
	}
	if ids[0] != id || !areKeys(ids) {
		return f, nil
	}
	return f, ids
}

// linksLike returns a link for each of ids. first is that of the first, and has it in place.
func (s *sourcePage) linksLike(first *url.URL, place route.Part, ids []string) []RecordLink {
	links := make([]RecordLink, len(ids))
	for i, id := range ids {
		to := new(*first)
		if at := strings.LastIndex(first.Path, ids[0]); place.Key == "" && at >= 0 {
			to.Path, to.RawPath = first.Path[:at]+id+first.Path[at+len(ids[0]):], ""
		} else {
			to = route.With(first, route.Part{Key: place.Key, Value: id})
		}
		links[i].Record = Record{ID: id, Title: s.list.titleOf(i)}
		links[i].Evidence = page.Evidence{Link: page.Link{URL: to, Node: s.list.records[i].Node}, Role: page.Record}
		links[i].Label = links[i].Title
	}
	return links
}
