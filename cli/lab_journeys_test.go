//go:build lab

package cli_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/itda-go/itda/cli"
	"github.com/itda-go/itda/types/clock/clocktest"
	"github.com/itda-go/itda/types/jsontree"
)

// A labShell runs itda commands in a data directory of its own.
type labShell struct {
	*testing.T
	home   string
	clock  *clocktest.Clock
	system cli.System
}

func newLabShell(t *testing.T) labShell {
	home, clock := t.TempDir(), &clocktest.Clock{}
	return labShell{t, home, clock, cli.System{Clock: clock, Environ: []string{
		"ITDA_HOME=" + home, "ITDA_ALLOW_LOCAL=1", "ITDA_TRANSPORT=http", "ITDA_SECRET_STORE=file", "ITDA_VAULT_PASSPHRASE=lab passphrase",
	}}}
}

// pipe runs a command with input piped to it, requires its exit status, and
// returns what it printed if that is JSON.
func (sh labShell) pipe(input string, exit int, args ...string) jsontree.Value {
	sh.Helper()
	var stdout, stderr bytes.Buffer
	system := sh.system
	system.Args, system.Stdin, system.Stdout, system.Stderr = args, strings.NewReader(input), &stdout, &stderr
	if got := cli.Run(sh.Context(), system); got != exit {
		sh.Fatalf("itda %s: exit %d, want %d\n%s%s", strings.Join(args, " "), got, exit, &stdout, &stderr)
	}
	printed, _ := jsontree.Parse(stdout.Bytes())
	return printed
}

func (sh labShell) call(exit int, args ...string) jsontree.Value {
	sh.Helper()
	return sh.pipe("", exit, slices.Concat([]string{"call"}, args, []string{"--json"})...)
}

func (sh labShell) add(file string, app labApp) {
	sh.Helper()
	sh.pipe("", 0, "add", filepath.Join("testdata", "lab", file), "--base-url", app.url)
}

// approve answers yes in a terminal, once it is asked.
func (sh labShell) approve(id string) {
	sh.Helper()
	keyboard, terminal, err := pty.Open()
	if err != nil {
		sh.Fatal(err)
	}
	defer keyboard.Close()
	defer terminal.Close()
	go func() {
		var screen []byte
		for letter := make([]byte, 1); !bytes.Contains(screen, []byte("[y/N]")); screen = append(screen, letter...) {
			if _, err := keyboard.Read(letter); err != nil {
				return
			}
		}
		fmt.Fprintln(keyboard, "y")
		_, _ = io.Copy(io.Discard, keyboard)
	}()
	system := sh.system
	system.Args, system.Stdin, system.Stdout, system.Stderr = []string{"approve", id}, terminal, terminal, terminal
	if exit := cli.Run(sh.Context(), system); exit != 0 {
		sh.Fatalf("itda approve: exit %d", exit)
	}
}

// change asks for a change, approves it and calls it again.
func (sh labShell) change(exit int, args ...string) jsontree.Value {
	sh.Helper()
	id := textAt(sh.call(20, args...), "/approval")
	sh.approve(id)
	return sh.call(exit, append(args, "--approval", id)...)
}

// pages follows a list to its end, and returns the values at pointer on each page.
func (sh labShell) pages(pointer string, args ...string) (values []string, sizes []int) {
	sh.Helper()
	for result := sh.call(0, args...); len(sizes) < 20; {
		found := jsontree.FindAll(result, pointer)
		for _, value := range found {
			values = append(values, jsontree.Text(value))
		}
		sizes = append(sizes, len(found))
		next := textAt(result, "/meta/next")
		if next == "" {
			break
		}
		result = sh.call(0, append(args, "--next", next)...)
	}
	return values, sizes
}

func (sh labShell) equal(got, want any) {
	sh.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		sh.Errorf("got %v, want %v", got, want)
	}
}

// labTitles returns the titles of the first n seeded records, newest first.
func labTitles(n int) []string {
	special := map[int]string{
		7: "한글 회의록 정리", 13: "Café menu & crème brûlée", 21: "Zeppelin hangar inspection", 34: "How to delete a draft", 55: "Release/2.0 checklist",
	}
	var titles []string
	for ; n > 0; n-- {
		titles = append(titles, cmp.Or(special[n], fmt.Sprintf("Harbour note %02d", n)))
	}
	return titles
}

func TestLabReadingGiteaAndRedmine(t *testing.T) {
	sh := newLabShell(t)
	sh.add("forge.yaml", openLab(t, "gitea"))
	sh.add("tracker.yaml", openLab(t, "redmine"))

	sh.equal(textAt(sh.call(0, "forge.list-issues"), "/data/0"), `{"number":64,"title":"Harbour note 64","labels":["bug"]}`)
	titles, sizes := sh.pages("/data/*/title", "forge.list-issues")
	sh.equal(titles, labTitles(64))
	sh.equal(sizes, []int{30, 30, 4})

	sh.equal(textAt(sh.call(0, "tracker.list-issues"), "/data/items/4"), `{"id":"56","title":"Harbour note 56","assignee":"José Núñez"}`)
	titles, sizes = sh.pages("/data/items/*/title", "tracker.list-issues")
	sh.equal(titles, labTitles(60))
	sh.equal(sizes, []int{25, 25, 10})
}

func TestLabAGiteaIssueIsApprovedOnceAndGetsAFile(t *testing.T) {
	sh, app := newLabShell(t), openLab(t, "gitea")
	repo, label := app.scratchRepo()
	issues := func() string { return app.api("GET", "/api/v1/repos/mina/"+repo, "", "/open_issues_count") }
	sh.add("forge.yaml", app)
	sh.pipe(app.token+"\n", 0, "login", "forge")

	create := []string{"forge.create-issue", "--repo", repo, "--title", "부두 점검", "--labels", label}
	id := textAt(sh.call(20, create...), "/approval")
	create = append(create, "--approval", id)
	sh.pipe("y\n", 2, "approve", id)
	sh.equal(textAt(sh.call(20, create...), "/status"), "approval_pending")
	sh.equal(issues(), 0)
	sh.approve(id)
	sh.equal(textAt(sh.call(0, create...), "/data"), `{"number":1,"title":"부두 점검","labels":["urgent"]}`)
	sh.equal(textAt(sh.call(21, create...), "/reason"), "used")
	sh.equal(issues(), 1)

	picture := labPicture(t)
	attached := sh.change(0, "forge.attach-file", "--repo", repo, "--number", "1", "--file", picture)
	saved := textAt(sh.call(0, "forge.get-attachment", "--id", textAt(attached, "/data/uuid")), "/data/path")
	sh.equal(filepath.Base(saved), filepath.Base(picture))
	sh.equal(sha256Of(t, saved), sha256Of(t, picture))
	sh.pipe("", 0, "audit", "--verify")
}

func TestLabRedmineThroughItsForms(t *testing.T) {
	sh, app, word := newLabShell(t), openLab(t, "redmine"), labWord()
	app.sweepVault(word)
	sh.add("tracker.yaml", app)
	sh.pipe("wrong\n", 10, "login", "tracker", "--user", app.user)
	sh.pipe(app.password+"\n", 0, "login", "tracker", "--user", app.user)

	sh.equal(textAt(sh.change(14, "tracker.create-issue", "--title", " "), "/status"), "site_rejected")
	location := textAt(sh.change(0, "tracker.create-issue", "--title", "양식 "+word), "/data/location")
	sh.equal(app.api("GET", strings.TrimPrefix(location, app.url)+".json", "", "/issue/subject"), "양식 "+word)
}
