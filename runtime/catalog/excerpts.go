package catalog

import (
	"context"
	"database/sql"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types/spec"
)

// Parsing YAML would be the largest part of a call, so itda.db keeps each definition
// as JSON too: a large one as an excerpt for each action, and a small one whole.
const excerptsSchema = `CREATE TABLE excerpts (
	site TEXT NOT NULL, action TEXT NOT NULL, hash TEXT NOT NULL, definition BLOB NOT NULL, PRIMARY KEY (site, action)
)`

const (
	splitFrom = 4 << 10 // bytes of a definition
	anyAction = ""      // the action of a whole definition
	// excerptRules goes before the stored hash. Change it with what [spec.Spec.Excerpt] keeps.
	excerptRules = "2:"
)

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
	stored := c.storedExcerpt(ctx, site, action)
	if stored != nil && stored.Operation(action) != nil {
		site.Spec = stored
		c.excerpts.Store(fullName, site)
		return site
	}
	if c.parse(site, data).Err == nil && site.Spec.Operation(action) != nil {
		c.storeExcerpts(ctx, site, len(data) >= splitFrom)
	}
	return site
}

// storedExcerpt returns nil if there is none. One is checked as any definition is.
func (c *Catalog) storedExcerpt(ctx context.Context, site *Site, action string) *spec.Spec {
	var data []byte
	row := c.db.QueryRowContext(ctx, `SELECT definition FROM excerpts WHERE site = ? AND action IN (?, ?) AND hash = ?`,
		site.Name, action, anyAction, excerptRules+site.Hash)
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

// storeExcerpts is only a speed-up, so a failure is no loss.
func (c *Catalog) storeExcerpts(ctx context.Context, site *Site, split bool) {
	_ = c.db.Tx(ctx, func(tx *sql.Tx) error {
		store := func(action string, s *spec.Spec) error {
			_, err := tx.Exec(`INSERT INTO excerpts VALUES (?, ?, ?, ?)`, site.Name, action, excerptRules+site.Hash, s.JSON())
			return err
		}
		if _, err := tx.Exec(`DELETE FROM excerpts WHERE site = ?`, site.Name); err != nil {
			return err
		}
		if !split {
			return store(anyAction, site.Spec)
		}
		for i := range site.Spec.Operations {
			op := &site.Spec.Operations[i]
			if err := store(op.Name, site.Spec.Excerpt(op)); err != nil {
				return err
			}
		}
		return nil
	})
}
