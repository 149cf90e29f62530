//go:build linux

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/itda-go/itda/types/text"
)

// A command can be run any number of times.
type command struct {
	args []string
	env  []string
	dir  string
}

// command inherits no setting, so that a proxy or a keyring of the user's stays out.
func (b *bench) command(args ...string) command {
	return command{args, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + b.dir}, b.dir}
}

// with returns c with more arguments.
func (c command) with(args ...string) command {
	c.args = slices.Concat(c.args, args)
	return c
}

// setting returns c with more variables.
func (c command) setting(env ...string) command {
	c.env = slices.Concat(c.env, env)
	return c
}

func (c command) prepare() *exec.Cmd {
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Env, cmd.Dir = c.env, c.dir
	return cmd
}

// run returns the output of c, which must succeed, the time from its start to its
// exit, and the processor time that it used.
func (c command) run(input string) (output string, took, busy time.Duration) {
	var stdout, stderr bytes.Buffer
	cmd := c.prepare()
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	start := time.Now()
	if err := cmd.Run(); err != nil {
		panic(fmt.Errorf("%s: %w: %s", cmd, err, text.Line(stderr.String()+stdout.String(), 500)))
	}
	took = time.Since(start)
	return stdout.String(), took, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

// printing returns a runner that has verify look at c's output.
func (c command) printing(verify func(output string)) runner {
	return func() time.Duration {
		output, took, _ := c.run("")
		verify(output)
		return took
	}
}

// computing is printing in processor time, for work whose requests wait their turns.
func (c command) computing(verify func(output string)) runner {
	return func() time.Duration {
		output, _, busy := c.run("")
		verify(output)
		return busy
	}
}

// weighArg makes this program run another and then print that one's peak memory.
// Linux counts a parent's peak into its child's, so the parent must be fresh.
const weighArg = "__weigh"

// peak runs c and returns the most memory that it held.
func (c command) peak(verify func(output string)) quantity {
	c.args = slices.Concat([]string{must(os.Executable()), weighArg}, c.args)
	printed, _, _ := c.run("")
	output, peak, _ := strings.Cut(printed, weighArg)
	verify(output)
	return megabytes(must(strconv.ParseInt(peak, 10, 64)))
}

func weighChild(args []string) int {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	fmt.Print(weighArg, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	return 0
}

// peakOf returns the most memory that a running process has held.
func peakOf(pid int) quantity {
	_, peak, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)))), "VmHWM:")
	return megabytes(must(strconv.ParseInt(strings.Fields(peak)[0], 10, 64)))
}
