package webpage_test

import (
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

// Each table is drafted with one set of rows, and must then read another.
func TestTables(t *testing.T) {
	for _, c := range []struct{ name, header, drafted, rows, want string }{
		{
			name:   "a cell that spans rows",
			header: `<tr><th>Team<th>Name<th>Phone`,
			rows:   `<tr><td rowspan=2 class=team>T#<td class=name>Ada #<td>1<tr><td class=name>Bo #<td>2`,
			want:   `[{"team":"T7","name":"Ada 7","phone":"1"},{"team":"T7","name":"Bo 7","phone":"2"}]`,
		},
		{
			name:   "a row with one cell of its own",
			header: `<tr><th>Team<th>Name`,
			rows:   `<tr><th rowspan=2>T#<td>Ada #<tr><td>Bo #`,
			want:   `[{"team":"T7","name":"Ada 7"},{"team":"T7","name":"Bo 7"}]`,
		},
		{
			name:    "spans that only a later page has",
			header:  `<tr><th>Team<th>Name<th>Phone`,
			drafted: `<tr><td>T#<td>Ada #<td>1`,
			rows:    `<tr><td rowspan=2>T#<td colspan=2>Nobody<tr><td>Bo #<td>2`,
			want:    `[{"team":"T7","name":"Nobody","phone":"Nobody"},{"team":"T7","name":"Bo 7","phone":"2"}]`,
		},
		{
			name:   "links that a span shifts",
			header: `<tr><th>Team<th>Name<th>Phone`,
			rows:   `<tr><td rowspan=2>#0<td><a href=/n/#1>Ada #</a><td>1<tr><td><a href=/n/#2>Bo #</a><td>2`,
			want: `[{"id":"71","team":"70","name":"Ada 7","phone":"1","link":"https://example.com/n/71"},` +
				`{"id":"72","team":"70","name":"Bo 7","phone":"2","link":"https://example.com/n/72"}]`,
		},
		{
			name:   "a button that says what it would delete",
			header: `<tr><th><th>Name<th>Phone`,
			rows:   `<tr><td><a href=/go>Delete <span>row # of people</span></a><td>Ada #<td>1`,
			want:   `[{"name":"Ada 7","phone":"1"}]`,
		},
		{
			name:   "a header of two rows",
			header: `<tr><th colspan=4>Fees<tr><th rowspan=2>Berth<th colspan=2>Price<th rowspan=2>Free<tr><th>Net<th>Gross`,
			rows:   `<tr><td>B#<td>10<td>12<td><img src=y.gif alt=Yes>`,
			want:   `[{"berth":"B7","price_net":"10","price_gross":"12","free":"Yes"}]`,
		},
		{
			name:   "records of two rows, as the header is",
			header: `<tr><th rowspan=2>Code<th colspan=2>Subject<tr><th>By<th>Day`,
			rows:   `<tr><td rowspan=2>C#<td colspan=2>Notice #<tr><td>Mina<td>Monday`,
			want:   `[{"code":"C7","subject":"Notice 7","by":"Mina","day":"Monday"}]`,
		},
		{
			name:   "records that go on under one header",
			header: `<tr><th>Code<th>Subject<th>Day`,
			rows:   `<tr><td rowspan=2>C#<td>Notice #<td>Monday<tr><td colspan=2>Nights only`,
			want:   `[{"code":"C7","subject":"Notice 7","day":"Monday","details":"Nights only"}]`,
		},
		{
			name:   "a column that only numbers the rows",
			header: `<tr><th>#<th>Subject`,
			rows:   `<tr><td>#<td><a href=/n/9#>Notice #</a>`,
			want:   `[{"id":"97","subject":"Notice 7","link":"https://example.com/n/97","number":"7"}]`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.drafted == "" {
				c.drafted = c.rows
			}
			s, _ := finish(t, draftPages, site("/board", `<table>`+c.header+repeat(1, 3, c.drafted)+`</table>`))
			data := call(t, s, "list-board", site("/board", `<table>`+c.header+repeat(7, 1, c.rows)+`</table>`))
			equal(t, jsontree.Text(data), `{"items":`+c.want+`}`)
		})
	}
}

func TestARowOfTotalsIsNoRecord(t *testing.T) {
	board := func(first, count int) string {
		rows := repeat(first, count, `<tr><td><a href=/n/#>Notice #</a><td>2`)
		return `<table><tr><th>Subject<th>Hours` + rows + `<tr><td>Total<td>6</table>`
	}
	s, _ := finish(t, draftPages, site("/board", board(1, 3)))
	want := `{"items":[{"id":"7","subject":"Notice 7","hours":"2","link":"https://example.com/n/7"}]}`
	equal(t, jsontree.Text(call(t, s, "list-board", site("/board", board(7, 1)))), want)
}

func TestTablesUnderOneHeaderAreOneList(t *testing.T) {
	group := func(from, count int, place string) string {
		return `<section><h2>Group</h2><table><thead><tr><th>Name<th>State<tbody>` +
			repeat(from, count, `<tr><td><a href=/`+place+`/#>Berth #</a><td>free`) + `</table></section>`
	}
	s, _ := finish(t, draftPages, site("/board", group(1, 2, "berths")+group(3, 5, "berths")+group(8, 1, "berths")))
	data := call(t, s, "list-board", site("/board", group(1, 1, "berths")+group(2, 2, "berths")))
	items, _ := jsontree.Find(data, "/items")
	equal(t, jsontree.Text(jsontree.Int(len(items.(jsontree.Array)))), "3")

	// Another kind's table may have the same header.
	both := site("/board", group(1, 5, "berths")+group(6, 2, "people"))
	s, _ = finish(t, draftPages, both)
	items, _ = jsontree.Find(call(t, s, "list-board", both), "/items")
	equal(t, jsontree.Text(jsontree.Int(len(items.(jsontree.Array)))), "5")
}

func TestAWordThatIsDrawnAsAnIconIsNoPartOfAHeadingOrAValue(t *testing.T) {
	const header = `<tr><th><i class=material-icons>videocam</i>
		Name<th>City`
	list := site("/staff", `<table class=staff>`+header+repeat(1, 3, `<tr><td>Ada #<td><i class=material-icons>place</i>Oslo #`)+`</table>`)
	s, _ := finish(t, draftPages, list)
	contains(t, jsontree.Text(call(t, s, "list-staff", list)), `{"name":"Ada 1","city":"Oslo 1"}`)
}

func TestAColumnIsFollowedByItsHeading(t *testing.T) {
	table := func(header, row string) *extract.Answer {
		return site("/staff", `<table class=staff><tr>`+header+repeat(1, 3, `<tr>`+row)+`</table>`)
	}
	s, _ := finish(t, draftPages, table(`<th>%<th>Name ▼<th>City<th>City code`, `<td>#0<td>Ada #<td>Oslo #<td>55#`))
	const whole = `{"column_1":"10","name":"Ada 1","city":"Oslo 1","city_code":"551"}`
	for name, c := range map[string]struct {
		header, row string
		isFiltered  bool
		want        string
	}{
		"marked as sorted":        {`<th>%<th>Name ▲<th>City sorted<th>City code`, `<td>#0<td>Ada #<td>Oslo #<td>55#`, false, whole},
		"moved":                   {`<th>%<th>Name<th>City code<th>Desk<th>City`, `<td>#0<td>Ada #<td>55#<td>9<td>Oslo #`, false, whole},
		"gone":                    {`<th>%<th>Name<th>City code`, `<td>#0<td>Ada #<td>55#`, false, "response_mismatch"},
		"filtered away":           {`<th>%<th>Name<th>City code`, `<td>#0<td>Ada #<td>55#`, true, strings.Replace(whole, `"Oslo 1"`, "null", 1)},
		"past one without a name": {`<th>Desk<th>%<th>Name<th>City<th>City code`, `<td>9<td>#0<td>Ada #<td>Oslo #<td>55#`, true, "response_mismatch"},
	} {
		data, err := table(c.header, c.row).Data(extract.Want{Response: s.Operations[0].Response, Filtered: c.isFiltered})
		got := string(types.CodeOf(err))
		if first, found := jsontree.Find(data, "/items/0"); found {
			got = jsontree.Text(first)
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestWhatStandsBesideATitleIsAFieldOfItsOwn(t *testing.T) {
	const row = `<tr><td><a href=/n/#>Harbour notice number #</a><br><small>pier #</small><td>Mina`
	list := site("/board", `<table><tr><th>Subject<th>By`+repeat(1, 3, row)+`</table>`)
	s, _ := finish(t, draftPages, list)
	contains(t, jsontree.Text(call(t, s, "list-board", list)), `"subject":"Harbour notice number 1","subject_details":"pier 1"`)
}
