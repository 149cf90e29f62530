package walk

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/route"
)

// maxOtherSearches bounds the searches that lead away from their list, as they are mostly one.
const maxOtherSearches = 3

// trySearch asks a search for something that it has and for something that
// it lacks. It returns nil if there is none to ask.
func (w *Walk) trySearch(ctx context.Context, search *webpage.Search) *webpage.SearchSample {
	if search == nil {
		return nil
	}
	if known := w.searched[key(search.Empty)]; known != nil && showsList(known.Found) {
		return known
	}
	if !search.IsOwn {
		if w.otherSearches == maxOtherSearches {
			return nil
		}
		w.otherSearches++
	}
	sample := explore.TrySearch(ctx, search, w.send)
	w.searched[key(search.Empty)] = &sample
	return &sample
}

func showsList(a *extract.Answer) bool { return a != nil && webpage.Study(a).Listing() != nil }

// studySearch tries the search of k's list, and finds whether the site heeds and
// remembers it. If it remembers, the search is put back as it was.
func (w *Walk) studySearch(ctx context.Context, k *kind) {
	search := cmp.Or(k.searchPage, k.page).SearchOf(k.page)
	if k.found.SearchKey = ""; search == nil {
		w.guessSearch(ctx, k)
	}
	k.found.SearchButton, k.found.PostsAsQuery = route.Part{}, ""
	if (search == nil || !search.IsOwn) && k.found.SearchKey == "" && w.typeSearch(ctx, k) {
		return
	}
	sample := w.trySearch(ctx, search)
	isIgnored := k.ignores(search, sample)
	if isIgnored && search.Button.Key != "" && !search.IsPost {
		search = search.WithButton()
		sample = w.trySearch(ctx, search)
		isIgnored, k.found.SearchButton = k.ignores(search, sample), search.Button
	}
	if sample == nil || sample.Empty == nil {
		return
	}
	k.found.IgnoresSearch = isIgnored && !search.IsPost
	if isIgnored {
		w.typeSearch(ctx, k)
	}
	if isIgnored || search.IsPost && !showsList(sample.Found) {
		return
	}
	if search.IsPost && search.IsOwn {
		k.found.PostsAsQuery = search.Key
	}
	k.search = new(*sample)
	k.search.Table, k.search.Scopes = k.page.TableName(), w.scopesOf(k.route, k)
	if !search.IsOwn || search.Clear == nil || k.searchPage != nil {
		return
	}
	again := w.send(ctx, explore.Lead{URL: k.page.URL()})
	if again == nil {
		return
	}
	k.found.IsSticky = isStillSearching(webpage.Study(extract.New(again.URL, again.Header, again.Body)), search)
	if k.found.IsSticky {
		w.send(ctx, explore.Lead{URL: search.Clear})
	}
}

// searchPageOf returns the other page whose form searches k's list, or nil.
func (w *Walk) searchPageOf(k *kind) *webpage.Page {
	if k.searchPage != nil || k.search != nil || w.searchPage == nil {
		return k.searchPage
	}
	if search := w.searchPage.SearchOf(k.page); search != nil && search.IsOwn {
		return w.searchPage
	}
	return nil
}

// guessSearch tries the usual keys on a list whose search box only a script can send.
func (w *Walk) guessSearch(ctx context.Context, k *kind) {
	for _, guess := range k.page.GuessedSearches() {
		sample := w.trySearch(ctx, guess)
		if sample.Empty != nil && !k.ignores(guess, sample) && showsList(sample.Found) {
			k.search, k.found.SearchKey = sample, guess.Key
			return
		}
	}
}

// ignores reports whether the site has answered a search for what it lacks with
// k's whole list. sample may be nil.
func (k *kind) ignores(search *webpage.Search, sample *webpage.SearchSample) bool {
	if sample == nil || sample.Empty == nil || !search.IsOwn {
		return false
	}
	nothing := webpage.Study(sample.Empty).Listing()
	if nothing == nil {
		return false
	}
	// Its rows may repeat the address, or say how old they are.
	isAsLong := nothing.Count == k.listing.Count && nothing.Count >= minAlike && nothing.Columns == k.listing.Columns
	return isAsLong || nothing.Fingerprint == k.listing.Fingerprint
}

// isStillSearching reports whether the search form of p is filled in with what was last asked.
func isStillSearching(p *webpage.Page, search *webpage.Search) bool {
	asked := search.Found.Query().Get(search.Key)
	for _, f := range p.Forms() {
		if field := f.Field(search.Key); field != nil && field.Text() == asked {
			return true
		}
	}
	return false
}

// searchCost is how many requests the trial of a search takes.
const searchCost = 2

// lookAboveResults is for a site whose menu leads to no records that can be edited. If
// its search finds some in a folder, that folder's own page is a lead.
func (w *Walk) lookAboveResults(ctx context.Context) bool {
	first := w.site.Given[0]
	sample := w.trySearch(ctx, first.SearchOf(first))
	if sample == nil || !showsList(sample.Found) {
		return false
	}
	records := first.StudyOther(sample.Found).Listing().Records
	if records == nil || records.Route.Query != nil || len(records.Route.Inputs()) > 1 {
		return false
	}
	folder, _, _ := strings.Cut(records.Route.Path(), "{")
	u := first.URL().ResolveReference(&url.URL{Path: folder})
	w.frontier.add(&lead{Lead: explore.Lead{URL: u}, route: first.Route(u), worth: menuWorth, depth: 1})
	return true
}

// addSiteSearch tries the first page's search, or else that of a page for searching,
// unless it is a kind's.
func (w *Walk) addSiteSearch(ctx context.Context) {
	first := w.site.Given[0]
	list := first // that has words to look for
	if len(w.site.Kinds) > 0 {
		list = w.site.Kinds[0].List
	}
	search := first.SearchOf(list)
	if search == nil && w.searchPage != nil && len(w.site.Kinds) > 0 {
		search = w.searchPage.SearchOf(list)
	}
	if search == nil {
		return
	}
	isTheSame := func(s webpage.SearchSample) bool {
		return cmp.Or(s.Asked, s.Empty.URL()).Path == search.Empty.Path && s.Key == search.Key
	}
	if slices.ContainsFunc(w.site.Searches, isTheSame) {
		return
	}
	if sample := w.trySearch(ctx, search); sample != nil && sample.Empty != nil {
		w.site.Searches = append(w.site.Searches, *sample)
	}
}

// addBlankSearches takes in what the searches of p, to which from has led, list unasked.
func (w *Walk) addBlankSearches(p *webpage.Page, from *lead) {
	for _, u := range p.BlankSearches() {
		l := &lead{Lead: explore.Lead{URL: u}, route: p.Route(u), label: from.label, depth: from.depth, searchPage: p}
		if isPage(l.route) && !isMinor(from.label, from.route) && !w.isFrameSearch(u, p) {
			l.family, l.worth = familyOf(l.route), max(from.worth, otherWorth)
			w.frontier.add(l)
		}
	}
}

// isFrameSearch reports whether another page than p has a search that sends u, as
// all have the site's.
func (w *Walk) isFrameSearch(u *url.URL, p *webpage.Page) bool {
	first := w.site.Given[0]
	isIt := func(other *url.URL) bool { return key(other) == key(u) }
	return first != p && slices.ContainsFunc(first.BlankSearches(), isIt)
}
