// Package text handles text that people write and read: it opens their files,
// makes strings safe in a terminal or a shell, and sees through their slips.
package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"al.essio.dev/pkg/shellescape"
	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"
)

// Line returns s on one line of at most limit characters.
func Line(s string, limit int) string {
	s = strings.Join(strings.Fields(s), " ")
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	return strings.TrimSpace(string([]rune(s)[:limit-1])) + "…"
}

// Quote returns s as one word of a POSIX shell command.
func Quote(s string) string { return shellescape.Quote(s) }

// Count returns "1 read" or "2 reads".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Fold returns a name's words as one, so that page_size and pageSize are equal.
func Fold(name string) string { return strings.Join(Words(name), "") }

// IsDigits reports whether s is one or more of 0 to 9.
func IsDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// Words splits s into lower-case words at punctuation, digits and camelCase
// humps, after folding look-alike characters (NFKC).
func Words(s string) []string {
	var words []string
	runes := []rune(norm.NFKC.String(s))
	start := 0
	for i := 0; i <= len(runes); i++ {
		inWord := i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]) || unicode.IsMark(runes[i]))
		if i > start && (!inWord || startsWord(runes, i)) {
			words = append(words, strings.ToLower(string(runes[start:i])))
			start = i
		}
		if !inWord {
			start = i + 1
		}
	}
	return words
}

func startsWord(runes []rune, i int) bool {
	prev, r := runes[i-1], runes[i]
	if unicode.IsDigit(prev) != unicode.IsDigit(r) {
		return true
	}
	endsAcronym := i+1 < len(runes) && unicode.IsLower(runes[i+1])
	return unicode.IsUpper(r) && (!unicode.IsUpper(prev) || endsAcronym)
}

// Nearest returns the known word that typed most likely means, or "".
func Nearest(typed string, known []string) string {
	typed = strings.ToLower(Line(typed, 100))
	best, limit := "", max(2, len(typed)/3)+1
	for _, word := range known {
		lower := strings.ToLower(word)
		distance := levenshtein.ComputeDistance(typed, lower)
		if len(typed) >= 3 && (strings.Contains(lower, typed) || len(lower) >= 3 && strings.HasPrefix(typed, lower)) {
			distance = min(distance, 2)
		}
		if distance < limit && distance < len(word) {
			best, limit = word, distance
		}
	}
	return best
}

// DidYouMean returns `; did you mean "x"?` for the nearest known word, or "".
func DidYouMean(typed string, known []string) string {
	if word := Nearest(typed, known); word != "" {
		return fmt.Sprintf("; did you mean %q?", word)
	}
	return ""
}
