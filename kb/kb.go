// Package kb is what itda knows about each site: how its actions have fared, the
// shapes of its pages and answers, and what is worth a look.
//
// A [Base] is the runtime's [types.Recorder]. Call [Base.Learn] whenever a site's
// files have been written, and ask with [Base.Health], [Base.Needs] and
// [Base.Gaps].
//
// It keeps names, types, counts and verdicts, never an input or a value from a
// site: see [ShapeOf]. Nothing here sends a request.
package kb

import (
	"context"
	"database/sql"
	"sync"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/store"
)

// kb_facts holds one value for each site, kind and subject.
const schema = `
CREATE TABLE kb_tries (
	id INTEGER PRIMARY KEY, site TEXT NOT NULL, action TEXT NOT NULL, counts INTEGER NOT NULL,
	stage TEXT NOT NULL, code TEXT NOT NULL, http_status INTEGER NOT NULL, at INTEGER NOT NULL, duration_ms INTEGER NOT NULL);
CREATE INDEX kb_tries_by_action ON kb_tries (site, action, counts);
CREATE TABLE kb_facts (
	site TEXT NOT NULL, kind TEXT NOT NULL, subject TEXT NOT NULL, value TEXT NOT NULL,
	PRIMARY KEY (site, kind, subject)) WITHOUT ROWID`

// A kind of fact says what its subject and its JSON value are.
type kind string

const (
	actionFact   kind = "action"   // an action: the hash of its definition
	shapeFact    kind = "shape"    // an action: the shape of its last answer
	feedFact     kind = "feed"     // an action's input: a Supplier
	artifactFact kind = "artifact" // a file's name: its hash
	pageFact     kind = "page"     // an address: a Page
	noteFact     kind = "note"     // anything: a Note
)

// A Base is the knowledge base of one data directory.
type Base struct {
	db     *store.DB
	effect func(*spec.Operation) types.Effect

	backlog backlog
	writing sync.Mutex // is held while the backlog is written
}

// Open returns the knowledge base in db. effect says what an action really does,
// which may not be what it declares.
func Open(db *store.DB, effect func(*spec.Operation) types.Effect) (*Base, error) {
	if err := db.Migrate("kb", schema); err != nil {
		return nil, err
	}
	return &Base{db: db, effect: effect}, nil
}

func (b *Base) reads(op *spec.Operation) bool { return b.effect(op) == types.Read }

// Forget removes all that is known about site.
func (b *Base) Forget(ctx context.Context, site string) error {
	b.catchUp()
	return b.db.Tx(ctx, func(tx *sql.Tx) error {
		_, err := tx.Exec(`DELETE FROM kb_tries WHERE site = ?; DELETE FROM kb_facts WHERE site = ?`, site, site)
		return err
	})
}

// Sites returns the sites that were learned and not forgotten, even those whose
// files are gone.
func (b *Base) Sites(ctx context.Context) ([]string, error) {
	return query(ctx, b.db, func(site *string) []any { return []any{site} },
		`SELECT DISTINCT site FROM kb_facts WHERE kind = ? ORDER BY site`, artifactFact)
}
