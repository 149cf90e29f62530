package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/itda-go/itda/cli/internal/console"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/text"
)

// Records with more fields than this read better as JSON.
const maxColumns = 10

// showResult prints a call's data: a table for a person if it is a list of flat
// records, and otherwise JSON or the text itself.
func (a *app) showResult(r *runtime.Result) {
	fileText, isOfFile := textOfFile(r.Data)
	switch data, isText := r.Data.(jsontree.String); {
	case isOfFile:
		a.out.Text(fileText)
	case isOnlySaved(r):
		a.out.Line(saved(r.File))
	case isText:
		a.out.Text(string(data))
	case r.Effect != types.Read || !a.out.IsTerminal() || !a.showRecords(r.Data):
		a.out.Text(string(console.Indent(jsontree.Encode(r.Data))))
	}
	if r.File != nil && !isOnlySaved(r) {
		a.err.Line(saved(r.File))
	}
	if r.Effect == types.Write && r.Items != nil {
		a.showSent(r)
	} else if r.Effect == types.Write {
		a.err.Line(console.Good.Of("Sent once"), "; the site answered HTTP ", r.Meta.HTTPStatus, ".")
	}
	if check := r.Meta.OutcomeCheck; check != nil {
		a.err.Linef("Checked with %s: %s.", check.Read, check.Result)
	}
	if r.Meta.Total != nil {
		a.err.Linef("%d in all.", *r.Meta.Total)
	}
	if r.Meta.Incomplete != "" {
		a.err.Linef("This is not all: %s.", r.Meta.Incomplete)
	}
	if r.Meta.Next != "" {
		a.err.Line("There is more: call again with --next ", r.Meta.Next)
	}
}

func saved(file *runtime.File) string {
	return fmt.Sprintf("Saved %s (%s, sha256 %s)", file.Path, text.Count(int(file.Bytes), "byte"), file.SHA256)
}

// isOnlySaved reports whether r's data says no more than where its file is.
func isOnlySaved(r *runtime.Result) bool {
	manifest, _ := jsontree.From(r.File)
	return r.File != nil && jsontree.Text(manifest) == jsontree.Text(r.Data)
}

// textOfFile returns the text in data, if all else in it describes a saved file.
func textOfFile(data jsontree.Value) (string, bool) {
	object, _ := data.(jsontree.Object)
	written, _ := object.Get("text")
	return jsontree.Text(written), slices.Equal(object.Keys(), []string{"path", "bytes", "media_type", "sha256", "text"})
}

// showSent sums up a batch of changes.
func (a *app) showSent(r *runtime.Result) {
	sent := slices.DeleteFunc(slices.Clone(r.Items), func(item runtime.Item) bool { return item.Status != types.OK })
	a.err.Line(console.Good.Of("Sent once each"), ": ", len(sent), " of ", text.Count(len(r.Items), "change"), ".")
	if r.Meta.PersonMessage != "" {
		a.err.Line("The person said: ", r.Meta.PersonMessage)
	}
}

func (a *app) showRecords(data jsontree.Value) bool {
	records, pointer, _ := shape.Records(data)
	var columns []string
	for _, record := range records {
		object, _ := record.(jsontree.Object)
		for _, m := range object {
			if _, flat := cell(m.Value); !flat {
				return false
			}
			if !slices.Contains(columns, m.Key) {
				columns = append(columns, m.Key)
			}
		}
		if object == nil || len(columns) > maxColumns {
			return false
		}
	}
	around, _ := jsontree.Remove(data, pointer).(jsontree.Object)
	if columns == nil || len(around) > 4 || slices.ContainsFunc(around, func(m jsontree.Member) bool { _, flat := cell(m.Value); return !flat }) {
		return false
	}
	for _, m := range around {
		value, _ := cell(m.Value)
		a.out.Line(console.Faint.Of(m.Key+": "), value)
	}
	rows := make([][]any, len(records))
	for i, record := range records {
		for _, column := range columns {
			v, _ := jsontree.Child(record, column)
			value, _ := cell(v)
			rows[i] = append(rows[i], text.Line(value, 400))
		}
	}
	a.out.Table(columns, rows)
	return true
}

// cell returns v as text, if it is a plain value or a list of them.
func cell(v jsontree.Value) (s string, flat bool) {
	items, isList := v.(jsontree.Array)
	if !isList {
		items = jsontree.Array{v}
	}
	parts := make([]string, len(items))
	for i, item := range items {
		if kind := jsontree.Kind(item); kind == "object" || kind == "array" {
			return "", false
		}
		parts[i] = jsontree.Text(item)
	}
	return strings.Join(parts, ", "), true
}
