package vault

import (
	"context"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/store"
)

// Variable returns the name of the environment variable that supplies k.
func (k Key) Variable() string {
	name := strings.Join([]string{"ITDA_SECRET", k.Site, k.Account, k.Name}, "__")
	return strings.ToUpper(underscores.Replace(name))
}

var underscores = strings.NewReplacer("-", "_", ".", "_")

// variable returns the secret that k's variable holds, if it is set.
func (v *Vault) variable(k Key) (Secret, bool) {
	variable := k.Variable()
	value := v.getenv(variable)
	if value == "" {
		return Secret{}, false
	}
	revision := v.db.Digest(variable, value)
	return Secret{Value: value, Revision: revision, Login: revision, FromEnv: true}, true
}

func (v *Vault) getenv(variable string) string {
	if v.config.Getenv == nil {
		return ""
	}
	return strings.TrimSpace(v.config.Getenv(variable))
}

// inVariables returns the values of the variables of k's site other than k's own, by
// name. Without an Environ, it can only try names for k's account and the default one.
func (v *Vault) inVariables(k Key, names []string) map[string][]string {
	var keys []Key
	for _, name := range names {
		keys = append(keys, Key{k.Site, k.Account, name}, Key{k.Site, types.DefaultAccount, name})
	}
	prefix := strings.TrimSuffix(Key{Site: k.Site}.Variable(), "__")
	for _, setting := range v.config.Environ {
		variable, _, _ := strings.Cut(setting, "=")
		if rest, ok := strings.CutPrefix(variable, prefix); ok {
			account, name, _ := strings.Cut(strings.ToLower(rest), "__")
			other := Key{k.Site, account, name}
			for _, declared := range names { // a variable spells - and . as _
				if (Key{k.Site, account, declared}).Variable() == variable {
					other.Name = declared
				}
			}
			keys = append(keys, other)
		}
	}
	values, own := map[string][]string{}, k.Variable()
	for _, other := range keys {
		variable := other.Variable()
		if value := v.getenv(variable); value != "" && variable != own {
			values[other.Name] = append(values[other.Name], value)
		}
	}
	return values
}

// BindVariable returns the scopes that k's variable may go to. A variable cannot say
// whom it is for, so these are the scopes given at its first use.
func (v *Vault) BindVariable(ctx context.Context, k Key, scopes []string) ([]string, error) {
	for {
		bound, err := store.Rows(ctx, v.db, oneColumn,
			`SELECT scopes FROM secret_variables WHERE variable = ?`, k.Variable())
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
