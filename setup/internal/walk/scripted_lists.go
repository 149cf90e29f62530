package walk

import (
	"context"
	"net/http"

	"github.com/itda-go/itda/setup/internal/draft/webpage"
)

// maxTypedSearches is how many search boxes are tried in the hidden browser, on top of [Budget].
const maxTypedSearches = 3

// typeSearch reports whether k's list has a search that a script sends, and if so makes it k's.
func (w *Walk) typeSearch(ctx context.Context, k *kind) bool {
	word := k.page.WordToType()
	if word == "" || w.Type == nil || w.typedSearches == maxTypedSearches || !w.goesOn(ctx) {
		return false
	}
	w.typedSearches++
	var sample *webpage.SearchSample
	switch calls := w.Type(ctx, k.page.URL(), word, webpage.Unfindable); {
	case len(calls) > 0 && calls[0].Request.Method == http.MethodGet:
		search := k.page.SearchAt(calls[0].Request.URL, word)
		if sample = w.trySearch(ctx, search); k.ignores(search, sample) {
			return false
		}
	case len(calls) == 2:
		sample = k.page.PostedSearch(calls[0], calls[1], word)
	}
	if sample == nil || sample.Empty == nil || !narrows(sample) {
		return false
	}
	k.search = new(*sample)
	k.search.Scopes = w.scopesOf(k.route, k)
	if sample.Post == nil && k.page.IsAnsweredBy(sample.Found.URL()) {
		k.found.SearchKey = sample.Key
	}
	return true
}

// narrows reports whether a search has found records that it does not list for any word.
func narrows(sample *webpage.SearchSample) bool {
	if sample.Found == nil {
		return false
	}
	found, nothing := webpage.Study(sample.Found).Listing(), webpage.Study(sample.Empty).Listing()
	return found != nil && (nothing == nil || nothing.Fingerprint != found.Fingerprint)
}

// maxPressedRows is how many lists have a row pressed in the hidden browser, on top of [Budget].
const maxPressedRows = 2

// pressRow finds where the rows of p lead, if only a script may open them.
func (w *Walk) pressRow(ctx context.Context, p *webpage.Page) {
	if w.Press == nil || w.pressedRows == maxPressedRows {
		return
	}
	if title := p.RowToPress(); title != "" && w.goesOn(ctx) {
		w.pressedRows++
		if opened := w.Press(ctx, p.URL(), title); opened != nil {
			p.OpensRowsAt(opened)
		}
	}
}
