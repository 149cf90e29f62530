package cli_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// berthForm leaves the record's owner, state and groups to a script, which is in no hurry.
// Its page is not in UTF-8.
const berthForm = `<!doctype html><title>Berth %[1]s</title><h1>Berth %[1]s</h1>
<form id="berth" method="post"><label>Name <input name="name" value="Berth %[1]s"></label>
<label>Owner <input name="owner"></label><label>Lit <input type="checkbox" name="lit"></label>
<label>State <select name="state"><option>free<option>let</select></label>
<select name="keys" multiple><option selected>gate<option>shed</select>
<label>Notes <textarea name="notes">

Deep water</textarea></label><button>Save</button></form>
<script>setTimeout(() => {
	berth.owner.value = "Zo\u00eb", berth.lit.checked = true, berth.state.value = "let";
	berth.keys.selectedIndex = -1, berth.onsubmit = () => { berth.keys.selectedIndex = 0 };
	for (const id of [3, 5]) berth.insertAdjacentHTML("beforeend", '<input type="hidden" name="groups[]" value="' + id + '">');
}, 100)</script>`

func TestWindowAnEditKeepsWhatScriptsPutInItsForm(t *testing.T) {
	t.Parallel()
	sent := make(chan string, 2)
	mux := http.NewServeMux()
	page := func(w http.ResponseWriter, markup string) {
		w.Header().Set("Content-Type", "text/html; charset=windows-1252")
		_, _ = fmt.Fprint(w, markup)
	}
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		rows := ""
		for id := range 6 {
			rows += fmt.Sprintf(`<tr><td><a href="/berths/%[1]d">Berth %[1]d</a><td>let`, id+1)
		}
		page(w, "<title>Berths</title><main><table><tr><th>Name<th>State"+rows+"</table></main>")
	})
	mux.HandleFunc("GET /berths/{id}", func(w http.ResponseWriter, r *http.Request) {
		page(w, fmt.Sprintf(berthForm, strings.Trim(r.PathValue("id"), "<>")))
	})
	mux.HandleFunc("POST /berths/{id}", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent <- r.URL.Path + " " + string(body)
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
	site := httptest.NewServer(mux)
	defer site.Close()

	d := newComputer(t, "")
	d.holds(d.pipe(0, "setup", site.URL, "--name", "port", "--no-template", "--client", "none", "-y"), "update-berth")
	d.holds(d.pipe(0, "call", "port.get-berth", "--id", "4", "--json"), `"owner":"Zoë"`, `"lit":true`, `"state":"let"`)
	d.change("port.update-berth", "--id", "4", "--name", "East")
	const want = "/berths/4 name=East&owner=Zo%EB&lit=on&state=let&keys=gate&notes=%0D%0ADeep+water&groups%5B%5D=3&groups%5B%5D=5"
	if got := <-sent; got != want || len(sent) > 0 {
		t.Errorf("the site received %s, want only %s", got, want)
	}

	d.system.Environ = append(d.system.Environ, "ITDA_TRANSPORT=http")
	d.holds(d.pipe(2, "call", "port.update-berth", "--id", "4", "--name", "West"), "needs its scripts")
}

// craneForm is enabled by its script, which sends it as JSON with a token and a value
// that no field has. Its editor overwrites the field notes. One crane has another form above it.
const craneForm = `<!doctype html><title>Crane %[1]s</title><h1>Crane %[1]s</h1><template><form></form></template><div id="more"></div>
<form id="crane"><label>Name <input name="title" value="Crane %[1]s" disabled></label><input name="owner" value="Li Wei" disabled>
<label>Lit <input type="checkbox" name="lit" checked disabled></label><select name="state" disabled><option>free<option>let</select>
<textarea name="notes" disabled>Tall</textarea><button type="button" id="save">Save</button></form>
<script>for (const e of crane.elements) e.disabled = false;
const fields = crane.elements;
if (%[1]s == 4) {
	more.innerHTML = '<form><input name="title" value="Monthly check"><button type="button" id="plan">Save</button></form>';
	plan.onclick = () => fetch("/api/cranes/4/jobs", {method: "PUT", body: "Monthly check"});
}
save.onclick = () => fields.title.value && fetch("/api/cranes/%[1]s", {
	method: "PUT", headers: {"X-CSRF-Token": "9f8e7d6c5b4a3f2e1d0c", "Content-Type": "application/json"},
	body: JSON.stringify({name: fields.title.value, owner: fields.owner.value, lit: fields.lit.checked, state: fields.state.value, notes: "Tall", reach: 40}),
})</script>`

func TestWindowAFormThatAScriptSendsIsRehearsed(t *testing.T) {
	t.Parallel()
	sent := make(chan string, 4)
	mux := http.NewServeMux()
	rows := ""
	for id := range 6 {
		rows += fmt.Sprintf(`<tr><td><a href="/cranes/%[1]d">Crane %[1]d</a><td>let`, id+1)
	}
	serveHTML(mux, "GET /{$}", "<title>Cranes</title><main><table><tr><th>Name<th>State"+rows+"</table></main>")
	mux.HandleFunc("GET /cranes/{id}", func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, craneForm, strings.Trim(r.PathValue("id"), "<>"))
	})
	mux.HandleFunc("PUT /", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent <- r.URL.Path + " " + r.Header.Get("X-CSRF-Token") + " " + string(body)
		w.WriteHeader(http.StatusNoContent)
	})
	site := httptest.NewServer(mux)
	defer site.Close()

	d := newComputer(t, "")
	d.holds(d.pipe(0, "setup", site.URL, "--name", "port", "--no-template", "--client", "none", "-y"), "update-crane")
	d.holds(d.pipe(2, "call", "port.update-crane", "--id", "4", "--notes", "녹슬었음"), "do not take notes")
	d.holds(d.pipe(2, "call", "port.update-crane", "--id", "4", "--title", ""), "send 0 requests")
	if len(sent) > 0 {
		t.Fatalf("before any approval, the site received %s", <-sent)
	}
	d.change("port.update-crane", "--id", "4", "--title", "East", "--lit", "false", "--state", "let")
	const want = `/api/cranes/4 9f8e7d6c5b4a3f2e1d0c {"name":"East","owner":"Li Wei","lit":false,"state":"let","notes":"Tall","reach":40}`
	if got := <-sent; got != want || len(sent) > 0 {
		t.Errorf("the site received %s, want only %s", got, want)
	}
}

func TestWindowAFormThatSavesAQueryIsNotTakenForOne(t *testing.T) {
	t.Parallel()
	mux := http.NewServeMux()
	serveHTML(mux, "GET /{$}", `<title>Reports</title><main><table><tr><th>Name<th>State
		<tr><td><a href=/reports/1>Tides</a><td>new<tr><td><a href=/reports/2>Ropes</a><td>old<tr><td><a href=/reports/3>Lamps</a><td>old</table></main>`)
	serveHTML(mux, "GET /reports/{id}", `<!doctype html><title>Tides</title><form id="report"><input name="title" value="Tides">
		<textarea name="query">{ cranes { id } }</textarea><button type="button" id="save">Save</button></form><script>save.onclick = () =>
		fetch("/api/reports/1", {method: "POST", headers: {"Content-Type": "application/json"}, body: JSON.stringify(Object.fromEntries(new FormData(report)))})</script>`)
	mux.HandleFunc("POST /", func(http.ResponseWriter, *http.Request) { t.Error("the rehearsal reached the site") })
	site := httptest.NewServer(mux)
	defer site.Close()
	d := newComputer(t, "")
	d.holds(d.pipe(0, "setup", site.URL, "--name", "port", "--no-template", "--client", "none", "-y"), "update-report")
}

// fleet serves a list of boats and their pages, with markup as its New and Edit forms.
// That gets a boat's name, or none. It returns the changes that it receives.
func fleet(t *testing.T, markup string) (address string, sent chan string) {
	sent = make(chan string, 4)
	mux := http.NewServeMux()
	rows := ""
	for id := range 6 {
		rows += fmt.Sprintf(`<tr><td><a href="/boats/%[1]d">Boat %[1]d</a><td>let<td><a href="/boats/%[1]d/edit">Edit</a>`, id+1)
	}
	serveHTML(mux, "GET /{$}", `<title>Boats</title><main><a href="/boats/new">New boat</a><table><tr><th>Name<th>State<th>`+rows+"</table></main>")
	serveHTML(mux, "GET /boats/new", strings.ReplaceAll(markup, "NAME", ""))
	mux.HandleFunc("GET /boats/{id}", func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, "<!doctype html><title>Boat</title><h1>Boat %s</h1><dl><dt>State<dd>let</dl>", strings.Trim(r.PathValue("id"), "<>"))
	})
	mux.HandleFunc("GET /boats/{id}/edit", func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprint(w, strings.ReplaceAll(markup, "NAME", "Boat "+strings.Trim(r.PathValue("id"), "<>")))
	})
	mux.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent <- r.URL.Path + " " + string(body)
		w.WriteHeader(http.StatusNoContent)
	})
	site := httptest.NewServer(mux)
	t.Cleanup(site.Close)
	return site.URL, sent
}

func wantOnly(t *testing.T, sent chan string, want string) {
	t.Helper()
	if got := <-sent; got != want || len(sent) > 0 {
		t.Errorf("the site received %s, want only %s", got, want)
	}
}

const componentForm = `<!doctype html><title>Boat</title><form method="post"><input type="hidden" name="fleet" value="7">
<text-field key="title" text="NAME"></text-field><text-field key="port" text="Leith"></text-field><button>Save</button></form>
<script>for (const e of document.querySelectorAll("text-field"))
	e.outerHTML = '<input name="' + e.getAttribute("key") + '" value="' + e.getAttribute("text") + '">'</script>`

func TestWindowAFormOfComponentsIsDrawnAndSentAsItIs(t *testing.T) {
	t.Parallel()
	address, sent := fleet(t, componentForm)
	d := newComputer(t, "")
	d.holds(d.pipe(0, "setup", address, "--name", "port", "--no-template", "--client", "none", "-y"), "create-boat", "update-boat")
	d.change("port.update-boat", "--id", "4", "--port", "Oban")
	wantOnly(t, sent, "/boats/4/edit fleet=7&title=Boat+4&port=Oban")
}

// widgetForm is drawn wholly by its script, and has no name on any control.
const widgetForm = `<!doctype html><title>Boat</title><div id="app"></div><script>
app.innerHTML = '<form><div><label for="called">Name</label><input id="called" value="NAME"><p id="fault"></p></div>' +
	'<div><label for="hull">Hull</label><button type="button" id="hull" role="combobox">Oak</button></div>' +
	'<div><button type="button" id="lit" style="height: 1em" role="switch" aria-checked="true"></button><label for="lit">Lit</label></div>' +
	'<div><label>Rig</label><div role="radiogroup"><b role="radio" aria-checked="true">Sloop</b><b role="radio">Ketch</b></div></div>' +
	'<button id="save">Save</button></form><div id="options"></div>';
let rig = "Sloop", isLit = true;
hull.onclick = () => { options.innerHTML = '<p role="option">Oak</p><p role="option">Steel</p>' };
options.onclick = e => { hull.textContent = e.target.textContent, options.innerHTML = "" };
lit.onclick = () => { isLit = !isLit };
app.querySelector("[role=radiogroup]").onclick = e => { rig = e.target.textContent };
save.onclick = e => {
	e.preventDefault();
	if (!called.value) return fault.textContent = "It needs one";
	fetch("/api" + location.pathname, {method: "POST", body: JSON.stringify([called.value, hull.textContent.length, isLit, rig])});
}</script>`

func TestWindowControlsWithoutNamesAreWorkedByTheirLabels(t *testing.T) {
	t.Parallel()
	address, sent := fleet(t, widgetForm)
	d := newComputer(t, "")
	d.holds(d.pipe(0, "setup", address, "--name", "port", "--no-template", "--client", "none", "-y"), "create-boat", "update-boat")
	d.holds(d.pipe(2, "call", "port.create-boat", "--hull", "Steel", "--json"), `"site_message":"Name: It needs one"`)
	d.holds(d.pipe(2, "call", "port.update-boat", "--id", "4", "--hull", "Tin", "--json"), `"site_message":"Oak, Steel"`)
	d.change("port.update-boat", "--id", "4", "--name", "Tern", "--hull", "steel", "--lit", "false", "--rig", "Ketch")
	wantOnly(t, sent, `/api/boats/4/edit ["Tern",5,false,"Ketch"]`)
}
