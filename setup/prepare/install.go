package prepare

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/merge"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/setup/internal/trial"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
)

// install hands the proposal to the steps with which a setup ends.
func (s *session) install(ctx context.Context, replace bool, r *Result) error {
	if s.outcome == nil || !s.home.Sites.Has(s.name) {
		if err := cmp.Or(s.needProposal(), s.block(), s.checkFree(replace)); err != nil {
			return err
		}
		if err := s.adopt(ctx, replace); err != nil {
			return err
		}
		s.finished.Store(true)
	}
	r.Outcome = new(*s.outcome)
	return nil
}

func (s *session) checkFree(replace bool) error {
	if s.home.Sites.Has(s.name) && !replace {
		return types.Errorf(types.SiteExists, "a site called %s is already installed", s.name).
			Fix("call install with extend to add to it, or with replace if the person wants all its actions replaced")
	}
	return s.all.checkName(s.name, s.entry)
}

// extend works out what the proposal would add to the installed site.
func (s *session) extend(ctx context.Context, r *Result) error {
	if err := cmp.Or(s.needProposal(), s.block(), s.all.checkName(s.name, s.entry)); err != nil {
		return err
	}
	old, err := merge.Load(s.home, s.name)
	if err != nil {
		return err
	}
	candidate, removed, err := s.candidate(ctx)
	if err != nil {
		return err
	}
	if r.Plan, err = merge.Add(ctx, s.home, old, []*install.Candidate{candidate}, s.person); err != nil {
		return err
	}
	r.Plan.Removed = append(removed, r.Plan.Removed...)
	s.restate(r.Plan.Added)
	return nil
}

// candidate returns the proposal as it is to be installed, and the reads that it has lost.
func (s *session) candidate(ctx context.Context) (*install.Candidate, []trial.Removed, error) {
	// A JSON read has no check of its answer until one has been seen.
	for _, name := range s.untried() {
		if op := s.proposal.Operation(name); lacksPointers(op) && op.RequiredInputs() == nil {
			s.check(ctx, Check{Action: name})
		}
	}
	if err := cmp.Or(ctx.Err(), s.block()); err != nil {
		return nil, nil, err
	}
	def, removed := s.checked()
	if len(def.Operations) == 0 {
		return nil, nil, types.Errorf(types.NothingWorks, "every kept read failed its check").
			Fix("correct the reads and propose again, or stop")
	}
	d := &draft.Draft{Spec: def, Header: []string{
		"Drafted by an agent, from " + shown(s.entry, route.Sampled) + ".",
		"Review it like any draft: remove the actions that agents should not call.",
	}}
	yaml, err := d.Finish()
	candidate := &install.Candidate{YAML: yaml, Spec: d.Spec, Notes: d.Notes, PublicOnly: s.explorer.PublicOnly}
	return candidate, removed, err
}

func (s *session) adopt(ctx context.Context, replace bool) error {
	candidate, removed, err := s.candidate(ctx)
	if err != nil {
		return err
	}
	outcome, err := install.Adopt(ctx, s.home, candidate, person.Consent{Force: replace}, s.person)
	if err != nil {
		return err
	}
	s.outcome, outcome.Removed = outcome, append(removed, outcome.Removed...)
	s.restate(outcome.Actions)
	return nil
}

// restate gives actions the results of the session's checks, and no words of the site's.
func (s *session) restate(actions []install.Kept) {
	for i, action := range actions {
		if op := s.proposal.Operation(action.Name); op != nil && s.lastTrial(op) != nil && s.lastTrial(op).err == nil {
			actions[i].Status = string(types.OK) // setup has no inputs to try it with
		}
		if !strings.Contains(s.written, action.Desc) { // a description's own words
			actions[i].Desc = draft.Phrase(action.Name)
		}
	}
}

// checked returns the proposal as its checks leave it: without the reads that
// failed, and with the pointers taken from the answers of the others.
func (s *session) checked() (*spec.Spec, []trial.Removed) {
	def, removed := *s.proposal, []trial.Removed{}
	def.Operations = slices.Clone(def.Operations)
	var failed []string
	for i := range def.Operations {
		op := &def.Operations[i]
		switch t := s.lastTrial(op); {
		case t == nil:
		case t.condemns():
			failed, removed = append(failed, op.Name), append(removed, trial.Removed{Name: op.Name, Reason: t.Why})
		case t.RequiredPointers != nil:
			op.Response = new(*cmp.Or(op.Response, &spec.Response{}))
			op.Response.Format, op.Response.RequiredPointers = spec.FormatJSON, t.RequiredPointers
		}
	}
	return def.Without(failed...), removed
}
