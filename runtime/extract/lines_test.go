package extract_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

func TestJSONLinesAreAList(t *testing.T) {
	for body, want := range map[string]string{
		"\ufeff{\"id\":1}\r\n\r\n{\"id\":2}": `[{"id":1},{"id":2}]`,
		"{\"id\":1}\n":                       `[{"id":1}]`,
		"":                                   `[]`,
		"{\"id\":1}\n{\"id\":":               string(types.ResponseMismatch),
		"<p>Sign in":                         string(types.ResponseMismatch),
	} {
		answer := extract.New(&url.URL{}, http.Header{}, []byte(body))
		data, err := answer.Data(extract.Want{Response: &spec.Response{Format: spec.FormatJSONLines}})
		got := jsontree.Text(data)
		if err != nil {
			got = string(types.CodeOf(err))
		}
		if got != want {
			t.Errorf("%q gives %s, want %s", body, got, want)
		}
	}
}
