package runtime_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

const withFilters = `
operations:
  - {name: list, path: /x, effect: read, query: {page: {type: int}}, pagination: {style: page, next: /next, send: {query: page}}}
  - {name: get, path: /one, effect: read}
  - {name: search, path: /search, effect: read, query: {find: {}}}`

// elevenRecords has a pinned record on each page, and a second list beside the first.
func elevenRecords(w http.ResponseWriter, r *http.Request) {
	p := pageOf(r)
	const format = `{"items":[{"id":"pinned"},%s],"users":["ann","u%d"],"next":%s}`
	answer(200, fmt.Sprintf(format, p.records(`{"id":%d}`, ","), p.number, p.ifMore(fmt.Sprint(p.number+1), "null")))(w, r)
}

func TestPagesAreJoined(t *testing.T) {
	w := newWorld(t, withFilters, elevenRecords)
	all := w.ok(runtime.Request{Action: "list", Inputs: inputs{"pages": "50", "jq": "[[.items[].id], .users, .next]"}})
	equal(t, "the data", data(all), `[["pinned",0,1,2,3,4,5,6,7,8,9,10],["ann","u1","u2","u3"],null]`)
	equal(t, "what follows", all.Meta.Next+all.Meta.Incomplete, "")
	w.saw("GET /x", "GET /x?page=2", "GET /x?page=3")

	count := runtime.Request{Action: "list", Pages: 2, JQ: ".items | length"}
	some := w.ok(count)
	equal(t, "the count", data(some), "11")
	contains(t, "incomplete", some.Meta.Incomplete, "goes on past what jq saw")
	count.Next = some.Meta.Next
	equal(t, "incomplete at the end", w.ok(count).Meta.Incomplete, "")
	w.saw("GET /x", "GET /x?page=2", "GET /x?page=3")

	contains(t, "incomplete", w.ok(runtime.Request{Action: "list", Find: "x"}).Meta.Incomplete, "find saw")
	equal(t, "incomplete with no filter", w.ok(runtime.Request{Action: "list", Pages: 2}).Meta.Incomplete, "")
}

func TestPagesStopWhereTheyCanGoOn(t *testing.T) {
	w := newWorld(t, withFilters, elevenRecords)
	hurried := w.ok(runtime.Request{Action: "list", Pages: 50, AnswerBy: w.clock.Now().Add(time.Second)})
	w.saw("GET /x")
	w.ok(runtime.Request{Action: "list", Next: hurried.Meta.Next})
	w.saw("GET /x?page=2")

	thirdIs := func(status int) {
		w.serve(func(out http.ResponseWriter, r *http.Request) {
			if pageOf(r).number == 3 {
				answer(status, "{}")(out, r)
				return
			}
			elevenRecords(out, r)
		})
	}
	thirdIs(500)
	broken := w.ok(runtime.Request{Action: "list", Pages: 50, JQ: ".items[-1].id"})
	equal(t, "the last record", data(broken), "9")
	contains(t, "incomplete", broken.Meta.Incomplete, "request_failed")
	thirdIs(401)
	w.fails(runtime.Request{Action: "list", Pages: 50}, types.AuthRequired)
	w.serve(elevenRecords)
	equal(t, "the rest", data(w.ok(runtime.Request{Action: "list", Next: broken.Meta.Next, JQ: ".items[-1].id"})), "10")
}

func TestJQ(t *testing.T) {
	t.Setenv("VISIBLE", "no")
	w := newWorld(t, withFilters, answer(200, `{"id":9007199254740993,"tags":["a","b"],"api_key":"k8Jq2mZx7Lp4Vw9Rt3Yb"}`))
	for program, want := range map[string]string{
		".id":                          "9007199254740993",
		".tags[]":                      `["a","b"]`,
		"empty":                        "[]",
		".none":                        "null",
		"1, halt, 2":                   "1",
		"[env, $ENV]":                  "[{},{}]",
		".api_key | explode | implode": `"[private]"`,
	} {
		equal(t, program, data(w.ok(runtime.Request{Action: "get", JQ: program})), want)
	}
	e := w.fails(runtime.Request{Action: "get", JQ: ".tags.name"}, types.BadRequest)
	contains(t, "the remedy", e.Remedy, "{id, tags, api_key}")
}

func TestJQIsBounded(t *testing.T) {
	t.Parallel()
	w := newWorld(t, withFilters, answer(200, `{"id":1}`))
	for _, program := range []string{
		`"x" * 2e9`, `null | .[300000000] = 1`, `def f: f; f`, `repeat("x" * 1e6)`,
		`reduce range(99) as $i ("x"; [., .]) | tojson`, `reduce range(999) as $i (0; [.])`,
	} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			_, err := w.call(runtime.Request{Action: "get", JQ: program})
			equal(t, "the outcome", types.CodeOf(err), types.BadRequest)
		})
	}
}

func TestWrongOptionsSendNothing(t *testing.T) {
	w := newWorld(t, withFilters, elevenRecords)
	for _, given := range []inputs{
		{"jq": ".items["}, {"jq": "nosuch"}, {"jq": "input"}, {"jq": `import "a" as a; .`}, {"jq": "input_filename"},
		{"jq": strings.Repeat(".|", 3000) + "."}, {"pages": 51}, {"pages": -1}, {"pages": "1" + strings.Repeat("0", 30)},
		{"find": "a b c d e f g h i j k l m n o p q r s t u"},
	} {
		w.fails(runtime.Request{Action: "list", Inputs: given}, types.BadRequest)
	}
	w.fails(runtime.Request{Action: "get", Pages: 2}, types.BadRequest)
	w.saw()
}

func TestWhatJQGivesIsCutLikeAnyAnswer(t *testing.T) {
	w := newWorld(t, withFilters, answer(200, `{"id":1}`))
	req := runtime.Request{Action: "get", JQ: "[range(100)]", MaxBytes: 200}
	req.Next = w.ok(req).Meta.Next
	contains(t, "the second piece", data(w.ok(req)), ",99]")
	req.JQ = "length"
	w.fails(req, types.PaginationInvalid)
	w.saw("GET /one")
}

func TestFindSeesOnlyRedactedText(t *testing.T) {
	filler := strings.Repeat(`The tide came in as it always does.\n`, 500)
	const key = "k8Jq2mZx7Lp4Vw9Rt3Yb"
	body := `{"title":"Log","text":"` + filler + `It opens with ` + key + ` at noon.\n` + filler + `"}`
	w := newWorld(t, withFilters, answer(200, body, "Set-Cookie", "session="+key))
	found := data(w.ok(runtime.Request{Action: "search", Inputs: inputs{"find": "own", "itda_find": "NOON opens"}}))
	contains(t, "the data", found, `"title":"Log"`, "It opens with [private] at noon.", text.CutMark)
	equal(t, "whether it is short", len(found) < 600, true)
	w.saw("GET /search?find=own")

	guess := w.ok(runtime.Request{Action: "get", Find: key[:6], JQ: ".text"})
	equal(t, "what a guess at the key finds", data(guess), `"`+text.CutMark+`"`)
}
