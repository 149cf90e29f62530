//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/itda-go/itda/browser"
)

const (
	openAPIServer = "openapi-mcp-server"
	playwrightMCP = "playwright-mcp"
)

// installPeers has npm install the packages, if need be.
func (b *bench) installPeers(packages ...string) {
	args := []string{"install", "--prefix", b.peers, "--prefer-offline", "--ignore-scripts", "--no-audit", "--loglevel=error"}
	npm := exec.CommandContext(b.ctx, "npm", append(args, packages...)...)
	npm.Stderr = os.Stderr
	if err := npm.Run(); err != nil {
		panic(fmt.Errorf("%s: %w", npm, err))
	}
}

// peer returns the command of an npm package.
func (b *bench) peer(name, pkg string) command {
	b.installPeers(pkg)
	return b.command(filepath.Join(b.peers, "node_modules", ".bin", name))
}

func (b *bench) openAPIServer(address string) command {
	server := b.peer(openAPIServer, "@ivotoby/openapi-mcp-server@1.16.1")
	described := b.file("openapi.yaml", document(address, usualActions))
	return server.with("--api-base-url", address, "--openapi-spec", described).setting("API_HEADERS=X-Api-Key:" + apiKey)
}

// peerTool is what openapi-mcp-server makes of listNotices.
const peerTool = "lst-notices"

// playwright starts a server that drives the browser which itda would.
func (b *bench) playwright() *client {
	const config = `{"browser": {"launchOptions": {"args": [
		"--disable-background-networking", "--disable-component-update", "--disable-sync"]}}}`
	server := b.peer(playwrightMCP, "@playwright/mcp@0.0.86").with("--headless", "--isolated",
		"--executable-path", must(browser.Installed{}.Find()), "--config", b.file("config.json", []byte(config)))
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
