package splice_test

import (
	"bytes"
	"testing"

	"github.com/itda-go/itda/setup/internal/splice"
	"github.com/itda-go/itda/types/spec"
)

// However a file is laid out, an edit gives the definition that was wanted, or an error.
func FuzzEdit(f *testing.F) {
	const site = "site:\n  name: a\n  base_url: https://example.com\n"
	for _, seed := range []string{
		site + "operations:\n  # first\n  - name: a\n    path: /a\n\n  - {name: b, path: /b} # second\nx-more: 1\n",
		"\ufeffoperations:\r\n- &a\r\n  name: a\r\n  path: /a\r\n-\r\n  <<: *a\r\n  name: b\r\n" + site,
		"---\n" + site + "operations: [{name: a, path: /a}]\n...\n",
		`{"site": {"name": "a", "base_url": "https://example.com"}, "operations": [{"name": "a", "path": "/a"}]}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		check := func(edit string, change func(*spec.Spec) ([]byte, error)) {
			want, err := spec.Parse(source)
			if err != nil || len(want.Operations) == 0 {
				t.Skip()
			}
			edited, err := change(want)
			if got, _ := spec.Parse(edited); err == nil && (got == nil || !bytes.Equal(got.YAML(), want.YAML())) {
				t.Errorf("%s gives\n%s\nwant\n%s", edit, edited, want.YAML())
			}
		}
		check("Update", func(want *spec.Spec) ([]byte, error) {
			want.Operations[0].Path += "/moved"
			want.Operations = append(want.Operations, spec.Operation{Name: "added-last", Method: "GET", Path: "/"})
			return splice.Update(source, want)
		})
		check("SetBaseURL", func(want *spec.Spec) ([]byte, error) {
			want.Site.BaseURL = "https://example.org"
			return splice.SetBaseURL(source, want.Site.BaseURL)
		})
		check("SetLanguage", func(want *spec.Spec) ([]byte, error) {
			want.Defaults.Headers = append(want.Defaults.Headers, spec.Pair{Name: "Accept-Language", Value: "ko"})
			return splice.SetLanguage(source, "ko"), nil
		})
	})
}
