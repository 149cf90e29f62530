package catalog

import (
	"context"
	"database/sql"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
)

// Parsing YAML would be the largest part of a call, so itda.db keeps each definition
// as JSON too: whole, and as an excerpt for each action.
const excerptsSchema = `CREATE TABLE excerpts (
	site TEXT NOT NULL, action TEXT NOT NULL, hash TEXT NOT NULL, definition BLOB NOT NULL, PRIMARY KEY (site, action)
)`

// whole is the action under which a whole definition is stored.
const whole = ""

// storedHash includes the version, since another may read the same file differently.
func (s *Site) storedHash() string { return types.Version + ":" + s.Hash }

// loadFor returns the site called name, with as much of its definition as action needs.
func (c *Catalog) loadFor(ctx context.Context, name, action string) *Site {
	site, data := c.read(name)
	if site.Spec != nil || site.Err != nil {
		return site
	}
	fullName := name + "." + action
	if known := sameIn(&c.excerpts, fullName, site); known != nil {
		return known
	}
	if site.Spec = c.stored(ctx, site, action); site.Spec == nil {
		return c.parse(site, data)
	}
	c.excerpts.Store(fullName, site)
	return site
}

// stored returns what is kept for action, or nil. It is checked as any definition is.
func (c *Catalog) stored(ctx context.Context, site *Site, action string) *spec.Spec {
	var data []byte
	row := c.db.QueryRowContext(ctx, `SELECT definition FROM excerpts WHERE site = ? AND action = ? AND hash = ?`,
		site.Name, action, site.storedHash())
	if row.Scan(&data) != nil {
		return nil
	}
	s, err := policy.Load(data)
	if err != nil {
		return nil
	}
	c.markAllowed(s, site.allowed)
	return s
}

// store is only a speed-up, so a failure is no loss.
func (c *Catalog) store(site *Site) {
	byAction := map[string][]byte{whole: site.Spec.JSON()}
	for i := range site.Spec.Operations {
		op := &site.Spec.Operations[i]
		if excerpt := site.Spec.Excerpt(op); excerpt != site.Spec {
			byAction[op.Name] = excerpt.JSON()
		}
	}
	_ = c.db.Tx(context.Background(), func(tx *sql.Tx) error {
		if _, err := tx.Exec(`DELETE FROM excerpts WHERE site = ?`, site.Name); err != nil {
			return err
		}
		for action, data := range byAction {
			_, err := tx.Exec(`INSERT INTO excerpts VALUES (?, ?, ?, ?)`, site.Name, action, site.storedHash(), data)
			if err != nil {
				return err
			}
		}
		return nil
	})
}
