package setup

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/application"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/spec"
)

// mayHaveIndex reports whether exploring starts at what may be the root of an API.
func (v *visit) mayHaveIndex() bool {
	return v.sources.Explored != "" && explore.MayBeIndex(v.pages[0])
}

// mergeIndex adds the lists that an API's root names, with their records, if d has no list of records yet.
func (v *visit) mergeIndex(ctx context.Context, d *draft.Draft) {
	isKind := func(op spec.Operation) bool { return strings.HasPrefix(op.Name, "get-") && op.RequiredInputs() != nil }
	if !v.mayHaveIndex() || slices.ContainsFunc(d.Spec.Operations, isKind) {
		return
	}
	found := &application.Evidence{}
	open := func(written string) *har.Entry {
		u, err := address.Parse(written)
		if err != nil || !address.SameOrigin(u, v.pages[0].URL()) {
			return nil
		}
		return v.explorer.Call(ctx, u)
	}
	for _, list := range v.explorer.Index(ctx, v.pages[0]) {
		found.AddListed(list.Name, list.Call, open)
	}
	if found.Shown == nil {
		return
	}
	indexed := v.draftCalls(ctx, found)
	if indexed == nil {
		return
	}
	v.guardChanges(indexed.Draft)
	// The page that shows the index has only the controls of its viewer.
	if v.pages[0].IsHTML() {
		dropPageReads(d, []*url.URL{v.pages[0].URL()}, nil)
		d.Spec.Operations = slices.DeleteFunc(d.Spec.Operations, func(op spec.Operation) bool { return op.Form != nil })
	}
	d.Merge(indexed.Draft)
}
