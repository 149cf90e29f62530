package search

import (
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"

	"github.com/itda-go/itda/types/text"
)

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
			case !isFiller(string(run)):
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
