// Package redact says what is a secret, and keeps secrets out of what itda shows.
//
// A [Redactor] hides the secrets it was given, however a site spells them, and any
// other value that its name or label calls a secret. It leaves all else as it is:
// damaged data is a wrong answer too.
//
// [IsSecret] judges one value by its name, [IsSecretName] a name alone, and
// [LooksSecret] a value alone. No other package keeps a list of such names.
package redact

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

// Private stands where a secret stood.
const Private = "[private]"

// A Redactor hides secrets. The zero value knows none, and goes by names and labels
// alone. It is not safe for concurrent use.
type Redactor struct {
	known  known
	noted  map[string]bool // whole values
	claims map[string]claim
	hidden int
}

// Add makes secrets known. One that is an ordinary word or a short number is hidden
// only under a secret's name or label, since hiding it elsewhere would give it away.
func (r *Redactor) Add(secrets ...string) {
	for _, secret := range secrets {
		where := reachOf(secret)
		r.known.add(secret, where)
		if where == anywhere { // a media type or a host's name comes back in one case
			r.known.insert(spelling{strings.ToLower(secret), anywhere})
			r.known.insert(spelling{strings.ToUpper(secret), anywhere})
		}
	}
}

// AddText makes a private text known. It is hidden wherever it occurs.
func (r *Redactor) AddText(text string) { r.known.add(text, anywhere) }

// Hidden returns how many values r has hidden so far.
func (r *Redactor) Hidden() int { return r.hidden }

// Text returns s without secrets.
func (r *Redactor) Text(s string) string {
	return r.hide(s, slices.Concat(r.known.locate(s, escapeLayers), r.inQueries(s), labelled(s)), Private)
}

// Replace returns s with standIn for each value that r was given.
func (r *Redactor) Replace(s, standIn string) string {
	return r.hide(s, r.known.locate(s, escapeLayers), standIn)
}

// hide returns s with standIn in place of the spans, which may overlap.
func (r *Redactor) hide(s string, spans []span, standIn string) string {
	if len(spans) == 0 {
		return s
	}
	slices.SortFunc(spans, func(a, b span) int { return a.from - b.from })
	var b strings.Builder
	done := 0
	for _, next := range spans {
		if next.from >= done {
			b.WriteString(s[done:next.from] + standIn)
			r.hidden++
		}
		done = max(done, next.to)
	}
	return b.String() + s[done:]
}

// JSON returns a copy of v without secrets.
func (r *Redactor) JSON(v jsontree.Value) jsontree.Value { return r.value(place{}, v) }

func (r *Redactor) value(at place, v jsontree.Value) jsontree.Value {
	if r.isSecret(at, v) {
		r.hidden++
		return jsontree.String(Private)
	}
	switch v := v.(type) {
	case jsontree.String:
		return jsontree.String(r.Text(string(v)))
	case jsontree.Array:
		clean := make(jsontree.Array, len(v))
		for i, item := range v {
			clean[i] = r.value(at, item)
		}
		return clean
	case jsontree.Object:
		clean := make(jsontree.Object, len(v))
		for i, m := range v {
			clean[i] = jsontree.Member{Key: r.Text(m.Key), Value: r.value(r.placeOf(m, v, at), m.Value)}
		}
		return clean
	}
	return v
}

// isSecret reports whether v is a secret as a whole.
func (r *Redactor) isSecret(at place, v jsontree.Value) bool {
	switch v := v.(type) {
	case jsontree.String:
		s := string(v)
		return r.noted[s] || at.hides(s) || r.known.has(s, besideLabel) && at.claim >= weakClaim
	case jsontree.Number:
		s := string(v)
		return r.known.has(s, wholeWord) || r.known.has(s, besideLabel) && at.claim >= weakClaim
	}
	return false
}

// Note remembers the secrets that stand under their names in v, so that they stay
// hidden when a model gives them other names.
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
		for _, m := range v {
			r.note(r.placeOf(m, v, at), m.Value)
		}
	}
}

// Error returns a copy of err without secrets, and without its cause, which may
// hold them. It returns nil for nil.
func (r *Redactor) Error(err error) error {
	e := types.AsError(err)
	if e == nil {
		return nil
	}
	return &types.Error{
		Code:    e.Code,
		Message: r.Text(e.Message),
		Remedy:  r.Text(e.Remedy),
		Steps:   e.Steps,
		Details: e.Details,
	}
}
