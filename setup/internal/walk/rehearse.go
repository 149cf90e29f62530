package walk

import (
	"context"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/page"
)

// A form's markup does not say what a script makes of it. A rehearsal does.

// maxRehearsals is how many forms are saved in the hidden browser, on top of [Budget].
const maxRehearsals = 6

// needsScript reports whether f would go nowhere, or not as it should, without a script.
func needsScript(f *form.Form) bool {
	target := f.Target(f.MainButton())
	method := strings.ToLower(strings.TrimSpace(page.Attr(f.Node, "method")))
	return f.SaysNowhere() || slices.Contains([]string{"put", "patch"}, method) || target.URL == nil || f.NeedsScript()
}

// maySend finds how scripts send f, if they may, and reports whether f can be sent at all.
// f may be nil.
func (w *Walk) maySend(ctx context.Context, f *webpage.FoundForm, edits bool) bool {
	if f == nil || !needsScript(f.Form) && len(f.Buttons) > 0 {
		return true
	}
	if w.Rehearse != nil && f.Page.HasScripts() && w.rehearsals < maxRehearsals && w.goesOn(ctx) {
		w.rehearsals++
		f.Sending = w.Rehearse(ctx, f.Page.URL(), f.Form, edits)
	}
	isSentByEnter := len(asked(f.Form)) == 1
	return f.Sending != nil || !needsScript(f.Form) && (isSentByEnter || !f.Page.HasScripts())
}

// rehearseNewForms leaves each kind only a New form that can be sent.
func (w *Walk) rehearseNewForms(ctx context.Context) {
	for _, k := range w.site.Kinds {
		if !w.maySend(ctx, k.New, false) {
			k.New = nil
		}
	}
}
