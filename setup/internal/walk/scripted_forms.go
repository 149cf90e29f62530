package walk

import (
	"context"
	"slices"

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

// isEditDialog reports whether f is k's Edit form, before a script has given it a record and an address.
func (k *kind) isEditDialog(f *form.Form) bool {
	edit, id := k.found.Edit, page.Attr(f.Node, "id")
	isSame := edit != nil && id != "" && page.Attr(edit.Node, "id") == id
	return isSame && page.Attr(f.Node, "action") == "" && page.Attr(edit.Node, "action") != ""
}
