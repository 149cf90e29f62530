package explore

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/page"
)

// maxRoutes is how many routes of an application are loaded. Each takes seconds.
const maxRoutes = 16

// Load opens u in the hidden browser, where its scripts can read but change nothing.
// It returns the page as they drew it, with the calls that they made.
func (e *Explorer) Load(ctx context.Context, u *url.URL) (*net.Response, error) {
	if e.refusal != nil {
		return nil, e.refusal
	}
	req := e.Request(Lead{URL: u})
	req.Trial = true
	resp, err := e.Parts.Net.Watch(ctx, &req)
	e.Observe(err)
	return resp, err
}

// An Application is what a single-page application showed of itself.
type Application struct {
	Calls  []har.Entry
	Pages  []*extract.Answer // as they were drawn
	Routes int               // how many were loaded besides the first page
}

// A view is a link of an application.
type view struct {
	page.Evidence          // with a route after # written as a path, which is how policy judges it
	address       *url.URL // to load
}

// Routes loads the routes of the menu that first shows, and a record of each. It
// calls loading before each, with the route less its values.
func (e *Explorer) Routes(ctx context.Context, first *net.Response, loading func(string)) Application {
	var app Application
	var queue []view
	seen := map[string]bool{route.WithoutValues(first.URL, nil): true}
	take := func(drawn *net.Response) {
		app.Calls = append(app.Calls, drawn.Calls...)
		app.Pages = append(app.Pages, extract.New(drawn.URL, drawn.Header, drawn.Body))
		for _, v := range e.viewsOf(drawn) {
			if shape := route.WithoutValues(v.URL, &v.Evidence); !seen[shape] {
				seen[shape], queue = true, append(queue, v)
			}
		}
	}
	take(first)
	for len(queue) > 0 && app.Routes < maxRoutes && ctx.Err() == nil && e.refusal == nil {
		// A record comes right after its list, so that a long menu leaves room for both.
		i := max(slices.IndexFunc(queue, func(v view) bool { return v.Role == page.Record }), 0)
		next := queue[i]
		queue = slices.Delete(queue, i, i+1)
		loading(route.WithoutValues(next.URL, &next.Evidence))
		app.Routes++
		drawn, err := e.Load(ctx, next.address)
		if types.CodeOf(err) == types.AuthRequired && e.Credential != nil {
			break // the session has ended
		}
		if err == nil {
			take(drawn)
		}
	}
	return app
}

// viewsOf returns the menu entries of a drawn page that may be opened, and its first such record.
func (e *Explorer) viewsOf(drawn *net.Response) []view {
	p, err := extract.New(drawn.URL, drawn.Header, drawn.Body).Page()
	if err != nil {
		return nil
	}
	inFragment := rewriteFragments(p)
	var views []view
	hasRecord := false
	for _, link := range p.Evidence() {
		isWanted := link.Role == page.Menu || link.Role == page.Record && !hasRecord
		if !isWanted || !address.SameOrigin(link.URL, p.URL) {
			continue
		}
		if decision := policy.MayOpenLink(link); !decision.Allowed {
			if e.Trace != nil {
				e.Trace("left the route " + route.WithoutValues(link.URL, &link) + ": " + decision.Reason)
			}
			continue
		}
		v := view{link, inFragment[link.Node]}
		if v.address == nil {
			v.address = link.URL
		} else if !(Lead{URL: v.address}).Judge().Allowed { // the part before #, which the server gets
			continue
		}
		hasRecord = hasRecord || link.Role == page.Record
		views = append(views, v)
	}
	return views
}

// rewriteFragments turns each link to a route after # into a link to that route as
// a path, and returns the addresses that those links had.
func rewriteFragments(p *page.Page) map[*html.Node]*url.URL {
	was := map[*html.Node]*url.URL{}
	for _, n := range p.Elements(atom.A) {
		u := p.Resolve(page.Attr(n, "href"))
		if u == nil || !address.SameOrigin(u, p.URL) {
			continue
		}
		path := strings.TrimPrefix(u.EscapedFragment(), "!")
		if !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") {
			continue
		}
		was[n] = u
		n.Attr[slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "href" })].Val = path
	}
	return was
}
