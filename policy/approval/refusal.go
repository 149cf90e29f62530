package approval

import (
	"context"
	"database/sql"
)

// refusal is an [Approval]'s SiteMessage. It quotes the site, so it is sealed
// under the review's key, and erased with the review.
const refusalSchema = `ALTER TABLE approvals ADD COLUMN refusal BLOB`

func refusalLabel(id string) []byte { return []byte(id + "/refusal") }

// NoteRefusal keeps the reason that the site gave for not taking the change id,
// for as long as its review is kept. The reason must be redacted already.
func (s *Store) NoteRefusal(ctx context.Context, id, reason string) error {
	id = ID(id)
	return s.update(ctx, s.db.Tx, func(tx *sql.Tx) error {
		var hasReview bool
		row := tx.QueryRow(`SELECT count(*) FROM approvals WHERE id = ? AND review IS NOT NULL`, id)
		if err := row.Scan(&hasReview); err != nil || !hasReview {
			return err
		}
		key, err := s.keys.findOrCreate(id)
		if err != nil {
			return err
		}
		_, err = tx.Exec(`UPDATE approvals SET refusal = ? WHERE id = ?`, key.Seal([]byte(reason), refusalLabel(id)), id)
		return err
	})
}

// openRefusal returns "" if there is no reason, or its key is gone.
func (s *Store) openRefusal(id string, sealed []byte) string {
	if sealed == nil {
		return ""
	}
	key, _ := s.keys.find(id)
	reason, _ := key.Open(sealed, refusalLabel(id))
	return string(reason)
}
