package files

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

// Folder is where downloads go in the data directory.
const Folder = "files"

const chunkSize = 256 << 10

// An Upload is a file that has been read once, for its hash. Reading the Upload
// gives those same bytes or fails: each chunk is checked before it is handed on.
type Upload struct {
	SHA256 string
	Size   int64

	name, path string
	file       *os.File
	opened     os.FileInfo
	seed       maphash.Seed
	sums       []uint64
	buffer     []byte
	ready      []byte
	offset     int64
	changed    atomic.Bool
}

// OpenUpload opens the file at path. It refuses all but a regular file, and
// anything of itda's own in the data directory home but a download.
func OpenUpload(path, home string) (*Upload, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		resolved, err = filepath.Abs(resolved)
	}
	if err != nil {
		return nil, unsendable(path, err)
	}
	u := &Upload{name: filepath.Base(path), path: resolved, seed: maphash.MakeSeed(), buffer: make([]byte, chunkSize)}
	if u.opened, err = os.Stat(resolved); err != nil {
		return nil, unsendable(path, err)
	}
	if !u.opened.Mode().IsRegular() {
		return nil, types.Errorf(types.BadRequest, "%s is not a regular file", path).Fix("give the path of one file")
	}
	if isWithin(resolved, home) && !isWithin(resolved, filepath.Join(home, Folder)) {
		return nil, types.Errorf(types.BadRequest, "%s is in itda's data directory, whose files are never sent", path).
			Fix("give the path of another file")
	}
	if u.file, err = os.Open(resolved); err != nil {
		return nil, unsendable(path, err)
	}
	if err := u.hash(); err != nil {
		_ = u.Close()
		return nil, unsendable(path, err)
	}
	return u, nil
}

func unsendable(path string, err error) error {
	e := types.AsError(text.Unreadable(path, err))
	e.Code = types.BadRequest // not_found would read as the site's answer
	return e
}

// isWithin compares folders themselves, since a path has many spellings.
func isWithin(path, dir string) bool {
	folder, err := os.Stat(dir)
	for ; err == nil && path != filepath.Dir(path); path = filepath.Dir(path) {
		if parent, err := os.Stat(filepath.Dir(path)); err == nil && os.SameFile(parent, folder) {
			return true
		}
	}
	return false
}

func (u *Upload) hash() error {
	whole := sha256.New()
	for {
		n, err := u.file.ReadAt(u.buffer, u.Size)
		whole.Write(u.buffer[:n])
		u.sums = append(u.sums, maphash.Bytes(u.seed, u.buffer[:n]))
		if u.Size += int64(n); u.Size > u.opened.Size() || err != nil && !u.untouched() {
			return errors.New("it changes while it is read")
		}
		if errors.Is(err, io.EOF) {
			u.SHA256 = hex.EncodeToString(whole.Sum(nil))
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (u *Upload) untouched() bool {
	now, err := u.file.Stat()
	return err == nil && os.SameFile(now, u.opened) && now.Size() == u.opened.Size() && now.ModTime().Equal(u.opened.ModTime())
}

func (u *Upload) Read(p []byte) (int, error) {
	if len(u.ready) == 0 {
		if u.offset == u.Size {
			return 0, io.EOF
		}
		n, _ := u.file.ReadAt(u.buffer, u.offset) // a short read fails the comparison
		if !u.untouched() || maphash.Bytes(u.seed, u.buffer[:n]) != u.sums[u.offset/chunkSize] {
			u.changed.Store(true)
			return 0, u.Err()
		}
		u.ready, u.offset = u.buffer[:n], u.offset+int64(n)
	}
	n := copy(p, u.ready)
	u.ready = u.ready[n:]
	return n, nil
}

// Err reports whether reading stopped because the file had changed.
func (u *Upload) Err() error {
	if !u.changed.Load() {
		return nil
	}
	return types.Errorf(types.RequestFailed, "%s changed while it was being sent", u.name).
		With(types.Details{Reason: "file_changed"})
}

// String describes the file for a review.
func (u *Upload) String() string {
	return fmt.Sprintf("%s (%s, sha256 %s) at %s", u.name, text.Count(int(u.Size), "byte"), u.SHA256, u.path)
}

// Close closes the file.
func (u *Upload) Close() error { return u.file.Close() }
