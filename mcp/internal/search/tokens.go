package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/itda-go/itda/types/text"
)

// A token is a word as it was typed, a quotation, or a mark that ends a clause.
type token struct {
	text   string
	isName bool
}

func (t token) lower() string { return strings.ToLower(t.text) }

const quotes = `"“‘'` // that open a quotation

var tokenPattern = text.Pattern(`"[^"]+"|“[^”]+”|‘[^’]+’|\B'[^']+'\B|[,;]|[.?!](?:\s|$)|[^\s,;.?!]+`)

// tokens splits query, with each name as one token. Capitals make a name unless
// they begin a sentence, or the actions have all those words: "a Pull Request".
func (index *Index) tokens(query string) []token {
	typed := tokenPattern().FindAllString(query, -1)
	var tokens []token
	for i := 0; i < len(typed); {
		run := typed[i:]
		if end := slices.IndexFunc(run, func(s string) bool { return !isCapitalized(s) }); end >= 0 {
			run = run[:end]
		}
		beginsSentence := i == 0 || strings.ContainsAny(typed[i-1][:1], ".?!")
		joined := strings.Join(run, " ")
		isAcronym := len(joined) <= 3 && joined == strings.ToUpper(joined) // such as PDF
		if !beginsSentence && !isAcronym && !index.knowsAll(joined) {
			tokens = append(tokens, token{joined, true})
			i += len(run)
			continue
		}
		first, _ := utf8.DecodeRuneInString(typed[i])
		isQuoted := strings.ContainsRune(quotes, first)
		tokens = append(tokens, token{strings.TrimSpace(typed[i]), isQuoted})
		i++
	}
	return tokens
}

func isCapitalized(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(first) && s != "I" && !strings.HasPrefix(s, "I'")
}

// clauses parts tokens at commas and at words such as "and". What follows one
// belongs to the clause before if it is no more than a name or a noun.
func (index *Index) clauses(tokens []token) [][]token {
	clauses := [][]token{nil}
	for i, t := range tokens {
		last := len(clauses) - 1
		if !endsClause(t.lower()) {
			clauses[last] = append(clauses[last], t)
			continue
		}
		rest := tokens[i+1:]
		goesOn := len(rest) < 2 || rest[0].isName || endsClause(rest[1].lower())
		if !goesOn && clauses[last] != nil && len(clauses) < maxSteps {
			clauses = append(clauses, nil)
		}
	}
	return clauses
}
