package browser

import (
	"fmt"
	"os"

	"github.com/itda-go/itda/browser/internal/chrome"
	"github.com/itda-go/itda/browser/internal/host"
)

// Serve returns at once unless this process was started as one of the browser's
// helpers. Then it does that job, and exits. Call it first in main, or in TestMain.
func Serve() {
	if len(os.Args) < 3 || os.Args[1] != chrome.HelperArg {
		return
	}
	chrome.Serving = true
	err := fmt.Errorf("no helper is called %q", os.Args[2])
	switch args := os.Args[3:]; os.Args[2] {
	case chrome.Supervisor:
		err = chrome.Supervise(args)
	case chrome.Worker:
		err = host.Serve(args, host.IdleLimit)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}
