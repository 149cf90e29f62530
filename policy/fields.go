package policy

import (
	"bytes"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// Where a field travels.
const (
	inAddress = "address"
	inBody    = "body"
)

// A field is one key and value of a request.
type field struct {
	in, key, value string
	nested         bool // below the top of a JSON body
	batched        bool // in one of the elements of a JSON body that is a list
	open           bool // declared, with a value that is not known yet
}

// name returns the last part of a key such as issue[action] or _action.
func (f field) name() string {
	key := strings.TrimRight(f.key, "[]")
	key = key[strings.LastIndexByte(key, '[')+1:]
	return strings.ToLower(strings.TrimLeft(key, "_"))
}

// Old sites route by a field. A verb's value always names what to do, a mode's
// may, and a route's names a page as a path would.
func (f field) isVerb() bool { return isVerbKey(f.name()) || strings.HasSuffix(f.key, "Action") }
func (f field) isMode() bool { return isModeKey(f.name()) }

// spellRunMode gives its full name to a Perl program's rm=book_list. Any other rm may remove.
func (s subject) spellRunMode() {
	isPerl := slices.ContainsFunc(words(s.Route), func(word string) bool { return word == "pl" || word == "cgi" || word == "fcgi" })
	for i, f := range s.fields {
		isName := !strings.ContainsAny(f.value, "./0123456789")
		if isPerl && f.key == "rm" && isName && (hasReadingWord(f.value) || namesForm(f.value)) {
			s.fields[i].key = "runmode"
		}
	}
}

func (f field) isRoute() bool {
	namesTable := isTableKey(f.name()) && !address.IsID(f.value)
	return isRouteKey(f.name()) || namesTable || slices.Contains(words(f.key), "controller")
}

// These say what sort of record a shared page is about, as in ?action=edit&t=user.
var isTableKey = text.Set(`c entity m mod object t`)

// isID reports whether f is named as the field that picks a record.
func (f field) isID() bool {
	all := words(f.key)
	return len(all) > 0 && (strings.HasSuffix(all[len(all)-1], "id") || isIDKey(all[len(all)-1]) || all[0] == "id")
}

// isContext reports whether f says only how to show a page, or where to go after it.
func (f field) isContext() bool {
	isAddress := strings.HasPrefix(f.value, "/") || strings.Contains(f.value, "://")
	if f.isID() {
		return false
	}
	numbersPage := (f.name() == "seite" || f.name() == "pagina") && text.IsDigits(f.value)
	return numbersPage || !f.isRoute() && isAddress || isContextWord(words(f.key)...) || isPlaceKey(f.name())
}

// formFields reads a query or a form as leniently as any server might.
func formFields(in, encoded, charset string) []field {
	decode := func(s string) string {
		if plain, err := url.QueryUnescape(s); err == nil {
			s = plain
		}
		return fromCharset(s, charset)
	}
	var fields []field
	add := func(pair string) {
		if key, value, _ := strings.Cut(pair, "="); key != "" {
			fields = append(fields, field{in: in, key: decode(key), value: decode(value)})
		}
	}
	for pair := range strings.SplitSeq(encoded, "&") {
		add(pair)
		if _, rest, found := strings.Cut(pair, ";"); found { // older servers end a pair there too
			for pair := range strings.SplitSeq(rest, ";") {
				add(pair)
			}
		}
	}
	return fields
}

func fromCharset(s, charset string) string {
	if enc, err := htmlindex.Get(charset); err == nil {
		s, _ = enc.NewDecoder().String(s) // bad bytes become U+FFFD
	}
	return s
}

func jsonFields(body jsontree.Value) []field {
	batch, batched := body.(jsontree.Array)
	if !batched {
		batch = jsontree.Array{body}
	}
	var fields []field
	add := func(key string, v jsontree.Value, nested bool) {
		f := field{in: inBody, key: key, nested: nested, batched: batched}
		if kind := jsontree.Kind(v); kind != "array" && kind != "object" {
			f.value = jsontree.Text(v)
		}
		fields = append(fields, f)
	}
	for _, element := range batch {
		object, _ := element.(jsontree.Object)
		if object == nil {
			object = jsontree.Object{{Value: element}}
		}
		for _, m := range object {
			top := true
			jsontree.Walk(jsontree.Object{m}, func(key string, v jsontree.Value) {
				if key != "" {
					add(key, v, !top)
					top = false
				}
			})
		}
	}
	return fields
}

// bodyFields reads a body; ok is false if it cannot.
func bodyFields(r Request) (fields []field, ok bool) {
	if len(r.Body) == 0 {
		return nil, true
	}
	// Servers often read JSON whatever its label says.
	if body, err := jsontree.Parse(r.Body); err == nil {
		return jsonFields(body), true
	}
	switch mediaType, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); mediaType {
	case "application/graphql":
		return []field{{in: inBody, key: "query", value: string(r.Body)}}, true
	case "multipart/form-data":
		for parts := multipart.NewReader(bytes.NewReader(r.Body), params["boundary"]); ; {
			part, err := parts.NextPart()
			if err != nil {
				return fields, err == io.EOF
			}
			value, _ := io.ReadAll(part) // a cut part fails the next NextPart
			fields = append(fields, field{in: inBody, key: part.FormName(), value: fromCharset(string(value), r.Charset)})
		}
	case "application/x-www-form-urlencoded":
		return formFields(inBody, string(r.Body), r.Charset), true
	}
	return nil, false
}

// declaredFields returns the fields that op's requests have.
func declaredFields(op *spec.Operation) []field {
	var fields []field
	var template jsontree.Value
	if op.Body != nil {
		template = op.Body.JSONTemplate
	}
	for place, in := range op.Inputs() {
		f := field{in: inBody, key: in.WireName(), value: jsontree.Text(in.Preset())}
		switch {
		case place == spec.InPath || place == spec.InHeader || place == spec.InJSON && template != nil:
			continue
		case place == spec.InQuery:
			f.in = inAddress
		}
		f.open = in.Preset() == nil || spec.Placeholders(f.value) != nil
		fields = append(fields, f)
	}
	for _, f := range jsonFields(template) {
		for _, name := range spec.Placeholders(f.value) {
			_, in := op.Input(name)
			if f.open = in == nil || in.Preset() == nil || in.FromStep(); f.open {
				break
			}
			f.value = strings.ReplaceAll(f.value, "{{"+name+"}}", jsontree.Text(in.Preset()))
		}
		fields = append(fields, f)
	}
	return fields
}
