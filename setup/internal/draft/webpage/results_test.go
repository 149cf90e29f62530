package webpage_test

import (
	"fmt"
	"testing"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

// withSearch drafts list with the answers that its search gets.
func withSearch(t *testing.T, list *extract.Answer, found, empty string) *spec.Spec {
	t.Helper()
	search := webpage.Summarize(list).Search
	if search == nil {
		t.Fatal("the page's search was not noticed")
		return nil
	}
	sample := webpage.SearchSample{
		Key:   search.Key,
		Found: site(search.Found.RequestURI(), found),
		Empty: site(search.Empty.RequestURI(), fmt.Sprintf(empty, search.Empty.Query().Get(search.Key))),
	}
	s, _ := finish(t, func(pages []*extract.Answer, opts draft.Options) (*draft.Draft, error) {
		return webpage.Draft(pages, opts, sample)
	}, list)
	return s
}

func searchForm(action string) string {
	return `<form action=` + action + `><input type=search name=q><button>Search</button></form>`
}

func TestNoResultsIsLearnedInAnyLanguage(t *testing.T) {
	const empty = `<p>Hakusanalla “%s” ei löytynyt mitään.`
	s := withSearch(t, site("/board", searchForm("/board")+notices(1, 5)), notices(1, 4), empty)
	equal(t, request(t, s, "list-board", `{"q":"rope"}`), "GET /board?q=rope")
	equal(t, jsontree.Text(call(t, s, "list-board", site("/board?q=rope", fmt.Sprintf(empty, "rope")))), `{"items":[]}`)

	_, err := site("/board?q=rope", `<p>Huoltokatko.`).Data(extract.Want{Response: s.Operation("list-board").Response})
	equal(t, string(types.CodeOf(err)), string(types.ResponseMismatch))
}

func TestSearchResultsAreRecords(t *testing.T) {
	const hit = `<div class=result><h3><a href=/board/#>Harbour notice #</a></h3><p>… the pier is closed on day # …</div>`
	for _, sampled := range []int{1, 6} {
		found := fmt.Sprintf(`<p class=said>Found %d</p>`, sampled) + repeat(1, sampled, hit)
		s := withSearch(t, site("/board", searchForm("/search")+notices(1, 5)), found, `<p class=said>Nothing found for %s`)
		equal(t, request(t, s, "search", `{"q":"rope"}`), "GET /search?q=rope")

		results := site("/search?q=rope", `<p class=said>Found 61</p>`+repeat(7, 2, hit))
		records, _ := jsontree.Find(call(t, s, "search", results), "/items/1")
		equal(t, jsontree.Text(records),
			`{"id":"8","title":"Harbour notice 8","link":"https://example.com/board/8","summary":"… the pier is closed on day 8 …"}`)
		count, _ := results.Count(s.Operation("search").Response)
		equal(t, fmt.Sprint(count.Records), "61")
	}
}

func TestATotalThatIgnoresTheSearchIsNone(t *testing.T) {
	const all = `<p class=count>64 entries</p>`
	s := withSearch(t, site("/board", searchForm("/board")+all+notices(1, 5)), all+notices(1, 4), all+`<p>No results for %s`)
	equal(t, s.Operation("list-board").Response.HTML.Total, "")
}

func TestTotals(t *testing.T) {
	const next = `<a rel=next href=?page=2>Next</a>`
	for around, want := range map[string]string{
		`<p>Welcome</p><p>Found 61</p>` + next:            "61 0",
		`<p class=paginator>` + next + ` 64 notices</p>`:  "64 0",
		`<div class=pages>1 / 4 ` + next + `</div>`:       "0 4",
		`<p>We have 300 berths</p>` + next:                "0 0",
		`<p class=count>3 results</p>` + next:             "0 0",
		`<p class=count>9 sailors</p><p>All on one page.`: "0 0",
	} {
		a := site("/board", notices(1, 5)+around)
		s, _ := finish(t, draftPages, a)
		count, _ := a.Count(s.Operations[0].Response)
		equal(t, around+fmt.Sprint(count.Records, count.Pages), around+want)
	}
}

func TestALinkThatNarrowsTheSearchIsNoTitle(t *testing.T) {
	const hit = `<div class=hit><a href="/wiki?id=pier#">pier#</a> <a href="/wiki?do=search&q=harbour+in+berths#">@berths-of-dock#</a>
		<p>… the harbour is closed on day # …</div>`
	results := site("/wiki?do=search&q=harbour", repeat(1, 5, hit))
	s, _ := finish(t, draftPages, results)
	first, _ := jsontree.Find(call(t, s, s.Operations[0].Name, results), "/items/0/id")
	equal(t, jsontree.Text(first), "pier1")
}
