package setup

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/itda-go/itda/kb"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/setup/internal/splice"
	"github.com/itda-go/itda/sites"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const (
	maxTries = 20
	topGaps  = 3
)

// An Outcome is what a setup installed.
type Outcome struct {
	Site     string    `json:"site"`
	Title    string    `json:"title"`
	Template string    `json:"template,omitempty"`
	Actions  []Kept    `json:"actions"`
	Removed  []Removed `json:"removed"`
	Notes    []string  `json:"notes"`
	Gaps     []kb.Gap  `json:"gaps"`
	// Remedy is set when at most one read was kept: the site's own docs may give more.
	Remedy *kb.Remedy `json:"remedy,omitempty"`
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

// A Removed is a read that did not work.
type Removed struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

func isChange(op spec.Operation) bool { return !isRead(&op) }

// Adopt ends a setup: it shows the person what c can do, tries each read once,
// and installs c without those that failed. Of o it uses Consent and ToolOf.
func (m *Manager) Adopt(ctx context.Context, c *Candidate, o Options, p Person) (*Outcome, error) {
	name := c.Spec.Site.Name
	if err := m.CheckFree(name, o.Consent); err != nil {
		return nil, err
	}
	defer func() {
		if !m.Sites.Has(name) { // the tries were of a site that never came to be
			_ = m.KB.Forget(context.WithoutCancel(ctx), name)
		}
	}()
	for _, note := range c.Notes {
		p.Tell(note)
	}
	m.review(c.Spec, p)
	p.Step(stepTry, stepSave, "Trying the reads")
	t := &trials{Manager: m, candidate: c, person: p, stage: types.StageSetup, status: map[string]string{}}
	if err := t.run(ctx, o.Yes); err != nil {
		return nil, err
	}
	if err := t.prune(); err != nil {
		return nil, err
	}
	p.Step(stepSave, stepSave, "Saving")
	question := fmt.Sprintf("Save %s with %s?", name, text.Count(len(c.Spec.Operations), "action"))
	if err := proceed(ctx, p, o.Yes, question, true); err != nil {
		return nil, err
	}
	if err := m.save(ctx, c, p); err != nil {
		return nil, err
	}
	return t.outcome(context.WithoutCancel(ctx), o)
}

// trials are the tries of a candidate's reads.
type trials struct {
	*Manager
	candidate *Candidate
	person    Person
	stage     types.Stage

	status   map[string]string // of each read that is kept
	removed  []Removed
	passed   int
	waiting  bool // a read may yet work, with a sign-in or once the site lets itda back
	failure  *types.Error
	halted   string // why nothing more is sent
	attempts int
}

func (t *trials) run(ctx context.Context, yes bool) error {
	c := t.candidate
	if c.stopped {
		t.halted = "the site refused an earlier request"
	}
	// A GET that changes something can pass any list of words, and here it would do so as the person.
	if len(c.secrets) > 0 && !yes {
		agreed, err := agrees(ctx, t.person, "Try the reads above now, signed in as you?", false, false)
		if err != nil {
			return err
		}
		if !agreed {
			t.halted = "it would go signed in; run itda check " + c.Spec.Site.Name
		}
	}
	t.waiting = t.halted != ""
	for i := range c.Spec.Operations {
		op := &c.Spec.Operations[i]
		if isRead(op) {
			t.tryOne(ctx, op)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (t *trials) tryOne(ctx context.Context, op *spec.Operation) {
	c := t.candidate
	trial := runtime.Trial{Request: runtime.Request{Action: op.Name}, Spec: c.Spec, Stage: t.stage, Secrets: c.secrets, PublicOnly: c.PublicOnly}
	auth := c.Spec.AuthOf(op)
	keyless := auth != nil && !t.hasSecret(ctx, trial, auth)
	why := cmp.Or(whyUntriable(op), t.halted)
	switch {
	case why != "":
	case keyless && (c.locked || !auth.Optional):
		why, t.waiting = needsSignIn, true
	case t.attempts == maxTries:
		why = fmt.Sprintf("setup tries %d reads at most", maxTries)
	}
	if why != "" {
		t.status[op.Name] = "not tried: " + why
		return
	}
	t.attempts++
	switch r := t.try(ctx, trial); {
	case r.Status == types.OK:
		t.passed++
		t.status[op.Name] = string(types.OK)
		if r.Records != nil {
			tell(t.person, "%s: ok, %s", op.Name, text.Count(*r.Records, "record"))
		} else {
			tell(t.person, "%s: ok", op.Name)
		}
	case auth != nil && (r.Status == Skipped || r.verdict() == SignedOut):
		t.status[op.Name], t.waiting = "not tried: "+needsSignIn, true
		tell(t.person, "%s: %s", op.Name, needsSignIn)
	case r.Status == types.SiteRateLimited:
		t.halted, t.waiting = "the site asked itda to slow down", true
		t.status[op.Name] = "not tried: " + t.halted
		tell(t.person, "%s: %s", op.Name, t.halted)
	case r.Status == types.BlockedBySite:
		t.halted, t.waiting = "the site refused an earlier read", true
		t.drop(op.Name, "the site does not give itda this page", r.err)
	case ctx.Err() == nil:
		t.drop(op.Name, r.Detail, r.err)
	}
}

const needsSignIn = "needs a sign-in"

func (t *trials) drop(name, reason string, cause *types.Error) {
	t.removed, t.failure = append(t.removed, Removed{name, reason}), cmp.Or(t.failure, cause)
	tell(t.person, "%s: %s", name, reason)
}

// prune takes the reads that failed out of the candidate.
func (t *trials) prune() error {
	c := t.candidate
	if len(t.removed) == 0 {
		return nil
	}
	kept := without(c.Spec, func(name string) bool {
		return slices.ContainsFunc(t.removed, func(r Removed) bool { return r.Name == name })
	})
	if t.passed == 0 && !t.waiting || !slices.ContainsFunc(kept.Operations, func(op spec.Operation) bool { return isRead(&op) }) {
		return types.Errorf(types.NothingWorks, "no read of %s worked, so nothing was saved: %s", c.Spec.Site.Name, t.failure.Message).
			Fix("check the address, try another page of the site, or record yourself using it with `itda record <address> --install`")
	}
	yaml, err := splice.Update(c.YAML, kept)
	if err != nil {
		return err
	}
	return c.rewrite(yaml)
}

// without returns a copy of s that lacks the actions that are gone, and whatever
// cannot do without them.
func without(s *spec.Spec, gone func(name string) bool) *spec.Spec {
	kept := *s
	kept.Auth = slices.Clone(s.Auth)
	kept.Operations = slices.DeleteFunc(slices.Clone(s.Operations), func(op spec.Operation) bool {
		return gone(op.Name) || slices.ContainsFunc(op.Preflight, func(step spec.Step) bool { return step.Op != "" && gone(step.Op) })
	})
	for i, op := range kept.Operations {
		if op.Confirm != nil && kept.Operation(op.Confirm.Read) == nil {
			kept.Operations[i].Confirm = nil
		}
	}
	for i, a := range kept.Auth {
		if kept.Operation(a.Verify) == nil {
			kept.Auth[i].Verify = ""
		}
	}
	return &kept
}

func (t *trials) outcome(ctx context.Context, o Options) (*Outcome, error) {
	c, s := t.candidate, t.candidate.Spec
	outcome := &Outcome{
		Site: s.Site.Name, Title: cmp.Or(s.Site.Title, s.Site.Name),
		Removed: append([]Removed{}, t.removed...), Notes: append([]string{}, c.Notes...),
	}
	if c.sources != nil {
		outcome.Template = c.sources.Template
	}
	reads := 0
	for i := range s.Operations {
		op := &s.Operations[i]
		status := cmp.Or(t.status[op.Name], "not tried: changes the site")
		outcome.Actions = append(outcome.Actions, Kept{op.Name, effectOf(op), op.Desc, status})
		if isRead(op) {
			reads++
		}
		if status == string(types.OK) && outcome.Try == "" {
			outcome.Try = example(s, op)
		}
	}
	if help := sites.KeyHelp(cmp.Or(outcome.Template, s.Site.Name), s.Site.BaseURL); help != "" && len(c.secrets) == 0 {
		note := fmt.Sprintf("Private items and changes need a sign-in: run `%s`. %s", types.LoginCommand(s.Site.Name, ""), help)
		outcome.Notes = append(outcome.Notes, note)
		t.person.Tell(note)
	}
	if reads <= 1 && c.sources != nil && len(c.sources.Pages) > 0 {
		page := c.sources.Pages[0]
		outcome.Remedy = &kb.Remedy{
			Command: "itda record " + text.Quote(page) + " --install --force",
			Tool:    "itda_prepare", Arguments: map[string]string{"op": "start", "url": page},
		}
	}
	report, err := t.Fsck(ctx, s.Site.Name, o.ToolOf)
	if err != nil {
		return nil, err
	}
	gaps := report.Sites[0].Gaps
	outcome.Gaps = gaps[:min(len(gaps), topGaps)]
	return outcome, nil
}
