package setup

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/setup/internal/splice"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const maxTries = 20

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
		if why == t.halted {
			tell(t.person, "%s: %s", op.Name, t.status[op.Name])
		}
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
	var failed []string
	for _, r := range t.removed {
		failed = append(failed, r.Name)
	}
	kept := c.Spec.Without(failed...)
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
