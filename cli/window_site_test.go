package cli_test

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const jotterPassword = "quiet-otter-91"

// A jotter is a site of notes, with three faces: a single-page app at /app whose
// token is in localStorage, pages behind a cookie at /desk and /drawer, and a
// public page at /shelf. Scripts draw the last two.
type jotter struct {
	url string

	mu       sync.Mutex
	notes    []jotting
	issued   []string // every token and session; only the last is good
	requests []string
}

type jotting struct {
	ID    int    `json:"id"`
	Title string `json:"title"`
}

func newJotter(t *testing.T) *jotter {
	j := &jotter{notes: []jotting{{1, "Tide table"}, {2, "Rope order"}, {3, "Lamp oil"}}}
	mux := http.NewServeMux()
	page := func(pattern, markup string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "<!doctype html>", markup) })
	}
	mux.HandleFunc("GET /app", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "testdata/window/notes.html") })
	mux.HandleFunc("POST /api/login", j.issueToken)
	mux.HandleFunc("POST /api/auth/refresh", j.issueToken)
	mux.HandleFunc("GET /api/notes", j.withToken(j.list))
	mux.HandleFunc("POST /api/notes", j.withToken(j.add))
	mux.HandleFunc("GET /api/shelf", j.list)
	mux.HandleFunc("GET /desk", j.withCookie(j.desk))
	mux.HandleFunc("GET /api/drawer", j.withCookie(j.list))
	mux.HandleFunc("POST /login", j.issueCookie)
	page("GET /login", `<title>Sign in</title><form method="post"><input id="user" name="user"><input id="password" name="password" type="password">
		<button id="enter">Sign in</button></form><script>document.cookie = "sid=anonymous"</script>`)
	page("GET /door", `<title>Notes</title><script>fetch("/api/notes").then(() => location = "/login")</script>`)
	const drawn = `<title>Notes</title><ul id="app"></ul><script>fetch("/api" + location.pathname).then(r => r.json()).then(({items}) =>
		app.innerHTML = items.map(note => "<li>" + note.title).join(""))</script>`
	page("GET /shelf", drawn)
	page("GET /drawer", drawn)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.requests = append(j.requests, r.Method+" "+r.URL.Path)
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	j.url = server.URL
	return j
}

func (j *jotter) reply(w http.ResponseWriter, v any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(v)
}

func (j *jotter) accepts(secret string) bool {
	return len(j.issued) > 0 && secret == j.issued[len(j.issued)-1]
}

// issueToken gives a JWT that lasts an hour, for the password or the token before it.
func (j *jotter) issueToken(w http.ResponseWriter, r *http.Request) {
	var given struct{ Password string }
	if _ = json.NewDecoder(r.Body).Decode(&given); given.Password != jotterPassword && !j.accepts(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")) {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	encode := base64.RawURLEncoding.EncodeToString
	token := encode([]byte(`{"alg":"HS256"}`)) + "." + encode(fmt.Appendf(nil, `{"exp":%d}`, time.Now().Add(time.Hour).Unix())) + "." + rand.Text()
	j.issued = append(j.issued, token)
	j.reply(w, map[string]string{"token": token})
}

func (j *jotter) withToken(serve http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if token, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); j.accepts(token) {
			serve(w, r)
		} else {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}
}

func (j *jotter) list(w http.ResponseWriter, r *http.Request) {
	found := slices.DeleteFunc(slices.Clone(j.notes), func(n jotting) bool { return !strings.Contains(n.Title, r.FormValue("q")) })
	j.reply(w, map[string]any{"items": found})
}

func (j *jotter) add(w http.ResponseWriter, r *http.Request) {
	note := jotting{ID: len(j.notes) + 1}
	_ = json.NewDecoder(r.Body).Decode(&note)
	j.notes = append(j.notes, note)
	j.reply(w, note)
}

func (j *jotter) issueCookie(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("password") == jotterPassword {
		j.issued = append(j.issued, rand.Text())
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: j.issued[len(j.issued)-1], HttpOnly: true})
	}
	http.Redirect(w, r, "/desk", http.StatusSeeOther)
}

func (j *jotter) withCookie(serve http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if sid, err := r.Cookie("sid"); err == nil && j.accepts(sid.Value) {
			serve(w, r)
		} else {
			http.Redirect(w, r, "/login", http.StatusFound)
		}
	}
}

func (j *jotter) desk(w http.ResponseWriter, _ *http.Request) {
	_, _ = fmt.Fprint(w, `<!doctype html><title>Desk</title><table id="notes"><tr><th>Number<th>Title`)
	for _, note := range j.notes {
		_, _ = fmt.Fprintf(w, "<tr><td>%d<td>%s", note.ID, note.Title)
	}
}

func (j *jotter) received(request string) (n int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, r := range j.requests {
		if r == request {
			n++
		}
	}
	return n
}

// unseen returns the password and all that was issued, as [desktop.holds] takes what must be absent.
func (j *jotter) unseen() []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	absent := []string{"!" + jotterPassword}
	for _, secret := range j.issued {
		absent = append(absent, "!"+secret)
	}
	return absent
}

// addJotter installs a definition that a person wrote.
func (d *desktop) addJotter(site *jotter) {
	definition := filepath.Join(d.TempDir(), "spec.yaml")
	d.must(os.WriteFile(definition, fmt.Appendf(nil, `
site: {name: notes, base_url: %q}
auth: [{name: session, kind: browser, value_from: "cookie:sid"}]
operations:
  - {name: list-shelf, path: /api/shelf, effect: read}
  - {name: list-drawer, path: /drawer, effect: read, auth: session, response: {format: html, html: {items: li, fields: {title: {}}}}}
`, site.url), 0o600))
	d.pipe(0, "add", definition)
}

func (w *tab) signInToJotter() *tab {
	w.Helper()
	return w.fill("#user", "mina").fill("#password", jotterPassword).click("#enter")
}

// Scripts that fetch a new secret, each for one face of the jotter.
const (
	renewToken  = `renew.click()`
	renewCookie = `fetch("/login", {method: "POST", body: new URLSearchParams({password: "` + jotterPassword + `"})})`
)

// awaitNoticed waits for itda to see the secret change and close the window.
// These hands can sign in before itda's first look, which leaves it no change to
// see, so they renew the secret now and then.
func (w *tab) awaitNoticed(renew string) {
	w.Helper()
	again := time.Tick(15 * time.Second)
	w.await("itda to notice the sign-in", func() bool {
		select {
		case <-again:
			w.run(renew)
		default:
		}
		return w.browsers() == 0
	})
}
