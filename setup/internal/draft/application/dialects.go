package application

import (
	"fmt"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// A dialect is one way in which an API spells a filter. It returns list with an input
// for f, and that input's name, which is "" if list has it already.
type dialect func(list spec.Operation, f facet) (spec.Operation, string)

var (
	isFilterKey = text.Set(`filter filters where $filter`)
	// As in filter[_and][0][status][_eq] or filters[status][$eq].
	bracketedFilter = text.Pattern(`^(filters?|where)\[.*?(\[[_$]?eq\])?$`)
)

// dialectsOf returns the dialects to try on k's list, first those that the application has used.
func (d *drafter) dialectsOf(k *kind) []dialect {
	list := d.Spec.Operation(k.list)
	if holder := objectFilter(list, k); holder != "" {
		return []dialect{asMemberOf(holder)}
	}
	forms := []string{keyBesideSearch(list, k.List.Records[0])}
	if form := d.bracketedKey(); form != "" && list.Body == nil {
		forms = slices.Insert(forms, 0, form)
	} else if list.Body == nil && !slices.ContainsFunc(list.Query, takesExpression) {
		forms = append(forms, "filter[*]")
	}
	var dialects []dialect
	for _, form := range slices.Compact(forms) {
		dialects = append(dialects, asKey(form))
	}
	return dialects
}

// objectFilter names the input of list in which the application sent an empty object of filters, if any.
func objectFilter(list *spec.Operation, k *kind) string {
	sent := valuesOf(list, k.List.request)
	for _, in := range list.Query {
		value, _ := sent.Get(in.Name)
		if isFilterKey(in.WireName()) && spell(value) == "{}" && !in.Required && in.Default == nil {
			return in.Name
		}
	}
	return ""
}

func (f facet) input() spec.Input {
	in := draft.InputLike(f.value)
	in.Desc = "Lists only the records that have this value"
	return in
}

// asKey is the dialect whose key is form, with the field's name for its star.
func asKey(form string) dialect {
	return func(list spec.Operation, f facet) (spec.Operation, string) {
		wire := strings.Replace(form, "*", f.key, 1)
		for _, in := range list.Inputs() {
			if in.WireName() == wire {
				return list, ""
			}
		}
		return withInput(list, f.key, wire, f.input())
	}
}

// asMemberOf is the dialect of filter={"status":"open"}.
func asMemberOf(holder string) dialect {
	return func(list spec.Operation, f facet) (spec.Operation, string) {
		_, outer := list.Input(holder)
		if _, isThere := jsontree.Child(outer.Const, f.key); isThere {
			return list, ""
		}
		return withMember(list, holder, f.key, f.input())
	}
}

// withInput returns list with in under the key wire, in its body if it has one, and the name that in got.
func withInput(list spec.Operation, name, wire string, in spec.Input) (spec.Operation, string) {
	list = cloneRead(list)
	if in.Name = namesOf(&list).Input(name).Name; in.Name != wire {
		in.Wire = wire
	}
	inputs := &list.Query
	if list.Body != nil {
		inputs = fieldsOf(&list)
	}
	*inputs = append(*inputs, in)
	return list, in.Name
}

// keyBesideSearch returns the form of a key in the manner of list's search: filters.*
// beside filters.name.
func keyBesideSearch(list *spec.Operation, record jsontree.Value) string {
	form := "*"
	for _, in := range list.Query {
		jsontree.Walk(record, func(searched string, _ jsontree.Value) {
			before, after, isNamed := strings.Cut(in.WireName(), searched)
			isOperator := after != "" && after != "]" // as in name_like
			if in.Desc == searchDesc && searched != "" && isNamed && before != "" && !isOperator {
				form = before + "*" + after
			}
		})
	}
	return form
}

// bracketedKey returns the form of the filters that any call has sent, such as filter[*][_eq], or "".
func (d *drafter) bracketedKey() string {
	form := ""
	for _, call := range d.evidence.Calls {
		for _, m := range sentBy(call.Request) {
			if parts := bracketedFilter().FindStringSubmatch(m.Key); parts != nil && (form == "" || parts[2] != "") {
				form = parts[1] + "[*]" + parts[2]
			}
		}
	}
	return form
}

func takesExpression(in spec.Input) bool { return isFilterKey(in.WireName()) && in.Const == nil }

// tryExpression finds how a filter that takes a whole condition is written, and says so in its desc.
func (d *drafter) tryExpression(k *kind, facets []facet) {
	list := d.Spec.Operation(k.list)
	i := slices.IndexFunc(list.Query, takesExpression)
	if i < 0 || len(facets) == 0 {
		return
	}
	in, f := &list.Query[i], facets[0]
	for _, form := range []string{`%s="%s"`, `%s eq '%s'`, `{"%s":"%s"}`} {
		condition := fmt.Sprintf(form, f.key, spell(f.value))
		if d.selects(k, *list, in.Name, jsontree.String(condition), f.holds) {
			in.Desc = "A condition on the records' fields, such as " + text.Line(condition, maxExample)
			return
		}
	}
}
