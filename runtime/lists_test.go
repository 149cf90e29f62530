package runtime_test

import (
	"fmt"
	"net/http"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

// tens returns the records of one page of a list that shows ten at a time.
func tens(page, length int) string {
	return "[" + listPage{from: min(page*10-10, length), to: min(page*10, length)}.records(`{"id":%d}`, ",") + "]"
}

// byNumber returns a handler that is told the page that a request asks for.
func byNumber(site func(page int, r *http.Request) http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.URL.Query().Get("page"))
		site(max(page, 1), r)(w, r)
	}
}

// ending follows a list, and returns how many records it gave and how it ended:
// "whole", "incomplete" or an error's code.
func ending(w *world, req runtime.Request) string {
	seen := map[string]bool{}
	for {
		result, err := w.call(req)
		if err != nil {
			return fmt.Sprint(len(seen), " ", types.CodeOf(err))
		}
		jsontree.Walk(result.Data, func(key string, v jsontree.Value) {
			if key == "id" && seen[jsontree.Text(v)] {
				w.t.Fatalf("record %s came twice", jsontree.Text(v))
			} else if key == "id" {
				seen[jsontree.Text(v)] = true
			}
		})
		switch req.Next = result.Meta.Next; {
		case req.Next != "":
		case result.Meta.Incomplete != "":
			return fmt.Sprint(len(seen), " incomplete")
		default:
			return fmt.Sprint(len(seen), " whole")
		}
	}
}

func TestAListIsWholeOrSaysThatItIsNot(t *testing.T) {
	t.Parallel()
	const (
		guessed = "pagination: {style: page, send: {query: page}}"
		linked  = "pagination: {style: page, next: /next, send: {query: page}}"
		counted = "pagination: {style: page, total: /n, send: {query: page}}"
		flagged = "pagination: {style: page, more: /goes, send: {query: page}}"
	)
	list := func(page, length int, beside string) http.HandlerFunc {
		return answer(200, `{"items":`+tens(page, length)+beside+"}")
	}
	linking := func(format string) func(int, *http.Request) http.HandlerFunc {
		return func(page int, r *http.Request) http.HandlerFunc {
			if page == 3 {
				return list(page, 30, `,"next":null`)
			}
			return list(page, 30, `,"next":"`+fmt.Sprintf(strings.Replace(format, "HOST", r.Host, 1), page+1)+`"`)
		}
	}
	// until answers so from the given page on.
	until := func(last, length int, beside string, then http.HandlerFunc) func(int, *http.Request) http.HandlerFunc {
		return func(page int, _ *http.Request) http.HandlerFunc {
			if page > last {
				return then
			}
			return list(page, length, beside)
		}
	}
	views := 0
	w := newWorld(t, "", nil)
	for _, c := range []struct {
		name, pagination string
		site             func(page int, r *http.Request) http.HandlerFunc
		want             string
		requests         int
	}{
		{"a link with another path", linked, linking("/index.php?route=x&page=%d"), "30 whole", 3},
		{"a link with another scheme", linked, linking("https://HOST/x?page=%d"), "30 whole", 3},
		{"a link to a host behind a proxy", linked, linking("http://backend.test/x?page=%d"), "30 whole", 3},
		{"a link without the page input", linked, linking("/x/page/%d/"), "30 whole", 3},
		{"has_more is 1", flagged, func(page int, _ *http.Request) http.HandlerFunc {
			return list(page, 30, fmt.Sprintf(`,"goes":%d`, min(3-page, 1)))
		}, "30 whole", 3},
		{"has_more is false too early", "pagination: {style: page, more: /goes, total: /n, send: {query: page}}",
			until(9, 30, `,"goes":false,"n":30`, nil), "10 incomplete", 1},
		{"no link, though the total is larger", "pagination: {style: page, next: /next, total: /n, send: {query: page}}",
			until(9, 30, `,"n":30`, nil), "30 whole", 3},
		{"400 short of the total", counted, until(1, 30, `,"n":30`, answer(400, "")), "10 site_rejected", 2},
		{"404 short of the total", counted, until(1, 30, `,"n":30`, answer(404, "")), "10 not_found", 2},
		{"404 short of an undeclared total", guessed, until(1, 30, `,"total_count":30`, answer(404, "")), "10 not_found", 2},
		{"an empty page short of the total", counted, until(1, 30, `,"n":30`, list(9, 0, "")), "10 incomplete", 2},
		{"an error page short of the total", counted, until(1, 30, `,"n":30`, answer(200, "<h1>Error")), "10 response_mismatch", 2},
		{"the first page again, short of the total", counted, until(1, 30, `,"n":30`, list(1, 30, "")), "10 incomplete", 2},
		{"the first page again, short of a count", guessed, until(0, 0, "", list(1, 30, `,"count":30`)), "10 incomplete", 2},
		{"no link, short of a count", linked, until(9, 30, `,"count":30`, nil), "10 incomplete", 1},
		{"a count of the whole list", guessed, until(9, 24, `,"count":24`, nil), "24 whole", 4},
		{"a count of one page", guessed, until(9, 24, `,"count":10`, nil), "24 whole", 4},
		{"400 after a full page", guessed, until(1, 30, "", answer(400, "")), "10 incomplete", 2},
		{"400 after a short page", guessed, until(3, 24, "", answer(400, "")), "24 whole", 4},
		{"404 after a full page", guessed, until(3, 30, "", answer(404, "")), "30 whole", 4},
		{"a redirect to the first page", guessed, until(7, 64, "", answer(302, "", "Location", "/x")), "64 whole", 9},
		{"a redirect to a first page that has moved on", guessed, func(page int, r *http.Request) http.HandlerFunc {
			if r.URL.Query().Has("again") {
				return answer(200, `{"items":[{"id":"new"},{"id":0},{"id":1}]}`)
			}
			return until(3, 24, "", answer(302, "", "Location", "/x?again"))(page, r)
		}, "24 whole", 5},
		{"the last page again, with other counts", guessed, func(page int, _ *http.Request) http.HandlerFunc {
			views++
			return answer(200, strings.ReplaceAll(tens(min(page, 3), 24), "}", fmt.Sprintf(`,"views":%d}`, views)))
		}, "24 whole", 4},
		{"a known total", counted, until(9, 30, `,"n":30`, nil), "30 whole", 3},
		{"a total on the first page alone", counted, func(page int, r *http.Request) http.HandlerFunc {
			return until(1, 30, `,"n":"30"`, list(page, 30, ""))(page, r)
		}, "30 whole", 3},
		{"an undeclared total", guessed, until(9, 30, `,"meta":{"totalItems":30}`, nil), "30 whole", 3},
		{"a list that shrinks between pages", counted, func(page int, r *http.Request) http.HandlerFunc {
			return until(1, 30, `,"n":30`, list(page, 29, `,"n":29`))(page, r)
		}, "29 incomplete", 3},
		{"no pagination, and a total", "", until(9, 30, `,"total":30`, nil), "10 incomplete", 1},
		{"no pagination, and a flag", "", until(9, 30, `,"has_more":1`, nil), "10 incomplete", 1},
		{"no pagination, and more pages", "", until(9, 30, `,"page":1,"total_pages":3`, nil), "10 incomplete", 1},
		{"no pagination, and a larger count", "", until(9, 30, `,"count":30`, nil), "10 incomplete", 1},
		{"no pagination, and one page", "", until(9, 10, `,"count":10,"meta":{"current_page":1,"last_page":1}`, nil), "10 whole", 1},
		{"no pagination, and a Link header", "", until(0, 0, "", answer(200, tens(1, 30), "Link", `</x?page=2>; rel=next`)), "10 incomplete", 1},
		{"no pagination, and nothing more", "", until(9, 10, `,"total":10,"has_more":false,"next":null`, nil), "10 whole", 1},
		{"a record with a total and a list", "", until(9, 10, `,"id":"order","total":30`, nil), "11 whole", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			w.define("operations: [{name: list, effect: read, path: /x, query: {page: {type: int}}, " + c.pagination + "}]")
			w.serve(byNumber(c.site))
			equal(t, "the ending", ending(w, runtime.Request{Action: "list"}), c.want)
			equal(t, "the number of requests", len(w.take()), c.requests)
		})
	}
}

const webList = `operations: [{name: list, effect: read, path: /x, query: {room: {const: dock}%s},
  response: {format: html, html: {items: li, fields: {id: {}}}}%s}]`

func TestWithoutPaginationOnlyAPagersLinkToTheSameListIsFollowed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, fmt.Sprintf(webList, "", ""), nil)
	for link, want := range map[string]string{
		``:                                            "5 whole in 1",
		`href="?room=dock&page=2"`:                    "7 whole in 2",
		`href="/x/2/name?room=dock"`:                  "7 whole in 2",
		`href="?room=dock&start=5"`:                   "7 whole in 2",
		`href="/x/5?room=dock"`:                       "7 whole in 2",
		`href="/x/index/5?room=dock"`:                 "7 whole in 2",
		`href="/x/index/page:2?room=dock"`:            "7 whole in 2",
		`href="?room=dock&bump=9"`:                    "5 incomplete in 1",
		`href="/x/7/bump?room=dock"`:                  "5 incomplete in 1",
		`href="?page=2"`:                              "5 incomplete in 1",
		`href="?room=yard&page=2"`:                    "5 incomplete in 1",
		`href="/y?room=dock&page=2"`:                  "5 incomplete in 1",
		`href="/x/y?room=dock&page=2"`:                "5 incomplete in 1",
		`href="?room=dock&page=2&do=delete"`:          "5 incomplete in 1",
		`href="?room=dock&page=2" data-method="post"`: "5 incomplete in 1",
	} {
		w.serve(func(out http.ResponseWriter, r *http.Request) {
			shown := "<ul><li>1<li>2<li>3<li>4<li>5</ul>"
			if r.URL.RequestURI() != "/x?room=dock" {
				shown = "<ul><li>6<li>7</ul>"
			} else if link != "" {
				shown += "<a " + link + ">Next page</a>"
			}
			answer(200, shown, "Content-Type", "text/html")(out, r)
		})
		got := ending(w, runtime.Request{Action: "list"})
		equal(t, "the list with <a "+link+">", fmt.Sprint(got, " in ", len(w.take())), want)
	}
}

func TestAnOffsetAtTheEndOfThePathIsFollowedToTheEnd(t *testing.T) {
	t.Parallel()
	w := newWorld(t, fmt.Sprintf(webList, "", ""), func(out http.ResponseWriter, r *http.Request) {
		from, _ := strconv.Atoi(path.Base(r.URL.Path))
		shown := "<ul>" + listPage{from: from, to: min(from+5, 12)}.records("<li>%d", "") + "</ul>"
		if from+5 < 12 {
			shown += fmt.Sprintf(`<div class=pager>Shown here are some of the rooms <a href="/x/%d?room=dock" title=Next></a></div>`, from+5)
		}
		answer(200, shown, "Content-Type", "text/html")(out, r)
	})
	equal(t, "the ending", ending(w, runtime.Request{Action: "list"}), "12 whole")
}

func TestALinkWithinARecordIsNoPager(t *testing.T) {
	t.Parallel()
	const list = `<ul><li>1<li>2 <a href="?room=dock&page=2&poke=7">Next page</a></ul>`
	w := newWorld(t, fmt.Sprintf(webList, "", ""), answer(200, list, "Content-Type", "text/html"))
	w.ok(runtime.Request{Action: "list", Pages: 2})
	equal(t, "the requests", len(w.take()), 1)
}

func TestAnEmptyWebPageEndsAListThatStillLinksOnward(t *testing.T) {
	t.Parallel()
	const paged = `, pagination: {style: page, next: "css:a@href", send: {query: page}}`
	w := newWorld(t, strings.Replace(fmt.Sprintf(webList, ", page: {type: int}", paged), "items: li", "items: li, empty: ul", 1),
		byNumber(func(page int, _ *http.Request) http.HandlerFunc {
			records := []string{"<li>1<li>2", "<li>3", ""}[min(page, 3)-1]
			return answer(200, fmt.Sprintf(`<ul>%s</ul><a class=disabled href="?page=%d">Next</a>`, records, page+1), "Content-Type", "text/html")
		}))
	result := w.ok(runtime.Request{Action: "list", Pages: 9})
	equal(t, "what follows", result.Meta.Next+result.Meta.Incomplete, "")
	equal(t, "the requests", len(w.take()), 3)
}

func TestPagesInHandAreKeptWhenTheNextLacksTheList(t *testing.T) {
	t.Parallel()
	w := newWorld(t, fmt.Sprintf(webList, "", ""), byNumber(func(page int, _ *http.Request) http.HandlerFunc {
		pages := []string{`<ul><li>1<li>2</ul><a href="?room=dock&page=2">Next page</a>`, "<p>Another table goes on here."}
		return answer(200, pages[page-1], "Content-Type", "text/html")
	}))
	equal(t, "the ending", ending(w, runtime.Request{Action: "list", Pages: 3}), "2 incomplete")
}

func TestAFailureAfterAShortPageIsTheEndOfAGuessedList(t *testing.T) {
	t.Parallel()
	w := newWorld(t, fmt.Sprintf(webList, ", page: {type: int}", ", pagination: {style: page, send: {query: page}}"), nil)
	for second, want := range map[string]string{"<li>4": "4 whole", "<li>4<li>5<li>6": "6 request_failed"} {
		w.serve(byNumber(func(page int, _ *http.Request) http.HandlerFunc {
			pages := []string{"<li>1<li>2<li>3", second, `<p class="error">Error: the query failed</p>`}
			return answer(200, pages[min(page, 3)-1], "Content-Type", "text/html")
		}))
		equal(t, "the ending", ending(w, runtime.Request{Action: "list"}), want)
	}
}

func TestAChosenPageKnowsWhetherItIsTheLast(t *testing.T) {
	w := newWorld(t, `operations:
  - {name: list, effect: read, path: /x, query: {page: {type: int}}, pagination: {style: page, total: /n, send: {query: page}}}`,
		byNumber(func(page int, _ *http.Request) http.HandlerFunc {
			return answer(200, `{"n":64,"items":`+tens(page, 64)+"}")
		}))
	for page, want := range map[int]string{2: "54 whole in 6", 6: "14 whole in 2", 7: "4 whole in 1"} {
		got := ending(w, runtime.Request{Action: "list", Inputs: inputs{"page": page}})
		equal(t, fmt.Sprint("the list from page ", page), fmt.Sprint(got, " in ", len(w.take())), want)
	}
}
