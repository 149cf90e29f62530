package setup

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/login"
	"github.com/itda-go/itda/setup/internal/trial"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// A visit is one look at a site, to draft from what it shows.
type visit struct {
	*Manager
	person  person.Person
	options draft.Options // Name is always set
	sources *install.Sources
	notes   []string

	explorer *explore.Explorer
	pages    []*extract.Answer // to draft from
	walked   []*extract.Answer // that exploring has opened besides
	calls    []har.Entry       // that the site's scripts have made
	last     *net.Response     // the latest answer to a page, a refusal included

	consent trial.Consent // to opening more than the pages given, signed in
	isCut   bool          // a walk has ended early

	visitor
	// framesCount makes a frame that asks for a sign-in stop the visit. Otherwise it is noted.
	framesCount bool
}

func (m *Manager) newVisit(first *url.URL, o draft.Options, p person.Person) (*visit, error) {
	o.Name = cmp.Or(strings.ToLower(strings.TrimSpace(o.Name)), draft.SiteName(first))
	if !spec.IsID(o.Name) || o.Name == "itda" {
		return nil, types.Errorf(types.BadRequest, "%q cannot be a site's name", text.Line(o.Name, 80)).
			Fix("use lower-case letters, digits and -, starting with a letter")
	}
	return m.startVisit(o, p), nil
}

func (m *Manager) startVisit(o draft.Options, p person.Person) *visit {
	explorer := &explore.Explorer{Parts: m.home.Parts, Name: o.Name, Lang: o.Lang}
	if tracer, ok := p.(person.Tracer); ok && tracer.Traces() {
		explorer.Trace = func(line string) { person.Trace(p, line) }
	}
	return &visit{Manager: m, person: p, options: o, sources: install.NewSources(o), explorer: explorer}
}

// request returns the request that opens the page at u.
func (v *visit) request(u *url.URL) net.Request { return v.explorer.Request(explore.Lead{URL: u}) }

// isStopped reports whether the site has refused itda, so that nothing more is sent.
func (v *visit) isStopped() bool { return v.explorer.Refusal() != nil }

// mayGoOn reports whether exploring may open more.
func (v *visit) mayGoOn() bool { return !v.isStopped() }

// page fetches one page, signing in first if it asks and the person gave a user.
func (v *visit) page(ctx context.Context, lead explore.Lead) (*extract.Answer, error) {
	u := lead.URL
	resp, err := v.explorer.Open(ctx, lead)
	if resp != nil {
		v.last, v.explorer.Site = resp, address.Site(resp.URL)
		v.explorer.PublicOnly = v.explorer.PublicOnly || !resp.Private
	}
	if login.Wanted(err) && resp != nil && v.maySignIn() {
		if err := v.signIn(ctx, u, err); err != nil {
			return nil, err
		}
		if landed := v.landInstead(ctx, lead, resp); landed != nil {
			return landed, nil
		}
		return v.page(ctx, lead)
	}
	if refusal := types.AsError(err); refusal != nil {
		v.adviseSignIn(u, refusal)
		return nil, refusal
	}
	return extract.New(resp.URL, resp.Header, resp.Body), nil
}

// open reads a page that the person named, and the frames that it is a shell for.
func (v *visit) open(ctx context.Context, u *url.URL) error {
	v.sources.Pages = append(v.sources.Pages, install.Shareable(u))
	v.explorer.Site = address.Site(u)
	top, err := v.page(ctx, explore.Lead{URL: u, Given: true})
	if err != nil {
		return err
	}
	frames := explore.Frameset{Open: v.page, NeedsAll: v.framesCount}
	pages, err := frames.Pages(ctx, top)
	if followed := frames.Followed; len(followed) > 0 {
		person.Tell(v.person, "Followed %s: %s.", text.Count(len(followed), "frame"), strings.Join(followed, ", "))
	}
	v.pages, v.notes = append(v.pages, pages...), append(v.notes, frames.Notes...)
	return err
}

// agreeAhead takes the person's -y as their answer to [visit.askToGoOn].
func (v *visit) agreeAhead(consent person.Consent) {
	if consent.Yes {
		v.consent = trial.Given
	}
}

// askToGoOn reports whether the visit may open more than the pages that it was
// given. Signed in, it asks first: a link that changes something would do so as
// the person, and no rule knows every such link.
func (v *visit) askToGoOn(ctx context.Context, further []string) (bool, error) {
	if v.auth == nil || v.consent == trial.Given {
		return true, nil
	}
	person.Tell(v.person, "To draft more, itda would open these, signed in as you:")
	for _, line := range further {
		v.person.Tell("  " + line)
	}
	agreed, err := person.Agrees(ctx, v.person, "Open them, and try the reads that are drafted?", false)
	if agreed {
		v.consent = trial.Given
		return true, err
	}
	v.consent, v.sources.OnlyGiven = trial.Withheld, true
	goOn := remedy.Extend(v.options.Name, v.sources.Pages[0]).With("-y")
	v.notes = append(v.notes, "Opened only the address given. To open what it links to as well, "+goOn.String()+".")
	return false, err
}
