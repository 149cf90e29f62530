package form

import (
	"slices"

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
