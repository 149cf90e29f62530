package form

import (
	"slices"
	"strings"
	"unicode"

	"github.com/itda-go/itda/types/css"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/words"
)

// maxSelectorTries bounds [Form.Selector], since each try is a pass over the page.
const maxSelectorTries = 12

// Selector returns a CSS selector by which [Find] finds f on its page, and the
// same form on the page of another record. It is "" if nothing but a record's own
// values sets f apart, as for a form that a list repeats in each row.
func (f *Form) Selector() string {
	forms := scan(f.page)
	candidates := f.selectors(forms)
	for _, selector := range candidates[:min(len(candidates), maxSelectorTries)] {
		if found := selectForms(f.page, forms, selector); len(found) == 1 && found[0].Node == f.Node {
			return selector
		}
	}
	return ""
}

// selectors returns selectors that match f, the most telling first.
func (f *Form) selectors(all []*Form) []string {
	var selectors []string
	id, name := page.Attr(f.Node, "id"), page.Attr(f.Node, "name")
	mayBeMadeUp := name != "" && id != name && strings.HasPrefix(id, name) // to keep it apart from a copy
	if isGeneral(id) && !mayBeMadeUp {
		selectors = append(selectors, "#"+id)
	}
	if isGeneral(name) {
		selectors = append(selectors, "form"+attributeIs("name", name))
	}
	selectors = append(selectors, f.controlSelectors(all)...)
	for class := range strings.FieldsSeq(page.Attr(f.Node, "class")) {
		if isGeneral(class) {
			selectors = append(selectors, "form."+class)
		}
	}
	action := page.Attr(f.Node, "action")
	end := action[strings.LastIndex(strings.TrimSuffix(action, "/"), "/")+1:]
	if isGeneral(strings.NewReplacer("/", "", ".", "").Replace(end)) {
		selectors = append(selectors, "form"+attributeIs("action$", end))
	}
	if len(all) == 1 {
		selectors = append(selectors, "form")
	}
	return selectors
}

// controlSelectors selects f by a control that no other form has.
func (f *Form) controlSelectors(all []*Form) []string {
	elsewhere := map[string]bool{}
	for _, other := range all {
		if other.isCopyOf(f) {
			continue
		}
		for _, c := range other.controls {
			elsewhere[c.selector()] = true
		}
	}
	var seen, hidden []string
	for _, c := range f.controls {
		selector := c.selector()
		switch {
		case selector == "" || elsewhere[selector]:
		case c.kind == "hidden":
			hidden = append(hidden, selector)
		default:
			seen = append(seen, selector)
		}
	}
	const enough = 3
	selectors := slices.Concat(seen, hidden)
	return selectors[:min(len(selectors), enough)]
}

// selector matches c by what it would be on any record's page, or is "".
func (c *control) selector() string {
	if !isGeneral(strings.NewReplacer("[0]", "", "[", "", "]", "", ".", "").Replace(c.name)) {
		return ""
	}
	selector := c.node.Data + attributeIs("name", c.name)
	saysWhatItDoes := c.submits() || c.kind == "hidden" && IsIntent(c.name)
	if saysWhatItDoes && isGeneral(c.values[0]) {
		selector += attributeIs("value", c.values[0])
	}
	return selector
}

// IsIntent reports whether name is one under which forms say what they ask of the
// site, as in a hidden "action=delete".
func IsIntent(name string) bool { return words.Of(name).Is(intentNames) }

// isGeneral reports whether s is a plain name without digits, which may be a record's.
func isGeneral(s string) bool {
	return plainName(s) != "" && !strings.ContainsFunc(s, unicode.IsDigit) && s[0] != '-'
}

func attributeIs(name, value string) string {
	if !isGeneral(value) {
		value = `"` + css.Escape(value) + `"`
	}
	return "[" + name + "=" + value + "]"
}
