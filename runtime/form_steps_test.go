package runtime_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

const previewActions = `
operations:
  - name: list-tickets
    path: /tickets
    effect: read
    response: {html: {items: li, fields: {id: {selector: b}, title: {selector: i}}}}
  - name: create-ticket
    method: POST
    path: /new
    form: {page: /new, selector: form, button: preview, preview: true}
    body: {form: {title: {}}}
    confirm: {read: list-tickets, match: {pointer: /items/*/title, from: body.title}}
`

// previewDesk saves only from a preview, which it shows with each pair of replacements made.
func previewDesk(replacements ...string) http.HandlerFunc {
	const blank = `<form method=post action=/new><input name=title><input type=submit name=preview value=Preview></form>`
	preview := strings.NewReplacer(replacements...).Replace(`<h1>Preview</h1><form method=post action=/new>
		<input name=title value=Leak><input type=hidden name=seen value=1>
		<input type=submit name=preview value=Preview><input type=submit name=submit value=Submit></form>`)
	tickets := `<li><b>3</b><i>Leak</i><li><b>4</b><i>Rust</i>`
	previews := 0
	return routes(map[string]http.HandlerFunc{
		"GET /new":     answer(200, "<!doctype html>"+blank),
		"GET /tickets": func(w http.ResponseWriter, r *http.Request) { answer(200, "<!doctype html>"+tickets)(w, r) },
		"POST /new": func(w http.ResponseWriter, r *http.Request) {
			if previews++; previews == 1 {
				answer(200, "<!doctype html>"+preview)(w, r)
				return
			}
			tickets += `<li><b>9</b><i>Leak</i>`
			answer(303, "", "Location", "/tickets")(w, r)
		},
	})
}

func (w *world) posted() (bodies []string) {
	for _, r := range w.take() {
		if strings.HasPrefix(r.line, "POST") {
			bodies = append(bodies, r.body)
		}
	}
	return bodies
}

func createTicket() runtime.Request {
	return runtime.Request{Action: "create-ticket", Inputs: inputs{"title": "Leak"}}
}

func TestAFormIsSavedFromItsPreviewAndGivesTheNewID(t *testing.T) {
	w := newWorld(t, previewActions, previewDesk())
	contains(t, "the review", w.reviewOf(createTicket()).Review(), "“Preview”, and then saves")
	req := w.approved(createTicket())
	id, _ := jsontree.Find(w.ok(req).Data, "/id")
	equal(t, "the id", jsontree.Text(id), "9")
	equal(t, "what was sent", strings.Join(w.posted(), " "), "title=Leak&preview=Preview title=Leak&seen=1&submit=Submit")
}

func TestAPreviewOfSomethingElseIsNotSaved(t *testing.T) {
	for name, replacement := range map[string][]string{
		"another text":   {"value=Leak", "value=Lea"},
		"another target": {"action=/new", "action=/orders"},
		"only a delete":  {"value=Submit", "value=Delete"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, previewActions, previewDesk(replacement...))
			_, err := w.call(w.approved(createTicket()))
			equal(t, "whether it says ok", err == nil, false)
			equal(t, "the changes sent", len(w.posted()), 1)
		})
	}
}

const (
	ticketForm  = `operations: [{name: create-ticket, method: POST, path: /new, form: {page: /new, selector: form}, body: {form: {title: {}}}}]`
	blankTicket = `<!doctype html><form method=post><input name=title><button>Add</button></form>`
)

func TestOnlyTheApprovedQuestionGetsAYes(t *testing.T) {
	const (
		question = "Do you really want to add Leak?"
		buttons  = `<input type=submit name=a value=No><input type=submit name=a value=Yes>`
		first    = "title=Leak"
	)
	for name, c := range map[string]struct{ confirm, action, controls, sent string }{
		"unasked":            {"", "/new", buttons, first},
		"its question":       {question, "/new", buttons, first + " ticket=Leak&a=Yes"},
		"its whole message":  {question + " [Next: Yes]", "/new", buttons, first + " ticket=Leak&a=Yes"},
		"another question":   {"Do you really want to add Rust?", "/new", buttons, first},
		"another origin":     {question, "//other.test/new", buttons, first},
		"another path":       {question, "/account", buttons, first},
		"other values":       {question, "/new", "<input type=hidden name=title value=Rust>" + buttons, first},
		"no word of a yes":   {question, "/new", `<input type=submit name=a value="Leave it">`, first},
		"a delete":           {question, "/new", `<input type=submit name=a value="Delete all">`, first},
		"with a password":    {question, "/new", "<input type=password name=p>" + buttons, first},
		"two ways to say so": {question, "/new", buttons + `<input type=submit name=a value="Yes to all">`, first},
	} {
		t.Run(name, func(t *testing.T) {
			posts := 0
			w := newWorld(t, ticketForm,
				routes(map[string]http.HandlerFunc{
					"GET /new": answer(200, blankTicket),
					"POST /new": func(out http.ResponseWriter, r *http.Request) {
						shown := `<p class="flash success">Added.`
						if posts++; posts == 1 {
							shown = "<p>" + question + "</p><form method=post action=" + c.action + "><input type=hidden name=ticket value=Leak>" + c.controls
						}
						answer(200, "<!doctype html>"+shown)(out, r)
					},
				}))
			req := createTicket()
			req.Confirm = c.confirm
			equal(t, "whether the review shows it", strings.Contains(w.reviewOf(req).Review(), "asks “Do you really"), c.confirm != "")
			_, err := w.call(runtime.Request{Action: req.Action, Approval: w.approved(req).Approval})
			equal(t, "whether it says ok", err == nil, c.sent != first)
			equal(t, "what was sent", strings.Join(w.posted(), " "), c.sent)
		})
	}
}

func TestAQuestionThatComesAgainIsNoSuccess(t *testing.T) {
	const question = "Do you really want to add it?"
	w := newWorld(t, ticketForm, routes(map[string]http.HandlerFunc{
		"GET /new":  answer(200, blankTicket),
		"POST /new": answer(200, "<!doctype html><p>"+question+"</p><form method=post><input type=checkbox name=sure><button>Yes</button></form>"),
	}))
	req := createTicket()
	req.Confirm = question
	w.fails(w.approved(req), types.SiteRejected)
	equal(t, "the changes sent", len(w.posted()), 2)
}

func TestAnApprovalCoversNoQuestionThatItDidNotShow(t *testing.T) {
	w := newWorld(t, ticketForm, answer(200, blankTicket))
	req := w.approved(createTicket())
	req.Confirm = "Are you sure?"
	_, err := w.call(req)
	equal(t, "whether it says ok", err == nil, false)
	equal(t, "the changes sent", len(w.posted()), 0)
}

func TestTheSameFormAgainIsNoSuccessUntilTheRecordShowsIt(t *testing.T) {
	const complaint = `<div class="text-danger"><span class="invalid-feedback">The name is taken.</span></div>`
	withName := func(name, more string) string {
		return strings.NewReplacer(`"Hangar"`, `"`+name+`"`, "</form>", more+"</form>").Replace(assetPage)
	}
	for name, c := range map[string]struct {
		landing, afterwards string
		want                types.Code
		message             string
	}{
		"saved":               {withName("7.5", ""), withName("7.5", ""), types.OK, ""},
		"saved in its way":    {withName("7.5", ""), withName("7.50", ""), types.OK, ""},
		"refused":             {withName("7.5", complaint), assetPage, types.SiteRejected, "is taken"},
		"refused in no style": {withName("7.5", "<p>Use a word here.</p>"), assetPage, types.OutcomeUnknown, "Use a word"},
		"refused for a gap":   {withName("7.5", "<input name=reason><p>The reason cannot be empty.</p>"), assetPage, types.SiteRejected, "reason"},
		"saved with a remark": {withName("7.5", "<input name=reason><p>A restart is required.</p>"), withName("7.5", ""), types.OK, ""},
		"ignored":             {assetPage, assetPage, types.OutcomeUnknown, ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, assetActions, showAsset())
			req := w.approved(updateAsset(inputs{"name": "7.5"}))
			pages := []string{assetPage, c.landing, c.afterwards}
			w.serve(routes(map[string]http.HandlerFunc{
				"POST /": answer(303, "", "Location", "/assets/21/change/"),
				"GET /": func(out http.ResponseWriter, r *http.Request) {
					answer(200, pages[0])(out, r)
					pages = pages[1:]
				},
			}))
			if c.want == types.OK {
				w.ok(req)
				return
			}
			contains(t, "the site's message", w.fails(req, c.want).SiteMessage, c.message)
		})
	}
}

func TestAnAnswerThatSaysNothingIsCheckedAgainstTheForm(t *testing.T) {
	saved := strings.Replace(assetPage, `"Hangar"`, `"Shed"`, 1)
	for name, c := range map[string]struct {
		answer, afterwards string
		want               types.Code
	}{
		"applied":       {"<h1>Assets</h1>", saved, types.OK},
		"passed over":   {"<h1>Assets</h1>", assetPage, types.OutcomeUnknown},
		"said to be so": {"<p>Your changes were saved.</p>", assetPage, types.OK},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, assetActions, showAsset())
			req := w.approved(updateAsset(inputs{"name": "Shed"}))
			shown := assetPage
			w.serve(routes(map[string]http.HandlerFunc{
				"POST /": answer(200, c.answer),
				"GET /": func(out http.ResponseWriter, r *http.Request) {
					answer(200, shown)(out, r)
					shown = c.afterwards
				},
			}))
			if c.want == types.OK {
				w.ok(req)
				return
			}
			equal(t, "the reason", w.fails(req, c.want).Reason, "not_confirmed")
		})
	}
}

func TestAnEditThatWouldDropAWidgetsListIsRefused(t *testing.T) {
	const settings = `{"name": "groups[]", "data": [{"id": "4"}]}`
	for _, widget := range []string{
		`<div data-params='` + settings + `'></div></form>`,
		`<div id=groups></div></form><script>$("#groups").picker(` + settings + `);</script>`,
	} {
		w := newWorld(t, assetActions, showAsset("</form>", widget))
		contains(t, widget, w.fails(updateAsset(inputs{"insured": false}), types.BadRequest).Message, "groups[]")
	}
}

func TestARuleForPagesDoesNotHideAnErrorInJSON(t *testing.T) {
	const rule = "    response: {fails_when: [{selector: .errorlist}]}\n  - name: remove-asset"
	w := newWorld(t, strings.Replace(assetActions, "  - name: remove-asset", rule, 1), routes(map[string]http.HandlerFunc{
		"GET /":  answer(200, assetPage),
		"POST /": answer(200, `{"error": {"title": "Cannot update"}}`),
	}))
	e := w.fails(w.approved(updateAsset(inputs{"insured": false})), types.OutcomeUnknown)
	contains(t, "the site's message", e.SiteMessage, "Cannot update")
}

func TestAFieldsNameMayHaveAPartThatIsNewEachTime(t *testing.T) {
	actions := strings.Replace(assetActions, "notes: {}", `notes: {wire: "s65a1c0de9f3b2[notes]"}`, 1)
	w := newWorld(t, actions, showAsset(`"notes"`, `"s65a1c0de9f3c7[notes]"`))
	req := w.approved(updateAsset(inputs{"notes": "Dry"}))
	w.serve(showAsset(`"notes"`, `"s65a1c0dea0011[notes]"`))
	contains(t, "the body", w.sent(req).body, "s65a1c0dea0011%5Bnotes%5D=Dry")
}
