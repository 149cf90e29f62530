// Package vault keeps the secrets that itda signs in with.
//
// Start with [Open], then [Vault.Put] and [Vault.Get]. Short secrets live in the
// system's [Keyring] and the rest in the encrypted file vault.sealed; nothing is
// ever written in the clear. itda.db lists their names, so asking for a secret
// that was never stored touches neither place.
//
// This package links no keyring: package keyring provides the system's.
package vault

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"path"
	"path/filepath"
	"strings"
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
	// Passphrase, or else the contents of PassphraseFile, opens the file store.
	Passphrase, PassphraseFile string
	// Keyring is nil in a program that links none.
	Keyring Keyring
}

// A Key names one secret of one account.
type Key struct{ Site, Account, Name string }

// Variable returns the name of the environment variable that supplies k.
func (k Key) Variable() string {
	name := strings.Join([]string{"ITDA_SECRET", k.Site, k.Account, k.Name}, "__")
	return strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(name))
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

	sealedAs string // the checksum of vault.sealed when it was read from there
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
	sealed  *sealedFile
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
	if err := db.Migrate("vault", schema); err != nil {
		return nil, err
	}
	ring := explained{c.Keyring}
	return &Vault{db: db, config: c, keyring: ring, sealed: &sealedFile{
		path:       filepath.Join(db.Home(), FileName),
		keyring:    ring,
		passphrase: &passphrase{text: strings.TrimSpace(c.Passphrase), file: c.PassphraseFile},
		forFile:    c.Store == StoreFile,
	}}, nil
}

// Get returns the secret at k, and whether there is one. Its variable wins over
// any store.
func (v *Vault) Get(ctx context.Context, k Key) (Secret, bool, error) {
	if secret, isSet := v.variable(k); isSet {
		return secret, true, nil
	}
	if v.config.Store == StoreEnv || !k.complete() {
		return Secret{}, false, nil
	}
	if listed, err := v.list(ctx, k); len(listed) == 0 {
		return Secret{}, false, err
	}
	unlock, err := v.lock(ctx, (*flock.Flock).TryRLockContext)
	if err != nil {
		return Secret{}, false, err
	}
	defer unlock()
	listed, err := v.list(ctx, k) // again: a sign-in may have held the lock
	if len(listed) == 0 {
		return Secret{}, false, err
	}
	return v.read(ctx, listed[0])
}

func (v *Vault) read(ctx context.Context, e entry) (Secret, bool, error) {
	data, found, err := v.placeOf(e).Get(ctx, e.id)
	if !found {
		return Secret{}, false, err
	}
	var r record
	if json.Unmarshal(data, &r) != nil || len(r.Value) == 0 {
		return Secret{}, false, types.Errorf(types.IdentityUnavailable, "the stored secret %s is not as itda wrote it", e.id).
			Fix("sign in again: %s", remedy.Login(e.Site, e.Account))
	}
	return v.secretOf(e, string(r.Value), r.Scope, r.User), true, nil
}

// secretOf must be called with the vault's lock held.
func (v *Vault) secretOf(e entry, value, scope, user string) Secret {
	s := Secret{
		Value: value, Scope: scope, User: user, Expires: e.expires,
		Revision: v.db.Digest(e.id, value), Login: v.db.Digest(e.id),
	}
	if e.sealed {
		s.sealedAs = v.sealed.checksum()
	}
	return s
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

// Put stores s at k, and gives the account a label unless that is "". If it
// fails, the secret that was there stays.
func (v *Vault) Put(ctx context.Context, k Key, label string, s Secret) error {
	if err := admit(k, s); err != nil {
		return err
	}
	if v.config.Store == StoreEnv {
		return variablesOnly(k.Variable())
	}
	unlock, err := v.lock(ctx, (*flock.Flock).TryLockContext)
	if err != nil {
		return err
	}
	defer unlock()
	chosen, err := v.store()
	if err != nil {
		return err
	}
	replaced, err := v.list(ctx, k)
	if err != nil {
		return err
	}
	// Each login gets an entry of its own, and the list then switches to it in one
	// step. The random part also keeps data directories apart in one keyring.
	e := entry{
		Key: k, label: label, expires: s.Expires,
		id:     path.Join(service, k.Site, k.Account, k.Name, rand.Text()),
		sealed: chosen == StoreFile || k.Name == spec.SessionSecret || len(s.Value) > keyringLimit,
	}
	if err := v.write(ctx, e, s); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	if err = v.enter(ctx, e); err != nil {
		replaced = []entry{e}
	}
	for _, unlisted := range replaced {
		_ = v.placeOf(unlisted).Remove(ctx, unlisted.id) // if it stays, nothing leads to it
	}
	return err
}

// Update gives the stored secret at k to renew, and stores what that returns. The
// vault is locked meanwhile, so of two processes that renew one token, the second
// sees the first one's result. renew must not use the vault; see [Vault.Hold].
//
// It returns the secret as it now is. If none is stored, as after a logout or with
// a variable, renew is not called and found is false.
func (v *Vault) Update(ctx context.Context, k Key, renew func(Secret) (Secret, error)) (s Secret, found bool, err error) {
	if _, isVariable := v.variable(k); isVariable || v.config.Store == StoreEnv || !k.complete() {
		return Secret{}, false, nil
	}
	unlock, err := v.lock(ctx, (*flock.Flock).TryLockContext)
	if err != nil {
		return Secret{}, false, err
	}
	defer unlock()
	listed, err := v.list(ctx, k)
	if len(listed) == 0 {
		return Secret{}, false, err
	}
	e := listed[0]
	old, found, err := v.read(ctx, e)
	if !found {
		return Secret{}, false, err
	}
	s, err = renew(old)
	if err != nil || s.Value == old.Value {
		return old, true, err
	}
	if err := admit(k, s); err != nil {
		return old, true, err
	}
	ctx = context.WithoutCancel(ctx) // the site may have ended the old secret already
	s.Scope, s.User, e.expires = old.Scope, old.User, s.Expires
	e.sealed = e.sealed || len(s.Value) > keyringLimit
	if err := v.write(ctx, e, s); err != nil {
		return old, true, err
	}
	if err := v.enter(ctx, e); err != nil {
		return old, true, err
	}
	if e.sealed != listed[0].sealed {
		_ = v.keyring.Remove(ctx, e.id) // it has outgrown the keyring
	}
	return v.secretOf(e, s.Value, s.Scope, s.User), true, nil
}

func (v *Vault) write(ctx context.Context, e entry, s Secret) error {
	data, _ := json.Marshal(record{Value: []byte(s.Value), Scope: s.Scope, User: s.User}) // cannot fail
	return v.placeOf(e).Set(ctx, e.id, data)
}

func admit(k Key, s Secret) error {
	switch {
	case !k.complete():
		return types.Errorf(types.BadRequest, "%q cannot name a secret", k.Site+"/"+k.Account+"/"+k.Name).
			Fix("name the site and the account in lower-case letters, digits and -, starting with a letter")
	case s.Value == "":
		return types.Errorf(types.BadRequest, "the secret is empty").
			Fix("%s again and give one", remedy.Login(k.Site, k.Account))
	case len(s.Value) > secretLimit:
		return types.Errorf(types.BadRequest, "the secret is larger than 1 MiB").Fix("give the key or token alone")
	}
	return nil
}

// Delete removes the secrets of an account, or of all the site's accounts if
// that is "". A secret that cannot be removed stays listed.
func (v *Vault) Delete(ctx context.Context, site, account string) error {
	if site == "" {
		return types.Errorf(types.BadRequest, "no site was named").Fix("see `itda accounts`")
	}
	unlock, err := v.lock(ctx, (*flock.Flock).TryLockContext)
	if err != nil {
		return err
	}
	defer unlock()
	listed, err := v.list(ctx, Key{Site: site, Account: account})
	if err != nil {
		return err
	}
	for _, e := range listed {
		if err := v.placeOf(e).Remove(ctx, e.id); err != nil {
			return err
		}
		if err := v.strike(context.WithoutCancel(ctx), e); err != nil {
			return err
		}
	}
	return nil
}

func (v *Vault) placeOf(e entry) Keyring {
	if e.sealed {
		return v.sealed
	}
	return v.keyring
}

// lock waits for the vault's lock, which try takes shared or exclusive.
func (v *Vault) lock(ctx context.Context, try func(*flock.Flock, context.Context, time.Duration) (bool, error)) (unlock func(), err error) {
	lock := flock.New(v.db.LockPath("vault"))
	if _, err := try(lock, ctx, 5*time.Millisecond); err != nil {
		return nil, v.db.Failure(err)
	}
	return func() { _ = lock.Close() }, nil
}
