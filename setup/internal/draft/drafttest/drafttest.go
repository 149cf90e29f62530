// Package drafttest holds what the tests of the drafters share.
package drafttest

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// Finish returns d's definition, followed by its notes as comments.
func Finish(t testing.TB, d *draft.Draft) string {
	t.Helper()
	yaml, err := d.Finish()
	if err != nil {
		t.Fatalf("%v\n%s", err, strings.Join(d.Notes, "\n"))
	}
	for _, note := range d.Notes {
		yaml = append(yaml, "# note: "+note+"\n"...)
	}
	return string(yaml)
}

// Golden compares got with the file testdata/name.
func Golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(string(Read(t, path)), got); diff != "" {
		t.Errorf("%s differs (-want +got); if that is right, run with -update:\n%s", path, diff)
	}
}

// Read returns a file's contents.
func Read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Request returns what an action sends when called with the JSON object args:
// its method, address and body. A preflight's values read <step.name>.
func Request(t *testing.T, s *spec.Spec, action, args string) string {
	t.Helper()
	op := s.Operation(action)
	if op == nil {
		t.Fatalf("there is no %s among %v", action, s.OperationNames())
	}
	var given jsontree.Object
	if err := given.UnmarshalJSON([]byte(args)); err != nil {
		t.Fatal(err)
	}
	bound, err := op.Bind(given)
	if err != nil {
		t.Fatal(err)
	}
	req, err := s.Render(spec.Values{Op: op, Given: bound, Step: func(name string) string { return "<" + name + ">" }})
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(req.Method + " " + req.URL.String() + " " + string(req.Body))
}

// AsSaved returns data in the ways that editors and shells save a file.
func AsSaved(data []byte) map[string][]byte {
	crlf := strings.ReplaceAll(string(data), "\n", "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf) // every text has a UTF-16 form
	return map[string][]byte{"BOM": append([]byte("\ufeff"), data...), "CRLF": []byte(crlf), "UTF-16": []byte(utf16)}
}

// A Sample is one file of a corpus.
type Sample struct {
	Name, Path string
	Expected   map[string]string
}

// Corpus returns the files in one folder of the corpus at ITDA_CORPUS, by its
// manifest.tsv, and skips the test if the variable is not set.
func Corpus(t testing.TB, folder string) []Sample {
	t.Helper()
	dir := os.Getenv("ITDA_CORPUS")
	if dir == "" {
		t.Skip("set ITDA_CORPUS to a folder with a manifest.tsv")
	}
	var samples []Sample
	for line := range strings.Lines(string(Read(t, filepath.Join(dir, "manifest.tsv")))) {
		columns := strings.Split(strings.TrimSpace(line), "\t")
		if in, name, _ := strings.Cut(columns[0], "/"); in == folder && !strings.Contains(name, "/") {
			s := Sample{name, filepath.Join(dir, columns[0]), map[string]string{}}
			for pair := range strings.SplitSeq(columns[len(columns)-1], ";") {
				key, value, _ := strings.Cut(pair, "=")
				s.Expected[key] = value
			}
			samples = append(samples, s)
		}
	}
	if samples == nil {
		t.Skipf("the manifest lists nothing in %s/", folder)
	}
	return samples
}
