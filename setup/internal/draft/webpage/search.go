package webpage

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

func (a *formAction) search() *spec.Operation {
	d, s := a.drafter, a.source
	if s.parent != nil { // the list's page has the site's search, and this one may be of one record's section
		return nil
	}
	if a.sent.Method == http.MethodGet {
		a.target.Query = nil // a browser replaces it
	}
	results := a.results()
	if a.sent.Method == http.MethodPost && results == nil || !d.keepValues {
		a.target = a.target.WithIDs()
	}
	a.start()
	a.op.Effect, a.op.Name = types.Read, searchName(cmp.Or(nounOf(a.target), "site"))
	a.op.Evidence = "a form on " + s.route.Path() + " goes to " + a.op.Path
	a.op.Desc = d.describe("Search with the form", s)
	inputs := a.declaredInputs(a.withoutVisit(s.route), nil)
	if results != nil {
		if results.expectEmpty(); a.extend(results, inputs) {
			return nil
		}
	}
	if i := slices.IndexFunc(inputs, func(in spec.Input) bool { return route.IsSearchKey(in.Name) }); i >= 0 && inputs[i].Preset() == nil {
		inputs[i].Required = true
	}
	if a.send(inputs); results != nil {
		a.op.Response, a.op.Model = results.Response, results.Model
		if page := results.PageInput(); page != nil && a.sent.Method == http.MethodGet && results.Pagination.First == "" && !a.taken[page.Name] {
			a.op.Query, a.op.Pagination = append(a.op.Query, *page), results.Pagination
		}
		return &a.op
	}
	// A page that is only a search form has the search's address, and gives way to it.
	asked := &read{Operation: a.op, source: s}
	d.reads = slices.DeleteFunc(d.reads, func(r *read) bool {
		return a.sent.Method == http.MethodGet && r.sameAddress(asked) && a.Has("text", "search") && r.source.tree != nil && r.source.isBare()
	})
	a.op.Response = s.anyPage()
	d.Notef("The results of the form at %s are read as text; to get records, give the address of a page of them too.",
		a.op.Path)
	return &a.op
}

var isSearchNoun = text.Set(`search find filter query`)

func searchName(noun string) string {
	if isSearchNoun(noun) {
		return "search"
	}
	return "search-" + noun
}

// results returns the read of the list that a leads to, if it was among the pages.
func (a *formAction) results() *read {
	for _, r := range a.drafter.searchedFirst() {
		_, same := route.Route{Segments: r.route.Segments}.Match(a.target)
		if same && (r.isSearched || len(r.route.Inputs()) == 0) && (r.source.list != nil || r.source.embedded != nil) && !slices.ContainsFunc(a.Fields, func(c *form.Field) bool {
			ours := r.route.Get(c.Name)
			return c.Type == "hidden" && route.ChoosesPage(c.Name) && ours != nil && ours.Value != c.Text()
		}) {
			return r
		}
	}
	return nil
}

// extend makes a's inputs optional ones of r, if a is r's own request with more
// to say.
func (a *formAction) extend(r *read, inputs []spec.Input) bool {
	needsMore := slices.ContainsFunc(inputs, func(in spec.Input) bool { return in.Const != nil && r.route.Get(in.WireName()) == nil })
	if a.sent.Method == http.MethodGet && needsMore && slices.ContainsFunc(inputs, func(in spec.Input) bool { return r.route.SearchKey() == in.WireName() }) {
		return true // r is this search already
	}
	if a.sent.Method != http.MethodGet || needsMore || a.op.Preflight != nil {
		return false
	}
	for _, in := range inputs {
		_, known := r.Input(in.WireName())
		switch {
		case known == nil:
			r.offer([]spec.Input{in})
			if _, added := r.Input(in.WireName()); added != nil && len(in.Allowed()) > 0 && isScopeWord(text.Words(in.WireName())...) {
				added.Default = in.Default
			}
		case in.Const == nil && known != r.PageInput(): // the form lets a person change what the address fixed
			known.Default, known.Const, known.Desc = known.Preset(), nil, in.Desc
			if _, err := in.Convert(known.Default); known.Default == nil || err == nil {
				known.Enum, known.Choices = in.Enum, in.Choices
			}
		}
	}
	if a.sent.Charset != "" {
		r.Body = &spec.Body{Charset: a.sent.Charset}
	}
	return true
}

// isScopeWord knows the names of a search's choice of where to look, without
// which older boards do not search.
var isScopeWord = text.Set(`search sfl field scope target condition cnd`)
