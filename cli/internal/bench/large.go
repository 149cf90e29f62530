//go:build linux

package main

import (
	"fmt"
	"time"
)

// memoryCap is what docs/limits.md says that the largest inputs fit in.
var memoryCap = quantity{512, "MB"}

// largeRecording drafts from a long visit to a few lists, and from a quarter of it.
func (b *bench) largeRecording() {
	const (
		wholeSize = 186e6
		lists     = 20
		records   = 300
	)
	const measured = 100
	calls := int(wholeSize*measured) / len(recording(measured, lists, records))
	h := b.newHome(b.serve(0), usualActions)
	whole := h.with("draft", "har", b.file("whole.har", recording(calls, lists, records)))
	quarter := h.with("draft", "har", b.file("quarter.har", recording(calls/4, lists, records)))
	drafted := saying("effect: read", lists)
	took := b.race(max(b.rounds/7, 1), whole.printing(drafted), quarter.printing(drafted))
	b.compare("Draft from a recording of 186 MB", took[0], "a quarter", took[1], 5)
	b.compare("… peak memory", whole.peak(drafted), "the limit", memoryCap, 1)
}

// largeAnswers has one server read twelve sites at once, each of which answers with 6 MB.
func (b *bench) largeAnswers() {
	asJSON := b.readAtOnce("list-notices", listJSON)
	asPages := b.readAtOnce("read-board", func(records int) []byte { return page("served", records) })
	b.compare("Twelve 6 MB answers at once, peak memory", asJSON, "the limit", memoryCap, 1)
	b.compare("… when they are pages", asPages, "the limit", memoryCap, 1)
}

// readAtOnce returns the server's peak memory. body gives what the action is answered with.
func (b *bench) readAtOnce(action string, body func(records int) []byte) quantity {
	const (
		sites      = 12
		answerSize = 6e6
		measured   = 20_000
	)
	records := int(answerSize*measured) / len(body(measured))
	h := b.newHome(b.serve(0), usualActions)
	for i := range sites {
		h.add(noun(i), b.serve(records), usualActions)
	}
	server := b.connect(h.with("mcp"))
	defer server.close()
	for i := range sites {
		server.send("tools/call", callOf(fmt.Sprintf("%s.%s", noun(i), action), ""))
	}
	for range sites {
		wantRecords(server.receive(time.Now()).text())
	}
	return peakOf(server.server.Process.Pid)
}
