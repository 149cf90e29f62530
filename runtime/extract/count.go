package extract

import (
	"github.com/itda-go/itda/types/page/reading"
	"github.com/itda-go/itda/types/spec"
)

// Count returns what the page says of its list's size, where r's html.total
// points. A count of records goes before one of pages. r may be nil.
func (a *Answer) Count(r *spec.Response) (best reading.Count, found bool) {
	if r == nil || r.HTML == nil || r.HTML.Total == "" {
		return best, false
	}
	p, doc := a.pageReader()
	if doc == nil {
		return best, false
	}
	for _, n := range p.all(doc, r.HTML.Total) {
		if best.HasRecords || !p.walk(n, 1) {
			break
		}
		if count, ok := reading.CountIn(n); ok && (!found || count.HasRecords) {
			best, found = count, true
		}
	}
	return best, found
}
