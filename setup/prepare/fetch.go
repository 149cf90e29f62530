package prepare

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/text"
)

// A link is an address that itda can read, and the agent may see only the shape of.
type link struct {
	Link
	url   *url.URL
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

func linkTo(u *url.URL, d route.Doubt, r role) *link {
	return &link{Link: Link{Address: shown(u, d), Count: 1, Docs: r == asDocs || r == asDescription}, url: u, doubt: d, role: r}
}

func (s *session) inScope(u *url.URL) bool {
	return address.Site(u) == s.site || slices.Contains(s.scope, address.Origin(u))
}

func mayOpen(u *url.URL) bool {
	return policy.MayOpen(policy.Target{Request: policy.Request{URL: u.String()}}).Allowed
}

// fetch reads l, unless the session has. req holds anything that it sends
// besides a plain GET.
func (s *session) fetch(ctx context.Context, l *link, req net.Request) (*document, error) {
	key := req.Method + " " + l.url.String()
	if req.Credential != nil {
		key += " " + req.Credential.Account + " " + req.Credential.Revision
	}
	if known, ok := s.fetched[key]; ok {
		return known.doc, known.err
	}
	if !s.inScope(l.url) {
		return nil, types.Errorf(types.UnsafeTarget, "%s is neither this site nor a host that it links as documentation", l.url.Host).
			Fix("read an address on %s, or start a session for the other site", s.site)
	}
	if req.Method == "" && !mayOpen(l.url) {
		return nil, types.Errorf(types.BadURL, "opening %s might change something", l.Address).Fix("propose it as a change, which is never sent")
	}
	req.URL, req.Name, req.PublicOnly, req.Within = l.url, s.name, s.publicOnly, s.scope
	var doc *document
	err := s.metered(ctx, &s.left.PageRequests, exhausted(fullBudgets.PageRequests, "requests for pages and documents"), func(ctx context.Context) error {
		s.person.Tell("Reading " + l.Address)
		resp, err := s.home.Fetch(ctx, req)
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
	if s.observe(err, address.Site(l.url)); isSettled(err, false) && ctx.Err() == nil {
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
		return nil, types.Errorf(types.NotFound, "no link has the id %s", written).Fix("give the id of one of a page's links, a path or an address")
	}
	if strings.HasPrefix(written, "/") && !strings.HasPrefix(written, "//") {
		written = s.origin() + written
	}
	if isOpen(written) {
		return nil, types.Errorf(types.BadURL, "the address still has a placeholder").Fix("give the link's id instead, or propose the read and verify it with a $result input")
	}
	u, err := address.Typed(written)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(s.links, func(l *link) bool { return l.url.String() == u.String() && l.Docs }); i >= 0 {
		return s.links[i], nil
	}
	return linkTo(u, route.Sampled, asPage), nil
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
	doc, err := s.fetch(ctx, l, net.Request{})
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
	return slices.DeleteFunc(slices.Clone(s.routes), func(r *endpoint) bool { return r.doc != doc || r.source == fromRead })
}
