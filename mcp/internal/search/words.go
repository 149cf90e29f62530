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
)

// A request is a query taken apart.
type request struct {
	text        string
	words       []meanings
	wantsChange bool
}

// meanings are the terms that one word may stand for, and how closely.
type meanings map[string]float64

func parseRequest(query string) request {
	r := request{text: strings.ToLower(text.Line(query, maxQuery))}
	sawVerb := false
	for _, term := range queryTerms(text.Line(query, maxQuery)) {
		m := meanings{}
		for _, synonym := range vocabulary().synonyms[term] {
			m[synonym] = asSynonym
		}
		m[term] = 1
		r.words = append(r.words, m)
		if changes, isVerb := vocabulary().verbs[term]; isVerb && !sawVerb {
			r.wantsChange, sawVerb = changes, true
		}
	}
	return r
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
				found = append(found, english.Stem(string(run), true))
			}
		}
	}
	return found
}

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
