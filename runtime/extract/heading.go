package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const (
	// maxHeaderRows is how far down a table its headings are looked for.
	maxHeaderRows = 8
	// noColumn is that of a field which the table lacks.
	noColumn = 1 << 30
)

// underHeadings returns fields with the columns that they have in the table of row.
func (p *pageReader) underHeadings(row *html.Node, fields []spec.HTMLField) []spec.HTMLField {
	header := p.headerOf(row, fields)
	placed := slices.Clone(fields)
	hasMoved := false
	for i, f := range fields {
		if !hasHeading(f) {
			continue
		}
		now := columnUnder(header, f, fields)
		if now == noColumn && (f.Required || !p.mayLackColumns) {
			p.fail(mismatch("the table has no column %q, for the field %s", f.Heading, f.Name))
		}
		placed[i].Column, hasMoved = now, hasMoved || now != f.Column
	}
	for _, f := range fields {
		if hasMoved && !hasHeading(f) && f.Column > 0 && !isAmidKept(f.Column, fields, placed) {
			p.fail(mismatch("the table's columns have moved, and the field %s has no heading to find its own by", f.Name))
		}
	}
	return placed
}

func hasHeading(f spec.HTMLField) bool { return f.Heading != "" }

// isAmidKept reports whether the headings before column, and the next one after it, are where they were.
func isAmidKept(column int, fields, placed []spec.HTMLField) bool {
	next := noColumn
	for _, f := range fields {
		if hasHeading(f) && f.Column > column {
			next = min(next, f.Column)
		}
	}
	for i, f := range fields {
		if hasHeading(f) && f.Column <= next && placed[i].Column != f.Column {
			return false
		}
	}
	return true
}

// headerOf returns, by column, what the row above row says that has the most of the fields' headings.
func (p *pageReader) headerOf(row *html.Node, fields []spec.HTMLField) (header []string) {
	rows, most := page.Rows(row.Parent.Parent), 0
	for _, above := range rows[:min(len(rows), maxHeaderRows)] {
		if above == row {
			break
		}
		var names []string
		for _, cell := range p.cells(above) {
			name := ""
			if cell != nil && p.walk(cell, 1) {
				name = wordsOf(page.Shown(cell))
			}
			names = append(names, name)
		}
		found := 0
		for _, f := range fields {
			if hasHeading(f) && columnUnder(names, f, fields) != noColumn {
				found++
			}
		}
		if found > most {
			header, most = names, found
		}
	}
	return header
}

// columnUnder finds the heading of f, one of fields, in header. In its own column it may
// have more words after it, such as "sorted", unless they make it the heading of another.
func columnUnder(header []string, f spec.HTMLField, fields []spec.HTMLField) int {
	heading, own := wordsOf(f.Heading), ""
	if f.Column <= len(header) {
		own = header[f.Column-1]
	}
	isAnothers := func(other spec.HTMLField) bool { return hasHeading(other) && wordsOf(other.Heading) == own }
	switch at := slices.Index(header, heading); {
	case own == heading:
		return f.Column
	case at >= 0:
		return at + 1
	case strings.HasPrefix(own, heading+" ") && !slices.ContainsFunc(fields, isAnothers):
		return f.Column
	}
	return noColumn
}

// wordsOf leaves out the arrows that come and go beside a heading.
func wordsOf(s string) string { return strings.Join(text.Words(s), " ") }
