package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

var (
	credentialEndings = strings.Fields(`token tokens cookie cookies credential credentials session sessionid
		auth authorization csrf xsrf password passwd apikey accesskey privatekey secretkey secret nonce bearer`)
	pageMarkerEndings = strings.Fields(`pagetoken nexttoken continuationtoken paginationtoken cursortoken`)
	linkSecretKeys    = strings.Fields(`key sid sig signature`)
	nameNoise         = strings.NewReplacer("-", "", "_", "", "[", "", "]", "")
)

func endsIn(name string, endings []string) bool {
	name = nameNoise.Replace(strings.ToLower(name))
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// IsCredentialName reports whether a field, input or header called name would
// hold a credential. Page markers such as page_token do not.
func IsCredentialName(name string) bool {
	return endsIn(name, credentialEndings) && !endsIn(name, pageMarkerEndings)
}

// IsSecretQueryKey is [IsCredentialName] for a link's query, where a few more
// names carry secrets.
func IsSecretQueryKey(key string) bool {
	return IsCredentialName(key) || slices.Contains(linkSecretKeys, strings.ToLower(key))
}

var (
	issuedKey = lazy(`\b(gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk-|[sr]k_(live|test)_|npm_|AKIA|AIza)[\w-]{12,}` +
		`|\beyJ[\w-]{8,}\.[\w-]{8,}\.|-----BEGIN [A-Z ]*PRIVATE KEY|^Bearer [\w.~+/=-]{12,}$`)
	readable = lazy(`^(\pL\p{Ll}*[-_]?\d{1,4}|\d{4}-\d\d-\d\dT[\d:.+Z-]+|https?://.*)$`)
)

// lazy compiles a pattern on first use, to keep it out of every start-up.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// LooksSecret reports whether s looks like a key whatever it is called: it has
// a well-known issuer's form, or is one word with a long random run.
func LooksSecret(s string) bool {
	if len(s) < 16 {
		return false
	}
	if issuedKey().MatchString(s) {
		return true
	}
	runs := strings.FieldsFunc(s, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return !strings.ContainsAny(s, " \n{") && slices.ContainsFunc(runs, func(run string) bool {
		switches := 0
		for i := 1; i < len(run); i++ {
			if (run[i-1] <= '9') != (run[i] <= '9') {
				switches++
			}
		}
		return len(run) >= 20 && switches >= 3
	})
}

// Opaque reports whether s, found under a credential's name, could be one:
// "Keynote" and "2026-11-01" could not.
func Opaque(s string) bool {
	for _, scheme := range []string{"Bearer ", "Basic ", "token "} {
		s = strings.TrimPrefix(s, scheme)
	}
	if len(s) < 8 || readable().MatchString(s) || strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII }) {
		return false
	}
	if strings.ContainsAny(s, " \n") {
		return strings.Contains(s, "=") || LooksSecret(s) // a Cookie header, or a PEM block
	}
	return len(s) >= 20 || strings.ContainsFunc(s, unicode.IsDigit) && strings.ContainsFunc(s, unicode.IsLetter)
}
