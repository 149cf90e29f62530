// Package shown remembers which addresses an account may open without asking:
// those of the navigation links that itda has shown it.
//
// It keeps keyed digests alone, so the disk does not say where anyone has been.
package shown

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/itda-go/itda/types/clock"
	"github.com/itda-go/itda/types/store"
)

// A Kind says how an address became known.
type Kind string

// The kinds.
const (
	Link     Kind = "link"     // a page showed it as navigation
	Approved Kind = "approved" // the person approved opening it, and it showed a form
)

func (k Kind) lifetime() time.Duration {
	if k == Approved {
		return 10 * time.Minute
	}
	return time.Hour
}

const schema = `CREATE TABLE shown (address TEXT PRIMARY KEY, expires INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX shown_by_time ON shown (expires)`

// A Viewer is one account of one site.
type Viewer struct{ Site, Account string }

// A Store keeps the digests in itda.db.
type Store struct {
	db    *store.DB
	clock clock.Clock
}

// Open returns the digests in db.
func Open(db *store.DB, c clock.Clock) (*Store, error) {
	return &Store{db, c}, db.Migrate("shown", schema)
}

func (s *Store) key(v Viewer, kind Kind, address string) string {
	return s.db.Digest(v.Site, v.Account, string(kind), address)
}

// Note records addresses, and forgets those that have expired.
func (s *Store) Note(ctx context.Context, v Viewer, kind Kind, addresses ...string) error {
	now := s.clock.Now()
	return s.db.Tx(ctx, func(tx *sql.Tx) error {
		for _, address := range addresses {
			_, err := tx.Exec(`REPLACE INTO shown VALUES (?, ?)`,
				s.key(v, kind, address), now.Add(kind.lifetime()).Unix())
			if err != nil {
				return err
			}
		}
		_, err := tx.Exec(`DELETE FROM shown WHERE expires <= ?`, now.Unix())
		return err
	})
}

// Has reports whether an address was noted, and has not expired.
func (s *Store) Has(ctx context.Context, v Viewer, kind Kind, address string) (bool, error) {
	const query = `SELECT 1 FROM shown WHERE address = ? AND expires > ?`
	var found bool
	err := s.db.QueryRowContext(ctx, query, s.key(v, kind, address), s.clock.Now().Unix()).Scan(&found)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	return found, s.db.Failure(err)
}
