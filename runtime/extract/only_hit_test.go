package extract_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

func TestASearchThatLeadsToItsOnlyHit(t *testing.T) {
	list := &spec.Response{Format: spec.FormatHTML, HTML: &spec.HTML{
		Items:  "tr",
		Fields: []spec.HTMLField{{Name: "id", Selector: "a", Attribute: "href", Part: "/owners/{id}"}},
	}}
	for path, want := range map[string]string{
		"/owners/7":    `{"items":[{"id":"7","link":"https://example.com/owners/7"}]}`,
		"/owners/find": "",
		"/pets/7":      "",
	} {
		at, _ := url.Parse("https://example.com" + path)
		answer := extract.New(at, http.Header{"Content-Type": {"text/html"}}, []byte("<h1>Ann</h1>"))
		data, err := answer.Data(extract.Want{Response: list, Filtered: true, Redirected: true})
		if (err != nil) != (want == "") || err == nil && string(jsontree.Encode(data)) != want {
			t.Errorf("%s: %v, %v", path, data, err)
		}
	}
}
