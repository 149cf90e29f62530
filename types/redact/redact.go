// Package redact keeps secrets out of what itda shows.
//
// A [Redactor] hides the secrets it was given, however a site spells them, and
// any other secret-looking value that stands under a credential's name.
package redact

import (
	"encoding/base64"
	"fmt"
	"slices"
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
	forms []string        // each secret, plain and re-encoded
	noted map[string]bool // whole values
}

// Add makes secrets known.
func (r *Redactor) Add(secrets ...string) {
	for _, secret := range secrets {
		if len(secret) >= shortest {
			r.forms = append(append(r.forms, secret), encodings(secret)...)
		}
	}
	slices.Sort(r.forms)
	r.forms = slices.Compact(r.forms)
}

// encodings returns secret in hex and base64. Within longer base64 text it may
// start at any of three offsets, and its edge characters depend on its neighbours.
func encodings(secret string) []string {
	forms := []string{fmt.Sprintf("%x", secret), fmt.Sprintf("%X", secret)}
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
	if len(r.forms) > 0 {
		s = hide(s, locate(s, r.forms, escapeLayers))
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

// JSON returns a copy of v without secrets.
func (r *Redactor) JSON(v jsontree.Value) jsontree.Value { return r.value(place{}, v) }

func (r *Redactor) value(at place, v jsontree.Value) jsontree.Value {
	switch v := v.(type) {
	case jsontree.String:
		if r.noted[string(v)] || at.hides(string(v)) {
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
			clean[i] = r.value(at, item)
		}
		return clean
	case jsontree.Object:
		clean, nested := make(jsontree.Object, len(v)), at.nests()
		for i, m := range v {
			clean[i] = jsontree.Member{Key: r.Text(m.Key), Value: r.value(place{m.Key, nested}, m.Value)}
		}
		return clean
	}
	return v
}

// Note remembers the secrets that stand under credential names in v, so that
// they stay hidden when a model gives them other names.
func (r *Redactor) Note(v jsontree.Value) { r.note(place{}, v) }

func (r *Redactor) note(at place, v jsontree.Value) {
	switch v := v.(type) {
	case jsontree.String:
		if at.hides(string(v)) {
			if r.noted == nil {
				r.noted = map[string]bool{}
			}
			r.noted[string(v)] = true
		}
	case jsontree.Array:
		for _, item := range v {
			r.note(at, item)
		}
	case jsontree.Object:
		nested := at.nests()
		for _, m := range v {
			r.note(place{m.Key, nested}, m.Value)
		}
	}
}

// A place is where a value stands in a tree.
type place struct {
	key    string
	nested bool // in an object that has a credential's name
}

func (p place) nests() bool { return p.nested || IsCredentialName(p.key) }

func (p place) hides(value string) bool {
	if len(value) >= shortest && IsCredentialName(p.key) {
		// People choose passwords, so any word may be one.
		return Opaque(value) || endsIn(p.key, []string{"password", "passwd"})
	}
	// Such an object has ordinary fields too, so it takes a closer likeness.
	return p.nested && LooksSecret(value) && Opaque(value)
}

// Error returns a copy of err without secrets, and without its cause, which may
// hold them. It returns nil for nil.
func (r *Redactor) Error(err error) error {
	e := types.AsError(err)
	if e == nil {
		return nil
	}
	return &types.Error{Code: e.Code, Message: r.Text(e.Message), Remedy: r.Text(e.Remedy), Steps: e.Steps, Details: e.Details}
}
