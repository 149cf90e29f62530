package search

import (
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"

	"github.com/itda-go/itda/types/text"
)

const (
	maxQuery  = 500 // characters
	asSynonym = 0.8
	asHint    = 0.6
)

// A request is a query taken apart.
type request struct {
	text        string
	words       []meanings
	wantsChange bool
}

func (r request) speaksOf(term string) bool {
	return slices.ContainsFunc(r.words, func(m meanings) bool { return m[term] > 0 })
}

// meanings are the terms that one word may stand for, and how closely.
type meanings map[string]float64

func parseRequest(query string) request {
	query = text.Line(query, maxQuery)
	words, found := text.Words(query), queryTerms(query)
	r := request{text: strings.ToLower(query), wantsChange: wantsChange(words, found)}
	for _, term := range found {
		m := meanings{}
		for _, synonym := range vocabulary().synonyms[term] {
			m[synonym] = asSynonym
		}
		m[term] = 1
		r.words = append(r.words, m)
	}
	if !r.wantsChange && slices.ContainsFunc(words, isPlural) {
		r.words = append(r.words, meanings{"list": asHint})
	} else if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(determiners, word) }) {
		for _, m := range r.words { // it is about one thing
			if m["list"] == asSynonym {
				delete(m, "list")
			}
		}
	}
	return r
}

// wantsChange goes by the first verb. A question is a read whatever follows, and
// a first word that takes an object is a verb: "star a repository", "open an issue".
func wantsChange(words, terms []string) bool {
	if len(terms) == 0 || slices.Contains(questions, words[0]) {
		return false
	}
	if _, known := vocabulary().verbs[terms[0]]; (!known || words[0] == "open") && len(words) > 2 && slices.Contains(determiners, words[1]) {
		return true
	}
	for _, term := range terms {
		if changes, isVerb := vocabulary().verbs[term]; isVerb {
			return changes
		}
	}
	return false
}

func isPlural(word string) bool {
	return strings.HasSuffix(word, "s") && stem(word) != word && !slices.Contains(fillers, word)
}

// queryTerms is terms, with the English for any Korean that the vocabulary knows.
func queryTerms(query string) []string {
	found := terms(query)
	for _, word := range text.Words(query) {
		for _, t := range vocabulary().korean {
			if strings.Contains(word, t.korean) {
				word, found = strings.Replace(word, t.korean, " ", 1), append(found, terms(t.english)...)
			}
		}
	}
	return found
}

// terms returns the stems of s's words. Korean, Chinese and Japanese join their
// words and endings, so those give each pair of neighbouring characters instead.
func terms(s string) (found []string) {
	for _, word := range text.Words(s) {
		for _, run := range splitScripts(word) {
			switch {
			case isJoined(run[0]):
				for i := range max(1, len(run)-1) {
					found = append(found, string(run[i:min(i+2, len(run))]))
				}
			case !slices.Contains(fillers, string(run)):
				found = append(found, stem(string(run)))
			}
		}
	}
	return found
}

func stem(word string) string { return english.Stem(word, true) }

// splitScripts parts a word such as "PR을" where its script changes.
func splitScripts(word string) (runs [][]rune) {
	for _, r := range word {
		if last := len(runs) - 1; last >= 0 && isJoined(runs[last][0]) == isJoined(r) {
			runs[last] = append(runs[last], r)
		} else {
			runs = append(runs, []rune{r})
		}
	}
	return runs
}

func isJoined(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Hangul, unicode.Han, unicode.Hiragana, unicode.Katakana)
}
