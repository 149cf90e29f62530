package vault

import (
	"context"
	"database/sql"
	"time"
)

const schema = `CREATE TABLE secrets (
	site TEXT NOT NULL, account TEXT NOT NULL, name TEXT NOT NULL,
	label TEXT NOT NULL, id TEXT NOT NULL, sealed INTEGER NOT NULL, expires INTEGER NOT NULL,
	PRIMARY KEY (site, account, name)) WITHOUT ROWID`

// An entry is what itda.db knows of a secret: all but its value and scope.
type entry struct {
	Key
	label   string // the account's
	id      string // its name in the keyring or in vault.sealed
	sealed  bool
	expires time.Time
}

// An Account is one identity on a site, with the names of its stored secrets.
type Account struct {
	Site    string    `json:"site"`
	ID      string    `json:"id"`
	Label   string    `json:"label"`
	Secrets []string  `json:"secrets"`
	Expires time.Time `json:"session_expires,omitzero"` // when the first of them ends, if known
}

// Accounts lists the accounts of site, or of every site if that is "". It never
// asks the keyring.
func (v *Vault) Accounts(ctx context.Context, site string) ([]Account, error) {
	listed, err := v.list(ctx, Key{Site: site})
	accounts := []Account{}
	for i, e := range listed {
		if i == 0 || e.Site != listed[i-1].Site || e.Account != listed[i-1].Account {
			accounts = append(accounts, Account{Site: e.Site, ID: e.Account, Label: e.label})
		}
		a := &accounts[len(accounts)-1]
		a.Secrets = append(a.Secrets, e.Name)
		if a.Expires.IsZero() || !e.expires.IsZero() && e.expires.Before(a.Expires) {
			a.Expires = e.expires
		}
	}
	return accounts, err
}

// list returns the entries that match k, in which "" matches anything.
func (v *Vault) list(ctx context.Context, k Key) ([]entry, error) {
	rows, err := v.db.QueryContext(ctx, `SELECT site, account, name, label, id, sealed, expires FROM secrets
		WHERE ? IN ('', site) AND ? IN ('', account) AND ? IN ('', name) ORDER BY site, account, name`, k.Site, k.Account, k.Name)
	if err != nil {
		return nil, v.db.Failure(err)
	}
	defer rows.Close()
	var listed []entry
	for rows.Next() {
		var e entry
		var expires int64
		if err := rows.Scan(&e.Site, &e.Account, &e.Name, &e.label, &e.id, &e.sealed, &expires); err != nil {
			return nil, v.db.Failure(err)
		}
		e.expires = time.Unix(expires, 0).UTC()
		listed = append(listed, e)
	}
	if err := rows.Err(); err != nil {
		return nil, v.db.Failure(err)
	}
	return listed, nil
}

// enter lists e in place of its key's last entry. The commit is synced, because
// that entry's secret is removed next.
func (v *Vault) enter(ctx context.Context, e entry) error {
	return v.db.SyncedTx(ctx, func(tx *sql.Tx) error {
		_, err := tx.Exec(`INSERT OR REPLACE INTO secrets
			SELECT ?1, ?2, ?3, coalesce(max(label), ''), ?4, ?5, ?6 FROM secrets WHERE site = ?1 AND account = ?2`,
			e.Site, e.Account, e.Name, e.id, e.sealed, e.expires.Unix())
		if err == nil && e.label != "" {
			_, err = tx.Exec(`UPDATE secrets SET label = ? WHERE site = ? AND account = ?`, e.label, e.Site, e.Account)
		}
		return err
	})
}

func (v *Vault) strike(ctx context.Context, e entry) error {
	return v.db.Do(ctx, `DELETE FROM secrets WHERE id = ?`, e.id)
}
