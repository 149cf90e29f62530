package runtime_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
)

const assetActions = `
operations:
  - name: get-form
    path: /assets/{id}/change/
    effect: read
    params: {id: {}}
    response: {html: {page: {notes: {selector: textarea}}}}
  - name: update-asset
    method: POST
    path: /assets/{id}/
    params: {id: {}}
    form: {page: "/assets/{id}/change/", selector: "#asset", button: _save}
    body:
      multipart:
        fields:
          name: {required: true}
          insured: {type: bool}
          status: {wire: "asset[status]", enum: [In use]}
          notes: {}
        file: {name: photo, from: file, optional: true}
  - name: remove-asset
    method: POST
    path: /assets/{id}/
    params: {id: {}}
    form: {page: "/assets/{id}/delete/", selector: form}
`

const (
	formToken = "Zx81kQp0Lm3Nb7Vc5Rt9Yu2Io4Pa6Sd1"
	assetPage = `<!doctype html><title>Zeppelin hangar</title>
<form id="asset" method="post" action="/assets/21/">
<input type="hidden" name="csrf" value="` + formToken + `">
<label>Name <input name="name" value="Hangar" required></label>
<label><input type="checkbox" name="insured" checked> Insured</label>
<label><input type="checkbox" name="retired"> Retired</label>
<label>Status <select name="asset[status]"><option value="u" selected>In use<option value="r">In repair</select></label>
<label>Notes <textarea name="notes">One
teh roof</textarea></label>
<button name="_preview">Preview</button><button name="_save" value="1">Save</button>
</form>`
)

// showAsset serves assetPage with each pair of replacements made in it.
func showAsset(replacements ...string) http.HandlerFunc {
	page := strings.NewReplacer(replacements...).Replace(assetPage)
	return routes(map[string]http.HandlerFunc{
		"GET /assets/21/change/": answer(200, page, "Set-Cookie", "csrf=from-the-page; Path=/"),
		"GET /assets/99/change/": answer(302, "", "Location", "/"),
		"GET /{$}":               answer(200, "<h1>All assets</h1>"),
		"POST /":                 answer(303, "", "Location", "/"),
	})
}

func updateAsset(given inputs, edits ...runtime.Edit) runtime.Request {
	given["id"] = 21
	return runtime.Request{Action: "update-asset", Inputs: given, Edits: edits}
}

func TestAFormGoesAsTheSiteHasItWithOnlyTheInputsReplaced(t *testing.T) {
	w := newWorld(t, assetActions, showAsset())
	req := updateAsset(inputs{"status": "in repair"}, runtime.Edit{Input: "notes", Old: "teh", New: "the"})
	a := w.reviewOf(req)
	contains(t, "the review", a.Review(), "On s: Zeppelin hangar (id 21)\n  Status: In use → In repair\n", "+ the roof", "Save")
	contains(t, "the raw request", a.RawRequest(), `csrf="[private]"`, `insured="on"`, "GET "+w.server.URL+"/assets/21/change/")

	req = w.approved(req)
	w.serve(showAsset(formToken, "next"+formToken, `"Hangar"`, `"Shed"`))
	got := w.sent(req)
	equal(t, "the request", got.line, "POST /assets/21/")
	equal(t, "the body", got.body, "csrf=next"+formToken+"&name=Shed&insured=on&asset%5Bstatus%5D=r&notes=One%0D%0Athe+roof&_save=1")
	equal(t, "the cookie", got.header.Get("Cookie"), "csrf=from-the-page")
	equal(t, "the referer", got.header.Get("Referer"), w.server.URL+"/assets/21/change/")
}

func TestAnEditKeepsWhatABrowserWouldDrop(t *testing.T) {
	const fields = `<input type=color name=hull value=red><input type=number name=draught value="1,5"><input type=date name=sold value=0000-00-00>`
	w := newWorld(t, assetActions, showAsset("</form>", fields+"</form>"))
	got := w.sent(w.approved(updateAsset(inputs{"name": "Shed"})))
	contains(t, "the body", got.body+";", "&hull=red&draught=1%2C5&sold=;")
}

func TestAnInputFollowsItsRowToAnotherRecord(t *testing.T) {
	actions := strings.Replace(assetActions, "notes: {}", `hours: {wire: "jobs[27][hours]"}`, 1)
	show := func(fields string) http.HandlerFunc { return showAsset("</form>", fields+"</form>") }
	const row = `<input name="jobs[31][hours]"><input name="jobs[31][who]" value=Li>`
	w := newWorld(t, actions, show(row))
	req := updateAsset(inputs{"hours": "4"})
	contains(t, "the body", w.sent(w.approved(req)).body, "jobs%5B31%5D%5Bhours%5D=4")
	for _, doubtful := range []string{row + strings.ReplaceAll(row, "31", "32"), `<input name="jobs[31][hours]">`} {
		w.serve(show(doubtful))
		w.fails(req, types.BadRequest)
	}
}

func TestAFormThatHasMovedIsNotSent(t *testing.T) {
	for name, replacement := range map[string][]string{
		"the value":     {" checked", ""},
		"the target":    {"/assets/21/", "/assets/22/"},
		"a new control": {"<button name=\"_preview\"", "<input name=\"price\"><button name=\"_preview\""},
		"a lost one":    {`name="insured"`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, assetActions, showAsset())
			req := w.approved(updateAsset(inputs{"insured": false}))
			w.serve(showAsset(replacement...))
			w.take()
			equal(t, "the reason", w.fails(req, types.ApprovalExpired).Reason, "record_changed")
			w.saw("GET /assets/21/change/")
		})
	}
}

func TestATokenInAFormsAddressMayBeNewEachTime(t *testing.T) {
	w := newWorld(t, assetActions, showAsset(`/21/"`, `/21/?_wpnonce=81f0c2a9be"`))
	req := w.approved(updateAsset(inputs{"insured": false}))
	w.serve(showAsset(`/21/"`, `/21/?_wpnonce=07d3e6b1c4"`))
	equal(t, "the request", w.sent(req).line, "POST /assets/21/?_wpnonce=07d3e6b1c4")
}

func TestAFormTakesAFile(t *testing.T) {
	w := newWorld(t, assetActions, showAsset(`action=`, `enctype="multipart/form-data" action=`, "</form>", `<input type="file" name="photo"></form>`))
	path := filepath.Join(t.TempDir(), "roof.txt")
	must(t, os.WriteFile(path, []byte("a photo"), 0o600))
	got := w.sent(w.approved(updateAsset(inputs{"file": path})))
	contains(t, "the body", got.body, `filename="roof.txt"`, "\r\n\r\na photo\r\n", "\r\n\r\nHangar\r\n")
}

func TestFormsThatCannotBeFilledIn(t *testing.T) {
	for name, c := range map[string]struct {
		req         runtime.Request
		replacement []string
		want        types.Code
	}{
		"a choice that is not offered": {updateAsset(inputs{"status": "Lost"}), nil, types.BadRequest},
		"an empty required field":      {updateAsset(inputs{}), []string{`"Hangar"`, `""`}, types.BadRequest},
		"another origin":               {updateAsset(inputs{}), []string{`"/assets`, `"https://example.com/assets`}, types.UnsafeTarget},
		"a redesign":                   {updateAsset(inputs{}), []string{`id="asset"`, ""}, types.ResponseMismatch},
		"no such record":               {runtime.Request{Action: "update-asset", Inputs: inputs{"id": 99}}, nil, types.NotFound},
		"a page that may act":          {runtime.Request{Action: "remove-asset", Inputs: inputs{"id": 21}}, nil, types.EffectChanged},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, assetActions, showAsset(c.replacement...))
			w.fails(c.req, c.want)
			for _, r := range w.take() {
				equal(t, "whether "+r.line+" only looks", strings.HasPrefix(r.line, "GET") && !strings.Contains(r.line, "delete"), true)
			}
		})
	}
}

func TestAWholeTextAreaMustStartFromThePresentOne(t *testing.T) {
	w := newWorld(t, assetActions, showAsset())
	w.ok(runtime.Request{Action: "get-form", Inputs: inputs{"id": 21}})
	w.serve(showAsset("teh roof", "their roof"))
	equal(t, "the reason", w.fails(updateAsset(inputs{"notes": "Mine"}), types.ApprovalExpired).Reason, "record_changed")
}

func TestTheReviewNamesFieldsThatScriptsMayFillIn(t *testing.T) {
	const editor = `<div contenteditable>Text</div>`
	for markup, want := range map[string]string{
		`<label hidden>Owner <select name="owner"></select></label>`:                            "owner",
		`<select name="tag"></select><script>post($('#tag').val())</script>`:                    "tag",
		editor + `<input type=hidden name="html"><input type=hidden name="to">`:                 "html, to",
		editor + `<input type=hidden name="html" value="<p>Text"><input type=hidden name="to">`: "to",
		`<input name="price" value="3" v-model="price">`:                                        "",
		`<select multiple name="teams"></select><input type=hidden name="next">`:                "",
	} {
		w := newWorld(t, assetActions, showAsset("</form>", markup+"</form>"))
		a := w.reviewOf(updateAsset(inputs{"insured": false}))
		equal(t, markup, strings.ToLower(strings.Join(a.Difference.Unread, ", ")), want)
		equal(t, "a warning", strings.Contains(a.Review(), "scripts fill in "), want != "")
	}
}

func TestAnEditMustGiveAFieldThatScriptsFillIn(t *testing.T) {
	actions := strings.Replace(assetActions, "notes: {}", "notes: {}\n          owner: {wire: by}", 1)
	for _, markup := range []string{
		`<select name="by" data-selected="7"></select>`,
		`<select name="by" id="owner"></select><script>loadChoices('#owner', 7)</script>`,
		`<input name="by" x-model.lazy="asset.owner">`,
		`<div contenteditable>Ann</div><textarea hidden name="by"></textarea><input type=hidden name="to">`,
	} {
		w := newWorld(t, actions, showAsset("</form>", markup+"</form>"))
		e := w.fails(updateAsset(inputs{"insured": false}), types.BadRequest)
		contains(t, markup, e.Message, "scripts fill in owner,")
		w.saw("GET /assets/21/change/")
		contains(t, markup, w.reviewOf(updateAsset(inputs{"owner": "Kim"})).Review(), "→ Kim")
		for _, owner := range []string{"Kim", ""} {
			got := w.sent(w.approved(updateAsset(inputs{"owner": owner})))
			contains(t, markup, got.body+"&", "&by="+owner+"&")
		}
	}
}

func TestAFormThatCreatesHasNothingToLose(t *testing.T) {
	page := strings.Replace(assetPage, "</form>", `<input name="price" v-model="price"></form>`, 1)
	w := newWorld(t, strings.ReplaceAll(assetActions, "/change/", "/new/"), answer(200, page))
	contains(t, "the review", w.reviewOf(updateAsset(inputs{"insured": false})).Review(), "scripts fill in price")
}

func TestTheReviewNamesARecordThatItsPagesTitleDoesNot(t *testing.T) {
	w := newWorld(t, assetActions, showAsset("Zeppelin hangar", "Assets"))
	contains(t, "the review", w.reviewOf(updateAsset(inputs{"insured": false})).Review(), "On s: Hangar - Assets (id 21)")
}
