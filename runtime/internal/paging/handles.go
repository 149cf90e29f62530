// Package paging turns the pages of a list: it works out where an answer goes
// on, and keeps that place behind an opaque handle.
package paging

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock"
	"github.com/itda-go/itda/types/store"
)

const (
	lifetime = 15 * time.Minute
	// An expired handle is known for this long, to tell it from a made-up one.
	remembered = 24 * time.Hour
)

const schema = `CREATE TABLE page_handles (id TEXT PRIMARY KEY, binding TEXT NOT NULL, issued_at INTEGER NOT NULL, position TEXT) WITHOUT ROWID;
CREATE INDEX page_handles_by_age ON page_handles (issued_at)`

// Handles keeps positions in itda.db.
type Handles struct {
	db    *store.DB
	clock clock.Clock
}

// Open returns the handles in db.
func Open(db *store.DB, c clock.Clock) (*Handles, error) {
	return &Handles{db, c}, db.Migrate("paging", schema)
}

// Issue returns a handle for p that works only with the same binding.
func (h *Handles) Issue(ctx context.Context, binding string, p Position) (string, error) {
	var random [16]byte
	rand.Read(random[:])
	id, now := "ic_"+hex.EncodeToString(random[:]), h.clock.Now()
	position, err := json.Marshal(p)
	if err != nil {
		return "", err
	}
	return id, h.db.Do(ctx, `DELETE FROM page_handles WHERE issued_at < ?; INSERT INTO page_handles VALUES (?, ?, ?, ?)`,
		now.Add(-remembered).Unix(), id, binding, now.Unix(), position)
}

// Resolve returns the position behind a handle.
func (h *Handles) Resolve(ctx context.Context, id, binding string) (p Position, err error) {
	const remedy = "start again without next"
	var issued int64
	var position []byte
	err = h.db.QueryRowContext(ctx, `SELECT issued_at, position FROM page_handles WHERE id = ? AND binding = ?`, strings.TrimSpace(id), binding).
		Scan(&issued, &position)
	switch age := h.clock.Now().Sub(time.Unix(issued, 0)); {
	case errors.Is(err, sql.ErrNoRows):
		return p, types.Errorf(types.PaginationInvalid, "that page handle is not for this action, account, inputs and definition").
			Fix("give the same inputs as the call that returned it, or " + remedy)
	case err != nil:
		return p, h.db.Failure(err)
	case age > lifetime || age < -lifetime:
		return p, types.Errorf(types.PaginationExpired, "that page handle is more than %d minutes old", lifetime/time.Minute).Fix(remedy)
	}
	return p, json.Unmarshal(position, &p)
}
