package application

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/screen"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// addUnsentControls gives a change that is encoded as a form its ticks and its lists
// of several choices. A browser leaves out one that is empty, so the rehearsal may not
// have shown it, and another record would lose what it has there.
func (c *change) addUnsentControls() {
	if c.op.Body.JSON != nil || c.op.Body.JSONTemplate != nil {
		return
	}
	fields, names := fieldsOf(c.op), namesOf(c.op)
	for _, control := range c.form.Controls {
		isList := control.Type == "select-multiple" || control.Type == "checkbox" && c.isOneOfSeveral(control)
		if !c.isOwn(control) || control.Type != "checkbox" && !isList || !c.sendsControlsByName() {
			continue
		}
		i := slices.IndexFunc(*fields, func(in spec.Input) bool { return in.WireName() == control.Name })
		if i < 0 {
			i, *fields = len(*fields), append(*fields, names.Field(control.Name))
		}
		in := &(*fields)[i]
		sent, isSent := c.values.Get(in.Name)
		switch {
		case isList && !isSent:
			in.List, c.values = true, c.values.With(in.Name, jsontree.Array{})
		case isList:
			in.List = true
		case !isSent || spell(sent) == control.Sends: // else a script has its own way to say it
			*in = spec.Input{Name: in.Name, Wire: in.Wire, Type: spec.Bool, Encode: "flag", Ticked: cmp.Or(control.Sends, "on")}
			c.values = c.values.With(in.Name, jsontree.Bool(isSent))
		}
	}
}

// isOwn reports whether control is a named one of the form that was typed into.
func (c *change) isOwn(control screen.Control) bool {
	return control.HasName && !control.Disabled && control.Form != 0 && control.Form == c.form.Entries[0].Form
}

func (c *change) isOneOfSeveral(box screen.Control) bool {
	isOther := func(other screen.Control) bool { return other.Name == box.Name && other.ID != box.ID && c.isOwn(other) }
	return strings.HasSuffix(box.Name, "[]") || slices.ContainsFunc(c.form.Controls, isOther)
}

// sendsControlsByName reports whether what was typed went under its control's own name.
func (c *change) sendsControlsByName() bool {
	return slices.ContainsFunc(*fieldsOf(c.op), func(in spec.Input) bool { return in.WireName() == c.form.Entries[0].Name })
}

// nameChoices tells, of each input that a list of the form stands for, what that list offers.
func (c *change) nameChoices() {
	for _, control := range c.form.Controls {
		for place, in := range c.op.Inputs() {
			isIts := isCalled(in.WireName(), control.Name) || isCalled(in.WireName(), control.Label)
			if place == spec.InPath || !isIts || in.Desc != "" || in.Choices != nil || control.Form != c.form.Entries[0].Form {
				continue
			}
			if value, _ := c.values.Get(in.Name); isEmpty(value) || offers(control, value) {
				in.Desc = describeChoices(choicesOf(control))
			}
		}
	}
}

// offers reports whether value was sent as one of control's own, and not as a script's word for it.
func offers(control screen.Control, value jsontree.Value) bool {
	if items, _ := value.(jsontree.Array); len(items) > 0 {
		value = items[0]
	}
	return slices.ContainsFunc(control.Options, func(o screen.Option) bool { return o.Value == spell(value) })
}

// describeChoices does not bind a caller to them, since the site may gain others.
func describeChoices(choices []spec.Pair) string {
	var named []string
	for _, choice := range choices {
		if strings.Contains(choice.Name, ":") { // a framework's own key, such as number:3
			return ""
		}
		if strings.EqualFold(choice.Name, choice.Value) {
			named = append(named, choice.Name)
		} else {
			named = append(named, choice.Name+" ("+choice.Value+")")
		}
	}
	if named == nil {
		return ""
	}
	const maxChoicesDesc = 240
	return text.Printable(text.Line("Such as "+strings.Join(named, ", "), maxChoicesDesc))
}
