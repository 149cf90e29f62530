package redact

import (
	"encoding/hex"
	"html"
	"strconv"
	"strings"
)

// escapeLayers is enough for a link within a link, or for JSON within a page.
const escapeLayers = 2

// A span is a range of bytes in a text.
type span struct{ from, to int }

// locate finds the known values in s, also under so many layers of escapes.
func (k *known) locate(s string, layers int) []span {
	if k.isEmpty() {
		return nil
	}
	spans := k.find(s)
	for _, e := range escapings {
		if layers == 0 || !strings.Contains(s, e.mark) {
			continue
		}
		plain, starts := e.undo(s)
		if plain != s {
			for _, found := range k.locate(plain, layers-1) {
				spans = append(spans, span{int(starts[found.from]), int(starts[found.to])})
			}
		}
	}
	return spans
}

// An escaping is one way to spell characters.
type escaping struct {
	mark string // text without it has nothing to undo
	// first decodes the escape that s starts with and returns its length, or 0.
	first func(s string) (plain string, n int)
}

var escapings = [...]escaping{{"%", percentEscape}, {"+", formEscape}, {`\`, scriptEscape}, {"&", pageEscape}}

// undo returns s without e's escapes, and where each of its bytes, and its end, is in s.
func (e escaping) undo(s string) (string, []int32) {
	plain, starts := make([]byte, 0, len(s)), make([]int32, 0, len(s)+1)
	for i := 0; i < len(s); {
		piece, n := e.first(s[i:])
		if n == 0 {
			piece, n = s[i:i+1], 1
		}
		plain = append(plain, piece...)
		for len(starts) < len(plain) {
			starts = append(starts, int32(i))
		}
		i += n
	}
	return string(plain), append(starts, int32(len(s)))
}

func percentEscape(s string) (string, int) {
	if s[0] == '%' && len(s) >= 3 {
		if b, err := hex.DecodeString(s[1:3]); err == nil {
			return string(b), 3
		}
	}
	return "", 0
}

func formEscape(s string) (string, int) {
	if s[0] == '+' {
		return " ", 1
	}
	return percentEscape(s)
}

func scriptEscape(s string) (string, int) {
	if s[0] != '\\' || len(s) < 2 {
		return "", 0
	}
	if r, _, tail, err := strconv.UnquoteChar(s, '"'); err == nil {
		return string(r), len(s) - len(tail)
	}
	return s[1:2], 2 // such as \/ and \'
}

func pageEscape(s string) (string, int) {
	if s[0] != '&' {
		return "", 0
	}
	n := strings.IndexByte(s[:min(len(s), 10)], ';') + 1
	if n == 0 || strings.Contains(s[1:n], "&") {
		return "", 0
	}
	return html.UnescapeString(s[:n]), n
}
