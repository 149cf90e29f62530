package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/draft"
	"github.com/itda-go/itda/setup/internal/htmlform"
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
func (d *drafter) forms(s *sheet) []spec.Operation {
	var ops []spec.Operation
	seen := map[string]bool{}
	for _, f := range s.forms {
		if f.Action == nil || !isOrdinary(f.Action) {
			continue
		}
		form := &form{Form: f, drafter: d, sheet: s, target: newRoute(f.Action, s.Charset()), node: s.tree.byHTML[f.Node]}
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
	sheet   *sheet
	node    *node
	target  route
	op      spec.Operation
	taken   draft.InputNames
	needed  map[string]string // the action's names for the inputs of the page's address
}

// key is equal for the copies of a form that a list has for each record.
func (f *form) key() string {
	key := f.Method + f.target.withIDs().path() + f.Submit.Label
	for _, c := range f.Controls {
		key += " " + c.Name
	}
	return key
}

func (f *form) hasControl(kinds ...string) bool {
	return slices.ContainsFunc(f.Controls, func(c htmlform.Control) bool { return slices.Contains(kinds, c.Type) })
}

func (f *form) draft() *spec.Operation {
	d, what := f.drafter, "the form that goes to "+f.target.withIDs().path()
	user, password, signsIn := f.SignIn()
	switch {
	case signsIn && address.SameSite(f.Action, f.sheet.URL()):
		d.AddAuth(spec.Auth{Name: "session", Kind: spec.AuthBrowser, Login: &spec.Login{Path: f.loginPath(), User: user, Password: password}})
	case !address.SameOrigin(f.Action, f.sheet.URL()):
		d.LeaveOut("a form", "it goes to another origin, "+address.Origin(f.Action))
	case len(f.Controls) > maxControls:
		d.LeaveOut(what, "it has more than "+text.Count(maxControls, "field"))
	case f.hasControl("password"):
		d.LeaveOut(what, "it asks for a password")
	case isSignOut(fold(f.Action.Path[strings.LastIndex(f.Action.Path, "/")+1:])):
	case f.isSearch():
		return f.search()
	case f.Submit.Node == nil && !f.hasControl("text", "textarea", "email", "file"): // only a script sends it, who knows with what
	case f.Method == "POST" || f.hasControl("textarea"):
		return f.change()
	}
	return nil
}

var isSignOut = words(`logout signout logoff logoutphp logoutdo`)

func (f *form) loginPath() string {
	r := newRoute(f.sheet.URL(), f.sheet.Charset())
	r.query = slices.DeleteFunc(r.query, func(p part) bool { return !isRoutingKey(fold(p.key)) }) // not the page to come back to
	return r.String()
}

var isSearchWord = words(`search find filter query 검색 検索 搜索`)

// isSearch reports whether f only asks: it is a GET, or a POST that calls itself
// a search, as older boards' do.
func (f *form) isSearch() bool {
	if f.hasControl("textarea", "file") || !slices.ContainsFunc(f.Controls, func(c htmlform.Control) bool { return c.Type != "hidden" && c.Type != "submit" }) {
		return false
	}
	said := text.Words(f.Submit.Label)
	if f.Submit.Label == "" {
		said = append(f.node.words(), text.Words(f.node.attr("name")+" "+f.node.attr("role"))...)
	}
	return f.Method == "GET" || isSearchWord(said...) && draft.SaysRead("search-"+draft.ID(strings.Join(said, " ")))
}

func (f *form) search() *spec.Operation {
	d, s := f.drafter, f.sheet
	if f.Method == "GET" {
		f.target.query = nil // a browser replaces it
	}
	results := f.results()
	f.start(results != nil)
	f.op.Effect, f.op.Name = types.Read, searchName(cmp.Or(f.target.noun(), "site"))
	f.op.Desc = d.describe("Search with the form", s)
	inputs := f.inputs()
	if results != nil && f.extend(results, inputs) {
		return nil
	}
	if i := slices.IndexFunc(inputs, func(in spec.Input) bool { return isSearchKey(fold(in.Name)) }); i >= 0 && inputs[i].Preset() == nil {
		inputs[i].Required = true
	}
	if f.send(inputs); results != nil {
		f.op.Response, f.op.Model = results.Response, results.Model
		if page := results.PageInput(); page != nil && f.Method == "GET" && results.Pagination.Send.Query != "" && !f.taken[page.Name] {
			f.op.Query, f.op.Pagination = append(f.op.Query, *page), results.Pagination
		}
		return &f.op
	}
	// The page of results was not seen, so all that is sure is that it has text and links.
	fields, region := s.textFields()
	f.op.Response = &spec.Response{Format: spec.FormatHTML, RequiredHTMLFields: []spec.HTMLCheck{{Selector: region}}, HTML: &spec.HTML{
		Items: region + " a[href]", Page: fields, Fields: []spec.HTMLField{{Name: "text"}, {Name: "link", Attribute: "href", AbsoluteURL: true}},
	}}
	d.Notef("The form at %s is read as text and links; give the address of a page of its results as well, to get records.", f.op.Path)
	return &f.op
}

func searchName(noun string) string {
	if isSearchWord(noun) {
		return "search"
	}
	return "search-" + noun
}

// results returns the read of the list that f leads to, if it was among the pages.
func (f *form) results() *read {
	for _, r := range f.drafter.reads {
		_, same := route{segments: r.route.segments}.match(f.target)
		if same && len(r.route.inputs()) == 0 && (r.sheet.list != nil || r.sheet.embedded != nil) && !slices.ContainsFunc(f.Controls, func(c htmlform.Control) bool {
			ours := r.route.get(c.Name)
			return c.Type == "hidden" && isRoutingKey(fold(c.Name)) && ours != nil && ours.value != c.Value()
		}) {
			return r
		}
	}
	return nil
}

// extend makes f's inputs optional ones of r, if f is r's own request with more
// to say.
func (f *form) extend(r *read, inputs []spec.Input) bool {
	needsMore := slices.ContainsFunc(inputs, func(in spec.Input) bool { return in.Const != nil && r.route.get(in.WireName()) == nil })
	if f.Method != "GET" || needsMore || r.Pagination != nil && r.Pagination.Send.Params != "" {
		return false
	}
	for _, in := range inputs {
		_, known := r.Input(in.WireName())
		switch {
		case known == nil:
			r.offer([]spec.Input{in})
			if _, added := r.Input(in.WireName()); added != nil && in.Enum != nil && isScopeWord(text.Words(in.WireName())...) {
				added.Default = in.Default
			}
		case in.Const == nil && known != r.PageInput(): // the form lets a person change what the address fixed
			known.Default, known.Const, known.Desc = known.Preset(), nil, in.Desc
			if known.Default == nil || slices.Contains(in.Enum, known.Default) {
				known.Enum = in.Enum
			}
		}
	}
	if f.Charset != "" {
		r.Body = &spec.Body{Charset: f.Charset}
	}
	if h := r.Response.HTML; h != nil && len(r.sheet.tree.root().find(emptyMarks)) == 0 {
		h.Empty = emptyMarks
	}
	return true
}

// emptyMarks are how pages often say that nothing was found.
const emptyMarks = ".nodata, .no-data, .no-result, .no-results, .empty-list"

// isScopeWord knows the names of a search's choice of where to look, without
// which older boards do not search.
var isScopeWord = words(`search sfl field scope target condition cnd`)

func (f *form) change() *spec.Operation {
	f.start(false)
	f.op.Effect = types.Write
	inputs := f.inputs()
	f.send(inputs)
	f.op.Name = f.changeName()
	f.op.Desc = f.drafter.describe("Send the form", f.sheet)
	if label := text.Line(f.Submit.Label, 24); label != "" && f.drafter.keepValues {
		f.op.Desc = f.drafter.describe(`Send the "`+label+`" form`, f.sheet)
	}
	if len(f.sheet.tree.root().find(formErrors)) == 0 {
		f.op.Response = &spec.Response{FailsWhen: []spec.FailureRule{{Selector: formErrors}}}
	}
	return &f.op
}

var isFormVerb = words(`new write insert add create save submit post send proc process update ok action form do php`)

func (f *form) changeName() string {
	if f.op.Method == "POST" && len(f.target.segments) > 1 {
		last := f.target.segments[len(f.target.segments)-1].value
		if w := text.Words(last); len(w) > 0 && !slices.ContainsFunc(w, func(word string) bool { return !isFormVerb(word) }) && last != "update" {
			return "post-" + draft.Singular(cmp.Or(route{segments: f.target.segments[:len(f.target.segments)-1], query: f.target.query}.noun(), "form"))
		}
	}
	return draft.NameOf(f.op.Method, f.op.Path, false)
}

// start settles the action's address. Where the page is one record, the form's
// ids are inputs too, so that the action works on the others.
func (f *form) start(isList bool) {
	if !isList && f.Method == "POST" {
		f.target = f.target.withIDs()
		for _, own := range f.sheet.route.inputs() {
			for i, p := range f.target.segments {
				if p.value == own.value && p.input == "" && len(f.target.inputs()) == 0 {
					f.target.segments[i].input = own.input
				}
			}
		}
	}
	f.op = f.drafter.operation(f.sheet, f.target, false)
	f.op.Method, f.op.Evidence = f.Method, "a form on "+f.sheet.route.path()+" goes to "+f.op.Path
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
