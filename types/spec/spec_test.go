package spec_test

import (
	"bytes"
	"math/rand/v2"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

const clean = `spec_version: 1
site:
  name: s
  title: 게시판
  base_url: https://example.com/api
defaults:
  interval: 2s
operations:
  - name: list
    method: GET
    path: /x
    effect: read
    query:
      q: {type: string, required: true}
  - name: find
    method: GET
    path: /y
    effect: read
    query:
      q: {type: string, required: true}
`

func parse(t testing.TB, definition string) *spec.Spec {
	t.Helper()
	s, err := spec.Parse([]byte(definition))
	if err != nil {
		t.Fatalf("%v in\n%s", err, definition)
	}
	return s
}

func TestADefinitionAsPeopleSaveIt(t *testing.T) {
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	const operation = `"path": "/x", "effect": "read", "query": {"q": {"type": "string", "required": true}}}`
	for name, saved := range map[string]string{
		"clean": clean, "BOM": "\ufeff" + clean, "CRLF": crlf, "UTF-16LE": little, "UTF-16BE": big,
		"stray space": "\n\n---\n" + strings.ReplaceAll(clean, "\n", "  \n\n"),
		"letter case": strings.NewReplacer("GET", "get", "read", "Read", "path", "Path", "true", "Yes", "2s", "2 S").Replace(clean),
		"left out":    strings.NewReplacer("spec_version: 1\n", "", "    method: GET\n", "", "/api", "/api/").Replace(clean),
		"anchors": "x-shared: &read\n  method: GET\n  effect: read\n  path: /x\n  query: {q: {type: string, required: true}}\n" +
			clean[:strings.Index(clean, "  - name")] + "  - {<<: *read, name: list}\n  - name: find\n    <<: *read\n    path: /y\n",
		"JSON with tabs": "{\n\t\"site\": {\"name\": \"s\", \"title\": \"게시판\", \"base_url\": \"https://example.com/api\"},\n\t\"defaults\": {\"interval\": \"2s\"},\n" +
			"\t\"operations\": [{\"name\": \"list\", " + operation + ", {\"name\": \"find\", " + strings.Replace(operation, "/x", "/y", 1) + "]}",
	} {
		if got := parse(t, saved).YAML(); !bytes.Equal(got, parse(t, clean).YAML()) {
			t.Errorf("%s reads as\n%s", name, got)
		}
	}
}

var awkward = []string{
	"a", "회", "😀", " ", "\t", "\n", "\r\n", ": ", ":", " #", "? ", "- ", "---", "<<", "&a", "*a", "!", "|", ">", "%", "@", "`", "'", `"`, `\`,
	"{", "}", "{{x}}", "[", "]", ",", "null", "~", "yes", "No", "1e3", "007", "1.10", ".inf", "_1", "NaN", "2026-11-01", "\x00", "\x1b", "\x7f",
	"\u0085", "\u00a0", "\u2028", "\u202e", "\ufeff", "\U000e0041", "/", "..", ".", "%2e", "%2F", "%252e", ";", "?", "#", "=", "//evil.example",
}

func awkwardText(random *rand.Rand) string {
	var s string
	for range 1 + random.IntN(3) {
		s += awkward[random.IntN(len(awkward))]
	}
	return s
}

// holding returns a definition with s in every kind of place that takes free text.
func holding(s string) *spec.Spec {
	value := jsontree.Object{{Key: s, Value: jsontree.Array{jsontree.String(s), jsontree.Number("1e3"), nil, jsontree.Object{{Key: s, Value: jsontree.Array{}}}}}}
	return &spec.Spec{
		Version: 1, Site: spec.Site{Name: "s", BaseURL: "https://example.com"},
		Defaults: spec.Defaults{Headers: []spec.Pair{{Name: s, Value: s}}, Timeout: 1500 * time.Millisecond},
		Models:   []spec.Model{{Name: s, Fields: []spec.ModelField{{Name: s, Path: s}}}},
		Operations: []spec.Operation{{
			Name: "a", Method: "POST", Path: "/", Evidence: s,
			Query:    []spec.Input{{Name: "q", Wire: s, Default: jsontree.String(s), Enum: []jsontree.Value{jsontree.String(s)}, Schema: value}},
			Body:     &spec.Body{JSON: []spec.Input{}, JSONTemplate: value},
			Response: &spec.Response{Format: "json", RequiredPointers: []string{s}, FailsWhen: []spec.FailureRule{{Header: s, Equals: jsontree.Bool(false)}}},
		}},
	}
}

func checkRoundTrip(t *testing.T, s string) {
	want := holding(s)
	got := parse(t, string(want.YAML(s)))
	if !reflect.DeepEqual([]any{got.Defaults, got.Models, got.Operations}, []any{want.Defaults, want.Models, want.Operations}) {
		t.Fatalf("%q is written as\n%s\nand read as\n%s", s, want.YAML(), got.YAML())
	}
}

func TestADefinitionSurvivesWriteAndParse(t *testing.T) {
	for _, s := range awkward {
		checkRoundTrip(t, s)
	}
	checkRoundTrip(t, strings.Repeat("long ", 300))
	random := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		checkRoundTrip(t, awkwardText(random))
	}
}

func FuzzWrite(f *testing.F) {
	f.Add("a: 'b' #c")
	f.Fuzz(func(t *testing.T, s string) {
		if utf8.ValidString(s) {
			checkRoundTrip(t, s)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(clean))
	f.Add(holding("a").YAML())
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := spec.Parse(data)
		if err != nil {
			return
		}
		if again := parse(t, string(s.YAML())); !bytes.Equal(again.YAML(), s.YAML()) {
			t.Fatalf("written as\n%s\nand then as\n%s", s.YAML(), again.YAML())
		}
	})
}

func render(t testing.TB, operation, args string) (*spec.Request, error) {
	s := parse(t, "site: {name: s, base_url: 'https://example.com/api/'}\noperations: [{name: a, "+operation+"}]")
	var object jsontree.Object
	if err := object.UnmarshalJSON([]byte(args)); err != nil {
		t.Fatal(err)
	}
	given, err := s.Operations[0].Bind(object)
	if err != nil {
		return nil, err
	}
	return s.Render(spec.Values{Op: &s.Operations[0], Given: given})
}

func TestRender(t *testing.T) {
	const template = `path: /x, body: {json: {t: {}, n: {type: int}, l: {type: int, list: true}}, ` +
		`json_template: {issue: {subject: "{{t}}", note: "re: {{t}}", to: {id: "{{n}}"}, labels: "{{l}}", none: null, all: []}}}`
	for _, c := range []struct{ operation, args, want string }{
		{template, `{"t":"\"{{n}}","n":"2","l":"[1, 2]"}`, `/api/x {"issue":{"subject":"\"{{n}}","note":"re: \"{{n}}","to":{"id":2},"labels":[1,2],"none":null,"all":[]}}`},
		{template, `{}`, `/api/x {"issue":{"note":"re: ","none":null,"all":[]}}`},
		{template, `{"l":["a"]}`, "the input l is a list, and each item must be a whole number"},
		{"path: /x, body: {json: {o: {type: json}}}", `{"o":"{\"a\":\"{\\\"b\\\":1}\"}"}`, `/api/x {"o":{"a":"{\"b\":1}"}}`},
		{"path: /x, body: {json: {o: {type: json}}}", `{"o":"{a:1}"}`, "the input o must be JSON: not JSON after byte 1"},
		{"path: /x, body: {form: {'a[b]': {}, c: {encode: base64}}}", `{"a_b":"1&c=2","c":"é"}`, "/api/x a%5Bb%5D=1%26c%3D2&c=w6k%3D"},
		{"path: /x, query: {next: {}, v: {default: 1.10}, f: {type: float}}", `{"next_param":1234567,"f":"0.10"}`, "/api/x?next=1234567&v=1.10&f=0.10 "},
		{"path: /x, query: {n: {type: int, required: true, default: 5}}", `{}`, "/api/x?n=5 "},
		{"path: /x, body: {json: {due: {nullable: true}, title: {}}}", `{"due":null,"title":null}`, `/api/x {"due":null}`},
		{"path: /x, body: {json: {n: {type: int, nullable: true}}, json_template: {a: {n: '{{n}}'}}}", `{"n":"null"}`, `/api/x {"a":{"n":null}}`},
		{"path: /x, body: {form: {due: {nullable: true, default: soon}, word: {}}}", `{"due":null,"word":"null"}`, "/api/x due=&word=null"},
		{`path: /x, query: {a: {type: bool, encode: flag, ticked: "on"}, b: {type: bool, encode: flag, ticked: "on"}}`, `{"a":1,"b":0}`, "/api/x?a=on "},
		{"path: /x, query: {a: {type: bool, encode: flag}, b: {type: bool, encode: flag}}", `{"a":true,"b":false}`, "/api/x?a=true "},
		{"path: /x, body: {json: {p: {type: int, list: true, choices: {1: Low, 2: High}}}}", `{"p":["high ",1]}`, `/api/x {"p":[2,1]}`},
		{"path: /x, query: {p: {choices: {1: Low, 2: Same, 3: Same}}}", `{"p":"Lwo"}`, `the input p must be one of Low, 2, 3; did you mean "Low"?`},
		{"path: /x, query: {p: {choices: {2: Same, 3: Same}}}", `{"p":"Same"}`, "the input p has several choices with that label; give one of 2, 3"},
		{"path: /x, query: {itda_edits: {}}", `{"edits":"a"}`, "/api/x?itda_edits=a "},
		{"path: /x, query: {none: {const: [], encode: base64}}", `{}`, "/api/x "},
		{"path: /x, query: {state: {enum: [open, closed]}}", `{"state":"opne"}`, `the input state must be one of open, closed; did you mean "open"?`},
		{"path: /x, query: {v: {const: 1}, title: {}}", `{"v":2}`, `there is no input "v"`},
		{"path: /x, query: {q: {}}", `{"q":{"a":1}}`, "the input q must be one piece of UTF-8 text"},
		{"path: /x, query: {q: {}}", `{"q":["a","b"]}`, "the input q takes one value, and was given a list or more than once"},
		{"path: /x, body: {json: {q: {encode: quote}}, json_template: 'text ~ {{q}}'}", `{"q":"a\" OR b"}`, `/api/x "text ~ \"a\\\" OR b\""`},
		{"path: '/회 의/a%20b/{id}.json', params: {id: {}}", `{"id":"a/b"}`, "/api/%ED%9A%8C%20%EC%9D%98/a%20b/a%2Fb.json "},
		{"path: /x, header_params: {X-For: {}}", `{"X-For":"a\r\nHost: b"}`, "the value for the header X-For holds a line break or a control character"},
	} {
		req, err := render(t, c.operation, c.args)
		var got string
		if types.CodeOf(err) == types.BadRequest {
			got = err.Error()
		} else if err == nil {
			got = req.URL.RequestURI() + " " + string(req.Body)
		}
		if got != c.want {
			t.Errorf("%s with %s gives %s (%v), want %s", c.operation, c.args, got, err, c.want)
		}
	}
}

// checkRoute renders a request and takes it apart as a server would.
func checkRoute(t *testing.T, id, file, q string) {
	args := jsontree.Object{{Key: "id", Value: jsontree.String(id)}, {Key: "file", Value: jsontree.String(file)}, {Key: "q", Value: jsontree.String(q)}}
	req, err := render(t, "path: '/{id}/raw/{file}', params: {id: {}, file: {slashes: true}}, query: {q: {}, v: {const: 1}}", string(jsontree.Encode(args)))
	if types.CodeOf(err) == types.BadRequest {
		return
	}
	u, err := url.Parse(req.URL.String())
	if err != nil {
		t.Fatal(err)
	}
	segments := strings.SplitN(u.EscapedPath(), "/", 5)
	for i := range segments {
		segments[i], _ = url.PathUnescape(segments[i])
	}
	decoded := (&url.URL{Path: u.Path}).ResolveReference(&url.URL{}).Path
	if u.Host != "example.com" || decoded != u.Path || !reflect.DeepEqual(segments, []string{"", "api", id, "raw", file}) ||
		!reflect.DeepEqual(u.Query(), url.Values{"q": {q}, "v": {"1"}}) {
		t.Fatalf("%q, %q and %q give %s", id, file, q, u)
	}
}

func TestNoInputChangesTheOriginOrTheRoute(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		checkRoute(t, awkwardText(random), awkwardText(random), awkwardText(random))
	}
	for _, id := range []string{".", "..", "%2e%2E", "..;x", `a\..`, "a/../b", "%252e%252e", "a\x00"} {
		if spec.IsSafePath(id) {
			t.Errorf("%q passes as a safe path", id)
		}
	}
}

func FuzzRender(f *testing.F) {
	f.Add("a/..%2f", "b/c?d", "&v=2#")
	f.Fuzz(func(t *testing.T, id, file, q string) {
		if utf8.ValidString(id) && utf8.ValidString(file) && utf8.ValidString(q) {
			checkRoute(t, id, file, q)
		}
	})
}

func TestSchemaFollowsTheFormat(t *testing.T) {
	for pointer, want := range map[string]string{
		"/properties/site/required": `["name","base_url"]`,
		"/properties/operations/items/properties/query/additionalProperties/properties/type/enum": `["string","int","float","bool","json","any"]`,
	} {
		if got, _ := jsontree.Find(spec.Schema(), pointer); jsontree.Text(got) != want {
			t.Errorf("%s is %s, want %s", pointer, jsontree.Text(got), want)
		}
	}
}

func TestHowRecordsSayThatABoxIsTicked(t *testing.T) {
	for said, want := range map[string]bool{"Y": true, "1": true, "featured": true, "N": false, "0": false, "": false} {
		if got := spec.IsTicked(jsontree.String(said)); got != want {
			t.Errorf("%q: got %t", said, got)
		}
	}
}
