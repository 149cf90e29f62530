package passage_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/itda-go/itda/runtime/internal/passage"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

func keep(s, query string) string {
	return jsontree.Text(passage.Keep(jsontree.String(s), passage.Words(query)))
}

func TestKeep(t *testing.T) {
	lines := strings.Repeat("The gate is where the boats wait.\n", 200)
	sentences := strings.Repeat("The gate is where the boats wait. ", 200)
	unspaced := strings.Repeat("船", 999)
	for name, c := range map[string]struct{ around, wanted, query string }{
		"all the words":      {lines, "The code of the gate is 4711.\n", "Gate CODE"},
		"under a heading":    {lines, "## Fees\r\n\r\n" + strings.Repeat("Ten a night. ", 20) + "\r\n", "fees"},
		"over two lines":     {lines, "Ask the harbour\nmaster first.\n", `"harbour master"`},
		"a question":         {lines, "Its code: 4711.\n", "what is the code?"},
		"one long line":      {sentences, "Its code is 4711. ", "code"},
		"no spaces":          {unspaced, "暗証番号は4711", "暗証番号"},
		"composed otherwise": {lines, "Cafe\u0301 in der STRASSE\n", "café straße"},
	} {
		got := keep(c.around+c.wanted+c.around, c.query)
		isMarked := strings.HasPrefix(got, text.CutMark) && strings.HasSuffix(got, text.CutMark)
		if !strings.Contains(got, c.wanted) || !isMarked || len(got) > 1000 {
			t.Errorf("%s: kept %q", name, got)
		}
	}
	if got := keep(lines, "anchor"); got != text.CutMark {
		t.Errorf("a text without the word became %q", got)
	}
	if got := keep("A title", "anchor"); got != "A title" {
		t.Errorf("a short text became %q", got)
	}
}

func FuzzKeep(f *testing.F) {
	f.Add("a line\n\n  and 船 more. ", "more")
	f.Fuzz(func(t *testing.T, part, query string) {
		whole := strings.Repeat(part, 301/max(len(part), 1)+1)
		if !utf8.ValidString(whole) || part == "" {
			return
		}
		got := keep(whole, query)
		if !strings.Contains(got, text.CutMark) || !utf8.ValidString(got) {
			t.Fatalf("kept %q", got)
		}
		for kept := range strings.SplitSeq(got, text.CutMark) {
			if !strings.Contains(whole, kept) {
				t.Fatalf("%q is not in the text", kept)
			}
		}
	})
}
