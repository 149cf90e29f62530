package splice_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/itda-go/itda/setup/internal/splice"
	"github.com/itda-go/itda/types/spec"
)

const edited = `# Ours.
site:
    name: shop
    base_url: https://shop.example   # the old host
operations:
    # The front desk reads this one.
    -   name: list-teas
        path:   /teas   # odd spacing

    # Soon to go.
    - {name: list-cups, path: /cups}
    - name: get-pot
      path: /pot
# The end.
x-notes: keep
`

func parse(t testing.TB, source string) *spec.Spec {
	t.Helper()
	s, err := spec.Parse([]byte(source))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, source)
	}
	return s
}

func TestUpdateTouchesOnlyWhatDiffers(t *testing.T) {
	savedAs := map[string]func(string) string{
		"LF":           func(s string) string { return s },
		"BOM and CRLF": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
	}
	for _, c := range []struct {
		name, old, new string
		change         func(*spec.Spec)
	}{
		{"nothing", "", "", func(*spec.Spec) {}},
		{"a change", "      path: /pot\n", "      method: GET\n      path: /pots\n", func(s *spec.Spec) { s.Operations[2].Path = "/pots" }},
		{"a removal", "    - {name: list-cups, path: /cups}\n", "", func(s *spec.Spec) { *s = *s.Without("list-cups") }},
		{"an addition", "# The end.", "    - name: get-lid\n      path: /lid\n# The end.", func(s *spec.Spec) {
			s.Operations = append(s.Operations, spec.Operation{Name: "get-lid", Path: "/lid"})
		}},
		{"a new section", "keep\n", "keep\nauth:\n  - name: anon\n    kind: none\n", func(s *spec.Spec) {
			s.Auth = []spec.Auth{{Name: "anon", Kind: spec.AuthNone}}
		}},
	} {
		for way, save := range savedAs {
			want := parse(t, edited)
			c.change(want)
			got, err := splice.Update([]byte(save(edited)), want)
			if err != nil || string(got) != save(strings.Replace(edited, c.old, c.new, 1)) {
				t.Errorf("%s, with %s: %v\n%s", c.name, way, err, got)
			}
		}
	}
}

func TestUpdateRefusesToTakeAnAnchorAway(t *testing.T) {
	source := "site: {name: s, base_url: 'https://s.example'}\noperations:\n  - {name: a, path: &p /a}\n  - {name: b, path: *p}\n"
	if got, err := splice.Update([]byte(source), parse(t, source).Without("a")); err == nil {
		t.Errorf("got\n%s", got)
	}
}

func TestAnUnusedModelStaysForThoseBuiltOnIt(t *testing.T) {
	source := "site: {name: s, base_url: 'https://s.example'}\nmodels:\n  line: &line\n    id: {}\n  post:\n    <<: *line\noperations:\n  - {name: a, path: /a, model: post}\n"
	want := parse(t, source)
	want.Models = want.Models[1:]
	if got, err := splice.Update([]byte(source), want); string(got) != source {
		t.Errorf("%v\n%s", err, got)
	}
}

func TestSettingsAreSplicedIn(t *testing.T) {
	moved, err := splice.SetBaseURL([]byte(edited), "https://new.example")
	got := string(splice.SetLanguage(moved, "ko"))
	s := parse(t, got)
	if err != nil || s.Site.BaseURL != "https://new.example" || s.Defaults.Headers[0].Value != "ko" || !strings.Contains(got, "# odd spacing") {
		t.Errorf("%v\n%s", err, got)
	}
}

// Whatever the layout, the result is refused or means what was asked for.
func FuzzUpdate(f *testing.F) {
	f.Add(edited)
	f.Add(`{"site": {"name": "s", "base_url": "https://s.example"}, "operations": [{"name": "a", "path": "/a"}, {"name": "b", "path": "/b"}]}`)
	f.Add("operations:\n- name: a\n  desc: |\n    # text\n  path: /a\n-\n  name: b\n  path: /b\nsite: {name: s, base_url: 'https://s.example'}")
	f.Fuzz(func(t *testing.T, source string) {
		have, err := spec.Parse([]byte(source))
		if err != nil || len(have.Operations) < 2 || len(slices.Compact(slices.Sorted(slices.Values(have.OperationNames())))) < len(have.Operations) {
			return
		}
		want := have.Without(have.Operations[0].Name)
		want.Operations = append(want.Operations, spec.Operation{Name: "just-added", Method: "GET", Path: "/new", Effect: "read"})
		if got, err := splice.Update([]byte(source), want); err == nil && !bytes.Equal(parse(t, string(got)).YAML(), parse(t, string(want.YAML())).YAML()) {
			t.Errorf("got\n%s\nwant\n%s", got, want.YAML())
		}
	})
}
