package form

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/words"
)

// A database's editor has a box or a choice beside a value that says NULL, and
// wins over the value. Its scripts clear that mark when a person types.

var nullWords = words.NewList(`null nulls`)

// clearNullMarks clears the marks beside the fields that have been given a value.
func (f *Form) clearNullMarks(given jsontree.Object) {
	typedIn := map[*html.Node]bool{}
	for _, field := range f.Fields {
		if field.filled && !field.IsEmpty() && field.row() != nil {
			typedIn[field.row()] = true
		}
	}
	for i, field := range f.Fields {
		if _, isGiven := given.Get(field.Name); isGiven || !field.marksNull() || !typedIn[field.row()] {
			continue
		}
		cleared := *field
		cleared.Values, cleared.filled = nil, true
		if !field.IsToggle() {
			cleared.Values = []string{""}
		}
		f.Fields[i] = &cleared
	}
}

func (field *Field) marksNull() bool {
	if field.IsToggle() {
		return !field.IsEmpty() && field.isNullBox()
	}
	return slices.Equal(field.Values, []string{"NULL"}) && field.offers("")
}

// isNullBox reports whether field is a checkbox that is named after NULL, and
// says no more, as "Allow null" does.
func (field *Field) isNullBox() bool {
	return field.IsToggle() && (words.Of(field.Name).Has(nullWords) || words.Of(field.Label).Is(nullWords))
}

// row returns the row of a table that field stands in, or nil.
func (field *Field) row() *html.Node { return nearest(field.Node, atom.Tr) }

func nearest(n *html.Node, tag atom.Atom) *html.Node {
	for range maxLevels + 1 {
		if n = n.Parent; n == nil || page.Is(n, tag) {
			return n
		}
	}
	return nil
}
