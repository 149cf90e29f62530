package paging_test

import (
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime/internal/paging"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
)

// A cut fits its limit, and says how many records stay whenever some went.
func FuzzCut(f *testing.F) {
	const limit = 400
	f.Add(`{"items":[` + strings.Repeat(`{"a":"회의"},`, 60) + `1]}`)
	f.Add(`{"text":"` + strings.Repeat("회", 900) + `","labels":[` + strings.Repeat("1,", 40) + `1]}`)
	f.Add(`[{"` + strings.Repeat(`\"`, 900) + `":1},2]`)
	f.Fuzz(func(t *testing.T, written string) {
		data, _ := jsontree.Parse([]byte(written))
		before, pointer, _ := shape.Records(data)
		short, kept, cut := paging.Cut(data, pointer, limit)
		encoded := jsontree.Encode(short)
		if len(encoded) > limit || cut != (len(jsontree.Encode(data)) > limit) {
			t.Fatalf("cut is %t, and %d bytes stay: %s", cut, len(encoded), encoded)
		}
		found, _ := jsontree.Find(short, pointer)
		if after, isList := found.(jsontree.Array); isList && len(after) < len(before) && kept != len(after) {
			t.Fatalf("%d of %d records stay, and it says %d", len(after), len(before), kept)
		}
	})
}
