package clients_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/itda-go/itda/mcp/clients"
	"github.com/itda-go/itda/types"
)

const itda = "/opt/itda"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal(t testing.TB, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func computer(t testing.TB, environ ...string) clients.Computer {
	if runtime.GOOS == "windows" {
		t.Skip("the expected files hold Unix paths")
	}
	home := t.TempDir()
	return clients.Computer{Home: home, Dir: filepath.Join(home, "project"), OS: "linux", Environ: environ}
}

func status(c clients.Computer, client string) clients.Status {
	for _, s := range c.Survey() {
		if s.Name == client {
			return s
		}
	}
	panic(client)
}

// save writes a client's config, and returns its path.
func save(t testing.TB, c clients.Computer, client, content string) string {
	path := status(c, client).Path
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func read(path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		return "no file"
	}
	return string(data)
}

func ExampleComputer_Install() {
	c := clients.Computer{Home: "/home/me", Dir: "/home/me", Environ: []string{"ITDA_HOME=my data", "ITDA_VAULT_PASSPHRASE=x"}}
	r, _ := c.Install(clients.Request{Client: "claude-code", Executable: "/opt/itda", Args: []string{"--site", "board"}})
	fmt.Println(r.Command)
	fmt.Println("left out:", r.LeftOut)
	// Output:
	// claude mcp add --scope user itda --env 'ITDA_HOME=/home/me/my data' -- /opt/itda mcp --site board
	// left out: [ITDA_VAULT_PASSPHRASE]
}

const (
	cursorFile = `{
  "mcpServers": {
    "itda": {
      "command": "/opt/itda",
      "args": ["mcp"]
    }
  }
}
`
	codexStart   = "[mcp_servers.itda]\nargs = ['mcp']\ncommand = '/opt/itda'\n"
	codexDesktop = "'WAYLAND_DISPLAY', 'XAUTHORITY', 'XDG_RUNTIME_DIR', 'DBUS_SESSION_BUS_ADDRESS']\n"
	codexTable   = codexStart + "env_vars = ['DISPLAY', " + codexDesktop + "tool_timeout_sec = 360\n"
)

// In an edit, «text» is added and ‹text› removed.
var edits = []struct {
	name, client, edit string
	args, environ      []string
}{
	{name: "empty file", client: "cursor", edit: "«" + cursorFile + "»"},
	{name: "only a comment", client: "cursor", edit: "// mine«\n" + cursorFile + "»"},
	{name: "null servers", client: "cursor", edit: `{
  "mcpServers": ‹null›«{
    "itda": {
      "command": "/opt/itda",
      "args": ["mcp"]
    }
  }»
} // end`},
	{name: "comments and trailing commas", client: "vscode", environ: []string{"ITDA_ALLOW_LOCAL=1"}, edit: `// mine
{
	"inputs": [ 9007199254740993, 1.10, ],
	"servers": {
		/* first */ "other": {"url": "https://a.example//x"}, // stays here
		// "old": {},«
		"itda": {
			"type": "stdio",
			"command": "/opt/itda",
			"args": ["mcp"],
			"env": {
				"ITDA_ALLOW_LOCAL": "1"
			}
		},»
	},
}`},
	{name: "other settings", client: "claude-desktop", edit: `{
    "theme": "어둡게"«,» // mine«
    "mcpServers": {
        "itda": {
            "command": "/opt/itda",
            "args": ["mcp"]
        }
    }»
}
`},
	{name: "moved executable", client: "cursor", environ: []string{"ITDA_TRANSPORT=http"},
		edit: `{"mcpServers": {"itda": {"command": "/‹old›«opt»/itda", "args": ["mcp", "--site", "a"], "env": {"MINE": "1", "ITDA_TRANSPORT": "‹auto›«http»"}}}}`},
	{name: "new options", client: "cursor", args: []string{"--approve-in-client"},
		edit: `{"mcpServers": {"itda": {"command": "/opt/itda", "args": ["mcp"«,"--approve-in-client"»], "disabled": true}}}`},

	{name: "empty TOML", client: "codex", edit: "«" + codexTable + "»"},
	{name: "other tables", client: "codex", environ: []string{"ITDA_HOME=/it's"}, edit: `model = "x" # mine
prompt = """
[mcp_servers.itda]
"""
[mcp_servers]
other.command = "x"«

` + codexTable + `
[mcp_servers.itda.env]
ITDA_HOME = "/it's"
»`},
	{name: "updated table", client: "codex", edit: `# above
‹[mcp_servers."itda"] ›# beside
‹command = "/old/itda"
args = [
  "mcp",
]
startup_timeout_sec = 20
env_vars = ["DISPLAY", "MINE"]
tool_timeout_sec = 90.5

›# the next one
[mcp_servers.other]
command = "x"
«
` + codexStart + "env_vars = ['DISPLAY', 'MINE', " + codexDesktop + "startup_timeout_sec = 20\ntool_timeout_sec = 90.5\n»"},
}

// sides returns the text before and after an edit.
func sides(edit string) (before, after string) {
	var b, a strings.Builder
	var within rune
	for _, r := range edit {
		if strings.ContainsRune("«»‹›", r) {
			within = r
			continue
		}
		if within != '«' {
			b.WriteRune(r)
		}
		if within != '‹' {
			a.WriteRune(r)
		}
	}
	return b.String(), a.String()
}

func TestOnlyItdasEntryChanges(t *testing.T) {
	for _, e := range edits {
		for saved, edit := range map[string]string{"plain": e.edit, "on Windows": "\ufeff" + strings.ReplaceAll(e.edit, "\n", "\r\n")} {
			before, after := sides(edit)
			if !strings.Contains(before, "\n") {
				after = strings.ReplaceAll(after, "\r\n", "\n")
			}
			t.Run(e.name+" "+saved, func(t *testing.T) {
				c := computer(t, e.environ...)
				path := save(t, c, e.client, before)
				request := clients.Request{Client: e.client, Executable: itda, Args: e.args, DryRun: true}
				r, err := c.Install(request)
				must(t, err)
				equal(t, []string{string(r.Content), read(path), read(path + ".bak")}, []string{after, before, "no file"})

				request.DryRun = false
				for _, want := range []clients.Outcome{r.Outcome, clients.Unchanged} {
					r, err = c.Install(request)
					must(t, err)
					equal(t, []string{string(r.Outcome), read(path), read(path + ".bak")}, []string{string(want), after, before})
				}
			})
		}
	}
}

func TestBadConfigsAreLeftAlone(t *testing.T) {
	for _, c := range []struct{ client, content, says string }{
		{"cursor", "{\n\"key\": canary}", "not valid JSON at line 2, column 8"},
		{"cursor", `{"mcpServers": {`, "not valid JSON"},
		{"cursor", `{} {}`, "not valid JSON"},
		{"cursor", `[]`, "the file is not a JSON object"},
		{"cursor", `{"mcpServers": []}`, "mcpServers is not a JSON object"},
		{"cursor", `{"mcpServers": {"itda": "canary"}}`, "its itda entry"},
		{"cursor", strings.Repeat("[", 256<<10), "not valid JSON"},
		{"cursor", strings.Repeat(" ", 256<<10+1), "larger than 256 KiB"},
		{"codex", "a = 1\nb = canary", "not valid TOML at line 2"},
		{"codex", "a = 1\na = 2", "not valid TOML"},
		{"codex", "mcp_servers = 1", "not a table"},
		{"codex", "mcp_servers = {a = {}}", "inline table"},
		{"codex", "[mcp_servers.itda]\nenv = 1", "its itda entry"},
	} {
		home := computer(t)
		path := save(t, home, c.client, c.content)
		_, err := home.Install(clients.Request{Client: c.client, Executable: itda})
		if message := fmt.Sprint(err); types.CodeOf(err).Exit() != 2 || !strings.Contains(message, c.says) || strings.Contains(message, "canary") {
			t.Errorf("%.40q: %v", c.content, err)
		}
		equal(t, []string{read(path), read(path + ".bak")}, []string{c.content, "no file"})
	}
}

func TestAWrapperIsLeftAlone(t *testing.T) {
	c, content := computer(t, "ITDA_HOME=/data"), `{"mcpServers": {"itda": {"command": "docker", "args": ["run", "itda", "mcp"]}}}`
	path := save(t, c, "cursor", content)
	r, err := c.Install(clients.Request{Client: "cursor", Executable: itda})
	must(t, err)
	_, err = c.Install(clients.Request{Client: "cursor", Executable: itda, Args: []string{"--site", "a"}})
	equal(t, []any{r.Outcome, types.CodeOf(err), read(path)}, []any{clients.Unchanged, types.Conflict, content})
}

func TestLinksAndModesSurvive(t *testing.T) {
	c := computer(t)
	path, target := save(t, c, "cursor", "{}\n"), filepath.Join(c.Home, "dotfile")
	must(t, os.Rename(path, target))
	must(t, os.Chmod(target, 0o640))
	must(t, os.Symlink("../dotfile", path))
	r, err := c.Install(clients.Request{Client: " Cursor", Executable: itda})
	must(t, err)
	link, _ := os.Readlink(path)
	info, _ := os.Stat(target)
	equal(t, []any{link, info.Mode(), read(target), read(r.Backup)}, []any{"../dotfile", os.FileMode(0o640), cursorFile, "{}\n"})
}

func TestSettings(t *testing.T) {
	c := computer(t, "ITDA_HOME=data", "XDG_DATA_HOME=/unused", "ITDA_BROWSER=chromium", "ITDA_CA_FILE=", "OTHER=canary",
		"ITDA_VAULT_PASSPHRASE=canary", "ITDA_VAULT_PASSPHRASE_FILE=/pass", "ITDA_SECRET__A__DEFAULT__KEY=canary",
		"HTTPS_PROXY=me:canary@proxy.example:3128", "http_proxy=http://proxy.example")
	r, err := c.Install(clients.Request{Client: "cursor", Executable: "bin/itda"})
	must(t, err)
	equal(t, r.Passed, []string{"ITDA_BROWSER", "ITDA_HOME", "ITDA_VAULT_PASSPHRASE_FILE", "http_proxy"})
	equal(t, r.LeftOut, []string{"HTTPS_PROXY", "ITDA_SECRET__A__DEFAULT__KEY", "ITDA_VAULT_PASSPHRASE"})
	for part, want := range map[string]bool{"canary": false, `"chromium"`: true, c.Dir + "/data": true, c.Dir + "/bin/itda": true} {
		if strings.Contains(read(r.Path), part) != want {
			t.Errorf("holds %s: want %v in %s", part, want, read(r.Path))
		}
	}
}

func TestWhereConfigsAre(t *testing.T) {
	for _, c := range []struct{ os, variable, client, want string }{
		{"linux", "", "claude-desktop", "/me/.config/Claude/claude_desktop_config.json"},
		{"darwin", "", "claude-desktop", "/me/Library/Application Support/Claude/claude_desktop_config.json"},
		{"windows", "AppData=/roaming", "claude-desktop", "/roaming/Claude/claude_desktop_config.json"},
		{"linux", "", "cursor", "/me/.cursor/mcp.json"},
		{"linux", "", "vscode", "/project/.vscode/mcp.json"},
		{"linux", "", "codex", "/me/.codex/config.toml"},
		{"linux", "CODEX_HOME=/codex", "codex", "/codex/config.toml"},
	} {
		path := status(clients.Computer{Home: "/me", Dir: "/project", OS: c.os, Environ: []string{c.variable}}, c.client).Path
		equal(t, filepath.ToSlash(path), c.want)
	}
	_, err := computer(t).Install(clients.Request{Client: "cursr"})
	equal(t, fmt.Sprint(err), `"cursr" is not a client that itda knows; did you mean "cursor"?`)
	_, err = clients.Computer{}.Install(clients.Request{Client: "cursor", DryRun: true})
	equal(t, types.CodeOf(err), types.BadRequest)
}

func TestClaudeDesktopAsAWindowsPackage(t *testing.T) {
	c := clients.Computer{Home: filepath.Join(t.TempDir(), "me [work]"), OS: "windows"}
	const config = "claude_desktop_config.json"
	usual := filepath.Join(c.Home, "AppData", "Roaming", "Claude")
	installed := filepath.Join(c.Home, "AppData", "Local", "Packages", "Claude_pzs8sxrjxfjjc")
	packaged := filepath.Join(installed, "LocalCache", "Roaming", "Claude")
	uses := func(folder string) {
		t.Helper()
		equal(t, status(c, "claude-desktop").Path, filepath.Join(folder, config))
	}
	uses(usual)
	must(t, os.MkdirAll(installed, 0o700))
	uses(packaged)
	for _, folder := range []string{usual, packaged} {
		must(t, os.MkdirAll(folder, 0o700))
		must(t, os.WriteFile(filepath.Join(folder, config), []byte("{}"), 0o600))
		uses(folder)
	}
}

func TestSurvey(t *testing.T) {
	c := computer(t)
	save(t, c, "claude-code", cursorFile)
	save(t, c, "cursor", "{")
	save(t, c, "vscode", cursorFile) // under a key that VS Code does not read
	_, err := c.Install(clients.Request{Client: "codex", Executable: itda})
	must(t, err)
	var got []string
	for _, s := range c.Survey() {
		got = append(got, fmt.Sprintf("%s %v %v %q %v", s.Name, s.Installed, s.Connected, s.Executable, s.Problem != ""))
	}
	equal(t, got, []string{`claude-desktop false false "" false`, `claude-code true true "/opt/itda" false`,
		`cursor true false "" true`, `vscode true false "" false`, `codex true true "/opt/itda" false`})
}

func FuzzInstall(f *testing.F) {
	for _, e := range edits {
		before, _ := sides(e.edit)
		f.Add(before, e.client == "codex")
	}
	c := computer(f, "ITDA_HOME=/data")
	f.Fuzz(func(t *testing.T, content string, isTOML bool) {
		request := clients.Request{Client: "vscode", Executable: itda, Args: []string{"--site", "a"}, DryRun: true}
		if isTOML {
			request.Client = "codex"
		}
		save(t, c, request.Client, content)
		if r, err := c.Install(request); err == nil {
			save(t, c, request.Client, string(r.Content))
			if again, err := c.Install(request); again.Outcome != clients.Unchanged {
				t.Errorf("the second run: %q, %v, after\n%s", again.Outcome, err, r.Content)
			}
		}
	})
}
