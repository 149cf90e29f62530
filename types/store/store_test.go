package store_test

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/store"
)

func open(t *testing.T, home string) *store.DB {
	db, err := store.Open(home)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func TestEachMigrationRunsOnce(t *testing.T) {
	home := t.TempDir()
	steps := []string{`CREATE TABLE t (n INTEGER)`, `INSERT INTO t VALUES (1)`}
	for _, n := range []int{1, 2, 2} {
		if err := open(t, home).Migrate("owner", steps[:n]...); err != nil {
			t.Fatal(err)
		}
	}
	db := open(t, home)
	if err := db.Migrate("owner", steps[0]); types.CodeOf(err) != types.Conflict {
		t.Errorf("an older itda gets %v", err)
	}
	_ = db.SyncedTx(t.Context(), func(tx *sql.Tx) error {
		_, _ = tx.Exec(steps[1])
		return errors.New("rolled back")
	})
	if rows, err := store.Rows(t.Context(), db, func(n *int) []any { return []any{n} }, `SELECT n FROM t`); err != nil || len(rows) != 1 {
		t.Errorf("the table holds %v (%v)", rows, err)
	}
}

// A statement that is compiled once must still set the mode each time.
func TestEverySyncedCommitIsSynced(t *testing.T) {
	const normal, full = 1, 2
	db := open(t, t.TempDir())
	for range 3 {
		var during, after int
		err := db.SyncedTx(t.Context(), func(tx *sql.Tx) error { return tx.QueryRow(`PRAGMA synchronous`).Scan(&during) })
		err = errors.Join(err, db.QueryRow(`PRAGMA synchronous`).Scan(&after))
		if during != full || after != normal || err != nil {
			t.Fatalf("the mode was %d during the commit and %d after it (%v)", during, after, err)
		}
	}
}

func TestDigestsAreKeyedByTheDataDirectory(t *testing.T) {
	home := t.TempDir()
	digest := open(t, home).Digest("a", "bc")
	if db := open(t, home); db.Digest("a", "bc") != digest || db.Digest("ab", "c") == digest || open(t, t.TempDir()).Digest("a", "bc") == digest {
		t.Error("a digest must depend on its parts and its directory, and on nothing else")
	}
}

func TestADamagedFileIsNamedAndKept(t *testing.T) {
	path, junk := filepath.Join(t.TempDir(), store.FileName), strings.Repeat("not a database ", 500)
	if err := os.WriteFile(path, []byte(junk), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := store.Open(filepath.Dir(path))
	if kept, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), path+" is damaged") || string(kept) != junk {
		t.Errorf("got %v", err)
	}
}
