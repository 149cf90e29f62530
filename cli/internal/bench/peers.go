//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/itda-go/itda/browser"
	"github.com/itda-go/itda/net/gate"
	"github.com/itda-go/itda/runtime/catalog"
)

const (
	openAPIServer = "openapi-mcp-server"
	playwrightMCP = "playwright-mcp"
)

// peer returns the command of an npm package, which it installs if need be.
func (b *bench) peer(name, pkg string) command {
	npm := exec.CommandContext(b.ctx, "npm", "install", "--prefix", b.peers, "--prefer-offline", "--ignore-scripts", "--no-audit", "--loglevel=error", pkg)
	npm.Stderr = os.Stderr
	if err := npm.Run(); err != nil {
		panic(fmt.Errorf("%s: %w", npm, err))
	}
	return b.command(filepath.Join(b.peers, "node_modules", ".bin", name))
}

// oneCall times a whole `itda call` beside curl, and in data directories that have grown.
func (b *bench) oneCall() {
	address := b.serve(listLength)
	small, wide, deep, old := b.newHome(address, usualActions), b.newHome(address, usualActions), b.newHome(address, 1000), b.newHome(address, usualActions)
	for i := range 99 {
		wide.add(noun(i), address, usualActions)
	}
	writeLog(old.path, 1_000_000)
	homes := []*home{small, wide, deep, old}
	if h := b.newHome(address, usualActions); b.useKeyring(h) {
		homes = append(homes, h)
	}
	curl := b.command("curl", "--silent", "--fail", "--header", "X-Api-Key: "+apiKey, address+"/api/notices")
	runners := []runner{curl.printing(wantRecords)}
	for _, h := range homes {
		runners = append(runners, h.call("list-notices").printing(wantRecords))
	}
	took := b.race(b.rounds, runners...)
	call := small.call("list-notices")
	peak := call.peak(wantRecords)
	paced := call.printing(wantRecords)()
	check(os.WriteFile(filepath.Join(deep.path, "specs", "board", catalog.FileName), definition("board", address, 999), 0o600))
	edited := deep.call("list-notices").printing(wantRecords)()
	b.compare("One call, whole process", took[1], "curl", took[0], 1.5)
	b.compare("… peak memory", peak, "the limit", quantity{30, "MB"}, 1)
	b.compare("… with 100 sites installed", took[2], "one site", took[1], 1.5)
	b.compare("… on a site of 1,000 actions", took[3], "10 actions", took[1], 1.5)
	b.compare("… the first on that site after an edit", millis(edited), "10 actions", took[1], noTarget)
	b.compare("… after 1,000,000 audit records", took[4], "a new log", took[1], 1.5)
	if len(took) > 5 {
		b.compare("… with the key in the keyring", took[5], "in a variable", took[1], noTarget)
	}
	b.compare("… right after another, so with the wait", millis(paced), "the pace", millis(gate.Interval), noTarget)
}

func (b *bench) openAPIServer(address string) command {
	return b.peer(openAPIServer, "@ivotoby/openapi-mcp-server@1.16.1").with("--api-base-url", address,
		"--openapi-spec", b.file("openapi.yaml", document(address, usualActions))).setting("API_HEADERS=X-Api-Key:" + apiKey)
}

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
		starting(b.newHome(address, usualActions).with("mcp"), "board_list_notices", &peaks[0]),
		starting(b.openAPIServer(address), peerTool, &peaks[1]))
	b.compare("MCP start and tools/list", took[0], openAPIServer, took[1], 1./15)
	b.compare("… peak memory", peaks[0], openAPIServer, peaks[1], 1./3)
}

// peerTool is what openapi-mcp-server makes of listNotices.
const peerTool = "lst-notices"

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
	took := b.race(b.rounds, itda.reading("board_list_notices"), peer.reading(peerTool))
	b.compare("Warm MCP read, 1.25 s apart", took[0], openAPIServer, took[1], 1.5)
	b.compare("… back to back, over 30 sites", bursts[0], openAPIServer, bursts[1], 1.5)
}

// playwright starts a server that drives the browser which itda would.
func (b *bench) playwright() *client {
	server := b.peer(playwrightMCP, "@playwright/mcp@0.0.86").with("--headless", "--isolated",
		"--executable-path", must(browser.Installed{}.Find()), "--config", b.file("config.json", []byte(
			`{"browser":{"launchOptions":{"args":["--disable-background-networking","--disable-component-update","--disable-sync"]}}}`)))
	if os.Geteuid() == 0 {
		server = server.with("--no-sandbox")
	}
	return b.connect(server)
}

// browse has Playwright MCP open address, and take snapshots until one
// shows the records. It returns all the answers as one.
func (c *client) browse(address string) answer {
	all := c.call("browser_navigate", fmt.Sprintf(`{"url":%q}`, address))
	for tries := 0; tries < 20 && !holdsRecords(all.text()); tries++ {
		more := c.call("browser_snapshot", "")
		all.Content, all.took, all.wire = append(all.Content, more.Content...), all.took+more.took, all.wire+more.wire
	}
	wantRecords(all.text())
	return all
}

func (c *client) browsing(address string) runner {
	return func() time.Duration { return c.browse(address).took }
}

// listFromPage gets the records out of a page that the server has filled.
func (b *bench) listFromPage() {
	address := b.serve(listLength)
	itda := b.connect(b.newHome(address, usualActions).with("mcp"))
	peer := b.playwright()
	snapshot := peer.browse(address + "/notices") // the first is the shortest: its references lengthen with each page
	result, linked := itda.call("board_read_board", ""), itda.call("board_read_links", "")
	wantRecords(result.text())
	wantRecords(linked.text())
	took := b.race(b.rounds, itda.reading("board_read_board"), peer.browsing(address+"/notices"))
	b.compare("The list from the HTML page", took[0], playwrightMCP, took[1], 1./20)
	b.compare("… text for the model", size(len(result.text())), playwrightMCP, size(len(snapshot.text())), 1./3)
	b.compare("… with each record's link as a sixth field", size(len(linked.text())), playwrightMCP, size(len(snapshot.text())), noTarget)
	b.compare("… whole message, with its structured copy", size(result.wire), playwrightMCP, size(snapshot.wire), noTarget)
}

// drawnPage gets them out of a page that a script fills.
func (b *bench) drawnPage() {
	address := b.serve(listLength)
	itda := b.connect(b.newHome(address, usualActions).with("mcp"))
	took := b.race(b.rounds, itda.reading("board_read_drawn"), b.playwright().browsing(address+"/drawn"))
	b.compare("Warm read of a script-drawn page", took[0], playwrightMCP, took[1], 1)
}
