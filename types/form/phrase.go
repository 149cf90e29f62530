package form

import (
	"strings"
	"sync"
	"unicode"

	"github.com/itda-go/itda/types/text"
)

// A phrase is a label or a piece of markup as lower-case words, with a space
// before and after each.
type phrase string

func phraseOf(parts ...string) phrase {
	var words []string
	for _, part := range parts {
		words = append(words, text.Words(clip(part))...)
	}
	return phrase(" " + strings.Join(words, " ") + " ")
}

// A vocabulary lists terms, each as it would stand in a phrase.
type vocabulary func() []string

// terms makes a vocabulary of a list that is set apart by white space. An
// underscore joins the words of one term, and a star at either end lets a word go
// on there. A term in a script that is written without spaces may stand anywhere.
func terms(list string) vocabulary {
	return sync.OnceValue(func() []string {
		var all []string
		for term := range strings.FieldsSeq(list) {
			term = strings.ReplaceAll(term, "_", " ")
			if !strings.ContainsFunc(term, runsTogether) {
				term = strings.NewReplacer(" *", "", "* ", "").Replace(" " + term + " ")
			}
			all = append(all, term)
		}
		return all
	})
}

func runsTogether(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// has reports whether p holds one of v's terms.
func (p phrase) has(v vocabulary) bool {
	if p.isEmpty() {
		return false
	}
	for _, term := range v() {
		if strings.Contains(string(p), term) {
			return true
		}
	}
	return false
}

// is reports whether p is one of v's terms, and nothing more.
func (p phrase) is(v vocabulary) bool {
	whole := strings.TrimSpace(string(p))
	for _, term := range v() {
		if whole == strings.TrimSpace(term) {
			return true
		}
	}
	return false
}

func (p phrase) isEmpty() bool { return strings.TrimSpace(string(p)) == "" }
