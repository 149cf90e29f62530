//go:build linux

package cli_test

import (
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/itda-go/itda/types"
)

// together runs a command in n processes at once.
func (h *faultHome) together(n int, args ...string) []ending {
	endings := make([]ending, n)
	var running sync.WaitGroup
	for i := range endings {
		running.Go(func() { endings[i] = h.complete(h.process(args...)) })
	}
	running.Wait()
	return endings
}

func (h *faultHome) allSucceed(endings ...ending) {
	h.Helper()
	for _, e := range endings {
		if e.exit != 0 {
			h.Errorf("exit %d: %s", e.exit, e)
		}
	}
}

func TestProcessesTakeTurnsAtOneSite(t *testing.T) {
	t.Parallel()
	const callers = 16
	var serving sync.Mutex
	var arrivals []time.Time
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !serving.TryLock() {
			t.Error("two requests overlap")
			return
		}
		defer serving.Unlock()
		if arrivals = append(arrivals, time.Now()); len(arrivals) == 2 {
			time.Sleep(1500 * time.Millisecond) // the pace alone would let the next one in
		}
		fmt.Fprint(w, `["Older"]`)
	}))
	defer site.Close()
	h := newFaultHome(t, t.TempDir())
	h.must(os.MkdirAll(h.path("specs/a"), 0o700)) // by hand, so that there is no database yet
	h.must(os.WriteFile(h.path("specs/a/spec.yaml"), fmt.Appendf(nil, shakySpec, "a", site.URL), 0o600))

	h.allSucceed(h.together(callers, "call", "a.list")...)
	serving.Lock()
	for i := 1; i < len(arrivals); i++ {
		if gap := arrivals[i].Sub(arrivals[i-1]); gap < 1100*time.Millisecond {
			t.Errorf("request %d came %v after the one before", i+1, gap)
		}
	}
	if logged := strings.Count(h.files("")["audit.jsonl"], "\n"); len(arrivals) != callers || logged != callers {
		t.Errorf("%d requests arrived, and %d were logged", len(arrivals), logged)
	}
	h.expect(types.OK, "audit", "--verify")
}

func TestProcessesOpenANewDataDirectoryTogether(t *testing.T) {
	h := newFaultHome(t, filepath.Join(t.TempDir(), "not", "yet"))
	h.allSucceed(h.together(32, "audit")...)
	h.expect(types.OK, "doctor")
}

func TestProcessesRacingForOneApprovalSendOnce(t *testing.T) {
	t.Parallel()
	h, site := newNotesHome(t, t.TempDir())
	_, sending := h.approved("call", "notes.post", "--title", "Lunch", "--json")
	codes := map[types.Code]int{}
	for _, e := range h.together(8, sending...) {
		codes[e.failure().Code]++
	}
	if site.changes.Load() != 1 || codes[types.OK] != 1 || codes[types.ApprovalExpired] != 7 {
		t.Errorf("the site received %d changes, and the callers were told %v", site.changes.Load(), codes)
	}
	h.expect(types.OK, "audit", "--verify")
}

// everyday runs commands that between them write each kind of file, each
// prepared by adjust.
func (h *faultHome) everyday(adjust func(*exec.Cmd)) {
	site := &notesSite{}
	site.Server = httptest.NewServer(site)
	defer site.Close()
	run := func(stdin, command string) {
		cmd := h.process(strings.Fields(command)...)
		cmd.Stdin = strings.NewReader(stdin)
		adjust(cmd)
		h.allSucceed(h.complete(cmd))
	}
	run(fmt.Sprintf(notesSpec, site.URL)+"  - {name: file, path: /me, effect: read, response: {media_types: [text/plain]}}", "add -")
	run("a-key", "login notes")
	run("", "call notes.file")
	run("", "setup "+site.URL+"/board --name board --no-record --client none")
	site.redesigned.Store(true)
	for _, command := range []string{"refresh board -y", "ls", "accounts", "audit", "--version"} {
		run("", command)
	}
}

func TestALooseUmaskOpensNothing(t *testing.T) {
	t.Parallel()
	h := newFaultHome(t, filepath.Join(t.TempDir(), "new"), fileStore...)
	h.everyday(func(cmd *exec.Cmd) { shellFirst(cmd, "umask 0") })
	h.must(filepath.Walk(h.dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode() != 0o600 && info.Mode() != fs.ModeDir|0o700 {
			t.Errorf("%s is %v", path, info.Mode())
		}
		return err
	}))
	if len(h.files("files")) != 1 || h.size("vault.sealed") == 0 || h.size("specs/board/spec.yaml.bak") == 0 {
		t.Error("the commands left less than they should")
	}
}

func TestNoCommandStartsABusOrWaitsForOne(t *testing.T) {
	t.Parallel()
	for _, bus := range []string{"missing", "silent"} {
		t.Run(bus, func(t *testing.T) {
			t.Parallel()
			session := t.TempDir()
			h := newFaultHome(t, t.TempDir(), append([]string{"PATH=" + session, "XDG_RUNTIME_DIR=" + session}, fileStore...)...)
			for _, name := range []string{"dbus-launch", "dbus-daemon"} {
				h.must(os.WriteFile(filepath.Join(session, name), []byte("#!/bin/sh\necho >>\"$HOME/launched\"\n"), 0o700))
			}
			if bus == "silent" {
				socket, err := net.Listen("unix", filepath.Join(session, "bus"))
				h.must(err)
				defer socket.Close()
				h.env = append(h.env, "DBUS_SESSION_BUS_ADDRESS=unix:path="+socket.Addr().String())
			}
			h.everyday(func(*exec.Cmd) {})

			h.must(os.Remove(h.path("vault.sealed")))
			h.env = append(h.env, "ITDA_SECRET_STORE=", "ITDA_VAULT_PASSPHRASE=")
			login := h.process("login", "notes")
			login.Stdin = strings.NewReader("a-key")
			if e := h.complete(login); e.failure().Code != types.IdentityUnavailable {
				t.Errorf("a sign-in that needs the keyring ends with exit %d: %s", e.exit, e)
			}
			if h.size("launched") > 0 {
				t.Error("a bus was started")
			}
		})
	}
}
