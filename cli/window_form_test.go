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
