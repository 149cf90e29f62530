package extract_test

import (
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

func FuzzPick(f *testing.F) {
	f.Add(`{"items":[{"a":{"b":1,"c":2},"d.e":[null]}],"total":1}`, "a.b,d.e")
	f.Fuzz(func(t *testing.T, written, fields string) {
		data, _ := jsontree.Parse([]byte(written))
		before := string(jsontree.Encode(data))
		picked, err := extract.Pick(data, strings.Split(fields, ","))
		if err != nil && types.CodeOf(err) != types.BadRequest || len(jsontree.Encode(picked)) > max(len(before), len("null")) || string(jsontree.Encode(data)) != before {
			t.Errorf("%q of %s gives %s (%v)", fields, before, jsontree.Encode(picked), err)
		}
	})
}

func FuzzValue(f *testing.F) {
	f.Add(`<input name=t value=1>`, "css:[name=t]@value")
	f.Add(`<script>window.__A = {b: ['c']}</script>`, "ssr:__A#/b/0")
	f.Add(`<script>self.__next_f.push([1,"1:{\"a\":\"$2\"}\n2:T1,x"])</script>`, "ssr:auto#/a")
	f.Add(`</b>; rel=next`, "header:link")
	f.Fuzz(func(t *testing.T, body, source string) {
		if value, found := answer(htmlType, body, "Link", body).Value(nil, source); found == (value == "") {
			t.Errorf("%q gives %q, found: %t", source, value, found)
		}
	})
}
