// Package lastread remembers which version of a text a caller was last given, so
// that a change written from it cannot undo what someone did since.
//
// It keeps keyed digests alone: neither a text nor what it belongs to is stored.
package lastread

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"github.com/itda-go/itda/types/clock"
	"github.com/itda-go/itda/types/store"
)

// Lifetime is how long a read is remembered.
const Lifetime = 7 * 24 * time.Hour

const schema = `CREATE TABLE last_read (place TEXT PRIMARY KEY, text TEXT NOT NULL, at INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX last_read_by_time ON last_read (at)`

// A Place is where a text stands: one field of one record, as one account sees it.
type Place struct{ Site, Account, Record, Field string }

// A Store keeps the digests in itda.db.
type Store struct {
	db    *store.DB
	clock clock.Clock
}

// Open returns the digests in db.
func Open(db *store.DB, c clock.Clock) (*Store, error) {
	return &Store{db, c}, db.Migrate("lastread", schema)
}

func (s *Store) key(p Place) string { return s.db.Digest(p.Site, p.Account, p.Record, p.Field) }

// digest overlooks what sites alter as they save a text.
func (s *Store) digest(text string) string {
	return s.db.Digest(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")))
}

// Note records the texts that a caller was given. A nil one is forgotten.
func (s *Store) Note(ctx context.Context, texts map[Place]*string) error {
	now := s.clock.Now()
	return s.db.Tx(ctx, func(tx *sql.Tx) error {
		for place, text := range texts {
			var err error
			if text == nil {
				_, err = tx.Exec(`DELETE FROM last_read WHERE place = ?`, s.key(place))
			} else {
				_, err = tx.Exec(`REPLACE INTO last_read VALUES (?, ?, ?)`, s.key(place), s.digest(*text), now.Unix())
			}
			if err != nil {
				return err
			}
		}
		_, err := tx.Exec(`DELETE FROM last_read WHERE at < ?`, now.Add(-Lifetime).Unix())
		return err
	})
}

// Advance records that the caller's own change turned before into after. A
// caller who had not seen before has not seen after either.
func (s *Store) Advance(ctx context.Context, p Place, before, after string) error {
	const update = `UPDATE last_read SET text = ? WHERE place = ? AND text = ?`
	return s.db.Do(ctx, update, s.digest(after), s.key(p), s.digest(before))
}

// IsStale reports whether the caller was last given another text than present.
func (s *Store) IsStale(ctx context.Context, p Place, present string) (bool, error) {
	const query = `SELECT text FROM last_read WHERE place = ? AND at >= ?`
	var given string
	err := s.db.QueryRowContext(ctx, query, s.key(p), s.clock.Now().Add(-Lifetime).Unix()).Scan(&given)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	return err == nil && given != s.digest(present), s.db.Failure(err)
}
