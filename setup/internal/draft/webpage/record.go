package webpage

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// recordLinks returns where the titles of the page's list lead on its origin.
func (s *sourcePage) recordLinks() []*url.URL {
	if s.list == nil {
		return nil
	}
	var links []*url.URL
	for _, title := range s.list.titles {
		if a := title.within(atom.A); a != nil && s.mayOpen(a) {
			if u := s.target(a); u != nil {
				links = append(links, u)
			}
		}
	}
	return links
}

// recordRoute returns the address that most records' links share, if they
// differ in just one segment or query key, or in an id and what comes with it.
func (s *sourcePage) recordRoute() *route.Route {
	var routes []route.Route
	for _, u := range s.recordLinks() {
		r := route.Parse(u, s.Charset())
		r.Query = slices.DeleteFunc(r.Query, func(p route.Part) bool {
			return p.Value == "" || isSecret(p) || route.IsPageKey(p.Key) || route.IsSearchKey(p.Key)
		})
		routes = append(routes, r)
	}
	groups := route.Group(routes, route.Route.Shape)
	if len(groups) == 0 || 2*len(groups[0]) <= len(s.list.records) {
		return nil
	}
	general, varying := route.Differences(groups[0])
	if len(varying) == 0 { // one record, or all alike
		if general = general.WithIDs(); len(general.Inputs()) != 1 {
			return nil
		}
		return &general
	}
	if len(varying) > 1 {
		return withoutSlug(general, varying)
	}
	varying[0].Input = "id"
	return &general
}

// withoutSlug makes /questions/{id} of /questions/7/how-to. Sites that add a
// record's words after its number do not need them.
func withoutSlug(r route.Route, varying []*route.Part) *route.Route {
	last := len(r.Segments) - 1
	if r.Segments[last].Value == "" {
		last--
	}
	if len(varying) != 2 || varying[1] != &r.Segments[last] || varying[0] != &r.Segments[last-1] || last < 2 ||
		!route.IsID(varying[0].Value) || route.IsID(varying[1].Value) || route.IsID(r.Segments[last-2].Value) {
		return nil
	}
	varying[0].Input, r.Segments = "id", r.Segments[:last]
	return &r
}

// recognizeRecords marks the pages that are records of another page's list.
func recognizeRecords(sources []*sourcePage) {
	for _, parent := range sources {
		for _, s := range sources {
			if s == parent || !s.mayBeRecord() || s.parent != nil || parent.record == nil || !address.SameOrigin(s.URL(), parent.URL()) {
				continue
			}
			own, ok := parent.record.Match(s.route)
			linked := slices.ContainsFunc(parent.recordLinks(), func(u *url.URL) bool { return u.String() == s.URL().String() })
			if ok && (linked || s.subject != nil) && (s.list == nil || s.isNumberedRecord(*parent.record) || linked && !s.list.paged) {
				s.route, s.parent, s.list, s.embedded, s.record = own, parent, nil, nil, nil
			}
		}
	}
}

// mayBeRecord reports whether s shows one thing, or nothing at all.
func (s *sourcePage) mayBeRecord() bool {
	return s.tree != nil && (s.subject != nil || s.list == nil && s.embedded == nil)
}

// readRecords drafts a read for the records of each list, unless one of them
// was among the pages. Not having seen one, it can only return its text.
func (d *drafter) readRecords() {
	for _, list := range d.reads {
		s := list.source
		if s.record == nil || s.list == nil || slices.ContainsFunc(d.reads, func(r *read) bool { return r.source.parent == s }) {
			continue
		}
		r := &read{source: s, route: *s.record, Operation: d.operation(s, *s.record, false)}
		fields, _ := s.textFields()
		r.Name, r.Desc = recordName(*s.record, s)
		r.Evidence = "the records of " + s.route.Path() + " link to it"
		r.Response = &spec.Response{Format: spec.FormatHTML, HTML: &spec.HTML{Page: fields}}
		d.reads = append(d.reads, r)
	}
}

// recordName names and describes the read of one record at r. list may be nil.
func recordName(r route.Route, list *sourcePage) (name, desc string) {
	// Some words name the list, not what is in it.
	kinds := map[string]string{"board": "post", "blog": "post", "forum": "thread", "wiki": "page", "news": "article"}
	noun, own := nounOf(r), ""
	if list != nil && list.list != nil {
		if own = list.list.noun(); noun == "" && own == "" {
			noun = nounOf(list.route)
		}
	}
	if noun = text.Singular(noun); noun == "" || kinds[noun] != "" {
		noun = cmp.Or(text.Singular(own), kinds[noun], "item")
	}
	where := r.Path()
	for _, p := range r.Query {
		if p.Input != "" {
			where += "?" + p.Key + "={" + p.Input + "}"
		}
	}
	return "get-" + noun, "Read one " + strings.ReplaceAll(noun, "-", " ") + ", at " + where
}

// noun returns what l's records call themselves, in the plural, or "".
func (l *list) noun() string {
	for _, h := range sharedHooks(l.records) {
		for _, word := range h.words {
			if isRecordNoun(word) {
				return word + "s"
			}
		}
	}
	return ""
}

var isRecordNoun = text.Set(`post article product issue event thread topic result job notice book project question order message quote`)
