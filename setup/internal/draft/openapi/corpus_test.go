package openapi_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"text/tabwriter"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/drafttest"
)

// TestCorpus holds that each document gives a valid definition, that each
// operation is drafted or noted, and that 95% of those in use are drafted.
func TestCorpus(t *testing.T) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	row := func(name string, inUse, kept, secret, other int) {
		_, _ = fmt.Fprintf(table, "%s\t%d\t%d\t%.1f%%\t%d\t%d\n", name, inUse, kept, 100*float64(kept)/float64(inUse), secret, other)
	}
	samples := drafttest.Corpus(t, "openapi")
	_, _ = fmt.Fprintln(table, "document\tin use\tdrafted\tshare\tneed a credential\tother")
	var allInUse, allKept, allSecret, allOther int
	for _, sample := range samples {
		s, written := drafted(t, drafttest.Read(t, sample.Path), "https://corpus.test/"+sample.Name, draft.Options{})
		operations, _ := strconv.Atoi(sample.Expected["operations"])
		deprecated, _ := strconv.Atoi(sample.Expected["deprecated"])
		var secret, other int
		for line := range strings.Lines(written) {
			what, why, _ := strings.Cut(strings.TrimPrefix(line, "# note: Left out "), ": ")
			method, path, _ := strings.Cut(what, " ")
			switch {
			case !strings.HasPrefix(path, "/") || method != strings.ToUpper(method) || !strings.HasPrefix(line, "# note: Left out ") || strings.Contains(why, "deprecated"):
			case strings.Contains(why, "credential"):
				secret++
			default:
				other++
			}
		}
		inUse, kept := operations-deprecated, len(s.Operations)
		if kept+secret+other != inUse {
			t.Errorf("%s: of %d operations in use, %d are drafted and %d noted", sample.Name, inUse, kept, secret+other)
		}
		row(sample.Name, inUse, kept, secret, other)
		allInUse, allKept, allSecret, allOther = allInUse+inUse, allKept+kept, allSecret+secret, allOther+other
	}
	row("all", allInUse, allKept, allSecret, allOther)
	if err := table.Flush(); err != nil || allKept*100 < allInUse*95 {
		t.Errorf("%d of %d operations are drafted, which is under 95%%: %v", allKept, allInUse, err)
	}
}

func BenchmarkCorpus(b *testing.B) {
	for _, sample := range drafttest.Corpus(b, "openapi") {
		b.Run(sample.Name, func(b *testing.B) { benchmark(b, drafttest.Read(b, sample.Path)) })
	}
}

// BenchmarkGrowth drafts a document, and one ten times its size.
func BenchmarkGrowth(b *testing.B) {
	for _, paths := range []int{200, 2000} {
		var described, schemas strings.Builder
		for i := range paths {
			content := fmt.Sprintf("{content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/T%d'}}}}}", i)
			fmt.Fprintf(&described, "  /ports/{id}/things%d:\n    get: {parameters: [{name: page, in: query, schema: {type: integer}}], responses: {200: %s}}\n    post: {requestBody: %[2]s}\n", i, content)
			fmt.Fprintf(&schemas, "    T%d: {required: [id], properties: {id: {type: integer}, name: {type: string}}}\n", i)
		}
		data := "openapi: 3.0.0\npaths:\n" + described.String() + "components:\n  schemas:\n" + schemas.String()
		b.Run(strconv.Itoa(2*paths), func(b *testing.B) { benchmark(b, []byte(data)) })
	}
}

func benchmark(b *testing.B, data []byte) {
	b.ReportAllocs()
	for b.Loop() {
		drafted(b, data, "https://corpus.test/openapi", draft.Options{})
	}
}
