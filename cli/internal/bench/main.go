//go:build linux

// Bench measures itda beside its peers, and against itself as its inputs grow.
//
// Run it with `make bench`, on an idle Linux machine. It prints one table, and
// exits with 1 if a target is missed. docs/performance.md explains the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"text/tabwriter"
)

// A bench is one run. Its parts give up by panicking, and run cleans up.
type bench struct {
	ctx      context.Context
	built    string // the executable
	itda     string // its installed copy
	peers    string // npm's prefix
	dir      string // temporary
	rounds   int
	rows     []row
	cleanups []func()
}

var parts = []struct {
	name    string
	measure func(*bench)
}{
	{"call", (*bench).oneCall},
	{"start", (*bench).serverStart},
	{"read", (*bench).warmRead},
	{"page", (*bench).listFromPage},
	{"drawn", (*bench).drawnPage},
	{"growth", (*bench).largerInputs},
	{"log", (*bench).longerLog},
}

func main() {
	if len(os.Args) > 2 && os.Args[1] == weighArg {
		os.Exit(weighChild(os.Args[2:]))
	}
	b := &bench{}
	flag.StringVar(&b.built, "itda", "bin/itda", "the `executable` to measure")
	flag.StringVar(&b.peers, "peers", ".tools", "the `folder` that npm installs the peers in")
	flag.IntVar(&b.rounds, "rounds", 21, "samples for each median")
	only := flag.String("only", "", "run the parts that match this `pattern`: call, start, read, page, drawn, growth, log")
	flag.Parse()

	err := b.run(*only)
	b.print()
	if err == nil && slices.ContainsFunc(b.rows, row.missed) {
		err = errors.New("a target was missed")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(only string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	wanted := must(regexp.Compile(only))
	b.ctx, b.built, b.peers, b.rounds = ctx, must(filepath.Abs(b.built)), must(filepath.Abs(b.peers)), max(b.rounds, 1)
	for _, part := range parts {
		if wanted.MatchString(part.name) {
			fmt.Fprintln(os.Stderr, "measuring:", part.name)
			b.isolate(part.measure)
		}
	}
	return nil
}

// isolate leaves nothing of one part running during the next.
func (b *bench) isolate(measure func(*bench)) {
	b.dir, b.cleanups = must(os.MkdirTemp("", "itda-bench-")), nil
	defer func() {
		for _, cleanup := range slices.Backward(b.cleanups) {
			cleanup()
		}
		_ = os.RemoveAll(b.dir)
	}()
	// Fresh from the linker, the file may be cached in huge pages, which count whole as memory.
	b.itda = filepath.Join(b.dir, "itda")
	b.command("install", b.built, b.itda).run("")
	measure(b)
}

func (b *bench) cleanup(do func()) { b.cleanups = append(b.cleanups, do) }

// file writes a temporary file, and returns its path.
func (b *bench) file(name string, data []byte) string {
	path := filepath.Join(must(os.MkdirTemp(b.dir, "")), name)
	check(os.WriteFile(path, data, 0o600))
	return path
}

// print writes the Markdown table that docs/performance.md holds.
func (b *bench) print() {
	t := tabwriter.NewWriter(os.Stdout, 0, 0, 1, ' ', 0)
	line := func(cells ...string) { _, _ = fmt.Fprintln(t, "|", strings.Join(cells, "\t| ")+"\t|") }
	head := []string{"Work", "itda", "Beside", "Its figure", "Ratio", "At most", "Reached"}
	line(head...)
	line(slices.Repeat([]string{"---"}, len(head))...)
	for _, r := range b.rows {
		line(r.cells()...)
	}
	_ = t.Flush()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
