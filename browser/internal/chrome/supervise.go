package chrome

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// Supervise runs a browser in a fresh profile, and relays its DevTools pipe
// through standard input and output. When either side ends, however it ends, the
// browser is killed and the profile removed. args are those that [Launch] gives.
func Supervise(args []string) error {
	if len(args) < 3 {
		return errors.New("the supervisor needs a directory, preferences and a browser")
	}
	dir, preferences, path, flags := args[0], args[1], args[2], args[3:]
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()

	sweep(dir)
	profile := filepath.Join(dir, "profiles", rand.Text())
	if err := os.MkdirAll(filepath.Dir(profile), 0o700); err != nil {
		return err
	}
	// The lock comes first, so that a sweep never meets a live profile without one.
	lock := flock.New(profile + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer discard(profile, lock)
	settings := filepath.Join(profile, "Default")
	if err := os.MkdirAll(settings, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(settings, "Preferences"), []byte(preferences), 0o600); err != nil {
		return err
	}
	browser := exec.Command(path, append(flags, "--user-data-dir="+profile)...)
	return relay(ctx, browser, func() error { return checkInUse(profile, path) })
}

// relay passes on nothing of the browser's unless check passes once it is up.
func relay(ctx context.Context, browser *exec.Cmd, check func() error) error {
	commands, toBrowser, err := os.Pipe()
	if err != nil {
		return err
	}
	fromBrowser, answers, err := os.Pipe()
	if err != nil {
		return err
	}
	// Not os.Stderr itself: a stray child that held it would keep the owner waiting.
	browser.Stderr, browser.WaitDelay = struct{ io.Writer }{os.Stderr}, 100*time.Millisecond
	if err := start(browser, commands, answers); err != nil {
		return err
	}
	_, _ = commands.Close(), answers.Close()

	ctx, end := context.WithCancel(ctx)
	defer end()
	exited := make(chan struct{})
	go func() { _, _ = io.Copy(toBrowser, os.Stdin); end() }()
	refused := make(chan error, 1)
	go func() {
		defer end()
		said := bufio.NewReader(fromBrowser)
		if _, err := said.Peek(1); err != nil {
			return
		}
		if err := check(); err != nil {
			refused <- err
			return
		}
		_, _ = io.Copy(os.Stdout, said)
	}()
	go func() { _ = browser.Wait(); close(exited); end() }()
	<-ctx.Done()
	killTree(browser.Process)
	<-exited
	select {
	case err := <-refused:
		return err
	default:
		return nil
	}
}

// sweep removes the profiles whose supervisor is gone.
func sweep(dir string) {
	entries, _ := os.ReadDir(filepath.Join(dir, "profiles"))
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		profile := filepath.Join(dir, "profiles", entry.Name())
		lock := flock.New(profile + ".lock")
		if free, _ := lock.TryLock(); free {
			discard(profile, lock)
		}
	}
}

func discard(profile string, lock *flock.Flock) {
	// A killed browser also leaves a socket, in a temporary directory of its own.
	if socket, err := os.Readlink(filepath.Join(profile, "SingletonSocket")); err == nil && strings.HasSuffix(socket, "SingletonSocket") {
		dir := filepath.Dir(socket)
		_, _, _ = os.Remove(socket), os.Remove(filepath.Join(dir, "SingletonCookie")), os.Remove(dir)
	}
	// Its dying children may still be writing.
	for try := 0; os.RemoveAll(profile) != nil && try < 40; try++ {
		time.Sleep(50 * time.Millisecond)
	}
	_ = lock.Unlock()
	_ = os.Remove(lock.Path())
}
