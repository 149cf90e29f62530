package keyring_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/runtime/vault/keyring"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/store"
)

const (
	busVariable = "DBUS_SESSION_BUS_ADDRESS"
	printBus    = "print-bus"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == keyring.Arg {
		os.Exit(keyring.Serve(os.Stdin, os.Stdout))
	}
	if len(os.Args) > 1 && os.Args[1] == printBus {
		fmt.Print(os.LookupEnv(busVariable))
		return
	}
	os.Exit(m.Run())
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// isolate hides the user's own desktop session, and returns the runtime folder.
func isolate(t testing.TB) string {
	dir := t.TempDir()
	for _, name := range []string{"HOME", "XDG_RUNTIME_DIR", "XDG_DATA_HOME"} {
		t.Setenv(name, dir)
	}
	for _, name := range []string{busVariable, "DISPLAY", "WAYLAND_DISPLAY", "GNOME_KEYRING_CONTROL"} {
		t.Setenv(name, "")
		must(t, os.Unsetenv(name))
	}
	return dir
}

// startKeyring runs an unlocked gnome-keyring on a bus of its own.
func startKeyring(t testing.TB) {
	for _, program := range []string{"dbus-run-session", "dbus-send", "gnome-keyring-daemon"} {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "true" {
			t.Fatal(err)
		} else if err != nil {
			t.Skipf("NOT TESTED against a real keyring: %v", err)
		}
	}
	isolate(t)
	session := exec.Command("dbus-run-session", "--", "sh", "-c", `
		printf password | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null &
		for try in $(seq 200); do
			dbus-send --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.NameHasOwner string:org.freedesktop.secrets | grep -q true && break
			sleep 0.05
		done
		echo "$DBUS_SESSION_BUS_ADDRESS"; wait`)
	session.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	out, err := session.StdoutPipe()
	must(t, err)
	must(t, session.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-session.Process.Pid, syscall.SIGTERM)
		_ = session.Wait()
	})
	address, err := bufio.NewReader(out).ReadString('\n')
	must(t, err)
	t.Setenv(busVariable, strings.TrimSpace(address))
}

func openVault(t testing.TB) (*vault.Vault, string) {
	db, err := store.Open(t.TempDir())
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	v, err := vault.Open(db, vault.Config{Keyring: keyring.New(os.Args[0])})
	must(t, err)
	return v, filepath.Join(db.Home(), vault.FileName)
}

func TestGnomeKeyringKeepsBytes(t *testing.T) {
	startKeyring(t)
	ring, ctx := keyring.New(os.Args[0]), t.Context()
	holds := func(want string) {
		t.Helper()
		if got, found, err := ring.Get(ctx, "name"); string(got) != want || found != (want != "") || err != nil {
			t.Fatalf("Get = %q, %v, %v; want %q", got, found, err, want)
		}
	}
	holds("")
	for _, value := range []string{"first", "\x00\xff비밀\n"} {
		must(t, ring.Set(ctx, "name", []byte(value)))
		holds(value)
	}
	must(t, ring.Remove(ctx, "name"))
	must(t, ring.Remove(ctx, "name"))
	holds("")
}

func TestLockedGnomeKeyringLosesNothing(t *testing.T) {
	startKeyring(t)
	v, file := openVault(t)
	ctx := t.Context()
	must(t, v.Ready(ctx))
	keys := []vault.Key{{Site: "board", Account: "me", Name: "api-key"}, {Site: "board", Account: "me", Name: "session"}}
	for _, k := range keys {
		must(t, v.Put(ctx, k, "", vault.Secret{Value: "the " + k.Name}))
		if got, _, err := v.Get(ctx, k); got.Value != "the "+k.Name {
			t.Fatalf("Get(%v) = %v, %v", k, got, err)
		}
	}
	before, err := os.ReadFile(file)
	must(t, err)

	must(t, exec.Command("dbus-send", "--print-reply", "--dest=org.freedesktop.secrets", "/org/freedesktop/secrets",
		"org.freedesktop.Secret.Service.Lock", "array:objpath:/org/freedesktop/secrets/collection/login").Run())
	failures := map[string]error{"Ready": v.Ready(ctx), "Delete": v.Delete(ctx, "board", "")}
	for _, k := range keys {
		_, _, failures["Get "+k.Name] = v.Get(ctx, k)
		failures["Put "+k.Name] = v.Put(ctx, k, "", vault.Secret{Value: "another"})
	}
	for call, err := range failures {
		if types.CodeOf(err) != types.IdentityUnavailable || !strings.Contains(err.Error(), "lock") {
			t.Errorf("%s on a locked keyring: %v", call, err)
		}
	}
	if after, _ := os.ReadFile(file); string(after) != string(before) {
		t.Error("vault.sealed changed")
	}
}

func TestNoBusStartsNoDaemon(t *testing.T) {
	dir := isolate(t)
	must(t, os.WriteFile(filepath.Join(dir, "dbus-launch"), []byte("#!/bin/sh\n: > \"$HOME/launched\"\n"), 0o700))
	t.Setenv("PATH", dir)

	if out, err := exec.Command(os.Args[0], printBus).Output(); string(out) != "false" {
		t.Errorf("main saw the bus address %q (%v), want none", out, err)
	}
	v, _ := openVault(t)
	if err := v.Ready(t.Context()); types.CodeOf(err) != types.IdentityUnavailable {
		t.Errorf("Ready = %v", err)
	}
	if _, err := os.Stat(filepath.Join(dir, "launched")); err == nil {
		t.Error("dbus-launch ran")
	}
}

func TestSilentBus(t *testing.T) {
	socket := filepath.Join(isolate(t), "bus")
	silent, err := net.Listen("unix", socket)
	must(t, err)
	defer silent.Close()
	ring := keyring.New(os.Args[0])

	// Nothing names this bus: the helper finds it in the runtime folder.
	if _, _, err := ring.Get(t.Context(), "name"); err == nil || !strings.Contains(err.Error(), "did not answer") {
		t.Errorf("Get = %v", err)
	}

	t.Setenv(busVariable, "unix:path="+socket)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, _, err := ring.Get(ctx, "name"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("Get past its deadline = %v", err)
	}

	ctx, cancel = context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	if out, err := exec.CommandContext(ctx, os.Args[0], printBus).Output(); string(out) != "unix:path="+socket+"true" {
		t.Errorf("main saw the bus address %q (%v)", out, err)
	}
}

func TestMissingHelper(t *testing.T) {
	if err := keyring.New(filepath.Join(t.TempDir(), "gone")).Set(t.Context(), "name", nil); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("Set = %v", err)
	}
}

func BenchmarkGet(b *testing.B) {
	startKeyring(b)
	ring := keyring.New(os.Args[0])
	must(b, ring.Set(b.Context(), "name", []byte("value")))
	for b.Loop() {
		_, _, err := ring.Get(b.Context(), "name")
		must(b, err)
	}
}
