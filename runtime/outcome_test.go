package runtime_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
)

const (
	noteForm   = `<form method=post action=/notes><input name=title value="%s"><button name=do value=save>Save</button></form>`
	signInForm = `<h1>Sign in</h1><form method=post><input name=user><input type=password name=pass><button>Sign in</button></form>`
)

// told sums up how a change ended.
func told(err error) string {
	if e := types.AsError(err); e != nil {
		return strings.TrimSpace(string(e.Code) + " " + e.Reason)
	}
	return "ok"
}

// redirectTo answers a change with a redirect, and any GET with then.
func redirectTo(location string, then http.HandlerFunc) http.HandlerFunc {
	return routes(map[string]http.HandlerFunc{"POST /": answer(302, "", "Location", location), "GET /": then})
}

func TestOnlyHardEvidenceRefusesAChange(t *testing.T) {
	t.Parallel()
	const (
		unclear   = "action_outcome_unknown unclear_answer"
		signInIsh = "action_outcome_unknown sign_in"
		ordinary  = "<h1>Harbour</h1><p>All that is going on in the harbour this week."
	)
	page := func(html string) http.HandlerFunc { return answer(200, html) }
	w := newWorld(t, `operations:
  - {name: post, method: POST, path: "/projects/{project}/notes", params: {project: {default: cas}}, body: {form: {title: {}, message: {}}}}`, nil)
	for _, c := range []struct {
		name, title string
		site        http.HandlerFunc
		want        string
	}{
		{"an echo in JSON", "", answer(200, `{"message":"Session expired"}`), "ok"},
		{"an echo with 201", "Session expired", answer(201, `<h1>Session expired</h1>`), "ok"},
		{"an echo on a page", "Session expired", page(`<p>Posted: Session expired`), signInIsh},
		{"a record named like a challenge", "Security check", page(`<title>Security check</title><h1>Security check</h1>`), "ok"},
		{"a challenge by its looks", "Lunch", page(`<title>Security check</title><h1>Security check</h1>`), unclear},
		{"a challenge by its header", "Lunch", answer(200, "<p>", "Cf-Mitigated", "challenge"), "blocked_by_site"},
		{"a record named Error", "Error", page(`<h1>Error</h1>`), "ok"},
		{"an error page", "Lunch", page(`<h1>Internal server error</h1>`), unclear},
		{"success: false", "Lunch", answer(200, `{"success":false,"message":"No"}`), "site_rejected"},
		{"an error member", "Lunch", answer(200, `{"error":"No"}`), unclear},
		{"a record with an error member", "Lunch", answer(200, `{"id":1,"error":"No mail was sent"}`), "ok"},

		{"to the record", "Lunch", redirectTo("/notes/9", page("<h1>Lunch</h1>")), "ok"},
		{"to a page called SSO", "Lunch", redirectTo("/wiki/SSO", page(ordinary)), "ok"},
		{"to the new page called SSO", "SSO", redirectTo("/wiki/SSO", page("<h1>SSO</h1>")), "ok"},
		{"within a project called cas", "Lunch", redirectTo("/projects/cas/notes/9", answer(404, "")), "ok"},
		{"to a record about errors", "Error handling", redirectTo("/wiki/7-error-handling", answer(404, "")), "ok"},
		{"to a deleted record", "Lunch", redirectTo("/notes/9", answer(404, "<h1>Not found</h1>")), "ok"},
		{"to error=0", "Lunch", redirectTo("/notes?error=0", page(ordinary)), "ok"},
		{"to a list with a red cell and a pop-up", "Lunch", redirectTo("/notes", page(`<table><tr><td><span class=text-danger>Overdue</span></table>
			<div class=modal><p>Are you sure?<form method=post action=/projects/cas/notes><button>Delete</button></form></div>`)), "ok"},
		{"to a page with a newsletter box", "Lunch", redirectTo("/notes", page(ordinary+strings.Repeat(" And more.", 30)+`<div><form method=post><input name=email></form>
			<div class=form-error>Oops! Something went wrong.</div></div>`)), "ok"},
		{"to the record's own form", "Lunch", redirectTo("/notes/9/edit", page("<h2>Preview</h2>"+fmt.Sprintf(noteForm, "Lunch"))), "ok"},
		{"to OAuth", "Lunch", redirectTo("/oauth2/start", answer(404, "")), signInIsh},
		{"to a timeout", "Lunch", redirectTo("/sessionTimeout.jsp", page(ordinary)), signInIsh},
		{"to Error.aspx", "Lunch", redirectTo("/Error.aspx", page(ordinary)), unclear},
		{"to error=1", "Lunch", redirectTo("/notes?error=1", page("<h1>Lunch</h1>")), unclear},
		{"to status=failed", "Lunch", redirectTo("/notes?status=failed", page(ordinary)), unclear},
		{"to a flash of error", "Lunch", redirectTo("/notes", page(`<div class="alert alert-danger">Not saved</div>`+ordinary)), unclear},
		{"to a page that fails", "Lunch", redirectTo("/notes", answer(500, "")), unclear},
		{"to a sign-in form", "Lunch", redirectTo("/login", page(signInForm)), "auth_required"},
		{"to a sign-in form by another name", "Lunch", redirectTo("/welcome", page(signInForm)), "auth_required"},
		{"to a sign-in after a success", "Lunch", redirectTo("/login", page(`<p class="flash success">Account created</p>`+signInForm)), signInIsh},
		{"to a sign-in elsewhere", "Lunch", redirectTo("https://sso.example.com/", hangUp), signInIsh},
		{"to an OAuth request", "Lunch", redirectTo("https://id.example.com/a?client_id=1&response_type=code", hangUp), "auth_required"},

		{"a preview", "Lunch", page("<h2>Preview</h2><p>Lunch</p>" + fmt.Sprintf(noteForm, "Lunch")), "site_rejected preview"},
		{"a preview with no form", "Lunch", page("<h2>Preview</h2><p>Lunch</p>"), "action_outcome_unknown preview"},
		{"a question with a link", "Lunch", page("<p>Are you sure? <a href=/go>Yes</a>"), "action_outcome_unknown confirmation"},
		{"someone else's question", "Lunch", page(strings.Repeat(ordinary, 20) + `<p>Are you sure?<p>Lunch</p>
			<form method=post><textarea name=title></textarea><button>Post</button></form>`), "ok"},
		{"to an error page that a word of the text names", "Fix the error", redirectTo("/error", answer(404, "")), unclear},
		{"a record about previews", "Preview of lunch", page("<h2>Preview of lunch</h2>" + fmt.Sprintf(noteForm, "")), "ok"},
		{"are you sure", "Lunch", page(`<h1>Are you sure?</h1><form method=post><input type=hidden name=post value=yes><button>Yes</button></form>`),
			"site_rejected confirmation"},
		{"a step that holds the text", "Lunch", page(`<h1>Confirm your note</h1><form method=post action=/go><input type=hidden name=title value=Lunch><button>Post</button></form>`),
			"site_rejected confirmation"},
		{"the form with an error", "Lunch", page(`<ul class=errorlist><li>Too short</ul>` + fmt.Sprintf(noteForm, "Lunch")), "site_rejected"},
		{"the form with no word", "Lunch", page(fmt.Sprintf(noteForm, "Lunch")), unclear},
		{"the form with a success", "Lunch", page(`<p class="flash success">Saved</p>` + fmt.Sprintf(noteForm, "Lunch")), "ok"},
		{"the record above an empty form", "Lunch", page("<li>Lunch</li>" + fmt.Sprintf(noteForm, "")), "ok"},
	} {
		t.Run(c.name, func(t *testing.T) {
			w.serve(c.site)
			req := runtime.Request{Action: "post", Inputs: inputs{"title": c.title}}
			if c.title == "" {
				req.Inputs = inputs{"message": "Session expired"}
			}
			w.clock.Advance(8 * 24 * time.Hour) // past the warnings of the cases before
			_, err := w.call(w.approved(req))
			equal(t, "the outcome", told(err), c.want)
			for i, r := range w.take() {
				equal(t, "whether "+r.line+" is the change", strings.HasPrefix(r.line, "POST"), i == 0)
			}
			mayHaveLanded := err == nil || types.CodeOf(err) == types.OutcomeUnknown
			equal(t, "a warning", w.fails(req, types.ApprovalRequired).PreviousOutcome != "", mayHaveLanded)
		})
	}
}

func TestARedirectIsFollowedOnlyAsAReadWouldBe(t *testing.T) {
	w := newWorld(t, oneChange+"\n  - {name: by-get, path: /star, effect: write}", nil)
	for location, requests := range map[string][]string{
		"/notes/9":             {"POST /notes", "GET /notes/9"},
		"/notes/9/delete":      {"POST /notes"},
		"http://example.test/": {"POST /notes"},
	} {
		w.serve(redirectTo(location, answer(200, "{}")))
		result := w.ok(w.approved(post))
		contains(t, "the data", data(result), `{"location":"http://`, location)
		equal(t, "the status", result.Meta.HTTPStatus, 302)
		w.saw(requests...)
	}
	w.serve(answer(303, "", "Location", "/back"))
	w.ok(w.approved(runtime.Request{Action: "by-get"}))
	w.saw("GET /star")
}

func TestAFormShowsWhetherItsEditLanded(t *testing.T) {
	for _, saves := range []bool{true, false} {
		title := "Old"
		w := newWorld(t, `operations:
  - {name: post, method: POST, path: /notes, form: {page: /notes, selector: form}, body: {form: {title: {}}}}`,
			func(w http.ResponseWriter, r *http.Request) {
				shown := title
				if r.Method == http.MethodPost {
					if shown = r.FormValue("title"); saves {
						title = shown
					}
				}
				// The banner was there before, so it says nothing of the change.
				answer(200, `<p class=error>Your licence has expired</p>`+fmt.Sprintf(noteForm, shown))(w, r)
			})
		_, err := w.call(w.approved(post))
		equal(t, "the outcome", told(err), map[bool]string{true: "ok", false: "action_outcome_unknown unclear_answer"}[saves])
	}
}

func TestARefusalSaysWhy(t *testing.T) {
	const key = "k3y-Zq81xw77Lm42"
	w := newWorld(t, oneChange, nil)
	w.login("key", "", key)
	for _, c := range []struct {
		site         http.HandlerFunc
		want, saying string
	}{
		{answer(422, `{"errors":["Berth is not included in the list"]}`), "site_rejected", "Berth is not included in the list"},
		{answer(400, `{"title":["is too long"],"status":400}`), "site_rejected", "title: is too long"},
		{answer(400, `{"message":"No such label","url":"https://example.com/docs"}`), "site_rejected", "No such label"},
		{answer(400, "name is missing\n", "Content-Type", "text/plain"), "site_rejected", "name is missing"},
		{answer(422, `<nav>Home</nav><div id=errorExplanation><li>Subject cannot be blank</div>`), "site_rejected", "Subject cannot be blank"},
		{answer(400, `{"message":"bad key `+key+"\u202e\"}"), "site_rejected", "bad key [private]"},
		{answer(400, `{"message":"`+strings.Repeat("가", 900)+`"}`), "site_rejected", strings.Repeat("가", 499) + "…"},
		{answer(409, ""), "site_rejected conflict", ""},
		{answer(412, ""), "site_rejected conflict", ""},
		{answer(400, `{"error":{"code":"editconflict"}}`), "site_rejected conflict", "editconflict"},
		{answer(409, `{"message":"That name already exists"}`), "site_rejected", "That name already exists"},
		{answer(403, `{"message":"Ask Mina"}`), "api_denied", ""},
		{answer(401, `{"message":"Ask Mina"}`), "auth_required", ""},
	} {
		w.serve(c.site)
		_, err := w.call(w.approved(post))
		equal(t, "the outcome", told(err), c.want)
		equal(t, "site_message", types.AsError(err).SiteMessage, c.saying)
		if strings.HasSuffix(c.want, "conflict") {
			contains(t, "the remedy", types.AsError(err).Remedy, "read it again")
		}
	}
}

func TestConfirmLooksForTheChange(t *testing.T) {
	t.Parallel()
	const definition = `
operations:
  - {name: list, path: /notes, effect: read, query: {after: {}, q: {}}, response: {required_pointers: [/items]},
     pagination: {style: cursor, next: /next, total: /total, send: {query: after}}}
  - {name: first, path: /notes, effect: read, response: {required_pointers: [/items]}}
  - {name: post, method: POST, path: /notes, body: {json: {title: {}}},
     confirm: {%s, match: {pointer: %s, from: body.title}, always: true}}`
	const (
		title   = "Mina's lunch"
		none    = `"items":[]`
		one     = `"items":["Mina's lunch"]`
		unknown = "action_outcome_unknown "
	)
	many := `"items":[` + listPage{to: 25}.records(`{"n":%d}`, ",") + "]"
	for name, c := range map[string]struct {
		read  string
		lists []string // in turn, the last for ever
		post  http.HandlerFunc
		want  string
	}{
		"applied":                      {"list", []string{none, one}, hangUp, unknown + "landed"},
		"applied beside an older one":  {"list", []string{one, `"items":["Mina's lunch"," Mina's lunch "]`}, hangUp, unknown + "landed"},
		"applied a moment after a 504": {"list", []string{none, none, one}, answer(504, ""), unknown + "landed"},
		"not yet, after a 504":         {"list", []string{none}, answer(504, ""), unknown + "unknown"},
		"with a curled apostrophe":     {"list", []string{none, `"items":["Mina’s Lunch"]`}, hangUp, unknown + "landed"},
		"under another title":          {"list", []string{none, `"items":["Mina…"]`}, hangUp, unknown + "unknown"},
		"in a search":                  {`list, args: {q: "{{title}}"}`, []string{none}, hangUp, unknown + "unknown"},
		"in the first 25":              {"first", []string{many}, hangUp, unknown + "unknown"},
		"only the older one":           {"list", []string{one}, hangUp, unknown + "not_found"},
		"perhaps on a later page":      {"list", []string{`"items":["a"],"next":"n"`}, hangUp, unknown + "unknown"},
		"the same page and total":      {"list", []string{`"items":["a"],"next":"n","total":9`}, hangUp, unknown + "not_found"},
		"a larger total":               {"list", []string{`"items":["a"],"total":9`, `"items":["a"],"total":10`}, hangUp, unknown + "unknown"},
		"no first count":               {"list", []string{"", one}, hangUp, unknown + "unknown"},
		"no second count":              {"list", []string{none, ""}, hangUp, unknown + "unknown"},
		"a success that shows":         {"list", []string{none, one}, answer(204, ""), "ok landed"},
		"a success that does not show": {"list", []string{none}, answer(204, ""), unknown + "not_found"},
		"a field that was ignored":     {"field", []string{`"items":["Old"]`}, answer(204, ""), unknown + "not_found"},
		"a field that was so already":  {"field", []string{one}, answer(204, ""), "ok unknown"},
		"a doubt that it settles":      {"list", []string{none, one}, answer(302, "", "Location", "/Error.aspx"), "ok landed"},
		"a doubt that stays":           {"list", []string{none}, answer(302, "", "Location", "/Error.aspx"), unknown + "not_found"},
		"a refusal that landed":        {"list", []string{none, one}, answer(200, `{"ok":false}`), unknown + "landed"},
	} {
		t.Run(name, func(t *testing.T) {
			read, pointer := c.read, "/items/*"
			if read == "field" {
				read, pointer = "first", "/items/0"
			}
			var reads atomic.Int32
			w := newWorld(t, fmt.Sprintf(definition, "read: "+read, pointer), routes(map[string]http.HandlerFunc{
				"POST /notes": c.post,
				"GET /notes": func(w http.ResponseWriter, r *http.Request) {
					answer(200, "{"+c.lists[min(int(reads.Add(1)), len(c.lists))-1]+"}")(w, r)
				},
			}))
			req := runtime.Request{Action: "post", Inputs: inputs{"title": title}}
			result, err := w.call(w.approved(req))
			var check *types.OutcomeCheck
			if err == nil {
				check = result.Meta.OutcomeCheck
			} else {
				check = types.AsError(err).OutcomeCheck
			}
			equal(t, "the outcome", fmt.Sprint(types.CodeOf(err), " ", check.Result), c.want)
			equal(t, "the logged check", *w.lastRecord().OutcomeCheck, *check)
			equal(t, "the number of changes", strings.Count(fmt.Sprint(w.take()), "POST /notes"), 1)
			warning := types.Undecided // even after not_found
			if err == nil || check.Result == types.Landed {
				warning = types.Landed
			}
			equal(t, "a later warning", w.fails(req, types.ApprovalRequired).PreviousOutcome, warning)
		})
	}
}

const verified = `
auth: [{name: session, kind: browser, verify: me}]
operations:
  - {name: me, path: /me, effect: read, auth: session}
  - {name: get, path: /notes, effect: read, auth: session}
  - {name: post, method: POST, path: /notes, auth: session, body: {json: {title: {}}}}`

func TestVerifyRunsBeforeAPause(t *testing.T) {
	toSignIn := answer(302, "", "Location", "https://sso.example.com/")
	for name, c := range map[string]struct {
		action   string
		site, me http.HandlerFunc
		want     string
		paused   bool
	}{
		"one private record":              {"get", answer(401, ""), answer(200, "{}"), "api_denied", false},
		"a dead session":                  {"get", answer(401, ""), answer(401, ""), "auth_required", true},
		"one read behind another sign-in": {"get", toSignIn, answer(200, "{}"), "api_denied", false},
		"a change that is not allowed":    {"post", answer(401, ""), answer(200, "{}"), "api_denied", false},
		"a change sent to a sign-in":      {"post", toSignIn, answer(200, "{}"), "action_outcome_unknown sign_in", false},
		"a change with a dead session":    {"post", toSignIn, answer(401, ""), "auth_required", true},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, verified, routes(map[string]http.HandlerFunc{"/notes": c.site, "/me": c.me}))
			w.login("session", "", "sid=abcdef0123456789")
			req, first := runtime.Request{Action: "get"}, "GET /notes"
			if c.action == "post" {
				req, first = w.approved(post), "POST /notes"
			}
			_, err := w.call(req)
			equal(t, "the outcome", told(err), c.want)
			w.saw(first, "GET /me")
			w.serve(answer(200, "{}"))
			_, err = w.call(runtime.Request{Action: "get"})
			equal(t, "paused", err != nil, c.paused)
		})
	}
}
