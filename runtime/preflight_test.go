package runtime_test

import (
	"net/http"
	"testing"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
)

func TestPreflightSources(t *testing.T) {
	w := newWorld(t, `
defaults: {headers: {X-Lang: ko}}
auth: [{name: session, kind: browser}]
operations:
  - {name: get-draft, path: "/drafts/{id}", effect: read, params: {id: {type: int}}}
  - name: post
    method: POST
    path: /notes/{id}
    auth: session
    params: {id: {type: int}}
    preflight:
      - name: form
        path: /notes/{id}/edit?for={{title}}
        extract:
          csrf: "css:input[name=t]@value"
          draft: "css:b"
          head: header:X-Once
          set: cookie:XSRF
          held: cookie:lang
          ssr: "ssr:state#/n"
      - {name: draft, op: get-draft, args: {id: "{{step.form.draft}}"}, extract: {rev: "json:/rev"}}
      - {name: bare, path: /nonce, extract: {n: body}}
    headers: {X-CSRF-Token: "{{step.form.csrf}}"}
    body:
      form:
        title: {}
        all: {const: "{{step.form.head}},{{step.form.set}},{{step.form.held}},{{step.form.ssr}},{{step.draft.rev}},{{step.bare.n}}"}`,
		routes(map[string]http.HandlerFunc{
			"/notes/7/edit": func(w http.ResponseWriter, r *http.Request) {
				w.Header().Add("Set-Cookie", "sid=second; Path=/")
				w.Header().Add("Set-Cookie", "XSRF=a%3D; Path=/")
				answer(200, `<input name=t value=token-12345><b>42</b><script id=state type=application/json>{"n":5}</script>`, "X-Once", "h")(w, r)
			},
			"/drafts/42": answer(200, `{"rev":9007199254740993}`),
			"/nonce":     answer(200, "abc\n"),
			"/notes/7":   answer(200, `{"echo":"token-12345"}`),
		}))
	w.login("session", "", "sid=first; lang=en")
	call := runtime.Request{Action: "post", Inputs: inputs{"id": 7, "title": "{{step.form.csrf}}"}}
	for _, held := range []string{"sid=first; lang=en", "lang=en; sid=second; XSRF=a%3D"} { // a step's cookies join the session
		req := w.approved(call)
		w.saw()
		equal(t, "the data", data(w.ok(req)), `{"echo":"[private]"}`)
		got := w.saw("GET /notes/7/edit?for=%7B%7Bstep.form.csrf%7D%7D", "GET /drafts/42", "GET /nonce", "POST /notes/7")
		equal(t, "the first step's headers", got[0].header.Get("Cookie")+" "+got[0].header.Get("X-Lang"), held+" ko")
		equal(t, "the change's cookies", got[3].header.Get("Cookie"), "lang=en; sid=second; XSRF=a%3D")
		equal(t, "the token", got[3].header.Get("X-CSRF-Token"), "token-12345")
		equal(t, "the form", got[3].body, "title=%7B%7Bstep.form.csrf%7D%7D&all=h%2Ca%3D%2Cen%2C5%2C9007199254740993%2Cabc")
	}
	call.Inputs["all"] = "mine"
	w.fails(call, types.BadRequest)
}

func TestAFailedStepSendsNothing(t *testing.T) {
	w := newWorld(t, `
operations:
  - name: post
    method: POST
    path: /notes
    preflight: [{name: form, path: /new, extract: {csrf: "css:input[name=t]@value"}}]
    body: {form: {title: {}, t: {const: "{{step.form.csrf}}"}}}`, nil)
	req := w.approved(post)
	for page, want := range map[string]types.Code{`<input name=t value="">`: types.ResponseMismatch, signInPage: types.AuthRequired} {
		w.serve(answer(200, page))
		e := w.fails(req, want)
		equal(t, "the step", e.Preflight, "form")
		equal(t, "sent", *e.Sent, false)
		w.saw("GET /new")
	}
	w.serve(answer(200, `<input name=t value=1>`))
	w.ok(req)
	w.saw("GET /new", "POST /notes")
}

func TestAStepCannotTurnAReadIntoAChange(t *testing.T) {
	w := newWorld(t, `
operations:
  - name: get
    path: /x
    effect: read
    preflight: [{name: first, path: /first, extract: {verb: body}}]
    query: {action: {const: "{{step.first.verb}}"}}
  - {name: graph, method: POST, path: /graphql, effect: read, body: {json: {query: {}}}}
  - name: post
    method: POST
    path: /notes
    preflight: [{name: first, op: graph, args: {query: "{{title}}"}, extract: {id: "json:/id"}}]
    body: {json: {title: {}}}`, answer(200, `"list"`))
	w.ok(get)
	w.saw("GET /first", "GET /x?action=%22list%22")
	w.serve(answer(200, "delete"))
	w.fails(get, types.EffectChanged)
	w.saw("GET /first")
	w.fails(w.approved(runtime.Request{Action: "post", Inputs: inputs{"title": "mutation { wipe }"}}), types.EffectChanged)
	w.saw()
}
