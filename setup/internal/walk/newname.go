package walk

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

// A wiki has no New form. It makes a page when a name that is not taken is edited.

var holdsPageName = text.Set(`id name p page pagename title topic`)

// missingPage returns the part of r that names the page which a wiki's link would
// make, or nil. Such a link is that name, or a question mark beside it.
func missingPage(link page.Evidence, r route.Route) *route.Part {
	for i, p := range slices.Backward(r.Query) {
		isName := p.Value != "" && !route.IsID(p.Value) && !words.Of(p.Value).Has(words.New)
		if isName && (link.Label == "?" || link.Label == strings.ReplaceAll(p.Value, "_", " ")) && holdsPageName(p.Key) {
			return &r.Query[i]
		}
	}
	return nil
}

// lacksName reports whether records go by names, and f has no line to type one in. It
// then makes one certain record, as a wiki's link to a missing page does.
func (k *kind) lacksName(f *form.Form) bool {
	return len(k.found.Records) > 0 && !route.IsID(k.found.Records[0].ID) && !f.Has("text", "email", "url")
}

// findNewByName finds whether a record is made by editing a name that is not
// taken, as a wiki's pages are.
func (w *Walk) findNewByName(ctx context.Context, k *kind) {
	edit := k.found.Edit
	if edit == nil || edit.Link != nil {
		return
	}
	r := edit.Page.Route(edit.Page.URL())
	r.FindLast(edit.Record.ID).Value = webpage.Unfindable
	w.takeNewByName(ctx, k, r.On(edit.Page.URL()))
}

// takeNewByName takes the form at u, an address with a name that is not taken, if it is k's Edit form.
func (w *Walk) takeNewByName(ctx context.Context, k *kind, u *url.URL) bool {
	edit := k.found.Edit
	if edit == nil || route.IsNumber(edit.Record.ID) || !edit.Has("textarea") {
		return false
	}
	p := w.open(ctx, explore.Lead{URL: u})
	if p == nil || p.Route(p.URL()).FindLast(webpage.Unfindable) == nil {
		return false
	}
	f := mainForm(k.ownForms(p), func(f *form.Form) int { return when(f.Has("textarea"), likeness(f, edit.Form)) })
	if f != nil {
		record := webpage.Record{ID: webpage.Unfindable, Parents: edit.Record.Parents}
		k.found.New = &webpage.FoundForm{Form: f, Page: p, Record: record}
	}
	return f != nil
}
