// Package health reports on installed sites: what they offer, whether they still
// work, and what is worth a look.
//
// Get a [Monitor] from setup.Manager.Health. Only [Monitor.Check] sends anything,
// and only reads. [Doctor] examines the data directory itself.
package health

import (
	"context"
	"slices"

	"github.com/itda-go/itda/kb"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

// A Monitor reports on the sites of one data directory.
type Monitor struct{ home *home.Home }

// New is for package setup; other programs call setup.Manager.Health.
func New(h *home.Home) *Monitor { return &Monitor{h} }

// RequireKnown returns not_found unless a site is installed, or something is
// left of one whose folder is gone.
func (m *Monitor) RequireKnown(ctx context.Context, site string) error {
	known, err := m.home.KB.Sites(ctx)
	if err != nil || slices.Contains(known, site) {
		return err
	}
	return m.home.Sites.Require(site)
}

// Accounts lists who is signed in to a site, or to any if it is "". It gives the
// secrets' names, and never their values.
func (m *Monitor) Accounts(ctx context.Context, site string) ([]vault.Account, error) {
	accounts, err := m.home.Vault.Accounts(ctx, site)
	if err == nil && len(accounts) == 0 && site != "" {
		err = m.home.Sites.Require(site)
	}
	return accounts, err
}

// SecretStore says where secrets are kept, in words for a person.
func (m *Monitor) SecretStore() string { return m.home.Vault.Where() }

// Suppliers says which actions of s give the inputs that others take.
func (m *Monitor) Suppliers(ctx context.Context, s *spec.Spec) ([]kb.Supplier, error) {
	return m.home.KB.Suppliers(ctx, s)
}

// Needs says, for each action of s, which reads give the ids that it takes.
func (m *Monitor) Needs(ctx context.Context, s *spec.Spec) (map[string][]kb.Need, error) {
	return m.home.KB.Needs(ctx, s)
}

// ActionShape returns the keys and types of an action's last answer.
func (m *Monitor) ActionShape(ctx context.Context, site, action string) (jsontree.Value, error) {
	return m.home.KB.ActionShape(ctx, site, action)
}

// PageShape returns what is known of the structure of a drafted page.
func (m *Monitor) PageShape(ctx context.Context, site, address string) (kb.Page, error) {
	return m.home.KB.PageShape(ctx, site, address)
}
