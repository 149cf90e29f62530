//go:build linux

package cli_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/itda-go/itda/cli"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock"
)

// hangGuard only keeps a hang from stopping the suite; no test measures by it.
const hangGuard = 2 * time.Minute

// A faultHome is a data directory that real processes suffer faults in. The
// test looks at what they left through commands run in its own process.
type faultHome struct {
	*testing.T
	dir string
	env []string
}

func newFaultHome(t *testing.T, dir string, env ...string) *faultHome {
	return &faultHome{t, dir, append([]string{
		"ITDA_HOME=" + dir, "HOME=" + dir, "ITDA_ALLOW_LOCAL=1", "ITDA_TRANSPORT=http", "ITDA_SECRET_STORE=env", "GORACE=atexit_sleep_ms=0",
	}, env...)}
}

// unpaced is the computer's clock without its waits.
type unpaced struct{ clock.System }

func (unpaced) Sleep(ctx context.Context, _ time.Duration) error { return ctx.Err() }

// An ending is how a command ended.
type ending struct {
	exit           int
	stdout, stderr string
}

func (e ending) String() string {
	all := strings.TrimSpace(e.stderr + e.stdout)
	return all[:min(len(all), 600)]
}

// failure returns the error that a command printed, in either form.
func (e ending) failure() (failure types.Error) {
	if _, report, plain := strings.Cut(e.stderr, "error["); plain {
		code, report, _ := strings.Cut(report, "]: ")
		failure.Code = types.Code(code)
		failure.Message, failure.Remedy, _ = strings.Cut(report, "fix: ")
	} else if e.exit == 0 {
		failure.Code = types.OK
	} else {
		_ = json.Unmarshal([]byte(e.stdout), &failure) // a crash has no code
	}
	return failure
}

// run runs a command in this process.
func (h *faultHome) run(stdin string, args ...string) ending {
	var stdout, stderr bytes.Buffer
	exit := cli.Run(h.Context(), cli.System{Args: args, Stdin: strings.NewReader(stdin), Stdout: &stdout, Stderr: &stderr, Environ: h.env, Clock: unpaced{}})
	return ending{exit, stdout.String(), stderr.String()}
}

// expect runs a command in this process, which must end with code.
func (h *faultHome) expect(code types.Code, args ...string) ending {
	h.Helper()
	e := h.run("", args...)
	if e.failure().Code != code {
		h.Fatalf("itda %s: want %s, got exit %d: %s", strings.Join(args, " "), code, e.exit, e)
	}
	return e
}

// process prepares a command as a process of its own.
func (h *faultHome) process(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(h.Context(), hangGuard)
	h.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "itda", args...)
	cmd.Env = h.env
	return cmd
}

// shellFirst has cmd inherit what a shell command sets, such as a limit.
func shellFirst(cmd *exec.Cmd, setting string) {
	cmd.Args = append([]string{"sh", "-c", setting + ` && exec "$@"`, "sh", cmd.Path}, cmd.Args[1:]...)
	cmd.Path = "/bin/sh"
}

func (h *faultHome) complete(cmd *exec.Cmd) ending { return h.watch(cmd, func() {}) }

// watch runs cmd, and calls look every few milliseconds meanwhile.
func (h *faultHome) watch(cmd *exec.Cmd, look func()) ending {
	var stdout, stderr firstBytes
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Start(); err != nil {
		return ending{exit: -1, stderr: err.Error()}
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for running := true; running; {
		select {
		case <-ended:
			running = false
		case <-time.After(5 * time.Millisecond):
			look()
		}
	}
	return ending{cmd.ProcessState.ExitCode(), string(stdout), string(stderr)}
}

// firstBytes keeps the start of an output.
type firstBytes []byte

func (b *firstBytes) Write(p []byte) (int, error) {
	*b = append(*b, p[:min(len(p), 1<<20-len(*b))]...)
	return len(p), nil
}

func (h *faultHome) must(err error) {
	if h.Helper(); err != nil {
		h.Fatal(err)
	}
}

func (h *faultHome) path(name string) string { return filepath.Join(h.dir, name) }

func (h *faultHome) install(definition string) {
	h.Helper()
	if e := h.run(definition, "add", "-", "--force"); e.exit != 0 {
		h.Fatal(e)
	}
}

func (h *faultHome) open() *runtime.Parts {
	h.Helper()
	r, err := runtime.OpenParts(runtime.Config{Home: h.dir})
	h.must(err)
	return r
}

// approved asks for the change that call makes, has it approved, and returns the
// call that sends it.
func (h *faultHome) approved(call ...string) (id string, sending []string) {
	h.Helper()
	id = h.expect(types.ApprovalRequired, call...).failure().Approval
	r := h.open()
	defer r.Close()
	_, err := r.Runtime().Decide(h.Context(), id, true)
	h.must(err)
	return id, slices.Concat(call, []string{"--approval", id})
}

// files returns the contents of the files under the data directory's folder sub.
func (h *faultHome) files(sub string) map[string]string {
	h.Helper()
	files := map[string]string{}
	h.must(filepath.WalkDir(h.path(sub), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		files[strings.TrimPrefix(path, h.dir+"/")] = string(data)
		return err
	}))
	return files
}

func (h *faultHome) size(name string) int64 {
	info, err := os.Stat(h.path(name))
	if err != nil {
		return 0
	}
	return info.Size()
}
