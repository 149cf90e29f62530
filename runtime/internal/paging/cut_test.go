package paging_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime/internal/paging"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

// Each piece repeats the short values. A list or a long text is given once.
func ExampleCut() {
	data, _ := jsontree.Parse([]byte(`{"id":7,"body":"` + strings.Repeat("All hands on deck. ", 8) + `","labels":["bug"]}`))
	for _, piece := range paging.Cut(data, "", paging.Size{Bytes: 140}) {
		fmt.Printf("%s\n", jsontree.Encode(piece))
	}
	// Output:
	// {"id":7,"body":"All hands on deck. All hands on deck. All hands on deck. All hands on deck. All hands on deck. [itda:cut]","labels":["bug"]}
	// {"id":7,"body":"[itda:cut]All hands on deck. All hands on deck. All hands on deck. ","labels":[]}
}

// Whatever the shape, every piece fits, and no 회 is lost.
func FuzzCut(f *testing.F) {
	const limit = 400
	long := `"` + strings.Repeat("회", 900) + `"`
	f.Add(`{"items":[` + strings.Repeat(`{"a":"회의"},`, 60) + `1]}`)
	f.Add(`{"text":` + long + `,"labels":[` + strings.Repeat("1,", 40) + `1]}`)
	f.Add(`[{"` + strings.Repeat(`\"`, 900) + `":` + long + `},2]`)
	f.Add(strings.Repeat(`{"a":[`, 100) + long + strings.Repeat(`]}`, 100))
	f.Add(`{"n":` + strings.Repeat("9", 900) + `,"t":"` + strings.Repeat(`\u0001`, 900) + `"}`)
	f.Fuzz(func(t *testing.T, written string) {
		data, _ := jsontree.Parse([]byte(written))
		whole := string(jsontree.Encode(data))
		pieces := paging.Cut(data, "", paging.Size{Bytes: limit})
		var joined strings.Builder
		for _, piece := range pieces {
			if paging.Bytes(piece) > limit {
				t.Fatalf("a piece has %d bytes: %s", paging.Bytes(piece), jsontree.Encode(piece))
			}
			joined.Write(jsontree.Encode(piece))
		}
		if len(whole) <= limit && joined.String() != whole {
			t.Fatalf("what fits was altered: %s", &joined)
		}
		if got, want := strings.Count(joined.String(), "회"), strings.Count(whole, "회"); got < want {
			t.Fatalf("%d of %d characters are in the pieces: %s", got, want, &joined)
		}
	})
}

func TestEveryPartOfATextIsMarked(t *testing.T) {
	pieces := paging.Cut(jsontree.String(strings.Repeat("a line\n", 100)), "", paging.Size{Bytes: 200})
	for i, piece := range pieces {
		part, continues := strings.CutPrefix(jsontree.Text(piece), text.CutMark)
		part, goesOn := strings.CutSuffix(part, text.CutMark)
		if continues != (i > 0) || goesOn != (i < len(pieces)-1) || !strings.HasSuffix(part, "\n") {
			t.Errorf("piece %d of %d is %q", i+1, len(pieces), piece)
		}
	}
}

func BenchmarkCut(b *testing.B) {
	record := `{"id":1,"text":"` + strings.Repeat("word ", 40) + `"},`
	data, _ := jsontree.Parse([]byte(`{"text":"` + strings.Repeat("word ", 800_000) + `","items":[` + strings.Repeat(record, 18_000) + `1]}`))
	for b.Loop() {
		paging.Cut(data, "/items", paging.Size{Bytes: 23_000})
	}
}
