package application_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/itda-go/itda/setup/internal/draft/application"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/screen"
)

// rehearsed adds to e a form in which a name was typed, and which then tried to send a request.
func rehearsed(e *application.Evidence, unsent string, edits bool) *application.Form {
	field := screen.Control{ID: 1, Kind: screen.Field, Label: "Name"}
	form := &application.Form{List: e.Lists[0], Unsent: []har.Entry{call(unsent, "")}}
	if edits {
		field.Value = "Anchor light"
		form.Record = &application.Record{List: e.Lists[0], Title: field.Value}
		e.Opened = append(e.Opened, form.Record)
	}
	form.Entries = []application.Entry{{Control: field, Text: "itdaaax"}}
	e.Forms = append(e.Forms, form)
	return form
}

func TestWhatWasPickedIsNoDefault(t *testing.T) {
	for label, want := range map[string][]string{
		"Keeper *": {"keeper_id: {type: int, required: true", "fuel: {default: oil}"},
		"Wärter":   {"keeper_id: {type: int, required: true", "fuel: {required: true"},
	} {
		e := shown("GET /api/lamps", lamps)
		form := rehearsed(e, `POST /api/lamps {"name":"itdaaax","fuel":"oil","keeper_id":7}`, false)
		form.Picks = []application.Entry{{Control: screen.Control{Label: label}, Text: "Li Wei"}}
		yaml, _ := drafted(t, e, nil)
		holds(t, yaml, want...)
	}
}

func TestANumberThatTheBlankFormSendsAsNullIsStillANumber(t *testing.T) {
	e := shown("GET /api/lamps", strings.ReplaceAll(lamps, `"fuel"`, `"watts":40,"fuel"`))
	rehearsed(e, `POST /api/lamps {"name":"itdaaax","watts":null,"tags":null}`, false)
	yaml, _ := drafted(t, e, nil)
	holds(t, yaml, "watts: {type: float", "tags: {list: true")
}

func TestAPatchTakesTheFieldsThatItsFormShowed(t *testing.T) {
	e := shown("GET /api/lamps", lamps)
	rehearsed(e, `PATCH /api/lamps/1 {"name":"itdaaax"}`, true).Controls = []screen.Control{{Label: "Fuel"}, {Label: "Id"}}
	yaml, _ := drafted(t, e, map[string]string{"/api/lamps/1": firstLamp})
	holds(t, yaml, "values: {name: /name, fuel: /fuel}")
}

func TestANewOfSomethingElseIsNotNamedAfterTheList(t *testing.T) {
	e := shown("GET /api/lamps", lamps)
	rehearsed(e, `POST /api/bookmarks {"name":"itdaaax"}`, false)
	yaml, _ := drafted(t, e, nil)
	holds(t, yaml, "create-bookmark", "!create-lamp")
}

func TestARecordThatIsSentAsAListOfOne(t *testing.T) {
	const (
		berth = `{"id":"6b3864456e321539024adcba","name":"North"%s}`
		lamp  = `{"lamps":[{"id":1,"name":%q,"fuel":"oil","berths":[%s]}]}`
	)
	brief, whole := fmt.Sprintf(berth, ""), fmt.Sprintf(berth, `,"depth":4`)
	for name, c := range map[string]struct {
		listed, berths string
		want           []string
	}{
		"with its related records whole":   {lamps, "[" + whole + "]", []string{"update-lamp", "berths: /lamps/0/berths", "include: {default"}},
		"with parts that have no list":     {lamps, "[]", []string{"!update-lamp", "it overwrites berths"}},
		"where that may be the whole list": {oilLamps, "[" + whole + "]", []string{"!update-lamp"}},
	} {
		t.Run(name, func(t *testing.T) {
			e := shown("GET /api/lamps", `{"lamps":`+c.listed+`}`)
			e.Add([]har.Entry{call("GET /api/berths", c.berths)})
			rehearsed(e, "PUT /api/lamps/1?include=berths "+fmt.Sprintf(lamp, "itdaaax", whole), true)
			yaml, _ := drafted(t, e, map[string]string{"/api/lamps/1": fmt.Sprintf(lamp, "Anchor light", brief)})
			holds(t, yaml, c.want...)
		})
	}
}

func TestAnEditGoesToTheRecordThatItIsAskedFor(t *testing.T) {
	const first = `{"username":"anchor","name":"Anchor light","fuel":"oil","actions":[{"name":"edit"}]}`
	const all = `[` + first + `,{"username":"storm","name":"Storm lantern","fuel":"gas"}]`
	e := shown("GET /api/lamp", all)
	rehearsed(e, `PUT /api/lamp/anchor/edit {"username":"anchor","name":"itdaaax","fuel":"oil"}`, true)
	yaml, _ := drafted(t, e, map[string]string{"/api/lamp/anchor": first})
	holds(t, yaml, "path: /api/lamp/{id}/edit", "!/anchor")

	e = shown("GET /api/lamp", all)
	rehearsed(e, `PUT /api/oil/lamp/anchor {"name":"itdaaax"}`, true)
	yaml, _ = drafted(t, e, map[string]string{"/api/lamp/anchor": first})
	holds(t, yaml, "!method: PUT")
}

func TestARelationThatIsSentAsADifference(t *testing.T) {
	for berth, want := range map[string]string{`{"count":1}`: "the default changes nothing", `null`: "!update-lamp"} {
		e := shown("GET /api/lamps", lamps)
		rehearsed(e, `PUT /api/lamps/1 {"name":"itdaaax","berth":{"add":[],"remove":[]}}`, true)
		yaml, _ := drafted(t, e, map[string]string{"/api/lamps/1": `{"id":1,"name":"Anchor light","berth":` + berth + `}`})
		holds(t, yaml, want)
	}
}

func TestSideReadsGoOnceRecordsCanBeChanged(t *testing.T) {
	e := shown("GET /api/tables/shop::stock.lamp", lamps)
	e.Add([]har.Entry{call("GET /api/version", `{"number":"1.2"}`)})
	yaml, _ := drafted(t, e, nil)
	holds(t, yaml, "list-lamps", "get-version")
	rehearsed(e, `POST /api/tables/shop::stock.lamp {"name":"itdaaax"}`, false)
	yaml, _ = drafted(t, e, nil)
	holds(t, yaml, "create-lamp", "!get-version")
}

func TestAListThatNeedsItsPagesNumberSendsIt(t *testing.T) {
	e := shown("GET /api/lamps?page=1&paged=true", `{"items":`+lamps+`,"total_count":9}`)
	yaml, _ := drafted(t, e, map[string]string{"/api/lamps": lamps})
	holds(t, yaml, "page: {type: int, default: 1}")
}

func TestAnEmptyObjectIsSentOnlyIfNoRecordHasOne(t *testing.T) {
	for other, want := range map[string]string{`[{"id":1,"name":"Oil"}]`: "update-lamp", `[{"id":1,"extra":{"a":1}}]`: "!update-lamp"} {
		e := shown("GET /api/lamps", lamps)
		e.Add([]har.Entry{call("GET /api/fuels", other)})
		rehearsed(e, `PUT /api/lamps/1 {"name":"itdaaax","extra":{}}`, true)
		yaml, _ := drafted(t, e, map[string]string{"/api/lamps/1": firstLamp})
		holds(t, yaml, want)
	}
}

func TestAGraphQLMutationIsAChange(t *testing.T) {
	const (
		list = `POST /gql {"query":"query Lamps {lamps {id name}}"}`
		get  = `POST /gql {"query":"query Lamp($id: ID!) {lamp(id: $id) {id name fuel}}","variables":{"id":"1"}}`
		lamp = `{"data":{"lamp":{"id":"1","name":"Anchor light","fuel":"oil"}}}`
	)
	mutation := func(name, input string) string {
		return `POST /gql {"query":"mutation ` + name + `($input: In!) {save(input: $input) {id}}","variables":{"input":` + input + `}}`
	}
	for name, c := range map[string]struct {
		edits  bool
		unsent string
		want   []string
	}{
		"an edit": {true, mutation("UpdateLamp", `{"id":"1","name":"itdaaax","fuel":"oil"}`),
			[]string{"name: update-lamp\n", "fuel: /data/lamp/fuel", `input: `, `name: "{{name}}"`}},
		"a new record, with one part": {false, mutation("AddLamp", `{"texts":[{"language":"en","name":"itdaaax"}]}`),
			[]string{"name: create-lamp\n", "language: {default: en}", "name: {required: true}"}},
		"an edit of one part, which might drop the others": {true, mutation("UpdateLamp", `{"id":"1","texts":[{"name":"itdaaax"}]}`),
			[]string{"!update-lamp", "it overwrites texts"}},
		"values in the document": {false, `POST /gql {"query":"mutation AddLamp {save(name: \"itdaaax\") {id}}"}`,
			[]string{"!create-lamp", "written into its GraphQL document"}},
	} {
		t.Run(name, func(t *testing.T) {
			e := shown(list, `{"data":{"lamps":`+lamps+`}}`)
			form := rehearsed(e, c.unsent, c.edits)
			if c.edits {
				e.Add([]har.Entry{call(get, lamp)})
				form.Record.FirstCall, form.Record.EndCall = 1, 2
			}
			yaml, _ := drafted(t, e, map[string]string{"/gql": lamp})
			holds(t, yaml, append(c.want, "!itdaaax")...)
		})
	}
}

func TestWhatIsTypedIntoACodeEditorJoinsItsText(t *testing.T) {
	for sent, want := range map[string]string{"itdaaaxAnchor light": "name: /name", "itdaaaxANCHOR": "!update-lamp"} {
		e := shown("GET /api/lamps", lamps)
		rehearsed(e, `PUT /api/lamps/1 {"name":"`+sent+`"}`, true).Entries[0].Value = ""
		yaml, _ := drafted(t, e, map[string]string{"/api/lamps/1": firstLamp})
		holds(t, yaml, want)
	}
}

func TestAnEditOfARecordWithMoreThanItsFormSent(t *testing.T) {
	const lamp = `{"id":1,"name":"Anchor light","note":"Aft","fuel":"oil","lit":true,"dim":false,"berth":null,"wicks":[{"text":"Spare","cut":true}]}`
	for name, c := range map[string]struct {
		unsent string
		shown  []screen.Control
		want   []string
	}{
		"its parts go back as they are": {`PUT /api/lamps/1 {"name":"itdaaax","wicks":[{"text":"itdaabx","cut":true}]}`, nil,
			[]string{"wicks: /wicks"}},
		"but not if the form has reshaped them": {`PUT /api/lamps/1 {"name":"itdaaax","wicks":[{"text":"itdaabx"}]}`, nil,
			[]string{"!update-lamp"}},
		"a form that sends only what was changed": {`POST /api/lamps/1 {"data":{"name":"itdaaax"}}`, []screen.Control{{Label: "Fuel"}, {Label: "Lit"}},
			[]string{"partial: true", "carry: [name]", "        data:\n          name: \"{{name}}\"\n          fuel: \"{{fuel}}\"", "lit: /lit"}},
		"an empty field that the read leaves out": {`PUT /api/lamps/1 {"name":"itdaaax","fuel":"oil","note":"Aft","plan":"itdaacx"}`, nil,
			[]string{"plan: /plan"}},
		"nor if it lies in an object that the read lacks": {
			`PUT /api/lamps/1 {"name":"itdaaax","fuel":"oil","note":"Aft","address":{"city":"itdaacx"}}`, nil, []string{"!update-lamp"}},
		"a form that may only have left out what is empty": {`PUT /api/lamps/1 {"name":"itdaaax"}`, []screen.Control{{Label: "Dim"}, {Label: "Berth"}},
			[]string{"!partial"}},
		"but not if the read has other names": {`PUT /api/lamps/1 {"new_name":"itdaaax","fuel":"oil","note":"Aft","plan":"itdaacx"}`, nil,
			[]string{"!update-lamp"}},
	} {
		t.Run(name, func(t *testing.T) {
			e := shown("GET /api/lamps", lamps)
			form := rehearsed(e, c.unsent, true)
			form.Controls = c.shown
			form.Entries = append(form.Entries,
				application.Entry{Control: screen.Control{Value: "Spare"}, Text: "itdaabx"}, application.Entry{Text: "itdaacx"})
			yaml, _ := drafted(t, e, map[string]string{"/api/lamps/1": lamp})
			holds(t, yaml, append(c.want, "!itdaa")...)
		})
	}
}

func TestARecordThatIsMadeByAPutToItsName(t *testing.T) {
	for unsent, want := range map[string][]string{
		`PUT /api/lamps/itdaaax {"name":"itdaaax","fuel":"oil","extra":{"itdaaax":"1"}}`: {
			"name: create-lamp", "read: get-lamp", `name: {const: "{{id}}"}`, "fuel: {default: oil}", "extra: {type: json, default: {}}",
		},
		`PUT /api/berths/itdaaax {"name":"itdaaax"}`: {"!method: PUT"},
	} {
		e := shown("GET /api/lamps", `[{"name":"anchor","fuel":"oil"},{"name":"deck","fuel":"gas"}]`)
		rehearsed(e, unsent, false)
		yaml, _ := drafted(t, e, map[string]string{"/api/lamps/anchor": `{"name":"anchor","fuel":"oil"}`})
		holds(t, yaml, append(want, "!itdaaax")...)
	}
}

func TestAnEditReadsTheRecordOfTheParentThatItWritesTo(t *testing.T) {
	for _, project := range []string{"7", "1"} {
		at := "/api/projects/" + project + "/lamps"
		e := shown("GET "+at, strings.ReplaceAll(lamps, `"id":1`, `"id":5`))
		rehearsed(e, "PUT "+at+`/5 {"name":"itdaaax","fuel":"oil"}`, true)
		yaml, _ := drafted(t, e, map[string]string{at + "/5": strings.Replace(firstLamp, "1", "5", 1)})
		holds(t, yaml, `args: {project_id: "{{project_id}}", id: "{{id}}"}`)
	}
}

func TestATickThatWasNotSentIsStillKept(t *testing.T) {
	const lamp = `{"id":1,"name":"Anchor light","fuel":"oil","lit":0}`
	for box, want := range map[string][]string{
		"lit":   {"update-lamp", `lit: {type: bool, encode: flag, ticked: "on"}`, "lit: /lit", "Such as oil, gas"},
		"spare": {"!update-lamp", "it overwrites spare"},
	} {
		e := shown("GET /api/lamps", lamps)
		form := rehearsed(e, `POST /api/lamps/1 name=itdaaax&fuel=oil`, true)
		form.Unsent[0].Request.Body.Type = "application/x-www-form-urlencoded"
		form.Entries[0].Name, form.Entries[0].Form = "name", 9
		form.Controls = []screen.Control{
			{ID: 2, Form: 9, Type: "checkbox", Name: box, HasName: true, Sends: "on"},
			{ID: 4, Form: 9, Type: "checkbox", Name: "show-more", Sends: "on"},
			{ID: 3, Form: 9, Type: "select-one", Name: "fuel", Options: []screen.Option{{Value: "oil"}, {Value: "gas"}}},
		}
		yaml, _ := drafted(t, e, map[string]string{"/api/lamps/1": lamp})
		holds(t, yaml, want...)
	}
}

func TestADayThatAScriptSendsAsATime(t *testing.T) {
	e := shown("GET /api/lamps", lamps)
	rehearsed(e, `PUT /api/lamps/1 {"name":"itdaaax","due":"2027-06-24T00:00:00.000Z"}`, true)
	yaml, _ := drafted(t, e, map[string]string{"/api/lamps/1": `{"id":1,"name":"Anchor light","due":"2027-06-24"}`})
	holds(t, yaml, "update-lamp", "due: /due")
}
