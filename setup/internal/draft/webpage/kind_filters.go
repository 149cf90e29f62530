package webpage

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// A Filter is a key of a list's query that links set.
type Filter struct {
	Key     string
	Choices []form.Choice
	// IsWhole says that Choices are all that the site offers, and not examples.
	IsWhole bool
	// With are the keys that every such link sends as well, always with one value.
	With []route.Part
}

// A Section is the page of one category, folder or state of a kind's records.
type Section struct {
	Scope   // the part of its address that chooses it
	List    *Page
	Query   []route.Part // if set, it replaces that of List, which only looks as the section does
	Choices []form.Choice
}

// addSection drafts the list of the records in any one section.
func (k *kindDrafter) addSection() {
	section := k.Section
	isFilter := func(in spec.Input) bool { return in.Const == nil && in.WireName() == section.Key }
	if slices.ContainsFunc(k.list.Query, isFilter) || namesOf(&k.list.Operation)[section.input()] {
		return
	}
	part := &kindDrafter{drafter: k.drafter, Kind: &Kind{
		Many: k.Many + "-by-" + section.Name, List: section.List, OpensByEdit: k.OpensByEdit,
		Scopes: append([]Scope{section.Scope}, k.Scopes...),
	}}
	if section.Query != nil {
		part.List = &Page{source: copyOf(section.List), listing: section.List.listing}
		part.List.source.route.Query = section.Query
	}
	if !part.readList() {
		return
	}
	_, in := part.list.Input(section.input())
	if in == nil {
		return
	}
	in.Desc = Filter{Choices: section.Choices}.examples()
	k.addPart(part.list, "List the "+spoken(k.Many)+" of one "+spoken(section.Name))
}

// A View is a list of some of a kind's records at an address of its own, such as the starred ones.
type View struct {
	Word  string // as in list-starred-entries
	Label string
	List  *Page
}

func (k *kindDrafter) addView(view View) {
	part := &kindDrafter{drafter: k.drafter, Kind: &Kind{
		Many: view.Word + "-" + k.Many, List: view.List, OpensByEdit: k.OpensByEdit, Scopes: k.Scopes,
	}}
	if part.readList() {
		k.addPart(part.list, viewDesc("List the "+spoken(k.Many), view.Label))
	}
}

// addPart adds the read of some of the kind's records, which may be none.
func (k *kindDrafter) addPart(r *read, desc string) {
	r.Desc = desc
	r.expectEmpty()
	k.others = append(k.others, formResult{r.Operation, r.source})
}

// addFilters gives the list an input for each of the kind's filters that no form has given it.
func (k *kindDrafter) addFilters() {
	r := k.list
	for _, filter := range k.Filters {
		in := filter.input()
		i := slices.IndexFunc(r.Query, func(known spec.Input) bool { return known.WireName() == filter.Key })
		switch {
		case i < 0:
			r.offer([]spec.Input{in})
		case r.Query[i].Const != nil: // the list's own address is one of the choices
			r.Query[i].Default, r.Query[i].Const = r.Query[i].Const, nil
			r.Query[i].Desc = filter.examples()
		}
		for _, p := range filter.With {
			r.offer([]spec.Input{{Name: draft.InputNames{}.Input(p.Key).Name, Wire: p.Key, Const: literal(p.Value)}})
		}
		r.expectEmpty()
	}
}

func (f Filter) input() spec.Input {
	// status__exact and location__id__exact say how to compare, too.
	field, _, _ := strings.Cut(f.Key, "__")
	in := spec.Input{Name: draft.InputNames{}.Input(field).Name}
	if in.Name != f.Key {
		in.Wire = f.Key
	}
	if f.IsWhole {
		setChoices(&in, f.Choices)
	}
	if len(in.Allowed()) == 0 {
		in.Desc = f.examples()
	}
	return in
}

func (f Filter) examples() string {
	const maxExamples, maxExample = 10, 60
	var examples []string
	for _, choice := range f.Choices[:min(len(f.Choices), maxExamples)] {
		example := text.Line(choice.Value, maxExample)
		if choice.Label != "" && text.Fold(choice.Label) != text.Fold(choice.Value) {
			example += " (" + text.Line(choice.Label, 30) + ")"
		}
		examples = append(examples, example)
	}
	return text.Printable("such as " + strings.Join(examples, ", "))
}
