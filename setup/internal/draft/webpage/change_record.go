package webpage

import (
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/text"
)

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
		isID := route.IsID(p.Value) && !route.ChoosesPage(p.Key) && !isListPlace(p.Key) && !isSecret(p)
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
	if p.Value == "" || isListPlace(p.Key) || isSecret(p) {
		return false
	}
	return slices.ContainsFunc(a.Fields, func(field *form.Field) bool {
		return !field.Hidden && !field.HasChoices() && field.Text() == p.Value
	})
}

func isListPlace(key string) bool {
	return route.IsPageKey(key) || route.MayBeOffsetKey(key) || route.IsPageSizeKey(key) || route.IsSearchKey(key)
}

// withoutVisit returns r less the parts of its query that belong to one visit, and not to the form.
func (a *formAction) withoutVisit(r route.Route) route.Route {
	return r.Without(func(p route.Part) bool {
		isRouting := p.ChoosesPage() && isWord(p.Value)
		mayBePersonal := !a.drafter.keepValues && !isRouting && p.Value != ""
		isSignedReturn := isReturn(p) && strings.Contains(p.Value, "?") // it may carry a time or a signature
		return p.Input == "" && (isSecret(p) || isSignedReturn || isListPlace(p.Key) && !isRouting || mayBePersonal)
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
	if method := a.MethodOverride(); method != "" {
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
	return len(asked) == 1 && a.Has("text", "email") && !a.isAbout(page) && !showsEditForm(page) && a.MethodOverride() == ""
}

// isAbout reports whether the form names the record of its page, as a form in the site's frame does not.
func (a *formAction) isAbout(page route.Route) bool {
	sent := a.target.Parts()
	return slices.ContainsFunc(page.Inputs(), func(id route.Part) bool {
		isInAddress := slices.ContainsFunc(sent, func(p route.Part) bool { return p.Text() == id.Text() })
		isInField := slices.ContainsFunc(a.Fields, func(field *form.Field) bool { return field.Text() == id.Text() })
		return isInAddress || isInField
	})
}

var isNewWord = text.Set(`new add create write compose copy reply`)

func showsNewForm(page route.Route) bool {
	return slices.ContainsFunc(page.Parts(), func(p route.Part) bool {
		return p.Input == "" && isNewWord(text.Words(p.Value)...)
	})
}
