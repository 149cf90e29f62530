package window_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/itda-go/itda/browser"
	"github.com/itda-go/itda/browser/browsertest"
	"github.com/itda-go/itda/browser/window"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/har"
)

func TestMain(m *testing.M) {
	browser.Serve()
	os.Exit(m.Run())
}

// desktop returns a browser with a display, which reaches nothing but loopback.
// Its pages' scripts play the person.
func desktop(t *testing.T) browser.Installed {
	b := browsertest.Wrap(t, browsertest.Installed(t), `DISPLAY=`+browsertest.Display(t)+` HOME=`+t.TempDir()+` exec "$BROWSER" "$@" `+
		`--disable-gpu --disable-features=`+browsertest.CostlyFeatures+` `+
		`--disable-popup-blocking --no-proxy-server '--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'`)
	t.Cleanup(func() { browsertest.Gone(t, b) })
	return b
}

// serve answers for shop.test and other.test, whose address pages write as OTHER.
func serve(t *testing.T, pages map[string]string, mux *http.ServeMux) *url.URL {
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	for pattern, markup := range pages {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			_, _ = fmt.Fprint(w, "<!doctype html>"+strings.ReplaceAll(markup, "OTHER", strings.Replace(server.URL, "127.0.0.1", "other.test", 1)))
		})
	}
	u, _ := url.Parse(strings.Replace(server.URL, "127.0.0.1", "shop.test", 1) + "/start")
	return u
}

func signInSite() *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /session", func(w http.ResponseWriter, req *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: "of-" + req.FormValue("user"), HttpOnly: true})
		http.Redirect(w, req, "/home?key=7", http.StatusSeeOther)
	})
	mux.HandleFunc("/api/", func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"from":%q}`, req.URL.Path)
	})
	mux.HandleFunc("/events", func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_ = http.NewResponseController(w).Flush()
		<-req.Context().Done()
	})
	return mux
}

const signInPage = `<form method=post action=/session><input name=user value=ann></form>
	<script>document.cookie = "sid=anonymous"; setTimeout(() => document.forms[0].submit(), 1500)</script>`

func TestSignInEndsWhenTheCallerIsContent(t *testing.T) {
	t.Parallel()
	start := serve(t, map[string]string{
		"/start": signInPage,
		"/home":  `<script>localStorage.token = '"t"'; sessionStorage.tab = "1"</script>`,
	}, signInSite())
	var first string
	session, err := window.SignIn(t.Context(), desktop(t), window.Visit{Open: start}, func(s window.Session) bool {
		if first == "" {
			first = "sid=" + s.Cookies.Value("sid")
		}
		return len(s.Storage) == 2
	})
	got := fmt.Sprint(first, " ", session.Cookies.Header(), " ", session.Storage, " ", session.Page.RequestURI())
	if want := "sid=anonymous sid=of-ann map[tab:1 token:t] /home?key=7"; err != nil || got != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}

func TestACookieSetOnTheWayToSigningInIsSeenAsAway(t *testing.T) {
	t.Parallel()
	mux, sawLeaving := http.NewServeMux(), make(chan struct{})
	mux.HandleFunc("/sso", func(w http.ResponseWriter, req *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: "pending"})
		http.Redirect(w, req, "/slow", http.StatusFound)
	})
	mux.HandleFunc("/slow", func(w http.ResponseWriter, req *http.Request) {
		<-sawLeaving
		http.Redirect(w, req, "//"+strings.Replace(req.Host, "shop", "other", 1)+"/provider", http.StatusFound)
	})
	start := serve(t, map[string]string{
		"/start":    `<script>onload = () => setTimeout(() => location = "/sso", 500)</script>`,
		"/provider": `<script>fetch("/arrived")</script>`,
	}, mux)
	enter := make(chan struct{})
	mux.HandleFunc("/arrived", func(http.ResponseWriter, *http.Request) { close(enter) })
	release := sync.OnceFunc(func() { close(sawLeaving) })
	defer release()
	session, err := window.SignIn(t.Context(), desktop(t), window.Visit{Open: start, Enter: enter}, func(s window.Session) bool {
		if s.Cookies.Value("sid") == "" {
			return false
		}
		release()
		return !s.Away
	})
	if err != nil || !session.Away {
		t.Errorf("the visit ended with %+v, %v", session, err)
	}
}

func TestClosingTheWindowKeepsOnlyTheSitesSession(t *testing.T) {
	t.Parallel()
	start := serve(t, map[string]string{
		"/start": `<script>document.cookie = "sid=1"; document.cookie = "old=1; max-age=0"; localStorage.token = "t";
			setTimeout(() => { open("OTHER/last"); setTimeout(close, 1500) }, 500)</script>`,
		"/last": `<script>document.cookie = "theirs=1"; localStorage.theirs = "1"; setTimeout(close, 2000)</script>`,
	}, http.NewServeMux())
	b := desktop(t)
	b = browsertest.Wrap(t, b, `exec "$BROWSER" "$@" --blink-settings=allowScriptsToCloseWindows=true`)
	session, err := window.SignIn(t.Context(), b, window.Visit{Open: start}, nil)
	if got, want := fmt.Sprint(session.Cookies.Header(), " ", session.Storage), "sid=1 map[token:t]"; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func find(t *testing.T, entries []har.Entry, path string) har.Entry {
	t.Helper()
	i := slices.IndexFunc(entries, func(e har.Entry) bool { return strings.Contains(e.Request.URL, path) })
	if i < 0 {
		t.Fatalf("%s is not among the %d entries", path, len(entries))
	}
	return entries[i]
}

func TestRecord(t *testing.T) {
	t.Parallel()
	mux, enter := signInSite(), make(chan struct{})
	mux.HandleFunc("/enter", func(http.ResponseWriter, *http.Request) { close(enter) })
	start := serve(t, map[string]string{
		"/start": signInPage,
		"/popup": `<script>fetch("/api/popup").then(r => r.text()).then(() => { opener.postMessage(""); close() })</script>`,
		"/frame": `<script>fetch("/api/frame").then(r => r.text()).then(() => parent.postMessage("", "*"))</script>`,
		"/home": `<body><script>(async () => {
			const message = () => new Promise(done => onmessage = done), upload = new FormData;
			upload.append("memo", "m"); upload.append("doc", new File(["x"], "plan.txt"));
			await fetch("/events");
			await fetch("/api/upload", {method: "POST", body: upload, headers: {Authorization: "Bearer t"}});
			open("/popup"); await message();
			document.body.innerHTML = '<iframe src="OTHER/frame"></iframe>'; await message();
			localStorage.token = "t"; setTimeout(fetch, 100, "/enter");
		})()</script>`,
	}, mux)
	entries, session, err := window.Record(t.Context(), desktop(t), window.Visit{Open: start, Enter: enter})
	if err != nil || session.Cookies.Value("sid") != "of-ann" || session.Storage["token"] != "t" {
		t.Fatalf("session = %+v, %v", session, err)
	}
	signIn, upload := find(t, entries, "/session"), find(t, entries, "/api/upload")
	for _, c := range []struct{ what, got, want string }{
		{"the first entry", entries[0].Kind + " " + entries[0].Request.URL, "document " + start.String()},
		{"a page that was left", string(entries[0].Response.Body.Data), "<form"},
		{"a form", string(signIn.Request.Body.Data), "user=ann"},
		{"the cookie before sign-in", signIn.Request.Header.Get("Cookie"), "sid=anonymous"},
		{"the redirect", fmt.Sprint(signIn.Response.Status, signIn.Response.Header["Set-Cookie"]), "303 [sid=of-ann"},
		{"the cookie after it", find(t, entries, "/home").Request.Header.Get("Cookie"), "sid=of-ann"},
		{"a token", upload.Request.Header.Get("Authorization"), "Bearer t"},
		{"a file's part", string(upload.Request.Body.Data), `name="doc"; filename="plan.txt"`},
		{"a popup's call", string(find(t, entries, "/api/popup").Response.Body.Data), `"/api/popup"`},
		{"a frame's call", string(find(t, entries, "/api/frame").Response.Body.Data), `"/api/frame"`},
	} {
		if !strings.Contains(c.got, c.want) {
			t.Errorf("%s: got %q, want %q", c.what, c.got, c.want)
		}
	}
}

func TestAnInterruptedVisitLeavesNothing(t *testing.T) {
	t.Parallel()
	ctx, interrupt := context.WithCancel(t.Context())
	visit := window.Visit{Open: serve(t, nil, http.NewServeMux()), Opened: interrupt}
	if _, _, err := window.Record(ctx, desktop(t), visit); err == nil {
		t.Error("no error")
	}
}

func TestWithoutADisplayTheErrorSaysWhatToDo(t *testing.T) {
	browsertest.Display(t) // only where X is what a browser looks for
	b := browsertest.Wrap(t, browsertest.Installed(t), `unset DISPLAY WAYLAND_DISPLAY XDG_SESSION_TYPE; exec "$BROWSER" "$@"`)
	_, _, err := window.Record(t.Context(), b, window.Visit{Open: serve(t, nil, http.NewServeMux())})
	if e := types.AsError(err); e == nil || !strings.Contains(e.Message, "no display") || !strings.Contains(e.Remedy, "desktop") {
		t.Errorf("got %+v", e)
	}
	browsertest.Gone(t, b)
}
