package prepare

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
)

// NeedsPermission returns the address that c would be the first to open with an
// installed site's sign-in, or "". A caller that acts for an agent asks the person
// then, and after a yes calls [Sessions.Permit].
func (all *Sessions) NeedsPermission(ctx context.Context, c Call) string {
	s := all.byID(c.Session)
	if s == nil || !s.home.Sites.Has(s.name) {
		return ""
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.wouldSignIn(c) || !s.hasSignIn(ctx, s.accountOf(c)) {
		return ""
	}
	at := s.entry
	if l, err := s.resolve(c.Path); err == nil && c.Path != "" && !evidenceID().MatchString(strings.TrimSpace(c.Path)) {
		at = l.lead.URL // a link's address may hold values, which the agent does not see
	}
	if s.permitted[s.accountOf(c)+" "+address.Origin(at)] {
		return ""
	}
	return install.Shareable(at)
}

// Permit records the person's yes to what [Sessions.NeedsPermission] returned for c.
// It covers the rest of the session, for that account and origin.
func (all *Sessions) Permit(c Call, at string) {
	u, err := address.Parse(at)
	if s := all.byID(c.Session); s != nil && err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.permitted[s.accountOf(c)+" "+address.Origin(u)] = true
	}
}

// Proposal returns the text of what a session would install, or "".
func (all *Sessions) Proposal(id string) string {
	s := all.byID(id)
	if s == nil {
		return ""
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.proposal == nil {
		return ""
	}
	return string(s.proposal.YAML())
}

func (s *session) accountOf(c Call) string { return cmp.Or(strings.TrimSpace(c.Account), s.account) }

func (s *session) wouldSignIn(c Call) bool {
	switch strings.ToLower(strings.TrimSpace(c.Op)) {
	case Session:
		return !onlyInspects(c)
	case Verify, Install:
		return s.proposal != nil && slices.ContainsFunc(s.proposal.Operations, func(op spec.Operation) bool {
			return isRead(&op) && len(s.proposal.AuthsOf(&op)) > 0
		})
	}
	return false
}

// hasSignIn reports whether account has a secret that the site or the proposal would send.
func (s *session) hasSignIn(ctx context.Context, account string) bool {
	entries := s.definition().Auth
	if s.proposal != nil {
		entries = slices.Concat(entries, s.proposal.Auth)
	}
	return slices.ContainsFunc(entries, func(a spec.Auth) bool {
		_, found, err := s.home.Vault.Get(ctx, vault.Key{Site: s.name, Account: account, Name: a.Secret()})
		return found || err != nil
	})
}
