package vault_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/types"
)

// moved returns a new data directory with only these files of home.
func moved(t *testing.T, home string, files ...string) string {
	t.Helper()
	other := t.TempDir()
	for _, file := range files {
		data, err := os.ReadFile(filepath.Join(home, file))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(other, file), data, 0o600))
	}
	return other
}

func TestSignInsOutliveTheDatabase(t *testing.T) {
	home, r := t.TempDir(), newRing()
	v := open(t, home, vault.Config{Keyring: r})
	put(t, v, apiKey, "key")
	put(t, v, session, "cookie")

	home = moved(t, home, vault.ListName, vault.FileName)
	v = open(t, home, vault.Config{Keyring: r})
	holds(t, v, apiKey, "key")
	holds(t, v, session, "cookie")
	must(t, v.Check(t.Context()))
	must(t, v.Delete(t.Context(), "board", "default"))
	if len(r.items) > 0 || sealed(home) != "" {
		t.Errorf("a logout left %d keyring entries, and a vault of %d bytes", len(r.items), len(sealed(home)))
	}
}

func TestTheSealedFileStandsInForALostList(t *testing.T) {
	home := t.TempDir()
	put(t, open(t, home, fileStore), apiKey, "key")

	home = moved(t, home, vault.FileName)
	refused(t, open(t, home, vault.Config{}).Delete(t.Context(), "board", ""), types.IdentityUnavailable, "passphrase")
	v := open(t, home, fileStore)
	holds(t, v, apiKey, "key")
	must(t, v.Delete(t.Context(), "board", ""))
	holds(t, open(t, moved(t, home, vault.FileName), fileStore), apiKey, "")
}

func TestASealedSecretThatIsNotListedIsReportedAndRemoved(t *testing.T) {
	home, other := t.TempDir(), vault.Key{Site: "wiki", Account: "default", Name: "api-key"}
	v := open(t, home, fileStore)
	put(t, v, other, "kept")
	older := moved(t, home, vault.ListName)
	put(t, v, apiKey, "stray")
	must(t, os.Rename(filepath.Join(older, vault.ListName), filepath.Join(home, vault.ListName)))

	refused(t, v.Check(t.Context()), types.DataInvalid, "board/default", "logout")
	must(t, v.Delete(t.Context(), "board", "default"))
	must(t, v.Check(t.Context()))
	holds(t, v, other, "kept")
}

// A dyingRing ends its caller as a kill would, once it has been written to so many times.
type dyingRing struct {
	*ring
	writes int
}

func (r *dyingRing) wrote() {
	if r.writes--; r.writes == 0 {
		panic("killed")
	}
}

func (r *dyingRing) Set(ctx context.Context, name string, value []byte) error {
	defer r.wrote()
	return r.ring.Set(ctx, name, value)
}

func (r *dyingRing) Remove(ctx context.Context, name string) error {
	r.wrote()
	return r.ring.Remove(ctx, name)
}

func TestALogoutRemovesWhatAKilledLoginLeft(t *testing.T) {
	for writes, survivor := range map[int]string{1: "old", 2: "new"} {
		home, r := t.TempDir(), newRing()
		v := open(t, home, vault.Config{Keyring: r})
		put(t, v, apiKey, "old")
		func() {
			defer func() { _ = recover() }()
			put(t, open(t, home, vault.Config{Keyring: &dyingRing{r, writes}}), apiKey, "new")
			t.Error("the login was not killed")
		}()
		holds(t, v, apiKey, survivor)
		halfWritten, setAside := filepath.Join(home, vault.FileName+"2718281828"), filepath.Join(home, vault.FileName+".old")
		must(t, os.WriteFile(halfWritten, []byte("a copy"), 0o600))
		must(t, os.WriteFile(setAside, []byte("the person's"), 0o600))

		must(t, v.Delete(t.Context(), "board", "default"))
		left, _ := filepath.Glob(filepath.Join(home, vault.FileName+"*"))
		if len(r.items) > 0 || len(left) != 1 || left[0] != setAside {
			t.Errorf("killed at write %d, it left %d keyring entries and %q", writes, len(r.items), left)
		}
	}
}

func TestALoginThatCouldNotStoreDoesNotHoldUpALogout(t *testing.T) {
	v := open(t, t.TempDir(), vault.Config{})
	refused(t, v.Put(t.Context(), apiKey, "", vault.Secret{Value: "x"}), types.IdentityUnavailable)
	must(t, v.Delete(t.Context(), "board", ""))
}

func TestAListedKeyThatDoesNotComeIsNoReasonToGoWithout(t *testing.T) {
	r := newRing()
	v := open(t, t.TempDir(), vault.Config{Keyring: r})
	put(t, v, apiKey, "key")
	r.blind = true
	_, _, err := v.Get(t.Context(), apiKey)
	refused(t, err, types.IdentityUnavailable, "board/default")
}

func TestTheListInTheDatabaseIsTakenOver(t *testing.T) {
	home, r := t.TempDir(), newRing()
	config := vault.Config{Keyring: r}
	open(t, home, config)
	r.items["itda/board/default/api-key/A"] = []byte(`{"value": "a2V5"}`)
	must(t, openDB(t, home).Do(t.Context(),
		`INSERT INTO secrets VALUES ('board', 'default', 'api-key', 'Work', 'itda/board/default/api-key/A', 0, -62135596800)`))
	open(t, home, config)

	v := open(t, moved(t, home, vault.ListName), config)
	accounts, err := v.Accounts(t.Context(), "")
	if holds(t, v, apiKey, "key"); err != nil || len(accounts) != 1 || accounts[0].Label != "Work" || !accounts[0].Expires.IsZero() {
		t.Errorf("the accounts are %+v, %v", accounts, err)
	}
}
