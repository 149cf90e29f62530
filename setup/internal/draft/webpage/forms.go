package webpage

import (
	"cmp"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/form/formdata"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

// Limits of what one page gives.
const (
	maxFormActions = 40
	maxButtons     = 8 // of one form
)

// A formAction is a form and one of its buttons, on the way to being an action.
type formAction struct {
	*form.Form
	button  *form.Button // nil if the form has none
	sent    form.Target
	drafter *drafter
	source  *sourcePage
	parsed  *page.Page
	copies  []*formAction // itself, and those that a list has for its other records

	target route.Route
	op     spec.Operation
	taken  draft.InputNames
	needed map[string]string // the action's names for the inputs of the page's address
}

// forms returns the actions for the forms of s. A form that filters a page
// already drafted adds to that read instead.
func (d *drafter) forms(s *sourcePage) []spec.Operation {
	parsed, err := s.Page()
	if err != nil || s.tree == nil {
		return nil
	}
	var ops []spec.Operation
	actions := d.formActions(s, parsed)
	if len(actions) > maxFormActions {
		d.LeaveOut("some forms of "+s.route.Path(), fmt.Sprintf("a page gives %d at most", maxFormActions))
		actions = actions[:maxFormActions]
	}
	for _, a := range actions {
		if op := a.draft(); op != nil {
			ops = append(ops, *op)
		}
	}
	return ops
}

// formActions returns one action for each thing that the forms of s can do.
func (d *drafter) formActions(s *sourcePage, parsed *page.Page) []*formAction {
	var actions []*formAction
	firstOf := map[string]*formAction{}
	for _, f := range form.All(parsed) {
		for _, b := range usefulButtons(f) {
			a := &formAction{Form: f, button: b, sent: f.Target(b), drafter: d, source: s, parsed: parsed}
			if a.sent.URL == nil || !isOrdinary(a.sent.URL) {
				continue
			}
			a.target = s.parse(a.sent.URL)
			key := a.key()
			if firstOf[key] == nil {
				firstOf[key] = a
				actions = append(actions, a)
			}
			firstOf[key].copies = append(firstOf[key].copies, a)
		}
	}
	return actions
}

// usefulButtons returns the buttons of f that each do something of their own, the
// main one first. For a form without a button, that is one nil.
func usefulButtons(f *form.Form) []*form.Button {
	main := f.MainButton()
	if main == nil {
		return []*form.Button{nil}
	}
	var useful []*form.Button
	sends := map[string]int{} // how many buttons send it, by what they send less a record's id
	for _, b := range slices.Concat([]*form.Button{main}, f.Buttons) {
		if b.Kind == form.Cancel || b != main && (b.Kind == form.Preview || onlyLeadsElsewhere(b, main)) {
			continue
		}
		target := f.Target(b)
		sent := fmt.Sprint(target.Method, target.URL, b.Name, "=", withoutID(b.Value))
		isAnotherRow := route.IsID(b.Value) && sends[sent] == 1 && b != main
		if sends[sent] == 0 && len(sends) < maxButtons || isAnotherRow {
			useful = append(useful, b)
			sends[sent]++
		}
	}
	return useful
}

// afterSaving are the ends of labels such as "Save and add another".
var afterSaving = words.NewList(`*continue* *another* and_close and_new and_next and_return and_stay and_exit
	and_edit and_view and_follow and_go_back und_weiter* und_neu* und_schließen et_continuer y_continuar`)

// onlyLeadsElsewhere reports whether b does what main does, and then shows another page.
func onlyLeadsElsewhere(b, main *form.Button) bool {
	verb, _, _ := strings.Cut(main.Label, " ")
	startsAlike := verb != "" && strings.HasPrefix(b.Label, verb+" ")
	return b.Kind == form.Save && startsAlike && words.Of(b.Label, b.Name).Has(afterSaving)
}

func withoutID(value string) string {
	if route.IsID(value) {
		return ""
	}
	return value
}

// key is equal for the copies of a form, on one page or on several.
func (a *formAction) key() string {
	key := []string{a.sent.Method, a.target.WithIDs().Path(), a.intent()}
	if a.button != nil {
		key = append(key, a.button.Name, withoutID(a.button.Value), a.button.Label)
	}
	for _, field := range a.Fields {
		if !field.Hidden {
			key = append(key, field.Name)
		}
	}
	return strings.Join(key, "\n")
}

// intent returns what the form's hidden fields or its address ask of the site, as
// in "action=close", or "".
func (a *formAction) intent() string {
	for _, field := range a.Fields {
		if field.Type == "hidden" && isIntent(field.Name, field.Text()) {
			return field.Text()
		}
	}
	for _, p := range a.target.Query {
		if isIntent(p.Key, p.Value) && !a.isGET() {
			return p.Value
		}
	}
	return ""
}

func isIntent(name, value string) bool {
	return form.IsIntent(name) && value != "" && isWord(value) && !route.IsID(value)
}

var isSignOut = text.Set(`logout signout logoff logoutphp logoutdo`)

func (a *formAction) signsOut() bool {
	saysSo := a.button != nil && words.Of(a.button.Label).Has(words.SignOut)
	return saysSo || isSignOut(text.Fold(path.Base(a.sent.URL.Path)), text.Fold(a.intent()))
}

func (a *formAction) draft() *spec.Operation {
	d, s, to := a.drafter, a.source, a.sent.URL
	what := "the form that goes to " + a.target.WithIDs().Path()
	switch purpose := a.PurposeOf(a.button); {
	case purpose == form.SignIn:
		a.addSignIn()
	case s.isSignIn(): // nothing else on such a page is what the person came for
	case !address.SameOrigin(to, s.URL()):
		d.LeaveOut("a form", "it goes to another origin, "+address.Origin(to))
	case a.needsPassword():
		d.LeaveOut(what, "it asks for a password")
	case a.signsOut():
	case a.isGET() && route.NamesFile(to.Path):
		d.LeaveOut(what, "it exports a file")
	case purpose == form.Search:
		return a.named(a.search())
	case a.NeedsScript(), a.isGET() && a.SaysNowhere() && a.parsed.HasScripts(): // else it would only load its page again
	default:
		return a.named(a.change())
	}
	return nil
}

// needsPassword is false for the form of an account, in which a new password may be left out.
func (a *formAction) needsPassword() bool {
	isInView := func(field *form.Field) bool { return field.Type == "password" && !field.Unseen }
	return slices.ContainsFunc(a.Fields, isInView) && !a.HasText() || a.requiresPassword()
}

func (a *formAction) requiresPassword() bool {
	return slices.ContainsFunc(a.Fields, func(field *form.Field) bool { return field.Type == "password" && field.Required })
}

func (a *formAction) addSignIn() {
	user, password := a.Credentials()
	if password == nil || a.isGET() || !address.SameSite(a.sent.URL, a.source.URL()) {
		return
	}
	returnsTo := func(p route.Part) bool { return !route.ChoosesPage(p.Key) }
	login := &spec.Login{
		Path:     a.source.parse(a.source.URL()).Without(returnsTo).String(),
		User:     cmp.Or(user, &form.Field{}).Name,
		Password: password.Name,
	}
	a.drafter.AddAuth(spec.Auth{Name: "session", Kind: spec.AuthBrowser, Login: login})
}

func (a *formAction) isGET() bool { return a.sent.Method == http.MethodGet }

// start makes the action for a.target.
func (a *formAction) start() {
	a.op = a.drafter.operation(a.source, a.target, false)
	a.op.Method = a.sent.Method
	a.taken, a.needed = namesOf(&a.op), map[string]string{}
}

// send puts inputs where the form's method and encoding do.
func (a *formAction) send(inputs []spec.Input) {
	body := &spec.Body{Charset: a.sent.Charset}
	switch {
	case a.isGET():
		a.op.Query = append(a.op.Query, inputs...)
		if body.Charset == "" {
			body = nil
		}
	case a.sent.Encoding == formdata.Multipart:
		body.Multipart = &spec.Multipart{Fields: inputs, File: a.file()}
	default:
		body.Form = append([]spec.Input{}, inputs...)
	}
	a.op.Body = body
}

func (a *formAction) file() *spec.FilePart {
	var file *spec.FilePart
	for _, field := range a.Fields {
		switch {
		case field.Type != "file":
		case file == nil:
			alone := !a.Has("text", "textarea")
			file = &spec.FilePart{Name: field.Name, From: a.taken.Input("file").Name, Optional: !field.Required && !alone}
		default:
			a.drafter.LeaveOut("the file "+field.Name+" of "+a.op.Path, "an action sends one file")
		}
	}
	return file
}
