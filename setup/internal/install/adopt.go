package install

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/itda-go/itda/kb"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/health"
	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/setup/internal/trial"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/sites"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const topGaps = 3

// An Outcome is what a setup installed.
type Outcome struct {
	Site     string          `json:"site"`
	Title    string          `json:"title"`
	Template string          `json:"template,omitempty"`
	Actions  []Kept          `json:"actions"`
	Removed  []trial.Removed `json:"removed"`
	Notes    []string        `json:"notes"`
	Gaps     []kb.Gap        `json:"gaps"`
	// Remedy is set when at most one read was kept: the site's own docs may give more.
	Remedy *remedy.Advice `json:"remedy,omitempty"`
	// Try is a command that should work now.
	Try string `json:"try,omitempty"`
}

// A Kept is an installed action.
type Kept struct {
	Name   string       `json:"name"`
	Effect types.Effect `json:"effect"`
	Desc   string       `json:"desc"`
	Status string       `json:"status"` // ok, or why it was not tried
}

// KeptOf returns op as an outcome lists it, after the tries of t.
func KeptOf(op *spec.Operation, t *trial.Batch) Kept {
	return Kept{op.Name, policy.EffectOf(op), op.Desc, cmp.Or(t.Status[op.Name], "not tried: changes the site")}
}

// The steps of a setup, as a person is told them.
const (
	StepLook = iota + 1
	StepDraft
	StepTry
	StepSave
)

// Trials returns the batch that tries c's reads.
func (c *Candidate) Trials(h *home.Home, stage types.Stage, p person.Person) *trial.Batch {
	return &trial.Batch{
		Home: h, Person: p, Stage: stage, Status: map[string]string{},
		Spec: c.Spec, Secrets: c.Secrets, PublicOnly: c.PublicOnly, Locked: c.Locked, Stopped: c.Stopped,
		SignedIn: c.SignedIn,
	}
}

// Adopt ends a setup: it shows the person what c can do, tries each read once,
// and installs c without those that failed.
func Adopt(ctx context.Context, h *home.Home, c *Candidate, consent person.Consent, p person.Person) (*Outcome, error) {
	name := c.Spec.Site.Name
	if err := CheckFree(h, name, consent); err != nil {
		return nil, err
	}
	if _, err := requireSigner(h, c); err != nil {
		return nil, err
	}
	defer func() {
		if !h.Sites.Has(name) { // the tries were of a site that never came to be
			_ = h.KB.Forget(context.WithoutCancel(ctx), name)
		}
	}()
	if err := c.settleDeletes(ctx, consent.Yes, p); err != nil {
		return nil, err
	}
	for _, note := range c.Notes {
		p.Tell(note)
	}
	review(h, c.Spec, p)
	p.Step(StepTry, StepSave, "Trying the reads")
	t := c.Trials(h, types.StageSetup, p)
	if err := t.Run(ctx, consent.Yes); err != nil {
		return nil, err
	}
	if err := c.prune(t); err != nil {
		return nil, err
	}
	p.Step(StepSave, StepSave, "Saving")
	question := fmt.Sprintf("Save %s with %s?", name, text.Count(len(c.Spec.Operations), "action"))
	if err := person.Proceed(ctx, p, consent.Yes, question, true); err != nil {
		return nil, err
	}
	if err := save(ctx, h, c, p); err != nil {
		return nil, err
	}
	return c.outcome(context.WithoutCancel(ctx), t)
}

func (c *Candidate) outcome(ctx context.Context, t *trial.Batch) (*Outcome, error) {
	s := c.Spec
	outcome := &Outcome{
		Site: s.Site.Name, Title: cmp.Or(s.Site.Title, s.Site.Name),
		Removed: append([]trial.Removed{}, t.Removed...), Notes: append([]string{}, c.Notes...),
	}
	if c.Sources != nil {
		outcome.Template = c.Sources.Template
	}
	reads := 0
	for i := range s.Operations {
		op := &s.Operations[i]
		kept := KeptOf(op, t)
		outcome.Actions = append(outcome.Actions, kept)
		if isTypedRead(*op) {
			reads++
		}
		if kept.Status == string(types.OK) && outcome.Try == "" {
			outcome.Try = health.Example(s, op)
		}
	}
	edition := sites.Edition(outcome.Template, c.Sources != nil && c.Sources.Cloud)
	if help := sites.KeyHelp(cmp.Or(edition, s.Site.Name), s.Site.BaseURL); help != "" && len(c.Secrets) == 0 {
		note := fmt.Sprintf("Private items and changes need a sign-in: %s. %s", remedy.Login(s.Site.Name, ""), help)
		outcome.Notes = append(outcome.Notes, note)
		t.Person.Tell(note)
	}
	if reads <= 1 && c.Sources != nil && len(c.Sources.Pages) > 0 {
		outcome.Remedy = new(remedy.Record(c.Sources.Pages[0]).With("--install", "--force").Advice())
	}
	report, err := health.New(t.Home).Fsck(ctx, s.Site.Name)
	if err != nil {
		return nil, err
	}
	gaps := slices.DeleteFunc(report.Sites[0].Gaps, func(gap kb.Gap) bool { return gap.Routine })
	outcome.Gaps = gaps[:min(len(gaps), topGaps)]
	return outcome, nil
}

// prune takes the reads that failed out of the candidate.
func (c *Candidate) prune(t *trial.Batch) error {
	if len(t.Removed) == 0 {
		return nil
	}
	kept := c.Spec.Without(t.Failed()...)
	if t.Passed == 0 && !t.Waiting || !slices.ContainsFunc(kept.Operations, isTypedRead) {
		return types.Errorf(types.NothingWorks, "no read of %s worked, so nothing was saved: %s", c.Spec.Site.Name, t.Failure.Message).
			Fix("check the address, try another page of the site, or record yourself using it: %s",
				remedy.Record("").With("--install"))
	}
	return c.drop(t.Failed())
}

func isTypedRead(op spec.Operation) bool { return op.AnyPage == "" && policy.IsRead(&op) }
