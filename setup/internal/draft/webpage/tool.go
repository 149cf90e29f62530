package webpage

import (
	"cmp"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
)

// WebMCP lets a form give itself a name and a description for agents.

func declaresTool(f *form.Form) bool { return draft.ID(page.Attr(f.Node, "toolname")) != "" }

func (a *formAction) isDeclaredTool() bool {
	return a.drafter.keepValues && declaresTool(a.Form) && a.button == a.MainButton()
}

// named gives op, which may be nil, the name and the description that its form declares.
func (a *formAction) named(op *spec.Operation) *spec.Operation {
	if op != nil && a.isDeclaredTool() {
		op.Name = page.Attr(a.Node, "toolname")
		op.Desc = cmp.Or(page.Attr(a.Node, "tooldescription"), op.Desc)
	}
	return op
}
