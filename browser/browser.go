// Package browser finds the Chrome, Edge or Chromium that is installed. It never
// downloads one, and never opens a person's own profile.
//
// Describe the browser with an [Installed], then hand it to package window, for
// what a person does in it, or to package worker, for hidden reads. Both run
// helper processes, so a program that uses them calls [Serve] first in main.
package browser

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/itda-go/itda/types"
)

// Installed says where the browser is and where it may keep its files.
type Installed struct {
	Home   string // the data directory
	Path   string // the browser's executable; if empty, the usual places are searched
	Helper string // an executable whose main calls Serve, such as os.Executable() or itda
}

// Dir returns the directory of temporary profiles, the user agent and the
// worker's files.
func (b Installed) Dir() string { return filepath.Join(b.Home, "browser-runtime") }

// Find returns the absolute path of the browser's executable.
func (b Installed) Find() (string, error) {
	candidates := []string{b.Path}
	if b.Path == "" {
		candidates = usualPlaces()
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(path)
		}
	}
	if b.Path != "" {
		return "", types.Errorf(types.BadRequest, "there is no browser at %s", b.Path).
			Fix("set ITDA_BROWSER to the executable of Chrome, Edge or Chromium, or unset it")
	}
	return "", types.Errorf(types.BadRequest, "no Chrome, Edge or Chromium is installed").
		Fix("install one, or set ITDA_BROWSER to its executable")
}

func usualPlaces() []string {
	switch runtime.GOOS {
	case "darwin":
		return under([]string{"/Applications", "${HOME}/Applications"},
			"Google Chrome.app/Contents/MacOS/Google Chrome",
			"Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
			"Chromium.app/Contents/MacOS/Chromium")
	case "windows":
		return under([]string{"${ProgramFiles}", "${ProgramFiles(x86)}", "${LocalAppData}"},
			`Google\Chrome\Application\chrome.exe`,
			`Microsoft\Edge\Application\msedge.exe`,
			`Chromium\Application\chrome.exe`)
	}
	return []string{"google-chrome", "google-chrome-stable", "microsoft-edge", "microsoft-edge-stable", "chromium", "chromium-browser"}
}

// under returns each program's path in each of the system's program folders.
func under(folders []string, programs ...string) (paths []string) {
	for _, program := range programs {
		for _, folder := range folders {
			paths = append(paths, filepath.Join(os.ExpandEnv(folder), program))
		}
	}
	return paths
}
