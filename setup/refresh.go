package setup

import (
	"cmp"
	"context"
	"net/url"

	"github.com/itda-go/itda/setup/health"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/openapi"
	"github.com/itda-go/itda/setup/internal/draft/recording"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/merge"
	"github.com/itda-go/itda/setup/internal/trial"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// A Plan is what a refresh or an extension would change: its Lines say what, and
// Changed whether there is anything to write.
type Plan = merge.Plan

// PlanRefresh checks a site, drafts it again from all its sources, and works out
// the difference. It writes no definition.
func (m *Manager) PlanRefresh(ctx context.Context, name string, consent person.Consent, p person.Person) (*Plan, error) {
	old, err := merge.Load(m.home, name)
	if err != nil {
		return nil, err
	}
	if len(old.Sources.All()) == 0 {
		return nil, types.Errorf(types.BadRequest, "%s was not drafted from the site, so there is nothing to draft it from again", name).
			Fix("edit its definition, or to install a newer one, %s",
				remedy.Run("add").Blank("file or name").With("--force"))
	}
	p.Step(1, 3, "Checking "+name+" as it is installed")
	if old.Check, err = m.Health().Check(ctx, name, "", nil); err != nil {
		return nil, err
	}
	before := old.Unchanged().Before
	person.Tell(p, "As installed: %s (%s).", before.Verdict, before.Hint)
	p.Step(2, 3, "Drafting it again")
	recorded, err := install.RedraftRecording(m.home, old.Sources, name)
	if err != nil {
		return nil, err
	}
	parts, err := m.redraftAll(ctx, old, recorded, consent, p)
	if err != nil {
		return nil, err
	}
	if len(parts) == 0 {
		return old.Unchanged(), nil
	}
	p.Step(3, 3, "Trying what is new")
	first := parts[0]
	mended := first.From == old.Sources && old.RecognizeDrafted(first.Candidate)
	plan, err := merge.Refresh(ctx, m.home, old, parts, p)
	if err != nil {
		return nil, err
	}
	if first.From.Template != "" && plan.Changed() {
		settings, err := merge.AddSettings(plan.Merged, first.Spec)
		if err != nil {
			return nil, err
		}
		plan.Lines = append(plan.Lines, settings...)
	}
	if recorded != nil && recorded.HasPages { // as itda 0.1.0 stored it
		cmp.Or(plan.Merged, &old.Candidate).KeepRecording(recorded)
		mended = true
	}
	if mended && !plan.Changed() {
		err = m.home.WriteFiles(name, old.SourceFiles(m.home.Clock.Now()))
	}
	return plan, err
}

// redraftAll drafts each source of a site again. recorded is the first one's
// recording, or nil.
func (m *Manager) redraftAll(
	ctx context.Context, old *merge.Installed, recorded *recording.Result, consent person.Consent, p person.Person,
) ([]*merge.Part, error) {
	var parts []*merge.Part
	var gone error
	sources := old.Sources.All()
	for _, from := range sources {
		var err error
		if from != old.Sources {
			if recorded, err = install.RedraftRecording(m.home, from, old.Spec.Site.Name); err != nil {
				return nil, err
			}
		}
		// It opens again what the person once agreed to.
		agreed := person.Consent{Yes: consent.Yes || !from.OnlyGiven}
		c, err := m.redraft(ctx, old.Spec, from, recorded, agreed, p)
		switch {
		case types.CodeOf(err) == types.NotFound && len(sources) > 1:
			person.Tell(p, "One source is gone: %s.", err)
			gone = err
		case err != nil:
			return nil, err
		case c != nil:
			from.OnlyGiven = c.SignedIn == trial.Withheld
			parts = append(parts, &merge.Part{Candidate: c, From: from})
		}
	}
	if len(parts) == 0 {
		return nil, gone
	}
	return parts, nil
}

// ApplyRefresh writes a plan, keeps the definition before it as spec.yaml.bak,
// and checks the site. each is as for [health.Monitor.Check].
func (m *Manager) ApplyRefresh(ctx context.Context, plan *Plan, each func(health.Result)) (*health.Report, error) {
	if err := merge.Apply(ctx, m.home, plan); err != nil {
		return nil, err
	}
	report, err := m.Health().Check(ctx, plan.Site, "", each)
	if e := types.AsError(err); e != nil && plan.Changed() {
		return nil, types.Errorf(e.Code, "%s was updated, but not checked: %w", plan.Site, e).
			Fix("%s; then %s", e.Remedy, remedy.Check(plan.Site))
	}
	return report, err
}

// redraft drafts the installed site s again from its sources, and adds recorded,
// which may be nil. It returns nil if all of s came from a recording's pages.
func (m *Manager) redraft(
	ctx context.Context, s *spec.Spec, from *install.Sources, recorded *recording.Result,
	consent person.Consent, p person.Person,
) (*Candidate, error) {
	options := from.Options(s.Site.Name)
	if from.Template != "" {
		options.BaseURL = ""
	}
	v := m.startVisit(options, p)
	v.agreeAhead(consent)
	v.sources.Explored, v.sources.FrontSignsIn = from.Explored, from.FrontSignsIn
	unread := v.reopen(ctx, s, from)
	var d *draft.Draft
	var err error
	switch {
	case from.Template != "":
		return v.fillTemplate(v.matchAgain(ctx, from))
	case unread != nil && from.Recording == "":
		return nil, unread
	case len(v.pages) > 0:
		if d, err = v.draftPages(ctx); err == nil && from.Watched {
			err = v.watch(ctx, d)
		}
	case from.Description != "":
		d, err = v.redraftDescription(ctx, from.Description)
	}
	if recorded != nil {
		v.signActions(recorded.Draft)
	}
	switch {
	case err != nil:
		return nil, err
	case d != nil && recorded != nil:
		d.Merge(recorded.Draft)
	case recorded != nil:
		d = recorded.Draft
	case d == nil && from.Recording != "":
		return nil, nil
	case d == nil:
		return nil, types.Errorf(types.DataInvalid, "the sources of %s name no page, description or recording", s.Site.Name).
			Fix("set the site up again with --force")
	}
	for _, endpoint := range from.GraphQL {
		if u, err := address.Parse(endpoint); err == nil {
			v.introspect(ctx, d, []*url.URL{u})
		}
	}
	return v.finish(d)
}

// redraftDescription drafts from an OpenAPI document again, signed in if it first was.
func (v *visit) redraftDescription(ctx context.Context, source string) (*draft.Draft, error) {
	u, err := address.Parse(source)
	var d *draft.Draft
	if err != nil || v.auth == nil {
		d, err = v.draftOpenAPI(ctx, source, v.options)
	} else if resp, refusal := v.explorer.Open(ctx, explore.Lead{URL: u, Kind: explore.Document, Given: true}); refusal != nil {
		err = refusal
	} else {
		d, err = openapi.Draft(resp.Body, source, v.options)
	}
	if err == nil {
		v.lendSignIn(ctx, d)
	}
	return d, err
}

// reopen opens the source pages again, signed in if they first were.
func (v *visit) reopen(ctx context.Context, s *spec.Spec, from *install.Sources) error {
	if auth := s.AuthOf(&spec.Operation{Auth: from.Auth}); auth != nil {
		if err := v.useInstalled(ctx, s, auth); err != nil {
			return err
		}
	}
	var gone error
	for _, page := range from.Pages {
		u, err := address.Parse(page)
		if err == nil {
			v.explorer.PublicOnly = false // the person named this address
			err = v.open(ctx, u)
		}
		switch e := types.AsError(err); {
		case e == nil:
		case e.Code == types.AuthRequired && v.auth != nil:
			return e.
				Fix("sign in again: %s", remedy.Login(s.Site.Name, ""))
		case e.Code == types.NotFound:
			person.Tell(v.person, "The page %s is gone.", page)
			gone = types.Errorf(types.NotFound, "the pages that %s was drafted from are gone", s.Site.Name).
				Fix("with the page's new address, %s", remedy.Setup("").With("--name", s.Site.Name, "--force"))
		default:
			return err
		}
	}
	if len(v.pages) == 0 {
		return gone
	}
	return nil
}
