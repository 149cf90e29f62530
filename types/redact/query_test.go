package redact

import (
	"regexp"
	"slices"
	"testing"
)

func FuzzQueryPairs(f *testing.F) {
	definition := regexp.MustCompile(`[?&;#]([\w.%\[\]-]+)=([^?&;#\s"'<>)]+)`)
	f.Add("see /a?x=1&b[0].c-d=e=f;g=#h=é) and i=2, ?=3 &j k=4 ?l=m")
	f.Add("=?a==&b=\"c\" #d=\xff")
	f.Fuzz(func(t *testing.T, s string) {
		var got, want []string
		for name, value := range queryPairs(s) {
			got = append(got, name, s[value.from:value.to])
		}
		for _, match := range definition.FindAllStringSubmatch(s, -1) {
			want = append(want, match[1:]...)
		}
		if !slices.Equal(got, want) {
			t.Errorf("the pairs of %q are %q, want %q", s, got, want)
		}
	})
}
