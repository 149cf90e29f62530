package trial

import (
	"cmp"
	"context"
	"fmt"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const maxTries = 20

// A Consent is whether the person lets itda send requests of its own choosing as them.
type Consent int

// The states of a [Consent].
const (
	NotAsked Consent = iota
	Given
	Withheld
)

// A Batch is the tries of a definition's reads, before it is installed.
type Batch struct {
	Home   *home.Home
	Person person.Person
	Stage  types.Stage

	Spec       *spec.Spec
	Secrets    map[string]vault.Secret // by name, and not stored yet
	PublicOnly bool                    // a public page supplied the reads
	Locked     bool                    // the site answers nothing without a key
	Stopped    bool                    // the site has refused itda, so nothing more is sent
	SignedIn   Consent
	// Lenient keeps a read unless the site's answer shows that it is wrong.
	Lenient bool

	Status  map[string]string // of each read that is kept
	Removed []Removed
	Passed  int
	Waiting bool         // a read may yet work, with a sign-in or once the site lets itda back
	Failure *types.Error // the first

	halted   string // why nothing more is sent
	attempts int
}

// A Removed is a read that did not work.
type Removed struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// AskConsent asks whether reads may be tried signed in. A GET that changes something
// can pass any list of words, and here it would do so as the person.
func AskConsent(ctx context.Context, p person.Person) (Consent, error) {
	agreed, err := person.Agrees(ctx, p, "Try the reads now, signed in as you?", false)
	if agreed {
		return Given, err
	}
	return Withheld, err
}

// Failed returns the names of the reads that did not work.
func (b *Batch) Failed() []string {
	var names []string
	for _, r := range b.Removed {
		names = append(names, r.Name)
	}
	return names
}

// haltIfBarred stops all sending if the site has refused itda, or the person has not agreed.
func (b *Batch) haltIfBarred() {
	switch {
	case b.SignedIn == Withheld:
		b.halted = "it would go signed in; " + remedy.Check(b.Spec.Site.Name).String()
	case b.Stopped:
		b.halted = "the site refused an earlier request"
	}
	b.Waiting = b.Waiting || b.halted != ""
}

// Run tries each read that needs no input. With yes, it does not ask before it goes signed in.
func (b *Batch) Run(ctx context.Context, yes bool) (err error) {
	if len(b.Secrets) > 0 && !yes && b.SignedIn == NotAsked {
		if b.SignedIn, err = AskConsent(ctx, b.Person); err != nil {
			return err
		}
	}
	for i := range b.Spec.Operations {
		op := &b.Spec.Operations[i]
		if policy.IsRead(op) {
			b.TryOne(ctx, op)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// TryOne tries one read.
func (b *Batch) TryOne(ctx context.Context, op *spec.Operation) {
	b.haltIfBarred()
	trial := runtime.Trial{Request: runtime.Request{Action: op.Name}, Spec: b.Spec, Stage: b.Stage, Secrets: b.Secrets, PublicOnly: b.PublicOnly}
	auth := b.Spec.AuthOf(op)
	keyless := auth != nil && !hasSecret(ctx, b.Home, trial, auth)
	why := cmp.Or(WhyUntriable(op), b.halted)
	switch {
	case why != "":
	case keyless && (b.Locked || !auth.Optional):
		why, b.Waiting = needsSignIn, true
	case b.attempts == maxTries:
		why = fmt.Sprintf("setup tries %d reads at most", maxTries)
	}
	if why != "" {
		b.Status[op.Name] = "not tried: " + why
		if why == b.halted {
			person.Tell(b.Person, "%s: %s", op.Name, b.Status[op.Name])
		}
		return
	}
	b.attempts++
	r := b.readWithWords(ctx, trial, op)
	Trace(b.Person, op, r, "tried, as it is "+op.Name)
	switch {
	case r.Status == types.OK:
		b.Passed++
		b.Status[op.Name] = string(types.OK)
		if r.Records != nil {
			person.Tell(b.Person, "%s: ok, %s", op.Name, text.Count(*r.Records, "record"))
		} else {
			person.Tell(b.Person, "%s: ok", op.Name)
		}
	case auth != nil && (r.Status == Skipped || r.Verdict() == SignedOut):
		b.Status[op.Name], b.Waiting = AwaitsSignIn, true
		person.Tell(b.Person, "%s: %s", op.Name, needsSignIn)
	case r.Status == types.SiteRateLimited:
		b.halted, b.Waiting = "the site asked itda to slow down", true
		b.Status[op.Name] = "not tried: " + b.halted
		person.Tell(b.Person, "%s: %s", op.Name, b.halted)
	case b.Lenient && r.Verdict() != SiteChanged:
		b.Status[op.Name], b.Waiting = "not tried: "+r.Detail, true
		person.Tell(b.Person, "%s: %s", op.Name, b.Status[op.Name])
		if r.UpstreamStatus == 0 || r.Verdict() == Blocked {
			b.halted = "the site did not answer an earlier read"
		}
	case r.Status == types.BlockedBySite:
		b.halted, b.Waiting = "the site refused an earlier read", true
		b.drop(op.Name, "the site does not give itda this page", r.Err)
	case ctx.Err() == nil:
		b.drop(op.Name, r.Detail, r.Err)
	}
}

const needsSignIn = "needs a sign-in"

// AwaitsSignIn is the status of a read that only a signed-in account could try.
const AwaitsSignIn = "not tried: " + needsSignIn

func (b *Batch) drop(name, reason string, cause *types.Error) {
	b.Removed, b.Failure = append(b.Removed, Removed{name, reason}), cmp.Or(b.Failure, cause)
	person.Tell(b.Person, "%s: %s", name, reason)
}
