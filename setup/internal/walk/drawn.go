package walk

import (
	"context"
	"slices"

	"github.com/itda-go/itda/setup/internal/draft/webpage"
)

// RunOnDrawn is [Walk.Run] from pages whose tables scripts have filled. Such a site's
// server often still draws each record and its forms, so only those are opened.
// It returns nil if it finds none.
func (w *Walk) RunOnDrawn(ctx context.Context) *webpage.Site {
	w.site.IsDrawn = true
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
	w.drawForms(ctx)
	return &w.site
}
