package openapi

import (
	"net/http"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

var promiseToKeep = text.Pattern(`(?i)\bonly (the |those )?\w+ (provided|given|specified|supplied|sent|passed)\b` +
	`[^.]* (updated|changed|modified)` +
	`|\b(remain|remains|left|stay|stays) (unchanged|untouched)`)

// addCurrent has each update read its record first.
func (r *drafter) addCurrent() {
	r.draft.AddCurrent(func(read string) jsontree.Value { return r.added[read].recordSample() })
	for _, op := range r.draft.Spec.Operations {
		if op.Current != nil && op.Method == http.MethodPut {
			r.added[op.Name].settlePartial(op.Current)
		}
		if op.Current != nil && op.Method == http.MethodPatch {
			r.added[op.Name].carryDueDates(op.Current)
		}
	}
}

var isDueWord = text.Set(`due deadline`)

// carryDueDates has a PATCH send the dates that a record may be without. Many servers
// cannot tell such a date that is left out from one that is to be cleared.
func (a *action) carryDueDates(current *spec.Current) {
	for _, in := range a.op.Inputs() {
		if in.Type == spec.Bool && isDueWord(text.Words(in.WireName())...) { // such as unset_due_date, so this one can
			return
		}
	}
	for _, value := range current.Values {
		_, in := a.op.Input(value.Name)
		if (in.Type == "" || in.Type == spec.String) && isDueWord(text.Words(in.WireName())...) {
			current.Carry = append(current.Carry, in.Name)
		}
	}
}

// settlePartial says whether a PUT keeps the fields that it is not sent. A server may
// break that promise by giving switches and choices their defaults, so those go back.
func (a *action) settlePartial(current *spec.Current) {
	if current.Partial = a.removesFromList(); current.Partial || !a.promisesToKeep() {
		return
	}
	current.Partial = true
	for _, value := range current.Values {
		if _, in := a.op.Input(value.Name); !in.List && (in.Type == spec.Bool || in.Type == spec.Any || in.Enum != nil) {
			current.Carry = append(current.Carry, in.Name)
		}
	}
}

// removesFromList finds an input such as remove_labels, which makes sense only in a partial change.
func (a *action) removesFromList() bool {
	for place, in := range a.op.Inputs() {
		words := text.Words(in.WireName())
		if place != spec.InPath && in.List && len(words) > 1 && words[0] == "remove" {
			return true
		}
	}
	return false
}

func (a *action) promisesToKeep() bool {
	return promiseToKeep().MatchString(strings.Join(strings.Fields(a.written.Summary+". "+a.written.Description), " "))
}
