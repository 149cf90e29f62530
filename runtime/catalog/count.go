package catalog

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
)

// An earlier release made this table under another package's name.
const countsSchema = `CREATE TABLE IF NOT EXISTS action_counts (
	scope TEXT PRIMARY KEY, stamp TEXT NOT NULL, actions INTEGER NOT NULL
)`

// Stamp returns a text that differs whenever the definition of the site called
// name does, or that of any site if name is "". It reads no definition.
func (c *Catalog) Stamp(name string) string {
	hash := sha256.New()
	for _, site := range c.Names() {
		info, err := os.Stat(filepath.Join(c.Dir(site), FileName))
		if err == nil && (name == "" || name == site) {
			_, _ = fmt.Fprintln(hash, site, info.Size(), info.ModTime().UnixNano(), c.readAllowed(site))
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// CountActions returns how many actions the site called name has, or all sites
// if name is "". It remembers the count, so that a server can start without
// parsing a definition.
func (c *Catalog) CountActions(ctx context.Context, name string) int {
	count, stamp := 0, c.Stamp(name)
	known := c.db.QueryRowContext(ctx, `SELECT actions FROM action_counts WHERE scope = ? AND stamp = ?`, name, stamp)
	if known.Scan(&count) == nil {
		return count
	}
	sites, _ := c.Select(name) // an unknown site has none
	for _, site := range sites {
		if site.Err == nil {
			count += len(site.Spec.Operations)
		}
	}
	_ = c.db.Do(ctx, `REPLACE INTO action_counts VALUES (?, ?, ?)`, name, stamp, count) // only a speed-up
	return count
}
