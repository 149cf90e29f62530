// Package form says what forms are on a page, what each is for, and what a
// browser would send for it.
//
// Start with [All] or [Find]. [Form.Purpose] tells a search from a sign-in and
// from a change. [Form.Fill] replaces the values that a caller gives and keeps
// all others, and [Form.Submit] presses a button, as the HTML standard's
// "constructing the entry list" describes. No script is run, and nothing here
// touches the network.
package form

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/css"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
)

// A Form is one form of a page. Callers must not modify it.
type Form struct {
	ID      string // unique on the page, and the same when the page is loaded again
	Node    *html.Node
	Fields  []*Field  // in page order, without disabled and unnamed controls
	Buttons []*Button // those that send the form, in page order

	page     *page.Page
	scanner  *scanner
	controls []*control // all that belong to it and are not disabled, in page order
}

// All returns the forms of p, in page order.
func All(p *page.Page) []*Form {
	forms := scan(p)
	assignIDs(forms)
	return forms
}

// Find returns the form of p that ref names. That is its ID, or a CSS selector
// for the form or for one of its controls. It fails unless exactly one form fits.
func Find(p *page.Page, ref string) (*Form, error) {
	forms := All(p)
	if i := slices.IndexFunc(forms, func(f *Form) bool { return f.ID == ref }); i >= 0 {
		return forms[i], nil
	}
	found := selectForms(p, forms, ref)
	if len(found) == 1 {
		return found[0], nil
	}
	ref = text.Line(ref, 100)
	if len(found) > 1 {
		return nil, types.Errorf(types.ResponseMismatch, "the page has %d forms that fit %q", len(found), ref).
			Fix("read the page again, and name one form")
	}
	return nil, types.Errorf(types.ResponseMismatch, "the page has no form %q", ref).
		Fix("read the page again to see its forms")
}

func selectForms(p *page.Page, forms []*Form, selector string) []*Form {
	compiled, err := css.Compile(selector)
	if err != nil {
		return nil // an ID need not be a selector
	}
	selected := map[*html.Node]bool{}
	for _, n := range compiled.All(p.Root) {
		selected[n] = true
	}
	var found []*Form
	for _, f := range forms {
		if selected[f.Node] || slices.ContainsFunc(f.controls, func(c *control) bool { return selected[c.node] }) {
			found = append(found, f)
		}
	}
	// A page may have one form twice, above and below a list or for small screens.
	if len(found) > 1 && !slices.ContainsFunc(found[1:], func(f *Form) bool { return !f.isCopyOf(found[0]) }) {
		return found[:1]
	}
	return found
}

// Field returns the field that the site calls name, or nil.
func (f *Form) Field(name string) *Field {
	for _, field := range f.Fields {
		if field.Name == name {
			return field
		}
	}
	return nil
}

// Has reports whether f has a field of one of these types that a person can fill in.
func (f *Form) Has(types ...string) bool { return len(f.fieldsOf(types...)) > 0 }

// HasText reports whether f shows text that is filled in already, as a form that edits does.
func (f *Form) HasText() bool {
	return slices.ContainsFunc(f.Fields, func(field *Field) bool {
		return !field.Hidden && !field.HasChoices() && !field.IsEmpty() && field.Type != "password" // which holds stars at most
	})
}

// NeedsScript reports whether only a script can send f, with values that the page
// may not show: it has no button, and nothing to type or no word of what to do.
func (f *Form) NeedsScript() bool {
	awaitsIntent := slices.ContainsFunc(f.Fields, func(field *Field) bool {
		return field.Type == "hidden" && IsIntent(field.Name) && field.IsEmpty()
	})
	return len(f.Buttons) == 0 && (awaitsIntent || len(f.typedFields()) == 0 && !f.Has("textarea", "file"))
}

func (f *Form) fieldsOf(types ...string) []*Field {
	var fields []*Field
	for _, field := range f.Fields {
		if !field.Hidden && slices.Contains(types, field.Type) {
			fields = append(fields, field)
		}
	}
	return fields
}

// Place returns how many forms that have all of f's fields stand before it on its page.
func (f *Form) Place() int {
	place := 0
	for _, other := range All(f.page) {
		if other.Node == f.Node {
			break
		}
		if !slices.ContainsFunc(f.Fields, func(field *Field) bool { return !field.Unnamed && other.Field(field.Name) == nil }) {
			place++
		}
	}
	return place
}

// SaysNowhere reports whether f has no word of where it goes or how, as one that a script sends often has not.
func (f *Form) SaysNowhere() bool {
	return !page.HasAttr(f.Node, "action") && strings.TrimSpace(page.Attr(f.Node, "method")) == "" && !f.Target(f.MainButton()).ByHTMX
}
