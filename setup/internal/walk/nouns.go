package walk

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

var isFiller = text.Set(`a an the all my our your list lists of browse manage view show recent latest home index
	overview dashboard start data item items row entry record this changes sitemap main to select see more
	find search results special detail details summary welcome review someone somebody`)

var isTimeUnit = text.Set(`hours days weeks months years`)

// nounIn returns the noun of a label such as "All posts" or "Add asset", or "".
func nounIn(label string) string {
	if countsMany(label) {
		label = text.Words(label)[1]
		if isTimeUnit(label) { // "30 days" chooses a period
			return ""
		}
	}
	withoutCount := strings.TrimRight(label, "0123456789() ")
	said := slices.DeleteFunc(strings.Split(draft.ID(withoutCount), "-"), func(word string) bool {
		return isFiller(word) || isPartWord(word) || words.Of(word).Has(words.New) || words.Of(word).Has(words.Edit)
	})
	noun := strings.Join(said, "-")
	if len(said) > maxLabelWords || strings.ContainsAny(noun, "0123456789") {
		return ""
	}
	return noun
}

// names returns what the site may call the records of k, the likeliest first.
func (k *kind) names() []string {
	if k.found.AreFolders {
		return []string{"folder"}
	}
	byLabel, byKey := nounIn(k.label), k.nounByKey()
	byRecords, byList := k.nounsByAddress()
	if byRecords != "" && strings.HasPrefix(fold(byLabel), fold(byRecords)) { // "Work orders" spells /workorder/
		byRecords = byLabel
	}
	if byRecords != byList && !isPlural(byRecords) && isPlural(byList) {
		byRecords = "" // /ticket.php says less than /tickets.php, and /mina/{id} nothing
	}
	names := []string{k.nounByNewLink(byKey, byLabel)}
	for _, name := range []string{byLabel, byRecords, byList, nounIn(lastValue(k.route))} {
		if isPlural(name) {
			names = append(names, name)
		}
	}
	names = append(names, byRecords, byKey, byLabel, byList, k.listing.Noun)
	if byHeading := nounIn(k.page.Heading()); isPlural(byHeading) {
		names = append(names, byHeading)
	}
	names = append(names, nounIn(k.page.Name()), "item")
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// nounByNewLink returns the noun of the link to k's New form, or the one of plain
// that it ends in: "New phone ticket" makes one sort of ticket.
func (k *kind) nounByNewLink(plain ...string) string {
	noun := nounIn(k.newLabel)
	for _, name := range plain {
		if name != "" && strings.HasSuffix(noun, "-"+text.Singular(name)) {
			return name
		}
	}
	if noun == "" && strings.HasSuffix(strings.ToLower(k.newLabel), " list") { // for once, no filler
		return "list"
	}
	return noun
}

var idEnding = text.Pattern(`(?i)id$`)

// nounByKey returns what the key of a record's id names, as task_id does, or "".
func (k *kind) nounByKey() string {
	records := k.listing.Records
	if records == nil {
		return ""
	}
	key := records.Route.ID().Key
	noun := nounIn(idEnding().ReplaceAllString(key, ""))
	switch {
	case len(noun) > 1 && noun != "entity" && !route.IsIDKey(key) && !route.ChoosesPage(key):
		return noun
	case k.isOnePath && !route.IsID(records.Links[0].ID):
		return "page"
	}
	return ""
}

// nounsByAddress returns what the addresses of k's records and of its list name.
func (k *kind) nounsByAddress() (byRecords, byList string) {
	if p := cmp.Or(k.route.Get("table"), k.route.Get("type")); p != nil && k.isGeneric() { // list.php?type=user
		return nounIn(p.Value), nounIn(p.Value)
	}
	nounOf := webpage.NounOf
	if k.isOnePath {
		nounOf = webpage.RoutedNoun
	}
	if byList = nounOf(k.route); isFiller(byList) {
		byList = ""
	}
	records := k.listing.Records
	if records == nil {
		return "", byList
	}
	stem := strings.TrimRight(records.Links[0].ID, "0123456789")
	switch {
	case k.isOnePath:
		return nounOf(records.Route), byList
	case k.numbersAfter(stem): // /issue7
		return nounIn(stem), byList
	}
	for _, noun := range []string{"page", "list"} { // for once, no filler
		if strings.HasSuffix(strings.TrimSuffix(records.Route.Path(), "/"), "/"+noun+"/{id}") {
			return noun, byList
		}
	}
	return cmp.Or(nounOf(records.Route), nounIn(lastValue(records.Route))), byList // edit.php?table=alias&edit=7
}

// isGeneric reports whether the path of k's list could be that of any kind's.
func (k *kind) isGeneric() bool {
	return k.isOnePath || isFiller(k.route.Segments[len(k.route.Segments)-1].Value)
}

// numbersAfter reports whether each id of k is name and a number.
func (k *kind) numbersAfter(name string) bool {
	const minName = 4
	isWord := len(name) >= minName && !strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLower(r) })
	return isWord && !slices.ContainsFunc(k.listing.Records.Links, func(link webpage.RecordLink) bool {
		number, isNamed := strings.CutPrefix(link.ID, name)
		return !isNamed || !route.IsNumber(number)
	})
}

func fold(noun string) string { return text.Singular(strings.ReplaceAll(noun, "-", "")) }

// lastValue returns the last value of an address's query, which may choose its list.
func lastValue(r route.Route) string {
	for _, p := range slices.Backward(r.Query) {
		if p.Input == "" && p.Value != "" && !route.IsID(p.Value) && !namesFilter(p.Key) && !route.IsListSetting(p.Key) {
			return p.Value
		}
	}
	return ""
}

// nouns returns what one record of k is called, and many.
func (k *kind) nouns() (one, many string) {
	names := k.names()
	one, many = k.inflect(names[0])
	const minStem = 4
	isOwnPlural := func(name string) bool { // in another language, as Aufträge is of Auftrag
		return len(name) > len(one) && !strings.Contains(name, "-") && strings.HasPrefix(name, one[:len(one)-1])
	}
	if i := slices.IndexFunc(names, isOwnPlural); i >= 0 && len(one) > minStem && !k.page.IsEnglish() {
		many = names[i]
	}
	isAtOwnName := fold(lastPart(k.route)) == fold(one)
	if own := webpage.NounOf(k.route); k.isPinned && !k.isOnePath && !isAtOwnName && fold(own) != fold(one) {
		many = cmp.Or(own, many) // the person knows this list by its address
	}
	return one, many
}

func (k *kind) inflect(name string) (one, many string) {
	if held := webpage.RecordNoun(text.Singular(name)); held != "" && name == text.Singular(name) {
		name = cmp.Or(k.listing.Noun, held)
	}
	if name == "people" {
		return "person", name
	}
	if one = text.Singular(name); one != name {
		return one, name
	}
	return name, text.Plural(name)
}

// claimNouns gives k the first of its names that no better kind has. It reports
// whether k is worth keeping: a second view of the same records is not.
func (k *kind) claimNouns(taken map[string]bool) bool {
	one, many := k.nouns()
	if taken[one] && k.found.Edit == nil {
		return false
	}
	for _, qualifier := range slices.Concat(k.names()[1:], wordsOf(k.route), []string{"other"}) {
		qualifier = text.Singular(draft.ID(qualifier))
		isTelling := qualifier != "" && qualifier != "item" && !strings.Contains(one, qualifier)
		if taken[one] && isTelling && !taken[qualifier+"-"+one] {
			one, many = qualifier+"-"+one, qualifier+"-"+many
		}
	}
	k.found.One, k.found.Many, taken[one] = one, many, true
	return true
}
