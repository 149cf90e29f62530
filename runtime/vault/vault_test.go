package vault_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/store"
)

var (
	apiKey  = vault.Key{Site: "board", Account: "default", Name: "api-key"}
	session = vault.Key{Site: "board", Account: "default", Name: "session"}

	fileStore = vault.Config{Store: "file", Passphrase: "correct horse"}
)

// A ring is a keyring in memory.
type ring struct {
	sync.Mutex
	items  map[string][]byte
	gets   int
	locked error
	blind  bool // says "not found", as a Keychain does when access is denied
}

func newRing() *ring { return &ring{items: map[string][]byte{}} }

func (r *ring) Get(_ context.Context, name string) ([]byte, bool, error) {
	r.Lock()
	defer r.Unlock()
	r.gets++
	if r.blind {
		return nil, false, nil
	}
	value, found := r.items[name]
	return value, found, r.locked
}

func (r *ring) Set(_ context.Context, name string, value []byte) error {
	r.Lock()
	defer r.Unlock()
	if r.locked == nil {
		r.items[name] = value
	}
	return r.locked
}

func (r *ring) Remove(_ context.Context, name string) error {
	r.Lock()
	defer r.Unlock()
	if r.locked == nil {
		delete(r.items, name)
	}
	return r.locked
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openDB(t testing.TB, home string) *store.DB {
	db, err := store.Open(home)
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func open(t testing.TB, home string, c vault.Config) *vault.Vault {
	v, err := vault.Open(openDB(t, home), c)
	must(t, err)
	return v
}

func put(t testing.TB, v *vault.Vault, k vault.Key, value string) {
	t.Helper()
	must(t, v.Put(t.Context(), k, "", vault.Secret{Value: value}))
}

// holds checks the value at k; "" means none.
func holds(t *testing.T, v *vault.Vault, k vault.Key, want string) vault.Secret {
	t.Helper()
	s, found, err := v.Get(t.Context(), k)
	if s.Value != want || found != (want != "") || err != nil {
		t.Errorf("Get(%v) = %.40q, %v, %v; want %.40q", k, s.Value, found, err, want)
	}
	return s
}

func refused(t *testing.T, err error, code types.Code, words ...string) {
	t.Helper()
	if types.CodeOf(err) != code {
		t.Fatalf("got %v, want %s", err, code)
	}
	for _, word := range words {
		if e := types.AsError(err); !strings.Contains(e.Message+e.Remedy, word) {
			t.Errorf("%q (%q) does not mention %q", e.Message, e.Remedy, word)
		}
	}
}

func sealed(home string) string {
	data, _ := os.ReadFile(filepath.Join(home, vault.FileName))
	return string(data)
}

func ExampleKey_Variable() {
	fmt.Println(vault.Key{Site: "crates-io", Account: "default", Name: "api-key"}.Variable())
	// Output: ITDA_SECRET__CRATES_IO__DEFAULT__API_KEY
}

func TestEachSecretGoesToItsPlace(t *testing.T) {
	for _, c := range []struct {
		name, store string
		key         vault.Key
		size        int
		sealed      bool
	}{
		{"longest short key", "", apiKey, 1024, false},
		{"shortest long key", "", apiKey, 1025, true},
		{"session", "keyring", session, 20, true},
		{"file store", " File ", apiKey, 20, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			home, r := t.TempDir(), newRing()
			config := vault.Config{Store: c.store, Keyring: r, Passphrase: "correct horse"}
			want := vault.Secret{
				Value: ("canary\xff\x00" + strings.Repeat("x", c.size))[:c.size],
				Scope: "https://canary.example", Expires: time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC),
			}
			must(t, open(t, home, config).Put(t.Context(), c.key, "", want))

			v := open(t, home, config)
			got := holds(t, v, c.key, want.Value)
			if got.Scope != want.Scope || !got.Expires.Equal(want.Expires) || got.FromEnv {
				t.Errorf("got scope %q, expiry %v", got.Scope, got.Expires)
			}
			if (sealed(home) != "") != c.sealed {
				t.Errorf("sealed: want %v", c.sealed)
			}
			must(t, filepath.WalkDir(home, func(path string, d fs.DirEntry, err error) error {
				data, _ := os.ReadFile(path)
				if strings.Contains(string(data), "canary") || strings.Contains(string(data), "Y2FuYXJ5") {
					t.Errorf("%s holds the secret or its scope", path)
				}
				if info, _ := d.Info(); runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
					t.Errorf("%s has mode %v", path, info.Mode())
				}
				return err
			}))
			must(t, v.Check(t.Context()))
			must(t, v.Ready(t.Context()))
			must(t, v.Delete(t.Context(), "board", ""))
			holds(t, v, c.key, "")
			if len(r.items) != 0 {
				t.Errorf("the keyring still holds %d entries", len(r.items))
			}
		})
	}
}

func TestANewLoginReplacesTheOld(t *testing.T) {
	home, r := t.TempDir(), newRing()
	v := open(t, home, vault.Config{Keyring: r})
	seen := map[string]bool{}
	for _, value := range []string{"short", "short", strings.Repeat("long", 300), "short"} {
		put(t, v, apiKey, value)
		revision := holds(t, v, apiKey, value).Revision
		if seen[revision] || holds(t, v, apiKey, value).Revision != revision {
			t.Error("a revision must last exactly as long as its login")
		}
		seen[revision] = true
		if len(r.items) != 1 || (sealed(home) != "") != (len(value) > 1024) {
			t.Errorf("an old secret stays: %d keyring entries", len(r.items))
		}
	}
}

func TestAVariableWins(t *testing.T) {
	home, r, env := t.TempDir(), newRing(), map[string]string{}
	config := vault.Config{Keyring: r, Getenv: func(name string) string { return env[name] }}
	v := open(t, home, config)
	put(t, v, apiKey, "stored")
	env[apiKey.Variable()] = " \n"
	holds(t, v, apiKey, "stored")
	env[apiKey.Variable()] = " given\r\n"
	first := holds(t, v, apiKey, "given")
	env[apiKey.Variable()] = "other"
	if second := holds(t, v, apiKey, "other"); !first.FromEnv || first.Revision == second.Revision {
		t.Errorf("got %+v, then %+v", first, second)
	}

	config.Store = "env"
	v = open(t, home, config)
	holds(t, v, apiKey, "other")
	clear(env)
	holds(t, v, apiKey, "")
	refused(t, v.Put(t.Context(), apiKey, "", vault.Secret{Value: "x"}), types.IdentityUnavailable, apiKey.Variable())
	refused(t, v.Ready(t.Context()), types.IdentityUnavailable, "ITDA_SECRET__")
}

func TestWithoutAKeyring(t *testing.T) {
	v, ctx := open(t, t.TempDir(), vault.Config{}), t.Context()
	holds(t, v, apiKey, "")
	must(t, errors.Join(v.Check(ctx), v.Delete(ctx, "board", "")))
	for _, err := range []error{v.Ready(ctx), v.Put(ctx, session, "", vault.Secret{Value: "x"})} {
		refused(t, err, types.IdentityUnavailable, "ITDA_SECRET_STORE=file", "ITDA_SECRET_STORE=env")
	}
}

func TestAccounts(t *testing.T) {
	r, ctx := newRing(), t.Context()
	v := open(t, t.TempDir(), vault.Config{Keyring: r})
	ends := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	must(t, v.Put(ctx, session, "Work", vault.Secret{Value: "a", Expires: ends}))
	put(t, v, apiKey, "b")
	put(t, v, vault.Key{Site: "board", Account: "bot", Name: "api-key"}, "c")
	put(t, v, vault.Key{Site: "wiki", Account: "bot", Name: "api-key"}, "d")
	want := []vault.Account{
		{Site: "board", ID: "bot", Secrets: []string{"api-key"}},
		{Site: "board", ID: "default", Label: "Work", Secrets: []string{"api-key", "session"}, Expires: ends},
		{Site: "wiki", ID: "bot", Secrets: []string{"api-key"}},
	}
	lists := func(site string, want []vault.Account) {
		t.Helper()
		got, err := v.Accounts(ctx, site)
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Error(diff, err)
		}
	}
	r.locked = errors.New("locked")
	refused(t, v.Delete(ctx, "board", "bot"), types.IdentityUnavailable)
	lists("", want)
	lists("wiki", want[2:])
	r.locked = nil
	must(t, v.Delete(ctx, "board", "bot"))
	lists("", want[1:])
}

func TestDataDirectoriesShareAKeyring(t *testing.T) {
	config := vault.Config{Keyring: newRing()}
	a, b := open(t, t.TempDir(), config), open(t, t.TempDir(), config)
	for _, k := range []vault.Key{apiKey, session} {
		put(t, a, k, "a")
		put(t, b, k, "b")
	}
	must(t, b.Delete(t.Context(), "board", ""))
	holds(t, a, apiKey, "a")
	holds(t, a, session, "a")
}

func TestSignInsAtOnce(t *testing.T) {
	home, config := t.TempDir(), vault.Config{Keyring: newRing()}
	own := func(i int) vault.Key {
		return vault.Key{Site: "board", Account: fmt.Sprint("user", i), Name: "session"}
	}
	var wg sync.WaitGroup
	for i := range 8 {
		v := open(t, home, config)
		wg.Go(func() {
			for _, k := range []vault.Key{own(i), session} {
				if err := v.Put(t.Context(), k, "", vault.Secret{Value: k.Account}); err != nil {
					t.Error(err)
				}
				holds(t, v, k, k.Account)
			}
		})
	}
	wg.Wait()
	v := open(t, home, config)
	for i := range 8 {
		holds(t, v, own(i), own(i).Account)
	}
}

func TestBadInput(t *testing.T) {
	_, err := vault.Open(openDB(t, t.TempDir()), vault.Config{Store: "plain"})
	refused(t, err, types.BadRequest, "keyring, env or file")
	v, ctx := open(t, t.TempDir(), vault.Config{Keyring: newRing()}), t.Context()
	put(t, v, apiKey, "kept")
	for _, err := range []error{
		v.Put(ctx, apiKey, "", vault.Secret{}),
		v.Put(ctx, apiKey, "", vault.Secret{Value: strings.Repeat("x", 1<<20+1)}),
		v.Put(ctx, vault.Key{Site: "board", Account: "../x", Name: "session"}, "", vault.Secret{Value: "x"}),
		v.Delete(ctx, "", ""),
	} {
		refused(t, err, types.BadRequest)
	}
	holds(t, v, apiKey, "kept")
	holds(t, v, vault.Key{Site: "board", Name: "api-key"}, "")
}

func BenchmarkOpenAndGet(b *testing.B) {
	db := openDB(b, b.TempDir())
	put(b, open(b, db.Home(), fileStore), apiKey, "x")
	for name, k := range map[string]vault.Key{"never stored": session, "file store": apiKey} {
		b.Run(name, func(b *testing.B) {
			db := openDB(b, db.Home())
			for b.Loop() {
				v, err := vault.Open(db, fileStore)
				must(b, err)
				_, _, err = v.Get(b.Context(), k)
				must(b, err)
			}
		})
	}
}
