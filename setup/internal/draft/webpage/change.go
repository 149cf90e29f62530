package webpage

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

// formErrors are where common frameworks say why a form was refused, in a page
// that they send with status 200.
const formErrors = "#errorExplanation, #error_explanation, .field_with_errors, .errorlist, .flash-error, " +
	"#error-page, form .alert-danger, form .error"

// change drafts an action that fetches the form at each call, and replaces only
// the fields that the caller gives. It holds no value of the page that it was
// drafted from.
func (a *formAction) change() *spec.Operation {
	page := a.formPage()
	edits := a.edits(page)
	if !a.drafter.isFirstChange(a.key(), edits) {
		return nil
	}
	return a.changeAt(page, edits)
}

// changeAt drafts the change for the form on the pages at page, or returns nil.
func (a *formAction) changeAt(page route.Route, edits bool) *spec.Operation {
	ids := a.rowIDs(page)
	declared := &spec.Form{Selector: a.selector(ids), Button: a.buttonRef(ids)}
	if edits && ids == nil {
		declared.Selector = a.selectorOfRecord(declared.Selector, page)
	}
	declared.Preview = a.button != nil && a.button.Kind == form.Preview
	if obstacle := a.obstacle(declared, page); obstacle == "" {
		a.fillIn(declared, page, ids)
	} else if a.holdsNothing(page) {
		a.declare(page, ids)
	} else {
		a.drafter.LeaveOut("the form that goes to "+a.target.WithIDs().Path(), obstacle)
		return nil
	}
	a.op.Effect = types.Write
	a.op.Evidence = "the form on " + page.Path() + " goes to " + a.op.Path
	a.op.Name = a.changeName(page, edits)
	a.op.Desc = a.changeDesc(page, edits)
	if len(a.source.tree.root().find(formErrors)) == 0 {
		a.op.Response = &spec.Response{FailsWhen: []spec.FailureRule{{Selector: formErrors}}}
	}
	return &a.op
}

// isFirstChange reports whether no earlier page had the form with this key. The
// form that edits a record is not the one that creates it, however alike they are.
func (d *drafter) isFirstChange(key string, edits bool) bool {
	if edits {
		key += "\nedits"
	}
	if d.changes[key] {
		return false
	}
	d.changes[key] = true
	return true
}

// obstacle says why the form cannot be fetched and sent as a browser would, or is "".
func (a *formAction) obstacle(declared *spec.Form, page route.Route) string {
	opening := policy.FormPage(page.String(), func(name string) bool { return a.Field(name) != nil && !a.Field(name).Hidden })
	opening.Declared, opening.Route = types.Read, page.Path()
	opening.URL = address.Origin(a.source.URL()) + withoutInputs(page).String()
	switch {
	case policy.Classify(opening).Effect != types.Read:
		return "opening its page again might change the site"
	case declared.Selector == "":
		return "nothing tells it from the page's other forms"
	}
	return ""
}

// holdsNothing reports whether the form has no value that a request made without
// looking at it could overwrite.
func (a *formAction) holdsNothing(page route.Route) bool {
	mayEdit := a.HasText() || a.MethodOverride() != "" || showsEditForm(page)
	return !mayEdit || !a.asksAnything()
}

func (a *formAction) fillIn(declared *spec.Form, page route.Route, ids []rowID) {
	a.placeIDs(page, ids)
	a.target.Segments = a.target.Segments[:a.firstUnfitSegment()]
	if len(a.target.Segments) == 0 {
		a.target.Segments = []route.Part{{}}
	}
	a.start()
	for _, id := range ids {
		a.addParam(id.input)
	}
	for _, p := range page.Inputs() {
		a.addParam(p.Input)
	}
	if marker := a.pageInput(); marker != nil && ids != nil && !a.taken[marker.Name] {
		page.Query = append(page.Query, route.Part{Key: marker.WireName(), Input: marker.Name})
		a.taken[marker.Name] = true
		a.op.Params = append(a.op.Params, spec.Input{
			Name: marker.Name, Type: spec.Int, Default: jsontree.Int(1), Desc: "the page of the list that shows the record",
		})
	}
	declared.Page = page.String()
	a.op.Form = declared
	a.send(a.fieldInputs())
}

// placeIDs puts inputs where the form's address has a record's ids.
func (a *formAction) placeIDs(page route.Route, ids []rowID) {
	if a.isGET() {
		a.target.Query = nil // a browser replaces it
	}
	inputOf := map[string]string{}
	for _, p := range page.Inputs() {
		inputOf[strings.ToLower(p.Text())] = p.Input
	}
	for _, id := range ids {
		inputOf[strings.ToLower(id.value)] = id.input
	}
	for _, parts := range [][]route.Part{a.target.Segments, a.target.Query} {
		for i, p := range slices.Backward(parts) {
			value := strings.ToLower(p.Text()) // a wiki gives a name its capital
			parts[i].Input = inputOf[value]
			delete(inputOf, value)
		}
	}
	a.target = a.withoutVisit(a.target)
}

// firstUnfitSegment returns where the form's path starts to hold what a definition
// must not: a token, or an id from a recording. At each call the form itself says
// where it goes, so the action's path may end there.
func (a *formAction) firstUnfitSegment() int {
	for i, p := range a.target.Segments {
		mayBeKept := a.drafter.keepValues && route.IsNumber(p.Value)
		if p.Input == "" && a.target.IsIDAt(i) && !mayBeKept {
			return i
		}
	}
	return len(a.target.Segments)
}

func (a *formAction) addParam(name string) {
	if !a.taken[name] {
		a.taken[name] = true
		a.op.Params = append(a.op.Params, spec.Input{Name: name, Required: true})
	}
}

// pageInput returns the query's input that turns the pages of the form's list, or nil.
func (a *formAction) pageInput() *spec.Input {
	for _, r := range a.drafter.reads {
		paging := r.Pagination
		if r.source == a.source && paging != nil && paging.Style == spec.StylePage && paging.Send.Query != "" {
			return r.PageInput()
		}
	}
	return nil
}
