package prepare

import (
	"context"
	"slices"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
)

// A link is an address that itda can read, and the agent may see only the shape of.
type link struct {
	Link
	lead  explore.Lead
	doubt route.Doubt
	role  role
}

// A role is what a document is read as.
type role int

const (
	asPage role = iota
	asDocs
	asDescription
	asScript
	asSchema
)

type fetched struct {
	doc *document
	err error
}

func linkTo(lead explore.Lead, d route.Doubt, r role) *link {
	if r == asSchema {
		lead.Kind = explore.Schema
	}
	seen := Link{Address: shown(lead.URL, d), Count: 1, Docs: r == asDocs || r == asDescription}
	return &link{Link: seen, lead: lead, doubt: d, role: r}
}

// leadFor returns l's lead as policy should judge it. Documentation is linked
// from sentences and footers, so without a sign-in its address alone decides.
func (l *link) leadFor(signedIn *net.Credential) explore.Lead {
	lead := l.lead
	if l.role == asDocs && signedIn == nil && lead.Link != nil && !acts(*lead.Link) {
		lead.Link = nil
	}
	return lead
}

// acts reports whether a link's markup shows that it does something.
func acts(link page.Evidence) bool {
	return link.Handler != "" || link.Role == page.Button && !policy.MayOpenLink(link).Allowed
}

// fetch reads l, unless the session has. signedIn is nil for an anonymous read.
func (s *session) fetch(ctx context.Context, l *link, signedIn *net.Credential) (*document, error) {
	lead := l.leadFor(signedIn)
	req := s.explorer.Request(lead)
	req.Credential = signedIn
	key := req.Method + " " + lead.URL.String()
	if signedIn != nil {
		key += " " + signedIn.Account + " " + signedIn.Revision
	}
	if known, ok := s.fetched[key]; ok {
		return known.doc, known.err
	}
	if !s.explorer.InScope(l.lead.URL) {
		return nil, types.Errorf(types.UnsafeTarget, "%s is neither this site nor a host that it links as documentation", l.lead.URL.Host).
			Fix("read an address on %s, or start a session for the other site", s.site)
	}
	if decision := lead.Judge(); !decision.Allowed {
		return nil, types.Errorf(types.BadURL, "opening %s might change something: %s", l.Address, decision.Reason).
			Fix("propose it as a change, which is never sent")
	}
	var doc *document
	err := s.metered(ctx, &s.left.PageRequests, exhausted(fullBudgets.PageRequests, "requests for pages and documents"), func(ctx context.Context) error {
		s.person.Tell("Reading " + l.Address)
		resp, err := s.explorer.Send(ctx, lead, req)
		if err == nil {
			doc = s.learn(l, resp, req.Credential != nil)
			s.note(ctx, doc.Address, "read as "+doc.Kind+", with "+text.Count(len(s.routesOf(doc)), "route"), doc.Address)
		}
		return err
	})
	switch e := types.AsError(err); {
	case e == nil:
	case e.Code == types.UnsafeTarget:
		err = e.Fix("itda reads only %s and the hosts that it links as documentation; if the site has moved, call start with its new address", s.site)
	case e.Code == types.AuthRequired && req.Credential == nil:
		err = e.Fix("call session with step inspect, to see whether the person has signed in")
	}
	if isSettled(err, false) && ctx.Err() == nil {
		s.fetched[key] = fetched{doc, err}
	}
	return doc, err
}

var evidenceID = text.Pattern(`^e\d+$`)

// resolve returns what the agent means by an address, a path or a link's id.
func (s *session) resolve(written string) (*link, error) {
	written = strings.TrimSpace(written)
	if evidenceID().MatchString(written) {
		if i := slices.IndexFunc(s.links, func(l *link) bool { return l.ID == written }); i >= 0 {
			return s.links[i], nil
		}
		return nil, types.Errorf(types.NotFound, "no link has the id %s", written).
			Fix("give the id of one of a page's links, a path or an address")
	}
	if strings.HasPrefix(written, "/") && !strings.HasPrefix(written, "//") {
		written = s.origin() + written
	}
	if isOpen(written) {
		return nil, types.Errorf(types.BadURL, "the address still has a placeholder").
			Fix("give the link's id instead, or propose the read and verify it with a $result input")
	}
	u, err := address.Typed(written)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(s.links, func(l *link) bool { return l.lead.URL.String() == u.String() && l.Docs }); i >= 0 {
		return s.links[i], nil
	}
	lead := explore.Lead{URL: u, Given: true}
	if button, wasSeen := s.buttons[u.String()]; wasSeen {
		lead = explore.Follow(button)
	}
	return linkTo(lead, route.Sampled, asPage), nil
}

// read adds one document to the evidence.
func (s *session) read(ctx context.Context, written string, r *Result) error {
	if strings.TrimSpace(written) == "" {
		return missing(Read, "url", "an address, a path or the id of a link")
	}
	l, err := s.resolve(written)
	if err != nil {
		return err
	}
	doc, err := s.fetch(ctx, l, nil)
	if err != nil {
		return err
	}
	s.show(r, doc)
	return nil
}

// show puts docs into r, with the routes that they name.
func (s *session) show(r *Result, docs ...*document) {
	for _, doc := range docs {
		r.Evidence = append(r.Evidence, doc.Evidence)
		for _, e := range s.routesOf(doc) {
			r.Routes = append(r.Routes, e.Route)
		}
	}
	for _, b := range s.bases {
		r.Bases = appendNew(r.Bases, s.baseURL(b))
	}
}

// routesOf returns the routes that doc was the first to name.
func (s *session) routesOf(doc *document) []*endpoint {
	return slices.DeleteFunc(slices.Clone(s.routes), func(r *endpoint) bool {
		return r.doc != doc || r.source == fromRead
	})
}
