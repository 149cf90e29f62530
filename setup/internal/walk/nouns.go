package walk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

var isFiller = text.Set(`a an the all my our your list lists of browse manage view show recent latest home index
	overview dashboard start data item items row entry record this changes sitemap main to select see more`)

// nounIn returns the noun of a label such as "All posts" or "Add asset", or "".
func nounIn(label string) string {
	withoutCount := strings.TrimRight(label, "0123456789() ")
	said := slices.DeleteFunc(strings.Split(draft.ID(withoutCount), "-"), func(word string) bool {
		return isFiller(word) || words.Of(word).Has(words.New) || words.Of(word).Has(words.Edit)
	})
	noun := strings.Join(said, "-")
	if len(said) > maxLabelWords || strings.ContainsAny(noun, "0123456789") {
		return ""
	}
	return noun
}

// names returns what the site may call the records of k, the likeliest first.
func (k *kind) names() []string {
	var byRecords, byKey string
	if records := k.listing.Records; records != nil {
		byRecords = webpage.NounOf(records.Route)
		if id := records.Route.ID(); !route.IsIDKey(id.Key) && !route.ChoosesPage(id.Key) {
			byKey = nounIn(strings.TrimSuffix(id.Key, "id"))
		}
		byRecords = cmp.Or(byRecords, nounIn(lastValue(records.Route))) // edit.php?table=alias&edit=7
	}
	byLabel, byList := nounIn(k.label), webpage.NounOf(k.route)
	if k.isOnePath {
		byRecords, byList = "", ""
	}
	if byRecords != "" && byRecords != byList && !isPlural(byRecords) && isPlural(byList) {
		byRecords = "" // /ticket.php says less than /tickets.php, and /mina/{id} nothing
	}
	names := []string{nounIn(k.newLabel)}
	if names[0] == "" && strings.HasSuffix(strings.ToLower(k.newLabel), " list") { // for once, no filler
		names[0] = "list"
	}
	for _, name := range []string{byLabel, byRecords, byList, nounIn(lastValue(k.route))} {
		if isPlural(name) {
			names = append(names, name)
		}
	}
	if k.isOnePath && k.listing.Records != nil && !route.IsID(k.listing.Records.Links[0].ID) {
		byKey = cmp.Or(byKey, "page")
	}
	names = append(names, byRecords, byKey, byLabel, byList, k.listing.Noun, nounIn(k.page.Name()), "item")
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// lastValue returns the last value of an address's query, which may choose its list.
func lastValue(r route.Route) string {
	for _, p := range slices.Backward(r.Query) {
		if p.Input == "" && p.Value != "" && !route.IsID(p.Value) && !namesFilter(p.Key) && !isListSetting(p.Key) {
			return p.Value
		}
	}
	return ""
}

// nouns returns what one record of k is called, and many.
func (k *kind) nouns() (one, many string) {
	one, many = k.inflect(k.names()[0])
	if k.isPinned && !k.isOnePath { // the person knows this list by its address
		many = cmp.Or(webpage.NounOf(k.route), many)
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
