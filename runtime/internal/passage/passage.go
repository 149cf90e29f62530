// Package passage finds words in long texts, and keeps what stands around them.
package passage

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

// Lengths, in bytes.
const (
	longText      = 300 // a text up to this stays whole
	longestLine   = 300 // a longer one is searched in parts
	contextBefore = 120
	contextAfter  = 200
)

// widestSpan is how many lines the words may be spread over.
const widestSpan = 3

// Words returns what is looked for, given a query.
func Words(query string) []string {
	var words []string
	for word := range strings.FieldsSeq(fold(query)) {
		if bare := strings.Trim(word, `"'“”‘’,.;:?!`); bare != "" {
			word = bare
		}
		words = append(words, word)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func fold(s string) string { return cases.Fold().String(norm.NFKC.String(s)) }

// A line is a line of a text, with the blank ones after it, or a part of a long one.
type line struct {
	text, folded string
	isHit        bool
}

// Keep returns data with each long text reduced to the passages that hold all the
// words, in any order and letter case. If none does, it keeps those that come
// closest. Every long text then has a [text.CutMark] for each gap, and at least one.
func Keep(data jsontree.Value, words []string) jsontree.Value {
	texts := map[jsontree.String][]line{}
	jsontree.Walk(data, func(_ string, v jsontree.Value) {
		if s, isText := v.(jsontree.String); isText && texts[s] == nil {
			texts[s] = linesOf(string(s))
		}
	})
	markHits(texts, words)
	var shorten func(string, jsontree.Value) jsontree.Value
	shorten = func(_ string, v jsontree.Value) jsontree.Value {
		if s, isText := v.(jsontree.String); isText && len(s) > longText {
			return jsontree.String(passages(texts[s]))
		}
		return jsontree.Map(v, shorten)
	}
	return shorten("", data)
}

func linesOf(s string) []line {
	lines := make([]line, 0, strings.Count(s, "\n")+1)
	for s != "" {
		n := lineLength(s)
		lines = append(lines, line{text: s[:n], folded: fold(s[:n])})
		s = s[n:]
	}
	return lines
}

func lineLength(s string) int {
	start := s[:min(len(s), longestLine)]
	if end := strings.IndexByte(start, '\n'); end >= 0 {
		rest := start[end:]
		blank := len(rest) - len(strings.TrimLeftFunc(rest, unicode.IsSpace))
		return end + strings.LastIndexByte(rest[:blank], '\n') + 1
	}
	if len(start) == len(s) {
		return len(s)
	}
	for _, ending := range []string{". ", "。", " "} {
		if end := strings.LastIndex(start, ending); end > longestLine/4 {
			return end + len(ending)
		}
	}
	n := longestLine
	for back := 1; back < utf8.UTFMax && !utf8.RuneStart(s[n]); back++ {
		n--
	}
	return n
}

// markHits prefers the fewest lines that hold all the words.
func markHits(texts map[jsontree.String][]line, words []string) {
	for span := 1; span <= widestSpan; span++ {
		found := false
		for _, lines := range texts {
			found = markSpans(lines, span, words) || found
		}
		if found {
			return
		}
	}
	markClosest(texts, words)
}

func markSpans(lines []line, span int, words []string) (found bool) {
	for first := 0; first+span <= len(lines); first++ {
		var joined strings.Builder
		for _, l := range lines[first : first+span] {
			joined.WriteString(l.folded)
		}
		if slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(joined.String(), word) }) {
			continue
		}
		found = true
		for i := range span {
			lines[first+i].isHit = true
		}
	}
	return found
}

// markClosest marks the lines with the best score. A rare word counts for more.
func markClosest(texts map[jsontree.String][]line, words []string) {
	var all []*line
	for _, lines := range texts {
		for i := range lines {
			all = append(all, &lines[i])
		}
	}
	scores, best := make([]float64, len(all)), 0.0
	for _, word := range words {
		var holders []int
		for i, l := range all {
			if strings.Contains(l.folded, word) {
				holders = append(holders, i)
			}
		}
		for _, i := range holders {
			scores[i] += math.Log(1 + float64(len(all))/float64(len(holders)))
			best = max(best, scores[i])
		}
	}
	const nearly = 0.75
	for i, l := range all {
		l.isHit = best > 0 && scores[i] >= nearly*best
	}
}

// passages returns the hits with the lines around them.
func passages(lines []line) string {
	kept := make([]bool, len(lines))
	for i, l := range lines {
		if !l.isHit {
			continue
		}
		kept[i] = true
		for j, room := i-1, contextBefore; j >= 0 && len(lines[j].text) <= room; j-- {
			kept[j], room = true, room-len(lines[j].text)
		}
		// The next line always stays: what a heading or a question asks is answered there.
		for j, room := i+1, contextAfter; j < len(lines) && (j == i+1 || len(lines[j].text) <= room); j++ {
			kept[j], room = true, room-len(lines[j].text)
		}
	}
	var out strings.Builder
	for i, l := range lines {
		if kept[i] {
			out.WriteString(l.text)
		} else if i == 0 || kept[i-1] {
			out.WriteString(text.CutMark)
		}
	}
	if !slices.Contains(kept, false) {
		out.WriteString(text.CutMark)
	}
	return out.String()
}
