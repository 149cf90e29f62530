package extract

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
)

const (
	// maxHeaderRows is how far down a table its headings are looked for.
	maxHeaderRows = 8
	// noColumn is that of a field which the table lacks.
	noColumn = 1 << 30
)

// underHeadings returns fields with the columns that they have in the table of row.
func (p *pageReader) underHeadings(row *html.Node, fields []spec.HTMLField) []spec.HTMLField {
	hasHeading := func(f spec.HTMLField) bool { return f.Heading != "" }
	if !page.Is(row, atom.Tr) || !slices.ContainsFunc(fields, hasHeading) {
		return fields
	}
	header := p.headerOf(row, fields)
	placed := slices.Clone(fields)
	first, last, lastNow, hasMoved := noColumn, 0, 0, false
	for i, f := range fields {
		if !hasHeading(f) {
			continue
		}
		now := columnUnder(header, f)
		if now != noColumn {
			lastNow = max(lastNow, now)
		} else if f.Required || !p.mayLackColumns {
			p.fail(mismatch("the table has no column %q, for the field %s", f.Heading, f.Name))
		}
		first, last, hasMoved = min(first, f.Column), max(last, f.Column), hasMoved || now != f.Column
		placed[i].Column = now
	}
	for i, f := range fields { // a column without a name keeps its side of the others
		switch {
		case hasHeading(f), f.Column < first, !hasMoved:
		case f.Column > last:
			placed[i].Column += lastNow - last
		default:
			placed[i].Column = noColumn
		}
	}
	return placed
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
				name = letters(page.Shown(cell))
			}
			names = append(names, name)
		}
		found := 0
		for _, f := range fields {
			if f.Heading != "" && columnUnder(names, f) != noColumn {
				found++
			}
		}
		if found > most {
			header, most = names, found
		}
	}
	return header
}

// columnUnder finds f's heading in header. In its own column that may have more beside it, such as "sorted".
func columnUnder(header []string, f spec.HTMLField) int {
	heading, own := letters(f.Heading), ""
	if f.Column <= len(header) {
		own = header[f.Column-1]
	}
	switch at := slices.Index(header, heading); {
	case own != heading && at >= 0:
		return at + 1
	case strings.Contains(own, heading):
		return f.Column
	}
	return noColumn
}

// letters leaves out the arrows and counts that come and go beside a heading.
func letters(s string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) }), "")
}
