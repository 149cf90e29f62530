// Package catalog finds the definitions installed in a data directory.
//
// [Catalog.Load] reads one site and [Catalog.Action] one action. A definition is
// read again whenever its file has changed, so edits take effect at once.
package catalog

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/store"
	"github.com/itda-go/itda/types/text"
)

// FileName is a definition's name in its site's folder.
const FileName = "spec.yaml"

// A Site is an installed definition. Callers must not modify it.
type Site struct {
	Name string
	Path string
	Hash string     // the file's SHA-256
	Spec *spec.Spec // nil if Err is not
	Err  error

	allowed string // its AllowedFile
}

// A Catalog is the set of installed sites. It is safe for concurrent use.
type Catalog struct {
	db       *store.DB
	loaded   sync.Map // name to *Site
	excerpts sync.Map // an action's full name to *Site
}

// Open returns the catalog of db's data directory.
func Open(db *store.DB) (*Catalog, error) {
	return &Catalog{db: db}, db.Migrate("catalog", excerptsSchema, countsSchema)
}

// Dir returns the folder of the site called name, or of all sites if it is "".
func (c *Catalog) Dir(name string) string { return filepath.Join(c.db.Home(), "specs", name) }

// Has reports whether a site called name is installed, whole or broken.
func (c *Catalog) Has(name string) bool {
	_, err := os.Lstat(filepath.Join(c.Dir(name), FileName))
	return spec.IsID(name) && err == nil
}

// Names returns the installed sites' names in order.
func (c *Catalog) Names() []string {
	entries, _ := os.ReadDir(c.Dir("")) // no folder, no sites
	var names []string
	for _, entry := range entries {
		if c.Has(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Select returns the site called name, or every site if name is "". Broken
// sites are among them.
func (c *Catalog) Select(name string) ([]*Site, error) {
	names := []string{name}
	if name == "" {
		names = c.Names()
	} else if err := c.Require(name); err != nil {
		return nil, err
	}
	sites := make([]*Site, len(names))
	for i, name := range names {
		sites[i] = c.parse(c.read(name))
	}
	return sites, nil
}

// Require returns not_found unless a site called name is installed.
func (c *Catalog) Require(name string) error {
	if c.Has(name) {
		return nil
	}
	return types.Errorf(types.NotFound, "no site called %q is installed%s", text.Line(name, 80), text.DidYouMean(name, c.Names())).
		Fix("to list the sites, %s; to add one, %s", remedy.List(""), remedy.Setup(""))
}

// Load returns the site called name, or what is wrong with it.
func (c *Catalog) Load(name string) (*Site, error) {
	if err := c.Require(name); err != nil {
		return nil, err
	}
	site := c.parse(c.read(name))
	return site, site.Err
}

// read returns the site called name, unparsed unless it was loaded before.
func (c *Catalog) read(name string) (*Site, []byte) {
	site := &Site{Name: name, Path: filepath.Join(c.Dir(name), FileName)}
	data, err := text.ReadFile(site.Path, spec.MaxBytes)
	if err != nil {
		site.Err = err
		return site, nil
	}
	sum := sha256.Sum256(data)
	site.Hash = hex.EncodeToString(sum[:])
	site.allowed = c.readAllowed(name)
	return cmp.Or(sameIn(&c.loaded, name, site), site), data
}

// sameIn returns what parsed has under key if that came from the same files as site, or nil.
func sameIn(parsed *sync.Map, key string, site *Site) *Site {
	found, _ := parsed.Load(key)
	if known, ok := found.(*Site); ok && known.Hash == site.Hash && known.allowed == site.allowed {
		return known
	}
	return nil
}

func (c *Catalog) parse(site *Site, data []byte) *Site {
	if site.Spec != nil || site.Err != nil {
		return site
	}
	if site.Spec = c.stored(context.Background(), site, whole); site.Spec == nil {
		c.parseFile(site, data)
	}
	c.loaded.Store(site.Name, site)
	return site
}

func (c *Catalog) parseFile(site *Site, data []byte) {
	s, err := policy.Load(data)
	if err == nil && s.Site.Name != site.Name {
		misnamed := s.Problem("site.name", "is %s, but the folder is called %s", s.Site.Name, site.Name)
		err = types.Invalid([]types.Problem{misnamed})
	}
	if e := types.AsError(err); e != nil {
		site.Err = types.Errorf(e.Code, "%s: %s", site.Path, e.Message).With(e.Details).
			Fix("edit it, and %s until that finds no problem; or %s",
				remedy.Run("spec validate").With(site.Path), remedy.Remove(site.Name))
		return
	}
	c.markAllowed(s, site.allowed)
	site.Spec = s
	c.store(site)
}

// Action finds an action by its full name, <site>.<action>. The site's Spec may
// hold no more than that action needs.
func (c *Catalog) Action(ctx context.Context, fullName string) (*Site, *spec.Operation, error) {
	name, action, found := strings.Cut(strings.TrimSpace(fullName), ".")
	if !found {
		return nil, nil, types.Errorf(types.BadRequest, "%q is not an action's full name", text.Line(fullName, 80)).
			Fix("write it as <site>.<action>; to list them, %s", remedy.List(""))
	}
	if err := c.Require(name); err != nil {
		return nil, nil, err
	}
	site := c.loadFor(ctx, name, action)
	if site.Err != nil {
		return nil, nil, site.Err
	}
	op := site.Spec.Operation(action)
	if op == nil {
		return nil, nil, types.Errorf(types.NotFound, "%s has no action %q%s", name, text.Line(action, 80), text.DidYouMean(action, site.Spec.OperationNames())).
			Fix("to list its actions, %s", remedy.List(name))
	}
	return site, op, nil
}

// Remove deletes the folder of the site called name.
func (c *Catalog) Remove(ctx context.Context, name string) error {
	if !spec.IsID(name) {
		return c.Require(name)
	}
	if err := os.RemoveAll(c.Dir(name)); err != nil {
		return c.db.Failure(err)
	}
	return c.db.Do(ctx, `DELETE FROM excerpts WHERE site = ?`, name)
}
