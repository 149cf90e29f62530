//go:build linux

package main

import (
	"fmt"
	"slices"
	"time"
)

// listTool is what itda makes of the board's list-notices.
const listTool = "board_list_notices"

// serverStart times a server from its launch to its list of tools.
func (b *bench) serverStart() {
	address := b.serve(listLength)
	var peaks [2]quantity
	starting := func(server command, tool string, peak *quantity) runner {
		return func() time.Duration {
			start := time.Now()
			c := b.connect(server)
			defer c.close()
			greeting := time.Since(start)
			list := c.ask("tools/list", "{}")
			if len(list.Tools) < usualActions || !slices.Contains(list.Tools, struct{ Name string }{tool}) {
				panic(fmt.Errorf("%s lists only %v", c.server, list.Tools))
			}
			*peak = peakOf(c.server.Process.Pid)
			return greeting + list.took
		}
	}
	took := b.race(b.rounds,
		starting(b.newHome(address, usualActions).with("mcp"), listTool, &peaks[0]),
		starting(b.openAPIServer(address), peerTool, &peaks[1]))
	b.compare("MCP start and tools/list", took[0], openAPIServer, took[1], 1./28)
	b.compare("… peak memory", peaks[0], openAPIServer, peaks[1], 1./3)
}

// warmRead times a read through running servers: alone, and in a burst, for which
// itda needs as many sites as reads.
func (b *bench) warmRead() {
	address := b.serve(listLength)
	itda, peer := b.connect(b.newHome(address, usualActions).with("mcp")), b.connect(b.openAPIServer(address))
	const burst = 30
	many := b.newHome(address, usualActions)
	for i := range burst {
		many.add(noun(i), b.serve(listLength), usualActions)
	}
	spread := b.connect(many.with("mcp"))
	mean := func(read func(i int) runner) runner {
		return func() (total time.Duration) {
			for i := range burst {
				total += read(i)()
			}
			return total / burst
		}
	}
	// The bursts go first, so that node has compiled its hot paths by the single reads.
	bursts := b.race(b.rounds,
		mean(func(i int) runner { return spread.reading(noun(i) + ".list-notices") }),
		mean(func(int) runner { return peer.reading(peerTool) }))
	took := b.race(b.rounds, itda.reading(listTool), peer.reading(peerTool))
	b.compare("Warm MCP read, 1.25 s apart", took[0], openAPIServer, took[1], 1)
	b.compare("… back to back, over 30 sites", bursts[0], openAPIServer, bursts[1], 1)
}

// listFromPage gets the records out of a page that the server has filled.
func (b *bench) listFromPage() {
	address := b.serve(listLength)
	itda := b.connect(b.newHome(address, usualActions).with("mcp"))
	peer := b.playwright()
	// The first snapshot is the shortest: its references lengthen with each page.
	snapshot := peer.browse(address + "/notices")
	result, linked := itda.call("board_read_board", ""), itda.call("board_read_links", "")
	wantRecords(result.text())
	wantRecords(linked.text())
	took := b.race(b.rounds, itda.reading("board_read_board"), peer.browsing(address+"/notices"))
	b.compare("The list from the HTML page", took[0], playwrightMCP, took[1], 1./49)
	peerText := size(len(snapshot.text()))
	b.compare("… text for the model", size(len(result.text())), playwrightMCP, peerText, 1./3)
	b.compare("… with each record's link as a sixth field", size(len(linked.text())), playwrightMCP, peerText, noTarget)
	b.compare("… whole message, with its structured copy", size(result.wire), playwrightMCP, size(snapshot.wire), noTarget)
}

// drawnPage gets them out of a page that a script fills.
func (b *bench) drawnPage() {
	address := b.serve(listLength)
	itda := b.connect(b.newHome(address, usualActions).with("mcp"))
	took := b.race(b.rounds, itda.reading("board_read_drawn"), b.playwright().browsing(address+"/drawn"))
	b.compare("Warm read of a script-drawn page", took[0], playwrightMCP, took[1], 1)
}
