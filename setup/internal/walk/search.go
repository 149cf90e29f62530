package walk

import (
	"context"
	"net/url"
	"slices"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/route"
)

// maxOtherSearches bounds the searches that lead away from their list, as they are mostly one.
const maxOtherSearches = 3

// trySearch asks a page's search for something that it has and for something that
// it lacks. It returns nil if there is none to ask.
func (w *Walk) trySearch(ctx context.Context, p *webpage.Page) *webpage.SearchSample {
	search := p.Search()
	if search == nil {
		return nil
	}
	if known := w.searched[key(search.Empty)]; known != nil && showsList(known.Found) {
		return known
	}
	if !isOwnSearch(p, search) {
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

// isOwnSearch reports whether a search narrows the list of p.
func isOwnSearch(p *webpage.Page, search *webpage.Search) bool {
	leadsAway := slices.ContainsFunc(differingKeys(p.Route(p.URL()), p.Route(search.Empty)), route.ChoosesPage)
	return search.Empty.Path == p.URL().Path && !leadsAway
}

// studySearch tries the search of k's list, and finds whether the site remembers
// it. If so, it is cleared again.
func (w *Walk) studySearch(ctx context.Context, k *kind) {
	sample := w.trySearch(ctx, k.page)
	if sample == nil || sample.Empty == nil {
		return
	}
	k.search = sample
	search := k.page.Search()
	if !isOwnSearch(k.page, search) || search.Clear == nil {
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

// addSiteSearch tries the first page's search, unless that is a kind's.
func (w *Walk) addSiteSearch(ctx context.Context) {
	first := w.site.Given[0]
	search := first.Search()
	if search == nil {
		return
	}
	isTheSame := func(s webpage.SearchSample) bool {
		return s.Empty.URL().Path == search.Empty.Path && s.Key == search.Key
	}
	if slices.ContainsFunc(w.site.Searches, isTheSame) {
		return
	}
	if sample := w.trySearch(ctx, first); sample != nil {
		w.site.Searches = append(w.site.Searches, *sample)
	}
}

// findSecondPage follows the pager. If that works by script, it tries the key that the script names.
func (w *Walk) findSecondPage(ctx context.Context, k *kind) {
	k.found.SecondPage, k.found.PageKey = nil, ""
	if next := k.listing.NextPage; next != nil {
		k.found.SecondPage = w.open(ctx, explore.Follow(*next))
		return
	}
	if k.listing.PageKey == "" {
		return
	}
	second := w.open(ctx, explore.Lead{URL: withValue(k.page.URL(), k.listing.PageKey, "2")})
	if second == nil || second.Listing() == nil || second.Listing().Fingerprint == k.listing.Fingerprint {
		return
	}
	k.found.SecondPage, k.found.PageKey = second, k.listing.PageKey
}

func withValue(u *url.URL, key, value string) *url.URL {
	changed, query := *u, u.Query()
	query.Set(key, value)
	changed.RawQuery = query.Encode()
	return &changed
}
