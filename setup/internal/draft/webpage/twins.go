package webpage

import (
	"slices"

	"golang.org/x/net/html/atom"
)

// A site may give each group of one list a table of its own, under the same header.

// withTwinTables returns l's table and its twins, and the records of them all.
func (l *list) withTwinTables() (tables, records []*node) {
	if l.table == nil {
		return nil, l.records
	}
	for _, n := range l.table.element.tree.nodes {
		rows := l.records
		if n != l.table.element {
			rows = l.twinRecords(n)
		}
		if len(rows) > 0 {
			tables, records = append(tables, n), append(records, rows...)
		}
	}
	return tables, records
}

// twinRecords returns the records of n, if it is a table like l's and they lead to like pages.
func (l *list) twinRecords(n *node) []*node {
	t := n.tree.tables[n]
	if t == nil || n.path != l.table.element.path || n.unseen || t.names() != l.table.names() {
		return nil
	}
	rows := slices.DeleteFunc(slices.Clone(t.body), func(row *node) bool { return !t.isRecord(row) })
	if len(rows) == 0 || rows[0].firstLinkForm() != l.records[0].firstLinkForm() {
		return nil
	}
	return rows
}

// firstLinkForm returns the form of the address that n's first link has, or "".
func (n *node) firstLinkForm() string {
	for d := range n.visible(outlineLimit) {
		if d.is(atom.A) {
			return addressForm(d.href())
		}
	}
	return ""
}
