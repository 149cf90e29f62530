package webpage

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// feeds returns a read for each RSS or Atom feed that s announces.
func (d *drafter) feeds(s *sourcePage) []spec.Operation {
	if s.parent != nil { // its own feed is of one record, and the site's is on the list's page
		return nil
	}
	var ops []spec.Operation
	announced := slices.DeleteFunc(s.elements(atom.Link, atom.A), func(n *node) bool { return !n.isFeed() })
	for _, n := range announced[:min(len(announced), maxAddresses)] {
		u := s.Resolve(n.href())
		if u == nil || !isOrdinary(u) {
			continue
		}
		if !address.SameOrigin(u, s.URL()) {
			d.LeaveOut("the feed at "+address.Origin(u), "it is on another origin")
			continue
		}
		r := s.parse(u)
		if len(s.route.Inputs()) > 0 || !d.keepValues {
			r = r.WithIDs()
		}
		op := d.operation(s, r, false)
		op.Name, op.Desc = "get-feed", d.describe("Read the feed", s)
		op.Evidence = s.route.Path() + " announces it as a feed"
		if slices.Contains(text.Words(u.RequestURI()), "comments") {
			op.Name, op.Desc = "get-comments-feed", d.describe("Read the comments feed", s)
		}
		op.Response = &spec.Response{Format: spec.FormatXML}
		// The first of each kind: the rest are other formats, or narrower.
		if !slices.ContainsFunc(ops, func(known spec.Operation) bool { return known.Name == op.Name }) {
			ops = append(ops, op)
		}
	}
	return ops
}

func (n *node) isFeed() bool {
	kind := strings.ToLower(n.attr("type"))
	hasFeedType := strings.Contains(kind, "rss") || strings.Contains(kind, "atom")
	return hasFeedType && n.hasRel("alternate") && n.href() != ""
}

func (s *sourcePage) elements(tags ...atom.Atom) []*node {
	if s.tree == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.tree.nodes), func(n *node) bool { return !n.is(tags...) })
}
