package walk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/text"
)

// Some sites filter by giving each category, folder or state a page of its own, at
// an address that the full list cannot be narrowed to.

// sectionOf returns such a page of k, with the others that links name, or nil.
func (w *Walk) sectionOf(k *kind) *webpage.Section {
	for _, l := range k.lists {
		mayBeOtherKind := l.listing.Count == 1 && l.listing.Columns != k.listing.Columns // any link of a lone row may pass for its own
		if l == k.list || l.listing.Records == nil || l.searchPage != nil || mayBeOtherKind {
			continue
		}
		at := k.sectionPart(l)
		if at < 0 {
			continue
		}
		part := l.route.Parts()[at]
		section := &webpage.Section{List: l.page, Choices: w.sectionsLike(l.route, at)}
		section.Scope = webpage.Scope{Name: k.sectionName(l.route, at), Key: part.Key, Value: part.Text()}
		for _, scope := range w.scopesOf(l.route, k) {
			if scope.Key == part.Key && scope.Value == part.Text() {
				section.Scope = scope
			}
		}
		isTaken := func(f webpage.Filter) bool { return f.Key == part.Key || fold(f.Key) == fold(section.Name) }
		if len(section.Choices) > 1 && !slices.ContainsFunc(k.found.Filters, isTaken) {
			return section
		}
	}
	return nil
}

// maxViews is how many lists such as "Starred" one kind gets, besides its main one.
const maxViews = 2

// A list with one of these in its label only starts with other records than the main one.
var isOrderWord = text.Set(`recent latest newest last popular top`)

// otherViews returns the lists that a label shows to have some of k's records, and
// that no input of k's own list can ask for.
func (k *kind) otherViews() []webpage.View {
	var views []webpage.View
	for _, l := range k.lists {
		word := l.partWord()
		isKnown := slices.ContainsFunc(views, func(v webpage.View) bool { return v.Word == word })
		isElsewhere := l.route.Path() != k.route.Path() && !l.route.EndsInID() && len(l.route.WithIDs().Inputs()) == 0
		isState := word != "" && !isOrderWord(word) && len(text.Words(l.title())) <= maxLabelWords
		if isState && word != k.partWord() && isElsewhere && !isKnown && l.listing.Records != nil && len(views) < maxViews {
			views = append(views, webpage.View{Word: word, Label: l.title(), List: l.page})
		}
	}
	return views
}

// sectionBy returns k's list at the address that the first of filters with a choice
// leads to, or nil.
func (k *kind) sectionBy(filters []webpage.Filter) *webpage.Section {
	for _, f := range filters {
		if len(f.Choices) > 1 && namesFilter(f.Key) {
			chosen := route.Part{Key: f.Key, Value: f.Choices[0].Value}
			return &webpage.Section{
				Scope: webpage.Scope{Name: draft.ID(f.Key), Key: f.Key, Value: chosen.Value},
				List:  k.page, Query: []route.Part{chosen}, Choices: f.Choices,
			}
		}
	}
	return nil
}

// sectionPart returns the index of the one part in which l's address differs from
// that of another list of k with other records, or -1.
func (k *kind) sectionPart(l *list) int {
	for _, other := range k.lists {
		at := onlyDifference(l.route, other.route)
		if at < 0 || other == k.list || other.listing.Fingerprint == l.listing.Fingerprint {
			continue
		}
		p := l.route.Parts()[at]
		_, isPaged := l.route.Paged()
		isPlainSearch := route.IsSearchKey(p.Key) && !strings.ContainsAny(p.Value, "=:") // else it is a query language
		if !isPaged && !p.ChoosesPage() && !route.IsPageKey(p.Key) && !route.IsListSetting(p.Key) && !isPlainSearch {
			return at
		}
	}
	return -1
}

// onlyDifference returns the index of the one part in whose value a and b differ, or -1.
func onlyDifference(a, b route.Route) int {
	ours, theirs := a.Parts(), b.Parts()
	if len(ours) != len(theirs) || a.Shape() != b.Shape() {
		return -1
	}
	at := -1
	for i := range ours {
		if ours[i].Value == theirs[i].Value {
			continue
		}
		if at >= 0 || ours[i].Value == "" || theirs[i].Value == "" {
			return -1
		}
		at = i
	}
	return at
}

// sectionsLike returns the values that links have for the part at of r.
func (w *Walk) sectionsLike(r route.Route, at int) []form.Choice {
	var choices []form.Choice
	for _, p := range w.opened {
		for _, link := range p.Links() {
			to := p.Route(link.URL)
			if onlyDifference(r, to) != at && to.String() != r.String() {
				continue
			}
			value := to.Parts()[at].Text()
			isKnown := slices.ContainsFunc(choices, func(c form.Choice) bool { return c.Value == value })
			if !isKnown && mayOpen(p, link) {
				choices = append(choices, form.Choice{Value: value, Label: link.Label})
			}
		}
	}
	return choices
}

// sectionName returns what the site calls that which the part at of r chooses.
func (k *kind) sectionName(r route.Route, at int) string {
	const minName = 4
	parts := r.Parts()
	name := parts[at].Key
	if name == "" && at > 0 {
		name = parts[at-1].Value
	}
	name = text.Singular(nounIn(name))
	if len(name) < minName && !namesFilter(name) || fold(name) == fold(k.names()[0]) {
		name = ""
	}
	return cmp.Or(name, "section")
}
