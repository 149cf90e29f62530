package webpage

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// shortText is about one sentence.
const shortText = 80

// A subject is the one thing that a page is about: an article, a ticket.
type subject struct {
	prose int // how much text the page's content has outside its list
}

// findSubject returns the page's subject, or nil if it has no headline with
// text or labelled values.
func (s *sourcePage) findSubject() *subject {
	const fewWords = 10
	headline := s.findHeadline(func(*node) bool { return true })
	if headline == nil {
		return nil
	}
	found, size, hasLabels := &subject{}, 0, false
	for _, n := range s.tree.nodes[headline.parent.at:] {
		hasLabels = hasLabels || n.isMarkedLabel()
		if !n.isTextUnder(headline) {
			continue
		}
		size += n.own
		if n.isContent() && (s.list == nil || !s.list.holds(n)) {
			found.prose += n.own
		}
	}
	if size < fewWords && !hasLabels {
		return nil
	}
	return found
}

// isTextUnder reports whether n has text of its own that could belong to headline.
func (n *node) isTextUnder(headline *node) bool {
	if n.own == 0 || n.weight < asideWeight || headline.holds(n) || n.isControl() || n.isHeading() {
		return false
	}
	form := n.within(atom.Form)
	return form == nil || form.holds(headline) // some frameworks wrap the whole page in one
}

// What speaks for and against an element as the headline.
const (
	minHeadlineScore = 1.5
	titleClassScore  = 1
	inTitleScore     = 1 // and up to twice that again, the more of the <title> it is
	inArticleScore   = 0.5
	outsideScore     = -2
	siteNameScore    = -3.5
)

var headingScores = map[atom.Atom]float64{atom.H1: 3, atom.H2: 1.4, atom.H3: 1}

// findHeadline returns the heading that names the page rather than the site, among
// those that pass test, or nil.
func (s *sourcePage) findHeadline(test func(*node) bool) *node {
	var best *node
	most := minHeadlineScore
	title, site := s.page.Title(), s.siteTitle()
	for _, n := range s.tree.nodes {
		if !n.mayBeHeadline() || s.list != nil && s.list.holds(n) || !test(n) {
			continue
		}
		if score := n.headlineScore(title, site); score > most {
			best, most = n, score
		}
	}
	return best
}

func (n *node) mayBeHeadline() bool {
	const maxHeadline, maxParts = 300, 20
	return n.size > 0 && n.size <= maxHeadline && n.end-n.at <= maxParts && (n.isHeading() || n.role() == "title")
}

func (n *node) headlineScore(title, site string) float64 {
	label := n.text()
	score := headingScores[n.DataAtom]
	if n.role() == "title" || n.parent.role() == "title" {
		score += titleClassScore
	}
	if label != "" && strings.Contains(strings.ToLower(title), strings.ToLower(label)) {
		score += inTitleScore * (1 + 2*float64(len(label))/float64(len(title)))
	}
	if n.inMain || n.within(atom.Article) != nil {
		score += inArticleScore
	} else if !n.isContent() {
		score += outsideScore
	}
	leadsHome := slices.ContainsFunc(n.children, func(a *node) bool { return a.hasRel("home") || a.attr("href") == "/" })
	if leadsHome || label == site && site != title {
		score += siteNameScore
	}
	return score
}
