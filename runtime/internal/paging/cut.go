package paging

import (
	"sort"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
)

// Cut shortens data to at most limit bytes of JSON. It drops records from the
// end of the list at pointer, and returns how many stay if it dropped any. Only
// when that is not enough does it shorten long texts and other lists.
func Cut(data jsontree.Value, pointer string, limit int) (short jsontree.Value, kept int, cut bool) {
	excess := size(data) - limit
	if excess <= 0 {
		return data, 0, false
	}
	found, _ := jsontree.Find(data, pointer)
	list, _ := found.(jsontree.Array)
	// The few labels of a long article are not what makes it long.
	if len(list) > 1 && size(list) > min(excess, limit/2) {
		for kept = len(list); kept > 1 && excess > 0; kept-- {
			excess -= size(list[kept-1]) + len(",")
		}
		if data = jsontree.Replace(data, pointer, list[:kept]); excess <= 0 {
			return data, kept, true
		}
	}
	allowance := sort.Search(limit, func(n int) bool { return size(shorten(data, n+1)) > limit })
	if allowance == 0 { // too wide and deep for any record to stay whole
		return shorten(jsontree.String(jsontree.Encode(data)), limit/2-100), kept, true // quoting may double it
	}
	short = shorten(data, allowance)
	found, _ = jsontree.Find(short, pointer)
	if rest, _ := found.(jsontree.Array); len(rest) < len(list) {
		kept = len(rest)
	}
	return short, kept, true
}

func size(v jsontree.Value) int { return len(jsontree.Encode(v)) }

// shorten keeps the start of each text and list, in proportion to allowance.
func shorten(v jsontree.Value, allowance int) jsontree.Value {
	const shortText, bytesPerItem, recordFields = 80, 40, 60
	items := 1 + allowance/bytesPerItem
	switch v := v.(type) {
	case jsontree.String:
		if n := shortText + allowance; len(v) > n {
			return jsontree.String(strings.ToValidUTF8(string(v[:n]), "") + "…")
		}
	case jsontree.Array:
		short := make(jsontree.Array, min(len(v), items))
		for i := range short {
			short[i] = shorten(v[i], allowance)
		}
		return short
	case jsontree.Object:
		short := make(jsontree.Object, min(len(v), recordFields+items))
		for i := range short {
			short[i] = jsontree.Member{Key: v[i].Key, Value: shorten(v[i].Value, allowance)}
		}
		return short
	}
	return v
}
