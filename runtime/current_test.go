package runtime_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

const wikiActions = `
operations:
  - {name: get-page, path: "/wiki/{slug}", effect: read, params: {slug: {}}}
  - {name: list-teams, path: /teams, effect: read}
  - name: edit-page
    desc: Edit a page
    method: PUT
    path: /wiki/{slug}
    params: {slug: {}}
    current: &current
      read: get-page
      args: {slug: "{{slug}}"}
      title: /title
      values: {title: /title, text: /text, due: /due, level: /level, team: /team/id, version: /version}
      notes: [summary]
    body: &body
      json:
        title: {required: true}
        text: {}
        due: {nullable: true}
        level: {type: int, default: 1, choices: {1: Low, 2: High}}
        team: {type: int, names: {read: list-teams, id: /*/id, name: /*/name}}
        version: {type: int, required: true}
        summary: {}
  - {name: patch-page, method: PATCH, path: "/wiki/{slug}", params: {slug: {}}, current: *current, body: *body}
  - name: put-some
    method: PUT
    path: /wiki/{slug}
    params: {slug: {}}
    current: {read: get-page, args: {slug: "{{slug}}"}, values: {title: /title, text: /text, level: /level}, partial: true, carry: [level]}
    body: {json: {title: {}, text: {}, level: {type: int}}}
  - name: count-up
    method: PUT
    path: /other/{slug}
    params: {slug: {}}
    current: {read: get-page, args: {slug: "{{slug}}"}, values: {text: /text, number: /version}, next_version: number}
    body: {json: {text: {}, edits: {}, number: {type: int}}}
  - {name: add-page, method: POST, path: /wiki, body: {json: {text: {}}}}
`

// A wiki serves one record, home, and takes any change without applying it.
type wiki struct {
	*world
	mu     sync.Mutex
	record inputs
}

func newWiki(t *testing.T) *wiki {
	w := &wiki{record: inputs{
		"title": "Harbour", "text": "One\nteh tide\nThree", "due": "2027-01-31", "level": 2,
		"team": inputs{"id": 7, "name": "Pilots"}, "version": 3,
	}}
	w.world = newWorld(t, wikiActions, routes(map[string]http.HandlerFunc{
		"GET /wiki/home":   w.servePage,
		"GET /wiki/{slug}": answer(404, `{}`),
		"GET /teams":       answer(200, `[{"id":8,"name":"Stores"}]`),
		"/":                answer(200, `{}`),
	}))
	return w
}

func (w *wiki) servePage(out http.ResponseWriter, r *http.Request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	body, _ := json.Marshal(w.record)
	answer(200, string(body), "ETag", fmt.Sprintf(`"v%v"`, w.record["version"]))(out, r)
}

// set is a change that someone else makes.
func (w *wiki) set(fields inputs) {
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.Copy(w.record, fields)
}

func onHome(action string, given inputs, edits ...runtime.Edit) runtime.Request {
	all := inputs{"slug": "home"}
	maps.Copy(all, given)
	return runtime.Request{Action: action, Inputs: all, Edits: edits}
}

// reviewOf asks for req's approval, and returns it.
func (w *world) reviewOf(req runtime.Request) *approval.Approval {
	w.t.Helper()
	a, err := w.Runtime().Approval(w.t.Context(), w.fails(req, types.ApprovalRequired).Approval)
	must(w.t, err)
	return a
}

// sent sends an approved change, and returns it as the site received it.
func (w *world) sent(req runtime.Request) received {
	w.t.Helper()
	w.ok(req)
	taken := w.take()
	return taken[slices.IndexFunc(taken, func(r received) bool { return !strings.HasPrefix(r.line, "GET ") })]
}

var typo = runtime.Edit{Input: "text", Old: "teh", New: "the"}

func TestAChangeKeepsWhatItWasNotGiven(t *testing.T) {
	const text = `"text":"One\nteh tide\nThree"`
	for name, c := range map[string]struct {
		req           runtime.Request
		body, ifMatch string
	}{
		"a PUT carries the whole record": {
			onHome("edit-page", inputs{"title": "Quay"}),
			`{"title":"Quay",` + text + `,"due":"2027-01-31","level":2,"team":7,"version":3}`, `"v3"`,
		},
		"a PATCH carries what is required, and no default": {
			onHome("patch-page", inputs{"due": nil, "text": nil}),
			`{"title":"Harbour","due":null,"level":2,"version":3}`, `"v3"`,
		},
		"a partial PUT carries what it is told to": {onHome("put-some", inputs{"title": "Quay"}), `{"title":"Quay","level":2}`, `"v3"`},
		"the caller's version stays": {
			onHome("patch-page", inputs{"level": "low", "version": 2}),
			`{"title":"Harbour","level":1,"version":2}`, `"v3"`,
		},
		"edits apply in order": {
			onHome("patch-page", nil, typo, runtime.Edit{Input: "text", Old: "the tide\r\n", New: ""}),
			`{"title":"Harbour","text":"One\nThree","level":2,"version":3}`, `"v3"`,
		},
		"an input called edits wins, and another resource gets no tag": {
			onHome("count-up", inputs{"edits": "own", "itda_edits": "\ufeff" + `[{"input":"text","old":"One\nteh","new":"a"}]`}),
			`{"text":"a tide\nThree","edits":"own","number":4}`, "",
		},
		"a missing record is created": {
			onHome("edit-page", inputs{"slug": "new", "title": "New"}),
			`{"title":"New","level":1}`, "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWiki(t)
			got := w.sent(w.approved(c.req))
			equal(t, "the body", got.body, c.body)
			equal(t, "If-Match", got.header.Get("If-Match"), c.ifMatch)
		})
	}
}

func TestTheReviewIsADifference(t *testing.T) {
	w := newWiki(t)
	a := w.reviewOf(onHome("edit-page", inputs{"title": "Harbour", "level": 1, "team": 8, "due": nil, "summary": "tidy"}, typo))
	equal(t, "the review", a.Review(), `On s: Harbour (slug home)
  text: 18 → 18 characters
    line 2
    - teh tide
    + the tide
  due: 2027-01-31 → (empty)
  level: High → Low
  team: Pilots (7) → Stores (8)
  summary: tidy
  unchanged: title
s.edit-page: Edit a page
PUT `+w.server.URL+"/wiki/home without signing in (account default)\n")
	contains(t, "the raw request", a.RawRequest(), `If-Match: "v3"`, `"text":"One\nthe tide\nThree"`)
	w.saw("GET /wiki/home", "GET /teams")

	created := w.reviewOf(onHome("edit-page", inputs{"slug": "new", "title": "New"}))
	contains(t, "the review", created.Review(), "Create on s, where it does not exist yet: slug new", "title: New")
}

func TestNothingIsSentOverSomeoneElsesChange(t *testing.T) {
	w := newWiki(t)
	req := w.approved(onHome("edit-page", nil, typo))
	w.set(inputs{"text": "One\nteh tide\nThree\nFour", "version": 4})
	w.take()
	e := w.fails(req, types.ApprovalExpired)
	equal(t, "the reason", e.Reason, "record_changed")
	w.saw("GET /wiki/home")
	w.set(inputs{"text": "One\nteh tide\nThree"})
	w.fails(req, types.ApprovalExpired)

	req = w.approved(req)
	w.set(inputs{"title": "Quay", "version": 5})
	got := w.sent(req)
	contains(t, "the body", got.body, `"title":"Quay"`, `the tide`, `"version":5`)
	equal(t, "If-Match", got.header.Get("If-Match"), `"v5"`)
}

func TestAskingAgainAfterTheRecordMovedGivesANewReview(t *testing.T) {
	w := newWiki(t)
	req := onHome("patch-page", inputs{"title": "Quay"})
	first := w.reviewOf(req)
	equal(t, "the second id", w.reviewOf(req).ID, first.ID)
	w.set(inputs{"title": "Dock"})
	contains(t, "the review", w.reviewOf(req).Review(), "title: Dock → Quay")
	_, err := w.Runtime().Decide(t.Context(), first.ID, true)
	equal(t, "the reason", types.AsError(err).Reason, "record_changed")
}

func TestAnApprovalIsForItsEdits(t *testing.T) {
	w := newWiki(t)
	req := w.approved(onHome("edit-page", nil, typo))
	req.Edits = []runtime.Edit{{Input: "text", Old: "teh", New: "no"}}
	equal(t, "the reason", w.fails(req, types.ApprovalExpired).Reason, "inputs_changed")
}

func TestAWholeTextMustStartFromThePresentOne(t *testing.T) {
	w := newWiki(t)
	read, whole := onHome("get-page", nil), onHome("edit-page", inputs{"text": "Mine"})
	w.ok(read)
	w.set(inputs{"text": "Theirs teh"})
	equal(t, "the reason", w.fails(whole, types.ApprovalExpired).Reason, "record_changed")

	// Neither an edit nor a read without the text shows the caller what is there.
	w.ok(w.approved(onHome("edit-page", nil, typo)))
	w.set(inputs{"text": "Theirs the"})
	w.ok(runtime.Request{Action: "get-page", Inputs: read.Inputs, Fields: []string{"title"}})
	w.fails(whole, types.ApprovalExpired)

	w.ok(read)
	w.ok(w.approved(whole))
	w.set(inputs{"text": "Mine\r\n"}) // as the site saved it
	w.fails(onHome("edit-page", inputs{"text": "Mine again"}), types.ApprovalRequired)
}

func TestChangesThatAreRefusedBeforeAnyoneIsAsked(t *testing.T) {
	w := newWiki(t)
	edit := func(input, old, with string) runtime.Request {
		return onHome("edit-page", nil, runtime.Edit{Input: input, Old: old, New: with})
	}
	for want, req := range map[string]runtime.Request{
		"does not occur":                edit("text", "absent", ""),
		"more than once":                edit("text", "e", ""),
		`did you mean "text"`:           edit("txet", "teh", ""),
		`"level" is not a text`:         edit("level", "2", "1"),
		"edit 1 holds " + text.CutMark:  edit("text", "teh", text.CutMark),
		"hidden value":                  edit("text", "teh", "[private]"),
		"both whole and by edits":       onHome("edit-page", inputs{"text": "x"}, typo),
		"text holds " + text.CutMark:    onHome("edit-page", inputs{"text": "One " + text.CutMark}),
		"text holds [private]":          onHome("edit-page", inputs{"text": "key [private]"}),
		"where itda hid a secret":       {Action: "add-page", Inputs: inputs{"text": "[private]"}},
		"is for a change with form or":  {Action: "add-page", Edits: []runtime.Edit{typo}},
		"an object with three texts":    onHome("edit-page", inputs{"edits": `[{"input":"text","old":"teh"}]`}),
		"given twice":                   onHome("edit-page", inputs{"edits": []runtime.Edit{typo}}, typo),
		"needs title, for which the si": onHome("edit-page", inputs{"slug": "new"}),
	} {
		contains(t, "the message", w.fails(req, types.BadRequest).Message, want)
	}
	w.fails(onHome("patch-page", inputs{"slug": "new", "title": "x"}), types.NotFound)
	w.fails(onHome("edit-page", inputs{"slug": "new"}, typo), types.NotFound)
	waiting, err := w.Runtime().Approvals(t.Context())
	must(t, err)
	equal(t, "the number of approvals", len(waiting), 0)
}

func TestPresentValuesStayPrivate(t *testing.T) {
	const secret = "Zx81kQp0Lm3Nb7Vc5Rt9Yu2Io4Pa6Sd1"
	w := newWiki(t)
	w.set(inputs{"text": "Lighthouse teh feed: /feed?token=" + secret + " daily"})
	guess := func(old string) string {
		req := onHome("edit-page", nil, runtime.Edit{Input: "text", Old: old})
		return w.fails(req, types.BadRequest).Message
	}
	equal(t, "the answer to a right guess", guess("token="+secret[:4]), guess("token=nope"))
	contains(t, "rewording the label", guess("token"), "hidden value")

	req := onHome("edit-page", nil, typo)
	a := w.reviewOf(req)
	shown, _ := json.Marshal(a)
	contains(t, "the approval", string(shown), "Lighthouse", "token=[private]")
	equal(t, "whether the approval has the secret", strings.Contains(string(shown), secret), false)
	for path, contents := range filesIn(t, w.config.Home) {
		equal(t, "whether the text is in "+path, strings.Contains(contents, "Lighthouse"), false)
	}
	contains(t, "the body", w.sent(w.approved(req)).body, "the feed: /feed?token="+secret+" daily")

	w.clock.Advance(approval.Lifetime + time.Second)
	_, err := w.Runtime().Approvals(t.Context())
	must(t, err)
	equal(t, "the number of keys left", len(filesIn(t, w.config.Home+"/reviews")), 0)
}

func TestConfirmLooksForTheEditedText(t *testing.T) {
	w := newWiki(t)
	const confirm = "    confirm: {read: get-page, args: {slug: '{{slug}}'}, match: {pointer: /text, from: body.text}}\n"
	w.define(strings.Replace(wikiActions, "    desc: Edit a page\n", confirm, 1))
	w.serve(routes(map[string]http.HandlerFunc{
		"GET /": w.servePage,
		"PUT /": func(out http.ResponseWriter, r *http.Request) {
			w.set(inputs{"text": "One\nthe tide\nThree"})
			hangUp(out, r)
		},
	}))
	e := w.fails(w.approved(onHome("edit-page", nil, typo)), types.OutcomeUnknown)
	equal(t, "the check", e.OutcomeCheck.Result, types.Landed)
}

func TestAValueThatTheSiteAlsoChangedIsReported(t *testing.T) {
	const before = `{"title":"Harbour","due":"2027-01-31","level":2,"version":3}`
	cleared := []runtime.SideChange{{Input: "due", Was: "2027-01-31", Remedy: "to put it back, call again with due as it was"}}
	for name, c := range map[string]struct {
		answer, after string
		want          []runtime.SideChange
		requests      int
	}{
		"it is null":      {`{"title":"Quay","due":null,"level":2,"version":4}`, "", cleared, 3},
		"it is left out":  {`{"title":"Quay","level":2,"version":4}`, "", cleared, 3},
		"it is kept":      {`{"title":"Quay","due":"2027-01-31","level":2,"version":4}`, "", nil, 2},
		"it is reworded":  {`{"title":"Quay","due":"31 Jan","level":2}`, before, nil, 3},
		"no record comes": {`{"ok":true}`, "", nil, 2},
	} {
		t.Run(name, func(t *testing.T) {
			record := before
			w := newWorld(t, wikiActions, func(out http.ResponseWriter, r *http.Request) {
				shown := record
				if r.Method == http.MethodPatch {
					shown, record = c.answer, cmp.Or(c.after, c.answer)
				}
				answer(200, shown)(out, r)
			})
			req := w.approved(onHome("patch-page", inputs{"title": "Quay"}))
			w.take()
			if got := w.ok(req).Meta.AlsoChanged; !slices.Equal(got, c.want) {
				t.Errorf("got %v, want %v", got, c.want)
			}
			equal(t, "the number of requests", len(w.take()), c.requests)
		})
	}
}

func TestAValueThatTheSiteOnceClearedIsCarriedFromThenOn(t *testing.T) {
	w := newWiki(t)
	w.serve(routes(map[string]http.HandlerFunc{
		"GET /": w.servePage,
		"PATCH /": func(out http.ResponseWriter, r *http.Request) {
			w.set(inputs{"due": nil})
			w.servePage(out, r)
		},
	}))
	body := func(given inputs) string { return w.sent(w.approved(onHome("patch-page", given))).body }
	equal(t, "the first body", body(inputs{"level": 1}), `{"title":"Harbour","level":1,"version":3}`)
	equal(t, "with nothing to lose", body(inputs{"team": 8}), `{"title":"Harbour","level":2,"team":8,"version":3}`)
	w.set(inputs{"due": "2027-06-30"})
	equal(t, "a later body", body(inputs{"level": 2}), `{"title":"Harbour","due":"2027-06-30","level":2,"version":3}`)
}
