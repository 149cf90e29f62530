package runtime_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
)

const redactedSite = `
auth:
  - {name: key, kind: header, header: X-Key, value_from: "store:s/api-key"}
  - {name: basic, kind: header, header: Authorization, scheme: basic, value_from: "store:s/password"}
  - {name: session, kind: browser, value_from: "cookie:sid"}
operations:
  - {name: open, method: GET, path: /a, effect: read}
  - {name: keyed, method: GET, path: /a, effect: read, auth: key}
  - {name: basic, method: GET, path: /a, effect: read, auth: basic}
  - {name: cookies, method: GET, path: /a, effect: read, auth: session}
  - {name: any-file, method: GET, path: /a, effect: read, auth: key, response: {format: file, media_types: ["*/*"]}}
  - {name: picture, method: GET, path: /a, effect: read, auth: key, response: {format: file, media_types: [image/png]}}
`

func TestDataThatIsNoSecretStays(t *testing.T) {
	const body = `{"link":"/browse?key=PROJ-1234","project":"harbour-works-2026","mail":"mina.kim84@port.example",` +
		`"accepted":"accepted","session":"2026-Q1-plenary","role":"administrator","login":"admin","title":"[private] notes"}`
	w := newWorld(t, redactedSite, answer(200, body, "Set-Cookie", "team=harbour-works-2026"))
	w.login("basic", "", "admin:admin")
	w.login("session", "", "sid=a1b2c3d4e5f6; last=harbour-works-2026; who=mina.kim84%40port.example; cookies=accepted")
	for _, action := range []string{"open", "basic", "cookies"} {
		result := w.ok(runtime.Request{Action: action})
		equal(t, action, data(result), body)
		equal(t, "redacted", result.Meta.Redacted, 0)
	}
}

func TestEachPieceOfAnAnswerCountsWhatIsHiddenInIt(t *testing.T) {
	record := `{"api_key":"a1b2c3d4e5f6","note":"` + strings.Repeat("x", 400) + `"}`
	w := newWorld(t, redactedSite, answer(200, "["+strings.Repeat(record+",", 4)+record+"]"))
	equal(t, "in all", w.ok(runtime.Request{Action: "open"}).Meta.Redacted, 5)
	equal(t, "in the notes", w.ok(runtime.Request{Action: "open", Fields: []string{"note"}}).Meta.Redacted, 0)
	var counts []int
	for req := (runtime.Request{Action: "open", MaxBytes: 1000}); len(counts) == 0 || req.Next != ""; {
		result := w.ok(req)
		counts, req.Next = append(counts, result.Meta.Redacted), result.Meta.Next
	}
	equal(t, "in each piece", fmt.Sprint(counts), "[2 2 1]")
}

func TestNoAccountSeesAnothersSecret(t *testing.T) {
	const variable = "ITDA_SECRET__S__NIGHT_BOT__API_KEY"
	w := newWorld(t, redactedSite, answer(200, `["mine-1234", "bots-1234", "variable-1234", "shadowed-1234", "cookie-1234"]`),
		func(c *runtime.Config) { c.Secrets.Environ = []string{variable + "=variable-1234"} })
	w.env[variable], w.env["ITDA_SECRET__S__DEFAULT__API_KEY"] = "variable-1234", "mine-1234"
	w.login("key", "", "shadowed-1234")
	w.login("key", "bot", "bots-1234")
	w.login("session", "guest", "sid=cookie-1234")
	want := `[` + strings.Repeat(`"[private]",`, 4) + `"[private]"]`
	for _, req := range []runtime.Request{{Action: "open"}, {Action: "keyed"}, {Action: "keyed", Account: "bot"}} {
		equal(t, req.Action+" as "+req.Account, data(w.ok(req)), want)
	}
	w.define("operations: [{name: open, method: GET, path: /a, effect: read}]")
	if got := data(w.ok(runtime.Request{Action: "open"})); strings.Count(got, "[private]") < 4 {
		t.Errorf("once the definition has no auth, a call gives %s", got)
	}
}

func TestAKeyIsHiddenInAMediaTypeAndAsLatin1(t *testing.T) {
	key := "Canary-" + strings.Repeat("Long", 30)
	w := newWorld(t, redactedSite, answer(200, "bytes", "Content-Type", "application/x-"+key))
	w.login("key", "", key)
	saved := w.ok(runtime.Request{Action: "any-file"})
	refusal := w.fails(runtime.Request{Action: "picture"}, types.WrongMediaType)
	if shown := data(saved) + saved.File.MediaType + refusal.Message; strings.Contains(strings.ToLower(shown), "canary") {
		t.Errorf("the key shows in %s", shown)
	}

	w.login("key", "", "schlüssel-9")
	w.serve(func(out http.ResponseWriter, r *http.Request) {
		var asLatin1 []rune
		for _, b := range []byte(r.Header.Get("X-Key")) {
			asLatin1 = append(asLatin1, rune(b))
		}
		_, _ = fmt.Fprintf(out, `["%s", "/?k=schl%%FCssel-9"]`, string(asLatin1))
	})
	equal(t, "the echo", data(w.ok(runtime.Request{Action: "keyed"})), `["[private]","/?k=[private]"]`)
}

func TestAVariableStaysWithTheOriginOfItsFirstUse(t *testing.T) {
	w := newWorld(t, redactedSite, answer(200, "{}"))
	w.env["ITDA_SECRET__S__DEFAULT__API_KEY"] = "key-1234"
	w.ok(runtime.Request{Action: "keyed"})
	w.saw("GET /a")

	elsewhere := httptest.NewServer(w)
	defer elsewhere.Close()
	w.defineAt(elsewhere.URL, redactedSite)
	refusal := w.fails(runtime.Request{Action: "keyed"}, types.AuthRequired)
	contains(t, "the refusal", refusal.Message+refusal.Remedy, w.server.URL, elsewhere.URL, "itda logout s")
	w.saw()

	_, err := w.Vault.UnbindVariables(t.Context(), "s", types.DefaultAccount)
	must(t, err)
	w.ok(runtime.Request{Action: "keyed"})
	equal(t, "the key", w.saw("GET /a")[0].header.Get("X-Key"), "key-1234")
}
