package setup

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/tour"
	"github.com/itda-go/itda/setup/internal/walk"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/remedy"
)

// exploreFrom has [visit.draftPages] walk the site. u is the address that the
// person gave, from which a sign-in may have led elsewhere.
func (v *visit) exploreFrom(u *url.URL) { v.sources.Explored = install.Shareable(u) }

// newWalk prepares the walk from the pages that were opened.
func (v *visit) newWalk() *walk.Walk {
	given, err := address.Parse(v.sources.Explored)
	if err != nil { // sources.json was edited
		given = v.pages[0].URL()
	}
	hasLanded := len(v.sources.Pages) > 0 && v.sources.Pages[0] != v.sources.Explored
	entry := webpage.Chosen
	switch {
	case hasLanded, isFront(given) && path.Dir(v.pages[0].URL().Path) != "/": // it leads on to a part of the site
		entry = webpage.Landing
	case isFront(given), len(v.pages) > len(v.sources.Pages): // a frameset is a way in, whatever its address
		entry = webpage.Front
	}
	w := walk.New(v.pages, entry)
	w.Open, w.Tell, w.Trace = v.openForWalk, v.person.Tell, v.explorer.Trace
	w.MayGoOn, w.Rehearse, w.Type, w.Press = v.mayGoOn, v.rehearse, v.typeSearch, v.pressRow
	if hasLanded && isFront(given) && !v.sources.FrontSignsIn && address.SameOrigin(given, v.pages[0].URL()) {
		w.Also(given)
	}
	return w
}

func (v *visit) openForWalk(ctx context.Context, lead explore.Lead) (*net.Response, error) {
	resp, err := v.explorer.OpenOnSite(ctx, lead)
	if err == nil && lead.Kind == explore.Page {
		v.walked = append(v.walked, extract.New(resp.URL, resp.Header, resp.Body))
	}
	return resp, err
}

func (v *visit) rehearse(ctx context.Context, at *url.URL, f *form.Form, edits bool) (sending *webpage.Sending) {
	v.restoreToken()
	// A page that does not load sends nothing.
	_ = v.explorer.Load(ctx, at, func(tab *net.Tab) { sending = tour.Rehearse(tab, f, edits) })
	return sending
}

func (v *visit) typeSearch(ctx context.Context, at *url.URL, words ...string) (calls []har.Entry) {
	v.restoreToken()
	// A page that does not load asks for nothing.
	_ = v.explorer.Load(ctx, at, func(tab *net.Tab) { calls = tour.Type(tab, words) })
	return calls
}

func (v *visit) pressRow(ctx context.Context, at *url.URL, title string) (opened *url.URL) {
	v.restoreToken()
	// A page that does not load leads nowhere.
	_ = v.explorer.Load(ctx, at, func(tab *net.Tab) { opened = tour.PressRow(tab, title) })
	return opened
}

func isFront(u *url.URL) bool { return strings.Trim(u.Path, "/") == "" && u.RawQuery == "" }

// maxPreview is how many addresses the person is shown before they are asked.
const maxPreview = 20

// preview describes what a walk would open.
func preview(w *walk.Walk, p person.Person) []string {
	_, isAsked := p.(person.Terminal)
	lines := w.Preview(isAsked)
	if more := len(lines) - maxPreview; more > 0 {
		lines = append(lines[:maxPreview], fmt.Sprintf("%d more of the menu", more))
	}
	return append(lines, "the lists that those lead to, with two records, the New and Edit forms and the search of each")
}

// draftWalk runs w and drafts what it finds. If the person interrupts it, they
// are asked whether to keep that.
func (v *visit) draftWalk(ctx context.Context, w *walk.Walk) (*draft.Draft, error) {
	var robots *explore.Robots
	if v.auth == nil {
		robots = v.explorer.ObeyRobots(ctx, v.pages[0].URL())
	}
	walking, stop := person.UntilInterrupt(ctx, v.person)
	site, isCut := w.Run(walking)
	isInterrupted := walking.Err() != nil
	stop()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if isInterrupted {
		if err := person.Proceed(ctx, v.person, false, "Keep what has been found so far?", true); err != nil {
			return nil, err
		}
	}
	d, err := webpage.DraftSite(site, v.options)
	if err != nil {
		return nil, err
	}
	if v.isCut = isCut; isCut {
		d.Notef("Exploring stopped early. To go on, %s.", remedy.Refresh(v.options.Name))
	}
	if !robots.Allows(v.pages[0].URL()) {
		d.Notef("Its robots.txt keeps itda from exploring. To add a page yourself, %s.", remedy.Extend(v.options.Name, ""))
	}
	d.Spec.Site.Robots = describeRobots(robots, d)
	if d.Spec.Site.Robots != "" {
		d.Spec.Site.Robots += " (read on " + v.home.Clock.Now().Format(time.DateOnly) + ")"
	}
	d.Spec.Site.TermsURL = walk.TermsOf(site)
	return d, nil
}

// describeRobots says in one line what robots, which may be nil, asks of d's actions.
func describeRobots(robots *explore.Robots, d *draft.Draft) string {
	switch {
	case robots == nil:
		return ""
	case !robots.Exists():
		return "does not exist"
	}
	var disallowed []string
	for i := range d.Spec.Operations {
		op := &d.Spec.Operations[i]
		if u, err := url.Parse(d.Spec.BaseOf(op) + op.Path); err == nil && !robots.Allows(u) {
			disallowed = append(disallowed, op.Name)
		}
	}
	if disallowed == nil {
		return "allows these actions"
	}
	return "disallows " + strings.Join(slices.Compact(disallowed), ", ")
}
