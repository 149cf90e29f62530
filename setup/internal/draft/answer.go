package draft

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const maxChecks = 3

// Checks returns a few pointers that every answer like sample holds: to its list
// and what names the records in it, or else to what names the answer.
func Checks(sample jsontree.Value) []string {
	if !shape.IsList(sample) {
		return fieldChecks("", sample)
	}
	list, at, _ := shape.Records(sample)
	var pointers []string
	if at != "" {
		pointers = append(pointers, at)
	}
	if _, counted := jsontree.Child(sample, "total"); counted {
		pointers = append(pointers, "/total")
	}
	if len(list) > 0 {
		pointers = append(pointers, fieldChecks(at+"/0", list[0])...)
	}
	return pointers
}

func fieldChecks(at string, record jsontree.Value) []string {
	keys := shape.NamingKeys(record)
	if object, ok := record.(jsontree.Object); ok && len(keys) == 0 {
		keys = object.Keys()
	}
	var pointers []string
	for _, key := range keys[:min(len(keys), maxChecks)] {
		pointers = append(pointers, jsontree.Join(at, key))
	}
	return pointers
}

// The names that sites give to the parts of paging, in lower case and without punctuation.
var (
	cursorFields  = strings.Fields("nextcursor nextpagetoken endcursor nexttoken nextpagecursor continuationtoken cursorsafter nextpageoffset")
	nextFields    = strings.Fields("next nextpage nexturl nextlink nextpageurl nexthref")
	moreFields    = strings.Fields("hasnextpage hasmore hasnext")
	totalFields   = strings.Fields("total totalcount totalresults totalelements totalitems")
	matchesFields = strings.Fields("filteredcount filteredtotal totalfiltered recordsfiltered") // beside a total that ignores the search
	pagingParents = strings.Fields("meta metadata responsemetadata pagination paging page pageinfo links next nextpage cursor cursors info")
	totalHeaders  = strings.Fields("xtotalcount xtotal xwptotal")
)

// Paginate declares how the read op turns pages, if its inputs, a sample of
// its answer and the names of the answer's headers make that plain.
func Paginate(op *spec.Operation, sample jsontree.Value, headers []string) {
	p := &spec.Pagination{
		Next:  findField(sample, nextFields, "string", "null"),
		Total: cmp.Or(findField(sample, matchesFields, "number"), findField(sample, totalFields, "number")),
	}
	for _, name := range headers {
		if strings.EqualFold(name, "link") {
			p.Next = "header:link"
		} else if p.Total == "" && slices.Contains(totalHeaders, text.Fold(name)) {
			p.Total = "header:" + name
		}
	}
	_, size := findInput(op, route.IsPageSizeKey, spec.Int, spec.Float, spec.String)
	counters, isOffset := []string{spec.Int, spec.Float}, route.IsOffsetKey
	if size != nil { // beside a size, there is no doubt of what these mean
		counters, isOffset = append(counters, spec.String), route.MayBeOffsetKey
	}
	marker := findField(sample, cursorFields, "string", "null")
	place, in := findInput(op, route.IsCursorKey, spec.String)
	pagePlace, page := findInput(op, route.IsPageKey, counters...)
	offsetPlace, offset := findInput(op, isOffset, counters...)
	switch {
	case in != nil && !in.Required && (marker != "" || p.Next != "" && page == nil && offset == nil):
		p.Style, p.Next, in.Default, in.Desc = spec.StyleCursor, cmp.Or(marker, p.Next), nil, ""
		p.More = findField(sample, moreFields, "boolean")
	case page != nil:
		p.Style, place, in = spec.StylePage, pagePlace, page
	case offset != nil:
		p.Style, place, in = spec.StyleOffset, offsetPlace, offset
	default:
		return
	}
	if p.Style != spec.StyleCursor {
		in.Type = spec.Int
		in.Default, _ = spec.ConvertTo(spec.Int, in.Default)
	}
	if p.Send = (spec.Send{Query: in.Name}); place != spec.InQuery {
		p.Send = spec.Send{Body: in.Name}
	}
	op.Pagination = p
}

func findInput(op *spec.Operation, isKey func(string) bool, types ...string) (spec.Place, *spec.Input) {
	for place, in := range op.Inputs() {
		if place != spec.InPath && place != spec.InHeader && in.Const == nil && in.Enum == nil && !in.List &&
			slices.Contains(types, cmp.Or(in.Type, spec.String)) && isKey(in.WireName()) {
			return place, in
		}
	}
	return "", nil
}

// findField returns the pointer to the shallowest field of one of kinds whose key
// (alone or after its parent's) is among names. It must tell of the list: a
// commit's stats.total does not.
func findField(sample jsontree.Value, names []string, kinds ...string) string {
	type branch struct {
		at, key string
		value   jsontree.Value
	}
	for queue := []branch{{value: sample}}; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		object, _ := parent.value.(jsontree.Object)
		ofList := parent.at == "" || slices.Contains(pagingParents, parent.key) ||
			slices.ContainsFunc(object, func(m jsontree.Member) bool {
				return jsontree.Kind(m.Value) == "array" || m.Key == "pageInfo"
			})
		for _, m := range object {
			key, at := text.Fold(m.Key), jsontree.Join(parent.at, m.Key)
			if ofList && slices.Contains(kinds, jsontree.Kind(m.Value)) && (slices.Contains(names, key) || slices.Contains(names, parent.key+key)) {
				return at
			}
			queue = append(queue, branch{at, key, m.Value})
		}
	}
	return ""
}
