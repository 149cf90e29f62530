// Package walk chooses which pages of a site to open, and sorts them into kinds
// of record.
//
// Start with [Walk.Run]. It goes as a careful person would: through the menu to
// the lists, and for each list that looks useful to two records, their Edit and
// New forms, a second page and a search. Of all that is left to open, it always
// takes what is worth most (worth.go), so a walk that ends early has the best
// part. It sends nothing itself, and follows only links that policy allows.
package walk

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/words"
)

// Budget is how many requests a walk sends at most, not counting the redirects of its last.
const Budget = 75

// A Walk explores one site. Make one with [New].
type Walk struct {
	// Open fetches a page.
	Open func(context.Context, explore.Lead) (*net.Response, error)
	// Rehearse, if set, returns how scripts send a form of the page at an address, or nil.
	Rehearse func(ctx context.Context, at *url.URL, f *form.Form, edits bool) *webpage.Sending
	// Type, if set, returns the calls with which the search box of the page at an address asks for words.
	Type func(ctx context.Context, at *url.URL, words ...string) []har.Entry
	// Press, if set, returns where the row with a title leads on the page at an address, or nil.
	Press func(ctx context.Context, at *url.URL, title string) *url.URL
	// MayGoOn, if set, is asked before each request, and ends the walk with false.
	MayGoOn func() bool
	// Tell and Trace, if set, are told what was found, and why a link was left.
	Tell, Trace func(line string)

	site          webpage.Site
	pages         map[string]*webpage.Page // by address; nil if it could not be had
	opened        []*webpage.Page
	links         map[*webpage.Page]*page.Evidence // that led to each, by which policy has judged it
	frontier      frontier
	kinds         []*kind
	pageKeys      map[string]bool                  // of a query: those that lead to another page
	viewKeys      map[string]bool                  // of a query: those that only change how a page is shown
	searched      map[string]*webpage.SearchSample // by what was asked
	told          []string                         // the kinds that the person has been told of
	searchPage    *webpage.Page                    // that the menu offers for searching
	otherSearches int                              // those that led away from their list
	draftStarters []string                         // the ends of New links that make a record as they are opened
	rehearsals    int
	vainDraws     int
	typedSearches int
	pressedRows   int
	spent         int
	ended         bool
}

// New prepares a walk from pages that have been opened.
func New(start []*extract.Answer, entry webpage.Entry) *Walk {
	w := &Walk{
		pages: map[string]*webpage.Page{}, searched: map[string]*webpage.SearchSample{},
		viewKeys: map[string]bool{}, pageKeys: map[string]bool{},
		links: map[*webpage.Page]*page.Evidence{}, frontier: newFrontier(),
	}
	w.site.Entry = entry
	for _, answer := range start {
		p := webpage.Study(answer)
		w.site.Given = append(w.site.Given, p)
		w.pages[key(p.URL())], w.opened = p, append(w.opened, p)
	}
	if entry == webpage.Chosen && w.site.Given[0].IsFront() {
		w.site.Entry = webpage.Front
	}
	return w
}

// Also has the walk go on from u too, an address that the person gave.
func (w *Walk) Also(u *url.URL) {
	w.frontier.leads = append(w.frontier.leads, &lead{Lead: explore.Lead{URL: u, Given: true}, worth: givenWorth})
}

// Preview returns the addresses that the walk would start with. Unless it is to be
// exact, they have no values, which an agent must not learn from it.
func (w *Walk) Preview(exact bool) []string {
	preview := &Walk{site: w.site, frontier: newFrontier()}
	var paths []string
	add := func(l *lead) {
		if exact {
			paths = append(paths, l.describeExactly())
		} else {
			paths = append(paths, l.describe())
		}
	}
	for _, p := range w.site.Given {
		preview.visit(p, &lead{})
	}
	for _, k := range preview.kinds {
		for _, link := range k.toSample(k.listing.Records) {
			add(&lead{Lead: explore.Lead{URL: link.URL, Link: &link.Evidence}})
		}
	}
	for l := preview.nextLead(0); l != nil; l = preview.nextLead(0) {
		add(l)
	}
	if w.site.Given[0].AwaitsMenu() {
		paths = append(paths, "the menu that the page's scripts draw")
	}
	return slices.Compact(paths)
}

// Run walks until nothing worth opening is left, the budget is spent, ctx ends or
// the site refuses. It returns what it has found by then, and whether it was cut short.
func (w *Walk) Run(ctx context.Context) (site *webpage.Site, isCut bool) {
	for _, p := range w.site.Given {
		w.visit(p, &lead{})
	}
	w.drawMenu(ctx)
	w.goOn(ctx)
	if !w.hasEditForm() && w.lookAboveResults(ctx) {
		w.goOn(ctx)
	}
	w.findNewFormsElsewhere(ctx)
	w.finishKinds()
	w.rehearseNewForms(ctx)
	w.addSiteSearch(ctx)
	w.drawForms(ctx)
	w.drawPlaceholders(ctx)
	w.clearFilters(ctx)
	w.site.Others = w.opened[len(w.site.Given):]
	return &w.site, w.ended
}

func (w *Walk) goOn(ctx context.Context) {
	for w.spent < Budget-searchCost && !w.ended && w.step(ctx) {
	}
}

// step does what is worth most, and reports whether there was anything.
func (w *Walk) step(ctx context.Context) bool {
	k, rival := w.nextKind(), 0
	if k != nil {
		rival = k.worth() - studyCost*max(Budget/2-w.spent, 0)/(Budget/2)
	}
	l := w.nextLead(rival)
	switch {
	case l != nil:
		w.follow(ctx, l)
	case k != nil:
		w.study(ctx, k)
	}
	return l != nil || k != nil
}

func (w *Walk) follow(ctx context.Context, l *lead) {
	p := w.open(ctx, l.Lead)
	if p == nil || !w.visit(p, l) {
		w.frontier.missed(l)
	}
}

// visit takes in a page that l led to, and reports whether it showed a new list.
func (w *Walk) visit(p *webpage.Page, l *lead) bool {
	w.learnViewKeys(p)
	isNew := w.noteList(p, l)
	for _, table := range p.OtherTables() {
		isNew = w.noteList(table, &lead{depth: l.depth}) || isNew
	}
	depth := l.depth + 1 + when(isMinor(l.label, l.route), minorDepth)
	w.addLeads(p, p.Links(), depth)
	if !w.hasListOn(p) {
		if w.searchPage == nil && words.Of(l.label).Has(words.Search) {
			w.searchPage = p
		}
		w.addBlankSearches(p, l)
	}
	return isNew
}

// open returns the page that l leads to, or nil if there is none on this origin.
func (w *Walk) open(ctx context.Context, l explore.Lead) *webpage.Page {
	if p, known := w.pages[key(l.URL)]; known {
		return p
	}
	resp := w.send(ctx, l)
	if resp == nil {
		w.pages[key(l.URL)] = nil
		return nil
	}
	p := w.pages[key(resp.URL)]
	if p == nil {
		p = w.site.Given[0].StudyOther(extract.New(resp.URL, resp.Header, resp.Body))
		w.opened, w.links[p], p.Asked = append(w.opened, p), l.Link, l.URL
	}
	w.pages[key(l.URL)], w.pages[key(resp.URL)] = p, p
	return p
}

// progressEvery is how many requests go by between two reports.
const progressEvery = 10

func (w *Walk) send(ctx context.Context, l explore.Lead) *net.Response {
	if decision := l.Judge(); !decision.Allowed {
		w.trace(l, decision.Reason)
		return nil
	}
	if !w.goesOn(ctx) || w.spent >= Budget {
		return nil
	}
	resp, err := w.Open(ctx, l)
	before := w.spent
	if resp != nil {
		w.spent += len(resp.Redirects)
	}
	if types.CodeOf(err) != types.UnsafeTarget { // that was not sent
		w.spent++
	}
	if w.spent/progressEvery > before/progressEvery {
		w.tell("Opened %d pages of %d at most.", w.spent, Budget)
	}
	if resp != nil && !address.SameOrigin(cmp.Or(resp.Location(), resp.URL), l.URL) {
		w.frontier.leadsOff[familyOf(route.Parse(l.URL, ""))] = true
		return nil
	}
	if err != nil {
		return nil
	}
	return resp
}

func (w *Walk) goesOn(ctx context.Context) bool {
	w.ended = w.ended || ctx.Err() != nil || w.MayGoOn != nil && !w.MayGoOn()
	return !w.ended
}

func key(u *url.URL) string { return address.Origin(u) + u.RequestURI() }

func (w *Walk) tell(format string, args ...any) {
	if w.Tell != nil {
		w.Tell(fmt.Sprintf(format, args...))
	}
}

// trace says why a link is not opened, once for each shape of address.
func (w *Walk) trace(l explore.Lead, reason string) {
	if w.Trace == nil {
		return
	}
	line := "left " + route.WithoutValues(l.URL, l.Link) + ": " + reason
	if !w.frontier.traced[line] {
		w.frontier.traced[line] = true
		w.Trace(line)
	}
}
