// Package store opens itda.db, the SQLite file that all itda processes with one
// data directory share.
//
// It knows no table but its own: each owner brings its schema to [DB.Migrate].
// It needs cgo.
package store

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	_ "github.com/mattn/go-sqlite3" // the driver

	"github.com/itda-go/itda/types"
)

// FileName is the database's name in the data directory.
const FileName = "itda.db"

// A process that exits without Close leaves its writes in the log; past this
// size the next one folds them in.
const walLimit = 256 << 10

const options = "_journal=WAL&_sync=NORMAL&_txlock=immediate&_timeout=20000&_fk=1&_secure_delete=FAST" +
	"&_stmt_cache_size=32" // compiling a statement takes longer than running it

// A DB is an open itda.db. It has one connection, so finish reading rows before
// the next statement.
type DB struct {
	*sql.DB
	home     string
	key      []byte
	versions map[string]int
}

// Open opens the database in the data directory home, creating both if need be,
// and makes them private to the user.
func Open(home string) (*DB, error) {
	if !cgo {
		return nil, types.Errorf(types.Internal, "this itda was built without cgo, which its SQLite database needs").
			Fix("install a C compiler and build again with CGO_ENABLED=1")
	}
	db := &DB{home: home, versions: map[string]int{}}
	if err := db.open(); err != nil {
		if db.DB != nil {
			_ = db.Close()
		}
		return nil, db.Failure(err)
	}
	return db, nil
}

func (db *DB) open() error {
	path, err := filepath.Abs(filepath.Join(db.home, FileName))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(db.home, "locks"), 0o700); err != nil {
		return err
	}
	// SQLite does not wait for other processes while it switches a new file to WAL.
	opening := flock.New(db.LockPath("open"))
	if err := opening.Lock(); err != nil {
		return err
	}
	defer opening.Close()
	if isEmptied(path) {
		return errEmptied
	}
	if err := makePrivate(path); err != nil {
		return err
	}
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: options}
	if db.DB, err = sql.Open("sqlite3", name.String()); err != nil {
		return err
	}
	db.SetMaxOpenConns(1)
	if info, err := os.Stat(path + "-wal"); err == nil && info.Size() > walLimit {
		_, _ = db.Exec(`PRAGMA wal_checkpoint(TRUNCATE)`) // upkeep: the next process tries again
	}
	if db.load() == nil {
		return nil
	}
	_, err = db.Exec(`BEGIN;
		CREATE TABLE IF NOT EXISTS schema_versions (owner TEXT PRIMARY KEY, version INTEGER NOT NULL) WITHOUT ROWID;
		CREATE TABLE IF NOT EXISTS digest_key (id INTEGER PRIMARY KEY, key TEXT NOT NULL);
		INSERT OR IGNORE INTO digest_key VALUES (1, ?);
		COMMIT`, rand.Text()+rand.Text())
	if err != nil {
		return err
	}
	return db.load()
}

// isEmptied tells a database that has lost its contents, which SQLite would take
// for a new one, from one whose first opening was cut short.
func isEmptied(path string) bool {
	if info, err := os.Stat(path); err != nil || info.Size() > 0 {
		return false
	}
	beside, _ := os.ReadDir(filepath.Dir(path)) // opening reports a folder that cannot be read
	return slices.ContainsFunc(beside, func(e fs.DirEntry) bool {
		return e.Name() != "locks" && !strings.HasPrefix(e.Name(), FileName)
	})
}

// makePrivate creates the file at path before SQLite can, with a looser mode,
// and tightens what an earlier run or a copy left open.
func makePrivate(path string) error {
	// Closing a descriptor of an existing database would drop this process's locks on it.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close()
	} else if !errors.Is(err, fs.ErrExist) {
		return err
	}
	if runtime.GOOS == "windows" { // the folder's access list covers them, and a file in use cannot be changed
		return nil
	}
	for _, name := range []string{filepath.Dir(path), path, path + "-wal", path + "-shm"} {
		if info, err := os.Stat(name); err == nil && info.Mode().Perm()&0o077 != 0 {
			if err := os.Chmod(name, info.Mode().Perm()&0o700); err != nil {
				return err
			}
		}
	}
	return nil
}

func (db *DB) load() error {
	rows, err := db.Query(`SELECT owner, version FROM schema_versions`)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var owner string
		var version int
		if err := rows.Scan(&owner, &version); err != nil {
			return err
		}
		db.versions[owner] = version
	}
	return errors.Join(rows.Err(), db.QueryRow(`SELECT key FROM digest_key`).Scan(&db.key))
}

// Home returns the data directory.
func (db *DB) Home() string { return db.home }

// LockPath returns the path of the lock file called name.
func (db *DB) LockPath(name string) string { return filepath.Join(db.home, "locks", name+".lock") }

// Migrate brings owner's tables up to date by running the steps that this file
// has not seen. Released steps never change; a new one goes at the end.
func (db *DB) Migrate(owner string, steps ...string) error {
	if db.versions[owner] == len(steps) {
		return nil
	}
	return db.Tx(context.Background(), func(tx *sql.Tx) error {
		var done int
		if err := tx.QueryRow(`SELECT coalesce(max(version), 0) FROM schema_versions WHERE owner = ?`, owner).Scan(&done); err != nil {
			return err
		}
		if done > len(steps) {
			return types.Errorf(types.Conflict, "a newer itda has written %s", filepath.Join(db.home, FileName)).
				Fix("upgrade itda, or set ITDA_HOME to another folder")
		}
		for _, step := range steps[done:] {
			if _, err := tx.Exec(step); err != nil {
				return err
			}
		}
		_, err := tx.Exec(`INSERT OR REPLACE INTO schema_versions VALUES (?, ?)`, owner, len(steps))
		return err
	})
}

// Do runs one statement, and reports trouble as a [DB.Failure].
func (db *DB) Do(ctx context.Context, query string, args ...any) error {
	_, err := db.ExecContext(unwatched(ctx), query, args...)
	return db.Failure(err)
}

// QueryRowContext is that of [sql.DB], for a query that is too short to interrupt.
func (db *DB) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	return db.DB.QueryRowContext(unwatched(ctx), query, args...)
}

// unwatched returns a context that lets a statement finish once it has begun. The
// goroutine that would watch for the end of ctx costs more than most statements.
func unwatched(ctx context.Context) context.Context {
	if ctx.Err() != nil {
		return ctx
	}
	return context.WithoutCancel(ctx)
}

// Tx runs do in a write transaction, which it commits if do returns nil.
func (db *DB) Tx(ctx context.Context, do func(*sql.Tx) error) error {
	return db.Failure(transact(ctx, db.DB, do))
}

// SyncedTx is [DB.Tx] with a commit that survives a power cut.
func (db *DB) SyncedTx(ctx context.Context, do func(*sql.Tx) error) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return db.Failure(err)
	}
	defer conn.Close()
	if _, err := conn.ExecContext(ctx, `PRAGMA synchronous = FULL`); err != nil {
		return db.Failure(err)
	}
	err = transact(ctx, conn, do)
	_, _ = conn.ExecContext(context.WithoutCancel(ctx), `PRAGMA synchronous = NORMAL`) // staying at FULL is only slower
	return db.Failure(err)
}

type beginner interface {
	BeginTx(context.Context, *sql.TxOptions) (*sql.Tx, error)
}

func transact(ctx context.Context, on beginner, do func(*sql.Tx) error) error {
	tx, err := on.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := do(tx); err != nil {
		_ = tx.Rollback()
		return err
	}
	return tx.Commit()
}

// Digest returns a hash of parts under this data directory's key, so that a
// digest seen elsewhere, as in the audit log, cannot be tested against guesses.
func (db *DB) Digest(parts ...string) string {
	mac := hmac.New(sha256.New, db.key)
	for _, part := range parts {
		fmt.Fprintf(mac, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(mac.Sum(nil))
}

// Failure gives an error from the data directory its code and remedy. It passes
// on nil, a [types.Error] and the end of a context as they are.
func (db *DB) Failure(err error) error {
	if _, coded := errors.AsType[*types.Error](err); coded || err == nil ||
		errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if damaged(err) || errors.Is(err, errEmptied) {
		return types.Errorf(types.Internal, "%s is damaged: %w", filepath.Join(db.home, FileName), err).
			Fix("restore it from a backup, or move it aside with its -wal and -shm files and sign in again; definitions and the audit log are kept elsewhere")
	}
	return types.Errorf(types.Internal, "cannot use the data directory %s: %w", db.home, err).
		Fix("check that it is yours to write and that the disk has room, or set ITDA_HOME to another folder")
}

// Verify reads the whole database and reports any damage.
func (db *DB) Verify(ctx context.Context) error {
	var verdict string
	err := db.DB.QueryRowContext(ctx, `PRAGMA quick_check(1)`).Scan(&verdict)
	if err == nil && verdict != "ok" {
		err = errDamaged
	}
	return db.Failure(err)
}

var (
	errDamaged = errors.New("it fails SQLite's integrity check")
	errEmptied = errors.New("it is empty")
)

// Rows returns the result of a query. fields points at the parts of a T that
// its columns go into.
func Rows[T any](ctx context.Context, db *DB, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(unwatched(ctx), query, args...)
	if err != nil {
		return nil, db.Failure(err)
	}
	defer rows.Close()
	found := []T{}
	for rows.Next() {
		var row T
		if err := rows.Scan(fields(&row)...); err != nil {
			return nil, db.Failure(err)
		}
		found = append(found, row)
	}
	return found, db.Failure(rows.Err())
}
