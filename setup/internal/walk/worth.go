package walk

import (
	"math"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
)

// Words only put links in order here. Whether one may be opened is for policy to say.

// What a link is worth, as a way to a list.
const (
	givenWorth  = 200
	menuWorth   = 55
	recordWorth = 45 // of a list that is no kind of its own, such as a start page's
	otherWorth  = 35

	pluralBonus  = 22 // lists are named in the plural
	listingBonus = 14
	countBonus   = 12 // as in "Issues 64"

	soughtBonus = 25 // it names what the first page has a few of

	minorCost = 45
	adminCost = 20
	depthCost = 7
	keyCost   = 3
	idCost    = 15
	missCost  = 5

	minorDepth   = 3 // how much further away the links of a minor page count
	minLeadWorth = 12
	// minLateLeadWorth takes its place once the walk is well on, and has found records that can be edited.
	minLateLeadWorth = 26
)

// What a kind of record is worth.
const (
	kindWorth      = 40
	doublingBonus  = 12 // for twice as many records
	pagerBonus     = 15
	tableBonus     = 10
	formBonus      = 20 // it has a New link or Edit links
	firstPageBonus = 30
	closedCost     = 35 // its records do not open
	faintCost      = 25
	// studyCost holds back the requests for a small list until the menu's likelier entries
	// have been seen. It falls to nothing over the first half of the budget.
	studyCost    = 40
	minKindWorth = 30
	// minFurtherKindWorth keeps the few links of a report or a deep page from becoming actions.
	minFurtherKindWorth = 50
	crowdingCost        = 8 // for each kind that is kept already
	// minAdministered is how many records tell a list of the administration from a setting.
	minAdministered = 3
)

var (
	saysListing  = text.Set(`all list listing browse manage overview index directory catalog catalogue sitemap`)
	isAdminWord  = text.Set(`admin administration administrator`)
	isManualWord = text.Set(`help manual`)

	isMinorWord = text.Set(`settings setting setup preferences prefs options config configuration profile account
		password help about faq docs documentation manual license licence privacy terms disclaimer disclaimers
		imprint impressum credits cookies log logs history changelog activity revisions versions stats statistics
		plugins extensions themes appearance languages tools utilities import export upgrade updates notifications
		calendar gantt random daily cloud wall followers following stars watchers forks subscriptions milestones
		permissions roles variables charsets engines schema sys api swagger talk contributions watchlist backlinks
		login register signin signup einstellungen hilfe paramètres aide ajustes ayuda`)
)

func saysList(label string) bool {
	said := text.Words(label)
	return len(said) <= maxLabelWords && saysListing(said...)
}

func saysAll(label string) bool { return saysList(label) && slices.Contains(text.Words(label), "all") }

// maxLabelWords is the length of the longest label that names a list.
const maxLabelWords = 3

// isPlural reports whether a label is a few words, of which the last is in the plural.
func isPlural(label string) bool {
	said := slices.DeleteFunc(text.Words(label), route.IsNumber)
	if len(said) == 0 || len(said) > maxLabelWords {
		return false
	}
	last := said[len(said)-1]
	return text.Singular(last) != last || last == "people"
}

// countsMany reports whether a label starts like "65 pages", as on a dashboard.
func countsMany(label string) bool {
	said := text.Words(label)
	return len(said) > 1 && route.IsNumber(said[0]) && strings.Trim(said[0], "0") != "" && isPlural(said[1])
}

// lastPart returns the part of an address that says most about its page.
func lastPart(r route.Route) string {
	for _, p := range slices.Backward(r.Parts()) {
		isTelling := p.Key == "" || p.ChoosesPage()
		if isTelling && p.Value != "" && !route.IsID(p.Value) {
			return p.Text()
		}
	}
	return ""
}

// isMinor reports whether a page is about the site or the account, and not about records.
func isMinor(label string, r route.Route) bool {
	return r.IsInSettings() || isMinorWord(text.Words(label+" "+lastPart(r))...)
}

func leadWorth(link page.Evidence, r route.Route, depth int) int {
	worth := otherWorth
	switch link.Role {
	case page.Menu:
		worth = menuWorth
	case page.Record:
		worth = recordWorth
	default:
	}
	said := text.Words(link.Label)
	isCounted := len(said) > 1 && route.IsNumber(said[len(said)-1]) && strings.Trim(said[len(said)-1], "0") != ""
	worth += when(isPlural(link.Label) || isPlural(lastPart(r)), pluralBonus)
	worth += when(saysList(link.Label) || saysList(lastPart(r)), listingBonus)
	worth += when(saysAll(link.Label), pluralBonus)
	worth += when(saysList(link.Label), 1) // of two links to one list, that one names it
	worth += when(isCounted && isPlural(link.Label), countBonus)
	worth += when(countsMany(link.Label), pluralBonus+countBonus)
	worth -= when(isMinor(link.Label, r), minorCost)
	worth -= when(r.EndsInID(), idCost)
	return worth - depthCost*depth - keyCost*max(len(r.Query)-1, 0)
}

// worth is how likely it is that people use the site for the records of l.
func (l *list) worth() int {
	const manyRecords = 60
	shown := l.listing
	worth := kindWorth + int(doublingBonus*math.Log2(float64(1+min(shown.Count, manyRecords))))
	worth += when(shown.HasPager || shown.IsBranch, pagerBonus)
	worth += when(shown.Columns != "", tableBonus)
	worth += when(saysList(l.label) || shown.Columns != "" && isPlural(l.label), listingBonus)
	worth += when(l.hasForms, formBonus)
	worth += when(l.isPinned, givenWorth)
	worth -= when(shown.Records == nil, closedCost)
	worth -= when(shown.Records == nil && shown.Columns == "" && !isPlural(l.label), closedCost)
	worth -= when(shown.IsFaint && !shown.IsBranch, faintCost)
	worth -= when(isMinor(l.label, l.route) && !l.hasPreview, minorCost)
	worth -= when(l.isAdministration, adminCost)
	return worth - depthCost*l.depth
}

// worth is that of k's best list, and more if the site puts its records first.
func (k *kind) worth() int {
	return k.list.worth() + when(k.isOnFirstPage() && k.listing.Records != nil && !k.listing.IsFaint, firstPageBonus)
}

// What makes one of several lists of the same records the list of them all.
const (
	sizeBonus     = 40 // for twice as many records on all its pages
	ownPlaceBonus = 40 // its records' addresses go on from its own
	turnsBonus    = 30 // its pager can be followed
	narrowedCost  = 12 // for each filter in its address, up to maxCostlyFilters
	aliasCost     = 40 // its pager leads to another address of it
	partCost      = 25 // its label says that it has only some

	maxCostlyFilters = 2
)

// fitness ranks the lists of one kind.
func (l *list) fitness() int {
	fitness := l.worth() + int(sizeBonus*math.Log2(float64(l.listing.Size)))
	fitness -= narrowedCost*min(l.filters(), maxCostlyFilters) + len(l.route.Query) + when(l.isPart(), partCost)
	fitness += when(saysList(l.label), listingBonus) + when(saysAll(l.label), listingBonus)
	fitness += when(l.listing.NextPage != nil, turnsBonus) - when(l.listing.FirstPage != nil, aliasCost)
	if records := l.listing.Records; records != nil {
		own := strings.TrimSuffix(l.route.Path(), "/")
		fitness += when(own != "" && strings.HasPrefix(records.Route.Path(), own), ownPlaceBonus)
	}
	return fitness
}

func when(holds bool, worth int) int {
	if holds {
		return worth
	}
	return 0
}
