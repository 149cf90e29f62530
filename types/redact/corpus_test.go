package redact_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/redact"
)

// corpusFiles returns the contents of the corpus's files that match pattern, by name.
func corpusFiles(t *testing.T, pattern string) map[string][]byte {
	dir := os.Getenv("ITDA_CORPUS")
	if dir == "" {
		t.Skip("set ITDA_CORPUS to a folder with a manifest.tsv")
	}
	paths, _ := filepath.Glob(filepath.Join(dir, pattern)) // the patterns are constants
	files := map[string][]byte{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if zipped, notZipped := gzip.NewReader(bytes.NewReader(data)); notZipped == nil {
			data, err = io.ReadAll(zipped)
		}
		if err != nil {
			t.Fatal(err)
		}
		files[filepath.Base(path)] = data
	}
	if len(files) == 0 {
		t.Fatalf("the corpus has no %s", pattern)
	}
	return files
}

// signedIn returns a redactor that knows what a careless account would teach it.
func signedIn() *redact.Redactor {
	r := &redact.Redactor{}
	r.Add("admin", "admin:admin", "test", "1234", "password", key)
	for _, cookie := range []string{"cookies=accepted", "lang=english", "session=true", "last=2016-01-01", "who=info@example.com"} {
		name, value, _ := strings.Cut(cookie, "=")
		r.AddCookie(name, value)
	}
	return r
}

func TestCorpusAnswersComeBackUnchanged(t *testing.T) {
	answers := corpusFiles(t, "openapi/reference/*.json")
	for name, data := range corpusFiles(t, "har/*") {
		entries, err := har.Parse(data)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range entries {
			answers[name+" "+e.Request.URL] = append([]byte{}, e.Response.Body.Data...)
		}
	}
	checked := 0
	for name, data := range answers {
		v, err := jsontree.Parse(data)
		if err != nil {
			continue
		}
		checked++
		given := string(jsontree.Encode(v))
		if got := string(jsontree.Encode(signedIn().JSON(v))); got != given {
			t.Errorf("%s: %s", name, firstChange(given, got))
		}
	}
	t.Logf("%d answers", checked)
}

func TestCorpusPageTextsComeBackUnchanged(t *testing.T) {
	checked := 0
	for _, pattern := range []string{"pages/*", "labelled/*/*"} {
		for name, data := range corpusFiles(t, pattern) {
			p, err := page.Parse(&url.URL{Scheme: "https", Host: "corpus.test"}, "text/html", data)
			if err != nil {
				continue
			}
			checked++
			given := page.Text(p.Root)
			if got := signedIn().Text(given); got != given {
				t.Errorf("%s: %s", name, firstChange(given, got))
			}
		}
	}
	t.Logf("%d pages", checked)
}

func firstChange(given, got string) string {
	i := 0
	for i < min(len(given), len(got)) && given[i] == got[i] {
		i++
	}
	return given[max(i-50, 0):i] + "⟨hidden from here⟩" + given[i:min(i+50, len(given))]
}
