package spec_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

func FuzzPlaceholders(f *testing.F) {
	f.Add("/a/{b}/{{ c }}{{{step.d.e}}} {a {b}}")
	f.Fuzz(func(t *testing.T, s string) {
		for _, name := range append(spec.Placeholders(s), spec.PathPlaceholders(s)...) {
			if name == "" || !strings.Contains(s, name) || strings.ContainsAny(name, "{}/") {
				t.Errorf("%q has the placeholder %q", s, name)
			}
		}
		if !spec.UsesStep(s + "{{step.a.b}}") {
			t.Errorf("%q hides the placeholder that follows it", s)
		}
	})
}

func FuzzBind(f *testing.F) {
	f.Add("n", `"007"`)
	f.Add("l", `"[1, 2.50]"`)
	f.Add("o", `{"a": "{{n}}"}`)
	f.Fuzz(func(t *testing.T, name, written string) {
		value, err := jsontree.Parse([]byte(written))
		if err != nil || strings.Count(written, "[")+strings.Count(written, "{") >= jsontree.MaxDepth {
			return
		}
		req, err := render(t, "path: /x, body: {json: {n: {type: int}, l: {type: float, list: true}, b: {type: bool}, o: {type: json}, s: {}}}",
			string(jsontree.Encode(jsontree.Object{{Key: name, Value: value}})))
		if types.CodeOf(err) != types.BadRequest && (err != nil || !json.Valid(req.Body)) {
			t.Errorf("%s = %s gives %+v (%v)", name, written, req, err)
		}
	})
}
