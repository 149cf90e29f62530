package home

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"github.com/itda-go/itda/runtime/catalog"
)

// The files beside a definition.
const (
	SourcesFile   = "sources.json"
	RecordingFile = "recording.har"
	CheckFile     = "check.json"
	PreviousFile  = catalog.FileName + ".bak"
)

// WriteFiles puts files into a site's folder, and removes those that are nil. All
// are on the disk before any takes effect, so a full disk changes nothing.
func (h *Home) WriteFiles(name string, files map[string][]byte) (err error) {
	defer func() { err = h.DB.Failure(err) }()
	lock := flock.New(h.DB.LockPath("install"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	dir, staged := h.Sites.Dir(name), h.Sites.Dir(".staged")
	if err := errors.Join(os.RemoveAll(staged), os.MkdirAll(staged, 0o700)); err != nil {
		return err
	}
	defer os.RemoveAll(staged)
	for file, data := range files {
		if data != nil {
			if err := atomic.WriteFile(filepath.Join(staged, file), bytes.NewReader(data)); err != nil {
				return err
			}
		}
	}
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return os.Rename(staged, dir)
	}
	for file, data := range files {
		if data == nil {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, file)))
		} else {
			err = errors.Join(err, atomic.ReplaceFile(filepath.Join(staged, file), filepath.Join(dir, file)))
		}
	}
	return err
}
