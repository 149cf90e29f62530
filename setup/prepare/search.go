package prepare

import (
	"context"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const maxHits = 40

// search looks only through what the agent may see. Were it to look through a
// page's text, its hits would tell what the text says.
func (s *session) search(ctx context.Context, q string, r *Result) error {
	wanted := text.Words(q)
	if len(wanted) == 0 {
		return missing(Search, "q", "words of a path, a heading or a field's name, or an evidence id")
	}
	if id := strings.TrimSpace(q); evidenceID().MatchString(id) {
		wanted = []string{`"` + id + `"`}
	}
	var documents []Evidence
	var routes []Route
	for _, doc := range s.docs {
		found := doc.Evidence
		found.Links = nil
		for _, l := range doc.leads {
			if l.role < asScript {
				found.Links = append(found.Links, l.Link)
			}
		}
		found.Links = first(hits(found.Links, wanted), maxLinks)
		documents = append(documents, found)
	}
	for _, e := range s.routes {
		if e.source != fromRead {
			routes = append(routes, e.Route)
		}
	}
	notes, err := s.home.KB.Notes(ctx, s.name)
	r.Evidence, r.Routes, r.Candidates, r.Findings = hits(documents, wanted), hits(routes, wanted), hits(s.describeCandidates(), wanted), hits(notes, wanted)
	if len(r.Evidence)+len(r.Routes)+len(r.Candidates)+len(r.Findings) == 0 {
		r.tell("no_match", "q", "no title, heading, path or field name has those words; a page's text is not searched", nil)
	}
	return err
}

// hits returns the items that hold the most of the wanted words, if any holds one.
func hits[T any](items []T, wanted []string) []T {
	var best []T
	most := 1
	for _, item := range items {
		count := countHeld(item, wanted)
		if count > most {
			best, most = nil, count
		}
		if count == most {
			best = append(best, item)
		}
	}
	return first(best, maxHits)
}

// countHeld returns how many of the wanted words item holds.
func countHeld(item any, wanted []string) int {
	held, count := searchable(item), 0
	for _, word := range wanted {
		if strings.Contains(held, text.Singular(word)) {
			count++
		}
	}
	return count
}

// matchesFirst orders routes by how many of the wanted words their paths hold, and
// then their fields, so that a cut for size takes the others.
func matchesFirst(routes []Route, wanted []string) []Route {
	if len(wanted) == 0 {
		return routes
	}
	scores := map[string]int{}
	for _, r := range routes {
		inPath := countHeld(Route{Method: r.Method, Path: r.Path}, wanted)
		scores[r.ID] = inPath*(len(wanted)+1) + countHeld(r, wanted)
	}
	slices.SortStableFunc(routes, func(a, b Route) int { return scores[b.ID] - scores[a.ID] })
	return routes
}

// searchable returns the texts of item, each in quotes, and the keys of its shapes.
func searchable(item any) string {
	tree, _ := jsontree.From(item) // it is part of a Result
	var b strings.Builder
	for _, m := range tree.(jsontree.Object) {
		b.Write(jsontree.Encode(m.Value))
	}
	return strings.ToLower(b.String())
}

// review reports the documented routes that no kept operation sends.
func (s *session) review(r *Result) error {
	covered := map[*endpoint]bool{}
	if s.proposal != nil {
		for i := range s.proposal.Operations {
			op := &s.proposal.Operations[i]
			routes := s.routesFor(requestFor(s.proposal, op))
			if op.Format() == spec.FormatHTML && slices.ContainsFunc(routes, func(r *endpoint) bool { return !r.isDocumented() }) {
				continue
			}
			for _, e := range routes {
				covered[e] = true
			}
		}
	}
	r.Coverage = &Coverage{}
	for _, e := range s.routes {
		if !e.isDocumented() || e.SignIn == signInUnusable {
			continue
		}
		if r.Coverage.Documented++; covered[e] {
			r.Coverage.Covered++
		} else {
			r.Routes = append(r.Routes, e.Route)
		}
	}
	if s.reviewed = s.proposal != nil; s.reviewed && r.Routes != nil && s.left.CoverageRounds > 0 {
		r.tell("uncovered", text.Count(len(r.Routes), "route"),
			"if the person needs any of these, propose the same spec with them added", &Call{Op: Propose, Session: s.id})
	}
	for _, l := range first(s.unreadDocs(), 3) {
		r.tell("unread", l.Address, "the site links it as documentation, and it has not been read",
			&Call{Op: Read, Session: s.id, URL: l.ID})
	}
	return nil
}

func (s *session) unreadDocs() []*link {
	var unread []*link
	for _, l := range s.links {
		_, read := s.fetched[" "+l.lead.URL.String()]
		if l.Docs && !read && s.left.PageRequests > 0 && !slices.ContainsFunc(unread, func(known *link) bool { return known.Address == l.Address }) {
			unread = append(unread, l)
		}
	}
	return unread
}
