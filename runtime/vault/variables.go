package vault

import (
	"context"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/store"
)

// Variable returns the name of the environment variable that supplies k.
func (k Key) Variable() string {
	name := strings.Join([]string{"ITDA_SECRET", k.Site, k.Account, k.Name}, "__")
	return strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(name))
}

// variable returns the secret that k's variable holds, if it is set.
func (v *Vault) variable(k Key) (Secret, bool) {
	if v.config.Getenv == nil {
		return Secret{}, false
	}
	value := strings.TrimSpace(v.config.Getenv(k.Variable()))
	if value == "" {
		return Secret{}, false
	}
	revision := v.db.Digest(k.Variable(), value)
	return Secret{Value: value, Revision: revision, Login: revision, FromEnv: true}, true
}

// accountsInVariables returns the accounts that may have a variable for k's site.
func (v *Vault) accountsInVariables(k Key) []string {
	accounts := []string{k.Account, types.DefaultAccount}
	prefix := strings.TrimSuffix(Key{Site: k.Site}.Variable(), "__")
	for _, setting := range v.config.Environ {
		if rest, ok := strings.CutPrefix(setting, prefix); ok {
			account, _, _ := strings.Cut(rest, "__")
			accounts = append(accounts, strings.ToLower(account))
		}
	}
	slices.Sort(accounts)
	return slices.Compact(accounts)
}

// BindVariable returns the scopes that k's variable may go to. A variable cannot say
// whom it is for, so these are the scopes given at its first use.
func (v *Vault) BindVariable(ctx context.Context, k Key, scopes []string) ([]string, error) {
	for {
		bound, err := store.Rows(ctx, v.db, oneColumn, `SELECT scopes FROM secret_variables WHERE variable = ?`, k.Variable())
		if err != nil {
			return nil, err
		}
		if len(bound) > 0 {
			return strings.Fields(bound[0]), nil
		}
		err = v.db.Do(ctx, `INSERT OR IGNORE INTO secret_variables VALUES (?, ?, ?, ?)`,
			k.Site, k.Account, k.Variable(), strings.Join(scopes, " "))
		if err != nil {
			return nil, err
		}
	}
}

// UnbindVariables lets the variables of an account be bound anew, and returns their names.
func (v *Vault) UnbindVariables(ctx context.Context, site, account string) ([]string, error) {
	return store.Rows(ctx, v.db, oneColumn,
		`DELETE FROM secret_variables WHERE site = ? AND account = ? RETURNING variable`, site, account)
}

func oneColumn(s *string) []any { return []any{s} }
