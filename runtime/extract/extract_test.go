package extract_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

const (
	htmlType = "text/html; charset=utf-8"
	jsonType = "application/json"
)

func answer(contentType, body string, header ...string) *extract.Answer {
	h := http.Header{"Content-Type": {contentType}}
	for i := 0; i < len(header); i += 2 {
		h.Add(header[i], header[i+1])
	}
	return extract.New(&url.URL{Scheme: "https", Host: "example.com", Path: "/board/list"}, h, []byte(body))
}

// want reads a response block and, optionally, a model's fields.
func want(t testing.TB, response string, model ...string) extract.Want {
	t.Helper()
	source := "site: {name: a, base_url: 'https://example.com'}\noperations:\n  - {name: a, path: /, response: " + response + "}\n"
	for _, fields := range model {
		source += "models: {record: " + fields + "}\n"
	}
	s, err := spec.Parse([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return extract.Want{Response: s.Operations[0].Response, Model: s.Model("record")}
}

// expect compares a result with JSON, or an error with "code: part of its message".
func expect(t *testing.T, wanted string) func(jsontree.Value, error) {
	return func(v jsontree.Value, err error) {
		t.Helper()
		got := string(jsontree.Encode(v))
		if err != nil {
			got = fmt.Sprintf("%s: %v", types.CodeOf(err), err)
			code, part, _ := strings.Cut(wanted, ": ")
			if strings.HasPrefix(got, code+":") && strings.Contains(got, part) && !strings.Contains(got, "SITEWORDS") {
				return
			}
		}
		if got != wanted {
			t.Errorf("got  %.400s\nwant %s", got, wanted)
		}
	}
}

func encoded(t *testing.T, charset, s string) string {
	t.Helper()
	encoding, err := htmlindex.Get(charset)
	if err == nil {
		s, err = encoding.NewEncoder().String(s)
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func ExampleAnswer_Data() {
	u, _ := url.Parse("https://example.com/board")
	a := extract.New(u, http.Header{"Content-Type": {"text/html"}}, []byte(`<ul><li><a href=/7>Lunch</a></ul>`))
	data, _ := a.Data(extract.Want{Response: &spec.Response{Format: "html", HTML: &spec.HTML{Items: "li", Fields: []spec.HTMLField{
		{Name: "title"},
		{Name: "link", Selector: "a", Attribute: "href", AbsoluteURL: true},
	}}}})
	fmt.Println(jsontree.Text(data))
	// Output: {"items":[{"title":"Lunch","link":"https://example.com/7"}]}
}

func TestJSON(t *testing.T) {
	for _, c := range []struct{ name, response, body, want string }{
		{"digits", `{}`, `{"id":9007199254740993}`, `{"id":9007199254740993}`},
		{"byte order mark", `{}`, "\ufeff [1]", `[1]`},
		{"known guard", `{}`, ")]}',\n[1]", `[1]`},
		{"declared prefix", `{strip_prefix: "cb:"}`, "cb:[1]", `[1]`},
		{"a page", `{format: json}`, `<p>SITEWORDS`, `response_mismatch: not valid JSON`},
		{"pointers follow extraction", `{extract_pointer: /a, required_pointers: [/0/id]}`, `{"a":[{"id":null}]}`, `[{"id":null}]`},
		{"empty list", `{required_pointers: [/a/0/id]}`, `{"a":[]}`, `{"a":[]}`},
		{"list for an object", `{required_pointers: [/total]}`, `[]`, `response_mismatch: /total`},
		{"missing pointer", `{required_pointers: [/a/0/id]}`, `{"a":[{"SITEWORDS":1}]}`, `response_mismatch: /a/0/id`},
		{"missing part", `{extract_pointer: /a}`, `{}`, `response_mismatch: /a`},
		{"deep", `{}`, strings.Repeat("[", 1e5), `too_large: nests`},
		{"no body", `{format: empty}`, "\n", `null`},
		{"a body", `{format: empty}`, "{}", `response_mismatch: has a body`},
		{"not text", `{format: text}`, "{}", `response_mismatch: not text`},
	} {
		t.Run(c.name, func(t *testing.T) { expect(t, c.want)(answer(jsonType, c.body).Data(want(t, c.response))) })
	}
}

func TestMarkersAreCheckedThenLeftOut(t *testing.T) {
	a, w := answer(jsonType, `{"data":{"rows":[],"next":"abc"}}`), want(t, `{extract_pointer: /data, required_pointers: [/next]}`)
	w.Omit = []string{"/data/next"}
	expect(t, `{"rows":[]}`)(a.Data(w))
	if next, _ := a.Value(nil, "/data/next"); next != "abc" {
		t.Errorf("the marker reads %q", next)
	}
}

func TestModel(t *testing.T) {
	for _, c := range []struct{ model, body, want string }{
		{`{id: {}, by: {path: user.name}}`, `[{"x":0,"user":{"name":"a"},"id":1},{"id":2,"user":null}]`, `[{"id":1,"by":"a"},{"id":2}]`},
		{`{tags: {path: l.name}, first: {path: l.0.name}}`, `{"l":[{"name":"a"},{},{"name":"b"}]}`, `{"tags":["a","b"],"first":"a"}`},
		{`{tags: {path: l.name}, first: {path: l.0.name}}`, `{"l":[]}`, `{"tags":[]}`},
		{`{count: {path: odata.count}}`, `{"odata.count":3}`, `{"count":3}`},
		{`{a: {type: int}, b: {type: string}, c: {type: bool}, d: {type: int}}`, `{"a":"12","b":1.50,"c":1,"d":"n/a"}`, `{"a":12,"b":"1.50","c":true,"d":"n/a"}`},
		{`{a: {decode: html}, b: {decode: base64}, c: {decode: base64}}`, `{"a":"<p>A &#038; B</p><p>C","b":"7ZWc\n6riA","c":"/w=="}`, `{"a":"A & B C","b":"한글","c":"/w=="}`},
		{`{id: {}}`, `{"total":1,"rows":[{"id":1,"x":2}]}`, `{"total":1,"rows":[{"id":1}]}`},
		{`{id: {}}`, `[]`, `[]`},
		{`{id: {path: "1", part: "n/{id}/"}, a: {path: "0"}}`, `[["A","<a href=/n/new><a href=/n/7%20b/>"],["B",""]]`, `[{"id":"7 b","a":"A"},{"id":null,"a":"B"}]`},
		{`{id: {path: a, part: "no={id}"}}`, `{"a":"go('v.do?no=7&p=2')"}`, `{"id":"7"}`},
		{`{id: {}}`, `{"error":"SITEWORDS"}`, `response_mismatch: model record`},
	} {
		expect(t, c.want)(answer(jsonType, c.body).Data(want(t, `{}`, c.model)))
	}
}

func TestPick(t *testing.T) {
	for _, c := range []struct{ fields, data, want string }{
		{"b, a", `[{"a":1,"b":2,"c":3},{"a":4}]`, `[{"b":2,"a":1},{"a":4}]`},
		{"l.n,u.n,u.m", `{"l":[{"n":1,"x":2}],"u":{"m":1,"n":2,"x":3}}`, `{"l":[{"n":1}],"u":{"n":2,"m":1}}`},
		{"u.n", `[{"u":null}]`, `[{"u":null}]`},
		{"title", `{"total":1,"rows":[{"id":1,"title":"a"}]}`, `{"total":1,"rows":[{"title":"a"}]}`},
		{"total", `{"total":1,"items":[{"id":1}]}`, `{"total":1}`},
		{"items.id", `{"total":1,"items":[{"id":1,"x":2}]}`, `{"items":[{"id":1}]}`},
		{"title", `{"title":"feed","items":[{"title":"a","link":"b"}]}`, `{"title":"feed","items":[{"title":"a"}]}`},
		{"title", `{"total":0,"items":[]}`, `{"total":0,"items":[]}`},
		{"titel", `{"items":[{"title":"a"}]}`, `bad_request: did you mean "title"`},
		{"titel", `{"id":1,"title":"a","labels":[]}`, `bad_request: did you mean "title"`},
		{"user.nmae", `[{"user":{"name":"a"}}]`, `bad_request: did you mean "user.name"`},
		{"a", `"text"`, `bad_request: no record has`},
	} {
		data, err := jsontree.Parse([]byte(c.data))
		if err != nil {
			t.Fatal(err)
		}
		expect(t, c.want)(extract.Pick(data, strings.Split(c.fields, ",")))
	}
}

func TestFailure(t *testing.T) {
	for _, c := range []struct {
		rule, contentType, body string
		want                    types.Code
	}{
		{`{pointer: /error}`, jsonType, `{"error":{"code":"SITEWORDS"}}`, types.SiteRejected},
		{`{pointer: /error}`, jsonType, `{"error":false}`, types.OK},
		{`{pointer: /errors}`, jsonType, `{"errors":[]}`, types.OK},
		{`{pointer: /code, equals: 401, status: auth_required}`, jsonType, `{"code":"401"}`, types.AuthRequired},
		{`{pointer: /ok, equals: false}`, jsonType, `{"ok":false}`, types.SiteRejected},
		{`{pointer: /pages/*/missing, status: not_found}`, jsonType, `{"pages":[{},{"missing":true}]}`, types.NotFound},
		{`{pointer: /result, not_equals: Success}`, jsonType, `{"result":"Success"}`, types.OK},
		{`{pointer: /result, not_equals: Success}`, jsonType, `{}`, types.SiteRejected},
		{`{pointer: /result, not_equals: Success}`, htmlType, `<p>`, types.OK},
		{`{selector: .error}`, htmlType, `<p class=error>SITEWORDS`, types.SiteRejected},
		{`{selector: .error}`, htmlType, `<p class=error> </p>`, types.OK},
		{`{selector: h1, equals: Log in}`, htmlType, `<h1> Log  in</h1>`, types.SiteRejected},
		{`{header: x-error, equals: badtoken}`, htmlType, ``, types.SiteRejected},
		{`{header: x-other}`, htmlType, ``, types.OK},
	} {
		err := answer(c.contentType, c.body, "X-Error", "badtoken").Failure(want(t, `{fails_when: [`+c.rule+`]}`).Response)
		if types.CodeOf(err) != c.want || strings.Contains(fmt.Sprint(err), "SITEWORDS") {
			t.Errorf("%s on %s: %v, want %s", c.rule, c.body, err, c.want)
		}
	}
}

func TestValue(t *testing.T) {
	form := answer(htmlType, `<input name=t value=" abc "><input name=e value=""><p>a <b>b</b><script id=s>{"t":"xyz"}</script>`, "X-Token", "h")
	data := answer(jsonType, ` {"a":{"n":7,"more":false,"none":null}} `)
	for _, c := range []struct {
		answer       *extract.Answer
		source, want string
	}{
		{form, "css:input[name=t]@value", "abc"},
		{form, "css:input[name=e]@value", ""},
		{form, "css:p", "a b"},
		{form, "ssr:s#/t", "xyz"},
		{form, "header:x-token", "h"},
		{form, "json:", ""},
		{data, "json:/a/n", "7"},
		{data, "/a/more", "false"},
		{data, "/a/none", ""},
		{answer(htmlType, "0f3a\n"), "body", "0f3a"},
		{answer(htmlType, strings.Repeat("x", 5000)), "body", ""},
	} {
		if got, ok := c.answer.Value(nil, c.source); got != c.want || ok != (c.want != "") {
			t.Errorf("%s gives %q, %v", c.source, got, ok)
		}
	}
}

func TestNextLink(t *testing.T) {
	for header, want := range map[string]string{
		`<?a=1,2>; rel="Next"`:                                       "https://example.com/board/list?a=1,2",
		`</1>; rel="not-next", </2>;rel=next`:                        "https://example.com/2",
		`</1>; title="a\", </x>; rel=next", </3>; REL = "last next"`: "https://example.com/3",
		`</1>; rel=prev; rel=next`:                                   "",
		`<javascript:x>; rel=next, <`:                                "",
	} {
		if got, _ := answer(jsonType, "", "Link", header).Value(nil, "header:Link"); got != want {
			t.Errorf("%s gives %q", header, got)
		}
	}
}

func TestHasQueryErrors(t *testing.T) {
	for body, want := range map[string]bool{`{"errors":[{}]}`: true, `{"errors":[]}`: false, `{"errors":3}`: false, `<p>`: false} {
		if answer(jsonType, body).HasQueryErrors() != want {
			t.Errorf("%s: want %v", body, want)
		}
	}
}
