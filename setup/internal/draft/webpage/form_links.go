package webpage

import (
	"net/http"
	"slices"

	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/page"
)

// Ways returns all that a person could click to get to a form: the page's links,
// the buttons whose scripts open an address, and those that send nothing but an
// address by GET.
func (p *Page) Ways() []page.Evidence {
	if p.source.page == nil {
		return nil
	}
	ways := slices.Concat(p.Links(), p.source.page.Buttons())
	for _, f := range p.Forms() {
		isAsked := func(field *form.Field) bool { return !field.Hidden }
		if slices.ContainsFunc(f.Fields, isAsked) {
			continue
		}
		for _, b := range f.Buttons[:min(len(f.Buttons), maxButtons)] {
			if sent, err := f.Submit(b); err == nil && sent.Method == http.MethodGet && b.Kind == form.Save {
				ways = append(ways, page.ButtonTo(sent.Request().URL, b.Node))
			}
		}
	}
	return ways
}
