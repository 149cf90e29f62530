package setup

import (
	"cmp"
	"context"
	"fmt"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/merge"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types/text"
)

// An Extension says what to add to an installed site.
type Extension struct {
	Site string
	// Sources are addresses of pages or OpenAPI documents, and files that hold a
	// document or a recording.
	Sources []string
	Include string // keeps the actions whose path, name or tag holds one of these comma-separated words
	person.Consent
	// Answers with a User sign in anew. Otherwise the site's own sign-in is used.
	Answers
	// ByAgent says that an agent chose Sources, which must then be addresses on the site.
	ByAgent bool
}

// Extended is what an extension added: its Site, Added actions, Removed reads and Notes.
type Extended = merge.Extended

// Extend adds actions to an installed site, once the person has seen them.
// The site loses none that it has.
func (m *Manager) Extend(ctx context.Context, e Extension, p person.Person) (*Extended, error) {
	plan, err := m.PlanExtension(ctx, e, p)
	if err != nil {
		return nil, err
	}
	if plan.Changed() {
		p.Step(install.StepSave, install.StepSave, "Saving")
		for _, line := range plan.Lines {
			p.Tell(line)
		}
		question := fmt.Sprintf("Add %s to %s?", text.Count(len(plan.Added), "action"), plan.Site)
		if err := person.Proceed(ctx, p, e.Yes, question, true); err != nil {
			return nil, err
		}
	}
	return m.ApplyExtension(ctx, plan, p)
}

// PlanExtension drafts from e's sources, tries the reads that the site lacks, and
// works out what would be added. It writes no definition.
func (m *Manager) PlanExtension(ctx context.Context, e Extension, p person.Person) (*Plan, error) {
	old, err := merge.Load(m.home, e.Site)
	if err != nil {
		return nil, err
	}
	additions, err := install.Additions(old.Spec, e.Sources, e.ByAgent)
	if err != nil {
		return nil, err
	}
	var drafts []*Candidate
	var last *visit
	for _, a := range additions {
		p.Step(install.StepLook, install.StepSave, "Looking at "+a.String())
		v := m.startVisit(draft.Options{Name: e.Site, Include: e.Include, Lang: old.Sources.Lang}, p)
		v.answers = e.Answers
		v.agreeAhead(e.Consent)
		if last != nil && last.tried { // one sign-in serves them all
			v.visitor, v.explorer.Credential = last.visitor, last.explorer.Credential
			v.sources.Auth, v.landing = last.sources.Auth, nil
		}
		c, err := v.draftAddition(ctx, old.Spec, a)
		if err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
		if err := c.AskAboutDeletes(ctx, e.Yes, p); err != nil {
			return nil, err
		}
		c.Stopped = v.isStopped()
		drafts, last = append(drafts, c), v
	}
	p.Step(install.StepTry, install.StepSave, "Trying what is new")
	return merge.Add(ctx, m.home, old, drafts, p)
}

// ApplyExtension writes a plan, and keeps the definition before it as spec.yaml.bak.
func (m *Manager) ApplyExtension(ctx context.Context, plan *Plan, p person.Person) (*Extended, error) {
	if err := merge.Apply(ctx, m.home, plan); err != nil {
		return nil, err
	}
	if plan.Changed() {
		plan.Merged.StoreSecrets(ctx, m.home, p)
	}
	return plan.Extended(), nil
}

// CheckExtension returns the error that e would meet before anything is sent.
func (m *Manager) CheckExtension(e Extension) error {
	old, err := merge.Load(m.home, e.Site)
	if err == nil {
		_, err = install.Additions(old.Spec, e.Sources, e.ByAgent)
	}
	return err
}
