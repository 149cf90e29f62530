//go:build linux

package main

import (
	"fmt"
	"strings"

	"github.com/itda-go/itda/types/text"
)

// tenfold compares the work on an input of size n with that on one of 10n.
func (b *bench) tenfold(work string, n int, unit string, at func(n int) runner) {
	took := b.race(max(b.rounds/4, 1), at(10*n), at(n))
	b.compare(fmt.Sprintf("%s, %d %s", work, 10*n, unit), took[0], "a tenth", took[1], 12)
}

// saying returns a check that the output has phrase in it so many times.
func saying(phrase string, times int) func(string) {
	return func(output string) {
		if got := strings.Count(output, phrase); got != times {
			panic(fmt.Errorf("%q comes %d times, not %d, in: %s", phrase, got, times, text.Line(output, 500)))
		}
	}
}

// largerInputs uses sizes at which starting the process counts for little.
func (b *bench) largerInputs() {
	b.tenfold("Read a page", 2000, "rows", func(n int) runner {
		return b.newHome(b.serve(n), usualActions).call("read-board").printing(wantRecords)
	})
	b.tenfold("Draft from a page (processor time)", 1000, "rows", func(n int) runner {
		address := b.serve(n)
		draft := b.newHome(address, usualActions).with("draft", "page", address+"/notices")
		return draft.computing(saying(fmt.Sprintf("shows %d records", n), 1))
	})
	const address = "https://board.test"
	h := b.newHome(b.serve(0), usualActions)
	b.tenfold("Draft from a recording", 300, "calls", func(n int) runner {
		file := b.file("board.har", recording(n, n, listLength))
		return h.with("draft", "har", file).printing(saying("effect: read", n))
	})
	b.tenfold("Draft from OpenAPI", 300, "operations", func(n int) runner {
		return h.with("draft", "openapi", b.file("openapi.yaml", document(address, n))).printing(saying("effect: read", n))
	})
}

func (b *bench) longerLog() {
	var peaks []quantity
	b.tenfold("Verify a log", 100_000, "records", func(n int) runner {
		h := b.newHome(b.serve(0), usualActions)
		writeLog(h.path, n)
		verify := h.with("audit", "--verify", "--json")
		counted := saying(fmt.Sprintf(`"records":%d}`, n), 1)
		peaks = append(peaks, verify.peak(counted))
		return verify.printing(counted)
	})
	b.compare("… peak memory", peaks[0], "a tenth", peaks[1], 1.1)
}
