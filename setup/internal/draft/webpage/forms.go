package webpage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/htmlform"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const (
	maxForms    = 40
	maxControls = 100

	// formErrors are where common frameworks say why a form was refused, in a
	// page that they send with status 200.
	formErrors = "#errorExplanation, #error_explanation, .field_with_errors, .errorlist, .flash-error, #error-page, form .alert-danger, form .error"
)

// forms returns the actions for the forms of s. A form that filters a page
// already drafted adds to that read instead.
func (d *drafter) forms(s *sourcePage) []spec.Operation {
	var ops []spec.Operation
	seen := map[string]bool{}
	for _, f := range s.forms {
		if f.Action == nil || !isOrdinary(f.Action) {
			continue
		}
		form := &form{Form: f, drafter: d, source: s, target: route.Parse(f.Action, s.Charset()), node: s.tree.byHTML[f.Node]}
		if key := form.key(); !seen[key] && len(seen) < maxForms && form.node != nil {
			seen[key] = true
			if op := form.draft(); op != nil {
				ops = append(ops, *op)
			}
		}
	}
	return ops
}

// A form is a page's form on its way to being an action.
type form struct {
	*htmlform.Form
	drafter *drafter
	source  *sourcePage
	node    *node
	target  route.Route
	op      spec.Operation
	taken   draft.InputNames
	needed  map[string]string // the action's names for the inputs of the page's address
}

// key is equal for the copies of a form that a list has for each record.
func (f *form) key() string {
	key := f.Method + f.target.WithIDs().Path() + f.Submit.Label
	for _, c := range f.Controls {
		key += " " + c.Name
	}
	return key
}

func (f *form) hasControl(kinds ...string) bool {
	return slices.ContainsFunc(f.Controls, func(c htmlform.Control) bool { return slices.Contains(kinds, c.Type) })
}

func (f *form) draft() *spec.Operation {
	d, what := f.drafter, "the form that goes to "+f.target.WithIDs().Path()
	user, password, signsIn := f.SignIn()
	switch {
	case signsIn && address.SameSite(f.Action, f.source.URL()):
		d.AddAuth(spec.Auth{Name: "session", Kind: spec.AuthBrowser, Login: &spec.Login{Path: f.loginPath(), User: user, Password: password}})
	case f.source.isSignIn(): // nothing else on such a page is what the person came for
	case !address.SameOrigin(f.Action, f.source.URL()):
		d.LeaveOut("a form", "it goes to another origin, "+address.Origin(f.Action))
	case len(f.Controls) > maxControls:
		d.LeaveOut(what, "it has more than "+text.Count(maxControls, "field"))
	case f.hasControl("password"):
		d.LeaveOut(what, "it asks for a password")
	case isSignOut(fold(f.Action.Path[strings.LastIndex(f.Action.Path, "/")+1:])):
	case f.Method == "GET" && isFileName(f.Action.Path):
		d.LeaveOut(what, "it exports a file")
	case f.isSearch():
		return f.search()
	case f.Submit.Node == nil && !f.hasControl("text", "textarea", "email", "file"): // only a script sends it, who knows with what
	case f.Method == "POST" || f.hasControl("textarea"):
		return f.change()
	}
	return nil
}

var isIntentKey = text.Set(`act action cmd command do operation mode op`)

var isSignOut = text.Set(`logout signout logoff logoutphp logoutdo`)

func (f *form) loginPath() string {
	r := route.Parse(f.source.URL(), f.source.Charset())
	r.Query = slices.DeleteFunc(r.Query, func(p route.Part) bool { return !route.ChoosesPage(p.Key) }) // not the page to come back to
	return r.Without(isSecretConstant).String()
}

func (f *form) change() *spec.Operation {
	f.start(false)
	f.op.Effect = types.Write
	inputs := f.inputs()
	f.send(inputs)
	f.sendPageToken()
	f.op.Name = f.changeName()
	f.op.Desc = f.drafter.describe("Send the form", f.source)
	if label := text.Line(f.Submit.Label, 24); label != "" && f.drafter.keepValues && !isDismissal(fold(label)) {
		f.op.Desc = f.drafter.describe("Send the “"+label+"” form", f.source)
	}
	if len(f.source.tree.root().find(formErrors)) == 0 {
		f.op.Response = &spec.Response{FailsWhen: []spec.FailureRule{{Selector: formErrors}}}
	}
	return &f.op
}

// A dialog's first button is often one that does not say what the form does.
var isDismissal = text.Set(`cancel close no 취소 닫기`)

var isFormVerb = text.Set(`new write insert add create save submit post send proc process update ok action form do php`)

func (f *form) changeName() string {
	for _, c := range f.Controls {
		if c.Type == "hidden" && isIntentKey(fold(c.Name)) && isWord(c.Value()) && draft.ID(c.Value()) != "" {
			return c.Value() + " " + text.Singular(nounOf(f.target))
		}
	}
	if f.op.Method == "POST" && len(f.target.Segments) > 1 {
		last := f.target.Segments[len(f.target.Segments)-1].Value
		if w := text.Words(last); len(w) > 0 && !slices.ContainsFunc(w, func(word string) bool { return !isFormVerb(word) }) && last != "update" {
			return "post-" + text.Singular(cmp.Or(nounOf(route.Route{Segments: f.target.Segments[:len(f.target.Segments)-1], Query: f.target.Query}), "form"))
		}
	}
	return draft.NameOf(f.op.Method, f.op.Path, false)
}

// start settles the action's address. Where the page is one record, the form's
// ids are inputs too, so that the action works on the others.
func (f *form) start(isList bool) {
	if f.Method == "POST" && !isList || !f.drafter.keepValues {
		f.target = f.target.WithIDs()
		for _, own := range f.source.route.Inputs() {
			for i, p := range f.target.Segments {
				if p.Value == own.Value && p.Input == "" && len(f.target.Inputs()) == 0 {
					f.target.Segments[i].Input = own.Input
				}
			}
		}
	}
	f.op = f.drafter.operation(f.source, f.target, false)
	f.op.Method, f.op.Evidence = f.Method, "a form on "+f.source.route.Path()+" goes to "+f.op.Path
	f.taken, f.needed = namesOf(&f.op), map[string]string{}
}

// send puts inputs where the form's method and encoding do.
func (f *form) send(inputs []spec.Input) {
	body := &spec.Body{Charset: f.Charset}
	switch {
	case f.Method == "GET":
		f.op.Query = append(f.op.Query, inputs...)
		if f.Charset == "" {
			body = nil
		}
	case f.Multipart:
		body.Multipart = &spec.Multipart{Fields: inputs, File: f.file()}
	default:
		body.Form = append([]spec.Input{}, inputs...)
	}
	f.op.Body = body
}

func (f *form) file() *spec.FilePart {
	var file *spec.FilePart
	for _, c := range f.Controls {
		if c.Type == "file" && file == nil {
			alone := !f.hasControl("text", "textarea")
			file = &spec.FilePart{Name: c.Name, From: f.taken.Input("file").Name, Optional: !c.Required && !alone}
		} else if c.Type == "file" && c.Name != file.Name {
			f.drafter.LeaveOut("the file "+c.Name+" of "+f.op.Path, "an action sends one file")
		}
	}
	return file
}
