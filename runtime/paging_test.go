package runtime_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

// A listPage is the part of an eleven-record list that a request asks for.
type listPage struct {
	from, to int
	number   int // as asked for
}

const listLength, pageSize = 11, 5

func (p listPage) more() bool { return p.to < listLength }

func (p listPage) records(format, between string) string {
	var records []string
	for id := p.from; id < p.to; id++ {
		records = append(records, fmt.Sprintf(format, id))
	}
	return strings.Join(records, between)
}

func (p listPage) json() string {
	return "[" + p.records(`{"id":"%d","text":"`+strings.Repeat("x", 100)+`"}`, ",") + "]"
}

func (p listPage) html() string { return "<ul>" + p.records("<li>%d", "") + "</ul>" }

func (p listPage) ifMore(then, otherwise string) string {
	if p.more() {
		return then
	}
	return otherwise
}

func pageOf(r *http.Request) listPage {
	number := func(s string) int {
		n, _ := strconv.Atoi(strings.Trim(s, "c/page"))
		return n
	}
	query := r.URL.Query()
	page := max(number(query.Get("page")), number(r.URL.Path), 1)
	from := min((page-1)*pageSize+number(query.Get("from"))+max(number(query.Get("start"))-1, 0), listLength)
	return listPage{from, min(from+pageSize, listLength), page}
}

func TestListsComeWholeAndOnce(t *testing.T) {
	const (
		byPage = "path: /x, query: {page: {type: int}}, "
		rows   = "response: {html: {items: li, fields: {id: {}}, limit: 2}}, "
	)
	for name, c := range map[string]struct {
		operation string
		site      func(listPage) http.HandlerFunc
		pages     int // distinct requests
	}{
		"Link header": {byPage + "pagination: {style: page, next: 'header:link', send: {query: page}}", func(p listPage) http.HandlerFunc {
			return answer(200, p.json(), "Link", p.ifMore(fmt.Sprintf(`</x?a=1,2&page=%d>; rel="Next"`, p.number+1), `</x?page=1>; rel=first`))
		}, 3},
		"query string": {byPage + "pagination: {style: page, next: /next, send: {query: page}}", func(p listPage) http.HandlerFunc {
			return answer(200, fmt.Sprintf(`{"items":%s,"next":%s}`, p.json(), p.ifMore(fmt.Sprintf(`"?page=%d&marker"`, p.number+1), "null")))
		}, 3},
		"a next page of 0": {byPage + "pagination: {style: page, next: /marker, send: {query: page}}", func(p listPage) http.HandlerFunc {
			return answer(200, fmt.Sprintf(`{"items":%s,"marker":%s}`, p.json(), p.ifMore(strconv.Itoa(p.number+1), "0")))
		}, 3},
		"cursor": {"path: /x, query: {from: {}}, pagination: {style: cursor, next: /marker, send: {query: from}}", func(p listPage) http.HandlerFunc {
			return answer(200, fmt.Sprintf(`{"items":%s,"marker":%s}`, p.json(), p.ifMore(fmt.Sprintf(`"c%d"`, p.to), "false")))
		}, 3},
		"cursor and more": {"path: /x, query: {from: {}}, pagination: {style: cursor, next: /marker, more: /more, send: {query: from}}", func(p listPage) http.HandlerFunc {
			return answer(200, fmt.Sprintf(`{"items":%s,"marker":"c%d","more":%t}`, p.json(), p.to, p.more()))
		}, 3},
		"offset and total": {"path: /x, query: {from: {type: int}}, pagination: {style: offset, total: /total, send: {query: from}}", func(p listPage) http.HandlerFunc {
			return answer(200, fmt.Sprintf(`{"items":%s,"total":11}`, p.json()))
		}, 3},
		"offset from 1": {"path: /x, query: {start: {type: int, default: 1}}, pagination: {style: offset, total: /total, send: {query: start}}", func(p listPage) http.HandlerFunc {
			return answer(200, fmt.Sprintf(`{"items":%s,"total":11}`, p.json()))
		}, 3},
		"total in a header": {byPage + "pagination: {style: page, total: 'header:X-Total', send: {query: page}}", func(p listPage) http.HandlerFunc {
			return answer(200, p.json(), "X-Total", "11")
		}, 3},
		"guessed, then empty": {byPage + "pagination: {style: page, send: {query: page}}", func(p listPage) http.HandlerFunc {
			return answer(200, p.json())
		}, 4},
		"guessed, then 400": {byPage + "pagination: {style: page, send: {query: page}}", func(p listPage) http.HandlerFunc {
			return answer(map[bool]int{true: 400, false: 200}[p.from == p.to], `{"items":`+p.json()+"}")
		}, 4},
		"guessed, then the last again": {byPage + "pagination: {style: page, send: {query: page}}", func(p listPage) http.HandlerFunc {
			p.from = min(p.from, 10)
			return answer(200, p.json())
		}, 4},
		"beside a longer list": {byPage + "response: {required_pointers: [/items]}, pagination: {style: page, send: {query: page}}", func(p listPage) http.HandlerFunc {
			return answer(200, `{"facets":[{},{},{},{},{},{}],"items":`+p.json()+"}")
		}, 4},
		"page links and html.limit": {byPage + rows + "pagination: {style: page, next: 'css:a@href', send: {query: page}}", func(p listPage) http.HandlerFunc {
			return answer(200, p.html()+p.ifMore(fmt.Sprintf(`<a href="x?page=%d">more</a>`, p.number+1), ""))
		}, 3},
		"guessed pages of HTML": {byPage + rows + "pagination: {style: page, send: {query: page}}", func(p listPage) http.HandlerFunc {
			return answer(200, p.html())
		}, 4},
		"pages in the path": {"path: '/page/{n}/', params: {n: {type: int, default: 1}}, " + rows +
			"pagination: {style: page, first: /, next: 'css:a@href', send: {params: n}}", func(p listPage) http.HandlerFunc {
			return answer(200, p.html()+p.ifMore(fmt.Sprintf(`<a href="/page/%d/">more</a>`, p.number+1), ""))
		}, 3},
		"no pages": {"path: /x", func(listPage) http.HandlerFunc { return answer(200, listPage{to: listLength}.json()) }, 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "operations: [{name: list, effect: read, "+c.operation+"}]", func(w http.ResponseWriter, r *http.Request) {
				c.site(pageOf(r))(w, r)
			})
			for _, maxBytes := range []int{0, 320} {
				equal(t, "the records", readAll(t, w, maxBytes), listPage{to: listLength}.records("%d", " "))
				equal(t, "the number of pages", len(slices.CompactFunc(w.take(), func(a, b received) bool { return a.line == b.line })), c.pages)
			}
		})
	}
}

// readAll follows a list's handles and returns the ids that it met.
func readAll(t *testing.T, w *world, maxBytes int) string {
	var ids []string
	req := runtime.Request{Action: "list", MaxBytes: maxBytes}
	for range 2 * listLength {
		result := w.ok(req)
		jsontree.Walk(result.Data, func(key string, v jsontree.Value) {
			if key == "id" {
				ids = append(ids, jsontree.Text(v))
			}
		})
		if got := data(result); strings.Contains(got, "marker") || maxBytes > 0 && len(got) > maxBytes {
			t.Errorf("the data is too long, or holds the site's marker: %s", got)
		}
		if total := result.Meta.Total; total != nil {
			equal(t, "the total", *total, listLength)
		}
		if req.Next = result.Meta.Next; req.Next == "" {
			break
		}
	}
	return strings.Join(ids, " ")
}

const cursorList = `
operations:
  - {name: list, path: /x, effect: read, query: {q: {}, after: {}}, pagination: {style: cursor, next: /next, send: {query: after}}}
  - {name: other, path: /x, effect: read, query: {q: {}, after: {}}, pagination: {style: cursor, next: /next, send: {query: after}}}`

func TestAHandleIsGoodForOneList(t *testing.T) {
	w := newWorld(t, cursorList, answer(200, `{"items":[1],"next":"site-marker"}`))
	q := inputs{"q": "a"}
	next := w.ok(runtime.Request{Action: "list", Inputs: q}).Meta.Next
	w.fails(runtime.Request{Action: "list", Inputs: inputs{"after": "mine"}}, types.BadRequest)
	for _, req := range []runtime.Request{
		{Action: "list", Next: next},
		{Action: "other", Inputs: q, Next: next},
		{Action: "list", Inputs: q, Next: next, Account: "work"},
		{Action: "list", Inputs: q, Next: "site-marker"},
	} {
		w.fails(req, types.PaginationInvalid)
	}
	req := runtime.Request{Action: "list", Inputs: q, Next: next}
	equal(t, "the handle after a marker that repeats", w.ok(req).Meta.Next, "")
	w.define(cursorList + "\n# edited")
	w.fails(req, types.PaginationInvalid)
	w.define(cursorList)
	w.clock.Advance(16 * time.Minute)
	w.fails(req, types.PaginationExpired)
	w.clock.Advance(-16 * time.Minute)
	w.fails(req, types.PaginationExpired)
	w.saw("GET /x?q=a", "GET /x?q=a&after=site-marker")
}

func TestAMarkerIsFollowedOrTheListIsIncomplete(t *testing.T) {
	w := newWorld(t, cursorList, nil)
	for marker, followed := range map[string]bool{
		w.server.URL + "/x?after=b":      true,
		"/x/?after=b":                    true,
		"http://127.0.0.1:1/x?after=b":   false,
		"/y?after=b":                     true,
		"/y?other=b":                     false,
		"/x?after=b&action=delete":       false,
		"/x?after=b&query=mutation{bye}": false,
	} {
		w.serve(answer(200, `{"items":[1],"next":"`+marker+`"}`))
		meta := w.ok(runtime.Request{Action: "list"}).Meta
		equal(t, "a handle for "+marker, meta.Next != "", followed)
		equal(t, "incomplete, after "+marker, meta.Incomplete != "", !followed)
	}
}

func TestACutBesideLongTextLosesNoRecord(t *testing.T) {
	all := listPage{to: 60}
	w := newWorld(t, "operations: [{name: list, path: /x, effect: read}]",
		answer(200, `{"about":"`+strings.Repeat("x", 9000)+`","items":[`+all.records(`{"id":%d}`, ",")+`]}`))
	equal(t, "the records", readAll(t, w, 1400), all.records("%d", " "))
}

func TestWhetherACountedPageFollows(t *testing.T) {
	const list = `operations: [{name: list, effect: read, path: /x, query: {page: {type: int}, rows: {}},
  response: {html: {items: li, fields: {id: {}}}}, pagination: {style: page, size: 5, send: {query: page}}}]`
	const pager = `<p><b>1</b> <a href="javascript:go(2)">2</a></p>`
	short, full := listPage{to: 3}.html(), listPage{to: 5}.html()
	for name, c := range map[string]struct {
		markup, rows         string
		hasNext, isLeftShort bool
	}{
		"short":                       {markup: short},
		"short, with counts in a row": {markup: `<ul><li>Oslo <b>3</b> <a href="/hosts?site=3">4</a></ul>`},
		"short, as asked":             {markup: short, rows: "3", hasNext: true},
		"short, with a pager":         {markup: short + pager, hasNext: true},
		"full":                        {markup: full, hasNext: true},
		"full, with a pager":          {markup: full + pager, hasNext: true, isLeftShort: true},
	} {
		w := newWorld(t, list, answer(200, c.markup, "Content-Type", "text/html"))
		req := runtime.Request{Action: "list", Inputs: inputs{"rows": c.rows}}
		equal(t, name+": a handle", w.ok(req).Meta.Next != "", c.hasNext)
		req.Pages = 3
		equal(t, name+": incomplete, when the page comes again", w.ok(req).Meta.Incomplete != "", c.isLeftShort)
	}
}

const searchedList = `
operations:
  - {name: list, effect: read, path: /x, response: {html: {items: li, fields: {id: {}}}}}
  - name: search
    effect: read
    method: POST
    path: /x
    body: {form: {q: {default: ""}, action: {const: search}, page: {type: int}}}
    response: {html: {items: li, fields: {id: {}}}}
    pagination: {style: page, later: {action: paging}, send: {body: page}}`

func TestLaterPagesSendTheirOwnConstants(t *testing.T) {
	w := newWorld(t, searchedList, func(w http.ResponseWriter, r *http.Request) {
		if r.PostFormValue("action") == "paging" {
			r.URL.RawQuery = r.PostForm.Encode()
		}
		answer(200, pageOf(r).html(), "Content-Type", "text/html")(w, r)
	})
	found := data(w.ok(runtime.Request{Action: "search", Pages: 5}))
	equal(t, "the records", strings.Count(found, "id"), listLength)
}

func TestAListClearsTheSearchThatTheSiteRemembers(t *testing.T) {
	for name, c := range map[string]struct {
		remembered  string
		clears      bool
		records     int
		requests    int
		isLeftShort bool
	}{
		"none":                   {"", true, 4, 1, false},
		"one that found some":    {"a", true, 4, 3, false},
		"one that found nothing": {"zz", true, 4, 3, false},
		"one that stays":         {"a", false, 2, 3, true},
	} {
		w := newWorld(t, searchedList, func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost && c.clears {
				c.remembered = r.PostFormValue("q")
			}
			box := `<form method=post><input name=q value="` + c.remembered + `"><button>Search</button></form><form method=post><input name=q value=b><button>Add</button></form>`
			answer(200, box+listPage{to: 4 - 2*len(c.remembered)}.html(), "Content-Type", "text/html")(w, r)
		})
		result := w.ok(runtime.Request{Action: "list"})
		equal(t, name+": records", strings.Count(data(result), "id"), c.records)
		equal(t, name+": requests", len(w.take()), c.requests)
		equal(t, name+": incomplete", result.Meta.Incomplete != "", c.isLeftShort)
	}
}

func TestAPagersLinkGetsTheDefaultsThatItLeavesOut(t *testing.T) {
	const list = `operations: [{name: list, effect: read, path: /x, query: {in: {default: title}},
  response: {html: {items: li, fields: {id: {}}}}}]`
	w := newWorld(t, list, func(w http.ResponseWriter, r *http.Request) {
		p := pageOf(r)
		next := p.ifMore(fmt.Sprintf(`<a rel=next href="?from=%d">Next</a>`, p.to), "")
		answer(200, p.html()+next, "Content-Type", "text/html")(w, r)
	})
	w.ok(runtime.Request{Action: "list", Pages: 5})
	w.saw("GET /x?in=title", "GET /x?from=5&in=title", "GET /x?from=10&in=title")
}
