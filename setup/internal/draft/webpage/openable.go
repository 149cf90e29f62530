package webpage

import (
	"net/url"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types/page"
)

// navigation returns where on the page's origin the link n leads, or nil if it is
// no navigation. A read is never drafted from any other: the only link in a row
// may be its Delete button.
func (s *sourcePage) navigation(n *node) *url.URL {
	u, judged := s.navigations[n]
	if link, isLink := s.evidenceOf(n.Node); isLink && !judged {
		if policy.MayOpenLink(link).Allowed {
			u = s.target(n)
		}
		s.navigations[n] = u
	}
	return u
}

func (s *sourcePage) evidenceOf(link *html.Node) (page.Evidence, bool) {
	if s.evidence == nil {
		s.evidence = map[*html.Node]page.Evidence{}
		for _, e := range s.page.Evidence() {
			s.evidence[e.Node] = e
		}
	}
	e, found := s.evidence[link]
	return e, found
}
