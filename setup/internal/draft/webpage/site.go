package webpage

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// maxSiteActions is about how many actions exploring gives. An agent chooses
// badly among more, and open-page reaches the rest.
const maxSiteActions = 28

// A Site is what exploring found.
type Site struct {
	Given []*Page // that it started from
	Entry Entry
	// IsDrawn says that scripts have filled the lists of Given, so that no read of a page gives them.
	IsDrawn bool

	Kinds    []*Kind // the most useful first
	Searches []SearchSample
	Others   []*Page // all else that was opened; only forms that declare a tool are drafted
}

// An Entry is how exploring came to its first page.
type Entry int

// The entries. If no kind of record is found, each is drafted as a chosen page is.
const (
	Chosen  Entry = iota // the person asked for it: its list matters most, and it is read in any case
	Front                // the person gave it as the way in, so only its forms are drafted
	Landing              // a sign-in led to it, so nothing of it is
)

// A Kind is one kind of record, and the pages that show how to work with it.
// All but its names and List may be missing.
type Kind struct {
	One, Many string // as in get-asset and list-assets
	// IDKey, if set, is what a list that scripts fill calls the id in its records' addresses.
	IDKey string

	List       *Page
	SecondPage *Page
	// PageMarker is the part of the query that gave SecondPage, if no link leads there.
	PageMarker route.Part
	// View is what the site calls List, if that has only some of the records.
	View string
	// IsPart says that the site has records which List lacks.
	IsPart bool
	// DrawsList and DrawsRecords say that those pages have placeholders until their scripts have run.
	DrawsList, DrawsRecords bool
	// HasUnread says that List shows some records as unread.
	HasUnread bool
	// SearchPage has the form that leads to List, if List lacks it.
	SearchPage *Page
	// IgnoresSearch says that the site answered the list's search with the whole list.
	IgnoresSearch bool
	// SearchButton, if set, is the button without which the site ignores that search.
	SearchButton route.Part
	// SearchKey, if set, searches the list, though no form says so.
	SearchKey string
	// PostsAsQuery names the words' field of a search by POST that works by GET too.
	PostsAsQuery string
	Filters      []Filter
	// Section, if set, lists some of the records, at an address that List cannot be narrowed to.
	Section *Section
	// Views are further lists of some of the records, which the menu names.
	Views []View
	// IsSticky says that the site remembers the last search, and applies it to List again.
	IsSticky bool
	// Blanks clear a filter that the site remembers from other pages.
	Blanks []route.Part
	// Scopes are the records of other kinds that List lies within.
	Scopes []Scope

	Records []Sample
	// OpensByEdit says that the records are read from their Edit forms, whose
	// addresses have other ids than their own pages have.
	OpensByEdit bool
	// AreFolders says that the records only hold those of another kind, and have nothing to read.
	AreFolders bool

	New, Edit *FoundForm
}

// A Sample is the page of one record.
type Sample struct {
	*Page
	Record
}

// ShowsTitle reports whether the page has its record's title, which one that scripts fill lacks.
func (s Sample) ShowsTitle() bool {
	return s.source.tree != nil && s.Title != "" && strings.Contains(page.Text(s.source.page.Root), s.Title)
}

// A FoundForm is a form that creates or edits a record.
type FoundForm struct {
	*form.Form
	Page *Page
	// Record is the one that it edits or, where records are made by editing a new name, makes.
	Record Record
	// Link, if set, leads to it from the record's page, and by an id of its own.
	Link *page.Evidence
	// Choice, if set, was asked on the way to it.
	Choice *Choice
	// Plain, if set, is the form as it comes. It is whole only as scripts have drawn it, on Page.
	Plain *form.Form
	// Sending, if set, says that a script sends it.
	Sending *Sending
}

// IsDrawn reports whether f is as its page's scripts have left it.
func (f *FoundForm) IsDrawn() bool { return f.Page.IsDrawn }

// A Sending is what a script has tried to send for a form.
type Sending struct {
	Button string // the label of what was pressed
	Method string
	URL    *url.URL
}

// A Choice is what a site asks before it shows a New form, such as the product of a bug.
type Choice struct {
	Scope           // the answer that led to the form
	offers []string // all answers, as a description lists them
}

// Offer adds an answer.
func (c *Choice) Offer(value, label string) {
	if label != "" && text.Fold(label) != text.Fold(value) {
		value += " (" + label + ")"
	}
	if !slices.Contains(c.offers, value) {
		c.offers = append(c.offers, value)
	}
}

// A Scope is a record that others lie within, as issues do in a project.
type Scope struct {
	Name  string // of its kind, and of the input that chooses it
	Key   string // of the query; "" if it is in the path
	Value string
}

func (s Scope) input() string { return strings.ReplaceAll(s.Name, "-", "_") }

func (s Scope) desc() string { return "the " + spoken(s.Name) + " that it is in, such as " + s.Value }

// Claim returns r with an input for each part that names one of scopes.
func Claim(r route.Route, scopes []Scope) route.Route {
	r = r.Clone()
	for _, scope := range scopes {
		if p := r.Find(scope.Key, scope.Value); p != nil {
			r.Claim(p, scope.input())
		}
	}
	return r
}

// DraftSite drafts the actions for each kind of record of a site, in the site's
// own nouns, and for the pages that exploring started from.
func DraftSite(site *Site, opts draft.Options) (*draft.Draft, error) {
	d, err := newDrafter(site.Given[0].source, opts, true)
	if err != nil {
		return nil, err
	}
	kinds := d.readKinds(site.Kinds)
	if site.IsDrawn {
		for _, k := range kinds {
			k.addWithoutList()
		}
		return d.Draft, nil
	}
	var given []*sourcePage
	for _, p := range site.Given {
		s := d.readGiven(p, site, kinds)
		if site.Entry != Landing || len(kinds) == 0 {
			given = append(given, s)
		}
	}
	for _, sample := range site.Searches {
		d.learnSearch(sample)
	}
	d.readRecords()
	for _, k := range kinds {
		k.draftForms()
	}
	others := d.otherActions(given)
	if site.Entry == Front && len(kinds) > 0 {
		for i := range others {
			others[i] = slices.DeleteFunc(others[i], onlySetsView)
		}
	}
	for _, k := range kinds {
		k.add()
		for i := range others {
			others[i] = slices.DeleteFunc(others[i], k.onlyLeadsToNew)
			if site.Entry == Front {
				others[i] = slices.DeleteFunc(others[i], k.isShortcut)
			}
		}
	}
	d.addAll(given, others)
	for _, p := range slices.Concat(site.Given, site.Others) {
		for _, op := range d.declaredTools(p.source) {
			d.add(p.source, op)
		}
	}
	return d.Draft, nil
}

// onlySetsView reports whether op is a front page's form by GET that is no search.
// Those choose a page size or a language, or jump to another page.
func onlySetsView(op spec.Operation) bool {
	return op.Form != nil && op.Method == http.MethodGet && strings.HasPrefix(op.Name, "send-")
}

// onlyLeadsToNew reports whether op is a bare button that shows k's New form.
func (k *kindDrafter) onlyLeadsToNew(op spec.Operation) bool {
	if k.New == nil || op.Form == nil || len(op.CallerInputs()) > 0 {
		return false
	}
	return op.Path == k.New.Page.URL().RequestURI() && op.Path != k.List.URL().EscapedPath()
}

// isShortcut reports whether op is a dashboard's quick form for a record of k, or
// one in its rows. k's own forms ask for all that it does.
func (k *kindDrafter) isShortcut(op spec.Operation) bool {
	const minShared = 3
	asked := bodyNames(&op)
	isInRows := op.Form != nil && strings.Contains(op.Form.Selector, "{id}")
	if len(asked) < minShared && (!isInRows || asked == nil) {
		return false
	}
	return slices.ContainsFunc(k.others, func(own formResult) bool {
		names := bodyNames(&own.Operation)
		return all(asked, func(name string) bool { return slices.Contains(names, name) })
	})
}

// bodyNames returns what the site calls the fields that op takes.
func bodyNames(op *spec.Operation) []string {
	var names []string
	for place, in := range op.Inputs() {
		if place.Section() == "body" && in.Const == nil {
			names = append(names, in.WireName())
		}
	}
	return names
}

// readKinds drafts the reads of as many kinds as there is room for.
func (d *drafter) readKinds(found []*Kind) []*kindDrafter {
	var kinds []*kindDrafter
	var leftOut []string
	room := maxSiteActions
	for _, kind := range found {
		if kind.actions() > room {
			leftOut = append(leftOut, kind.Many)
		} else if k := d.readKind(kind); k != nil {
			kinds, room = append(kinds, k), room-kind.actions()
		}
	}
	if leftOut != nil {
		d.LeaveOut(strings.Join(leftOut, ", "), fmt.Sprintf("exploring gives about %d actions; to add more, %s",
			maxSiteActions, remedy.Extend(d.Spec.Site.Name, "")))
	}
	return kinds
}

func (k *Kind) actions() int {
	return len(k.Views) + int(1+oneIf(k.Section != nil)+oneIf(k.Records != nil)+oneIf(k.New != nil)+oneIf(k.Edit != nil))
}

// readGiven drafts the read of a page that exploring started from, unless a
// kind has it. It returns the source to draft the page's forms from.
func (d *drafter) readGiven(p *Page, site *Site, kinds []*kindDrafter) *sourcePage {
	d.noteOrigin(p.source)
	if i := slices.IndexFunc(kinds, func(k *kindDrafter) bool { return k.List == p }); i >= 0 {
		return kinds[i].list.source
	}
	isData := p.source.tree == nil || p.source.embedded != nil
	if isData || site.Entry == Chosen || len(kinds) == 0 {
		d.readPage(p.source)
	}
	return p.source
}

// declaredTools drafts the forms of s that offer themselves to agents.
func (d *drafter) declaredTools(s *sourcePage) []spec.Operation {
	if !slices.ContainsFunc(s.forms, declaresTool) {
		return nil
	}
	var ops []spec.Operation
	for _, a := range d.formActions(s, s.page) {
		if !a.isDeclaredTool() || a.deletes() {
			continue
		}
		if op := a.draft(); op != nil {
			ops = append(ops, *op)
		}
	}
	return ops
}
