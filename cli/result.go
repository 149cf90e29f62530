package cli

import (
	"fmt"
	"slices"

	"github.com/itda-go/itda/cli/internal/console"
	"github.com/itda-go/itda/cli/internal/records"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

// Records with more fields than this, or more values around them, read better as JSON.
const maxColumns, maxAround = 10, 4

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
	for _, change := range r.Meta.AlsoChanged {
		a.err.Linef("The site also changed %s, from %q to %q; %s.", change.Input, change.Was, change.Now, change.Remedy)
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
	table := records.Of(data)
	if table == nil || table.Nested || len(table.Columns) > maxColumns || len(table.Around) > maxAround {
		return false
	}
	for _, fact := range table.Around {
		a.out.Line(console.Faint.Of(fact.Name+": "), fact.Value)
	}
	rows := make([][]any, len(table.Rows))
	for i, row := range table.Rows {
		for _, value := range row {
			rows[i] = append(rows[i], value)
		}
	}
	a.out.Table(table.Columns, rows)
	return true
}
