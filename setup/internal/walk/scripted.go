package walk

import (
	"context"
	"net/http"
	"slices"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/page"
)

// Scripts may add to a form what its record has, such as its groups or its address
// lines. Sent as it comes from the server, that form would clear them.

// maxDrawnForms is how many pages are loaded in the hidden browser, on top of [Budget].
const maxDrawnForms = 6

// maxVainDraws is how many pages are loaded there for a form that they turn out not to have.
const maxVainDraws = 4

// drawForms replaces the forms that are whole only once their scripts have run. It
// takes the New form of a kind to be built as its Edit form is.
func (w *Walk) drawForms(ctx context.Context) {
	left := maxDrawnForms
	draw := func(f *webpage.FoundForm) bool {
		if f == nil || left == 0 || f.IsDrawn() || !f.Page.HasScripts() || !w.goesOn(ctx) {
			return false
		}
		left--
		return w.drawForm(ctx, f)
	}
	for _, k := range w.site.Kinds {
		if draw(k.Edit) {
			draw(k.New)
		}
	}
}

// maxDrawnReads is how many lists and records are loaded in the hidden browser, on top of [Budget].
const maxDrawnReads = 3

// drawPlaceholders finds the lists and records that have some values only once their scripts have run.
func (w *Walk) drawPlaceholders(ctx context.Context) {
	left := maxDrawnReads
	isFilledIn := func(p *webpage.Page) bool {
		if left == 0 || !p.HasPlaceholders() || !w.goesOn(ctx) {
			return false
		}
		left--
		drawn := w.load(ctx, p)
		return drawn != nil && p.IsAnsweredBy(drawn.URL()) && p.IsFilledIn(drawn) // its scripts may add to its query
	}
	for _, k := range w.site.Kinds {
		k.DrawsList = isFilledIn(k.List)
		k.DrawsRecords = len(k.Records) > 0 && isFilledIn(k.Records[0].Page)
	}
}

// draw returns p as its scripts leave it, or nil.
func (w *Walk) draw(ctx context.Context, p *webpage.Page) *webpage.Page {
	if drawn := w.load(ctx, p); drawn != nil && key(drawn.URL()) == key(p.URL()) {
		return drawn
	}
	return nil
}

// load is [Walk.draw], wherever the scripts take the page.
func (w *Walk) load(ctx context.Context, p *webpage.Page) *webpage.Page {
	resp, err := w.Open(ctx, explore.Lead{URL: p.URL(), Kind: explore.Forms, Link: w.links[p], Given: p == w.site.Given[0]})
	if err != nil {
		return nil
	}
	drawn := w.site.Given[0].StudyOther(extract.New(resp.URL, resp.Header, resp.Body))
	drawn.IsDrawn, drawn.Asked, w.links[drawn] = true, p.Asked, w.links[p]
	return drawn
}

// withFields returns p, as its scripts leave it if its form is little without them. p may be nil.
func (w *Walk) withFields(ctx context.Context, k *kind, p *webpage.Page) *webpage.Page {
	if p == nil || !p.AwaitsFields() {
		return p
	}
	return w.withMoreFields(ctx, k, p)
}

// withMoreFields returns p as its scripts leave it, if it asks for more then.
func (w *Walk) withMoreFields(ctx context.Context, k *kind, p *webpage.Page) *webpage.Page {
	if w.rehearsals == maxRehearsals || w.vainDraws == maxVainDraws || !w.goesOn(ctx) {
		return p
	}
	fieldsOn := func(p *webpage.Page) (count int) {
		for _, f := range k.withoutFrame(savingForms(p)) {
			count += len(asked(f))
		}
		return count
	}
	drawn := w.draw(ctx, p)
	if drawn != nil {
		drawn.AddUnnamed()
	}
	if drawn == nil || fieldsOn(drawn) <= fieldsOn(p) {
		w.vainDraws++
		return p
	}
	return drawn
}

// lacksForm reports whether only scripts can give p, which may be nil, a form of k.
func (k *kind) lacksForm(p *webpage.Page) bool {
	return p != nil && p.HasScripts() && !p.IsDrawn && !p.AwaitsFields() && len(k.ownForms(p)) == 0
}

// openEditPage returns the page of a link to the form of record, or nil. If scripts draw all
// of that form, it must have the record's name in it, as an editor's side forms do not.
func (w *Walk) openEditPage(ctx context.Context, k *kind, link page.Evidence, record webpage.Record) *webpage.Page {
	p := w.withFields(ctx, k, w.open(ctx, explore.Follow(link)))
	if !k.lacksForm(p) {
		return p
	}
	drawn := w.withMoreFields(ctx, k, p)
	isOfRecord := func(f *form.Form) bool { return holdsName(f, webpage.Sample{Page: drawn, Record: record}) }
	if slices.ContainsFunc(k.ownForms(drawn), isOfRecord) {
		return drawn
	}
	return p
}

// drawMenu takes in the menu of a first page that leaves only that to its scripts.
func (w *Walk) drawMenu(ctx context.Context) {
	if !w.site.Given[0].AwaitsMenu() || !w.goesOn(ctx) {
		return
	}
	if p := w.draw(ctx, w.site.Given[0]); p != nil {
		isOther := func(link page.Evidence) bool { return link.Role != page.Menu }
		w.addLeads(p, slices.DeleteFunc(slices.Clone(p.Links()), isOther), 1)
	}
}

// drawForm reports whether scripts add to f, and if so makes it the form as they leave it.
func (w *Walk) drawForm(ctx context.Context, f *webpage.FoundForm) bool {
	p := w.draw(ctx, f.Page)
	if p == nil {
		return false
	}
	drawn := p.Form(f.Selector())
	if drawn == nil || !f.GainsIn(drawn) {
		return false
	}
	if _, err := f.KeptIn(drawn); err != nil { // then neither is whole, and the review says what it can
		return false
	}
	f.Page, f.Form, f.Plain = p, drawn, f.Form
	return true
}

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

// isEditDialog reports whether f is k's Edit form, before a script has given it a record and an address.
func (k *kind) isEditDialog(f *form.Form) bool {
	edit, id := k.found.Edit, page.Attr(f.Node, "id")
	isSame := edit != nil && id != "" && page.Attr(edit.Node, "id") == id
	return isSame && page.Attr(f.Node, "action") == "" && page.Attr(edit.Node, "action") != ""
}
