package webpage

import (
	"slices"

	"golang.org/x/net/html/atom"
)

// One page may manage several kinds of record, each in a table of its own.

// maxOtherTables bounds how often one page is studied again.
const maxOtherTables = 3

// OtherTables returns the page once more for each table, besides its list, whose
// rows have Edit links. That table is then its list.
func (p *Page) OtherTables() []*Page {
	s := p.source
	if s.list == nil || s.list.table == nil || s.columns != "" {
		return nil
	}
	seen := []string{s.list.table.names()}
	var others []*Page
	for _, n := range s.tree.nodes {
		t := s.tree.tables[n]
		if t == nil || len(seen) > maxOtherTables || slices.Contains(seen, t.names()) || !t.offersEdit() {
			continue
		}
		seen = append(seen, t.names())
		if other := p.withTable(t.names()); other.listing != nil && other.listing.Edits != nil {
			others = append(others, other)
		}
	}
	return others
}

// Like returns p with the table for its list that list has, if that is one of
// [Page.OtherTables]. p may be nil.
func (p *Page) Like(list *Page) *Page {
	if p == nil || p.source.tree == nil || p.source.columns == list.source.columns {
		return p
	}
	return p.withTable(list.source.columns)
}

// TableName returns the columns by which the page's list was chosen, or "" if it is the main one.
func (p *Page) TableName() string { return p.source.columns }

func (p *Page) withTable(columns string) *Page {
	setting := p.source.setting
	setting.columns = columns
	return newPage(newPageIn(setting, p.source.Answer))
}

func (t *table) offersEdit() bool {
	if len(t.body) == 0 || t.element.unseen {
		return false
	}
	last := t.body[len(t.body)-1]
	return slices.ContainsFunc(t.element.tree.nodes[last.at:last.end], func(n *node) bool { return n.is(atom.A) && n.saysEdit() })
}
