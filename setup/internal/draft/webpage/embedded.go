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
	maxScalars     = 100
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
	isFrameKey = text.Set(`nav navigation menu menus footer header breadcrumb breadcrumbs locales languages routes
		i18n translations experiments scripts styles assets manifest ads config graph currencies`)
	isSideKey = text.Set(`related tags categories filters facets images links tabs options authors sections`)
)

// telling are the names of the fields that a model takes first, in order.
var telling = []string{
	"id", "title", "name", "headline", "subject", "url", "link", "href", "slug", "summary", "description",
	"price", "date", "published", "created", "author", "status",
}

// What an embedded list's score is multiplied by.
const (
	sideKeyFactor  = 0.25
	nestedFactor   = 0.8 // for each list that it is within
	namelessFactor = 1.0 / 3
)

// findEmbedded returns the list in the page's embedded data that says most, or nil.
func findEmbedded(a *extract.Answer) *embeddedList {
	var s embeddedSearch
	names := a.Payloads()
	for _, s.payload = range names[:min(len(names), maxPayloads)] {
		v, err := a.Payload(s.payload)
		blocks, isArray := v.(jsontree.Array)
		switch {
		case err != nil || s.payload == "dataLayer":
		case isArray && s.payload == "ld+json": // unlike things, not a list
			for i, block := range blocks {
				s.visit(block, "/"+strconv.Itoa(i), 1)
			}
		default:
			s.visit(v, "", 1)
		}
	}
	return s.best
}

type embeddedSearch struct {
	payload string // the one being searched
	best    *embeddedList
}

func (s *embeddedSearch) visit(v jsontree.Value, pointer string, weight float64) {
	const maxItemsVisited = 8
	switch v := v.(type) {
	case jsontree.Object:
		if kind, _ := v.Get("@type"); jsontree.Text(kind) == "BreadcrumbList" {
			return
		}
		for _, m := range v {
			s.visitMember(m, pointer, weight)
		}
	case jsontree.Array:
		l := &embeddedList{payload: s.payload, pointer: pointer, records: v}
		l.rate(weight)
		if l.score > 0 && (s.best == nil || l.score > s.best.score) {
			s.best = l
		}
		for i, item := range v[:min(len(v), maxItemsVisited)] {
			s.visit(item, jsontree.Join(pointer, strconv.Itoa(i)), weight*nestedFactor)
		}
	}
}

func (s *embeddedSearch) visitMember(m jsontree.Member, pointer string, weight float64) {
	const maxPointer = 300
	words := text.Words(m.Key)
	isCacheKey := strings.ContainsAny(m.Key, "({ ") // it holds a query's arguments, so it will not last
	if !isContainer(m.Value) || isFrameKey(words...) || isCacheKey || len(pointer)+len(m.Key) >= maxPointer {
		return
	}
	if isSideKey(words...) {
		weight *= sideKeyFactor
	}
	s.visit(m.Value, jsontree.Join(pointer, m.Key), weight)
}

func isContainer(v jsontree.Value) bool {
	return jsontree.Kind(v) == "object" || jsontree.Kind(v) == "array"
}

// rate finds l's scalars and scores it as [list.rate] would.
func (l *embeddedList) rate(weight float64) {
	records := l.records[:min(len(l.records), maxSample)]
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
	l.score *= weight * countWorth(len(l.records))
	if l.scalars[0].rank >= len(telling) {
		l.score *= namelessFactor
	}
	if l.score < minScore/2 {
		l.score = 0
	}
}

// collect counts the scalars of a record, two objects deep.
func (l *embeddedList) collect(v jsontree.Value, path []string) {
	const maxDepth = 2
	object, _ := v.(jsontree.Object)
	for _, m := range object[:min(len(object), maxScalars)] {
		keys := append(slices.Clone(path), m.Key)
		isInternal := strings.HasPrefix(m.Key, "__") || strings.HasPrefix(m.Key, "@")
		switch {
		case isInternal, strings.Contains(m.Key, "."), redact.IsCredentialName(m.Key), m.Value == nil:
		case !isContainer(m.Value):
			l.count(keys, m.Value)
		case len(path) < maxDepth:
			l.collect(m.Value, keys)
		}
	}
}

func (l *embeddedList) count(keys []string, v jsontree.Value) {
	const maxWidth = 60
	path := strings.Join(keys, ".")
	i := slices.IndexFunc(l.scalars, func(s scalar) bool { return s.path == path })
	if i < 0 && len(l.scalars) < maxScalars {
		i, l.scalars = len(l.scalars), append(l.scalars, newScalar(keys))
	}
	if i >= 0 {
		l.scalars[i].count++
		l.scalars[i].width += min(len(jsontree.Text(v)), maxWidth)
	}
}

var isWrapperKey = text.Set(`node item attributes fields data frontmatter`)

func newScalar(keys []string) scalar {
	s := scalar{path: strings.Join(keys, ".")}
	for len(keys) > 1 && isWrapperKey(keys[0]) {
		keys = keys[1:]
	}
	s.name = strings.Join(keys, "_")
	words := text.Words(s.name)
	s.rank = slices.IndexFunc(telling, func(word string) bool {
		if len(words) == 0 {
			return false
		}
		first, last := words[0], words[len(words)-1]
		if len(keys) > 1 { // author.name
			return first == word && last == "name"
		}
		isQualified := len(words) == 2 && last == word && word != "id" && word != "url" // sale_price, not user_id
		return first == word || isQualified
	})
	if s.rank < 0 {
		s.rank = len(telling) + len(keys)
	}
	return s
}

var isWrapperNoun = text.Set(`edges nodes data item-list-element`)

func (l *embeddedList) noun() string {
	const maxNoun = 24
	for _, key := range slices.Backward(jsontree.Split(l.pointer)) {
		if noun := draft.ID(key); noun != "" && len(noun) <= maxNoun && !isWrapperNoun(noun) {
			return noun
		}
	}
	return ""
}

func (l *embeddedList) response() *spec.Response {
	const maxChecks = 2
	r := &spec.Response{Format: spec.FormatHTML, SSRJSON: l.payload, ExtractPointer: l.pointer}
	for _, s := range l.scalars {
		isInAll := s.count == min(len(l.records), maxSample)
		if isInAll && len(r.RequiredPointers) < maxChecks {
			pointer := "/0" + strings.ReplaceAll(jsontree.Join("", s.path), ".", "/")
			r.RequiredPointers = append(r.RequiredPointers, pointer)
		}
	}
	return r
}

func (l *embeddedList) model(noun string) spec.Model {
	m := spec.Model{Name: text.Singular(cmp.Or(l.noun(), noun))}
	for _, s := range l.scalars {
		isTaken := slices.ContainsFunc(m.Fields, func(f spec.ModelField) bool { return f.Name == s.name })
		if !isTaken && len(m.Fields) < maxModelFields {
			m.Fields = append(m.Fields, spec.ModelField{Name: s.name, Path: s.path})
		}
	}
	return m
}
