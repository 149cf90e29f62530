// Package lists finds the lists of records in what an application's scripts were answered.
//
// Such an application often loads several lists in one answer, and shows a record
// with no further call. [Split] drafts a read for each list, and returns a [Guess]
// at the read of one record, for the caller to try.
package lists

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// IDInput is the name of the input of a [Guess].
const IDInput = "id"

// A Guess is a read of one record, at the address where an API usually has it.
type Guess struct {
	Read spec.Operation
	ID   string // of a record to try it with
	key  string // under which a record has its id
}

// IsAnsweredBy reports whether data is the record that g asked for, bare or wrapped.
func (g Guess) IsAnsweredBy(data jsontree.Value) bool {
	isRecord := func(v jsontree.Value) bool {
		id, _ := jsontree.Child(v, g.key)
		return jsontree.Text(id) == g.ID
	}
	object, _ := data.(jsontree.Object)
	return isRecord(object) || slices.ContainsFunc(object, func(m jsontree.Member) bool { return isRecord(m.Value) })
}

// A list is one in an answer.
type list struct {
	name  string // its key, or "" if it is the whole answer
	first jsontree.Object
}

// Split adds to d, which was drafted from calls, a read for each list of an answer
// that holds several. It returns a guess for each list whose records d cannot read.
func Split(d *draft.Draft, calls []har.Entry) []Guess {
	var guesses []Guess
	for _, op := range slices.Clone(d.Spec.Operations) {
		isPlainRead := op.Effect == types.Read && op.Method == http.MethodGet && op.RequiredInputs() == nil
		if !isPlainRead || op.Format() != spec.FormatJSON {
			continue
		}
		answer := answerTo(d.Spec, &op, calls)
		found := listsIn(answer)
		for _, l := range found {
			at := strings.TrimSuffix(op.Path, "/")
			if len(found) > 1 {
				d.Add(l.readWithin(op))
				at += "/" + url.PathEscape(l.name)
			}
			if guess, ok := l.guess(op, at); ok && !readsRecord(d.Spec, &guess.Read) {
				guesses = append(guesses, guess)
			}
		}
		object, _ := answer.(jsontree.Object)
		if len(found) > 1 || len(found) == 0 && len(object) > maxWrapperKeys {
			nameAsWhole(d, op.Name)
		}
	}
	return guesses
}

// maxWrapperKeys is how many keys an answer may have that only wraps a list.
const maxWrapperKeys = 6

// nameAsWhole renames a read that was taken for a list, though its answer is about more.
func nameAsWhole(d *draft.Draft, name string) {
	rest, isNamedAsList := strings.CutPrefix(name, "list-")
	if whole := "get-" + rest; isNamedAsList && d.Spec.Operation(whole) == nil {
		op := d.Spec.Operation(name)
		op.Name, op.Desc = whole, draft.Phrase(whole)
		for i := range d.Spec.Operations {
			d.Spec.Operations[i].RenameReads(map[string]string{name: whole})
		}
	}
}

// answerTo returns the JSON that a call of op got, or nil.
func answerTo(s *spec.Spec, op *spec.Operation, calls []har.Entry) jsontree.Value {
	for _, call := range calls {
		u, err := url.Parse(call.Request.URL)
		if err != nil || call.Request.Method != http.MethodGet || call.Response.Status != http.StatusOK {
			continue
		}
		if _, fits := s.ArgsFor(op, u); !fits {
			continue
		}
		if answer, err := jsontree.Parse(call.Response.Body.Data); err == nil {
			return answer
		}
	}
	return nil
}

// listsIn returns the lists of records that an answer is or holds.
func listsIn(answer jsontree.Value) []list {
	members, isObject := answer.(jsontree.Object)
	if !isObject {
		members = jsontree.Object{{Value: answer}}
	} else if len(shape.NamingKeys(answer)) > 0 { // a record, whose lists are its parts
		return nil
	}
	var found []list
	for _, m := range members {
		items, _ := m.Value.(jsontree.Array)
		if len(items) == 0 || isObject && shape.IsData(m.Key) {
			continue
		}
		if first, ok := items[0].(jsontree.Object); ok {
			found = append(found, list{m.Key, first})
		}
	}
	return found
}

// readWithin returns the read that takes l out of whole's answer.
func (l list) readWithin(whole spec.Operation) spec.Operation {
	pointer := jsontree.Join("", l.name)
	whole.Name = draft.ID("list " + l.name)
	whole.Desc, whole.Pagination = draft.Phrase(whole.Name), nil
	whole.Response = &spec.Response{Format: spec.FormatJSON, ExtractPointer: pointer}
	return whole
}

// guess returns the read of one of l's records below the path at. It is sent as from is.
func (l list) guess(from spec.Operation, at string) (Guess, bool) {
	noun := text.Singular(draft.ID(path.Base(at)))
	key := l.idKey(noun)
	id, _ := jsontree.Child(l.first, key)
	if key == "" || noun == "" || path.Ext(at) != "" || jsontree.Text(id) == "" || redact.IsSecretName(key) {
		return Guess{}, false
	}
	name := draft.ID("get " + noun)
	read := spec.Operation{
		Name: name, Desc: draft.Phrase(name), Method: http.MethodGet, Effect: types.Read,
		BaseURL: from.BaseURL, Path: at + "/{" + IDInput + "}",
		Params: []spec.Input{{Name: IDInput, Required: true, Desc: "The " + key + " of a listed " + noun}},
		Auth:   from.Auth, Preflight: from.Preflight, Headers: from.Headers,
		Response: &spec.Response{Format: spec.FormatJSON},
		Evidence: "it answered with a record that GET " + from.Path + " lists",
	}
	return Guess{read, jsontree.Text(id), key}, true
}

// idKey returns the key that says which record of l one is, or "".
func (l list) idKey(noun string) string {
	for _, wanted := range []string{"id", draft.ID(noun + " id"), "uuid", "slug", "name"} {
		for _, m := range l.first {
			if kind := jsontree.Kind(m.Value); draft.ID(m.Key) == wanted && kind != "object" && kind != "array" {
				return m.Key
			}
		}
	}
	return ""
}

func readsRecord(s *spec.Spec, guess *spec.Operation) bool {
	endpoint := draft.Endpoint(s, guess)
	return slices.ContainsFunc(s.Operations, func(op spec.Operation) bool {
		return op.Name == guess.Name || draft.Endpoint(s, &op) == endpoint
	})
}
