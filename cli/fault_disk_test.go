//go:build linux

package cli_test

import (
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/itda-go/itda/runtime/audit"
	"github.com/itda-go/itda/types"
)

const diskPage = 4096

// A shortage makes the data directory refuse writes once room pages are used.
type shortage struct {
	name   string
	rooms  []int
	place  func(t *testing.T) string
	impose func(h *faultHome, cmd *exec.Cmd, room int) (lift func())
}

// With ever more room, each write of a command is in turn the one that fails.
var diskRooms = []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 14, 20, 28, 400}

var shortages = []shortage{
	{"a full disk", diskRooms, smallDisk, fillDisk},
	{"a limit on file size", diskRooms, (*testing.T).TempDir, limitFiles},
	{"a read-only directory", []int{0}, (*testing.T).TempDir, protect},
}

func smallDisk(t *testing.T) string {
	dir := t.TempDir()
	if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=4m"); err != nil {
		t.Skipf("no small disk can be mounted here (%v); the limit on file size stands in for it", err)
	}
	t.Cleanup(func() { _ = syscall.Unmount(dir, syscall.MNT_DETACH) })
	return dir
}

func fillDisk(h *faultHome, _ *exec.Cmd, room int) func() {
	var disk syscall.Statfs_t
	h.must(syscall.Statfs(h.dir, &disk))
	h.must(os.WriteFile(h.path("filler"), make([]byte, int(disk.Bavail)*int(disk.Bsize)-room*diskPage), 0o600))
	return func() { h.must(os.Remove(h.path("filler"))) }
}

// limitFiles counts the room from the end of the database's log, which most writes go to.
func limitFiles(h *faultHome, cmd *exec.Cmd, room int) func() {
	limitTo(cmd, h.size("itda.db-wal")+int64(room)*diskPage)
	return func() {}
}

func limitTo(cmd *exec.Cmd, bytes int64) { shellFirst(cmd, fmt.Sprint("ulimit -f ", bytes/512)) }

// protect takes away the right to write. Root needs none, so for root the
// directory and the process go to another user.
func protect(h *faultHome, cmd *exec.Cmd, _ int) func() {
	const nobody = 65534
	owner := os.Getuid()
	if owner == 0 {
		owner, cmd.Path = nobody, "/proc/self/exe" // the folder on the PATH is root's alone
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		h.must(os.Chmod(filepath.Dir(h.dir), 0o711))
	}
	setAll := func(owner int, mode fs.FileMode) {
		h.must(filepath.WalkDir(h.dir, func(path string, _ fs.DirEntry, _ error) error {
			h.must(os.Chown(path, owner, -1))
			return os.Chmod(path, mode)
		}))
	}
	setAll(owner, 0o500)
	return func() { setAll(os.Getuid(), 0o700) }
}

const notesSpec = `
site: {name: notes, base_url: "%s"}
auth: [{name: key, kind: header, header: X-Key, value_from: "store:notes/api-key"}]
operations:
  - {name: whoami, path: /me, effect: read, auth: key}
  - {name: post, method: POST, path: /notes, effect: write, body: {json: {title: {required: true}}}}
`

// A notesSite is an API with a key, and a page that can be redesigned.
type notesSite struct {
	*httptest.Server
	changes    atomic.Int32
	key        atomic.Value
	redesigned atomic.Bool
}

func (s *notesSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/notes":
		s.changes.Add(1)
		fmt.Fprint(w, `{}`)
	case "/me":
		s.key.Store(r.Header.Get("X-Key"))
		fmt.Fprint(w, `{}`)
	case "/board":
		columns := map[bool]string{false: "<th>Title<th>Author", true: "<th>Subject<th>Writer"}[s.redesigned.Load()]
		fmt.Fprint(w, "<!doctype html><title>Board</title><table><tr>", columns, strings.Repeat("<tr><td>Lunch is at noon<td>Kitchen", 5), "</table>")
	default:
		http.NotFound(w, r)
	}
}

var fileStore = []string{"ITDA_SECRET_STORE=file", "ITDA_VAULT_PASSPHRASE=a passphrase"}

// newNotesHome returns a data directory with the site notes.
func newNotesHome(t *testing.T, dir string) (*faultHome, *notesSite) {
	site := &notesSite{}
	site.Server = httptest.NewServer(site)
	t.Cleanup(site.Close)
	h := newFaultHome(t, dir, fileStore...)
	h.install(fmt.Sprintf(notesSpec, site.URL))
	return h, site
}

func (h *faultHome) signIn(key string) {
	if e := h.run(key, "login", "notes"); e.exit != 0 {
		h.Fatal(e)
	}
}

// A diskTask prepares a command, and returns the check of what it left.
type diskTask func(h *faultHome, site *notesSite) (cmd *exec.Cmd, check func(ending))

func sendChange(h *faultHome, site *notesSite) (*exec.Cmd, func(ending)) {
	_, sending := h.approved("call", "notes.post", "--title", "Lunch", "--json")
	return h.process(sending...), func(e ending) {
		sent := site.changes.Load()
		logged := strings.Contains(h.expect(types.OK, "audit").stdout, string(audit.ChangeStarted))
		if sent > 0 && !logged || (sent == 1) != (e.exit == 0) {
			h.Errorf("sent %d times, logged: %v, and the caller was told: %s", sent, logged, e)
		}
		if again := h.run("", sending...); site.changes.Load() > 1 {
			h.Errorf("the approval sent the change again: %s", again)
		}
	}
}

func installing(name string, padding int) diskTask {
	return func(h *faultHome, site *notesSite) (*exec.Cmd, func(ending)) {
		definition := strings.ReplaceAll(fmt.Sprintf(notesSpec, site.URL), "notes", name) + "#" + strings.Repeat("-", padding)
		cmd, before := h.process("add", "-", "--force"), h.files("specs")
		cmd.Stdin = strings.NewReader(definition)
		return cmd, func(e ending) {
			if after := h.files("specs"); e.exit != 0 && !maps.Equal(before, after) || e.exit == 0 && after["specs/"+name+"/spec.yaml"] != definition {
				h.Errorf("it left %v, and said: %s", slices.Sorted(maps.Keys(after)), e)
			}
		}
	}
}

func signInAgain(h *faultHome, site *notesSite) (*exec.Cmd, func(ending)) {
	h.signIn("old-key")
	h.approved("call", "notes.post", "--title", "Lunch", "--json") // for the sign-in to withdraw
	cmd := h.process("login", "notes")
	cmd.Stdin = strings.NewReader("new-key")
	return cmd, func(e ending) {
		h.expect(types.OK, "call", "notes.whoami")
		if want := map[bool]string{false: "old-key", true: "new-key"}[e.exit == 0]; site.key.Load() != want {
			h.Errorf("calls now carry %v, after: %s", site.key.Load(), e)
		}
	}
}

func refreshBoard(h *faultHome, site *notesSite) (*exec.Cmd, func(ending)) {
	h.expect(types.OK, "setup", site.URL+"/board", "--name", "board", "--no-record", "--client", "none")
	site.redesigned.Store(true)
	before := h.files("specs")
	return h.process("refresh", "board", "-y"), func(e ending) {
		after, definition := h.files("specs"), "specs/board/spec.yaml"
		delete(before, "specs/board/check.json") // a refresh begins with a check
		delete(after, "specs/board/check.json")
		updated := strings.Contains(after[definition], "writer") && after[definition+".bak"] == before[definition]
		if told := e.exit == 0 || strings.Contains(e.stderr, "board was updated"); told && !updated || !told && !maps.Equal(before, after) {
			h.Errorf("it left %v, and said: %s", slices.Sorted(maps.Keys(after)), e)
		}
	}
}

func TestAShortageOfDiskLeavesNothingHalfDone(t *testing.T) {
	t.Parallel()
	var running sync.WaitGroup
	defer running.Wait()
	for _, s := range shortages {
		for name, task := range map[string]diskTask{
			"change": sendChange, "install": installing("other", 0), "replace": installing("notes", 0),
			"replace by a long file": installing("notes", 30*diskPage), "login": signInAgain, "refresh": refreshBoard,
		} {
			running.Go(func() { t.Run(s.name+"/"+name, func(t *testing.T) { s.sweep(t, task, name == "refresh") }) })
		}
	}
}

// sweep gives a task more and more room until it succeeds. One
// that spends its time being paced gets every amount at once.
func (s shortage) sweep(t *testing.T, task diskTask, paced bool) {
	var running sync.WaitGroup
	defer running.Wait()
	var successes atomic.Int32
	for _, room := range s.rooms {
		running.Go(func() {
			t.Run(fmt.Sprint(room, " pages"), func(t *testing.T) {
				if s.try(t, task, room) {
					successes.Add(1)
				}
			})
		})
		if !paced {
			running.Wait()
		}
		if successes.Load() >= 3 { // the first may have left its last writes undone
			return
		}
	}
}

func (s shortage) try(t *testing.T, task diskTask, room int) (succeeded bool) {
	h, site := newNotesHome(t, s.place(t))
	defer h.open().Close() // as an MCP server would, so that opening the database takes no room
	cmd, check := task(h, site)
	lift := s.impose(h, cmd, room)
	e := h.complete(cmd)
	lift()
	switch failure := e.failure(); {
	case e.exit == 0 && room == 0 && !strings.Contains(e.stderr, "Warning"): // a login's files are under the least limit
		t.Errorf("it claims success with no room at all: %s", e)
	case e.exit != 0 && (room == slices.Max(diskRooms) || failure.Code != types.Internal || !strings.Contains(failure.Remedy, "the disk has room")):
		t.Errorf("exit %d: %s", e.exit, e)
	}
	check(e)
	if doctor := h.run("", "doctor"); doctor.exit != 0 {
		t.Errorf("after %s\ndoctor says: %s", e, doctor.stdout)
	}
	return e.exit == 0
}

// Here the database has room, and the log runs out in the middle of a line.
func TestAChangeThatCannotBeLoggedIsNotSent(t *testing.T) {
	h, site := newNotesHome(t, t.TempDir())
	r := h.open()
	for h.size(audit.FileName) < 256<<10 {
		_, err := r.Audit.Append(t.Context(), audit.Record{Kind: audit.Call, Site: "notes", Action: "whoami", Outcome: "ok"})
		h.must(err)
	}
	h.must(r.Close())
	_, sending := h.approved("call", "notes.post", "--title", "Lunch", "--json")
	cmd, size := h.process(sending...), h.size(audit.FileName)
	limitTo(cmd, size+400)
	e := h.complete(cmd)
	if sent := e.failure().Sent; sent == nil || *sent || site.changes.Load() != 0 {
		t.Errorf("the site received %d changes, and itda said: %s", site.changes.Load(), e)
	}
	h.expect(types.OK, "audit", "--verify")
	_, sending = h.approved("call", "notes.post", "--title", "Lunch", "--json")
	if h.expect(types.OK, sending...); site.changes.Load() != 1 {
		t.Errorf("with room again, the site received %d changes", site.changes.Load())
	}
}
