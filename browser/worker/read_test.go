package worker_test

import (
	"fmt"
	"io"
	stdnet "net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/itda-go/itda/browser/browsertest"
	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/net/gate"
	"github.com/itda-go/itda/types"
)

const (
	html       = "text/html"
	javascript = "text/javascript"
	challenge  = `<html><script>document.cookie = "pass=1; path=/"; location.reload()</script>`
)

// guarded answers with a challenge until the visitor has its cookie.
func guarded(status int, then http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		if _, err := req.Cookie("pass"); err == nil {
			then(w, req)
			return
		}
		w.WriteHeader(status)
		_, _ = fmt.Fprint(w, challenge)
	}
}

func data(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = fmt.Fprint(w, `{"data":"tea"}`)
}

func TestAChallengeIsPassedAndItsCookieShared(t *testing.T) {
	t.Parallel()
	for base, status := range map[string]int{"http://127.0.0.1": 200, "https://shop.test": 503} {
		r, shop := newRig(t, browsertest.Installed(t)), newSite(t, base)
		shop.HandleFunc("/api/", guarded(status, data))
		if resp := r.want(get(shop.origin+"/api/list"), "tea"); string(resp.Body) != `{"data":"tea"}` {
			t.Errorf("body = %s, want it as the site sent it", resp.Body)
		}
		other := get(shop.origin + "/api/other")
		other.Action = "other"
		r.want(other, "tea")
		if got := shop.ways("/api/list") + ", " + shop.ways("/api/other"); got != "http fetch render render, http" {
			t.Errorf("%s: the ways were %s", base, got)
		}
		for _, req := range shop.received("/") {
			if req.UserAgent() != r.worker.UserAgent(t.Context()) || strings.Contains(req.UserAgent()+req.Header.Get("Sec-Ch-Ua"), "Headless") {
				t.Errorf("%s came from %q, %q", req.URL, req.UserAgent(), req.Header.Get("Sec-Ch-Ua"))
			}
		}
	}
}

func TestClearanceOutlastsARedirect(t *testing.T) {
	t.Parallel()
	r, shop := newRig(t, browsertest.Installed(t)), newSite(t, "http://127.0.0.1")
	shop.HandleFunc("/old", guarded(http.StatusOK, http.RedirectHandler("/new", http.StatusFound).ServeHTTP))
	shop.HandleFunc("/new", guarded(http.StatusOK, data))
	r.want(signedIn(get(shop.origin+"/old"), "ann"), "tea")
	if jar := r.worker.Clearance(t.Context(), signedIn(get(shop.origin), "ann")); jar.Header() != "pass=1" {
		t.Errorf("clearance = %q, want the earned cookie alone", jar.Header())
	}
}

func TestAChallengeThatNeverEndsPausesNothing(t *testing.T) {
	t.Parallel()
	r, shop := newRig(t, browsertest.Installed(t)), newSite(t, "http://127.0.0.1")
	shop.serve("/list", html, challenge)
	for range 2 {
		if e := r.wantFailure(get(shop.origin+"/list"), types.BlockedBySite); *e.Paused {
			t.Error("the site was paused")
		}
	}
	if n := len(shop.received("/list")); n > 7 {
		t.Errorf("the site was asked %d times: %s", n, shop.ways("/list"))
	}
}

func scriptDrawn(t testing.TB, base string) *site {
	shop := newSite(t, base)
	shop.serve("/list", html, page(`fetch("/items").then(r => r.json()).then(j => draw(j.data))`))
	shop.HandleFunc("/items", data)
	return shop
}

func TestTheWayAndTheSessionAreKept(t *testing.T) {
	t.Parallel()
	r, shop := newRig(t, browsertest.Installed(t)), scriptDrawn(t, "https://shop.test")
	r.want(get(shop.origin+"/list"), "tea")
	first := browsertest.Profiles(r.browser)
	r.want(get(shop.origin+"/list?page=2"), "tea")
	if got := shop.ways("/list"); got != "http fetch render render" {
		t.Errorf("the ways were %s", got)
	}
	if second := browsertest.Profiles(r.browser); len(first) != 1 || fmt.Sprint(first) != fmt.Sprint(second) {
		t.Errorf("the profiles were %v, then %v", first, second)
	}
	if r.clock.Skipped() < gate.Interval {
		t.Errorf("four requests waited only %v", r.clock.Skipped())
	}
}

func BenchmarkWarmRender(b *testing.B) {
	r, shop := newRig(b, browsertest.Installed(b)), scriptDrawn(b, "https://shop.test")
	r.want(get(shop.origin+"/list"), "tea")
	for b.Loop() {
		b.StopTimer()
		time.Sleep(gate.Interval) // as between real calls; the rig's clock skips the gate's own wait
		b.StartTimer()
		r.want(get(shop.origin+"/list"), "tea")
	}
}

func TestPages(t *testing.T) {
	t.Parallel()
	r, shop, other := newRig(t, browsertest.Installed(t)), scriptDrawn(t, "https://shop.test"), newSite(t, "https://other.test")
	other.serve("/lib.js", javascript, `const tea = "tea"`)
	other.HandleFunc("/open", func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		data(w, req)
	})
	other.HandleFunc("/closed", data)
	shop.HandleFunc("POST /graphql", data)
	shop.Handle("/moved", http.RedirectHandler("/list", http.StatusFound))
	shop.HandleFunc("/slow", func(w http.ResponseWriter, req *http.Request) { time.Sleep(700 * time.Millisecond); data(w, req) })
	shop.HandleFunc("/basic", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="shop"`)
		w.WriteHeader(http.StatusUnauthorized)
	})
	shop.HandleFunc("/endless", func(w http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = io.WriteString(w, strings.Repeat("tea ", 1<<14))
		}
	})
	const show = `.then(r => r.json()).then(j => draw(j.data), () => draw("refused"))`
	for i, c := range []struct {
		name, script, want string
		code               types.Code
		endless            bool
	}{
		{name: "a timer", script: `setTimeout(draw, 600, "tea")`, want: "tea"},
		{name: "a placeholder first", script: `draw("wait"); fetch("/slow").then(r => r.json()).then(j => data.textContent = j.data)`, want: "tea"},
		{name: "a dialog", script: `alert(1); confirm(2); draw("tea")`, want: "tea"},
		{name: "a password prompt", script: `fetch("/basic").then(r => draw(r.status))`, want: "401"},
		{name: "a clock that never stops", script: `draw("tea"); setInterval(() => document.title = Date.now(), 5)`, want: "tea"},
		{name: "another site's script", script: `</script><script src="` + other.origin + `/lib.js"></script><script>draw(tea)`, want: "tea"},
		{name: "another site's open data", script: `fetch("` + other.origin + `/open")` + show, want: "tea"},
		{name: "another site's closed data", script: `fetch("` + other.origin + `/closed")` + show, want: "refused"},
		{name: "a GraphQL query", script: `fetch("/graphql", {method: "POST", headers: {"Content-Type": "application/json"}, body: '{"query": "{ tea }"}'})` + show, want: "tea"},
		{name: "a move, then a redirect", script: `location = "/moved"`, want: "tea"},
		{name: "a move to sign-in", script: `location = atob("L2xvZ2lu")`, code: types.AuthRequired},
		{name: "a router's move to sign-in", script: `history.pushState({}, "", "/login")`, code: types.AuthRequired},
		{name: "a move to another origin", script: `location = "` + other.origin + `/away"`, code: types.UnsafeTarget},
		{name: "a move off the web", script: `location = "about:blank"`, code: types.ResponseMismatch},
		{name: "a move to nothing", script: `location = "/nothing"`, code: types.NotFound},
		{name: "an endless answer", script: `location = "/endless"`, code: types.TooLarge},
		{name: "a page drawn too large", script: `document.body.hidden = true; draw("x".repeat(17 << 20))`, code: types.TooLarge},
		{name: "nothing ever drawn", endless: true, code: types.ResponseMismatch},
		{name: "an endless loop", script: `for (;;);`, endless: true, code: types.ResponseMismatch},
		{name: "after all that", script: `draw("tea")`, want: "tea"},
	} {
		t.Run(c.name, func(t *testing.T) {
			path := fmt.Sprint("/page/", i)
			shop.serve(path, html, page(c.script))
			r, req := *r, get(shop.origin+path)
			r.TB, req.Action = t, path
			if c.endless {
				req.Timeout = time.Second
			}
			if c.code != "" {
				_ = r.wantFailure(req, c.code)
			} else {
				r.want(req, c.want)
			}
		})
	}
	if n := len(other.received("/away")); n > 0 {
		t.Errorf("%d moves to another origin were followed", n)
	}
	// An address like a sign-in's may be content, so each move there gets one look.
	if n := len(shop.received("/login")); n != 2 {
		t.Errorf("the sign-in page was opened %d times", n)
	}
}

func TestRequestsArriveAsTheyWereGiven(t *testing.T) {
	t.Parallel()
	r, shop := newRig(t, browsertest.Installed(t)), newSite(t, "http://127.0.0.1")
	shop.HandleFunc("POST /search", func(w http.ResponseWriter, req *http.Request) {
		if body := must(io.ReadAll(req.Body)); req.Header.Get("Sec-Fetch-Mode") != "" {
			_, _ = fmt.Fprintf(w, `{"data":"%x %s %s %s %s"}`, body, req.URL.RawQuery, req.Header.Get("Content-Type"), req.Header.Get("X-Key"), req.Header.Get("Cookie"))
		}
	})
	search := signedIn(get(shop.origin+"/search?q=%B0%A1;b=c"), "ann")
	search.Method, search.Body, search.Header = http.MethodPost, []byte("q=\xb0\xa1"), http.Header{"Content-Type": {"text/x-query"}}
	r.want(search, "713db0a1 q=%B0%A1;b=c text/x-query key-of-ann sid=sid-of-ann")

	shop.serve("/korean", "text/html; charset=euc-kr", page("draw('\xb0\xa1 ' + location.search)"))
	korean := get(shop.origin + "/korean")
	korean.Action, korean.Credential = "korean", &net.Credential{Account: "ann", Scope: korean.URL, QueryKey: "sid", Value: "s3cret"}
	if resp := r.want(korean, "가 ?sid=s3cret"); resp.URL.RawQuery != "" || !strings.Contains(resp.Header.Get("Content-Type"), "utf-8") {
		t.Errorf("the answer is %s from %s", resp.Header.Get("Content-Type"), resp.URL)
	}
}

func TestDataIsNeverServedFromTheCache(t *testing.T) {
	t.Parallel()
	r, shop := newRig(t, browsertest.Installed(t)), newSite(t, "http://127.0.0.1")
	shop.serve("/list", html, page(`fetch("/count").then(r => r.text()).then(draw)`))
	shop.HandleFunc("/count", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "max-age=3600")
		_, _ = fmt.Fprint(w, len(shop.received("/count")))
	})
	r.want(get(shop.origin+"/list"), "1")
	r.want(get(shop.origin+"/list"), "2")
}

func TestAResourceCoolsDownItsSite(t *testing.T) {
	t.Parallel()
	r, shop, other := newRig(t, browsertest.Installed(t)), newSite(t, "https://shop.test"), newSite(t, "https://other.test")
	limit := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "120")
		w.WriteHeader(http.StatusTooManyRequests)
	}
	other.HandleFunc("/", limit)
	shop.HandleFunc("/limited", limit)
	shop.serve("/optional", html, page(`fetch("`+other.origin+`/ad").catch(() => {}).then(() => draw("tea"))`))
	shop.serve("/needed", html, page(`fetch("/limited").then(r => r.json()).then(draw)`))

	r.want(get(shop.origin+"/optional"), "tea")
	r.want(get(shop.origin+"/optional"), "tea")
	_ = r.wantFailure(get(other.origin+"/"), types.SiteRateLimited)
	if n := len(other.received("/")); n != 1 {
		t.Errorf("the site that asked for a wait got %d requests, want 1", n)
	}
	needed := get(shop.origin + "/needed")
	needed.Timeout = 3 * time.Second
	if e := r.wantFailure(needed, types.SiteRateLimited); e.RetryAfter != 120 || e.UpstreamOrigin != shop.origin || *e.Paused {
		t.Errorf("details = %+v", e.Details)
	}
}

func TestThePersonsProxyCarriesTheBrowser(t *testing.T) {
	t.Parallel()
	shop := scriptDrawn(t, "https://shop.test")
	tunnels := make(chan string, 100)
	listener := must(stdnet.Listen("tcp", "127.0.0.1:0"))
	defer func() { _ = listener.Close() }()
	go func() {
		_ = http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			tunnels <- req.Host + " " + req.Header.Get("Proxy-Authorization")
			to := must(stdnet.Dial("tcp", "127.0.0.1:"+must(url.Parse(shop.origin)).Port()))
			from, _, _ := http.NewResponseController(w).Hijack()
			_, _ = io.WriteString(from, "HTTP/1.1 200 OK\r\n\r\n")
			go func() { _, _ = io.Copy(to, from); _ = to.Close() }()
			_, _ = io.Copy(from, to)
		}))
	}()
	r := newRig(t, browsertest.Installed(t), func(c *net.Config) {
		c.Guard.Proxy = func(*url.URL) (*url.URL, error) { return url.Parse("http://me:pw@" + listener.Addr().String()) }
	})
	r.want(get(shop.origin+"/list"), "tea")
	if len(tunnels) < 3 {
		t.Errorf("three ways took %d tunnels", len(tunnels))
	}
	for len(tunnels) > 0 {
		if got, want := <-tunnels, strings.TrimPrefix(shop.origin, "https://")+" Basic bWU6cHc="; got != want {
			t.Errorf("the proxy was asked for %q, want %q", got, want)
		}
	}
}
