// Package application drafts what a single-page application showed of itself.
//
// Start with [Draft]. The calls are drafted as a recording's are. No person typed
// their values, so it then goes further than a recording may: it keeps the values
// that a read needs, finds the read of one record, and drafts the changes that the
// application's own forms tried to send.
package application

import (
	"bytes"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/recording"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

// Options say what is drafted, and how reads are tried.
type Options struct {
	draft.Options
	Page *url.URL // where the application is
	// IsDescribed says that a description of its API gives its changes.
	IsDescribed bool
	// Sign has the actions of a draft sign in.
	Sign func(*draft.Draft)
	// Try sends a read of s, and returns its data, or nil if it failed.
	Try func(s *spec.Spec, read spec.Operation, inputs jsontree.Object) jsontree.Value
}

// A drafter improves the draft of an application's calls.
type drafter struct {
	*recording.Result
	Options  Options
	evidence *Evidence
	kinds    []*kind
	tries    int
}

// Draft drafts e. It fails if none of its calls can be drafted.
func Draft(e *Evidence, o Options) (*recording.Result, error) {
	calls := slices.DeleteFunc(slices.Clone(e.Calls), onlyCounts)
	for _, form := range e.Forms {
		if call := form.request(); call != nil {
			call.Response = har.Response{Status: http.StatusNoContent, Header: http.Header{}}
			calls = append(calls, *call)
		}
	}
	recorded, err := recording.Draft(calls, recording.Options{Options: o.Options, Page: o.Page, Watched: true, Tables: e.tables()})
	if err != nil {
		return nil, err
	}
	recorded.Header, recorded.Notes = nil, nil // they speak of a recording that a person made
	o.Sign(recorded.Draft)
	d := &drafter{Result: recorded, Options: o, evidence: e}
	d.dropNoise()
	for i := range d.Spec.Operations {
		d.copyHeaders(&d.Spec.Operations[i])
	}
	d.findKinds()
	d.settleReads()
	d.findRecordReads(d.splitLists())
	d.settleChanges()
	if e.isIndexed {
		d.addAllowedChanges()
	}
	d.findFilters()
	for _, k := range d.kinds {
		d.modelCells(k)
	}
	d.dropSideReads()
	d.nameActions()
	return recorded, nil
}

// maxTries bounds the reads that are sent to learn what the calls do not show.
const maxTries = 48

func (d *drafter) try(read spec.Operation, inputs jsontree.Object) jsontree.Value {
	if d.tries++; d.tries > maxTries {
		return nil
	}
	return d.Options.Try(d.Spec, read, inputs)
}

// actionOf returns the action that was drafted from req, or nil.
func (d *drafter) actionOf(req har.Request) *spec.Operation {
	isSame := func(call har.Entry) bool {
		sent := call.Request
		return sent.Method == req.Method && sent.URL == req.URL && bytes.Equal(sent.Body.Data, req.Body.Data)
	}
	for i, op := range d.Spec.Operations {
		if slices.ContainsFunc(d.Samples[op.Name], isSame) {
			return &d.Spec.Operations[i]
		}
	}
	return nil
}

func (d *drafter) drop(isUnwanted func(spec.Operation) bool) {
	d.Spec.Operations = slices.DeleteFunc(d.Spec.Operations, isUnwanted)
}

func isJSONRead(op *spec.Operation) bool {
	return op.Effect == types.Read && op.Format() == spec.FormatJSON
}

// valuesOf returns what req, a sample of op, gave to each of op's inputs.
func valuesOf(op *spec.Operation, req har.Request) jsontree.Object {
	var values jsontree.Object
	u, err := url.Parse(req.URL)
	if err != nil {
		return nil
	}
	declared, sent := strings.Split(op.Path, "/"), strings.Split(u.EscapedPath(), "/")
	sent = sent[max(len(sent)-len(declared), 0):]
	for i, segment := range declared[:min(len(declared), len(sent))] {
		if names := spec.PathPlaceholders(segment); len(names) == 1 {
			before, after, _ := strings.Cut(segment, "{"+names[0]+"}")
			value, _ := url.PathUnescape(strings.TrimSuffix(strings.TrimPrefix(sent[i], before), after))
			values = values.With(names[0], jsontree.String(value))
		}
	}
	query, body := membersOf(u.Query()), bodyOf(req)
	for place, in := range op.Inputs() {
		var value jsontree.Value
		switch {
		case place == spec.InQuery:
			value, _ = query.Get(in.WireName())
		case place.Section() != "body":
		case op.Body.JSONTemplate != nil:
			value = valueFor(op.Body.JSONTemplate, body, "{{"+in.Name+"}}")
		default:
			value, _ = jsontree.Child(body, in.WireName())
		}
		if value != nil {
			values = values.With(in.Name, value)
		}
	}
	return values
}

// valueFor returns what body has where template has placeholder.
func valueFor(template, body jsontree.Value, placeholder string) jsontree.Value {
	if s, ok := template.(jsontree.String); ok && string(s) == placeholder {
		return body
	}
	object, _ := template.(jsontree.Object)
	for _, m := range object {
		inner, _ := jsontree.Child(body, m.Key)
		if value := valueFor(m.Value, inner, placeholder); value != nil {
			return value
		}
	}
	return nil
}
