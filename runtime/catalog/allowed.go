package catalog

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types/spec"
)

// AllowedFile, beside a definition, names the actions that the person has allowed
// as reads. It maps each name to its [Catalog.Seal].
const AllowedFile = "allowed.json"

// Seal returns a keyed digest of op and of where it goes. An allowance holds only
// while that stays the same.
func (c *Catalog) Seal(s *spec.Spec, op *spec.Operation) string {
	defaults := spec.Spec{Defaults: s.Defaults}
	return c.db.Digest(AllowedFile, s.Site.Name, s.BaseOf(op), string(defaults.YAML()), string(op.YAML()))
}

// readAllowed returns a site's AllowedFile. One that cannot be read allows nothing.
func (c *Catalog) readAllowed(name string) string {
	data, _ := os.ReadFile(filepath.Join(c.Dir(name), AllowedFile))
	return string(data)
}

// markAllowed marks the actions of s that allowed names, unless they were edited since.
func (c *Catalog) markAllowed(s *spec.Spec, allowed string) {
	var seals map[string]string
	if allowed == "" || json.Unmarshal([]byte(allowed), &seals) != nil {
		return
	}
	for name, seal := range seals {
		if op := s.Operation(name); op != nil && seal == c.Seal(s, op) {
			op.AllowedAsRead = policy.WhyNeverARead(op) == ""
		}
	}
}
