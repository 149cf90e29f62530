package approval

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"encoding/json"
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

// A Store keeps approvals in itda.db.
type Store struct {
	db    *store.DB
	clock clock.Clock
}

// Open returns the approvals in db.
func Open(db *store.DB, c clock.Clock) (*Store, error) {
	return &Store{db, c}, db.Migrate("approval", schema)
}

// Request asks for an approval of a, bound to b. While the same request waits
// for an answer it returns that one, so that one change is one question.
func (s *Store) Request(ctx context.Context, b Binding, a Approval) (*Approval, error) {
	result := &a
	return result, s.update(ctx, s.db.Tx, func(tx *sql.Tx) error {
		earlier, err := list(tx, `inputs_digest = ? AND (status = 'pending' OR outcome != '')`, b.Inputs)
		if err != nil {
			return err
		}
		for _, e := range earlier {
			switch own := e.binding; {
			case e.Status == Pending && e.mismatch(b) == "":
				*result = e.Approval
				return nil
			case own.Site == b.Site && own.Action == b.Action && own.Account == b.Account && own.File == b.File && e.outcome != "":
				a.PreviousOutcome = e.outcome
			}
		}
		var id [16]byte
		rand.Read(id[:])
		a.ID, a.Site, a.Action, a.Account = hex.EncodeToString(id[:]), b.Site, b.Action, b.Account
		a.Status, a.ExpiresAt = Pending, s.deadline()
		review, err := json.Marshal(a)
		if err != nil {
			return err
		}
		_, err = tx.Exec(`INSERT INTO approvals VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '', ?)`,
			a.ID, b.Site, b.Action, b.Account, b.Inputs, b.Definition, b.Credential, b.File, a.Status, a.ExpiresAt.Unix(), review)
		return err
	})
}

func (s *Store) deadline() time.Time { return s.clock.Now().Add(Lifetime).UTC().Truncate(time.Second) }

// List returns the approvals whose time is not up, oldest first.
func (s *Store) List(ctx context.Context) ([]Approval, error) {
	current := []Approval{}
	err := s.update(ctx, s.db.Tx, func(tx *sql.Tx) error {
		rows, err := list(tx, `review IS NOT NULL AND status IN ('pending', 'approved', 'rejected', 'used')`)
		for _, row := range rows {
			current = append(current, row.Approval)
		}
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
	return s.db.Do(ctx, `UPDATE approvals SET status = 'withdrawn', review = NULL WHERE site = ? AND status IN ('pending', 'approved')`, site)
}

type transaction func(context.Context, func(*sql.Tx) error) error

// update runs do after ending the approvals whose time is up. It writes the end
// down, and counts a deadline too far ahead as past, so that setting the clock
// back revives nothing.
func (s *Store) update(ctx context.Context, in transaction, do func(*sql.Tx) error) error {
	return in(ctx, func(tx *sql.Tx) error {
		now := s.clock.Now()
		_, err := tx.Exec(`
			UPDATE approvals SET review = NULL, status = iif(status IN ('pending', 'approved'), 'expired', status)
				WHERE review IS NOT NULL AND expires_at NOT BETWEEN ? AND ?;
			DELETE FROM approvals WHERE expires_at < ?`,
			now.Unix()+1, now.Add(Lifetime+5*time.Second).Unix(), now.Add(-remembered).Unix())
		if err != nil {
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
		rows, err := list(tx, `id = ?`, ID(id))
		if err != nil {
			return err
		}
		if len(rows) == 0 {
			objection = types.Errorf(types.NotFound, "there is no approval %q", text.Line(id, 40)).Fix("list them with `itda approvals`")
			return nil
		}
		a = &rows[0].Approval
		before, outcome := a.Status, rows[0].outcome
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

type row struct {
	Approval
	outcome string
}

func list(tx *sql.Tx, where string, args ...any) ([]row, error) {
	rows, err := tx.Query(`SELECT id, site, action, account, inputs_digest, definition, credential, file, status, expires_at, outcome,
		coalesce(review, '{}') FROM approvals WHERE `+where+` ORDER BY rowid`, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var found []row
	for rows.Next() {
		var r row
		var id string
		var status Status
		var expires int64
		var review []byte
		b := &r.binding
		if err := rows.Scan(&id, &b.Site, &b.Action, &b.Account, &b.Inputs, &b.Definition, &b.Credential, &b.File, &status, &expires, &r.outcome, &review); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(review, &r.Approval); err != nil {
			return nil, err
		}
		r.ID, r.Status, r.ExpiresAt = id, status, time.Unix(expires, 0).UTC()
		found = append(found, r)
	}
	return found, rows.Err()
}
