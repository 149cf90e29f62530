package extract

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
)

// applyModel picks m's fields from a record, from each record of a list, or
// from the records of a wrapper that has none of the fields itself.
func applyModel(m *spec.Model, data jsontree.Value) (jsontree.Value, error) {
	modelled, fits := model(m, data)
	if fits {
		return modelled, nil
	}
	if list, at, ok := wrapped(data); ok {
		if modelled, fits = model(m, list); fits {
			return jsontree.Replace(data, at, modelled), nil
		}
	}
	return nil, mismatch("the answer has none of the fields of the model %s", m.Name)
}

// model also reports whether m fits v: it found a field, or v has no records.
func model(m *spec.Model, v jsontree.Value) (modelled jsontree.Value, fits bool) {
	if list, ok := v.(jsontree.Array); ok && !isRowOf(m, list) {
		records := make(jsontree.Array, len(list))
		for i, item := range list {
			records[i], ok = model(m, item)
			fits = fits || ok
		}
		return records, fits || len(list) == 0
	}
	if v == nil {
		return nil, true
	}
	record := make(jsontree.Object, 0, len(m.Fields))
	for _, f := range m.Fields {
		if value, ok := follow(v, cmp.Or(f.Path, f.Name)); ok {
			record = append(record, jsontree.Member{Key: f.Name, Value: convert(value, f)})
		}
	}
	return record, len(record) > 0
}

// isRowOf reports whether list is one record, whose cells m takes by their places.
func isRowOf(m *spec.Model, list jsontree.Array) bool {
	isByName := func(f spec.ModelField) bool { return !jsontree.IsNumber(f.Path) }
	isCell := func(v jsontree.Value) bool { return jsontree.Kind(v) != "array" && jsontree.Kind(v) != "object" }
	return !slices.ContainsFunc(m.Fields, isByName) && slices.ContainsFunc(list, isCell)
}

// step takes the first key of a dotted path from v. A key may itself hold dots.
func step(v jsontree.Value, path string) (child jsontree.Value, key, rest string, ok bool) {
	if child, ok = jsontree.Child(v, path); ok {
		return child, path, "", true
	}
	key, rest, _ = strings.Cut(path, ".")
	child, ok = jsontree.Child(v, key)
	return child, key, rest, ok
}

// follow returns the value at a dotted path, which maps over lists, and at a * over an object's members.
func follow(v jsontree.Value, path string) (jsontree.Value, bool) {
	if path == "" {
		return v, true
	}
	if child, _, rest, ok := step(v, path); ok {
		return follow(child, rest)
	}
	if object, isObject := v.(jsontree.Object); isObject && strings.HasPrefix(path, "*.") {
		return follow(membersOf(object), path[len("*."):])
	}
	list, ok := v.(jsontree.Array)
	if key, _, _ := strings.Cut(path, "."); !ok || jsontree.IsNumber(key) {
		return nil, false
	}
	values := jsontree.Array{}
	for _, item := range list {
		if value, ok := follow(item, path); ok {
			values = append(values, value)
		}
	}
	return values, len(values) > 0 || len(list) == 0
}

func membersOf(object jsontree.Object) jsontree.Array {
	values := make(jsontree.Array, len(object))
	for i, m := range object {
		values[i] = m.Value
	}
	return values
}

// convert decodes v and gives it f's type. What does not convert stays as it
// came, so that nothing is lost.
func convert(v jsontree.Value, f spec.ModelField) jsontree.Value {
	switch value := v.(type) {
	case nil, jsontree.Object:
		return v
	case jsontree.Array:
		list := slices.Clone(value)
		for i := range list {
			list[i] = convert(list[i], f)
		}
		return list
	case jsontree.String:
		decoded, fits := decodeField(string(value), f.Decode), true
		if f.Part != "" {
			decoded, fits = PartOfText(decoded, f.Part)
		}
		if !fits {
			return nil
		}
		v = jsontree.String(decoded)
	}
	s := strings.TrimSpace(jsontree.Text(v))
	switch f.Type {
	case spec.String:
		return jsontree.String(jsontree.Text(v))
	case spec.Int, spec.Float:
		if jsontree.IsNumber(s) {
			return jsontree.Number(s)
		}
	case spec.Bool:
		if b, err := strconv.ParseBool(s); err == nil {
			return jsontree.Bool(b)
		}
	case spec.JSON:
		if parsed, err := jsontree.Parse([]byte(s)); err == nil {
			return parsed
		}
	}
	return v
}

func decodeField(s, encoding string) string {
	switch encoding {
	case "html":
		return page.MarkupText(s)
	case "base64":
		standard := strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(s)
		if decoded, err := base64.RawStdEncoding.DecodeString(standard); err == nil && utf8.Valid(decoded) {
			return string(decoded)
		}
	}
	return s
}
