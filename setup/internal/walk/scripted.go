package walk

import (
	"context"
	"slices"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/types/page"
)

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
