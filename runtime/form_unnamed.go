package runtime

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/screen"
	"github.com/itda-go/itda/types/text"
)

// setUnnamed works the control in view that has the label of field, as a person would.
// Unless it is the last picker, the page stays able to ask for the next one's options.
func (f *formChange) setUnnamed(tab *net.Tab, field *form.Field, isLastPicker bool) error {
	if slices.Equal(field.Values, f.found.Field(field.Name).Values) {
		return nil
	}
	control := controlOf(tab, field)
	if control == nil || field.Multiple {
		return cannotSet(field)
	}
	step := screen.Step{Seal: true, Press: control.ID}
	switch {
	case field.AwaitsChoices():
		option, err := f.optionIn(tab, *control, field)
		if err != nil {
			return err
		}
		// A record's form may save each choice at once.
		step.Press, step.Seal = option.ID, isLastPicker || f.found.HasText() || f.found.Overwrites(nil)
	case control.Kind == screen.Field || control.Options != nil:
		step.Press, step.Typed = 0, []screen.Typing{{Field: control.ID, Text: field.Text()}}
	}
	if !tab.Do(step) {
		return cannotSet(field)
	}
	return nil
}

func cannotSet(field *form.Field) error {
	return types.Errorf(types.BadRequest, "itda cannot work the page's control for %s", text.Line(field.Label, 80)).
		Fix("leave it out, or make this change in a browser; nothing was sent")
}

// controlOf returns the control that sets field, or nil if that is in doubt. Of a
// group of radio buttons, that is the one to press.
func controlOf(tab *net.Tab, field *form.Field) *screen.Control {
	found := tab.Where(func(c screen.Control) bool {
		switch {
		case !c.InFilled || c.Disabled:
			return false
		case field.AwaitsChoices():
			return c.Type == "combobox" && isLabelled(c.Label, field.Label)
		case c.Type == "radio":
			return isLabelled(c.Group, field.Label) && isLabelled(c.Label, field.Text())
		}
		return (c.Kind == screen.Field || c.Kind == screen.Choice && c.Type != "label") && isLabelled(c.Label, field.Label)
	})
	if len(found) != 1 {
		return nil
	}
	return &found[0]
}

func isLabelled(shown, label string) bool {
	plain := func(s string) string { return strings.Trim(strings.Join(strings.Fields(s), " "), " :：*") }
	return strings.EqualFold(plain(shown), plain(label))
}

// optionIn unfolds a picker, and returns the option that field is to have. It searches
// for that if the picker takes a text.
func (f *formChange) optionIn(tab *net.Tab, picker screen.Control, field *form.Field) (*screen.Control, error) {
	folded := tab.Screen
	isOption := func(c screen.Control) bool { return c.Type == "option" && !c.Disabled && folded.Index(c) < 0 }
	isWanted := func(c screen.Control) bool { return isOption(c) && isLabelled(c.Label, field.Text()) }
	isBox := func(c screen.Control) bool {
		return c.Kind == screen.Field && (c.ID == picker.ID || folded.Index(c) < 0)
	}
	if !tab.Do(screen.Step{Press: picker.ID}) {
		return nil, cannotSet(field)
	}
	offered := tab.Where(isOption)
	if box := tab.First(isBox); box != nil && tab.First(isWanted) == nil {
		tab.Do(screen.Step{Typed: []screen.Typing{{Field: box.ID, Text: field.Text()}}, KeepsFocus: true})
	}
	wanted := tab.Where(isWanted)
	switch {
	case len(wanted) == 1 && wanted[0].IsOneOfSeveral && f.found.HasText(): // pressing it would add to the record's
		return nil, cannotSet(field)
	case len(wanted) == 1:
		return &wanted[0], nil
	}
	var labels []string
	for _, option := range offered {
		labels = append(labels, option.Label)
	}
	const format = "the page offers %s with that label for %s"
	err := types.Errorf(types.BadRequest, format, text.Count(len(wanted), "choice"), text.Line(field.Label, 80))
	err.SiteMessage = f.call.quote(strings.Join(labels, ", "))
	return nil, err.Fix("give the label of one choice, such as those in site_message; nothing was sent")
}
