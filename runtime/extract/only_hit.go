package extract

import (
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
)

// onlyHit returns the record whose own page a search has led to, as some do when
// they find just one, or nil. It has what the address tells: its id and its link.
func (p *pageReader) onlyHit(w Want) jsontree.Object {
	h, at := w.Response.HTML, p.answer.URL()
	if !w.Filtered || !w.Redirected || h.Items == "" {
		return nil
	}
	var hit jsontree.Object
	for _, f := range h.Fields {
		if f.Part == "" {
			continue
		}
		value, found := PartOf(at, f, p.answer.Charset())
		if !found || f.Name == "id" && !address.IsID(value) {
			return nil
		}
		hit = append(hit, jsontree.Member{Key: f.Name, Value: jsontree.String(value)})
	}
	if hit == nil {
		return nil
	}
	return append(hit, jsontree.Member{Key: "link", Value: jsontree.String(at.String())})
}
