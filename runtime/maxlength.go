package runtime

import (
	"slices"
	"unicode/utf8"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// limitLengths shortens the texts that are longer than their model allows. It
// runs after redaction, which would not know half a secret.
func limitLengths(m *spec.Model, data jsontree.Value) jsontree.Value {
	if m == nil || !slices.ContainsFunc(m.Fields, func(f spec.ModelField) bool { return f.MaxLength > 0 }) {
		return data
	}
	limits := map[string]int{}
	for _, f := range m.Fields {
		limits[f.Name] = f.MaxLength
	}
	return limitRecords(data, limits)
}

// limitRecords finds the model's records in v, also in a list or a wrapper.
func limitRecords(v jsontree.Value, limits map[string]int) jsontree.Value {
	return jsontree.Map(v, func(key string, child jsontree.Value) jsontree.Value {
		if limit, isField := limits[key]; isField {
			return limitTexts(child, limit)
		}
		return limitRecords(child, limits)
	})
}

func limitTexts(v jsontree.Value, limit int) jsontree.Value {
	s, isText := v.(jsontree.String)
	switch {
	case limit == 0:
		return v
	case !isText:
		return jsontree.Map(v, func(_ string, child jsontree.Value) jsontree.Value { return limitTexts(child, limit) })
	case utf8.RuneCountInString(string(s)) > limit:
		return jsontree.String(string([]rune(s)[:limit]) + text.CutMark)
	}
	return v
}
