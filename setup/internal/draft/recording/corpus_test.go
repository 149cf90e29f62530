package recording_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"text/tabwriter"

	"github.com/google/go-cmp/cmp"

	"github.com/itda-go/itda/setup/internal/draft/drafttest"
	"github.com/itda-go/itda/setup/internal/draft/recording"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/har"
)

// TestCorpus holds that each recording gives a valid draft of the right site,
// or says why not, and that its redacted copy drafts the same.
func TestCorpus(t *testing.T) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	samples := drafttest.Corpus(t, "har")
	_, _ = fmt.Fprintln(table, "recording\tentries\treads\tchanges\tnotes")
	for _, sample := range samples {
		entries := parse(t, drafttest.Read(t, sample.Path))
		if _, err := recording.Draft(entries, recording.Options{}); types.CodeOf(err) == types.NoActions {
			_, _ = fmt.Fprintf(table, "%s\t%d\t0\t0\t%v\n", sample.Name, len(entries), err)
			if sample.Expected["api_calls"] != "0" {
				t.Errorf("%s has API calls, and none was drafted", sample.Name)
			}
			continue
		}
		r, written := drafted(t, entries, recording.Options{})
		if strconv.Itoa(len(entries)) != sample.Expected["entries"] || r.Spec.Site.BaseURL != sample.Expected["origin"] {
			t.Errorf("%s: %d entries of %s, want %v", sample.Name, len(entries), r.Spec.Site.BaseURL, sample.Expected)
		}
		_, again := drafted(t, parse(t, har.Encode(recording.Redact(entries, recording.Options{}))), recording.Options{})
		if diff := cmp.Diff(definition(written), definition(again)); diff != "" {
			t.Errorf("%s: the redacted copy drafts differently:\n%s", sample.Name, diff)
		}
		reads := strings.Count(written, "effect: read")
		_, _ = fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\n", sample.Name, len(entries), reads, len(r.Spec.Operations)-reads, len(r.Notes))
	}
	if err := table.Flush(); err != nil {
		t.Error(err)
	}
}

func parse(t testing.TB, data []byte) []har.Entry {
	t.Helper()
	entries, err := har.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return entries
}

// BenchmarkGrowth drafts a recording, and one ten times its size, in which
// routes, tokens and typed values keep changing.
func BenchmarkGrowth(b *testing.B) {
	for _, rounds := range []int{100, 1000} {
		entries := serverRendered()[:5]
		for i := range rounds {
			route := "/api/" + strings.Map(func(r rune) rune { return r - '0' + 'a' }, strconv.Itoa(i)) + "s"
			rotated := fmt.Sprintf("%s%d", cookie, i)
			entries = append(entries,
				entry(fmt.Sprintf("GET /notices/%d", i), rotated, html("<title>A notice</title>", board(""))),
				entry(fmt.Sprintf("GET %s?page=1&q=typed%d", route, i), rotated, `{"items": [`+strings.Repeat(`{"id": 1, "title": "a"},`, 30)+`{"id": 2}]}`),
				entry("POST "+route, rotated, json, "> X-CSRF-Token: "+csrf, fmt.Sprintf(`>> {"title": "typed text %d"}`, i), "{}"))
		}
		data := har.Encode(entries)
		b.Run(strconv.Itoa(3*rounds), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				drafted(b, parse(b, data), recording.Options{})
			}
		})
	}
}
