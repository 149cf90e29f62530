// Package chrome starts a browser under a supervisor and speaks to it over the
// DevTools pipe, so that no port opens. Start with [Launch].
package chrome

import (
	"cmp"
	"context"
	"io"
	"os"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	_ "github.com/itda-go/itda/browser/internal/norodflag" // must initialise before rod
	"github.com/itda-go/itda/types"
)

const startLimit = 30 * time.Second

// quietFlags keep the browser from calling its maker, and away from the
// person's keyring.
var quietFlags = []string{
	"--remote-debugging-pipe", "--no-startup-window", "--no-first-run", "--no-default-browser-check",
	"--disable-background-networking", "--disable-component-update", "--disable-sync",
	"--disable-default-apps", "--disable-extensions", "--disable-component-extensions-with-background-pages",
	"--disable-breakpad", "--disable-domain-reliability", "--disable-search-engine-choice-screen",
	"--password-store=basic", "--use-mock-keychain",
	"--edge-skip-compat-layer-relaunch", // or Edge may start again as another process, without the pipe
}

// Options say what to launch.
type Options struct {
	Path        string // the browser
	Helper      string // the executable that hosts the supervisor
	Dir         string // where temporary profiles go
	Visible     bool
	Flags       []string
	Preferences string // the profile's settings, as JSON
	// OnEvent gets the events in order. No call is answered until it returns, so
	// it may use Target.Send, but must make calls from another goroutine.
	OnEvent func(Event)
}

// A Process is a running browser with a profile of its own.
type Process struct {
	// UserAgent is what the browser calls itself when it is visible.
	UserAgent string

	client   *cdp.Client
	lifeline io.Closer
	alive    context.Context
}

// Launch starts a browser with no window or tab. ctx bounds only the start.
func Launch(ctx context.Context, o Options) (*Process, error) {
	o.Dir = profilesHome(o.Path, o.Dir)
	cmd, err := Helper(o.Helper, Supervisor, append([]string{o.Dir, cmp.Or(o.Preferences, "{}"), o.Path}, o.flags()...)...)
	if err != nil {
		return nil, err
	}
	var complaints head
	cmd.Stderr = &complaints
	in, _ := cmd.StdinPipe()   // Start reports a lack of descriptors
	out, _ := cmd.StdoutPipe() // likewise
	if err := cmd.Start(); err != nil {
		return nil, HelperFailed(err)
	}
	alive, ended := context.WithCancel(context.Background())
	p := &Process{client: cdp.New().Start(newPipe(in, out)), lifeline: in, alive: alive}
	go func() {
		defer ended()
		for e := range p.client.Event() {
			if o.OnEvent != nil {
				o.OnEvent(Event{Target{p, alive, proto.TargetSessionID(e.SessionID)}, e})
			}
		}
		_, _ = in.Close(), out.Close()
		_ = cmd.Wait()
		sweep(o.Dir) // in case the supervisor was killed
	}()

	starting, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	version, err := proto.BrowserGetVersion{}.Call(p.Browser(starting))
	if err != nil {
		p.Close()
		return nil, cmp.Or(ctx.Err(), startFailure(o, string(complaints)))
	}
	p.UserAgent = strings.Replace(version.UserAgent, "HeadlessChrome/", "Chrome/", 1)
	return p, nil
}

func (o Options) flags() []string {
	flags := append(append([]string{}, quietFlags...), o.Flags...)
	if !o.Visible {
		flags = append(flags, "--headless", "--disable-gpu", "--mute-audio")
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // it refuses to start as root otherwise
	}
	return flags
}

func startFailure(o Options, complaints string) error {
	if strings.Contains(complaints, errOtherProfile.Error()) {
		return types.Errorf(types.RequestFailed, "the browser at %s would not use a fresh profile, so itda stopped it", o.Path).
			Fix("if a UserDataDir policy sets its profile, set ITDA_BROWSER to another Chrome, Edge or Chromium")
	}
	if o.Visible && (strings.Contains(complaints, "$DISPLAY") || strings.Contains(complaints, "platform failed to initialize")) {
		return types.Errorf(types.BadRequest, "there is no display to open a browser window on").
			Fix("run this on a desktop")
	}
	return types.Errorf(types.RequestFailed, "the browser at %s did not start", o.Path).
		Fix("run it yourself to see why, or set ITDA_BROWSER to another Chrome, Edge or Chromium")
}

// Close kills the browser, and returns once its profile is gone.
func (p *Process) Close() {
	_ = p.lifeline.Close()
	<-p.Done()
}

// Done is closed when the browser has ended.
func (p *Process) Done() <-chan struct{} { return p.alive.Done() }

// A head keeps the start of what is written to it.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	if len(*h) < 16<<10 {
		*h = append(*h, p...)
	}
	return len(p), nil
}
