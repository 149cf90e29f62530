package text

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Set returns a test of whether any of some words is in list, which white
// space separates. The set is made on first use, to keep it out of start-up.
func Set(list string) func(words ...string) bool {
	set := sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			set[word] = true
		}
		return set
	})
	return func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return set()[word] })
	}
}

// Pattern compiles a regular expression on first use, to keep it out of start-up.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// singularEndings are plural endings and what replaces each. The first that fits counts.
var singularEndings = [...][2]string{
	{"news", "news"}, {"series", "series"}, {"movies", "movie"}, {"cookies", "cookie"}, {"caches", "cache"},
	{"statuses", "status"}, {"aliases", "alias"}, {"alias", "alias"},
	{"ies", "y"}, {"sses", "ss"}, {"ches", "ch"}, {"shes", "sh"},
	{"xes", "x"}, {"ss", "ss"}, {"us", "us"}, {"is", "is"}, {"s", ""},
}

// Singular returns an English noun's singular, by the regular rules.
func Singular(noun string) string {
	for _, ending := range singularEndings {
		if stem, ok := strings.CutSuffix(noun, ending[0]); ok && len(noun) > 3 {
			return stem + ending[1]
		}
	}
	return noun
}

var isUncounted = Set(`data equipment feedback hardware information media news personnel series software staff stock`)

// Plural returns an English noun's plural, by the regular rules.
func Plural(noun string) string {
	stem, endsInY := strings.CutSuffix(noun, "y")
	switch {
	case endsInY && stem != "" && !strings.ContainsAny(stem[len(stem)-1:], "aeiou"):
		return stem + "ies"
	case isUncounted(noun):
		return noun
	case strings.HasSuffix(noun, "s"), strings.HasSuffix(noun, "x"), strings.HasSuffix(noun, "ch"), strings.HasSuffix(noun, "sh"):
		return noun + "es"
	}
	return noun + "s"
}
