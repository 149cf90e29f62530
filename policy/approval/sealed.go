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

// seal makes a key for the approval id, and seals review with it.
func (dir keyFolder) seal(id string, review []byte) ([]byte, error) {
	var key seal.Key
	rand.Read(key[:])
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return nil, err
	}
	return key.Seal(review, []byte(id)), os.WriteFile(dir.path(id), key[:], 0o600)
}

// open returns the review of the approval id, unless its key is gone.
func (dir keyFolder) open(id string, sealed []byte) (review []byte, ok bool) {
	key, err := os.ReadFile(dir.path(id))
	if err != nil || len(key) != len(seal.Key{}) {
		return nil, false
	}
	review, err = seal.Key(key).Open(sealed, []byte(id))
	return review, err == nil
}

// remove cannot fail in a way that the caller could mend.
func (dir keyFolder) remove(id string) { _ = os.Remove(dir.path(id)) }
