package request

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/store"
	"github.com/itda-go/itda/types/text"
)

const createTable = `CREATE TABLE site_requests (
	id TEXT PRIMARY KEY, site TEXT NOT NULL, review TEXT NOT NULL, binding TEXT NOT NULL,
	status TEXT NOT NULL, reason TEXT NOT NULL DEFAULT '', expires_at INTEGER NOT NULL)`

const (
	maxWaiting = 20
	maxReason  = 500
	idLength   = 8
)

// A Store keeps requests in itda.db, so that one process can ask and another answer.
type Store struct {
	db    *store.DB
	clock clock.Clock
}

// NewStore is for package setup; other programs call setup.Manager.Requests.
func NewStore(db *store.DB, c clock.Clock) (*Store, error) {
	return &Store{db, c}, db.Migrate("site_requests", createTable)
}

// Ask puts a review to the person. If the same one is still unused, it returns
// that request, with any answer. binding is all else that must be the same, such
// as the definition that would be written.
func (s *Store) Ask(ctx context.Context, review Review, binding string) (*Request, error) {
	encoded, _ := json.Marshal(review) // strings always marshal
	digest := s.db.Digest(string(encoded), binding)
	now := s.clock.Now()
	var id string
	err := s.db.Tx(ctx, func(tx *sql.Tx) error {
		if _, err := tx.Exec(`DELETE FROM site_requests WHERE expires_at <= ?`, now.UnixMilli()); err != nil {
			return err
		}
		err := tx.QueryRow(`SELECT id FROM site_requests WHERE binding = ? AND status != ?`, digest, approval.Used).Scan(&id)
		if !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		if err := checkRoom(tx); err != nil {
			return err
		}
		id = idPrefix + strings.ToLower(rand.Text()[:idLength])
		_, err = tx.Exec(`INSERT INTO site_requests (id, site, review, binding, status, expires_at) VALUES (?, ?, ?, ?, ?, ?)`,
			id, review.Site, string(encoded), digest, approval.Pending, now.Add(approval.Lifetime).UnixMilli())
		return err
	})
	if err != nil {
		return nil, err
	}
	return s.Get(ctx, id)
}

func checkRoom(tx *sql.Tx) error {
	var waiting int
	err := tx.QueryRow(`SELECT count(*) FROM site_requests WHERE status = ?`, approval.Pending).Scan(&waiting)
	if err != nil || waiting < maxWaiting {
		return err
	}
	return types.Errorf(types.TooLarge, "%d requests about sites already wait for the person", maxWaiting).
		Fix("ask the person to %s in a terminal", remedy.Run("approve"))
}

// Get returns the request with this id, or approval_expired if there is none.
func (s *Store) Get(ctx context.Context, id string) (*Request, error) {
	found, err := s.find(ctx, `id = ?`, approval.ID(id))
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, lapsed(text.Line(id, 40))
	}
	return &found[0], nil
}

// Waiting returns the requests that have no answer yet, oldest first.
func (s *Store) Waiting(ctx context.Context) ([]Request, error) {
	return s.find(ctx, `status = ?`, approval.Pending)
}

// Answer records the person's yes or no. A no also takes back a yes that is unused.
// Call it only with what a person has said.
func (s *Store) Answer(ctx context.Context, id string, yes bool, reason string) (*Request, error) {
	status, alsoFrom := approval.Rejected, approval.Approved
	if yes {
		status, alsoFrom = approval.Approved, approval.Pending
	}
	now := s.clock.Now()
	err := s.db.Do(ctx, `UPDATE site_requests SET status = ?, reason = ?, expires_at = ?
		WHERE id = ? AND expires_at > ? AND status IN (?, ?)`,
		status, text.Line(reason, maxReason), now.Add(approval.Lifetime).UnixMilli(),
		approval.ID(id), now.UnixMilli(), approval.Pending, alsoFrom)
	if err != nil {
		return nil, err
	}
	r, err := s.Get(ctx, id)
	if err == nil && r.Status != status {
		return nil, r.Err()
	}
	return r, err
}

// Use spends the answer to a request. It returns nil once, and only after a yes.
func (s *Store) Use(ctx context.Context, id string) error {
	r, err := s.Get(ctx, id)
	if err != nil {
		return err
	}
	if r.Status == approval.Pending {
		return r.Err()
	}
	result, err := s.db.ExecContext(ctx, `UPDATE site_requests SET status = ? WHERE id = ? AND status = ?`,
		approval.Used, r.ID, r.Status)
	if err != nil {
		return s.db.Failure(err)
	}
	if spent, _ := result.RowsAffected(); spent == 0 { // another process was quicker
		return lapsed(r.ID)
	}
	return r.Err()
}

// Withdraw ends a site's requests, which were about the site as it was.
func (s *Store) Withdraw(ctx context.Context, site string) error {
	return s.db.Do(ctx, `DELETE FROM site_requests WHERE site = ? AND status != ?`, site, approval.Used)
}

// find returns the requests that meet a condition and have not expired.
func (s *Store) find(ctx context.Context, condition string, arg any) ([]Request, error) {
	type row struct {
		Request
		review  []byte
		expires int64
	}
	columns := func(r *row) []any { return []any{&r.ID, &r.review, &r.Status, &r.Reason, &r.expires} }
	rows, err := store.Rows(ctx, s.db, columns, `SELECT id, review, status, reason, expires_at FROM site_requests
		WHERE expires_at > ? AND `+condition+` ORDER BY rowid`, s.clock.Now().UnixMilli(), arg)
	found := make([]Request, len(rows))
	for i, r := range rows {
		if err := json.Unmarshal(r.review, &r.Review); err != nil {
			return nil, s.db.Failure(err)
		}
		r.ExpiresAt = time.UnixMilli(r.expires).UTC()
		found[i] = r.Request
	}
	return found, err
}
