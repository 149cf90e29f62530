package approval

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/itda-go/itda/types"
)

const lockRetry = 50 * time.Millisecond

// Hold makes its caller the one process that prepares or sends the batch id, until
// it calls release or dies. It waits for another until ctx ends. An item that is
// used and has not ended when Hold returns was left so by a process that died.
func (s *Store) Hold(ctx context.Context, id string) (release func(), err error) {
	lock := flock.New(s.keys.lockPath(id))
	isHeld, err := lock.TryLock() // also if there is no time to wait
	if err == nil && !isHeld {
		_, err = lock.TryLockContext(ctx, lockRetry)
	}
	return func() { _ = lock.Close() }, s.db.Failure(err)
}

// AddItem adds a change to the batch that is being prepared, and starts a new
// [Lifetime]. With its last item, the batch waits for an answer.
func (s *Store) AddItem(ctx context.Context, ref Ref, b Binding, item Approval) error {
	review, err := encodeReview(item)
	if err != nil {
		return err
	}
	_, err = s.change(ctx, s.db.Tx, ref.ID, func(tx *sql.Tx, a *Approval) error {
		key, hasKey := s.keys.find(a.ID)
		if a.Status == Preparing && !hasKey {
			a.Status = expired
		}
		if a.Status != Preparing {
			return objection{a.Err()}
		}
		if err := refuseTwin(tx, a.ID, b); err != nil {
			return err
		}
		if err := replaceOthers(tx, a.ID, b); err != nil {
			return err
		}
		a.ExpiresAt = s.deadline()
		if ref.Item == a.Size {
			a.Status = Pending
		}
		_, err := tx.Exec(`INSERT INTO approval_items (approval, number, inputs_digest, credential, file, record, sealed)
			VALUES (?, ?, ?, ?, ?, ?, ?)`,
			a.ID, ref.Item, b.Inputs, b.Credential, b.File, b.Record, key.Seal(review, itemLabel(a.ID, ref.Item)))
		return err
	})
	return err
}

// refuseTwin fails if the batch id already has the change b.
func refuseTwin(tx *sql.Tx, id string, b Binding) error {
	var twin int
	const query = `SELECT coalesce(min(number), 0) FROM approval_items WHERE approval = ? AND inputs_digest = ?`
	if err := tx.QueryRow(query, id, b.Inputs).Scan(&twin); err != nil || twin == 0 {
		return err
	}
	return Duplicate(twin)
}

// Duplicate returns the error for an item that repeats the one with this number.
func Duplicate(number int) error {
	return types.Errorf(types.BadRequest, "it has the same inputs as item %d", number).Fix("give each item once")
}

// Abandon withdraws a batch that cannot be prepared to its end.
func (s *Store) Abandon(ctx context.Context, id string) error {
	return s.db.Tx(ctx, func(tx *sql.Tx) error {
		return s.erase(tx, inputsChanged, `id = ? AND status = 'preparing'`, id)
	})
}

func itemLabel(id string, number int) []byte { return fmt.Appendf(nil, "%s/%d", id, number) }

// itemStates returns the items of the batch a, without their reviews.
func itemStates(tx *sql.Tx, a *Approval) ([]Approval, error) {
	rows, err := tx.Query(`SELECT number, inputs_digest, credential, file, record, status, ended
		FROM approval_items WHERE approval = ? ORDER BY number`, a.ID)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var items []Approval
	for rows.Next() {
		item := Approval{
			ID: a.ID, Site: a.Site, Action: a.Action, Account: a.Account, ExpiresAt: a.ExpiresAt, binding: a.binding,
		}
		b := &item.binding
		err := rows.Scan(&item.Number, &b.Inputs, &b.Credential, &b.File, &b.Record, &item.Status, &item.Ended)
		if err != nil {
			return nil, err
		}
		if item.Status == "" && a.Status.IsOpen() {
			item.Status = a.Status
		} else if item.Status == "" {
			item.Status = Void
		}
		items = append(items, item)
	}
	return items, rows.Err()
}

func (s *Store) loadItems(tx *sql.Tx, a *Approval) (err error) {
	if a.Items, err = itemStates(tx, a); err != nil {
		return err
	}
	key, hasKey := s.keys.find(a.ID)
	for i := 0; i < len(a.Items) && hasKey; i++ {
		item := &a.Items[i]
		var sealed []byte
		row := tx.QueryRow(`SELECT sealed FROM approval_items WHERE approval = ? AND number = ?`, a.ID, item.Number)
		if err := row.Scan(&sealed); err != nil || sealed == nil {
			return err
		}
		review, err := key.Open(sealed, itemLabel(a.ID, item.Number))
		if err != nil {
			return err
		}
		if err := decodeReview(review, item); err != nil {
			return err
		}
		if err := loadPreviousOutcome(tx, item); err != nil {
			return err
		}
	}
	return nil
}

// isPassed reports whether a batch may go on past this item.
func isPassed(item Approval) bool { return item.Status == LeftOut || item.Ended == types.OK }

// itemInTurn returns an item of the approved batch a, if it is the one to go next.
func itemInTurn(tx *sql.Tx, a *Approval, number int) (*Approval, error) {
	items, err := itemStates(tx, a)
	if err != nil {
		return nil, err
	}
	next := slices.IndexFunc(items, func(item Approval) bool { return !isPassed(item) })
	if next+1 != number || items[next].Status != Approved {
		err := types.Errorf(types.Conflict, "change %d of approval %s is not the one to go next", number, a.ID).
			Fix("call again with that approval").With(types.Details{Approval: a.ID})
		return nil, objection{err}
	}
	return &items[next], nil
}

func leaveOut(tx *sql.Tx, id string, numbers []int) error {
	for _, number := range numbers {
		_, err := tx.Exec(`UPDATE approval_items SET status = ? WHERE approval = ? AND number = ? AND status = ''`,
			LeftOut, id, number)
		if err != nil {
			return err
		}
	}
	return nil
}

// settleItem keeps the first ending that it is told of.
func settleItem(tx *sql.Tx, a *Approval, number int, ended types.Code, outcome string) error {
	_, err := tx.Exec(`UPDATE approval_items SET ended = ?, outcome = ?
		WHERE approval = ? AND number = ? AND ended = '' AND status != ?`, ended, outcome, a.ID, number, LeftOut)
	if err != nil {
		return err
	}
	items, err := itemStates(tx, a)
	next := slices.IndexFunc(items, func(item Approval) bool { return !isPassed(item) })
	isOver := next < 0 || items[next].Ended != ""
	if isOver && a.Status == Approved {
		a.Status = Used
	}
	return err
}
