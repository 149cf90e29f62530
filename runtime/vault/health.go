package vault

import (
	"cmp"
	"context"
	"crypto/rand"
	"path"

	"github.com/gofrs/flock"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
)

// store returns the store that new secrets go to. A vault.sealed under a
// passphrase is how a data directory remembers the file store.
func (v *Vault) store() (string, error) {
	if v.config.Store == StoreEnv {
		return StoreEnv, nil
	}
	box, err := v.sealed.load()
	switch {
	case box == nil:
		return cmp.Or(v.config.Store, StoreKeyring), err
	case v.config.Store != "" && v.config.Store != box.store():
		return v.config.Store, types.Errorf(types.IdentityUnavailable,
			"ITDA_SECRET_STORE is %s, but %s belongs to the %s store", v.config.Store, v.sealed.path, box.store()).
			Fix("unset ITDA_SECRET_STORE; or, to change stores, move that file aside and sign in again")
	}
	return box.store(), nil
}

func variablesOnly(variable string) error {
	return types.Errorf(types.IdentityUnavailable, "ITDA_SECRET_STORE is env, so itda stores no secret").
		Fix("set %s instead, or choose the keyring or file store", variable)
}

// Ready reports whether a secret could be stored now. Ask before a person types
// a password. It may make the system ask them to unlock the keyring.
func (v *Vault) Ready(ctx context.Context) error {
	v.memory.clear()
	chosen, err := v.store()
	if err != nil {
		return err
	}
	switch chosen {
	case StoreEnv:
		return variablesOnly(Key{"<site>", "<account>", "<name>"}.Variable())
	case StoreFile:
		_, err = v.sealed.passphrase.read()
	default:
		// Only a write tells: a locked keyring still answers that a name is missing.
		probe := path.Join(service, "probe", rand.Text())
		if err = v.keyring.Set(ctx, probe, []byte("probe")); err == nil {
			err = v.keyring.Remove(context.WithoutCancel(ctx), probe)
		}
	}
	if err == nil {
		_, _, err = v.sealed.open(ctx)
	}
	return err
}

// Where says where secrets are kept, in words that follow "secrets are in".
func (v *Vault) Where() string {
	chosen, _ := v.store() // Check reports the trouble
	switch chosen {
	case StoreEnv:
		return "ITDA_SECRET__… variables only"
	case StoreFile:
		return v.sealed.path + ", encrypted under your passphrase"
	}
	return "the system keyring; sessions and long secrets are in " + v.sealed.path + ", encrypted with a key in the keyring"
}

// Check reports whether vault.sealed is whole and opens, and whether every
// stored secret can be read. With nothing stored, it needs no keyring.
func (v *Vault) Check(ctx context.Context) error {
	v.memory.clear()
	if chosen, err := v.store(); err != nil || chosen == StoreEnv {
		return err
	}
	unlock, err := v.lock(ctx, (*flock.Flock).TryRLockContext)
	if err != nil {
		return err
	}
	defer unlock()
	if _, _, err := v.sealed.open(ctx); err != nil {
		return err
	}
	l, err := v.load(ctx)
	if err != nil {
		return err
	}
	if strays, _ := v.unlisted(ctx, l); len(strays) > 0 { // the file has just opened
		e := strays[0]
		return types.Errorf(types.DataInvalid, "%s holds a %s of %s/%s that %s does not list",
			v.sealed.path, e.Name, e.Site, e.Account, ListName).
			Fix("to remove it, %s", remedy.Step{Verb: "logout", Site: e.Site}.As(e.Account))
	}
	for _, e := range l.Secrets {
		if _, found, err := v.read(ctx, e); err != nil {
			return err
		} else if !found {
			return types.Errorf(types.AuthRequired, "the %s of %s/%s is gone from where it was stored", e.Name, e.Site, e.Account).
				Fix("%s, or to forget it, %s",
					remedy.Login(e.Site, e.Account), remedy.Step{Verb: "logout", Site: e.Site}.As(e.Account))
		}
	}
	return nil
}
