package webpage

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
)

const (
	maxSample     = 24 // records that fields are tried on
	maxCandidates = 160
	maxFields     = 30
)

// A location says where in a record to look, as a [spec.HTMLField] does.
type location struct {
	sibling, column int
	selector        string
}

func locationOf(f spec.HTMLField) location {
	return location{sibling: f.Sibling, column: f.Column, selector: f.Selector}
}

// isTitleField reports whether f is what its record is called.
func isTitleField(f spec.HTMLField) bool {
	return roleOf([]string{f.Name}) == "title" || f.Name == "name"
}

// find returns the elements at l in record.
func (l location) find(record *node) []*node {
	for i := 0; i < l.sibling && record != nil; i++ {
		record = record.next()
	}
	if record != nil && l.column > 0 {
		if t := record.tableOf(); t != nil {
			record = t.cell(record, l.column)
		}
	}
	if record == nil {
		return nil
	}
	return record.find(l.selector)
}

func (l location) field(name string) spec.HTMLField {
	return spec.HTMLField{Name: name, Selector: l.selector, Sibling: l.sibling, Column: l.column}
}

// link returns the field for the address in an attribute of what is at l.
func (l location) link(attribute string) spec.HTMLField {
	f := l.field("link")
	f.Attribute, f.AbsoluteURL = attribute, true
	return f
}

// A candidate for a field is a location, and what is there in each record of a sample.
type candidate struct {
	location
	matches  []*node // nil where it finds nothing
	texts    []string
	example  *node
	filled   int  // how many texts are not empty
	distinct int  // how many differ
	several  bool // it finds more than one element in some record
}

func newCandidate(records []*node, at location) *candidate {
	c := &candidate{location: at, matches: make([]*node, len(records)), texts: make([]string, len(records))}
	seen := map[string]bool{}
	for i, record := range records {
		found := at.find(record)
		if len(found) == 0 {
			continue
		}
		c.several = c.several || len(found) > 1
		c.example = cmp.Or(c.example, found[0])
		c.matches[i], c.texts[i] = found[0], page.Shown(found[0].Node)
		if c.texts[i] != "" {
			c.filled++
			seen[c.texts[i]] = true
		}
	}
	c.distinct = len(seen)
	return c
}

// share returns in what part of the records c finds something that passes test.
func (c *candidate) share(test func(i int, n *node) bool) float64 {
	passed := 0
	for i, n := range c.matches {
		if n != nil && test(i, n) {
			passed++
		}
	}
	return float64(passed) / float64(len(c.matches))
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
}

// field returns the field called name, or nil.
func (s *fieldSet) field(name string) *spec.HTMLField {
	if i := slices.IndexFunc(s.fields, func(f spec.HTMLField) bool { return f.Name == name }); i >= 0 {
		return &s.fields[i]
	}
	return nil
}

func (s *fieldSet) has(name string) bool { return s.field(name) != nil }

func (s *fieldSet) isFull() bool { return len(s.fields) >= maxFields }

// add adds f, with a number after its name if that is taken.
func (s *fieldSet) add(f spec.HTMLField) {
	if redact.IsCredentialName(f.Name) {
		if !slices.Contains(s.refused, f.Name) {
			s.refused = append(s.refused, f.Name)
		}
		return
	}
	for base, n := f.Name, 2; s.has(f.Name); n++ {
		f.Name = base + "_" + strconv.Itoa(n)
	}
	if !s.isFull() || f.Name == "body" { // which has what the others leave out
		s.fields = append(s.fields, f)
	}
}
