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

// links returns the page's links in order.
func (s *sourcePage) links() []page.Evidence {
	if s.evidence == nil && s.page != nil {
		s.allLinks, s.evidence = s.page.Evidence(), map[*html.Node]page.Evidence{}
		for _, e := range s.allLinks {
			s.evidence[e.Node] = e
		}
	}
	return s.allLinks
}

func (s *sourcePage) evidenceOf(link *html.Node) (page.Evidence, bool) {
	s.links()
	e, found := s.evidence[link]
	return e, found
}
