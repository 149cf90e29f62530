package webpage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/htmlform"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

var isSearchWord = text.Set(`search find filter query 검색 検索 搜索`)

// isSearch reports whether f only asks: it is a GET, or a POST that calls itself
// a search, as older boards' do.
func (f *form) isSearch() bool {
	if f.hasControl("textarea", "file") || !slices.ContainsFunc(f.Controls, func(c htmlform.Control) bool { return c.Type != "hidden" && c.Type != "submit" }) {
		return false
	}
	said := text.Words(f.Submit.Label)
	if f.Submit.Label == "" {
		said = append(f.node.words(), text.Words(f.node.attr("name")+" "+f.node.attr("role"))...)
	}
	return f.Method == "GET" || isSearchWord(said...) && draft.SaysRead("search-"+draft.ID(strings.Join(said, " ")))
}

func (f *form) search() *spec.Operation {
	d, s := f.drafter, f.source
	if f.Method == "GET" {
		f.target.Query = nil // a browser replaces it
	}
	results := f.results()
	f.start(results != nil)
	f.op.Effect, f.op.Name = types.Read, searchName(cmp.Or(nounOf(f.target), "site"))
	f.op.Desc = d.describe("Search with the form", s)
	inputs := f.inputs()
	if results != nil {
		if results.expectEmpty(); f.extend(results, inputs) {
			return nil
		}
	}
	if i := slices.IndexFunc(inputs, func(in spec.Input) bool { return route.IsSearchKey(in.Name) }); i >= 0 && inputs[i].Preset() == nil {
		inputs[i].Required = true
	}
	if f.send(inputs); results != nil {
		f.op.Response, f.op.Model = results.Response, results.Model
		if page := results.PageInput(); page != nil && f.Method == "GET" && results.Pagination.First == "" && !f.taken[page.Name] {
			f.op.Query, f.op.Pagination = append(f.op.Query, *page), results.Pagination
		}
		return &f.op
	}
	// A page that is only a search form has the search's address, and gives way to it.
	asked := &read{Operation: f.op, source: s}
	d.reads = slices.DeleteFunc(d.reads, func(r *read) bool {
		return f.Method == "GET" && r.sameAddress(asked) && f.hasControl("text", "search") && r.source.tree != nil && r.source.isBare()
	})
	// The page of results was not seen, so all that is sure is that it has text and links.
	fields, region := s.textFields()
	f.op.Response = &spec.Response{Format: spec.FormatHTML, RequiredHTMLFields: []spec.HTMLCheck{{Selector: region}}, HTML: &spec.HTML{
		Items: region + " a[href]", Page: fields, Fields: []spec.HTMLField{{Name: "text"}, {Name: "link", Attribute: "href", AbsoluteURL: true}},
	}}
	d.Notef("The form at %s is read as text and links; give the address of a page of its results as well, to get records.", f.op.Path)
	return &f.op
}

func searchName(noun string) string {
	if isSearchWord(noun) {
		return "search"
	}
	return "search-" + noun
}

// results returns the read of the list that f leads to, if it was among the pages.
func (f *form) results() *read {
	for _, r := range f.drafter.reads {
		_, same := route.Route{Segments: r.route.Segments}.Match(f.target)
		if same && len(r.route.Inputs()) == 0 && (r.source.list != nil || r.source.embedded != nil) && !slices.ContainsFunc(f.Controls, func(c htmlform.Control) bool {
			ours := r.route.Get(c.Name)
			return c.Type == "hidden" && route.ChoosesPage(c.Name) && ours != nil && ours.Value != c.Value()
		}) {
			return r
		}
	}
	return nil
}

// extend makes f's inputs optional ones of r, if f is r's own request with more
// to say.
func (f *form) extend(r *read, inputs []spec.Input) bool {
	needsMore := slices.ContainsFunc(inputs, func(in spec.Input) bool { return in.Const != nil && r.route.Get(in.WireName()) == nil })
	if f.Method == "GET" && needsMore && slices.ContainsFunc(inputs, func(in spec.Input) bool { return r.route.SearchKey() == in.WireName() }) {
		return true // r is this search already
	}
	if f.Method != "GET" || needsMore || f.op.Preflight != nil {
		return false
	}
	for _, in := range inputs {
		_, known := r.Input(in.WireName())
		switch {
		case known == nil:
			r.offer([]spec.Input{in})
			if _, added := r.Input(in.WireName()); added != nil && in.Enum != nil && isScopeWord(text.Words(in.WireName())...) {
				added.Default = in.Default
			}
		case in.Const == nil && known != r.PageInput(): // the form lets a person change what the address fixed
			known.Default, known.Const, known.Desc = known.Preset(), nil, in.Desc
			if known.Default == nil || slices.Contains(in.Enum, known.Default) {
				known.Enum = in.Enum
			}
		}
	}
	if f.Charset != "" {
		r.Body = &spec.Body{Charset: f.Charset}
	}
	return true
}

// emptyMarks are how pages often say that nothing was found. Many then leave out
// the list's container, which would look like a changed page.
const emptyMarks = "[class*=no-result], [class*=noresult], [class*=nonefound], .nodata, .no-data, .empty-list"

// expectEmpty lets r, which can be searched, come back with no records.
func (r *read) expectEmpty() {
	if h := r.Response.HTML; h != nil && len(r.source.tree.root().find(emptyMarks)) == 0 {
		h.Empty = emptyMarks
	}
}

// isScopeWord knows the names of a search's choice of where to look, without
// which older boards do not search.
var isScopeWord = text.Set(`search sfl field scope target condition cnd`)
