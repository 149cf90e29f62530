package webpage

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/route"
)

// markedTitleFactor is how much more a heading counts than a bare link.
const markedTitleFactor = 1.8

// titlePath returns the path at which the elements have the most different
// text, and about how many have something there.
func titlePath(elements []*node) (best string, count int) {
	worth, counts, seen := map[string]float64{}, map[string]int{}, map[[2]string]bool{}
	looked := 0
	for _, n := range spread(elements) {
		looked++
		for _, t := range n.outlined().titles {
			counts[t.path]++
			if key := [2]string{t.path, t.node.textStart()}; !seen[key] {
				seen[key] = true
				worth[t.path] += math.Sqrt(float64(t.node.titleWorth())) * t.node.prominence(n)
			}
			if count == 0 || worth[t.path] > worth[best] || t.path == best {
				best, count = t.path, counts[t.path]
			}
		}
	}
	return best, count * len(elements) / max(looked, 1)
}

// sayTheSame reports whether links all have one text, as "Website" does.
func sayTheSame(links []*node) bool {
	return all(links, func(n *node) bool { return n.textStart() == links[0].textStart() })
}

// withTitle returns the elements that have a title at path, and those titles. A
// record built a little differently, say without a picture, has its title
// elsewhere.
func withTitle(elements []*node, path string) (records, titles []*node) {
	onPath := func(t placedTitle) bool { return t.path == path }
	i := slices.IndexFunc(elements, func(n *node) bool { return n.findTitle(onPath) != nil })
	if i < 0 {
		return nil, nil
	}
	model := elements[i]
	for _, n := range elements {
		title := n.findTitle(onPath)
		if title == nil && len(n.classes) > 0 && model.has(n.classes[0].selector) {
			title = n.titleLike(model, model.findTitle(onPath))
		}
		if title != nil {
			records, titles = append(records, n), append(titles, title)
		}
	}
	return records, titles
}

func (n *node) findTitle(test func(placedTitle) bool) *node {
	titles := n.outlined().titles
	if i := slices.IndexFunc(titles, test); i >= 0 {
		return titles[i].node
	}
	return nil
}

// titleLike returns what is to n as title is to model, or nil.
func (n *node) titleLike(model, title *node) *node {
	const minLikeness, oneWord = 0.6, 4
	isAlike := n.outlined().parts.likeness(model.outlined().parts) > minLikeness
	return cmp.Or(
		n.findTitle(func(t placedTitle) bool { return t.node.isLike(title) }),
		n.findTitle(func(t placedTitle) bool { return isAlike && t.node.titleWorth() > oneWord }),
	)
}

// isLike reports whether the links or headings n and other have one tag and
// class, and lead to addresses of one form.
func (n *node) isLike(other *node) bool {
	sameClass := len(n.classes)+len(other.classes) == 0 || len(n.classes) > 0 && other.has(n.classes[0].selector)
	return n.Data == other.Data && sameClass && addressForm(n.attr("href")) == addressForm(other.attr("href"))
}

// textStart returns enough of n's text to tell it from another's.
func (n *node) textStart() string {
	const maxParts, maxBytes = 6, 200
	var b strings.Builder
	for d := range n.visible(maxParts) {
		b.WriteString(d.attr("alt"))
		if d.own > 0 {
			b.WriteString(d.FirstChild.Data[:min(len(d.FirstChild.Data), maxBytes)])
			b.WriteString(d.LastChild.Data[:min(len(d.LastChild.Data), maxBytes)])
		}
	}
	return cmp.Or(b.String(), n.attr("href"))
}

// isMarkedTitle reports whether n is, or is just within, a heading of record or
// what a class calls its title.
func (n *node) isMarkedTitle(record *node) bool {
	const levels = 3
	for level := 0; level < levels && record.holds(n); n, level = n.parent, level+1 {
		if n.isHeading() || slices.ContainsFunc(n.classes, func(c class) bool { return roleOf(c.words) == "title" }) {
			return true
		}
	}
	return false
}

func (n *node) prominence(record *node) float64 {
	if n.isMarkedTitle(record) {
		return markedTitleFactor
	}
	return 1
}

// titleWorth is how much n's text could pass for a title. A date, an image, an
// email address or a further search does so only if there is nothing else.
func (n *node) titleWorth() int {
	const maxDate = 24
	if n.hasDate && n.size < maxDate || n.pictured || !n.leadsToPage() || n.narrowsSearch() {
		return 1
	}
	return min(n.size, shortText)
}

// narrowsSearch reports whether n is a link that asks the page's own search for more words.
func (n *node) narrowsSearch() bool {
	here := n.tree.page.URL
	if here.RawQuery == "" || !strings.Contains(n.href(), "?") {
		return false
	}
	key, to := route.Parse(here, "").SearchKey(), n.tree.page.Resolve(n.href())
	if key == "" || to == nil || to.Path != here.Path {
		return false
	}
	asked := to.Query().Get(key)
	return asked != "" && !strings.EqualFold(asked, here.Query().Get(key))
}
