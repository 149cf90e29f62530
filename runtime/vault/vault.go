// Package vault keeps the secrets that itda signs in with.
//
// Start with [Open], then [Vault.Put] and [Vault.Get]. Short secrets live in the
// system's [Keyring] and the rest in the encrypted file vault.sealed; nothing is
// ever written in the clear. accounts.json lists their names, so asking for a
// secret that was never stored touches neither place.
//
// The keyring is asked once for each secret, and again after a login or a renewal
// in any process.
//
// This package links no keyring: package keyring provides the system's.
package vault

import (
	"context"
	"encoding/json"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/store"
)

// The stores that [Config] can name.
const (
	StoreKeyring = "keyring"
	StoreEnv     = "env"
	StoreFile    = "file"
)

const (
	keyringLimit = 1024 // Windows caps a credential at 2,560 bytes
	secretLimit  = 1 << 20
)

// Config says where secrets are kept.
type Config struct {
	// Store is ITDA_SECRET_STORE. Unset, it is "file" in a data directory that
	// has used that store, and otherwise "keyring".
	Store string
	// Getenv looks up each [Key.Variable]. It may be nil.
	Getenv func(string) string
	// Environ, as from os.Environ, shows which other accounts have a variable. It may be nil.
	Environ []string
	// Passphrase, or else the contents of PassphraseFile, opens the file store.
	Passphrase, PassphraseFile string
	// Keyring is nil in a program that links none.
	Keyring Keyring
}

// A Key names one secret of one account.
type Key struct {
	Site    string `json:"site"`
	Account string `json:"account"`
	Name    string `json:"name"`
}

func (k Key) complete() bool { return spec.IsID(k.Site) && spec.IsID(k.Account) && k.Name != "" }

// A Secret is a credential and what is known about it. [Vault.Get] sets Revision,
// Login and FromEnv; [Vault.Put] ignores them.
type Secret struct {
	Value    string
	Scope    string    // the origin or site it was given for; "" for a variable
	Expires  time.Time // zero if unknown
	Revision string    // a keyed digest that changes with the value or a new login
	Login    string    // a keyed digest that changes with a new login, but not with [Vault.Update]
	FromEnv  bool
	User     string // the name that it was signed in with, if itda asked for one
}

// A record is a secret as stored. Its scope is beside it, out of reach of
// anyone who can only edit the data directory.
type record struct {
	Value []byte `json:"value"`
	Scope string `json:"scope"`
	User  string `json:"user,omitempty"`
}

// A Vault holds one data directory's secrets. It is safe for concurrent use,
// also by several processes.
type Vault struct {
	db      *store.DB
	config  Config
	keyring Keyring
	memory  *memory
	sealed  *sealedFile

	lastRead atomic.Pointer[listFile]
}

// Open returns the vault of db's data directory. It touches neither the keyring
// nor vault.sealed.
func Open(db *store.DB, c Config) (*Vault, error) {
	switch c.Store = strings.ToLower(strings.TrimSpace(c.Store)); c.Store {
	case "", StoreKeyring, StoreEnv, StoreFile:
	default:
		return nil, types.Errorf(types.BadRequest, "ITDA_SECRET_STORE is %q, which is not a store", c.Store).
			Fix("set it to keyring, env or file, or unset it")
	}
	if err := db.Migrate("vault", migrations...); err != nil {
		return nil, err
	}
	ring := explained{c.Keyring}
	remembered := &memory{keyring: ring}
	v := &Vault{db: db, config: c, keyring: ring, memory: remembered, sealed: &sealedFile{
		path:       filepath.Join(db.Home(), FileName),
		keyring:    ring,
		memory:     remembered,
		passphrase: &passphrase{text: strings.TrimSpace(c.Passphrase), file: c.PassphraseFile},
		forFile:    c.Store == StoreFile,
	}}
	return v, v.moveList(context.Background())
}

// Get returns the secret at k, and whether there is one. Its variable wins over
// any store.
func (v *Vault) Get(ctx context.Context, k Key) (secret Secret, found bool, err error) {
	if secret, isSet := v.variable(k); isSet {
		return secret, true, nil
	}
	if !k.complete() {
		return Secret{}, false, nil
	}
	err = v.each(ctx, k, func(e entry) (err error) {
		secret, found, err = v.read(ctx, e)
		return err
	})
	return secret, found, err
}

// each visits the stored entries that k covers, while no login can replace them.
func (v *Vault) each(ctx context.Context, k Key, visit func(entry) error) error {
	if v.config.Store == StoreEnv {
		return nil
	}
	if l, err := v.load(ctx); err != nil || len(l.find(k)) == 0 {
		return err
	}
	unlock, err := v.lock(ctx, (*flock.Flock).TryRLockContext)
	if err != nil {
		return err
	}
	defer unlock()
	l, err := v.load(ctx) // again: a login may have held the lock
	if err != nil {
		return err
	}
	for _, e := range l.find(k) {
		if err := visit(e); err != nil {
			return err
		}
	}
	return nil
}

func (v *Vault) read(ctx context.Context, e entry) (Secret, bool, error) {
	data, found, err := v.fetch(ctx, e)
	if !found && err == nil && !e.Sealed { // which is also what a locked Keychain says
		err = types.Errorf(types.IdentityUnavailable, "the system keyring did not give the %s of %s/%s",
			e.Name, e.Site, e.Account).
			Fix("unlock it and allow itda to read it; if the entry is gone, %s", remedy.Login(e.Site, e.Account))
	}
	if !found {
		return Secret{}, false, err
	}
	var r record
	if json.Unmarshal(data, &r) != nil || len(r.Value) == 0 {
		return Secret{}, false, types.Errorf(types.IdentityUnavailable, "the stored secret %s is not as itda wrote it", e.ID).
			Fix("sign in again: %s", remedy.Login(e.Site, e.Account))
	}
	return v.secretOf(e, string(r.Value), r.Scope, r.User), true, nil
}

func (v *Vault) fetch(ctx context.Context, e entry) (data []byte, found bool, err error) {
	if e.Sealed {
		return v.sealed.Get(ctx, e.ID)
	}
	return v.memory.get(ctx, version{e.ID, e.Renewals})
}

func (v *Vault) secretOf(e entry, value, scope, user string) Secret {
	return Secret{
		Value: value, Scope: scope, User: user, Expires: e.Expires,
		Revision: v.db.Digest(e.ID, value), Login: v.db.Digest(e.ID),
	}
}

// Others returns the values of the secrets of k's site, by name, other than the one
// that [Vault.Get] gives for k: those of every account, stored or in a variable. names
// are those that the definition uses. It stops at the first store that does not open.
func (v *Vault) Others(ctx context.Context, k Key, names []string) (map[string][]string, error) {
	values := v.inVariables(k, names)
	_, isShadowed := v.variable(k)
	err := v.each(ctx, Key{Site: k.Site}, func(e entry) error {
		if e.Key == k && !isShadowed || e.Name == spec.CertificateSecret { // a private key is never sent
			return nil
		}
		secret, found, err := v.read(ctx, e)
		if found {
			values[e.Name] = append(values[e.Name], secret.Value)
		}
		return err
	})
	return values, err
}

func (v *Vault) placeOf(e entry) Keyring {
	if e.Sealed {
		return v.sealed
	}
	return v.keyring
}

// lock waits for the vault's lock, which try takes shared or exclusive.
func (v *Vault) lock(
	ctx context.Context, try func(*flock.Flock, context.Context, time.Duration) (bool, error),
) (unlock func(), err error) {
	lock := flock.New(v.db.LockPath("vault"))
	if _, err := try(lock, ctx, 5*time.Millisecond); err != nil {
		return nil, v.db.Failure(err)
	}
	return func() { _ = lock.Close() }, nil
}
