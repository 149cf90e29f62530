package application

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

// A table's call often answers with the cells to draw: rows that are lists, and texts
// that are markup. A model makes records of those.

// A column is what each record has under one key, or in one place.
type column struct {
	key   string
	cells []string // as they came
	texts []string // as they are read
}

var (
	markup     = text.Pattern(`</[a-zA-Z]\w*>|<(img|input|br)\b[^>]*>|&(amp|quot|lt|#\d+);`)
	controlTag = text.Pattern(`<(a|button|input)\b`)
)

var buttonWords = words.NewList(`view show preview details open actions`, words.Edit, words.Delete)

// readable returns s as a person reads it, on one line.
func readable(s string) string {
	if markup().MatchString(s) {
		return page.MarkupText(s)
	}
	return strings.Join(strings.Fields(s), " ")
}

// modelCells has k's list and search return records, if their answers are a table's
// cells, or call the id of the records' pages something else.
func (d *drafter) modelCells(k *kind) {
	columns := columnsOf(k.List.Records)
	headings := headingsOf(columns, k.Page)
	isRowOfCells := jsontree.Kind(k.List.Records[0]) == "array"
	isDrawnMarkup := func(c column) bool { return c.hasMarkup() && (headings[c.key] != "" || k.Links != nil) }
	id, hasID := idField(columns, k.Links)
	areRecords := !isRowOfCells && !slices.ContainsFunc(columns, isDrawnMarkup) && (!hasID || id.Path == "id")
	if len(headings) == 0 || areRecords || !d.mayModel(k) {
		return
	}
	areEscaped := isRowOfCells && slices.ContainsFunc(columns, column.hasMarkup)
	model, names := spec.Model{Name: k.one}, draft.InputNames{}
	if hasID {
		model.Fields, names["id"] = append(model.Fields, id), true
	}
	for _, c := range columns {
		isOwnID := hasID && slices.Equal(c.texts, partsOf(columns, id))
		if c.hasOnlyButtons() || isOwnID && (c.key == "id" || isRowOfCells) {
			continue
		}
		name := c.key
		if isRowOfCells {
			name = cmp.Or(strings.ReplaceAll(draft.ID(headings[c.key]), "-", "_"), "column_"+c.key)
		}
		f := c.field(name, names)
		if (areEscaped || c.hasMarkup()) && !c.hasOnlyIcons() {
			f.Decode = "html"
		}
		model.Fields = append(model.Fields, f)
	}
	for _, name := range []string{k.list, k.search} {
		if op := d.Spec.Operation(name); op != nil && model.Fields != nil {
			op.Model = d.AddModel(model)
			op.Response = &spec.Response{Format: spec.FormatJSON, ExtractPointer: k.List.Pointer}
		}
	}
}

// mayModel is false if a change reads k's list as it is, or an input may choose a table with other columns.
func (d *drafter) mayModel(k *kind) bool {
	needsIt := func(op spec.Operation) bool { return slices.Contains(op.Needs(), k.list) }
	list := d.Spec.Operation(k.list)
	isOneTable := k.Links != nil || list.Params == nil && len(k.needs) == 0
	return isOneTable && !slices.ContainsFunc(d.Spec.Operations, needsIt)
}

// field returns the field that reads c, under a name that is not taken.
func (c column) field(name string, taken draft.InputNames) spec.ModelField {
	f := spec.ModelField{Name: name}
	for n := 2; taken[f.Name]; n++ {
		f.Name = name + "_" + strconv.Itoa(n)
	}
	if taken[f.Name] = true; f.Name != c.key {
		f.Path = c.key
	}
	return f
}

func columnsOf(records jsontree.Array) []column {
	var keys []string
	records = records[:min(len(records), maxCompared)]
	for _, record := range records {
		members, _ := record.(jsontree.Object)
		for _, m := range members {
			if !slices.Contains(keys, m.Key) {
				keys = append(keys, m.Key)
			}
		}
		for cells, _ := record.(jsontree.Array); len(keys) < len(cells); {
			keys = append(keys, strconv.Itoa(len(keys)))
		}
	}
	columns := make([]column, min(len(keys), maxColumns))
	for i := range columns {
		c := column{key: keys[i]}
		for _, record := range records {
			value, _ := jsontree.Child(record, c.key)
			c.cells, c.texts = append(c.cells, jsontree.Text(value)), append(c.texts, readable(jsontree.Text(value)))
		}
		columns[i] = c
	}
	return columns
}

const (
	maxCompared = 2000 // records; a table that is sorted in the browser may show any of them
	maxColumns  = 100
)

func (c column) hasMarkup() bool { return slices.ContainsFunc(c.cells, markup().MatchString) }

// hasOnlyIcons reports whether c says all by its markup.
func (c column) hasOnlyIcons() bool { return c.hasMarkup() && c.filled() == 0 }

// hasOnlyButtons reports whether each of c's cells has controls that say the same.
func (c column) hasOnlyButtons() bool {
	lacksControl := func(cell string) bool { return !controlTag().MatchString(cell) }
	saysOther := func(said string) bool { return said != c.texts[0] }
	// Links that say the same may be to an owner whom these records share.
	isButton := c.texts[0] == "" || words.Of(c.texts[0]).Has(buttonWords)
	return isButton && !slices.ContainsFunc(c.cells, lacksControl) && !slices.ContainsFunc(c.texts, saysOther)
}

// idField returns the field that gives each record the id that its link has.
func idField(columns []column, links []webpage.RecordLink) (spec.ModelField, bool) {
	if len(links) == 0 {
		return spec.ModelField{}, false
	}
	var plain, inMarkup []spec.ModelField
	for _, c := range columns {
		plain = append(plain, spec.ModelField{Name: "id", Path: c.key})
		for _, cell := range c.cells {
			for _, part := range partsAround(links[0].ID, cell) {
				inMarkup = append(inMarkup, spec.ModelField{Name: "id", Path: c.key, Part: part})
			}
		}
	}
	const maxTried = 200
	for _, f := range append(inMarkup[:min(len(inMarkup), maxTried)], plain...) {
		ids := partsOf(columns, f)
		// A column that numbers the rows may have the same values, for other records.
		isMissed := func(link webpage.RecordLink) bool {
			i := slices.Index(ids, link.ID)
			word, _, _ := strings.Cut(link.Title, " ")
			return i < 0 || f.Part == "" && !slices.ContainsFunc(columns, func(c column) bool { return strings.Contains(c.texts[i], word) })
		}
		if !slices.ContainsFunc(links, isMissed) {
			return f, true
		}
	}
	return spec.ModelField{}, false
}

var wordAhead = text.Pattern(`[A-Za-z][\w-]*[^\w{}<>\n]{1,4}$`)

// partsAround returns templates such as lamps/{id}/ for the places where cell has id.
func partsAround(id, cell string) []string {
	const reach = 40
	var parts []string
	pieces := strings.Split(cell, id)
	for i := 1; i < len(pieces) && markup().MatchString(cell); i++ {
		ahead := wordAhead().FindString(pieces[i-1][max(len(pieces[i-1])-reach, 0):])
		if ahead != "" && pieces[i] != "" && strings.ContainsAny(pieces[i][:1], `/?&#."',)`) {
			parts = append(parts, ahead+"{id}"+pieces[i][:1])
		}
	}
	return parts
}

// partsOf returns what f gives for each record.
func partsOf(columns []column, f spec.ModelField) []string {
	c := columns[slices.IndexFunc(columns, func(c column) bool { return c.key == f.Path })]
	values := slices.Clone(c.cells)
	for i := 0; i < len(values) && f.Part != ""; i++ {
		values[i], _ = extract.PartOfText(values[i], f.Part)
	}
	return values
}
