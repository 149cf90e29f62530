package vault_test

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/itda-go/itda/runtime/vault"
)

func appending(suffix string) func(vault.Secret) (vault.Secret, error) {
	return func(s vault.Secret) (vault.Secret, error) { return vault.Secret{Value: s.Value + suffix}, nil }
}

func TestEachUpdateSeesTheOneBefore(t *testing.T) {
	home, config := t.TempDir(), vault.Config{Keyring: newRing()}
	v := open(t, home, config)
	must(t, v.Put(t.Context(), session, "", vault.Secret{Value: "v", Scope: "board.example"}))
	before := holds(t, v, session, "v")
	var group sync.WaitGroup
	for range 6 {
		other := open(t, home, config)
		group.Go(func() {
			if _, found, err := other.Update(t.Context(), session, appending("+")); !found || err != nil {
				t.Errorf("Update found %t, %v", found, err)
			}
		})
	}
	group.Wait()
	after := holds(t, v, session, "v++++++")
	if after.Login != before.Login || after.Scope != before.Scope || after.Revision == before.Revision {
		t.Errorf("%+v became %+v", before, after)
	}
	put(t, v, session, "v")
	if holds(t, v, session, "v").Login == before.Login {
		t.Error("a new login is taken for the old one")
	}
}

func TestAnUpdateMayOutgrowTheKeyring(t *testing.T) {
	ring := newRing()
	v := open(t, t.TempDir(), vault.Config{Keyring: ring})
	put(t, v, apiKey, "k")
	long := strings.Repeat("x", 2000)
	_, _, err := v.Update(t.Context(), apiKey, appending(long))
	must(t, err)
	holds(t, v, apiKey, "k"+long)
	must(t, v.Delete(t.Context(), apiKey.Site, ""))
	if len(ring.items) > 0 {
		t.Errorf("the keyring keeps %d entries", len(ring.items))
	}
}

func TestAnUpdateThatFailsOrFindsNothingStoresNothing(t *testing.T) {
	v := open(t, t.TempDir(), vault.Config{Keyring: newRing()})
	if _, found, err := v.Update(t.Context(), apiKey, appending("+")); found || err != nil {
		t.Errorf("Update found %t, %v", found, err)
	}
	holds(t, v, apiKey, "")
	put(t, v, apiKey, "k")
	refusal := errors.New("refused")
	_, _, err := v.Update(t.Context(), apiKey, func(vault.Secret) (vault.Secret, error) { return vault.Secret{Value: "x"}, refusal })
	if !errors.Is(err, refusal) {
		t.Errorf("got %v", err)
	}
	holds(t, v, apiKey, "k")
}
