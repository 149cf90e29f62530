package walk

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

const (
	maxFilters = 12
	// maxWholeChoices is the most links that are taken for all there is. More are often only the top tags.
	maxWholeChoices = 9
)

// A narrowing is a link to a list with more in its query.
type narrowing struct {
	page.Evidence
	parts []route.Part
	// isOffered says that it stands beside the list as a choice, and is no record's own tag.
	isOffered bool
}

// filtersOf returns the keys with which the links of any page narrow a list of k.
// Those that are overridden work only at another address than the list's.
// A part of a list, such as a dashboard, takes none of the full list's filters.
func (w *Walk) filtersOf(k *kind, isPart bool) (filters, overridden []webpage.Filter) {
	var links, others []narrowing
	for _, p := range w.opened {
		for _, link := range p.Links() {
			if link.URL.RawQuery == "" || link.Role == page.Pager || isColumnName(link) {
				continue
			}
			r := p.Route(link.URL)
			parts := slices.DeleteFunc(k.narrowedBy(r), func(part route.Part) bool {
				own := k.route.Get(part.Key)
				return own != nil && own.Value == part.Value && !namesFilter(part.Key)
			})
			leadsAway := slices.ContainsFunc(parts, func(part route.Part) bool { return w.pageKeys[part.Key] })
			found := narrowing{link, parts, p == k.page && !p.InList(link)}
			if len(parts) == 0 || leadsAway || isPart && r.Path() != k.route.Path() {
				continue
			}
			if !mayOpen(p, link) {
				found = found.asButton()
			}
			if len(found.parts) > 0 && k.isOverridden(r) {
				others = append(others, found)
			} else if len(found.parts) > 0 {
				links = append(links, found)
			}
		}
	}
	return filtersIn(links), filtersIn(others)
}

// isOverridden reports whether the list's address has a bare word, such as ?all, that
// r lacks. The site may then pass over what r asks for.
func (k *kind) isOverridden(r route.Route) bool {
	own := k.route.Query
	return len(own) == 1 && own[0].Value == "" && r.Get(own[0].Key) == nil
}

func isColumnName(link page.Evidence) bool {
	for n := range link.Node.Ancestors() {
		if page.Is(n, atom.Thead) || page.Is(n, atom.Th) && link.Role == page.Filter {
			return true
		}
	}
	return false
}

var isFilterWord = text.Set(`status state role type kind filter tag tags label labels category cat priority scope
	assignee owner group`)

func namesFilter(key string) bool { return isFilterWord(text.Words(key)...) }

// asButton returns what counts of a link that the walk would not open: a button
// beside the list, or a count in a report. Only its keys for a state or the like
// are taken, and each call that sends them is judged again.
func (n narrowing) asButton() narrowing {
	asMenu := n.Evidence
	asMenu.Role = page.Menu
	isCount := route.IsNumber(n.Label)
	if n.Role != page.Button || !n.isOffered && !isCount || !policy.MayOpenLink(asMenu).Allowed {
		return narrowing{}
	}
	if isCount {
		n.Label = columnOf(n.Node)
	}
	isOther := func(p route.Part) bool { return !namesFilter(p.Key) && !isSwitch(p) }
	n.parts = slices.DeleteFunc(slices.Clone(n.parts), isOther)
	return n
}

// columnOf returns the name of the table's column that n is in, or "".
func columnOf(n *html.Node) string {
	for table := range n.Ancestors() {
		if !page.Is(table, atom.Table) {
			continue
		}
		grid := page.Grid(table)
		for _, row := range grid {
			if column := slices.Index(row, n.Parent); column >= 0 && column < len(grid[0]) && grid[0][column] != nil {
				return page.Text(grid[0][column])
			}
		}
		break
	}
	return ""
}

// narrowedBy returns the parts that r adds to the address of one of k's lists, or nil.
func (k *kind) narrowedBy(r route.Route) []route.Part {
	isNarrowed := func(l *list) bool {
		isElsewhere := func(p route.Part) bool {
			ours := l.route.Get(p.Key)
			return p.ChoosesPage() && (ours == nil || ours.Value != p.Value)
		}
		lacksPage := func(p route.Part) bool {
			isNeeded := p.ChoosesPage() || p.Value != "" && !route.IsListSetting(p.Key) && !namesFilter(p.Key)
			return isNeeded && r.Get(p.Key) == nil
		}
		isSameTable := l == k.list || l.listing.Columns != "" && k.listing.Columns != ""
		return isSameTable && l.route.Path() == r.Path() &&
			!slices.ContainsFunc(r.Query, isElsewhere) && !slices.ContainsFunc(l.route.Query, lacksPage)
	}
	if !slices.ContainsFunc(k.lists, isNarrowed) || !isPage(r) || k.isRecord(r) {
		return nil
	}
	isSeveral := func(p route.Part) bool { return strings.Contains(p.Key, "[") }
	if slices.ContainsFunc(r.Query, isSeveral) { // its keys mean something only together
		return nil
	}
	return r.Without(func(p route.Part) bool {
		isSecret := redact.IsCredentialName(p.Key) || redact.IsSecret(p.Key, p.Value)
		isSetting := route.IsListSetting(p.Key) || route.IsPageKey(p.Key) || p.ChoosesLook()
		return p.Value == "" || p.ChoosesPage() || isSetting || isSecret
	}).Query
}

func (k *kind) isRecord(r route.Route) bool {
	if k.listing.Records == nil {
		return false
	}
	_, fits := k.listing.Records.Route.Match(r)
	return fits
}

// filtersIn gathers the choices that links offer for each key.
func filtersIn(links []narrowing) []webpage.Filter {
	values := map[string][]string{}
	isAlone := map[string]bool{} // some link that is plainly a filter sets nothing else
	var keys []string
	for _, link := range links {
		for _, p := range link.parts {
			if values[p.Key] == nil {
				keys = append(keys, p.Key)
			}
			if !slices.Contains(values[p.Key], p.Value) {
				values[p.Key] = append(values[p.Key], p.Value)
			}
			isAlone[p.Key] = isAlone[p.Key] || len(link.parts) == 1 && (link.Role == page.Filter || namesFilter(p.Key))
		}
	}
	var filters []webpage.Filter
	for _, key := range keys {
		isVerb := words.Of(key).Has(words.Change) || route.IsIDKey(key)
		if !isVerb && (len(values[key]) > 1 || isAlone[key] && !route.IsSearchKey(key)) {
			filters = append(filters, filterOf(key, links, values))
		}
	}
	return filters[:min(len(filters), maxFilters)]
}

func filterOf(key string, links []narrowing, values map[string][]string) webpage.Filter {
	filter := webpage.Filter{Key: key}
	labels, offered := map[string]string{}, 0
	isFirst := true
	// A link that sets little else is the one whose label names the value.
	links = slices.Clone(links)
	slices.SortStableFunc(links, func(a, b narrowing) int { return len(a.parts) - len(b.parts) })
	for _, link := range links {
		part := route.Route{Query: link.parts}.Get(key)
		if part == nil {
			continue
		}
		if labels[part.Value] == "" && strings.ContainsFunc(link.Label, unicode.IsLetter) {
			labels[part.Value] = link.Label
			offered += when(link.isOffered && len(link.parts) == 1, 1)
		}
		if isFirst {
			filter.With, isFirst = slices.Clone(link.parts), false
		}
		filter.With = slices.DeleteFunc(filter.With, func(p route.Part) bool {
			return p.Key == key || len(values[p.Key]) > 1 || !isSwitch(p) || !slices.Contains(link.parts, p)
		})
	}
	for _, value := range values[key] {
		filter.Choices = append(filter.Choices, form.Choice{Value: value, Label: labels[value]})
	}
	filter.IsWhole = offered == len(filter.Choices) && offered > 1 && offered <= maxWholeChoices
	return filter
}

// isSwitch reports whether p only turns filtering on, as set_filter=1 does.
func isSwitch(p route.Part) bool { return slices.Contains(text.Words(p.Key), "filter") }
