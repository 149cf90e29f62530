package walk

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/form"
)

// Some sites have one filter for several pages, and keep it in the session. Opening
// a chart of one record then leaves the list with only that record.

// clearFilters undoes that for each kind, and has its list undo it at each call.
func (w *Walk) clearFilters(ctx context.Context) {
	for _, k := range w.site.Kinds {
		blanks := w.blanksFor(k.List)
		if blanks == nil {
			continue
		}
		if count, isKnown := w.countAt(ctx, k.List, k.List.URL()); !isKnown || count >= k.List.Listing().Count {
			continue
		}
		cleared := k.List.URL()
		for _, p := range blanks {
			cleared = route.With(cleared, p)
		}
		if count, _ := w.countAt(ctx, k.List, cleared); count < k.List.Listing().Count {
			w.tell("The site has kept a filter from exploring, so it lists only some %s until you sign in again.", k.Many)
		} else {
			k.Blanks = blanks
		}
	}
}

// blanksFor returns what a form of list sends to filter nothing, if a page elsewhere
// was asked with a value for one of its fields. Otherwise it returns nil.
func (w *Walk) blanksFor(list *webpage.Page) []route.Part {
	isSetElsewhere := func(field *form.Field) bool {
		return !field.Hidden && field.IsEmpty() && slices.ContainsFunc(w.opened, func(p *webpage.Page) bool {
			value := p.URL().Query().Get(strings.TrimSuffix(field.Name, "[]"))
			return route.IsID(value) && p.Signature() != list.Signature()
		})
	}
	var blanks []route.Part
	for _, f := range list.Forms() {
		if !slices.ContainsFunc(f.Fields, isSetElsewhere) {
			continue
		}
		for _, field := range f.Fields {
			saysItFilters := field.Hidden && !field.IsToken() && strings.Contains(strings.ToLower(field.Name), "filter")
			if saysItFilters || !field.Multiple && isSetElsewhere(field) {
				blanks = append(blanks, route.Part{Key: field.Name, Value: field.Text()})
			}
		}
	}
	return blanks
}

// countAt returns how many records like those of list the page at u has now, if it opens.
func (w *Walk) countAt(ctx context.Context, list *webpage.Page, u *url.URL) (count int, isKnown bool) {
	resp := w.send(ctx, explore.Lead{URL: u})
	if resp == nil {
		return 0, false
	}
	now := list.StudyOther(extract.New(resp.URL, resp.Header, resp.Body)).Like(list).Listing()
	if now == nil || now.Columns != list.Listing().Columns {
		return 0, true
	}
	return now.Count, true
}
