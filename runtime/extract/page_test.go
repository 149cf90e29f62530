package extract_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
)

func TestPage(t *testing.T) {
	const link = `link: {selector: a, attribute: href, absolute_url: true}`
	for _, c := range []struct{ name, response, body, want string }{
		{"checks alone", `required_html_fields: [{selector: h1}, {selector: input}]`, `<title> A  b</title><h1>x</h1><input>`, `{"title":"A b"}`},
		{"an empty shell", `required_html_fields: [{selector: "#app"}]`, `<div id=app><div></div></div>`, `response_mismatch: #app`},
		{"cells stay apart", `html: {items: tr}`, `<table><tr><td>2026-11-01<td>30<br>a<b>b</b>`, `{"items":[{"text":"2026-11-01 30 ab"}]}`},
		{"hidden text", `html: {items: p}`, `<p>a&nbsp; b<script>x</script><i hidden>x</i><i style="display: none">x</i>`, `{"items":[{"text":"a b"}]}`},
		{
			"links", `html: {items: li, fields: {` + link + `}}`, `<base href=/x/><li><a href=" 7?a=b c">a</a><li><a href="javascript:go()">b</a>`,
			`{"items":[{"link":"https://example.com/x/7?a=b%20c"},{"link":null}]}`,
		},
		{
			"two rows", `html: {items: dt, fields: {a: {}, b: {selector: i, sibling: 1, list: true}}}`, `<dt>1</dt> <dd><i>x</i><i>y</i><dt>2`,
			`{"items":[{"a":"1","b":["x","y"]},{"a":"2","b":null}]}`,
		},
		{"page and records", `html: {items: li, page: {name: {selector: h1}}}`, `<h1>T</h1><li>a`, `{"name":"T","items":[{"text":"a"}]}`},
		{"page alone", `html: {page: {name: {selector: h1, required: true}}}`, `<h1>T</h1>`, `{"name":"T"}`},
		{"the page as a record", `html: {fields: {name: {selector: h1}}}`, `<h1>T</h1>`, `{"items":[{"name":"T"}]}`},
		{"required", `html: {items: li, fields: {a: {selector: b, required: true}}}`, `<li><b>a</b><li>SITEWORDS`, `response_mismatch: record 2`},
		{"a skeleton", `html: {items: li, fields: {a: {required: true}}}`, `<li><li>`, `response_mismatch: is empty`},
		{"a row of tools", `html: {items: tr, fields: {a: {column: 1}, b: {column: 2}}}`, `<table><tr><td><input><td><tr><td>x<td>`, `{"items":[{"a":"x","b":""}]}`},
		{"no records", `html: {items: li}`, `<p>SITEWORDS`, `response_mismatch: "li"`},
		{"marked empty", `required_html_fields: [{selector: ul}], html: {items: li, empty: .none}`, `<p class=none>`, `{"items":[]}`},
		{
			"a cell from the row above", `html: {items: tr, fields: {a: {column: 1}, b: {column: 2}, c: {column: 3}}}`,
			`<table><tr><td rowspan=2>1<td>2<td>3<tr><td colspan=2>4<tr><td>5`,
			`{"items":[{"a":"1","b":"2","c":"3"},{"a":"1","b":"4","c":"4"},{"a":"5","b":null,"c":null}]}`,
		},
		{
			"an image stands for a value", `html: {items: p}`, `<p><img alt=True><p><img alt=pin>a<p><i title=Locked></i>`,
			`{"items":[{"text":"True"},{"text":"a"},{"text":"Locked"}]}`,
		},
		{
			"labelled values", `html: {page: {a: {selector: dt, label: Date}, b: {selector: b, label: By}, c: {selector: b, label: To}}}`,
			`<dl><dt>Due date<dd>1<dt>Date:<dd>2<dd>3<dt>Else<dd>4</dl><p><b>To:</b> <b>By</b>: <a>Mina</a> P.<br>More`,
			`{"a":"2 3","b":"Mina P.","c":""}`,
		},
		{
			"the other labels", `html: {page: {a: {selector: dt, label: date}, b: {selector: dt, label: "*"}, c: {selector: th, label: "*"}}}`,
			`<dl><dt>Date:<dd>2<dt>Phone:<dd>3<dt>Fax<dd><dt>Passwort<dd>tide<dt>Recovery code<dd>12<dt>Phone<dd>4</dl>`, `{"a":"2","b":{"Phone":"3"}}`,
		},
		{
			"a secret beside its label", `html: {page: {a: {selector: dt, label: API key}}}`,
			`<dl><dt>API key<dd>9f8e7d6c5b4a39281706f5e4d3c2b1a0`, `{"a":"[private]"}`,
		},
		{
			"Markdown", `html: {page: {a: {selector: div, markdown: true}}}`, `<div><h2>A</h2><p>See <a href=/b>b</a><ul><li>c</div>`,
			`{"a":"## A\n\nSee [b](https://example.com/b)\n\n- c"}`,
		},
		{
			"a form's values",
			`html: {page: {a: {selector: form, control: a}, b: {selector: form, control: b}, c: {selector: form, control: c},
				h: {selector: form, control: h}, p: {selector: form, control: p}}}`,
			`<form><select name=a><option value=1>One<option value=2 selected>Two</select><input type=checkbox name=b>
				<textarea name=c>x</textarea><input type=hidden name=h value=1><input type=password name=p value=1></form>`,
			`{"a":"Two","b":false,"c":"x","h":null,"p":null}`,
		},
		{
			"further lists", `html: {page: {a: {selector: h1}}, lists: [{name: notes, items: li}, {name: files, items: dd}]}`,
			`<h1>T</h1><li>a`, `{"a":"T","notes":[{"text":"a"}],"files":[]}`,
		},
		{
			"part of a link's path", `html: {items: a, fields: {id: {attribute: href, part: "/n/{id}.html"}}}`,
			`<a href="/n/a%20b.html?x=1"></a><a href=/other/7.html></a>`, `{"items":[{"id":"a b"},{"id":null}]}`,
		},
		{
			"a part with slashes", `html: {items: a, fields: {id: {attribute: href, part: "/w/{id}/", slashes: true}}}`,
			`<a href=/w/Sales/></a><a href=/w/Sales/Training/></a><a href=/w/></a>`, `{"items":[{"id":"Sales"},{"id":"Sales/Training"},{"id":null}]}`,
		},
		{
			"part of a link's query", `html: {items: a, fields: {id: {attribute: href, part: "/v.do?no={id}"}}}`,
			`<a href="/v.do;jsessionid=A1?x=1&no=7"></a><a href=/w.do?no=8></a>`, `{"items":[{"id":"7"},{"id":null}]}`,
		},
		{"counted as none", `html: {items: li, total: p}`, `<p>0 notices`, `{"items":[]}`},
		{"counted, but missing", `html: {items: li, total: p}`, `<p>10 notices`, `response_mismatch: "li"`},
		{"unclosed fonts", `html: {items: li}`, strings.Repeat("<FONT size=2>", 600) + "<li>a<li>b", `{"items":[{"text":"a"},{"text":"b"}]}`},
		{"deep", `html: {items: li}`, strings.Repeat("<div>", 600), `too_large: 512`},
		{"wide", `html: {items: li}`, strings.Repeat("<p>x", page.MaxNodes/2+1), `too_large: elements`},
		{"records in records", `html: {items: div}`, strings.Repeat("<div>", 500) + strings.Repeat("x", 1<<17), `too_large: too long`},
	} {
		t.Run(c.name, func(t *testing.T) {
			expect(t, c.want)(answer(htmlType, c.body).Data(want(t, `{format: html, `+c.response+`}`)))
		})
	}
	expect(t, "response_mismatch: not an HTML page")(answer(jsonType, "<li>").Data(want(t, `{format: html, html: {items: li}}`)))
}

func TestUnclosedTagsAreNotCopiedWithoutEnd(t *testing.T) {
	var source strings.Builder
	for i := range 400 {
		fmt.Fprintf(&source, "<b id=%d>", i)
	}
	parsed, err := answer(htmlType, "<p>"+source.String()+strings.Repeat("<p>x", 5000)).Page()
	if err != nil {
		t.Fatal(err)
	}
	nodes := 0
	for range parsed.Root.Descendants() {
		nodes++
	}
	if nodes > 11000 || strings.Count(page.Text(parsed.Root), "x") != 5000 {
		t.Errorf("the page has %d nodes", nodes)
	}
}

func TestEmptyList(t *testing.T) {
	for _, c := range []struct {
		checks, body      string
		filtered, guessed bool
		want              string
	}{
		{`[{selector: ul}]`, `<ul></ul>`, true, false, `{"items":[]}`},
		{`[{selector: ul}]`, `<ul></ul>`, false, false, `response_mismatch: li`},
		{`[{selector: ul}]`, `<form></form>`, true, false, `response_mismatch: li`},
		{`[{selector: ul}]`, `<p>No matching notices were found.`, true, false, `{"items":[]}`},
		{`[{selector: ul}]`, `<p>No matching notices were found.`, false, false, `response_mismatch: li`},
		{`[]`, `<ul></ul>`, true, false, `response_mismatch: li`},
		{`[{selector: ul}]`, `<p>The end`, false, true, `{"items":[]}`},
	} {
		w := want(t, `{format: html, required_html_fields: `+c.checks+`, html: {items: li}}`)
		w.Filtered, w.MayBeEmpty = c.filtered, c.guessed
		expect(t, c.want)(answer(htmlType, c.body).Data(w))
	}
}

func TestCharsets(t *testing.T) {
	for charset, word := range map[string]string{"euc-kr": "회의록", "shift_jis": "議事録", "windows-1251": "Протокол"} {
		body, items := encoded(t, charset, word), `{"items":[{"text":"`+word+`"}]}`
		w := want(t, `{format: html, html: {items: p}}`)
		expect(t, items)(answer("text/html; charset="+charset, "<p>"+body).Data(w))
		expect(t, items)(answer("text/html", "<meta charset="+charset+"><p>"+body).Data(w))
		expect(t, `"`+word+`"`)(answer("text/csv; charset="+charset, body).Data(want(t, `{format: text}`)))
		expect(t, `"`+word+`"`)(answer("application/json; charset="+charset, `"`+body+`"`).Data(want(t, `{format: json}`)))

		w, feed := want(t, `{format: xml}`), "<feed><title>"+body+"</title></feed>"
		expect(t, `{"title":"`+word+`","items":[]}`)(answer("text/xml", `<?xml version="1.0" encoding="`+charset+`"?>`+feed).Data(w))
		expect(t, `{"title":"`+word+`","items":[]}`)(answer("text/xml; charset="+charset, feed).Data(w))
	}
}

func TestXML(t *testing.T) {
	const one = `{"title":"News","items":[{"title":"A & B","link":"https://example.com/1","published_at":"2026-11-01T00:00:00Z","summary":"x y"}]}`
	for _, c := range []struct{ name, body, want string }{
		{"rss", "\ufeff" + `<rss><channel><title>News</title><item><title>A &amp; B</title><atom:link rel="self" href="/x"/><link>/1</link><m:title/>
			<pubDate>Sun, 01 Nov 2026 09:00:00 +0900</pubDate><description><![CDATA[<p>x</p><p>y]]></description></item></channel></rss>`, one},
		{"atom", `<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title><entry><title type="html">A &amp;amp; B</title><link rel="edit" href="/x"/>
			<link href="/1"/><updated>2026-11-01T00:00:00Z</updated><content type="xhtml"><div>x<br/>y</div></content></entry></feed>`, one},
		{"rss 1.0", `<rdf:RDF><channel><title>News</title></channel><item><title>A &amp; B</title><link>/1</link>
			<dc:date>2026-11-01T00:00:00Z</dc:date><description>x&nbsp;y</description></item></rdf:RDF>`, one},
		{"a bare ampersand", `<rss><channel><title>News</title><item><title>A & B</title><link>/1</link>
			<pubDate>2026-11-01T00:00:00Z</pubDate><description>x y</description></item></channel></rss>`, one},
		{"stray characters", "\n\x00" + `<?xml version="1.0"?><rss><channel><title>Ne` + "\x0b" + `ws</title><item><title>A &#38; B&#1;</title>
			<link>/1</link><pubDate>2026-11-01T00:00:00Z</pubDate><description><p>x<br>y</description><x>1 < 2 &nope;</x></item>
			</channel></rss><script>a && b</script>`, one},
		{"xml:base", `<feed xml:base="https://example.com/a/b/"><title>News</title><entry xml:base="../"><title>A &amp; B</title>
			<link href="../1"/><updated>2026-11-01T00:00:00Z</updated><summary>x y</summary></entry></feed>`, one},
		{"titles that never end", "<rss>" + strings.Repeat("<title>& ", 200) + strings.Repeat("<!--& ", 1e4), `response_mismatch: not well-formed`},
		{"a feed that is cut short", `<rss><channel><item><title>A & B</title></item><item>`, `response_mismatch: not well-formed`},
		{"other", `<a>é</a>`, `"<a>é</a>"`},
		{"broken", `<a>SITEWORDS</b>`, `response_mismatch: not well-formed`},
		{"plain text", `SITEWORDS`, `response_mismatch: not well-formed`},
		{"a page", `<html><body/></html>`, `response_mismatch: web page`},
		{"entities are not expanded", `<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>`, `response_mismatch: not well-formed`},
		{"deep", strings.Repeat("<a>", 1e5), `too_large: nests`},
	} {
		t.Run(c.name, func(t *testing.T) { expect(t, c.want)(answer("text/xml", c.body).Data(want(t, `{format: xml}`))) })
	}
}

// Mending a feed's stray characters never loses an item that it had.
func FuzzFeed(f *testing.F) {
	f.Add("R&D <b> &#1; &nbsp; \x0b")
	f.Fuzz(func(t *testing.T, title string) {
		body := `<rss><channel><item><title>` + title + `</title></item><item><title>Last</title></item></channel></rss>`
		data, err := answer("text/xml", body).Data(want(t, `{format: xml}`))
		if last, _ := jsontree.Find(data, "/items/1/title"); !strings.Contains(title, "<") && jsontree.Text(last) != "Last" {
			t.Errorf("%q gives %s, %v", title, jsontree.Text(data), err)
		}
	})
}

func TestEmbedded(t *testing.T) {
	bomb := "["
	for i := range 40 {
		bomb += fmt.Sprintf("[%d,%d],", i+1, i+1)
	}
	const linked = `<script type="application/ld+json">{"a":1}</script>`
	for _, c := range []struct{ name, body, want string }{
		{"data", `<script id=data type="application/json">{"a":1}</script>`, `{"a":1}`},
		{"__X", `<script>window.__X = {}; if (a == b) window["__X"]={"a":"};"}; go()</script>`, `{"a":"};"}`},
		{"window.__X", `<script>window.__X=JSON.parse('{"a":"it\'s \\"\x41\\""}')</script>`, `{"a":"it's \"A\""}`},
		{"__X", `<script>var __X = {a: undefined, /* c */ 'b': [!0, -.5,], 3: "\u00e9", default: {},}</script>`, `{"a":null,"b":[true,-0.5],"3":"é","default":{}}`},
		{"__X", `<script>window.__X = {a: SITEWORDS()}</script>`, `response_mismatch: __X`},
		{"__X", linked, `response_mismatch: __X`},
		{"__X", `<script>window.__X = ` + strings.Repeat("[", 300) + `</script>`, `too_large: nests`},
		{"ld+json", linked, `{"a":1}`},
		{"ld+json", linked + linked, `[{"a":1},{"a":1}]`},
		{"auto", linked + `<script>window.__A = [1]; window.__INITIAL_STATE__ = [2]</script><script id=__NEXT_DATA__>[3]</script>`, `[3]`},
		{"auto", linked + `<script>window.__A = [1]</script>`, `[1]`},
		{
			"auto", `<script>window.__APOLLO_STATE__ = {"P:1":{"__typename":"P","by":{"__ref":"U:1"}},"U:1":{"__typename":"U"}}</script>`,
			`{"P":[{"__typename":"P","by":{"__typename":"U"}}],"U":[{"__typename":"U"}]}`,
		},
		{
			"auto", `<script id=__NUXT_DATA__>[["Reactive",1],{"rows":2,"self":1,"gone":-1},[3],{"id":4,"at":5},7,["Date","2026"]]</script>`,
			`{"rows":[{"id":7,"at":"2026"}],"self":null,"gone":null}`,
		},
		{"auto", `<script id=__NUXT_DATA__>` + bomb + `1]</script>`, `too_large: refers to itself`},
	} {
		expect(t, c.want)(answer(htmlType, c.body).Data(want(t, `{format: html, ssr_json: "`+c.name+`"}`)))
	}
}

func FuzzAnswer(f *testing.F) {
	for _, seed := range []string{
		`<li><a href=/1>a</a><font><b>`, `<rss><channel><item><title>a</title></item></channel></rss>`, `</a>; rel="next", </b>; t="\""`,
		`<script>window.__X = {a: 'b\x41', c: [!0,],}</script>`, `<script id=__NUXT_DATA__>[["Set",1],{"a":0}]</script>`, `{"a":[{"b":1}]}`,
	} {
		f.Add(seed)
	}
	wants := []extract.Want{
		want(f, `{}`, `{b: {path: a.b, type: int, decode: html}}`),
		want(f, `{format: xml}`),
		want(f, `{format: html, ssr_json: auto}`),
		want(f, `{format: html, html: {items: li, fields: {a: {selector: a, attribute: href, absolute_url: true}}}}`),
	}
	f.Fuzz(func(t *testing.T, body string) {
		a := answer(htmlType, body, "Link", body)
		a.Links()
		for _, w := range wants {
			data, _ := a.Data(w)
			if _, err := jsontree.Parse(jsontree.Encode(data)); err != nil && !strings.Contains(err.Error(), "nests") {
				t.Errorf("the data is not JSON: %v", err)
			}
		}
	})
}

func BenchmarkPage(b *testing.B) {
	w := want(b, `{format: html, html: {items: tbody > tr, fields: {id: {selector: td.id}, title: {selector: td a, required: true},
    link: {selector: td a, attribute: href, absolute_url: true}, by: {selector: "> td:nth-child(3)"}}}}`)
	for _, rows := range []int{30, 300, 3000} {
		body := "<table>" + strings.Repeat(`<tr><td class=id>7<td><a href="/notices/7">Harbour note</a><td>mina`, rows)
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			for b.Loop() {
				if _, err := answer(htmlType, body).Data(w); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
