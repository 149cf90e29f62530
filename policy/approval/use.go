package approval

import (
	"context"
	"database/sql"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

// Check returns nil if ref is granted for b. Offering it for anything else withdraws it.
func (s *Store) Check(ctx context.Context, ref Ref, b Binding) error {
	return s.use(ctx, s.db.Tx, ref, func(own *Approval) Status { return own.mismatch(b) }, nil)
}

// CheckRecord withdraws ref, and says so, unless record is still the Record that
// it was asked for. It is apart from [Store.Check] because learning that takes a
// request, which an approval that is not granted should not cause.
func (s *Store) CheckRecord(ctx context.Context, ref Ref, record string) error {
	mismatch := func(own *Approval) Status {
		if own.binding.Record != record {
			return recordChanged
		}
		return ""
	}
	return s.use(ctx, s.db.Tx, ref, mismatch, nil)
}

// Spend is [Store.Check] that also uses the change up, on disk, before it returns.
// Of callers racing for one, one gets nil. It starts a new [Lifetime], for the
// rest of a batch.
func (s *Store) Spend(ctx context.Context, ref Ref, b Binding) error {
	mismatch := func(own *Approval) Status { return own.mismatch(b) }
	return s.use(ctx, s.db.SyncedTx, ref, mismatch, func(tx *sql.Tx, a *Approval) (err error) {
		// Its outcome is unknown until it is settled, which a crash may prevent.
		if ref.Item == 0 {
			a.Status = Used
			_, err = tx.Exec(`UPDATE approvals SET outcome = ? WHERE id = ?`, types.Undecided, a.ID)
			return err
		}
		a.ExpiresAt = s.deadline()
		_, err = tx.Exec(`UPDATE approval_items SET status = ?, outcome = ? WHERE approval = ? AND number = ?`,
			Used, types.Undecided, a.ID, ref.Item)
		return err
	})
}

// use runs then, if it is not nil, once ref has proved to be granted. mismatch is
// given the change that ref names, and says how the whole approval lapses, if it does.
func (s *Store) use(
	ctx context.Context, in transaction, ref Ref, mismatch func(*Approval) Status, then func(*sql.Tx, *Approval) error,
) error {
	_, err := s.change(ctx, in, ref.ID, func(tx *sql.Tx, a *Approval) (err error) {
		own := a
		if ref.Item != 0 && a.Status == Approved {
			if own, err = itemInTurn(tx, a, ref.Item); err != nil {
				return err
			}
		}
		isOffered := a.Status.IsOpen() && own.Number == ref.Item
		if lapse := mismatch(own); isOffered && lapse != "" {
			a.Status = lapse
		}
		if a.Status != Approved || then == nil {
			return objection{a.Err()}
		}
		return then(tx, a)
	})
	if types.CodeOf(err) == types.NotFound {
		return Forgotten(ref.ID)
	}
	return err
}

// Forgotten returns the error for using an id that is not known. Old ones are forgotten.
func Forgotten(id string) error { return (&Approval{ID: text.Line(id, 40), Status: expired}).Err() }

// Settle records how the change ref ended: the status of its call, and as outcome
// types.Landed, types.Undecided, or "" if it was not applied. It ends a batch if
// this was its last item, or if the status is not ok.
func (s *Store) Settle(ctx context.Context, ref Ref, ended types.Code, outcome string) error {
	if ref.Item == 0 {
		return s.db.Do(ctx, `UPDATE approvals SET ended = ?, outcome = ? WHERE id = ?`, ended, outcome, ID(ref.ID))
	}
	_, err := s.change(ctx, s.db.Tx, ref.ID, func(tx *sql.Tx, a *Approval) error {
		return settleItem(tx, a, ref.Item, ended, outcome)
	})
	return err
}
