package worker_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/itda-go/itda/browser"
	"github.com/itda-go/itda/browser/browsertest"
	"github.com/itda-go/itda/browser/internal/host"
	"github.com/itda-go/itda/browser/internal/wire"
	"github.com/itda-go/itda/browser/worker"
	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/net/guard"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock/clocktest"
	"github.com/itda-go/itda/types/store"
)

// actAsCaller is a program that makes one read, and may be killed at it.
func actAsCaller(home string) {
	b := browser.Installed{Home: home, Path: os.Getenv("TEST_CALLER_BROWSER"), Helper: must(os.Executable())}
	client := must(net.Open(must(store.Open(home)), net.Config{Browser: worker.New(b, ""), Clock: new(clocktest.Clock), Guard: guard.Guard{AllowPrivate: true}}))
	must(client.Read(context.Background(), get(os.Getenv("TEST_CALLER_URL")), drawn))
	os.Exit(0)
}

// kill ends the test's own processes whose command line matches.
func kill(t *testing.T, b browser.Installed, matches func(command string) bool) {
	t.Helper()
	killed := false
	for pid, command := range browsertest.Processes(t, b) {
		killed = matches(command) && must(os.FindProcess(pid)).Kill() == nil || killed
	}
	if !killed {
		t.Fatal("there was nothing to kill")
	}
}

func TestSlowKilling(t *testing.T) {
	t.Parallel()
	has := func(word string) func(string) bool {
		return func(command string) bool { return strings.Contains(command, word) }
	}
	victims := map[string]func(string) bool{
		"caller":     nil,
		"worker":     has("__browser worker"),
		"supervisor": has("__browser supervisor"),
		"browser":    func(command string) bool { return has("--user-data-dir")(command) && !has("--type=")(command) },
	}
	for victim, matches := range victims {
		for _, moment := range []string{"start-up", "mid-read"} {
			t.Run(victim+" at "+moment, func(t *testing.T) {
				if testing.Short() && (victim != "worker" || moment != "mid-read") {
					t.Skip("make test-slow runs this case")
				}
				t.Parallel()
				// While the file hold exists, the browser does not start, or the site does not answer.
				hold, held := filepath.Join(t.TempDir(), "hold"), filepath.Join(t.TempDir(), "held")
				b, shop := browsertest.Installed(t), newSite(t, "http://127.0.0.1")
				if moment == "start-up" {
					b = browsertest.Wrap(t, b, fmt.Sprintf(`if rm %s; then touch %s; cat <&3 >/dev/null; exit; fi; exec "$BROWSER" "$@"`, hold, held))
				}
				shop.serve("/list", html, page(`fetch("/items").then(r => r.json()).then(j => draw(j.data))`))
				shop.HandleFunc("/items", func(w http.ResponseWriter, req *http.Request) {
					if os.Rename(hold, held) == nil {
						<-req.Context().Done()
					}
					data(w, req)
				})
				r := newRig(t, b)
				r.worker.UserAgent(t.Context())
				_ = must(os.Create(hold)).Close()

				caller := exec.Command(b.Helper)
				caller.Env = append(caller.Environ(), "TEST_CALLER_HOME="+b.Home, "TEST_CALLER_BROWSER="+b.Path, "TEST_CALLER_URL="+shop.origin+"/list")
				caller.Stderr = os.Stderr
				if err := caller.Start(); err != nil {
					t.Fatal(err)
				}
				browsertest.Eventually(t, "the read is held", func() bool { _, err := os.Stat(held); return err == nil })
				doomed := browsertest.Profiles(b)
				if victim == "caller" {
					_, _ = caller.Process.Kill(), caller.Wait()
				} else if kill(t, b, matches); caller.Wait() != nil {
					t.Error("the read was not tried again")
				}

				r.want(get(shop.origin+"/list"), "tea")
				browsertest.Eventually(t, "only the live session is left", func() bool {
					profiles := browsertest.Profiles(b)
					for _, command := range browsertest.Processes(t, b) {
						if has("--user-data-dir")(command) && !slices.ContainsFunc(profiles, func(p string) bool { return has(p)(command) }) {
							return false
						}
					}
					return len(profiles) == 1 && (victim == "caller" || profiles[0] != doomed[0])
				})
			})
		}
	}
}

// whoami shows the cookies that the browser has, and gives it one to keep.
func whoami(t *testing.T, base string) *site {
	shop := newSite(t, base)
	shop.serve("/list", html, page(`
		draw(document.cookie.split("; ").sort() + "|" + (localStorage.seen ?? "") + ".");
		localStorage.seen = location.search; document.cookie = "seen=" + location.search`))
	return shop
}

func TestAccountsShareNothing(t *testing.T) {
	t.Parallel()
	r, shop := newRig(t, browsertest.Installed(t)), whoami(t, "https://shop.test")
	as := func(account string) *net.Request { return signedIn(get(shop.origin+"/list?"+account), account) }
	r.want(as("ann"), "sid=sid-of-ann|.")
	r.want(as("bob"), "sid=sid-of-bob|.")
	r.want(get(shop.origin+"/list?nobody"), "|.")
	r.want(as("ann"), "seen=?ann,sid=sid-of-ann|?ann.")
	for _, req := range shop.received("/list") {
		for _, account := range []string{"ann", "bob"} {
			if account != req.URL.RawQuery && strings.Contains(fmt.Sprint(req.Header["Cookie"], req.Header["X-Key"]), account) {
				t.Errorf("%s's request carried %v", req.URL.RawQuery, req.Header)
			}
		}
	}

	renewed := as("ann")
	renewed.Credential.Revision = "2"
	r.want(renewed, "sid=sid-of-ann|.")

	if err := r.Forget(t.Context(), "shop", "ann"); err != nil || len(browsertest.Profiles(r.browser)) != 1 {
		t.Fatalf("after signing out: %v, profiles %v; want bob's alone", err, browsertest.Profiles(r.browser))
	}
	r.want(as("bob"), "seen=?bob,sid=sid-of-bob|?bob.")
}

func TestFourSessionsStayWarm(t *testing.T) {
	t.Parallel()
	r := newRig(t, browsertest.Installed(t))
	var reads sync.WaitGroup
	for range 5 {
		shop := whoami(t, "http://127.0.0.1")
		reads.Go(func() {
			if _, err := r.try(&net.Request{URL: get(shop.origin + "/list").URL}); err != nil {
				t.Error(err)
			}
		})
	}
	reads.Wait()
	workers := 0
	for _, command := range browsertest.Processes(t, r.browser) {
		workers += strings.Count(command, "__browser worker")
	}
	if profiles := browsertest.Profiles(r.browser); len(profiles) != 4 || workers != 1 {
		t.Errorf("five sites left %d sessions in %d workers, want 4 in 1", len(profiles), workers)
	}
}

func TestAnIdleWorkerLeaves(t *testing.T) {
	t.Parallel()
	r, shop := newRig(t, browsertest.Installed(t)), whoami(t, "http://127.0.0.1")
	r.worker.UserAgent(t.Context())
	endpoint, left := wire.EndpointPath(r.browser.Dir(), r.browser.Helper), make(chan error)
	go func() { left <- host.Serve([]string{endpoint, r.browser.Helper}, 2*time.Second) }()
	browsertest.Eventually(t, "the worker is up", func() bool { return len(wire.EndpointPaths(r.browser.Dir())) == 1 })
	r.want(get(shop.origin+"/list"), "")
	if err := <-left; err != nil {
		t.Fatal(err)
	}
	browsertest.Gone(t, r.browser)
}

func TestWithoutABrowserFailuresKeepTheirCode(t *testing.T) {
	b := browser.Installed{Home: t.TempDir(), Path: filepath.Join(t.TempDir(), "chrome")}
	r, shop := newRig(t, b), scriptDrawn(t, "http://127.0.0.1")
	shop.serve("/guarded", html, challenge)
	r.want(get(shop.origin+"/items"), "tea")
	_ = r.wantFailure(get(shop.origin+"/list"), types.ResponseMismatch)
	_ = r.wantFailure(get(shop.origin+"/guarded"), types.BlockedBySite)
	if agent := shop.received("/items")[0].UserAgent(); agent != "itda/"+types.Version {
		t.Errorf("user agent = %q", agent)
	}
}
