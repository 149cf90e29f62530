package application

import (
	"slices"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const (
	maxFacets      = 5 // of one list
	maxFilterKinds = 2
)

// findFilters tries whether the lists take a search, and their records' fields as
// filters. An application often draws those in a way that no rule could work.
func (d *drafter) findFilters() {
	for _, k := range d.kinds[:min(len(d.kinds), maxFilterKinds)] {
		list := d.Spec.Operation(k.list)
		if list.Response.ExtractPointer != "" || list.Body != nil && list.Body.JSONTemplate != nil {
			continue
		}
		d.findSearch(k)
		facets := facetsOf(k.List.Records)
		facets = facets[:min(len(facets), maxFacets)]
		if !d.tryDialects(k, facets) {
			d.tryExpression(k, facets)
		}
	}
}

// tryDialects finds how k's list spells a filter, and then tries each facet in that way.
func (d *drafter) tryDialects(k *kind, facets []facet) (isFound bool) {
	const patience = 2 // facets that no dialect takes, after which the list is taken to have no filter
	list := d.Spec.Operation(k.list)
	dialects := d.dialectsOf(k)
	for i, f := range facets {
		if i == patience && !isFound {
			break
		}
		for _, dialect := range dialects {
			filtered, name := dialect(*list, f)
			if name == "" || d.selects(k, filtered, name, f.value, f.holds) {
				*list, isFound, dialects = filtered, true, append(dialects[:0:0], dialect)
				break
			}
		}
	}
	return isFound
}

// selects reports whether read, with value for the input so named, lists only records that are wanted.
func (d *drafter) selects(k *kind, read spec.Operation, name string, value jsontree.Value, isWanted func(jsontree.Value) bool) bool {
	records, _, _ := shape.Records(d.try(read, slices.Clone(k.needs).With(name, value)), k.List.Pointer)
	return len(records) > 0 && !slices.ContainsFunc(records, func(record jsontree.Value) bool { return !isWanted(record) })
}

// A facet is a field in which some records are alike, and one of its values.
type facet struct {
	key, pointer string
	value        jsontree.Value
}

func (f facet) holds(record jsontree.Value) bool {
	value, _ := jsontree.Find(record, f.pointer)
	return isSame(value, f.value)
}

var isStateKey = text.Set(`status state`)

// facetsOf returns the fields whose few values divide records: a status, and then texts first.
func facetsOf(records jsontree.Array) []facet {
	const longestValue = 30
	var texts, others []facet
	for _, at := range objectsIn(records[0], 1) {
		holder, _ := jsontree.Find(records[0], at)
		for _, m := range holder.(jsontree.Object) {
			f := facet{m.Key, jsontree.Join(at, m.Key), m.Value}
			values := map[string]bool{}
			for _, record := range records {
				value, _ := jsontree.Find(record, f.pointer)
				values[spell(value)] = true
			}
			kind := jsontree.Kind(m.Value)
			divides := len(values) > 1 && 2*len(values) <= len(records)
			switch {
			case !divides || spell(m.Value) == "" || len(spell(m.Value)) > longestValue || isTime(m.Value):
			case kind == "string" && isStateKey(text.Words(m.Key)...):
				texts = slices.Insert(texts, 0, f)
			case kind == "string":
				texts = append(texts, f)
			case kind == "boolean" || kind == "number":
				others = append(others, f)
			}
		}
	}
	return append(texts, others...)
}

// objectsIn returns the pointers to v and to the objects in it, down to depth, outermost first.
func objectsIn(v jsontree.Value, depth int) []string {
	object, isObject := v.(jsontree.Object)
	if !isObject {
		return nil
	}
	pointers := []string{""}
	for _, m := range object {
		if depth > 0 {
			for _, inner := range objectsIn(m.Value, depth-1) {
				pointers = append(pointers, jsontree.Join("", m.Key)+inner)
			}
		}
	}
	return pointers
}
