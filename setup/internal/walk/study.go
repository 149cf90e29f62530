package walk

import (
	"context"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page"
)

// study opens what shows how to work with a kind of record. It comes back to a
// kind once a better list of it has been found.
func (w *Walk) study(ctx context.Context, k *kind) {
	if !w.site.IsDrawn && w.widen(ctx, k) {
		return
	}
	k.studied = k.list
	w.pressRow(ctx, k.page)
	opensByEdit := k.listing.Edits != nil && w.leadsToViews(k.page, k.listing)
	if opensByEdit { // a domain's name leads to its mailboxes, so only its form shows it
		k.listing = new(*k.listing)
		k.listing.Records = k.listing.Edits
	}
	records := k.listing.Records
	if records != nil && (records.Route.String() != k.sampled || k.found.Edit == nil) {
		k.found = webpage.Kind{Records: w.sample(ctx, k, records), New: k.found.New, OpensByEdit: opensByEdit}
		k.sampled, k.editsByScript = records.Route.String(), false
		if k.listing.Edits != nil && k.opensOverList() {
			k.found.OpensByEdit, k.found.Records = true, w.sample(ctx, k, k.listing.Edits)
		}
		if w.takeForFolders(k) || w.takeForMenu(k) {
			return
		}
		w.findEditForm(ctx, k)
		if !w.maySend(ctx, k.found.Edit, true) {
			k.found.Edit = nil
		}
	}
	if !k.editsByScript { // then so does its New page, and opening that may start a draft
		w.findNewForm(ctx, k)
	}
	if w.site.IsDrawn {
		return
	}
	w.findSecondPage(ctx, k)
	w.studySearch(ctx, k)
	for _, record := range k.found.Records {
		w.visitRecord(ctx, record, k)
	}
	if !opensByEdit && k.listing.Edits != nil && w.leadsToViews(k.page, k.listing) { // that has only now been seen
		k.studied, k.sampled = nil, ""
		return
	}
	_, many := k.nouns()
	if k.finalWorth() >= minFurtherKindWorth && !slices.Contains(w.told, many) {
		w.told = append(w.told, many)
		w.tell("Found %s: %s.", many, k.summary())
	}
}

// isUnread reports whether opening one of k's records would mark it as read.
func (k *kind) isUnread(link webpage.RecordLink) bool {
	said := slices.Concat(wordsOf(k.route), singulars(k.label), wordsOf(k.page.Route(link.URL)))
	return slices.Contains(said, "unread") || k.page.MarksUnread(link.Evidence)
}

// opensOverList reports whether a record's page is the list again, with a dialog over it.
func (k *kind) opensOverList() bool {
	return slices.ContainsFunc(k.found.Records, func(record webpage.Sample) bool {
		shown := record.Listing()
		return shown != nil && shown.Fingerprint == k.listing.Fingerprint && record.URL().Path == k.page.URL().Path
	})
}

// toSample returns the first and the last of links, which may be nil. The last is
// the oldest of most lists, and the likeliest to have comments.
func (k *kind) toSample(links *webpage.RecordLinks) []webpage.RecordLink {
	if links == nil {
		return nil
	}
	seen := slices.DeleteFunc(slices.Clone(links.Links), k.isUnread)
	if len(seen) == 0 {
		return nil
	}
	usual := slices.DeleteFunc(slices.Clone(seen), func(link webpage.RecordLink) bool {
		return !route.IsID(link.ID) && isMinor(link.ID, route.Route{})
	})
	if len(usual) == 0 {
		usual = seen
	}
	first, last := usual[0], usual[len(usual)-1]
	if first.ID == last.ID {
		return []webpage.RecordLink{first}
	}
	return []webpage.RecordLink{first, last}
}

func (w *Walk) sample(ctx context.Context, k *kind, links *webpage.RecordLinks) []webpage.Sample {
	var samples []webpage.Sample
	for _, link := range k.toSample(links) {
		if p := w.open(ctx, explore.Follow(link.Evidence)); p != nil && p != k.page {
			samples = append(samples, webpage.Sample{Page: p, Record: link.Record})
		}
	}
	return samples
}

// findSecondPage follows the pager, or else tries the listing's guess.
func (w *Walk) findSecondPage(ctx context.Context, k *kind) {
	k.found.SecondPage, k.found.PageMarker = nil, route.Part{}
	if next := k.listing.NextPage; next != nil {
		k.found.SecondPage = w.open(ctx, explore.Follow(*next)).Like(k.page)
		return
	}
	guess := k.listing.PageGuess
	if guess.Key == "" {
		return
	}
	second := w.open(ctx, explore.Lead{URL: route.With(k.page.URL(), guess)}).Like(k.page)
	if second == nil || second.Listing() == nil {
		return
	}
	if shown := second.Listing(); shown.Fingerprint != k.listing.Fingerprint && shown.Columns == k.listing.Columns {
		k.found.SecondPage, k.found.PageMarker = second, guess
	}
}

// takeForFolders reports whether the records of k are the folders of a tree. If so,
// what they hold is a kind of its own.
func (w *Walk) takeForFolders(k *kind) bool {
	for _, record := range k.found.Records {
		if listing := record.Listing(); listing != nil && listing.IsBranch {
			k.found.AreFolders = true
			w.noteList(record.Page, &lead{depth: k.depth})
		}
	}
	return k.found.AreFolders
}

// takeForMenu reports whether the records of k are lists of other kinds, as the
// tables of a database are. If so, each is a lead.
func (w *Walk) takeForMenu(k *kind) bool {
	var columns []string
	for _, record := range k.found.Records {
		if listing := record.Listing(); listing != nil && !route.IsID(record.ID) {
			columns = append(columns, listing.Columns)
		}
	}
	areAlike := len(columns) == 2 && columns[0] == columns[1]
	hasTable := slices.ContainsFunc(columns, func(names string) bool { return names != "" })
	edits := k.listing.Edits
	areEditable := edits != nil && edits.Route.String() != k.listing.Records.Route.String()
	if areAlike || !hasTable || areEditable {
		return false
	}
	records := k.found.Records
	k.isMenu, k.sampled, k.found.Records = true, "", nil
	for _, record := range records {
		w.visit(record.Page, &lead{label: record.Title, depth: k.depth})
	}
	for _, link := range k.listing.Records.Links {
		w.addLead(link.Evidence, k.page.Route(link.URL), k.depth)
	}
	return true
}

// visitRecord goes on from a record's page, which may list or lead to records within it.
func (w *Walk) visitRecord(ctx context.Context, record webpage.Sample, k *kind) {
	depth := k.depth + 1 + when(k.found.Edit != nil, minorDepth)
	if listing := record.Listing(); listing != nil && listing.Columns != "" && listing.Records != nil {
		for _, table := range append([]*webpage.Page{record.Page}, record.OtherTables()...) {
			w.noteList(table, &lead{depth: depth})
		}
	}
	if p := w.pagedWithin(ctx, record.Page); p != nil {
		w.noteList(p, &lead{depth: depth})
	}
	// The record's own address with more in it is a switch, such as &bookmark=1.
	isSwitch := func(link page.Evidence) bool { return record.IsAnsweredBy(link.URL) && link.Role != page.Record }
	w.addLeads(record.Page, slices.DeleteFunc(slices.Clone(record.Links()), isSwitch), k.depth+1)
}

// pagedWithin returns the first page of what the pager on a record's page turns, if that
// lists records whose paths lie within the record's. Otherwise it returns nil.
func (w *Walk) pagedWithin(ctx context.Context, record *webpage.Page) *webpage.Page {
	within := strings.TrimSuffix(record.URL().EscapedPath(), "/") + "/"
	i := slices.IndexFunc(record.Links(), func(link page.Evidence) bool {
		isNumbered := slices.ContainsFunc(record.Route(link.URL).Query, route.Part.NumbersPage)
		isWithin := address.SameOrigin(link.URL, record.URL()) && strings.HasPrefix(link.URL.EscapedPath()+"/", within)
		return link.Role == page.Pager && isNumbered && isWithin
	})
	if i < 0 || record.URL().RawQuery != "" {
		return nil
	}
	next := record.Links()[i]
	next.URL = record.Route(next.URL).Without(route.Part.NumbersPage).On(next.URL)
	first := w.open(ctx, explore.Follow(next))
	if first == nil || first.Listing() == nil || first.Listing().Records == nil {
		return nil
	}
	if !strings.HasPrefix(first.Listing().Records.Route.Path(), within) {
		return nil
	}
	return first
}
