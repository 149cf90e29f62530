// Package browsertest gives tests a real browser, and checks what they leave behind.
package browsertest

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/itda-go/itda/browser"
)

// CostlyFeatures is a value for --disable-features. It names the pages that each
// window would otherwise load for its address bar.
const CostlyFeatures = "WebUIOmniboxPopup,WebUIOmniboxAimPopup"

// Installed returns the installed browser with a new data directory. The test
// binary is its helper, so TestMain must call [browser.Serve].
func Installed(t testing.TB) browser.Installed {
	t.Helper()
	self, err := os.Executable()
	check(t, err)
	Path(t)
	return browser.Installed{Home: t.TempDir(), Helper: self}
}

// Path returns the installed browser's executable. Without one the test is
// skipped, or fails under CI=true.
func Path(t testing.TB) string {
	t.Helper()
	path, err := browser.Installed{}.Find()
	if err != nil {
		missing(t, "a browser")
	}
	return path
}

func missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("this test needs %s", what)
	}
	t.Skipf("SKIPPED: this test needs %s", what)
}

// Wrap returns b with a shell script in its browser's place. The script finds
// the real one in $BROWSER.
func Wrap(t testing.TB, b browser.Installed, script string) browser.Installed {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("SKIPPED: this test needs a shell")
	}
	wrapped, _ := b.Find()
	b.Path = filepath.Join(t.TempDir(), "browser")
	// A parallel test's fork must not inherit the script while it is open for writing.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := os.WriteFile(b.Path, []byte("#!/bin/sh\nBROWSER='"+wrapped+"'\n"+script+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return b
}

// Display starts an X server for the test, and returns its name.
func Display(t testing.TB) string {
	t.Helper()
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1024x24")
	out, _ := server.StdoutPipe()
	if server.Start() != nil {
		missing(t, "Xvfb")
	}
	t.Cleanup(func() { _, _ = server.Process.Signal(os.Interrupt), server.Wait() })
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return ":" + strings.TrimSpace(number)
}

// Eventually waits for something to become true.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for end := time.Now().Add(30 * time.Second); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

// Processes returns the command lines, by process id, that name b's data directory.
func Processes(t testing.TB, b browser.Installed) map[int]string {
	t.Helper()
	list, err := exec.Command("ps", "-A", "-ww", "-o", "pid=", "-o", "args=").Output()
	if err != nil {
		missing(t, "ps")
	}
	found := map[int]string{}
	for line := range strings.Lines(string(list)) {
		id, command, _ := strings.Cut(strings.TrimSpace(line), " ")
		if pid, _ := strconv.Atoi(id); strings.Contains(command, b.Dir()) {
			found[pid] = command
		}
	}
	return found
}

// Profiles returns the temporary profiles that exist.
func Profiles(b browser.Installed) []string {
	profiles, _ := filepath.Glob(filepath.Join(b.Dir(), "profiles", "*", "Default"))
	for i, settings := range profiles {
		profiles[i] = filepath.Dir(settings)
	}
	return profiles
}

// Gone waits until no process and no profile of b is left.
func Gone(t testing.TB, b browser.Installed) {
	t.Helper()
	Eventually(t, "no process or profile is left", func() bool {
		files, _ := os.ReadDir(filepath.Join(b.Dir(), "profiles"))
		return len(files) == 0 && len(Processes(t, b)) == 0
	})
}
