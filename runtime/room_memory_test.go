package runtime_test

import (
	goruntime "runtime"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime"
)

// It is not parallel, since it weighs the whole heap.
func TestAParsedPageIsNotKeptAfterItsCall(t *testing.T) {
	const rows, mostKept = 20_000, 10 << 20 // the parsed page takes over twice that
	w := newWorld(t, "", nil)
	w.define("operations: [{name: list, effect: read, path: /x, response: {format: html, html: {items: tr, fields: {id: {}}}}}]")
	w.serve(answer(200, "<table>"+strings.Repeat("<tr><td>1<td><a href=/x>Ferry</a><td>c<td>d", rows), "Content-Type", "text/html"))
	heap := func() int64 {
		var stats goruntime.MemStats
		goruntime.GC()
		goruntime.GC() // the first only empties the pools
		goruntime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := heap()
	w.ok(runtime.Request{Action: "list"})
	if kept := heap() - before; kept > mostKept {
		t.Errorf("%d MB are kept", kept>>20)
	}
}
