//go:build cgo

package store

import (
	"errors"

	"github.com/mattn/go-sqlite3"
)

const cgo = true

func damaged(err error) bool {
	e, _ := errors.AsType[sqlite3.Error](err)
	return e.Code == sqlite3.ErrCorrupt || e.Code == sqlite3.ErrNotADB || errors.Is(err, errDamaged)
}
