package mcp

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/itda-go/itda/types/jsontree"
)

// Whatever is too large, and however it is nested, the report fits and says so.
func FuzzReportFits(f *testing.F) {
	f.Add(`{"rows":[`, `{"id":1},`, `0]}`)
	f.Add(`{"a":[{"b":"`, `회\n`, `"}]}`)
	f.Add(`{"a":{`, `"key":true,`, `"z":[]}}`)
	f.Add(`{"a":[1`, `00`, `]}`)
	f.Add(`{"a":{"`, `key`, `":null}}`)
	f.Fuzz(func(t *testing.T, head, part, tail string) {
		tree, _ := jsontree.Parse([]byte(head + strings.Repeat(part, 100_000/(len(part)+1)) + tail))
		if jsontree.Kind(tree) != "object" || size(tree) <= maxResult {
			t.Skip()
		}
		got := string(report(tree).StructuredContent.(json.RawMessage))
		if len(got) > maxResult || !json.Valid([]byte(got)) || !strings.Contains(got, `"truncated":true`) {
			t.Errorf("%d bytes: %.200s", len(got), got)
		}
	})
}
