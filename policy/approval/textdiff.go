package approval

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
)

const (
	contextSize = 30 // the characters on each side of a passage
	maxRounds   = 10 // of [compare]; what is left after them is shown as one passage
)

// A TextDiff is how one long text differs from another.
type TextDiff struct {
	OldSize  int       `json:"old_size"` // in characters
	NewSize  int       `json:"new_size"`
	Passages []Passage `json:"passages"`
}

// A Passage is one place where a text changes. Before and After are what stands
// around it in its lines, with "…" where there is more.
type Passage struct {
	Line    int    `json:"line"`   // in the old text, from 1
	Offset  int    `json:"offset"` // of Removed in the old text, in bytes, with LF line ends
	Before  string `json:"before,omitempty"`
	Removed string `json:"removed,omitempty"`
	Added   string `json:"added,omitempty"`
	After   string `json:"after,omitempty"`
}

// A replacement says, in bytes, which part of the new text stands for a part of the old.
type replacement struct{ from, to, newFrom, newTo int }

// diffTexts compares lines, and then the words of those that differ, since a
// paragraph, or a whole page of HTML, may be one line.
func diffTexts(before, after string) *TextDiff {
	var changes []replacement
	whole := replacement{to: len(before), newTo: len(after)}
	for _, lines := range whole.narrow(before, after, splitLines) {
		changes = append(changes, joinNear(before, lines.narrow(before, after, splitWords))...)
	}
	diff := &TextDiff{OldSize: utf8.RuneCountInString(before), NewSize: utf8.RuneCountInString(after)}
	line, counted := 1, 0
	for _, r := range changes {
		line += strings.Count(before[counted:r.from], "\n")
		counted = r.from
		p := Passage{Line: line, Offset: r.from, Removed: before[r.from:r.to], Added: after[r.newFrom:r.newTo]}
		p.Before = contextBefore(before[:r.from])
		if !endsLine(p.Before+p.Removed) || !endsLine(p.Before+p.Added) {
			p.After = contextAfter(before[r.to:])
		}
		diff.Passages = append(diff.Passages, p)
	}
	return diff
}

func endsLine(s string) bool { return s == "" || strings.HasSuffix(s, "\n") }

// narrow returns the parts of r that differ, when both texts are cut by split.
func (r replacement) narrow(before, after string, split func(string) []string) []replacement {
	a, b := split(before[r.from:r.to]), split(after[r.newFrom:r.newTo])
	atA, atB := offsets(a, r.from), offsets(b, r.newFrom)
	var parts []replacement
	for _, d := range compare(a, b, lcs.Diff{End: len(a), ReplEnd: len(b)}, maxRounds) {
		parts = append(parts, replacement{atA[d.Start], atA[d.End], atB[d.ReplStart], atB[d.ReplEnd]})
	}
	return parts
}

// compare returns the differences within a span of a and b. The library finds a
// few dozen from each end and lumps the rest together, so that is compared again.
func compare(a, b []string, span lcs.Diff, rounds int) []lcs.Diff {
	var all []lcs.Diff
	found := lcs.DiffLines(a[span.Start:span.End], b[span.ReplStart:span.ReplEnd])
	for _, d := range found {
		d.Start, d.End = d.Start+span.Start, d.End+span.Start
		d.ReplStart, d.ReplEnd = d.ReplStart+span.ReplStart, d.ReplEnd+span.ReplStart
		mayBeLumped := len(found) > 1 && d.End-d.Start > 1 && d.ReplEnd-d.ReplStart > 1
		if mayBeLumped && rounds > 1 {
			all = append(all, compare(a, b, d, rounds-1)...)
		} else {
			all = append(all, d)
		}
	}
	return all
}

// offsets returns where each piece starts, and where the last one ends.
func offsets(pieces []string, start int) []int {
	at := append(make([]int, 0, len(pieces)+1), start)
	for _, piece := range pieces {
		start += len(piece)
		at = append(at, start)
	}
	return at
}

// joinNear makes one of the replacements whose contexts would overlap.
func joinNear(before string, parts []replacement) []replacement {
	var joined []replacement
	for _, part := range parts {
		last := len(joined) - 1
		if last >= 0 && utf8.RuneCountInString(before[joined[last].to:part.from]) <= 2*contextSize {
			joined[last].to, joined[last].newTo = part.to, part.newTo
		} else {
			joined = append(joined, part)
		}
	}
	return joined
}

func splitLines(s string) []string {
	var lines []string
	for line := range strings.Lines(s) {
		lines = append(lines, line)
	}
	return lines
}

// splitWords cuts s into words and single other characters. In scripts that have
// no spaces, each character is a word.
func splitWords(s string) []string {
	var words []string
	for s != "" {
		size := strings.IndexFunc(s, endsWord)
		if size < 0 {
			size = len(s)
		} else if size == 0 {
			_, size = utf8.DecodeRuneInString(s)
		}
		words, s = append(words, s[:size]), s[size:]
	}
	return words
}

func endsWord(r rune) bool {
	unspaced := unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	return unspaced || !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}

func contextBefore(s string) string {
	start := len(s)
	for n := 0; start > 0 && s[start-1] != '\n'; n++ {
		if n == contextSize {
			return "…" + s[start:]
		}
		_, size := utf8.DecodeLastRuneInString(s[:start])
		start -= size
	}
	return s[start:]
}

func contextAfter(s string) string {
	n := 0
	for end, r := range s {
		if r == '\n' {
			return s[:end]
		}
		if n == contextSize {
			return s[:end] + "…"
		}
		n++
	}
	return s
}
