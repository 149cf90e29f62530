package worker_test

import (
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/itda-go/itda/browser/browsertest"
	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/screen"
)

func TestWatchRecordsASignedInPagesReadsAndLetsNoChangeOut(t *testing.T) {
	r, s := newRig(t, browsertest.Installed(t)), newSite(t, "http://shop.test")
	s.serve("/{$}", "text/html", page(`fetch("/api/seen", {method: "POST"}); fetch("/api/7/delete");
		fetch("/api/tasks", {headers: {"X-CSRF-Token": "t"}})`))
	s.serve("/api/", "application/json", `[{"id":7}]`)
	resp := r.watch(signedIn(get(s.origin+"/"), "mina"))
	var recorded []string
	for _, call := range resp.Calls[1:] {
		header := call.Request.Header
		recorded = append(recorded, must(url.Parse(call.Request.URL)).Path, header.Get("X-Csrf-Token"),
			header.Get("Cookie"), header.Get("X-Key"), string(call.Response.Body.Data))
	}
	if got := strings.Join(recorded, "|"); got != `/api/tasks|t|sid=sid-of-mina||[{"id":7}]` {
		t.Errorf("recorded %s", got)
	}
	if sent := s.received("/api/"); len(sent) != 1 || sent[0].Header.Get("X-Key") != "key-of-mina" {
		t.Errorf("the site received %v", sent)
	}
}

func TestWatchScrollsOnceAndReturnsThePageAsDrawn(t *testing.T) {
	r, s := newRig(t, browsertest.Installed(t)), newSite(t, "http://shop.test")
	s.serve("/{$}", "text/html", page(`document.documentElement.style.height = "20000px";
		onscroll = () => fetch("/api/more").then(r => r.json()).then(more => document.title = more.title)`))
	s.serve("/api/", "application/json", `{"title":"The second page"}`)
	resp := r.watch(get(s.origin + "/"))
	if len(resp.Calls) != 2 || !strings.Contains(string(resp.Markup), "<title>The second page") {
		t.Errorf("%d calls drew %s", len(resp.Calls), resp.Markup)
	}
}

func TestWatchWaitsForNumberedCallsMadeTogetherButNotForAPoll(t *testing.T) {
	r, s := newRig(t, browsertest.Installed(t)), newSite(t, "http://shop.test")
	s.serve("/{$}", "text/html", page(`setInterval(() => fetch("/api/news?at=" + Date.now()), 300);
		Promise.all([1, 2].map(n => fetch("/api/part/" + n).then(r => r.text()))).then(parts => document.title = parts.join(" "))`))
	s.serve("/api/", "text/plain", "quick")
	s.HandleFunc("/api/part/2", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(2 * time.Second) // longer than the silence that counts as drawn
		_, _ = io.WriteString(w, "slow")
	})
	shown := r.watch(get(s.origin + "/"))
	if !strings.Contains(string(shown.Markup), "<title>quick slow") {
		t.Errorf("drew %s", shown.Markup)
	}
	if polls := len(s.received("/api/news")); polls > 100 { // as many as fit in the wait for a page that is never quiet
		t.Errorf("waited through %d polls", polls)
	}
}

// watch returns the screen that req shows after steps, each of which is chosen on the screen before.
func (r *rig) watch(req *net.Request, steps ...func(*screen.Screen) screen.Step) (last *screen.Screen) {
	r.Helper()
	err := r.Watch(r.Context(), req, func(tab *net.Tab) {
		for _, step := range steps {
			tab.Do(step(tab.Screen))
		}
		last = tab.Screen
	})
	if err != nil || last == nil {
		r.Fatalf("the page was not drawn: %v", err)
	}
	return last
}

const formPage = `<!doctype html><input type="password"><button onclick="send(document.querySelector('input').value)">Go</button>`

func fillIn(step screen.Step, text string) func(*screen.Screen) screen.Step {
	return func(s *screen.Screen) screen.Step {
		step.Typed, step.Press = []screen.Typing{{Field: s.Controls[0].ID, Text: text}}, s.Controls[1].ID
		return step
	}
}

func TestASealedPageSendsNothingAndShowsWhatItWouldHave(t *testing.T) {
	r, s := newRig(t, browsertest.Installed(t)), newSite(t, "http://shop.test")
	s.serve("/{$}", "text/html", formPage+`<script>function send(text) {
		fetch("/api/tasks", {method: "PUT", body: text}); fetch("/api/mk?name=" + text); fetch("/api/search", {method: "POST"});
		new Image().src = "/api/pixel"; setTimeout(() => location = "/api/done", 100) }</script>`)
	s.serve("/api/", "application/json", `{}`)
	last := r.watch(get(s.origin+"/"), fillIn(screen.Step{Seal: true}, "made-up"))
	if sent := s.received("/api/"); len(sent) > 0 {
		t.Errorf("the site received %v", sent[0].URL)
	}
	if !slices.ContainsFunc(last.Unsent, func(call har.Entry) bool { return string(call.Request.Body.Data) == "made-up" }) {
		t.Errorf("held back %+v", last.Unsent)
	}
}

func TestAPasswordGoesOutOnceAndOnlyToTheSite(t *testing.T) {
	r, s, other := newRig(t, browsertest.Installed(t)), newSite(t, "http://shop.test"), newSite(t, "http://other.test")
	s.serve("/{$}", "text/html", formPage+`<script>async function send(password) {
		const post = (to, body) => fetch(to, {method: "POST", body, mode: "no-cors"}).catch(() => {});
		await post("`+other.origin+`/api/keys", password); await post("/api/seen", "1");
		await fetch("/api/check?p=" + encodeURIComponent(password)).catch(() => {});
		new Image().src = "`+other.origin+`/api/" + btoa(password);
		await post("/api/enter", JSON.stringify({password})); await post("/api/again", password);
		await post("/api/session", password); await post("/api/notes", "1");
		await post("/api/session", "{}"); await post("/api/session", "{}") }</script>`)
	s.serve("/api/", "application/json", `{}`)
	other.serve("/api/", "application/json", `{}`)
	const password = `paper "lantern" & co`
	req := get(s.origin + "/")
	req.SignsIn = true
	r.watch(req, fillIn(screen.Step{Password: password}, password))
	sent := slices.Concat(s.received("/api/"), other.received("/"))
	if len(sent) != 2 || sent[0].URL.Path != "/api/enter" || sent[1].URL.Path != "/api/session" || sent[1].ContentLength != 2 {
		t.Errorf("the sites received %v", sent)
	}
}
