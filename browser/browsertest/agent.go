package browsertest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/itda-go/itda/browser"
)

const agentFile = "user-agent.json"

var learned struct {
	sync.Mutex
	cache []byte // the content of agentFile
}

// KnowUserAgent fills b's cache of the installed browser's user agent. Each new
// data directory would otherwise start a browser only to ask it.
func KnowUserAgent(t testing.TB, b browser.Installed) {
	t.Helper()
	var cache map[string]string
	check(t, json.Unmarshal(learnOnce(t, b.Helper), &cache))
	cache["asked"] = b.Path // which may be a script around that browser
	content, err := json.Marshal(cache)
	check(t, err)
	check(t, os.MkdirAll(b.Dir(), 0o700))
	check(t, os.WriteFile(filepath.Join(b.Dir(), agentFile), content, 0o600))
}

func learnOnce(t testing.TB, helper string) []byte {
	t.Helper()
	learned.Lock()
	defer learned.Unlock()
	if learned.cache != nil {
		return learned.cache
	}
	b := browser.Installed{Home: t.TempDir(), Helper: helper}
	if b.UserAgent(t.Context()) == "" {
		t.Fatal("the browser did not start")
	}
	cache, err := os.ReadFile(filepath.Join(b.Dir(), agentFile))
	check(t, err)
	learned.cache = cache
	return cache
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
