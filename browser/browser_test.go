package browser_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/itda-go/itda/browser"
	"github.com/itda-go/itda/browser/browsertest"
	"github.com/itda-go/itda/types"
)

func TestMain(m *testing.M) {
	browser.Serve()
	os.Exit(m.Run())
}

// counted wraps b's browser in a script that counts its launches.
func counted(t *testing.T, then string) (browser.Installed, func() int) {
	log := filepath.Join(t.TempDir(), "launches")
	return browsertest.Wrap(t, browsertest.Installed(t), "echo >>"+log+"\n"+then), func() int {
		lines, _ := os.ReadFile(log)
		return len(lines)
	}
}

func TestUserAgentIsLearnedOncePerBrowser(t *testing.T) {
	b, launches := counted(t, `exec "$BROWSER" "$@"`)
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			if agent := b.UserAgent(t.Context()); !strings.Contains(agent, " Chrome/") {
				t.Errorf("user agent = %q, want the visible browser's", agent)
			}
		})
	}
	callers.Wait()
	if launches() != 1 {
		t.Errorf("four callers took %d launches, want 1", launches())
	}
	script, _ := os.ReadFile(b.Path)
	if err := os.WriteFile(b.Path, append(script, "# updated\n"...), 0o700); err != nil {
		t.Fatal(err)
	}
	if b.UserAgent(t.Context()) == "" || launches() != 2 {
		t.Errorf("after an update there were %d launches, want 2", launches())
	}
	browsertest.Gone(t, b)
}

func TestABrokenBrowserIsNotAskedAgainAtOnce(t *testing.T) {
	b, launches := counted(t, "exit 1")
	if first, second := b.UserAgent(t.Context()), b.UserAgent(t.Context()); first+second != "" || launches() != 1 {
		t.Errorf("got %q and %q in %d launches, want nothing in 1", first, second, launches())
	}
	browsertest.Gone(t, b)
}

func TestTheBrowserInheritsNoSecret(t *testing.T) {
	t.Setenv("ITDA_SECRET__A__DEFAULT__KEY", "hunter2")
	t.Setenv("ITDA_VAULT_PASSPHRASE", "hunter2")
	dump := filepath.Join(t.TempDir(), "env")
	browsertest.Wrap(t, browsertest.Installed(t), "env >"+dump).UserAgent(t.Context())
	if env, _ := os.ReadFile(dump); !strings.Contains(string(env), "PATH=") || strings.Contains(string(env), "hunter2") {
		t.Error("want the environment without its secrets")
	}
}

func TestAMissingBrowserIsNamed(t *testing.T) {
	b := browser.Installed{Home: t.TempDir(), Path: filepath.Join(t.TempDir(), "chrome")}
	_, err := b.Find()
	if e := types.AsError(err); e == nil || !strings.Contains(e.Message, b.Path) || !strings.Contains(e.Remedy, "ITDA_BROWSER") {
		t.Errorf("Find: %+v", e)
	}
	if agent := b.UserAgent(t.Context()); agent != "" {
		t.Errorf("user agent = %q", agent)
	}
}

func TestRodIgnoresTheCommandLine(t *testing.T) {
	if out, err := exec.Command(os.Args[0], "-test.run=^$", "--", "-rod=nonsense").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func BenchmarkCachedUserAgent(b *testing.B) {
	installed := browsertest.Installed(b)
	installed.UserAgent(b.Context())
	for b.Loop() {
		installed.UserAgent(b.Context())
	}
}
