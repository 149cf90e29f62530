package recording

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
)

// pageToken stands for a secret in a page. It looks like one, so that a form's
// token is still told from its other hidden fields.
const pageToken = "redacted0a1b2c3d4e5f6a7b8c"

const (
	shortestValue = 4    // replacing a shorter one would mangle ordinary text
	longestValue  = 2048 // a page that repeats a longer text loses this much of its start
)

// A scrubber takes a visit's secrets and typed values out of its pages, where
// they may stand anywhere.
type scrubber struct {
	*capture
	secrets, typed redact.Redactor
	private        map[string]bool // both kinds, as they are
	names          map[string]bool // the verdicts of isName
}

func newScrubber(v *sortedCalls) *scrubber {
	s := &scrubber{capture: v.capture, private: map[string]bool{}, names: map[string]bool{}}
	s.learn(v.secretValues(), func(secret string) { s.secrets.Add(secret, unescape(secret)) })
	s.learn(v.typedValues(), s.typed.AddText)
	return s
}

// learn passes to add the values that are set, unless they are too short to look for.
func (s *scrubber) learn(values map[string]bool, add func(string)) {
	for value, set := range values {
		isShort := utf8.RuneCountInString(value) < shortestValue && len(value) < 6 // two Korean syllables are a word
		if set && !isShort && !strings.Contains(value, blanked) {
			s.private[value] = true
			add(value[:min(len(value), longestValue)])
		}
	}
}

func (s *scrubber) withoutSecrets(text string) string { return s.secrets.Replace(text, pageToken) }

func (s *scrubber) withoutTyped(text string) string { return s.typed.Replace(text, blanked) }

// secretValues returns every host's credentials, as the keys that are set.
func (v *sortedCalls) secretValues() map[string]bool {
	secrets := map[string]bool{}
	for _, value := range v.storage {
		secrets[value] = redact.Opaque(value)
	}
	for _, c := range v.all {
		c.secrets(func(value string) { secrets[value] = true })
		c.sent(func(name, value string) {
			if v.isSecret(name, value) && (redact.IsPasswordName(name) || v.controls[name] == "password" || redact.Opaque(value)) {
				secrets[value] = true
			}
		})
	}
	// A random value that goes to several paths is a session, whatever it is called.
	firstPaths := map[string]string{}
	for _, c := range v.calls {
		for _, p := range c.query {
			if redact.LooksSecret(p.Value) && !isIDKey(p.Name) {
				firstPaths[p.Value] = cmp.Or(firstPaths[p.Value], c.url.Path)
				secrets[p.Value] = secrets[p.Value] || firstPaths[p.Value] != c.url.Path
			}
		}
	}
	return secrets
}

// typedValues returns each line that the person may have typed into the site.
func (v *sortedCalls) typedValues() map[string]bool {
	typed, legacy := map[string]bool{}, v.legacyDecoder()
	for _, c := range slices.Concat(v.calls, v.failed) {
		c.entered(func(name, value string) {
			// A lone word under another key, such as sort=name, is the page's own vocabulary.
			if !v.wasTyped(name, value) || !v.isTyped(name) && !c.signsIn && (isPlainWord(value) || route.IsNumber(value)) {
				return
			}
			if !utf8.ValidString(value) && legacy != nil {
				value, _ = legacy.String(value) // bad bytes become U+FFFD
			}
			for line := range strings.Lines(value) {
				typed[strings.TrimSpace(line)] = true
			}
		})
	}
	return typed
}

func isPlainWord(s string) bool {
	return len(s) <= 12 && strings.Trim(s, "abcdefghijklmnopqrstuvwxyz_") == ""
}

// legacyDecoder decodes the forms of a site that is not in UTF-8. It is nil for one that is.
func (r *capture) legacyDecoder() *encoding.Decoder {
	for _, c := range r.pages {
		if enc, err := htmlindex.Get(c.charset()); err == nil && c.charset() != "utf-8" {
			return enc.NewDecoder()
		}
	}
	return nil
}

// secrets visits the credentials in c's headers and answer.
func (c *call) secrets(visit func(string)) {
	for _, p := range slices.Concat(cookies(c.Request.Header, "Cookie"), cookies(c.Response.Header, "Set-Cookie")) {
		if redact.IsSecretCookie(p.Name, p.Value) {
			visit(p.Value)
		}
	}
	for name, values := range c.Request.Header {
		if redact.IsTokenHeader(name) || redact.IsFormToken(name) {
			if words := strings.Fields(strings.Join(values, " ")); len(words) > 0 && len(words[len(words)-1]) >= 2*shortestValue {
				visit(words[len(words)-1])
			}
		}
	}
	if t := c.token(); t != nil && t.IsBasic() {
		_, password, _ := strings.Cut(secretOf(t), ":")
		visit(password)
	}
	jsontree.Walk(c.answer(), func(key string, v jsontree.Value) {
		if s, ok := v.(jsontree.String); ok && redact.IsCredentialName(key) && redact.IsSecret(key, string(s)) {
			visit(string(s))
		}
	})
}

// entered is [call.sent], with the values in a GraphQL document in place of its text.
func (c *call) entered(visit func(name, value string)) {
	if c.operations == nil {
		c.sent(visit)
	}
	for _, op := range c.operations {
		(&call{json: op.variables}).sent(visit)
		for _, literal := range op.Literals {
			visit("", literal)
		}
	}
}

// isName reports whether key is a name that a programmer chose, rather than data.
func (s *scrubber) isName(key string) bool {
	verdict, known := s.names[key]
	if !known {
		bare := strings.TrimLeft(key, "@")
		outer, _, _ := strings.Cut(bare, "[")
		isWord := !strings.ContainsFunc(bare, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.:$#[]", r)
		})
		isPrivate := s.private[key] && !isPlainWord(key) || redact.LooksSecret(key) // someone may well search for "title"
		verdict = outer != "" && len(key) <= 100 && isWord && (!route.IsID(outer) || strings.Contains(outer, "$")) && !isPrivate
		s.names[key] = verdict
	}
	return verdict
}
