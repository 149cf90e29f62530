// Package redact keeps secrets out of what itda shows.
//
// A [Redactor] hides the secrets it was given, however a site spells them, and
// any other secret-looking value that stands under a credential's name.
package redact

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"html"
	"slices"
	"strconv"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

// Private stands where a secret stood.
const Private = "[private]"

// shortest is the length below which hiding a value would mangle ordinary text.
const shortest = 4

// A Redactor hides secrets. The zero value knows none, and goes by names alone.
type Redactor struct {
	forms []string        // each secret, plain and re-encoded, longest first
	noted map[string]bool // whole values
}

// Add makes secrets known.
func (r *Redactor) Add(secrets ...string) {
	for _, secret := range secrets {
		if len(secret) >= shortest {
			r.forms = append(append(r.forms, secret), encodings(secret)...)
		}
	}
	slices.SortFunc(r.forms, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	r.forms = slices.Compact(r.forms)
}

// encodings returns secret in hex and base64. Within longer base64 text it may
// start at any of three offsets, and its edge characters depend on its neighbours.
func encodings(secret string) []string {
	forms := []string{hex.EncodeToString([]byte(secret))}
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

var queryPair = lazy(`[?&;#]([\w.%\[\]-]+)=([^&;#\s"'<>]+)`)

// Text returns s without secrets.
func (r *Redactor) Text(s string) string {
	escaped := strings.ContainsAny(s, `%\&+`)
	for _, form := range r.forms {
		s = strings.ReplaceAll(s, form, Private)
		if escaped {
			s = hideEscaped(s, form)
		}
	}
	if !strings.Contains(s, "=") {
		return s
	}
	return queryPair().ReplaceAllStringFunc(s, func(pair string) string {
		if key, value, _ := strings.Cut(pair, "="); IsSecretQueryKey(key[1:]) && Opaque(value) {
			return key + "=" + Private
		}
		return pair
	})
}

// hideEscaped hides secret where some of its characters are escaped.
func hideEscaped(s, secret string) string {
	var b strings.Builder
	kept := 0
	for i := 0; i+len(secret) <= len(s); i++ {
		if c := s[i]; c != secret[0] && c != '%' && c != '\\' && c != '&' {
			continue
		}
		if n := spelled(s[i:], secret); n > 0 {
			b.WriteString(s[kept:i] + Private)
			kept = i + n
			i = kept - 1
		}
	}
	if kept == 0 {
		return s
	}
	return b.String() + s[kept:]
}

// spelled returns the length of the prefix of s that spells secret, or 0.
func spelled(s, secret string) int {
	rest := s
	for secret != "" && rest != "" {
		if plain, n := unescapeFirst(rest); n > 0 && strings.HasPrefix(secret, plain) {
			rest, secret = rest[n:], secret[len(plain):]
		} else if rest[0] == secret[0] {
			rest, secret = rest[1:], secret[1:]
		} else {
			break
		}
	}
	if secret != "" {
		return 0
	}
	return len(s) - len(rest)
}

// unescapeFirst decodes the URL, JSON or HTML escape that s starts with, and
// returns its length, or 0.
func unescapeFirst(s string) (string, int) {
	switch {
	case s[0] == '+':
		return " ", 1
	case s[0] == '%' && len(s) >= 3:
		if b, err := hex.DecodeString(s[1:3]); err == nil {
			return string(b), 3
		}
	case strings.HasPrefix(s, `\/`):
		return "/", 2
	case s[0] == '\\':
		if r, _, tail, err := strconv.UnquoteChar(s, '"'); err == nil {
			return string(r), len(s) - len(tail)
		}
	case s[0] == '&':
		if end := strings.IndexByte(s[:min(len(s), 10)], ';'); end > 0 {
			return html.UnescapeString(s[:end+1]), end + 1
		}
	}
	return "", 0
}

// JSON returns a copy of v without secrets.
func (r *Redactor) JSON(v jsontree.Value) jsontree.Value { return r.value("", v) }

func (r *Redactor) value(key string, v jsontree.Value) jsontree.Value {
	switch v := v.(type) {
	case jsontree.String:
		if r.noted[string(v)] || isSecret(key, string(v)) {
			return jsontree.String(Private)
		}
		return jsontree.String(r.Text(string(v)))
	case jsontree.Number:
		if slices.Contains(r.forms, string(v)) {
			return jsontree.String(Private)
		}
	case jsontree.Array:
		clean := make(jsontree.Array, len(v))
		for i, item := range v {
			clean[i] = r.value(key, item)
		}
		return clean
	case jsontree.Object:
		clean := make(jsontree.Object, len(v))
		for i, m := range v {
			clean[i] = jsontree.Member{Key: r.Text(m.Key), Value: r.value(m.Key, m.Value)}
		}
		return clean
	}
	return v
}

// Note remembers the secrets that stand under credential names in v, so that
// they stay hidden when a model gives them other names.
func (r *Redactor) Note(v jsontree.Value) {
	jsontree.Walk(v, func(key string, v jsontree.Value) {
		if s, ok := v.(jsontree.String); ok && isSecret(key, string(s)) {
			if r.noted == nil {
				r.noted = map[string]bool{}
			}
			r.noted[string(s)] = true
		}
	})
}

func isSecret(key, value string) bool {
	// People choose passwords, so any word may be one.
	return len(value) >= shortest && IsCredentialName(key) && (Opaque(value) || endsIn(key, []string{"password", "passwd"}))
}

// Error returns a copy of err without secrets, and without its cause, which may
// hold them. It returns nil for nil.
func (r *Redactor) Error(err error) error {
	e := types.AsError(err)
	if e == nil {
		return nil
	}
	return &types.Error{Code: e.Code, Message: r.Text(e.Message), Remedy: r.Text(e.Remedy), Details: e.Details}
}
