package walk

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
)

// The first list of a kind that a site shows is often a part: "My bugs", or the
// latest few. An action for that would pass for the list of them all.

// widen looks for a fuller list than k's, and reports whether it has found one.
func (w *Walk) widen(ctx context.Context, k *kind) bool {
	before := k.list
	if all := before.linkToAll(); all != nil {
		if p := w.open(ctx, explore.Follow(*all)); p != nil {
			w.noteList(p, &lead{label: before.label, depth: before.depth})
		}
	}
	for _, u := range []*url.URL{before.listing.FirstPage, before.withoutFilters(), before.homeOfSearch()} {
		if u == nil || before.isPinned || k.list != before {
			continue
		}
		if p := w.open(ctx, explore.Lead{URL: u}); p != nil {
			w.noteList(p.Like(before.page), &lead{label: nounIn(before.label), depth: before.depth, searchPage: before.searchPage})
		}
	}
	if k.list == before {
		w.widenPreview(ctx, k)
	}
	return k.list != before
}

// widenPreview is for a list that ends on its page, and whose search goes to another. If
// a link leads there with no words, and that page has all its records, it was a preview.
func (w *Walk) widenPreview(ctx context.Context, k *kind) {
	preview, search := k.list, k.page.SearchOf(k.page)
	if search == nil || preview.isPinned || preview.listing.HasPager || preview.listing.Records == nil {
		return
	}
	links, within := k.page.Links(), strings.TrimSuffix(k.page.URL().Path, "/")+"/"
	i := slices.IndexFunc(links, func(link page.Evidence) bool {
		isBelow := strings.HasPrefix(link.URL.Path, within) && link.URL.Path != k.page.URL().Path
		return isBelow && link.URL.RequestURI() == search.Empty.EscapedPath() && link.Role == page.Menu
	})
	if i < 0 {
		return
	}
	p := w.open(ctx, explore.Follow(links[i]))
	if p == nil || p.Listing() == nil || p.Listing().Records == nil {
		return
	}
	whole := w.newList(p, &lead{depth: preview.depth})
	isLacking := func(link webpage.RecordLink) bool { return !whole.hasRecord(link.ID) }
	if w.identityOf(whole) == k.identity && !slices.ContainsFunc(preview.listing.Records.Links, isLacking) {
		whole.hasPreview = true
		k.list, k.lists = whole, append(k.lists, whole)
	}
}

// linkToAll returns the "All" of a pager that cannot be followed, such as one by
// first letters, or nil.
func (l *list) linkToAll() *page.Evidence {
	for _, link := range l.page.Links() {
		isOwn := link.Role == page.Pager && link.URL.Path == l.page.URL().Path
		if isOwn && l.listing.NextPage == nil && saysAll(link.Label) {
			return &link
		}
	}
	return nil
}

// homeOfSearch returns the address that l's search goes to, if that is not l's own
// and its records lie within it. A front page often stands for /tickets.
func (l *list) homeOfSearch() *url.URL {
	for _, u := range l.page.BlankSearches() {
		holdsRecords := l.listing.Records != nil && strings.HasPrefix(l.listing.Records.Route.Path(), u.Path)
		if holdsRecords && !strings.HasPrefix(l.route.Path(), u.Path) {
			return route.Route{Segments: l.page.Route(u).Segments}.On(u)
		}
	}
	return nil
}

// isFilter reports whether p may narrow a list. An id may instead be of the record
// that the list lies within.
func isFilter(p route.Part) bool {
	return p.Value != "" && !p.ChoosesPage() && !route.IsListSetting(p.Key) && (!p.MayBeID() || namesFilter(p.Key))
}

func (l *list) filters() int {
	return len(l.route.Query) - len(l.route.Without(isFilter).Query)
}

// outnumbers reports whether l is other with fewer filters, and has more records. A link called "All" may leave out the closed ones.
func (l *list) outnumbers(other *list) bool {
	isWider := l.route.Path() == other.route.Path() && l.filters() < other.filters() && !other.isPinned
	return isWider && l.listing.Columns == other.listing.Columns && l.listing.Size > other.listing.Size
}

// withoutFilters returns l's address less all that may narrow it, or nil if nothing does.
func (l *list) withoutFilters() *url.URL {
	if l.filters() == 0 || l.searchPage != nil {
		return nil
	}
	return l.route.Without(isFilter).On(l.page.URL())
}

var isPartWord = text.Set(`my recent latest newest last unanswered unread unassigned assigned overdue closed popular
	watched starred favorite favourite archived pending top`)

// isPart reports whether l's label says that it has only some of the records.
func (l *list) isPart() bool { return isPartWord(text.Words(l.label)...) }

// partWord returns the word by which l's title says that, or "".
func (l *list) partWord() string {
	said := text.Words(l.title())
	if i := slices.IndexFunc(said, func(word string) bool { return isPartWord(word) }); i >= 0 {
		return said[i]
	}
	return ""
}

// title returns the label of the link that led to l, or else of its own entry in the menu.
func (l *list) title() string {
	isOwnEntry := func(link page.Evidence) bool {
		return link.Role == page.Menu && link.URL.String() == l.page.URL().String() && isPartWord(text.Words(link.Label)...)
	}
	if i := slices.IndexFunc(l.page.Links(), isOwnEntry); l.label == "" && i >= 0 {
		label, _, _ := strings.Cut(l.page.Links()[i].Label, "(") // a count
		return strings.TrimSpace(label)
	}
	return l.label
}

// lacksRecords reports whether k's list is a dashboard's, or ends on its page and says or is shown to lack records.
func (k *kind) lacksRecords() bool {
	if lastPart(k.route) == "dashboard" {
		return true
	}
	if k.listing.Records == nil || k.listing.HasPager || k.listing.IsBranch || k.found.SecondPage != nil {
		return false
	}
	return k.listing.IsRecent || slices.ContainsFunc(k.lists, func(other *list) bool {
		theirs := other.listing.Records
		return theirs != nil && theirs.Route.String() == k.listing.Records.Route.String() &&
			slices.ContainsFunc(theirs.Links, func(link webpage.RecordLink) bool { return !k.hasRecord(link.ID) })
	})
}

// view returns what the site calls k's list, if that has only some of the records.
func (k *kind) view() string {
	namesKind := strings.Contains(fold(draft.ID(k.label)), fold(k.names()[0]))
	isNarrowed := k.filters() > 0 && k.searchPage == nil && !namesKind
	if saysAll(k.label) || k.partWord() == "" && !isNarrowed {
		return ""
	}
	return k.title()
}

// isWidenedBy reports whether l may have all the records of k's list and more, though
// it has more in its address.
func (k *kind) isWidenedBy(l *list) bool {
	isOwnAddress := k.listing.FirstPage != nil && key(k.listing.FirstPage) == key(l.page.URL())
	noun := nounIn(l.label)
	isCalledAll := saysAll(l.label) && (noun == "" || fold(noun) == fold(k.names()[0]))
	return isOwnAddress || isCalledAll || l.listing.Size > k.listing.Size
}

// nounWithoutFullList returns what the walk has seen only some of, as on a dashboard, or "".
func (w *Walk) nounWithoutFullList() string {
	for _, k := range w.kinds {
		if k.listing.Records != nil && (k.isPart() || k.isOnFirstPage() && !k.listing.HasPager) {
			one, _ := k.nouns()
			return one
		}
	}
	return ""
}
