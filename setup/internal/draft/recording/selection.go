package recording

import (
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

var (
	// "check" and "read" are not among these: a to-do list is changed by both.
	asksForMany = text.Set(`search find lookup get list query fetch`)
	asksForOne  = text.Set(`lookup get`)

	// An answer with one of these at its top reports what was done.
	reportsChange = text.Set(`added affected changed created deleted inserted modified removed replaced replacements
		saved stored updated`)
	// These say how a request went, and are no data.
	isReceipt = text.Set(`code error errors id message msg ok result status success`)

	namesIt     = text.Set(`name title label`)
	isCriterion = text.Set(`criteria filter filters jql q query search`)
	isNewValue  = text.Set(`replace replacement save set with`)
)

// onlySelects reports whether a recorded POST is a read: its answer is data that
// the request selected. A reading word in its route is needed too, but proves
// nothing, as /saved-search shows.
func (a *action) onlySelects(named string, answer jsontree.Value) bool {
	answered := a.last.Response.Status == http.StatusOK && a.last.format == spec.FormatJSON
	if a.isWatched {
		return answered && a.op.Method == http.MethodPost
	}
	if a.op.Method != http.MethodPost || a.op.File() != nil || !answered || !draft.SaysRead(named) {
		return false
	}
	last, _ := route.CutExtension(path.Base(named))
	words := text.Words(last)
	if len(words) == 0 || a.sendsSomethingToKeep() || isReportOfChange(answer) {
		return false
	}
	ends := []string{words[0], words[len(words)-1]}
	return asksForMany(ends...) && shape.IsList(answer) || asksForOne(ends...) && isRecord(answer)
}

// sendsSomethingToKeep reports whether the request holds more than a selection
// needs: a name for its query, or a new value.
func (a *action) sendsSomethingToKeep() bool {
	var keys []string
	for _, f := range slices.Concat(formFields(a.last.form), jsonFields(a.last.json)) {
		keys = append(keys, strings.ToLower(f.name))
	}
	return namesIt(keys...) && isCriterion(keys...) || isNewValue(keys...)
}

// isReportOfChange reports whether answer counts or names what was changed. A
// record's own created_at or updated does not.
func isReportOfChange(answer jsontree.Value) bool {
	top, _ := answer.(jsontree.Object)
	return slices.ContainsFunc(top, func(m jsontree.Member) bool {
		isTime := jsontree.Kind(m.Value) == "string"
		return !isTime && reportsChange(text.Words(m.Key)...)
	})
}

// minRecordFields is how many fields of its own make an answer a record.
const minRecordFields = 2

func isRecord(answer jsontree.Value) bool {
	fields := 0
	jsontree.Walk(answer, func(key string, v jsontree.Value) {
		if key != "" && jsontree.Kind(v) != "object" && !isReceipt(strings.ToLower(key)) {
			fields++
		}
	})
	return fields >= minRecordFields
}
