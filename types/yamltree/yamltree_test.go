package yamltree_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/yamltree"
)

func TestValuesAreReadAsWritten(t *testing.T) {
	for _, c := range [][2]string{
		{"[1.10, 007, 1e3, 9007199254740993, yes, True, ~, '1', !!str 2, .inf, 0x1f]", `[1.10,"007",1e3,9007199254740993,"yes",true,null,"1","2",".inf","0x1f"]`},
		{"a: x\ty", `{"a":"x\ty"}`},
		{"a: |\r\n  x\r\n  y\r\nb: >-\r\n  x\r\n  y\r\n", `{"a":"x\ny\n","b":"x y"}`},
		{"a: |+\nb: 1", `{"a":"","b":1}`},
		{"---\n# note\na: 1 # note\n...\n", `{"a":1}`},
		{"a: &x {p: 1, q: 2}\nb:\n  <<: *x\n  q: 3\nc: [*x]", `{"a":{"p":1,"q":2},"b":{"p":1,"q":3},"c":[{"p":1,"q":2}]}`},
		{"{\n\t\"a\": \"\\ud83d\\ude00\\/\"\n}", `{"a":"😀/"}`},
		{"a: x\u0080\u0085\u2028\x1by", "{\"a\":\"x\u0080\u0085\u2028\\u001by\"}"},
		{`a: "\ud83d\ude00\/"`, `{"a":"😀/"}`},
		{"{a: http://h/x?y=1#z, b: [c:d, -1, g: h], e:, f: a:hover}", `{"a":"http://h/x?y=1#z","b":["c:d",-1,{"g":"h"}],"e":null,"f":"a:hover"}`},
		{"a:\t1\t# note\n\t\nb: [1,\n\t2]\nc: |\n  \tx\n", `{"a":1,"b":[1,2],"c":"\tx\n"}`},
		{"%YAML 1.2\n---\na: 2026-11-01\n---\n", `{"a":"2026-11-01"}`},
		{"", "null"},
	} {
		n, err := yamltree.Parse([]byte(c[0]))
		if err != nil {
			t.Errorf("%q: %v", c[0], err)
		} else if got := string(jsontree.Encode(n.JSON())); got != c[1] {
			t.Errorf("%q gives %s, want %s", c[0], got, c[1])
		}
	}
}

func numbered(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i, i+1)
	}
	return b.String()
}

func TestRefusalsNameTheirCause(t *testing.T) {
	for name, c := range map[string][2]string{
		"tab":              {"a:\n\tb: 1", "line 2"},
		"bare placeholder": {"a: 1\nb: {{step.x.y}}", "put quotes around"},
		"colon":            {"a: 1\r\nb: 2\r\nc: x: y\r\n", "line 3"},
		"second document":  {"a: 1\n---\nb: 2", "a second document"},
		"tag":              {"operations: !x a", "tag !x"},
		"unknown alias":    {"a: *x", "no anchor"},
		"alias of itself":  {"a: &x [*x]", "no anchor"},
		"merged scalar":    {"a: &x 1\nb: {<<: *x}", "merges mappings only"},
		"legacy charset":   {"a: 1\nb: \xc8\xb8\xc0\xc7", "line 2: the text is not UTF-8"},
		"alias bomb":       {"a0: &a0 [x, x]\n" + numbered("a%[2]d: &a%[2]d [*a%[1]d, *a%[1]d]\n", 60), "aliases expand"},
		"deep aliases":     {"a0: &a0 [x]\n" + numbered("a%[2]d: &a%[2]d [*a%[1]d]\n", 200), "levels deep"},
		"deep flow":        {strings.Repeat("[", 20_000), "levels deep"},
		"deep block":       {strings.Repeat("- ", 20_000), "levels deep"},
		"deep JSON":        {strings.Repeat("[", 500) + strings.Repeat("]", 500), "levels deep"},
		"stacked tags":     {"a: " + strings.Repeat("!!str ", 20_000), "line 1"},
		"open quote":       {"a: 1\nb: 'x\nc: 2\nd: 3\n", "line 2"},
		"open bracket":     {"a: 1\nb: [x\nc: 2\nd: 3\n", "line 3: ',' or ']'"},
		"stray indent":     {"a:\n    b: 1\n    c: 2\n  d: 3\n", "line 4"},
		"odd line ends":    {"a: x\u2028y\u0085z\rb: *x", "line 2"},
		"huge mappings":    {strings.Repeat("-\n"+numbered("  k%d: %d\n", 10_000), 3), "too many values"},
		"empty items":      {strings.Repeat("- # none\n", 100_000), "too many values"},
		"empty values":     {strings.Repeat("- a:\n", 100_000), "too many values"},
		"bare keys":        {strings.Repeat("- {a, b}\n", 50_000), "too many values"},
		"long paths":       {strings.Repeat("k", 1<<20) + ":\n" + strings.Repeat("- a\n", 100), "too many values"},
		"long flow paths":  {"{" + strings.Repeat("k", 1<<20) + ": [" + strings.Repeat("a,", 100) + "]}", "too many values"},
		"Markdown fence":   {"```yaml\na: 1\n```", "Markdown fence"},
		"wide JSON":        {"[" + strings.Repeat("0,", 2_000_000) + "0]", "more than 2000000 values"},
		"too many values":  {"a: [" + strings.Repeat("x,", 8<<20-8) + "]", "too many"},
		"endless brackets": {strings.Repeat("[", 16<<20), "too many values"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := yamltree.Parse([]byte(c[0]))
			if e := types.AsError(err); e == nil || e.Code != types.DataInvalid || !strings.Contains(e.Message+e.Remedy, c[1]) {
				t.Errorf("got %.200v, want a mention of %q", err, c[1])
			}
		})
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("a: &x {p: [1, 'b']}\nb:\n  <<: *x\n  ? c\n  : |+\n    d\n"))
	f.Add([]byte(`{"a": [1, {"b": null}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		n, err := yamltree.Parse(data)
		if err != nil {
			if types.CodeOf(err) != types.DataInvalid {
				t.Fatalf("the error has the code %s: %v", types.CodeOf(err), err)
			}
		} else if _, err := jsontree.Parse(jsontree.Encode(n.JSON())); err != nil {
			t.Fatalf("the tree is not JSON: %v", err)
		}
	})
}
