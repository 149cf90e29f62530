package cli_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"github.com/itda-go/itda/browser"
	"github.com/itda-go/itda/browser/browsertest"
	"github.com/itda-go/itda/browser/worker"
	"github.com/itda-go/itda/cli"
	"github.com/itda-go/itda/types/clock/clocktest"
)

// A desktop is a person's computer: a display, a browser that reaches only
// loopback, and a terminal. Commands run in this process and skip the pacing.
type desktop struct {
	*testing.T
	browser browser.Installed
	clock   *clocktest.Clock
	system  cli.System
}

// The browser also opens a DevTools port, through which the test plays the person.
const desktopBrowser = `#!/bin/sh
unset WAYLAND_DISPLAY XDG_SESSION_TYPE
case "$*" in *--headless*) ;; *)
	set -- "$@" --remote-debugging-port=0 --no-proxy-server '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' \
		--disable-gpu --disable-features=` + browsertest.CostlyFeatures + `
esac
DISPLAY='%s' HOME='%s' exec '%s' "$@"
`

func newDesktop(t *testing.T) *desktop { return newComputer(t, browsertest.Display(t)) }

func newComputer(t *testing.T, display string) *desktop {
	installed, own := browsertest.Path(t), t.TempDir()
	d := &desktop{T: t, browser: browser.Installed{Home: t.TempDir(), Path: filepath.Join(own, "browser")}, clock: new(clocktest.Clock)}
	syscall.ForkLock.RLock() // a parallel test's fork must not inherit the script while it is open for writing
	err := os.WriteFile(d.browser.Path, fmt.Appendf(nil, desktopBrowser, display, own, installed), 0o700)
	syscall.ForkLock.RUnlock()
	d.must(err)
	d.system = cli.System{Clock: d.clock, Environ: []string{"HOME=" + own, "NO_COLOR=1", "ITDA_HOME=" + d.browser.Home,
		"ITDA_BROWSER=" + d.browser.Path, "ITDA_ALLOW_LOCAL=1", "ITDA_SECRET_STORE=file", "ITDA_VAULT_PASSPHRASE=open sesame"}}
	d.system.Executable, err = exec.LookPath("itda")
	d.must(err)
	d.browser.Helper = d.system.Executable
	browsertest.KnowUserAgent(t, d.browser)
	t.Cleanup(func() {
		_ = worker.New(d.browser, "").Stop(context.Background())
		if d.browsers() > 0 {
			t.Error("a profile was left behind")
		}
	})
	return d
}

// browsers counts the browsers that are open, by their profiles.
func (d *desktop) browsers() int {
	profiles, _ := filepath.Glob(filepath.Join(d.browser.Dir(), "profiles", "*", "Default"))
	return len(profiles)
}

func (d *desktop) must(err error) {
	if d.Helper(); err != nil {
		d.Fatal(err)
	}
}

func (d *desktop) await(what string, happened func() bool) {
	d.Helper()
	for end := time.Now().Add(time.Minute); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			d.Fatal("waited in vain for", what)
		}
	}
}

// holds requires each of wanted in text, and none of those that start with "!".
func (d *desktop) holds(text string, wanted ...string) {
	d.Helper()
	for _, want := range wanted {
		if part, unwanted := strings.CutPrefix(want, "!"); strings.Contains(text, part) == unwanted {
			d.Errorf("want %q of:\n%s", want, text)
		}
	}
}

// pipe runs a command with no terminal, requires its exit status, and returns all that it printed.
func (d *desktop) pipe(exit int, args ...string) string {
	d.Helper()
	var output strings.Builder
	system := d.system
	system.Args, system.Stdout, system.Stderr = args, &output, &output
	if got := cli.Run(d.Context(), system); got != exit {
		d.Fatalf("itda %s: exit %d, want %d\n%s", strings.Join(args, " "), got, exit, &output)
	}
	return output.String()
}

// change asks for a change, approves it in a terminal, and calls it again.
func (d *desktop) change(args ...string) string {
	d.Helper()
	var asked struct{ Approval string }
	args = slices.Concat([]string{"call"}, args, []string{"--json"})
	d.must(json.Unmarshal([]byte(d.pipe(20, args...)), &asked))
	d.start("approve", asked.Approval).answer("[y/N]", "y").end(0)
	return d.pipe(0, append(args, "--approval", asked.Approval)...)
}

// stored returns the content of every file that matches a pattern in the data directory.
func (d *desktop) stored(pattern string) (all string) {
	files, _ := filepath.Glob(filepath.Join(d.browser.Home, pattern))
	for _, file := range files {
		content, _ := os.ReadFile(file) // a folder has none
		all += string(content)
	}
	return all
}

// A sitting is a command that is running in a terminal.
type sitting struct {
	*desktop
	keyboard  *os.File
	interrupt func()
	ended     chan struct{}
	exit      int

	mu     sync.Mutex
	screen []byte
	read   int // how much of the screen the person has seen
}

func (d *desktop) start(args ...string) *sitting {
	keyboard, tty, err := pty.Open()
	d.must(err)
	d.must(pty.Setsize(tty, &pty.Winsize{Rows: 40, Cols: 200}))
	ctx, interrupt := context.WithTimeout(d.Context(), 10*time.Minute)
	s := &sitting{desktop: d, keyboard: keyboard, interrupt: interrupt, ended: make(chan struct{})}
	system := d.system
	system.Args, system.Stdin, system.Stdout, system.Stderr = args, tty, tty, tty
	const last = "[exit]"
	go func() {
		s.exit = cli.Run(ctx, system)
		_, _ = io.WriteString(tty, last) // a read that the command gave up on keeps the terminal open
	}()
	go func() {
		defer close(s.ended)
		for chunk := make([]byte, 4096); !strings.HasSuffix(s.shown(), last); {
			n, err := keyboard.Read(chunk)
			if err != nil {
				return
			}
			s.mu.Lock()
			s.screen = append(s.screen, chunk[:n]...)
			s.mu.Unlock()
		}
	}()
	d.Cleanup(func() {
		interrupt()
		<-s.ended
		_, _ = keyboard.Close(), tty.Close()
		d.Logf("$ itda %s\n%s", strings.Join(args, " "), s.shown())
	})
	return s
}

func (s *sitting) shown() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.ReplaceAll(string(s.screen), "\r", "")
}

// answer types a line once a text appears.
func (s *sitting) answer(text, line string) *sitting {
	s.Helper()
	s.await(text, func() bool {
		select {
		case <-s.ended:
			s.Fatalf("the command ended, and never asked %q", text)
		default:
		}
		return strings.Contains(s.shown()[s.read:], text)
	})
	s.read += strings.Index(s.shown()[s.read:], text) + len(text)
	_, err := io.WriteString(s.keyboard, line+"\r")
	s.must(err)
	return s
}

// end requires the command's exit status, and returns the screen.
func (s *sitting) end(exit int) string {
	s.Helper()
	if <-s.ended; s.exit != exit {
		s.Fatalf("exit %d, want %d", s.exit, exit)
	}
	return s.shown()
}

// A tab is the window that itda opened, in the person's hands.
type tab struct {
	*desktop
	client  *cdp.Client
	target  proto.TargetTargetID
	session proto.TargetSessionID
}

func (d *desktop) window() *tab {
	d.Helper()
	w := &tab{desktop: d}
	d.await("a window", func() bool {
		port, path, _ := strings.Cut(d.stored("browser-runtime/profiles/*/DevToolsActivePort"), "\n")
		if path != "" {
			w.client, _ = cdp.StartWithURL(d.Context(), "ws://127.0.0.1:"+port+path, nil)
		}
		return w.client != nil
	})
	go func() {
		for range w.client.Event() { //nolint:revive // calls are answered only while events are taken
		}
	}()
	d.await("its page", func() bool {
		targets, err := proto.TargetGetTargets{}.Call(w)
		d.must(err)
		for _, info := range targets.TargetInfos {
			if info.Type == proto.TargetTargetInfoTypePage && strings.HasPrefix(info.URL, "http") {
				w.target = info.TargetID
			}
		}
		return w.target != ""
	})
	attached, err := proto.TargetAttachToTarget{TargetID: w.target, Flatten: true}.Call(w)
	d.must(err)
	w.session = attached.SessionID
	return w
}

// Call implements [proto.Client].
func (w *tab) Call(_ context.Context, _, method string, params any) ([]byte, error) {
	ctx, cancel := context.WithTimeout(w.Context(), time.Minute)
	defer cancel()
	return w.client.Call(ctx, string(w.session), method, params)
}

// see waits for a loaded page that has an element.
func (w *tab) see(selector string) *tab {
	w.Helper()
	w.await(selector, func() bool {
		found, err := proto.RuntimeEvaluate{Expression: fmt.Sprintf(`document.readyState == "complete" && !!document.querySelector(%q)`, selector)}.Call(w)
		return err == nil && found.Result.Value.Bool()
	})
	return w
}

func (w *tab) use(selector, method string) *tab {
	w.Helper()
	w.see(selector).run(fmt.Sprintf(`document.querySelector(%q).%s`, selector, method))
	return w
}

func (w *tab) run(script string) {
	_, _ = proto.RuntimeEvaluate{Expression: script, UserGesture: true}.Call(w) // an error means that the page has already moved on
}

func (w *tab) click(selector string) *tab { w.Helper(); return w.use(selector, "click()") }

func (w *tab) submit(selector string) *tab {
	w.Helper()
	return w.use(selector, "form.requestSubmit()")
}

func (w *tab) fill(selector, text string) *tab {
	w.Helper()
	w.must(proto.InputInsertText{Text: text}.Call(w.use(selector, "focus()")))
	return w
}

func (w *tab) close() {
	_, _ = proto.TargetCloseTarget{TargetID: w.target}.Call(w) // the browser may be gone before it answers
}
