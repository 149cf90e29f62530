package application

import (
	"net/http"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

// These ask the site about a form before it is sent.
var isCheckWord = text.Set(`autocomplete check exists preview render search suggest validate validation`)

// IsSent reports whether the page has tried to send what was typed.
func (f *Form) IsSent() bool { return f.Sent() != nil }

// request is [Form.Sent], unless that loads a page. An application's API has no such call.
func (f *Form) request() *har.Entry {
	if call := f.Sent(); call != nil && call.Kind != "document" {
		return call
	}
	return nil
}

// Sent returns the request that carries most of what was typed, or nil.
func (f *Form) Sent() *har.Entry {
	var best *har.Entry
	most := 0
	for _, call := range f.Unsent {
		sent := strings.ToLower(spell(bodyOf(call.Request)))
		carried := 0
		for _, e := range f.Entries {
			if e.Options == nil && strings.Contains(sent, e.Text) {
				carried++
			}
		}
		path, _, _ := strings.Cut(call.Request.URL, "?")
		isChange := slices.Contains([]string{http.MethodPost, http.MethodPut, http.MethodPatch}, call.Request.Method)
		if isChange && carried > most && !isCheckWord(text.Words(path)...) {
			best, most = &call, carried
		}
	}
	return best
}

// entryIn returns the entry that a value of the request came from, or nil.
func (f *Form) entryIn(v jsontree.Value) *Entry {
	sent := strings.ToLower(spell(v))
	for i, e := range f.Entries {
		if sent == strings.ToLower(e.Text) || e.Options == nil && strings.Contains(sent, e.Text) {
			return &f.Entries[i]
		}
	}
	return nil
}

// untyped returns v as the form would have sent it, had nothing been typed.
func (f *Form) untyped(v jsontree.Value) jsontree.Value {
	if _, isText := v.(jsontree.String); isText && f.entryIn(v) != nil {
		return jsontree.String(f.entryIn(v).Value)
	}
	return jsontree.Map(v, func(_ string, child jsontree.Value) jsontree.Value { return f.untyped(child) })
}
