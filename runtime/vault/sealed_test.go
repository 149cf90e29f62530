package vault_test

import (
	"crypto/sha256"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/types"
)

// shut checks that every use of the session fails, and leaves the file alone.
func shut(t *testing.T, home string, v *vault.Vault, words ...string) {
	t.Helper()
	before, ctx := sealed(home), t.Context()
	_, _, err := v.Get(ctx, session)
	for _, err := range []error{err, v.Put(ctx, session, "", vault.Secret{Value: "new"}), v.Delete(ctx, "board", ""), v.Ready(ctx), v.Check(ctx)} {
		refused(t, err, types.IdentityUnavailable, words...)
	}
	if _, err := os.Stat(filepath.Join(home, vault.FileName)); err != nil || sealed(home) != before {
		t.Error("vault.sealed changed")
	}
}

func TestNoNewKeyWhileAVaultExists(t *testing.T) {
	home, r := t.TempDir(), newRing()
	v := open(t, home, vault.Config{Keyring: r})
	put(t, v, session, "old")
	r.locked = errors.New("it is locked")
	shut(t, home, v, "it is locked")
	r.locked, r.blind = nil, true
	shut(t, home, v, "did not give the key")
	r.blind = false
	holds(t, v, session, "old")
}

func TestADamagedVaultIsNamedAndKept(t *testing.T) {
	// edit changes one byte and makes the checksum agree.
	edit := func(at int) func([]byte) []byte {
		return func(b []byte) []byte {
			b = b[:len(b)-sha256.Size]
			b[at]++
			sum := sha256.Sum256(b)
			return append(b, sum[:]...)
		}
	}
	for name, c := range map[string]struct {
		damage func([]byte) []byte
		says   string
	}{
		"emptied":         {func([]byte) []byte { return nil }, "is damaged"},
		"cut short":       {func(b []byte) []byte { return b[:len(b)-1] }, "is damaged"},
		"one bit":         {func(b []byte) []byte { b[50] ^= 1; return b }, "is damaged"},
		"newer":           {edit(10), "upgrade itda"},
		"unknown keying":  {edit(11), "is damaged"},
		"edited contents": {edit(50), "move the file aside"},
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			v, file := open(t, home, vault.Config{Keyring: newRing()}), filepath.Join(home, vault.FileName)
			put(t, v, session, "old")
			must(t, os.WriteFile(file, c.damage([]byte(sealed(home))), 0o600))
			shut(t, home, v, file, c.says)

			must(t, os.Rename(file, file+".aside"))
			refused(t, v.Check(t.Context()), types.AuthRequired, "itda login board")
			put(t, v, session, "new")
			holds(t, v, session, "new")
		})
	}
}

func TestTheFileStoreIsRemembered(t *testing.T) {
	home, r := t.TempDir(), newRing()
	put(t, open(t, home, fileStore), session, "old")
	shut(t, home, open(t, home, vault.Config{Keyring: r}), "ITDA_VAULT_PASSPHRASE")
	shut(t, home, open(t, home, vault.Config{Passphrase: "wrong"}), "does not open")
	shut(t, home, open(t, home, vault.Config{PassphraseFile: filepath.Join(home, "absent")}), "ITDA_VAULT_PASSPHRASE_FILE")
	refused(t, open(t, home, vault.Config{Store: "keyring", Keyring: r}).Ready(t.Context()), types.IdentityUnavailable, "belongs to the file store")

	v := open(t, home, vault.Config{Keyring: r, Passphrase: fileStore.Passphrase})
	must(t, v.Delete(t.Context(), "board", ""))
	put(t, v, apiKey, "new")
	if len(r.items) != 0 || v.Where() != filepath.Join(home, vault.FileName)+", encrypted under your passphrase" {
		t.Errorf("secrets are in %s", v.Where())
	}
}

func TestPassphraseFilesAsPeopleSaveThem(t *testing.T) {
	home := t.TempDir()
	put(t, open(t, home, vault.Config{Store: "file", Passphrase: "a b"}), apiKey, "key")
	for _, saved := range []string{"a b", "a b\n", "\ufeffa b\r\n\r\n", "\xff\xfea\x00 \x00b\x00\r\x00\n\x00"} {
		file := filepath.Join(t.TempDir(), "passphrase")
		must(t, os.WriteFile(file, []byte(saved), 0o600))
		holds(t, open(t, home, vault.Config{PassphraseFile: file}), apiKey, "key")
	}
}

func FuzzVaultFile(f *testing.F) {
	home := f.TempDir()
	v := open(f, home, vault.Config{Keyring: newRing()})
	put(f, v, session, "kept")
	whole := sealed(home)
	f.Add([]byte(whole[:len(whole)-sha256.Size]))
	f.Add([]byte("itda-vault\x01k0123456789abcdef"))
	f.Fuzz(func(t *testing.T, body []byte) {
		sum := sha256.Sum256(body)
		must(t, os.WriteFile(filepath.Join(home, vault.FileName), append(body[:len(body):len(body)], sum[:]...), 0o600))
		if s, _, err := v.Get(t.Context(), session); (err == nil) != (sealed(home) == whole) || err == nil && s.Value != "kept" {
			t.Errorf("Get = %q, %v", s.Value, err)
		}
	})
}
