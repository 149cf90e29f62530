//go:build linux

// Bench measures itda beside its peers, and against itself as its inputs grow.
//
// Run it with `make bench`, on an idle Linux machine. It prints the tables of
// docs/performance.md, which explains the method, and exits with 1 if a limit is passed.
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

// A bench is one run. Its parts give up by panicking, and isolate cleans up.
type bench struct {
	ctx      context.Context
	built    string // the executable
	itda     string // its installed copy
	peers    string // npm's prefix
	dir      string // temporary
	corpus   string // a folder of real pages, or ""
	rounds   int
	rows     []row
	jobs     []jobRow
	cleanups []func()
}

var parts = []struct {
	name    string
	measure func(*bench)
}{
	{"call", (*bench).oneCall},
	{"key", (*bench).storedKey},
	{"start", (*bench).serverStart},
	{"warm", (*bench).warmRead},
	{"page", (*bench).listFromPage},
	{"drawn", (*bench).drawnPage},
	{"article", (*bench).readArticles},
	{"growth", (*bench).largerInputs},
	{"log", (*bench).longerLog},
	{"recording", (*bench).largeRecording},
	{"answers", (*bench).largeAnswers},
	{"jobs", (*bench).wholeJobs},
}

func partNames() string {
	var names []string
	for _, part := range parts {
		names = append(names, part.name)
	}
	return strings.Join(names, ", ")
}

func main() {
	if len(os.Args) > 2 {
		switch os.Args[1] {
		case weighArg:
			os.Exit(weighChild(os.Args[2:]))
		case readArg:
			readInProcess(os.Args[2:])
			return
		}
	}
	b := &bench{}
	flag.StringVar(&b.built, "itda", "bin/itda", "the `executable` to measure")
	flag.StringVar(&b.peers, "peers", ".tools", "the `folder` that the peers are installed in")
	flag.StringVar(&b.corpus, "corpus", "", "a `folder` with labelled/labels.jsonl.gz, whose real articles are read")
	flag.IntVar(&b.rounds, "rounds", 21, "samples for each median")
	only := flag.String("only", "", "run the parts that match this `pattern`: "+partNames())
	flag.Parse()

	err := b.run(*only)
	b.print()
	if err == nil && slices.ContainsFunc(b.rows, row.missed) {
		err = errors.New("a limit was passed")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// run goes on after a part that fails, so that the others still give their rows.
func (b *bench) run(only string) error {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	b.ctx, b.rounds = ctx, max(b.rounds, 1)
	b.built, b.peers = must(filepath.Abs(b.built)), must(filepath.Abs(b.peers))
	var failures []error
	for _, part := range parts {
		if !wanted.MatchString(part.name) || ctx.Err() != nil {
			continue
		}
		fmt.Fprintln(os.Stderr, "measuring:", part.name)
		if err := b.isolate(part.measure); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", part.name, err))
		}
	}
	if failures == nil && b.rows == nil && b.jobs == nil {
		return fmt.Errorf("no part matches %q; they are %s", only, partNames())
	}
	return errors.Join(failures...)
}

// isolate leaves nothing of one part running during the next.
func (b *bench) isolate(measure func(*bench)) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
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
	return nil
}

func (b *bench) cleanup(do func()) { b.cleanups = append(b.cleanups, do) }

// file writes a temporary file, and returns its path.
func (b *bench) file(name string, data []byte) string {
	path := filepath.Join(must(os.MkdirTemp(b.dir, "")), name)
	check(os.WriteFile(path, data, 0o600))
	return path
}

// print writes the Markdown tables that docs/performance.md holds.
func (b *bench) print() {
	printTable(rowHead, b.rows)
	printTable(jobHead, b.jobs)
}

func printTable[R interface{ cells() []string }](head []string, rows []R) {
	if len(rows) == 0 {
		return
	}
	t := tabwriter.NewWriter(os.Stdout, 0, 0, 1, ' ', 0)
	line := func(cells []string) { _, _ = fmt.Fprintln(t, "|", strings.Join(cells, "\t| ")+"\t|") }
	line(head)
	line(slices.Repeat([]string{"---"}, len(head)))
	for _, r := range rows {
		line(r.cells())
	}
	_ = t.Flush()
	fmt.Println()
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
