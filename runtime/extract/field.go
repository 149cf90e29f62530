package extract

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/css"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/reading"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
)

// markdownPasses is what writing Markdown costs, in passes through its element.
const markdownPasses = 8

// field returns the value of f in one record, or nil.
func (p *pageReader) field(record *html.Node, f spec.HTMLField) jsontree.Value {
	if f.Control != "" {
		return p.control(f)
	}
	var values jsontree.Array
	for _, n := range p.elements(record, f) {
		s, ok := p.value(n, f)
		if ok && !f.List {
			return jsontree.String(s)
		}
		if ok {
			values = append(values, jsontree.String(s))
		}
	}
	if values == nil {
		return nil
	}
	return values
}

// fieldAmong is [pageReader.field] for one that may take what the record's other fields leave.
func (p *pageReader) fieldAmong(record *html.Node, f spec.HTMLField, others []spec.HTMLField) jsontree.Value {
	if f.Label != spec.OtherLabels {
		return p.field(record, f)
	}
	taken := map[string]bool{"": true}
	for _, other := range others {
		taken[strings.ToLower(other.Label)] = true
	}
	var values jsontree.Object
	for _, n := range p.all(record, f.Selector) {
		if !p.walk(n, 1) {
			return nil
		}
		label := page.Label(n)
		if taken[strings.ToLower(label)] || redact.IsCredentialName(label) || redact.IsPasswordName(label) {
			continue
		}
		taken[strings.ToLower(label)] = true
		if s, _ := p.value(n, spec.HTMLField{Label: label}); s != "" {
			values = append(values, jsontree.Member{Key: label, Value: jsontree.String(s)})
		}
	}
	if values == nil {
		return nil
	}
	return values
}

// elements returns the elements of a record that f leads to.
func (p *pageReader) elements(record *html.Node, f spec.HTMLField) []*html.Node {
	for i := 0; i < f.Sibling && record != nil; i++ {
		record = nextElement(record)
	}
	if record != nil && f.Column > 0 {
		record = p.cell(record, f.Column)
	}
	if record == nil {
		return nil
	}
	found := p.all(record, f.Selector)
	if f.Label == "" {
		return found
	}
	var labels []*html.Node
	for _, n := range found {
		if p.walk(n, 1) && strings.EqualFold(page.Label(n), f.Label) {
			labels = append(labels, n)
		}
	}
	return labels
}

func nextElement(n *html.Node) *html.Node {
	for n = n.NextSibling; n != nil && n.Type != html.ElementNode; {
		n = n.NextSibling
	}
	return n
}

// cell returns the cell that covers a column of row, counted from 1, or nil.
func (p *pageReader) cell(row *html.Node, column int) *html.Node {
	if line := p.cells(row); column <= len(line) {
		return line[column-1]
	}
	return nil
}

// cells returns the cell that covers each column of row.
func (p *pageReader) cells(row *html.Node) []*html.Node {
	if !page.Is(row, atom.Tr) || page.IsHidden(row) || page.IsHidden(row.Parent) {
		return nil
	}
	if _, laidOut := p.columns[row]; !laidOut {
		table := row.Parent.Parent // the parser puts every row in a section
		p.walk(table, 1)
		rows := page.Rows(table)
		for y, line := range page.Grid(table) {
			p.columns[rows[y]] = line
		}
	}
	return p.columns[row]
}

// value returns what f takes from the element n.
func (p *pageReader) value(n *html.Node, f spec.HTMLField) (s string, ok bool) {
	switch {
	case f.Label != "":
		s, ok = p.labelled(n, f)
	case f.Attribute != "":
		s, ok = css.Attr(n, f.Attribute)
		s = strings.TrimSpace(s)
	default:
		s, ok = p.text(n, f.Markdown)
	}
	if ok && f.Part != "" && !strings.ContainsAny(f.Part[:1], "/*?") {
		s, ok = PartOfText(s, f.Part)
	} else if ok && (f.AbsoluteURL || f.Part != "") {
		s, ok = p.address(s, f)
	}
	p.charge(len(s))
	return s, ok
}

func (p *pageReader) text(n *html.Node, asMarkdown bool) (string, bool) {
	switch {
	case !asMarkdown && p.walk(n, 1):
		return page.Shown(n), true
	case !p.walk(n, markdownPasses):
		return "", false
	case n == p.page.Root:
		return reading.Read(p.page).Text, true
	}
	return reading.Markdown(p.page, n), true
}

// labelled returns the value that follows a label.
func (p *pageReader) labelled(label *html.Node, f spec.HTMLField) (string, bool) {
	if !p.walk(label.Parent, 1) {
		return "", false
	}
	after := page.After(label)
	if len(after) == 1 && f.Markdown {
		return p.text(after[0], true)
	}
	return unlessSecret(f.Label, strings.TrimLeft(page.Shown(after...), ":： ")), true
}

func (p *pageReader) address(written string, f spec.HTMLField) (string, bool) {
	u := p.page.Address(f.Attribute, written)
	switch {
	case u == nil:
		return "", false
	case f.Part != "":
		return PartOf(u, f, p.page.Charset)
	}
	return u.String(), true
}

// control returns what a field of a form now holds, as a person sees it.
func (p *pageReader) control(f spec.HTMLField) jsontree.Value {
	found, known := p.forms[f.Selector]
	if !known && p.walk(p.page.Root, 1) {
		found, _ = form.Find(p.page, f.Selector) // no match is null, as for any field
		p.forms[f.Selector] = found
	}
	if found == nil {
		return nil
	}
	field := found.Field(f.Control)
	if field == nil || field.Hidden || field.Type == "password" {
		return nil
	}
	p.charge(len(field.Text()))
	if unlessSecret(cmp.Or(field.Label, field.Name), field.Text()) != field.Text() {
		return jsontree.String(redact.Private)
	}
	return field.Shown()
}

// unlessSecret hides a value that its label shows to be a secret. The field's
// own name, by which results are redacted, may say less.
func unlessSecret(label, value string) string {
	if redact.IsSecret(label, value) {
		return redact.Private
	}
	return value
}
