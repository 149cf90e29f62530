package webpage

import (
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// What a list's score is multiplied by.
const (
	tableFactor    = 1.5
	untitledFactor = 0.4
	vouchedFactor  = 1.5 // for untitled records that have a pager or a telling class
	pagedFactor    = 2.5
	inMainFactor   = 1.3
	articleFactor  = 1.1
	submenuFactor  = 0.25

	// Menus and sidebars have no pages, whatever their wrappers are called, so a
	// pager raises a list's weight to this power.
	pagedWeightPower = 0.35
)

// What adds to a record's worth.
const (
	maxTitleWorth = 70
	maxRestWorth  = 120
	dateBonus     = 0.4
	imageBonus    = 0.2
)

// countWorth is what a number of records counts for. Each adds less than the
// last, so that a long menu does not outweigh a short list.
func countWorth(records int) float64 {
	const usualPower, anyPower, usualMost = 0.35, 0.25, 100
	return math.Pow(float64(records), anyPower) * math.Pow(float64(min(records, usualMost)), usualPower)
}

// rate scores l.
func (l *list) rate(pagers []*node) {
	l.paged = l.isFollowedBy(pagers)
	l.weight = mean(l.records, func(_ int, n *node) float64 { return n.weight })
	if l.paged && l.weight > navigationWeight && !l.isComments() {
		l.weight = math.Pow(l.weight, pagedWeightPower)
	}
	l.score = countWorth(len(l.records)) * mean(l.records, l.recordWorth) * l.regularity() * l.weight
	switch {
	case l.table != nil && l.leadsAway(): // however few its rows are, it is more than a few links
		l.score = max(l.score*tableFactor+minScore, faintScore)
	case l.table != nil:
		l.score = l.score*tableFactor + minScore
	case l.titles != nil:
		l.score *= l.distinctness() * l.linkLikeness() / l.titlesPerRecord()
	case l.paged || slices.ContainsFunc(sharedClasses(l.records), func(c class) bool { return c.words != nil }):
		l.score *= untitledFactor * vouchedFactor
	default:
		l.score *= untitledFactor
	}
	if l.paged {
		l.score *= pagedFactor
	}
	if l.records[0].inMain {
		l.score *= inMainFactor
	}
	if l.records[0].is(atom.Article) {
		l.score *= articleFactor
	}
}

// isComments reports whether l is the comments on something.
func (l *list) isComments() bool { return l.records[0].weight == commentsWeight }

// leadsAway reports whether most of l's titles are links to other pages, as the
// headings of an article's sections are not.
func (l *list) leadsAway() bool {
	return l.titles != nil && mean(l.titles, func(_ int, n *node) float64 {
		link := n.within(atom.A)
		return oneIf(link != nil && !link.leadsWithinPage())
	}) > 0.5
}

func (n *node) leadsWithinPage() bool { return len(n.attr("href")) > 1 && n.attr("href")[0] == '#' }

// recordWorth is how much the ith record says: its title, and less so the rest.
func (l *list) recordWorth(i int, n *node) float64 {
	title, factor := 0, 1.0
	if l.titles != nil {
		if n.isRunningText() && l.titles[i].offset > n.offset {
			return 0
		}
		title, factor = min(l.titles[i].size, maxTitleWorth), (1+l.titles[i].prominence(n))/2
		if n.isSubmenuItem() {
			factor *= submenuFactor
		}
	}
	if n.hasDate || l.paired && n.next() != nil && n.next().hasDate {
		factor += dateBonus
	}
	if n.hasImage {
		factor += imageBonus
	}
	rest := float64(l.size(i) - title)
	return (float64(title) + maxRestWorth*rest/(rest+maxRestWorth)) * factor
}

// isSubmenuItem reports whether n is a few words of link, in a list within a list.
func (n *node) isSubmenuItem() bool {
	const fewWords = 30
	item := n.within(atom.Li)
	return n.plain() == 0 && n.size < fewWords && item != nil && item.parent.within(atom.Li) != nil
}

// isRunningText reports whether n is prose, in which a link is a title only if it
// comes first.
func (n *node) isRunningText() bool {
	return n.own > shortText/2 && n.own > 2*n.linked && (n.is(atom.P) || n.is(atom.Li) && !n.hasDate)
}

// regularity is 1 for records of one build and a similar length, and near 0 for
// the parts of a page's layout.
func (l *list) regularity() float64 {
	const tolerance = 1.3 // of the mean length over the median
	usual := typical(l.records)
	likeness := mean(l.records, func(_ int, n *node) float64 { return n.outlined().parts.likeness(usual) })
	sizes := make([]int, len(l.records))
	for i := range sizes {
		sizes[i] = l.size(i)
	}
	slices.Sort(sizes)
	balance := float64(sizes[len(sizes)/2]) / mean(l.records, func(i int, _ *node) float64 { return float64(sizes[i]) })
	strictness := 1 + minRecords/float64(len(sizes)) // few elements are often alike by chance
	return math.Pow(likeness, strictness) * min(1, tolerance*balance)
}

// distinctness is the share of titles that differ in their words or their link.
func (l *list) distinctness() float64 {
	texts, targets, count := map[string]bool{}, map[string]bool{}, 0.0
	for _, title := range spread(l.titles) {
		count++
		texts[title.textStart()] = true
		targets[title.attr("href")+title.attr("onclick")] = true
	}
	return float64(max(len(texts), (len(texts)+len(targets))/2)) / count
}

// linkLikeness is higher when the titles lead to addresses of one form, as
// records' do and a menu's do not, and lowest when they lead within the page.
func (l *list) linkLikeness() float64 {
	const base, oneFormBonus, inPageCost = 0.7, 0.4, 0.5
	forms := map[string]float64{}
	var most, inPage, count float64
	for _, title := range spread(l.titles) {
		count++
		inPage += oneIf(title.leadsWithinPage() && title.attr("onclick") == "")
		if form := addressForm(title.attr("href")); form != "" {
			forms[form]++
			most = max(most, forms[form])
		}
	}
	return base + oneFormBonus*most/count - inPageCost*inPage/count
}

// addressForm returns what the addresses of like records share: all but their
// numbers, their last segment and their query's values. It is a rough and quick
// [route.Route.Shape], since it is asked of every link in every group.
func addressForm(href string) string {
	if _, rest, absolute := strings.Cut(href, "//"); absolute {
		_, href, _ = strings.Cut(rest, "/")
	}
	path, query, _ := strings.Cut(href, "?")
	if query != "" {
		for pair := range strings.SplitSeq(query, "&") {
			key, _, _ := strings.Cut(pair, "=")
			path += "?" + key
		}
		return path
	}
	path = strings.Trim(path, "/")
	form := strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, path[:max(strings.LastIndex(path, "/"), 0)])
	if hasDigit(path) || strings.Count(path, "-") > 2 {
		form += "/#"
	}
	return form
}

// titlesPerRecord is about 1 for records, and more for the rows of a grid or
// the sections of a page, which hold several records each.
func (l *list) titlesPerRecord() float64 {
	const twoWords = 12
	return mean(l.records, func(i int, n *node) float64 {
		count := float64(n.twinText(l.titles[i])) / float64(l.titles[i].size)
		if l.paired && n.next() != nil {
			n = n.next()
		}
		// Under a section's own heading, it is the links that are the titles.
		for _, t := range n.outlined().titles {
			if t.node.size > twoWords && t.node != l.titles[i] && 2*n.twinText(t.node) > l.size(i) {
				count = max(count, float64(n.twinText(t.node))/float64(t.node.size))
			}
		}
		return max(1, count)
	})
}

// twinText measures the text of title and its twins in n, each link once.
func (n *node) twinText(title *node) int {
	total, seen := 0, map[string]bool{}
	for d := range n.visible(outlineLimit) {
		if !d.isTwin(title, n) {
			continue
		}
		if href := d.href(); href == "" || !seen[href] {
			total, seen[href] = total+d.size, true
		}
	}
	return total
}

// isTwin reports whether n is like other, and reached from record by the same tags.
func (n *node) isTwin(other, record *node) bool {
	if n.depth != other.depth || !n.isLike(other) {
		return false
	}
	for ; n != other && n != record; n, other = n.parent, other.parent {
		if n.Data != other.Data {
			return false
		}
	}
	return true
}

// isFollowedBy reports whether one of pagers, which are in page order, comes
// soon after the last record.
func (l *list) isFollowedBy(pagers []*node) bool {
	const maxElementsBetween = 40
	last := l.records[len(l.records)-1]
	i, _ := slices.BinarySearchFunc(pagers, last.end, func(p *node, at int) int { return p.at - at })
	if i == len(pagers) || l.holds(pagers[i]) {
		return false
	}
	maxTextBetween := 3*max(l.size(len(l.records)-1), l.stride()) + 4*shortText
	if last.weight <= menuWeight { // else the pager of a short list would pass for that of the menu above it
		maxTextBetween = last.size + shortText
	}
	return pagers[i].at-last.end < maxElementsBetween && pagers[i].offset-last.offset < maxTextBetween
}
