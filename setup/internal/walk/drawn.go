package walk

import (
	"context"
	"slices"

	"github.com/itda-go/itda/setup/internal/draft/webpage"
)

// RunOnDrawn is [Walk.Run] from pages whose tables scripts have filled. Such a site's
// server often still draws each record and its forms, so only those are opened.
// It goes on from the requests that a first walk has spent, and returns nil if it finds none.
func (w *Walk) RunOnDrawn(ctx context.Context, spent int) *webpage.Site {
	const reserve = 12 // enough for three kinds, whatever that walk has left
	w.site.IsDrawn, w.spent = true, min(spent, Budget-reserve)
	for _, p := range w.site.Given {
		w.noteList(p, &lead{})
	}
	for k := w.nextKind(); k != nil && !w.ended; k = w.nextKind() {
		w.study(ctx, k)
	}
	w.finishKinds()
	w.site.Kinds = slices.DeleteFunc(w.site.Kinds, func(k *webpage.Kind) bool {
		return k.Edit == nil && !slices.ContainsFunc(k.Records, webpage.Sample.ShowsTitle)
	})
	if len(w.site.Kinds) == 0 {
		return nil
	}
	w.rehearseNewForms(ctx)
	w.drawForms(ctx)
	return &w.site
}
