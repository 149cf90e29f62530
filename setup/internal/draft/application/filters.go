package application

import (
	"net/http"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
)

const (
	maxFilterTries = 5 // for one list
	maxFilterKinds = 2
)

// findFilters tries whether the lists take their records' fields as filters. An
// application often draws its filters in a way that no rule could work.
func (d *drafter) findFilters() {
	for _, k := range d.kinds[:min(len(d.kinds), maxFilterKinds)] {
		list := d.Spec.Operation(k.list)
		if list.Method != http.MethodGet || list.RequiredInputs() != nil || list.Response.ExtractPointer != "" {
			continue
		}
		facets := facetsOf(k.List.Records)
		for i, f := range facets[:min(len(facets), maxFilterTries)] {
			const patience = 2 // misses, with no filter found, after which the list is taken to have none
			if !d.tryFilter(list, k, f) && i+1 == patience && k.filters == 0 {
				break
			}
		}
	}
}

// A facet is a field in which some records are alike, and one of its values.
type facet struct {
	key, pointer string
	value        jsontree.Value
}

// facetsOf returns the fields whose few values divide records, texts first.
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
			case kind == "string":
				texts = append(texts, f)
			case kind == "boolean" || kind == "number":
				others = append(others, f)
			}
		}
	}
	return append(texts, others...)
}

// tryFilter gives list an input for f, if with it the site lists only the records that have f's value.
func (d *drafter) tryFilter(list *spec.Operation, k *kind, f facet) bool {
	wire := filterKey(list, k.List.Records[0], f.key)
	if slices.ContainsFunc(list.Query, func(in spec.Input) bool { return in.WireName() == wire }) {
		return true
	}
	in := draft.InputLike(f.value)
	if in.Name = namesOf(list).Input(f.key).Name; in.Name != wire {
		in.Wire = wire
	}
	in.Desc = "Lists only the records that have this value"
	filtered := *list
	filtered.Query = append(slices.Clone(list.Query), in)
	records, _, _ := shape.Records(d.try(filtered, jsontree.Object{{Key: in.Name, Value: f.value}}), k.List.Pointer)
	lacksValue := func(record jsontree.Value) bool {
		value, _ := jsontree.Find(record, f.pointer)
		return !isSame(value, f.value)
	}
	if len(records) == 0 || slices.ContainsFunc(records, lacksValue) {
		return false
	}
	*list = filtered
	k.filters++
	return true
}

// filterKey returns the key for a field, in the manner of list's search: filters.status
// beside filters.name.
func filterKey(list *spec.Operation, record jsontree.Value, field string) string {
	key := field
	for _, in := range list.Query {
		jsontree.Walk(record, func(searched string, _ jsontree.Value) {
			before, after, isNamed := strings.Cut(in.WireName(), searched)
			isOperator := after != "" && after != "]" // as in name_like
			if in.Desc == searchDesc && searched != "" && isNamed && before != "" && !isOperator {
				key = before + field + after
			}
		})
	}
	return key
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
