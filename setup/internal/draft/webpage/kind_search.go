package webpage

import (
	"net/http"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// addSearches gives the list the inputs of the forms that narrow it. A form
// that asks in another way becomes a search of its own.
func (k *kindDrafter) addSearches() {
	if k.SearchPage != nil {
		k.addSearchesOf(copyOf(k.SearchPage))
	}
	k.addSearchesOf(k.list.source)
	if k.SearchKey != "" {
		k.list.offer([]spec.Input{{Name: k.SearchKey, Desc: wordsDesc}})
		k.words = k.SearchKey
	}
	k.list.sendWordsAsPager()
}

// sendWordsAsPager has r send the words to search for as its site's pager does.
func (r *read) sendWordsAsPager() {
	sentAs := func(key string) func(spec.Input) bool {
		return func(in spec.Input) bool { return in.WireName() == key }
	}
	if !slices.ContainsFunc(r.Query, sentAs(r.wordsKeys.Name)) {
		return
	}
	r.Query = slices.DeleteFunc(r.Query, sentAs(r.wordsKeys.Value))
	r.Query[slices.IndexFunc(r.Query, sentAs(r.wordsKeys.Name))].Wire = r.wordsKeys.Value
}

// addBlanks has the list send them, unless its caller gives a filter another value.
func (k *kindDrafter) addBlanks() {
	for _, p := range k.Blanks {
		if i := slices.IndexFunc(k.list.Query, func(in spec.Input) bool { return in.WireName() == p.Key }); i >= 0 {
			k.list.Query[i].Default = literal(p.Value)
			continue
		}
		in := namesOf(&k.list.Operation).Field(p.Key)
		in.Const = literal(p.Value)
		k.list.Query = append(k.list.Query, in)
	}
}

const wordsDesc = "words to search for"

func (k *kindDrafter) addSearchesOf(s *sourcePage) {
	for _, f := range s.forms {
		a := k.drafter.mainAction(s, f)
		if a == nil || f.Purpose() != form.Search || shownFields(f) == nil {
			continue
		}
		if a.addFiltersToResults() || !a.leadsTo(k.list) {
			continue
		}
		k.drafter.searches[a.key()] = true
		isOfOtherTable := k.words != "" && k.list.isSearched && wordsField(f) != k.words
		if (k.IgnoresSearch || isOfOtherTable && len(shownFields(f)) == 1) && wordsField(f) != "" {
			continue
		}
		if a.isGET() {
			a.target.Query = nil // a browser replaces it
		} else if k.PostsAsQuery != "" && wordsField(f) == k.PostsAsQuery {
			a.sent.Method = http.MethodGet // then its pages are turned as the list's are
		}
		a.target = Claim(a.target, k.Scopes)
		a.start()
		a.Form = s.withoutCommands(f, a.isGET())
		inputs := slices.DeleteFunc(a.declaredInputs(a.withoutVisit(s.route), nil), func(in spec.Input) bool {
			isPressed := !a.isGET() && a.button != nil && in.WireName() == a.button.Name // the site goes by it
			return !isPressed && k.isNeedless(in)
		})
		k.list.expectEmpty()
		if a.extend(k.list, inputs, k.IsSticky) {
			k.presetFrom(f)
			k.list.offer(k.buttonOf(a))
			continue
		}
		if !f.Has("text", "search") {
			continue
		}
		inputs = append(inputs, k.buttonOf(a)...)
		if !a.isGET() {
			presetBlanks(inputs, f)
		}
		a.op.Name, a.op.Desc = "search-"+k.Many, "Search for "+spoken(k.Many)
		a.op.Evidence = "the form on " + s.route.Path() + " goes to " + a.op.Path
		a.send(inputs)
		a.answerLike(k.list)
		k.others = append(k.others, formResult{*a.named(&a.op), s})
	}
}

// presetBlanks has inputs send the empty fields of f as a browser does. A site that
// remembers a search may keep the old value of one that is left out.
func presetBlanks(inputs []spec.Input, f *form.Form) {
	for i, in := range inputs {
		field := f.Field(in.WireName())
		isAlwaysSent := field != nil && !field.Multiple && slices.Contains([]string{"text", "search", "select"}, field.Type)
		if !isAlwaysSent || !field.IsEmpty() || in.Preset() != nil {
			continue
		}
		if _, err := in.Convert(literal("")); err == nil {
			inputs[i].Default, inputs[i].Required = literal(""), false
		}
	}
}

// addFiltersToResults gives the form's choices to the read of its results. It reports
// whether a trial has drafted one.
func (a *formAction) addFiltersToResults() bool {
	results := a.results()
	if results == nil || !results.isSearched || results.kind != nil || !a.isGET() {
		return false
	}
	a.target.Query = nil // a browser replaces it
	a.start()
	a.extend(results, a.declaredInputs(a.withoutVisit(a.source.route), nil), false)
	return true
}

// buttonOf returns the input for the button of a, if the site needs that.
func (k *kindDrafter) buttonOf(a *formAction) []spec.Input {
	needed := k.SearchButton
	if a.button == nil || needed.Key == "" || a.button.Name != needed.Key {
		return nil
	}
	in := a.taken.Field(needed.Key)
	in.Const = literal(needed.Value)
	return []spec.Input{in}
}

// leadsTo reports whether the form's answer is a page of r.
func (a *formAction) leadsTo(r *read) bool {
	_, samePath := route.Route{Segments: r.route.Segments}.Match(a.target)
	return samePath && !a.choosesOtherPage(r.route) && (a.isGET() || !contradicts(a.Form, r.route))
}

// isNeedless reports whether a field only orders the list or, if hidden, carries what it shows anyway.
func (k *kindDrafter) isNeedless(in spec.Input) bool {
	if strings.HasPrefix(in.WireName(), "sort[") { // sort[name] would pass for a filter by name
		return true
	}
	key := in.WireName()
	isFilter := slices.ContainsFunc(k.Filters, func(f Filter) bool { return f.Key == key })
	isOpen := slices.ContainsFunc(k.list.Query, func(own spec.Input) bool { return own.WireName() == key && own.Const == nil })
	if route.IsSearchKey(key) && slices.Contains([]string{"1", "true"}, jsontree.Text(in.Const)) { // it switches searching on
		return false
	}
	choosesPage := key == k.List.source.routingKey || route.Part{Key: key, Value: jsontree.Text(in.Const)}.ChoosesPage()
	isInLinks := slices.ContainsFunc(k.List.Links(), func(link page.Evidence) bool {
		return link.URL.Path == k.List.URL().Path && link.URL.Query().Has(key)
	})
	return in.Const != nil && !choosesPage && (isFilter || isOpen || isInLinks || in.Const == literal("") || isListPlace(key))
}

var containsLabel = text.Pattern(`(?i)^(contains?|like %\W*%|enthält|contient|포함)$`)

// containsChoice returns the operator that finds words within a value, if field starts at "equals".
func containsChoice(field *form.Field) string {
	i := slices.IndexFunc(field.Choices, func(c form.Choice) bool { return containsLabel().MatchString(c.Label) })
	if i < 0 || !slices.Contains([]string{"=", "==", "is", "equals"}, strings.ToLower(jsontree.Text(field.Shown()))) {
		return ""
	}
	return field.Choices[i].Value
}

// presetFrom has the list send what its search form f starts with, where a browser
// could not leave that out. If the site remembers its last search, that is all of f.
func (k *kindDrafter) presetFrom(f *form.Form) {
	for i := range k.list.Query {
		in := &k.list.Query[i]
		field := f.Field(in.WireName())
		switch {
		case in.Preset() != nil:
		case in == k.list.PageInput():
			if k.IsSticky && k.list.Pagination.Style == spec.StylePage {
				in.Default = jsontree.Int(1)
			}
		case field == nil || field.Multiple:
		case containsChoice(field) != "":
			in.Default = literal(containsChoice(field))
		case field.HasChoices() && !field.IsEmpty(), k.IsSticky && !field.HasChoices():
			in.Default = literal(field.Text())
		}
		if in.WireName() == wordsField(f) {
			in.Desc = wordsDesc
			k.words = in.Name
		}
	}
}
