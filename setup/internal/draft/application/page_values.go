package application

import (
	"slices"
	"strconv"
	"strings"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
)

// fetchPageValues has k's list take from its page the opaque values that the server
// writes there for the script, such as a nonce or an encoded query. No caller could know them.
func (d *drafter) fetchPageValues(k *kind) {
	list, document := d.Spec.Operation(k.list), d.documentOf(k.List)
	if document == nil {
		return
	}
	path, isOnSite := strings.CutPrefix(document.Request.URL, d.Spec.BaseOf(list)+"/")
	if !isOnSite || redact.LooksSecret(path) || strings.ContainsAny(path, "{}#") {
		return
	}
	step := spec.Step{Name: "page", Path: "/" + path}
	for _, m := range valuesOf(list, k.List.request) {
		place, in := list.Input(m.Key)
		value := spell(m.Value)
		isUnknowable := slices.Contains(list.RequiredInputs(), m.Key) && redact.LooksSecret(value) && !d.isListedID(m.Value)
		if !isUnknowable || strings.Contains(path, value) {
			continue
		}
		markup := string(document.Response.Body.Data)
		for _, part := range partsAround(value, markup) {
			if found, _ := extract.PartOfText(markup, part); found == value {
				name := "token" + strconv.Itoa(len(step.Extract)+1)
				step.Extract = append(step.Extract, spec.Pair{Name: name, Value: "text:" + part})
				*in = spec.Input{Name: in.Name, Wire: in.Wire, Const: jsontree.String("{{step.page." + name + "}}")}
				k.mayBePart = k.mayBePart || place == spec.InPath
				break
			}
		}
	}
	if step.Extract != nil {
		list.Preflight = append(slices.Clone(list.Preflight), step)
	}
}

// documentOf returns the call for the page that asked for l, or nil.
func (d *drafter) documentOf(l List) *har.Entry {
	for _, call := range slices.Backward(d.evidence.Calls[:l.Call]) {
		if call.Kind == "document" {
			return &call
		}
	}
	return nil
}
