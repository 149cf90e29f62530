package webpage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// checkTitle makes r a read that only notices when its page goes away.
func (d *drafter) checkTitle(r *read) bool {
	s := r.source
	if s.tree == nil || s.page.Title() == "" {
		d.LeaveOut(s.route.Path(), "it shows nothing that itda can read")
		return false
	}
	r.Operation = d.operation(s, s.route, d.keepValues)
	r.Name, r.Desc = "get-"+cmp.Or(nounOf(s.route), "home"), d.describe("Read the title", s)
	r.Evidence += " shows only a title"
	r.Response = &spec.Response{Format: spec.FormatHTML, RequiredHTMLFields: []spec.HTMLCheck{{Selector: "title"}}}
	if s.isScripted() {
		d.Notef("%s shows only a title, and scripts may draw the rest; to record the site, %s.",
			r.Path, remedy.Record(""))
	} else {
		d.Notef("%s shows only a title, so its read checks only that.", r.Path)
	}
	return true
}

// ChecksTitleOnly reports whether op is a read that returns a page's title and
// nothing more.
func ChecksTitleOnly(op *spec.Operation) bool {
	return op.Format() == spec.FormatHTML && op.Response.HTML == nil && op.Response.SSRJSON == ""
}

// DropTitleChecks takes such reads out of d, with the notes on them.
func DropTitleChecks(d *draft.Draft) {
	d.Spec.Operations = slices.DeleteFunc(d.Spec.Operations, func(op spec.Operation) bool {
		if !ChecksTitleOnly(&op) {
			return false
		}
		d.Notes = slices.DeleteFunc(d.Notes, func(note string) bool { return strings.HasPrefix(note, op.Path+" ") })
		return true
	})
}
