package webpage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// A search is declared field by field, so that it takes one request. So is a change
// whose form cannot be fetched at each call, provided that it overwrites nothing.

// declare drafts such a change.
func (a *formAction) declare(page route.Route, ids []rowID) {
	a.placeIDs(page, ids)
	if !a.drafter.keepValues {
		a.target = a.target.WithNamedIDs()
	}
	a.start()
	a.op.Effect = types.Write
	a.op.Method = cmp.Or(a.MethodOverride(), a.op.Method)
	a.send(a.declaredInputs(page, ids))
	if !a.isGET() && a.PageToken() != "" {
		token := a.extract(page, "csrf", "css:meta[name=csrf-token]@content")
		a.op.Headers = append(a.op.Headers, spec.Pair{Name: form.TokenHeader, Value: token})
	}
}

// declaredInputs returns an input for all that the form sends.
func (a *formAction) declaredInputs(page route.Route, ids []rowID) []spec.Input {
	var inputs []spec.Input
	add := func(wire string, in spec.Input) {
		named := a.taken.Field(wire)
		in.Name, in.Wire = named.Name, named.Wire
		inputs = append(inputs, in)
	}
	for _, field := range a.Fields {
		if field.Type == "hidden" {
			if in, isSent := a.hiddenInput(field, page, ids); isSent {
				add(field.Name, in)
			}
		} else if a.isInput(field) && (!savesSearch(field) || a.PurposeOf(a.button) != form.Search) {
			inputs = append(inputs, a.presetInput(field))
		}
	}
	// A search by GET goes without its button, as a link to it would, unless that says what to do.
	b := a.button
	if b != nil && b.Name != "" && (!a.isGET() || form.IsIntent(b.Name) || a.op.Effect != types.Read) {
		add(b.Name, spec.Input{Const: a.valueOrInput(b.Value, page, ids)})
	}
	return inputs
}

// presetInput returns the input for a field, with the choice that the form starts at.
func (a *formAction) presetInput(field *form.Field) spec.Input {
	in := a.inputOf(field)
	if len(in.Allowed()) > 0 && !field.IsEmpty() {
		in.Default = literal(field.Text())
		if in.List {
			in.Default = jsontree.Strings(field.Values)
		}
	}
	return in
}

// hiddenInput returns the input for a hidden field. What changes from one showing
// of the form to the next is read from the page again before each request.
func (a *formAction) hiddenInput(field *form.Field, page route.Route, ids []rowID) (in spec.Input, isSent bool) {
	value := field.Text()
	isRead := a.op.Effect == types.Read
	part := route.Part{Key: field.Name, Value: value}
	switch {
	case value == "" && (field.IsToken() || a.isGET()):
		return spec.Input{}, false
	case field.Name == "_method", isRead && part.NumbersPage():
		return spec.Input{}, false
	case field.IsToken():
		return a.fromPage(field, page)
	case part.ChoosesPage() && isWord(value):
		return spec.Input{Const: literal(value)}, true
	case a.inputWith(value, page, ids) != "":
		return spec.Input{Const: a.valueOrInput(value, page, ids)}, true
	case value != "" && (!a.drafter.keepValues || !isRead && len(page.Inputs()) > 0):
		return a.fromPage(field, page)
	case isRead && a.results() != nil: // a constant sets the search apart from the list
		return spec.Input{Const: literal(value)}, true
	}
	return spec.Input{Default: literal(value)}, true
}

func (a *formAction) valueOrInput(value string, page route.Route, ids []rowID) jsontree.Value {
	if name := a.inputWith(value, page, ids); name != "" {
		return jsontree.String("{{" + name + "}}")
	}
	return literal(value)
}

// inputWith returns the name of the input that stands for value, if that is a record's id.
func (a *formAction) inputWith(value string, page route.Route, ids []rowID) string {
	if ids != nil && ids[0].value == value {
		a.addParam(ids[0].input)
		return ids[0].input
	}
	for _, p := range page.Inputs() {
		if p.Text() == value {
			return a.need(p)
		}
	}
	return ""
}

// need makes sure that the action has an input for p, a part of the page's own
// address, and returns its name.
func (a *formAction) need(p route.Part) string {
	for _, known := range a.target.Inputs() {
		if known.Value == p.Value {
			return known.Input
		}
	}
	if a.needed[p.Input] == "" {
		own := route.Part{Value: p.Value, Input: a.taken.Input(p.Input).Name}
		a.needed[p.Input] = own.Input
		a.op.Params = append(a.op.Params, inputFor(own, a.drafter.keepValues && a.op.Effect == types.Read))
	}
	return a.needed[p.Input]
}

// fromPage returns an input that a preflight step fills with the field's present value.
func (a *formAction) fromPage(field *form.Field, page route.Route) (spec.Input, bool) {
	control := "input[name=" + quoted(field.Name) + "]"
	selectors := []string{control}
	if n := a.source.tree.byHTML[a.Node]; n != nil {
		selectors = append(selectors, n.selector()+" "+control)
	}
	for _, selector := range selectors {
		if found := a.source.tree.root().find(selector); len(found) > 0 && found[0].attr("value") == field.Text() {
			return spec.Input{Default: jsontree.String(a.extract(page, field.Name, "css:"+selector+"@value"))}, true
		}
	}
	a.drafter.LeaveOut("the hidden field "+field.Name+" of "+a.op.Path, "it cannot be read from the page again")
	return spec.Input{}, false
}

// extract has a preflight step read source from the form's page, and returns its placeholder.
func (a *formAction) extract(page route.Route, field, source string) string {
	if a.op.Preflight == nil {
		page = page.Clone()
		for _, parts := range [][]route.Part{page.Segments, page.Query} {
			for i, p := range parts {
				if p.Input != "" {
					parts[i].Input = a.need(p)
				}
			}
		}
		a.op.Preflight = []spec.Step{{Name: "form", Path: page.String()}}
	}
	step := &a.op.Preflight[0]
	name := spec.InputName(cmp.Or(strings.Join(text.Words(field), "_"), "token"), func(name string) bool {
		return slices.ContainsFunc(step.Extract, func(e spec.Pair) bool { return e.Name == name })
	})
	step.Extract = append(step.Extract, spec.Pair{Name: name, Value: source})
	return "{{" + spec.StepPrefix + "form." + name + "}}"
}
