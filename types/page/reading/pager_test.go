package reading_test

import (
	"strings"
	"testing"

	"github.com/itda-go/itda/types/page/reading"
)

func TestNextPage(t *testing.T) {
	const site = "https://harbour.example"
	for _, test := range []struct{ name, at, markup, want string }{
		{"a word", "/a", `<a href="/a?after=x7">Next »</a>`, "/a?after=x7"},
		{"another language", "/a", `<a href="/a/list_2.html">下一页</a>`, "/a/list_2.html"},
		{"older posts", "/a/page/2/", `<a href="/a/">Newer posts</a><a href="/a/page/3/">« Older posts</a>`, "/a/page/3/"},
		{"the head's link", "/a", `<link rel=next href="/a/page/2">`, "/a/page/2"},
		{"an icon", "/a?p=2", `<a href="?p=1"><i class="fa-chevron-left"></i></a><a href="?p=3"><i class="fa-chevron-right"></i></a>`, "/a?p=3"},
		{"an icon's title", "/a", `<a href="/a/2/25/name"><i class=fa title="Next page"></i></a>`, "/a/2/25/name"},
		{"a picture", "/a", `<a href="?start=20"><img src="/i/btn_next.gif"></a>`, "/a?start=20"},
		{"numbers alone", "/a-3.html", `<a href="/a-2.html">2</a> | <b>3</b> | <a href="/a-4.html">4</a> … <a href="/a-9.html">9</a>`, "/a-4.html"},
		{"one number, beside a box", "/a", `<input name=goto value=1><a href="?page=2&sort=name">2</a>`, "/a?page=2&sort=name"},
		{"a marked number", "/a", `<li class=active><a href="?n=0">1</a><li><a href="?n=1">2</a>`, "/a?n=1"},
		{"next skips ten pages", "/a", `<b>1</b><a href="?page=2">2</a><a href="?page=3">3</a><a href="?page=11">다음</a>`, "/a?page=2"},
		{"one arrow, not two", "/a", `<a href="?page=9">»</a><a href="?page=2">›</a>`, "/a?page=2"},
		{"a number in the file's name", "/news.html", `<a href="/news_2.html">Next</a>`, "/news_2.html"},
		{"a marked cursor", "/a", `<link rel=next href="?after=x7">`, "/a?after=x7"},
		{"unknown words and an arrow", "/a", `<a href="/a/page/2">Ukurasa unaofuata →</a>`, "/a/page/2"},
		{"load more", "/a", `<a href="/a?offset=20">Load more</a>`, "/a?offset=20"},

		{"the last page", "/a?page=2", `<a href="?page=1">1</a><b>2</b><a class=disabled href="?page=3">Next</a>`, ""},
		{"the last page, with an arrow to itself", "/a?page=2", `<a href="?page=1">1</a> 2 <a href="?page=2">»</a>`, ""},
		{"the next article", "/a/tides", `<a rel=next href="/a/winds">Winds of the north coast</a>`, ""},
		{"the next post, by number", "/?p=7", `<a rel=next href="/?p=8">Winds of the north coast</a>`, ""},
		{"the next record", "/issues/7", `<a href="/issues/8">Next »</a>`, ""},
		{"a slider", "/a", `<div class=carousel><a href="/b">Next</a></div>`, ""},
		{"read more", "/a", `<a href="/b">More</a><a href="/c">»</a>`, ""},
		{"a calendar", "/a", `<table><tr><td>1<td>2<td><a href="/2026/05/03">3</a></table>`, ""},
		{"years", "/a", `<b>2025</b> <a href="/2026">2026</a>`, ""},
		{"the pages of a listed thread", "/a", `<a href="/t/7">Rope</a> <a href="/t/7">1</a> <a href="/t/7?page=2">2</a>`, ""},
		{"another site", "/a", `<a href="https://other.example/?page=2">Next page</a>`, ""},
	} {
		got := reading.Read(parseAt(t, site+test.at, test.markup)).NextPage
		if strings.TrimPrefix(got, site) != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestANextThatRunsThePresentPagesScriptIsNone(t *testing.T) {
	for markup, goesOn := range map[string]bool{
		`<a class=current href="javascript:go(1)">1</a><a href="javascript:go(2)">2</a><a href="javascript:go(2)">Next</a>`: true,
		`<a href="javascript:go(1)">1</a><a class=current href="javascript:go(2)">2</a><a href="javascript:go(2)">Next</a>`: false,
		`<a class=current href="javascript:go(this)">1</a><a href="javascript:go(this)">2</a>`:                              true,
	} {
		if got := reading.Pager(parseAt(t, here, markup)).Next != nil; got != goesOn {
			t.Errorf("%s goes on: %t", markup, got)
		}
	}
}

func TestAPagerThatWorksByScriptHasNoAddress(t *testing.T) {
	p := parseAt(t, here, `<span>1</span> <a href="javascript:__doPostBack('grid','Page$2')">2</a>`)
	paging := reading.Pager(p)
	if paging.Next == nil || paging.Next.URL != nil || paging.Next.Text != "2" || len(paging.Numbers) != 1 {
		t.Errorf("got %+v", paging)
	}
	if got := reading.Read(p).NextPage; got != "" {
		t.Errorf("the next page is %q", got)
	}
}
