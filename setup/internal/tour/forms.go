package tour

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft/application"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/screen"
	"github.com/itda-go/itda/types/words"
)

// A form is rehearsed: the page is sealed, the form is filled in with made-up words,
// and its button is pressed. What the page then tries to send never leaves the
// browser, and shows how the change is made.

var (
	editLabels = words.NewList(`rename`, words.Edit)
	editIcons  = words.NewList(`edit pencil pen`)
	saveLabels = words.NewList(`create add update submit ok done apply rename confirm`, words.Save)
	// A button with one of these does something else as well, or instead.
	otherDeeds = words.NewList(`another continue cancel filter* column* view password send publish run`, words.Delete)
)

// maxLabelWords is the length of the longest label of a form's button, as in "Add a new task".
const maxLabelWords = 4

func says(c screen.Control, list words.List) bool {
	label := words.Of(c.Label)
	first, _, _ := strings.Cut(strings.TrimSpace(string(label)), " ")
	isShort := len(strings.Fields(c.Label)) <= maxLabelWords
	return c.IsPressed() && isShort && words.Of(first).Has(list) && !label.Has(otherDeeds)
}

func hasIcon(c screen.Control, list words.List) bool {
	return c.IsPressed() && words.Of(c.Label).IsEmpty() && words.Of(c.Name, c.Hints).Has(list)
}

func first(controls []screen.Control, isWanted func(screen.Control) bool) *screen.Control {
	return (&screen.Screen{Controls: controls}).First(isWanted)
}

// newButton returns the control that leads to the form for a new record, or nil.
func newButton(controls []screen.Control) *screen.Control {
	saysNew := func(c screen.Control) bool { return says(c, words.New) && !c.Disabled }
	isOwn := func(c screen.Control) bool { return saysNew(c) && !c.InMenu }
	isPlus := func(c screen.Control) bool {
		return c.Row == 0 && (hasIcon(c, words.New) || c.IsPressed() && c.Label == "+")
	}
	return cmp.Or(first(controls, isOwn), first(controls, saysNew), first(controls, isPlus))
}

// added returns the controls of p that were not on an earlier screen.
func (p *tab) added(earlier *screen.Screen) []screen.Control {
	old := map[int]bool{}
	for _, c := range earlier.Controls {
		old[c.ID] = true
	}
	return p.Where(func(c screen.Control) bool { return !old[c.ID] })
}

func isFormField(c screen.Control) bool {
	isPicker := c.Type == "combobox" || c.Type == "search" || words.Of(c.Label).Has(filterWords)
	return c.Kind == screen.Field && !c.Disabled && !isPicker
}

func (p *tab) rehearseNew(of application.List) bool {
	listed := p.Screen
	button := newButton(p.Controls)
	// The first button may only unfold a menu.
	for range 2 {
		if button == nil || !judge(*button, page.Menu).Allowed {
			return true
		}
		if !p.press(*button) {
			return false
		}
		p.tour.Found.ForForms = append(p.tour.Found.ForForms, p.Calls...)
		if first(p.added(listed), isFormField) != nil {
			return p.rehearse(&application.Form{List: of}, p.added(listed))
		}
		button = newButton(p.added(listed))
	}
	return true
}

// rehearseEdit goes on from a record that has been opened from a row of listed.
func (p *tab) rehearseEdit(record *application.Record, listed *screen.Screen, row int) bool {
	holdsTitle := func(c screen.Control) bool { return isFormField(c) && c.Value == record.Title }
	if first(p.added(listed), holdsTitle) == nil {
		edits := func(c screen.Control) bool { return (says(c, editLabels) || hasIcon(c, editIcons)) && !c.Disabled }
		inRow := func(c screen.Control) bool { return edits(c) && row != 0 && c.Row == row }
		button := cmp.Or(first(p.added(listed), edits), p.First(inRow))
		if button == nil || !mayShowForm(*button) {
			return true
		}
		if !p.press(*button) {
			return false
		}
	}
	record.EndCall = len(p.tour.Found.Calls)
	return p.rehearse(&application.Form{List: record.List, Record: record}, p.added(listed))
}

// mayShowForm is [judge] for Edit or Rename. Such a button asks for a text before it acts.
func mayShowForm(c screen.Control) bool {
	c.Label = "Edit"
	return judge(c, page.Menu).Allowed
}

// rehearse fills in the form among controls, and keeps what its button would send.
func (p *tab) rehearse(form *application.Form, controls []screen.Control) bool {
	if first(controls, screen.Control.IsPassword) != nil {
		return true
	}
	step := screen.Step{Seal: true}
	for _, c := range controls {
		if text := madeUp(c, len(form.Entries)); text != "" {
			step.Typed = append(step.Typed, screen.Typing{Field: c.ID, Text: text})
			form.Entries = append(form.Entries, application.Entry{Control: c, Text: text})
		}
	}
	if form.Entries == nil || !p.do(step) { // a button may show only once there is something to save
		return form.Entries == nil
	}
	form.Unsent = p.Unsent
	step = screen.Step{Typed: step.Typed[:1], Enter: true}
	if button := saveButton(p.Controls, form.Entries[0].Control); button != nil {
		step = screen.Step{Press: button.ID}
	}
	if !p.do(step) {
		return false
	}
	form.Unsent = slices.Concat(p.Unsent, form.Unsent) // a page that saves as one types has no button
	// A page that has closed the form may be waiting, to let a person undo the change.
	const maxWaits = 5
	for i := 0; i < maxWaits && !form.IsSent() && p.Index(form.Entries[0].Control) < 0 && p.do(screen.Step{}); i++ {
		form.Unsent = append(form.Unsent, p.Unsent...)
	}
	p.tour.Found.Forms = append(p.tour.Found.Forms, form)
	return true
}

// madeUp returns what to type into the nth field, or "" to leave it. Each text is
// unlike the others, so that it can be found in the request.
func madeUp(c screen.Control, n int) string {
	const firstNumber = 7301
	word := "itda" + string(rune('a'+n/26%26)) + string(rune('a'+n%26)) + "x"
	lacksValue := c.Required && c.Value == ""
	switch {
	case c.Kind == screen.Choice && lacksValue:
		return otherOption(c)
	case !isFormField(c):
		return ""
	case c.Type == "email" || words.Of(c.Name, c.Label).Has(emailWords):
		return word + "@example.com"
	case c.Type == "url" || words.Of(c.Name, c.Label).Has(urlWords):
		return "https://example.com/" + word
	case c.Type == "text" || c.Type == "textarea" || c.Type == "textbox" || c.Type == "div":
		if _, err := strconv.ParseFloat(c.Value, 64); err == nil {
			return "" // it may take only numbers
		}
		return word
	case lacksValue && (c.Type == "number" || c.Type == "spinbutton"):
		return strconv.Itoa(firstNumber + n)
	}
	return ""
}

var (
	emailWords = words.NewList(`email e_mail`)
	urlWords   = words.NewList(`url`)
)

// saveButton returns the button of the form that field is in, or nil.
func saveButton(controls []screen.Control, field screen.Control) *screen.Control {
	at := slices.IndexFunc(controls, func(c screen.Control) bool { return c.ID == field.ID })
	saves := func(c screen.Control) bool { return says(c, words.Save) && !c.Disabled }
	// "Add" may as well add a row to the form, so the last such button is taken.
	var last, lastInForm *screen.Control
	for _, c := range controls[max(at, 0):] {
		if says(c, saveLabels) && !c.Disabled {
			if last = &c; c.Form == field.Form {
				lastInForm = &c
			}
		}
	}
	inForm := func(c screen.Control) bool { return saves(c) && c.Form == field.Form }
	return cmp.Or(first(controls, inForm), lastInForm, first(controls, saves), last)
}
