package approval

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"github.com/itda-go/itda/types/seal"
)

// A keyFolder holds a key for each review that quotes a site. The database keeps
// such a review sealed. Removing its key erases it everywhere, also from the
// database's journal, its free pages and its backups.
type keyFolder string

func (dir keyFolder) path(id string) string { return filepath.Join(string(dir), id+".key") }

// lockPath is the file that the process which works on the batch id holds.
func (dir keyFolder) lockPath(id string) string { return filepath.Join(string(dir), id+".lock") }

// create makes a key for the approval id.
func (dir keyFolder) create(id string) (seal.Key, error) {
	var key seal.Key
	rand.Read(key[:])
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return key, err
	}
	return key, os.WriteFile(dir.path(id), key[:], 0o600)
}

// find returns the key of the approval id, unless it is gone.
func (dir keyFolder) find(id string) (key seal.Key, ok bool) {
	data, err := os.ReadFile(dir.path(id))
	if err != nil || len(data) != len(key) {
		return key, false
	}
	return seal.Key(data), true
}

// findOrCreate is for an approval whose review may have needed no key.
func (dir keyFolder) findOrCreate(id string) (seal.Key, error) {
	if key, ok := dir.find(id); ok {
		return key, nil
	}
	return dir.create(id)
}

// remove cannot fail in a way that the caller could mend.
func (dir keyFolder) remove(id string) {
	_ = os.Remove(dir.path(id))
	_ = os.Remove(dir.lockPath(id))
}
