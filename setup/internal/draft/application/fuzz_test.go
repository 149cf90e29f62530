package application_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/application"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/screen"
	"github.com/itda-go/itda/types/spec"
)

// Whatever an application asks and is answered, its draft is valid or has no actions.
func FuzzDraft(f *testing.F) {
	f.Add("notes?page=1", `{"items":[{"id":1,"title":"Tide table"},{"id":2,"title":"Fog signal"}],"total":2}`, `{"title":"Buoy"}`)
	f.Fuzz(func(t *testing.T, route, answer, sent string) {
		front := &url.URL{Scheme: "https", Host: "example.com", Path: "/"}
		asJSON := func(data string) har.Body { return har.Body{Type: "application/json", Data: []byte(data)} }
		read := har.Entry{
			Kind:     "fetch",
			Request:  har.Request{Method: http.MethodGet, URL: front.String() + "api/" + route, Header: http.Header{}},
			Response: har.Response{Status: http.StatusOK, Header: http.Header{}, Body: asJSON(answer)},
		}
		change := read
		change.Request.Method, change.Request.Body = http.MethodPost, asJSON(sent)
		var e application.Evidence
		e.Add([]har.Entry{read})
		for _, list := range e.Lists {
			typed := application.Entry{Control: screen.Control{Kind: screen.Field, Name: "title"}, Text: "Buoy"}
			e.Shown = append(e.Shown, application.Shown{List: list, View: "Notes"})
			e.Forms = []*application.Form{{List: list, Entries: []application.Entry{typed}, Unsent: []har.Entry{change}}}
		}
		data, _ := jsontree.Parse([]byte(answer))
		d, err := application.Draft(&e, application.Options{
			Page: front, Sign: func(*draft.Draft) {},
			Try: func(*spec.Spec, spec.Operation, jsontree.Object) jsontree.Value { return data },
		})
		if err == nil {
			_, err = d.Finish()
		}
		if code := types.CodeOf(err); code != types.OK && code != types.NoActions {
			t.Errorf("got %v", err)
		}
	})
}
