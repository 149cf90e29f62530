package cli_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/itda-go/itda/browser/browsertest"
)

const whenDone = "when you are done"

func TestWindowRecordsASinglePageApp(t *testing.T) {
	t.Parallel()
	d, site, saved := newDesktop(t), newJotter(t), filepath.Join(t.TempDir(), "notes.har")
	record := d.start("record", site.url+"/app", "--name", "notes", "--install", "--save", saved)
	d.window().signInToJotter().fill("#q", "Rope").click("#search").see(`[data-count="1"]`).
		fill("#title", "Typed by hand").click("#add").see(`[data-count="4"]`)
	screen := record.answer(whenDone, "").answer("Install notes?", "y").
		answer("Try the reads", "y").answer("Keep the session", "y").end(0)

	d.holds(d.stored("specs/notes/spec.yaml"), "storage:access_token")
	d.holds(screen+d.stored("specs/notes/*")+d.stored("*"), append(site.unseen(), "!Typed by hand")...)
	d.holds(d.stored("specs/notes/sources.json"), "recording.har")
	d.holds(d.pipe(0, "draft", "har", saved), "list-notes", "create-note")
	info, err := os.Stat(saved)
	if d.must(err); info.Mode().Perm() != 0o600 {
		t.Errorf("the recording, secrets and all, has mode %v", info.Mode())
	}

	d.holds(d.pipe(0, "call", "notes.list-notes", "--q", "Lamp"), "Lamp oil", "!Rope order")
	d.holds(d.change("notes.create-note", "--title", "Sent by itda"), "Sent by itda")
	if posts := site.received("POST /api/notes"); posts != 2 {
		t.Errorf("the site received %d notes, want the person's and the approved one", posts)
	}
	d.holds(d.pipe(0, "refresh", "notes", "-y"), "!~", "!+")

	d.clock.Advance(2 * time.Hour)
	d.holds(d.pipe(10, "check", "notes"), "signed_out")
	d.clock.Advance(-2 * time.Hour)

	// A new sign-in ends the old token, and itda notices it without Enter.
	login := d.start("login", "notes", "--browser")
	d.window().signInToJotter().awaitNoticed(renewToken)
	d.holds(login.end(0), append(site.unseen(), "Signed in")...)
	d.holds(d.pipe(0, "call", "notes.list-notes"), "Sent by itda")
}

func TestWindowSetupOffersARecordingAndKeepsARenewedToken(t *testing.T) {
	t.Parallel()
	d, site := newDesktop(t), newJotter(t)
	setup := d.start("setup", site.url+"/app?quoted", "--name", "notes", "--client", "none").answer("record you using the site?", "y")
	d.window().signInToJotter().fill("#title", "Early").click("#add").see(`[data-count="4"]`).
		click("#renew").see("#renewed").fill("#q", "Rope").click("#search").see(`[data-count="1"]`).close()
	screen := setup.answer("signed in as you?", "y").answer("Save notes", "").answer("Keep the session", "y").end(0)

	d.holds(screen, append(site.unseen(), "The page needs a sign-in.", "list-notes: ok")...)
	d.holds(d.stored("specs/notes/spec.yaml"), "storage:access_token", "!store:", "!shows only a title")
	d.holds(d.change("notes.create-note", "--title", "Late"), "Late")
}

func TestWindowKeepsNoSessionWithoutAYes(t *testing.T) {
	t.Parallel()
	d, site := newDesktop(t), newJotter(t)
	record := d.start("record", site.url+"/desk", "--name", "notes", "--install", "-y")
	d.window().signInToJotter().see("#notes").close()
	record.answer("Keep the session", "").end(0)
	d.holds(d.pipe(10, "call", "notes.list-desk"), "itda login notes")

	// The cookie that the sign-in page sets is not yet a session.
	login := d.start("login", "notes", "--browser", "--account", "work")
	d.window().signInToJotter().awaitNoticed(renewCookie)
	d.holds(login.end(0), append(site.unseen(), "notes/work (1 cookie)")...)
	d.holds(d.pipe(0, "call", "notes.list-desk", "--account", "work"), "Lamp oil")

	// Giving up at the sign-in page replaces nothing.
	login = d.start("login", "notes", "--account", "work", "--url", "/login")
	d.window().see("#enter").close()
	login.end(10)
	d.holds(d.pipe(0, "call", "notes.list-desk", "--account", "work"), "Lamp oil")
}

func TestWindowOpenedByAnAgentSignsInTheHiddenOne(t *testing.T) {
	t.Parallel()
	d, site := newDesktop(t), newJotter(t)
	d.addJotter(site)
	server := exec.Command("itda", "mcp")
	server.Env = append(server.Environ(), d.system.Environ...)
	agent, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: server}, nil)
	d.must(err)
	defer agent.Close()
	askToSignIn := func(ctx context.Context) <-chan string {
		said := make(chan string, 1)
		go func() {
			result, _ := agent.CallTool(ctx, &mcp.CallToolParams{Name: "itda_login", Arguments: json.RawMessage(`{"site": "notes", "page": "/desk"}`)})
			wire, _ := json.Marshal(result)
			said <- string(wire)
		}()
		return said
	}

	ctx, cancel := context.WithCancel(t.Context())
	askToSignIn(ctx)
	window := d.window().see("#enter")
	cancel() // as a client does that tires of waiting; the person goes on in the same window

	said := askToSignIn(t.Context())
	window.signInToJotter().awaitNoticed(renewCookie)
	d.holds(<-said, append(site.unseen(), `"cookies":1`)...)

	d.holds(d.pipe(0, "call", "notes.list-drawer"), "Lamp oil")
	warm := d.browsers()
	if d.pipe(0, "logout", "notes"); warm != 1 || d.browsers() != 0 {
		t.Errorf("%d hidden browsers before signing out, and %d after", warm, d.browsers())
	}
	d.pipe(10, "call", "notes.list-drawer")
}

func TestWindowSetupWatchesAPageThatScriptsDraw(t *testing.T) {
	t.Parallel()
	d, site := newDesktop(t), newJotter(t)
	screen := d.pipe(0, "setup", site.url+"/shelf", "--name", "notes")
	d.holds(screen, "Watched the page load:", "1 read drafted.", "!itda record <")
	d.holds(d.pipe(0, "call", "notes.list-shelf"), "Lamp oil")
	d.holds(d.pipe(0, "refresh", "notes", "-y"), "!~")
	d.holds(d.pipe(0, "call", "notes.list-shelf"), "Lamp oil")

	before := site.received("GET /api/shelf")
	d.pipe(0, "setup", site.url+"/shelf", "--name", "bare", "--no-record")
	if site.received("GET /api/shelf") != before {
		t.Error("--no-record ran the page's scripts")
	}
}

func TestWindowScriptsThatLeadToASignInCountAsARedirect(t *testing.T) {
	t.Parallel()
	d, site := newDesktop(t), newJotter(t)
	for _, page := range []string{"/desk", "/door"} {
		d.holds(d.start("setup", site.url+page).answer("The page needs a sign-in.", "n").end(10), "itda record")
	}
}

func TestWindowInterruptedInstallsNothing(t *testing.T) {
	t.Parallel()
	d, site := newDesktop(t), newJotter(t)
	record := d.start("record", site.url+"/shelf", "--install", "-y")
	d.window().see("li")
	record.interrupt()
	<-record.ended
	if installed := d.stored("specs/*/*"); record.exit == 0 || installed != "" {
		t.Errorf("exit %d, and installed %q", record.exit, installed)
	}
}

func TestWindowStaysShutForARecordingThatCouldNotBeInstalled(t *testing.T) {
	t.Parallel()
	d, site := newComputer(t, ""), newJotter(t)
	d.pipe(0, "draft", "page", site.url+"/api/shelf", "--install")
	d.holds(d.pipe(2, "record", site.url, "--install"), "site_exists")
}

func TestWindowThatCannotOpenSaysWhatToDoInstead(t *testing.T) {
	t.Parallel()
	browsertest.Display(t) // only where X is what a browser looks for
	for cause, setting := range map[string]string{"no display": "", "no browser": "ITDA_BROWSER=" + filepath.Join(t.TempDir(), "chrome")} {
		t.Run(cause, func(t *testing.T) {
			d, site := newComputer(t, ""), newJotter(t)
			d.system.Environ = append(d.system.Environ, setting)
			d.addJotter(site)

			d.holds(d.pipe(2, "record", site.url), cause, "itda draft har")
			d.holds(d.pipe(2, "login", "notes", "--browser"), cause, "ITDA_SECRET__NOTES__DEFAULT__SESSION", "!itda draft har")
			setup := []string{"setup", site.url + "/shelf", "--name", "shelf"}
			if cause == "no display" { // the hidden browser needs none
				d.holds(d.pipe(0, setup...), "list-shelf: ok, 3 records")
			} else {
				d.holds(d.pipe(2, setup...), "Could not watch the page load", cause, "needs_recording")
			}
			d.holds(d.pipe(0, "call", "notes.list-shelf"), "Lamp oil")
		})
	}
}
