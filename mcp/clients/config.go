package clients

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

const (
	bom = "\ufeff"

	sizeLimit        = 256 << 10
	managedSizeLimit = 64 << 20 // Claude Code keeps its history there
)

// A format is the syntax of a config. Its errors never quote the file, which may
// hold other servers' secrets.
type format interface {
	// find returns itda's entry, or nil.
	find(source []byte) (*entry, error)
	// set returns source with the parts of e that are not empty. Its new lines end in eol.
	set(source []byte, e entry, eol string) ([]byte, error)
}

// A config is a client's file, read and parsed.
type config struct {
	client
	saved  []byte // nil if there is no file
	source []byte // as UTF-8, with no byte order mark
	entry  *entry
}

func (app client) open() (*config, error) {
	saved, err := app.read()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, types.Errorf(types.BadRequest, "cannot read %s's config: %w", app.title, err).
			Fix("check that %s is that app's file, and yours to read", app.path)
	}
	c := &config{client: app, saved: saved, source: text.FromFile(bytes.TrimPrefix(saved, []byte(bom)))}
	if app.managed {
		c.entry, err = findInJSON(c.source, "mcpServers")
	} else {
		c.entry, err = app.format.find(c.source)
	}
	if err != nil {
		return nil, c.leftAlone(err).Fix("correct the file and run this again")
	}
	return c, nil
}

func (app client) read() ([]byte, error) {
	file, err := os.Open(app.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	limit := sizeLimit
	if app.managed {
		limit = managedSizeLimit
	}
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(data) > limit {
		return nil, fmt.Errorf("it is larger than %d KiB", limit>>10)
	}
	return data, err
}

func (c *config) leftAlone(why error) *types.Error {
	return types.Errorf(types.DataInvalid, "%s is left as it is: %w", c.path, why)
}

// with returns the file's contents with e set.
func (c *config) with(e entry) ([]byte, error) {
	eol := "\n"
	if bytes.Contains(c.source, []byte("\r\n")) {
		eol = "\r\n"
	}
	content, err := c.format.set(c.source, e, eol)
	if err != nil {
		return nil, c.leftAlone(err).
			Fix("give each server a [%s.<name>] table of its own, and run this again", tomlServers)
	}
	if bytes.HasPrefix(c.saved, []byte(bom)) {
		content = slices.Concat([]byte(bom), content)
	}
	return content, nil
}

// replace writes content, and returns where it saved the file before it.
func (c *config) replace(content []byte) (backup string, err error) {
	if c.saved == nil {
		if err = os.MkdirAll(filepath.Dir(c.path), 0o700); err == nil {
			err = os.WriteFile(c.path, content, 0o600)
		}
	} else {
		backup = c.path + ".bak"
		err = c.rewrite(backup, content)
	}
	if err != nil {
		return "", types.Errorf(types.Internal, "cannot write %s's config: %w", c.title, err).
			Fix("check that %s is yours to write and that the disk has room, or copy the output of --dry-run by hand", c.path)
	}
	return backup, nil
}

// rewrite replaces the file at the end of any links, keeping its mode.
func (c *config) rewrite(backup string, content []byte) error {
	target, err := filepath.EvalSymlinks(c.path)
	if err != nil {
		return err
	}
	// A rename would replace even a file that its owner made read-only.
	file, err := os.OpenFile(target, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_ = file.Close()
	if err := atomic.WriteFile(backup, bytes.NewReader(c.saved)); err != nil {
		return err
	}
	return atomic.WriteFile(target, bytes.NewReader(content))
}
