//go:build linux

package main

import (
	"os"
	"path/filepath"

	"github.com/itda-go/itda/net/gate"
	"github.com/itda-go/itda/runtime/catalog"
)

// oneCall times a whole `itda call` beside curl, and in data directories that have grown.
func (b *bench) oneCall() {
	address := b.serve(listLength)
	usual, manyActions := b.newHome(address, usualActions), b.newHome(address, 1000)
	manySites, longLog := b.newHome(address, usualActions), b.newHome(address, usualActions)
	for i := range 99 {
		manySites.add(noun(i), address, usualActions)
	}
	writeLog(longLog.path, 1_000_000)
	curl := b.command("curl", "--silent", "--fail", "--header", "X-Api-Key: "+apiKey, address+"/api/notices")
	took := b.race(b.rounds,
		curl.printing(wantRecords), usual.listing(), manySites.listing(), manyActions.listing(), longLog.listing())

	peak := usual.call("list-notices").peak(wantRecords)
	paced := usual.listing()()
	file := filepath.Join(manyActions.path, "specs", "board", catalog.FileName)
	check(os.WriteFile(file, definition("board", address, 999), 0o600))
	edited := manyActions.listing()()

	b.compare("One call, whole process", took[1], "curl", took[0], 1)
	b.compare("… peak memory", peak, "the limit", quantity{30, "MB"}, 1)
	b.compare("… with 100 sites installed", took[2], "one site", took[1], 1.5)
	b.compare("… on a site of 1,000 actions", took[3], "10 actions", took[1], 1.5)
	b.compare("… the first on that site after an edit", millis(edited), "10 actions", took[1], noTarget)
	b.compare("… after 1,000,000 audit records", took[4], "a new log", took[1], 1.5)
	b.compare("… right after another, so with the wait", millis(paced), "the pace", millis(gate.Interval), noTarget)
}

// sameButForNoise is the reach of a row whose two figures should be equal.
const sameButForNoise = 1.2

// storedKey times what a stored key adds to a process, and to a server that has used it before.
func (b *bench) storedKey() {
	address := b.serve(listLength)
	type store struct {
		name  string
		home  *home
		reach float64 // for a process
	}
	var stores []store
	if h := b.newHome(address, usualActions); b.useKeyring(h) {
		stores = append(stores, store{"keyring", h, 1.4})
	}
	inFile := b.newHome(address, usualActions)
	inFile.useFileStore()
	stores = append(stores, store{"file store", inFile, noTarget})

	inVariable := b.newHome(address, usualActions)
	processes := []runner{inVariable.listing()}
	for _, s := range stores {
		processes = append(processes, s.home.listing())
	}
	byProcess := b.race(b.rounds, processes...)
	servers := []runner{b.connect(inVariable.with("mcp")).reading(listTool)}
	for _, s := range stores {
		servers = append(servers, b.connect(s.home.with("mcp")).reading(listTool))
	}
	byServer := b.race(b.rounds, servers...)
	for i, s := range stores {
		b.compare("One call with the key in the "+s.name, byProcess[i+1], "in a variable", byProcess[0], s.reach)
		b.compare("… through a running server", byServer[i+1], "in a variable", byServer[0], sameButForNoise)
	}
}
