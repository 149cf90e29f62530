package webpage

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// shortText is about one sentence.
const shortText = 80

// A subject is the one thing that a page is about: an article, a ticket.
type subject struct {
	headline, body *node
	labels         []*node // dt and th elements, each followed by its value
	prose          int     // how much text the page's content has outside its list
}

// findSubject returns the page's subject, or nil if it has no headline with
// text, a date or labelled values.
func (s *sourcePage) findSubject() *subject {
	sub := &subject{headline: s.headline()}
	if sub.headline == nil {
		return nil
	}
	// Text counts for its own block, and less for the blocks around that.
	worth := map[*node]float64{}
	for _, n := range s.tree.nodes[sub.headline.parent.at:] {
		if n.isLabel() {
			sub.labels = append(sub.labels, n)
		}
		if !sub.isText(n) {
			continue
		}
		if n.isContent() && (s.list == nil || !s.list.holds(n)) {
			sub.prose += n.own
		}
		block := n
		for !block.is(atom.Div, atom.Article, atom.Section, atom.Main, atom.Td, atom.Body) && block.parent.parent != nil {
			block = block.parent
		}
		for share := 1.0; share > 0.2 && (share == 1 || n.isContent()) && block.parent != nil; share, block = share/2, block.parent {
			worth[block] += share * n.weight * float64(n.own*n.own) / float64(n.own+20) * sub.bodyLikelihood(block)
			if sub.body == nil || worth[block] > worth[sub.body] {
				sub.body = block
			}
		}
	}
	if sub.labels == nil && (sub.body == nil || sub.body.plain() < 10) {
		return nil
	}
	return sub
}

// isLabel reports whether n names the value that follows it.
func (n *node) isLabel() bool {
	value := n.next()
	return value != nil && n.size > 0 && n.size <= 40 && n.weight >= asideWeight && (n.isContent() || n.is(atom.Dt, atom.Th) && n.inMain) &&
		(n.is(atom.Dt, atom.Th) && value.is(atom.Dd, atom.Td) || n.has(".label") && value.has(".value"))
}

// isText reports whether n has text of its own that could be part of the body.
func (sub *subject) isText(n *node) bool {
	if n.own == 0 || n.weight < asideWeight || sub.headline.holds(n) || n.is(atom.A, atom.Label, atom.Button, atom.Th, atom.Dt) || n.isHeading() {
		return false
	}
	form := n.within(atom.Form)
	return form == nil || form.holds(sub.headline) // some frameworks wrap the whole page in one
}

var isBodyWord = text.Set(`content contents con cont body description desc text wiki markup markdown prose output`)

func (sub *subject) bodyLikelihood(n *node) float64 {
	if n.holds(sub.headline) {
		return 0.7
	}
	for _, h := range n.hooks {
		if len(h.words) > 0 && isBodyWord(h.words[len(h.words)-1]) {
			if isRecordNoun(h.words...) || slices.Contains(h.words, "entry") || slices.Contains(h.words, "render") {
				return 6
			}
			return 2
		}
	}
	if strings.HasSuffix(n.attr("id"), "con") || strings.HasSuffix(n.attr("id"), "content") {
		return 1.5
	}
	return 1
}

// headline returns the heading that names the page rather than the site, or nil.
func (s *sourcePage) headline() *node {
	var best *node
	title, most := s.title(), 1.5
	site := s.siteTitle()
	for _, n := range s.tree.nodes {
		if n.size == 0 || n.size > 300 || n.end-n.at > 20 || !n.isHeading() && n.role() != "title" || s.list != nil && s.list.holds(n) {
			continue
		}
		label := n.text()
		score := map[atom.Atom]float64{atom.H1: 3, atom.H2: 1.4, atom.H3: 1}[n.DataAtom]
		if n.role() == "title" || n.parent.role() == "title" {
			score++
		}
		if strings.Contains(strings.ToLower(title), strings.ToLower(label)) {
			score += 1 + 2*float64(len(label))/float64(len(title))
		}
		if n.inMain || n.within(atom.Article) != nil {
			score += 0.5
		} else if !n.isContent() {
			score -= 2
		}
		if label == site && site != title || slices.ContainsFunc(n.children, func(a *node) bool { return a.hasRel("home") || a.attr("href") == "/" }) {
			score -= 3.5
		}
		if score > most {
			best, most = n, score
		}
	}
	return best
}

// fields says how to read sub from any page like its own.
func (sub *subject) fields() fieldSet {
	var set fieldSet
	set.add(spec.HTMLField{Name: "headline", Selector: sub.headline.fieldSelector(), Required: true})
	root := sub.headline.tree.root()
	for _, label := range sub.labels[:min(len(sub.labels), maxFields)] {
		name, value := fieldName(label.text()), label.next()
		selector := label.Data + ":contains(" + quoted(label.text()) + ") + " + value.Data
		if label.has(".label") {
			selector = ".label:contains(" + quoted(label.text()) + ") + .value"
		}
		if found := root.find(selector); name != "" && len(found) > 0 && found[0] == value && !set.has(name) {
			set.add(spec.HTMLField{Name: name, Selector: selector})
		}
	}
	sub.addNear(&set, "published_at", "meta[property='article:published_time']", func(n *node) bool {
		return n.is(atom.Time) || n.attr("datetime") != "" || n.hasDate && (n.size <= 40 && n.role() == "published_at" || n.size <= 20 && n.own == n.size && !strings.HasSuffix(n.text(), "ago"))
	})
	sub.addNear(&set, "author", "", func(n *node) bool {
		return n.size > 0 && n.size <= 60 && (n.role() == "author" || n.hasRel("author"))
	})
	if body := sub.body; body != nil && !set.has("body") && !slices.ContainsFunc(sub.labels, func(label *node) bool { return label.next() == body }) {
		// A block that has no name is found only by its place, which varies.
		for steps := 0; len(body.words()) == 0 && body.is(atom.Div) && steps < 3 && !body.parent.holds(sub.headline); steps++ {
			body = body.parent
		}
		set.add(spec.HTMLField{Name: "body", Selector: body.fieldSelector()})
	}
	return set
}

// addNear adds a field for the element nearest the headline that passes test,
// or else for the meta element that the selector matches.
func (sub *subject) addNear(set *fieldSet, name, meta string, test func(*node) bool) {
	if set.has(name) {
		return
	}
	h := sub.headline
	distance := func(n *node) int { return max(n.at-h.at, 4*(h.at-n.at)) }
	near := slices.DeleteFunc(slices.Clone(h.tree.nodes[max(h.at-30, 0):min(h.at+150, len(h.tree.nodes))]), func(n *node) bool {
		return n.holds(h) || !test(n) || n.weight < h.weight && n.within(atom.Article) == nil
	})
	if len(near) > 0 {
		n := slices.MinFunc(near, func(a, b *node) int { return cmp.Compare(distance(a), distance(b)) })
		for d := range n.visible(8) {
			if d.attr("datetime") != "" && name == "published_at" {
				set.add(spec.HTMLField{Name: name, Selector: d.fieldSelector(), Attribute: "datetime"})
				return
			}
		}
		selector := n.fieldSelector()
		if name == "author" && len(n.children) > 0 && n.children[0].is(atom.A) && n.children[0].size > 0 {
			selector += " > a"
		}
		set.add(spec.HTMLField{Name: name, Selector: selector})
	} else if meta != "" && len(h.tree.root().find(meta)) > 0 {
		set.add(spec.HTMLField{Name: name, Selector: meta, Attribute: "content"})
	}
}
