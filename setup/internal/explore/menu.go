package explore

import (
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page"
)

// minMenu is how many entries make a menu worth going on from.
const minMenu = 3

// HasMenuWithin reports whether a page's links lead to places in it, and to no other page.
func HasMenuWithin(answer *extract.Answer) bool {
	p := answer.HTML()
	if p == nil || HasMenu(answer) {
		return false
	}
	places := map[string]bool{}
	for _, link := range p.Links() {
		if link.URL.Fragment != "" && address.Bare(link.URL) == address.Bare(p.URL) {
			places[link.URL.Fragment] = true
		}
	}
	return len(places) >= minMenu
}

// HasMenu reports whether a page has a menu that leads to other pages of its origin.
func HasMenu(answer *extract.Answer) bool {
	p, err := answer.Page()
	if err != nil || !answer.IsHTML() {
		return false
	}
	entries := map[string]bool{}
	for _, link := range p.Evidence() {
		leadsOn := address.SameOrigin(link.URL, p.URL) && link.URL.RequestURI() != p.URL.RequestURI()
		if link.Role == page.Menu && leadsOn && Follow(link).Judge().Allowed {
			entries[link.URL.RequestURI()] = true
		}
	}
	return len(entries) >= minMenu
}
