package walk

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// maxLeads bounds the links that wait their turn.
const maxLeads = 3000

// A lead is a link that may lead to a list.
type lead struct {
	explore.Lead
	route  route.Route
	label  string
	depth  int // how many links lie between the start and its page
	worth  int
	family string   // the same for addresses that differ only in their last part
	words  []string // of its label and address, once asked for
	shape  string   // set when it is opened

	searchPage *webpage.Page // has the form that sends it, if it is no link
}

func (l *lead) hasRole(role page.Role) bool { return l.Link != nil && l.Link.Role == role }

// program is equal for addresses that ask one page about different things.
func (l *lead) program() string {
	r := l.route.Clone()
	for i, p := range r.Query {
		if !p.ChoosesPage() {
			r.Query[i].Input = "value"
		}
	}
	return r.String()
}

// maxProgramMisses is how often one page is asked in vain, each time about something else.
const maxProgramMisses = 3

// maxFamilyMisses is how often a query's keys are tried in vain, once records that
// can be edited have been found.
const maxFamilyMisses = 8

const maxLabel = 40

// describeExactly returns l's label and address, for the person to judge it by.
func (l *lead) describeExactly() string {
	var secrets redact.Redactor // a link may carry the session
	address := text.Line(secrets.Text(l.URL.RequestURI()), 3*maxLabel)
	if l.label == "" {
		return address
	}
	return text.Line(l.label, maxLabel) + ": " + address
}

// describe returns l's address without values, and its label unless that may be a record's title.
func (l *lead) describe() string {
	path := route.WithoutValues(l.URL, l.Link)
	if l.label == "" || !l.hasRole(page.Menu) && !isPlural(l.label) {
		return path
	}
	return text.Line(l.label, maxLabel) + ": " + path
}

// A frontier holds the links that have not been opened yet.
type frontier struct {
	leads  []*lead
	known  map[string]*lead // by address
	tries  map[string]int   // by shape, how many addresses have been opened
	retry  map[string]bool  // the shapes that are worth a second one
	misses map[string]int   // by family and by program, the pages that showed no new list
	// leadsOff has the families whose records lead to other sites, as short links do. Those may count each visit.
	leadsOff map[string]bool
	traced   map[string]bool
}

func newFrontier() frontier {
	return frontier{
		known: map[string]*lead{}, tries: map[string]int{}, retry: map[string]bool{},
		misses: map[string]int{}, leadsOff: map[string]bool{}, traced: map[string]bool{},
	}
}

// missed notes that l showed no new list, which makes others like it less likely to.
func (f *frontier) missed(l *lead) {
	f.misses[l.family]++
	f.misses[l.program()]++
	f.retry[l.shape] = isPlural(l.label) && f.tries[l.shape] == 1 // the same tab of another record may have some
}

// addLeads takes in links of a page.
func (w *Walk) addLeads(p *webpage.Page, links []page.Evidence, depth int) {
	isRecord := recordsOf(p)
	for _, link := range links {
		if !address.SameOrigin(link.URL, p.URL()) || key(link.URL) == key(p.URL()) {
			continue
		}
		switch decision := policy.MayOpenLink(link); {
		case !decision.Allowed:
			w.trace(explore.Follow(link), decision.Reason)
		case link.Role == page.Pager, link.Role == page.Filter && !saysList(link.Label):
		case showsForm(link, p.Route(link.URL)), changesLook(p, link):
		case isRecord[key(link.URL)] && link.Role != page.Menu && !saysList(link.Label):
		default:
			w.addLead(link, p.Route(link.URL), depth)
		}
	}
}

// changesLook reports whether a link only asks for the list of p in another look.
func changesLook(p *webpage.Page, link page.Evidence) bool {
	return link.URL.Path == p.URL().Path && slices.ContainsFunc(p.Route(link.URL).Query, route.Part.ChoosesLook)
}

// recordsOf returns the addresses of the records that p lists, which are sampled instead.
func recordsOf(p *webpage.Page) map[string]bool {
	isRecord := map[string]bool{}
	if listing := p.Listing(); listing != nil && listing.Records != nil && !areMenuEntries(listing.Records) {
		for _, link := range listing.Records.Links {
			isRecord[key(link.URL)] = true
		}
	}
	return isRecord
}

func (w *Walk) addLead(link page.Evidence, r route.Route, depth int) {
	if !isPage(r) || address.IsSignIn(link.URL) {
		return
	}
	l := &lead{Lead: explore.Follow(link), route: r, label: nameOf(link), depth: depth, family: familyOf(r)}
	link.Label = l.label
	l.worth = leadWorth(link, r, depth) - when(w.isAdministration(r), adminCost) - when(w.isInPart(r, isManualWord), minorCost)
	w.frontier.add(l)
}

// nameOf returns a link's label, less the paragraph with which a tile explains itself.
func nameOf(link page.Evidence) string {
	for n := range link.Node.Descendants() {
		if !page.Is(n, atom.P, atom.Small) {
			continue
		}
		if name, _, _ := strings.Cut(link.Label, page.Text(n)); name != "" {
			return strings.TrimSpace(name)
		}
	}
	return link.Label
}

func (f *frontier) add(l *lead) {
	switch known := f.known[key(l.URL)]; {
	case known == nil && len(f.leads) < maxLeads:
		f.known[key(l.URL)], f.leads = l, append(f.leads, l)
	case known != nil && l.worth > known.worth:
		*known = *l
	}
}

// nextLead takes the best lead out of the frontier, or returns nil if none is worth more than rival.
func (w *Walk) nextLead(rival int) *lead {
	f := &w.frontier
	sought := w.nounWithoutFullList()
	floor := max(rival, minLeadWorth)
	if w.spent > Budget/3 && w.hasEditForm() {
		floor = max(rival, minLateLeadWorth)
	}
	for {
		best, most := -1, floor
		for i, l := range f.leads {
			worth := w.worthNow(l, sought, most)
			if worth > most {
				best, most = i, worth
			}
		}
		if best < 0 {
			return nil
		}
		l := f.leads[best]
		f.leads = slices.Delete(f.leads, best, best+1)
		if w.claimShape(l) {
			return l
		}
		w.trace(l.Lead, "an address of its shape has been opened")
	}
}

func (w *Walk) hasEditForm() bool {
	return slices.ContainsFunc(w.kinds, func(k *kind) bool { return k.found.Edit != nil })
}

// worthNow returns what l is worth by what the walk has seen since it found it.
// A link that names the noun sought is worth more. It may return 0 for anything
// that cannot beat floor.
func (w *Walk) worthNow(l *lead, sought string, floor int) int {
	// Misses put a link last, and never out of reach: the next of its family may be the list.
	worth := max(l.worth-missCost*w.frontier.misses[l.family], min(l.worth, minLateLeadWorth+1))
	worth += when(l.mentions(sought), soughtBonus)
	if worth <= floor || l.Given {
		return worth
	}
	// What is about one record is seldom a list, and is where an unknown verb would act.
	namesMany := isPlural(l.label) || countsMany(l.label)
	owner := w.kindOfRecord(l.route)
	isOfRecord := owner != nil || !l.hasRole(page.Record) && w.namesRecord(l.route)
	mayBeList := namesMany && (owner == nil || owner.recordsHaveLists())
	mayBeOtherKind := l.hasRole(page.Menu) && isPlural(l.label) && w.replacesValue(l.route)
	if !saysList(l.label) && (isOfRecord && !mayBeList || w.narrowsKnownList(l.route) && !mayBeOtherKind) {
		return 0
	}
	return worth
}

// mentions reports whether l's label or address has noun, which may be "".
func (l *lead) mentions(noun string) bool {
	if l.words == nil {
		l.words = append(singulars(l.label), wordsOf(l.route)...)
	}
	return slices.Contains(l.words, noun)
}

// isAdministration reports whether r lies in a part of the site for those who run
// it, and the first page does not.
func (w *Walk) isAdministration(r route.Route) bool { return w.isInPart(r, isAdminWord) }

// isInPart reports whether r has a word that names a part of the site, and the first page has none.
func (w *Walk) isInPart(r route.Route, namesPart func(...string) bool) bool {
	first := w.site.Given[0]
	return namesPart(wordsOf(r)...) && !namesPart(wordsOf(first.Route(first.URL()))...)
}

// namesRecord reports whether r has an id, or lies within a known record.
func (w *Walk) namesRecord(r route.Route) bool {
	isID := func(p route.Part) bool { return route.IsID(p.Value) && !route.IsListSetting(p.Key) }
	return slices.ContainsFunc(r.Query, isID) || len(r.WithIDs().Inputs()) > 0 || w.scopesOf(r, nil) != nil
}

// claimShape reports whether l is the first address of its shape to be opened.
func (w *Walk) claimShape(l *lead) bool {
	_, isOpened := w.pages[key(l.URL)]
	if isOpened || w.isViewOfOpened(l.route) && !saysList(l.label) {
		return false
	}
	f := &w.frontier
	l.shape = w.shapeOf(l.route)
	isBarren := f.misses[l.family] >= maxFamilyMisses && len(l.route.Query) > 0 && w.hasEditForm()
	if isBarren || l.hasRole(page.Record) && f.leadsOff[l.family] || f.misses[l.program()] >= maxProgramMisses && !l.hasRole(page.Menu) {
		return false
	}
	if !l.Given && f.tries[l.shape] > 0 && !f.retry[l.shape] {
		return false
	}
	f.tries[l.shape]++
	f.retry[l.shape] = false
	return true
}

// shapeOf is the plain [shapeOf], less the names of known records as well.
func (w *Walk) shapeOf(r route.Route) string { return shapeOf(webpage.Claim(r, w.scopesOf(r, nil))) }

// shapeOf returns r without its ids and its list's settings.
func shapeOf(r route.Route) string {
	r = r.WithIDs().Without(func(p route.Part) bool { return p.Value == "" || route.IsListSetting(p.Key) })
	if last := len(r.Segments) - 1; len(r.Query) > 0 && last >= 0 && indexFile().MatchString(r.Segments[last].Value+r.Segments[last].Suffix) {
		r.Segments = append(r.Segments[:last:last], route.Part{})
	}
	for i, p := range r.Query {
		if route.IsID(p.Value) || p.Key == spec.NoKey && !saysList(p.Value) && !isPlural(p.Value) {
			r.Query[i].Input = "id"
		}
	}
	slices.SortStableFunc(r.Query, func(a, b route.Part) int { return strings.Compare(a.Key, b.Key) })
	return r.String()
}

// indexFile matches the file that answers for its folder.
var indexFile = text.Pattern(`(?i)^(index|default)\.\w+$`)

// familyOf returns r without the values of its query, or if it has none, the start of its path.
func familyOf(r route.Route) string {
	if len(r.Query) == 0 {
		const maxSegments = 3
		r.Segments = r.Segments[:min(len(r.Segments), maxSegments)]
		return path.Dir(strings.TrimSuffix(r.WithIDs().Path(), "/"))
	}
	family := r.Path()
	for _, p := range r.Query {
		family += "&" + p.Key
	}
	return family
}

var isOtherFormat = text.Set(`atom rss feed xml json csv pdf txt ics ical png jpg jpeg gif svg js css raw export
	download print printable patch diff bundle opml`)

// isPage reports whether r looks like the address of a page, and not of a feed or a file.
func isPage(r route.Route) bool {
	last := r.Segments[len(r.Segments)-1]
	ending := strings.TrimPrefix(path.Ext(last.Value+last.Suffix), ".")
	asksForFormat := func(p route.Part) bool {
		isAddress := strings.Contains(p.Value, "://") // the site would only pass itda on
		return isAddress || isOtherFormat(p.Key) || strings.HasSuffix(p.Key, "format") && isOtherFormat(p.Value) ||
			route.ChoosesPage(p.Key) && isOtherFormat(strings.ToLower(p.Value))
	}
	isFile := route.NamesFile(last.Value) || isOtherFormat(strings.ToLower(ending), strings.ToLower(last.Value))
	return !isFile && !slices.ContainsFunc(r.Query, asksForFormat)
}
