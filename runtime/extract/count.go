package extract

import (
	"github.com/itda-go/itda/types/page/reading"
	"github.com/itda-go/itda/types/spec"
)

// Count returns what the page says of its list's size, where r's html.total
// points. r may be nil.
func (a *Answer) Count(r *spec.Response) (reading.Count, bool) {
	if r == nil || r.HTML == nil || r.HTML.Total == "" {
		return reading.Count{}, false
	}
	p, doc := a.pageReader()
	if doc == nil {
		return reading.Count{}, false
	}
	for _, n := range p.all(doc, r.HTML.Total) {
		if count, ok := reading.CountIn(n); ok && p.walk(n, 1) {
			return count, true
		}
	}
	return reading.Count{}, false
}
