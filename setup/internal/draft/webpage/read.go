package webpage

import (
	"cmp"
	"slices"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// A read is the action that returns a page, and others like it.
type read struct {
	spec.Operation
	source *sourcePage
	route  route.Route

	kind       *Kind // that it is an action of, if exploring found one
	isSearched bool  // it is known to read a search's results
	// wordsKeys pairs the key of its search form with the one that its pager has for that, if they differ.
	wordsKeys spec.Pair
}

// readPage drafts the read of s itself.
func (d *drafter) readPage(s *sourcePage) {
	if s.err != nil {
		d.LeaveOut(s.route.Path(), s.err.Error())
		return
	}
	if s.isSignIn() {
		d.LeaveOut(s.route.Path(), "it is a sign-in page")
		return
	}
	if s.parent != nil { // readRecords drafts it, with the others of its list
		return
	}
	r := &read{source: s, route: s.route}
	r.Operation = d.operation(s, s.route, d.keepValues)
	switch {
	case s.tree == nil:
		d.readData(r)
	case s.list != nil || s.embedded != nil:
		d.readList(r)
	case s.subject != nil:
		d.readSubject(r)
	}
	_, err := s.Data(extract.Want{Response: r.Response, Model: d.Spec.Model(r.Model)})
	if (r.Response == nil || err != nil) && !d.checkTitle(r) {
		return
	}
	// Of two pages at one address, the one with records says more.
	if i := slices.IndexFunc(d.reads, r.sameAddress); i < 0 {
		d.reads = append(d.reads, r)
	} else if ChecksTitleOnly(&d.reads[i].Operation) {
		d.reads[i] = r
	} else {
		d.reads[i].offer(r.Query)
	}
}

func (d *drafter) readList(r *read) {
	s := r.source
	noun := nounOf(s.route)
	if s.list != nil {
		var refused []string
		r.Response, refused = s.list.response(s.records)
		d.refuse(refused, s)
		r.Response.HTML.Total = cmp.Or(s.totalSelectors()...)
		noun = cmp.Or(noun, s.list.noun(), "items")
		r.Evidence += " shows " + text.Count(len(s.list.records), "record")
	} else {
		r.Response, r.Model = s.embedded.response(), d.AddModel(s.embedded.model(noun))
		noun = cmp.Or(noun, s.embedded.noun(), "items")
		r.Evidence += " embeds " + text.Count(len(s.embedded.records), "record") + " in " + s.embedded.payload
	}
	r.Name, r.Desc = "list-"+noun, d.describe("List the records", s)
	if s.route.SearchKey() != "" {
		r.Name, r.Desc = searchName(noun), "Search, and list the records found at "+s.route.Path()
		r.expectEmpty()
	}
	if r.kind != nil && r.kind.PageMarker.Key != "" {
		r.paginateBy(r.kind.PageMarker)
	} else {
		d.paginate(r)
	}
	// Only a page number that is counted on needs the size, to stop at.
	if r.Pagination != nil && r.Pagination.Next == "" {
		r.Pagination.Size = s.fullSize()
	}
}

func (d *drafter) readSubject(r *read) {
	s := r.source
	r.Response = d.learnRecord([]*sourcePage{s})
	r.Name, r.Desc = "get-"+cmp.Or(nounOf(s.route), "page"), d.describe("Read the text", s)
	if len(s.route.Inputs()) > 0 {
		r.Name, r.Desc = recordName(s.route, s.parent)
	}
	r.Evidence += " shows one subject"
}

func (r *read) sameAddress(other *read) bool {
	constants := func(r *read) []spec.Input {
		return slices.DeleteFunc(slices.Clone(r.Query), func(in spec.Input) bool { return in.Const == nil })
	}
	isSame := func(a, b spec.Input) bool { return a.Name == b.Name && a.Const == b.Const }
	return r.Path == other.Path && address.SameOrigin(r.source.URL(), other.source.URL()) &&
		slices.EqualFunc(constants(r), constants(other), isSame)
}

// offer adds, as optional, the query inputs that r lacks.
func (r *read) offer(inputs []spec.Input) {
	taken := namesOf(&r.Operation)
	for _, in := range inputs {
		isKnown := slices.ContainsFunc(r.Query, func(known spec.Input) bool { return known.WireName() == in.WireName() })
		if isKnown || route.IsPageKey(in.WireName()) && in.Const == nil {
			continue
		}
		in.Required, in.Default = false, nil
		if taken[in.Name] {
			in.Wire, in.Name = in.WireName(), taken.Input(in.Name).Name
		}
		taken[in.Name] = true
		r.Query = append(r.Query, in)
	}
}

// readData drafts the read of an answer that is not a page.
func (d *drafter) readData(r *read) {
	s := r.source
	r.Name, r.Desc = "get-"+cmp.Or(nounOf(s.route), "data"), "Read "+r.Path
	if data, err := s.Data(extract.Want{}); err == nil {
		r.Name = draft.NameOf("GET", r.Path, shape.IsList(data))
		r.Evidence += " answers with JSON"
		r.Response = &spec.Response{Format: spec.FormatJSON, RequiredPointers: draft.Checks(data)}
		var headers []string
		if _, ok := s.Value(nil, "header:link"); ok {
			headers = []string{"Link"}
		}
		draft.Paginate(&r.Operation, data, headers)
		return
	}
	for _, format := range []string{spec.FormatXML, spec.FormatText} {
		response := &spec.Response{Format: format}
		if _, err := s.Data(extract.Want{Response: response}); err == nil {
			r.Response, r.Evidence = response, r.Evidence+" answers with "+format
			return
		}
	}
}

// describe returns a fixed phrase around the page's short title.
func (d *drafter) describe(phrase string, s *sourcePage) string {
	if title := s.shortTitle(); d.keepValues && title != "" {
		return phrase + " of the page “" + title + "”"
	}
	return phrase + " of the page " + s.route.Path()
}

func (d *drafter) refuse(names []string, s *sourcePage) {
	for _, name := range names {
		d.LeaveOut("the field "+name+" of "+s.route.Path(), "it is named like a credential")
	}
}
