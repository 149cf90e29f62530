// Package isolate runs work whose time and memory cannot be bounded from inside,
// such as a caller's jq program or the parser of a stranger's PDF.
//
// Go cannot stop a goroutine, nor recover from a full stack or heap. So a [Job]
// runs in a second process of the same executable, with no environment, and that
// process ends when it passes a limit. It is told its job by its arguments, and
// leaves from a package's init, before the program's main begins.
package isolate

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"time"
)

// MaxMemory is how many bytes a job may use.
const MaxMemory = 320 << 20

const (
	processName = "itda-job"
	maxStack    = 64 << 20
	watchEvery  = 2 * time.Millisecond
	// startUp is the time that a process gets beyond its job's, before it is killed.
	startUp = 5 * time.Second
)

// The exit statuses of a job's process. Go's own for a crash is 2.
const (
	exitCrashed = 2
	exitTime    = 3
	exitMemory  = 4
)

// How a job can end without an answer.
var (
	ErrTime    = errors.New("it ran out of time")
	ErrMemory  = errors.New("it ran out of memory")
	ErrCrashed = errors.New("it crashed")
)

// running keeps many calls at once from taking MaxMemory each.
var running = make(chan struct{}, 2)

// A Job is a function that runs in a process of its own. Out travels as JSON.
// Its package must call [Job.Serve] from init.
type Job[Out any] struct {
	Name string
	Time time.Duration
	Do   func(input []byte) Out
}

// Run does the job. Past a limit, its error is [ErrTime], [ErrMemory] or [ErrCrashed].
func (j Job[Out]) Run(ctx context.Context, input []byte) (out Out, err error) {
	select {
	case running <- struct{}{}:
		defer func() { <-running }()
	case <-ctx.Done():
		return out, ctx.Err()
	}
	path, err := executable()
	if err != nil {
		return out, err
	}
	limited, cancel := context.WithTimeout(ctx, j.Time+startUp)
	defer cancel()
	process := exec.CommandContext(limited, path)
	process.Args, process.Env, process.Stdin = j.arguments(), []string{}, bytes.NewReader(input)
	output, err := process.Output()
	switch status := process.ProcessState.ExitCode(); {
	case err == nil:
		err = json.Unmarshal(output, &out)
		return out, err
	case ctx.Err() != nil:
		return out, ctx.Err()
	case status == exitTime, limited.Err() != nil:
		return out, ErrTime
	case status == exitMemory:
		return out, ErrMemory
	case status == exitCrashed:
		return out, ErrCrashed
	}
	return out, fmt.Errorf("the process for %s failed: %w", j.Name, err)
}

func (j Job[Out]) arguments() []string { return []string{processName, j.Name} }

func executable() (string, error) {
	const self = "/proc/self/exe" // still this program after an upgrade has replaced its file
	if _, err := os.Stat(self); err == nil && runtime.GOOS == "linux" {
		return self, nil
	}
	return os.Executable()
}

// Serve does the job and exits, if this process was started for that.
func (j Job[Out]) Serve() {
	if !slices.Equal(os.Args, j.arguments()) {
		return
	}
	debug.SetMaxStack(maxStack)
	debug.SetMemoryLimit(MaxMemory * 3 / 4) // so that garbage is not what passes the limit
	go watch(j.Time)
	input, err := io.ReadAll(os.Stdin)
	if err != nil || json.NewEncoder(os.Stdout).Encode(j.Do(input)) != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

// watch ends the process at a limit, also if its parent has died.
func watch(limit time.Duration) {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for start := time.Now(); time.Since(start) < limit; time.Sleep(watchEvery) {
		metrics.Read(samples)
		if samples[0].Value.Uint64()-samples[1].Value.Uint64() > MaxMemory {
			os.Exit(exitMemory)
		}
	}
	os.Exit(exitTime)
}
