package extract

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/css"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
)

const (
	// maxWork bounds the nodes visited and the bytes taken in reading one page. It
	// takes records that nest in each other, or half a million fields, to reach it.
	maxWork   = 48 << 20
	fieldWork = 96 // the bytes of one field in a result
)

func (a *Answer) htmlData(w Want) (jsontree.Value, error) {
	if !a.IsHTML() {
		return nil, mismatch("the answer is not an HTML page")
	}
	p, doc := a.pageReader()
	if doc == nil {
		return nil, p.err
	}
	r := w.Response
	var data jsontree.Value
	if r.HTML != nil && r.SSRJSON == "" {
		data = p.read(doc, w)
	} else {
		p.check(doc, r.RequiredHTMLFields)
		data = jsontree.Object{{Key: "title", Value: p.field(doc, spec.HTMLField{Selector: "title"})}}
	}
	if p.err != nil {
		return nil, p.err
	}
	if r.SSRJSON != "" {
		return a.jsonData(w)
	}
	return data, nil
}

// A pageReader takes values from a page. After its first error it finds nothing.
type pageReader struct {
	answer    *Answer
	page      *page.Page
	selectors map[string]*css.Selector
	forms     map[string]*form.Form       // by selector; nil if the page has none such
	columns   map[*html.Node][]*html.Node // of each row of the tables laid out so far
	// mayLackColumns says that the list is filtered, which may take away a column.
	mayLackColumns bool

	work int
	err  error
}

// pageReader returns a reader and the page, which is nil if it does not parse.
func (a *Answer) pageReader() (*pageReader, *html.Node) {
	parsed, err := a.page()
	if err != nil {
		return &pageReader{err: err}, nil
	}
	return &pageReader{
		answer:    a,
		page:      parsed,
		selectors: map[string]*css.Selector{},
		forms:     map[string]*form.Form{},
		columns:   map[*html.Node][]*html.Node{},
	}, parsed.Root
}

func (p *pageReader) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *pageReader) read(doc *html.Node, w Want) jsontree.Object {
	h := w.Response.HTML
	p.mayLackColumns = w.Filtered
	if hit := p.onlyHit(w); hit != nil {
		return jsontree.Object{{Key: "items", Value: jsontree.Array{hit}}}
	}
	found := p.all(doc, h.Items)
	if len(found) > 0 {
		p.check(doc, w.Response.RequiredHTMLFields)
	} else if !p.mayBeEmpty(doc, w) {
		p.fail(mismatch("nothing on the page matches the records' selector %q", h.Items))
	}
	data := p.records([]*html.Node{doc}, h.Page, len(found) > 0)[0].(jsontree.Object)
	for _, list := range h.Lists {
		data = append(data, jsontree.Member{Key: list.Name, Value: p.list(p.all(doc, list.Items), list.Fields)})
	}
	if h.Items == "" && len(h.Fields) == 0 && len(h.Page) > 0 {
		return data
	}
	return append(data, jsontree.Member{Key: "items", Value: p.list(found, h.Fields)})
}

func (p *pageReader) list(nodes []*html.Node, fields []spec.HTMLField) jsontree.Array {
	if len(fields) == 0 {
		fields = []spec.HTMLField{{Name: "text"}}
	}
	// A table's rows of sorting arrows or filter boxes are built like its records.
	return slices.DeleteFunc(p.records(nodes, fields, len(nodes) > 0), func(record jsontree.Value) bool {
		members, _ := record.(jsontree.Object)
		return len(fields) > 1 && !slices.ContainsFunc(members, func(m jsontree.Member) bool { return !isBlank(m.Value) })
	})
}

// mayBeEmpty tells a list with no records from a page that has changed.
func (p *pageReader) mayBeEmpty(doc *html.Node, w Want) bool {
	r := w.Response
	isMarked := r.HTML.Empty != "" && len(p.all(doc, r.HTML.Empty)) > 0
	count, _ := p.answer.Count(r)
	if w.MayBeEmpty || isMarked || count.HasRecords && count.Records == 0 {
		return true
	}
	return w.Filtered && (p.hasFrame(doc, r.RequiredHTMLFields) || p.answer.SaysEmpty(r))
}

func (p *pageReader) check(doc *html.Node, checks []spec.HTMLCheck) {
	for _, c := range checks {
		if !p.shows(doc, c.Selector, c.Attribute) {
			p.fail(mismatch("nothing on the page matches the required selector %q", c.Selector))
		}
	}
}

// shows reports whether selector has a match that is not empty.
func (p *pageReader) shows(doc *html.Node, selector, attribute string) bool {
	textless := []atom.Atom{atom.Img, atom.Input, atom.Meta, atom.Link, atom.Iframe, atom.Frame, atom.Form, atom.Textarea}
	return slices.ContainsFunc(p.all(doc, selector), func(n *html.Node) bool {
		s, _ := p.value(n, spec.HTMLField{Attribute: attribute})
		return s != "" || attribute == "" && slices.Contains(textless, n.DataAtom)
	})
}

// records reads fields from each node. If strict, a required field must match
// in every record and say something in at least one.
func (p *pageReader) records(nodes []*html.Node, fields []spec.HTMLField, strict bool) jsontree.Array {
	records, filled := make(jsontree.Array, len(nodes)), make([]bool, len(fields))
	hasHeadings, byTable := slices.ContainsFunc(fields, hasHeading), map[*html.Node][]spec.HTMLField{}
	for i, n := range nodes {
		placed := fields
		if hasHeadings && page.Is(n, atom.Tr) {
			table := n.Parent.Parent
			if byTable[table] == nil {
				byTable[table] = p.underHeadings(n, fields)
			}
			placed = byTable[table]
		}
		p.charge(fieldWork * len(fields))
		record := make(jsontree.Object, 0, len(fields))
		for j, f := range placed {
			value := p.fieldAmong(n, f, fields)
			if value == nil && f.Required && strict {
				p.fail(mismatch("record %d has no match for the required field %s (%q)", i+1, f.Name, f.Selector))
			}
			filled[j] = filled[j] || !isBlank(value)
			if value != nil || f.Label != spec.OtherLabels { // most records have no others
				record = append(record, jsontree.Member{Key: f.Name, Value: value})
			}
		}
		if records[i] = record; p.err != nil {
			break
		}
	}
	for j, f := range fields {
		if f.Required && strict && !filled[j] {
			p.fail(mismatch("the required field %s (%q) is empty", f.Name, f.Selector))
		}
	}
	return records
}

// all returns the matches under root. The empty selector means root.
func (p *pageReader) all(root *html.Node, selector string) []*html.Node {
	if selector == "" {
		return []*html.Node{root}
	}
	s, ok := p.selectors[selector]
	if !ok {
		var err error
		s, err = css.Compile(selector)
		p.selectors[selector] = s
		p.fail(err)
	}
	if s == nil || !p.walk(root, s.Parts()) {
		return nil
	}
	return s.All(root)
}

// walk counts passes through n, and reports whether to go on.
func (p *pageReader) walk(n *html.Node, passes int) bool {
	if p.err != nil {
		return false
	}
	work := passes
	for d := range n.Descendants() {
		work += 2*passes + len(d.Data)/16
	}
	p.charge(work)
	return p.err == nil
}

func (p *pageReader) charge(work int) {
	if p.work += work; p.work > maxWork {
		p.fail(tooLarge("the selectors match so much, so many times over, that reading the page would take too long"))
	}
}
