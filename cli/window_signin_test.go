package cli_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

// scriptedSignIn is a form without a method, which its page's function send sends.
const scriptedSignIn = `<form onsubmit="event.preventDefault(); send()"><input id="user" name="user">` +
	`<input id="word" name="word" type="password"><button>Sign in</button></form>`

// setUpStaff serves a list of staff at path, or else as the front page, behind the
// sign-in at login. Setup must sign in and read it.
func setUpStaff(t *testing.T, mux *http.ServeMux, path, login string, isIn func() bool) {
	t.Helper()
	mux.HandleFunc("GET "+cmp.Or(path, "/{$}"), func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("sid"); err != nil || !isIn() {
			http.Redirect(w, r, login, http.StatusFound)
			return
		}
		_, _ = fmt.Fprint(w, "<title>Staff</title><main><table><tr><th>Name<th>Post", strings.Repeat("<tr><td>Li Wei<td>Pilot", 5), "</table></main>")
	})
	setUpAsMina(t, mux, path, "ok, 5 records")
}

// setUpAsMina signs in to the site at path and installs it as staff. Setup must say want.
func setUpAsMina(t *testing.T, mux *http.ServeMux, path, want string) *desktop {
	t.Helper()
	site := httptest.NewServer(mux)
	t.Cleanup(site.Close)
	d := newComputer(t, "")
	setUp := d.start("setup", site.URL+path, "--name", "staff", "--user", "mina", "--no-template", "--client", "none", "-y")
	d.holds(setUp.answer("assword", "paper-lantern").end(0), want)
	return d
}

func serveHTML(mux *http.ServeMux, pattern, markup string) {
	mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, markup) })
}

// The staff's sign-in keeps the session that it began, and the shop has another for its customers.
func TestWindowThePasswordGoesToTheSignInThatTheAddressLeadsTo(t *testing.T) {
	t.Parallel()
	var isIn, wentToShop atomic.Bool
	mux := http.NewServeMux()
	serveHTML(mux, "GET /login", `<form method="post"><input name="email"><input name="word" type="password"><button>Sign in</button></form>`)
	mux.HandleFunc("POST /login", func(http.ResponseWriter, *http.Request) { wentToShop.Store(true) })
	mux.HandleFunc("GET /staff/login", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: "5f3a9c01de77b2c4", Path: "/"})
		_, _ = fmt.Fprint(w, "<!doctype html><title>Sign in</title>", scriptedSignIn,
			`<script>const send = () => fetch("/staff/enter", {method: "POST", body: word.value}).then(() => location = "/staff")</script>`)
	})
	mux.HandleFunc("POST /staff/enter", func(http.ResponseWriter, *http.Request) { isIn.Store(true) })
	setUpStaff(t, mux, "/staff", "/staff/login", isIn.Load)
	if wentToShop.Load() {
		t.Error("the password went to the customers' sign-in")
	}
}

func TestWindowAPasswordThatGoesWithEachCallIsStoredOnlyAfterAYes(t *testing.T) {
	t.Parallel()
	mux := http.NewServeMux()
	serveHTML(mux, "GET /{$}", `<!doctype html><title>Stores</title><div id="app"></div><script>
		const send = () => show(localStorage.pair = btoa(user.value + ":" + word.value));
		const show = pair => fetch("/api/lamps", {headers: {Authorization: "Basic " + pair}}).then(r => r.json()).then(lamps =>
			document.body.innerHTML = "<main><table>" + lamps.map(l => "<tr><td>" + l.name).join("") + "</table></main>");
		localStorage.pair ? show(localStorage.pair) : app.innerHTML = '`+scriptedSignIn+`'</script>`)
	mux.HandleFunc("GET /api/lamps", func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "paper-lantern" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprint(w, "[", strings.Join(lamps, ","), "]")
	})
	site := httptest.NewServer(mux)
	defer site.Close()
	d := newComputer(t, "")
	setUp := func(answer string) *sitting {
		return d.start("setup", site.URL, "--name", "stores", "--user", "mina", "--no-template", "--client", "none", "-y").
			answer("assword", "paper-lantern").answer("Store it?", answer)
	}
	d.holds(setUp("n").end(2), "you said no")
	d.holds(setUp("y").end(0), "list-lamps")
	d.holds(d.pipe(0, "call", "stores.list-lamps"), "Anchor light")
}

func TestWindowAFormWhoseOwnAddressTakesNoPasswordIsLeftToItsScripts(t *testing.T) {
	t.Parallel()
	var tries atomic.Int32
	mux := http.NewServeMux()
	serveHTML(mux, "GET /login", "<!doctype html><title>Sign in</title>"+strings.Replace(scriptedSignIn, "<form", `<form method=post action=""`, 1)+
		`<script>const send = () => fetch("/enter", {method: "POST", body: word.value}).then(() => location = "/")</script>`)
	mux.HandleFunc("POST /enter", func(w http.ResponseWriter, _ *http.Request) {
		tries.Add(1)
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: "5f3a9c01de77b2c4", Path: "/"})
	})
	setUpStaff(t, mux, "", "/login", func() bool { return tries.Load() > 0 })
	if tries.Load() != 1 {
		t.Errorf("the password was tried %d times", tries.Load())
	}
}

// Such a form's script says what is to be done, and the site keeps the session that it began.
func TestWindowASignInFormWithoutAButtonIsSentByItsScript(t *testing.T) {
	t.Parallel()
	var tries atomic.Int32
	var isIn atomic.Bool
	mux := http.NewServeMux()
	mux.HandleFunc("GET /login", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: "5f3a9c01de77b2c4", Path: "/"})
		_, _ = fmt.Fprint(w, `<!doctype html><title>Sign in</title><form method=post action=/login><input type=hidden name=deed>`,
			`<input name=user><input name=word type=password><a href="javascript:send()">Log in</a></form>`,
			`<script>const send = () => { document.forms[0].deed.value = "enter"; document.forms[0].submit() }</script>`)
	})
	mux.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		tries.Add(1)
		isIn.Store(r.FormValue("deed") == "enter" && r.FormValue("word") == "paper-lantern")
		_, _ = fmt.Fprint(w, `<p>Welcome. <a href=/logout>Log out</a>`)
	})
	setUpStaff(t, mux, "", "/login", isIn.Load)
	if tries.Load() != 1 {
		t.Errorf("the password was tried %d times", tries.Load())
	}
}

func TestWindowAnApplicationsOwnSignInComesBeforeThatOfItsAPI(t *testing.T) {
	t.Parallel()
	mux := http.NewServeMux()
	serveHTML(mux, "GET /{$}", `<!doctype html><title>Staff</title><div id=app></div><script>
		const show = () => fetch("/api/staff").then(r => r.json()).then(staff => app.innerHTML = staff.map(s => "<p>" + s.name).join(""),
			() => app.innerHTML = '`+scriptedSignIn+`');
		const send = () => fetch("/enter", {method: "POST", body: word.value}).then(show);
		show()</script>`)
	mux.HandleFunc("GET /login", func(w http.ResponseWriter, r *http.Request) {
		if _, _, hasPassword := r.BasicAuth(); hasPassword {
			t.Error("the password went to the API")
		}
		w.Header().Set("WWW-Authenticate", "Basic")
		w.WriteHeader(http.StatusUnauthorized)
	})
	mux.HandleFunc("POST /enter", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: "5f3a9c01de77b2c4", Path: "/"})
	})
	mux.HandleFunc("GET /api/staff", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("sid"); err == nil {
			w.Header().Set("Content-Type", "application/json")
			_, _ = fmt.Fprint(w, `[{"id": 1, "name": "Li Wei"}, {"id": 2, "name": "Ada Okafor"}]`)
		}
	})
	setUpAsMina(t, mux, "", "ok, 2 records")
}

// The site takes its cookie only from the browser that signed in. The page first fetches much code ahead.
func TestWindowASessionGoesWithTheNameThatThePageGaveItsBrowser(t *testing.T) {
	t.Parallel()
	var device atomic.Value
	mux := http.NewServeMux()
	serveHTML(mux, "GET /{$}", `<!doctype html><title>Staff</title><div id=app></div><script>
		const headers = {"Browser-Id": localStorage.browser ??= crypto.randomUUID()};
		const show = () => fetch("/api/staff", {headers}).then(r => r.json()).then(staff => app.innerHTML = staff.map(s => "<p>" + s.name).join(""),
			() => app.innerHTML = '`+scriptedSignIn+`');
		const send = () => fetch("/enter", {method: "POST", headers, body: word.value}).then(show);
		Promise.all(Array.from({length: 210}, (_, i) => fetch("/part" + i + ".js"))).then(show)</script>`)
	mux.HandleFunc("POST /enter", func(w http.ResponseWriter, r *http.Request) {
		device.Store(r.Header.Get("Browser-Id"))
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: "5f3a9c01de77b2c4", Path: "/"})
	})
	mux.HandleFunc("GET /api/staff", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("sid"); err != nil || device.Load() != r.Header.Get("Browser-Id") {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprint(w, `[{"id": 1, "name": "Li Wei"}, {"id": 2, "name": "Ada Okafor"}]`)
	})
	d := setUpAsMina(t, mux, "", "ok, 2 records")
	d.holds(d.pipe(0, "call", "staff.list-staff"), "Ada Okafor")
}
