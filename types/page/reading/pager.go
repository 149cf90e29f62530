package reading

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/hint"
)

// Paging is how a page leads to the other pages of its list or its text. A link
// that works only by script has no URL, and neither has a form's button.
type Paging struct {
	Next    *page.Link // nil on the last page, or the only one
	Numbers []PageLink // the links in its rows of page numbers, in order
}

// A PageLink is a link that shows a page's number.
type PageLink struct {
	page.Link
	Number int
}

// Pager returns the links to p's other pages.
func Pager(p *page.Page) Paging {
	var paging Paging
	rows := numberRows(p)
	for _, row := range rows {
		paging.Numbers = append(paging.Numbers, row.links...)
	}
	if paging.Next = bestNext(nextCandidates(p, rows)); paging.Next == nil {
		paging.Next = bestNext(nextButtons(p))
	}
	return paging
}

// A candidate is a link that may lead to the next page.
type candidate struct {
	page.Link
	label       direction // what its text, title or icon says
	name        direction // what its class or rel says
	followsRow  bool      // its number is the one after the present page's
	stepsOn     bool      // its address is the present one with a page number raised
	stepsBack   bool
	inPager     bool
	inSlider    bool
	samePath    bool // only its query differs
	isElsewhere bool // its address has nothing in common with a page of a list
}

// nextSignals weigh the evidence for one address, over all the links to it.
// The number outweighs the word, since some pagers' "next" skips ten pages.
var nextSignals = []struct {
	name   string
	weight int
	holds  func(*candidate) bool
}{
	{"has the next number", 8, func(c *candidate) bool { return c.followsRow }},
	{"says next page", 6, func(c *candidate) bool { return c.label == nextPage }},
	{"says next", 4, func(c *candidate) bool { return c.label == next }},
	{"says more, or is an arrow", 2, func(c *candidate) bool { return c.label == onward }},
	{"is a double arrow", 1, func(c *candidate) bool { return c.label == far }},
	{"is marked as next", 2, func(c *candidate) bool { return c.name == next }},
	{"raises the page number", 3, func(c *candidate) bool { return c.stepsOn }},
	{"is marked, and only its query differs", 2, func(c *candidate) bool { return c.name == next && c.samePath }},
	{"is in a pager", 1, func(c *candidate) bool { return c.inPager }},
	{"lowers the page number", -2, func(c *candidate) bool { return c.stepsBack }},
	{"is in a slider or a calendar", -3, func(c *candidate) bool { return c.inSlider }},
	{"has the title of another page", -4, (*candidate).hasTitle},
	{"has no page number", -2, func(c *candidate) bool { return c.isElsewhere }},
}

const minNextScore = 4

func bestNext(candidates []*candidate) *page.Link {
	byTarget := map[string][]*candidate{}
	for _, c := range candidates {
		byTarget[c.target()] = append(byTarget[c.target()], c)
	}
	var best []*candidate
	bestScore := minNextScore - 1
	for _, c := range candidates {
		alike := byTarget[c.target()]
		delete(byTarget, c.target())
		if score := nextScore(alike); score > bestScore {
			best, bestScore = alike, score
		}
	}
	if best == nil {
		return nil
	}
	// The link that says "next" is the one that can be found again on other pages.
	saysNext := func(c *candidate) bool { return c.label != none || c.name != none }
	return &best[max(slices.IndexFunc(best, saysNext), 0)].Link
}

func nextScore(links []*candidate) int {
	score := 0
	for _, signal := range nextSignals {
		if slices.ContainsFunc(links, signal.holds) {
			score += signal.weight
		}
	}
	return score
}

func (c *candidate) target() string {
	if c.URL == nil {
		return page.Attr(c.Node, "href") + page.Attr(c.Node, "onclick") + page.Attr(c.Node, "name") + page.Attr(c.Node, "value")
	}
	return withoutFragment(c.URL)
}

func withoutFragment(u *url.URL) string {
	whole, _, _ := strings.Cut(u.String(), "#")
	return whole
}

func nextCandidates(p *page.Page, rows []numberRow) []*candidate {
	followers, ownScripts := map[*html.Node]bool{}, map[string]bool{}
	for _, row := range rows {
		followers[row.next(p)] = true
		ownScripts[row.ownScript(p)] = true
	}
	var candidates []*candidate
	for _, n := range p.Elements(atom.A, atom.Link) {
		if n.DataAtom == atom.Link && !hasRel(n, "next") {
			continue
		}
		c := &candidate{label: labelDirection(n), name: nameDirection(n), followsRow: followers[n]}
		if !c.pointsOn() && !c.followsRow || isDisabled(n) {
			continue
		}
		link, ok := pagerLink(p, n)
		c.Link = link
		if ok && !isPresentPage(p, link) && !ownScripts[c.target()] {
			c.weighPlace()
			c.weighAddress(p.URL)
			candidates = append(candidates, c)
		}
	}
	return candidates
}

// nextButtons returns the buttons that may send a form to get the next page.
func nextButtons(p *page.Page) []*candidate {
	var candidates []*candidate
	for _, n := range p.Elements(atom.Input, atom.Button) {
		kind := strings.ToLower(page.Attr(n, "type"))
		submits := kind == "submit" || kind == "image" || kind == "" && page.Is(n, atom.Button) && page.HasAttr(n, "name")
		if !submits || page.HasAttr(n, "disabled") || isDisabled(n) {
			continue
		}
		c := &candidate{Link: page.Link{Node: n, Text: page.Text(n)}, label: labelDirection(n), name: nameDirection(n)}
		if c.pointsOn() {
			c.weighPlace()
			candidates = append(candidates, c)
		}
	}
	return candidates
}

// pointsOn weighs c's label against its markup. Blogs mark "Older posts" as previous, so plain words win.
func (c *candidate) pointsOn() bool {
	return c.label >= next || min(c.label, c.name) > back && max(c.label, c.name) > none
}

// pagerLink returns the link that n is, unless it leads off the site or nowhere.
func pagerLink(p *page.Page, n *html.Node) (page.Link, bool) {
	link := page.Link{Node: n, Text: page.Text(n)}
	href := strings.TrimSpace(page.Attr(n, "href"))
	if href != "" && href[0] != '#' {
		link.URL = p.Resolve(href)
	}
	if link.URL == nil {
		script := page.Attr(n, "onclick") + strings.TrimPrefix(href, "javascript:void(0)")
		return link, strings.Contains(script, "(")
	}
	return link, isOnSite(p, link.URL)
}

func isOnSite(p *page.Page, u *url.URL) bool {
	return u.Host == p.URL.Host || address.SameSite(u, p.URL)
}

func isPresentPage(p *page.Page, link page.Link) bool {
	return link.URL != nil && link.URL.RequestURI() == p.URL.RequestURI()
}

func isDisabled(n *html.Node) bool {
	return page.Attr(n, "aria-disabled") == "true" || hint.IsNamed(n, "disabled") || hint.IsNamed(n.Parent, "disabled")
}

func (c *candidate) weighPlace() {
	const levels = 4
	for n, level := c.Node, 0; n != nil && level < levels; n, level = n.Parent, level+1 {
		hints := hint.Of(n)
		c.inPager = c.inPager || hints.Has(hint.Pager) || hint.IsNamed(n, "pages")
		c.inSlider = c.inSlider || hints.Has(hint.Slider) || hint.IsNamed(n, "calendar", "datepicker")
	}
}

func (c *candidate) weighAddress(present *url.URL) {
	if c.URL == nil {
		return
	}
	step := stepBetween(present, c.URL)
	if c.inPager && step == 0 {
		step = offsetStep(present.Path, c.URL.Path)
	}
	c.stepsOn = step > 0
	c.stepsBack = step < 0
	c.samePath = c.URL.Path == present.Path
	c.isElsewhere = step == 0 && !c.samePath && pageNumber(c.URL) == 0 && !differInNumbers(present.Path, c.URL.Path)
}

// hasTitle reports whether c names what it leads to, as the link to a blog's next post does.
func (c *candidate) hasTitle() bool {
	return c.label == none && countWords(c.Text) > maxLabelWords
}

func hasRel(n *html.Node, rel string) bool {
	return slices.Contains(strings.Fields(strings.ToLower(page.Attr(n, "rel"))), rel)
}
