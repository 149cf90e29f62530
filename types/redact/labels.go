package redact

import (
	"iter"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/text"
)

// Words that stand between a label and its value: "Your key is", or a Copy button.
var labelFillers = []string{"is", "was", "show", "hide", "copy", "reveal", "value"}

// markup matches a tag, also one that the value is in.
var markup = text.Pattern(`</?[a-zA-Z][^<>]*(>|$)`)

// labelClaim returns what the text before a value says of it. In HTML that is an
// attribute beside it, or the last words outside the tags.
func labelClaim(before string) claim {
	const lookBack = 240
	before = before[max(len(before)-lookBack, 0):]
	if !strings.Contains(before, "<") {
		return lastWordsClaim(before)
	}
	return max(lastWordsClaim(before), lastWordsClaim(markup().ReplaceAllString(before, " ")))
}

func lastWordsClaim(before string) claim {
	const longestLabel = 3                                                   // words
	for _, end := range []string{". ", ".\n", "? ", "! ", ", ", "; ", "&"} { // of the sentence or the pair before
		if i := strings.LastIndex(before, end); i >= 0 {
			before = before[i+len(end):]
		}
	}
	words := strings.FieldsFunc(before, func(r rune) bool { return !isWordRune(r) })
	for len(words) > 0 && slices.Contains(labelFillers, strings.ToLower(words[len(words)-1])) {
		words = words[:len(words)-1]
	}
	strongest := noClaim
	for n := 1; n <= min(len(words), longestLabel); n++ {
		strongest = max(strongest, claimOf(strings.Join(words[len(words)-n:], " ")))
	}
	return strongest
}

// isAssigned reports whether before ends as "password: " and "the key is " do, and
// not as prose that merely has such a word last.
func isAssigned(before string) bool {
	before = strings.TrimRight(before, " \t\"'`*")
	return endsIn(before, ":", "=", "|", " is", " was", "Bearer")
}

// labelled returns where s has a random value that its label calls a secret: after
// "API key:", in the next cell of a table, or under such a heading.
func labelled(s string) []span {
	const shortestKey = 16
	var spans []span
	for from := 0; from+shortestKey <= len(s); from++ {
		to := from
		for to < len(s) && isKeyByte(s[to]) {
			to++
		}
		word := strings.TrimRight(s[from:to], ".")
		if len(word) >= shortestKey && labelCovers(s[:from], word) {
			padding := len(s[to:]) - len(strings.TrimLeft(s[to:], "="))
			spans = append(spans, span{from, from + len(word) + padding})
		}
		from = to
	}
	return spans
}

func labelCovers(before, word string) bool {
	// A link's text labels no address, and most long words are in one.
	isAddress := strings.HasPrefix(word, "//") || strings.HasSuffix(before, "](")
	isMarkup := endsIn(before, ` href="`, ` src="`, ` id="`, ` class="`, ` for="`)
	return !isAddress && !isMarkup && looksRandom(word) && labelClaim(before) >= weakClaim
}

func isKeyByte(b byte) bool {
	return isLower(b) || isUpper(b) || isDigit(b) || strings.IndexByte(`-_.+/~\`, b) >= 0
}

// inQueries returns where the links in s have a secret in their query.
func (r *Redactor) inQueries(s string) []span {
	var spans []span
	for name, value := range queryPairs(s) {
		if r.claimOf(name).covers(s[value.from:value.to]) {
			spans = append(spans, value)
		}
	}
	return spans
}

// queryPairs yields each name=value of s that follows a ?, &, ; or #. A regular
// expression would take most of the time that a long text costs.
func queryPairs(s string) iter.Seq2[string, span] {
	const (
		separators = "?&;#"
		valueEnds  = separators + " \t\n\f\r\"'<>)"
	)
	return func(yield func(string, span) bool) {
		for from := 0; ; {
			skipped := strings.IndexByte(s[from:], '=')
			if skipped < 0 {
				return
			}
			equals := from + skipped
			start := equals
			for start > 0 && isNameByte(s[start-1]) {
				start--
			}
			from = equals + 1
			isNamed := 0 < start && start < equals && strings.IndexByte(separators, s[start-1]) >= 0
			if !isNamed {
				continue
			}
			value := span{from, len(s)}
			if length := strings.IndexAny(s[from:], valueEnds); length >= 0 {
				value.to = from + length
			}
			if value.to > value.from && !yield(s[start:equals], value) {
				return
			}
		}
	}
}

func isNameByte(b byte) bool {
	return isLower(b) || isUpper(b) || isDigit(b) || strings.IndexByte("_.%[]-", b) >= 0
}
