package audit

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/itda-go/itda/types"
)

// maxLine is far above the longest record, one with a thousand inputs.
const maxLine = 1 << 20

// read calls do with the log as it is now. Records may be added meanwhile.
func (l *Log) read(ctx context.Context, do func(log *io.SectionReader, head link) error) error {
	var head link
	var size int64
	file, err := os.Open(l.path)
	if err == nil {
		defer file.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return l.db.Failure(err)
	}
	err = l.locked(func() (err error) {
		if info, err := os.Stat(l.path); err == nil && file != nil {
			size = info.Size()
		}
		head, err = l.head(ctx)
		return err
	})
	if err != nil {
		return err
	}
	return l.db.Failure(do(io.NewSectionReader(file, 0, size), head))
}

// Verify checks the whole chain in constant memory, and returns how many records
// it has. The error's Seq is the first record that is changed, missing or out of place.
func (l *Log) Verify(ctx context.Context) (records int64, err error) {
	last, err := l.verify(ctx, origin)
	return last.seq, err
}

// verify returns the chain's last link. The chain must pass through kept.
func (l *Log) verify(ctx context.Context, kept link) (last link, err error) {
	last = origin
	tampered := func(how string) error {
		return types.Errorf(types.AuditTampered, "record %d of %s %s", last.seq+1, l.path, how).
			Fix("the records before it can be trusted; restore the file from a backup").With(types.Details{Seq: last.seq + 1})
	}
	err = l.read(ctx, func(log *io.SectionReader, head link) error {
		for lines := bufio.NewReaderSize(log, maxLine); ctx.Err() == nil; {
			line, err := lines.ReadSlice('\n')
			switch found, whole := decode(line); {
			case err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull):
				return err
			case !whole && errors.Is(err, io.EOF): // the end, or a line that a crash left unfinished
				if last.seq < max(head.seq, kept.seq) {
					return tampered("is missing: the log was cut short")
				}
				return nil
			case len(bytes.TrimSpace(line)) == 0:
			case !whole, found.seq == last.seq+1 && found.seq == head.seq && found.hash != head.hash:
				return tampered("was edited")
			case found.seq != last.seq+1:
				return tampered("was removed or moved")
			case found.prev != last.hash:
				return tampered("does not follow from the one before, so one of them was edited")
			case found.seq == kept.seq && found.hash != kept.hash:
				return types.Errorf(types.AuditTampered, "the first %d records of %s are not those of the checkpoint", kept.seq, l.path).
					Fix("if the checkpoint is of this data directory, the log was rewritten: restore it from a backup")
			default:
				last = found
			}
		}
		return ctx.Err()
	})
	return last, err
}

// Last returns the newest records of site, or of all sites if it is "", oldest
// first. A change with no recorded end has the outcome [Unknown].
func (l *Log) Last(ctx context.Context, site string, limit int) ([]Record, error) {
	var only []byte
	if site != "" {
		only = []byte(`"site":"` + site + `"`)
	}
	return l.newest(ctx, only, limit, func(Record) bool { return true })
}

// Unsettled returns the newest changes that were started and have no recorded
// end, as when the process was killed. The site may have applied them.
func (l *Log) Unsettled(ctx context.Context, limit int) ([]Record, error) {
	return l.newest(ctx, []byte(`"approval":`), limit, func(r Record) bool { return r.Outcome == Unknown })
}

func (l *Log) newest(ctx context.Context, containing []byte, limit int, wanted func(Record) bool) ([]Record, error) {
	records := []Record{}
	settled := map[int64]bool{}
	err := l.read(ctx, func(log *io.SectionReader, _ link) error {
		return eachLineBackward(log, log.Size(), func(line []byte) (more bool, err error) {
			var r Record
			if !bytes.Contains(line, containing) || json.Unmarshal(line, &r) != nil { // Verify reports a bad line
				return true, ctx.Err()
			}
			if r.Kind == ChangeStarted && !settled[r.Seq] {
				r.Outcome = Unknown
			}
			delete(settled, r.Seq)
			if settled[r.Settles] = true; wanted(r) && limit > 0 {
				records = append(records, r)
			}
			return len(records) < limit, nil
		})
	})
	slices.Reverse(records)
	return records, err
}

// eachLineBackward visits the lines of file from its end, starting with whatever
// follows the last line end.
func eachLineBackward(file io.ReaderAt, size int64, visit func(line []byte) (more bool, err error)) error {
	var pending []byte
	for end, block := size, int64(2<<10); ; {
		start := bytes.LastIndexByte(pending, '\n')
		if start < 0 && end > 0 {
			block = min(max(2*block, int64(len(pending))), max(maxLine, int64(len(pending))), end)
			end -= block
			earlier := make([]byte, block, block+int64(len(pending)))
			if _, err := file.ReadAt(earlier, end); err != nil {
				return err
			}
			pending = append(earlier, pending...)
			continue
		}
		if more, err := visit(pending[start+1:]); err != nil || !more || start < 0 {
			return err
		}
		pending = pending[:start]
	}
}

// A Reader is a [Log] that cannot be written to.
type Reader interface {
	Last(ctx context.Context, site string, n int) ([]Record, error)
	Unsettled(ctx context.Context, n int) ([]Record, error)
	Verify(ctx context.Context) (int64, error)
	Checkpoint(ctx context.Context) ([]byte, error)
	VerifyAgainst(ctx context.Context, checkpoint []byte) (records, covered int64, err error)
}
