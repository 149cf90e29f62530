package schema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/itda-go/itda/mcp/internal/schema"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

func described(written string) spec.Input {
	tree, _ := jsontree.Parse([]byte(written))
	return spec.Input{Type: spec.JSON, Schema: tree}
}

func of(in spec.Input) string {
	in.Name = "x"
	property, _ := jsontree.Find(schema.Of([]spec.Input{in}), "/properties/x")
	return string(jsontree.Encode(property))
}

func TestOf(t *testing.T) {
	for _, test := range []struct {
		in   spec.Input
		want string
	}{
		{spec.Input{Enum: jsontree.Array{jsontree.String("a"), jsontree.Int(2)}}, `{"type":"string","enum":["a","2"]}`},
		{spec.Input{Type: spec.Int, Desc: "Level.", Enum: jsontree.Array{jsontree.Int(1), jsontree.Int(2)}}, `{"type":"integer","description":"Level. One of 1, 2"}`},
		{spec.Input{Type: spec.Int, Default: jsontree.String("9007199254740993")}, `{"type":"integer","default":9007199254740993}`},
		{spec.Input{Default: jsontree.String("{{title}}")}, `{"type":"string"}`},
		{spec.Input{List: true}, `{"type":"array","items":{"type":"string"}}`},
		{spec.Input{Type: spec.Float, List: true}, `{"type":"array","items":{"type":"number"}}`},
		{spec.Input{Type: spec.JSON}, `{"type":"string","description":"Any JSON, written as text"}`},
		{described(`{"$ref":"#/x"}`), `{"type":"string","description":"Any JSON, written as text"}`},
		{described(`{"type":["null","boolean"]}`), `{"type":"boolean"}`},
		{described(`{"type":"array"}`), `{"type":"array","items":{"type":"string"}}`},
		{described(`{"type":"object"}`), `{"type":"object","properties":{},"additionalProperties":true}`},
		{described(`{"description":"d","anyOf":[{"type":"null"},{"type":"integer"},{"type":"string"}]}`), `{"type":"integer","description":"d"}`},
		{
			described(`{"properties":{"a":{"type":"string","enum":["b",null],"pattern":"(?=x)"}},"required":["a","gone"]}`),
			`{"type":"object","properties":{"a":{"type":"string","enum":["b"]}},"required":["a"]}`,
		},
	} {
		if got := of(test.in); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}

func TestLargeSchemaGivesUpDepth(t *testing.T) {
	fields := make([]string, 1000)
	for i := range fields {
		fields[i] = fmt.Sprintf(`"field%d":{"type":"integer"}`, i)
	}
	got := of(described(`{"properties":{"wide":{"properties":{` + strings.Join(fields, ",") + `}}}}`))
	if want := `{"type":"object","properties":{"wide":{"type":"object","properties":{},"additionalProperties":true}}}`; got != want {
		t.Errorf("got %.200s, want %s", got, want)
	}
}

func FuzzOf(f *testing.F) {
	f.Add(`{"type":["array"],"items":{"oneOf":[{"$ref":"x"},{"enum":[1],"properties":{"a":true}}]}}`)
	f.Fuzz(func(t *testing.T, written string) {
		s, _ := jsontree.Parse([]byte(of(described(written))))
		for {
			kind, _ := jsontree.Find(s, "/type")
			if jsontree.Kind(kind) != "string" {
				t.Fatalf("%s has no single type", jsontree.Encode(s))
			}
			if jsontree.Text(kind) != "array" {
				return
			}
			s, _ = jsontree.Find(s, "/items")
		}
	})
}
