package setup

import (
	"cmp"
	"context"
	"net/url"

	"github.com/itda-go/itda/runtime/catalog"
	"github.com/itda-go/itda/setup/health"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/recording"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/merge"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// A Plan is what drafting a site again would change.
type Plan struct {
	Site   string
	Before health.SiteVerdict // of the definition as it is installed
	Lines  []string           // one for each action that is added (+), changed (~), dropped (-) or kept as edited (=)

	installed *catalog.Site
	candidate *Candidate // nil if nothing would change
}

// Changed reports whether there is anything to write.
func (p *Plan) Changed() bool { return p.candidate != nil }

// PlanRefresh checks a site, drafts it again from its sources, and works out the
// difference. It writes no definition.
func (m *Manager) PlanRefresh(ctx context.Context, name string, consent person.Consent, p person.Person) (*Plan, error) {
	site, err := m.home.Sites.Load(name)
	if err != nil {
		return nil, err
	}
	from, err := install.LoadSources(m.home, name)
	if err != nil {
		return nil, err
	}
	source, err := text.ReadFile(site.Path, spec.MaxBytes)
	if err != nil {
		return nil, err
	}
	p.Step(1, 3, "Checking "+name+" as it is installed")
	before, err := m.Health().Check(ctx, name, "", nil)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Site: name, Before: before.Sites[0], installed: site}
	person.Tell(p, "As installed: %s (%s).", plan.Before.Verdict, plan.Before.Hint)
	p.Step(2, 3, "Drafting it again")
	recorded, err := install.RedraftRecording(m.home, from, name)
	if err != nil {
		return nil, err
	}
	// It opens again what the person once agreed to.
	consent.Yes = consent.Yes || !from.OnlyGiven
	fresh, err := m.redraft(ctx, site.Spec, from, recorded, consent, p)
	if err != nil || fresh == nil {
		return plan, err
	}
	p.Step(3, 3, "Trying what is new")
	current := &Candidate{YAML: source, Spec: site.Spec, Sources: from}
	mended := current.RecognizeDrafted(fresh)
	old := merge.Installed{Spec: site.Spec, YAML: source, Sources: from, Results: before.Results, Verdict: plan.Before.Verdict}
	plan.Lines, plan.candidate, err = merge.Into(ctx, m.home, old, fresh, p)
	if err != nil {
		return nil, err
	}
	if from.Template != "" && plan.Changed() {
		settings, err := merge.AddSettings(plan.candidate, fresh.Spec)
		if err != nil {
			return nil, err
		}
		plan.Lines = append(plan.Lines, settings...)
	}
	if recorded != nil && recorded.HasPages { // as itda 0.1.0 stored it
		cmp.Or(plan.candidate, current).KeepRecording(recorded)
		mended = true
	}
	if mended && !plan.Changed() {
		err = m.home.WriteFiles(name, current.SourceFiles(m.home.Clock.Now()))
	}
	return plan, err
}

// ApplyRefresh writes a plan, keeps the definition before it as spec.yaml.bak,
// and checks the site. each is as for [health.Monitor.Check].
func (m *Manager) ApplyRefresh(ctx context.Context, plan *Plan, each func(health.Result)) (*health.Report, error) {
	if site, err := m.home.Sites.Load(plan.Site); err != nil || site.Hash != plan.installed.Hash {
		return nil, cmp.Or[error](err, types.Errorf(types.Conflict, "the definition of %s was edited meanwhile", plan.Site).Fix("refresh it again"))
	}
	if c := plan.candidate; c != nil {
		files := c.SourceFiles(m.home.Clock.Now())
		files[catalog.FileName] = c.YAML
		if err := install.Replace(ctx, m.home, c.Spec, files, c.Pages); err != nil {
			return nil, err
		}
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
		d, err = m.draftOpenAPI(ctx, from.Description, options)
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

// reopen opens the source pages again, signed in if they first were.
func (v *visit) reopen(ctx context.Context, s *spec.Spec, from *install.Sources) error {
	if auth := s.AuthOf(&spec.Operation{Auth: from.Auth}); auth != nil {
		if err := v.use(ctx, s, auth); err != nil {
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
