package walk

import (
	"cmp"
	"context"
	"slices"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/types/page"
)

// Scripts may add to a form what its record has, such as its groups or its address
// lines. Sent as it comes from the server, that form would clear them.

// maxDrawnForms is how many pages are loaded in the hidden browser, on top of [Budget].
const maxDrawnForms = 6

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

// draw returns p as its scripts leave it, or nil.
func (w *Walk) draw(ctx context.Context, p *webpage.Page) *webpage.Page {
	resp, err := w.Open(ctx, explore.Lead{URL: p.URL(), Kind: explore.Forms, Link: w.links[p], Given: p == w.site.Given[0]})
	if err != nil || key(resp.URL) != key(p.URL()) {
		return nil
	}
	drawn := w.site.Given[0].StudyOther(extract.New(resp.URL, resp.Header, resp.Body))
	drawn.IsDrawn, drawn.Asked, w.links[drawn] = true, p.Asked, w.links[p]
	return drawn
}

// withFields returns p, as its scripts leave it if its form is nothing without them. p may be nil.
func (w *Walk) withFields(ctx context.Context, p *webpage.Page) *webpage.Page {
	if p == nil || !p.AwaitsFields() || w.rehearsals == maxRehearsals || !w.goesOn(ctx) {
		return p
	}
	return cmp.Or(w.draw(ctx, p), p)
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
