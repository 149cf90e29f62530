package form

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
)

// isBinding knows the attributes by which frameworks give a control its value.
var isBinding = text.Set(`v-model x-model ng-model data-ng-model wire:model :value v-bind:value x-bind:value`)

// FilledByScripts returns the fields that are empty as the page comes, and that a
// browser would send with a value which only the page's scripts know.
func (f *Form) FilledByScripts() []*Field {
	hasEditor := f.hasEditorWithText()
	return slices.DeleteFunc(slices.Clone(f.Fields), func(field *Field) bool {
		isBound := slices.ContainsFunc(field.Node.Attr, func(a html.Attribute) bool {
			name, _, _ := strings.Cut(a.Key, ".") // v-model.trim
			return isBinding(name)
		})
		awaitsChoices := field.Type == "select" && !field.Multiple && len(field.Choices) == 0
		awaitsEditor := hasEditor && (field.Hidden || field.Unseen) && !field.HasChoices()
		isFilled := isBound || awaitsChoices || awaitsEditor
		return !isFilled || !field.IsEmpty()
	})
}

func (f *Form) hasEditorWithText() bool {
	for n := range f.Node.Descendants() {
		isEditor := page.HasAttr(n, "contenteditable") && page.Attr(n, "contenteditable") != "false"
		if isEditor && page.Text(n) != "" {
			return true
		}
	}
	return false
}
