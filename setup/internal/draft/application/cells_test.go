package application_test

import (
	"net/url"
	"testing"

	"github.com/itda-go/itda/setup/internal/draft/application"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/page"
)

func TestTheCellsOfATableBecomeRecords(t *testing.T) {
	const table = `<table><thead><tr><th>Lamp name<th>Lit<th>Fuel<th><tr><th><input><th><select><option>Any</select><th><th></thead>
		<tr><td>Storm lantern<td>On<td>gas<td>Edit<tr><td>Anchor light<td>Off<td>oil<td>Edit</table>`
	links := []webpage.RecordLink{
		{Record: webpage.Record{ID: "2", Title: "Storm lantern"}}, {Record: webpage.Record{ID: "1", Title: "Anchor light"}},
	}
	for name, c := range map[string]struct {
		rows string
		want []string
	}{
		"markup, with the id in a button": {
			`[["<b>Anchor light</b>",0,"oil","<a href='/lamps/1/edit'>Edit</a>"],["<b>Storm lantern</b>",1,"gas","<a href='/lamps/2/edit'>Edit</a>"]]`,
			[]string{`id: {path: "3", part: "lamps/{id}/"}`, `lamp_name: {path: "0", decode: html}`, `lit: {path: "1"`, `fuel: {path: "2"`, "!column_3"},
		},
		"a hidden id, beside the numbers of the rows": {
			`[[2,1,"Anchor light",0,"oil"],[1,2,"Storm lantern",1,"gas"]]`,
			[]string{`id: {path: "1"}`, `column_0:`, `lamp_name: {path: "2"}`, "extract_pointer: /data"},
		},
		"objects with markup": {
			`[{"name":"<a href='v.php?no=1'>Anchor light</a>","fuel":"oil"},{"name":"<a href='v.php?no=2'>Storm lantern</a>","fuel":"gas"}]`,
			[]string{`id: {path: name, part: "no={id}'"}`, "name: {decode: html}", "fuel: {}"},
		},
		"objects whose id has another name": {
			`[{"lamp_no":1,"name":"Anchor light"},{"lamp_no":2,"name":"Storm lantern"}]`, []string{"id: {path: lamp_no}", "lamp_no: {}"},
		},
		"objects without": {`[{"name":"Anchor light","fuel":"oil"},{"name":"Storm lantern","fuel":"gas"}]`, []string{"!model"}},
	} {
		t.Run(name, func(t *testing.T) {
			e := shown("GET /api/lamps", `{"data":`+c.rows+`}`)
			e.Shown[0].Page, _ = page.Parse(&url.URL{}, "text/html", []byte(table))
			e.Shown[0].Links = links
			yaml, _ := drafted(t, e, nil)
			holds(t, yaml, c.want...)
		})
	}
}

func TestAnOpaqueValueIsFetchedFromThePageThatGivesIt(t *testing.T) {
	const query = "eyJmaWx0ZXJpbmciOiB7InN0YXR1c19faW4iOiBbMSwgMl19fQ"
	for script, want := range map[string]string{`load("/rows/` + query + `")`: "text:rows/{id}", "load(mine)": "!text:"} {
		document := call("GET /lamps", "<script>"+script+"</script>")
		document.Kind, document.Response.Body.Type = "document", "text/html"
		e := &application.Evidence{}
		e.Add([]har.Entry{document, call("GET /rows/"+query, lamps)})
		e.Shown = []application.Shown{{List: e.Lists[0], View: "/lamps"}}
		yaml, _ := drafted(t, e, nil)
		holds(t, yaml, want, "!"+query)
	}
}
