//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/itda-go/itda/types/jsontree"
)

// A cost is what an agent pays for a job.
type cost struct {
	calls int
	bytes int // that the model writes and reads
	took  time.Duration
}

// An agent does a job on a tracker through one server, and counts its cost.
type agent struct {
	server *client
	site   *tracker
	cost   cost
}

type arguments map[string]any

func (a *agent) call(tool string, args arguments) answer {
	written := string(must(jsontree.Marshal(args)))
	got := a.server.call(tool, written)
	a.cost.calls++
	a.cost.bytes += len(tool) + len(written) + len(got.text())
	a.cost.took += got.took
	return got
}

// A result is what an agent reads of one of itda's.
type result[T any] struct {
	Data T
	Meta struct {
		Remaining int
		Approval  string
	}
}

func decode[T any](got answer) (r result[T]) {
	check(json.Unmarshal(got.StructuredContent, &r))
	return r
}

// change calls one of itda's tools until nothing remains of its batch.
func (a *agent) change(tool string, args arguments) {
	meta := decode[any](a.call(tool, args)).Meta
	for meta.Remaining > 0 {
		meta = decode[any](a.call(tool, arguments{"approval": meta.Approval})).Meta
	}
}

func (a *agent) navigate(path string) {
	a.call("browser_navigate", arguments{"url": a.site.address + path})
}

// look opens a page and reads its snapshot, as an agent must before it writes a script for it.
func (a *agent) look(path string) {
	a.navigate(path)
	a.call("browser_snapshot", arguments{})
}

func (a *agent) evaluate(function string) answer {
	return a.call("browser_evaluate", arguments{"function": function})
}

// A jobRow compares what itda and Playwright MCP cost for one job.
type jobRow struct {
	job        string
	itda, peer cost
}

var jobHead = []string{"Job", "Calls", "Playwright's", "Bytes", "Playwright's", "Seconds", "Playwright's"}

func (r jobRow) cells() []string {
	seconds := func(c cost) string { return fmt.Sprintf("%.2f", c.took.Seconds()) }
	return []string{
		r.job,
		fmt.Sprint(r.itda.calls), fmt.Sprint(r.peer.calls),
		fmt.Sprint(r.itda.bytes), fmt.Sprint(r.peer.bytes),
		seconds(r.itda), seconds(r.peer),
	}
}
