package policy

import (
	"strings"
	"sync"

	labels "github.com/itda-go/itda/types/words"
)

// Package words knows what buttons say in many more languages than the graded
// lists here. Its verbs for deleting and signing out count too, but only at the
// start of a label or a segment: "sil" deletes in Turkish, and ends "fossil".
var (
	foreignDeletes  = termsOf(labels.Delete)
	foreignSignOuts = termsOf(labels.SignOut)
)

// termsOf returns the terms of list, each with its words run together.
func termsOf(list labels.List) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		terms := map[string]bool{}
		for _, term := range list() {
			terms[strings.ReplaceAll(term, " ", "")] = true
		}
		return terms
	})
}

// leadingForeignVerb returns the verb of one or two words with which all starts, or "".
func leadingForeignVerb(all []string) string {
	for size := 1; size <= min(len(all), 2); size++ {
		term := strings.Join(all[:size], "")
		if foreignDeletes()[term] || foreignSignOuts()[term] {
			return strings.Join(all[:size], "-")
		}
	}
	return ""
}
