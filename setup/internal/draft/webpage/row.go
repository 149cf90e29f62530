package webpage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/css"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
)

// A rowID says which record of a list a form or a button is for.
type rowID struct {
	value string // in the copy that is drafted from
	input string
	field string // the hidden field that holds it, if one does
}

// rowIDs returns what tells a's copy of a form from those in the list's other rows.
// It is empty for a form that stands alone.
func (a *formAction) rowIDs(onPage route.Route) []rowID {
	taken := draft.InputNames{}
	for _, p := range onPage.Inputs() {
		taken[p.Input] = true
	}
	id := func(value, field string) []rowID {
		return []rowID{{value: value, input: taken.Input("id").Name, field: field}}
	}
	other := a.copies[len(a.copies)-1]
	isOwn := func(ours, theirs string) bool {
		isPages := slices.ContainsFunc(onPage.Inputs(), func(p route.Part) bool { return p.Text() == ours })
		if other == a { // the only row
			return route.IsID(ours) && !isPages && a.isInList()
		}
		areRows := len(a.copies) > 2 || a.isInList() || route.IsID(ours) && route.IsID(theirs)
		return areRows && ours != theirs && ours != ""
	}
	ours := a.target.Parts()
	theirs := other.target.Parts()
	for i, p := range slices.Backward(ours[:min(len(ours), len(theirs))]) {
		if !isSecret(p) && isOwn(p.Text(), theirs[i].Text()) {
			return id(p.Text(), "")
		}
	}
	for _, field := range a.Fields {
		twin := other.Field(field.Name)
		if field.Type == "hidden" && !field.IsToken() && twin != nil && isOwn(field.Text(), twin.Text()) {
			return id(field.Text(), field.Name)
		}
	}
	if a.button != nil && isOwn(a.button.Value, other.button.Value) {
		return id(a.button.Value, "")
	}
	return nil
}

func (a *formAction) isInList() bool {
	n := a.source.tree.byHTML[a.Node]
	return a.source.list != nil && n != nil && a.source.list.holds(n)
}

// buttonRef names the button as the action's definition does.
func (a *formAction) buttonRef(ids []rowID) string {
	switch {
	case a.button == nil:
		return ""
	case ids != nil && a.button.Name != "" && a.button.Value == ids[0].value:
		return a.button.Name + "={" + ids[0].input + "}"
	case a.buttonVerb() != "" && !a.asksAnything(): // on another record's page, Reopen may stand where Close does
		return cmp.Or(a.button.Label, a.button.ID)
	case a.button.Name == "" && a.button == a.MainButton(): // its label may be a record's, or in another language
		return ""
	}
	return a.button.ID
}

// selector returns a selector for the form that holds for every record, or "".
func (a *formAction) selector(ids []rowID) string {
	sharesForm := len(a.copies) > 1 && a.copies[1].Form == a.Form // the rows have only a button each
	if ids == nil || sharesForm {
		return a.Selector()
	}
	id := ids[0]
	placeholder := "{" + id.input + "}"
	selector := "form" + actionWith(page.Attr(a.Node, "action"), id.value, placeholder)
	switch {
	case id.field != "":
		selector += ":has(" + controlWith(id.field, placeholder) + ")"
	case a.button != nil && a.button.Value == id.value:
		selector += ":has(" + controlWith(a.button.Name, placeholder) + ")"
	}
	if !strings.Contains(selector, placeholder) {
		return ""
	}
	// A row may have several forms, which differ in what they ask.
	for _, more := range a.distinctions() {
		filled := strings.ReplaceAll(selector+more, placeholder, css.Escape(id.value))
		if found, err := form.Find(a.parsed, filled); err == nil && found.Node == a.Node {
			return selector + more
		}
	}
	return ""
}

// actionWith returns the condition that a form's action has the id where this one has.
func actionWith(action, value, placeholder string) string {
	at := strings.LastIndex(action, value)
	for at >= 0 && !standsAlone(action, at, len(value)) {
		at = strings.LastIndex(action[:at], value)
	}
	if at < 0 {
		path, query, _ := strings.Cut(action, "?")
		if query != "" || path == "" || spec.PathPlaceholders(path) != nil {
			return ""
		}
		return `[action="` + css.Escape(path) + `"]`
	}
	// The rest of a query may hold a token, which is new each time.
	before, after := action[:at], action[at+len(value):]
	before = before[max(0, strings.LastIndexAny(before, "?&")):]
	operator := "$="
	if end := strings.IndexAny(after, "?&"); end >= 0 {
		operator, after = "*=", after[:end+1]
	}
	return "[action" + operator + `"` + css.Escape(before) + placeholder + css.Escape(after) + `"]`
}

func standsAlone(s string, at, length int) bool {
	starts := at > 0 && strings.ContainsRune("/=", rune(s[at-1]))
	return starts && (at+length == len(s) || strings.ContainsRune("/?&#.", rune(s[at+length])))
}

func controlWith(name, value string) string {
	return `[name="` + css.Escape(name) + `"][value="` + value + `"]`
}

// distinctions returns ways to narrow a selector to this form, starting with none.
func (a *formAction) distinctions() []string {
	more := []string{""}
	for _, field := range a.Fields {
		switch {
		case field.Type == "hidden" && (isIntent(field.Name, field.Text()) || field.Name == "_method"):
			more = append(more, ":has("+controlWith(field.Name, css.Escape(field.Text()))+")")
		case !field.Hidden && len(more) < maxButtons:
			more = append(more, `:has([name="`+css.Escape(field.Name)+`"])`)
		}
	}
	if a.button != nil {
		label := css.Escape(a.button.Label)
		byName := `:has([name="` + css.Escape(a.button.Name) + `"])`
		byLabel := `:has(input[value="` + label + `"], button:contains("` + label + `"))`
		more = append(more, byName, byLabel)
	}
	return more
}

// selectorOfRecord narrows selector to the form that holds its page's id in a hidden
// field, if it has one. For an id that they lack, some sites show a blank form,
// which would create a record.
func (a *formAction) selectorOfRecord(selector string, page route.Route) string {
	if selector == "" || len(page.Inputs()) == 0 || !route.IsID(page.ID().Text()) {
		return selector
	}
	id := page.ID()
	i := slices.IndexFunc(a.Fields, func(field *form.Field) bool {
		isNamedSo := field.Name == id.Key || route.IsIDKey(field.Name)
		return field.Type == "hidden" && isNamedSo && field.Text() == id.Text()
	})
	if i < 0 {
		return selector
	}
	placeholder := "{" + id.Input + "}"
	holdsID := ":has(" + controlWith(a.Fields[i].Name, placeholder) + ")"
	for _, narrowed := range []string{selector + holdsID, "form:has(" + selector + ")" + holdsID} {
		filled := strings.ReplaceAll(narrowed, placeholder, css.Escape(id.Text()))
		if found, err := form.Find(a.parsed, filled); err == nil && found.Node == a.Node {
			return narrowed
		}
	}
	return selector
}
