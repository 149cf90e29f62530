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
	// AddedRecordingFile is the format of the name of an extension's recording.
	AddedRecordingFile = "recording-%d.har"
	CheckFile          = "check.json"
	PreviousFile       = catalog.FileName + ".bak"
)

// Recordings returns the names of the recordings that are stored with a site.
func (h *Home) Recordings(name string) []string {
	files, _ := fs.Glob(os.DirFS(h.Sites.Dir(name)), "recording*.har") // the pattern is valid
	return files
}

// pendingFolder, in a site's folder, holds the files that a write has yet to move
// into place. An empty one stands for a file to remove.
const pendingFolder = ".pending"

// WriteFiles puts files into a site's folder, and removes those that are nil. All
// are on the disk before any takes effect, so a full disk changes nothing. The
// write counts once the definition has moved; see [Home.FinishWrite].
func (h *Home) WriteFiles(name string, files map[string][]byte) error {
	return h.withInstallLock(func() error {
		dir, staged := h.Sites.Dir(name), h.Sites.Dir(".staged")
		_, err := os.Stat(dir)
		isNew := errors.Is(err, fs.ErrNotExist)
		defer os.RemoveAll(staged)
		if err := stage(staged, files, isNew); err != nil {
			return err
		}
		if isNew {
			return os.Rename(staged, dir)
		}
		if err := settle(dir); err != nil {
			return err
		}
		pending := filepath.Join(dir, pendingFolder)
		if err := os.Rename(staged, pending); err != nil {
			return err
		}
		if files[catalog.FileName] != nil {
			err = atomic.ReplaceFile(filepath.Join(pending, catalog.FileName), filepath.Join(dir, catalog.FileName))
		}
		return errors.Join(err, settle(dir))
	})
}

// FinishWrite ends a write to a site's folder that a killed process left half done,
// so that the files beside the definition are again those that belong to it.
func (h *Home) FinishWrite(name string) error {
	return h.withInstallLock(func() error { return settle(h.Sites.Dir(name)) })
}

func (h *Home) withInstallLock(do func() error) error {
	lock := flock.New(h.DB.LockPath("install"))
	if err := lock.Lock(); err != nil {
		return h.DB.Failure(err)
	}
	defer lock.Close()
	return h.DB.Failure(do())
}

func stage(folder string, files map[string][]byte, isNew bool) error {
	if err := errors.Join(os.RemoveAll(folder), os.MkdirAll(folder, 0o700)); err != nil {
		return err
	}
	for file, data := range files {
		if data == nil && isNew {
			continue
		}
		if err := atomic.WriteFile(filepath.Join(folder, file), bytes.NewReader(data)); err != nil {
			return err
		}
	}
	return nil
}

// settle moves the pending files of dir into place if their definition is there,
// and drops them if it is still among them.
func settle(dir string) error {
	pending := filepath.Join(dir, pendingFolder)
	files, err := os.ReadDir(pending)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	definition := filepath.Join(pending, catalog.FileName)
	_, err = os.Stat(definition)
	neverCounted := err == nil
	for _, file := range files {
		from, to := filepath.Join(pending, file.Name()), filepath.Join(dir, file.Name())
		switch info, statErr := file.Info(); {
		case statErr != nil:
			return statErr
		case from == definition: // it goes last, since it marks the others as unwanted
			err = nil
		case neverCounted:
			err = os.Remove(from)
		case info.Size() == 0:
			err = os.RemoveAll(to)
		default:
			err = atomic.ReplaceFile(from, to)
		}
		if err != nil {
			return err
		}
	}
	return os.RemoveAll(pending)
}
