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
	position, _ := json.Marshal(p) // strings and numbers always marshal
	if err := h.expire(ctx); err != nil {
		return "", err
	}
	return id, h.db.Do(ctx, `INSERT INTO page_handles VALUES (?, ?, ?, ?)`, id, binding, now.Unix(), position)
}

// expire erases the markers whose time is up, so a clock set back revives none.
func (h *Handles) expire(ctx context.Context) error {
	now := h.clock.Now()
	return h.db.Do(ctx, `UPDATE page_handles SET position = NULL WHERE position IS NOT NULL AND issued_at NOT BETWEEN ? AND ?;
		DELETE FROM page_handles WHERE issued_at < ?`, now.Add(-lifetime).Unix(), now.Add(lifetime).Unix(), now.Add(-remembered).Unix())
}

// Resolve returns the position behind a handle.
func (h *Handles) Resolve(ctx context.Context, id, binding string) (p Position, err error) {
	const remedy = "start again without next"
	if err := h.expire(ctx); err != nil {
		return p, err
	}
	var position []byte
	err = h.db.QueryRowContext(ctx, `SELECT position FROM page_handles WHERE id = ? AND binding = ?`, strings.TrimSpace(id), binding).Scan(&position)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return p, types.Errorf(types.PaginationInvalid, "that page handle is not for this action, account, inputs and definition").
			Fix("give the same inputs as the call that returned it, or " + remedy)
	case err != nil:
		return p, h.db.Failure(err)
	case position == nil:
		return p, types.Errorf(types.PaginationExpired, "that page handle is more than %d minutes old", lifetime/time.Minute).Fix(remedy)
	}
	return p, json.Unmarshal(position, &p)
}
