// Package tour looks round a single-page application, as package walk does round a
// site whose server draws the pages.
//
// Start with [Tour.Run]. It goes through the menu, and then studies the longest
// lists: their search, next page and filters, one record, and the New and Edit forms.
// All of that happens in the hidden browser, from which no change gets out.
package tour

import (
	"cmp"
	"context"
	"net/url"
	"slices"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft/application"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/screen"
)

// Each view takes seconds, and each list about twenty.
const (
	maxLinks   = 16
	maxButtons = 12
	maxLists   = 4
	maxAsides  = 3 // pages of settings and the like, once a list has been found
	// Of the entries that have one shape, no more are opened once this many have asked for no list.
	maxMisses = 2
	maxAlike  = 8
)

// A Tour is one look round an application.
type Tour struct {
	// Load opens an address in the hidden browser.
	Load    func(context.Context, *url.URL, func(*net.Tab)) error
	MayGoOn func() bool
	Tell    func(line string) // is told what is opened, without values
	Trace   func(line string) // if set, is told what is left and why
	// SkipsForms is for an application that describes its changes itself.
	SkipsForms bool

	// Found is what the tour has seen so far.
	Found application.Evidence
	Pages []*extract.Answer // as they were drawn
	Views int               // how many were opened besides the first

	queue          []view
	seen           map[string]bool // views and lists, by their keys
	links, buttons int             // that were opened
	asides         int             // among those
	opened, misses map[string]int  // by the key of their views
	lists          []list
	listedAt       map[string][]string // the addresses that show each list, by its key
	listless       []*url.URL          // of the views that have asked for no list
	isSignedOut    bool
}

// A list is a view that shows records.
type list struct {
	view
	records application.List
	drawn   *extract.Answer
	weight  int
	isNew   bool // the view itself asked for the records
}

// Run tours the application at u, and at the other addresses. It fails only if u
// itself does not load.
func (t *Tour) Run(ctx context.Context, u *url.URL, others []*url.URL) error {
	first := viewAt(u)
	t.start()
	t.seen[first.key], t.seen[u.String()] = true, true
	for _, other := range others {
		t.enqueue(viewAt(other))
	}
	err := t.visit(ctx, first)
	switch {
	case t.isSignedOut:
		return types.Errorf(types.AuthRequired, "the scripts of %s ask for a sign-in", address.Bare(u))
	case t.Pages == nil:
		return err
	}
	for t.goesOn(ctx) {
		next, ok := t.pop(func(view) bool { return true })
		if !ok {
			break
		}
		_ = t.visit(ctx, next) // the other views may load
	}
	t.studyLists(ctx)
	return nil
}

// Visit looks at the pages at addresses and studies their lists, but follows no menu.
func (t *Tour) Visit(ctx context.Context, addresses []*url.URL) {
	t.start()
	t.links, t.buttons = maxLinks, maxButtons
	for _, u := range addresses {
		if t.goesOn(ctx) {
			v := viewAt(u)
			t.Tell("Loading " + v.key)
			v.mayAsk = true
			_ = t.visit(ctx, v) // the other pages may load
		}
	}
	t.studyLists(ctx)
}

func (t *Tour) start() {
	t.seen, t.opened, t.misses = map[string]bool{}, map[string]int{}, map[string]int{}
	t.listedAt = map[string][]string{}
}

func (t *Tour) goesOn(ctx context.Context) bool {
	return ctx.Err() == nil && t.MayGoOn() && !t.isSignedOut
}

// visit loads v, and goes on from there to the views that its menu leads to.
func (t *Tour) visit(ctx context.Context, v view) error {
	return t.open(ctx, v, func(p *tab) {
		if t.Pages == nil && asksToSignIn(p.Screen) {
			t.isSignedOut = true
			return
		}
		for {
			t.inspect(p, v)
			if !t.goesOn(ctx) {
				return
			}
			next, ok := t.pop(func(next view) bool { return next.wayIn(p.Screen) != nil })
			if !ok {
				return
			}
			v, p.since = next, len(t.Found.Calls)
			if !p.press(*v.wayIn(p.Screen)) {
				return
			}
		}
	})
}

// asksToSignIn reports whether s is a sign-in, and not a page with a password among its settings.
func asksToSignIn(s *screen.Screen) bool {
	const maxFields = 2
	fields := s.Where(func(c screen.Control) bool { return c.Kind == screen.Field })
	return len(s.Where(screen.Control.IsPassword)) == 1 && len(fields) <= maxFields
}

// open loads v, presses what leads to it, and hands it to use.
func (t *Tour) open(ctx context.Context, v view, use func(*tab)) error {
	since := len(t.Found.Calls)
	return t.Load(ctx, v.address, func(loaded *net.Tab) {
		p := &tab{Tab: loaded, tour: t, since: since}
		p.keepCalls()
		for _, label := range v.presses {
			button := p.First(func(c screen.Control) bool { return isMenuButton(c) && c.Label == label })
			if button == nil || !p.press(*button) {
				return
			}
		}
		if !v.mayAsk || p.askForAll() {
			use(p)
		}
	})
}

// inspect takes note of what v shows, and of where it leads.
func (t *Tour) inspect(p *tab, v view) {
	drawn := extract.New(p.URL, htmlHeader(), p.Markup)
	t.Pages = append(t.Pages, drawn)
	if v.isButton() && p.URL.String() != p.from.String() { // a button that has an address after all
		v = view{address: p.URL, key: v.key, label: v.label, rank: v.rank}
	}
	if !slices.ContainsFunc(t.Found.Calls[p.since:], application.AsksForList) {
		t.misses[v.key]++
		t.listless = append(t.listless, v.address)
	}
	shown := p.shownList()
	if shown != nil {
		t.noteList(list{view: v, records: shown.List, drawn: drawn, weight: weightOf(p, shown), isNew: shown.Call >= p.since})
	}
	for _, next := range slices.Concat(t.linksOf(p, shown == nil), t.buttonsOf(p, v)) {
		t.enqueue(next)
	}
}

func (t *Tour) enqueue(v view) {
	if !t.seen[v.id()] {
		t.seen[v.id()], t.seen[v.key], t.queue = true, true, append(t.queue, v)
	}
}

// Listing returns the addresses at which scripts have shown a list.
func (t *Tour) Listing() []*url.URL {
	var addresses []*url.URL
	for _, l := range t.lists {
		if l.isNew && !l.isButton() {
			addresses = append(addresses, l.address)
		}
	}
	return addresses
}

// MayList reports whether scripts may list records at u, as they were not seen to ask for none.
func (t *Tour) MayList(u *url.URL) bool { return !slices.Contains(t.listless, u) }

// Identify says that the server has pages of its own for the records that k lists, and
// tells k what that list calls their ids.
func (t *Tour) Identify(k *webpage.Kind) {
	links := k.List.Listing().Records
	if k.OpensByEdit {
		links = k.List.Listing().Edits
	}
	for i, l := range t.lists {
		isOwn := l.drawn.URL().String() == k.List.URL().String()
		if links == nil || !isOwn && !slices.Contains(t.listedAt[l.records.Key()], k.List.URL().String()) {
			continue
		}
		t.Found.Shown[i].Noun = k.Many
		k.IDKey = cmp.Or(k.IDKey, l.records.KeyOf(links.Links[0].ID))
		if isOwn {
			t.Found.Shown[i].Links = links.Links
		}
	}
}

// noteList keeps, of the views that ask for one list, the one that does most with it.
func (t *Tour) noteList(l list) {
	t.listedAt[l.records.Key()] = append(t.listedAt[l.records.Key()], l.address.String())
	i := slices.IndexFunc(t.lists, func(known list) bool { return known.records.Key() == l.records.Key() })
	if i < 0 {
		t.lists = append(t.lists, l)
	} else if known := t.lists[i]; l.weight > known.weight && (l.isNew || !known.isNew) {
		t.lists[i] = l
	}
}

// pop takes the most promising view from the queue, if it is wanted.
func (t *Tour) pop(isWanted func(view) bool) (view, bool) {
	t.queue = slices.DeleteFunc(t.queue, func(v view) bool {
		if v.isButton() {
			return t.buttons >= maxButtons || v.rank == aside && t.lists != nil
		}
		isSpare := v.rank == aside && t.asides >= maxAsides && t.lists != nil
		return t.links >= maxLinks || t.misses[v.key] >= maxMisses || t.opened[v.key] >= maxAlike || isSpare
	})
	if len(t.queue) == 0 {
		return view{}, false
	}
	slices.SortStableFunc(t.queue, func(a, b view) int { return cmp.Compare(a.rank, b.rank) })
	// Of equals, one that is wanted spares loading the application again.
	i := slices.IndexFunc(t.queue, func(v view) bool { return v.rank == t.queue[0].rank && isWanted(v) })
	if i < 0 {
		return view{}, false
	}
	next := t.queue[i]
	t.queue = slices.Delete(t.queue, i, i+1)
	t.opened[next.key]++
	if next.rank == aside {
		t.asides++
	}
	if t.Views++; next.isButton() {
		t.buttons++
	} else {
		t.links++
	}
	t.Tell("Loading " + next.key)
	return next, true
}
