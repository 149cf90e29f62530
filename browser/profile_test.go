package browser_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/itda-go/itda/browser/browsertest"
	"github.com/itda-go/itda/browser/internal/chrome"
)

func TestABrowserOnAnotherProfileIsStopped(t *testing.T) {
	// The last of two flags wins, as a policy would.
	b := browsertest.Wrap(t, browsertest.Installed(t), `exec "$BROWSER" "$@" --user-data-dir=`+t.TempDir())
	process, err := chrome.Launch(t.Context(), chrome.Options{Path: b.Path, Helper: b.Helper, Dir: b.Dir()})
	if err == nil {
		process.Close()
	}
	if err == nil || !strings.Contains(err.Error(), "would not use a fresh profile") {
		t.Errorf("Launch: %v", err)
	}
	browsertest.Gone(t, b)
}

func TestASnapGetsItsProfileInItsOwnFolder(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	b := browsertest.Wrap(t, browsertest.Installed(t), "if false; then\nexec /snap/bin/chromium\nfi\nexec \"$BROWSER\" \"$@\"")
	process, err := chrome.Launch(t.Context(), chrome.Options{Path: b.Path, Helper: b.Helper, Dir: b.Dir()})
	if err != nil {
		t.Fatal(err)
	}
	profiles := filepath.Join(home, "snap", "chromium", "common", "itda", "profiles")
	during, _ := os.ReadDir(profiles)
	process.Close()
	after, _ := os.ReadDir(profiles)
	if len(during) == 0 || len(after) > 0 {
		t.Errorf("its folder held %v while it ran, and %v after", during, after)
	}
}
