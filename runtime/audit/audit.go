// Package audit keeps audit.jsonl, the log of every call, answer to an approval
// and change.
//
// Each line holds the hash of the one before, so [Log.Verify] finds an edit, a
// removal or a swap. Any prefix of a chain is a chain, so the last record that
// mattered is also noted in itda.db. Lines name inputs and never hold their values.
package audit

import (
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock"
	"github.com/itda-go/itda/types/store"
)

// FileName is the log's name in the data directory.
const FileName = "audit.jsonl"

// A Kind is what a record is about.
type Kind string

// The kinds.
const (
	Call          Kind = "call"
	ChangeStarted Kind = "change_started"
	Approved      Kind = "approved"
	Rejected      Kind = "rejected"
	Setup         Kind = "setup"
	AllowedRead   Kind = "allowed_read"
)

// The outcomes of a [ChangeStarted] record: as written, and as shown when no
// later record says how the change ended.
const (
	Started = "started"
	Unknown = "unknown"
)

// A Record is one line of the log.
type Record struct {
	Seq          int64               `json:"seq"`
	At           time.Time           `json:"at"`
	Kind         Kind                `json:"kind"`
	Site         string              `json:"site"`
	Action       string              `json:"action"`
	Effect       types.Effect        `json:"effect,omitempty"`
	Reclassified string              `json:"reclassified,omitempty"`
	Account      string              `json:"account,omitempty"`
	Approval     string              `json:"approval,omitempty"`
	Item         int                 `json:"item,omitempty"`     // its number in the batch that Approval is for
	LeftOut      []int               `json:"left_out,omitempty"` // the items that an answer does not cover
	Paths        []string            `json:"paths,omitempty"`    // what itda opened by itself, without values
	Inputs       []string            `json:"inputs"`
	InputsDigest string              `json:"inputs_digest,omitempty"`
	FileSHA256   string              `json:"file_sha256,omitempty"`
	Outcome      string              `json:"outcome"`
	HTTPStatus   int                 `json:"http_status,omitempty"`
	OutcomeCheck *types.OutcomeCheck `json:"outcome_check,omitempty"`
	Sent         *bool               `json:"sent,omitempty"`    // false for a change that never left
	Settles      int64               `json:"settles,omitempty"` // the change_started record whose outcome this is
	Prev         string              `json:"prev"`
	Hash         string              `json:"hash,omitempty"` // of the line without this key
}

// A link is a record's place in the chain.
type link struct {
	seq        int64
	prev, hash digest
}

// A digest is a SHA-256 in hex. It is no string, so that reading a log of any
// length allocates nothing.
type digest [hashLen]byte

func digestOf(parts ...[]byte) (d digest) {
	hash := sha256.New()
	for _, part := range parts {
		hash.Write(part)
	}
	hex.Encode(d[:], hash.Sum(make([]byte, 0, sha256.Size)))
	return d
}

func (d digest) String() string { return string(d[:]) }

var origin = link{hash: digest(bytes.Repeat([]byte("0"), hashLen))}

// A Log is the audit log of one data directory.
type Log struct {
	db    *store.DB
	clock clock.Clock
	path  string
}

// Open returns the log beside db.
func Open(db *store.DB, c clock.Clock) (*Log, error) {
	return &Log{db, c, filepath.Join(db.Home(), FileName)},
		db.Migrate("audit", `CREATE TABLE audit_head (id INTEGER PRIMARY KEY, seq INTEGER NOT NULL, hash TEXT NOT NULL)`)
}

// Append adds r to the chain and returns its number. A record of an approval or
// a change is on the disk when Append returns.
func (l *Log) Append(ctx context.Context, r Record) (seq int64, err error) {
	ctx = context.WithoutCancel(ctx) // what happened is recorded even if the caller has left
	err = l.locked(func() error {
		file, err := os.OpenFile(l.path, os.O_RDWR|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		defer file.Close()
		last, size, err := l.mend(file)
		if err != nil {
			return err
		}
		head, err := l.head(ctx)
		if err != nil {
			return err
		}
		if head.seq >= last.seq { // if the log was cut, the gap stays visible
			last = head
		}
		r.Seq, r.At, r.Prev = last.seq+1, l.clock.Now().UTC().Truncate(time.Millisecond), last.hash.String()
		line, hash, err := encode(r)
		if err != nil {
			return err
		}
		if _, err := file.WriteAt(line, size); err != nil {
			return errors.Join(err, file.Truncate(size))
		}
		if r.Kind == Setup || r.Kind == Call && r.Settles == 0 {
			return nil
		}
		if err := file.Sync(); err != nil {
			return err
		}
		return l.db.Do(ctx, `INSERT OR REPLACE INTO audit_head VALUES (1, ?, ?)`, r.Seq, hash)
	})
	return r.Seq, err
}

func (l *Log) locked(do func() error) error {
	lock := flock.New(l.db.LockPath("audit"))
	if err := lock.Lock(); err != nil {
		return l.db.Failure(err)
	}
	defer lock.Close()
	return l.db.Failure(do())
}

func (l *Log) head(ctx context.Context) (link, error) {
	var head link
	var hash string
	err := l.db.QueryRowContext(ctx, `SELECT seq, hash FROM audit_head`).Scan(&head.seq, &hash)
	copy(head.hash[:], hash)
	if errors.Is(err, sql.ErrNoRows) {
		return origin, nil
	}
	return head, err
}

// mend returns the file's last link and its size, after setting aside a line
// that a crash left unfinished.
func (l *Log) mend(file *os.File) (last link, size int64, err error) {
	info, err := file.Stat()
	if err != nil {
		return last, 0, err
	}
	size = info.Size()
	unfinished := true // what follows the last line end
	err = eachLineBackward(file, size, func(line []byte) (more bool, err error) {
		found, whole := decode(line)
		switch {
		case whole && unfinished:
			_, err = file.WriteAt([]byte("\n"), size)
			size++
		case unfinished && len(line) > 0:
			size -= int64(len(line))
			if err = os.WriteFile(l.path+".torn-"+l.clock.Now().UTC().Format("20060102T150405.000"), line, 0o600); err == nil {
				err = file.Truncate(size)
			}
		}
		last, unfinished = found, false
		return !whole, err
	})
	return last, size, err
}

const (
	hashKey = `,"hash":"`
	prevKey = `,"prev":"`
	hashLen = 2 * sha256.Size
)

func encode(r Record) (line []byte, hash string, err error) {
	if r.Inputs == nil {
		r.Inputs = []string{}
	}
	r.Hash = ""
	if line, err = json.Marshal(r); err != nil {
		return nil, "", err
	}
	hash = digestOf(line).String()
	return append(line[:len(line)-1], hashKey+hash+"\"}\n"...), hash, nil
}

// decode returns a line's link, and whether the line matches its own hash. It
// goes by position, which is many times quicker than parsing.
func decode(line []byte) (found link, whole bool) {
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
	hashAt := len(line) - len(hashKey) - hashLen - len(`"}`)
	prevAt := hashAt - len(prevKey) - hashLen - len(`"`)
	digits, numbered := bytes.CutPrefix(line, []byte(`{"seq":`))
	if prevAt < 0 || !numbered || !bytes.HasPrefix(line[hashAt:], []byte(hashKey)) || !bytes.HasSuffix(line, []byte(`"}`)) {
		return link{}, false
	}
	found = link{prev: digest(line[prevAt+len(prevKey):]), hash: digestOf(line[:hashAt], []byte("}"))}
	if found.hash != digest(line[hashAt+len(hashKey):]) {
		return link{}, false
	}
	for ; '0' <= digits[0] && digits[0] <= '9'; digits = digits[1:] {
		found.seq = found.seq*10 + int64(digits[0]-'0')
	}
	return found, true
}
