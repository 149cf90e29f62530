package kb

import (
	"context"
	"database/sql"
	"encoding/json"
	"maps"
	"slices"

	"github.com/itda-go/itda/types/store"
)

// query returns a T for each row, scanned into the places that columns names.
func query[T any](ctx context.Context, db *store.DB, columns func(*T) []any, statement string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, statement, args...)
	if err != nil {
		return nil, db.Failure(err)
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, db.Failure(err)
		}
		all = append(all, row)
	}
	return all, db.Failure(rows.Err())
}

// facts returns site's facts of one kind, by subject.
func facts[T any](ctx context.Context, db *store.DB, site string, k kind) (map[string]T, error) {
	type row struct {
		subject string
		value   []byte
	}
	rows, err := query(ctx, db, func(r *row) []any { return []any{&r.subject, &r.value} },
		`SELECT subject, value FROM kb_facts WHERE site = ? AND kind = ?`, site, k)
	all := make(map[string]T, len(rows))
	for _, r := range rows {
		var value T
		if err := json.Unmarshal(r.value, &value); err != nil {
			return nil, db.Failure(err)
		}
		all[r.subject] = value
	}
	return all, err
}

// setFact writes nothing when the fact already has that value.
func setFact(tx *sql.Tx, site string, k kind, subject string, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		_, err = tx.Exec(`INSERT INTO kb_facts VALUES (?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET value = excluded.value WHERE value != excluded.value`, site, k, subject, string(data))
	}
	return err
}

func replaceFacts[T any](tx *sql.Tx, site string, k kind, all map[string]T) error {
	if _, err := tx.Exec(`DELETE FROM kb_facts WHERE site = ? AND kind = ?`, site, k); err != nil {
		return err
	}
	for subject, value := range all {
		if err := setFact(tx, site, k, subject, value); err != nil {
			return err
		}
	}
	return nil
}

func subjects[T any](all map[string]T) []string { return slices.Sorted(maps.Keys(all)) }
