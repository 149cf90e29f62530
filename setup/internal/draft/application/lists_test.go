package application_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/itda-go/itda/setup/internal/draft/application"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/screen"
)

const oilLamps = `[` + firstLamp + `]`

func TestAFilterIsSpelledAsTheAPIDoes(t *testing.T) {
	for name, c := range map[string]struct{ request, other, answered, want string }{
		"in brackets":         {"/api/lamps", "", "filter[fuel]=oil", `wire: "filter[fuel]"`},
		"as another call did": {"/api/lamps", "/api/notes?filters[a][0][by][$eq]=7", "filters[fuel][$eq]=oil", `filters[fuel][$eq]`},
		"in an object":        {"/api/lamps?filter={}", "", `filter={"fuel":"oil"}`, `{fuel: "{{fuel}}"}`},
		"as a condition":      {"/api/lamps?filter=", "", `filter=fuel eq 'oil'`, `such as fuel eq 'oil'`},
		"a search":            {"/api/lamps", "", "search=Anchor", "search: {desc: Words to search for}"},
	} {
		t.Run(name, func(t *testing.T) {
			e := shown("GET "+c.request, lamps)
			if c.other != "" {
				e.Add([]har.Entry{call("GET "+c.other, "[]")})
			}
			yaml, _ := drafted(t, e, map[string]string{"/api/lamps": lamps, "/api/lamps?" + c.answered: oilLamps})
			holds(t, yaml, c.want)
		})
	}
}

func TestTheWordsOfASearchGetAnInputOfTheirOwn(t *testing.T) {
	for sent, want := range map[string][]string{
		`{"q":"Anchor"}`:                {`{q: "{{q}}"}`, "!search-lamps"},
		`name~"Anchor"||berth~"Anchor"`: {"search-lamps", "name~{{q}}||berth~{{q}}", "encode: quote"},
		`contains(name,'Anchor')`:       {"search-lamps", "contains(name,'{{q}}')", "pattern:"},
	} {
		e := shown("GET /api/lamps?filter={}", lamps)
		e.Add([]har.Entry{call("GET /api/lamps?filter="+url.QueryEscape(sent), oilLamps)})
		e.Entered(1, application.Entry{Control: screen.Control{Kind: screen.Field}, Text: "Anchor"})
		yaml, _ := drafted(t, e, map[string]string{"/api/lamps": lamps})
		holds(t, yaml, append(want, "!Anchor")...)
	}
}

func TestAListThatIsAskedForARangeHasPages(t *testing.T) {
	for query, want := range map[string]string{"range=[0,9]": "[{{offset}},{{offset+9}}]", "_start=0&_end=10": "start+10}}"} {
		yaml, _ := drafted(t, shown("GET /api/lamps?"+query, lamps), nil)
		holds(t, yaml, want, "style: offset")
	}
}

func TestTablesAtOneRouteAreKindsOfTheirOwn(t *testing.T) {
	for others, want := range map[string][]string{
		`[{"id":1,"quay":"North","depth":4}]`: {"list-lamps", "/api/tables/7/rows", "list-berths", "/api/tables/8/rows"},
		lamps:                                 {"/api/tables/{table_id}/rows", "!/7/"},
	} {
		e := shown("GET /api/tables/7/rows", lamps)
		e.Add([]har.Entry{call("GET /api/tables/8/rows", others)})
		e.Shown = []application.Shown{{List: e.Lists[0], Label: "Lamps"}, {List: e.Lists[1], Label: "Berths"}}
		yaml, _ := drafted(t, e, nil)
		holds(t, yaml, want...)
	}
}

func TestACountIsNotTakenForItsList(t *testing.T) {
	e := shown("GET /items/lamps?limit=25", lamps)
	e.Add([]har.Entry{
		call("GET /items/lamps?aggregate[count]=id", `[{"count":{"id":4}}]`),
		call("GET /tables", `[{"name":"lamps"}]`),
	})
	yaml, _ := drafted(t, e, nil)
	holds(t, yaml, "path: /items/lamps", "!aggregate")
	if len(e.Lists[0].Records) != 4 {
		t.Errorf("the list is now %v", e.Lists[0].Records)
	}
}

func TestARecordIsFoundBelowAListWithANumberedPage(t *testing.T) {
	e := shown("GET /api/lamps?page=0", `{"content":`+lamps+`,"number":0}`)
	yaml, _ := drafted(t, e, map[string]string{"/api/lamps/1": firstLamp})
	holds(t, yaml, "get-lamp")
}

func TestAPageWithinAText(t *testing.T) {
	e := shown("GET /api/lamps/?q="+url.QueryEscape("(order:name,page:0,page_size:25)"), lamps)
	yaml, _ := drafted(t, e, map[string]string{"/api/lamps/1": firstLamp})
	holds(t, yaml, "(order:name,page:{{page}},page_size:25)", "style: page", "default: 0", "path: /api/lamps/{id}\n")
}

func TestAPageAndASearchWithinAnObjectOfOptions(t *testing.T) {
	const request = `POST /api {"query":"query Lamps($options: Options) { lamps(options: $options) { items { id name } } }",` +
		`"variables":{"options":{"skip":0,"take":4%s}}}`
	answer := func(records string) string { return `{"data":{"lamps":{"items":` + records + `,"totalItems":9}}}` }
	e := shown(fmt.Sprintf(request, ""), answer(lamps))
	e.Add([]har.Entry{call(fmt.Sprintf(request, `,"filter":{"name":{"contains":"Anchor"}}`), answer(oilLamps))})
	e.Entered(1, application.Entry{Control: screen.Control{Kind: screen.Field}, Text: "Anchor"})
	yaml, tried := drafted(t, e, nil)
	holds(t, yaml, `skip: "{{skip}}"`, "style: offset", "search-lamps", `contains: "{{q}}"`, "!Anchor")
	holds(t, strings.Join(tried, " "), "!/api/1")
}

func TestACallAboutOneRecordIsNoAction(t *testing.T) {
	e := shown("GET /api/lamps", strings.Replace(lamps, `"id":1`, `"id":"anchor-light"`, 1))
	e.Add([]har.Entry{call("GET /api/marks/anchor-light/summary", `{"seen":4,"lit":true}`)})
	yaml, _ := drafted(t, e, nil)
	holds(t, yaml, "list-lamps", "!anchor-light")
}

func TestAListOutlastsACountAndThePageThatIsLoadedAfterIt(t *testing.T) {
	e := &application.Evidence{}
	e.Add([]har.Entry{call("GET /api/lamps?page=1", lamps), call("GET /api/lamps?page=2", `[{"id":5,"name":"Flare"}]`)})
	e.Add([]har.Entry{call("GET /api/lamps?limit=1", oilLamps)})
	if len(e.Lists) != 2 || len(e.Lists[0].Records) != 4 {
		t.Errorf("the lists are %v", e.Lists)
	}
}

func TestATimeIsNotRequiredIfTheListDoesWithoutIt(t *testing.T) {
	e := shown("GET /api/lamps?state=lit&before=2027-01-02", lamps)
	yaml, _ := drafted(t, e, map[string]string{"/api/lamps?state=lit": lamps})
	holds(t, yaml, "state: {default: lit}", "before: {desc:")
	yaml, _ = drafted(t, e, nil)
	holds(t, yaml, "before: {required: true")
}

func TestWordsThatEveryAddressHasAreNoPartOfAName(t *testing.T) {
	e := shown("GET /shop/api/admin/lamps", lamps)
	for _, noun := range strings.Fields("berths ropes sails flags") {
		e.Add([]har.Entry{call("GET /shop/api/admin/"+noun, lamps)})
	}
	yaml, _ := drafted(t, e, nil)
	holds(t, yaml, "name: list-lamps", "name: list-ropes", "!-admin-")
}

// opened adds that the application has shown the first record of its latest list by a request.
func opened(e *application.Evidence, title, request, answer string) {
	record := &application.Record{List: e.Lists[len(e.Lists)-1], Title: title, FirstCall: len(e.Calls)}
	e.Add([]har.Entry{call(request, answer)})
	record.EndCall = len(e.Calls)
	e.Opened = append(e.Opened, record)
}

func TestARecordOfTheSecondPageShowsHowOneIsRead(t *testing.T) {
	const beacon = `{"name":"Beacon","fuel":"oil"}`
	e := shown("GET /api/lamps/search?page=1", lamps)
	e.Add([]har.Entry{call("GET /api/lamps/search?page=2", "["+beacon+"]")})
	opened(e, "Beacon", "GET /api/lamps/get?name=Beacon", beacon)
	yaml, _ := drafted(t, e, nil)
	holds(t, yaml, "name: get-lamp\n", "!default: Beacon")
}

func TestRecordsMayBeNamedLikeAPartOfAnApplicationsFrame(t *testing.T) {
	e := shown("GET /api/search/features", lamps)
	opened(e, "Anchor light", "GET /api/features/1", firstLamp)
	yaml, _ := drafted(t, e, nil)
	holds(t, yaml, "name: get-feature\n")
}

func TestTheCallThatRenewsASessionIsNoRead(t *testing.T) {
	e := shown("GET /api/lamps", lamps)
	e.Add([]har.Entry{call("GET /api/keepers/7/auth-refresh", `{"token":"a.b.c","record":{"id":7}}`)})
	yaml, _ := drafted(t, e, nil)
	holds(t, yaml, "!refresh")
}

func TestATablesRecordsAreNotNamedAfterAllTables(t *testing.T) {
	e := shown("GET /api/collections/stock/records", lamps)
	e.Shown[0].Label = "Lamps"
	yaml, _ := drafted(t, e, nil)
	holds(t, yaml, "name: list-lamps\n")
}

func TestAListStaysInTheOnePlaceWhereItWasShown(t *testing.T) {
	yaml, _ := drafted(t, shown("GET /api/sheds/7/lamps", lamps), map[string]string{"/api/sheds/7/lamps/1": firstLamp})
	holds(t, yaml, "shed_id: {type: int, default: 7}", "path: /api/sheds/{shed_id}/lamps/{id}")
}

func TestARecordsReadNeedsOnlyWhatTellsRecordsApart(t *testing.T) {
	const list = `[{"id":1,"name":"Anchor light","type":"Lamp"},{"id":2,"name":"Deck light","type":"Lamp"}]`
	e := shown("GET /api/search", list)
	e.Add([]har.Entry{call("GET /api/lamp/1?class=Lamp", firstLamp)})
	e.Opened = []*application.Record{{List: e.Lists[0], Title: "Anchor light", FirstCall: 1, EndCall: 2}}
	yaml, _ := drafted(t, e, nil)
	holds(t, yaml, "name: list-lamps", "name: get-lamp", "class: {default: Lamp")
}

func TestAFlagIsKeptIfTheListIsOnlyIDsWithoutIt(t *testing.T) {
	yaml, _ := drafted(t, shown("GET /api/lamps?expand", lamps), map[string]string{"/api/lamps": `["1","2"]`})
	holds(t, yaml, `expand: {default: ""}`)
}
