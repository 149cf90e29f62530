package prepare

import (
	"context"
	"slices"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// signedIn uses a sign-in that the person has already made. It never makes one.
func (s *session) signedIn(ctx context.Context, c Call, r *Result) error {
	step, p := strings.ToLower(strings.TrimSpace(c.Step)), strings.TrimSpace(c.Path)
	switch {
	case onlyInspects(c):
		return s.inspect(ctx, r)
	case step != StepVerify && step != StepRead && step != "":
		return types.Errorf(types.BadRequest, "there is no such step").
			Fix("give step as %s, %s or %s", StepInspect, StepVerify, StepRead)
	case p != "":
		return s.readSignedIn(ctx, p, r)
	case step == StepRead:
		return missing(Session, "path", "the path to read signed in, or the id of a link")
	}
	return s.verifySignIn(ctx, r)
}

func onlyInspects(c Call) bool {
	step := strings.ToLower(strings.TrimSpace(c.Step))
	return step == StepInspect || step == "" && strings.TrimSpace(c.Path) == ""
}

// definition returns the one that says how the site signs in: the installed one,
// or else one with a plain browser session.
func (s *session) definition() *spec.Spec {
	if site, err := s.home.Sites.Load(s.name); err == nil && len(site.Spec.Auth) > 0 {
		return site.Spec
	}
	return &spec.Spec{
		Site: spec.Site{Name: s.name, BaseURL: s.origin()},
		Auth: []spec.Auth{{Name: "session", Kind: spec.AuthBrowser}},
	}
}

func (s *session) inspect(ctx context.Context, r *Result) error {
	stored, err := s.home.Vault.Accounts(ctx, s.name)
	if err != nil {
		return err
	}
	for _, a := range stored {
		r.Accounts = append(r.Accounts, Account{a.ID, a.Secrets})
	}
	// An account that lives in a variable is not on the vault's list.
	if !slices.ContainsFunc(r.Accounts, func(a Account) bool { return a.ID == s.account }) {
		if auth, _, err := s.credential(ctx, s.definition()); err == nil {
			r.Accounts = append(r.Accounts, Account{s.account, []string{auth.Secret()}})
		}
	}
	if r.Accounts == nil {
		r.tell("signed_out", s.name, "nobody has signed in; "+s.howToSignIn(), nil)
	} else {
		r.tell("signed_in", s.name, "give path, to read it signed in", &Call{
			Op:      Session,
			Session: s.id,
			Step:    StepRead,
			Account: r.Accounts[0].ID,
		})
	}
	return nil
}

func (s *session) howToSignIn() string {
	if s.home.Sites.Has(s.name) {
		return "ask the person to sign in, in a window or a terminal: " + remedy.Login(s.name, s.account).String()
	}
	return "install what works without a sign-in, and ask the person for the rest: " +
		remedy.Setup(s.origin()).With("--user").Blank("name").String()
}

// credential returns the account's credential, a session before a key.
func (s *session) credential(ctx context.Context, def *spec.Spec) (*spec.Auth, *net.Credential, error) {
	for _, isWanted := range []func(*spec.Auth) bool{(*spec.Auth).IsSession, (*spec.Auth).IsStored} {
		for i := range def.Auth {
			id := credential.Identity{Spec: def, Auth: &def.Auth[i], Account: s.account}
			if !isWanted(id.Auth) {
				continue
			}
			found, err := s.home.Credentials.Open(ctx, id, nil, nil)
			if found != nil || err != nil {
				return id.Auth, found, err
			}
		}
	}
	return nil, nil, types.Errorf(types.AuthRequired, "account %s is not signed in to %s", s.account, s.name).
		Fix("%s", s.howToSignIn())
}

func (s *session) readSignedIn(ctx context.Context, written string, r *Result) error {
	l, err := s.resolve(written)
	if err != nil {
		return err
	}
	def := s.definition()
	auth, signedIn, err := s.credential(ctx, def)
	if err != nil {
		return err
	}
	if scope := signedIn.Scope; auth.Reach(l.lead.URL) != auth.Reach(scope) {
		return types.Errorf(types.UnsafeTarget, "the sign-in goes only to %s", address.Origin(scope)).
			Fix("give an address there")
	}
	doc, err := s.fetch(ctx, l, signedIn)
	if err != nil {
		return err
	}
	s.show(r, doc)
	return nil
}

// verifySignIn tries a signed-in read of the installed definition, or else of the proposal.
func (s *session) verifySignIn(ctx context.Context, r *Result) error {
	for _, def := range []*spec.Spec{s.definition(), s.proposal} {
		if op := signedInRead(def); op != nil {
			t := s.tryOnce(ctx, def, op, nil)
			if t.err != nil {
				return t.err
			}
			r.Checks = []Checked{t.Checked}
			return nil
		}
	}
	return missing(Session, "path", "a page that only a signed-in person can open, since no signed-in read is known")
}

// signedInRead returns the read of def that best shows whether a sign-in works, or nil.
func signedInRead(def *spec.Spec) *spec.Operation {
	if def == nil {
		return nil
	}
	for _, a := range def.Auth {
		if op := def.Operation(a.Verify); op != nil {
			return op
		}
	}
	for i := range def.Operations {
		op := &def.Operations[i]
		if auth := def.AuthOf(op); auth != nil && !auth.Optional && isRead(op) && op.RequiredInputs() == nil {
			return op
		}
	}
	return nil
}
