package browser

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"github.com/itda-go/itda/browser/internal/chrome"
)

const (
	// An unchanged executable may be a wrapper around a browser that was updated.
	agentLife = 24 * time.Hour
	// A browser that does not start should not slow every request.
	failureLife = 5 * time.Minute
)

// A knownAgent is the cached answer of one browser.
type knownAgent struct {
	Asked     string    `json:"asked"` // Installed.Path
	Path      string    `json:"path"`
	Stamp     string    `json:"stamp"`
	UserAgent string    `json:"user_agent"`
	Expires   time.Time `json:"expires"`
}

// UserAgent returns what the browser calls itself, or "" when there is no
// browser that starts. Learning it takes a launch, once a day; between those it
// costs one small file.
func (b Installed) UserAgent(ctx context.Context) string {
	file := filepath.Join(b.Dir(), "user-agent.json")
	if agent, ok := b.cachedAgent(file); ok {
		return agent
	}
	path, err := b.Find()
	if err != nil || os.MkdirAll(b.Dir(), 0o700) != nil {
		return ""
	}
	// Processes that start together share one launch.
	lock := flock.New(file + ".lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return ""
	}
	defer func() { _ = lock.Unlock() }()
	if agent, ok := b.cachedAgent(file); ok {
		return agent
	}

	known := knownAgent{Asked: b.Path, Path: path, Stamp: chrome.Stamp(path), Expires: time.Now().Add(failureLife)}
	offline := []string{"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"}
	if process, err := chrome.Launch(ctx, chrome.Options{Path: path, Helper: b.Helper, Dir: b.Dir(), Flags: offline}); err == nil {
		known.UserAgent, known.Expires = process.UserAgent, time.Now().Add(agentLife)
		process.Close()
	} else if ctx.Err() != nil {
		return ""
	}
	data, _ := json.Marshal(known)
	_ = atomic.WriteFile(file, bytes.NewReader(data)) // without the cache it is only slower
	return known.UserAgent
}

func (b Installed) cachedAgent(file string) (string, bool) {
	var known knownAgent
	data, err := os.ReadFile(file)
	fresh := err == nil && json.Unmarshal(data, &known) == nil &&
		known.Asked == b.Path && known.Stamp == chrome.Stamp(known.Path) && time.Now().Before(known.Expires)
	return known.UserAgent, fresh
}
