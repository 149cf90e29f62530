package webpage_test

import (
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
)

// A layout is one way to write a list. In record, # is the record's number.
type layout struct {
	name, before, record, after string
	perRecord                   int    // records that one copy of record holds, if not 1
	want                        string // record 101 as it should be read, but for its id
}

func (l layout) content(first, count int) string {
	return l.before + repeat(first, count, l.record) + l.after
}

const link = `"link":"` + origin + `/n/101"`

var layouts = []layout{
	{
		name: "cards", before: `<div class=posts>`, after: `</div>`,
		record: `<div class="post post-# odd" data-id=#><img src=/#.png><h2><a href=/n/#>Notice #</a></h2><span class=post-author>Mina</span>
			<time datetime=2026-11-01>Nov 1</time><p>The pier is closed on day #.</p><a class=tag href=/t/a>a#</a><a class=tag href=/t/b>b</a><a class=more href=/n/#>More</a></div>`,
		want: `{"title":"Notice 101",` + link + `,"published_at":"2026-11-01","author":"Mina","tag":["a101","b"],"summary":"The pier is closed on day 101."}`,
	},
	{
		name: "table", before: `<table><thead><tr><th><input type=checkbox><th>#<th>Subject<th>Due date<tbody><tr><td colspan=4>Open`, after: `</table>`,
		record: `<tr><td><input type=checkbox><td>#<td><a href=/n/#>Notice #</a> <i>new</i><td>2026-11-01`,
		want:   `{"subject":"Notice 101","due_date":"2026-11-01",` + link + `}`,
	},
	{
		name: "table without links", before: `<table><tr><td><b>Port</b><td><b>Tide (m)</b>`, after: `</table>`,
		record: `<tr><td>P#<td>3`, want: `{"port":"P101","tide_m":"3"}`,
	},
	{
		name: "Korean board", before: `<table class=board_list><tr><th>번호<th>제 목<th>글쓴이<th>등록일<th>조회<th>비고`, after: `</table>`,
		record: `<tr><td>#<td class=al><a href="javascript:view(#)">회의록 #</a><td>미나<td>2026.11.01<td>7<td>없음`,
		want:   `{"number":"101","title":"회의록 101","author":"미나","published_at":"2026.11.01","views":"7","비고":"없음"}`,
	},
	{
		name: "layout tables", before: `<table><tr><td><table>` + repeat(1, 12, `<tr><td><a href=/s#.htm>Part #</a>`) + `</table><td><table><tr><td>Latest news`, after: `</table></table>`,
		record: `<tr><td><img src=dot.gif><td><font size=2><a href=/n/#>The harbour notice #</a></font><td><font size=1>11/01/2026</font><tr><td colspan=3><hr>`,
		want:   `{"title":"The harbour notice 101",` + link + `,"published_at":"11/01/2026"}`,
	},
	{
		name: "two rows", before: `<table>`, after: `</table>`,
		record: `<tr><td><a href=/n/#>The harbour notice #</a><tr><td><span class=score># points</span> <a class=author href=/u/1>mina</a><tr><td>`,
		want:   `{"title":"The harbour notice 101",` + link + `,"score":"101 points","author":"mina"}`,
	},
	{
		name: "terms", before: `<dl>`, after: `</dl>`,
		record: `<dt><a href=/n/#>Notice #</a><dd>The pier is closed on day #.`,
		want:   `{"title":"Notice 101",` + link + `,"summary":"The pier is closed on day 101."}`,
	},
	{
		name: "generated classes", before: `<div class=css-1x9a8b>`, after: `</div>`,
		record: `<div class="sc-bdVaJa kQzXyA css-#a9"><a class=e1q2w3 href=/n/#><div class=css-77aa>Rope number #</div><div class=css-88bb>$#.50</div><div>In stock</div></a></div>`,
		want:   `{"title":"Rope number 101",` + link + `,"price":"$101.50"}`,
	},
	{
		name: "CSS modules", before: `<section>`, after: `</section>`,
		record: `<a class=Card_card__x#Kq2 href=/n/#><span class=Card_title__a#B2c>Notice #</span><span class=Card_berth__9zY#x>North #</span></a>`,
		want:   `{"title":"Notice 101",` + link + `,"berth":"North 101"}`,
	},
	{
		name: "grid", perRecord: 3, before: `<div>`, after: `</div>`,
		record: `<div class=row><div class=col-4><h3><a href=/n/#>Rope #</a></h3><b>$#</b></div><div class=col-4><h3><a href=/n/#1>Anchor #</a></h3><b>$9</b></div>
			<div class=col-4><h3><a href=/n/#2>Buoy #</a></h3><b>$7</b></div></div>`,
		want: `{"title":"Rope 101",` + link + `,"price":"$101"}`,
	},
	{
		name: "grid of cells", perRecord: 2, before: `<table>`, after: `</table>`,
		record: `<tr><td><img src=a.png><br><a href=/n/#>Rope number #</a><br><b>$#</b><td><img src=a.png><br><a href=/n/#1>Anchor number #</a><br><b>$9</b>`,
		want:   `{"title":"Rope number 101",` + link + `,"price":"$101"}`,
	},
	{
		name: "grouped by day", perRecord: 2,
		record: `<h3>Day #</h3><ul class=day><li><a href=/n/#>The harbour notice #</a><li><a href=/n/#1>Another notice of day #</a></ul>`,
		want:   `{"title":"The harbour notice 101",` + link + `}`,
	},
	{
		name: "advertisements", after: `<div class=result><span class=ad-label>Ad</span><h3><a href=/go/9>Buy a boat</a></h3><p>The best boats for the least money.</div></div>`,
		before: `<div id=results>` + repeat(1, 3, `<div class="result sponsored"><h3><a href=/go/#>Cheap rope #</a></h3><p>The best rope for the least money.</div>`),
		record: `<div class=result><h3><a href=/n/#>Notice #</a></h3><p>The pier is closed on day #.</div>`,
		want:   `{"title":"Notice 101",` + link + `,"summary":"The pier is closed on day 101."}`,
	},
	{
		name: "headings and a link to more", before: `<div>`, after: `</div>`,
		record: `<div><h4>Notice #</h4><p>The pier is closed on day #.</p><a href=/n/#>Read more</a></div>`,
		want:   `{"title":"Notice 101",` + link + `,"summary":"The pier is closed on day 101."}`,
	},
	{
		name: "pictures", before: `<div class=gallery>`, after: `</div>`,
		record: `<div><a href=/n/#><img src=/#.jpg alt="The pier on day #"></a></div>`,
		want:   `{"title":"The pier on day 101",` + link + `}`,
	},
	{
		name:   "paragraphs",
		record: `<p><a href=/n/#>Notice #</a><br>The pier is closed on day #, so please use the other gate until the work is done.`,
		want:   `{"title":"Notice 101",` + link + `,"text":"Notice 101 The pier is closed on day 101, so please use the other gate until the work is done."}`,
	},
	{
		name: "table with second rows", before: `<table><tr><th>Post<th>Place<th>Pay`, after: `</table>`,
		record: `<tr><td><a href=/n/#>Pilot #</a><td>North<td>9<tr><td colspan=3>Nights only`,
		want:   `{"post":"Pilot 101","place":"North","pay":"9",` + link + `,"details":"Nights only"}`,
	},
	{
		name: "table made of roles", after: `</div>`,
		before: `<div role=table><div role=row><div role=columnheader>Port</div><div role=columnheader>Tide</div></div>`,
		record: `<div role=row><div role=cell>P#</div><div role=cell>3</div></div>`, want: `{"port":"P101","tide":"3"}`,
	},
	{
		name: "icons in a column", before: `<table><tr><th>Subject<th>File`, after: `</table>`,
		record: `<tr><td><a href="javascript:view(#)">Notice #</a><td><a href=/n/#><img src=clip.gif></a>`,
		want:   `{"subject":"Notice 101","file":"` + origin + `/n/101"}`,
	},
	{
		name: "lines of loose text", before: `<div><h1>News</h1>`, after: `</div>`, perRecord: 2,
		record: `<i>2026-11-01</i> <a href=/n/#>Notice #</a><br>The pier is closed on day #, so please use the other gate.<br>
			<i>2026-11-02</i> <a href=/n/#1>Another notice #</a><br>The pier is open again on day #, and so is the gate.<br>`,
		want: `{"title":"Notice 101",` + link + `}`,
	},
	{
		name: "directory listing", after: `</pre>`, perRecord: 2,
		before: "<h1>Index</h1><pre><a href=?C=N>Name</a> <a href=?C=S>Size</a><hr><a href=/>Parent Directory</a>\n",
		record: "<a href=n/#>plan-of-pier-#</a> 2026-11-01 10:22 3K\n<a href=n/#1>plan-of-gate-#</a> 2026-11-01 10:22 4K\n",
		want:   `{"title":"plan-of-pier-101",` + link + `}`,
	},
	{
		name: "sorts of one record", before: `<ul class=log>`, after: `</ul>`, perRecord: 4,
		record: `<li class=created><a href=/n/#>Notice #</a><li class=created><a href=/n/#1>Second notice #</a><li class=created><a href=/n/#2>Third notice #</a>
			<li class=uploaded><a href=/n/#3>The plan of pier #</a><div class=tags><div class=marker></div></div>`,
		want: `{"title":"Notice 101",` + link + `}`,
	},
	{
		name: "a link around title and summary", before: `<div>`, after: `</div>`,
		record: `<div><a href=/n/#><p>Notice #</p><p>The pier is closed on day #.</p></a></div>`,
		want:   `{"title":"Notice 101",` + link + `,"summary":"The pier is closed on day 101."}`,
	},
	{
		name: "classes with one prefix", before: `<div>`, after: `</div>`,
		record: `<div class=views-row><h3><a href=/n/#>Notice #</a></h3><div class=views-field-body><p>The pier is closed on day #.</div></div>`,
		want:   `{"title":"Notice 101",` + link + `,"summary":"The pier is closed on day 101."}`,
	},
	{
		name: "no links", before: `<div>`, after: `</div>`,
		record: `<div class=quote><span class=saying>A ship in harbour is safe on day #.</span> <small class=author>Mina</small></div>`,
		want:   `{"title":"A ship in harbour is safe on day 101.","author":"Mina"}`,
	},
}

// Each draft is made from three records, and must then read a page of others.
func TestLayouts(t *testing.T) {
	for _, l := range layouts {
		t.Run(l.name, func(t *testing.T) {
			s, _ := finish(t, draftPages, site("/board", l.content(11, 3)))
			records, _, _ := shape.Records(call(t, s, s.Operations[0].Name, site("/board", l.content(101, 7))))
			if len(records) != 7*max(l.perRecord, 1) {
				t.Fatalf("%d records by\n%s", len(records), s.Operations[0].YAML())
			}
			record, _ := records[0].(jsontree.Object)
			if id, ok := record.Get("id"); ok {
				equal(t, jsontree.Text(id), "101")
			}
			equal(t, jsontree.Text(jsontree.Remove(record, "/id")), l.want)
		})
	}
}

func TestAShortListIsFoundWhateverItIsCalled(t *testing.T) {
	for _, content := range []string{
		`<table class="list sort-by-id"><tr><th>Subject<th>By<tr><td><a href=/n/1>Harbour notice number 1</a><td>Mina</table>`,
		`<div class=latest-news>` + notices(1, 3) + `</div>`,
	} {
		s, _ := finish(t, draftPages, site("/board", content))
		contains(t, jsontree.Text(call(t, s, "list-board", site("/board", content))), "Harbour notice number 1")
	}
}

func TestAnEmptyListIsNotAChangedPage(t *testing.T) {
	const header = `<table class=board><thead><tr><th>Subject<th>By</thead>`
	s, _ := finish(t, draftPages, site("/board", header+repeat(1, 3, `<tr><td>Notice #<td>Mina`)+`</table>`))
	want := extract.Want{Response: s.Operations[0].Response, Filtered: true}
	for body, code := range map[string]types.Code{
		header + `</table>`: types.OK,
		header + `<tr><td colspan=2>Nothing found</table>`:               types.OK,
		`<table class=board><tr><th>By<th>Topic<tr><td>Mina<td>Notice 1`: types.ResponseMismatch,
		`<p>We have moved`: types.ResponseMismatch,
	} {
		data, err := site("/board", body).Data(want)
		if types.CodeOf(err) != code || err == nil && jsontree.Text(data) != `{"items":[]}` {
			t.Errorf("%s gives %s, %v", body, jsontree.Text(data), err)
		}
	}
}

func TestAnArticleIsNotItsLists(t *testing.T) {
	a := site("/guide/mooring", `<h1>Mooring</h1><div>`+repeat(1, 8, `<p>Rule # of mooring is to come in slowly, as <a href=/r/#>the old rule #</a> says, with fenders out and lines ready.`)+
		`<ul>`+repeat(1, 4, `<li><a href=/k/#>A useful knot, number #</a>`)+`</ul></div><ol class=comments>`+
		repeat(1, 9, `<li><a href=/u/#>Sailor #</a><time>2026-11-01</time><p>Thank you for this, it helped me a great deal on day #.`)+`</ol>`)
	s, _ := finish(t, draftPages, a)
	contains(t, jsontree.Text(call(t, s, "get-mooring", a)), `"headline":"Mooring"`, "Rule 8", "!Thank you")
}

func TestPaging(t *testing.T) {
	for _, c := range []struct{ address, pager, want, first, next string }{
		{"/board", `<a href=?page=2>2</a><a href=?page=2 rel=next>›</a>`, `{style: page, next: "css:a[rel~=next]@href", send: {query: page}}`, "/board", "?page=2"},
		{"/board?page=3", `<li class=next><a href="/board?sort=new&page=4">»</a>`, `next: "css:.next > a@href"`, "/board", "/board?sort=new&page=4"},
		{"/board", `<b>1</b><a href=?pageIndex=2>2</a><a href=?pageIndex=11>다음</a>`, `{style: page, size: 5, send: {query: page}}`, "/board", ""},
		{"/board", `<a href=?page=1>2</a><a href=?page=2>3</a>`, `page: {type: int, default: 0}`, "/board?page=0", ""},
		{"/board", `<a href=?start=20>2</a><a href=?start=40>3</a>`, `{style: offset, size: 5, send: {query: offset}}`, "/board", ""},
		{"/board", `<p class=pager><a href=?page=2><i class="fa fa-angle-right"></i></a>`, `:has(.fa-angle-right)@href`, "/board", "?page=2"},
		{"/board", `<a href=?page=2><img src=/i/1.gif alt=Next></a>`, `:has([alt=Next])@href`, "/board", "?page=2"},
		{"/board", `<b>1</b> <a href="javascript:go(2)">2</a>`, `has further pages, which its read cannot reach`, "/board", ""},
		{"/board", `<b>1</b> <a href=/board-2.html>2</a> <a href=/board-3.html>3</a>`, `path: /board-{page}.html`, "/board", ""},
		{"/board", `<a href=?after=t3_x>Next</a>`, `style: cursor`, "/board", "?after=t3_x"},
		{"/board/", `<a class=next href=/board/page/2/>Older</a>`, `path: /board/page/{page}/`, "/board/", "/board/page/2/"},
		{"/board", `<a rel=next href=/board/list.php?p=2>More</a>`, `path: /board/list.php`, "/board", ""},
		{"/board", `<a rel=next href="/other?kind=b&page=2">Next</a>`, `!pagination`, "/board", ""},
	} {
		a := site(c.address, notices(1, 5)+c.pager)
		s, text := finish(t, draftPages, a)
		contains(t, text, c.want)
		equal(t, request(t, s, "list-board", `{}`), "GET "+c.first)
		if p := s.Operations[0].Pagination; p != nil {
			next, _ := a.Value(nil, p.Next)
			equal(t, next, c.next)
		}
	}
}

func TestSelectorsHoldNothingOfTheRecords(t *testing.T) {
	_, text := finish(t, draftPages, site("/board", strings.ReplaceAll(layouts[0].content(4711, 3), "class=posts", "id=list-4711")))
	contains(t, text, "!471", "!odd", "!Mina")
}

func TestARecordThatShowsNothingIsStillReadByItsID(t *testing.T) {
	_, text := finish(t, draftPages, site("/board", layouts[0].content(11, 3)), site("/n/11", ""))
	contains(t, text, "get-post", "id: {required: true}", "!Read the title")
}
