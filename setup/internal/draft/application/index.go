package application

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
)

// An API that is found by its index has no forms. Its Allow header may say that a list
// takes a POST, and a record a PATCH. Both then take the fields that its records have.

// AddListed takes in a call for the list that an API's index calls name. It has open
// fetch the next page and the first record, if the answer gives their addresses.
func (e *Evidence) AddListed(name string, call har.Entry, open func(address string) *har.Entry) {
	e.Add([]har.Entry{call})
	i := slices.IndexFunc(e.Lists, func(l List) bool { return l.Call == len(e.Calls)-1 })
	if i < 0 {
		return
	}
	list := e.Lists[i]
	e.Shown, e.isIndexed = append(e.Shown, Shown{List: list, Label: name}), true
	follow := func(address string) bool {
		next := open(address)
		if next != nil {
			e.Add([]har.Entry{*next})
		}
		return next != nil
	}
	follow(cmp.Or(textAt(answerOf(call), "/next"), textAt(answerOf(call), "/_links/next/href")))
	at := list.FullestFirst()[0]
	record := &Record{List: list, Index: at, Title: titleIn(list.Records[at]), FirstCall: len(e.Calls), EndCall: len(e.Calls) + 1}
	if !IsUnread(record.fields()) && follow(addressOf(record.fields(), call)) {
		e.Opened = append(e.Opened, record)
	}
}

// addressOf returns the address of a record of list, or "". One that has only an id lies below its list.
func addressOf(record jsontree.Value, list har.Entry) string {
	at, _, _ := strings.Cut(list.Request.URL, "?")
	id, own := textAt(record, "/id"), ownAddress(record)
	below, hasSlash := strings.CutSuffix(at, "/")
	switch {
	case strings.HasPrefix(own, below+"/"): // a bookmark's url is that of something else
		return own
	case id == "":
		return ""
	case hasSlash:
		return at + url.PathEscape(id) + "/"
	}
	return at + "/" + url.PathEscape(id)
}

func ownAddress(record jsontree.Value) string {
	return cmp.Or(textAt(record, "/_links/self/href"), textAt(record, "/url"))
}

func textAt(v jsontree.Value, pointer string) string {
	found, _ := jsontree.Find(v, pointer)
	text, _ := found.(jsontree.String)
	if number, isNumber := found.(jsontree.Number); isNumber {
		return string(number)
	}
	return string(text)
}

// addAllowedChanges drafts those for the kinds whose record was asked for by its own address.
func (d *drafter) addAllowedChanges() {
	for _, k := range d.kinds {
		if k.get == "" || k.opened == nil || k.create != "" || k.update != "" || len(d.Samples[k.get]) == 0 {
			continue
		}
		list, get := *d.Spec.Operation(k.list), *d.Spec.Operation(k.get)
		shown := d.Samples[k.get][0]
		if allows(d.evidence.Calls[k.List.Call], http.MethodPost) {
			k.create = d.addChangeAt(list, http.MethodPost, "create "+k.one, shown, nil)
		}
		if allows(shown, http.MethodPatch) {
			current := &spec.Current{Read: get.Name, Title: draft.TitleIn(answerOf(shown), "")}
			for _, in := range get.Params {
				current.Args = append(current.Args, spec.Pair{Name: in.Name, Value: string(placeholderOf(in))})
			}
			k.update = d.addChangeAt(get, http.MethodPatch, "update "+k.one, shown, current)
		}
	}
}

func allows(call har.Entry, method string) bool {
	return httpguts.HeaderValuesContainsToken(call.Response.Header.Values("Allow"), method)
}

// addChangeAt adds the change that sends fields like record's to the address of read, and returns its name.
func (d *drafter) addChangeAt(read spec.Operation, method, name string, shown har.Entry, current *spec.Current) string {
	record, _ := answerOf(shown).(jsontree.Object)
	op := spec.Operation{
		Name: name, Desc: draft.Phrase(draft.ID(name)), Method: method, Effect: types.Write,
		BaseURL: read.BaseURL, Path: read.Path, Params: slices.Clone(read.Params), Auth: read.Auth, Headers: read.Headers,
		Body: &spec.Body{}, Current: current, Evidence: "GET " + read.Path + " says that it allows " + method,
	}
	names := namesOf(&op)
	for _, m := range record {
		in, named := inputFor(m.Key, m.Value), names.Input(m.Key)
		in.Name, in.Wire = named.Name, named.Wire
		isSites := isOwnID(&in) || isStamp(&in) || isBirthStamp(m.Key) || jsontree.Text(m.Value) == shown.Request.URL
		if isSites || in.Type == spec.JSON || redact.IsSecretName(m.Key) {
			continue
		}
		op.Body.JSON = append(op.Body.JSON, in)
		if current != nil {
			current.Values = append(current.Values, spec.Pair{Name: in.Name, Value: jsontree.Join("", m.Key)})
		}
	}
	if op.Body.JSON == nil {
		return ""
	}
	return d.Add(op)
}
