package webpage

import (
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// bulk is what a number of records counts for. Each adds less than the last, so
// that a long menu does not outweigh a short list.
func bulk(records int) float64 {
	return math.Pow(float64(records), 0.25) * math.Pow(float64(min(records, 100)), 0.35)
}

// rate scores l.
func (l *list) rate(pagers []*node) {
	l.paged = l.isFollowedBy(pagers)
	l.weight = mean(l.records, func(_ int, n *node) float64 { return n.weight })
	// Menus and sidebars have no pages, whatever their wrappers are called.
	if l.paged && l.weight > navigationWeight && !l.isTalk() {
		l.weight = math.Pow(l.weight, 0.35)
	}
	l.score = bulk(len(l.records)) * mean(l.records, l.substance) * l.regularity() * l.weight
	switch {
	case l.header != nil:
		l.score = l.score*1.5 + minScore
	case l.titles == nil:
		if l.score *= 0.4; l.paged || slices.ContainsFunc(sharedHooks(l.records), func(h hook) bool { return h.words != nil }) {
			l.score *= 1.5
		}
	default:
		l.score *= l.distinctness() * l.kinship() / l.titlesPerRecord()
	}
	if l.paged {
		l.score *= 2.5
	}
	if l.records[0].inMain {
		l.score *= 1.3
	}
	if l.records[0].is(atom.Article) {
		l.score *= 1.1
	}
}

// isTalk reports whether l is the comments on something.
func (l *list) isTalk() bool { return l.records[0].weight == talkWeight }

// leadsAway reports whether most of l's titles are links to other pages, as the
// headings of an article's sections are not.
func (l *list) leadsAway() bool {
	return l.titles != nil && mean(l.titles, func(_ int, n *node) float64 {
		if a := n.within(atom.A); a == nil || len(a.attr("href")) > 1 && a.attr("href")[0] == '#' {
			return 0
		}
		return 1
	}) > 0.5
}

// substance is how much the ith record says: its title, and less so the rest.
func (l *list) substance(i int, n *node) float64 {
	title, marks := 0, 1.0
	if l.titles != nil {
		title, marks = min(l.titles[i].size, 70), (1+l.titles[i].prominence(n))/2
		if n.isProse() && l.titles[i].offset > n.offset {
			return 0
		}
		if n.isSubmenuItem() {
			marks *= 0.25
		}
	}
	if n.hasDate || l.paired && n.next() != nil && n.next().hasDate {
		marks += 0.4
	}
	if n.hasImage {
		marks += 0.2
	}
	rest := float64(l.size(i) - title)
	return (float64(title) + 120*rest/(rest+120)) * marks
}

// isSubmenuItem reports whether n is a few words of link, in a list within a list.
func (n *node) isSubmenuItem() bool {
	item := n.within(atom.Li)
	return n.plain() == 0 && n.size < 30 && item != nil && item.parent.within(atom.Li) != nil
}

// isProse reports whether n is running text, in which a link is a title only if
// it comes first.
func (n *node) isProse() bool {
	return n.own > 40 && n.own > 2*n.linked && (n.is(atom.P) || n.is(atom.Li) && !n.hasDate)
}

// regularity is 1 for records of one build and a similar length, and near 0 for
// the parts of a page's layout.
func (l *list) regularity() float64 {
	usual := typical(l.records)
	likeness := mean(l.records, func(_ int, n *node) float64 { return n.outlined().parts.likeness(usual) })
	sizes := make([]int, len(l.records))
	for i := range sizes {
		sizes[i] = l.size(i)
	}
	slices.Sort(sizes)
	balance := float64(sizes[len(sizes)/2]) / mean(l.records, func(i int, _ *node) float64 { return float64(sizes[i]) })
	// Few elements are often alike by chance.
	return math.Pow(likeness, 1+3/float64(len(sizes))) * min(1, 1.3*balance)
}

// distinctness is the share of titles that differ in their words or their link.
func (l *list) distinctness() float64 {
	texts, targets, count := map[string]bool{}, map[string]bool{}, 0.0
	for _, title := range judged(l.titles) {
		count++
		texts[title.opening()], targets[title.attr("href")+title.attr("onclick")] = true, true
	}
	return float64(max(len(texts), (len(texts)+len(targets))/2)) / count
}

// kinship is higher when the titles lead to addresses of one form, as records'
// do and a menu's do not, and lowest when they lead within the page.
func (l *list) kinship() float64 {
	forms, most, inPage, count := map[string]int{}, 0, 0, 0.0
	for _, title := range judged(l.titles) {
		count++
		href := title.attr("href")
		if len(href) > 1 && href[0] == '#' && title.attr("onclick") == "" {
			inPage++
		}
		form := addressForm(href)
		if forms[form]++; form != "" {
			most = max(most, forms[form])
		}
	}
	return 0.7 + 0.4*float64(most)/count - 0.5*float64(inPage)/count
}

// addressForm returns what the addresses of like records share: all but their
// numbers, their last segment and their query's values.
func addressForm(href string) string {
	if _, rest, absolute := strings.Cut(href, "//"); absolute {
		_, href, _ = strings.Cut(rest, "/")
	}
	path, query, _ := strings.Cut(href, "?")
	if key, _, _ := strings.Cut(query, "="); key != "" {
		return path + "?" + key
	}
	path = strings.Trim(path, "/")
	form := strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, path[:max(strings.LastIndex(path, "/"), 0)])
	if strings.ContainsAny(path, "0123456789") || strings.Count(path, "-") > 2 {
		form += "/#"
	}
	return form
}

// titlesPerRecord is about 1 for records, and more for the rows of a grid or
// the sections of a page, which hold several records each.
func (l *list) titlesPerRecord() float64 {
	return mean(l.records, func(i int, n *node) float64 {
		count := float64(n.twinText(l.titles[i])) / float64(l.titles[i].size)
		if l.paired && n.next() != nil {
			n = n.next()
		}
		// Under a section's own heading, it is the links that are the titles.
		for _, s := range n.outlined().titles {
			if s.node.size > 12 && s.node != l.titles[i] && 2*n.twinText(s.node) > l.size(i) {
				count = max(count, float64(n.twinText(s.node))/float64(s.node.size))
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
	last := l.records[len(l.records)-1]
	i, _ := slices.BinarySearchFunc(pagers, last.end, func(p *node, at int) int { return p.at - at })
	return i < len(pagers) && pagers[i].at-last.end < 40 && !l.holds(pagers[i]) &&
		pagers[i].offset-last.offset < 3*max(l.size(len(l.records)-1), l.stride())+4*shortText
}
