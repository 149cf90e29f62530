//go:build linux

package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

// A home is itda with a data directory of its own, and so with its own pace.
type home struct {
	command
	path string
}

// newHome has one site, board, at address. Only loopback is allowed beyond the defaults.
func (b *bench) newHome(address string, actions int) *home {
	h := &home{path: must(os.MkdirTemp(b.dir, "home-"))}
	h.command = b.command(b.itda).setting("ITDA_HOME="+h.path, "ITDA_ALLOW_LOCAL=1")
	h.add("board", address, actions)
	b.cleanup(func() { _ = h.with("resume", "board").prepare().Run() }) // closes its browser
	return h
}

// add installs a site, and gives its key in the environment.
func (h *home) add(name, address string, actions int) {
	h.with("add", "-").run(string(definition(name, address, actions)))
	h.command = h.setting(keyVariable(name) + apiKey)
}

func keyVariable(site string) string {
	return "ITDA_SECRET__" + strings.ToUpper(site) + "__DEFAULT__API_KEY="
}

func (h *home) call(action string) command { return h.with("call", "board."+action, "--json") }

// listing returns a runner that gets the board's records with a new process.
func (h *home) listing() runner { return h.call("list-notices").printing(wantRecords) }

// useFileStore moves board's key to a file under a passphrase.
func (h *home) useFileStore() {
	h.command = h.setting("ITDA_SECRET_STORE=file", "ITDA_VAULT_PASSPHRASE=a long enough phrase", keyVariable("board"))
	h.with("login", "board").run(apiKey)
}

const keyringScript = `
printf password | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null &
for try in $(seq 200); do
	dbus-send --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.NameHasOwner string:org.freedesktop.secrets | grep -q true && break
	sleep 0.05
done
echo "$DBUS_SESSION_BUS_ADDRESS"; wait`

// useKeyring moves board's key to a new gnome-keyring on a bus of its own, and
// reports whether one is installed.
func (b *bench) useKeyring(h *home) bool {
	for _, program := range []string{"dbus-run-session", "dbus-send", "gnome-keyring-daemon"} {
		if _, err := exec.LookPath(program); err != nil {
			fmt.Fprintln(os.Stderr, "the keyring is not measured:", err)
			return false
		}
	}
	session := b.command("dbus-run-session", "--", "sh", "-c", keyringScript).setting("XDG_RUNTIME_DIR=" + b.dir).prepare()
	session.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	out := must(session.StdoutPipe())
	check(session.Start())
	b.cleanup(func() { _, _ = syscall.Kill(-session.Process.Pid, syscall.SIGTERM), session.Wait() })
	bus := strings.TrimSpace(must(bufio.NewReader(out).ReadString('\n')))
	h.command = h.setting("DBUS_SESSION_BUS_ADDRESS="+bus, keyVariable("board"))
	h.with("login", "board").run(apiKey)
	return true
}
