package webpage

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
)

const (
	maxSample     = 24 // records that fields are tried on
	maxProbes     = 160
	maxCardFields = 12
	maxFields     = 30
)

// A probe is a selector and what it finds in each record of a sample.
type probe struct {
	selector string
	sibling  int
	matches  []*node // nil where it finds nothing
	texts    []string
	example  *node
	filled   int  // how many texts are not empty
	distinct int  // how many differ
	several  bool // it finds more than one element in some record
}

func newProbe(records []*node, selector string, sibling int) *probe {
	p := &probe{selector: selector, sibling: sibling, matches: make([]*node, len(records)), texts: make([]string, len(records))}
	seen := map[string]bool{}
	for i, n := range records {
		if sibling > 0 {
			n = n.next()
		}
		if n == nil {
			continue
		}
		found := n.find(selector)
		if p.several = p.several || len(found) > 1; len(found) == 0 {
			continue
		}
		n = found[0]
		p.matches[i] = n
		if p.example, p.texts[i] = cmp.Or(p.example, n), n.text(); p.texts[i] != "" {
			p.filled++
			seen[p.texts[i]] = true
		}
	}
	p.distinct = len(seen)
	return p
}

// share returns in what part of the records p finds something that passes test.
func (p *probe) share(test func(i int, n *node) bool) float64 {
	passed := 0
	for i, n := range p.matches {
		if n != nil && test(i, n) {
			passed++
		}
	}
	return float64(passed) / float64(len(p.matches))
}

func (p *probe) field(name string) spec.HTMLField {
	return spec.HTMLField{Name: name, Selector: p.selector, Sibling: p.sibling}
}

func (p *probe) link() spec.HTMLField {
	return spec.HTMLField{Name: "link", Selector: p.selector, Attribute: "href", AbsoluteURL: true}
}

// sample returns up to maxSample of nodes, evenly spread.
func sample(nodes []*node) []*node {
	if len(nodes) <= maxSample {
		return nodes
	}
	picked := make([]*node, maxSample)
	for i := range picked {
		picked[i] = nodes[i*(len(nodes)-1)/(maxSample-1)]
	}
	return picked
}

// A fieldSet gathers the fields of a list's records, or of a page.
type fieldSet struct {
	fields  []spec.HTMLField
	refused []string // names that look like a credential's
	used    []*probe
}

func (s *fieldSet) has(name string) bool {
	return slices.ContainsFunc(s.fields, func(f spec.HTMLField) bool { return f.Name == name })
}

func (s *fieldSet) add(f spec.HTMLField) {
	if redact.IsCredentialName(f.Name) {
		s.refused = append(s.refused, f.Name)
		return
	}
	for base, n := f.Name, 2; s.has(f.Name); n++ {
		f.Name = base + "_" + strconv.Itoa(n)
	}
	if len(s.fields) < maxFields {
		s.fields = append(s.fields, f)
	}
}

// repeats reports whether p mostly finds what holds a field already taken, or
// lies within one.
func (s *fieldSet) repeats(p *probe) bool {
	return slices.ContainsFunc(s.used, func(used *probe) bool {
		return p.share(func(i int, n *node) bool {
			other := used.matches[i]
			return other != nil && (n.holds(other) || other.holds(n) || p.texts[i] == used.texts[i])
		}) > 0.4*p.share(func(int, *node) bool { return true })
	})
}
