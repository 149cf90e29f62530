package approval

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/text"
)

// An objection is an error for the caller that does not undo the transaction.
type objection struct{ error }

// change lets edit alter the state of one approval, which comes without its review.
// The alteration is kept even if edit returns an [objection].
func (s *Store) change(
	ctx context.Context, in transaction, id string, edit func(*sql.Tx, *Approval) error,
) (*Approval, error) {
	var a *Approval
	var objected objection
	err := s.update(ctx, in, func(tx *sql.Tx) error {
		found, err := states(tx, `id = ?`, ID(id))
		if err != nil {
			return err
		}
		if len(found) == 0 {
			objected.error = types.Errorf(types.NotFound, "there is no approval %q", text.Line(id, 40)).
				Fix("to list them, %s", remedy.Run("approvals"))
			return nil
		}
		a = &found[0]
		before := *a
		if err := edit(tx, a); err != nil && !errors.As(err, &objected) {
			return err
		}
		if a.Status == before.Status && a.ExpiresAt.Equal(before.ExpiresAt) {
			return nil
		}
		_, err = tx.Exec(`UPDATE approvals SET status = ?, expires_at = ?, reason = ? WHERE id = ?`,
			a.Status, a.ExpiresAt.Unix(), a.Reason, a.ID)
		return err
	})
	if err != nil {
		return nil, err
	}
	return a, objected.error
}

// list returns the approvals that where selects, with their reviews.
func (s *Store) list(tx *sql.Tx, where string, args ...any) ([]Approval, error) {
	found, err := states(tx, where, args...)
	for i := 0; i < len(found) && err == nil; i++ {
		err = s.loadReview(tx, &found[i])
	}
	return found, err
}

// states returns the approvals that where selects, without their reviews.
func states(tx *sql.Tx, where string, args ...any) ([]Approval, error) {
	rows, err := tx.Query(`SELECT id, site, action, account, inputs_digest, definition, credential, file, record,
		status, expires_at, size, ended, reason FROM approvals WHERE `+where+` ORDER BY rowid`, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	found := []Approval{}
	for rows.Next() {
		var a Approval
		var expires int64
		b := &a.binding
		err := rows.Scan(&a.ID, &b.Site, &b.Action, &b.Account, &b.Inputs, &b.Definition, &b.Credential, &b.File, &b.Record,
			&a.Status, &expires, &a.Size, &a.Ended, &a.Reason)
		if err != nil {
			return nil, err
		}
		a.Site, a.Action, a.Account, a.ExpiresAt = b.Site, b.Action, b.Account, time.Unix(expires, 0).UTC()
		found = append(found, a)
	}
	return found, rows.Err()
}

// A storedReview is the part of an approval that never changes, and is erased in the end.
type storedReview struct {
	Inputs       jsontree.Object   `json:"inputs"`
	Arguments    jsontree.Object   `json:"arguments,omitempty"`
	Desc         string            `json:"desc,omitempty"`
	Reclassified string            `json:"reclassified,omitempty"`
	Request      Request           `json:"request"`
	Difference   *Difference       `json:"difference,omitempty"`
	Names        map[string]string `json:"names,omitempty"`
	Blind        bool              `json:"blind,omitempty"`
	Unkept       []string          `json:"unkept,omitempty"`
}

func encodeReview(a Approval) ([]byte, error) {
	return json.Marshal(storedReview{
		a.Inputs, a.Arguments, a.Desc, a.Reclassified, a.Request, a.Difference, a.Names, a.Blind, a.Unkept,
	})
}

func decodeReview(review []byte, a *Approval) error {
	var r storedReview
	err := json.Unmarshal(review, &r)
	a.Inputs, a.Arguments, a.Desc, a.Reclassified = r.Inputs, r.Arguments, r.Desc, r.Reclassified
	a.Request, a.Difference, a.Names, a.Blind, a.Unkept = r.Request, r.Difference, r.Names, r.Blind, r.Unkept
	return err
}

// loadReview adds to a all that a person is shown.
func (s *Store) loadReview(tx *sql.Tx, a *Approval) error {
	var review, sealed, refusal []byte
	row := tx.QueryRow(`SELECT coalesce(review, '{}'), sealed, refusal FROM approvals WHERE id = ?`, a.ID)
	if err := row.Scan(&review, &sealed, &refusal); err != nil {
		return err
	}
	a.SiteMessage = s.openRefusal(a.ID, refusal)
	if sealed != nil {
		key, _ := s.keys.find(a.ID) // without it, nothing opens
		opened, err := key.Open(sealed, []byte(a.ID))
		if err == nil {
			review = opened
		} else if a.Status.IsOpen() { // what cannot be shown cannot be approved
			a.Status = expired
		}
	}
	if err := decodeReview(review, a); err != nil {
		return err
	}
	if a.IsBatch() {
		return s.loadItems(tx, a)
	}
	return loadPreviousOutcome(tx, a)
}

// loadPreviousOutcome finds how the same change ended under other approvals. "landed" sorts first.
func loadPreviousOutcome(tx *sql.Tx, a *Approval) error {
	b := a.binding
	return tx.QueryRow(`SELECT coalesce(min(outcome), '') FROM (
			SELECT id, site, action, account, file, outcome FROM approvals WHERE inputs_digest = ?1 UNION ALL
			SELECT id, site, action, account, i.file, i.outcome
			FROM approval_items AS i JOIN approvals ON id = approval WHERE i.inputs_digest = ?1
		) WHERE id != ?2 AND outcome != '' AND (site, action, account, file) = (?3, ?4, ?5, ?6)`,
		b.Inputs, a.ID, b.Site, b.Action, b.Account, b.File).Scan(&a.PreviousOutcome)
}
