package approval

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"path/filepath"
	"time"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock"
	"github.com/itda-go/itda/types/store"
	"github.com/itda-go/itda/types/text"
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

// A Store keeps approvals in itda.db.
type Store struct {
	db    *store.DB
	clock clock.Clock
	keys  keyFolder
}

// Open returns the approvals in db.
func Open(db *store.DB, c clock.Clock) (*Store, error) {
	keys := keyFolder(filepath.Join(db.Home(), "reviews"))
	return &Store{db, c, keys}, db.Migrate("approval", schema, recordSchema)
}

// Request asks for an approval of a, bound to b. While the same request waits
// for an answer, or is approved and not yet sent, it returns that one: a second
// approval would let the change go twice.
func (s *Store) Request(ctx context.Context, b Binding, a Approval) (*Approval, error) {
	var random [16]byte
	rand.Read(random[:])
	a.ID, a.Site, a.Action, a.Account = hex.EncodeToString(random[:]), b.Site, b.Action, b.Account
	err := s.update(ctx, s.db.Tx, func(tx *sql.Tx) error {
		open, err := s.list(tx, `inputs_digest = ? AND status IN ('pending', 'approved')`, b.Inputs)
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
		return s.insert(tx, b, a)
	})
	if err != nil {
		return nil, err
	}
	return s.Get(ctx, a.ID)
}

func (s *Store) insert(tx *sql.Tx, b Binding, a Approval) error {
	review, err := json.Marshal(a)
	if err != nil {
		return err
	}
	var sealed []byte
	if quotesSite := a.Difference != nil || len(a.Names) > 0; quotesSite {
		if sealed, err = s.keys.seal(a.ID, review); err != nil {
			return err
		}
		review = []byte("{}")
	}
	_, err = tx.Exec(`INSERT INTO approvals VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'pending', ?, '', ?, ?, ?)`,
		a.ID, b.Site, b.Action, b.Account, b.Inputs, b.Definition, b.Credential, b.File,
		s.deadline().Unix(), review, b.Record, sealed)
	return err
}

func (s *Store) deadline() time.Time { return s.clock.Now().Add(Lifetime).UTC().Truncate(time.Second) }

// List returns the approvals whose time is not up, oldest first.
func (s *Store) List(ctx context.Context) (current []Approval, err error) {
	err = s.update(ctx, s.db.Tx, func(tx *sql.Tx) error {
		current, err = s.list(tx, `review IS NOT NULL AND status IN ('pending', 'approved', 'rejected', 'used')`)
		return err
	})
	return current, err
}

// Get returns the approval with id, whatever its status.
func (s *Store) Get(ctx context.Context, id string) (*Approval, error) {
	return s.change(ctx, s.db.Tx, id, func(*Approval) error { return nil })
}

// Decide records a person's answer. A yes starts a new [Lifetime]; a no also
// takes back a yes that has not been used.
func (s *Store) Decide(ctx context.Context, id string, yes bool) (*Approval, error) {
	return s.change(ctx, s.db.SyncedTx, id, func(a *Approval) error {
		switch {
		case yes && a.Status == Pending:
			a.Status, a.ExpiresAt = Approved, s.deadline()
		case !yes && (a.Status == Pending || a.Status == Approved):
			a.Status = Rejected
		default:
			return a.Err()
		}
		return nil
	})
}

// Check returns nil if id is granted for b. Offering it for anything else withdraws it.
func (s *Store) Check(ctx context.Context, id string, b Binding) error {
	return s.use(ctx, s.db.Tx, id, b, Approved)
}

// CheckRecord withdraws id, and says so, unless record is still the Record that
// it was asked for. It is apart from [Store.Check] because learning that takes a
// request, which an approval that is not granted should not cause.
func (s *Store) CheckRecord(ctx context.Context, id, record string) error {
	_, err := s.change(ctx, s.db.Tx, id, func(a *Approval) error {
		if a.Status == Approved && a.binding.Record != record {
			a.Status = recordChanged
		}
		return a.Err()
	})
	return err
}

// Spend is [Store.Check] that also uses the approval up, on disk, before it
// returns. Of callers racing for one approval, one gets nil.
func (s *Store) Spend(ctx context.Context, id string, b Binding) error {
	return s.use(ctx, s.db.SyncedTx, id, b, Used)
}

func (s *Store) use(ctx context.Context, in transaction, id string, b Binding, then Status) error {
	_, err := s.change(ctx, in, id, func(a *Approval) error {
		if lapse := a.mismatch(b); lapse != "" && (a.Status == Pending || a.Status == Approved) {
			a.Status = lapse
		}
		err := a.Err()
		if err == nil {
			a.Status = then
		}
		return err
	})
	if types.CodeOf(err) == types.NotFound { // old approvals are forgotten
		return (&Approval{ID: text.Line(id, 40), Status: expired}).Err()
	}
	return err
}

// Settle records how the change sent under id ended: types.Landed,
// types.Undecided, or "" if it was not applied.
func (s *Store) Settle(ctx context.Context, id, outcome string) error {
	return s.db.Do(ctx, `UPDATE approvals SET outcome = ? WHERE id = ?`, outcome, ID(id))
}

// Withdraw ends every open approval for site.
func (s *Store) Withdraw(ctx context.Context, site string) error {
	return s.db.Tx(ctx, func(tx *sql.Tx) error {
		return s.erase(tx, withdrawn, `site = ? AND status IN ('pending', 'approved')`, site)
	})
}

// erase drops the reviews of the approvals that where selects. Those that are
// still open lapse as end.
func (s *Store) erase(tx *sql.Tx, end Status, where string, args ...any) error {
	rows, err := tx.Query(`UPDATE approvals SET review = NULL, sealed = NULL,
		status = iif(status IN ('pending', 'approved'), ?, status)
		WHERE review IS NOT NULL AND `+where+` RETURNING id`, append([]any{end}, args...)...)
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

// change lets edit alter one approval, and keeps the alteration even if edit objects.
func (s *Store) change(ctx context.Context, in transaction, id string, edit func(*Approval) error) (*Approval, error) {
	var a *Approval
	var objection error
	err := s.update(ctx, in, func(tx *sql.Tx) error {
		rows, err := s.list(tx, `id = ?`, ID(id))
		if err != nil {
			return err
		}
		if len(rows) == 0 {
			objection = types.Errorf(types.NotFound, "there is no approval %q", text.Line(id, 40)).Fix("list them with `itda approvals`")
			return nil
		}
		a = &rows[0]
		before, outcome := a.Status, ""
		if objection = edit(a); a.Status == before {
			return nil
		}
		if a.Status == Used { // until it is settled, which a crash may prevent
			outcome = types.Undecided
		}
		_, err = tx.Exec(`UPDATE approvals SET status = ?, expires_at = ?, outcome = ? WHERE id = ?`, a.Status, a.ExpiresAt.Unix(), outcome, a.ID)
		return err
	})
	if err != nil {
		return nil, err
	}
	return a, objection
}

// previousOutcome is how the same change ended under other approvals. "landed" sorts first.
const previousOutcome = `SELECT coalesce(min(outcome), '') FROM approvals AS p WHERE p.id != a.id AND p.outcome != ''
	AND (p.inputs_digest, p.site, p.action, p.account, p.file) = (a.inputs_digest, a.site, a.action, a.account, a.file)`

func (s *Store) list(tx *sql.Tx, where string, args ...any) ([]Approval, error) {
	rows, err := tx.Query(`SELECT id, site, action, account, inputs_digest, definition, credential, file, record,
		status, expires_at, (`+previousOutcome+`), coalesce(review, '{}'), sealed
		FROM approvals AS a WHERE `+where+` ORDER BY rowid`, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	found := []Approval{}
	for rows.Next() {
		a, err := s.scan(rows)
		if err != nil {
			return nil, err
		}
		found = append(found, a)
	}
	return found, rows.Err()
}

func (s *Store) scan(rows *sql.Rows) (Approval, error) {
	var a Approval
	var id, previous string
	var status Status
	var expires int64
	var review, sealed []byte
	b := &a.binding
	err := rows.Scan(&id, &b.Site, &b.Action, &b.Account, &b.Inputs, &b.Definition, &b.Credential, &b.File, &b.Record,
		&status, &expires, &previous, &review, &sealed)
	if err != nil {
		return a, err
	}
	if sealed != nil {
		if opened, ok := s.keys.open(id, sealed); ok {
			review = opened
		} else if status == Pending { // what cannot be shown cannot be approved
			status = expired
		}
	}
	err = json.Unmarshal(review, &a)
	a.ID, a.Status, a.ExpiresAt, a.PreviousOutcome = id, status, time.Unix(expires, 0).UTC(), previous
	return a, err
}
