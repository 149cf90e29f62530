// Package explore opens a site's pages and documents, to draft from them.
//
// An [Explorer] is one walk over one site. Setup, refresh and an agent's
// preparation all send through [Explorer.Open], which opens only what policy
// allows, keeps to the walk's scope and budget, and stops for good once the site
// refuses. [Explorer.Frames] and [Explorer.Description] follow where a page points.
package explore

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/net/gate"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/setup/internal/draft/graphql"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/screen"
)

// An Explorer walks one site. It is not safe for concurrent use.
type Explorer struct {
	Parts *runtime.Parts
	Name  string // of the definition that is being drafted
	Lang  string // to ask for, if not ""

	// Credential, if set, signs in every request.
	Credential *net.Credential
	// Storage and Cookies are what an application is loaded with besides, if it has just signed in.
	Storage screen.Storage
	Cookies net.Jar
	// Certificate is as in [net.Request]. If nil, any stored one is used.
	Certificate func(*url.URL) *tls.Certificate
	// PublicOnly refuses private addresses. It is set once a page has come from a
	// public one, since that page may name any.
	PublicOnly bool
	// Scope, if set, lists the only sites and origins that may be opened.
	Scope []string
	// Site is the one being explored, as [address.Site] gives it. Another's
	// refusal ends only the request that met it.
	Site string
	// Trace, if set, is told each request, without values, and why it was sent or not.
	Trace func(line string)

	robots  *Robots
	refusal error
}

// A Kind is what an address is expected to hold.
type Kind int

// The kinds.
const (
	Page     Kind = iota
	Document      // data or a description, for which no browser is started
	Schema        // a GraphQL endpoint, which is asked what it offers
	Forms         // a page as its scripts have drawn it, with their values in its forms
)

// A Lead is an address, and how it was come by. With neither Link nor Given, a
// page names it as it names a frame or a script.
type Lead struct {
	URL   *url.URL
	Kind  Kind
	Link  *page.Evidence // the link that leads to it
	Given bool           // the person or their agent named it
}

// Follow returns the lead of a page's link.
func Follow(link page.Evidence) Lead { return Lead{URL: link.URL, Link: &link} }

// Judge says whether policy lets l be opened, and why.
func (l Lead) Judge() policy.Decision {
	return policy.MayOpen(policy.Target{Request: policy.Request{URL: l.URL.String()}, Link: l.Link, Given: l.Given})
}

// InScope reports whether u is on a site or an origin that may be opened.
func (e *Explorer) InScope(u *url.URL) bool {
	return e.Scope == nil || slices.Contains(e.Scope, address.Site(u)) || slices.Contains(e.Scope, address.Origin(u))
}

// Request returns the request that opens l.
func (e *Explorer) Request(l Lead) net.Request {
	req := net.Request{
		URL: l.URL, Header: http.Header{}, Direct: l.Kind == Document || l.Kind == Schema, DrawsForms: l.Kind == Forms,
		Name: e.Name, Credential: e.Credential, Certificate: e.Certificate, PublicOnly: e.PublicOnly, Within: e.Scope,
	}
	if e.Lang != "" {
		req.Header.Set("Accept-Language", e.Lang)
	}
	switch l.Kind {
	case Page, Forms:
		req.Header.Set("Accept", "text/html,application/xhtml+xml,*/*;q=0.8")
	case Document:
		req.Header.Set("Accept", "application/json, application/yaml, application/linkset+json, */*;q=0.8")
	case Schema:
		req.Method = http.MethodPost
		req.Header.Set("Accept", "application/json")
		req.Header.Set("Content-Type", "application/json")
		req.Body = jsontree.Encode(jsontree.Object{{Key: "query", Value: jsontree.String(graphql.Introspection)}})
	}
	return req
}

// Open fetches l. A refusal comes beside its answer.
func (e *Explorer) Open(ctx context.Context, l Lead) (*net.Response, error) {
	return e.Send(ctx, l, e.Request(l))
}

// OpenOnSite is [Explorer.Open], but follows no redirect to another site.
func (e *Explorer) OpenOnSite(ctx context.Context, l Lead) (*net.Response, error) {
	req := e.Request(l)
	req.Within = []string{address.Site(l.URL)}
	return e.Send(ctx, l, req)
}

// Send is [Explorer.Open] with a request of the caller's own making.
func (e *Explorer) Send(ctx context.Context, l Lead, req net.Request) (resp *net.Response, err error) {
	defer func() { e.trace(l, req, resp, err) }()
	switch {
	case e.refusal != nil:
		return nil, e.refusal
	case !l.Given && !e.robots.Allows(l.URL):
		return nil, types.Errorf(types.UnsafeTarget, "the site's robots.txt disallows it").
			Fix("give its address yourself")
	case !e.InScope(l.URL):
		return nil, types.Errorf(types.UnsafeTarget, "%s is not a part of %s", l.URL.Host, e.Site).
			Fix("give an address on the site")
	case l.Given:
		resp, err = e.Parts.Fetch(ctx, req)
	default:
		resp, err = e.Parts.FetchFound(ctx, req, l.Link)
	}
	// A guessed address is often blocked on a site whose pages are not.
	isGuessBlocked := l.Kind == Document && types.CodeOf(err) == types.BlockedBySite
	if address.Site(l.URL) == e.Site && !isGuessBlocked {
		e.Observe(err)
	}
	return resp, err
}

func (e *Explorer) trace(l Lead, req net.Request, resp *net.Response, err error) {
	if e.Trace == nil {
		return
	}
	path := route.WithoutValues(l.URL, l.Link)
	switch code := types.CodeOf(err); {
	case resp != nil:
		why := l.Judge().Reason
		if l.Given {
			why = "its address was given"
		}
		for _, u := range resp.Redirects {
			path += " -> " + route.WithoutValues(u, nil)
		}
		e.Trace(fmt.Sprintf("%s %s: %d; opened, as %s", cmp.Or(req.Method, http.MethodGet), path, resp.Status, why))
	case code == types.BadURL && !l.Judge().Allowed:
		e.Trace("left " + path + ": " + l.Judge().Reason)
	case code == types.UnsafeTarget && !e.robots.Allows(l.URL):
		e.Trace("left " + path + ": the site's robots.txt disallows it")
	default: // the error's own words may quote the address
		e.Trace(fmt.Sprintf("%s %s: %s", cmp.Or(req.Method, http.MethodGet), path, code))
	}
}

// Observe ends all sending if err is the site's block, or its request to slow down.
func (e *Explorer) Observe(err error) {
	if code := types.CodeOf(err); code == types.BlockedBySite || code == types.SiteRateLimited {
		e.refusal = err
	}
}

// Refusal returns the error that has ended all sending, or nil.
func (e *Explorer) Refusal() error { return e.refusal }

// Resume lets the walk go on after a refusal.
func (e *Explorer) Resume() { e.refusal = nil }

// WithBudget returns a context in which every turn at the gate takes one from
// left: a redirect, a second try and a try in the browser each count. With none
// left, a request fails with spent.
func WithBudget(ctx context.Context, left *int, spent error) context.Context {
	return gate.Metered(ctx, func() error {
		if *left == 0 {
			return spent
		}
		*left--
		return nil
	})
}
