package setup

import (
	"context"
	"fmt"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// Remove deletes a site with its secrets, approvals, grants and knowledge. Its
// downloads and audit records stay.
func (m *Manager) Remove(ctx context.Context, name string, consent person.Consent, p person.Person) error {
	if err := m.Health().RequireKnown(ctx, name); err != nil {
		return err
	}
	accounts, err := m.home.Vault.Accounts(ctx, name)
	if err != nil {
		return err
	}
	doomed := "the definition in " + m.home.Sites.Dir(name)
	if len(accounts) > 0 {
		doomed += " and the secrets of " + text.Count(len(accounts), "account")
	}
	person.Tell(p, "This deletes %s. Downloads and the audit log stay.", doomed)
	if err := person.Proceed(ctx, p, consent.Yes, fmt.Sprintf("Remove %s?", name), false); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	// Secrets go first: if they cannot, the site stays, and so does the way to try again.
	if err := m.home.Vault.Delete(ctx, name, ""); err != nil {
		return err
	}
	if err := m.home.Reset(ctx, name, ""); err != nil {
		return err
	}
	if err := m.home.Net.Grants.Revoke(ctx, net.Grant{Site: name}); err != nil {
		return err
	}
	if err := m.home.Sites.Remove(ctx, name); err != nil {
		return err
	}
	return m.home.KB.Forget(ctx, name)
}

// Resume ends a site's pause and those of one account, or of all if that is "".
// It also forgets how its reads travelled. A wait that the site asked for stays.
func (m *Manager) Resume(ctx context.Context, name, account string) error {
	site, err := m.home.Sites.Load(name)
	if err != nil {
		return err
	}
	for _, origin := range install.Origins(site.Spec) {
		u, _ := address.Parse(origin) // the definition was validated
		if err := m.home.Net.Gate.Unblock(ctx, u); err != nil {
			return err
		}
	}
	return m.home.Net.Forget(ctx, name, account)
}

// Logout deletes an account's stored secrets, and returns their names. Its variables
// may then go to a new origin.
func (m *Manager) Logout(ctx context.Context, name, account string) ([]string, error) {
	if account == "" {
		account = types.DefaultAccount
	}
	if err := spec.CheckAccount(account); err != nil {
		return nil, err
	}
	accounts, err := m.home.Vault.Accounts(ctx, name)
	if err != nil {
		return nil, err
	}
	variables, err := m.home.Vault.UnbindVariables(ctx, name, account)
	if err != nil {
		return nil, err
	}
	isKnown := len(accounts) > 0 || len(variables) > 0
	if err := m.home.Sites.Require(name); name == "" || err != nil && !isKnown {
		return nil, err
	}
	var secrets []string
	for _, a := range accounts {
		if a.ID == account {
			secrets = a.Secrets
		}
	}
	if err := m.home.Vault.Delete(ctx, name, account); err != nil {
		return nil, err
	}
	return secrets, m.home.Reset(ctx, name, account)
}
