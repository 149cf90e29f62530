package audit_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime/audit"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock"
	"github.com/itda-go/itda/types/store"
)

type book struct {
	*audit.Log
	t    testing.TB
	path string
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newBook returns a log of six records. The fourth ends a change, and the last two are reads.
func newBook(t testing.TB) book {
	db, err := store.Open(t.TempDir())
	check(t, err)
	t.Cleanup(func() { _ = db.Close() })
	log, err := audit.Open(db, clock.System{})
	check(t, err)
	b := book{log, t, filepath.Join(db.Home(), audit.FileName)}
	b.add(read, read, started, audit.Record{Kind: audit.Call, Site: "s", Approval: "a", Outcome: "ok", Settles: 3}, read, read)
	return b
}

var (
	read    = audit.Record{Kind: audit.Call, Site: "other", Outcome: "ok"}
	started = audit.Record{Kind: audit.ChangeStarted, Site: "s", Approval: "a", Outcome: audit.Started}
)

func (b book) add(records ...audit.Record) {
	for _, r := range records {
		_, err := b.Append(b.t.Context(), r)
		check(b.t, err)
	}
}

func (b book) edit(change func(lines []string) []string) {
	data, err := os.ReadFile(b.path)
	check(b.t, err)
	check(b.t, os.WriteFile(b.path, []byte(strings.Join(change(slices.Collect(strings.Lines(string(data)))), "")), 0o600))
}

// firstBad returns the record that Verify names, or 0.
func (b book) firstBad() int64 {
	_, err := b.Verify(b.t.Context())
	if types.CodeOf(err) == types.AuditTampered {
		return types.AsError(err).Seq
	}
	check(b.t, err)
	return 0
}

func replace(i int, with func(line string) string) func([]string) []string {
	return func(lines []string) []string { return slices.Replace(lines, i, i+1, with(lines[i])) }
}

func edited(line string) string { return strings.Replace(line, `"ok"`, `"no"`, 1) }

// forged edits a line and gives it the hash that fits.
func forged(line string) string {
	body, _, _ := strings.Cut(edited(line), `,"hash":`)
	return fmt.Sprintf("%s,\"hash\":\"%x\"}\n", body, sha256.Sum256([]byte(body+"}")))
}

func TestVerifyNamesTheFirstBadRecord(t *testing.T) {
	for name, c := range map[string]struct {
		change func([]string) []string
		want   int64
	}{
		"untouched": {slices.Clone[[]string], 0},
		"saved by an editor": {func(l []string) []string {
			return []string{"\ufeff", strings.ReplaceAll(strings.Join(l, ""), "\n", "\r\n"), "\r\n"}
		}, 0},
		"no last line end":       {replace(5, strings.TrimSpace), 0},
		"torn by a crash":        {func(l []string) []string { return append(l, `{"seq":7,"at":"20`) }, 0},
		"edited":                 {replace(1, edited), 2},
		"the last edited":        {replace(5, edited), 6},
		"forged":                 {replace(0, forged), 2},
		"a change forged":        {func(l []string) []string { return replace(3, forged)(l)[:4] }, 4},
		"removed":                {func(l []string) []string { return slices.Delete(l, 1, 2) }, 2},
		"reordered":              {func(l []string) []string { return slices.Replace(l, 1, 3, l[2], l[1]) }, 2},
		"repeated":               {func(l []string) []string { return slices.Insert(l, 2, l[1]) }, 3},
		"cut before a change":    {func(l []string) []string { return l[:2] }, 3},
		"cut within a change":    {func(l []string) []string { return append(l[:3], l[3][:40]) }, 4},
		"emptied":                {func([]string) []string { return nil }, 1},
		"a line that never ends": {replace(1, func(string) string { return strings.Repeat("x", 3<<20) + "\n" }), 2},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBook(t)
			b.edit(c.change)
			before := b.firstBad()
			b.add(read, started) // going on neither hides the damage nor adds to it
			if after := b.firstBad(); before != c.want || (after == 0) != (c.want == 0) || after > c.want+1 {
				t.Errorf("Verify names %d, and %d after more records; want %d", before, after, c.want)
			}
		})
	}
}

func TestATornLineIsSetAside(t *testing.T) {
	b := newBook(t)
	b.edit(func(lines []string) []string { return append(lines, `{"seq":7`) })
	b.add(read)
	aside, _ := filepath.Glob(b.path + ".torn-*")
	if n, err := b.Verify(t.Context()); n != 7 || err != nil || len(aside) != 1 {
		t.Fatalf("%d records (%v), and set aside %v", n, err, aside)
	}
	if kept, _ := os.ReadFile(aside[0]); string(kept) != `{"seq":7` {
		t.Errorf("set aside %q", kept)
	}
}

func TestAnInterruptedChangeShowsAsUnknown(t *testing.T) {
	b := newBook(t)
	b.add(started)
	for range 100 {
		b.add(read)
	}
	show := func(records []audit.Record, err error) (s string) {
		check(t, err)
		for _, r := range records {
			s += fmt.Sprintf("%d:%s ", r.Seq, r.Outcome)
		}
		return s
	}
	for _, c := range [][2]string{
		{show(b.Last(t.Context(), "s", 20)), "3:started 4:ok 7:unknown "},
		{show(b.Last(t.Context(), "", 2)), "106:ok 107:ok "},
		{show(b.Last(t.Context(), "", 0)), ""},
		{show(b.Unsettled(t.Context(), 20)), "7:unknown "},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

// Whatever stands in for a log that had a change, it does not verify, and it can be read and added to.
func FuzzLog(f *testing.F) {
	f.Add("{\"seq\":1,\"prev\":\"\",\"hash\":\"\"}\n{")
	f.Add(forged(`{"seq":1,"outcome":"ok","prev":"` + strings.Repeat("0", 64) + `","hash":`))
	b := newBook(f)
	f.Fuzz(func(t *testing.T, content string) {
		b := book{b.Log, t, b.path}
		b.edit(func([]string) []string { return []string{content} })
		b.add(read)
		if last, err := b.Last(t.Context(), "", 1); err != nil || last[0].Site != read.Site || b.firstBad() == 0 {
			t.Errorf("the log verifies, or ends with %v (%v)", last, err)
		}
	})
}

func FuzzCheckpoint(f *testing.F) {
	b := newBook(f)
	checkpoint, err := b.Checkpoint(f.Context())
	check(f, err)
	f.Add(checkpoint)
	f.Add(bytes.Replace(checkpoint, []byte("records 6"), []byte("records 5"), 1))
	f.Fuzz(func(t *testing.T, file []byte) {
		if _, covered, err := b.VerifyAgainst(t.Context(), file); err == nil && covered != 6 {
			t.Errorf("%q passes for %d records", file, covered)
		}
	})
}
