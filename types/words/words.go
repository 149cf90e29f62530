// Package words finds what a label or a piece of markup says, in many languages.
//
// Start with [Of], and ask the phrase whether it has a term of a [List], such as
// [Change]. A word is one sign among others. It may add caution, and the lack of
// one never shows that something is safe.
package words

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/itda-go/itda/types/text"
)

// maxPart is how many bytes of each part of a phrase are read.
const maxPart = 2048

// A Phrase is text as lower-case words, with a space before and after each.
type Phrase string

// Of returns the words of parts, split at punctuation, digits and camelCase humps.
func Of(parts ...string) Phrase {
	var words []string
	for _, part := range parts {
		words = append(words, text.Words(part[:min(len(part), maxPart)])...)
	}
	return Phrase(" " + strings.Join(words, " ") + " ")
}

// A List holds terms, each as it would stand in a [Phrase].
type List func() []string

// NewList makes a list of terms that are set apart by white space, and of those in
// others. An underscore joins the words of one term, and a star at either end lets
// a word go on there. A term in a script that is written without spaces may stand
// anywhere. The list is built when it is first used.
func NewList(terms string, others ...List) List {
	return sync.OnceValue(func() []string {
		var all []string
		openEnds := strings.NewReplacer(" *", "", "* ", "")
		for term := range strings.FieldsSeq(terms) {
			term = strings.ReplaceAll(term, "_", " ")
			if !strings.ContainsFunc(term, runsTogether) {
				term = openEnds.Replace(" " + term + " ")
			}
			all = append(all, term)
		}
		for _, other := range others {
			all = append(all, other()...)
		}
		return all
	})
}

func runsTogether(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// Find returns the first term of list that p holds, or "".
func (p Phrase) Find(list List) string {
	if p.IsEmpty() {
		return ""
	}
	for _, term := range list() {
		if strings.Contains(string(p), term) {
			return strings.TrimSpace(term)
		}
	}
	return ""
}

// Has reports whether p holds a term of list.
func (p Phrase) Has(list List) bool { return p.Find(list) != "" }

// Is reports whether p is a term of list, and nothing more.
func (p Phrase) Is(list List) bool {
	whole := strings.TrimSpace(string(p))
	return slices.ContainsFunc(list(), func(term string) bool { return strings.TrimSpace(term) == whole })
}

// IsEmpty reports whether p has no word.
func (p Phrase) IsEmpty() bool { return strings.TrimSpace(string(p)) == "" }
