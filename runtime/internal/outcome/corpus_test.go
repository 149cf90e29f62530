package outcome_test

import (
	"compress/gzip"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/itda-go/itda/runtime/internal/outcome"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
)

// None of these pages answers a change, so each verdict against one is a false alarm.
func TestCorpusOrdinaryPagesRaiseFewDoubts(t *testing.T) {
	const mostDoubted = 0.05
	dir := os.Getenv("ITDA_CORPUS")
	if dir == "" {
		t.Skip("set ITDA_CORPUS to a folder with labelled/content")
	}
	files, _ := filepath.Glob(filepath.Join(dir, "labelled", "content", "*.html.gz"))
	u, _ := url.Parse("https://example.com/notes")
	change := outcome.Of(u, jsontree.Object{{Key: "title", Value: jsontree.String("Zeppelin hangar inspection")}})
	doubted := 0
	for _, file := range files {
		p, err := page.Parse(u, "text/html; charset=utf-8", gunzip(t, file))
		if err != nil {
			t.Fatal(file, err)
		}
		switch verdict := change.JudgePage(p); verdict.Kind {
		case outcome.Refused:
			t.Errorf("%s is taken for a refusal: %s", file, verdict.Why)
		case outcome.Doubtful:
			doubted++
			t.Logf("%s: %s: %.100s", filepath.Base(file), verdict.Why, verdict.Said)
		}
	}
	if t.Logf("%d of %d pages raise a doubt", doubted, len(files)); float64(doubted) >= mostDoubted*float64(len(files)) {
		t.Fail()
	}
}

func gunzip(t *testing.T, file string) []byte {
	packed, err := os.Open(file)
	if err != nil {
		t.Fatal(err)
	}
	defer packed.Close()
	r, err := gzip.NewReader(packed)
	if err != nil {
		t.Fatal(err)
	}
	body, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return body
}
