package application

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// Some APIs take a list's page inside another value: an object of options, or a
// text such as (sort:name,page:0).

// openOptions gives an input to each member of an object in op's body that says which page is meant.
func (d *drafter) openOptions(op *spec.Operation) {
	if op.Pagination != nil || op.Body == nil {
		return
	}
	i := slices.IndexFunc(op.Body.JSON, func(in spec.Input) bool {
		return in.Type == spec.JSON && slices.ContainsFunc(d.membersSent(op, in.Name), turnsPage)
	})
	if i < 0 {
		return
	}
	holder, names := op.Body.JSON[i].Name, namesOf(op)
	var inputs []spec.Input
	var opened jsontree.Object
	for _, m := range d.membersSent(op, holder) {
		in, named := draft.InputLike(m.Value), names.Input(m.Key)
		in.Name, in.Wire = named.Name, named.Wire
		if turnsPage(m) {
			in.Default = m.Value
		}
		inputs, opened = append(inputs, in), opened.With(m.Key, placeholderOf(in))
	}
	op.Body.JSONTemplate = replaced(templateOf(op.Body), placeholderOf(op.Body.JSON[i]), opened)
	op.Body.JSON = slices.Replace(op.Body.JSON, i, i+1, inputs...)
	draft.Paginate(op, answerOf(d.firstCall(op)), nil)
}

func turnsPage(m jsontree.Member) bool {
	return jsontree.Kind(m.Value) == "number" && (route.IsPageKey(m.Key) || route.IsOffsetKey(m.Key))
}

// membersSent returns the members that any call gave to an input of op, each with its first value.
func (d *drafter) membersSent(op *spec.Operation, input string) jsontree.Object {
	var members jsontree.Object
	for _, call := range slices.Insert(slices.Clone(d.Samples[op.Name]), 0, d.firstCall(op)) {
		value, _ := valuesOf(op, call.Request).Get(input)
		object, _ := value.(jsontree.Object)
		for _, m := range object {
			if known, _ := members.Get(m.Key); known == nil {
				members = members.With(m.Key, m.Value)
			}
		}
	}
	return members
}

func placeholderOf(in spec.Input) jsontree.String { return jsontree.String("{{" + in.Name + "}}") }

// addBeside adds in to op's body, in the object that has the input called other.
func addBeside(op *spec.Operation, other string, in spec.Input) {
	*fieldsOf(op) = append(*fieldsOf(op), in)
	var add func(string, jsontree.Value) jsontree.Value
	add = func(_ string, v jsontree.Value) jsontree.Value {
		if object := holding(v, other); object != nil {
			return object.With(in.WireName(), placeholderOf(in))
		}
		return jsontree.Map(v, add)
	}
	op.Body.JSONTemplate = add("", op.Body.JSONTemplate)
}

// areSiblings reports whether one object of op's body has both inputs.
func areSiblings(op *spec.Operation, a, b string) bool {
	found := op.Body.JSONTemplate == nil
	jsontree.Walk(op.Body.JSONTemplate, func(_ string, v jsontree.Value) {
		found = found || holding(v, a) != nil && holding(v, b) != nil
	})
	return found
}

// holding returns part of a template, if that is an object of which an input is a member. Otherwise it returns nil.
func holding(part jsontree.Value, input string) jsontree.Object {
	if object, _ := part.(jsontree.Object); memberWith(object, placeholderOf(spec.Input{Name: input})) != "" {
		return object
	}
	return nil
}

// templateOf returns the template of b, or the one that its inputs amount to.
func templateOf(b *spec.Body) jsontree.Value {
	if b.JSONTemplate != nil {
		return b.JSONTemplate
	}
	var template jsontree.Object
	for _, in := range b.JSON {
		template = template.With(in.WireName(), placeholderOf(in))
	}
	return template
}

// replaced returns v with by in place of each text old.
func replaced(v jsontree.Value, old jsontree.String, by jsontree.Value) jsontree.Value {
	if s, isText := v.(jsontree.String); isText && s == old {
		return by
	}
	return jsontree.Map(v, func(_ string, child jsontree.Value) jsontree.Value { return replaced(child, old, by) })
}

var firstPageInText = text.Pattern(`\b(page|offset|skip)(['"]?[:=] ?)([01])\b`)

// pageInText declares the paging of a list, and of its search, that has its page within a text of its query.
func (d *drafter) pageInText(k *kind) {
	sent := valuesOf(d.Spec.Operation(k.list), k.List.request)
	for _, name := range []string{k.list, k.search} {
		op := d.Spec.Operation(name)
		if op == nil || op.Pagination != nil {
			continue
		}
		for i, in := range op.Query {
			value, _ := sent.Get(in.Name)
			if in.Const != nil {
				value = in.Const
			} else if strings.Contains(spell(value), "{{") {
				continue
			}
			if m := firstPageInText().FindStringSubmatch(spell(value)); m != nil {
				marker := spec.Input{Name: namesOf(op).Input(m[1]).Name, Type: spec.Int, Default: jsontree.Number(m[3])}
				template := strings.Replace(spell(value), m[0], m[1]+m[2]+string(placeholderOf(marker)), 1)
				op.Query[i] = spec.Input{Name: in.Name, Wire: in.Wire, Const: jsontree.String(template)}
				pageByParam(op, marker)
				break
			}
		}
	}
}

// pageByParam has op turn its pages by marker, which one of its constants holds.
func pageByParam(op *spec.Operation, marker spec.Input) {
	op.Params = append(op.Params, marker)
	op.Pagination = &spec.Pagination{Style: spec.StyleOffset, Send: spec.Send{Params: marker.Name}}
	if strings.HasPrefix(marker.Name, "page") {
		op.Pagination.Style = spec.StylePage
	}
}
