package text

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"unicode/utf8"

	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/itda-go/itda/types"
)

// FromFile returns a text file's contents as UTF-8, obeying a byte order mark.
func FromFile(data []byte) []byte {
	if len(data) == 0 || data[0] < utf8.RuneSelf {
		return data // no mark, so no copy
	}
	decoded, _, _ := transform.Bytes(utf.BOMOverride(transform.Nop), data) // bad input becomes U+FFFD
	return decoded
}

// FromStream is [FromFile] for a file that is too large to hold.
func FromStream(r io.Reader) io.Reader {
	return transform.NewReader(r, utf.BOMOverride(transform.Nop))
}

// ReadFile returns the bytes of a person's file, which may hold up to limit.
func ReadFile(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, Unreadable(path, err)
	}
	defer file.Close()
	return ReadAll(path, file, limit)
}

// ReadAll is [ReadFile] for a stream called name.
func ReadAll(name string, r io.Reader, limit int) ([]byte, error) {
	var data bytes.Buffer
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil {
			data.Grow(int(min(info.Size(), int64(limit))) + bytes.MinRead)
		}
	}
	if _, err := data.ReadFrom(io.LimitReader(r, int64(limit)+1)); err != nil {
		return nil, Unreadable(name, err)
	}
	if data.Len() > limit {
		return nil, types.Errorf(types.DataInvalid, "%s is larger than %d MiB", name, limit>>20).
			Fix("check that it is the right file, or split it")
	}
	return data.Bytes(), nil
}

// Unreadable reports that a file which a person named could not be read.
func Unreadable(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return types.Errorf(types.NotFound, "there is no file %s", path).Fix("check the path")
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return types.Errorf(types.BadRequest, "cannot read %s: %w", path, err).
		Fix("check the path, and that the file is yours to read")
}
