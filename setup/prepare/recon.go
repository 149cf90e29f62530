package prepare

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
)

// How many of each recon reads, which leaves half the budget to the agent.
const (
	reconDocs         = 6
	reconDescriptions = 3
	reconScripts      = 6
	reconSchemas      = 2
	reconRoutes       = 5
)

// A reconRun is one run of recon. Running it again finds the same documents in the
// session's memory.
type reconRun struct {
	*session
	result *Result
	found  []*document
	tried  map[string]bool
	halted bool
}

func (s *session) recon(ctx context.Context, bundles bool, r *Result) error {
	entry, err := s.fetch(ctx, linkTo(explore.Lead{URL: s.entry, Given: true}, route.Sampled, asPage), nil)
	if code := types.CodeOf(err); err != nil && code != types.NotFound && code != types.AuthRequired && code != types.APIDenied {
		return err
	}
	v := &reconRun{session: s, result: r, tried: map[string]bool{s.entry.String(): true}}
	if err != nil { // an API's root often refuses, and may still have a description
		r.tell(string(types.CodeOf(err)), shown(s.entry, route.Sampled), err.Error(), nil)
	} else {
		v.found = append(v.found, entry)
		for _, frame := range entry.frames {
			v.visit(ctx, frame, true)
		}
	}
	v.follow(ctx, asDocs, reconDocs)
	v.follow(ctx, asDescription, reconDescriptions)
	if !slices.ContainsFunc(v.found, func(doc *document) bool { return doc.Kind == kindDescription }) {
		v.guess(ctx, "/openapi.json")
	}
	if bundles {
		for _, doc := range v.found {
			s.addMentions(doc, fromScript, slices.Clone(doc.inline))
		}
		v.follow(ctx, asScript, reconScripts)
	}
	v.follow(ctx, asSchema, reconSchemas)
	v.probe(ctx)

	s.reconDone = true
	s.show(r, v.found...)
	r.Candidates = s.describeCandidates()
	if len(r.Routes) == 0 && !bundles && entry != nil && entry.isScripted() {
		r.tell("scripts_unread", entry.ID, "no route is documented, but the page's scripts may name some",
			&Call{Op: Recon, Session: s.id, Bundles: true})
	}
	return cmp.Or(ctx.Err(), s.block())
}

func (doc *document) isScripted() bool {
	return doc.inline != nil || slices.ContainsFunc(doc.leads, func(l *link) bool { return l.role == asScript })
}

// follow reads up to limit of the leads that have a role, and those of what it reads.
func (v *reconRun) follow(ctx context.Context, wanted role, limit int) {
	for range limit {
		var leads []*link
		for _, doc := range v.found {
			for _, l := range doc.leads {
				if l.role == wanted && !v.tried[l.lead.URL.String()] && (wanted != asScript || address.Site(doc.url) == v.site) {
					leads = append(leads, l)
				}
			}
		}
		if len(leads) == 0 {
			return
		}
		v.visit(ctx, slices.MinFunc(leads, func(a, b *link) int { return v.promise(b) - v.promise(a) }), true)
	}
}

// promise ranks the site's own pages above others', and an API's above a manual's.
func (v *reconRun) promise(l *link) (score int) {
	if address.Site(l.lead.URL) == v.site {
		score += 2
	}
	if p := strings.ToLower(l.lead.URL.Host + l.lead.URL.Path); strings.Contains(p, "api") || strings.Contains(p, "reference") {
		score++
	}
	return score
}

// visit reads l. A failure is feedback, if the site gave reason to expect better.
func (v *reconRun) visit(ctx context.Context, l *link, expected bool) {
	if v.tried[l.lead.URL.String()] = true; v.halted {
		return
	}
	doc, err := v.fetch(ctx, l, nil)
	code := types.CodeOf(err)
	v.halted = code == types.BudgetExhausted || code == types.SiteRateLimited || v.explorer.Refusal() != nil || ctx.Err() != nil
	switch {
	case err != nil && (expected || v.halted):
		v.result.tell(string(code), l.Address, err.Error(), nil)
	case err != nil || !expected && doc.Kind != kindDescription: // many sites answer any path with their home page
	case doc.flaw != "":
		v.result.tell("unreadable", doc.ID, doc.flaw, nil)
		fallthrough
	default:
		v.found = appendNew(v.found, doc)
	}
}

func (v *reconRun) guess(ctx context.Context, p string) {
	if u, err := address.Parse(v.origin() + p); err == nil && !v.tried[u.String()] {
		v.visit(ctx, linkTo(explore.Lead{URL: u}, route.Declared, asDescription), false)
	}
}

// probe reads the first documented routes that need no input, to learn the
// shapes of their answers. A description has said what its routes answer.
func (v *reconRun) probe(ctx context.Context) {
	left := reconRoutes
	for _, r := range slices.Clone(v.routes) {
		origin, p := v.addressOf(r)
		u, err := address.Parse(origin + p)
		if err != nil || left == 0 || r.source != fromDocs && r.source != fromScript || !slices.Contains(v.found, r.doc) ||
			isOpen(p) || !v.explorer.InScope(u) || v.tried[u.String()] {
			continue
		}
		switch {
		case strings.HasSuffix(p, "/graphql"):
			v.visit(ctx, linkTo(explore.Lead{URL: u}, route.Declared, asSchema), true)
		case r.isRead():
			v.visit(ctx, linkTo(explore.Lead{URL: u}, route.Declared, asPage), true)
		default:
			continue
		}
		left--
	}
}
