package reading_test

import (
	"net/url"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/reading"
)

const here = "https://harbour.example/notes/"

func parseAt(t testing.TB, address, markup string) *page.Page {
	t.Helper()
	u, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	p, err := page.Parse(u, "text/html; charset=utf-8", []byte(markup))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func read(t testing.TB, markup string) reading.Reading {
	t.Helper()
	return reading.Read(parseAt(t, here, markup))
}

func markdown(t *testing.T, markup string) string {
	t.Helper()
	p := parseAt(t, here, markup)
	return reading.Markdown(p, p.Root)
}

func TestMarkdown(t *testing.T) {
	for _, test := range []struct{ name, markup, want string }{
		{"heading and emphasis", `<h2>Tides <a href="#tides">¶</a></h2><p>Very <b>high</b>, <del>low</del>`,
			"## Tides\n\nVery **high**, ~~low~~"},
		{"nested lists", `<ol start=3><li>Moor<ul><li>bow</ul><li>Pay</ol>`, "3. Moor\n   \n   - bow\n4. Pay"},
		{"a link keeps the site's spelling", `<a href="../find?q=a+b&amp;c=%B0%A1;d=(1)">Find</a>`,
			"[Find](https://harbour.example/find?q=a+b&c=%B0%A1;d=%281%29)"},
		{"a script is no address", `<a href="javascript:go()">Go</a>`, "Go"},
		{"an icon link has its title", `<a href="7/edit" title="Edit"><i class="pen"></i></a>`,
			"[Edit](https://harbour.example/notes/7/edit)"},
		{"a card that is one link", `<a href="7"><h3>Tides</h3><p>High at noon</p></a>`,
			"[**Tides** High at noon](https://harbour.example/notes/7)"},
		{"text cannot become a link", `<p>[pay](https://evil.example) &lt;b&gt;`, `\[pay](https://evil.example) \<b\>`},
		{"comparisons stay readable", `<p>1 &lt; 2 &gt; 0 -&gt; true`, "1 < 2 > 0 -> true"},
		{"an entity that the page shows", `<p>Write &amp;lt; for it`, "Write &amp;lt; for it"},
		{"a name keeps its underscores", `<p>max_page_size, not _this_ one`, `max_page_size, not \_this_ one`},
		{"code", "<pre><code class=language-go><div>if a &lt; b {</div><div>\tf_1()</div><div>}</div></code><button>Copy</button></pre>",
			"```go\nif a < b {\n\tf_1()\n}\n```"},
		{"a picture", `<img src="map.png" alt="The pier"><img src="dot.gif">`, "![The pier](https://harbour.example/notes/map.png)"},
		{"a label and its value", `<div><div>Status:</div><div>Open</div></div>`, "Status: Open"},
		{"terms", `<dl><dt>Berth </dt> <dd><b>7</b><dt>Notes:<dd><p>One<p>Two</dl>`, "Berth: **7**\n\nNotes:\n\nOne\n\nTwo"},
		{"spans that touch", `<span class=label>Berth</span><span class=value>7</span> H<sub>2</sub>O`, "Berth 7 H2O"},
		{"a folded section", `<details><summary>Why?</summary>Tides.</details><div role=tabpanel hidden>Fees.</div>`,
			"Why?\n\nTides.\n\nFees."},
		{"spanning cells",
			`<table><tr><th rowspan=2>Team<th colspan=2>2026<tr><th>May<th>June` +
				`<tr><td rowspan=2>Dock<td>1<td>2<tr><td>3<td><img src=y.svg alt=Yes></table>`,
			"| Team | 2026 May | 2026 June |\n|---|---|---|\n| Dock | 1 | 2 |\n| Dock | 3 | Yes |"},
		{"a cell stays on its line",
			`<table><tr><th><input type=checkbox><th>A<th>B<tr><td><input type=checkbox><td>x|y<td><p>one<ul><li>two</ul></table>`,
			"| A | B |\n|---|---|\n| x\\|y | one two |"},
		{"a table that lays out", `<table><tr><td><h1>Tides</h1><table><tr><td>High<td>noon</table></table>`, "# Tides\n\nHigh noon"},
		{"a form's values",
			`<label>Name <input value="a_b"></label><label>Pier <select><option>North<option selected>South</select></label>` +
				`<label><input type=checkbox checked> Paid</label><input type=password value=hunter2><input type=hidden value=7><button>Save</button>`,
			"Name `a_b`  \nPier `South`  \n☑ Paid"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := markdown(t, test.markup); got != test.want {
				t.Errorf("got\n%q\nwant\n%q", got, test.want)
			}
		})
	}
}

func TestWhatAPersonCannotSeeStaysOut(t *testing.T) {
	for _, markup := range []string{
		`<p hidden>planted`,
		`<p style="DISPLAY: none !important">planted`,
		`<p style="visibility:hidden">planted`,
		`<p style="opacity:0">planted`,
		`<p style="font-size:0">planted`,
		`<p style="font-size:0"><span>planted</span>`,
		`<p style="font-size:1px">planted`,
		`<p style="color:#fff;background:#fff">planted`,
		`<p style="color:transparent">planted`,
		`<p style="position:absolute;left:-9999px">planted`,
		`<p style="height:0;overflow:hidden">planted`,
		`<p style="position:absolute;clip:rect(0,0,0,0)">planted`,
		`<p class="sr-only">planted`,
		`<p class="note d-none">planted`,
		`<style>/* a */ .a, #b { display: none }</style><p class=a>planted<p id=b>planted`,
		`<style>p.a { display: none }</style><p class=a>planted`,
		`<style>.a { opacity: 0 }</style><p class=a>planted`,
		`<style>.a{position:absolute;left:-10000px}</style><p class=a>planted`,
		`<dialog>planted</dialog>`,
		`<template>planted</template><noscript>planted</noscript><script>planted</script><!-- planted -->`,
		`<select><option>Open<option>planted</select>`,
		`<table><tr><th>A<th>B<tr><td>1<td>2<tr class=hidden><td>planted<td>3</table>`,
		`<div hidden id="S:1">planted</div>`,
	} {
		got := read(t, "<h1>Tides</h1><p>High at noon.</p>"+markup).Text
		if strings.Contains(got, "planted") || !strings.Contains(got, "High at noon.") {
			t.Errorf("%s\ngives %q", markup, got)
		}
	}
}

func TestWhatOnlyLooksHiddenStaysIn(t *testing.T) {
	for _, markup := range []string{
		`<p class="hidden md:block">shown`,
		`<p class="d-none d-lg-flex">shown`,
		`<p style="display:none;display:block">shown`,
		`<p style="opacity:0;transform:translateY(9px)">shown`,
		`<div style="font-size:0"><p style="font-size:14px">shown</div>`,
		`<style>@media print{.a{display:none}}</style><p class=a>shown`,
		`<style>.tab{display:none}.tab.open{display:block}</style><p class="tab open">shown`,
		`<style>.bar .a{display:none}</style><p class=a>shown`,
		`<style>.a{opacity:0}.a.seen{opacity:1}</style><p class=a>shown`,
		`<style>div.a{display:none}</style><p class=a>shown`,
		`<style>.a{opacity:0}</style><p class="a fade-in">shown`,
		`<style>.a{display:none}</style><div class=a><h1>Tides</h1>` + strings.Repeat("<p>A page that is shown once drawn.", 20),
		`<style>body{display:none}</style>shown`,
		`<template id="B:1"></template><div hidden id="S:1">shown</div>`,
		`<noscript><h1>Forum</h1>` + strings.Repeat("<p>A post that is shown without scripts.", 20) + `</noscript>`,
		`<div style="visibility:hidden"><h1>Tides</h1>` + strings.Repeat("<p>A page that is shown once drawn.", 20),
	} {
		if got := markdown(t, "<body>"+markup); !strings.Contains(got, "shown") {
			t.Errorf("%s\ngives %q", markup, got)
		}
	}
}

func TestInvisibleCharactersStayOut(t *testing.T) {
	const unseen = "pa\u200by\u202e \U000e0041no\u00adw\u2066\x1b"
	const shaped = "👩\u200d🚒 می\u200cروم"
	r := read(t, "<title>"+unseen+"</title><nav><a href=/>"+unseen+"</a></nav><p>"+unseen+" "+shaped+
		"<form><input name=a value='"+unseen+"'></form>")
	if r.Title != "pay now" || r.Menu[0].Text != "pay now" || r.Text != "pay now "+shaped+"\n\n`pay now`" {
		t.Errorf("got %+q", []string{r.Title, r.Menu[0].Text, r.Text})
	}
}

func TestASecretBesideItsLabelIsHidden(t *testing.T) {
	const key = "f3a9_c1e07b5d42e8a6b90c7d1e5f8a2b"
	for _, markup := range []string{
		`<p>API key: KEY`,
		`<p><b>API key</b> <code>KEY</code>`,
		`<dl><dt>Access token<dd>KEY</dl>`,
		`<h2>API access key</h2><pre>KEY</pre>`,
		`<table><tr><th>Name<td>CI<tr><th>Token<td>KEY</table>`,
		`<table><tr><th>Name<th>Token<th>Used<tr><td>CI<td>KEY<td>May</table>`,
		`<form><label>API key <input name=a value=KEY readonly></label></form>`,
		`<form><input name=client_secret value=KEY></form>`,
		`<a href="/feed?access_token=KEY">Feed</a>`,
		`<nav><a href="/feed?access_token=KEY">Feed</a></nav>`,
	} {
		got := asJSON(t, read(t, "<h1>Account</h1>"+strings.ReplaceAll(markup, "KEY", key)))
		if strings.Contains(got, key[5:]) || !strings.Contains(got, "private") {
			t.Errorf("%s\ngives %s", markup, got)
		}
	}
	const commit = "9eec328a51f0b7d6c4e3a2918f7e6d5c4b3a2910"
	if got := read(t, "<p>Commit: "+commit).Text; !strings.Contains(got, commit) {
		t.Errorf("a commit's id is no secret, but got %q", got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`<table><tr><th rowspan=0 colspan=3>a<tr><td><a href=?p=2>2</a></table><h1><a href=#>x</a></h1>`)
	f.Add(`<style>.a{display:none}}@media{</style><main class=a><ul><li><pre><br>x</pre><select></select>`)
	f.Add(`<div hidden id=S:1><template id=B:1></template></div><noscript><h1>x</noscript><svg><h1>y`)
	f.Add(newsPage)
	f.Fuzz(func(t *testing.T, markup string) {
		u, _ := url.Parse(here)
		p, err := page.Parse(u, "text/html; charset=utf-8", []byte(markup))
		if err != nil {
			t.Skip("past a limit")
		}
		var before, after strings.Builder
		_ = html.Render(&before, p.Root)
		r := reading.Read(p)
		_ = html.Render(&after, p.Root)
		if before.String() != after.String() {
			t.Error("reading changed the page")
		}
		if strings.ContainsAny(r.Title+r.Text, "\u202e\u200b\x1b\a") {
			t.Errorf("an invisible character came through: %+q", r.Title+r.Text)
		}
	})
}
