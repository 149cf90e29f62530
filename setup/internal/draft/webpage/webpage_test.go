package webpage_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

const origin = "https://example.com"

func answer(address, body string, header ...string) *extract.Answer {
	u, _ := url.Parse(origin + address)
	h := http.Header{"Content-Type": {"text/html; charset=utf-8"}}
	for i := 0; i < len(header); i += 2 {
		h.Set(header[i], header[i+1])
	}
	return extract.New(u, h, []byte(body))
}

// site puts content in a page whose menus have more links than any list here.
func site(address, content string) *extract.Answer {
	return answer(address, `<title>Notices - Harbour Office</title><div id=top><a href=/>Harbour Office</a><ul class=mega-menu>`+
		repeat(1, 80, `<li><a href=/department/#>Department of the harbour number #</a>`)+`</ul></div><div id=content>`+content+
		`</div><div class=sidebar><h3>Popular</h3><ul>`+repeat(1, 8, `<li><a href=/popular/#>What everybody is reading this week, part #</a>`)+
		`</ul></div><footer>`+repeat(1, 4, `<div><h4>About us #</h4><p>The harbour office has served ships since long ago.</div>`)+`</footer>`)
}

// repeat writes template count times, with # counting up from first.
func repeat(first, count int, template string) string {
	var b strings.Builder
	for i := range count {
		b.WriteString(strings.ReplaceAll(template, "#", strconv.Itoa(first+i)))
	}
	return b.String()
}

type drafter func([]*extract.Answer, draft.Options) (*draft.Draft, error)

func draftPages(pages []*extract.Answer, opts draft.Options) (*draft.Draft, error) {
	return webpage.Draft(pages, opts)
}

// finish returns a valid draft, and its YAML followed by its notes.
func finish(t testing.TB, from drafter, pages ...*extract.Answer) (*spec.Spec, string) {
	t.Helper()
	d, err := from(pages, draft.Options{})
	if err != nil {
		t.Fatal(err)
	}
	yaml, err := d.Finish()
	if err != nil {
		t.Fatal(err)
	}
	return d.Spec, string(yaml) + strings.Join(d.Notes, "\n")
}

func call(t testing.TB, s *spec.Spec, action string, a *extract.Answer) jsontree.Value {
	t.Helper()
	op := s.Operation(action)
	if op == nil {
		t.Fatalf("there is no %s among %v", action, s.OperationNames())
		return nil
	}
	data, err := a.Data(extract.Want{Response: op.Response, Model: s.Model(op.Model)})
	if err != nil {
		t.Fatalf("%v\n%s", err, op.YAML())
	}
	return data
}

// request returns what an action sends for arguments given as JSON.
func request(t *testing.T, s *spec.Spec, action, arguments string) string {
	t.Helper()
	op := s.Operation(action)
	if op == nil {
		t.Fatalf("there is no %s among %v", action, s.OperationNames())
	}
	var given jsontree.Object
	if err := given.UnmarshalJSON([]byte(arguments)); err != nil {
		t.Fatal(err)
	}
	given, err := op.Bind(given)
	if err != nil {
		t.Fatalf("%v\n%s", err, op.YAML())
	}
	req, err := s.Render(spec.Values{Op: op, Given: given, Step: func(string) string { return "FRESH" }})
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(req.Method + " " + req.URL.RequestURI() + " " + string(req.Body))
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// contains checks that text has each of parts, and none that starts with "!".
func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if unwanted, not := strings.CutPrefix(part, "!"); strings.Contains(text, unwanted) == not {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func notices(first, count int) string {
	return `<ul class=notices>` + repeat(first, count, `<li><a href=/board/#>Harbour notice number #</a> <time>2026-11-01</time>`) + `</ul>`
}

func ExampleDraft() {
	u, _ := url.Parse("https://example.com/notices")
	a := extract.New(u, http.Header{"Content-Type": {"text/html; charset=utf-8"}}, []byte(`<title>Notices</title>
		<table id=board><tr><th>Subject<th>Posted<tr><td class=subject>Lunch<td class=date>2026-11-01</table>`))
	d, _ := webpage.Draft([]*extract.Answer{a}, draft.Options{})
	fmt.Print(string(d.Spec.Operations[0].YAML()))
	// Output:
	// - name: list-notices
	//   desc: List the records of the page “Notices”
	//   method: GET
	//   path: /notices
	//   effect: read
	//   evidence: GET /notices shows 1 record
	//   response:
	//     format: html
	//     required_html_fields:
	//       - {selector: "#board"}
	//     html:
	//       items: "#board > tbody > tr:has(> td + td)"
	//       fields:
	//         subject: {selector: td.subject, required: true}
	//         posted: {selector: td.date}
}

func TestRecordPages(t *testing.T) {
	post := func(id int) *extract.Answer {
		return site("/board/"+strconv.Itoa(id), repeat(id, 1, `<article id=post-#><h1>Notice #</h1><p class=byline><a href=/u/1>Mina</a></p>
			<time datetime=2026-11-0#>November</time><dl><dt>Berth<dd>North #<dt>담당부서<dd>총무<dt>API token<dd>x</dl>
			<div class=post-body><p>The pier is closed on day #.<p>Use the other gate.</div></article>`)+notices(20, 6))
	}
	t.Run("from the list alone", func(t *testing.T) {
		s, _ := finish(t, draftPages, site("/board", notices(1, 5)))
		equal(t, request(t, s, "get-post", `{"id":42}`), "GET /board/42")
		contains(t, jsontree.Text(call(t, s, "get-post", post(4))), "The pier is closed", "!Department")
	})
	t.Run("with one of its records", func(t *testing.T) {
		s, text := finish(t, draftPages, site("/board", notices(1, 5)), post(3))
		equal(t, fmt.Sprint(s.OperationNames(), s.Operations[1].RequiredInputs()), "[list-board get-post] [id]")
		equal(t, jsontree.Text(call(t, s, "get-post", post(4))), `{"headline":"Notice 4","berth":"North 4","department":"총무",`+
			`"published_at":"2026-11-04","author":"Mina","body":"The pier is closed on day 4.\n\nUse the other gate."}`)
		contains(t, text, "Left out the field api_token")
	})
	t.Run("a record alone", func(t *testing.T) {
		s, _ := finish(t, draftPages, post(3))
		equal(t, request(t, s, "get-post", `{}`)+", "+request(t, s, "get-post", `{"id":9}`), "GET /board/3, GET /board/9")
	})
	for link, want := range map[string]string{
		`/bbs/board.php?bo_table=memo&wr_id=#&page=1`: "GET /bbs/board.php?bo_table=memo&wr_id=42",
		`/memos/#.html`:                    "GET /memos/42.html",
		`/memos/#/about-#-day`:             "GET /memos/42",
		`/memo/view.do;jsessionid=A1?no=#`: "GET /memo/view.do?no=42",
	} {
		s, _ := finish(t, draftPages, site("/list", `<ul>`+repeat(1, 5, `<li><a href="`+link+`">Harbour notice number #</a> 2026-11-01`)+`</ul>`))
		equal(t, request(t, s, "get-memo", `{"id":42}`), want)
	}
}

func TestEmbeddedData(t *testing.T) {
	posts := repeat(1, 3, `{"__typename":"P","views":9,"node":{"title":"Harbour notice #"},"id":#,"author":{"name":"Mina"},"csrf":"x"},`)
	a := answer("/", `<title>App</title><div id=root></div><script id=__NEXT_DATA__ type=application/json>{"props":{"menu":[`+
		repeat(1, 30, `{"title":"Department number #","url":"/d/#"},`)+`{}],"posts":[`+strings.TrimSuffix(posts, ",")+`]}}</script>`)
	s, text := finish(t, draftPages, a)
	first, _ := jsontree.Find(call(t, s, "list-posts", a), "/0")
	equal(t, jsontree.Text(first), `{"id":1,"title":"Harbour notice 1","author_name":"Mina","views":9}`)
	contains(t, text, "ssr_json: __NEXT_DATA__", "extract_pointer: /props/posts")

	// What a script tracks or suggests is not the list that the page shows.
	a = answer("/board", `<title>Board</title>`+notices(1, 3)+`<script id=data type=application/json>{"suggested":[`+
		repeat(1, 40, `{"id":#,"title":"What everybody is reading this week, part #","url":"/popular/#"},`)+`{}]}</script>`)
	s, _ = finish(t, draftPages, a)
	contains(t, jsontree.Text(call(t, s, "list-board", a)), "Harbour notice number 3", "!everybody")

	a = answer("/shop", `<title>Shop</title><script type=application/ld+json>{"@type":"BreadcrumbList","itemListElement":[`+
		repeat(1, 9, `{"name":"Department number #","item":"/d/#"},`)+`{}]}</script><script type=application/ld+json>{"@type":"ItemList","itemListElement":[`+
		repeat(1, 3, `{"position":#,"item":{"name":"Rope #","url":"/p/#"}},`)+`]}</script>`)
	s, _ = finish(t, draftPages, a)
	contains(t, jsontree.Text(call(t, s, "list-shop", a)), `{"name":"Rope 2","url":"/p/2","position":2}`)
}

func TestOtherAnswers(t *testing.T) {
	for _, c := range []struct {
		page *extract.Answer
		want []string
	}{
		{answer("/api/notices", `{"items":[{"id":1}]}`, "Content-Type", "application/json"), []string{"name: list-notices", "/items/0/id"}},
		{answer("/feed.xml", `<rss><channel/></rss>`, "Content-Type", "application/rss+xml"), []string{"name: get-feed", "format: xml"}},
		{answer("/tides.csv", "a,b", "Content-Type", "text/csv"), []string{"name: get-tides", "format: text"}},
		{answer("/", `<title>App</title><script src=/a.js></script>`), []string{"{selector: title}", "itda record"}},
		{site("/about", ""), []string{"{selector: title}", "shows only a title", "!items"}},
		{site("/list?q=rope&state=open&utm_source=x&token=abc", notices(1, 5)), []string{"q: {default: rope}", "state: {const: open}", "!utm", "!abc", "Left out token"}},
	} {
		_, text := finish(t, draftPages, c.page)
		contains(t, text, c.want...)
	}
	d, _ := webpage.Draft([]*extract.Answer{answer("/deep", strings.Repeat("<div>", 600))}, draft.Options{})
	_, err := d.Finish()
	contains(t, fmt.Sprint(err), "nests more than 512")
}

func TestFeedsAndDownloads(t *testing.T) {
	s, text := finish(t, draftPages, site("/board", notices(1, 5)+`<link rel=alternate type=application/atom+xml href="/board.atom?key=0a1b2c3d4e5f6a7b8c9d">
		<p><a href=/files/7/plan.pdf>Plan</a> <a href="/fileDown.do?atchFileId=F_01&sn=1">첨부</a> <a href=/download>Download</a>
		<a href=/reports/tides.xlsx>Tides</a> <a href=https://other.example/a.pdf>Theirs</a>`))
	equal(t, fmt.Sprint(s.OperationNames()), "[list-board get-post get-feed download-file download-file-2 download-tides]")
	equal(t, request(t, s, "get-feed", `{}`), "GET /board.atom")
	equal(t, request(t, s, "download-file", `{"id":8,"name":"a.hwp"}`), "GET /files/8/a.hwp")
	equal(t, request(t, s, "download-file-2", `{"atchFileId":"F_02","sn":0}`), "GET /fileDown.do?atchFileId=F_02&sn=0")
	contains(t, text, "format: file", "!0a1b2c")
}

func TestShapesHoldNoValues(t *testing.T) {
	form := `<form method=post action=/board/31337/comments><input type=hidden name=who value=CANARY><input name=to value=CANARY placeholder=CANARY>
		<select name=folder><option>CANARY</select><textarea name=body>CANARY</textarea><button>CANARY</button></form><a href=/files/CANARY.pdf>x</a>`
	s, text := finish(t, webpage.DraftShapes,
		answer("/board?q=CANARY&who=CANARY&mode=list", `<title>CANARY</title>`+notices(31337, 5)),
		answer("/board/31337?from=CANARY", `<title>CANARY</title><h1>CANARY</h1><p>CANARY and some more words`+form))
	contains(t, text, "!CANARY", "!31337", "mode: {const: list}")
	equal(t, request(t, s, "create-board-comment", `{"id":1,"to":"a","folder":"b","body":"c"}`), "POST /board/1/comments to=a&folder=b&body=c")
}

func FuzzDraft(f *testing.F) {
	for _, layout := range layouts {
		f.Add(layout.content(1, 3))
	}
	f.Add(`<h1>A</h1><form method=post action=/7/x><input type=hidden name=csrf value=1><select name=a><option>b</select><button></button></form><a rel=next href=?page=2>2</a>`)
	f.Fuzz(draftsSoundly)
}

func TestTagSoup(t *testing.T) {
	pieces := strings.Split(`<div>|<div class=item>|</div>|<ul class=list>|<li class=post>|</ul>|<table>|<tr>|<td>|<td colspan=2>|<th>|</table>|<dl>|<dt>|<dd>|`+
		`<h1>|</h1>|<h2 class=title>|</h2>|<a href=/n/#>|<a href=?page=#>|<a href=/f/#.pdf>|<a>|</a>|</a>|<p>|<b>|<br>|<time>|<main>|<nav>|<x:y>|<span hidden>|`+
		`<form method=post action=/n/#>|<form>|<input name=a#>|<input type=hidden name=token value=#>|<button>|</form>|#|Next|2026-11-01|Harbour notice #|Harbour notice #`, "|")
	random := rand.New(rand.NewPCG(1, 2))
	some := func(count int) string {
		var b strings.Builder
		for range random.IntN(count) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		return b.String()
	}
	for range 1500 {
		draftsSoundly(t, repeat(1, 1, some(12))+repeat(1, random.IntN(7), some(16))+repeat(2, 1, some(12)))
	}
}

// draftsSoundly checks that a page gives only valid actions, the first of which reads it.
func draftsSoundly(t *testing.T, body string) {
	a := answer("/board", "<title>T</title>"+body)
	webpage.Summarize(a)
	webpage.Descriptions([]*extract.Answer{a})
	d, err := webpage.Draft([]*extract.Answer{a}, draft.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if len(d.Spec.Operations) > 0 && strings.HasPrefix(d.Spec.Operations[0].Evidence, "GET /board ") {
		first := d.Spec.Operations[0].Name
		if _, err := d.Finish(); err != nil || d.Spec.Operation(first) == nil {
			t.Fatalf("%s\nlost its read: %v", body, d.Notes)
		}
		call(t, d.Spec, first, a)
	}
}

func BenchmarkDraft(b *testing.B) {
	for _, records := range []int{30, 300, 3000} {
		content := layouts[0].content(1, records)
		b.Run(strconv.Itoa(records), func(b *testing.B) {
			for b.Loop() {
				finish(b, draftPages, site("/board", content))
			}
		})
	}
}
