package application

import (
	"slices"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// Many sites fill their tables with the DataTables library, whose requests are all alike.

var columnKey = text.Pattern(`^(draw$|columns\[|order\[|search\[regex\])`)

// isColumnKey finds the dozens of inputs with which a table describes itself.
func isColumnKey(in *spec.Input) bool { return columnKey().MatchString(in.WireName()) }

// settleTable leaves the caller of a table's read its search and its pages. entered
// names the inputs that a search or a filter has filled.
func settleTable(op *spec.Operation, entered []string) {
	byWire := map[string]*spec.Input{}
	for _, in := range op.Inputs() {
		byWire[in.WireName()] = in
	}
	start := byWire["start"]
	if byWire["draw"] == nil || start == nil {
		return
	}
	isFixed := func(in *spec.Input) bool { return isColumnKey(in) && !slices.Contains(entered, in.Name) }
	for _, in := range byWire {
		if isFixed(in) && in.Default != nil {
			in.Const, in.Default = in.Default, nil
		}
	}
	if search := byWire["search[value]"]; search != nil && byWire["q"] == nil {
		search.Name, search.Wire, search.Desc = "q", "search[value]", searchDesc
	}
	start.Type, start.Required, start.Desc, start.Default = spec.Int, false, "", jsontree.Int(0)
	op.Pagination = &spec.Pagination{Style: spec.StyleOffset, Total: "/recordsFiltered", Send: spec.Send{Query: start.Name}}
	isUnsent := func(in spec.Input) bool { return isFixed(&in) && in.Const == nil }
	if op.Body != nil {
		op.Pagination.Send = spec.Send{Body: start.Name}
		op.Body.Form = slices.DeleteFunc(op.Body.Form, isUnsent)
	}
	op.Query = slices.DeleteFunc(op.Query, isUnsent)
}
