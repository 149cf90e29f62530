package text

import (
	"strings"
	"unicode"
)

const nonJoiner = '\u200c'

// Visible returns s without the characters that a person cannot see or that
// turn the text's direction. White space stays, and so does a joiner that
// shapes an emoji or the letters of a script such as Persian.
func Visible(s string) string {
	var prev rune
	return strings.Map(func(r rune) rune {
		stays := !hidden(r) || unicode.IsSpace(r) || continuesEmoji(prev, r) || shapesLetter(prev, r)
		prev = r
		if !stays {
			return -1
		}
		return r
	}, s)
}

func shapesLetter(prev, r rune) bool {
	const firstShaped, lastShaped = 0x0620, 0x0dff // Arabic to Sinhala
	return (r == joiner || r == nonJoiner) && firstShaped <= prev && prev <= lastShaped && !hidden(prev)
}
