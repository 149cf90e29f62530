package webpage

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/spec"
)

// headerRow returns the row that names the columns of row's table, or nil.
func headerRow(row *node) *node {
	if !row.is(atom.Tr) || row.parent.parent == nil || row.parent.is(atom.Thead, atom.Tfoot) {
		return nil
	}
	var header *node
	sections := row.parent.parent.children
	for _, section := range sections[:min(len(sections), 5)] {
		for _, candidate := range section.children[:min(len(section.children), 3)] {
			if candidate.isHeaderRow() && len(candidate.children) > 1 && (header == nil || len(candidate.children) > len(header.children)) {
				header = candidate
			}
		}
	}
	return header
}

// isHeaderRow reports whether n is a row of column names: th cells, or as older
// pages write it, a first row of short texts that are all in bold.
func (n *node) isHeaderRow() bool {
	if !n.is(atom.Tr) || n.size == 0 || len(n.children) > 100 {
		return false
	}
	heads, bold, filled := 0, 0, 0
	for _, cell := range n.children {
		if cell.size == 0 {
			continue
		}
		if filled++; cell.is(atom.Th) {
			heads++
		}
		for d := range cell.visible(4) {
			if d.is(atom.B, atom.Strong) && d.size == cell.size && cell.size < 30 {
				bold++
				break
			}
		}
	}
	return n.parent.is(atom.Thead) || heads == filled || n.place == 1 && filled > 1 && (bold == filled || slices.Contains(n.words(), "head") || slices.Contains(n.words(), "header"))
}

func (n *node) span() int {
	span, _ := strconv.Atoi(n.attr("colspan"))
	return min(max(span, 1), 100)
}

// fitsHeader tells a record from a row that spans the table: a group's name, a
// rule, "nothing found".
func fitsHeader(row, header *node) bool {
	return len(row.children) > 1 && 3*len(row.children) > 2*len(header.children) && row.parent.parent == header.parent.parent
}

// cellAt returns the cell of row that covers a column, counted from 0, or nil.
func cellAt(row *node, column int) *node {
	for _, cell := range row.children {
		if column -= cell.span(); column < 0 {
			return cell
		}
	}
	return nil
}

// readTable chooses a field for each column, and a link. It also returns
// selectors for the headers of the columns that only their place identifies, by
// which a check notices that columns have moved.
func (r *cardReader) readTable(header *node) (checks []string) {
	anchor, model := r.anchor(), r.records[len(r.records)/2]
	column := 0
	for _, cell := range model.children[:min(len(model.children), maxFields)] {
		head := cellAt(header, column)
		column += cell.span()
		p, byPlace := r.column(cell)
		name := columnName(head, cell)
		if name == "" || p.filled == 0 && (head == nil || head.size == 0) {
			continue
		}
		f := p.field(name)
		if p.filled == 0 && len(cell.find("a[href]")) > 0 { // icons that lead somewhere, as to an attachment
			f.Selector, f.Attribute, f.AbsoluteURL = f.Selector+" a", "href", true
		}
		// Beside a title's link there are often badges and counts.
		if anchor != nil && anchor.filled == len(r.records) && p.share(func(i int, n *node) bool { return n.holds(anchor.matches[i]) && n.size < 2*anchor.matches[i].size }) > 0.8 {
			f.Selector = anchor.selector
		}
		if r.add(f); byPlace && head != nil && quoted(head.text()) != "" {
			checks = append(checks, fmt.Sprintf("%s:nth-child(%d):contains(%s)", head.Data, head.place, quoted(head.text())))
		}
	}
	if link := r.linkTo(cmp.Or(anchor, newProbe(r.records, "", 0))); link != nil && (link.filled > 0 || !slices.ContainsFunc(r.fields, func(f spec.HTMLField) bool { return f.AbsoluteURL })) {
		r.add(link.link())
	}
	if len(r.fields) == 0 {
		r.add(spec.HTMLField{Name: "text"})
	}
	return checks
}

// column returns the probe for cell's column: by a class that only it has, or
// else by its place.
func (r *cardReader) column(cell *node) (p *probe, byPlace bool) {
	for _, h := range cell.hooks {
		p := newProbe(r.records, cell.Data+h.selector, 0)
		if h.words != nil && !p.several && p.share(func(_ int, n *node) bool { return n.place == cell.place }) == 1 {
			return p, false
		}
	}
	return newProbe(r.records, fmt.Sprintf("> %s:nth-child(%d)", cell.Data, cell.place), 0), true
}

func columnName(head, cell *node) string {
	var name string
	if head != nil {
		name = cmp.Or(fieldName(head.text()), fieldName(head.attr("title")), fieldName(head.attr("aria-label")))
	}
	if name == "" && cell.size > 0 && !slices.Contains(cell.words(), "buttons") && !slices.Contains(cell.words(), "actions") {
		return cmp.Or(className(cell.words(), nil), "column_"+strconv.Itoa(cell.place))
	}
	return name
}
