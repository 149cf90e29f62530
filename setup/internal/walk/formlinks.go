package walk

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

// A rankedLink is a link to a form, and how well it fits the form that is looked for.
type rankedLink struct {
	page.Evidence
	fit int
}

// best returns the most fitting of links, each address once.
func best(links []rankedLink, most int) []page.Evidence {
	slices.SortStableFunc(links, func(a, b rankedLink) int { return cmp.Compare(b.fit, a.fit) })
	var found []page.Evidence
	for _, link := range links {
		isKnown := slices.ContainsFunc(found, func(e page.Evidence) bool { return key(e.URL) == key(link.URL) })
		if !isKnown && len(found) < most {
			found = append(found, link.Evidence)
		}
	}
	return found
}

// Opening one of these may start a draft.
var isEditorWord = text.Set(`builder composer customizer designer editor`)

// showsForm reports whether a link leads to a form, and so to no list.
func showsForm(link page.Evidence, r route.Route) bool {
	if slices.Contains(text.Words(lastPart(r)+" "+path.Base(r.Path())), "new") && !isPlural(link.Label) {
		return true
	}
	said := text.Words(link.Label)
	if len(said) > 0 && isEditorWord(said[len(said)-1]) {
		return true
	}
	startsAsOne := len(said) > 0 && words.Of(said[0]).Is(words.New)
	if startsAsOne && strings.HasPrefix(lastPart(r), "create") { // though it stands among others, as records do
		return true
	}
	return policy.ShowsForm(link) && (!isPlural(link.Label) || startsAsOne)
}

func mayOpen(p *webpage.Page, link page.Evidence) bool {
	return address.SameOrigin(link.URL, p.URL()) && key(link.URL) != key(p.URL()) && policy.MayOpenLink(link).Allowed
}

// wordsOf returns the words of an address's fixed parts, each in the singular.
func wordsOf(r route.Route) []string {
	var found []string
	for _, p := range r.Parts() {
		if p.Input == "" && !route.IsID(p.Value) {
			found = append(found, singulars(p.Text())...)
		}
	}
	return found
}

func singulars(s string) []string {
	said := text.Words(s)
	for i, word := range said {
		said[i] = text.Singular(word)
	}
	return said
}

var (
	isRouteFiller = text.Set(`index php admin all view show action do form page cgi aspx asp jsp html htm controller`)
	isPlainWord   = text.Set(`a an the more addmore another item entry object record row`)
)

// What makes a link the one to a list's New form.
const (
	sharedWordFit  = 4 // for each word of the list's that it has
	strangeWordFit = -3
	inContentFit   = 3
	bareEditFit    = 8 // it is the address of a record's form, without the record
	minNewFit      = 1
	// minFarFit is for a link on the page of another kind, which it must not name too.
	minFarFit      = sharedWordFit
	minPossibleFit = 2 * strangeWordFit
)

// newLinks returns the links of pages that lead to the form for a new record of l, the likeliest first.
func newLinks(l *list, pages []*webpage.Page, minFit int) []page.Evidence {
	isUnlikely := func(link rankedLink) bool { return link.fit < minFit }
	return best(slices.DeleteFunc(rankNewLinks(l, pages), isUnlikely), 2)
}

// possibleNewLinks returns those whose words do not say what they make.
func possibleNewLinks(l *list, pages []*webpage.Page, minFit int) []page.Evidence {
	isOther := func(link rankedLink) bool { return link.fit >= minFit || link.fit < minPossibleFit }
	return best(slices.DeleteFunc(rankNewLinks(l, pages), isOther), 1)
}

func rankNewLinks(l *list, pages []*webpage.Page) []rankedLink {
	ours := slices.Concat(wordsOf(l.route), singulars(l.label), singulars(l.listing.Noun))
	if l.listing.Records != nil {
		ours = append(ours, wordsOf(l.listing.Records.Route)...)
	}
	var links []rankedLink
	for _, p := range pages {
		for _, link := range p.Ways() {
			r := p.Route(link.URL)
			if !saysNew(link, r) && !saysSubmit(link, r) || !mayOpen(p, link) || p.InList(link) {
				continue
			}
			fit := when(p == l.page && link.Role != page.Menu && p.InContent(link), inContentFit)
			said := slices.DeleteFunc(wordsOf(r), func(word string) bool { return isRouteFiller(word) })
			fit += wordFit(append(said, singulars(link.Label)...), ours, l)
			fit += when(lacksOnlyID(r, l.listing.Edits) || lacksOnlyID(r, l.listing.Records), bareEditFit)
			links = append(links, rankedLink{link, fit})
		}
	}
	return links
}

// isSubmitVerb knows what trackers and forums say in place of "New".
var isSubmitVerb = text.Set(`report submit file enter post open raise register`)

// saysSubmit reports whether a link is like "Report Issue". One that names a record
// may report that to a moderator.
func saysSubmit(link page.Evidence, r route.Route) bool {
	label := text.Words(link.Label)
	isPhrase := len(label) > 1 && len(label) <= maxLabelWords+1 && !isPlural(link.Label)
	return isPhrase && isSubmitVerb(label[0]) && onlyNumber(r) == "" && link.Role != page.Filter
}

func shortLabel(link page.Evidence) string { return text.Line(link.Label, maxLabel) }

// lacksOnlyID reports whether r is the address of records, which may be nil, less their id.
func lacksOnlyID(r route.Route, records *webpage.RecordLinks) bool {
	if records == nil || records.Route.ID().Key == "" {
		return false
	}
	isID := func(p route.Part) bool { return p.Key == records.Route.ID().Key }
	return r.Without(isID).String() == records.Route.Without(isID).String()
}

func saysNew(link page.Evidence, r route.Route) bool {
	label := text.Words(link.Label)
	isCommand := len(label) > 0 && (label[0] == "add" || label[0] == "create") // "New members" is a list
	if len(label) > maxLabelWords+1 || isPlural(link.Label) && !isCommand {
		return false
	}
	hasPlus := link.Label == "+" || slices.Contains(text.Words(link.Classes), "plus")
	return hasPlus || words.Of(link.Label, link.Classes).Has(words.New) || words.Of(wordsOf(r.Without(isState))...).Has(words.New)
}

// isState reports whether p may pick the records that are new, rather than a form for one.
func isState(p route.Part) bool { return namesFilter(p.Key) }

// wordFit weighs a link's words. Those of the list's own name count for it, and
// those that name something else against it.
func wordFit(theirs, ours []string, l *list) int {
	one, _ := (&kind{list: l}).nouns()
	own := singulars(one)
	if l.listing.Records != nil {
		own = append(own, singulars(webpage.NounOf(l.listing.Records.Route))...)
	}
	slices.Sort(theirs)
	fit := 0
	for _, word := range slices.Compact(theirs) {
		switch {
		case slices.Contains(own, word), slices.Contains(own, strings.TrimPrefix(strings.TrimPrefix(word, "new"), "add")):
			fit += sharedWordFit
		case slices.Contains(ours, word), isPlainWord(word), isSubmitVerb(word):
		case words.Of(word).Has(words.New), words.Of(word).Has(words.Edit):
		default:
			fit += strangeWordFit
		}
	}
	return fit
}

var (
	isSettingsWord = text.Set(`settings properties`)
	editIcons      = words.NewList(`edit pencil pen`)
)

// What makes a link the one to a record's Edit form.
const (
	editLabelFit   = 6
	editAddressFit = 4
	settingsFit    = 1
	extraPartFit   = -1 // for each part of its address
)

// editLinks returns the links of a record's page, and of its row in list, that may
// lead to its Edit form, the likeliest first.
func editLinks(record webpage.Sample, list *webpage.Page) []page.Evidence {
	var links []rankedLink
	for _, p := range []*webpage.Page{record.Page, list} {
		for _, link := range p.Ways() {
			r := p.Route(link.URL)
			fit := editFit(link, r)
			namesIt := r.FindLast(record.ID) != nil
			// A topic is edited by the number of its first post.
			mayNameIt := p != list && fit >= editLabelFit+editAddressFit && cmp.Or(onlyNumber(r), longNameIn(r, record.ID)) != ""
			if fit > 0 && (namesIt || mayNameIt) && (p != list || p.InList(link)) && mayOpen(record.Page, link) {
				fit += when(namesIt, editLabelFit)
				links = append(links, rankedLink{link, fit + extraPartFit*(len(r.Segments)+len(r.Query))})
			}
		}
	}
	return best(links, 2)
}

func editFit(link page.Evidence, r route.Route) int {
	label := words.Of(link.Label)
	isPencil := label.IsEmpty() && words.Of(link.Classes).Has(editIcons)
	fit := when(label.Has(words.Edit) || isPencil, editLabelFit)
	fit += when(words.Of(wordsOf(r)...).Has(words.Edit), editAddressFit)
	return fit + when(isSettingsWord(text.Words(link.Label)...), settingsFit)
}

// longNameIn returns the value of r's query that is name with its folder, as
// notes/tides is of tides, or "".
func longNameIn(r route.Route, name string) string {
	for _, p := range r.Query {
		if !route.IsNumber(name) && !strings.HasPrefix(p.Value, "/") && strings.HasSuffix(p.Value, "/"+name) {
			return p.Value
		}
	}
	return ""
}

// onlyNumber returns the one number in an address, or "".
func onlyNumber(r route.Route) string {
	isWord := func(p route.Part) bool { return !route.IsNumber(p.Value) }
	numbers := slices.DeleteFunc(r.Parts(), isWord)
	if len(numbers) != 1 {
		return ""
	}
	return numbers[0].Value
}
