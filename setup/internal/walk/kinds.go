package walk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/page"
)

// A list is a page that lists records.
type list struct {
	page    *webpage.Page
	listing *webpage.Listing
	route   route.Route
	label   string // of the link that led to it
	depth   int
	// searchPage has the form that led to it, if no link did.
	searchPage *webpage.Page

	hasForms         bool
	isAdministration bool
	isOnePath        bool // the site routes all by its query, so the path names nothing
	isPinned         bool // the person asked for this very page
	hasPreview       bool // another page shows its first records, and searches it
}

// A kind is one kind of record: all lists whose records have one shape of address.
type kind struct {
	*list         // the best of lists
	lists []*list // all of them
	found webpage.Kind

	identity string
	studied  *list // the list that it was last studied by
	search   *webpage.SearchSample
	newLabel string // of the link to its New form
	newType  string // that the likeliest such link asks for, if it does
	sampled  string // the address of the records that were opened
	// editsByScript says that its Edit link has led to a page without a form.
	editsByScript bool
	// isMenu says that its records are themselves lists of other kinds, as on a start page.
	isMenu bool
	// isNarrowable says that more in the query of a list of it has given the same kind again.
	isNarrowable bool
}

// isOnFirstPage reports whether the page that the walk started from lists some of k's records.
func (k *kind) isOnFirstPage() bool { return k.lists[0].depth == 0 && k.lists[0].label == "" }

// noteList files the list of p under its kind, and reports whether that gave the
// walk a new kind or a better list of one.
func (w *Walk) noteList(p *webpage.Page, from *lead) bool {
	listing := p.Listing()
	if listing == nil || w.isReport(p, listing) || w.isFrame(p) {
		return false
	}
	if links := listing.Records; links != nil && (areMenuEntries(links) || !isPage(p.Route(links.Links[0].URL))) {
		return false
	}
	l := w.newList(p, from)
	identity := w.identityOf(l)
	i := slices.IndexFunc(w.kinds, func(k *kind) bool {
		return k.identity == identity || k.sharesRecordsWith(l) && !w.areOtherPages(k.route, l.route)
	})
	if i < 0 {
		w.kinds = append(w.kinds, &kind{list: l, lists: []*list{l}, identity: identity})
		return true
	}
	k := w.kinds[i]
	if slices.ContainsFunc(k.lists, func(known *list) bool { return known.page == p }) {
		return false
	}
	narrows := k.narrowedBy(l.route) != nil
	k.isNarrowable = k.isNarrowable || narrows
	k.lists = append(k.lists, l)
	mayHaveAll := (!narrows || k.isWidenedBy(l)) && (!k.hasPreview || l.listing.HasPager)
	if l.fitness() > k.fitness() && mayHaveAll && !k.outnumbers(l) || l.outnumbers(k.list) || k.isMenu {
		k.list, k.isMenu = l, false
	}
	return k.list == l
}

func (w *Walk) newList(p *webpage.Page, from *lead) *list {
	listing := p.Listing()
	l := &list{page: p, listing: listing, route: p.Route(p.URL())}
	l.label, l.depth, l.searchPage = from.label, from.depth, from.searchPage
	isChosen := p == w.site.Given[0] && w.site.Entry == webpage.Chosen
	l.isPinned = isChosen && (listing.Records != nil || !listing.IsFaint)
	isRouted := slices.ContainsFunc(l.route.Query, route.Part.ChoosesPage)
	isWikiIndex := listing.Records != nil && l.route.Get(listing.Records.Route.ID().Key) != nil
	l.isOnePath = (isRouted || isWikiIndex) && isOnePath(p)
	l.isAdministration = w.isAdministration(l.route)
	l.hasForms = listing.Edits != nil || len(newLinks(l, []*webpage.Page{p}, minNewFit)) > 0
	return l
}

// hasListOn reports whether p has records or a table of some kind.
func (w *Walk) hasListOn(p *webpage.Page) bool {
	isIt := func(l *list) bool { return l.page == p && (l.listing.Records != nil || l.listing.Columns != "") }
	return slices.ContainsFunc(w.kinds, func(k *kind) bool { return slices.ContainsFunc(k.lists, isIt) })
}

// isFrame reports whether the list of p is one that other pages show too, such as a panel of settings.
func (w *Walk) isFrame(p *webpage.Page) bool {
	listing := p.Listing()
	return listing.Records == nil && slices.ContainsFunc(w.opened, func(other *webpage.Page) bool {
		showsIt := other.Listing() != nil && other.Listing().Fingerprint == listing.Fingerprint
		return showsIt && listing.Columns == "" && other.Signature() != p.Signature()
	})
}

// areMenuEntries reports whether links lead to the parts of a site, as /files and
// /users.php do. The name of a record at the root is a number, several words or a code of one length.
func areMenuEntries(links *webpage.RecordLinks) bool {
	id := links.Route.ID()
	isAtRoot := strings.Trim(links.Route.String(), "/") == "{id}"+id.Suffix || id.ChoosesPage()
	words, lengths := 0, map[int]bool{}
	for _, link := range links.Links {
		isOwnName := strings.HasPrefix(link.Title+" ", link.ID+" ") // a tile may say more after it
		words += when(!route.IsID(link.ID) && !strings.Contains(link.ID, "-") && !isOwnName, 1)
		lengths[len(link.ID)] = true
	}
	areCodes := len(lengths) == 1 && len(links.Links) >= 2*minAlike
	return route.IsProgram(id) || isAtRoot && 2*words > len(links.Links) && !areCodes
}

// isOnePath reports whether most of the menu of p leads to its own path.
func isOnePath(p *webpage.Page) bool {
	balance := 0
	for _, link := range p.Links() {
		if link.Role == page.Menu {
			balance += when(link.URL.Path == p.URL().Path, 2) - 1
		}
	}
	return balance > 0
}

// isReport reports whether the rows of a list only lead to views of a known
// list, as those of a report or a tag cloud do.
func (w *Walk) isReport(p *webpage.Page, listing *webpage.Listing) bool {
	isLongTable := listing.HasPager && listing.Columns != ""
	return listing.Edits == nil && !isLongTable && w.leadsToViews(p, listing)
}

func (w *Walk) leadsToViews(p *webpage.Page, listing *webpage.Listing) bool {
	return listing.Records != nil && w.narrowsKnownList(p.Route(listing.Records.Links[0].URL))
}

func (w *Walk) narrowsKnownList(r route.Route) bool {
	return slices.ContainsFunc(w.kinds, func(k *kind) bool {
		hasOwnPath := k.listing.Records != nil && k.listing.Records.Route.Path() != k.route.Path() && k.route.Path() != "/"
		return (k.isNarrowable || hasOwnPath) && len(k.narrowedBy(r)) > 0
	})
}

// replacesValue reports whether r has another value for a key that a known list
// shares with its records, as ?type=group has for ?type=user.
func (w *Walk) replacesValue(r route.Route) bool {
	return slices.ContainsFunc(w.kinds, func(k *kind) bool {
		return k.listing.Records != nil && slices.ContainsFunc(k.narrowedBy(r), func(p route.Part) bool {
			ours := k.listing.Records.Route.Get(p.Key)
			return ours != nil && ours.Input == "" && ours.Value != p.Value
		})
	})
}

// minAlike is how long two lists must be for their ends not to be the same by chance.
const minAlike = 3

// sharesRecordsWith reports whether l's records are among k's, or k's among l's,
// as one project's issues are among those of all.
func (k *kind) sharesRecordsWith(l *list) bool {
	theirs := l.listing.Records
	isAtOnePath := l.route.Path() == k.route.Path()
	if isAtOnePath && l.listing.Count >= minAlike && l.listing.Fingerprint == k.listing.Fingerprint {
		return true
	}
	isSameTable := l.listing.Columns != "" && l.listing.Columns == k.listing.Columns
	if isSameTable && (k.listing.Records == nil || theirs == nil) && k.narrowedBy(l.route) != nil {
		return true
	}
	isAmong := func(some, all *webpage.RecordLinks) bool {
		own, fits := all.Route.Match(l.page.Route(some.Links[0].URL))
		return fits && own.ID().Text() == some.Links[0].ID
	}
	return theirs != nil && slices.ContainsFunc(k.lists, func(known *list) bool {
		ours := known.listing.Records
		if ours == nil {
			return false
		}
		hasParents := len(ours.Route.Inputs())+len(theirs.Route.Inputs()) > 2
		isWithin := len(ours.Route.Query) > 0 && len(theirs.Route.Query) > 0 // one may carry its list's filter
		return (hasParents || isWithin) && (isAmong(ours, theirs) || isAmong(theirs, ours)) || ours.Overlaps(theirs)
	})
}

// identityOf is equal for the lists of one kind.
func (w *Walk) identityOf(l *list) string {
	if l.listing.Records == nil {
		return cmp.Or(l.listing.Columns, shapeOf(l.route))
	}
	records := l.listing.Records.Route
	return shapeOf(webpage.Claim(records, w.scopesOf(records, nil)))
}

// nextKind returns the kind that is most worth studying, or nil.
func (w *Walk) nextKind() *kind {
	var best *kind
	for _, k := range w.kinds {
		isDue := k.studied != k.list && k.worth() >= minKindWorth && !w.isReport(k.page, k.listing)
		if isDue && (best == nil || k.worth() > best.worth()) {
			best = k
		}
	}
	return best
}

// kindOfRecord returns the sampled kind that has a record at r, or nil.
func (w *Walk) kindOfRecord(r route.Route) *kind {
	for _, k := range w.kinds {
		if k.sampled == "" || k.isMenu || k.listing.Records == nil {
			continue
		}
		records := k.listing.Records.Route
		own, fits := records.Match(r)
		isAsLong := len(r.Query) <= len(records.Query)
		if fits && isAsLong && (route.IsID(own.ID().Value) || k.hasRecord(own.ID().Text())) {
			return k
		}
	}
	return nil
}

// recordsHaveLists reports whether a sampled record's page has a table, as a database's has.
func (k *kind) recordsHaveLists() bool {
	return slices.ContainsFunc(k.found.Records, func(record webpage.Sample) bool {
		return record.Listing() != nil && record.Listing().Columns != ""
	})
}

func (l *list) hasRecord(id string) bool {
	return slices.ContainsFunc(l.listing.Records.Links, func(link webpage.RecordLink) bool { return link.ID == id })
}

// finishKinds gives the site the kinds that are worth actions, named, the best first.
func (w *Walk) finishKinds() {
	kinds := slices.DeleteFunc(slices.Clone(w.kinds), func(k *kind) bool {
		isReport := w.isReport(k.page, k.listing) && !k.found.AreFolders
		return k.isMenu || k.worth() < minKindWorth || isReport || w.isFrame(k.page)
	})
	slices.SortStableFunc(kinds, func(a, b *kind) int { return b.finalWorth() - a.finalWorth() })
	var finished []*webpage.Kind
	taken := map[string]bool{}
	for _, k := range kinds {
		isCrowdedOut := finished != nil && k.finalWorth() < minFurtherKindWorth+crowdingCost*(len(finished)-1)
		if isCrowdedOut && !k.found.AreFolders {
			continue
		}
		if k.isAdministration && k.listing.Count < minAdministered && finished != nil && !kinds[0].isAdministration {
			continue
		}
		found := &k.found
		found.IsPart = k.lacksRecords()
		found.HasUnread = k.listing.Records != nil && slices.ContainsFunc(k.listing.Records.Links, k.isUnread)
		filters, overridden := w.filtersOf(k, found.IsPart)
		found.List, found.Scopes, found.Filters = k.page, w.scopesOf(k.route, k), filters
		found.SearchPage = w.searchPageOf(k)
		found.View, found.Views = k.view(), k.otherViews()
		found.Section = cmp.Or(w.sectionOf(k), k.sectionBy(overridden))
		if k.studied != k.list {
			found.SecondPage, found.PageMarker = nil, route.Part{}
		}
		if slices.ContainsFunc(finished, k.sharesNewFormWith) {
			found.New = nil
		}
		if !editsAlike(found, finished) && k.claimNouns(taken) {
			finished = append(finished, found)
			isItsSearch := func(s webpage.SearchSample) bool { return s.Empty == k.search.Empty && s.Table == k.search.Table }
			if k.search != nil && !slices.ContainsFunc(w.site.Searches, isItsSearch) {
				w.site.Searches = append(w.site.Searches, *k.search)
			}
		}
	}
	w.site.Kinds = finished
}

// finalWorth is what k is worth by what could be done with its records.
func (k *kind) finalWorth() int {
	opensEditor := k.editsByScript && k.listing.Edits != nil && k.listing.Edits.Route.String() == k.sampled
	worth := k.worth() - when(opensEditor, 2*closedCost)
	return worth + when(k.found.Edit != nil, formBonus) + when(k.found.New != nil, formBonus)
}

// sharesNewFormWith reports whether the lists of k and other each have a copy of one New form.
func (k *kind) sharesNewFormWith(other *webpage.Kind) bool {
	ours, theirs := k.found.New, other.New
	if ours == nil || theirs == nil || ours.Page != k.page || theirs.Page != other.List {
		return false
	}
	isSameField := func(a, b *form.Field) bool { return a.Name == b.Name && (a.IsToken() || a.Text() == b.Text()) }
	return key(ours.Target(ours.MainButton()).URL) == key(theirs.Target(theirs.MainButton()).URL) &&
		slices.EqualFunc(ours.Fields, theirs.Fields, isSameField)
}

// editsAlike reports whether one of others has the Edit form of k, and so its records.
func editsAlike(k *webpage.Kind, others []*webpage.Kind) bool {
	shape := func(f *webpage.FoundForm) string {
		r := f.Page.Route(f.Page.URL())
		r.FindLast(f.Record.ID).Input = "id"
		return shapeOf(r)
	}
	return k.Edit != nil && slices.ContainsFunc(others, func(other *webpage.Kind) bool {
		return other.Edit != nil && shape(other.Edit) == shape(k.Edit)
	})
}

func (k *kind) summary() string {
	parts := []string{"a list"}
	for _, part := range []struct {
		name  string
		found bool
	}{{"records", k.found.Records != nil}, {"a New form", k.found.New != nil}, {"an Edit form", k.found.Edit != nil}} {
		if part.found {
			parts = append(parts, part.name)
		}
	}
	return strings.Join(parts, ", ")
}
