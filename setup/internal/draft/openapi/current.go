package openapi

import (
	"net/http"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

var promisesToKeep = text.Pattern(`(?i)\bonly (the |those )?\w+ (provided|given|specified|supplied|sent|passed)\b` +
	`[^.]* (updated|changed|modified)` +
	`|\b(remain|remains|left|stay|stays) (unchanged|untouched)`)

// addCurrent has each update read its record first.
func (r *drafter) addCurrent() {
	r.draft.AddCurrent(func(read string) jsontree.Value { return r.added[read].recordSample() })
	for _, op := range r.draft.Spec.Operations {
		if op.Current != nil && op.Method == http.MethodPut {
			op.Current.Partial = r.added[op.Name].isPartial()
		}
	}
}

// isPartial reports whether a PUT keeps the fields that it is not sent. Its
// description may say so, and an input such as remove_labels makes no sense otherwise.
func (a *action) isPartial() bool {
	for place, in := range a.op.Inputs() {
		words := text.Words(in.WireName())
		if place != spec.InPath && in.List && len(words) > 1 && words[0] == "remove" {
			return true
		}
	}
	return promisesToKeep().MatchString(strings.Join(strings.Fields(a.written.Summary+". "+a.written.Description), " "))
}
