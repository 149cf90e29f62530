package chrome

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/itda-go/itda/types/text"
)

var errOtherProfile = errors.New("the browser uses another profile")

// checkInUse fails unless a running browser has taken up the fresh profile. A
// UserDataDir policy beats the flag, and would open the person's own.
func checkInUse(profile, browser string) error {
	if strings.Contains(filepath.Base(browser), "headless") { // the shell has no other profile, and marks none
		return nil
	}
	const tries, pause = 40, 50 * time.Millisecond
	for range tries {
		// It began with Default alone. A browser adds its lock before anything else.
		if entries, _ := os.ReadDir(profile); len(entries) > 1 {
			return nil
		}
		time.Sleep(pause)
	}
	return errOtherProfile
}

// profilesHome is dir, unless the browser is a snap. That cannot write in hidden
// folders, where dir usually is, but it has a folder of its own.
func profilesHome(browser, dir string) string {
	home, err := os.UserHomeDir()
	snap := snapName(browser)
	if snap == "" || err != nil {
		return dir
	}
	return filepath.Join(home, "snap", snap, "common", "itda")
}

const maxWrapper = 16 << 10

var snapCommand = text.Pattern(`(?m)^\s*exec /snap/bin/([a-z0-9-]+)`)

// snapName also sees through a script that runs a snap, as Ubuntu's chromium-browser does.
func snapName(browser string) string {
	if target, err := filepath.EvalSymlinks(browser); err == nil && filepath.Base(target) == "snap" {
		return strings.TrimSuffix(filepath.Base(browser), "-browser")
	}
	if info, err := os.Stat(browser); err != nil || info.Size() > maxWrapper {
		return ""
	}
	script, _ := os.ReadFile(browser) // then it is no script of that kind
	if found := snapCommand().FindSubmatch(script); found != nil {
		return string(found[1])
	}
	return ""
}
