package application_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/application"
	"github.com/itda-go/itda/setup/internal/draft/drafttest"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

const (
	firstLamp = `{"id":1,"name":"Anchor light","fuel":"oil","tags":["red"]}`
	lamps     = `[` + firstLamp + `,{"id":2,"name":"Storm lantern","fuel":"gas","tags":[],"berth":"B7"},` +
		`{"id":3,"name":"Deck lantern","fuel":"oil","tags":[]},{"id":4,"name":"Riding light","fuel":"gas","tags":[]}]`
)

func call(line, answer string) har.Entry {
	parts := append(strings.SplitN(line, " ", 3), "")
	const json = "application/json"
	return har.Entry{
		Kind: "fetch",
		Request: har.Request{
			Method: parts[0], URL: "https://stores.example" + parts[1], Header: http.Header{},
			Body: har.Body{Type: json, Data: []byte(parts[2])},
		},
		Response: har.Response{Status: http.StatusOK, Header: http.Header{}, Body: har.Body{Type: json, Data: []byte(answer)}},
	}
}

// shown returns the evidence of an application that has listed records by a request.
func shown(request, records string) *application.Evidence {
	e := &application.Evidence{}
	e.Add([]har.Entry{call(request, records)})
	e.Shown = []application.Shown{{List: e.Lists[0], View: "/"}}
	return e
}

// drafted returns the draft of e, for a site that gives answers by path and query, and what was tried.
func drafted(t *testing.T, e *application.Evidence, answers map[string]string) (yaml string, tried []string) {
	t.Helper()
	try := func(s *spec.Spec, read spec.Operation, inputs jsontree.Object) jsontree.Value {
		alone := *s
		alone.Operations = []spec.Operation{read}
		sent := drafttest.Request(t, &alone, read.Name, string(jsontree.Encode(append(jsontree.Object{}, inputs...))))
		asked, _ := url.QueryUnescape(strings.TrimPrefix(strings.Fields(sent)[1], "https://stores.example"))
		tried = append(tried, asked)
		answer, _ := jsontree.Parse([]byte(answers[asked]))
		return answer
	}
	page := &url.URL{Scheme: "https", Host: "stores.example"}
	d, err := application.Draft(e, application.Options{Page: page, Sign: func(*draft.Draft) {}, Try: try})
	if err != nil {
		t.Fatal(err)
	}
	return drafttest.Finish(t, d.Draft), tried
}

func holds(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if part, unwanted := strings.CutPrefix(want, "!"); strings.Contains(text, part) == unwanted {
			t.Errorf("want %q of:\n%s", want, text)
		}
	}
}

func TestAListSendsWhatTheApplicationDidOnlyIfItMust(t *testing.T) {
	const request = "GET /api/lamps?state=lit&limit=20"
	yaml, _ := drafted(t, shown(request, lamps), map[string]string{"/api/lamps?limit=20": lamps})
	holds(t, yaml, "state: {desc: Such as lit}", "default: 20")
	yaml, _ = drafted(t, shown(request, lamps), nil)
	holds(t, yaml, "state: {default: lit}")
}

func TestAFieldIsAFilterOnlyIfTheSiteKeepsToIt(t *testing.T) {
	for answer, want := range map[string]string{`[` + firstLamp + `]`: "fuel:", lamps: "!fuel:", `[]`: "!fuel:"} {
		yaml, _ := drafted(t, shown("GET /api/lamps", lamps), map[string]string{"/api/lamps?fuel=oil": answer})
		holds(t, yaml, want)
	}
}

func TestAnUnreadRecordIsNotOpened(t *testing.T) {
	_, tried := drafted(t, shown("GET /api/mails", `[{"id":1,"Read":false},{"id":2,"state":"unread"},{"id":3,"Read":true}]`), nil)
	holds(t, strings.Join(tried, " "), "/api/mails/3", "!/1", "!/2")
}

func TestAFormIsDraftedOnlyIfItChangesNoMoreThanItIsAsked(t *testing.T) {
	for name, c := range map[string]struct {
		edits  bool
		unsent string
		want   []string
	}{
		"a PUT of the record": {true, `PUT /api/lamps/1 {"name":"itdaaax","fuel":"oil","tags":["red"]}`,
			[]string{"update-lamp", "name: /name", "fuel: /fuel", "tags: /tags", "berth: /berth"}},
		"a POST of it": {true, `POST /api/lamp {"id":1,"new_name":"itdaaax"}`,
			[]string{"update-lamp", "new_name: /name", "replaces: true"}},
		"a field that the read lacks": {true, `PUT /api/lamps/1 {"name":"itdaaax","labels":["red"]}`,
			[]string{"!update-lamp", "it overwrites labels"}},
		"a field that the form has reworded": {true, `PUT /api/lamps/1 {"name":"itdaaax","fuel":"OIL"}`,
			[]string{"!update-lamp", "it overwrites fuel"}},
		"a PATCH need not send such a field": {true, `PATCH /api/lamps/1 {"name":"itdaaax","labels":["red"]}`,
			[]string{"update-lamp", "labels: {list: true}"}},
		"a PATCH that says what it is for": {true, `PATCH /api/lamps/1 {"id":1,"name":"itdaaax"}`, []string{"carry: [stored_id]"}},
		"a blank id":                       {false, `POST /api/lamps {"id":0,"name":"itdaaax"}`, []string{"create-lamp", "id: {const: 0}"}},
		"a null id":                        {false, `POST /api/lamps {"lamp":{"lampId":null,"name":"itdaaax"}}`, []string{"create-lamp", "!lampId"}},
		"another record":                   {true, `PUT /api/berths/9 {"name":"itdaaax"}`, []string{"!method: PUT"}},
		"a new record": {false, `POST /api/lamps {"lamp":{"name":"itdaaax","fuel":"oil"}}`,
			[]string{"create-lamp", "name: {required: true}", "fuel: {default: oil}"}},
		"with an id that the page made": {false, `POST /api/lamps {"id":"f00dfeed1234","name":"itdaaax"}`,
			[]string{"create-lamp", "id: {required: true", "!default: f00d"}},
		"all records at once": {false, `POST /api/lamps {"lamps":[` + firstLamp + `,{"name":"itdaaax"}]}`,
			[]string{"!create-lamp", "a whole list"}},
	} {
		t.Run(name, func(t *testing.T) {
			e := shown("GET /api/lamps", lamps)
			rehearsed(e, c.unsent, c.edits)
			yaml, _ := drafted(t, e, map[string]string{"/api/lamps/1": firstLamp})
			holds(t, yaml, append(c.want, "!itdaaax", "!Anchor")...)
		})
	}
}
