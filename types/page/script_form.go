package page

import (
	"maps"
	"net/url"
	"path"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/text"
)

// Many Java boards open a record by a function that puts its id in a form and sends
// that. Their servers take the same fields in a query.

var (
	// formReference is document.list, document.forms['list'] or a variable for one.
	formReference    = text.Pattern(`^(?:(?:var|let|const)\s+[\w$]+\s*=\s*)?document\.(?:forms\[['"]|forms\.|getElementById\(['"])?(\w+)`)
	fieldAssignment  = text.Pattern(`\.(\w+)\.value\s*=\s*([^=]+)$`)
	actionAssignment = text.Pattern(`\.action\s*=\s*([^=]+|['"].*['"])$`)
	otherStatement   = text.Pattern(`^(?:var|let|const)\s[^(]*$|\.getElementById\([^()]*\)$|\.(?:method|target)\s*=|\.submit\(\)$|^return\b`)

	isViewWord = text.Set(`detail details read select show view`)
)

// viewByForm returns the address that script sends a form to, with the form's
// hidden fields, if it does nothing else and the address says that it shows something.
func (p *Page) viewByForm(script string, arguments map[string]string) *url.URL {
	if len(arguments) == 0 || !strings.Contains(script, ".submit()") {
		return nil
	}
	var name, action string
	given := url.Values{}
	for statement := range strings.FieldsFuncSeq(script, func(r rune) bool { return r == ';' || r == '\n' }) {
		statement = strings.TrimSpace(statement)
		if m := formReference().FindStringSubmatch(statement); m != nil {
			name = m[1]
		}
		isKnown := statement == "" || otherStatement().MatchString(statement)
		if m := fieldAssignment().FindStringSubmatch(statement); m != nil {
			var value string
			value, isKnown = concatenate(m[2], arguments)
			given.Set(m[1], value)
		} else if m := actionAssignment().FindStringSubmatch(statement); m != nil {
			action, isKnown = concatenate(m[1], arguments)
		}
		if !isKnown {
			return nil
		}
	}
	u := p.Resolve(action)
	if u == nil || action == "" || len(given) == 0 || !isViewWord(text.Words(path.Base(u.Path))...) {
		return nil
	}
	query := url.Values{}
	maps.Copy(query, p.hiddenValues()[name])
	maps.Copy(query, u.Query())
	maps.Copy(query, given)
	u.RawQuery = query.Encode()
	return u
}

// findHiddenValues returns the hidden fields of each form, by its name and its id,
// less those that are long enough to be a token.
func (p *Page) findHiddenValues() map[string]url.Values {
	const maxValue = 24
	byForm := map[string]url.Values{}
	for _, f := range p.Elements(atom.Form) {
		values := url.Values{}
		for n := range f.Descendants() {
			if value := Attr(n, "value"); isHiddenInput(n) && value != "" && len(value) <= maxValue {
				values.Set(Attr(n, "name"), value)
			}
		}
		byForm[Attr(f, "name")], byForm[Attr(f, "id")] = values, values
	}
	return byForm
}

func isHiddenInput(n *html.Node) bool {
	return Is(n, atom.Input) && strings.EqualFold(Attr(n, "type"), "hidden") && Attr(n, "name") != ""
}
