package webpage

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const (
	maxModelFields = 8
	maxPayloads    = 100
)

// An embeddedList is a list of records in the data that a page carries.
type embeddedList struct {
	payload, pointer string
	records          jsontree.Array
	scalars          []scalar // the most telling first
	score            float64
}

// A scalar is a field that most records have.
type scalar struct {
	name, path   string
	rank         int
	count, width int
}

var (
	isFurnitureKey = text.Set(`nav navigation menu menus footer header breadcrumb breadcrumbs locales languages routes i18n translations
		experiments scripts styles assets manifest ads config graph currencies`)
	isSideKey = text.Set(`related tags categories filters facets images links tabs options authors sections`)
	// telling are the names of the fields that a model takes first, in order.
	telling = strings.Fields(`id title name headline subject url link href slug summary description price date published created author status`)
)

// findEmbedded returns the list in the page's embedded data that says most, or nil.
func findEmbedded(a *extract.Answer) *embeddedList {
	var best *embeddedList
	var search func(l embeddedList, v jsontree.Value, weight float64)
	search = func(l embeddedList, v jsontree.Value, weight float64) {
		pointer := l.pointer
		switch v := v.(type) {
		case jsontree.Object:
			kind, _ := v.Get("@type")
			for _, m := range v {
				if w := text.Words(m.Key); !isFurnitureKey(w...) && jsontree.Text(kind) != "BreadcrumbList" && len(pointer)+len(m.Key) < 300 && !strings.ContainsAny(m.Key, "({ ") && isContainer(m.Value) {
					l.pointer = jsontree.Join(pointer, m.Key)
					search(l, m.Value, map[bool]float64{false: weight, true: weight / 4}[isSideKey(w...)])
				}
			}
		case jsontree.Array:
			l.records = v
			if l.rate(weight); l.score > 0 && (best == nil || l.score > best.score) {
				best = new(l)
			}
			for i, item := range v[:min(len(v), 8)] {
				l.pointer = jsontree.Join(pointer, strconv.Itoa(i))
				search(l, item, weight*0.8)
			}
		}
	}
	names := a.Payloads()
	for _, name := range names[:min(len(names), maxPayloads)] {
		if v, err := a.Payload(name); err == nil && name != "dataLayer" {
			if blocks, ok := v.(jsontree.Array); ok && name == "ld+json" { // unlike things, not a list
				for i, block := range blocks {
					search(embeddedList{payload: name, pointer: "/" + strconv.Itoa(i)}, block, 1)
				}
			} else {
				search(embeddedList{payload: name}, v, 1)
			}
		}
	}
	return best
}

func isContainer(v jsontree.Value) bool {
	return jsontree.Kind(v) == "object" || jsontree.Kind(v) == "array"
}

// rate finds l's scalars and scores it as [list.rate] would.
func (l *embeddedList) rate(weight float64) {
	records := l.records[:min(len(l.records), maxSample)]
	l.scalars, l.score = nil, 0
	for _, record := range records {
		l.collect(record, nil)
	}
	l.scalars = slices.DeleteFunc(l.scalars, func(s scalar) bool { return 2*s.count <= len(records) })
	slices.SortStableFunc(l.scalars, func(a, b scalar) int { return cmp.Compare(a.rank, b.rank) })
	if len(l.scalars) < 2 || len(records) < 2 && l.scalars[0].name != "id" {
		return
	}
	for _, s := range l.scalars[:min(len(l.scalars), maxModelFields)] {
		l.score += float64(s.width) / float64(len(records))
	}
	if l.score *= weight * bulk(len(l.records)); !slices.ContainsFunc(l.scalars, func(s scalar) bool { return s.rank < len(telling) }) {
		l.score /= 3
	}
	if l.score < minScore/2 {
		l.score = 0
	}
}

// collect counts the scalars of a record, two objects deep.
func (l *embeddedList) collect(v jsontree.Value, path []string) {
	object, _ := v.(jsontree.Object)
	for _, m := range object[:min(len(object), 100)] {
		keys := append(slices.Clone(path), m.Key)
		switch {
		case strings.Contains(m.Key, ".") || strings.HasPrefix(m.Key, "__") || strings.HasPrefix(m.Key, "@") || redact.IsCredentialName(m.Key):
		case isContainer(m.Value):
			if len(path) < 2 {
				l.collect(m.Value, keys)
			}
		case m.Value != nil:
			dotted := strings.Join(keys, ".")
			i := slices.IndexFunc(l.scalars, func(s scalar) bool { return s.path == dotted })
			if i < 0 && len(l.scalars) < 100 {
				i, l.scalars = len(l.scalars), append(l.scalars, newScalar(keys))
			}
			if i >= 0 {
				l.scalars[i].count++
				l.scalars[i].width += min(len(jsontree.Text(m.Value)), 60)
			}
		}
	}
}

var isWrapperKey = text.Set(`node item attributes fields data frontmatter`)

func newScalar(keys []string) scalar {
	s := scalar{path: strings.Join(keys, ".")}
	for len(keys) > 1 && isWrapperKey(keys[0]) {
		keys = keys[1:]
	}
	s.name = strings.Join(keys, "_")
	w := text.Words(s.name)
	s.rank = slices.IndexFunc(telling, func(word string) bool {
		return len(w) > 0 && (len(keys) == 1 && (w[0] == word || w[len(w)-1] == word && len(w) == 2 && word != "id" && word != "url") || w[0] == word && w[len(w)-1] == "name")
	})
	if s.rank < 0 {
		s.rank = len(telling) + len(keys)
	}
	return s
}

func (l *embeddedList) noun() string {
	for _, key := range slices.Backward(jsontree.Split(l.pointer)) {
		if noun := draft.ID(key); noun != "" && len(noun) <= 24 && !slices.Contains([]string{"edges", "nodes", "data", "item-list-element"}, noun) {
			return noun
		}
	}
	return ""
}

func (l *embeddedList) response() *spec.Response {
	r := &spec.Response{Format: spec.FormatHTML, SSRJSON: l.payload, ExtractPointer: l.pointer}
	for _, s := range l.scalars {
		if s.count == min(len(l.records), maxSample) && len(r.RequiredPointers) < 2 {
			r.RequiredPointers = append(r.RequiredPointers, "/0"+strings.ReplaceAll(jsontree.Join("", s.path), ".", "/"))
		}
	}
	return r
}

func (l *embeddedList) model(noun string) spec.Model {
	m := spec.Model{Name: text.Singular(cmp.Or(l.noun(), noun))}
	for _, s := range l.scalars {
		if len(m.Fields) < maxModelFields && !slices.ContainsFunc(m.Fields, func(f spec.ModelField) bool { return f.Name == s.name }) {
			m.Fields = append(m.Fields, spec.ModelField{Name: s.name, Path: s.path})
		}
	}
	return m
}
