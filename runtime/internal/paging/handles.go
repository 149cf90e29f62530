// Package paging gives a caller all of an answer, a piece at a time.
//
// [Cut] divides one answer that is too large. [Page.Next] works out whether the
// site's list goes on, and where. [Handles] keeps what is left of both behind an
// opaque handle.
package paging

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/seal"
	"github.com/itda-go/itda/types/store"
)

const (
	lifetime = 15 * time.Minute
	// An expired handle is known for this long, to tell it from a made-up one.
	remembered = 24 * time.Hour
)

const schema = `CREATE TABLE page_handles (id TEXT PRIMARY KEY, binding TEXT NOT NULL, issued_at INTEGER NOT NULL, position TEXT) WITHOUT ROWID;
CREATE INDEX page_handles_by_age ON page_handles (issued_at)`

// Neither table has a handle or a key, only digests of them, so the disk holds
// no readable answer.
const sealedSchema = `DROP TABLE page_handles;
CREATE TABLE page_handles (
	id TEXT PRIMARY KEY, binding TEXT NOT NULL, issued_at INTEGER NOT NULL, answer TEXT NOT NULL, rest BLOB
);
CREATE INDEX page_handles_by_age ON page_handles (issued_at);
CREATE TABLE page_pieces (answer TEXT NOT NULL, number INTEGER NOT NULL, piece BLOB NOT NULL, UNIQUE (answer, number))`

// A Rest is what a handle leads to: the pieces of an answer that are not yet
// given, and after them the site's next page.
type Rest struct {
	Pieces Pieces    `json:"pieces,omitzero"`
	Page   *Position `json:"page,omitempty"`

	// What holds for each of the pieces.
	HTTPStatus int      `json:"http_status,omitempty"`
	Total      *int     `json:"total,omitempty"`
	Incomplete string   `json:"incomplete,omitempty"`
	Fields     []string `json:"fields,omitempty"` // those that were kept of each record
	Filter     string   `json:"filter,omitempty"` // a digest of the jq and find that they went through
}

// Pieces names the stored pieces of one answer, from From up to To.
type Pieces struct {
	Secret   string
	From, To int
}

// Len returns how many pieces there are.
func (p Pieces) Len() int { return p.To - p.From }

// Handles keeps the rest of answers in itda.db.
type Handles struct {
	db    *store.DB
	clock clock.Clock
}

// Open returns the handles in db.
func Open(db *store.DB, c clock.Clock) (*Handles, error) {
	return &Handles{db, c}, db.Migrate("paging", schema, sealedSchema)
}

func newSecret() string {
	var random [16]byte
	rand.Read(random[:])
	return hex.EncodeToString(random[:])
}

// rowOf names the rows that a secret opens, and keyOf opens them.
func rowOf(secret string) string {
	digest := seal.KeyFor("paging row", secret)
	return hex.EncodeToString(digest[:16])
}

func keyOf(secret string) seal.Key { return seal.KeyFor("paging key", secret) }

// Issue returns a handle for rest that works only with the same binding. If
// pieces are given, they are stored and take the place of rest's.
func (h *Handles) Issue(ctx context.Context, binding string, rest Rest, pieces ...jsontree.Value) (string, error) {
	if len(pieces) > 0 {
		rest.Pieces = Pieces{Secret: newSecret(), To: len(pieces)}
	}
	handle, answer := "ic_"+newSecret(), rowOf(rest.Pieces.Secret)
	plain, _ := json.Marshal(rest) // strings and numbers always marshal
	return handle, h.db.Tx(ctx, func(tx *sql.Tx) error {
		for i, piece := range pieces {
			sealed := keyOf(rest.Pieces.Secret).Seal(jsontree.Encode(piece), []byte(strconv.Itoa(i)))
			if _, err := tx.Exec(`INSERT INTO page_pieces VALUES (?, ?, ?)`, answer, i, sealed); err != nil {
				return err
			}
		}
		_, err := tx.Exec(`INSERT INTO page_handles VALUES (?, ?, ?, ?, ?)`,
			rowOf(handle), binding, h.clock.Now().Unix(), answer, keyOf(handle).Seal(plain, []byte(binding)))
		if err != nil {
			return err
		}
		return h.expire(tx)
	})
}

// expire erases what is past its time, so a clock set back revives nothing.
func (h *Handles) expire(tx *sql.Tx) error {
	now := h.clock.Now()
	_, err := tx.Exec(`
		UPDATE page_handles SET rest = NULL WHERE rest IS NOT NULL AND issued_at NOT BETWEEN ? AND ?;
		DELETE FROM page_handles WHERE issued_at < ?;
		DELETE FROM page_pieces WHERE answer NOT IN (SELECT answer FROM page_handles WHERE rest IS NOT NULL)`,
		now.Add(-lifetime).Unix(), now.Add(lifetime).Unix(), now.Add(-remembered).Unix())
	return err
}

// Resolve returns what a handle leads to.
func (h *Handles) Resolve(ctx context.Context, handle, binding string) (rest Rest, err error) {
	if err := h.db.Tx(ctx, h.expire); err != nil {
		return rest, err
	}
	handle = strings.TrimSpace(handle)
	var sealed []byte
	row := h.db.QueryRowContext(ctx, `SELECT rest FROM page_handles WHERE id = ? AND binding = ?`, rowOf(handle), binding)
	switch err := row.Scan(&sealed); {
	case errors.Is(err, sql.ErrNoRows):
		return rest, types.Errorf(types.PaginationInvalid,
			"that page handle is not for this action, account, inputs and definition").
			Fix("give the same inputs as the call that returned it, or " + startAgain)
	case err != nil:
		return rest, h.db.Failure(err)
	case sealed == nil:
		return rest, expired()
	}
	plain, err := keyOf(handle).Open(sealed, []byte(binding))
	if err != nil {
		return rest, damaged(err)
	}
	return rest, json.Unmarshal(plain, &rest)
}

// Take returns the first of the pieces, and those that are then left.
func (h *Handles) Take(ctx context.Context, p Pieces) (piece jsontree.Value, left Pieces, err error) {
	var sealed []byte
	const query = `SELECT piece FROM page_pieces WHERE answer = ? AND number = ?`
	row := h.db.QueryRowContext(ctx, query, rowOf(p.Secret), p.From)
	switch err := row.Scan(&sealed); {
	case errors.Is(err, sql.ErrNoRows):
		return nil, p, expired()
	case err != nil:
		return nil, p, h.db.Failure(err)
	}
	plain, err := keyOf(p.Secret).Open(sealed, []byte(strconv.Itoa(p.From)))
	if err != nil {
		return nil, p, damaged(err)
	}
	p.From++
	piece, err = jsontree.Parse(plain)
	return piece, p, err
}

const startAgain = "start again without next"

func expired() error {
	return types.Errorf(types.PaginationExpired, "that page handle is more than %d minutes old", lifetime/time.Minute).
		Fix(startAgain)
}

func damaged(cause error) error {
	return types.Errorf(types.PaginationInvalid, "what that page handle leads to cannot be read: %w", cause).
		Fix(startAgain)
}
