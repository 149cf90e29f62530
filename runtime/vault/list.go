package vault

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

// ListName is the name of the file that lists the stored secrets. It is not part of
// itda.db, which people delete to start afresh: a keyring cannot be searched, so
// what is missing here could be neither used nor removed.
const ListName = "accounts.json"

// A list says which secrets are stored, and where. It holds no value.
type list struct {
	Secrets []entry `json:"secrets"`
	// Unused are entries to remove. One is noted here before it is written and after
	// it is replaced, so that a killed process leaves nothing unaccounted for.
	Unused []entry `json:"unused,omitempty"`

	// unread is why vault.sealed could not stand in for a list that is missing.
	unread error
}

// An entry is all that is known of a secret without opening it.
type entry struct {
	Key
	Label   string    `json:"label,omitempty"` // the account's
	ID      string    `json:"id"`              // its name in the keyring or in vault.sealed
	Sealed  bool      `json:"sealed,omitempty"`
	Expires time.Time `json:"expires,omitzero"`
	// Renewals counts the writes over its value in the keyring, which other processes remember.
	Renewals int `json:"renewals,omitempty"`
}

// covers reports whether other is k, in which "" matches anything.
func (k Key) covers(other Key) bool {
	return k.Site == "" || k.Site == other.Site &&
		(k.Account == "" || k.Account == other.Account) && (k.Name == "" || k.Name == other.Name)
}

// find returns the entries that k covers.
func (l *list) find(k Key) []entry {
	return slices.DeleteFunc(slices.Clone(l.Secrets), func(e entry) bool { return !k.covers(e.Key) })
}

func (l *list) knows(id string) bool {
	return slices.ContainsFunc(slices.Concat(l.Secrets, l.Unused), func(e entry) bool { return e.ID == id })
}

// enter makes e the secret of its key, and the one before it unused.
func (l *list) enter(e entry) {
	isSame := func(other entry) bool { return other.ID == e.ID && other.Sealed == e.Sealed }
	l.Unused = slices.DeleteFunc(append(l.Unused, l.find(e.Key)...), isSame)
	for i, other := range l.Secrets {
		if other.Site == e.Site && other.Account == e.Account {
			e.Label = cmp.Or(e.Label, other.Label)
			l.Secrets[i].Label = e.Label
		}
	}
	l.Secrets = append(slices.DeleteFunc(l.Secrets, func(other entry) bool { return other.Key == e.Key }), e)
	slices.SortFunc(l.Secrets, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.Site, b.Site), cmp.Compare(a.Account, b.Account), cmp.Compare(a.Name, b.Name))
	})
}

func (v *Vault) listPath() string { return filepath.Join(v.db.Home(), ListName) }

// load reads the list. Without one, it lists what vault.sealed holds.
func (v *Vault) load(ctx context.Context) (*list, error) {
	l, err := v.readList()
	if l != nil || err != nil {
		return l, err
	}
	l = &list{}
	if v.config.Store != StoreEnv {
		var found []entry
		found, l.unread = v.unlisted(ctx, l)
		for _, e := range found {
			l.enter(e)
		}
	}
	return l, nil
}

// readList returns nil if there is no list.
func (v *Vault) readList() (*list, error) {
	data, err := os.ReadFile(v.listPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, v.db.Failure(err)
	}
	if last := v.lastRead.Load(); last != nil && bytes.Equal(data, last.data) {
		return last.list.clone(), nil
	}
	l := &list{}
	if err := json.Unmarshal(text.FromFile(data), l); err != nil {
		return nil, types.Errorf(types.IdentityUnavailable, "%s is damaged: %w", v.listPath(), err).
			Fix("restore it from a backup, or %s", startOver)
	}
	v.memory.keepOnly(l.Secrets)
	v.lastRead.Store(&listFile{data, l})
	return l.clone(), nil
}

// A listFile spares parsing the same bytes again, as a call reads them several times.
type listFile struct {
	data []byte
	list *list
}

func (l *list) clone() *list {
	return &list{Secrets: slices.Clone(l.Secrets), Unused: slices.Clone(l.Unused)}
}

// save writes the list. Its callers hold the vault's lock.
func (v *Vault) save(l *list) error {
	data, _ := json.MarshalIndent(l, "", "  ") // strings and times always marshal
	return v.db.Failure(atomic.WriteFile(v.listPath(), bytes.NewReader(append(data, '\n'))))
}

// unlisted returns what vault.sealed holds that l does not know.
func (v *Vault) unlisted(ctx context.Context, l *list) ([]entry, error) {
	if box, err := v.sealed.load(); box == nil || box.isEmpty() {
		return nil, err
	}
	_, held, err := v.sealed.open(ctx)
	var found []entry
	for _, id := range slices.Sorted(maps.Keys(held)) {
		parts := strings.Split(id, "/") // as [Vault.Put] joins them
		if len(parts) == 5 && !l.knows(id) {
			found = append(found, entry{Key: Key{parts[1], parts[2], parts[3]}, ID: id, Sealed: true})
		}
	}
	return found, err
}

// sweep removes the unused entries that k covers. Those that it cannot remove stay noted.
func (v *Vault) sweep(ctx context.Context, l *list, k Key) error {
	var failure error
	before := len(l.Unused)
	l.Unused = slices.DeleteFunc(l.Unused, func(e entry) bool {
		if failure != nil || !k.covers(e.Key) {
			return false
		}
		failure = v.placeOf(e).Remove(ctx, e.ID)
		return failure == nil
	})
	if len(l.Unused) == before {
		return failure
	}
	return cmp.Or(failure, v.save(l))
}

// An Account is one identity on a site, with the names of its stored secrets.
type Account struct {
	Site    string    `json:"site"`
	ID      string    `json:"id"`
	Label   string    `json:"label"`
	Secrets []string  `json:"secrets"`
	Expires time.Time `json:"session_expires,omitzero"` // when the first of them ends, if known
}

// Accounts lists the accounts of site, or of every site if that is "". It asks
// the keyring only if the list is lost.
func (v *Vault) Accounts(ctx context.Context, site string) ([]Account, error) {
	l, err := v.load(ctx)
	if err != nil {
		return nil, err
	}
	listed, accounts := l.find(Key{Site: site}), []Account{}
	for i, e := range listed {
		if i == 0 || e.Site != listed[i-1].Site || e.Account != listed[i-1].Account {
			accounts = append(accounts, Account{Site: e.Site, ID: e.Account, Label: e.Label})
		}
		a := &accounts[len(accounts)-1]
		a.Secrets = append(a.Secrets, e.Name)
		if a.Expires.IsZero() || !e.Expires.IsZero() && e.Expires.Before(a.Expires) {
			a.Expires = e.Expires
		}
	}
	return accounts, nil
}
