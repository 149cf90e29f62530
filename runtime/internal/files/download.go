// Package files moves files between a site and the disk without holding them in
// memory: a [Download] is kept only if it is whole, and an [Upload] sends
// only the bytes that were approved.
package files

import (
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const (
	defaultMaxBytes = 64 << 20
	copyBuffer      = 256 << 10
)

// A Saved is a file that was downloaded.
type Saved struct {
	Path      string `json:"path"`
	Bytes     int64  `json:"bytes"`
	MediaType string `json:"media_type"`
	SHA256    string `json:"sha256"`
}

// A Download is an answer that should be a file.
type Download struct {
	Want     *spec.Response
	Response *net.Response
	Body     io.Reader
	Progress func(done, total int64) // may be nil; total is 0 if unknown
}

func (d Download) limit() int64 { return int64(cmp.Or(d.Want.MaxBytes, defaultMaxBytes)) }

// length returns the size that the site announced, or 0.
func (d Download) length() int64 {
	if d.packed() {
		return 0
	}
	n, _ := strconv.ParseInt(d.Response.Header.Get("Content-Length"), 10, 64)
	return n
}

// packed reports whether the site compressed the file although it was asked not
// to, as object stores do. Some servers say the same of a file that is an archive.
func (d Download) packed() bool {
	return strings.EqualFold(d.Response.Header.Get("Content-Encoding"), "gzip") && !strings.Contains(d.mediaType(), "gzip") &&
		!strings.HasSuffix(strings.ToLower(filepath.Ext(NameOf(d.Response))), "gz")
}

func (d Download) mediaType() string {
	mediaType, _, _ := mime.ParseMediaType(d.Response.Header.Get("Content-Type"))
	return cmp.Or(mediaType, "application/octet-stream")
}

// checkHead checks what the headers say.
func (d Download) checkHead() error {
	header, mediaType := d.Response.Header, d.mediaType()
	allowed := slices.ContainsFunc(d.Want.MediaTypes, func(want string) bool {
		want, _, _ = mime.ParseMediaType(want)
		family, wildcard := strings.CutSuffix(want, "*")
		return want == mediaType || want == "*/*" || wildcard && strings.HasPrefix(mediaType, family)
	})
	isPage := mediaType == "text/html" || mediaType == "application/xhtml+xml"
	switch {
	case isPage && !strings.HasPrefix(strings.ToLower(header.Get("Content-Disposition")), "attachment"):
		return types.Errorf(types.WrongMediaType, "the site answered with a page, not a file").
			Fix("check the inputs, and that you are signed in")
	case !allowed:
		return types.Errorf(types.WrongMediaType, "the site answered with %s, and the action takes %s", text.Line(mediaType, 80), strings.Join(d.Want.MediaTypes, ", ")).
			Fix("check the inputs, or add that type to media_types")
	case d.Response.Status == http.StatusPartialContent || header.Get("Content-Range") != "":
		return partial()
	case d.length() > d.limit():
		return d.tooLarge()
	}
	return nil
}

func partial() error {
	return types.Errorf(types.PartialAnswer, "the site sent only part of the file").Fix("call again")
}

// interrupted names a failure to read the body, unless it has a name already.
func interrupted(err error) error {
	if types.CodeOf(err) == types.Internal {
		return partial()
	}
	return err
}

func (d Download) tooLarge() error {
	return types.Errorf(types.TooLarge, "the file is larger than the %d bytes that the action allows", d.limit()).
		Fix("raise response.max_bytes in the definition, up to 1 GiB")
}

// copy writes at most limit bytes of the body to w.
func (d Download) copy(w io.Writer, limit int64) (int64, error) {
	source := d.Body
	if d.packed() {
		unpacked, err := gzip.NewReader(source)
		if err != nil {
			return 0, interrupted(err)
		}
		source = unpacked
	}
	buffer := make([]byte, min(limit, copyBuffer))
	var done int64
	for body := io.LimitReader(source, limit); ; {
		n, err := body.Read(buffer)
		if _, err := w.Write(buffer[:n]); err != nil {
			return done, unwritable(err)
		}
		if done += int64(n); d.Progress != nil {
			d.Progress(done, d.length())
		}
		switch {
		case err == nil:
		case !errors.Is(err, io.EOF):
			return done, interrupted(err)
		case done > d.limit():
			return done, d.tooLarge()
		case done == 0 && !d.Want.AllowEmpty:
			return done, types.Errorf(types.EmptyAnswer, "the site sent an empty file").
				Fix("check the inputs, or set allow_empty in the definition")
		default:
			return done, nil
		}
	}
}

// Probe checks the answer's headers and first bytes, and keeps nothing.
func (d Download) Probe() error {
	if err := d.checkHead(); err != nil {
		return err
	}
	_, err := d.copy(io.Discard, min(512, d.limit()+1))
	return err
}

// Save writes the answer into dir, under a name like name that replaces nothing.
// If it fails, nothing stays.
func (d Download) Save(dir, name string) (*Saved, error) {
	if err := d.checkHead(); err != nil {
		return nil, err
	}
	return save(dir, name, d.mediaType(), func(w io.Writer) (int64, error) { return d.copy(w, d.limit()+1) })
}

// Save is [Download.Save] for contents that are at hand.
func Save(dir, name, mediaType string, contents []byte) (*Saved, error) {
	return save(dir, name, mediaType, func(w io.Writer) (int64, error) {
		n, err := w.Write(contents)
		if err != nil {
			return 0, unwritable(err)
		}
		return int64(n), nil
	})
}

func save(dir, name, mediaType string, write func(io.Writer) (int64, error)) (*Saved, error) {
	if _, err := os.Stat(dir); err != nil {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, unwritable(err)
		}
		defer os.Remove(dir) // fails, as it should, once a file is there
	}
	part, err := os.CreateTemp(dir, ".itda-*.part")
	if err != nil {
		return nil, unwritable(err)
	}
	defer os.Remove(part.Name())
	defer part.Close()
	hash := sha256.New()
	size, err := write(io.MultiWriter(part, hash))
	if err != nil {
		return nil, err
	}
	if err := errors.Join(part.Sync(), part.Close()); err != nil {
		return nil, unwritable(err)
	}
	path, err := seal(part.Name(), dir, SafeName(name, mediaType))
	if err != nil {
		return nil, unwritable(err)
	}
	return &Saved{path, size, mediaType, hex.EncodeToString(hash.Sum(nil))}, nil
}

// seal claims a free name, and moves the finished file there.
func seal(part, dir, name string) (string, error) {
	extension := filepath.Ext(name)
	for n := 1; ; n++ {
		path := filepath.Join(dir, name)
		if n > 1 {
			path = strings.TrimSuffix(path, extension) + "-" + strconv.Itoa(n) + extension
		}
		claim, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", err
		}
		if err := errors.Join(claim.Close(), os.Rename(part, path)); err != nil {
			return "", errors.Join(err, os.Remove(path))
		}
		return filepath.Abs(path)
	}
}

func unwritable(err error) error {
	return types.Errorf(types.Internal, "cannot save the file: %w", err).
		Fix("check the folder and the room on its disk, or choose another with --out")
}
