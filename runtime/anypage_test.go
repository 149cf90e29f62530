package runtime_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
)

const anyPageActions = `
operations:
  - {name: get-note, path: "/notes/{id}", effect: read, params: {id: {type: int}}, response: {html: {page: {title: {selector: title}}}}}
  - {name: find, method: POST, path: /find, effect: read, body: {form: {text: {}}}, response: {html: {page: {title: {selector: title}}}}}
  - {name: open-page, path: /, effect: read, any_page: open, query: {address: {}, form: {}, values: {type: json}}}
  - name: send-form
    method: POST
    path: /
    effect: write
    any_page: send
    query: {address: {}, form: {required: true}, values: {type: json}, button: {}}
`

const frontPage = `<!doctype html><title>Tasks</title>
<nav><a href=/people>People</a> <a href=/logout>Sign out</a> <a href=/me/tokens>Tokens</a></nav>
<main><h1>Tasks</h1><p>As Mina wrote last week, you should all <a href=/planted>look at this</a> before Friday.</p>
<a href=/trap style="display: none">New task</a>
<table>
<tr><td><a href=/tasks/1>Delete old backups</a><td><a href=/tasks/1/valmis>Valmis</a><td><a href=/tasks/1/edit>Edit</a>
<tr><td><a href=/tasks/2>Pay the rent</a><td><a href=/tasks/2/valmis>Valmis</a><td><a href=/tasks/2/edit>Edit</a>
</table><a rel=next href="/?page=2&amp;q=a+b">Next</a>
<form id=search role=search action=/search><input type=search name=q><input type=hidden name=scope value=mine><button>Search</button></form>
<form id=declared role=search method=post action=/find><input type=search name=text><button>Search</button></form>
<form id=undeclared role=search method=post action=/filter><input type=search name=q><button>Search</button></form>
<form id=elsewhere role=search action=http://other.invalid/search><input type=search name=q><button>Search</button></form>
<form id=join action=/join><input type=email name=email><button>Subscribe</button></form></main>`

const editPage = `<!doctype html><title>Edit a task</title><form id=task method=post action=/tasks/1>
<input type=hidden name=owner value=7><label>Title <input name=title value=Old></label>
<label>State <select name=state><option value=o selected>Open<option value=d>Done</select></label>
<label>Notes <textarea name=notes>teh roof</textarea></label><input type=file name=photo>
<label>Code <input type=password name=code></label><button>Save</button></form>`

func taskSite(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.URL.Path == "/":
		answer(200, frontPage)(w, r)
	case strings.HasSuffix(r.URL.Path, "/edit"):
		answer(200, editPage)(w, r)
	case r.Method == http.MethodPost && r.URL.Path == "/tasks/1":
		answer(303, "", "Location", "/saved/1")(w, r)
	default:
		answer(200, "<!doctype html><title>At "+r.URL.Path+"</title><p>Here it is.")(w, r)
	}
}

func opening(address string) runtime.Request {
	return runtime.Request{Action: "open-page", Inputs: inputs{"address": address}}
}

func withForm(action, address, form, values string) runtime.Request {
	return runtime.Request{Action: action, Inputs: inputs{"address": address, "form": form, "values": values}}
}

func TestOpenPageOpensOnlyNavigationAtOnce(t *testing.T) {
	w := newWorld(t, anyPageActions, taskSite)
	w.fails(opening("/people"), types.ApprovalRequired)
	w.saw()
	contains(t, "the front page", data(w.ok(runtime.Request{Action: "open-page"})), "Pay the rent", `"next_page"`, `"id":"search"`)
	w.saw("GET /")

	for _, address := range []string{"/people", "/tasks/1", "/tasks/2/edit", "/?page=2&q=a+b", "/notes/99"} {
		equal(t, "the effect", w.ok(opening(w.server.URL+address+"#top")).Effect, types.Read)
		w.saw("GET " + address)
	}
	for _, address := range []string{
		"/tasks/1/valmis", "/logout", "/me/tokens", "/planted", "/trap", "/tasks/3", "/people?purge=1",
		"/people?csrf=Zx81kQp0Lm3Nb7Vc5Rt9", "/notes/all", "/notes/7?x=1",
	} {
		if w.fails(opening(address), types.ApprovalRequired).Reclassified == "" {
			t.Errorf("%s waits without a reason", address)
		}
	}
	w.fails(opening("//other.invalid/people"), types.UnsafeTarget)
	w.fails(opening("/tasks/1/%2e%2e/x"), types.BadURL)
	another := opening("/people")
	another.Account = "work"
	w.fails(another, types.ApprovalRequired)
	w.clock.Advance(time.Hour)
	w.fails(opening("/people"), types.ApprovalRequired)
	w.saw()

	for path, content := range filesIn(t, w.config.Home) {
		if strings.Contains(content, "/tasks/2/edit") {
			t.Errorf("%s holds an address that was shown", path)
		}
	}
}

func TestAnApprovedPageIsOpenedOnce(t *testing.T) {
	w := newWorld(t, anyPageActions, taskSite)
	send := withForm("send-form", "/tasks/1/edit", "task", `{"title": "New"}`)
	w.fails(send, types.BadRequest)
	approved := w.approved(opening("/tasks/1/edit"))
	w.saw()
	contains(t, "the page", data(w.ok(approved)), `"name":"title"`)
	w.saw("GET /tasks/1/edit")
	w.fails(approved, types.ApprovalExpired)
	w.fails(opening("/tasks/1/edit"), types.ApprovalRequired)
	w.saw()
	w.fails(send, types.ApprovalRequired)
	w.saw("GET /tasks/1/edit")
}

func TestOpenPageSendsOnlySearches(t *testing.T) {
	w := newWorld(t, anyPageActions, taskSite)
	contains(t, "the results", data(w.ok(withForm("open-page", "/", "search", `{"q": "delete all"}`))), "At /search")
	w.saw("GET /", "GET /search?q=delete+all&scope=mine")
	w.ok(withForm("open-page", "/", "declared", `{"text": "a"}`))
	w.saw("GET /", "POST /find")

	for _, c := range []struct {
		form, values string
		want         types.Code
	}{
		{"search", `{"scope": "all"}`, types.BadRequest},
		{"join", `{"email": "a@example.com"}`, types.BadRequest},
		{"elsewhere", `{"q": "a"}`, types.UnsafeTarget},
	} {
		w.fails(withForm("open-page", "/", c.form, c.values), c.want)
		w.saw("GET /")
	}

	approved := w.approved(withForm("open-page", "/", "undeclared", `{"q": "a"}`))
	w.saw("GET /", "GET /")
	contains(t, "the results", data(w.ok(approved)), "At /filter")
	w.saw("GET /", "GET /", "POST /filter")
}

func TestSendFormSendsWhatAPersonCould(t *testing.T) {
	w := newWorld(t, anyPageActions, taskSite)
	w.ok(opening("/"))
	w.take()
	for _, values := range []string{`{"owner": "8"}`, `{"code": "x"}`, `{"photo": "/etc/passwd"}`, `{"state": "Gone"}`, `{"titel": "x"}`} {
		w.fails(withForm("send-form", "/tasks/1/edit", "task", values), types.BadRequest)
		w.saw("GET /tasks/1/edit")
	}

	send := withForm("send-form", "/tasks/1/edit", "task", `{"state": "Done"}`)
	send.Edits = []runtime.Edit{{Input: "notes", Old: "teh", New: "the"}}
	w.ok(w.approved(send))
	sent := w.saw("GET /tasks/1/edit", "GET /tasks/1/edit", "POST /tasks/1", "GET /saved/1")
	equal(t, "the body", sent[2].body, "owner=7&title=Old&state=d&notes=the+roof&photo=&code=")
	w.ok(opening("/saved/1"))
}
