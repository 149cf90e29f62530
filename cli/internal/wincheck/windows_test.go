//go:build windows

package wincheck_test

import (
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/itda-go/itda/cli"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
)

const (
	key        = "kq7Zr2vN8xW4mB6tY9cL"
	definition = `site: {name: desk, base_url: "%s"}
auth: [{name: key, kind: header, header: X-Key, value_from: "store:desk/api-key"}]
operations:
  - {name: list-notes, path: /notes, effect: read}
  - {name: whoami, path: /me, effect: read, auth: key}
  - {name: get-file, path: /file, effect: read, query: {called: {}}, response: {media_types: [application/json]}}
  - {name: create-note, method: POST, path: /notes, effect: write, body: {json: {title: {}}}}
`
)

// asProgram is the variable that makes this binary the whole program.
const asProgram = "RUN_AS_ITDA"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		cli.Main()
	}
	m.Run()
}

// A user runs real processes in a profile whose path has a space and
// letters outside ASCII. The site desk is installed.
type user struct {
	*testing.T
	env     []string
	local   string // %LOCALAPPDATA%
	changes atomic.Int32
}

func newUser(t *testing.T) *user {
	// Wine 8 lacks the call that os.RemoveAll deletes files with, which t.TempDir would report.
	temp, err := os.MkdirTemp("", "itda")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(temp) })
	profile := filepath.Join(temp, "Zoë 김")
	u := &user{T: t, local: filepath.Join(profile, "Local")}
	u.env = append(os.Environ(), "LOCALAPPDATA="+u.local, "APPDATA="+filepath.Join(profile, "Roaming"),
		asProgram+"=1", "ITDA_HOME=", "XDG_DATA_HOME=", "ITDA_ALLOW_LOCAL=1", "ITDA_TRANSPORT=http")
	site := httptest.NewServer(u)
	t.Cleanup(site.Close)
	u.succeed(strings.ReplaceAll(fmt.Sprintf(definition, site.URL), "\n", "\r\n"), "add", "-")
	return u
}

func (u *user) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	switch {
	case r.Method == http.MethodPost:
		u.changes.Add(1)
	case r.URL.Path == "/me" && r.Header.Get("X-Key") != key:
		w.WriteHeader(http.StatusUnauthorized)
	case r.URL.Path == "/file":
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": r.FormValue("called")}))
	}
	_, _ = fmt.Fprint(w, `[{"title":"회의"}]`)
}

func (u *user) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.Context(), os.Args[0], args...)
	cmd.Env = u.env
	return cmd
}

func (u *user) succeed(stdin string, args ...string) string {
	u.Helper()
	cmd := u.command(args...)
	cmd.Stdin = strings.NewReader(stdin)
	output, err := cmd.CombinedOutput()
	if err != nil {
		u.Fatalf("itda %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return string(output)
}

// An answer is the part of a result or an error that these tests look at.
type answer struct {
	Status   types.Code
	Approval string
	Data     json.RawMessage
}

func (u *user) call(args ...string) (reply answer) {
	output, _ := u.command(append([]string{"call", "--json"}, args...)...).Output() // a failure is a reply too
	if err := json.Unmarshal(output, &reply); err != nil {
		u.Errorf("call %v printed %q", args, output)
	}
	return reply
}

func (u *user) home() string { return filepath.Join(u.local, "itda") }

func TestDemo(t *testing.T) {
	if tour := newUser(t).succeed("", "demo"); !strings.Contains(tour, "log is verified") {
		t.Error(tour)
	}
}

func TestKeepsAKeyInTheCredentialManager(t *testing.T) {
	u := newUser(t)
	if said := u.succeed(key+"\r\n", "login", "desk"); !strings.Contains(said, "keyring") {
		t.Error(said)
	}
	if reply := u.call("desk.whoami"); reply.Status != types.OK {
		t.Errorf("signed in: %s", reply.Status)
	}
	if _, err := os.Stat(filepath.Join(u.home(), "vault.sealed")); err == nil {
		t.Error("the key went to a file")
	}
	u.succeed("", "logout", "desk")
	if reply := u.call("desk.whoami"); reply.Status != types.AuthRequired {
		t.Errorf("signed out: %s", reply.Status)
	}
}

func TestProcessesRacingForOneApprovalSendOnce(t *testing.T) {
	u := newUser(t)
	change := []string{"desk.create-note", "--title", `Lunch at "noon" & 100%`}
	id := u.call(change...).Approval
	person, err := runtime.Open(runtime.Config{Home: u.home()})
	if err != nil {
		t.Fatal(err)
	}
	defer person.Close()
	if _, err := person.Decide(t.Context(), id, true); err != nil {
		t.Fatal(err)
	}
	codes := make([]types.Code, 4)
	var racing sync.WaitGroup
	for i := range codes {
		racing.Go(func() { codes[i] = u.call(slices.Concat(change, []string{"--approval", id})...).Status })
	}
	racing.Wait()
	slices.Sort(codes)
	want := []types.Code{types.ApprovalExpired, types.ApprovalExpired, types.ApprovalExpired, types.OK}
	if u.changes.Load() != 1 || !slices.Equal(codes, want) {
		t.Errorf("the site received %d changes, and the callers were told %v", u.changes.Load(), codes)
	}
	u.succeed("", "audit", "--verify")
}

func TestSavesAFileWhateverItIsCalled(t *testing.T) {
	u := newUser(t)
	folder := filepath.Join(u.home(), "files", "desk")
	for _, name := range []string{"CON", "nul.txt", `a:b?*.json`, `..\..\up.json`, "dot.", "회의록.json", "SAME.json", "same.json"} {
		var file struct{ Path string }
		reply := u.call("desk.get-file", "--called", name)
		_ = json.Unmarshal(reply.Data, &file) // a failure leaves no path
		content, _ := os.ReadFile(file.Path)
		if filepath.Dir(file.Path) != folder || !strings.Contains(string(content), "회의") {
			t.Errorf("%s: %s, saved as %q", name, reply.Status, file.Path)
		}
	}
	if saved, _ := os.ReadDir(folder); len(saved) != 8 {
		t.Errorf("the folder holds %v", saved)
	}
}

func TestServesMCPOverStdio(t *testing.T) {
	u := newUser(t)
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
	session, err := client.Connect(t.Context(), &sdk.CommandTransport{Command: u.command("mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	for tool, want := range map[string]string{"desk_list_notes": "회의", "desk_create_note": "approval_required"} {
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool})
		if err != nil || !strings.Contains(result.Content[0].(*sdk.TextContent).Text, want) {
			t.Errorf("%s: %+v, %v", tool, result, err)
		}
	}
	if u.changes.Load() != 0 {
		t.Error("a change was sent unapproved")
	}
}
