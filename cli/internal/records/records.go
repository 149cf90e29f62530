// Package records lays the data of a read out as a table, for the terminal and the page.
package records

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/text"
)

const maxCell = 400

// A Table is a list of records, as text. Nothing in it is escaped.
type Table struct {
	Around  []Fact // what the data holds beside the list
	Columns []string
	Rows    [][]string
	Nested  bool // some value is an object, and stands as JSON
}

// A Fact is one named value.
type Fact struct{ Name, Value string }

// Of returns the table of data, or nil if it has no list of objects.
func Of(data jsontree.Value) *Table {
	list, pointer, _ := shape.Records(data)
	t := &Table{}
	known := map[string]bool{}
	for _, record := range list {
		object, isObject := record.(jsontree.Object)
		if !isObject {
			return nil
		}
		for _, m := range object {
			if !known[m.Key] {
				known[m.Key] = true
				t.Columns = append(t.Columns, m.Key)
			}
		}
	}
	// Records that share few keys would make a table far larger than their data.
	const maxColumns = 100
	if t.Columns == nil || len(t.Columns) > maxColumns {
		return nil
	}
	around, _ := jsontree.Remove(data, pointer).(jsontree.Object)
	for _, m := range around {
		t.Around = append(t.Around, Fact{m.Key, t.cell(m.Value)})
	}
	for _, record := range list {
		row := make([]string, len(t.Columns))
		for i, column := range t.Columns {
			value, _ := jsontree.Child(record, column)
			row[i] = text.Line(t.cell(value), maxCell)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func (t *Table) cell(v jsontree.Value) string {
	cell, nested := cellOf(v)
	t.Nested = t.Nested || nested
	return cell
}

// cellOf returns a plain value or a list of them as text, and anything nested as JSON.
func cellOf(v jsontree.Value) (cell string, nested bool) {
	items, isList := v.(jsontree.Array)
	if !isList {
		items = jsontree.Array{v}
	}
	if slices.ContainsFunc(items, isContainer) {
		return string(jsontree.Encode(v)), true
	}
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = jsontree.Text(item)
	}
	return strings.Join(parts, ", "), false
}

func isContainer(v jsontree.Value) bool {
	kind := jsontree.Kind(v)
	return kind == "object" || kind == "array"
}
