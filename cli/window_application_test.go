package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// fleetApplication draws the route after #, and would change things on three of them.
const fleetApplication = `<!doctype html><title>Fleet</title><div id="app"></div><script>
const menu = '<nav><a href="#/ships">Ships</a> <a href="#/stock">Stock</a> <a href="#/reset">Reset all</a> <a href="#/logout">Log out</a></nav>';
const route = location.hash.slice(1) || "/summary";
if (route == "/stock") fetch("/api/seen", {method: "POST"});
fetch("/api" + route).then(r => r.json()).then(data => app.innerHTML = menu + "<main><table>" + (Array.isArray(data) ? data : [])
	.map(ship => '<tr><td><a href="#/ships/' + ship.id + '">' + ship.name + '</a><td><a href="#/ships/' + ship.id + '/scrap">✕</a>').join("") + "</table></main>");
</script>`

func TestWindowSetupLoadsTheRoutesOfAnApplication(t *testing.T) {
	t.Parallel()
	answers := map[string]string{
		"/api/summary":        `{"afloat": 3}`,
		"/api/ships":          `[{"id": 1, "name": "Arctic Tern"}, {"id": 2, "name": "Grey Petrel"}, {"id": 3, "name": "Great Skua"}]`,
		"/api/ships/1":        `{"id": 1, "name": "Arctic Tern"}`,
		"/api/ships/2":        `{"id": 2, "name": "Grey Petrel", "berth": "North"}`,
		"/api/stock":          `{"ropes": [{"id": "r1"}], "lamps": [{"id": "l1", "fuel": "Oil"}]}`,
		"/api/stock/ropes/r1": `{"id": "r1", "fathoms": 40}`,
		"/api/stock/lamps/l1": `{"message": "no such route"}`,
	}
	var mu sync.Mutex
	var unexpected []string
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		switch _, _, signedIn := r.BasicAuth(); {
		case !signedIn:
			w.Header().Set("WWW-Authenticate", `Basic realm="fleet"`)
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/":
			_, _ = fmt.Fprint(w, fleetApplication)
		case answers[r.URL.Path] != "":
			w.Header().Set("Content-Type", "application/json")
			_, _ = fmt.Fprint(w, answers[r.URL.Path])
		default:
			isDescription := strings.HasSuffix(r.URL.Path, ".json") || r.URL.Path == "/api/schema/" || r.URL.Path == "/api/_openapi"
			if strings.HasPrefix(r.URL.Path, "/api/") && !isDescription {
				unexpected = append(unexpected, r.Method+" "+r.URL.Path)
			}
			http.NotFound(w, r)
		}
	}))
	defer site.Close()

	d := newDesktop(t)
	screen := d.start("setup", site.URL, "--name", "fleet", "--user", "mina", "--no-template", "--client", "none", "-y").
		answer("assword", "paper-lantern").end(0)
	d.holds(screen, "Watched the page and 2 routes load", "!get-lamp")
	d.holds(d.pipe(0, "call", "fleet.list-ships"), "Great Skua")
	d.holds(d.pipe(0, "call", "fleet.get-ship", "--id", "2"), "North")
	d.holds(d.pipe(0, "call", "fleet.list-lamps"), "Oil", "!r1")
	d.holds(d.pipe(0, "call", "fleet.get-rope", "--id", "r1"), "40")
	mu.Lock()
	defer mu.Unlock()
	if unexpected != nil {
		t.Errorf("the site received %q", unexpected)
	}
}

// choresApplication has no New form, but a box that sends on Enter and is emptied as it is left.
const choresApplication = `<!doctype html><title>Chores</title><div id="app"></div><script>
fetch("/api/chores").then(r => r.json()).then(chores => {
	app.innerHTML = '<main><input id="box" placeholder="Add a chore"><ul>' + chores.map(c => "<li>" + c.title).join("") + "</ul></main>";
	box.onblur = () => box.value = "";
	box.onkeydown = e => e.key == "Enter" && box.value &&
		fetch("/api/chores", {method: "POST", headers: {"Content-Type": "application/json"}, body: JSON.stringify({title: box.value})});
});
</script>`

func TestWindowSetupDraftsTheBoxThatAddsARecord(t *testing.T) {
	t.Parallel()
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, choresApplication) })
	mux.HandleFunc("GET /api/chores", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprint(w, `[{"id": 1, "title": "Sweep the pier"}, {"id": 2, "title": "Oil the crane"}, {"id": 3, "title": "Count the ropes"}]`)
	})
	mux.HandleFunc("POST /", func(http.ResponseWriter, *http.Request) { t.Error("the site received a change") })
	site := httptest.NewServer(mux)
	defer site.Close()

	d := newDesktop(t)
	d.holds(d.pipe(0, "setup", site.URL, "--name", "chores", "--client", "none", "-y"), "create-chore: Create chore [POST /api/chores]")
}

// bookingsApplication comes with the frames of its views, and its records have no names.
const bookingsApplication = `<!doctype html><title>Berths</title><div id="app"></div>
<ul><li><a href="#all">Overview</a><li><a href="#upload">Upload</a><li><a href="#jobs">Jobs</a></ul><main id="view"></main><script>
fetch("/api/bookings").then(r => r.json()).then(all => view.innerHTML = "<table>" +
	all.map(b => '<tr><td><a href="#/booking/' + b.ID + '">' + b.Berth + "</a>").join("") + "</table>");
onhashchange = () => location.hash.startsWith("#/") && fetch("/api/detail?booking_id=" + location.hash.slice(10));
</script>`

func TestWindowSetupOpensARecordThatOnlyItsAddressTellsApart(t *testing.T) {
	t.Parallel()
	mux := http.NewServeMux()
	serveHTML(mux, "GET /{$}", bookingsApplication)
	for path, answer := range map[string]string{
		"/api/bookings": `[{"ID": 71, "Berth": "North"}, {"ID": 72, "Berth": "North"}, {"ID": 73, "Berth": "North"}]`,
		"/api/detail":   `{"ID": 71, "Berth": "North", "Nights": 4}`,
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = fmt.Fprint(w, answer)
		})
	}
	site := httptest.NewServer(mux)
	defer site.Close()

	d := newDesktop(t)
	d.holds(d.pipe(0, "setup", site.URL, "--name", "berths", "--client", "none", "-y"), "list-bookings")
	d.holds(d.pipe(0, "call", "berths.get-booking", "--id", "71"), "Nights")
}
