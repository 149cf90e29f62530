package webpage

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
)

// recordLinks returns where the titles of the page's list lead on its origin.
func (s *sheet) recordLinks() []*url.URL {
	if s.list == nil {
		return nil
	}
	var links []*url.URL
	for _, title := range s.list.titles {
		if a := title.within(atom.A); a != nil {
			if u := s.target(a); u != nil {
				links = append(links, u)
			}
		}
	}
	return links
}

// recordRoute returns the address that most records' links share, if they
// differ in just one segment or query key, or in an id and what comes with it.
func (s *sheet) recordRoute() *route {
	var routes []route
	for _, u := range s.recordLinks() {
		r := newRoute(u, s.Charset())
		r.query = slices.DeleteFunc(r.query, func(p part) bool {
			return p.value == "" || p.isSecret() || isPageKey(fold(p.key)) || isSearchKey(fold(p.key))
		})
		routes = append(routes, r)
	}
	groups := byForm(routes, route.form)
	if len(groups) == 0 || 2*len(groups[0]) <= len(s.list.records) {
		return nil
	}
	general, varying := generalize(groups[0])
	if len(varying) == 0 { // one record, or all alike
		if general = general.withIDs(); len(general.inputs()) != 1 {
			return nil
		}
		return &general
	}
	if len(varying) > 1 {
		return withoutSlug(general, varying)
	}
	varying[0].input = "id"
	return &general
}

// withoutSlug makes /questions/{id} of /questions/7/how-to. Sites that add a
// record's words after its number do not need them.
func withoutSlug(r route, varying []*part) *route {
	last := len(r.segments) - 1
	if r.segments[last].value == "" {
		last--
	}
	if len(varying) != 2 || varying[1] != &r.segments[last] || varying[0] != &r.segments[last-1] || last < 2 ||
		!isID(varying[0].value) || isID(varying[1].value) || isID(r.segments[last-2].value) {
		return nil
	}
	varying[0].input, r.segments = "id", r.segments[:last]
	return &r
}

// recognizeRecords marks the pages that are records of another page's list.
func recognizeRecords(sheets []*sheet) {
	for _, parent := range sheets {
		for _, s := range sheets {
			if s == parent || !s.mayBeRecord() || s.parent != nil || parent.record == nil || !address.SameOrigin(s.URL(), parent.URL()) {
				continue
			}
			own, ok := parent.record.match(s.route)
			linked := slices.ContainsFunc(parent.recordLinks(), func(u *url.URL) bool { return u.String() == s.URL().String() })
			if ok && (linked || s.subject != nil) && (s.list == nil || s.isNumberedRecord(*parent.record) || linked && !s.list.paged) {
				s.route, s.parent, s.list, s.embedded, s.record = own, parent, nil, nil, nil
			}
		}
	}
}

// mayBeRecord reports whether s shows one thing, or nothing at all.
func (s *sheet) mayBeRecord() bool {
	return s.tree != nil && (s.subject != nil || s.list == nil && s.embedded == nil)
}

// readRecords drafts a read for the records of each list, unless one of them
// was among the pages. Not having seen one, it can only return its text.
func (d *drafter) readRecords() {
	for _, list := range d.reads {
		s := list.sheet
		if s.record == nil || s.list == nil || slices.ContainsFunc(d.reads, func(r *read) bool { return r.sheet.parent == s }) {
			continue
		}
		r := &read{sheet: s, route: *s.record, Operation: d.operation(s, *s.record, false)}
		fields, _ := s.textFields()
		r.Name, r.Desc = recordName(*s.record, s)
		r.Evidence = "the records of " + s.route.path() + " link to it"
		r.Response = &spec.Response{Format: spec.FormatHTML, HTML: &spec.HTML{Page: fields}}
		d.reads = append(d.reads, r)
	}
}

// recordName names and describes the read of one record at r. list may be nil.
func recordName(r route, list *sheet) (name, desc string) {
	// Some words name the list, not what is in it.
	kinds := map[string]string{"board": "post", "blog": "post", "forum": "thread", "wiki": "page", "news": "article"}
	noun, own := r.noun(), ""
	if list != nil && list.list != nil {
		if own = list.list.noun(); noun == "" && own == "" {
			noun = list.route.noun()
		}
	}
	if noun = draft.Singular(noun); noun == "" || kinds[noun] != "" {
		noun = cmp.Or(draft.Singular(own), kinds[noun], "item")
	}
	where := r.path()
	for _, p := range r.query {
		if p.input != "" {
			where += "?" + p.key + "={" + p.input + "}"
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

var isRecordNoun = words(`post article product issue event thread topic result job notice book project question order message quote`)
