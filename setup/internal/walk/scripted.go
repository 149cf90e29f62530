package walk

import (
	"context"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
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
		if f == nil || left == 0 || !f.Page.HasScripts() || !w.goesOn(ctx) {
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

// drawForm reports whether scripts add to f, and if so makes it the form as they leave it.
func (w *Walk) drawForm(ctx context.Context, f *webpage.FoundForm) bool {
	resp, err := w.Open(ctx, explore.Lead{URL: f.Page.URL(), Kind: explore.Forms, Link: w.links[f.Page]})
	if err != nil || key(resp.URL) != key(f.Page.URL()) {
		return false
	}
	p := w.site.Given[0].StudyOther(extract.New(resp.URL, resp.Header, resp.Body))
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
