package cli_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// storesApplication draws everything, its sign-in too. Its menu is made of buttons, it
// lists by POST, and it keeps its token inside an object.
const storesApplication = `<!doctype html><title>Stores</title><div id="app"></div><script>
const api = (path, method, body) => fetch("/api" + path, {method, body: body && JSON.stringify(body),
	headers: {"Content-Type": "application/json", "Shop-Token": "k3j4h5g6f7d8s9a0q1w2",
		Authorization: "Bearer " + JSON.parse(localStorage.auth ?? "{}").token}})
	.then(r => r.json());
const show = markup => app.innerHTML = '<nav><button onclick="list()">Lamps</button><button onclick="api(\'/wind\')">Reset all</button></nav>' +
	"<main>" + markup + "</main>";
const signIn = () => api("/enter", "POST", {user: who.value, password: word.value}).then(answer => {
	if (!answer.token) return app.insertAdjacentHTML("beforeend", "<p>Wrong password</p>");
	localStorage.auth = JSON.stringify(answer);
	start();
});
const start = () => localStorage.auth ? api("/i18n").then(() => show("Welcome")) :
	app.innerHTML = '<input id="who" placeholder="User"><input id="word" type="password"><button onclick="signIn()">Sign in</button>';
const list = (words = "", offset = 0) => api("/lamps/search", "POST", {words, offset, limit: 2}).then(page => show(
	'<input type="search" value="' + words + '" onchange="list(this.value)"><button onclick="edit({fuel: \'oil\'})">New lamp</button><table>' +
	page.lamps.map(l => '<tr onclick="one(' + l.id + ')"><td>' + l.name).join("") + '</table><button onclick="list(\'\', 2)">Next</button>'));
const one = id => api("/lamps/" + id).then(lamp => show((window.lamp = lamp).name + '<button onclick="edit(lamp)">Edit</button>'));
const edit = lamp => show('<label>Name<input id="called" value="' + ((window.lamp = lamp).name ?? "") + '"></label><button onclick="save()">Save</button>');
const save = () => api("/lamps" + (lamp.id ? "/" + lamp.id : ""), lamp.id ? "PUT" : "POST", {...lamp, name: called.value});
start();
</script>`

// A stores is the server of storesApplication. It notes changes and does not make them.
type stores struct {
	mu      sync.Mutex
	changes []string
}

var lamps = []string{
	`{"id":1,"name":"Anchor light","fuel":"oil","wicks":1}`,
	`{"id":2,"name":"Storm lantern","fuel":"gas","wicks":2}`,
	`{"id":3,"name":"Binnacle lamp","fuel":"oil","wicks":3}`,
	`{"id":4,"name":"Deck lantern","fuel":"spirit","wicks":4}`,
}

func (s *stores) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	const token = "c2VhLWNoZXN0LTQ0MTctb3Jsb3AtZGVjaw"
	body, _ := io.ReadAll(r.Body)
	var sent struct {
		Password, Words string
		Offset, Limit   int
	}
	_ = json.Unmarshal(body, &sent)
	id, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/api/lamps/"))
	answer := `{}`
	switch call := r.Method + " " + r.URL.Path; {
	case call == "GET /":
		_, _ = fmt.Fprint(w, storesApplication)
		return
	case call == "POST /api/enter" && sent.Password == "paper-lantern":
		answer = `{"token":"` + token + `"}`
	case r.Header.Get("Authorization") != "Bearer "+token:
		w.WriteHeader(http.StatusUnauthorized)
	case call == "GET /api/i18n":
		answer = `{"hello":"Welcome"}`
	case call == "POST /api/lamps/search":
		found := slices.DeleteFunc(slices.Clone(lamps), func(lamp string) bool { return !strings.Contains(lamp, sent.Words) })
		page := found[min(sent.Offset, len(found)):min(sent.Offset+sent.Limit, len(found))]
		answer = fmt.Sprintf(`{"total":%d,"lamps":[%s]}`, len(found), strings.Join(page, ","))
	case call == "GET /api/lamps/2": // with a field that no list and no other record shows
		answer = strings.Replace(lamps[1], "}", `,"berth":"B7"}`, 1)
	case r.Method == http.MethodGet && id > 0:
		answer = lamps[id-1]
	case r.Method == http.MethodGet && r.URL.Path != "/api/wind":
		w.WriteHeader(http.StatusNotFound)
	default:
		s.mu.Lock()
		defer s.mu.Unlock()
		s.changes = append(s.changes, call+" "+string(body))
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = fmt.Fprint(w, answer)
}

func (s *stores) received() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.changes, "\n")
}

func TestWindowAPasswordIsEnoughForAnApplicationThatDrawsItsSignIn(t *testing.T) {
	t.Parallel()
	s := &stores{}
	site := httptest.NewServer(s)
	defer site.Close()
	d := newComputer(t, "")
	setUp := d.start("setup", site.URL, "--name", "stores", "--user", "mina", "--no-template", "--client", "none", "-y").
		answer("assword", "paper-lantern").end(0)
	d.holds(setUp, "list-lamps", "get-lamp", "create-lamp", "update-lamp", "!i18n")
	if sent := s.received(); sent != "" {
		t.Fatalf("exploring sent %s", sent)
	}
	d.holds(d.stored("specs/stores/*"), "storage:auth#/token", "!paper-lantern", "!c2VhLWNoZXN0", "!Storm", "!itdaaax")

	d.holds(d.start("login", "stores", "--user", "mina").answer("assword", "tin-lantern").end(10), "Wrong password")
	d.start("login", "stores").answer("assword", "paper-lantern").end(0)
	d.holds(d.pipe(0, "call", "stores.list-lamps", "--words", "lantern"), "Storm lantern", "Deck lantern", "!Anchor")
	d.holds(d.pipe(0, "call", "stores.list-lamps", "--pages", "3"), "Anchor light", "Deck lantern")
	d.change("stores.update-lamp", "--id", "2", "--name", "Gale lantern")
	d.change("stores.create-lamp", "--name", "Riding light")
	want := `PUT /api/lamps/2 {"id":2,"name":"Gale lantern","fuel":"gas","wicks":2,"berth":"B7"}` + "\n" +
		`POST /api/lamps {"fuel":"oil","name":"Riding light"}`
	if sent := s.received(); sent != want {
		t.Errorf("the site received\n%s\nwant\n%s", sent, want)
	}
}

func TestWindowSetupOpensTheRecordsOfATableThatAScriptFills(t *testing.T) {
	t.Parallel()
	const menu = `<!doctype html><title>Harbour</title><nav><a href="/">Home</a> <a href="/berths">Berths</a> <a href="/help">Help</a></nav>`
	const list = `<main><a href="/berths/new">New berth</a><table><thead><tr><th>Berth<th>Depth<tbody id="rows"></table></main><script>
		fetch("/ajax.php?function=quays", {method: "POST", body: new URLSearchParams("draw=1&start=0&length=10")}).then(r => r.json())
			.then(page => rows.innerHTML = page.data.map(b => "<tr><td><a href=/berths/" + b.id + ">" + b.name + "</a><td>4").join(""))</script>`
	const form = `<main><form method=post><input name=name value="%s"><textarea name=notes>%s</textarea><button>Save</button></form></main>`
	names := map[string]string{"1": "North quay", "2": "South quay", "3": "Fuel dock"}
	s := &stores{}
	mux := http.NewServeMux()
	page := func(pattern string, content func(id string) string) {
		mux.HandleFunc("GET "+pattern, func(w http.ResponseWriter, r *http.Request) { _, _ = fmt.Fprint(w, menu, content(r.PathValue("id"))) })
	}
	page("/{$}", func(string) string { return "<p>Welcome to the harbour.</p>" })
	page("/berths", func(string) string { return list })
	page("/berths/new", func(string) string { return fmt.Sprintf(form, "", "") })
	page("/berths/{id}/edit", func(id string) string { return fmt.Sprintf(form, names[id], "Dredged") })
	page("/berths/{id}", func(id string) string {
		return "<main><h1>" + names[id] + "</h1><dl><dt>Keeper<dd>Crew " + id + "</dl><a href=/berths/" + id + "/edit>Edit</a></main>"
	})
	mux.HandleFunc("POST /ajax.php", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprint(w, `{"draw":1,"recordsFiltered":3,"notes":{},"data":[{"id":1,"name":"North quay"},`+
			`{"id":2,"name":"South quay"},{"id":3,"name":"Fuel dock"}]}`)
	})
	mux.HandleFunc("POST /berths/", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.changes = append(s.changes, r.URL.Path+" "+string(body))
		http.Redirect(w, r, "/berths", http.StatusSeeOther)
	})
	site := httptest.NewServer(mux)
	defer site.Close()
	d := newComputer(t, "")
	d.pipe(0, "setup", site.URL, "--name", "harbour", "--no-template", "--client", "none", "-y")
	d.holds(d.pipe(0, "call", "harbour.list-berths"), "North quay", "Fuel dock")
	d.holds(d.pipe(0, "call", "harbour.get-berth", "--id", "2"), "South quay", "Crew 2")
	d.change("harbour.update-berth", "--id", "2", "--name", "Long quay")
	d.change("harbour.create-berth", "--name", "Slipway")
	if sent, want := s.received(), "/berths/2/edit name=Long+quay&notes=Dredged\n/berths/new name=Slipway&notes="; sent != want {
		t.Errorf("the site received\n%s\nwant\n%s", sent, want)
	}
}

func TestWindowSetupReadsATableThatAScriptFills(t *testing.T) {
	t.Parallel()
	const menu = `<!doctype html><title>Harbour</title><nav><a href="/">Home</a> <a href="/berths">Berths</a> <a href="/news">News</a></nav>`
	pages := map[string]string{
		"/": menu + "<p>Welcome to the harbour.</p>",
		"/news": menu + `<main><ul><li><a href="/news/1">The tide tables are out</a><li><a href="/news/2">The crane is mended</a>` +
			`<li><a href="/news/3">The north gate is shut</a></ul></main>`,
		"/berths": menu + `<input type="search" oninput="fill(this.value)"><table><thead><tr><th>Berth<th>Depth<tbody id="rows"></table><script>
			const fill = words => fetch("/berths/data?draw=1&columns[0][data]=name&start=0&length=2&search[value]=" + words).then(r => r.json())
				.then(page => rows.innerHTML = page.data.map(berth => "<tr><td>" + berth.name + "<td>4").join(""));
			fill("")</script>`,
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch query := r.URL.Query(); {
		case pages[r.URL.Path] != "":
			_, _ = fmt.Fprint(w, pages[r.URL.Path])
		case r.URL.Path == "/berths/data" && query.Get("columns[0][data]") == "name":
			found := slices.DeleteFunc([]string{`{"name":"North quay"}`, `{"name":"South quay"}`, `{"name":"Fuel dock"}`},
				func(berth string) bool { return !strings.Contains(berth, query.Get("search[value]")) })
			start, _ := strconv.Atoi(query.Get("start"))
			page := found[min(start, len(found)):min(start+2, len(found))]
			w.Header().Set("Content-Type", "application/json")
			_, _ = fmt.Fprintf(w, `{"draw":1,"recordsFiltered":%d,"data":[%s]}`, len(found), strings.Join(page, ","))
		default:
			http.NotFound(w, r)
		}
	}))
	defer site.Close()
	d := newComputer(t, "")
	d.holds(d.pipe(0, "setup", site.URL, "--name", "harbour", "--no-template", "--client", "none", "-y"), "list-articles")
	d.holds(d.pipe(0, "call", "harbour.list-berths", "--q", "Fuel"), "Fuel dock", "!quay")
	d.holds(d.pipe(0, "call", "harbour.list-berths", "--pages", "3"), "North quay", "Fuel dock")
	d.holds(d.pipe(0, "describe", "harbour.list-berths"), "!columns")
}

func TestWindowSetupAsksForATableThatWaitsForASearch(t *testing.T) {
	t.Parallel()
	const menu = `<!doctype html><title>Harbour</title><nav><a href="/">Home</a> <a href="/berths">Berths</a> <a href="/help">Help</a>
		<form role="search" action="/results"><input type="search" name="q"></form></nav>`
	const table = `<table><thead><tr><th>Berth<th>Depth<tbody id="rows"></table><script>
		const fill = words => fetch("/berths/data?page=1&words=" + words).then(r => r.json())
			.then(found => rows.innerHTML = found.map(cells => "<tr><td>" + cells.join("<td>")).join(""))</script>`
	pages := map[string]string{
		"/":        "<main><p>Welcome to the harbour.</p></main>",
		"/berths":  `<main><input id="box"><button onclick="fill(box.value)">Search</button>` + table,
		"/results": "<main>" + table + `<script>fill(new URLSearchParams(location.search).get("q"))</script>`,
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/berths/data" {
			_, _ = fmt.Fprint(w, menu, pages[r.URL.Path])
			return
		}
		found := slices.DeleteFunc([]string{`["<b>North quay</b>",4]`, `["<b>South quay</b>",6]`, `["<b>Fuel dock</b>",3]`},
			func(berth string) bool { return !strings.Contains(berth, r.URL.Query().Get("words")) })
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, "[%s]", strings.Join(found, ","))
	}))
	defer site.Close()
	d := newComputer(t, "")
	d.holds(d.pipe(0, "setup", site.URL, "--name", "harbour", "--no-template", "--client", "none", "-y"), "scripts fill in its results")
	d.holds(d.pipe(0, "call", "harbour.list-berths", "--words", "Fuel"), "Fuel dock", "depth", "!quay", "!<b>")
}
