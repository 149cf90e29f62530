package extract

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/types/page/notice"
	"github.com/itda-go/itda/types/page/reading"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/words"
)

var zeroCounts = words.NewList(`0_result* 0_match* 0_record* 0_hits found_0 results_0 matches_0 0_건`)

// SaysEmpty reports whether the page says that its list has no records: by r's
// html.empty, by a count of 0, or in words.
func (a *Answer) SaysEmpty(r *spec.Response) bool {
	p, doc := a.pageReader()
	if doc == nil {
		return false
	}
	if marker := r.HTML.Empty; marker != "" && len(p.all(doc, marker)) > 0 {
		return true
	}
	if count, ok := a.Count(r); ok && count.HasRecords {
		return count.Records == 0
	}
	shown, _ := a.Page()
	return slices.ContainsFunc(notice.Messages(shown), func(m notice.Message) bool {
		return reading.SaysNothingFound(m.Text) || words.Of(m.Text).Has(zeroCounts)
	})
}

// HasFrame reports whether r has required_html_fields, and the page has them all.
// They need only match: an empty list's container has no text.
func (a *Answer) HasFrame(r *spec.Response) bool {
	p, doc := a.pageReader()
	return doc != nil && p.hasFrame(doc, r.RequiredHTMLFields)
}

func (p *pageReader) hasFrame(doc *html.Node, checks []spec.HTMLCheck) bool {
	isAbsent := func(c spec.HTMLCheck) bool { return len(p.all(doc, c.Selector)) == 0 }
	return len(checks) > 0 && !slices.ContainsFunc(checks, isAbsent)
}
