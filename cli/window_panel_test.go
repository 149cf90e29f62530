package cli_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// panelApplication is drawn as widget libraries draw: a submenu whose title listens, a
// search behind a magnifier, Edit behind three dots, and a list to pick from that
// is no select. It asks for a range of records, with its filters in an object.
const panelApplication = `<!doctype html><title>Panel</title><div id="app"></div><script>
const api = (path, method, body) => fetch("/api" + path, {method, body: body && JSON.stringify(body),
	headers: {"Content-Type": "application/json"}}).then(r => r.json());
const icon = (name, does) => '<button onclick="' + does + '"><span class="icon"><i data-icon="' + name + '"></i></span></button>';
app.innerHTML = '<nav><ul><li role="menuitem"><div onclick="entries.hidden = false">Stores</div>' +
	'<ul id="entries" hidden><li role="menuitem" onclick="list({})">Lamps</ul></ul></nav>' +
	'<a>Top</a><main><header id="bar"></header><table id="rows"></table><div id="sheet"></div></main>';
const unfold = () => box.hidden = false;
const list = filter => api("/lamps?range=[0,3]&filter=" + JSON.stringify(filter)).then(lamps => {
	bar.innerHTML ||= icon("search", "unfold()") + '<input id="box" type="search" hidden onchange="window.list(this.value ? {q: this.value} : {})">' +
		icon("plus", "edit({})");
	rows.innerHTML = lamps.map(l => "<tr><td>" + l.name + "<td>" + icon("ellipsis", "more(" + l.id + ")")).join("");
});
const more = id => sheet.innerHTML = '<button>Delete</button><button onclick="one(' + id + ')">Edit</button>';
const one = id => api("/lamps/" + id).then(edit);
const edit = record => sheet.innerHTML = icon("check", "save()") +
	'<div><span class="label">Name</span><input id="called" value="' + ((window.lamp = record).name ?? "") + '"></div>' +
	'<div class="is-required"><span class="label">Fuel</span><input role="combobox" readonly onclick="fuels.hidden = false"></div>' +
	'<ul id="fuels" hidden><li role="option" onclick="lamp.fuel = \'gas\'">Gas<li role="option">Oil</ul>';
const save = () => lamp.id ? api("/lamps/" + lamp.id, "PATCH", {name: called.value}) :
	lamp.fuel && api("/lamps", "POST", {name: called.value, fuel: lamp.fuel});
</script>`

type panel struct{ stores }

func (p *panel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	all := append(slices.Clone(lamps[:3]), `{"id":4,"name":"Deck lantern","fuel":"gas"}`, `{"id":5,"name":"Masthead light","fuel":"oil"}`)
	var id int
	answer := `{}`
	switch _, err := fmt.Sscanf(r.URL.Path, "/api/lamps/%d", &id); {
	case r.Method != http.MethodGet:
		body, _ := io.ReadAll(r.Body)
		p.mu.Lock()
		defer p.mu.Unlock()
		p.changes = append(p.changes, r.Method+" "+r.URL.Path+" "+string(body))
	case r.URL.Path == "/":
		_, _ = fmt.Fprint(w, panelApplication)
		return
	case r.URL.Path == "/api/lamps":
		var filter struct{ Q, Fuel string }
		var span [2]int
		_, _ = json.Unmarshal([]byte(r.FormValue("filter")), &filter), json.Unmarshal([]byte(r.FormValue("range")), &span)
		found := slices.DeleteFunc(all, func(lamp string) bool {
			return !strings.Contains(lamp, filter.Q) || !strings.Contains(lamp, filter.Fuel)
		})
		answer = "[" + strings.Join(found[min(span[0], len(found)):min(span[1]+1, len(found))], ",") + "]"
	case err == nil:
		answer = all[id-1]
	default:
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = fmt.Fprint(w, answer)
}

func TestWindowSetupWorksTheWidgetsOfAPanel(t *testing.T) {
	t.Parallel()
	p := &panel{}
	site := httptest.NewServer(p)
	defer site.Close()
	d := newComputer(t, "")
	d.holds(d.pipe(0, "setup", site.URL, "--name", "panel", "--no-template", "--client", "none", "-y"),
		"list-lamps", "get-lamp", "create-lamp", "update-lamp")
	if sent := p.received(); sent != "" {
		t.Fatalf("exploring sent %s", sent)
	}
	d.holds(d.pipe(0, "call", "panel.list-lamps", "--q", "light", "--fuel", "oil"), "Anchor", "Masthead", "!Binnacle")
	d.holds(d.pipe(0, "call", "panel.list-lamps", "--pages", "2"), "Anchor", "Masthead")
	d.holds(d.pipe(0, "describe", "panel.create-lamp"), "Such as gas, oil")
	d.change("panel.update-lamp", "--id", "2", "--fuel", "oil")
	if sent, want := p.received(), `PATCH /api/lamps/2 {"fuel":"oil"}`; sent != want {
		t.Errorf("the site received %s, want %s", sent, want)
	}
}

// boardApplication makes a record as soon as its New button's address is opened.
const boardApplication = `<!doctype html><title>Boards</title><div id="app"></div><script>
fetch("/api/lamps").then(r => r.json()).then(lamps => app.innerHTML =
	'<main><button onclick="location.href = \'/lamps/new/\'">New lamp</button><table>' +
	lamps.map(l => "<tr><td>" + l.name).join("") + "</table></main>");
</script>`

func TestWindowSetupStopsAButtonThatGoesToMakeARecord(t *testing.T) {
	t.Parallel()
	var made atomic.Int32
	mux := http.NewServeMux()
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, boardApplication) })
	mux.HandleFunc("/lamps/new/", func(http.ResponseWriter, *http.Request) { made.Add(1) })
	mux.HandleFunc("/api/lamps", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprint(w, "[", strings.Join(lamps, ","), "]")
	})
	site := httptest.NewServer(mux)
	defer site.Close()
	d := newComputer(t, "")
	d.holds(d.pipe(0, "setup", site.URL, "--name", "boards", "--no-template", "--client", "none", "-y"), "list-lamps")
	if made.Load() > 0 {
		t.Error("exploring has made a record")
	}
}
