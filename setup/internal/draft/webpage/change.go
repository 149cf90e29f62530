package webpage

import (
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// formErrors are where common frameworks say why a form was refused, in a page
// that they send with status 200.
const formErrors = "#errorExplanation, #error_explanation, .field_with_errors, .errorlist, .flash-error, " +
	"#error-page, form .alert-danger, form .error"

// change drafts an action that fetches the form at each call, and replaces only
// the fields that the caller gives. It holds no value of the page that it was
// drafted from.
func (a *formAction) change() *spec.Operation {
	page := a.formPage()
	edits := a.edits(page)
	if !a.drafter.isFirstChange(a.key(), edits) {
		return nil
	}
	ids := a.rowIDs(page)
	declared := &spec.Form{Selector: a.selector(ids), Button: a.buttonRef(ids)}
	if obstacle := a.obstacle(declared, page); obstacle == "" {
		a.fillIn(declared, page, ids)
	} else if a.holdsNothing(page) {
		a.declare(page, ids)
	} else {
		a.drafter.LeaveOut("the form that goes to "+a.target.WithIDs().Path(), obstacle)
		return nil
	}
	a.op.Effect = types.Write
	a.op.Evidence = "the form on " + page.Path() + " goes to " + a.op.Path
	a.op.Name = a.changeName(page, edits)
	a.op.Desc = a.changeDesc(page, edits)
	if len(a.source.tree.root().find(formErrors)) == 0 {
		a.op.Response = &spec.Response{FailsWhen: []spec.FailureRule{{Selector: formErrors}}}
	}
	return &a.op
}

// isFirstChange reports whether no earlier page had the form with this key. The
// form that edits a record is not the one that creates it, however alike they are.
func (d *drafter) isFirstChange(key string, edits bool) bool {
	if edits {
		key += "\nedits"
	}
	if d.changes[key] {
		return false
	}
	d.changes[key] = true
	return true
}

// obstacle says why the form cannot be fetched and sent as a browser would, or is "".
func (a *formAction) obstacle(declared *spec.Form, page route.Route) string {
	opening := policy.Request{
		Declared: types.Read,
		Route:    page.Path(),
		URL:      address.Origin(a.source.URL()) + withoutInputs(page).String(),
	}
	switch {
	case policy.Classify(opening).Effect != types.Read:
		return "opening its page again might change the site"
	case declared.Selector == "":
		return "nothing tells it from the page's other forms"
	}
	return ""
}

// holdsNothing reports whether the form has no value that a request made without
// looking at it could overwrite.
func (a *formAction) holdsNothing(page route.Route) bool {
	mayEdit := a.HasText() || a.overridesMethod() != "" || showsEditForm(page)
	return !mayEdit || !a.asksAnything()
}

func (a *formAction) fillIn(declared *spec.Form, page route.Route, ids []rowID) {
	a.placeIDs(page, ids)
	a.target.Segments = a.target.Segments[:a.firstUnfitSegment()]
	if len(a.target.Segments) == 0 {
		a.target.Segments = []route.Part{{}}
	}
	a.start()
	for _, id := range ids {
		a.addParam(id.input)
	}
	for _, p := range page.Inputs() {
		a.addParam(p.Input)
	}
	if marker := a.pageInput(); marker != nil && ids != nil && !a.taken[marker.Name] {
		page.Query = append(page.Query, route.Part{Key: marker.WireName(), Input: marker.Name})
		a.taken[marker.Name] = true
		a.op.Params = append(a.op.Params, spec.Input{
			Name: marker.Name, Type: spec.Int, Default: jsontree.Int(1), Desc: "the page of the list that shows the record",
		})
	}
	declared.Page = page.String()
	a.op.Form = declared
	a.send(a.fieldInputs())
}

// placeIDs puts inputs where the form's address has a record's ids.
func (a *formAction) placeIDs(page route.Route, ids []rowID) {
	if a.sent.Method == http.MethodGet {
		a.target.Query = nil // a browser replaces it
	}
	inputOf := map[string]string{}
	for _, p := range page.Inputs() {
		inputOf[p.Text()] = p.Input
	}
	for _, id := range ids {
		inputOf[id.value] = id.input
	}
	for _, parts := range [][]route.Part{a.target.Segments, a.target.Query} {
		for i, p := range slices.Backward(parts) {
			parts[i].Input = inputOf[p.Text()]
			delete(inputOf, p.Text())
		}
	}
	a.target = a.withoutVisit(a.target)
}

// firstUnfitSegment returns where the form's path starts to hold what a definition
// must not: a token, or an id from a recording. At each call the form itself says
// where it goes, so the action's path may end there.
func (a *formAction) firstUnfitSegment() int {
	for i, p := range a.target.Segments {
		mayBeKept := a.drafter.keepValues && route.IsNumber(p.Value)
		if p.Input == "" && a.target.IsIDAt(i) && !mayBeKept {
			return i
		}
	}
	return len(a.target.Segments)
}

func (a *formAction) addParam(name string) {
	if !a.taken[name] {
		a.taken[name] = true
		a.op.Params = append(a.op.Params, spec.Input{Name: name, Required: true})
	}
}

// pageInput returns the query's input that turns the pages of the form's list, or nil.
func (a *formAction) pageInput() *spec.Input {
	for _, r := range a.drafter.reads {
		paging := r.Pagination
		if r.source == a.source && paging != nil && paging.Style == spec.StylePage && paging.Send.Query != "" {
			return r.PageInput()
		}
	}
	return nil
}

// formPage returns the address of the form's page, with an input for each part
// that says which record it shows.
func (a *formAction) formPage() route.Route {
	page := a.source.route.Clone()
	if _, isPaged := page.Paged(); !isPaged {
		page = page.WithIDs()
	}
	// Of several numbers in a query, most choose a shop or a language.
	takesAll := !a.drafter.keepValues || a.HasText() || showsEditForm(page) || len(page.Query) == 1
	for i, p := range page.Query {
		isID := route.IsID(p.Value) && !route.ChoosesPage(p.Key) && !isListSetting(p.Key) && !isSecret(p)
		if p.Input == "" && (isID && takesAll || a.startsWith(p)) {
			page.Claim(&page.Query[i], p.Key)
		}
	}
	if named := namedRecord(page); named != nil && len(page.Inputs()) == 0 {
		page.Claim(named, "id")
	}
	if a.drafter.keepValues && a.isInFrame(page) {
		page = withoutInputs(page)
	}
	return a.withoutVisit(page)
}

// startsWith reports whether a part of the page's query is what one of the fields is filled in with.
func (a *formAction) startsWith(p route.Part) bool {
	return p.Value != "" && !isListSetting(p.Key) && !isSecret(p) && slices.ContainsFunc(a.Fields, func(field *form.Field) bool {
		return !field.Hidden && !field.HasChoices() && field.Text() == p.Value
	})
}

func isListSetting(key string) bool {
	return route.IsPageKey(key) || route.MayBeOffsetKey(key) || route.IsPageSizeKey(key) || route.IsSearchKey(key)
}

// withoutVisit returns r less the parts of its query that belong to one visit, and not to the form.
func (a *formAction) withoutVisit(r route.Route) route.Route {
	return r.Without(func(p route.Part) bool {
		isRouting := route.ChoosesPage(p.Key) && isWord(p.Value)
		mayBePersonal := !a.drafter.keepValues && !isRouting && p.Value != ""
		return p.Input == "" && (isSecret(p) || isListSetting(p.Key) || mayBePersonal)
	})
}

var isEditWord = text.Set(`edit change modify update`)

// showsEditForm reports whether an address says that it edits, as /7/edit and ?do=edit do.
func showsEditForm(page route.Route) bool {
	asksToEdit := func(p route.Part) bool { return route.IsRoutingKey(p.Key) && isEditWord(p.Value) }
	return editSegment(page) >= 0 || slices.ContainsFunc(page.Query, asksToEdit)
}

func editSegment(page route.Route) int {
	return slices.IndexFunc(page.Segments, func(p route.Part) bool { return isEditWord(strings.ToLower(p.Value)) })
}

// namedRecord returns the part of an edit form's address that names its record by
// a word, as in /pages/Welcome/edit and ?title=Welcome&action=edit, or nil.
func namedRecord(page route.Route) *route.Part {
	if !showsEditForm(page) {
		return nil
	}
	for i, p := range page.Query {
		if route.IsIDKey(p.Key) || p.Key == "title" || p.Key == "name" || p.Key == "slug" {
			return &page.Query[i]
		}
	}
	at := editSegment(page)
	if at < 2 {
		return nil
	}
	kind, name := page.Segments[at-2].Value, page.Segments[at-1].Value
	if (route.NamesMany(kind) && kind != "settings" || kind == "wiki") && !route.IsRouteWord(name) {
		return &page.Segments[at-1]
	}
	return nil
}

func withoutInputs(r route.Route) route.Route {
	r = r.Clone()
	for _, parts := range [][]route.Part{r.Segments, r.Query} {
		for i := range parts {
			parts[i].Input = ""
		}
	}
	return r
}

// edits reports whether the form changes a record that is there, and does not make one.
func (a *formAction) edits(page route.Route) bool {
	if method := a.overridesMethod(); method != "" {
		return method != http.MethodDelete
	}
	isOfOneRecord := len(page.Inputs()) > 0 || len(a.copies) > 1
	switch {
	case !isOfOneRecord || showsNewForm(page):
		return false
	case showsEditForm(page):
		return a.HasText() || a.isAbout(page)
	}
	addsToList := route.NamesMany(path.Base(a.sent.URL.Path)) // such as a comment, with its author filled in
	return a.HasText() && !addsToList && (a.isAbout(page) || len(a.copies) > 1)
}

// isInFrame reports whether the form is one that every page has, such as a mailing
// list's: a line to type, and nothing of the page's record.
func (a *formAction) isInFrame(page route.Route) bool {
	asked := slices.DeleteFunc(slices.Clone(a.Fields), func(field *form.Field) bool { return field.Hidden })
	return len(asked) == 1 && a.Has("text", "email") && !a.isAbout(page) && !showsEditForm(page) && a.overridesMethod() == ""
}

// isAbout reports whether the form names the record of its page, as a form in the site's frame does not.
func (a *formAction) isAbout(page route.Route) bool {
	sent := slices.Concat(a.target.Segments, a.target.Query)
	return slices.ContainsFunc(page.Inputs(), func(id route.Part) bool {
		isInAddress := slices.ContainsFunc(sent, func(p route.Part) bool { return p.Text() == id.Text() })
		return isInAddress || slices.ContainsFunc(a.Fields, func(field *form.Field) bool { return field.Text() == id.Text() })
	})
}

var isNewWord = text.Set(`new add create write compose copy reply`)

func showsNewForm(page route.Route) bool {
	return slices.ContainsFunc(slices.Concat(page.Segments, page.Query), func(p route.Part) bool {
		return p.Input == "" && isNewWord(text.Words(p.Value)...)
	})
}

// overridesMethod returns the method that a hidden field has the site take the form for, or "".
func (a *formAction) overridesMethod() string {
	if field := a.Field("_method"); field != nil {
		switch method := strings.ToUpper(field.Text()); method {
		case http.MethodPut, http.MethodPatch, http.MethodDelete:
			return method
		}
	}
	return ""
}
