package approval

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"path/filepath"
	"time"

	"github.com/itda-go/itda/types/clock"
	"github.com/itda-go/itda/types/store"
)

// remembered is how long a sent change warns against sending the same again.
const remembered = 7 * 24 * time.Hour

// The review holds the inputs, so it is erased when the approval's time is up.
const schema = `CREATE TABLE approvals (
	id TEXT PRIMARY KEY, site TEXT NOT NULL, action TEXT NOT NULL, account TEXT NOT NULL,
	inputs_digest TEXT NOT NULL, definition TEXT NOT NULL, credential TEXT NOT NULL, file TEXT NOT NULL,
	status TEXT NOT NULL, expires_at INTEGER NOT NULL, outcome TEXT NOT NULL DEFAULT '', review TEXT
);
CREATE INDEX approvals_by_inputs ON approvals (inputs_digest);
CREATE INDEX approvals_by_expiry ON approvals (expires_at);
CREATE INDEX approvals_current ON approvals (expires_at) WHERE review IS NOT NULL`

// record is a [Binding]'s Record. sealed stands in place of a review that quotes the site.
const recordSchema = `ALTER TABLE approvals ADD COLUMN record TEXT NOT NULL DEFAULT '';
ALTER TABLE approvals ADD COLUMN sealed BLOB`

// An item's status is empty until it is used or left out. All else that it is bound to is its batch's.
const batchSchema = `ALTER TABLE approvals ADD COLUMN size INTEGER NOT NULL DEFAULT 0;
ALTER TABLE approvals ADD COLUMN ended TEXT NOT NULL DEFAULT '';
ALTER TABLE approvals ADD COLUMN reason TEXT NOT NULL DEFAULT '';
CREATE TABLE approval_items (
	approval TEXT NOT NULL REFERENCES approvals ON DELETE CASCADE, number INTEGER NOT NULL,
	inputs_digest TEXT NOT NULL, credential TEXT NOT NULL, file TEXT NOT NULL, record TEXT NOT NULL,
	status TEXT NOT NULL DEFAULT '', ended TEXT NOT NULL DEFAULT '', outcome TEXT NOT NULL DEFAULT '', sealed BLOB,
	PRIMARY KEY (approval, number)
);
CREATE INDEX approval_items_by_inputs ON approval_items (inputs_digest)`

// isOpen is [Status.IsOpen] in SQL.
const isOpen = `status IN ('preparing', 'pending', 'approved')`

// A Store keeps approvals in itda.db.
type Store struct {
	db    *store.DB
	clock clock.Clock
	keys  keyFolder
}

// Open returns the approvals in db.
func Open(db *store.DB, c clock.Clock) (*Store, error) {
	keys := keyFolder(filepath.Join(db.Home(), "reviews"))
	return &Store{db, c, keys}, db.Migrate("approval", schema, recordSchema, batchSchema, refusalSchema)
}

// Request asks for an approval of a, bound to b. While the same request waits
// for an answer, or is approved and not yet sent, it returns that one: a second
// approval would let the change go twice. If a has a Size, it starts a batch.
func (s *Store) Request(ctx context.Context, b Binding, a Approval) (*Approval, error) {
	var random [16]byte
	rand.Read(random[:])
	a.ID, a.Site, a.Action, a.Account = hex.EncodeToString(random[:]), b.Site, b.Action, b.Account
	err := s.update(ctx, s.db.Tx, func(tx *sql.Tx) error {
		open, err := s.list(tx, `inputs_digest = ? AND `+isOpen, b.Inputs)
		if err != nil {
			return err
		}
		for _, earlier := range open {
			if earlier.mismatch(b) != "" {
				continue
			}
			if earlier.binding.Record == b.Record && earlier.Status != expired {
				a.ID = earlier.ID
				return nil
			}
			// Its review shows a difference from what is no longer there.
			if _, err := tx.Exec(`UPDATE approvals SET status = ? WHERE id = ?`, recordChanged, earlier.ID); err != nil {
				return err
			}
		}
		if err := replaceOthers(tx, a.ID, b); err != nil {
			return err
		}
		return s.insert(tx, b, a)
	})
	if err != nil {
		return nil, err
	}
	return s.Get(ctx, a.ID)
}

// replaceOthers withdraws each open approval but id that could send the change b,
// alone or as an item. So one change never has two.
func replaceOthers(tx *sql.Tx, id string, b Binding) error {
	_, err := tx.Exec(`UPDATE approvals SET status = ?1 WHERE id != ?2 AND account = ?3 AND `+isOpen+` AND id IN (
		SELECT id FROM approvals WHERE inputs_digest = ?4 AND file = ?5 UNION
		SELECT approval FROM approval_items WHERE inputs_digest = ?4 AND file = ?5 AND status = '')`,
		replaced, id, b.Account, b.Inputs, b.File)
	return err
}

func (s *Store) insert(tx *sql.Tx, b Binding, a Approval) error {
	review, err := encodeReview(a)
	if err != nil {
		return err
	}
	var sealed []byte
	if quotesSite := a.IsBatch() || a.Difference != nil || len(a.Names) > 0; quotesSite {
		key, err := s.keys.create(a.ID)
		if err != nil {
			return err
		}
		review, sealed = []byte("{}"), key.Seal(review, []byte(a.ID))
	}
	status := Pending
	if a.IsBatch() {
		status = Preparing
	}
	_, err = tx.Exec(`INSERT INTO approvals (id, site, action, account, inputs_digest, definition, credential, file,
		record, status, expires_at, size, review, sealed) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		a.ID, b.Site, b.Action, b.Account, b.Inputs, b.Definition, b.Credential, b.File,
		b.Record, status, s.deadline().Unix(), a.Size, review, sealed)
	return err
}

func (s *Store) deadline() time.Time { return s.clock.Now().Add(Lifetime).UTC().Truncate(time.Second) }

// List returns the approvals whose time is not up, oldest first.
func (s *Store) List(ctx context.Context) (current []Approval, err error) {
	err = s.update(ctx, s.db.Tx, func(tx *sql.Tx) error {
		current, err = s.list(tx, `review IS NOT NULL AND (`+isOpen+` OR status IN ('rejected', 'used'))`)
		return err
	})
	return current, err
}

// Get returns the approval with id, whatever its status.
func (s *Store) Get(ctx context.Context, id string) (*Approval, error) {
	return s.change(ctx, s.db.Tx, id, s.loadReview)
}

// Withdraw ends every open approval for site.
func (s *Store) Withdraw(ctx context.Context, site string) error {
	return s.db.Tx(ctx, func(tx *sql.Tx) error {
		return s.erase(tx, withdrawn, `site = ? AND `+isOpen, site)
	})
}

// erase drops the reviews of the approvals that where selects. Those that are
// still open lapse as end.
func (s *Store) erase(tx *sql.Tx, end Status, where string, args ...any) error {
	where = `review IS NOT NULL AND ` + where
	_, err := tx.Exec(`UPDATE approval_items SET sealed = NULL
		WHERE approval IN (SELECT id FROM approvals WHERE `+where+`)`, args...)
	if err != nil {
		return err
	}
	rows, err := tx.Query(`UPDATE approvals SET review = NULL, sealed = NULL, refusal = NULL, reason = '',
		status = iif(`+isOpen+`, ?, status) WHERE `+where+` RETURNING id`, append([]any{end}, args...)...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var id string
		if err := rows.Scan(&id); err != nil {
			return err
		}
		s.keys.remove(id)
	}
	return rows.Err()
}

type transaction func(context.Context, func(*sql.Tx) error) error

// update runs do after ending the approvals whose time is up. It writes the end
// down, and counts a deadline too far ahead as past, so that setting the clock
// back revives nothing.
func (s *Store) update(ctx context.Context, in transaction, do func(*sql.Tx) error) error {
	return in(ctx, func(tx *sql.Tx) error {
		now := s.clock.Now()
		earliest, latest := now.Unix()+1, now.Add(Lifetime+5*time.Second).Unix()
		if err := s.erase(tx, expired, `expires_at NOT BETWEEN ? AND ?`, earliest, latest); err != nil {
			return err
		}
		if _, err := tx.Exec(`DELETE FROM approvals WHERE expires_at < ?`, now.Add(-remembered).Unix()); err != nil {
			return err
		}
		return do(tx)
	})
}
