//go:build unix

package chrome

import (
	"os"
	"os/exec"
	"syscall"
)

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// start runs the browser in its own process group, with the pipe as descriptors 3 and 4.
func start(browser *exec.Cmd, commands, answers *os.File) error {
	browser.ExtraFiles = []*os.File{commands, answers}
	browser.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return browser.Start()
}

func killTree(browser *os.Process) { _ = syscall.Kill(-browser.Pid, syscall.SIGKILL) }
