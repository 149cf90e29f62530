package redact

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// shortest is the length below which a value is too common to be looked for.
const shortest = 4

// A reach says where a known value is hidden. Hiding a password such as "admin"
// everywhere would damage "administrator", and spell the password out by doing so.
type reach int

const (
	besideLabel reach = iota // only where a name or a label says that it is a secret
	wholeWord
	anywhere
)

func reachOf(secret string) reach {
	const commonWord, commonNumber, distinctive, longWord = 7, 5, 8, 16
	onlyLetters := !strings.ContainsFunc(secret, func(r rune) bool { return !unicode.IsLetter(r) })
	onlyDigits := !strings.ContainsFunc(secret, func(r rune) bool { return !unicode.IsDigit(r) })
	switch {
	case onlyLetters && (len(secret) <= commonWord || isCommonPassword(secret)):
		return besideLabel
	case onlyDigits && len(secret) <= commonNumber:
		return besideLabel
	case len(secret) >= longWord || len(secret) >= distinctive && !onlyLetters && !onlyDigits:
		return anywhere
	}
	return wholeWord
}

func isCommonPassword(word string) bool {
	return slices.Contains([]string{"password", "administrator", "accepted", "internet", "database"}, strings.ToLower(word))
}

// A spelling is one way to write a known value.
type spelling struct {
	text  string
	reach reach
}

// known is a set of spellings. It finds them all in one pass over a text, since a
// recording may hold thousands.
type known struct {
	byStart  map[string][]spelling // by their first [shortest] bytes
	inserted map[spelling]bool
	starts   *[pairSlots]bool // by their first two, which spares most look-ups
}

func (k *known) isEmpty() bool { return k.byStart == nil }

// add makes value known in every encoding.
func (k *known) add(value string, where reach) {
	if len(value) < shortest {
		return
	}
	for _, text := range append(misreadings(value), value) {
		k.insert(spelling{text, where})
	}
	for _, text := range encodings(value) {
		k.insert(spelling{text, max(where, wholeWord)}) // 1234 in hex is a number like any other
	}
}

func (k *known) insert(s spelling) {
	if len(s.text) < shortest {
		return
	}
	if k.isEmpty() {
		k.byStart, k.inserted, k.starts = map[string][]spelling{}, map[spelling]bool{}, new([pairSlots]bool)
	}
	start := s.text[:shortest]
	if !k.inserted[s] {
		k.inserted[s] = true
		k.byStart[start] = append(k.byStart[start], s)
		k.starts[pairAt(start, 0)] = true
	}
}

// pairSlots is small, since each call makes a table. A pair that shares its slot costs one look-up.
const pairSlots = 1 << 12

func pairAt(s string, i int) uint { return (uint(s[i])<<5 ^ uint(s[i+1])) % pairSlots }

// find returns where s has a spelling within its reach.
func (k *known) find(s string) []span {
	var spans []span
	for i := 0; i+shortest <= len(s); i++ {
		if !k.starts[pairAt(s, i)] {
			continue
		}
		for _, candidate := range k.byStart[s[i:i+shortest]] {
			at := span{i, i + len(candidate.text)}
			if strings.HasPrefix(s[i:], candidate.text) && candidate.reach.includes(s, at) {
				spans = append(spans, at)
			}
		}
	}
	return spans
}

// has reports whether s as a whole is a spelling, with at least the given reach.
func (k *known) has(s string, least reach) bool {
	return len(s) >= shortest && slices.ContainsFunc(k.byStart[s[:shortest]], func(candidate spelling) bool {
		return candidate.text == s && candidate.reach >= least
	})
}

func (r reach) includes(s string, at span) bool {
	if r == anywhere {
		return true
	}
	before, _ := utf8.DecodeLastRuneInString(s[:at.from])
	after, _ := utf8.DecodeRuneInString(s[at.to:])
	continues := func(next rune) bool {
		isJoiner := next == '-' || next == '_'
		return !isBeyondASCII(next) && isWordRune(next) || isJoiner && r == besideLabel // Korean and Chinese set no space
	}
	if continues(before) || continues(after) {
		return false
	}
	return r == wholeWord || isAssigned(s[:at.from]) && labelClaim(s[:at.from]) >= weakClaim
}

// encodings returns secret in hex and base64. Within longer base64 text it may
// start at any of three offsets, and its edge characters depend on its neighbours.
func encodings(secret string) []string {
	inHex := hex.EncodeToString([]byte(secret))
	forms := []string{inHex, strings.ToUpper(inHex)}
	for _, enc := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		whole := enc.EncodeToString([]byte(secret))
		forms = append(forms, whole, strings.TrimRight(whole, "="))
		for offset := range 3 {
			shifted := enc.EncodeToString(append(make([]byte, offset), secret...))
			forms = append(forms, shifted[(offset*8+5)/6:(offset+len(secret))*8/6])
		}
	}
	return slices.DeleteFunc(forms, func(form string) bool { return len(form) < 2*shortest })
}

// misreadings returns what becomes of secret between UTF-8 and Latin-1, which is
// how many servers read a header.
func misreadings(secret string) []string {
	if !strings.ContainsFunc(secret, isBeyondASCII) {
		return nil
	}
	var forms []string
	for _, legacy := range []*charmap.Charmap{charmap.ISO8859_1, charmap.Windows1252} {
		read, _ := legacy.NewDecoder().String(secret) // every byte decodes
		forms = append(forms, read)
		if written, err := legacy.NewEncoder().String(secret); err == nil {
			forms = append(forms, written, string([]rune(written)), strings.ToValidUTF8(written, "\uFFFD"))
		}
	}
	return forms
}
