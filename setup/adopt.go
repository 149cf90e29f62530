package setup

import (
	"cmp"
	"context"
	"fmt"

	"github.com/itda-go/itda/kb"
	"github.com/itda-go/itda/sites"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const topGaps = 3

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
