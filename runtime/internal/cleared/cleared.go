// Package cleared remembers the inputs that a site has cleared when a change left
// them out, so that later changes can carry them. It keeps keyed digests alone.
package cleared

import (
	"context"

	"github.com/itda-go/itda/types/store"
)

const schema = `CREATE TABLE cleared (input TEXT PRIMARY KEY) WITHOUT ROWID`

// An Input is one input of one action of a site.
type Input struct{ Site, Action, Name string }

// A Store keeps the digests in itda.db.
type Store struct{ db *store.DB }

// Open returns the digests in db.
func Open(db *store.DB) (*Store, error) {
	return &Store{db}, db.Migrate("cleared", schema)
}

func (s *Store) key(in Input) string { return s.db.Digest(in.Site, in.Action, in.Name) }

// Note records that the site cleared in.
func (s *Store) Note(ctx context.Context, in Input) error {
	return s.db.Do(ctx, `REPLACE INTO cleared VALUES (?)`, s.key(in))
}

// Has reports whether in was ever noted.
func (s *Store) Has(ctx context.Context, in Input) (found bool, err error) {
	const query = `SELECT EXISTS (SELECT 1 FROM cleared WHERE input = ?)`
	err = s.db.QueryRowContext(ctx, query, s.key(in)).Scan(&found)
	return found, s.db.Failure(err)
}
