package form

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/http/httpguts"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/words"
)

// TokenHeader is the header in which scripts send a [Form.PageToken].
const TokenHeader = "X-CSRF-Token"

// PageToken returns the token that a page has for its scripts to send with a POST,
// if f has none of its own. Otherwise it is "".
func (f *Form) PageToken() string {
	if slices.ContainsFunc(f.Fields, (*Field).IsToken) {
		return ""
	}
	return f.page.Meta("csrf-token")
}

// ScriptHeaders returns the headers that the page's scripts send with f: its
// [Form.PageToken], and the tokens that htmx is told to add.
func (f *Form) ScriptHeaders() http.Header {
	header := http.Header{}
	if token := f.PageToken(); token != "" {
		header.Set(TokenHeader, token)
	}
	for _, n := range slices.Backward(append([]*html.Node{f.Node}, slices.Collect(f.Node.Ancestors())...)) {
		var added map[string]string // a script in place of JSON gives none
		_ = json.Unmarshal([]byte(cmp.Or(page.Attr(n, "hx-headers"), page.Attr(n, "data-hx-headers"))), &added)
		for name, value := range added {
			if redact.IsFormToken(name) && httpguts.ValidHeaderFieldName(name) && httpguts.ValidHeaderFieldValue(value) {
				header.Set(name, value)
			}
		}
	}
	return header
}

// IsToken reports whether field is hidden and holds a value that the site makes up
// for one showing of the form, such as a guard against forged requests.
func (field *Field) IsToken() bool {
	return field.Type == "hidden" && isToken(field.Name, field.Text())
}

func isToken(name, value string) bool {
	const maxPlainValue = 200
	return redact.IsCredentialName(name) || redact.IsFormToken(name) || words.Of(name).Has(stateWords) ||
		redact.LooksSecret(value) || len(value) > maxPlainValue
}
