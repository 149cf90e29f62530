package vault

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"path"
	"slices"

	"github.com/gofrs/flock"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// edit gives do the list, under the vault's lock.
func (v *Vault) edit(ctx context.Context, do func(*list) error) error {
	unlock, err := v.lock(ctx, (*flock.Flock).TryLockContext)
	if err != nil {
		return err
	}
	defer unlock()
	if err := v.sealed.removeCopies(); err != nil {
		return err
	}
	l, err := v.load(ctx)
	if err != nil {
		return err
	}
	return do(l)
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
	return v.edit(ctx, func(l *list) error {
		chosen, err := v.store()
		if err != nil {
			return err
		}
		// Each login gets an entry of its own, and the list then switches to it in one
		// step. The random part also keeps data directories apart in one keyring.
		return v.replace(ctx, l, s, entry{
			Key: k, Label: label, Expires: s.Expires,
			ID:     path.Join(service, k.Site, k.Account, k.Name, rand.Text()),
			Sealed: chosen == StoreFile || k.Name == spec.SessionSecret || len(s.Value) > keyringLimit,
		})
	})
}

// replace stores s as the new entry e, and removes the one that its key had.
func (v *Vault) replace(ctx context.Context, l *list, s Secret, e entry) error {
	noted := &list{Secrets: slices.Clone(l.Secrets), Unused: append(slices.Clone(l.Unused), e)}
	if err := v.save(noted); err != nil {
		return err
	}
	err := v.write(ctx, e, s)
	ctx = context.WithoutCancel(ctx)
	if err == nil {
		noted.enter(e)
		err = v.save(noted)
	}
	if err != nil {
		// The note goes even if e cannot: a store that never worked must not hold up each logout.
		_ = v.placeOf(e).Remove(ctx, e.ID)
		_ = v.save(l)
		return err
	}
	_ = v.sweep(ctx, noted, Key{}) // what stays goes at the next login or logout
	return nil
}

// Update gives the stored secret at k to renew, and stores what that returns. The
// vault is locked meanwhile, so of two processes that renew one token, the second
// sees the first one's result. renew must not use the vault; see [Vault.Hold].
//
// It returns the secret as it now is. If none is stored, as after a logout or with
// a variable, renew is not called and found is false.
func (v *Vault) Update(
	ctx context.Context, k Key, renew func(Secret) (Secret, error),
) (now Secret, found bool, err error) {
	if _, isVariable := v.variable(k); isVariable || v.config.Store == StoreEnv || !k.complete() {
		return Secret{}, false, nil
	}
	err = v.edit(ctx, func(l *list) error {
		listed := l.find(k)
		if len(listed) == 0 {
			return nil
		}
		if now, found, err = v.read(ctx, listed[0]); !found {
			return err
		}
		renewed, err := renew(now)
		if err != nil || renewed.Value == now.Value {
			return err
		}
		renewed.Scope, renewed.User = now.Scope, now.User
		// The site may have ended the old secret already, so an interrupt must not lose this one.
		e, err := v.overwrite(context.WithoutCancel(ctx), l, listed[0], renewed)
		if err == nil {
			now = v.secretOf(e, renewed.Value, renewed.Scope, renewed.User)
		}
		return err
	})
	return now, found, err
}

// overwrite stores s under the id of old, and returns its entry.
func (v *Vault) overwrite(ctx context.Context, l *list, old entry, s Secret) (entry, error) {
	if err := admit(old.Key, s); err != nil {
		return old, err
	}
	e := old
	e.Expires, e.Sealed = s.Expires, old.Sealed || len(s.Value) > keyringLimit
	if e.Sealed != old.Sealed { // it has outgrown the keyring
		return e, v.replace(ctx, l, s, e)
	}
	if !e.Sealed {
		e.Renewals = v.announceRenewal(l, old)
	}
	if err := v.write(ctx, e, s); err != nil || e.Expires.Equal(old.Expires) {
		return e, err
	}
	l.enter(e)
	return e, v.save(l)
}

// announceRenewal has every process ask the keyring for e again. It comes before the
// write, so that a kill between the two leaves nobody with a token that has ended.
func (v *Vault) announceRenewal(l *list, e entry) (renewals int) {
	v.memory.clear()
	e.Renewals++
	l.enter(e)
	_ = v.save(l) // a full disk must not lose the new token
	return e.Renewals
}

func (v *Vault) write(ctx context.Context, e entry, s Secret) error {
	data, _ := json.Marshal(record{Value: []byte(s.Value), Scope: s.Scope, User: s.User}) // cannot fail
	return v.placeOf(e).Set(ctx, e.ID, data)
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

// Delete removes the secrets of an account, or of all the site's accounts if that
// is "", with any copy that a killed login left. A secret that cannot be removed
// stays listed.
func (v *Vault) Delete(ctx context.Context, site, account string) error {
	if site == "" {
		return types.Errorf(types.BadRequest, "no site was named").Fix("to see the sites, %s", remedy.Run("accounts"))
	}
	k := Key{Site: site, Account: account}
	return v.edit(ctx, func(l *list) error {
		if l.unread != nil {
			return l.unread
		}
		for _, e := range l.find(k) {
			if err := v.placeOf(e).Remove(ctx, e.ID); err != nil {
				return err
			}
			l.Secrets = slices.DeleteFunc(l.Secrets, func(other entry) bool { return other.ID == e.ID })
			if err := v.save(l); err != nil {
				return err
			}
		}
		// A keyring that is out of reach must not hold up a site that has no secret in it.
		if v.config.Store != StoreEnv {
			strays, _ := v.unlisted(ctx, l)
			l.Unused = append(l.Unused, strays...)
		}
		return v.sweep(ctx, l, k)
	})
}
