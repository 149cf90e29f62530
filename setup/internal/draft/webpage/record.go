package webpage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// recognizeRecords marks the pages that are records of another page's list.
func recognizeRecords(sources []*sourcePage) {
	for _, parent := range sources {
		for _, s := range sources {
			if s != parent && s.parent == nil && s.tree != nil && parent.records != nil {
				s.joinList(parent)
			}
		}
	}
}

// joinList makes s a record of parent's list, if it is one.
func (s *sourcePage) joinList(parent *sourcePage) {
	own, fits := parent.records.match(s.route)
	if !fits || !address.SameOrigin(s.URL(), parent.URL()) {
		return
	}
	link, isLinked := parent.records.find(own.ID().Text())
	isNumbered := s.isNumberedRecord(parent.records)
	// A list may link to further lists, as a shop's front page does to its departments.
	isList := s.list != nil && !isNumbered && (!isLinked || s.list.paged && !s.list.isComments())
	if isList || !isLinked && s.subject == nil {
		return
	}
	s.becomeRecord(parent, own, link.Title)
}

// becomeRecord makes s, which is at r, the record that parent's list calls title.
func (s *sourcePage) becomeRecord(parent *sourcePage, r route.Route, title string) {
	s.route, s.parent, s.listedTitle = r, parent, title
	s.sideList = cmp.Or(s.list, s.sideList)
	s.list, s.embedded, s.records = nil, nil, nil
	parent.samples = append(parent.samples, s)
}

// isNumberedRecord reports whether s has the address of one of those records, by a number.
func (s *sourcePage) isNumberedRecord(records *recordLinks) bool {
	own, ok := records.match(s.route)
	return ok && route.IsID(own.ID().Value)
}

// readRecords drafts a read for the records of each list.
func (d *drafter) readRecords() {
	for _, list := range d.reads {
		s := list.source
		if s.opensByScript() {
			d.Notef("The records of %s open only by script, so no action reads one; to add it, %s.",
				s.route.Path(), remedy.Record(""))
		}
		if s.records == nil || s.list == nil || list.kind != nil {
			continue
		}
		repeatsWords := func(p route.Part) bool {
			return p.Input == "" && p.Value == s.URL().Query().Get(p.Key) && !p.ChoosesPage()
		}
		if list.isSearched && slices.ContainsFunc(s.records.route.Query, repeatsWords) { // those of a trial, to be marked
			continue
		}
		r := d.recordRead(s, s.records.route)
		isKnown := func(known *read) bool { return r.sameAddress(known) || known.opensRecordsOf(s) }
		if !slices.ContainsFunc(d.reads, isKnown) {
			d.reads = append(d.reads, r)
		}
	}
}

// opensRecordsOf reports whether r is a kind's list, and s lists records of that kind.
func (r *read) opensRecordsOf(s *sourcePage) bool {
	if r.kind == nil {
		return false
	}
	ours := r.kind.List.source.records
	if ours == nil {
		return false
	}
	if edits := r.kind.List.listing.Edits; edits != nil && edits.Route.String() == s.records.route.String() {
		return true
	}
	_, areAmongOurs := ours.route.Match(s.records.route) // as those of one folder are
	isWithin := areAmongOurs && len(ours.route.Inputs()) > 1
	return isWithin || ours.route.String() == s.records.route.String() || ours.exported().Overlaps(s.records.exported())
}

// recordRead drafts the read of the records that s lists, whose addresses are like at.
func (d *drafter) recordRead(s *sourcePage, at route.Route) *read {
	r := &read{source: s, route: at, Operation: d.operation(s, at, false)}
	s.records.allowSlashes(&r.Operation)
	r.Name, r.Desc = recordName(r.route, s)
	r.Evidence = "the records of " + s.route.Path() + " link to it"
	r.Response = s.anyPage()
	if len(s.samples) > 0 {
		r.source, r.route = s.samples[0], s.samples[0].route
		r.Response = d.learnRecord(s.samples)
		r.Evidence += "; learned from " + text.Count(min(len(s.samples), maxSamples), "record")
	}
	return r
}

// anyPage reads a page of the site that was not seen: its title and its text.
func (s *sourcePage) anyPage() *spec.Response {
	return &spec.Response{Format: spec.FormatHTML, HTML: &spec.HTML{Page: []spec.HTMLField{
		{Name: "title", Selector: "title"},
		{Name: "body", Selector: s.contentRegion(), Markdown: true, Required: true},
	}}}
}

// contentRegion returns the selector of the part that the site marks for each
// page's content, or "", with which a read finds the main content by itself.
func (s *sourcePage) contentRegion() string {
	for _, selector := range []string{"main", "[role=main]", "#content", "#main"} {
		found := s.tree.root().find(selector)
		if len(found) == 1 && (s.list == nil || found[0].holds(s.list.records[0])) {
			return selector
		}
	}
	return ""
}

// recordNouns are what is in a list whose own name does not say.
var recordNouns = map[string]string{"board": "post", "blog": "post", "forum": "thread", "wiki": "page", "news": "article"}

// recordName names and describes the read of one record at r. list may be nil.
func recordName(r route.Route, list *sourcePage) (name, desc string) {
	noun, own := nounOf(r), ""
	if list != nil && list.list != nil {
		own = list.list.noun()
		if noun == "" && own == "" {
			noun = nounOf(list.route)
		}
	}
	noun = text.Singular(noun)
	if noun == "" || recordNouns[noun] != "" {
		noun = cmp.Or(text.Singular(own), recordNouns[noun], "item")
	}
	where := r.Without(func(p route.Part) bool { return p.Input == "" }).String()
	return "get-" + noun, "Read one " + strings.ReplaceAll(noun, "-", " ") + ", at " + where
}

// noun returns what l's records call themselves, in the plural, or "".
func (l *list) noun() string {
	for _, class := range sharedClasses(l.records) {
		for _, word := range class.words {
			if isRecordNoun(word) {
				return word + "s"
			}
		}
	}
	return ""
}

var isRecordNoun = text.Set(`post article product issue event thread topic result job notice book project question
	order message quote`)
