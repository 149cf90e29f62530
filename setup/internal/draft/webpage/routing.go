package webpage

import (
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page"
)

// parse takes apart an address of the page's site.
func (s *sourcePage) parse(u *url.URL) route.Route {
	r := route.Parse(u, s.Charset())
	if p := r.Get(s.routingKey); p != nil {
		p.Routes = true
	}
	return r
}

// menu returns where the page's menu leads on its origin, each address once.
func (s *sourcePage) menu() []*url.URL {
	var entries []*url.URL
	seen := map[string]bool{}
	for _, link := range s.links() {
		if link.Role == page.Menu && address.SameOrigin(link.URL, s.URL()) && !seen[link.URL.RequestURI()] {
			entries, seen[link.URL.RequestURI()] = append(entries, link.URL), true
		}
	}
	return entries
}

// findRoutingKey returns the key by which the site chooses its pages, whatever it is
// called, or "". Most of the menu starts its query with that key, and a record's
// link has a value of its own for it. A menu of filters has no such link.
func (s *sourcePage) findRoutingKey() string {
	const minPages = 5
	menu, pages := s.menu(), map[string][]string{}
	for _, u := range menu {
		if r := s.parse(u); u.Path == s.URL().Path && len(r.Query) > 0 && isWord(r.Query[0].Value) {
			pages[r.Query[0].Key] = append(pages[r.Query[0].Key], r.Query[0].Value)
		}
	}
	for key, values := range pages {
		opensRecord := func(link page.Evidence) bool {
			r := s.parse(link.URL)
			own := r.Get(key)
			return own != nil && !slices.Contains(values, own.Value) && slices.ContainsFunc(r.Query, route.Part.MayBeID)
		}
		if len(values) >= minPages && 2*len(values) > len(menu) && slices.ContainsFunc(s.links(), opensRecord) {
			return key
		}
	}
	return ""
}

// IsFront reports whether the page is the way into an application that has a path of
// its own, such as /admin/: much of its menu leads to other pages within that path.
func (p *Page) IsFront() bool {
	const minEntries = 3
	here, menu := p.URL(), p.source.menu()
	within := slices.DeleteFunc(slices.Clone(menu), func(u *url.URL) bool {
		if u.Path == here.Path {
			return !slices.ContainsFunc(p.Route(u).Query, route.Part.ChoosesPage)
		}
		return !strings.HasPrefix(u.Path, strings.TrimSuffix(here.Path, "/")+"/")
	})
	return here.RawQuery == "" && len(within) >= minEntries && 3*len(within) >= len(menu)
}
