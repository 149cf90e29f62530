package runtime

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

// carryRest adds to req's JSON the members of the record in data that no input stands
// for, if the definition says that the site wants them back.
func (r *recordChange) carryRest(req *spec.Request, data jsontree.Value) {
	op := r.call.op
	at, isAsked := strings.CutSuffix(op.Current.Rest, "/*")
	if !isAsked {
		return
	}
	sent, _ := jsontree.Parse(req.Body) // validation has made sure that the body is an object
	body, _ := sent.(jsontree.Object)
	found, _ := jsontree.Find(data, at)
	record, _ := found.(jsontree.Object)
	for _, m := range record {
		hasInput := slices.ContainsFunc(op.Body.JSON, func(in spec.Input) bool { return in.WireName() == m.Key })
		if !hasInput {
			body = append(body, m)
		}
	}
	req.Body = jsontree.Encode(body)
}
