package runtime_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/audit"
	"github.com/itda-go/itda/types"
)

const oneChange = `
auth: [{name: key, kind: header, header: X-Key, value_from: "store:s/key", optional: true}]
operations:
  - {name: post, desc: Post a note, method: POST, path: /notes, effect: write, auth: key, body: {json: {title: {}}}}
  - {name: other, method: POST, path: /notes, effect: write, auth: key, body: {json: {title: {}}}}`

var post = runtime.Request{Action: "post", Inputs: inputs{"title": "Lunch"}}

func TestOutcomeOfAChange(t *testing.T) {
	t.Parallel()
	const definition = `
operations:
  - {name: post, method: POST, path: /x, body: {json: {title: {}}}}
  - {name: checked, method: POST, path: /x, body: {json: {title: {}}}, response: {required_pointers: [/id]}}
  - {name: form, method: POST, path: /x, body: {form: {title: {}}}, response: {redirects: true}}
  - {name: ruled, method: POST, path: /x, body: {form: {title: {}}}, response: {fails_when: [{pointer: /error}, {selector: .flash}, {header: X-Error, status: api_denied}]}}
  - {name: graph, method: POST, path: /x, body: {json: {title: {}, query: {const: "mutation { a }"}}}}`
	w := newWorld(t, definition, nil)
	for i, c := range []struct {
		name, action string
		site         http.HandlerFunc
		want         types.Code
		detail       string // the data, the reason, or the inputs named
	}{
		{"201", "post", answer(201, `{"id":1}`), types.OK, `{"id":1}`},
		{"204", "post", answer(204, ""), types.OK, "null"},
		{"a page", "post", answer(200, "<p>Thanks"), types.OK, "null"},
		{"no rule matches", "ruled", answer(200, `{"error":null}`), types.OK, `{"error":null}`},
		{"GraphQL errors", "graph", answer(200, `{"errors":[{"message":"x"}]}`), types.OutcomeUnknown, "query_failed"},
		{"another answer", "checked", answer(200, `{}`), types.OutcomeUnknown, "response_mismatch"},
		{"500", "post", answer(500, ""), types.OutcomeUnknown, "server_error"},
		{"503 with a wait", "post", answer(503, "", "Retry-After", "1"), types.OutcomeUnknown, "server_error"},
		{"dropped", "post", hangUp, types.OutcomeUnknown, "no_answer"},
		{"cut short", "post", answer(200, "{", "Content-Length", "99"), types.OutcomeUnknown, "no_answer"},
		{"silence", "post", stall, types.OutcomeUnknown, "timeout"},
		{"301", "post", answer(301, "", "Location", "/y"), types.SiteRejected, ""},
		{"307", "post", answer(307, "", "Location", "/y"), types.SiteRejected, ""},
		{"308", "post", answer(308, "", "Location", "/y"), types.SiteRejected, ""},
		{"400", "post", answer(400, `{"title":"Bad Request"}`), types.SiteRejected, ""},
		{"405", "post", answer(405, ""), types.SiteRejected, ""},
		{"409", "post", answer(409, ""), types.SiteRejected, "conflict"},
		{"422", "post", answer(422, `{"errors":["Title cannot be blank"]}`), types.SiteRejected, "title"},
		{"the form again", "form", answer(200, `<p class=error>Title is blank</p><input name=title>`), types.SiteRejected, "title"},
		{"the form with no complaint", "form", answer(200, `<label>Title <input name=title></label>`), types.SiteRejected, ""},
		{"a pointer's rule", "ruled", answer(200, `{"error":{"code":"badtoken"}}`), types.SiteRejected, ""},
		{"a selector's rule", "ruled", answer(200, `<p class=flash>No`), types.SiteRejected, ""},
		{"a header's rule", "ruled", answer(200, `{}`, "X-Error", "1"), types.APIDenied, ""},
		{"401", "post", answer(401, ""), types.AuthRequired, ""},
		{"403", "post", answer(403, ""), types.APIDenied, ""},
		{"404", "post", answer(404, ""), types.NotFound, ""},
		{"429", "post", answer(429, "", "Retry-After", "1"), types.SiteRateLimited, ""},
		{"redirect to a sign-in", "form", answer(302, "", "Location", "/login?back=/x"), types.AuthRequired, ""},
		{"a sign-in form", "post", answer(200, signInPage), types.AuthRequired, ""},
		{"a demand to sign in", "post", answer(200, `{"error":"session_expired"}`), types.AuthRequired, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			w.define(impatientFor(c.name) + definition)
			w.serve(c.site)
			req := w.approved(runtime.Request{Action: c.action, Inputs: inputs{"title": fmt.Sprint(i)}})
			result, err := w.call(req)
			equal(t, "the outcome", types.CodeOf(err), c.want)
			if e := types.AsError(err); e != nil {
				equal(t, "the detail", e.Reason+strings.Join(e.Inputs, ","), c.detail)
			} else {
				equal(t, "the data", data(result), c.detail)
			}
			log := w.log()
			started, ended := log[len(log)-2], log[len(log)-1]
			equal(t, "the log", fmt.Sprintln(started.Kind, started.Outcome, ended.Outcome), fmt.Sprintln(audit.ChangeStarted, audit.Started, c.want))
			equal(t, "a second use", w.fails(req, types.ApprovalExpired).Reason, "used")
			sent := w.saw("POST /x")[0].header
			equal(t, "Origin and Referer", sent.Get("Origin")+" "+sent.Get("Referer"), w.server.URL+" "+w.server.URL+"/")

			req.Approval = ""
			previous := map[types.Code]string{types.OK: types.Landed, types.OutcomeUnknown: types.Undecided}[c.want]
			equal(t, "previous_outcome", w.fails(req, types.ApprovalRequired).PreviousOutcome, previous)
		})
	}
}

func TestAChangeWaitsForAPerson(t *testing.T) {
	w := newWorld(t, oneChange, answer(201, "{}"))
	asked := w.fails(post, types.ApprovalRequired)
	equal(t, "the id of a repeated question", w.fails(post, types.ApprovalRequired).Approval, asked.Approval)
	req := post
	req.Approval = asked.Approval
	equal(t, "the deadline", w.fails(req, types.ApprovalPending).ExpiresAt, asked.ExpiresAt)
	w.saw()

	w.clock.Advance(4 * time.Minute)
	a, err := w.Runtime().Decide(t.Context(), req.Approval, true)
	must(t, err)
	contains(t, "the review", a.Review(), "Post a note", "title = Lunch", `{"title":"Lunch"}`, "POST "+w.server.URL+"/notes")
	w.clock.Advance(4 * time.Minute)
	req.Approval = " " + strings.ToUpper(req.Approval) + "\n" // as pasted
	w.ok(req)
	equal(t, "the body", w.saw("POST /notes")[0].body, `{"title":"Lunch"}`)
	equal(t, "previous_outcome", w.fails(post, types.ApprovalRequired).PreviousOutcome, types.Landed)

	var story []string
	for _, r := range w.log()[:6] {
		story = append(story, string(r.Kind)+" "+r.Outcome)
		equal(t, "the logged approval", r.Approval, asked.Approval)
	}
	equal(t, "the log", strings.Join(story, ", "),
		"call approval_required, call approval_required, call approval_pending, approved approved, change_started started, call ok")
	if log, _ := os.ReadFile(filepath.Join(w.config.Home, audit.FileName)); strings.Contains(string(log), "Lunch") {
		t.Error("the log holds an input's value")
	}
}

func TestAskingAgainReturnsTheGrantedApproval(t *testing.T) {
	w := newWorld(t, oneChange, answer(201, "{}"))
	granted := w.approved(post)
	again := w.fails(post, types.ApprovalRequired)
	equal(t, "the second id", again.Approval, granted.Approval)
	contains(t, "the message", again.Message, "already approved")
	w.ok(granted)
	w.fails(granted, types.ApprovalExpired)
	w.saw("POST /notes")
}

func TestWhatEndsAnApproval(t *testing.T) {
	for name, c := range map[string]struct {
		event  func(w *world, req *runtime.Request)
		reason string
	}{
		"other inputs":     {func(_ *world, req *runtime.Request) { req.Inputs = inputs{"title": "Dinner"} }, "inputs_changed"},
		"another action":   {func(_ *world, req *runtime.Request) { req.Action = "other" }, "inputs_changed"},
		"a new definition": {func(w *world, _ *runtime.Request) { w.define(oneChange + "\n# edited") }, "withdrawn"},
		"a new sign-in":    {func(w *world, _ *runtime.Request) { w.login("key", "", "another-key-1234") }, "withdrawn"},
		"a withdrawal":     {func(w *world, _ *runtime.Request) { must(t, w.Approvals.Withdraw(t.Context(), "s")) }, "withdrawn"},
		"five minutes":     {func(w *world, _ *runtime.Request) { w.clock.Advance(301 * time.Second) }, "expired"},
		"a clock set back": {func(w *world, _ *runtime.Request) { w.clock.Advance(-time.Hour) }, "expired"},
		"another account": {func(w *world, req *runtime.Request) {
			w.login("key", "work", "another-key-1234")
			req.Account = "work"
		}, "inputs_changed"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, oneChange, answer(201, "{}"))
			granted := w.approved(post)
			req := granted
			c.event(w, &req)
			equal(t, "the reason", w.fails(req, types.ApprovalExpired).Reason, c.reason)

			w.clock.Advance(-w.clock.Skipped())
			w.define(oneChange)
			equal(t, "the reason, with all put back", w.fails(granted, types.ApprovalExpired).Reason, c.reason)
			w.saw()
		})
	}
}

func TestARejectionTakesBackAGrant(t *testing.T) {
	w := newWorld(t, oneChange, answer(201, "{}"))
	req := w.approved(post)
	_, err := w.Runtime().Decide(t.Context(), req.Approval, false)
	must(t, err)
	_, err = w.Runtime().Decide(t.Context(), req.Approval, true)
	equal(t, "a later yes", types.CodeOf(err), types.ApprovalRejected)
	w.fails(req, types.ApprovalRejected)
	req.Approval = strings.Repeat("0", 32)
	w.fails(req, types.ApprovalExpired)
	w.saw()
}

func TestRacersForOneApprovalSendOnce(t *testing.T) {
	w := newWorld(t, oneChange, answer(201, "{}"))
	req := w.approved(post)
	req.Action = "s.post"
	codes := make([]types.Code, 8)
	var racers sync.WaitGroup
	for i := range codes {
		r := w.open()
		racers.Go(func() {
			_, err := r.Runtime().Call(t.Context(), req)
			codes[i] = types.CodeOf(err)
		})
	}
	racers.Wait()
	w.saw("POST /notes")
	equal(t, "the number of losers", strings.Count(fmt.Sprint(codes), string(types.ApprovalExpired)), 7)
	w.log()
}

func TestAChangeThatNeverLeftKeepsItsApproval(t *testing.T) {
	w := newWorld(t, oneChange, answer(201, "{}"))
	req := w.approved(post)
	open := w.Parts
	w.config.AllowLocal = false
	w.Parts = w.open()
	equal(t, "sent", *w.fails(req, types.LocalTarget).Sent, false)
	equal(t, "sent, in the log", *w.lastRecord().Sent, false)
	w.Parts = open
	w.ok(req)
	w.saw("POST /notes")
}

func TestAChangeIsRecordedWhenItsCallerLeaves(t *testing.T) {
	ctx, leave := context.WithCancel(t.Context())
	w := newWorld(t, oneChange, func(out http.ResponseWriter, r *http.Request) {
		leave()
		stall(out, r)
	})
	req := w.approved(post)
	req.Action = "s.post"
	_, err := w.Runtime().Call(ctx, req)
	equal(t, "the outcome", types.CodeOf(err), types.OutcomeUnknown)
	equal(t, "the logged outcome", w.lastRecord().Outcome, string(types.OutcomeUnknown))
	w.saw("POST /notes")
}

func TestAReadThatAsksForAChange(t *testing.T) {
	w := newWorld(t, `
operations:
  - {name: graph, method: POST, path: /graphql, effect: read, body: {json: {query: {}}}}
  - {name: page, path: "/account/{page}", effect: read, params: {page: {}}, query: {action: {}, q: {}}}
  - {name: search, method: POST, path: /s, effect: read, body: {json: {filter: {type: json}}}}`, answer(200, "{}"))
	for _, c := range []struct {
		action string
		in     inputs
		want   types.Code
		reason string
	}{
		{"graph", inputs{"query": "{ me }"}, types.OK, ""},
		{"graph", inputs{"query": "mutation { bye }"}, types.ApprovalRequired, "body names a mutation"},
		{"graph", inputs{"query": "{ me"}, types.EffectUnknown, ""},
		{"graph", nil, types.EffectUnknown, ""},
		{"page", inputs{"page": "How to delete a draft", "q": "delete", "action": "view"}, types.OK, ""},
		{"page", inputs{"page": "logout"}, types.ApprovalRequired, `path has the change word "logout"`},
		{"page", inputs{"page": "me", "action": "trash"}, types.ApprovalRequired, `address asks for a change: action has the change word "trash"`},
		{"search", inputs{"filter": `{"a":[{"op":"delete"}]}`}, types.ApprovalRequired, `body asks for a change: op has the change word "delete"`},
	} {
		req := runtime.Request{Action: c.action, Inputs: c.in}
		if c.want == types.OK {
			w.ok(req)
			w.take()
			continue
		}
		equal(t, "reclassified", w.fails(req, c.want).Reclassified, c.reason)
		w.saw()
		if c.want == types.ApprovalRequired {
			equal(t, "the effect", w.ok(w.approved(req)).Effect, types.Write)
			equal(t, "the logged reason", w.lastRecord().Reclassified, c.reason)
			equal(t, "the number of requests", len(w.take()), 1)
		}
	}
}
