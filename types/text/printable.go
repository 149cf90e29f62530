package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	joiner     = '\u200d'
	emojiStyle = '\ufe0f'
)

// Printable returns s as one line that shows what it holds. Controls and
// characters that are invisible or turn the text's direction become JSON
// escapes; letters of any script and emoji stay.
func Printable(s string) string {
	if !strings.ContainsFunc(s, hidden) && utf8.ValidString(s) {
		return s
	}
	var b strings.Builder
	var prev rune
	for _, r := range s {
		switch {
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\r':
			b.WriteString(`\r`)
		case r == '\t':
			b.WriteString(`\t`)
		case hidden(r) && !continuesEmoji(prev, r):
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&b, `\u%04x`, unit)
			}
		default:
			b.WriteRune(r)
		}
		prev = r
	}
	return b.String()
}

// PrintableLines is [Printable] for each line of s. JSON stays the same JSON.
func PrintableLines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n")
}

func hidden(r rune) bool {
	if r < unicode.MaxASCII {
		return r < ' '
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp,
		unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

func continuesEmoji(prev, r rune) bool {
	afterSymbol := prev > unicode.MaxASCII && unicode.In(prev, unicode.S, unicode.P)
	return r == emojiStyle && afterSymbol || r == joiner && (afterSymbol || prev == emojiStyle)
}
