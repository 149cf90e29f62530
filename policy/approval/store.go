package approval

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"slices"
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
// for an answer, or is approved and not yet sent, it returns that one: a second
// approval would let the change go twice.
func (s *Store) Request(ctx context.Context, b Binding, a Approval) (*Approval, error) {
	var random [16]byte
	rand.Read(random[:])
	a.ID, a.Site, a.Action, a.Account = hex.EncodeToString(random[:]), b.Site, b.Action, b.Account
	review, err := json.Marshal(a)
	if err != nil {
		return nil, err
	}
	err = s.update(ctx, s.db.Tx, func(tx *sql.Tx) error {
		waiting, err := list(tx, `inputs_digest = ? AND status IN ('pending', 'approved')`, b.Inputs)
		if i := slices.IndexFunc(waiting, func(w Approval) bool { return w.binding == b }); i >= 0 {
			a.ID = waiting[i].ID
		} else if err == nil {
			_, err = tx.Exec(`INSERT INTO approvals VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'pending', ?, '', ?)`,
				a.ID, b.Site, b.Action, b.Account, b.Inputs, b.Definition, b.Credential, b.File, s.deadline().Unix(), review)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return s.Get(ctx, a.ID)
}

func (s *Store) deadline() time.Time { return s.clock.Now().Add(Lifetime).UTC().Truncate(time.Second) }

// List returns the approvals whose time is not up, oldest first.
func (s *Store) List(ctx context.Context) (current []Approval, err error) {
	err = s.update(ctx, s.db.Tx, func(tx *sql.Tx) error {
		current, err = list(tx, `review IS NOT NULL AND status IN ('pending', 'approved', 'rejected', 'used')`)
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

func list(tx *sql.Tx, where string, args ...any) ([]Approval, error) {
	rows, err := tx.Query(`SELECT id, site, action, account, inputs_digest, definition, credential, file, status, expires_at,
		(`+previousOutcome+`), coalesce(review, '{}') FROM approvals AS a WHERE `+where+` ORDER BY rowid`, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	found := []Approval{}
	for rows.Next() {
		var a Approval
		var id, previous string
		var status Status
		var expires int64
		var review []byte
		b := &a.binding
		if err := rows.Scan(&id, &b.Site, &b.Action, &b.Account, &b.Inputs, &b.Definition, &b.Credential, &b.File, &status, &expires, &previous, &review); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(review, &a); err != nil {
			return nil, err
		}
		a.ID, a.Status, a.ExpiresAt, a.PreviousOutcome = id, status, time.Unix(expires, 0).UTC(), previous
		found = append(found, a)
	}
	return found, rows.Err()
}
