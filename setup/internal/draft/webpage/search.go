package webpage

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

// search drafts a search as a read. It returns nil if the form only adds inputs to
// the read of its list.
func (a *formAction) search() *spec.Operation {
	d, s := a.drafter, a.source
	if s.parent != nil { // the list's page has the site's search, and this one may be of one record's section
		return nil
	}
	if d.searches[a.key()] {
		return nil
	}
	if a.isGET() {
		a.target.Query = nil // a browser replaces it
	}
	results := a.results()
	if results != nil && results.isSearched && results.route.Get(wordsField(a.Form)) != nil {
		a.sent.Method = http.MethodGet // a trial has shown that the site takes it so
	}
	if !a.isGET() && results == nil || !d.keepValues {
		a.target = a.target.WithIDs()
	}
	a.start()
	a.op.Effect = types.Read
	a.op.Name = searchName(cmp.Or(nounOf(a.target), "site"))
	a.op.Evidence = "the form on " + s.route.Path() + " goes to " + a.op.Path
	a.op.Desc = d.describe("Search with the form", s)
	inputs := a.declaredInputs(a.withoutVisit(s.route), nil)
	if results != nil {
		results.expectEmpty()
		if a.extend(results, inputs, false) {
			return nil
		}
	}
	query := slices.IndexFunc(inputs, func(in spec.Input) bool { return route.IsSearchKey(in.Name) })
	if query >= 0 && inputs[query].Preset() == nil && !a.mayFilterAlone() {
		inputs[query].Required = true
	}
	a.send(inputs)
	if results != nil {
		a.answerLike(results)
	} else {
		a.answerWithText()
	}
	return &a.op
}

// mayFilterAlone reports whether the form has a choice that starts at "any", and so
// can narrow its list without words.
func (a *formAction) mayFilterAlone() bool {
	return slices.ContainsFunc(shownFields(a.Form), func(field *form.Field) bool {
		return (field.Type == "select" || field.Type == "radio") && field.IsEmpty()
	})
}

// answerLike gives the search the records and the paging of a list.
func (a *formAction) answerLike(results *read) {
	a.op.Response, a.op.Model = results.Response, results.Model
	marker := results.PageInput()
	if marker == nil || results.Pagination.Send.Query == "" || results.Pagination.First != "" || a.taken[marker.Name] {
		return
	}
	a.op.Pagination = new(*results.Pagination)
	if a.isGET() || a.Field(marker.WireName()) == nil || a.op.Body.Form == nil {
		a.op.Query = append(a.op.Query, *marker)
		return
	}
	a.op.Body.Form = append(a.op.Body.Form, *marker)
	a.op.Pagination.Send = spec.Send{Body: marker.Name}
	for _, set := range scriptedSettings(a.source.page, marker.WireName()) {
		if _, in := a.op.Input(set.Name); in != nil && in.Const != nil && in.Const != literal(set.Value) {
			a.op.Pagination.Later = append(a.op.Pagination.Later, set)
		}
	}
}

// answerWithText is for a search whose results were not seen.
func (a *formAction) answerWithText() {
	d := a.drafter
	// A page that is only a search form has the search's address, and gives way to it.
	if a.isGET() && a.Has("text", "search") {
		asked := &read{Operation: a.op, source: a.source}
		d.reads = slices.DeleteFunc(d.reads, func(r *read) bool {
			return r.sameAddress(asked) && r.source.tree != nil && r.source.isBare()
		})
	}
	a.op.Response = a.source.anyPage()
	d.Notef("The results of the form at %s are read as text; to get records, give the address of a page of them too.",
		a.op.Path)
}

var isSearchNoun = text.Set(`search find filter query`)

func searchName(noun string) string {
	if isSearchNoun(noun) {
		return "search"
	}
	return "search-" + noun
}

// results returns the read of the list that the form leads to, if it was among the pages.
func (a *formAction) results() *read {
	for _, r := range a.drafter.searchedFirst() {
		_, samePath := route.Route{Segments: r.route.Segments}.Match(a.target)
		isList := r.source.list != nil || r.source.embedded != nil
		isOneAddress := r.isSearched || len(r.route.Inputs()) == 0
		if samePath && isList && isOneAddress && !a.choosesOtherPage(r.route) {
			return r
		}
	}
	return nil
}

// choosesOtherPage reports whether a hidden field leads to another part of the site than r is in.
func (a *formAction) choosesOtherPage(r route.Route) bool {
	return slices.ContainsFunc(a.Fields, func(field *form.Field) bool {
		theirs := r.Get(field.Name)
		return field.Type == "hidden" && theirs != nil && theirs.ChoosesPage() && theirs.Value != field.Text()
	})
}

// extend makes inputs optional ones of r, if the form is r's own request with more to say.
// Where the site remembers a search, r has to be that search, constants and all.
func (a *formAction) extend(r *read, inputs []spec.Input, isSticky bool) bool {
	if !a.isGET() {
		return false
	}
	isNewConstant := func(in spec.Input) bool { return in.Const != nil && r.route.Get(in.WireName()) == nil }
	if !isSticky && slices.ContainsFunc(inputs, isNewConstant) {
		isSearched := func(in spec.Input) bool { return r.route.SearchKey() == in.WireName() }
		return slices.ContainsFunc(inputs, isSearched) // then r is this search already
	}
	if a.op.Preflight != nil {
		return false
	}
	for _, in := range inputs {
		r.takeFromForm(in)
	}
	if _, words := r.Input(r.route.SearchKey()); words != nil && a.mayFilterAlone() {
		words.Required = false
	}
	if a.sent.Charset != "" {
		r.Body = &spec.Body{Charset: a.sent.Charset}
	}
	return true
}

func (r *read) takeFromForm(in spec.Input) {
	_, known := r.Input(in.WireName())
	switch {
	case known == nil:
		r.offer([]spec.Input{in})
		_, added := r.Input(in.WireName())
		if added != nil && len(in.Allowed()) > 0 && isScopeWord(text.Words(in.WireName())...) {
			added.Default = in.Default
		}
	case in.Const == nil && known != r.PageInput(): // the form lets a person change what the address fixed
		known.Default, known.Const, known.Desc = known.Preset(), nil, in.Desc
		_, err := in.Convert(known.Default)
		if known.Default == nil || err == nil {
			known.Enum, known.Choices = in.Enum, in.Choices
		}
	}
}

// isScopeWord knows the names of a search's choice of where to look, without
// which older boards do not search.
var isScopeWord = text.Set(`search sfl field scope target condition cnd`)

// withoutCommands returns a copy of a list's search form, less what only serves
// to act on its rows: a choice of action, their checkboxes and, by GET, a token.
func (s *sourcePage) withoutCommands(f *form.Form, isGET bool) *form.Form {
	plain := *f
	plain.Fields = slices.DeleteFunc(slices.Clone(f.Fields), func(field *form.Field) bool {
		n := s.tree.byHTML[field.Node]
		isInRow := s.list != nil && n != nil && s.list.holds(n)
		isOfVisit := field.IsToken() || field.Hidden && strings.HasPrefix(field.Name, "_")
		return isInRow || choosesAction(field) || savesSearch(field) || isGET && isOfVisit
	})
	return &plain
}

// choosesAction reports whether field says what to do with the rows that are ticked.
func choosesAction(field *form.Field) bool {
	name := strings.TrimRight(field.Name, "0123456789")
	offersDelete := slices.ContainsFunc(field.Choices, func(c form.Choice) bool { return words.Of(c.Label).Is(words.Delete) })
	isBulk := strings.HasSuffix(text.Fold(name), "action") && offersDelete
	return field.Type == "select" && (form.IsIntent(name) || strings.HasPrefix(name, "new_") || isBulk)
}
