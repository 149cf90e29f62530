package vault_test

import (
	"testing"

	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/types/spec"
)

func TestAServerAsksTheKeyringOnceAndSeesWhatOthersDo(t *testing.T) {
	for _, name := range []string{"api-key", spec.SessionSecret} {
		t.Run(name, func(t *testing.T) {
			home, keyring := t.TempDir(), newRing()
			server := open(t, home, vault.Config{Keyring: keyring})
			terminal := open(t, home, vault.Config{Keyring: keyring})
			k := vault.Key{Site: "board", Account: "me", Name: name}

			put(t, terminal, k, "first")
			before := keyring.gets
			for range 3 {
				holds(t, server, k, "first")
			}
			if asked := keyring.gets - before; asked != 1 {
				t.Errorf("three reads asked the keyring %d times", asked)
			}

			put(t, terminal, k, "second")
			holds(t, server, k, "second")
			for _, renewed := range []string{"third", "fourth"} {
				_, _, err := terminal.Update(t.Context(), k, func(s vault.Secret) (vault.Secret, error) {
					s.Value = renewed
					return s, nil
				})
				must(t, err)
				holds(t, server, k, renewed)
				holds(t, terminal, k, renewed)
			}
			must(t, terminal.Delete(t.Context(), k.Site, k.Account))
			holds(t, server, k, "")
		})
	}
}
