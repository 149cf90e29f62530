package cli

import (
	"io"
	"os/exec"
	"strings"

	"github.com/pkg/browser"
)

// openInBrowser shows an address in the person's own browser, or in the program
// that BROWSER names. It is printed too, so a failure here needs no word.
func (a *app) openInBrowser(address string) {
	if command := strings.Fields(a.getenv("BROWSER")); len(command) > 0 {
		chosen := exec.Command(command[0], append(command[1:], address)...)
		chosen.Env = a.Environ
		_ = chosen.Run()
		return
	}
	browser.Stdout, browser.Stderr = io.Discard, io.Discard
	_ = browser.OpenURL(address)
}
