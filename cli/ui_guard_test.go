package cli_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

const refusal = "opens only from its link"

// linkIn returns the last one-time link in a text, or "".
func linkIn(text string) string {
	links := regexp.MustCompile(`http://127\.0\.0\.1:\d+/open/\w{26}`).FindAllString(text, -1)
	if links == nil {
		return ""
	}
	return links[len(links)-1]
}

func TestUILinkGoesOnlyToThePerson(t *testing.T) {
	v := newViewer(t)
	v.holds(v.pipe(2, "ui", "--no-open"), "terminal", "!http://")

	ui := v.start("ui")
	handed := v.nextAddress()
	file, isFile := strings.CutPrefix(handed, "file://")
	if info, err := os.Stat(file); !isFile || err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("the browser was given %s: %v, %v", handed, info, err)
	}
	link := linkIn(v.stored("ui/*.html"))
	v.holds(handed, "!"+link[strings.LastIndex(link, "/"):])
	v.visit(handed).see("Waiting for you")
	v.holds(v.stored("ui/*")+v.stored("*"), "!/open/")
	v.visit(link).see(refusal)

	// The terminal has a link of its own, which lapses, and gives another.
	v.await("a link", func() bool { return linkIn(ui.shown()) != "" })
	first := linkIn(ui.shown())
	v.clock.Advance(11 * time.Minute)
	v.visit(first).see(refusal)
	ui.answer("for a new link", "")
	v.await("another link", func() bool { return linkIn(ui.shown()) != first })
	v.visit(linkIn(ui.shown())).see("Waiting for you")

	ui.interrupt()
	v.holds(ui.end(0), "!noise")
	v.see("itda has stopped")
}

func TestUIAnswersOnlyItsOwnPage(t *testing.T) {
	v := newViewer(t)
	notes := v.withNotebook()
	id := v.ask("notes.edit-note", "--id", "2", "--state", "final")
	v.openUI()
	v.control("Approve")
	root, shown := v.eval("location.href"), v.eval(`document.querySelector("[name=shown]").value`)
	own, _ := url.Parse(root)
	cookie := v.chromium.MustGetCookies()[0]
	if cookie.Path != own.Path || len(own.Path) < 26 || !cookie.HTTPOnly || cookie.SameSite != "Strict" {
		t.Errorf("the cookie for %s is %+v", root, cookie)
	}

	origin, session := "http://"+own.Host, cookie.Name+"="+cookie.Value
	for _, c := range []struct {
		what, host, origin, cookie, shown string
		status                            int
	}{
		{"no cookie", own.Host, origin, "", shown, 403},
		{"a wrong cookie", own.Host, origin, cookie.Name + "=guess", shown, 403},
		{"another host name", "localhost:" + own.Port(), origin, session, shown, 403},
		{"another port's origin", own.Host, "http://127.0.0.1:1", session, shown, 403},
		{"an opaque origin", own.Host, "null", session, shown, 403},
		{"no origin", own.Host, "", session, shown, 403},
		{"no review", own.Host, origin, session, "", 400},
		{"another review", own.Host, origin, session, "0" + shown, 400},
	} {
		form := url.Values{"answer": {"yes"}, "shown": {c.shown}}
		req, _ := http.NewRequest("POST", root+"approvals/"+id, strings.NewReader(form.Encode()))
		req.Host = c.host
		req.Header = http.Header{"Origin": {c.origin}, "Cookie": {c.cookie}, "Content-Type": {"application/x-www-form-urlencoded"}}
		resp, err := http.DefaultClient.Do(req)
		v.must(err)
		body, _ := io.ReadAll(resp.Body)
		_ = resp.Body.Close()
		if resp.StatusCode != c.status || strings.Contains(string(body), own.Path) {
			t.Errorf("%s: HTTP %d, %s", c.what, resp.StatusCode, body)
		}
	}

	// Another server on this computer gets no cookie. Even knowing the path, it can neither frame the page nor post to it.
	var gotCookie atomic.Bool
	neighbour := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if len(r.Cookies()) > 0 {
			gotCookie.Store(true)
		}
		const page = `<!doctype html><iframe src="%s" onload="document.title = 'tried'"></iframe>
			<form method=post action="%[1]sapprovals/%s"><input type=hidden name=shown value=%s>
			<button name=answer value=yes>Win a prize</button></form>`
		_, _ = fmt.Fprintf(w, page, root, id, shown)
	}))
	defer neighbour.Close()
	v.visit(neighbour.URL).until("the frame", func() bool { return v.eval("document.title") == "tried" })
	frames, err := proto.PageGetFrameTree{}.Call(v.page)
	v.must(err)
	if framed := frames.FrameTree.ChildFrames[0].Frame; framed.UnreachableURL != root {
		t.Errorf("the page was framed: %+v", framed)
	}
	v.press("Win a prize").see(refusal)
	if gotCookie.Load() {
		t.Error("another port got the cookie")
	}
	v.holds(v.pipe(20, "call", "notes.edit-note", "--approval", id), "still waits")
	v.received(notes)

	v.visit(root).control("Approve")
	const inline = `document.body.append(Object.assign(document.createElement("script"), {text: "window.ran = 1"})), window.ran`
	v.holds(v.eval(inline), "undefined")
	v.holds(v.eval(`fetch("`+neighbour.URL+`", {mode: "no-cors"}).then(() => "sent", () => "refused")`), "refused")
	v.must(v.chromium.SetCookies(nil))
	v.visit(root).see(refusal)
}

func TestUIShowsForeignTextAsText(t *testing.T) {
	v := newViewer(t)
	notes := v.withNotebook()
	notes.set("2", "title", "<img src=x><b>Lunch</b>\u202egnp.exe")
	v.openUI()
	v.ask("notes.edit-note", "--id", "2", "--state", "</td><button>ok\x1b[2J\u200b")
	v.see(`<img src=x><b>Lunch</b>\u202egnp.exe`, `</td><button>ok\u001b[2J\u200b`).inspect("foreign-text")
	v.holds(v.eval(`document.querySelectorAll("main img, main button").length`), "2")
	v.holds(v.eval("document.documentElement.outerHTML"), "!\u202e", "!\u200b", "!\x1b")

	v.press("Sites").press("notes").press("get-note").fill(`[name="input.id"]`, "2").press("Run")
	v.see(`<img src=x><b>Lunch</b>\u202egnp.exe`)
}

func TestUIHoldsApproveWhileThePageMoves(t *testing.T) {
	v := newViewer(t)
	notes := v.withNotebook()
	first := v.ask("notes.edit-note", "--id", "2", "--state", "final")
	v.openUI()
	v.control("Approve")

	// Click each Approve at the very moment at which a card comes or goes.
	v.eval(`window.moves = 0, new MutationObserver(() => {
		document.querySelectorAll("[value=yes]").forEach(button => button.click());
		window.moves++;
	}).observe(document.getElementById("live"), {childList: true})`)
	second := v.ask("notes.edit-note", "--id", "3", "--state", "final")
	v.see("Tides").control("Approve")
	v.pipe(0, "reject", first)
	v.see("Rejected").control("Approve")

	if moves := v.eval("window.moves"); moves != "2" {
		t.Errorf("the page moved %s times", moves)
	}
	v.holds(v.pipe(20, "call", "notes.edit-note", "--approval", second), "still waits")
	v.holds(v.pipe(0, "audit"), "!approved")
	v.received(notes)
}
