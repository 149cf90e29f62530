package tour

import (
	"slices"
	"strconv"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/draft/application"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/screen"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

// A form is rehearsed: the page is sealed, the form is filled in with made-up words,
// and its button is pressed. What the page then tries to send never leaves the
// browser, and shows how the change is made.

// Rehearse returns how scripts send f, a form of the page that is loaded, or nil if they do not.
func Rehearse(loaded *net.Tab, f *form.Form, edits bool) *webpage.Sending {
	p, rehearsal := &tab{Tab: loaded, tour: &Tour{}}, &application.Form{}
	if edits {
		rehearsal.Record = &application.Record{}
	}
	field := p.First(func(c screen.Control) bool {
		isOfForm := f.Field(c.Name) != nil || f.Field(strings.Trim(c.Label, " :*")) != nil
		return madeUp(c, 0, false) != "" && c.Form != 0 && isOfForm
	})
	if field == nil {
		return nil
	}
	p.rehearse(rehearsal, p.Where(func(c screen.Control) bool {
		return c.ID == field.ID || c.Kind == screen.Button || c.Form == field.Form && !edits // a record has all else that it needs
	}))
	call := rehearsal.Sent()
	addsPart := edits && words.Of(rehearsal.Button).Has(words.New)
	if call == nil || rehearsal.Button == "" || addsPart {
		return nil
	}
	to, err := address.Parse(call.Request.URL)
	if err != nil {
		return nil
	}
	return &webpage.Sending{Button: rehearsal.Button, Method: call.Request.Method, URL: to}
}

// rehearse fills in the form among controls, and keeps what its button would send.
func (p *tab) rehearse(form *application.Form, controls []screen.Control) bool {
	isNew := form.Record == nil
	needsPassword := func(c screen.Control) bool { return c.IsPassword() && c.Required }
	if isNew && first(controls, needsPassword) != nil { // an Edit form can do without a new one
		return true
	}
	form.Controls = controls
	step := screen.Step{Seal: true}
	for _, c := range controls {
		if text := madeUp(c, len(form.Entries), isNew); text != "" {
			step.Typed = append(step.Typed, screen.Typing{Field: c.ID, Text: text})
			form.Entries = append(form.Entries, application.Entry{Control: c, Text: text})
		}
	}
	if form.Entries == nil {
		return true
	}
	// A list may have to ask for its options, which a sealed page cannot.
	if isNew && !p.pickEach(form, func(c screen.Control) bool { return c.Required }) {
		return false
	}
	// A box for a quick new record may close as it is left.
	step.Enter = isNew && len(form.Entries) == 1 && first(controls, func(c screen.Control) bool { return says(c, saveLabels) }) == nil
	if !p.do(step) || !p.save(form) { // a button may show only once there is something to save
		return false
	}
	if picked := len(form.Picks); isNew && p.refuses(form) { // not every form marks what it requires
		isThere := p.pickEach(form, func(c screen.Control) bool { return !c.Required })
		if !isThere || len(form.Picks) > picked && !p.save(form) {
			return false
		}
	}
	if p.refuses(form) && !p.saveWithLess(form) {
		return false
	}
	p.tour.Found.Forms = append(p.tour.Found.Forms, form)
	return true
}

// saveWithLess puts back what the fields held that form can do without, and saves it again.
// Some take only texts of their own kind, such as a colour or a telephone number.
func (p *tab) saveWithLess(form *application.Form) bool {
	kept := neededEntries(form)
	var undo screen.Step
	for _, e := range form.Entries {
		if !slices.ContainsFunc(kept, func(k application.Entry) bool { return k.ID == e.ID }) {
			undo.Typed = append(undo.Typed, screen.Typing{Field: e.ID, Text: e.Value})
		}
	}
	if kept == nil || undo.Typed == nil {
		return true
	}
	form.Entries = kept
	return p.do(undo) && p.save(form)
}

// neededEntries returns those that form may require, or that surely take any words.
func neededEntries(form *application.Form) []application.Entry {
	marksRequired := slices.ContainsFunc(form.Entries, func(e application.Entry) bool { return e.Required })
	var needed []application.Entry
	for _, e := range form.Entries {
		isNeeded := e.Value == "" && (e.Required || !marksRequired && form.Record == nil)
		isTitle := form.Record != nil && e.Value != "" && e.Value == form.Record.Title
		if isNeeded || isTitle || e.Type == "textarea" {
			needed = append(needed, e)
		}
	}
	return needed
}

// refuses reports whether form is still there, and has sent nothing.
func (p *tab) refuses(form *application.Form) bool {
	return !form.IsSent() && p.Index(form.Entries[0].Control) >= 0
}

// save presses what may save form, until the page tries to send it.
func (p *tab) save(form *application.Form) bool {
	const maxButtons, maxWaits = 2, 5
	field := form.Entries[0]
	form.Unsent = append(form.Unsent, p.Unsent...) // a page that saves as one types has no button
	var steps []screen.Step
	for _, button := range saveButtons(p.Controls, form.Controls, field.Control) {
		steps = append(steps, screen.Step{Press: button.ID})
	}
	if steps == nil {
		steps = []screen.Step{{Typed: []screen.Typing{{Field: field.ID, Text: field.Text}}, Enter: true}}
	}
	for i, step := range steps[:min(len(steps), maxButtons)] {
		if i > 0 && !p.refuses(form) || i == 0 && form.Record == nil && form.IsSent() {
			break
		}
		if button := p.First(func(c screen.Control) bool { return c.ID == step.Press }); button != nil {
			form.Button = button.Label
		}
		if !p.do(step) {
			return false
		}
		form.Unsent = slices.Concat(p.Unsent, form.Unsent)
	}
	// A page that has closed the form may be waiting, to let a person undo the change.
	for i := 0; i < maxWaits && !form.IsSent() && !p.refuses(form) && p.do(screen.Step{}); i++ {
		form.Unsent = append(form.Unsent, p.Unsent...)
	}
	return true
}

var (
	saveLabels      = words.NewList(`create add update submit ok done apply rename confirm 确定 确认 提交 確定 확인`, words.Save)
	plainSaveLabels = words.NewList(`create update`)
	saveIcons       = words.NewList(`save check done floppy`)
)

var saveAndClose = text.Pattern(`(?i)^save (&|and) close$`)

// saveButtons returns the buttons that may save the form that field is in, the likeliest
// first. own are the controls that came with that form.
func saveButtons(controls, own []screen.Control, field screen.Control) []screen.Control {
	at := max(slices.IndexFunc(controls, func(c screen.Control) bool { return c.ID == field.ID }), 0)
	// "Add" may as well add a row to the form, so the last such button comes first.
	after := slices.Clone(controls[at:])
	slices.Reverse(after)
	var found []screen.Control
	add := func(among []screen.Control, isWanted func(screen.Control) bool) {
		button := first(among, func(c screen.Control) bool { return !c.Disabled && isWanted(c) })
		if button != nil && !slices.ContainsFunc(found, func(c screen.Control) bool { return c.ID == button.ID }) {
			found = append(found, *button)
		}
	}
	isInForm := func(c screen.Control) bool { return c.Form == field.Form }
	// An editor that stays open may keep its record locked.
	add(controls, func(c screen.Control) bool { return c.IsPressed() && saveAndClose().MatchString(c.Label) })
	add(controls, func(c screen.Control) bool { return says(c, words.Save) && isInForm(c) })
	add(controls, func(c screen.Control) bool { // it may stand above the form
		cameWithIt := slices.ContainsFunc(own, func(other screen.Control) bool { return other.ID == c.ID })
		return cameWithIt && c.Kind == screen.Button && c.Row == 0 && words.Of(c.Label).Is(plainSaveLabels)
	})
	add(after, func(c screen.Control) bool { return says(c, saveLabels) && isInForm(c) })
	add(controls, func(c screen.Control) bool { return says(c, words.Save) })
	add(after, func(c screen.Control) bool { return says(c, saveLabels) })
	add(controls, func(c screen.Control) bool { return says(c, saveLabels) && !says(c, words.New) })
	add(controls, func(c screen.Control) bool { return hasIcon(c, saveIcons) && c.Row == 0 })
	add(after, func(c screen.Control) bool { return c.Type == "submit" && c.Form != 0 && isInForm(c) })
	return found
}

// isPicker reports whether c is a list to choose from that scripts draw.
func isPicker(c screen.Control) bool {
	return c.Type == "combobox" && c.Options == nil && !takesDate(c)
}

// pickEach chooses the first option in each of form's pickers that is wanted.
func (p *tab) pickEach(form *application.Form, isWanted func(screen.Control) bool) bool {
	const maxPicks = 5
	for _, c := range form.Controls {
		if isPicker(c) && !c.Disabled && c.Value == "" && isWanted(c) && len(form.Picks) < maxPicks && !p.pick(form, c) {
			return false
		}
	}
	return true
}

func (p *tab) pick(form *application.Form, picker screen.Control) bool {
	folded := p.Screen
	if !p.press(picker) {
		return false
	}
	p.tour.Found.ForForms = append(p.tour.Found.ForForms, p.Calls...)
	options := slices.DeleteFunc(p.added(folded), func(c screen.Control) bool { return !isOption(c) })
	if len(options) == 0 {
		return true
	}
	for _, option := range options {
		picker.Options = append(picker.Options, screen.Option{Label: option.Label})
	}
	form.Picks = append(form.Picks, application.Entry{Control: picker, Text: options[0].Label})
	return p.press(options[0])
}

var optionWords = words.NewList(`option`)

func isOption(c screen.Control) bool {
	isDrawnAsOne := c.Type == "option" || c.Kind == screen.Button && words.Of(c.Hints).Has(optionWords)
	onlyChooses := policy.ChangeWord(c.Label) == "" && !says(c, words.New)
	return isDrawnAsOne && c.Label != "" && !c.Disabled && onlyChooses
}

var (
	emailWords = words.NewList(`email e_mail`)
	urlWords   = words.NewList(`url`)
	slugWords  = words.NewList(`key slug`)
	dateWords  = words.NewList(`date datepicker datetime flatpickr`)
)

func takesDate(c screen.Control) bool {
	return c.Type == "date" || c.Type == "datetime-local" || c.Kind == screen.Field && words.Of(c.Hints).Has(dateWords)
}

// madeUp returns what to type into the nth field, or "" to leave it. Each text is
// unlike the others, so that it can be found in the request.
func madeUp(c screen.Control, n int, isNew bool) string {
	const firstNumber, firstYear = 7301, 2041
	word := "itda" + string(rune('a'+n/26%26)) + string(rune('a'+n%26)) + "x"
	lacksValue := c.Required && c.Value == ""
	switch {
	case c.Kind == screen.Choice && lacksValue:
		return otherOption(c)
	case !isFormField(c), c.IsPassword(), takesDate(c) && !lacksValue:
		return ""
	case c.Type == "datetime-local":
		return strconv.Itoa(firstYear+n) + "-03-17T12:00"
	case takesDate(c):
		return strconv.Itoa(firstYear+n) + "-03-17"
	case c.Type == "email" || words.Of(c.Name, c.Label).Has(emailWords):
		return word + "@example.com"
	case c.Type == "url" || words.Of(c.Name, c.Label).Has(urlWords) && !words.Of(c.Name, c.Label).Has(slugWords):
		return "https://example.com/" + word
	case isNew && !c.Required && words.Of(c.Label).Is(idWords): // the site makes one
		return ""
	case c.Type == "text" || c.Type == "textarea" || c.Type == "textbox" || c.Type == "div":
		if _, err := strconv.ParseFloat(c.Value, 64); err == nil || timeValue().MatchString(c.Value) {
			return "" // it may take only values like that
		}
		return word
	case lacksValue && (c.Type == "number" || c.Type == "spinbutton"):
		return strconv.Itoa(firstNumber + n)
	}
	return ""
}

// timeValue matches a date, a time of day or a duration.
var timeValue = text.Pattern(`^(\d{4}-\d\d-\d\d[T \d:.Z+-]*|\d\d?:\d\d[:\d]*|(\d+[wdhms] ?)+)$`)

var idWords = words.NewList(`id uuid`)
