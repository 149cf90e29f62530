package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/itda-go/itda/types/text"
)

// These start the keys of well-known issuers.
var keyPrefixes = []string{
	"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xoxa-", "xoxb-", "xoxp-", "xoxr-", "xoxs-",
	"sk-", "sk_live_", "sk_test_", "rk_live_", "rk_test_", "npm_", "AKIA", "AIza",
}

var issuedKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(` + strings.Join(keyPrefixes, "|") + `)[\w-]{12,}` +
		`|\beyJ[\w-]{8,}\.[\w-]{8,}\.|-----BEGIN [A-Z ]*PRIVATE KEY|^Bearer [\w.~+/=-]{12,}$`)
})

// holdsIssuedKey looks for the fixed parts first, which is many times quicker.
func holdsIssuedKey(s string) bool {
	mayHold := holdsAny(s, keyPrefixes...) || holdsAny(s, "eyJ", "-----BEGIN ", "Bearer ")
	return mayHold && issuedKey().MatchString(s)
}

var (
	// As in Keynote-2, PROJ-1234, a time, a link and a path.
	readable = text.Pattern(`^(\pL\p{Ll}*[-_]?\d{1,4}|\p{Lu}+-\d{1,7}|\d{4}-\d\d-\d\dT[\d:.+Z-]+|https?://.*|(/[a-z_.-]+)+/?)$`)
	// As in "Bearer x", a Cookie header and user:password.
	credentialForm = text.Pattern(`^(Bearer|Basic|token) \S+$|^[\w.-]+=\S|^\pL[\w.@-]*:[^\s/:]*[^\s\d/:][^\s:]*$`)
	emailAddress   = text.Pattern(`^[\w.+-]+@[\w-]+(\.[\w-]+)+$`)
)

func hasCredentialForm(s string) bool { return credentialForm().MatchString(s) }

func isBeyondASCII(r rune) bool { return r > unicode.MaxASCII }

// runsOf returns the runs of ASCII letters and digits in s.
func runsOf(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return isBeyondASCII(r) || !isWordRune(r) })
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
func isUpper(b byte) bool { return 'A' <= b && b <= 'Z' }
func isLower(b byte) bool { return 'a' <= b && b <= 'z' }

// switches counts where run goes from digits to letters or back, and its camel humps.
func switches(run string) (digits, humps int) {
	for i := 1; i < len(run); i++ {
		if isDigit(run[i-1]) != isDigit(run[i]) {
			digits++
		} else if isLower(run[i-1]) && isUpper(run[i]) {
			humps++
		}
	}
	return digits, humps
}

// LooksSecret reports whether s looks like a key whatever it is called: it has
// a well-known issuer's form, or is one word with a long random run.
func LooksSecret(s string) bool {
	const shortestKey, longRun = 16, 20
	if len(s) < shortestKey {
		return false
	}
	if holdsIssuedKey(s) {
		return true
	}
	return !strings.ContainsAny(s, " \n{") && slices.ContainsFunc(runsOf(s), func(run string) bool {
		digits, _ := switches(run)
		return len(run) >= longRun && digits >= 3
	})
}

// looksRandom reports whether a machine made s up. What people write, such as
// 2026-Q1-plenary or ICML2026Keynote, is made of words and numbers.
func looksRandom(s string) bool {
	return slices.ContainsFunc(runsOf(s), isRandomRun) || hasRandomCase(s) || LooksSecret(s)
}

// hasRandomCase reports whether s has more capitals than camelCase would give it.
func hasRandomCase(s string) bool {
	const fewestHumps, capitalsInNames = 3, 0.3
	capitals := 0
	for i := range len(s) {
		if isUpper(s[i]) {
			capitals++
		}
	}
	_, humps := switches(s)
	return humps >= fewestHumps && float64(capitals) > capitalsInNames*float64(len(s))
}

func isRandomRun(run string) bool {
	const (
		shortestHex, shortestMixed = 8, 10
		longestNumber, longestWord = 15, 21
		piecesOfWords              = 3.4 // the least mean length of the words and numbers in a name
	)
	digits, humps := switches(run)
	pieces := digits + humps + 1
	switch {
	case len(run) < shortestHex:
		return false
	case pieces == 1 && isDigit(run[0]):
		return len(run) > longestNumber
	case digits > 0 && strings.Trim(run, "0123456789abcdefABCDEF") == "":
		return true
	case len(run) > longestWord && (humps == 0 || digits > 0):
		return true
	}
	return digits > 0 && len(run) >= shortestMixed && float64(len(run))/float64(pieces) < piecesOfWords
}

// Opaque reports whether s, found under a credential's name, could be one:
// "Keynote" and "2026-11-01" could not.
func Opaque(s string) bool {
	const shortestKey, longerThanWords = 8, 20
	for _, scheme := range []string{"Bearer ", "Basic ", "token "} {
		s = strings.TrimPrefix(s, scheme)
	}
	switch {
	case len(s) < shortestKey, strings.ContainsFunc(s, isBeyondASCII), !strings.ContainsFunc(s, isWordRune):
		return false
	case readable().MatchString(s):
		return false
	case strings.ContainsAny(s, " \n"):
		return strings.Contains(s, "=") || LooksSecret(s) // a Cookie header, or a PEM block
	}
	isMixed := strings.ContainsFunc(s, unicode.IsDigit) && strings.ContainsFunc(s, unicode.IsLetter)
	return isMixed || len(s) >= longerThanWords || looksRandom(s)
}

// couldBePassword is false for what sites also keep under that name: a mask, a
// flag, a link, and a prompt or a complaint about one.
func couldBePassword(s string) bool {
	lower := strings.ToLower(s)
	isFlag := slices.Contains([]string{"true", "false", "null", "none", "required", "optional", "string"}, lower)
	isLink := strings.Contains(s, "/") && readable().MatchString(s)
	isProse := strings.Contains(s, " ") && (strings.Contains(lower, "password") || isComplaint(lower))
	return len(s) >= shortest && strings.ContainsFunc(s, isWordRune) && !isFlag && !isLink && !isProse && s != Private
}

func isComplaint(lower string) bool {
	first, _, _ := strings.Cut(lower, " ")
	return slices.Contains([]string{"is", "must", "can't", "cannot", "should", "doesn't", "does", "this", "ensure"}, first)
}
