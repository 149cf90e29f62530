package webpage

import (
	"golang.org/x/net/html"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types/page"
)

// mayOpen reports whether the link n is navigation. A read is never drafted from
// any other: the only link in a row may be its Delete button.
func (s *sourcePage) mayOpen(n *node) bool {
	link, found := s.evidenceOf(n.Node)
	return found && policy.MayOpenLink(link).Allowed
}

func (s *sourcePage) evidenceOf(link *html.Node) (page.Evidence, bool) {
	if s.evidence == nil {
		s.evidence = map[*html.Node]page.Evidence{}
		p, _ := s.Page() // it has been parsed, or it would have no links
		for _, e := range p.Evidence() {
			s.evidence[e.Node] = e
		}
	}
	e, found := s.evidence[link]
	return e, found
}
