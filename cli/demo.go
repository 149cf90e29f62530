package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/itda-go/itda/cli/internal/console"
	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/sites/sandbox"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/text"
)

func (a *app) demo(ctx context.Context, c *cli.Command, _ []string) error {
	if err := atMostOne(c, "serve", "spec"); err != nil {
		return err
	}
	at := fmt.Sprintf("127.0.0.1:%d", c.Uint16("port"))
	if c.Bool("spec") {
		a.out.Text(string(sandbox.Spec("http://" + at)))
		return nil
	}
	if !c.Bool("serve") {
		at = "127.0.0.1:0"
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", at)
	if err != nil {
		return types.Errorf(types.Conflict, "cannot serve the sandbox: %w", err).Fix("choose another port with --port")
	}
	server := &http.Server{Handler: sandbox.New(), ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // it ends with Close
	defer server.Close()
	base := "http://" + listener.Addr().String()
	if !c.Bool("serve") {
		return a.tour(ctx, base)
	}
	a.out.Linef("Serving the sandbox at %s; press Ctrl-C to stop.", base)
	a.out.Linef("Its key is %s. Its sign-in form takes %s and %s.", sandbox.Key, sandbox.User, sandbox.Password)
	<-ctx.Done()
	return nil
}

// A tour runs real commands in a data directory of its own.
type tour struct {
	*app
	clock   clock.Clock
	environ []string
	failed  error
}

func (a *app) tour(ctx context.Context, base string) error {
	home, err := os.MkdirTemp("", "itda-demo-")
	if err != nil {
		return types.Errorf(types.Internal, "cannot make a folder for the demo: %w", err).
			Fix("set TMPDIR to a folder that you can write")
	}
	defer os.RemoveAll(home)
	t := &tour{app: a, clock: cmp.Or[clock.Clock](a.Clock, &hurriedClock{}), environ: []string{
		"ITDA_HOME=" + home, "ITDA_ALLOW_LOCAL=1", "ITDA_TRANSPORT=http",
		"ITDA_SECRET_STORE=file", "ITDA_VAULT_PASSPHRASE=" + rand.Text(),
		"NO_COLOR=" + a.getenv("NO_COLOR"), "TERM=" + a.getenv("TERM"),
	}}
	t.say("A small intranet is running here. Give itda its address and a password, and it explores:")
	t.showWith(ctx, strings.NewReader(sandbox.Password), types.OK,
		"setup", base, "--name", "sandbox", "--user", sandbox.User, "--client", "none", "-y")
	t.say("An agent now has typed actions. A read runs at once:")
	t.show(ctx, types.OK, "call", "sandbox.list-notices", "--fields", "id,title,author")
	t.show(ctx, types.OK, "call", "sandbox.get-notice", "--id", "5")
	t.say("A change waits for a person:")
	change := []string{"call", "sandbox.create-notice", "--title", "Lunch at noon"}
	t.show(ctx, types.ApprovalRequired, change...)
	id := t.approval(ctx).ID
	if !a.in.IsTerminal() {
		t.say("Only a person at a terminal can approve it, so here it stays unsent. Run `itda demo` in one to answer.")
	} else if t.show(ctx, types.OK, "approve", id); t.approval(ctx).Status == approval.Approved {
		t.say("With the approval, the same call is sent, once:")
		t.show(ctx, types.OK, append(change, "--approval", id)...)
	}
	t.say("All of it is in a log that shows any tampering:")
	t.show(ctx, types.OK, "audit", "--limit", "4")
	t.show(ctx, types.OK, "audit", "--verify")
	t.say("Nothing was kept. Now try a site of your own, where itda sends about one request a second: itda <address>")
	return t.failed
}

// A hurriedClock skips waits, since the tour's own site needs no pace.
type hurriedClock struct{ skipped atomic.Int64 }

func (c *hurriedClock) Now() time.Time { return time.Now().Add(time.Duration(c.skipped.Load())) }

func (c *hurriedClock) Sleep(ctx context.Context, d time.Duration) error {
	c.skipped.Add(int64(max(d, 0)))
	return ctx.Err()
}

// approval returns the one that the tour has asked for.
func (t *tour) approval(ctx context.Context) approval.Approval {
	var list [1]approval.Approval
	_ = json.Unmarshal([]byte(t.quietly(ctx, "approvals", "--json")), &list) // a failure has been noted
	return list[0]
}

func (t *tour) say(line string) {
	if t.failed == nil {
		t.out.Line()
		t.out.Line(console.Bold.Of(line))
	}
}

// show prints a command and runs it.
func (t *tour) show(ctx context.Context, want types.Code, args ...string) {
	t.showWith(ctx, t.Stdin, want, args...)
}

func (t *tour) showWith(ctx context.Context, stdin io.Reader, want types.Code, args ...string) {
	if t.failed != nil {
		return
	}
	quoted := slices.Clone(args)
	for i, arg := range args {
		quoted[i] = text.Quote(arg)
	}
	t.out.Line(console.Faint.Of("$ itda " + strings.Join(quoted, " ")))
	if status := Run(ctx, System{args, stdin, t.Stdout, t.Stdout, t.environ, t.Executable, t.clock}); status != want.Exit() {
		t.failed = exitWith(max(status, 1))
	}
}

// quietly runs a command and returns what it printed.
func (t *tour) quietly(ctx context.Context, args ...string) string {
	var out strings.Builder
	if t.failed == nil && Run(ctx, System{args, nil, &out, &out, t.environ, t.Executable, t.clock}) != 0 {
		t.failed = types.Errorf(types.Internal, "the demo failed: %s", text.Line(out.String(), 400)).
			Fix("%s", remedy.Run("doctor"))
	}
	return out.String()
}
