// Package clients adds itda to the apps that run MCP servers.
//
// Describe a [Computer], then call [Computer.Install], or [Computer.Survey] to
// see which apps are there. An app's config belongs to its user: all but itda's
// own entry stays byte for byte, and a file that does not parse is left alone.
package clients

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

// serverName is itda's name among a client's servers.
const serverName = "itda"

const claudeConfig = "claude_desktop_config.json"

// A Computer is where the clients are.
type Computer struct {
	Home    string   // the user's home folder
	Dir     string   // the working folder
	OS      string   // as in runtime.GOOS
	Environ []string // as from os.Environ
}

type client struct {
	name, title string
	path        string   // of its config
	signs       []string // files or folders that it leaves once it has run
	format      format
	managed     bool // it rewrites its config as it runs, so only its own command may
}

func (c Computer) clients() []client {
	claude := c.claudeDesktop()
	claudeCode := filepath.Join(cmp.Or(c.getenv("CLAUDE_CONFIG_DIR"), c.Home), ".claude.json")
	cursor := filepath.Join(c.Home, ".cursor")
	codex := cmp.Or(c.getenv("CODEX_HOME"), filepath.Join(c.Home, ".codex"))
	vscode := filepath.Join(c.Dir, ".vscode")
	usual := jsonFormat{servers: "mcpServers"}
	return []client{
		{"claude-desktop", "Claude Desktop", filepath.Join(claude, claudeConfig), []string{claude}, usual, false},
		{"claude-code", "Claude Code", claudeCode, []string{claudeCode, filepath.Join(c.Home, ".claude")}, usual, true},
		{"cursor", "Cursor", filepath.Join(cursor, "mcp.json"), []string{cursor}, usual, false},
		{"vscode", "VS Code", filepath.Join(vscode, "mcp.json"), []string{vscode, filepath.Join(c.appData(), "Code")}, jsonFormat{servers: "servers", typed: true}, false},
		{"codex", "Codex", filepath.Join(codex, "config.toml"), []string{codex}, tomlFormat{}, false},
	}
}

// claudeDesktop returns the folder that Claude Desktop reads. Installed as a
// Windows package, it has its own copy of %APPDATA%, and a file there hides the usual one.
func (c Computer) claudeDesktop() string {
	usual := filepath.Join(c.appData(), "Claude")
	if c.OS != "windows" {
		return usual
	}
	packages := filepath.Join(cmp.Or(c.getenv("LOCALAPPDATA"), filepath.Join(c.Home, "AppData", "Local")), "Packages")
	installed, _ := fs.Glob(os.DirFS(packages), "Claude_*") // the pattern is good
	var folders []string
	for _, name := range installed {
		folders = append(folders, filepath.Join(packages, name, "LocalCache", "Roaming", "Claude"))
	}
	// A config that is in use comes first: a new one would hide its other servers.
	folders = append(folders, usual)
	hasConfig := func(folder string) bool { return exists(filepath.Join(folder, claudeConfig)) }
	return folders[max(slices.IndexFunc(folders, hasConfig), 0)]
}

func (c Computer) appData() string {
	switch c.OS {
	case "darwin":
		return filepath.Join(c.Home, "Library", "Application Support")
	case "windows":
		return cmp.Or(c.getenv("APPDATA"), filepath.Join(c.Home, "AppData", "Roaming"))
	}
	return cmp.Or(c.getenv("XDG_CONFIG_HOME"), filepath.Join(c.Home, ".config"))
}

// Names returns the clients' names.
func Names() []string {
	var names []string
	for _, app := range (Computer{}).clients() {
		names = append(names, app.name)
	}
	return names
}

func (c Computer) client(name string) (client, error) {
	i := slices.Index(Names(), strings.ToLower(strings.TrimSpace(name)))
	if i < 0 {
		return client{}, types.Errorf(types.BadRequest, "%q is not a client that itda knows%s", name, text.DidYouMean(name, Names())).
			Fix("name one of %s", strings.Join(Names(), ", "))
	}
	app := c.clients()[i]
	if !filepath.IsAbs(app.path) {
		return client{}, types.Errorf(types.BadRequest, "cannot tell which folder %s's %s is in", app.title, app.path).
			Fix("set HOME, and any variable that moves that app's settings, to a full path")
	}
	return app, nil
}

// A Status is what a [Computer] shows of one client.
type Status struct {
	Name       string `json:"name"`
	Title      string `json:"title"`
	Path       string `json:"path"`                 // of its config
	Installed  bool   `json:"installed"`            // it seems to have run here
	Connected  bool   `json:"connected"`            // its config has itda
	Executable string `json:"executable,omitempty"` // what that entry starts
	Problem    string `json:"problem,omitempty"`    // why its config cannot be read
}

// Survey returns the status of every client.
func (c Computer) Survey() []Status {
	var all []Status
	for _, app := range c.clients() {
		s := Status{Name: app.name, Title: app.title, Path: app.path, Installed: slices.ContainsFunc(app.signs, exists)}
		if file, err := app.open(); err != nil {
			s.Problem = err.Error()
		} else if file.entry != nil {
			s.Connected, s.Executable = true, file.entry.Command
		}
		all = append(all, s)
	}
	return all
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
