package vault

import (
	"cmp"
	"context"
	"time"

	"github.com/gofrs/flock"

	"github.com/itda-go/itda/types/store"
)

var migrations = []string{
	`CREATE TABLE secrets (
	site TEXT NOT NULL, account TEXT NOT NULL, name TEXT NOT NULL,
	label TEXT NOT NULL, id TEXT NOT NULL, sealed INTEGER NOT NULL, expires INTEGER NOT NULL,
	PRIMARY KEY (site, account, name)) WITHOUT ROWID`,
	`CREATE TABLE secret_variables (
	site TEXT NOT NULL, account TEXT NOT NULL, variable TEXT PRIMARY KEY, scopes TEXT NOT NULL) WITHOUT ROWID`,
}

// moveList takes the list out of the table secrets, where itda 0.1.0 kept it.
func (v *Vault) moveList(ctx context.Context) error {
	if entries, err := v.tabled(ctx); len(entries) == 0 {
		return err
	}
	unlock, err := v.lock(ctx, (*flock.Flock).TryLockContext)
	if err != nil {
		return err
	}
	defer unlock()
	entries, err := v.tabled(ctx) // again: another process may have held the lock
	if err != nil {
		return err
	}
	l, err := v.readList()
	if err != nil {
		return err
	}
	l = cmp.Or(l, &list{})
	for _, e := range entries {
		l.enter(e)
	}
	if err := v.save(l); err != nil {
		return err
	}
	return v.db.Do(ctx, `DELETE FROM secrets`)
}

func (v *Vault) tabled(ctx context.Context) ([]entry, error) {
	type row struct {
		entry
		seconds int64
	}
	columns := func(r *row) []any { return []any{&r.Site, &r.Account, &r.Name, &r.Label, &r.ID, &r.Sealed, &r.seconds} }
	rows, err := store.Rows(ctx, v.db, columns, `SELECT site, account, name, label, id, sealed, expires FROM secrets`)
	entries := make([]entry, len(rows))
	for i, r := range rows {
		entries[i] = r.entry
		entries[i].Expires = time.Unix(r.seconds, 0).UTC()
	}
	return entries, err
}
