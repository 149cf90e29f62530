package webpage

import (
	"slices"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types/page"
)

// templateAttributes mark markup that a script fills in: AngularJS, Vue and Alpine.
var templateAttributes = []string{"ng-app", "data-ng-app", "ng-repeat", "v-cloak", "v-for", "x-for"}

// IsUnfilled reports whether a page is a template that its scripts fill in. It may
// have much text, and still hold none of the site's data.
func IsUnfilled(a *extract.Answer) bool {
	p, err := a.Page()
	if err != nil {
		return false
	}
	for n := range p.Root.Descendants() {
		if slices.ContainsFunc(templateAttributes, func(name string) bool { return page.HasAttr(n, name) }) {
			return true
		}
	}
	return false
}
