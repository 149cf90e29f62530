package cli_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/sites/sandbox"
)

func TestUIReviewsAChangeAndShowsHowItEnded(t *testing.T) {
	v := newViewer(t)
	v.system.Clock = nil // a test's clock would skip the wait
	notes := v.withNotebook()
	v.openUI()
	v.see("Nothing is waiting").inspect("nothing-waits")

	// The call waits, so the yes alone sends it.
	call := v.start("call", "notes.edit-note", "--id", "1", "--state", "final", "--wait", "60", "--json",
		"--edits", `[{"input": "text", "old": "nine", "new": "ten"}]`)
	v.see("Ferry times (id 1)", "left")
	v.until("the count", func() bool { return strings.HasPrefix(v.eval("document.title"), "(1) ") })
	const marked = `[...document.querySelectorAll("del, ins")].map(e => e.localName + ":" + e.innerText).join(" ")`
	v.holds(v.eval(marked), "del:draft ins:final", "del:nine ins:ten")
	v.holds(v.text(), "leaves the north pier", `!"state"`)
	v.inspect("review").press("Raw request").see(`"state"`)
	v.received(notes)
	v.press("Approve").see("The site accepted it.")
	call.end(0)
	if len(notes.edits) != 1 || !strings.Contains(notes.notes["1"]["text"], "at ten on") {
		t.Errorf("the site received %q", notes.edits)
	}

	id := v.ask("notes.edit-note", "--id", "2", "--state", "lost")
	v.see("Lunch").press("Approve").see("Take it back")
	v.pipe(14, "call", "notes.edit-note", "--approval", id)
	v.see("The site refused it.", "The site says: no such state")

	id = v.ask("notes.edit-note", "--id", "3", "--state", "final")
	v.see("Tides").press("Approve").see("Take it back")
	notes.set("3", "state", "archived")
	v.pipe(21, "call", "notes.edit-note", "--approval", id)
	v.see("Lapsed").inspect("endings")
}

func TestUIRejectsByKeyboardWithAReason(t *testing.T) {
	v := newViewer(t)
	notes := v.withNotebook()
	id := v.ask("notes.edit-note", "--id", "2", "--state", "final")
	v.openUI()
	v.control("Approve")
	v.until("Tab to reach the reason", func() bool {
		v.must(v.page.Keyboard.Type(input.Tab))
		return v.eval("document.activeElement.name") == "reason"
	})
	v.must(v.page.InsertText("not before Friday"))
	v.must(v.page.Keyboard.Type(input.Enter))
	v.see("Rejected", "You said: ")
	v.holds(v.pipe(21, "call", "notes.edit-note", "--approval", id), "not before Friday")

	id = v.ask("notes.edit-note", "--id", "3", "--state", "final")
	v.see("Tides").press("Approve").press("Take it back")
	v.until("the yes to be taken back", func() bool { return strings.Count(v.text(), "Rejected\n") >= 2 })
	v.pipe(21, "call", "notes.edit-note", "--approval", id)

	v.ask("notes.edit-note", "--id", "1", "--state", "final")
	v.see("Ferry times")
	v.clock.Advance(approval.Lifetime)
	v.see("Lapsed", "Nothing is waiting")
	v.received(notes)
}

func TestUISendsTheTickedItemsOfABatch(t *testing.T) {
	v := newViewer(t)
	notes := v.withNotebook()
	v.openUI()
	id := v.ask("notes.edit-note", "--state", "final", "--each", `[{"id": "1"}, {"id": "2"}, {"id": "3"}]`)
	v.see("3 changes on notes").control("Approve all 3")
	v.press("All, in this order").see("Approve 0 of 3")
	v.holds(v.eval(`document.querySelector("[value=yes]").disabled`), "true")
	v.press("All, in this order").press("2 Lunch")

	// The ticks outlast the coming of another request.
	v.ask("notes.edit-note", "--id", "2", "--title", "Dinner")
	v.see("Dinner").inspect("batch").press("Approve 2 of 3").see("Left out")
	v.pipe(0, "call", "notes.edit-note", "--approval", id)
	v.see("The site accepted 2 of 3.").inspect("batch-ended")
	v.received(notes, `1 {"state":"final"}`, `3 {"state":"final"}`)

	v.press("Reject").see("Rejected")
	const failing = `[{"id": "1", "state": "a"}, {"id": "2", "state": "lost"}, {"id": "3", "state": "c"}]`
	id = v.ask("notes.edit-note", "--each", failing)
	v.press("Approve all 3").see("Take it back")
	v.pipe(14, "call", "notes.edit-note", "--approval", id)
	v.see("The site accepted 1 of 3. Number 2: The site refused it.", "Not sent").inspect("batch-stopped")
}

func (v *viewer) serveSandbox() (*sandbox.Site, string) {
	site := sandbox.New()
	server := httptest.NewServer(site)
	v.Cleanup(server.Close)
	return site, server.URL
}

// agreeUntil says yes to each question of a task until a text appears, and returns the questions.
func (v *viewer) agreeUntil(text string) (questions string) {
	v.Helper()
	const asked = `document.querySelector(".question:has([value=yes]:enabled) h2")?.innerText ?? ""`
	for !strings.Contains(v.text(), text) {
		v.until("a question, or "+text, func() bool { return v.eval(asked) != "" || strings.Contains(v.text(), text) })
		if question := v.eval(asked); question != "" {
			questions += question + "\n"
			v.press("Yes")
		}
	}
	return questions
}

func TestUIAddsASiteAndLooksAfterIt(t *testing.T) {
	v := newViewer(t)
	v.system.Environ = slices.DeleteFunc(v.system.Environ, func(s string) bool { return s == "ITDA_ALLOW_LOCAL=1" })
	_, address := v.serveSandbox()
	v.openUI()
	v.press("Add a site").see("No site yet").inspect("no-sites")

	v.fill("#address", "not an address").press("Add").see("Try again")
	v.holds(v.eval(`document.querySelectorAll(".problem").length`), "1")
	v.inspect("task-failed").press("Try again").see("Its address")
	v.holds(v.eval(`document.getElementById("address").value`), "not an address")

	v.press("Waiting").press("Add a site").fill("#address", address+"/board").fill("[name=name]", "board").press("Add")
	v.holds(v.agreeUntil("Saved board"), "private")
	v.holds(v.text(), "Trying the reads", "sends requests to "+address)
	v.press("Go to board").see("Private hosts", strings.TrimPrefix(address, "http://"))

	v.must(v.page.MustElement(`a[href*="/reads/list-"]`).Focus())
	v.must(v.page.Keyboard.Type(input.Enter))
	v.press("Run").see("5 records").press("Show more").see("3 records")

	v.press("board").press("Check").see("Verdict: ok")
	v.press("Go to board").press("Refresh").see("Nothing would change.")
	v.press("Go to board").fill("[name=address]", address+"/board").press("Add actions").see("Added 0 actions to board.")
	v.press("Go to board").press("Resume").see("Resumed board.")

	v.press("Go to board").press("Revoke").see("This site may reach none.")
	v.holds(v.pipe(0, "allow", "--json"), "!board")
	v.fill("[name=host]", strings.TrimPrefix(address, "http://")).press("Allow")
	v.agreeUntil("may now reach")
	v.holds(v.pipe(0, "allow", "--json"), "board")

	v.press("Go to board").press("Remove this site").see("Remove board?").press("No").see("You said no")
	v.pipe(0, "ls", "board")
	v.press("Go to board").press("Remove this site")
	v.agreeUntil("Removed board.")
	v.pipe(2, "ls", "board")
}

func TestUIRefreshesASiteAndRemovesABrokenOne(t *testing.T) {
	v := newViewer(t)
	var redesigned atomic.Bool
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/teas" {
			http.NotFound(w, r)
			return
		}
		page, row := "<table id=teas><tr><th>Tea<th>Price%s</table>", "<tr><td>%s<td>%d.50"
		if redesigned.Load() {
			page, row = "<ul class=shelf>%s</ul>", "<li class=tin><h3>%s</h3><span class=price>%d.50</span>"
		}
		var rows strings.Builder
		for price, tea := range []string{"Assam", "Sencha", "Oolong", "Rooibos", "Keemun"} {
			fmt.Fprintf(&rows, row, tea, price)
		}
		_, _ = fmt.Fprintf(w, "<!doctype html><title>Teas</title><h1>Teas</h1>"+page, &rows)
	}))
	defer shop.Close()
	v.pipe(0, "setup", shop.URL+"/teas", "--name", "shop", "-y", "--no-record")
	redesigned.Store(true)
	v.openUI()
	v.press("Sites").press("shop").press("Check").see("Verdict: site changed", "“Refresh” on the page of shop")
	v.inspect("check-failed").press("Go to shop").press("Refresh").see("What would change")
	v.control("Yes")
	v.inspect("refresh").agreeUntil("Updated shop")
	v.pipe(0, "check", "shop")

	v.must(os.WriteFile(filepath.Join(v.browser.Home, "specs", "shop", "spec.yaml"), []byte("site: ["), 0o600))
	v.press("Sites").see("broken").press("shop").see("spec.yaml").inspect("broken-site").press("Remove this site")
	v.agreeUntil("Removed shop.")
	v.press("Go to Sites").see("No site yet")
}

func TestUISignsInAndNeverShowsTheSecret(t *testing.T) {
	v := newViewer(t)
	site, address := v.serveSandbox()
	v.install(string(sandbox.Spec(address)))
	v.openUI()
	html := func() string { return v.eval("document.documentElement.outerHTML") }
	signIn := func(way string) { v.Helper(); v.press("Sites").press("sandbox").press("Sign in").press(way) }

	signIn("With a key")
	v.fill("[type=password]", sandbox.Key).press("Continue").see("Signed in.")
	v.holds(html(), "!"+sandbox.Key)
	v.change("sandbox.create-notice", "--title", "Lunch")
	v.holds(site.Received("POST", "/api/notices")[0].Header.Get("X-Api-Key"), sandbox.Key)

	for password, outcome := range map[string]string{"a-wrong-password": "Go to sandbox", sandbox.Password: "Signed in."} {
		signIn("With a password")
		v.see("User name").fill("#answer", sandbox.User).press("Continue")
		v.fill("[type=password]", password).press("Continue").see(outcome)
		v.holds(html(), "!"+password)
	}
	v.press("Go to sandbox").see("api-key")
	v.holds(html(), "!"+sandbox.Key)
	v.press("list-messages")
	v.must(v.page.MustElement(`[name="input.folder"]`).Select([]string{"inbox"}, true, "text"))
	v.press("Run").see("subject")

	v.press("sandbox").press("Sign out").see("Nobody is signed in")
	v.press("list-messages")
	v.must(v.page.MustElement(`[name="input.folder"]`).Select([]string{"inbox"}, true, "text"))
	v.press("Run").see("“Sign in” on the page of sandbox").inspect("read-failed")

	signIn("With a key")
	v.see("api-key for").press("Waiting").see("Sign in to sandbox").inspect("task-waits").press("Answer")
	v.press("Cancel").see("It was stopped")
}

func TestUISignsInByOAuth(t *testing.T) {
	v := newViewer(t)
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch r.URL.Path {
		case "/authorize":
			back := url.Values{"code": {"granted"}, "state": {r.FormValue("state")}}
			http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+back.Encode(), http.StatusFound)
		case "/token":
			_, _ = fmt.Fprint(w, `{"access_token": "token-5ecret-91ab", "token_type": "bearer"}`)
		default:
			_, _ = fmt.Fprintf(w, `{"known": %t}`, r.Header.Get("Authorization") == "Bearer token-5ecret-91ab")
		}
	}))
	defer provider.Close()
	v.install(fmt.Sprintf(`
site: {name: forge, base_url: "%s"}
auth: [{name: oauth, kind: oauth, flow: code, client_id: itda, authorize_url: "%[1]s/authorize", token_url: "%[1]s/token"}]
operations: [{name: whoami, path: /user, effect: read, auth: oauth}]`, provider.URL))
	v.openUI()
	v.press("Sites").press("forge").press("Sign in").see("Tokens for forge come from " + provider.URL)
	consent := v.chromium.MustPage(v.nextAddress())
	v.see("Signed in.")
	consent.MustClose()
	v.holds(v.text(), "!5ecret")
	v.holds(v.pipe(0, "call", "forge.whoami"), `"known": true`)
}

func TestUISignsInInAWindow(t *testing.T) {
	v := viewerAt(newDesktop(t))
	_, address := v.serveSandbox()
	v.install(string(sandbox.Spec(address)))
	v.openUI()
	v.press("Sites").press("sandbox").press("Sign in").press("In a browser window").see("window that just opened")
	window := v.window()
	window.run(`location = "/login"`)
	window.fill("[name=username]", sandbox.User).fill("[name=password]", sandbox.Password).submit("[name=password]")
	v.see("Signed in.")
	v.holds(v.pipe(0, "call", "sandbox.list-messages", "--folder", "inbox"), "subject")
}

func TestUIShowsTheLog(t *testing.T) {
	v := newViewer(t)
	v.openUI()
	v.press("Activity").see("Nothing has happened yet").inspect("no-activity")

	v.withNotebook()
	held, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	silent := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		<-held.Done()
		panic(http.ErrAbortHandler)
	}))
	t.Cleanup(silent.Close)
	v.install(`
site: {name: post, base_url: "` + silent.URL + `"}
operations: [{name: send, method: POST, path: /send, effect: write}]`)
	v.pipe(0, "call", "notes.get-note", "--id", "1")
	id := v.ask("post.send")
	v.press("Waiting").press("Approve").see("Take it back")
	call := v.start("call", "post.send", "--approval", id)
	v.see("Sending").until("the log to have the start", func() bool {
		return strings.Contains(v.stored("audit.jsonl"), "change_started")
	})
	v.press("Activity").see("No end is recorded for 1 change.")
	hangUp()
	call.end(22)
	v.press("Waiting").see("Outcome unknown").press("Activity").see("The log is whole").inspect("unknown-outcome")
	v.holds(v.eval(`document.querySelector("tbody tr:first-child.caution").innerText`), "post.send", "unknown")

	v.press("notes").until("the filter", func() bool { return v.eval(`document.querySelectorAll("tbody tr").length`) == "1" })
	v.holds(v.text(), "notes.get-note", "!post.send")

	edited := strings.Replace(v.stored("audit.jsonl"), "get-note", "got-note", 1)
	v.must(os.WriteFile(filepath.Join(v.browser.Home, "audit.jsonl"), []byte(edited), 0o600))
	v.press("All sites").see("got-note").inspect("broken-log")
	v.holds(v.eval(`document.querySelector(".problem").innerText`), "Record 1")
	v.holds(v.text(), "!The log is whole")
}
