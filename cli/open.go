package cli

import (
	"os/exec"
	"strings"

	"github.com/pkg/browser"
)

// openInBrowser shows an address in the person's own browser, or in the program
// that BROWSER names. Each caller offers another way, so a failure here needs no word.
func (a *app) openInBrowser(address string) {
	if command := strings.Fields(a.getenv("BROWSER")); len(command) > 0 {
		chosen := exec.Command(command[0], append(command[1:], address)...)
		chosen.Env = a.Environ
		_ = chosen.Run()
		return
	}
	browser.Stdout, browser.Stderr = nil, nil // standard output may be an MCP client's
	_ = browser.OpenURL(address)
}
