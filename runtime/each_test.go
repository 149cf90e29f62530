package runtime_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/audit"
	"github.com/itda-go/itda/types"
)

const ticketActions = `operations:
  - {name: get, path: "/tickets/{id}", effect: read, params: {id: {type: int}}}
  - name: update
    method: PATCH
    path: /tickets/{id}
    params: {id: {type: int}}
    current: {read: get, args: {id: "{{id}}"}, title: /title, values: {state: /state, title: /title}}
    body: {json: {state: {}, title: {}}}
  - {name: create, method: POST, path: /tickets, body: {json: {title: {required: true}}}}
`

// A ticketSite has the tickets 1 to 100, all open. It refuses to change one that is locked.
type ticketSite struct {
	sync.Mutex
	states   map[string]string
	changed  []string
	onChange func(id string)
}

func newTickets(t *testing.T) (*world, *ticketSite) {
	site := &ticketSite{states: map[string]string{}, onChange: func(string) {}}
	for id := 1; id <= 100; id++ {
		site.states[fmt.Sprint(id)] = "open"
	}
	return newWorld(t, ticketActions, routes(map[string]http.HandlerFunc{
		"/tickets/{id}": site.serveTicket,
		"POST /tickets": answer(201, `{"id":101}`),
	})), site
}

func (s *ticketSite) serveTicket(w http.ResponseWriter, r *http.Request) {
	s.Lock()
	defer s.Unlock()
	id := r.PathValue("id")
	var change struct{ State string }
	switch {
	case s.states[id] == "":
		answer(404, `{}`)(w, r)
		return
	case r.Method == http.MethodPatch && s.states[id] == "locked":
		answer(422, `{"message":"it is locked"}`)(w, r)
		return
	case r.Method == http.MethodPatch:
		_ = json.NewDecoder(r.Body).Decode(&change) // the state is checked
		s.states[id], s.changed = change.State, append(s.changed, id)
		s.onChange(id)
	}
	answer(200, fmt.Sprintf(`{"id":%s,"title":"Ticket %[1]s","state":%q}`, id, s.states[id]))(w, r)
}

func (s *ticketSite) set(id, state string) {
	s.Lock()
	defer s.Unlock()
	s.states[id] = state
}

func (s *ticketSite) changes() string {
	s.Lock()
	defer s.Unlock()
	return strings.Join(s.changed, " ")
}

func eachID(ids ...int) (each []map[string]any) {
	for _, id := range ids {
		each = append(each, inputs{"id": id})
	}
	return each
}

func upTo(n int) (ids []int) {
	for id := range n {
		ids = append(ids, id+1)
	}
	return ids
}

func closing(ids ...int) runtime.Request {
	return runtime.Request{Action: "update", Inputs: inputs{"state": "closed"}, Each: eachID(ids...)}
}

func byApproval(id string) runtime.Request { return runtime.Request{Action: "update", Approval: id} }

// statuses returns those in the data of a call with each.
func statuses[T string | json.RawMessage](t *testing.T, data T) string {
	t.Helper()
	var items []struct{ Status string }
	must(t, json.Unmarshal([]byte(data), &items))
	var all []string
	for _, item := range items {
		all = append(all, item.Status)
	}
	return strings.Join(all, " ")
}

func (w *world) answer(id string, answer approval.Answer) {
	w.t.Helper()
	_, err := w.Runtime().Answer(w.t.Context(), id, answer)
	must(w.t, err)
}

func TestABatchHasOneReviewAndGoesInOrder(t *testing.T) {
	w, site := newTickets(t)
	req := closing(7, 3, 5)
	req.Each[2]["state"] = "stale"
	id := w.fails(req, types.ApprovalRequired).Approval
	w.saw("GET /tickets/7", "GET /tickets/3", "GET /tickets/5")
	equal(t, "the approval of the same call", w.fails(req, types.ApprovalRequired).Approval, id)
	w.fails(byApproval(id), types.ApprovalPending)
	waiting, err := w.Runtime().Approvals(t.Context())
	must(t, err)
	equal(t, "approvals", len(waiting), 1)
	equal(t, "the review", waiting[0].Review(), `3 changes on s, in this order:
  1. Ticket 7 (id 7)
       state: open → closed
  2. Ticket 3 (id 3)
       state: open → closed
  3. Ticket 5 (id 5)
       state: open → stale
s.update
PATCH to `+w.server.URL+" without signing in (account default)\n")
	contains(t, "the raw requests", waiting[0].RawRequest(), "/tickets/5", `{"state":"stale"}`)
	for path, contents := range filesIn(t, w.config.Home) {
		equal(t, path+" quotes the site", strings.Contains(contents, "Ticket 7"), false)
	}

	w.answer(id, approval.Answer{Yes: true, LeaveOut: []int{2}, Reason: "3 is mine", Shown: waiting[0].Fingerprint()})
	result := w.ok(byApproval(id))
	equal(t, "the data", data(result), `[{"item":1,"status":"ok"},{"item":2,"status":"left_out"},{"item":3,"status":"ok"}]`)
	equal(t, "what the person said", result.Meta.PersonMessage, "3 is mine")
	again := w.fails(byApproval(id), types.ApprovalExpired)
	equal(t, "the second time", again.Reason+": "+statuses(t, again.Data), "used: ok left_out ok")
	equal(t, "the changes", site.changes(), "7 5")

	var logged []string
	for _, r := range w.log() {
		if r.Approval == id && (r.Kind != audit.Call || r.Settles != 0) {
			logged = append(logged, fmt.Sprint(r.Kind, " ", r.Item, r.LeftOut))
		}
	}
	equal(t, "the log", strings.Join(logged, ", "), "approved 0 [2], change_started 1 [], call 1 [], change_started 3 [], call 3 []")
	single := runtime.Request{Action: "update", Inputs: inputs{"id": 7, "state": "closed"}}
	equal(t, "the warning", w.fails(single, types.ApprovalRequired).PreviousOutcome, types.Landed)
}

func TestABadBatchAsksAndSendsNothing(t *testing.T) {
	for each, want := range map[string]string{
		`[]`:                               "empty list",
		`[1, 2]`:                           "item 1 of each is a JSON number",
		`[{"id": 1}, {"id": 2`:             "must be JSON",
		`[{"id": 1}, {"id": "01"}]`:        "item 2 of 2: it has the same inputs as item 1",
		`[{"id": 1}, {}]`:                  "item 2 of 2: update needs id",
		`[{"id": 1, "account": "other"}]`:  `no input "account"`,
		`[{"id": 1, "each": [{"id": 2}]}]`: "for the whole call",
		"[" + strings.Repeat(`{"id": 1},`, 100) + "{}]": "at most 100",
	} {
		w, _ := newTickets(t)
		e := w.fails(runtime.Request{Action: "update", Inputs: inputs{"state": "closed", "each": each}}, types.BadRequest)
		contains(t, "the message", e.Message, want)
		w.saw()
	}
	w, _ := newTickets(t)
	contains(t, "the message", w.fails(closing(1, 404, 2), types.NotFound).Message, "item 2 of 3")
	waiting, err := w.Runtime().Approvals(t.Context())
	must(t, err)
	equal(t, "approvals", len(waiting), 0)
}

func TestTheFirstItemThatFailsVoidsTheRest(t *testing.T) {
	for name, test := range map[string]struct {
		before, after string // the state of ticket 2 around the review
		afterFirst    func(w *world, id string)
		code          types.Code
	}{
		"the site refuses":      {before: "locked", after: "locked", code: types.SiteRejected},
		"the record has moved":  {before: "open", after: "urgent", code: types.ApprovalExpired},
		"the yes is taken back": {"open", "open", func(w *world, id string) { w.answer(id, approval.Answer{}) }, types.ApprovalRejected},
	} {
		t.Run(name, func(t *testing.T) {
			w, site := newTickets(t)
			site.set("2", test.before)
			req := w.approved(closing(1, 2, 3))
			site.set("2", test.after)
			if test.afterFirst != nil {
				site.onChange = func(string) { test.afterFirst(w, req.Approval) }
			}
			e := w.fails(req, test.code)
			equal(t, "the statuses", statuses(t, e.Data), "ok "+string(test.code)+" void")
			equal(t, "it says that nothing was sent", e.Sent != nil, false)
			site.set("2", "open")
			_, err := w.call(req)
			equal(t, "the statuses later", statuses(t, types.AsError(err).Data), statuses(t, e.Data))
			equal(t, "the changes", site.changes(), "1")
		})
	}
}

func TestABatchIsApprovedOnlyAsItWasShown(t *testing.T) {
	single := runtime.Request{Action: "update", Inputs: inputs{"id": 1, "state": "closed"}}
	for name, other := range map[string]runtime.Request{
		"more": closing(1, 2, 3), "fewer": closing(1), "another order": closing(2, 1), "one alone": single,
	} {
		t.Run(name, func(t *testing.T) {
			w, site := newTickets(t)
			other.Approval = w.approved(closing(1, 2)).Approval
			equal(t, "the reason", w.fails(other, types.ApprovalExpired).Reason, "inputs_changed")
			w.fails(byApproval(other.Approval), types.ApprovalExpired)
			equal(t, "the changes", site.changes(), "")
		})
	}
	w, site := newTickets(t)
	alone := w.approved(single)
	first, second := w.approved(closing(1, 2)), w.approved(closing(2, 3))
	equal(t, "the reason", w.fails(alone, types.ApprovalExpired).Reason, "replaced")
	equal(t, "the reason", w.fails(first, types.ApprovalExpired).Reason, "replaced")
	w.ok(second)
	equal(t, "the changes", site.changes(), "2 3")

	id := w.fails(closing(4, 5), types.ApprovalRequired).Approval
	_, err := w.Runtime().Answer(t.Context(), id, approval.Answer{Yes: true, Shown: "another review"})
	equal(t, "a yes to another review", types.CodeOf(err), types.Conflict)
	_, err = w.Runtime().Answer(t.Context(), id, approval.Answer{Yes: true, LeaveOut: []int{3}})
	equal(t, "leaving out what is not there", types.CodeOf(err), types.BadRequest)
	w.fails(byApproval(id), types.ApprovalPending)
	w.answer(id, approval.Answer{Yes: true, LeaveOut: []int{1, 2}})
	w.fails(byApproval(id), types.ApprovalRejected)
}

// within45 makes a call as the MCP server does, and checks that it answers in time.
func (w *world) within45(req runtime.Request) (*runtime.Result, types.Error) {
	w.t.Helper()
	req.AnswerBy = w.clock.Now().Add(45 * time.Second)
	skipped := w.clock.Skipped()
	result, err := w.call(req)
	if waited := w.clock.Skipped() - skipped; waited > 45*time.Second {
		w.t.Errorf("the call waited %v", waited)
	}
	if err != nil {
		return nil, *types.AsError(err)
	}
	return result, types.Error{}
}

func TestALongBatchGoesOnAtTheNextCall(t *testing.T) {
	w, site := newTickets(t)
	_, e := w.within45(closing(upTo(80)...))
	id := e.Approval
	equal(t, "while it looks", e.Code, types.ApprovalPending)
	_, err := w.Runtime().Decide(t.Context(), id, true)
	equal(t, "a yes before the review is whole", types.CodeOf(err), types.ApprovalPending)
	for next := closing(upTo(80)...); e.Meta.Remaining > 0; next = byApproval(id) { // either way goes on
		w.clock.Advance(4 * time.Minute)
		_, e = w.within45(next)
	}
	equal(t, "at last", string(e.Code)+" "+e.Approval, "approval_required "+id)
	equal(t, "looks", len(w.take()), 80)

	w.answer(id, approval.Answer{Yes: true})
	result, _ := w.within45(byApproval(id))
	equal(t, "the approval to go on with", result.Meta.Approval, id)
	equal(t, "remaining", result.Meta.Remaining, strings.Count(data(result), `"remaining"`))
	for next := closing(upTo(80)...); result.Meta.Remaining > 0; next = byApproval(id) {
		w.clock.Advance(4 * time.Minute) // each send has renewed the five
		if result, e = w.within45(next); result == nil {
			t.Fatal(e.Message)
		}
	}
	equal(t, "ok", strings.Count(data(result), `"ok"`), 80)
	equal(t, "the changes", "["+site.changes()+"]", fmt.Sprint(upTo(80)))
}

func TestRacingCallsSendEachItemOnce(t *testing.T) {
	w, site := newTickets(t)
	req := w.approved(closing(upTo(6)...))
	req.Action = "s.update"
	var racing sync.WaitGroup
	codes := make([]string, 5)
	for i := range codes {
		other := w.open().Runtime()
		racing.Go(func() {
			_, err := other.Call(t.Context(), req)
			codes[i] = string(types.CodeOf(err))
		})
	}
	racing.Wait()
	equal(t, "calls that sent", strings.Count(strings.Join(codes, " "), "ok"), 1)
	equal(t, "calls that came late", strings.Count(strings.Join(codes, " "), "approval_expired"), 4)
	equal(t, "the changes", site.changes(), "1 2 3 4 5 6")
}

func TestACancelledBatchFinishesItsItemAndKeepsTheRest(t *testing.T) {
	w, site := newTickets(t)
	req := w.approved(closing(1, 2, 3))
	ctx, cancel := context.WithCancel(t.Context())
	site.onChange = func(string) { cancel() }
	req.Action, req.FinishOnceSent = "s.update", true
	_, err := w.Runtime().Call(ctx, req)
	equal(t, "the statuses", statuses(t, types.AsError(err).Data), "ok remaining remaining")
	w.ok(req)
	equal(t, "the changes", site.changes(), "1 2 3")
}

func TestABatchReturnsWhatItCreates(t *testing.T) {
	w, _ := newTickets(t)
	req := w.approved(runtime.Request{Action: "create", Each: []map[string]any{{"title": "a\n  2. b"}, {"title": "c"}}})
	a, err := w.Runtime().Approval(t.Context(), req.Approval)
	must(t, err)
	contains(t, "the review", a.Review(), "  1. POST "+w.server.URL+"/tickets\n       title: a\n         |   2. b\n")
	contains(t, "the data", data(w.ok(req)), `{"item":2,"status":"ok","data":{"id":101}}`)
}

func TestEachForReads(t *testing.T) {
	w, _ := newTickets(t)
	req := runtime.Request{Action: "get", Each: eachID(2, 1), Fields: []string{"id"}}
	equal(t, "the data", data(w.ok(req)), `[{"item":1,"status":"ok","data":{"id":2}},{"item":2,"status":"ok","data":{"id":1}}]`)
	req.Each = eachID(1, 404, 3)
	w.take()
	e := w.fails(req, types.NotFound)
	equal(t, "the statuses", statuses(t, e.Data), "ok not_found void")
	w.saw("GET /tickets/1", "GET /tickets/404")

	for _, maxBytes := range []int{0, 5500} { // it stops for time, and for room
		req = runtime.Request{Action: "get", Each: eachID(upTo(60)...), MaxBytes: maxBytes}
		read, calls := 0, 0
		for more := true; more; calls++ {
			result, _ := w.within45(req)
			equal(t, "the first item", result.Items[0].Number, read+1)
			read += len(result.Items)
			equal(t, "remaining", result.Meta.Remaining, 60-read)
			equal(t, "it fits", maxBytes == 0 || len(data(result)) <= maxBytes, true)
			req.Next, more = result.Meta.Next, result.Meta.Next != ""
		}
		equal(t, "requests", len(w.take()), 60)
		equal(t, "it took several calls", calls > 1, true)
	}
	req.Next = "another"
	w.fails(req, types.PaginationInvalid)
}

func TestAnApprovalAloneSendsWhatWasApproved(t *testing.T) {
	w, _ := newTickets(t)
	edit := runtime.Edit{Input: "title", Old: "Ticket", New: "Task"}
	id := w.approved(runtime.Request{Action: "update", Inputs: inputs{"id": 4, "state": "open"}, Edits: []runtime.Edit{edit}}).Approval
	w.take()
	w.fails(runtime.Request{Action: "create", Approval: id}, types.BadRequest)
	w.fails(runtime.Request{Action: "update", Approval: id, Account: "other"}, types.BadRequest)
	w.fails(byApproval("unknown"), types.ApprovalExpired)
	w.ok(runtime.Request{Action: "update", Approval: id, Inputs: inputs{"id": nil, "edits": ""}}) // as some clients leave out
	equal(t, "the change", w.saw("GET /tickets/4", "PATCH /tickets/4")[1].body, `{"state":"open","title":"Task 4"}`)
	equal(t, "the reason", w.fails(byApproval(id), types.ApprovalExpired).Reason, "used")
	a, err := w.Runtime().Approval(t.Context(), id)
	must(t, err)
	equal(t, "how it ended", a.Ended, types.OK)
}

func TestWaitSendsOnAYes(t *testing.T) {
	for name, req := range map[string]runtime.Request{
		"one":     {Action: "update", Inputs: inputs{"id": 1, "state": "closed"}},
		"a batch": closing(1),
	} {
		t.Run(name, func(t *testing.T) {
			w, site := newTickets(t)
			req.Inputs["wait"] = 120
			_, e := w.within45(req)
			equal(t, "with no answer", e.Code, types.ApprovalRequired)
			equal(t, "it waited", w.clock.Skipped() > 30*time.Second, true)

			answer := approval.Answer{Reason: "not today"}
			req.BeforeWait = func(id string) bool {
				w.answer(id, answer)
				return true
			}
			equal(t, "the reason", w.fails(req, types.ApprovalRejected).PersonMessage, "not today")
			equal(t, "the changes", site.changes(), "")
			answer.Yes = true
			w.ok(req)
			equal(t, "the changes", site.changes(), "1")
		})
	}
	w, _ := newTickets(t)
	w.fails(runtime.Request{Action: "get", Inputs: inputs{"id": 1, "wait": 5}}, types.BadRequest)
	w.fails(runtime.Request{Action: "update", Inputs: inputs{"id": 1, "wait": -5}}, types.BadRequest)
}

func TestABatchLooksUpANameOnce(t *testing.T) {
	w := newWorld(t, `operations:
  - {name: states, path: /states, effect: read}
  - {name: in-state, path: "/states/{id}", effect: read, params: {id: {type: int, names: &n {read: states, id: /*/id, name: /*/name}}}}
  - name: move
    method: POST
    path: /tickets/{id}
    params: {id: {}}
    body: {json: {state: {type: int, names: *n}}}
`, answer(200, `[{"id":5,"name":"Closed"},{"id":6,"name":"delete"}]`))
	req := runtime.Request{Action: "move", Inputs: inputs{"state": "closed"}, Each: eachID(1, 2)}
	id := w.approved(req).Approval
	w.saw("GET /states")
	w.ok(runtime.Request{Action: "move", Approval: id})
	equal(t, "the change", w.saw("GET /states", "POST /tickets/1", "POST /tickets/2")[2].body, `{"state":5}`)

	w.ok(runtime.Request{Action: "in-state", Each: []map[string]any{{"id": "Closed"}, {"id": "delete"}}})
	w.saw("GET /states", "GET /states/5", "GET /states/6")

	req.Inputs, req.Each = inputs{"id": 1}, []map[string]any{{"state": "Closed"}, {"state": 5}}
	contains(t, "the message", w.fails(req, types.BadRequest).Message, "same inputs as item 1")
}
